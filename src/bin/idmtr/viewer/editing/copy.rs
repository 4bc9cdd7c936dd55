//! Copies a declaration or a file of the base, or of an archive, to where the engine will prefer
//! it.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use idmtr::Dialect;
use idmtr::dialect::{DeclarationKind, declaration_kind_of};
use idmtr::export::Destination;
use idmtr::library::Definition;

use super::Part;
use crate::game::Game;
use crate::viewer::save::file_stem;

/// The engine reads a folder's files in the order of their names, and the first declaration wins.
/// The name must also be new, since a file hides all of the base's file of its name.
fn path_read_before(game: &Game, definition: &Definition) -> anyhow::Result<String> {
    const PREFIXES: [&str; 5] = ["0_", "00_", "000_", "!_", "!!!_"];

    let original = definition.source.origin().path.to_ascii_lowercase();
    let folder = original.split('/').next().unwrap_or_default();
    let extension = original.rsplit('.').next().unwrap_or_default();
    let stem = file_stem(&definition.name);
    PREFIXES
        .iter()
        .map(|prefix| format!("{folder}/{prefix}{stem}.{extension}"))
        .find(|path| *path < original && !game.has_file(path))
        .with_context(|| format!("no free file name sorts before {original}"))
}

fn text_of(definition: &Definition, dialect: Dialect) -> Vec<u8> {
    let source = &definition.source;
    let declaration = &definition.declaration;
    let is_in_materials =
        declaration_kind_of(&source.origin().path, dialect) == Some(DeclarationKind::Material);
    let keyword = match declaration.kind {
        _ if declaration.by_guide => "guide ".to_owned(),
        DeclarationKind::Material if is_in_materials => String::new(),
        kind => format!("{kind} "),
    };
    let text = &source.text()[declaration.span().range()];
    let line_end = if text.contains(&b'\r') { "\r\n" } else { "\n" };
    [keyword.as_bytes(), text, line_end.as_bytes()].concat()
}

/// Returns the new file.
pub fn into_mod(game: &Game, part: &Part) -> anyhow::Result<PathBuf> {
    let root = game.root.as_ref().filter(|root| root.is_dir());
    let root = root.context("open a mod's folder to copy it into; `idmtr new DIR` makes one")?;
    let (path, text) = match &part.definition {
        Some(definition) => (
            path_read_before(game, definition)?,
            text_of(definition, game.library.dialect()),
        ),
        None => (
            part.place.source.origin().path.clone(),
            part.place.text().to_vec(),
        ),
    };
    let file = root.join(&path);
    ensure!(!file.exists(), "{} is there already", file.display());
    game.writer
        .tree(root, |folder| Ok(folder.create(&path, &text)?))?;
    Ok(std::path::absolute(file)?)
}
