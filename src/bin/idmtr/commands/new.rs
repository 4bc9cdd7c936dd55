//! `idmtr new`

use std::path::PathBuf;

use anyhow::bail;
use idmtr::Files;
use idmtr::export::Destination;

use crate::output::Writer;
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

/// The gallery's own files are named after it. The others stand in for a base game, and would hide a real one's.
fn is_gallery_file(path: &str) -> bool {
    path.split('/')
        .nth(1)
        .is_some_and(|name| name.starts_with("gallery"))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let dir = args.dir.display();
    if args.dir.exists()
        && !args
            .dir
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
    {
        bail!("{dir} is not an empty folder; choose a new name");
    }
    let bases = idmtr::files::find_bases(&args.dir);
    let runs_arb = bases
        .iter()
        .all(|base| idmtr::Library::open(base).is_ok_and(|base| base.dialect().runs_arb()));
    Writer::default().tree(&args.dir, |staging| {
        if args.empty {
            let name = idmtr::files::real_path(&args.dir)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            return Ok(staging.create(
                &format!("materials/{name}_materials.mtr"),
                EMPTY_FILE.as_bytes(),
            )?);
        }
        let gallery = idmtr::files::builtin();
        let needs_arb =
            |path: &str| path.starts_with("glprogs/") || path == "materials/gallery_effects.mtr";
        for path in gallery
            .paths()
            .iter()
            .filter(|path| is_gallery_file(path) && (runs_arb || !needs_arb(path)))
        {
            if let Some(file) = gallery.read(path)? {
                staging.create(path, &file.bytes)?;
            }
        }
        Ok(())
    })?;
    let what = if args.empty {
        "an empty mod"
    } else {
        "the gallery"
    };
    terminal::say(&format!(
        "Wrote {what} to {dir}. Next: idmtr view {dir}, and edit the files in its materials folder."
    ));
    Ok(())
}
