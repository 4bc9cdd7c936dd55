//! `idmtr dump`

use std::path::PathBuf;

use idmtr::Library;

use idmtr::export::{dump, dump_particle, dump_skin};
use idmtr::glam::{EulerRot, Mat3};
use idmtr::syntax::DeclarationKind;
use rayon::prelude::*;

use crate::args::{GameArgs, GameOptions, InputArgs, finite};
use crate::game::{Game, Purpose};
use crate::terminal::{self, count, json_line};

#[derive(clap::Args)]
pub struct Args {
    /// A game folder or a .pk4 [default: the one you stand in, else the gallery]
    dir: Option<PathBuf>,
    /// Print only this material, declared or not; repeat it for more
    #[arg(long = "material", value_name = "NAME")]
    materials: Vec<String>,
    /// Print the skins instead
    #[arg(long, conflicts_with = "materials")]
    skins: bool,
    /// Print the quads of each particle instead
    #[arg(long, conflicts_with_all = ["materials", "skins"])]
    particles: bool,
    /// Turn the particles by a pitch, yaw and roll in degrees
    #[arg(long, value_name = "P,Y,R", requires = "particles")]
    #[arg(allow_hyphen_values = true, value_parser = rotation)]
    rotation: Option<Mat3>,
    /// Turn the view of them likewise; it starts along +x
    #[arg(long, value_name = "P,Y,R", requires = "particles")]
    #[arg(allow_hyphen_values = true, value_parser = rotation)]
    view: Option<Mat3>,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    options: GameOptions,
}

fn rotation(text: &str) -> Result<Mat3, String> {
    let radians = |part: &str| finite(part.trim()).map(|degrees| degrees.to_radians() as f32);
    let angles: Result<Vec<_>, _> = text.split(',').map(radians).collect();
    match angles.as_deref() {
        Ok(&[pitch, yaw, roll]) => Ok(Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll)),
        _ => Err("expected three angles in degrees, such as 0,90,0".to_owned()),
    }
}

fn print_particles(library: &Library, args: &Args) -> anyhow::Result<()> {
    let object = args.rotation.unwrap_or_default();
    let view = args.view.unwrap_or_default();
    let emission = args.inputs.emission().turned(object, view);
    let names = library.names(DeclarationKind::Particle);
    terminal::print_each(&names, |name| {
        json_line(&dump_particle(&library.particle(name), &emission))
    })
}

fn print_skins(library: &Library) -> anyhow::Result<()> {
    let names = library.names(DeclarationKind::Skin);
    terminal::print_each(&names, |name| json_line(&dump_skin(&library.skin(name))))
}

fn print_materials(library: &Library, args: &Args) -> anyhow::Result<()> {
    const MOST_ERRORS_SHOWN: usize = 3;

    let mut materials = if args.materials.is_empty() {
        library.materials()
    } else {
        let names = args.materials.iter();
        names.map(|name| library.material(name)).collect()
    };
    materials.par_sort_unstable_by(|a, b| a.name.cmp(&b.name));
    materials.dedup_by(|a, b| a.name == b.name);
    let inputs = args.inputs.inputs();
    terminal::print_each(&materials, |material| {
        json_line(&dump(material, &inputs, library.dialect()))
    })?;

    let errors: Vec<_> = materials
        .iter()
        .filter_map(|material| material.errors.first())
        .collect();
    terminal::warn_of(errors.iter().copied().take(MOST_ERRORS_SHOWN));
    if errors.len() > MOST_ERRORS_SHOWN {
        terminal::say(&format!(
            "warning: the engine defaults {} in all; `idmtr check` lists every error",
            count(errors.len(), "material")
        ));
    }
    Ok(())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = GameArgs {
        game: args.dir.clone(),
        options: args.options.clone(),
    };
    let game = Game::named(&game, Purpose::Verdict)?;
    if args.skins {
        print_skins(&game.library)?;
    } else if args.particles {
        print_particles(&game.library, args)?;
    } else {
        print_materials(&game.library, args)?;
    }
    game.ensure_all_read()
}
