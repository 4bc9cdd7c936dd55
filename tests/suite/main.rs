//! The integration tests, in one binary so that they link once. `scripts/test` installs what they need.
//!
//! Tests that are marked `ignore` read other people's files; `.ci/run` runs all of those but `real_programs`.

mod arb;
mod cli;
mod corpus;
mod dialects;
mod display;
mod docs;
mod editors;
mod export;
mod fusion;
mod host;
mod images;
mod language;
mod limits;
mod lints;
mod lsp;
mod media;
mod reload;
mod robustness;
mod scenes;
mod support;
mod window;
