//! `idmtr material`

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, ensure};
use idmtr::check::Checker;
use idmtr::diagnostic::printable;
use idmtr::dialect::DeclarationKind;

use super::image::is_one_name;
use crate::args::GameArgs;
use crate::game::{DRAFT_FILE, Game, Purpose, game_path, root_of};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// An image of each set, on disk or in the game, or the name that a set shares
    #[arg(required = true, value_name = "IMAGE")]
    members: Vec<String>,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut named = args.game.clone();
    let first_on_disk = args
        .members
        .iter()
        .map(Path::new)
        .find(|path| path.is_file());
    named.game = named.game.or(first_on_disk.map(root_of));
    let game = Game::named(&named, Purpose::Verdict)?;
    let library = &game.library;

    let mut seen = BTreeSet::new();
    let mut materials = Vec::new();
    for image in &args.members {
        let on_disk = game.root.as_ref().filter(|_| Path::new(image).is_file());
        let path = on_disk.and_then(|root| game_path(root, Path::new(image)));
        let set = library.image_set(path.as_ref().unwrap_or(image));
        let set = set
            .with_context(|| format!("the game has no image named like `{}`", printable(image)))?;
        ensure!(
            is_one_name(&game, &set.name),
            "the engine cannot load images named `{}`; rename them with only the letters a to z, \
             digits and `_`",
            printable(&set.name)
        );
        if seen.insert(set.name.clone()) {
            if let Some(known) = library.definition(DeclarationKind::Material, &set.name) {
                terminal::say(&format!(
                    "note: `{}` is declared already, at {}",
                    set.name,
                    known.place()
                ));
            }
            materials.push(set.material);
        }
    }
    let text = materials.join("\n");
    terminal::print_bytes(terminal::safe(&text).as_bytes())?;

    library.set_unsaved(DRAFT_FILE, Some(text.into_bytes()));
    let findings = Checker::new(game.levels.clone()).check_file(library, DRAFT_FILE);
    terminal::warn_of(findings.iter().filter(|finding| finding.subject.is_some()));
    Ok(())
}
