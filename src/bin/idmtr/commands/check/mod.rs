//! `idmtr check`

mod fold;
mod github;
mod unused;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use idmtr::check::{Levels, LintLevel, Reach, Unused, UseGraph, check_programs, gather_uses};
use idmtr::diagnostic::{Code, Origin, Severity};
use idmtr::dialect::{FileKind, FileRole};
use idmtr::{Diagnostic, Library};

use crate::args::GameOptions;
use crate::config::Config;
use crate::game::{Game, GlslFile, Locate, Purpose, root_of};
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

fn parse_code(name: &str) -> Result<Code, String> {
    Code::from_name(name).ok_or_else(|| {
        let names: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        format!("the codes are {}", names.join(", "))
    })
}

#[derive(Clone)]
enum Denied {
    Warnings,
    Code(Code),
}

fn parse_denied(name: &str) -> Result<Denied, String> {
    match name {
        "warnings" => Ok(Denied::Warnings),
        _ => parse_code(name).map(Denied::Code),
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Game folders, archives, or files in a game [default: the game folder you stand in]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How findings are printed
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Also list the images, models and declarations that nothing uses
    #[arg(long)]
    unused: bool,
    /// Do not report this code; repeat it for more
    #[arg(long, value_name = "CODE", value_parser = parse_code, value_delimiter = ',')]
    allow: Vec<Code>,
    /// Count this code as an error; `warnings` stands for all of them
    #[arg(long, value_name = "CODE", value_parser = parse_denied, value_delimiter = ',')]
    deny: Vec<Denied>,
    #[command(flatten)]
    options: GameOptions,
}

impl Args {
    /// The levels of `idmtr.toml`, with those of the options over them.
    fn levels(&self, mut levels: Levels) -> Levels {
        for denied in &self.deny {
            match denied {
                Denied::Warnings => levels.deny_warnings = true,
                Denied::Code(code) => _ = levels.codes.insert(*code, LintLevel::Deny),
            }
        }
        for &code in &self.allow {
            levels.codes.insert(code, LintLevel::Allow);
        }
        levels
    }
}

/// What was found in one game.
struct Report {
    findings: Vec<Diagnostic>,
    /// What some of the findings call unused.
    unused: Vec<Unused>,
}

/// The findings of a file that holds a program or a part of one, or `None` for any other path.
fn program_findings(args: &Args, path: &Path) -> anyhow::Result<Option<Vec<Diagnostic>>> {
    if FileRole::ArbProgram.fits(path) {
        let (_, findings) = check_programs(&super::shader::read_source(path)?, &[]);
        return Ok(Some(findings));
    }
    if GlslFile::is_named_by(path) && path.is_file() {
        let file = GlslFile::open(path, &args.options)?;
        return Ok(Some(file.library.check_glsl(&file.path)));
    }
    Ok(None)
}

fn program_report(
    args: &Args,
    path: &Path,
    mut findings: Vec<Diagnostic>,
) -> anyhow::Result<Report> {
    let levels = args.levels(Config::of(&root_of(path))?.levels());
    findings.retain_mut(|finding| levels.apply(finding));
    Ok(Report {
        findings,
        unused: Vec::new(),
    })
}

/// The files that `check` judges: the game's own, or those of them that were named.
struct Selection {
    /// The game path of the file or folder that was named, in lower case.
    within: Option<String>,
}

impl Selection {
    fn of(game: &Game) -> Self {
        let within = game.within.as_deref().map(str::to_ascii_lowercase);
        Self { within }
    }

    fn contains(&self, origin: &Origin) -> bool {
        let is_within = |within| Path::new(&origin.path.to_ascii_lowercase()).starts_with(within);
        origin.layer == 0 && self.within.as_ref().is_none_or(is_within)
    }

    fn has_files(&self, library: &Library) -> bool {
        let is_game_file =
            |path: &String| FileKind::of(path).is_some() && self.contains(&Origin::named(path));
        let sources = library.sources();
        sources.iter().any(|source| self.contains(source.origin()))
            || library.files().own_paths().iter().any(is_game_file)
    }
}

/// What nothing uses in a mod. Without its base, a note says what that leaves in doubt.
pub fn find_unused(library: &Library, lacks_base: bool) -> anyhow::Result<Vec<Unused>> {
    let graph = UseGraph::new(library, Reach::Everything);
    let unused = graph.unused(lacks_base).map_err(|unread| {
        anyhow::anyhow!(
            "what is unused cannot be told while a file is unread: {}",
            unread.message
        )
    })?;
    if lacks_base {
        terminal::say(
            "note: with no base game, what lies in its usual folders counts as used, since it may \
             replace the game's own; `--base DIR` gives a sure answer",
        );
    }
    Ok(unused)
}

fn check_game(args: &Args, game: Game, path: Option<&Path>) -> anyhow::Result<Report> {
    let library = &game.library;
    let selection = Selection::of(&game);
    let mut checker = game.checker();
    checker.levels = args.levels(checker.levels);
    let mut findings = checker.check(library, |origin| selection.contains(origin));
    if game.root.is_none() || (findings.is_empty() && !selection.has_files(library)) {
        let path = path.unwrap_or(Path::new(".")).display();
        bail!(
            "{path} holds no material files, nor other files of a game; name the folder that has \
             materials/ in it"
        );
    }
    let mut unused = Vec::new();
    if args.unused {
        for candidate in find_unused(library, checker.lacks_base)? {
            let mut finding = candidate.finding();
            if selection.contains(candidate.place.source.origin())
                && checker.levels.apply(&mut finding)
            {
                findings.push(finding);
                unused.push(candidate);
            }
        }
    }
    // Dropping these would only delay the exit.
    std::mem::forget((game, checker));
    Ok(Report { findings, unused })
}

/// A mission that was found through its installation comes with a report on that too.
fn check(args: &Args, path: Option<&Path>) -> anyhow::Result<Vec<Report>> {
    if let Some(path) = path
        && let Some(findings) = program_findings(args, path)?
    {
        return Ok(vec![program_report(args, path, findings)?]);
    }
    let game = Game::open(path, &args.options, Purpose::Verdict)?;
    game.announce();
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

/// The paths that a last component such as `*.mtr` stands for. The shells of Windows leave that to
/// the program.
fn expand_wildcards(path: &Path) -> Vec<PathBuf> {
    let pattern = path.file_name().unwrap_or_default().to_string_lossy();
    let mut paths = Vec::new();
    if pattern.contains(['*', '?'])
        && !path.exists()
        && let Ok(entries) = path.with_file_name(".").read_dir()
    {
        let matcher = wildmatch::WildMatch::new_case_insensitive(&pattern);
        for name in entries.flatten().map(|entry| entry.file_name()) {
            if matcher.matches(&name.to_string_lossy()) {
                paths.push(path.with_file_name(name));
            }
        }
        paths.sort();
    }
    if paths.is_empty() {
        paths.push(path.to_owned());
    }
    paths
}

/// Prints findings for people: gathered, folded and with source lines.
pub fn print_human(findings: &mut Vec<Diagnostic>) -> anyhow::Result<()> {
    let stock: Vec<_> = findings.extract_if(.., |it| it.is_probably_stock).collect();
    let missing = fold::missing(&stock);
    // There may be many thousands, and the process ends soon.
    std::mem::forget(stock);
    *findings = gather_uses(std::mem::take(findings));
    let runs = fold::runs(findings);
    let color = terminal::stdout_has_color();
    for finding in findings {
        terminal::print_styled(&(finding.render(color) + "\n\n"))?;
    }
    terminal::print_bytes(terminal::safe(&(runs + &missing)).as_bytes())
}

fn print(format: Format, mut report: Report) -> anyhow::Result<()> {
    let findings = &report.findings;
    match format {
        Format::Human => {
            let is_listed =
                |it: &Diagnostic| matches!(it.code, Code::UnusedFile | Code::UnusedDeclaration);
            report.findings.retain(|finding| !is_listed(finding));
            print_human(&mut report.findings)?;
            terminal::print_bytes(terminal::safe(&unused::list(&report.unused)).as_bytes())?;
        }
        Format::Short => terminal::print_each(findings, |finding| format!("{finding}\n"))?,
        Format::Json => terminal::print_each(findings, |it| terminal::json_line(&it.to_json()))?,
        Format::Github => terminal::print_each(findings, github::annotation)?,
    }
    // As with the library, dropping them would only delay the exit.
    std::mem::forget(report);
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
        match finding.severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Note => {}
        }
        self.has_unread |= matches!(finding.code, Code::NotChecked | Code::UnreadFile);
    }

    fn summary(&self) -> String {
        let errors = count(self.errors, "error");
        let warnings = count(self.warnings, "warning");
        if self.errors + self.warnings > 0 {
            format!("Found {errors} and {warnings}.")
        } else if self.has_unread {
            format!("Found {errors} and {warnings}, but not everything was checked.")
        } else {
            "No problems found.".to_owned()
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
            match print(args.format, report) {
                // The exit status gives the verdict, even if nobody reads the findings.
                Err(error) if terminal::is_broken_pipe(&error) => {}
                printed => printed?,
            }
        }
    }
    terminal::say(&totals.summary());
    Ok(if totals.errors == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
