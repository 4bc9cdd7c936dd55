//! Every dependency in `Cargo.toml` is named by the code that it is there for.

use toml::Table;

use crate::support::*;

/// The text of all Rust files at or below these paths.
fn code_in(paths: &[&str]) -> String {
    let files = paths
        .iter()
        .flat_map(|path| files_below(&repository(path), "rs"));
    files
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect()
}

/// Whether the code imports this package, or has a path that starts with its name.
fn names(code: &str, package: &str) -> bool {
    let name = package.replace('-', "_");
    let continues_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let starts_path = |(at, _): (usize, &str)| !code[..at].ends_with(continues_path);
    code.contains(&format!("use {name} as "))
        || code.match_indices(&format!("{name}::")).any(starts_path)
}

/// The packages of one section of the manifest, for all targets.
fn packages<'a>(manifest: &'a Table, section: &str) -> Vec<&'a String> {
    let targets = manifest["target"].as_table().unwrap().values();
    let sections = targets
        .filter_map(|target| target.get(section))
        .chain([&manifest[section]]);
    sections
        .flat_map(|section| section.as_table().unwrap().keys())
        .collect()
}

#[test]
fn only_the_start_of_a_path_names_a_package() {
    assert!(names("use some_crate::Item;", "some-crate"));
    assert!(names("use some_crate as short;", "some-crate"));
    assert!(!names("use crate::some_crate::Item;", "some-crate"));
    assert!(!names("use awesome_crate::Item;", "some-crate"));
}

#[test]
fn every_dependency_is_named_in_the_source() {
    let manifest: Table = include_str!("../../Cargo.toml").parse().unwrap();
    let mut failures = Vec::new();
    for (section, paths) in [
        ("dependencies", &["src"][..]),
        ("build-dependencies", &["build.rs"]),
        (
            "dev-dependencies",
            &["src", "tests/suite", "benches", "examples"],
        ),
    ] {
        let code = code_in(paths);
        let packages = packages(&manifest, section);
        assert!(!packages.is_empty(), "no {section} were found");
        for package in packages {
            if !names(&code, package) {
                failures.push(format!(
                    "`{package}` of [{section}] is not named in {paths:?}"
                ));
            }
        }
    }
    assert_none(failures);
}
