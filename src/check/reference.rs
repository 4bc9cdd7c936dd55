//! Writes the two reference pages from the tables that the compiler itself uses.

use std::fmt::Write;

use super::lints;
use crate::dialect::{Dialect, bits};
use crate::syntax::keywords::{Keyword, Level};

const GENERATED: &str =
    "<!-- Generated from the source. Update with `BLESS=1 cargo test docs`. -->";

fn row(keyword: &Keyword) -> String {
    let others = keyword.names[1..]
        .iter()
        .map(|name| format!(", `{name}`"))
        .collect::<String>();
    let dialects = if keyword.dialects.0 == bits::ALL {
        "all".to_owned()
    } else {
        keyword
            .dialects
            .iter()
            .map(Dialect::name)
            .collect::<Vec<_>>()
            .join(", ")
    };
    format!(
        "| `{}`{others} | {dialects} | {} |\n",
        keyword.example(),
        keyword.doc
    )
}

/// The text of `docs/keywords.md`.
pub fn keyword_reference() -> String {
    let mut page = format!(
        "# Keywords\n\n{GENERATED}\n\nEvery word that idmtr knows, with example arguments. Case does not matter.\n"
    );
    for level in Level::ALL {
        let rows: String = level.rows().iter().map(row).collect();
        let _ = write!(
            page,
            "\n## {}s\n\n| Example | Dialects | Meaning |\n| --- | --- | --- |\n{rows}",
            level
                .name()
                .replacen("material", "Material", 1)
                .replacen("stage", "Stage", 1)
        );
    }
    page
}

/// The text of `docs/lints.md`.
pub fn lint_reference() -> String {
    let mut page = format!(
        "# Errors and lints\n\n{GENERATED}\n\nEach code that idmtr reports. [check.md](check.md) tells how to turn one off. Every example below is run as a test.\n"
    );
    for lint in lints() {
        let _ = write!(
            page,
            "\n## {}\n\n*{}.* {}\n",
            lint.code,
            lint.code.severity(),
            lint.about
        );
        for (label, example) in ["Reported:", "Repaired:"]
            .iter()
            .zip(lint.examples.iter().flatten())
        {
            let _ = write!(page, "\n{label}\n\n```\n{}\n```\n", example.trim_end());
        }
    }
    page
}
