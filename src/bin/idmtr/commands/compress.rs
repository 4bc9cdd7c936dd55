//! `idmtr compress`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use idmtr::diagnostic::Severity;
use idmtr::files::real_path;
use idmtr::library::{DdsJob, DdsState};
use rayon::prelude::*;

use crate::args::GameOptions;
use crate::game::{Game, Locate, Purpose};
use crate::output::{self, Writer};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// The mod's folder [default: the game folder you stand in]
    #[arg(value_name = "DIR")]
    path: Option<PathBuf>,
    /// Also replace the .dds files that another tool has made
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: GameOptions,
}

/// Where a job's file goes: over the one that is there, however that is spelt, and never out of the
/// mod's folder.
fn destination(root: &Path, job: &DdsJob) -> anyhow::Result<PathBuf> {
    let existing = match &job.state {
        DdsState::Stale(origin) | DdsState::Foreign(origin) => origin.loose(),
        _ => None,
    };
    let path = existing.map_or_else(
        || root.join(job.path.trim_start_matches('/')),
        Path::to_owned,
    );
    let nearest = path.ancestors().find(|it| it.symlink_metadata().is_ok());
    ensure!(
        nearest.is_some_and(|it| it.exists() && real_path(it).starts_with(real_path(root))),
        "a link leads {} out of the mod's folder",
        path.display()
    );
    Ok(path)
}

fn make(game: &Game, root: &Path, job: &DdsJob) -> anyhow::Result<()> {
    let path = destination(root, job)?;
    let bytes = game.library.make_dds(job)?;
    output::create_folder_of(&path)?;
    // The game's own writer has seen the old file being read, and takes it for an input.
    let mut writer = Writer::default();
    writer.force = job.state != DdsState::Absent;
    writer.file(&path, &bytes)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = Game::locate(
        args.path.as_deref(),
        Locate::Exactly,
        &args.options,
        Purpose::Verdict,
    )?;
    let root = game.mod_folder()?;
    game.announce();
    let dialect = game.library.dialect();
    ensure!(
        dialect.rules().images.dds.is_some(),
        "{} reads no .dds files",
        dialect.title()
    );

    let plan = game.library.plan_dds();
    for finding in &plan.findings {
        terminal::report(finding);
    }
    let (mut current, mut foreign) = (0, 0);
    let mut jobs = Vec::new();
    for job in &plan.jobs {
        match &job.state {
            DdsState::Current => current += 1,
            DdsState::Foreign(origin) if !args.force => {
                terminal::say(&format!(
                    "note: {origin} was not made by `compress`, so it is kept; --force replaces it"
                ));
                foreign += 1;
            }
            _ => jobs.push(job),
        }
    }

    let progress = terminal::progress(jobs.len());
    let mut failures = Vec::new();
    // Each holds a whole image, so only a few are under way at once.
    for some in jobs.chunks(4 * rayon::current_num_threads()) {
        let results = some.par_iter().map(|job| {
            let made = make(&game, root, job).with_context(|| format!("cannot make {}", job.path));
            progress.inc(1);
            made
        });
        failures.par_extend(results.filter_map(Result::err));
    }
    progress.finish_and_clear();
    for failure in &failures {
        terminal::error(failure);
    }
    terminal::say(&format!(
        "Wrote {}; {current} up to date, {foreign} of other tools kept.",
        count(jobs.len() - failures.len(), "file")
    ));
    let errors = plan
        .findings
        .iter()
        .filter(|it| it.severity == Severity::Error);
    let failed = failures.len() + errors.count();
    ensure!(
        failed == 0,
        "{} could not be compressed",
        count(failed, "image")
    );
    game.ensure_all_read()
}
