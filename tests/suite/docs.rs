//! Generated files are current, and links lead somewhere. `BLESS=1` rewrites the generated files.

use std::path::Path;

use crate::support::*;

fn assert_current(path: &str, wanted: &str) {
    if std::env::var_os("BLESS").is_some() {
        write(&repository(""), path, wanted);
    }
    let is_current = std::fs::read_to_string(repository(path)).is_ok_and(|found| found == wanted);
    assert!(
        is_current,
        "{path} is out of date; run `BLESS=1 cargo test docs`"
    );
}

#[test]
fn references() {
    assert_current("docs/keywords.md", &idmtr::check::keyword_reference());
    assert_current("docs/lints.md", &idmtr::check::lint_reference());
}

#[test]
fn c_header() {
    let config = cbindgen::Config::from_file(repository("src/capi/cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(repository("src/capi/mod.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    assert_current("include/idmtr.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_library_page_shows_the_example_that_runs() {
    let (_, code) = include_str!("../../examples/evaluate.rs")
        .split_once("\n\n")
        .unwrap();
    assert!(include_str!("../../docs/library.md").contains(code));
}

/// The lines of a page that are not in a listing.
fn prose(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let outside_listings = text.split("```").step_by(2);
    outside_listings
        .flat_map(str::lines)
        .map(String::from)
        .collect()
}

/// The name by which a link reaches this line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim();
    let mut anchor = title.to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    Some(anchor)
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    let is_wanted = |line: &String| anchor(line).is_some_and(|anchor| anchor == heading);
    target.exists() && (heading.is_empty() || prose(&target).iter().any(is_wanted))
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut pages = files_below(&repository("docs"), "md");
    pages.extend(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(repository));
    let mut broken = Vec::new();
    for page in &pages {
        for rest in prose(page).join("\n").split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if !link.contains("://") && !leads_somewhere(page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_none(broken);
}
