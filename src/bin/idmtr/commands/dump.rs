//! `idmtr dump`

use std::path::PathBuf;

use idmtr::Library;
use idmtr::export::{dump, dump_skin};
use idmtr::syntax::DeclarationKind;
use rayon::prelude::*;

use crate::args::{GameArgs, GameOptions, InputArgs};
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
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    options: GameOptions,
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
    } else {
        print_materials(&game.library, args)?;
    }
    game.ensure_all_read()
}
