//! From bytes to a syntax tree, exactly as the engine reads them.
//!
//! A file is first cut into declarations, and each body is [parsed](parse_material) alone. The
//! [`keywords`] table gives each word its argument shape; the adapter applies those shapes, so that
//! the grammar sees no context. This layer knows nothing of tables' values, images or other files.
//!
//! # Stability
//!
//! This module is public for editors and other tools, and may change in any release. Hosts can rely
//! on [`canonical_name`], on [`image_name`], and on the types that [`dialect`](crate::dialect),
//! [`expr`](crate::expr) and [`material`](crate::material) export as well.

mod adapter;
mod arguments;
mod braces;
mod cursor;
mod cut;

mod errors;
mod expression;
mod guide;
mod habits;
mod image_program;
pub mod keywords;
mod lexer;
mod number;
mod quake3;
mod skim;
mod strict_image;
#[cfg(test)]
pub(crate) mod testing;
mod tree;
mod vocabulary;

pub use adapter::{Wanted, parse_material};
pub(crate) use adapter::{mistakes_in, parse_material_into};
pub(crate) use braces::{intended_end, swallowed_note};
pub use cursor::{Cursor, Unexpected};
pub(crate) use cut::{Cut, CutProblem, canonical_into, cut};
pub use cut::{Declaration, canonical_name};
pub(crate) use errors::lexical_error;
pub(crate) use guide::{Guide, expand_guides, uses_guides};
pub use image_program::{ImageProgram, ImageStep, image_name};
pub use keywords::ArgumentRole;
pub use lexer::{LexError, Lexer, Token, TokenKind};
pub(crate) use number::{leading_float, leading_integer};
pub use tree::{Argument, ExprId, Item, Node, NodeKind, Skipped, Statement, Text, Tree};
pub use vocabulary::*;

pub use crate::dialect::{DeclarationKind, Dialect, Dialects};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs, unreachable_pub, unused_qualifications)]
    grammar,
    "/material.rs"
);
