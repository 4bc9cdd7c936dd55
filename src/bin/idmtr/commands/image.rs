//! `idmtr image`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use idmtr::diagnostic::Severity;
use idmtr::dialect::NormalX;
use idmtr::files::{self, File};
use idmtr::image::{DdsEncoding, DdsRecipe, Image};
use idmtr::library::ImageSet;
use idmtr::material::{ImageRef, Usage};
use idmtr::syntax::{ImageKind, ImageProgram, image_name_in};

use crate::args::{GameArgs, one_of};
use crate::game::{Game, Purpose};
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// An image's name, a picture on disk, or a program such as "heightmap(textures/wall_h, 4)"
    program: String,
    /// The .png, .tga or .dds file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Turn a normal map's green round, for one that was made for OpenGL or Blender
    #[arg(long)]
    flip_green: bool,
    /// Write a .dds as a normal map [default: if it is named like one, or its program makes one]
    #[arg(long)]
    normal_map: bool,
    /// The format of a .dds [default: the one that suits the game and the image]
    #[arg(long, value_name = "FORMAT", value_parser = one_of!(DdsEncoding))]
    dds_format: Option<DdsEncoding>,
    #[command(flatten)]
    force: output::Force,
    #[command(flatten)]
    game: GameArgs,
}

fn read_from_disk(game: &Game, path: &Path) -> anyhow::Result<Image> {
    game.writer.protect(path);
    let bytes = files::read_file(path, idmtr::limits::FILE_BYTES);
    let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Image::decode_any(&File::new(
        &path.to_string_lossy(),
        bytes,
    ))?)
}

/// Whether the engine reads all of this as one image's name. It stops at a space or an accent.
pub fn is_one_name(game: &Game, name: &str) -> bool {
    let dialect = game.library.dialect();
    let program = ImageProgram::parse(name.as_bytes(), dialect, ImageKind::Flat);
    program.is_whole && name.is_ascii()
}

/// The game that the command line names, or else the one that a picture on disk is written into.
fn game_of(args: &Args) -> anyhow::Result<Game> {
    let mut named = args.game.clone();
    if named.game.is_none() && Path::new(&args.program).is_file() {
        let mut folders = args.output.ancestors().skip(1);
        named.game = folders
            .find(|folder| folder.is_dir())
            .and_then(files::find_game_folder);
    }
    Game::named(&named, Purpose::Verdict)
}

/// Runs a program. To convert is to read any format; otherwise the result is the engine's.
fn run_program(game: &Game, text: &str, is_converting: bool) -> anyhow::Result<Image> {
    let library = &game.library;
    let program = ImageProgram::parse(text.as_bytes(), library.dialect(), ImageKind::Flat);
    let name = image_name_in(library.dialect(), &program.text);
    if !program.is_whole {
        terminal::say(&format!(
            "warning: this is not one whole image program; the engine reads it as `{name}`"
        ));
    }
    let mut loader = library.image_loader();
    loader.reads_any_format = is_converting;
    let image = loader.run(&name).map_err(|error| {
        library
            .explain_image_error(&error)
            .with_severity(Severity::Error)
    })?;
    if let [Ok(file)] = &loader.probe(&ImageRef::named(name))[..]
        && let Some(facts) = file.dds
        && !is_converting
    {
        let layout = match facts.normal_x {
            Some(NormalX::Alpha) => ", with a normal's x in alpha",
            _ => "",
        };
        terminal::say(&format!(
            "note: this is {} as it is stored ({}{layout})",
            file.origin, facts.format
        ));
    }
    Ok(image)
}

fn to_dds(args: &Args, game: &Game, image: Image) -> Vec<u8> {
    let dialect = game.library.dialect();
    let usage = game
        .library
        .image_loader()
        .usage_of(&ImageRef::named(args.program.as_str()));
    let is_bump = args.normal_map
        || usage == Usage::Bump
        || ImageSet::is_named_like_normals(&args.program)
        || ImageSet::is_named_like_normals(&args.output.to_string_lossy());
    let mut recipe = DdsRecipe::new(dialect, is_bump);
    recipe.encoding = args.dds_format;
    if is_bump && args.dds_format.is_none() {
        terminal::say(&format!(
            "note: it is written as a normal map for {}",
            dialect.title()
        ));
    }
    let size = image.size();
    if dialect.rules().images.resizes
        && !(size.width.is_power_of_two() && size.height.is_power_of_two())
    {
        terminal::say(&format!(
            "note: {size} is shrunk to powers of two, as the game would"
        ));
    }
    image.into_dds(recipe, None)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let format = output::extension(&args.output, &["png", "tga", "dds"])?;
    ensure!(
        format == "dds" || (args.dds_format.is_none() && !args.normal_map),
        "--dds-format and --normal-map are for an output that ends in .dds"
    );
    let mut game = game_of(args)?;
    game.writer.force = args.force.force;

    let is_converting = format != "png" || args.flip_green;
    let on_disk = Path::new(&args.program);
    let game_file = game.library.files().read_start(&args.program, 0);
    let is_in_game = matches!(game_file, Ok(Some(_))) && is_one_name(&game, &args.program);
    let mut image = if on_disk.is_file() && !is_in_game {
        read_from_disk(&game, on_disk)?
    } else {
        run_program(&game, &args.program, is_converting)?
    };
    if args.flip_green {
        image = image.with_green_flipped();
    }
    let bytes = match format.as_str() {
        "tga" => image.to_tga(&[]),
        "dds" => to_dds(args, &game, image),
        _ => image.to_png(),
    };
    if format != "png" {
        output::create_folder_of(&args.output)?;
    }
    game.writer.file(&args.output, &bytes)
}
