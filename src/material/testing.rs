//! Compiles a few words of text for the unit tests.

use std::sync::Arc;

use super::{Context, Material, compile};
use crate::dialect::{DeclarationKind, Dialect};
use crate::expr::Table;
use crate::syntax::Declared;
use crate::syntax::testing::{declare, material_text};

/// A game that declares nothing.
pub struct EmptyGame(pub Dialect);

impl Context for EmptyGame {
    fn dialect(&self) -> Dialect {
        self.0
    }

    fn table(&self, _: &[u8]) -> Option<Arc<Table>> {
        None
    }

    fn suggest_table(&self, _: &str) -> Option<&str> {
        None
    }

    fn guide(&self, _: DeclarationKind, _: &[u8]) -> Option<Declared> {
        None
    }
}

/// The material named `m` with this body.
pub fn compiled_in(dialect: Dialect, body: &str) -> Material {
    let (source, declaration) = declare(dialect, &material_text(body));
    compile(&EmptyGame(dialect), "m", &source, &declaration)
}

/// As [`compiled_in`], for Doom 3.
pub fn compiled(body: &str) -> Material {
    compiled_in(Dialect::Doom3, body)
}

/// The names of a material's images, in the order of its stages.
pub fn images(material: &Material) -> Vec<&str> {
    material.images().map(|image| &*image.name).collect()
}
