//! Turns a few words of text into what the unit tests of the compiler need.

use std::sync::Arc;

use super::{Declaration, Tree, cut, parse_material};
use crate::diagnostic::{Origin, Source, Span};
use crate::dialect::{DeclarationFolder, Dialect};

/// A material file with this text, and its first declaration.
pub fn declare(dialect: Dialect, text: &str) -> (Arc<Source>, Declaration) {
    let source = Source::new(Origin::named("materials/a.mtr"), text);
    let whole = Span::new(0, text.len());
    let found = cut(source.text(), whole, &DeclarationFolder::MATERIALS, dialect);
    (source, found.declarations[0])
}

/// The text of a material named `m` with this body.
pub fn material_text(body: &str) -> String {
    format!("m {{\n{body}\n}}")
}

/// The tree of a material with this body.
pub fn parse(dialect: Dialect, body: &str) -> Tree {
    let (source, declaration) = declare(dialect, &material_text(body));
    parse_material(&source, &declaration, dialect)
}
