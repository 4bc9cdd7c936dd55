//! Opens the game that a path belongs to, with its bases and its `idmtr.toml`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use idmtr::check::{Checker, Levels, LintLevel};
use idmtr::diagnostic::{Code, Origin};
use idmtr::files::{self, Entry, File, Files, Layers};
use idmtr::library::declaration_kind_of;
use idmtr::{Dialect, Library, Options, limits};
use serde::Deserialize;

use crate::args::{GameArgs, GameOptions};
use crate::output::Writer;
use crate::terminal;

#[derive(Deserialize)]
#[serde(untagged, expecting = "`base` is a path or a list of paths")]
enum Bases {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

/// A game folder's `idmtr.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    base: Option<Bases>,
    dialect: Option<Dialect>,
    lints: BTreeMap<Code, LintLevel>,
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes =
        files::read_file(path, limits::TEXT_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
    String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'))
        .with_context(|| format!("{} is not UTF-8; save it as UTF-8", path.display()))
}

impl Config {
    fn of(root: &Path) -> anyhow::Result<Self> {
        let path = root.join("idmtr.toml");
        if !path.is_file() {
            return Ok(Self::default());
        }
        // A mistake in it is quoted, so a link must not pass another file off as this one.
        ensure!(
            path.canonicalize()?.file_name().is_some_and(|name| name.eq_ignore_ascii_case("idmtr.toml")),
            "{} is a link to a file of another name",
            path.display()
        );
        toml::from_str(&read_text(&path)?).with_context(|| format!("cannot use {}", path.display()))
    }
}

impl Bases {
    /// A mod from elsewhere brings its own `idmtr.toml`, which may open another game but not any folder.
    fn resolve(self, root: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let bases = match self {
            Self::One(base) => vec![root.join(base)],
            Self::Several(bases) => bases.iter().map(|base| root.join(base)).collect(),
        };
        if let Some(base) = bases.iter().find(|base| base.exists() && !files::holds_game_files(base)) {
            bail!(
                "idmtr.toml names {} as a base, but no game is there; to read it anyway, give it as --base",
                base.display()
            );
        }
        Ok(bases)
    }
}

/// The lint levels of the game that a file belongs to.
pub fn levels_for(file: &Path) -> anyhow::Result<Levels> {
    Ok(Levels { codes: Config::of(&root_of(file))?.lints, ..Levels::default() })
}

/// The extensions of ARB programs.
pub const PROGRAM_EXTENSIONS: &[&str] = &["vfp", "vp", "fp"];

pub fn has_extension(path: impl AsRef<Path>, known: &[&str]) -> bool {
    path.as_ref().extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// A material file that lies where the engine would not read it, shown as if it were in `materials/`.
struct Stray {
    path: String,
    disk: PathBuf,
    absolute: PathBuf,
}

impl Files for Stray {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        if !path.eq_ignore_ascii_case(&self.path) || !self.disk.is_file() {
            return Ok(None);
        }
        let origin = Origin { disk: Some(self.disk.clone()), ..Origin::named(&self.path) };
        Ok(Some(File { origin, ..File::new(path, files::read_file(&self.disk, limits::TEXT_BYTES)?) }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.path
            .strip_prefix(folder)
            .and_then(|rest| rest.strip_prefix('/'))
            .map(|name| Entry { name: name.to_owned(), is_folder: false })
            .into_iter()
            .collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        changed.iter().filter(|path| self.absolute.starts_with(path)).map(|_| self.path.clone()).collect()
    }
}

/// What a library is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Judging the game and its bases alone.
    Verdict,
    /// Drawing, with whatever a missing base game would have supplied.
    Preview,
}

#[derive(Clone)]
pub struct Game {
    pub library: Arc<Library>,
    /// The game folder or archive; `None` for the gallery.
    pub root: Option<PathBuf>,
    /// The game path of the file or folder within it that was named, if one was.
    pub within: Option<String>,
    /// Writes over none of the files that the library has read.
    pub writer: Writer,
    pub has_base: bool,
    pub levels: Levels,
    /// What was found rather than asked for.
    pub remarks: Vec<String>,
}

/// The game path of something on disk, if it lies in the game folder.
pub fn game_path(root: &Path, path: &Path) -> Option<String> {
    // A file that an editor has not saved yet does not exist, but its folder does.
    let path = std::path::absolute(path).ok()?;
    let path = if path.is_dir() {
        dunce::canonicalize(&path).ok()?
    } else {
        dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?)
    };
    Some(path.strip_prefix(dunce::canonicalize(root).ok()?).ok()?.to_str()?.replace('\\', "/"))
}

/// The game folder or archive that a path belongs to.
pub fn root_of(path: &Path) -> PathBuf {
    let folder = if path.is_dir() || files::is_archive(path) {
        path
    } else {
        path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
    };
    if files::is_archive(path) {
        path.to_owned()
    } else {
        files::find_game_folder(path).unwrap_or_else(|| folder.to_owned())
    }
}

impl Game {
    /// Opens the game that `path` belongs to. Without a path, that is the game folder that we stand in, or
    /// else the gallery. With `exact`, a folder is taken to be the game folder itself.
    pub fn open(path: Option<&Path>, exact: bool, options: &GameOptions, purpose: Purpose) -> anyhow::Result<Self> {
        if let Some(path) = path {
            path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
        }
        let root = path.map_or_else(
            || files::find_game_folder(Path::new(".")),
            |path| Some(if exact && path.is_dir() { path.to_owned() } else { root_of(path) }),
        );
        let config = root.as_deref().map(Config::of).transpose()?.unwrap_or_default();
        let mut remarks = Vec::new();
        let (bases, how_found) = match (&root, config.base) {
            _ if options.no_base || !options.base.is_empty() => (options.base.clone(), None),
            (Some(root), Some(bases)) => (bases.resolve(root)?, Some("idmtr.toml names it; ")),
            (Some(root), None) => (files::find_bases(root), Some("")),
            (None, _) => (Vec::new(), None),
        };
        remarks.extend(bases.iter().filter_map(|base| {
            Some(format!("using the base game in {} ({}--no-base turns that off)", base.display(), how_found?))
        }));
        let mut within = root
            .as_deref()
            .zip(path)
            .and_then(|(root, path)| game_path(root, path))
            .filter(|within| !within.is_empty());

        let layers = match &root {
            Some(_) => Layers::open(root.iter().chain(&bases))?,
            None => Layers::default().over(files::builtin()).over(Layers::open(&bases)?),
        };
        let settings =
            Options { dialect: options.dialect.or(config.dialect), supply_missing: purpose == Purpose::Preview };
        let writer = Writer::default();
        let layers = Arc::new(writer.protecting(layers));
        let mut library = Library::new(Arc::clone(&layers), settings);
        if let Some(file) = path
            .filter(|path| has_extension(path, &["mtr"]))
            .filter(|_| within.as_ref().is_none_or(|within| declaration_kind_of(within, library.dialect()).is_none()))
        {
            let stray = Stray {
                path: format!("materials/{}", file.file_name().unwrap_or_default().to_string_lossy()),
                disk: file.to_owned(),
                absolute: dunce::canonicalize(file)?,
            };
            remarks.push(format!(
                "the game reads only the files directly in materials/; {} is read as if it were there",
                file.display()
            ));
            within = Some(stray.path.clone());
            writer.protect(file);
            library = Library::new(Layers::default().over(stray).beside(layers), settings);
        }
        if let Some(sign) = &library.detected().sign {
            remarks.push(format!(
                "reading it as {}, because of {sign} (--dialect overrides that)",
                library.dialect().title()
            ));
        }
        Ok(Self {
            library: Arc::new(library),
            writer,
            root,
            within,
            has_base: !bases.is_empty(),
            levels: Levels { codes: config.lints, ..Levels::default() },
            remarks,
        })
    }

    /// Opens the game of `--game`, and tells the user what was found and what cannot be read.
    pub fn named(args: &GameArgs, purpose: Purpose) -> anyhow::Result<Self> {
        let game = Self::open(args.game.as_deref(), true, &args.options, purpose)?.announced();
        terminal::warn_of(&Checker::new(game.levels.clone()).check_readable(&game.library));
        Ok(game)
    }

    pub fn announced(self) -> Self {
        self.remarks.iter().for_each(|remark| terminal::say(&format!("note: {remark}")));
        self
    }

    pub fn title(&self) -> String {
        let name = self
            .root
            .as_ref()
            .and_then(|root| Some(dunce::canonicalize(root).ok()?.file_name()?.to_string_lossy().into_owned()));
        name.unwrap_or_else(|| "gallery".to_owned())
    }
}
