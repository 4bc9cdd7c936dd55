//! Follows the README's first material and `docs/tutorial.md` as a reader would, from the pages'
//! own listings.
//!
//! | Listing | Is |
//! | --- | --- |
//! | `c`, `toml` | A file, named by the comment on its first line |
//! | `diff` | A change to the file that its first line names, made wherever the old text stands |
//! | `sh` | Commands, which have to succeed |
//! | `text`, after `sh` | Part of what the last command prints. If that is an error, it has to fail |

use std::path::{Path, PathBuf};

use crate::display::{Display, Process};
use crate::support::*;

/// Where the tutorial supposes the base game to be.
const BASE_IN_THE_TEXT: &str = "C:/Games/Doom 3/base";
/// A point of the window that shows the wall both on the cube and on the floor of the map.
const WALL_IN_THE_WINDOW: [i16; 2] = [600, 380];

struct Listing {
    language: String,
    text: String,
}

fn listings(page: &str) -> Vec<Listing> {
    let page = page.replace("\r\n", "\n");
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .map(|listing| {
            let (language, text) = listing.split_once('\n').unwrap();
            Listing {
                language: language.into(),
                text: text.into(),
            }
        })
        .collect()
}

/// Splits a command into words, and refuses what cmd.exe, PowerShell and sh would not read alike.
fn words(command: &str) -> Vec<&str> {
    let is_special = |letter| "'\\#&|<>;,$%~*`".contains(letter);
    assert!(!command.contains(is_special), "not portable: {command}");
    let mut words = Vec::new();
    for (index, part) in command.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// Someone who does what a page says, in an empty folder.
struct Reader {
    home: tempfile::TempDir,
    /// Holds a base game, away from the mod so that it is not found by itself.
    games: tempfile::TempDir,
}

impl Reader {
    fn new() -> Self {
        let tables = b"table sinTable { { 0, 1, 0, -1 } }";
        let archive = pk4(&[("materials/tables.mtr", tables)]);
        Self {
            home: folder(&[]),
            games: folder(&[("base/pak000.pk4", &archive)]),
        }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    fn with_own_base(&self, text: &str) -> String {
        let base = self.games.path().join("base");
        let base = base.to_str().unwrap().replace('\\', "/");
        text.replace(BASE_IN_THE_TEXT, &base)
    }

    fn follow(&self, page: &str) {
        let mut listings = listings(page).into_iter().peekable();
        while let Some(Listing { language, text }) = listings.next() {
            match language.as_str() {
                "c" | "toml" => self.create(&text),
                "diff" => self.change(&text),
                "sh" => {
                    let output = listings.next_if(|next| next.language == "text");
                    let commands: Vec<_> = text.lines().collect();
                    let (last, earlier) = commands.split_last().unwrap();
                    for command in earlier {
                        self.enter(command, "");
                    }
                    self.enter(last, output.as_ref().map_or("", |output| &output.text));
                }
                _ => panic!("this `{language}` listing is not followed:\n{text}"),
            }
        }
    }

    fn create(&self, text: &str) {
        let (_, path) = text.lines().next().unwrap().split_once(' ').unwrap();
        write(self.home.path(), path, self.with_own_base(text));
    }

    fn change(&self, diff: &str) {
        let (heading, lines) = diff.split_once('\n').unwrap();
        let path = self.path(heading.strip_prefix("--- ").unwrap());
        let side_without = |mark: char| {
            let kept = lines.lines().filter(|line| !line.starts_with(mark));
            kept.map(|line| &line[1..]).collect::<Vec<_>>().join("\n")
        };
        let (old, new) = (side_without('+'), side_without('-'));
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(text.contains(&old), "{} lacks:\n{old}", path.display());
        std::fs::write(&path, text.replace(&old, &new)).unwrap();
    }

    fn enter(&self, line: &str, output: &str) {
        let words = words(line);
        assert_eq!(words[0], "idmtr");
        let mut command = idmtr(words[1..].iter().map(|word| self.with_own_base(word)));
        if words[1] == "view" {
            let display = Display::start();
            let _window = Process::start(display.host(&mut command).current_dir(&self.home));
            eventually(|| display.pixel(WALL_IN_THE_WINDOW), is_brick);
            return;
        }
        let status = i32::from(output.starts_with("error"));
        let mut outcome = Outcome::of(command.current_dir(&self.home));
        outcome.text = outcome.text.replace('\\', "/");
        outcome.is(status, &[output.trim_end()]);
    }
}

/// Tells the wall from the window's grey, and from a material that is drawn black.
fn is_brick(&[red, _, blue]: &[u8; 3]) -> bool {
    red > blue.saturating_add(8)
}

fn middle(path: &Path) -> [u8; 3] {
    let picture = image::open(path).unwrap().into_rgb8();
    picture[(picture.width() / 2, picture.height() / 2)].0
}

#[test]
fn the_tutorial_leads_to_a_release_that_shows_the_wall() {
    let reader = Reader::new();
    reader.follow(include_str!("../../docs/tutorial.md"));
    assert!(reader.path("wall.gif").is_file());
    let color = middle(&reader.path("wall.png"));
    assert!(is_brick(&color), "{color:?}");
}

#[test]
fn the_first_material_of_the_readme_is_drawn_and_has_no_problems() {
    let readme = include_str!("../../README.md");
    let (_, rest) = readme.split_once("## A first material").unwrap();
    let (section, _) = rest.split_once("\n## ").unwrap();
    let reader = Reader::new();
    reader.follow(section);
    assert!(reader.path("mymod/materials/mymod.mtr").is_file());
    run_in(&reader.home, "check mymod").is(0, &["No problems found."]);
}
