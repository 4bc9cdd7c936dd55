//! `idmtr pack`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, ensure};
use foldhash::HashSet;
use idmtr::diagnostic::{Code, byte_size};
use idmtr::dialect::FileRole;
use idmtr::export::{Checked, LeftOut, Release, is_own_pk4, write_pk4};
use idmtr::files::{Archive, Files, GameFolder, Layers, real_path};
use idmtr::{Diagnostic, Library, Options};
use wildmatch::WildMatch;

use super::check::{find_unused, print_human};
use crate::args::GameOptions;
use crate::config::{self, Config};
use crate::game::{Game, Locate, Purpose};
use crate::output::{self, Writer};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// The mod's folder [default: the game folder you stand in]
    #[arg(value_name = "DIR")]
    path: Option<PathBuf>,
    /// The .pk4 to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Leave out the images and models that `check --unused` lists
    #[arg(long)]
    drop_unused: bool,
    /// Pack in spite of errors, and replace an archive that idmtr did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: GameOptions,
}

/// A mod's files over its bases, and what is wrong with them.
struct Judged {
    library: Library,
    findings: Vec<Diagnostic>,
}

impl Judged {
    fn new(game: &Game, own: impl Files + 'static, bases: &Arc<Layers>) -> Self {
        let layers = Layers::default().over(own).over(Arc::clone(bases));
        let options = Options::default()
            .with_dialect(game.library.dialect())
            .with_images(game.options.images.unwrap_or_default());
        let library = Library::new(layers, options);
        let findings = game.checker().check(&library, |origin| origin.layer == 0);
        Self { library, findings }
    }

    fn checked(&self) -> Checked<'_> {
        Checked {
            library: &self.library,
            findings: &self.findings,
        }
    }
}

/// Whether an archive on disk is this release or an earlier one, and so no part of the mod.
fn is_release(args: &Args, archive: &Path) -> bool {
    real_path(archive) == real_path(&args.output) || is_own_pk4(archive)
}

/// The patterns of `exclude` in `idmtr.toml`. One that fits a folder fits all in it.
fn exclusions(root: &Path) -> anyhow::Result<Vec<WildMatch>> {
    let mut patterns = Vec::new();
    for written in Config::of(root)?.pack.exclude {
        let written = written.replace('\\', "/");
        let path = written.trim_start_matches("./").trim_matches('/');
        patterns.push(WildMatch::new_case_insensitive(path));
        patterns.push(WildMatch::new_case_insensitive(&format!("{path}/*")));
    }
    Ok(patterns)
}

fn choose_files(
    args: &Args,
    game: &Game,
    root: &Path,
    own: &dyn Files,
    library: &Library,
) -> anyhow::Result<Release> {
    let exclusions = exclusions(root)?;

    let mut unused = HashSet::default();
    if args.drop_unused {
        let files = find_unused(library, game.lacks_base())?
            .into_iter()
            .filter(|it| it.is_file);
        unused.extend(files.map(|file| file.subject.name.to_ascii_lowercase()));
    }
    let choose = |path: &str| {
        let is_archive = FileRole::Archive.fits(path);
        if path.eq_ignore_ascii_case(config::FILE_NAME)
            || (is_archive && is_release(args, &root.join(path)))
        {
            Some(LeftOut::Own)
        } else if exclusions.iter().any(|pattern| pattern.matches(path)) {
            Some(LeftOut::Excluded)
        } else {
            unused
                .contains(&path.to_ascii_lowercase())
                .then_some(LeftOut::Unused)
        }
    };
    Ok(Release::gather(own, library, &choose))
}

/// Prints the errors in what is to be packed, and fails for them unless forced.
fn refuse_errors(args: &Args, release: &Release, findings: &[Diagnostic]) -> anyhow::Result<()> {
    let packed: HashSet<_> = release
        .files
        .iter()
        .map(|file| file.path.as_str())
        .collect();
    let is_shipped = |finding: &&Diagnostic| {
        let path = finding
            .place
            .as_ref()
            .map(|place| place.source.origin().path.as_str());
        let is_unread = matches!(finding.code, Code::UnreadableFile | Code::DamagedArchive);
        is_unread || path.is_none_or(|path| packed.contains(path))
    };
    let mut errors: Vec<_> = findings
        .iter()
        .filter(is_shipped)
        .filter(|it| it.is_error())
        .cloned()
        .collect();
    errors.extend(release.warnings.iter().filter(|it| it.is_error()).cloned());
    let total = count(errors.len(), "error");
    if errors.is_empty() {
        return Ok(());
    }
    if args.force {
        terminal::say(&format!(
            "warning: packing in spite of {total}, which `idmtr check` lists"
        ));
        return Ok(());
    }
    print_human(&mut errors)?;
    bail!("nothing was written, because of {total}; `--force` packs the mod as it is")
}

fn list_left_out(release: &Release) -> anyhow::Result<()> {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for (path, reason) in &release.left_out {
        by_reason
            .entry(reason)
            .or_default()
            .push(idmtr::diagnostic::printable(path));
    }
    for (reason, paths) in by_reason {
        terminal::print_bytes(
            format!("Left out, {reason}:\n  {}\n", paths.join("\n  ")).as_bytes(),
        )?;
    }
    Ok(())
}

fn confirm(args: &Args, differences: &[String]) -> anyhow::Result<()> {
    /// One missing file can make very many.
    const MOST_SHOWN: usize = 20;

    if differences.is_empty() {
        terminal::say("The archive gives the same findings and materials as the folder.");
        return Ok(());
    }
    for difference in differences.iter().take(MOST_SHOWN) {
        terminal::say(&format!("warning: {difference}"));
    }
    ensure!(
        args.force,
        "nothing was written, because the archive would have {} from the folder; see what is left \
         out, or give `--force`",
        count(differences.len(), "difference")
    );
    Ok(())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    ensure!(
        args.output.extension().is_some(),
        "{} must end in .pk4",
        args.output.display()
    );
    output::extension(&args.output, &["pk4"])?;
    let game = Game::locate(
        args.path.as_deref(),
        Locate::Exactly,
        &args.options,
        Purpose::Verdict,
    )?;
    let root = game.mod_folder()?;
    game.announce();

    // The game's own writer takes an earlier release in the folder for an input.
    let mut writer = Writer::default();
    writer.force = args.force || is_own_pk4(&args.output);
    writer.check(&args.output)?;
    let own = Arc::new(GameFolder::open(root)?.without_archives(|path| is_release(args, path)));
    let bases = Arc::new(Layers::default().over(writer.protecting(Layers::open(&game.bases)?)));
    let folder = Judged::new(&game, Arc::clone(&own), &bases);
    let mut release = choose_files(args, &game, root, &own, &folder.library)?;
    refuse_errors(args, &release, &folder.findings)?;
    release
        .warnings
        .retain_mut(|warning| game.levels.apply(warning));
    terminal::warn_of(&release.warnings);
    list_left_out(&release)?;

    let bytes: u64 = release.files.iter().map(|file| file.size).sum();
    let write = |out: &mut dyn std::io::Write| {
        let progress = terminal::progress_in_bytes(bytes);
        let written = write_pk4(&own, &release.files, out, |bytes| progress.inc(bytes));
        progress.finish_and_clear();
        Ok(written?)
    };
    let verify = |draft: &Path| {
        let archive = Judged::new(&game, Archive::open(draft)?, &bases);
        confirm(
            args,
            &release.differences(folder.checked(), archive.checked()),
        )
    };
    writer.stream_and_verify(&args.output, write, verify)?;
    terminal::say(&format!(
        "Wrote {}: {} of {}, packed into {}.",
        args.output.display(),
        count(release.files.len(), "file"),
        byte_size(bytes),
        byte_size(args.output.metadata()?.len())
    ));
    Ok(())
}
