//! Each module of the library imports only from those that `src/lib.rs` lists above it.

use crate::support::*;

/// The modules in the order that `src/lib.rs` declares them.
fn modules() -> Vec<&'static str> {
    include_str!("../../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "))
        .filter_map(|rest| rest.strip_suffix(';'))
        .collect()
}

/// The code of a file, without its comments and its unit tests.
fn code(text: &str) -> String {
    let before_tests = text.split("#[cfg(test)]").next().unwrap_or(text);
    before_tests
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect()
}

fn first_word(text: &str) -> &str {
    let mut words = text
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}

/// The first word of each path in a list such as `{a::{b, c}, d}`.
fn first_words_of_list(list: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut depth = 0;
    for (at, character) in list.char_indices() {
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            break;
        }
        if depth == 1 && matches!(character, '{' | ',') {
            words.push(first_word(&list[at + 1..]));
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The word after each `crate::`.
fn imports(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for path in code.split("crate::").skip(1) {
        if path.starts_with('{') {
            words.extend(first_words_of_list(path));
        } else {
            words.push(first_word(path));
        }
    }
    words
}

#[test]
fn imports_are_found_in_every_spelling() {
    let text = "use crate::{a::{x, y}, b};\n// crate::c\nfn f() { crate::d::g() }";
    assert_eq!(imports(&code(text)), ["a", "b", "d"]);
}

#[test]
fn imports_point_one_way() {
    let modules = modules();
    let source = repository("src");
    let mut failures = Vec::new();
    let mut count = 0;
    for path in files_below(&source, "rs") {
        let relative = path.strip_prefix(&source).unwrap().to_str().unwrap();
        let module = first_word(relative);
        let Some(position) = modules.iter().position(|known| *known == module) else {
            assert!(matches!(module, "bin" | "lib"), "{relative}");
            continue;
        };
        let code = code(&std::fs::read_to_string(&path).unwrap());
        for import in imports(&code) {
            count += 1;
            if !modules[..=position].contains(&import) {
                failures.push(format!("{relative} uses crate::{import}"));
            }
        }
    }
    assert!(count > 100, "only {count} imports were found");
    assert_none(failures);
}
