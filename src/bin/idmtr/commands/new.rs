//! `idmtr new`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::bail;
use idmtr::export::Destination;
use idmtr::{Dialect, Files, Library, files};
use include_dir::{Dir, include_dir};

use crate::args::one_of;
use crate::output::{Staging, Writer};
use crate::{config, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that is empty, or does not exist yet
    dir: PathBuf,
    /// Write one material file with nothing in it, and not the gallery
    #[arg(long)]
    empty: bool,
    /// The engine to write for; `darkmod` gets a small mission in place of the gallery [default:
    /// that of the game around the folder, else doom3]
    #[arg(long, value_parser = one_of!(Dialect))]
    dialect: Option<Dialect>,
}

impl Args {
    /// What `idmtr new DIR` asks for.
    pub fn for_folder(dir: &Path) -> Self {
        Self {
            dir: dir.to_owned(),
            empty: false,
            dialect: None,
        }
    }
}

/// A mission for The Dark Mod, without its images.
static MISSION: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/templates/darkmod");

/// The file that makes a folder a mission, for the game and for idmtr.
const MISSION_MARK: &str = "darkmod.txt";

/// The gallery's images that the mission uses.
const MISSION_IMAGES: &[&str] = &[
    "textures/gallery/bricks_h.tga",
    "textures/gallery/clouds.tga",
    "textures/gallery/lava_crust.jpg",
    "textures/gallery/lava_h.tga",
    "textures/gallery/waves_h.tga",
];

const EMPTY_FILE: &str = "\
// The materials of this mod. The game reads every .mtr file that is directly in this folder.
// A file with the name of one of the base game's hides that one, with all that it declares.
//
// textures/mymod/wall
// {
// \tdiffusemap\ttextures/mymod/wall_d
// \tbumpmap\t\ttextures/mymod/wall_local
// \tspecularmap\ttextures/mymod/wall_s
// }
";

/// The gallery's own files are named after it. The others stand in for a base game, and would hide
/// a real one's.
fn is_gallery_file(path: &str) -> bool {
    path.split('/')
        .nth(1)
        .is_some_and(|name| name.starts_with("gallery"))
}

fn needs_arb(path: &str) -> bool {
    path.starts_with("glprogs/") || path == "materials/gallery_effects.mtr"
}

/// The dialect of the game that a mod in this folder would lie over, if there is one.
fn base_dialect(folder: &Path) -> Option<Dialect> {
    let bases = files::find_bases(folder);
    let base = bases.iter().find_map(|base| Library::open(base).ok())?;
    Some(base.dialect())
}

/// Copies the files of the built-in game whose paths pass a test.
fn copy_built_in(staging: &mut Staging<'_>, is_wanted: impl Fn(&str) -> bool) -> io::Result<()> {
    let built_in = files::builtin();
    for path in built_in.paths() {
        if is_wanted(&path)
            && let Some(file) = built_in.read(&path)?
        {
            staging.create(&path, &file.bytes)?;
        }
    }
    Ok(())
}

/// Copies the embedded files whose paths pass a test.
fn copy_embedded(
    staging: &mut Staging<'_>,
    folder: &Dir<'_>,
    is_wanted: fn(&Path) -> bool,
) -> io::Result<()> {
    for file in folder.files().filter(|file| is_wanted(file.path())) {
        staging.create(&file.path().to_string_lossy(), file.contents())?;
    }
    for inner in folder.dirs() {
        copy_embedded(staging, inner, is_wanted)?;
    }
    Ok(())
}

/// The file is named after the folder, so that it is unlikely to hide one of a base.
fn write_empty_file(staging: &mut Staging<'_>, folder: &Path) -> io::Result<()> {
    let folder = files::real_path(folder);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    staging.create(
        &format!("materials/{name}_materials.mtr"),
        EMPTY_FILE.as_bytes(),
    )
}

/// What a new folder is filled with.
#[derive(Clone, Copy)]
enum Template {
    Gallery,
    Mission,
    EmptyMod,
    EmptyMission,
}

impl Template {
    fn title(self) -> &'static str {
        match self {
            Self::Gallery => "the gallery",
            Self::Mission => "a small mission",
            Self::EmptyMod => "an empty mod",
            Self::EmptyMission => "an empty mission",
        }
    }

    fn write(self, staging: &mut Staging<'_>, folder: &Path, dialect: Dialect) -> io::Result<()> {
        match self {
            Self::Gallery => copy_built_in(staging, |path| {
                is_gallery_file(path) && (dialect.runs_arb() || !needs_arb(path))
            }),
            Self::Mission => {
                copy_embedded(staging, &MISSION, |_| true)?;
                copy_built_in(staging, |path| MISSION_IMAGES.contains(&path))
            }
            Self::EmptyMod => write_empty_file(staging, folder),
            Self::EmptyMission => {
                copy_embedded(staging, &MISSION, |path| path == Path::new(MISSION_MARK))?;
                write_empty_file(staging, folder)
            }
        }
    }
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir()
        .is_ok_and(|mut entries| entries.next().is_none())
}

/// Writes the folder, and returns what it was filled with.
pub fn create(args: &Args) -> anyhow::Result<&'static str> {
    let dir = args.dir.display();
    if args.dir.exists() && !is_empty_folder(&args.dir) {
        bail!("{dir} is not an empty folder; choose a new name");
    }
    let chosen = args.dialect.or_else(|| base_dialect(&args.dir));
    let dialect = chosen.unwrap_or(Dialect::Doom3);
    let is_mission = dialect.rules().missions_folder.is_some();
    let template = match (is_mission, args.empty) {
        (false, false) => Template::Gallery,
        (false, true) => Template::EmptyMod,
        (true, false) => Template::Mission,
        (true, true) => Template::EmptyMission,
    };
    Writer::default().tree(&args.dir, |staging| {
        template.write(staging, &args.dir, dialect)?;
        // No file of the other templates tells their dialect.
        if args.dialect.is_some() && !is_mission {
            let setting = format!("dialect = \"{dialect}\"\n");
            staging.create(config::FILE_NAME, setting.as_bytes())?;
        }
        Ok(())
    })?;
    Ok(template.title())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let what = create(args)?;
    let dir = args.dir.display();
    terminal::say(&format!(
        "Wrote {what} to {dir}. Next: idmtr view {dir}, and edit the files in its materials folder."
    ));
    Ok(())
}
