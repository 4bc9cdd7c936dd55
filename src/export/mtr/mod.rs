//! Materials of any dialect as plain Doom 3 text, for people who port content.
//!
//! The author's text is edited only where Doom 3 would read it otherwise.
//!
//! Invariant: every ported material is compiled again as Doom 3, and whatever then differs from its
//! source is reported.

mod compare;
mod expression;
mod material;
mod stages;
mod statements;
mod text;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::{Destination, Export, Output};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::{DeclarationKind, Dialect, StageGroups};
use crate::library::{Definition, Library};
use crate::syntax::Lexer;
use text::Editor;

/// The dialect that is written.
const TARGET: Dialect = Dialect::Doom3;

/// The declarations to write from one file, by where they start in it.
type Chosen = BTreeMap<u32, Vec<u8>>;

fn choose(files: &mut BTreeMap<String, Chosen>, definition: &Definition, text: Vec<u8>) {
    let file = files
        .entry(definition.source.origin().path.clone())
        .or_default();
    file.insert(definition.declaration.name.span.start, text);
}

/// The comments and space between two declarations, and `type_word` if that is the last word there.
/// Any other text, which the engine passes over, is left out.
fn comments(text: &[u8], between: Span, dialect: Dialect, type_word: Option<&str>) -> Vec<u8> {
    let mut editor = Editor::new(text, between, dialect);

    let mut lexer = Lexer::within(text, between, dialect);
    while let Some(token) = lexer.next() {
        let is_type_word = |token| {
            type_word.is_some_and(|word| lexer.is(token, word)) && lexer.clone().next().is_none()
        };
        match token {
            Ok(token) if is_type_word(token) => {}
            Ok(token) => editor.remove_word(token.span),
            Err(bad) => editor.remove_word(Span::new(bad.span.start as usize, lexer.offset())),
        }
    }
    editor.edited(between)
}

/// The chosen declarations of a file in their order, each under the comments that stood above it.
fn file_text(library: &Library, path: &str, chosen: &Chosen) -> Vec<u8> {
    let mut definitions = library.definitions_in(path);
    definitions.sort_by_key(|definition| definition.declaration.name.span);
    let mut written = Vec::new();
    let mut previous_end = 0;
    for (index, definition) in definitions.iter().enumerate() {
        let source = definition.source.text();
        let span = definition.declaration.span();
        let above = Span::new(previous_end, span.start as usize);
        previous_end = span.end as usize;
        let Some(text) = chosen.get(&span.start) else {
            continue;
        };
        let takes_type_word = !text.starts_with(b"//") && !text.starts_with(material::TYPE_WORD);
        let type_word = takes_type_word.then(|| definition.declaration.kind.name());
        written.extend(comments(source, above, library.dialect(), type_word));
        written.extend(text);
        if index + 1 == definitions.len() {
            let below = Span::new(previous_end, source.len());
            written.extend(comments(source, below, library.dialect(), None));
        }
    }
    if !written.ends_with(b"\n") {
        written.extend(text::line_end(&written).bytes());
    }
    written
}

/// A table's declaration, whose language is the same in every dialect.
fn table_text(table: &Definition, dialect: Dialect) -> Vec<u8> {
    let span = table.declaration.span();
    Editor::new(table.source.text(), span, dialect).edited(span)
}

/// A material's declaration. A listed name may be empty, and no lookup finds that one.
fn definition_of(library: &Library, name: &str) -> Option<Definition> {
    let index = library.index();
    let listed = index.find_canonical(DeclarationKind::Material, name);
    let listed = listed.map(|found| found.definition());
    listed.or_else(|| library.definition(DeclarationKind::Material, name))
}

/// What an engine does to every material of some kind, which is said once and not for each.
fn general_losses(dialect: Dialect) -> Vec<Diagnostic> {
    let rules = dialect.rules();
    let losses = [
        (
            rules.has_frob_highlight,
            "adds frob highlight stages to lit materials, and Doom 3 does not",
        ),
        (
            rules.stage_groups == StageGroups::AtRepeat,
            "numbers its groups of lit stages and lists them first; in Doom 3 a bump stage, if only \
             `_flat`, starts each",
        ),
        (
            rules.splits_alpha_test,
            "moves a diffuse stage's `alphaTest` to a stage of its own, and Doom 3 does not",
        ),
    ];
    let applying = losses.into_iter().filter(|&(applies, _)| applies);
    let note = |(_, loss)| Diagnostic::new(Code::NotDrawn, format!("{} {loss}", dialect.title()));
    applying.map(note).collect()
}

/// Exports materials, and the tables that they read, as Doom 3 text in `materials/`. Returns what
/// is wrong with them, and what was dropped.
///
/// Each file is named after the dialect and the file that it comes from, so that it hides none of
/// Doom 3's own. No image or program is written.
pub fn write_mtr(
    library: &Library,
    materials: &[String],
    destination: &mut dyn Destination,
) -> io::Result<Vec<Diagnostic>> {
    let dialect = library.dialect();
    let mut output = Output::new(destination);
    output.diagnostics = general_losses(dialect);
    let mut files = BTreeMap::new();
    let mut tables = BTreeSet::new();
    for name in materials {
        let Some(definition) = definition_of(library, name) else {
            let message = format!(
                "{} has no declaration, and needs none in Doom 3",
                quote(name)
            );
            output
                .diagnostics
                .push(Diagnostic::new(Code::NotDrawn, message).of(name));
            continue;
        };
        let ported = material::port(library, &definition);
        output.diagnostics.extend(ported.diagnostics);
        tables.extend(ported.tables);
        choose(&mut files, &definition, ported.text);
    }
    for name in &tables {
        // A table that idmtr supplies is one that Doom 3 has.
        if let Some(table) = library.definition(DeclarationKind::Table, name) {
            choose(&mut files, &table, table_text(&table, dialect));
        }
    }
    for (path, chosen) in &files {
        let stem = path.rsplit_once('.').map_or(&**path, |(stem, _)| stem);
        let stem = stem.split_once('/').map_or(stem, |(_, below)| below);
        let text = file_text(library, path, chosen);
        output.add("materials/", &format!("{dialect}_{stem}"), "mtr", &text);
        output.check()?;
    }
    Ok(output.diagnostics)
}

/// The same, into memory.
pub fn mtr(library: &Library, materials: &[String]) -> Export {
    Export::gather(|export| write_mtr(library, materials, export))
}
