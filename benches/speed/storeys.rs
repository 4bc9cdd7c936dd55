//! `bench-map` several times over, one storey above another. From the first, no other is seen.

use std::path::{Path, PathBuf};

const AREAS: i32 = 24;
const PORTALS: i32 = 38;
const NODES: i32 = 1591;
const STOREY_HEIGHT: i32 = 1024;

/// The folder of the game that holds `maps/bench`.
pub fn game() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/maps/scenes/game")
}

fn read(extension: &str) -> String {
    std::fs::read_to_string(game().join("maps/bench").with_extension(extension)).unwrap()
}

fn number(word: &str) -> f64 {
    word.parse().unwrap()
}

/// The words of a line, with the third number after each opening bracket raised to a storey.
fn raised(line: &str, storey: i32) -> Vec<String> {
    let mut words: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
    for index in 3..words.len() {
        if words[index - 3] == "(" && !line.contains("format is") {
            words[index] = (number(&words[index]) + f64::from(storey * STOREY_HEIGHT)).to_string();
        }
    }
    words
}

/// The text of the `.map`. Later storeys share the first one's brush models.
pub fn map(storeys: i32) -> String {
    let first = read("map");
    let mut text = first.clone();
    for storey in 1..storeys {
        for line in first.lines().skip(1) {
            let value = line.split('"').nth(3).unwrap_or_default();
            if line.starts_with("\"name\"") {
                text += &format!("\"name\" \"{value}_{storey}\"");
            } else if line.starts_with("\"origin\"") {
                let origin = raised(&format!("( {value}"), storey)[1..].join(" ");
                text += &format!("\"origin\" \"{origin}\"");
            } else {
                text += &line.replace("worldspawn", "func_group");
            }
            text.push('\n');
        }
    }
    text
}

fn portal(line: &str, storey: i32) -> String {
    let mut words = raised(line, storey);
    for area in &mut words[5..7] {
        *area = (number(area) as i32 + storey * AREAS).to_string();
    }
    words.join(" ") + "\n"
}

/// Each storey's nodes follow one that parts it from those above.
fn first_node(storey: i32) -> i32 {
    storey * (NODES + 1) + 1
}

fn node(line: &str, storey: i32) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let [x, y, z, d] = [5, 6, 7, 8].map(|index| number(words[index]));
    let [positive, negative] = [10, 11].map(|index| match number(words[index]) as i32 {
        0 => 0,
        area @ ..0 => area - storey * AREAS,
        node => node + first_node(storey),
    });
    let d = d - z * f64::from(storey * STOREY_HEIGHT);
    format!("( {x} {y} {z} {d} ) {positive} {negative}\n")
}

/// The text of the `.proc`.
pub fn proc(storeys: i32) -> String {
    let first = read("proc");
    let mut text = String::from("mapProcFile003\n");
    let mut portals = format!(
        "interAreaPortals {{ {} {}\n",
        storeys * AREAS,
        storeys * PORTALS
    );
    let mut nodes = format!("nodes {{ {}\n", storeys * (NODES + 1));
    for storey in 0..storeys {
        let above = if storey + 1 < storeys {
            first_node(storey + 1) - 1
        } else {
            0
        };
        let height = storey * STOREY_HEIGHT + STOREY_HEIGHT / 2;
        nodes += &format!("( 0 0 1 -{height} ) {above} {}\n", first_node(storey));

        let mut is_copied = false;
        for line in first.lines() {
            let name = line.split('"').nth(1).unwrap_or_default();
            let mut copy = raised(line, storey).join(" ") + "\n";
            if line.starts_with("/* iap") {
                portals += &portal(line, storey);
            } else if line.starts_with("/* node") && !line.contains("format is") {
                nodes += &node(line, storey);
            } else if line.starts_with("interAreaPortals") || line.starts_with("nodes") {
                is_copied = false;
            } else if let Some(area) = name.strip_prefix("_area") {
                let area = number(area) as i32 + storey * AREAS;
                copy = copy.replace(name, &format!("_area{area}"));
                is_copied = true;
            } else if line.starts_with("model") || line.starts_with("shadowModel") {
                is_copied = storey == 0 || line.starts_with("shadowModel");
                if storey > 0 {
                    copy = copy.replace(name, &format!("{name}_{storey}"));
                }
            }
            if is_copied {
                text += &copy;
            }
        }
    }
    text + &portals + "}\n" + &nodes + "}\n"
}
