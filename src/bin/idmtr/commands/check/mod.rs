//! `idmtr check`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use idmtr::Diagnostic;
use idmtr::check::{Checker, Levels, LintLevel, check_programs};
use idmtr::diagnostic::{Code, Origin, Severity, printable};
use rayon::prelude::*;

use crate::args::GameOptions;
use crate::game::{Game, PROGRAM_EXTENSIONS, Purpose, has_extension, levels_for};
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
        format!("the codes are {}", Code::ALL.iter().map(|code| code.name()).collect::<Vec<_>>().join(", "))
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
        levels.codes.extend(self.allow.iter().map(|&code| (code, LintLevel::Allow)));
        levels
    }
}

/// A workflow command. Its separators are escaped, so a game's text cannot start another.
fn github(finding: &Diagnostic) -> String {
    let data = |text: &str| terminal::safe(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = finding.place.as_ref().map_or(String::new(), |place| {
        let (origin, at) = (place.source.origin(), place.position());
        let file = origin
            .disk
            .as_ref()
            .map_or(origin.path.clone(), |disk| disk.strip_prefix(".").unwrap_or(disk).display().to_string());
        if origin.archived {
            format!("file={},", property(&file))
        } else {
            format!("file={},line={},col={},", property(&file), at.line, at.column)
        }
    });
    let place = place.replace(std::path::MAIN_SEPARATOR, "/");
    let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
    let lines: Vec<_> = [&finding.message]
        .into_iter()
        .chain(&finding.notes)
        .chain(&finding.hints)
        .map(|line| printable(line))
        .collect();
    format!("::{level} {place}title={}::{}\n", finding.code, data(&lines.join("\n")))
}

/// Takes out what an absent base game would most likely supply, and sums it up.
fn fold_missing(findings: &mut Vec<Diagnostic>) -> Option<String> {
    let kinds = [
        (Code::MissingImage, "image"),
        (Code::UnknownTable, "table"),
        (Code::MissingProgram, "program"),
        (Code::MissingVideo, "video"),
    ];
    let folded: Vec<_> = findings
        .extract_if(.., |finding| finding.replacement.is_none() && kinds.iter().any(|(code, _)| *code == finding.code))
        .collect();
    let materials: BTreeSet<_> = folded.iter().filter_map(|finding| finding.material.as_ref()).collect();
    let mut summary = format!(
        "{}: {} what is not in this game, and no base game was found\n",
        folded.first()?.severity,
        count(materials.len(), "material") + if materials.len() == 1 { " needs" } else { " need" }
    );
    for (code, noun) in kinds {
        let names: BTreeSet<_> = folded
            .iter()
            .filter(|finding| finding.code == code)
            .filter_map(|finding| finding.message.split('`').nth(1))
            .collect();
        let shown: Vec<_> = names.iter().take(5).copied().collect();
        summary.extend((!names.is_empty()).then(|| {
            format!(
                "  = {}: {}{}\n",
                count(names.len(), noun),
                shown.join(", "),
                if names.len() > shown.len() { ", ..." } else { "" }
            )
        }));
    }
    Some(terminal::safe(
        &(summary
            + "  = help: name the game that this is a mod of with `--base DIR`; `--format short` lists each one\n\n"),
    ))
}

/// The findings for one path, and whether its game seems to lack a base.
fn check(args: &Args, path: Option<&Path>) -> anyhow::Result<(Vec<Diagnostic>, bool)> {
    if let Some(path) = path.filter(|path| has_extension(path, PROGRAM_EXTENSIONS)) {
        let (mut findings, levels) =
            (check_programs(&super::shader::read_source(path)?, &[]).1, args.levels(levels_for(path)?));
        findings.retain_mut(|finding| levels.apply(finding));
        return Ok((findings, false));
    }
    let Game { library, root, within, has_base, levels, .. } =
        Game::open(path, false, &args.options, Purpose::Verdict)?.announced();
    let is_wanted = |origin: &Origin| {
        origin.layer == 0
            && within.as_ref().is_none_or(|within| {
                Path::new(&origin.path.to_ascii_lowercase()).starts_with(within.to_ascii_lowercase())
            })
    };
    let findings = Checker::new(args.levels(levels)).check(&library, is_wanted);
    let is_empty = || findings.is_empty() && !library.sources().iter().any(|source| is_wanted(source.origin()));
    if root.is_none() || (within.as_deref() != Some("glprogs") && is_empty()) {
        bail!(
            "{} holds no material files; name a game folder, which has them in materials/",
            path.unwrap_or(Path::new(".")).display()
        );
    }
    // Only a whole game has the engine's own programs.
    let is_whole_game = ["glprogs/interaction.vfp", "currentfm.txt"]
        .iter()
        .any(|path| matches!(library.files().read_start(path, 0), Ok(Some(_))));
    // Dropping the library would only delay the exit.
    std::mem::forget(library);
    Ok((findings, !has_base && !is_whole_game))
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let paths: Vec<_> =
        if args.paths.is_empty() { vec![None] } else { args.paths.iter().map(|path| Some(path.as_path())).collect() };
    let (mut errors, mut warnings) = (0, 0);
    let color = terminal::stdout_has_color();
    for path in paths {
        let (mut findings, lacks_base) = check(args, path)?;
        errors += findings.iter().filter(|finding| finding.is_error()).count();
        warnings += findings.iter().filter(|finding| finding.severity == Severity::Warning).count();
        let summary = (lacks_base && args.format == Format::Human).then(|| fold_missing(&mut findings)).flatten();
        let write = |finding: &Diagnostic| match args.format {
            Format::Human => finding.render(color) + "\n\n",
            Format::Short => format!("{finding}\n"),
            Format::Json => terminal::json_line(&finding.to_json()),
            Format::Github => github(finding),
        };
        let text: String = findings.par_iter().map(write).chain(summary).collect();
        if color {
            terminal::print_styled(&text)?
        } else {
            terminal::print_bytes(text.as_bytes())?
        }
        std::mem::forget(findings);
    }
    terminal::say(&if errors + warnings == 0 {
        "No problems found.".to_owned()
    } else {
        format!("Found {} and {}.", count(errors, "error"), count(warnings, "warning"))
    });
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
