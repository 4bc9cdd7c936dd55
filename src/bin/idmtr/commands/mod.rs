//! The commands that need no window, one to a file.

mod animation;
pub mod check;
pub mod dump;
pub mod explain;
pub mod export;
pub mod image;
pub mod new;
pub mod painter;
pub mod render;
pub mod shader;
mod sheet;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use idmtr::files::write_whole;
use idmtr::material::ImageRef;

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_whole(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes files below a folder. They are gathered beside it first, so a failure leaves nothing half done.
fn write_tree(folder: &Path, files: impl IntoIterator<Item = anyhow::Result<(String, Vec<u8>)>>) -> anyhow::Result<()> {
    let failed = || format!("cannot write {}", folder.display());
    let folder = std::path::absolute(folder).with_context(failed)?;
    let near = if folder.is_dir() { &folder } else { folder.parent().with_context(failed)? };
    std::fs::create_dir_all(near).with_context(failed)?;
    let staging = tempfile::Builder::new().prefix(".idmtr").tempdir_in(near).with_context(failed)?;
    let (staged, mut paths) = (staging.path().join("files"), Vec::new());
    let make_parent = |path: &Path| path.parent().map_or(Ok(()), std::fs::create_dir_all);
    for file in files {
        let (path, bytes) = file?;
        make_parent(&staged.join(&path))
            .and_then(|()| std::fs::write(staged.join(&path), bytes))
            .with_context(failed)?;
        paths.push(path);
    }
    if !folder.exists() {
        return std::fs::create_dir_all(&staged).and_then(|()| std::fs::rename(&staged, &folder)).with_context(failed);
    }
    paths
        .iter()
        .try_for_each(|path| {
            make_parent(&folder.join(path)).and_then(|()| std::fs::rename(staged.join(path), folder.join(path)))
        })
        .with_context(failed)
}

/// An output's extension in lower case, which must be one of `allowed`. That keeps a slip of the hand from
/// replacing a source file with a picture.
fn extension(path: &Path, allowed: &[&str]) -> anyhow::Result<String> {
    let extension =
        path.extension().map_or(allowed[0].to_owned(), |extension| extension.to_string_lossy().to_ascii_lowercase());
    if !allowed.contains(&extension.as_str()) {
        bail!("{} must end in .{}", path.display(), allowed.join(" or ."));
    }
    Ok(extension)
}

/// The files on disk that some images are made from.
fn image_files<'a>(library: &idmtr::Library, images: impl IntoIterator<Item = &'a ImageRef>) -> Vec<PathBuf> {
    images
        .into_iter()
        .flat_map(|image| library.image_loader().probe(image))
        .filter_map(|file| file.ok()?.origin.disk)
        .collect()
}
