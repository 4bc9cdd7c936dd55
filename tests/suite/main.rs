//! The integration tests, in one binary so that they link once. `scripts/test` installs what they
//! need.
//!
//! Tests that are marked `ignore` read other people's files; `.ci/run` runs all of those but
//! `real_programs` and `real_glsl_programs`.

mod allocations;
mod arb;
mod areas;
mod audit;
mod baking;
mod bfg_files;
#[cfg(feature = "capi")]
mod capi;
mod cli;
mod corpus;
mod crowd;
mod darkmod;
mod dependencies;
#[cfg(target_os = "linux")]
mod desktop;
mod detection;
mod dialects;
mod display;
mod docs;
mod editors;
mod effects;
mod explain;
mod export;
mod fusion;
mod glsl;
mod guis;
mod host;
mod image_files;
mod images;
mod images_out;
mod imports;
mod language;
mod levels;
mod limits;
mod lints;
mod loaded;
mod lsp;
mod lsp_client;
mod lsp_colors;
mod lsp_fixes;
mod media;
mod models;
mod outputs;
mod particles;
mod porting;
mod rbdoom;
mod reload;
mod ring;
mod robustness;
mod scenes;
mod sheets;
mod snapshots;
mod stored;
mod support;
mod texel_formats;
mod tutorial;
mod typos;
mod unread;
mod window;
mod world;
