//! Opens the game that a path belongs to, with its bases and its `idmtr.toml`.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use idmtr::check::{Checker, Levels};
use idmtr::diagnostic::{Code, Origin, printable};
use idmtr::dialect::{DeclarationKind, declaration_kind_of};
use idmtr::files::{self, Entry, File, Files, Layers, real_path};
use idmtr::image::ImageError;
use idmtr::{Library, Options, limits};

use crate::args::{GameArgs, GameOptions};
use crate::config::{self, Config};
use crate::output::Writer;
use crate::terminal;

pub fn has_extension(path: impl AsRef<Path>, known: &[&str]) -> bool {
    path.as_ref().extension().is_some_and(|extension| {
        known
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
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
        let origin = Origin::on_disk(&self.path, &self.disk);
        Ok(Some(File {
            origin,
            ..File::new(path, files::read_file(&self.disk, limits::TEXT_BYTES)?)
        }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.path
            .strip_prefix(folder)
            .and_then(|rest| rest.strip_prefix('/'))
            .map(|name| Entry {
                name: name.to_owned(),
                is_folder: false,
            })
            .into_iter()
            .collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        changed
            .iter()
            .filter(|path| self.absolute.starts_with(path))
            .map(|_| self.path.clone())
            .collect()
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

/// How closely a path is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Locate {
    /// The game that it lies in, or that it is the installation of.
    Around,
    /// A folder is the game, or the installation of one.
    Here,
    /// A folder is the game, even where a mission would be played over it.
    Exactly,
}

/// What a game was opened with, so that it can be opened again.
#[derive(Clone)]
struct Request {
    path: Option<PathBuf>,
    locate: Locate,
    purpose: Purpose,
}

#[derive(Clone)]
pub struct Game {
    pub library: Arc<Library>,
    /// The game folder or archive; `None` for the gallery.
    pub root: Option<PathBuf>,
    /// The game path of the file or folder within it that was named, if one was.
    pub within: Option<String>,
    /// The installation that was named, if its current mission was opened over it.
    pub installation: Option<PathBuf>,
    /// Writes over none of the files that the library has read.
    pub writer: Writer,
    pub has_base: bool,
    pub levels: Levels,
    /// What was found rather than asked for.
    pub remarks: Vec<String>,
    pub title: String,
    pub options: GameOptions,
    request: Request,
    /// The files that decide how the game is opened, with what they held.
    deciding_files: Vec<(PathBuf, Option<Vec<u8>>)>,
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    path.is_file()
        .then(|| files::read_file(path, limits::TEXT_BYTES).ok())?
}

/// The game path of something on disk, if it lies in the game folder. Links on the way count as the folders that they
/// stand for, as they do for the game.
pub fn game_path(root: &Path, path: &Path) -> Option<String> {
    let root = real_path(root);
    let below_root = |path: PathBuf| {
        let top = path.ancestors().find(|folder| real_path(folder) == root)?;
        let below = path.strip_prefix(top).ok()?;
        let is_plain = below
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        is_plain.then(|| below.to_str().map(|below| below.replace('\\', "/")))?
    };
    // A file that an editor has not saved yet does not exist, but its folder does.
    let resolved = |path: &Path| Some(real_path(path.parent()?).join(path.file_name()?));
    let path = std::path::absolute(path).ok()?;
    below_root(path.clone()).or_else(|| {
        below_root(if path.is_dir() {
            real_path(&path)
        } else {
            resolved(&path)?
        })
    })
}

/// The game folder or archive that a path belongs to.
pub fn root_of(path: &Path) -> PathBuf {
    let folder = if path.is_dir() || files::is_archive(path) {
        path
    } else {
        path.parent()
            .filter(|parent| *parent != Path::new(""))
            .unwrap_or(Path::new("."))
    };
    if files::is_archive(path) {
        path.to_owned()
    } else {
        files::find_game_folder(path).unwrap_or_else(|| folder.to_owned())
    }
}

/// Where a game is, and what was found on the way.
#[derive(Default)]
struct Located {
    root: Option<PathBuf>,
    installation: Option<PathBuf>,
    remarks: Vec<String>,
}

fn locate(path: Option<&Path>, how: Locate) -> Located {
    let named = path.unwrap_or(Path::new("."));
    let mut remarks = Vec::new();
    let installed = files::find_installed_game(named).filter(|_| how != Locate::Exactly);
    if let Some(game) = &installed {
        remarks.push(format!(
            "this is an installation, so the game in {} is read",
            game.display()
        ));
    }
    let root = match (installed.clone(), path) {
        (Some(game), _) => Some(game),
        (None, None) => files::find_game_folder(named),
        (None, Some(path)) if how != Locate::Around && path.is_dir() => Some(path.to_owned()),
        (None, Some(path)) => Some(root_of(path)),
    };
    let is_whole = |root: &&Path| {
        how != Locate::Exactly && (installed.is_some() || real_path(root) == real_path(named))
    };
    match root
        .as_deref()
        .filter(is_whole)
        .and_then(files::find_current_mission)
    {
        Some(mission) => {
            remarks.push(format!(
                "currentfm.txt names the mission in {}, so that is read too",
                mission.display()
            ));
            Located {
                root: Some(mission),
                installation: root,
                remarks,
            }
        }
        None => {
            let choice = root
                .as_deref()
                .filter(is_whole)
                .and_then(|root| contents(&root.join("currentfm.txt")));
            if let Some(name) = choice
                .as_deref()
                .map(<[u8]>::trim_ascii)
                .filter(|name| !name.is_empty())
            {
                remarks.push(format!(
                    "currentfm.txt names `{}`, which is not in fms/",
                    name.escape_ascii()
                ));
            }
            Located {
                root,
                installation: None,
                remarks,
            }
        }
    }
}

impl Game {
    /// Opens the game that `path` belongs to. Without a path, that is the game folder that we stand in, or
    /// else the gallery.
    pub fn open(
        path: Option<&Path>,
        options: &GameOptions,
        purpose: Purpose,
    ) -> anyhow::Result<Self> {
        Self::locate(path, Locate::Around, options, purpose)
    }

    pub fn locate(
        path: Option<&Path>,
        how: Locate,
        options: &GameOptions,
        purpose: Purpose,
    ) -> anyhow::Result<Self> {
        if let Some(path) = path {
            path.metadata()
                .with_context(|| format!("cannot open {}", path.display()))?;
        }
        let Located {
            root,
            installation,
            mut remarks,
        } = locate(path, how);
        let folders = root
            .iter()
            .chain(&installation)
            .map(|folder| real_path(folder));
        let deciding = folders.flat_map(|folder| {
            [config::FILE_NAME, "currentfm.txt", "darkmod.txt"].map(|name| folder.join(name))
        });
        let deciding_files = deciding
            .map(|path| (path.clone(), contents(&path)))
            .collect();
        let settings_of = installation.as_ref().filter(|_| {
            root.iter()
                .all(|root| !root.join(config::FILE_NAME).exists())
        });
        let config = settings_of
            .or(root.as_ref())
            .map(|folder| Config::of(folder))
            .transpose()?
            .unwrap_or_default();
        let mut announce = |bases: Vec<PathBuf>, how_found: &str| {
            for base in &bases {
                remarks.push(format!(
                    "using the base game in {} ({how_found}--no-base turns that off)",
                    base.display()
                ));
            }
            bases
        };
        let given = options
            .base
            .iter()
            .map(|base| files::find_installed_game(base).unwrap_or_else(|| base.clone()));
        let bases = match &root {
            _ if installation.is_some() => installation.iter().cloned().chain(given).collect(),
            Some(root) if !options.no_base && options.base.is_empty() => {
                match config.bases(root)? {
                    Some(bases) => announce(bases, "idmtr.toml names it; "),
                    None => announce(files::find_bases(root), ""),
                }
            }
            _ => given.collect(),
        };
        let mut within = root
            .as_deref()
            .zip(path)
            .and_then(|(root, path)| game_path(root, path))
            .filter(|within| !within.is_empty());

        let layers = match &root {
            Some(_) => Layers::open(root.iter().chain(&bases))?,
            None => Layers::default()
                .over(files::builtin())
                .over(Layers::open(&bases)?),
        };
        let settings = Options::default()
            .with_dialect(options.dialect.or(config.dialect))
            .with_supply_missing(purpose == Purpose::Preview);
        let writer = Writer::default();
        let layers = Arc::new(writer.protecting(layers));
        let mut library = Library::new(Arc::clone(&layers), settings);
        if let Some(file) = path
            .filter(|path| has_extension(path, &["mtr"]))
            .filter(|_| {
                within
                    .as_ref()
                    .is_none_or(|within| declaration_kind_of(within, library.dialect()).is_none())
            })
        {
            let stray = Stray {
                path: format!(
                    "materials/{}",
                    file.file_name().unwrap_or_default().to_string_lossy()
                ),
                disk: file.to_owned(),
                absolute: real_path(file),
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
                "reading it as {}, detected from {sign} (--dialect overrides that)",
                library.dialect().title()
            ));
        }
        let name = root
            .as_deref()
            .and_then(|root| Some(real_path(root).file_name()?.to_string_lossy().into_owned()));
        Ok(Self {
            library: Arc::new(library),
            writer,
            root,
            within,
            installation,
            has_base: !bases.is_empty(),
            levels: config.levels(),
            remarks,
            title: name.unwrap_or_else(|| "gallery".to_owned()),
            options: options.clone(),
            request: Request {
                path: path.map(Path::to_owned),
                locate: how,
                purpose,
            },
            deciding_files,
        })
    }

    /// A checker for this game. What a preview supplies counts as there only while the base is not.
    pub fn checker(&self) -> Checker {
        let mut checker = Checker::new(self.levels.clone());
        checker.is_strict = self.has_base;
        checker
    }

    /// The same game as a fresh start with these options would give it.
    pub fn reopened(&self, options: &GameOptions) -> anyhow::Result<Self> {
        let Request {
            path,
            locate,
            purpose,
        } = &self.request;
        // The file that was named may have been deleted since.
        let path = path.as_deref().map(|path| {
            if path.exists() {
                path
            } else {
                self.root.as_deref().unwrap_or(path)
            }
        });
        let mut game = Self::locate(path, *locate, options, *purpose)?;
        game.writer.inherit(&self.writer);
        Ok(game)
    }

    /// Whether one of these changed paths decides how the game is opened, so that a refresh is not enough.
    pub fn is_outdated_by(&self, changed: &[PathBuf]) -> bool {
        let is_touched = |file: &Path| changed.iter().any(|path| file.starts_with(path));
        // While the game folder is gone there is nothing to open.
        let is_there = self.root.as_ref().is_some_and(|root| root.exists());
        is_there
            && self
                .deciding_files
                .iter()
                .any(|(file, was)| is_touched(file) && contents(file) != *was)
    }

    /// Opens the game of `--game`, and tells the user what was found and what cannot be read.
    pub fn named(args: &GameArgs, purpose: Purpose) -> anyhow::Result<Self> {
        let game =
            Self::locate(args.game.as_deref(), Locate::Here, &args.options, purpose)?.announced();
        terminal::warn_of(&Checker::new(game.levels.clone()).check_readable(&game.library));
        Ok(game)
    }

    pub fn announced(self) -> Self {
        self.announce();
        self
    }

    /// Tells the user what was found rather than asked for.
    pub fn announce(&self) {
        for remark in &self.remarks {
            terminal::say(&format!("note: {remark}"));
        }
    }

    /// The game path of the file that was named, if one of this role was.
    pub fn named_file(&self, role: idmtr::dialect::FileRole) -> Option<&str> {
        self.within.as_deref().filter(|path| role.fits(path))
    }

    /// Fails if the system kept a folder, an archive or a file of declarations from being read. What was made without
    /// it is not the engine's answer.
    pub fn ensure_all_read(&self) -> anyhow::Result<()> {
        let mut problems = self.library.problems();
        problems.retain(|problem| matches!(problem.code, Code::UnreadableFile | Code::OverLimit));
        match problems.first() {
            Some(first) => {
                bail!(
                    "part of the game could not be read, so the result may be incomplete: {}",
                    first.message
                )
            }
            None => Ok(()),
        }
    }

    /// Fails for a skin from the command line that is not declared.
    pub fn ensure_skin(&self, name: &str) -> anyhow::Result<()> {
        let is_declared = |kind| self.library.definition(kind, name).is_some();
        // The engine makes a skin of a material's name.
        if is_declared(DeclarationKind::Skin) || is_declared(DeclarationKind::Material) {
            return Ok(());
        }
        let likely = self.library.suggest(DeclarationKind::Skin, name);
        let hint = likely.map_or(String::new(), |likely| {
            format!("; did you mean `{likely}`?")
        });
        bail!("cannot find a skin named `{}`{hint}", printable(name))
    }

    /// Fails for a name from the command line that is neither a declared material nor an image.
    pub fn ensure_known(&self, name: &str) -> anyhow::Result<()> {
        let library = &self.library;
        if library
            .definition(DeclarationKind::Material, name)
            .is_some()
        {
            return Ok(());
        }
        let material = library.load(name);
        let is_missing = |image| {
            matches!(
                library.image_loader().probe(image)[..],
                [Err(ImageError::Missing { .. })]
            )
        };
        let may_be_packed = material
            .diagnostics
            .iter()
            .any(|finding| finding.code == Code::NotChecked);
        if material.material.place.is_some()
            || may_be_packed
            || !material.material.images().any(is_missing)
        {
            return Ok(());
        }
        let likely = library
            .suggest(DeclarationKind::Material, name)
            .or_else(|| {
                material
                    .diagnostics
                    .iter()
                    .find_map(|finding| finding.replacement.clone())
            });
        let hint = likely.map_or(String::new(), |likely| {
            format!("; did you mean `{likely}`?")
        });
        bail!(
            "cannot find a material or an image named `{}`{hint}",
            printable(name)
        )
    }
}
