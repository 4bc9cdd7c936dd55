//! `idmtr check`

mod fold;
mod github;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use idmtr::Diagnostic;
use idmtr::check::{Checker, Levels, LintLevel, check_programs};
use idmtr::diagnostic::{Code, Origin, Severity};
use idmtr::dialect::{FileKind, FileRole};

use crate::args::GameOptions;
use crate::config::Config;
use crate::game::{Game, Locate, Purpose, root_of};
use crate::terminal::{self, count};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// With source lines, notes and hints
    Human,
    /// One line each
    Short,
    /// One JSON object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

fn code(name: &str) -> Result<Code, String> {
    Code::from_name(name).ok_or_else(|| {
        format!(
            "the codes are {}",
            Code::ALL
                .iter()
                .map(|code| code.name())
                .collect::<Vec<_>>()
                .join(", ")
        )
    })
}

#[derive(Clone)]
enum Denied {
    Warnings,
    Code(Code),
}

#[derive(clap::Args)]
pub struct Args {
    /// Game folders, archives, or files in a game [default: the game folder you stand in]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How findings are printed
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Do not report this code; repeat it for more
    #[arg(long, value_name = "CODE", value_parser = code, value_delimiter = ',')]
    allow: Vec<Code>,
    /// Count this code as an error; `warnings` stands for all of them
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = |name: &str| if name == "warnings" { Ok(Denied::Warnings) } else { code(name).map(Denied::Code) })]
    deny: Vec<Denied>,
    #[command(flatten)]
    options: GameOptions,
}

impl Args {
    fn levels(&self, mut levels: Levels) -> Levels {
        for denied in &self.deny {
            match denied {
                Denied::Warnings => levels.deny_warnings = true,
                Denied::Code(code) => _ = levels.codes.insert(*code, LintLevel::Deny),
            }
        }
        levels
            .codes
            .extend(self.allow.iter().map(|&code| (code, LintLevel::Allow)));
        levels
    }
}

/// What was found in one game.
struct Report {
    findings: Vec<Diagnostic>,
    /// Whether it seems to be a mod without its base.
    lacks_base: bool,
}

fn check_program(args: &Args, path: &Path) -> anyhow::Result<Report> {
    let levels = args.levels(Config::of(&root_of(path))?.levels());
    let (_, mut findings) = check_programs(&super::shader::read_source(path)?, &[]);
    findings.retain_mut(|finding| levels.apply(finding));
    Ok(Report {
        findings,
        lacks_base: false,
    })
}

fn check_game(args: &Args, game: Game, path: Option<&Path>) -> anyhow::Result<Report> {
    let library = &game.library;
    let within = game
        .within
        .as_ref()
        .map(|within| within.to_ascii_lowercase());
    let is_wanted = |origin: &Origin| {
        origin.layer == 0
            && within.as_ref().is_none_or(|within| {
                Path::new(&origin.path.to_ascii_lowercase()).starts_with(within)
            })
    };
    let findings = Checker::new(args.levels(game.levels.clone())).check(library, is_wanted);
    let has_files = || {
        let is_game_file =
            |path: &String| FileKind::of(path).is_some() && is_wanted(&Origin::named(path));
        library
            .sources()
            .iter()
            .any(|source| is_wanted(source.origin()))
            || library.files().own_paths().iter().any(is_game_file)
    };
    if game.root.is_none() || (findings.is_empty() && !has_files()) {
        let path = path.unwrap_or(Path::new(".")).display();
        bail!(
            "{path} holds no material files, nor other files of a game; name the folder that has materials/ in it"
        );
    }
    // Only a whole game has the engine's own programs.
    let has = |path: &&str| matches!(library.files().read_start(path, 0), Ok(Some(_)));
    let is_whole_game = ["glprogs/interaction.vfp", "currentfm.txt"].iter().any(has);
    let lacks_base = !game.has_base && !is_whole_game;
    // Dropping the library would only delay the exit.
    std::mem::forget(game);
    Ok(Report {
        findings,
        lacks_base,
    })
}

fn check(args: &Args, path: Option<&Path>) -> anyhow::Result<Vec<Report>> {
    if let Some(path) = path.filter(|path| FileRole::ArbProgram.fits(path)) {
        return Ok(vec![check_program(args, path)?]);
    }
    let game = Game::open(path, &args.options, Purpose::Verdict)?.announced();
    let mut reports = Vec::new();
    if let Some(installation) = &game.installation {
        let core = Game::locate(
            Some(installation),
            Locate::Exactly,
            &args.options,
            Purpose::Verdict,
        )?;
        reports.push(check_game(args, core, Some(installation))?);
    }
    reports.push(check_game(args, game, path)?);
    Ok(reports)
}

/// The paths that a last component such as `*.mtr` stands for. The shells of Windows leave that to the program.
fn expand_wildcards(path: &Path) -> Vec<PathBuf> {
    let pattern = path.file_name().unwrap_or_default().to_string_lossy();
    if path.exists() || !pattern.contains(['*', '?']) {
        return vec![path.to_owned()];
    }
    let matcher = wildmatch::WildMatch::new_case_insensitive(&pattern);
    let names = path
        .with_file_name(".")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let mut paths: Vec<_> = names
        .filter(|name| matcher.matches(&name.to_string_lossy()))
        .map(|name| path.with_file_name(name))
        .collect();
    paths.sort();
    if paths.is_empty() {
        vec![path.to_owned()]
    } else {
        paths
    }
}

fn print(
    format: Format,
    Report {
        mut findings,
        lacks_base,
    }: Report,
) -> anyhow::Result<()> {
    match format {
        Format::Human => {
            findings = idmtr::check::gather_uses(findings);
            let missing = if lacks_base {
                fold::missing(&mut findings)
            } else {
                None
            };
            let summary = fold::runs(&mut findings) + &missing.unwrap_or_default();
            let color = terminal::stdout_has_color();
            for finding in &findings {
                terminal::print_styled(&(finding.render(color) + "\n\n"))?;
            }
            terminal::print_bytes(terminal::safe(&summary).as_bytes())?;
        }
        Format::Short => terminal::print_each(&findings, |finding| format!("{finding}\n"))?,
        Format::Json => {
            terminal::print_each(&findings, |finding| terminal::json_line(&finding.to_json()))?
        }
        Format::Github => terminal::print_each(&findings, github::annotation)?,
    }
    std::mem::forget(findings);
    Ok(())
}

#[derive(Default)]
struct Totals {
    errors: usize,
    warnings: usize,
    has_unread: bool,
}

impl Totals {
    fn add(&mut self, finding: &Diagnostic) {
        self.errors += usize::from(finding.severity == Severity::Error);
        self.warnings += usize::from(finding.severity == Severity::Warning);
        self.has_unread |= matches!(finding.code, Code::NotChecked | Code::UnreadFile);
    }

    fn summary(&self) -> String {
        let found = format!(
            "Found {} and {}",
            count(self.errors, "error"),
            count(self.warnings, "warning")
        );
        match (self.errors + self.warnings, self.has_unread) {
            (0, false) => "No problems found.".to_owned(),
            (0, true) => format!("{found}, but not everything was checked."),
            _ => format!("{found}."),
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut paths: Vec<_> = args
        .paths
        .iter()
        .flat_map(|path| expand_wildcards(path))
        .map(Some)
        .collect();
    if paths.is_empty() {
        paths.push(None);
    }
    let mut totals = Totals::default();
    for path in paths {
        for report in check(args, path.as_deref())? {
            for finding in &report.findings {
                totals.add(finding);
            }
            print(args.format, report)?;
        }
    }
    terminal::say(&totals.summary());
    Ok(if totals.errors == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
