//! Writes the two reference pages from the tables that the compiler itself uses.

use super::lints;
use crate::decl::ParticleKeyword;
use crate::dialect::{Dialect, Dialects, bits};
use crate::gui;
use crate::syntax::keywords::{Keyword, Level};

const GENERATED: &str =
    "<!-- Generated from the source. Update with `BLESS=1 cargo test docs`. -->";

fn heading(level: Level) -> &'static str {
    match level {
        Level::Material => "Material keywords",
        Level::Stage => "Stage keywords",
        Level::ImageOption => "Image options",
        Level::MapOption => "Options of `fragmentMap`",
        Level::Blend => "Blend modes",
        Level::Factor => "Blend factors",
        Level::Sort => "Sort names",
        Level::Deform => "Deforms",
        Level::TexGen => "Modes of `texGen`",
        Level::AlphaFunc => "Comparisons of `alphaFunc`",
        Level::Term => "Terms of expressions",
        Level::ImageFunction => "Image functions",
    }
}

fn dialect_names(dialects: Dialects) -> String {
    if dialects.0 == bits::ALL {
        "all".to_owned()
    } else {
        let names: Vec<_> = dialects.iter().map(Dialect::name).collect();
        names.join(", ")
    }
}

fn gui_row(keyword: &gui::keywords::Keyword) -> String {
    let mut spellings = format!("`{}`", keyword.example);
    for name in &keyword.spellings[1..] {
        spellings += &format!(", `{name}`");
    }
    line(&spellings, keyword.dialects, keyword.doc)
}

fn row(keyword: &Keyword) -> String {
    let mut spellings = format!("`{}`", keyword.example());
    for name in &keyword.names[1..] {
        spellings += &format!(", `{name}`");
    }
    line(&spellings, keyword.dialects, keyword.doc)
}

fn line(spellings: &str, dialects: Dialects, doc: &str) -> String {
    let dialects = dialect_names(dialects);
    format!("| {spellings} | {dialects} | {doc} |\n")
}

fn particle_keywords() -> String {
    let mut table = "\n## Particle keywords\n\n".to_owned();
    table += "| Example | Dialects | Meaning |\n| --- | --- | --- |\n";
    for keyword in std::iter::once(ParticleKeyword::DEPTH_HACK).chain(ParticleKeyword::STAGE) {
        table += &line(
            &format!("`{}`", keyword.example()),
            keyword.dialects,
            keyword.doc,
        );
        for kind in keyword.kinds() {
            let example = format!("`{} {}`", keyword.name, kind.example());
            table += &line(&example, kind.dialects, kind.doc);
        }
    }
    table
}

/// The text of `docs/keywords.md`.
pub fn keyword_reference() -> String {
    let mut page = format!("# Keywords\n\n{GENERATED}\n\n");
    page += "Every word that idmtr knows, with example arguments. Case does not matter.\n";
    for &level in Level::ALL {
        page += &format!("\n## {}\n\n", heading(level));
        page += "| Example | Dialects | Meaning |\n| --- | --- | --- |\n";
        page.extend(level.rows().iter().map(row));
    }
    page += &particle_keywords();
    page += "\n## GUIs\n\nThe words that define windows and variables, `onTime` and \
             `onNamedEvent` must have the case shown.\n\n";
    page += "| Example | Dialects | Meaning |\n| --- | --- | --- |\n";
    page.extend(gui::keywords::KEYWORDS.iter().map(gui_row));
    page
}

fn example(label: &str, text: &str) -> String {
    format!("\n{label}:\n\n```\n{}\n```\n", text.trim_end())
}

/// The text of `docs/lints.md`.
pub fn lint_reference() -> String {
    let mut page = format!("# Errors and lints\n\n{GENERATED}\n\n");
    page += "Each code that idmtr reports. [check.md](check.md) tells how to turn one off. Every \
             example below is run as a test.\n";
    for lint in lints() {
        let code = lint.code;
        page += &format!("\n## {code}\n\n*{}.* {}\n", code.severity(), lint.about);
        if let Some(examples) = lint.examples {
            page += &example("Reported", examples.bad);
            page += &example("Repaired", examples.good);
        }
    }
    page
}
