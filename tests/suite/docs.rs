//! Generated files are current. `BLESS=1` rewrites them.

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
fn the_readme_shows_the_example_that_runs() {
    let (_, code) = include_str!("../../examples/evaluate.rs")
        .split_once("\n\n")
        .unwrap();
    assert!(include_str!("../../README.md").contains(code));
}
