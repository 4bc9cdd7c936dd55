//! `idmtr export`

use std::path::PathBuf;

use anyhow::bail;
use idmtr::arb::Language;
use idmtr::export;
use idmtr::mesh::{ModelSurface, Shape};
use idmtr::syntax::DeclarationKind;

use crate::args::{GameArgs, InputArgs, one_of};
use crate::game::{Game, Purpose};
use crate::output::Force;
use crate::terminal;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The unevaluated IR, with baked images and translated shaders
    Json,
    /// A model or a sample quad, with the nearest glTF material
    Gltf,
}

#[derive(clap::Args)]
pub struct Args {
    /// The materials to export [default: all of the game's own]
    #[arg(value_name = "MATERIAL")]
    materials: Vec<String>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Json)]
    format: Format,
    /// The language of the shaders, for json
    #[arg(long, default_value = "wgsl", value_parser = one_of!(Language))]
    shaders: Language,
    /// Export this model's materials, and for gltf the model itself
    #[arg(long, value_name = "PATH", conflicts_with = "materials")]
    model: Option<String>,
    /// Apply a skin to the model
    #[arg(long, value_name = "NAME", requires = "model")]
    skin: Option<String>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut game = Game::named(&args.game, Purpose::Preview)?;
    game.writer.force = args.force.force;
    game.ensure_all_read()?;
    for name in &args.materials {
        game.ensure_known(name)?;
    }
    let library = &game.library;
    let models = match &args.model {
        Some(path) => {
            terminal::warn_of(&library.model(path)?.diagnostics(path));
            if let Some(skin) = &args.skin {
                game.ensure_skin(skin)?;
            }
            let skin = args.skin.as_ref().map(|skin| library.skin(skin));
            let skinned = |surface: &ModelSurface| {
                let own = library.material(&surface.material);
                let material = skin
                    .as_ref()
                    .map_or(&*own.name, |skin| skin.remap(&own))
                    .to_owned();
                ModelSurface {
                    material,
                    ..surface.clone()
                }
            };
            vec![(
                idmtr::syntax::canonical_name(path),
                library.model(path)?.surfaces.iter().map(skinned).collect(),
            )]
        }
        None => {
            let is_own = |name: &String| {
                library
                    .definition(DeclarationKind::Material, name)
                    .is_some_and(|found| found.source.origin().layer == 0)
            };
            let names = if args.materials.is_empty() {
                library
                    .names(DeclarationKind::Material)
                    .into_iter()
                    .filter(is_own)
                    .collect()
            } else {
                args.materials.clone()
            };
            names
                .into_iter()
                .map(|name| {
                    (
                        name.clone(),
                        vec![ModelSurface {
                            material: name,
                            mesh: Shape::Quad.mesh(),
                        }],
                    )
                })
                .collect::<Vec<_>>()
        }
    };
    let mut names: Vec<_> = models
        .iter()
        .flat_map(|(_, surfaces)| surfaces.iter().map(|surface| surface.material.clone()))
        .collect();
    names.sort();
    names.dedup();
    if names.is_empty() {
        bail!("the game declares no materials");
    }
    let written = game.writer.tree(&args.output, |staging| {
        terminal::warn_of(&match args.format {
            Format::Json => export::write_json(library, &names, args.shaders, staging)?,
            Format::Gltf => export::write_gltf(library, &models, &args.inputs.inputs(), staging)?,
        });
        game.ensure_all_read()
    })?;
    terminal::say(&format!(
        "Wrote {} to {}.",
        terminal::count(written, "file"),
        args.output.display()
    ));
    Ok(())
}
