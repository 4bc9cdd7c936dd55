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
mod c_number;
mod cursor;
mod cut;
mod engine_value;
mod guide;
mod image_program;
pub mod keywords;
mod lexer;
mod line_ends;
mod name;
mod number;
mod skim;
mod tree;
mod vocabulary;

pub use adapter::{Wanted, parse_material};
pub(crate) use adapter::{
    foreign_keyword, intended_end, lexical_error, mistakes_in, parse_material_into, swallowed_note,
};
pub(crate) use c_number::{leading_float, leading_integer};
pub(crate) use cursor::{Cursor, Unexpected};
pub use cut::Declaration;
pub(crate) use cut::{Cut, CutProblem, cut};
pub use engine_value::{EngineValue, Gaussian};
pub(crate) use guide::{Declared, expand_guides, uses_guides};
pub use image_program::{ImageKind, ImageProgram, ImageStep};
pub use keywords::ArgumentRole;
pub(crate) use lexer::after_space;
pub use lexer::{BadToken, LexError, Lexer, Token, TokenKind};
pub(crate) use line_ends::swallowed_lines;
pub(crate) use name::canonical_into;
pub use name::{canonical_name, image_name, image_name_in};
pub(crate) use number::is_numeric;
pub use tree::{Argument, ExprId, Item, Node, NodeKind, Skipped, Statement, Text, Tree};
pub use vocabulary::*;

pub use crate::dialect::{DeclarationKind, Dialect, Dialects};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs, unreachable_pub, unused_qualifications)]
    grammar,
    "/material.rs"
);

#[cfg(test)]
pub(crate) mod testing;
