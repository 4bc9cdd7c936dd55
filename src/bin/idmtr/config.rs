//! A game folder's `idmtr.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use idmtr::check::{Levels, LintLevel};
use idmtr::diagnostic::Code;
use idmtr::{Dialect, files, limits};
use serde::Deserialize;

pub const FILE_NAME: &str = "idmtr.toml";

#[derive(Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "`base` is a path or a list of paths")]
enum Bases {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

/// The table `[pack]`.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PackConfig {
    /// Game paths of files or folders, with `*` and `?`.
    pub exclude: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    base: Option<Bases>,
    pub dialect: Option<Dialect>,
    lints: BTreeMap<Code, LintLevel>,
    pub pack: PackConfig,
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = files::read_file(path, limits::TEXT_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))?;
    match String::from_utf8(bytes) {
        // UTF-16 without a byte order mark passes for UTF-8 with many zeros in it.
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => bail!("{} is not UTF-8; save it as UTF-8", path.display()),
    }
}

pub fn read_scene(path: &Path) -> anyhow::Result<idmtr::scene::Scene> {
    let scene = idmtr::scene::Scene::parse(&read_text(path)?);
    scene.with_context(|| format!("cannot use {}", path.display()))
}

/// What to tell someone who wrote a Windows path between double quotes.
const BACKSLASH_HINT: &str = "in TOML a backslash between double quotes starts an escape; write \
    the path with / or between single quotes";

fn line_at(text: &str, offset: usize) -> Option<&str> {
    let lines_before = text.get(..offset)?.matches('\n').count();
    text.lines().nth(lines_before)
}

/// Reads TOML that may hold paths, and says so if a backslash is the likely cause of a mistake.
pub fn parse_toml<T: serde::de::DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    toml::from_str(text).map_err(|error| {
        let mut message = error.to_string().trim_end().to_owned();
        let line = error.span().and_then(|span| line_at(text, span.start));
        if line.is_some_and(|line| line.contains('\\')) {
            message += &format!("\nhelp: {BACKSLASH_HINT}");
        }
        anyhow::Error::msg(message)
    })
}

impl Config {
    pub fn of(root: &Path) -> anyhow::Result<Self> {
        let path = root.join(FILE_NAME);
        if !path.is_file() {
            return Ok(Self::default());
        }
        // A mistake in it is quoted, so a link must not pass another file off as this one.
        let target = files::write_target(&path);
        let target_name = target.file_name().unwrap_or_default();
        ensure!(
            target_name.eq_ignore_ascii_case(FILE_NAME),
            "{} is a link to a file of another name",
            path.display()
        );
        parse_toml(&read_text(&path)?).with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn levels(&self) -> Levels {
        Levels::default().with_codes(self.lints.clone())
    }

    /// The bases that it names, if it has that key. A mod from elsewhere brings its own
    /// `idmtr.toml`, which may open another game but not any folder.
    pub fn bases(&self, root: &Path) -> anyhow::Result<Option<Vec<PathBuf>>> {
        let written = match &self.base {
            None => return Ok(None),
            Some(Bases::One(base)) => std::slice::from_ref(base),
            Some(Bases::Several(bases)) => bases,
        };
        let mut bases = Vec::new();
        for base in written {
            let text = base.to_string_lossy();
            ensure!(
                !text.contains(char::is_control),
                "the `base` in {FILE_NAME} holds a control character: {BACKSLASH_HINT}"
            );
            let base = root.join(text.replace('\\', "/"));
            let base = files::find_installed_game(&base).unwrap_or(base);
            if base.exists() && !files::holds_game_files(&base) {
                let base = base.display();
                bail!(
                    "{FILE_NAME} names {base} as a base, but no game is there; to read it anyway, \
                     give it as --base"
                );
            }
            bases.push(base);
        }
        Ok(Some(bases))
    }
}
