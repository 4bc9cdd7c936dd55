//! `idmtr shader`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use idmtr::arb::{Language, ShaderStage, translate};
use idmtr::check::check_programs;
use idmtr::diagnostic::{Origin, Source};
use idmtr::{Diagnostic, Files, files, limits};

use crate::args::one_of;
use crate::game::{Game, Purpose};
use crate::output::{Force, Writer, check_shader_name};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A file with a vertex program, a fragment program or both
    file: PathBuf,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = one_of!(Language), required_unless_present = "reflect")]
    to: Option<Language>,
    /// Translate only this program [default: all in the file]
    #[arg(long, value_parser = one_of!(ShaderStage))]
    stage: Option<ShaderStage>,
    /// The file to write [default: standard output]. Two GLSL stages go to OUT.vert and OUT.frag
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print the binding layout as JSON. The shader is then written only with -o
    #[arg(long)]
    reflect: bool,
    #[command(flatten)]
    force: Force,
}

pub fn read_source(path: &Path) -> anyhow::Result<Arc<Source>> {
    let bytes = files::read_file(path, limits::TEXT_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Source::new(
        Origin::on_disk(path.to_string_lossy(), path),
        bytes,
    ))
}

/// A program that is not on disk but that its game has all the same: in an archive, in its base, or as a stock
/// program that idmtr supplies.
fn find_in_game(path: &Path) -> Option<Arc<Source>> {
    let folder = path
        .parent()
        .filter(|folder| folder.file_name().is_some_and(|name| name == "glprogs"))?;
    let root = folder
        .parent()
        .filter(|root| *root != Path::new(""))
        .unwrap_or(Path::new("."));
    let within = format!("glprogs/{}", path.file_name()?.to_str()?);
    let game = Game::open(Some(root), &Default::default(), Purpose::Preview).ok()?;
    let own = game.library.files().read(&within).ok()?;
    let whose = own
        .as_ref()
        .map_or("idmtr's own".to_owned(), |file| file.origin.to_string());
    let file = own.or_else(|| files::builtin().read(&within).ok()?)?;
    terminal::say(&format!(
        "note: {} is not on disk, so this is {whose}",
        path.display()
    ));
    Some(Source::new(file.origin, file.bytes))
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let elsewhere = if args.file.exists() {
        None
    } else {
        find_in_game(&args.file)
    };
    let source = elsewhere.map_or_else(|| read_source(&args.file), Ok)?;
    let language = args.to.unwrap_or(Language::Wgsl);
    let (programs, findings) = check_programs(&source, args.stage.as_slice());
    findings.iter().for_each(terminal::report);
    if findings.iter().any(Diagnostic::is_error) {
        return Ok(ExitCode::FAILURE);
    }
    let shader = translate(&programs.iter().collect::<Vec<_>>(), language)?;
    let outputs = match &args.output {
        Some(path) if language.is_opengl() && programs.len() > 1 => {
            let named = |stage| {
                Ok((
                    path.with_added_extension(language.extension(stage)),
                    shader.stage_code(stage)?,
                ))
            };
            programs
                .iter()
                .map(|program| named(program.stage))
                .collect::<anyhow::Result<_>>()?
        }
        Some(path) => vec![(path.clone(), shader.code()?)],
        None if args.reflect => Vec::new(),
        None if language == Language::SpirV && std::io::stdout().is_terminal() => {
            bail!("SPIR-V is not text; name a file with -o")
        }
        None => terminal::print_bytes(&shader.code()?).map(|()| Vec::new())?,
    };
    let mut writer = Writer::default();
    writer.force = args.force.force;
    writer.protect(&args.file);
    for (path, _) in &outputs {
        check_shader_name(path, writer.force)?;
        writer.check(path)?;
    }
    for (path, code) in &outputs {
        writer.file(path, code)?;
        if outputs.len() > 1 {
            terminal::say(&format!("Wrote {}.", path.display()));
        }
    }
    if args.reflect {
        terminal::print_bytes(format!("{:#}\n", serde_json::to_value(&shader.layout)?).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}
