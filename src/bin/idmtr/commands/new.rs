//! `idmtr new`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::bail;
use idmtr::export::Destination;
use idmtr::{Files, Library, files};

use crate::output::{Staging, Writer};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that is empty, or does not exist yet
    dir: PathBuf,
    /// Write one material file with nothing in it, and not the gallery
    #[arg(long)]
    empty: bool,
}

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

/// Whether the games that a mod in this folder would lie over all run ARB programs.
fn bases_run_arb(folder: &Path) -> bool {
    let runs_arb = |base: &PathBuf| Library::open(base).is_ok_and(|it| it.dialect().runs_arb());
    files::find_bases(folder).iter().all(runs_arb)
}

fn write_gallery(staging: &mut Staging<'_>, folder: &Path) -> io::Result<()> {
    let gallery = files::builtin();
    let mut paths = gallery.paths();
    paths.retain(|path| is_gallery_file(path));
    if !bases_run_arb(folder) {
        paths.retain(|path| !needs_arb(path));
    }
    for path in paths {
        if let Some(file) = gallery.read(&path)? {
            staging.create(&path, &file.bytes)?;
        }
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

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir()
        .is_ok_and(|mut entries| entries.next().is_none())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let dir = args.dir.display();
    if args.dir.exists() && !is_empty_folder(&args.dir) {
        bail!("{dir} is not an empty folder; choose a new name");
    }
    let writer = Writer::default();
    let what = if args.empty {
        writer.tree(&args.dir, |staging| {
            Ok(write_empty_file(staging, &args.dir)?)
        })?;
        "an empty mod"
    } else {
        writer.tree(&args.dir, |staging| Ok(write_gallery(staging, &args.dir)?))?;
        "the gallery"
    };
    terminal::say(&format!(
        "Wrote {what} to {dir}. Next: idmtr view {dir}, and edit the files in its materials folder."
    ));
    Ok(())
}
