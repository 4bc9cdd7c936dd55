//! `idmtr export`

use std::path::PathBuf;

use anyhow::bail;
use idmtr::Library;
use idmtr::arb::Language;
use idmtr::export;
use idmtr::mesh::{ModelSurface, Shape};
use idmtr::syntax::{DeclarationKind, canonical_name};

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
    /// Plain Doom 3 text, with guides expanded and the tables that it needs
    Mtr,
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

/// A model's name and its surfaces, as `write_gltf` takes them.
type NamedModel = (String, Vec<ModelSurface>);

fn skinned_model(game: &Game, path: &str, skin: Option<&str>) -> anyhow::Result<NamedModel> {
    let library = &game.library;
    let model = library.model(path)?;
    terminal::warn_of(&model.diagnostics(path));
    if let Some(skin) = skin {
        game.ensure_skin(skin)?;
    }
    let skin = skin.map(|name| library.skin(name));
    let mut surfaces = model.surfaces.clone();
    for surface in &mut surfaces {
        let own = library.material(&surface.material);
        surface.material = match &skin {
            Some(skin) => skin.remap(&own).to_owned(),
            None => own.name.clone(),
        };
    }
    Ok((canonical_name(path), surfaces))
}

/// A quad that has a material, and its name.
fn sample_quad(material: String) -> NamedModel {
    let surface = ModelSurface {
        material: material.clone(),
        mesh: Shape::Quad.mesh(),
    };
    (material, vec![surface])
}

/// The names of the materials that the game declares, and not its bases.
fn own_materials(library: &Library) -> Vec<String> {
    let mut names = library.names(DeclarationKind::Material);
    names.retain(|name| {
        let definition = library.definition(DeclarationKind::Material, name);
        definition.is_some_and(|found| found.source.origin().layer == 0)
    });
    names
}

fn models_to_export(game: &Game, args: &Args) -> anyhow::Result<Vec<NamedModel>> {
    if let Some(path) = &args.model {
        return Ok(vec![skinned_model(game, path, args.skin.as_deref())?]);
    }
    for name in &args.materials {
        game.ensure_material(name)?;
    }
    let materials = if args.materials.is_empty() {
        own_materials(&game.library)
    } else {
        args.materials.clone()
    };
    Ok(materials.into_iter().map(sample_quad).collect())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut game = Game::named(&args.game, Purpose::Preview)?;
    game.writer.force = args.force.force;
    game.ensure_all_read()?;
    let models = models_to_export(&game, args)?;
    let surfaces = models.iter().flat_map(|(_, surfaces)| surfaces);
    let mut materials: Vec<_> = surfaces.map(|surface| surface.material.clone()).collect();
    materials.sort();
    materials.dedup();
    if materials.is_empty() {
        bail!("the game declares no materials");
    }

    let library = &game.library;
    let written = game.writer.tree(&args.output, |staging| {
        let findings = match args.format {
            Format::Json => export::write_json(library, &materials, args.shaders, staging)?,
            Format::Gltf => export::write_gltf(library, &models, &args.inputs.inputs(), staging)?,
            Format::Mtr => export::write_mtr(library, &materials, staging)?,
        };
        terminal::warn_of(&findings);
        game.ensure_all_read()
    })?;
    let files = terminal::count(written, "file");
    terminal::say(&format!("Wrote {files} to {}.", args.output.display()));
    Ok(())
}
