//! `idmtr shader`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use idmtr::arb::{EsVersion, Language, ShaderStage, translate, translate_to_es};
use idmtr::check::check_programs;
use idmtr::diagnostic::{Origin, Source};
use idmtr::dialect::FileKind;
use idmtr::glsl;
use idmtr::{Diagnostic, Files, files, limits};
use serde_json::Value;

use crate::args::one_of;
use crate::game::{Game, GlslFile, Purpose, folder_of, has_extension};
use crate::output::{Force, Writer};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A file with an ARB vertex program, a fragment program or both; or a .vs or .fs file
    file: PathBuf,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = one_of!(Language))]
    #[arg(required_unless_present = "reflect")]
    to: Option<Language>,
    /// The version of GLSL ES: 100 for GLES 2 and WebGL 1, 300 for WebGL 2 [default: 310]
    #[arg(long, requires = "to", value_parser = one_of!(EsVersion))]
    version: Option<EsVersion>,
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
    let origin = Origin::on_disk(path.to_string_lossy(), path);
    Ok(Source::new(origin, bytes))
}

/// A program that is not on disk but that its game has all the same: in an archive, in its base, or
/// as a stock program that idmtr supplies.
fn find_in_game(path: &Path) -> Option<Arc<Source>> {
    let folder = path.parent()?;
    if folder.file_name()? != "glprogs" {
        return None;
    }
    let root = folder_of(folder);
    let game = Game::open(Some(root), &Default::default(), Purpose::Preview).ok()?;
    let within = format!("glprogs/{}", path.file_name()?.to_str()?);
    let (whose, file) = match game.library.files().read(&within).ok()? {
        Some(file) => (file.origin.to_string(), file),
        None => (
            "idmtr's own".to_owned(),
            files::builtin().read(&within).ok()??,
        ),
    };
    let path = path.display();
    terminal::say(&format!("note: {path} is not on disk, so this is {whose}"));
    Some(Source::new(file.origin, file.bytes))
}

fn find_source(path: &Path) -> anyhow::Result<Arc<Source>> {
    if !path.exists()
        && let Some(source) = find_in_game(path)
    {
        return Ok(source);
    }
    read_source(path)
}

struct ShaderFile {
    path: PathBuf,
    code: Vec<u8>,
}

/// Refuses a name for a shader that is another kind of game file, or that would replace something
/// other than a shader.
fn check_name(path: &Path, writer: &Writer) -> anyhow::Result<()> {
    const SHADER_EXTENSIONS: &[&str] = &[
        "wgsl", "glsl", "essl", "vert", "frag", "vs", "fs", "vsh", "fsh", "hlsl", "metal", "msl",
        "spv", "spirv",
    ];
    if path.extension().is_none() || has_extension(path, SHADER_EXTENSIONS) {
        return Ok(());
    }
    let shown = path.display();
    ensure!(
        FileKind::of(path).is_none(),
        "{shown} is named like a game's file, and a shader is not one"
    );
    ensure!(
        writer.force || !path.is_file(),
        "{shown} exists, and is not named like a shader; choose another output, or replace it with \
         --force"
    );
    Ok(())
}

/// Writes none of the files unless it may write them all.
fn write_files(args: &Args, mut writer: Writer, files: &[ShaderFile]) -> anyhow::Result<()> {
    writer.force = args.force.force;
    writer.protect(&args.file);
    for file in files {
        check_name(&file.path, &writer)?;
        writer.check(&file.path)?;
    }
    for file in files {
        writer.file(&file.path, &file.code)?;
        if files.len() > 1 {
            terminal::say(&format!("Wrote {}.", file.path.display()));
        }
    }
    Ok(())
}

fn print_code(code: &[u8], language: Language) -> anyhow::Result<()> {
    ensure!(
        language != Language::SpirV || !std::io::stdout().is_terminal(),
        "SPIR-V is not text; name a file with -o"
    );
    terminal::print_bytes(code)
}

fn print_layout(layout: &Value) -> anyhow::Result<()> {
    terminal::print_bytes(format!("{layout:#}\n").as_bytes())
}

/// Takes out of a layout what a version of GLSL ES has no numbers for, and binds by name.
fn remove_unused_numbers(layout: &mut Value, version: EsVersion) {
    let remove = |entry: &mut Value, key: &str| {
        if let Some(entry) = entry.as_object_mut() {
            entry.shift_remove(key);
        }
    };
    let remove_from_each = |list: &mut Value, key: &str| {
        for entry in list.as_array_mut().into_iter().flatten() {
            remove(entry, key);
        }
    };
    if !matches!(version, EsVersion::V100 | EsVersion::V300) {
        return;
    }
    for stage in layout["stages"].as_array_mut().into_iter().flatten() {
        remove(stage, "uniform_binding");
        remove_from_each(&mut stage["uniforms"], "offset");
        remove_from_each(&mut stage["textures"], "binding");
        remove_from_each(&mut stage["textures"], "sampler_binding");
        // Version 300 numbers attributes and colours, but no varyings.
        let is_vertex = stage["stage"] == ShaderStage::Vertex.name();
        if version == EsVersion::V100 || is_vertex {
            remove_from_each(&mut stage["outputs"], "location");
        }
        if version == EsVersion::V100 || !is_vertex {
            remove_from_each(&mut stage["inputs"], "location");
        }
    }
}

/// Writes the shader that is named, with the bindings and locations of its whole program.
fn run_glsl(args: &Args) -> anyhow::Result<ExitCode> {
    let shown = args.file.display();
    if let Some(version) = args.version {
        ensure!(
            version == EsVersion::V310,
            "{shown} is GLSL, which is written as GLSL ES 310 only; version {version} is for ARB programs"
        );
    }
    let file = GlslFile::open(&args.file, &Default::default())?;
    let stage = file.library.glsl_stage(&file.path);
    let stage =
        stage.with_context(|| format!("{shown} is not a whole shader; name a .vs or .fs file"))?;
    if let Some(asked) = args.stage {
        ensure!(asked == stage, "{shown} has no {asked} shader");
    }
    let loaded = file.library.glsl_shader(&file.path);
    for finding in &loaded.diagnostics {
        terminal::report(finding);
    }
    let program = match &loaded.program {
        Some(program) => program,
        None if loaded.diagnostics.is_empty() => bail!("cannot find {shown}"),
        None => return Ok(ExitCode::FAILURE),
    };

    let language = args.to.unwrap_or(Language::Wgsl);
    if let Some(path) = args.output.clone() {
        let writer = Writer::default();
        for input in loaded
            .sources
            .iter()
            .filter_map(|source| source.origin().loose())
        {
            writer.protect(input);
        }
        let code = glsl::write(program, stage, language)?;
        write_files(args, writer, &[ShaderFile { path, code }])?;
    } else if !args.reflect {
        print_code(&glsl::write(program, stage, language)?, language)?;
    }
    if args.reflect {
        print_layout(&serde_json::to_value(glsl::Layout::of(program))?)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether the first ARB header is outside GLSL's comments. Shaders that were converted from ARB
/// keep the header in one.
fn has_arb(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let Some((before, _)) = text.split_once("!!ARB") else {
        return false;
    };
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_in_block_comment = before.rfind("/*") > before.rfind("*/");
    !line.contains("//") && !is_in_block_comment
}

/// ARB programs are found in files of any name.
fn is_glsl(path: &Path) -> bool {
    GlslFile::is_named_by(path) && !read_source(path).is_ok_and(|source| has_arb(source.text()))
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.version.is_some() && args.to != Some(Language::GlslEs) {
        let message = "--version goes only with --to glsl-es\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    if is_glsl(&args.file) {
        return run_glsl(args);
    }
    let source = find_source(&args.file)?;
    let (programs, findings) = check_programs(&source, args.stage.as_slice());
    for finding in &findings {
        terminal::report(finding);
    }
    if findings.iter().any(Diagnostic::is_error) {
        return Ok(ExitCode::FAILURE);
    }

    let language = args.to.unwrap_or(Language::Wgsl);
    let programs: Vec<_> = programs.iter().collect();
    let shader = match args.version {
        Some(version) => translate_to_es(&programs, version)?,
        None => translate(&programs, language)?,
    };
    if let Some(path) = &args.output {
        let mut files = Vec::new();
        if language.is_opengl() && programs.len() > 1 {
            for program in &programs {
                files.push(ShaderFile {
                    path: path.with_added_extension(language.extension(program.stage)),
                    code: shader.stage_code(program.stage)?,
                });
            }
        } else {
            files.push(ShaderFile {
                path: path.clone(),
                code: shader.code()?,
            });
        }
        write_files(args, Writer::default(), &files)?;
    } else if !args.reflect {
        print_code(&shader.code()?, language)?;
    }
    if args.reflect {
        let mut layout = serde_json::to_value(&shader.layout)?;
        if let Some(version) = args.version {
            remove_unused_numbers(&mut layout, version);
        }
        print_layout(&layout)?;
    }
    Ok(ExitCode::SUCCESS)
}
