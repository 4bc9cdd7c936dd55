//! `idmtr new`

use std::path::PathBuf;

use anyhow::bail;
use idmtr::Files;

use crate::output::Writer;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that is empty, or does not exist yet
    dir: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.dir.exists() && !args.dir.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        bail!("{} is not an empty folder; choose a new name", args.dir.display());
    }
    let gallery = idmtr::files::builtin();
    let paths = gallery.paths().into_iter().filter(|path| !path.starts_with("materials/studio/"));
    let files = paths.filter_map(|path| Some((path.clone(), gallery.read(&path).ok()??.bytes)));
    Writer::default().tree(&args.dir, &files.collect::<Vec<_>>())?;
    terminal::say(&format!(
        "Wrote the gallery to {0}. Next: idmtr view {0}, and edit the files in its materials folder.",
        args.dir.display()
    ));
    Ok(())
}
