//! `idmtr image`

use std::path::PathBuf;

use idmtr::diagnostic::Severity;
use idmtr::dialect::NormalX;
use idmtr::material::ImageRef;
use idmtr::syntax::{ImageKind, ImageProgram, image_name_in};

use crate::args::GameArgs;
use crate::game::{Game, Purpose};
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// An image's name, or a program such as "heightmap(textures/wall_h, 4)"
    program: String,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: output::Force,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    output::extension(&args.output, &["png"])?;
    let mut game = Game::named(&args.game, Purpose::Verdict)?;
    game.writer.force = args.force.force;
    let library = &game.library;
    let program = ImageProgram::parse(args.program.as_bytes(), library.dialect(), ImageKind::Flat);
    let name = image_name_in(library.dialect(), &program.text);
    if !program.is_whole {
        terminal::say(&format!(
            "warning: this is not one whole image program; the engine reads it as `{name}`"
        ));
    }
    let loader = library.image_loader();
    let image = loader.run(&name).map_err(|error| {
        library
            .explain_image_error(&error)
            .with_severity(Severity::Error)
    })?;
    if let [Ok(file)] = &loader.probe(&ImageRef::named(name))[..]
        && let Some(facts) = file.dds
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
    game.writer.file(&args.output, &image.to_png())
}
