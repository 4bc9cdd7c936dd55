//! Writes an output whole or not at all.

use std::io::{self, Write};
use std::path::Path;

/// Writes a file through a temporary one beside it, so that no reader and no failure sees part of it.
/// A path that is not a plain file, such as `/dev/stdout`, is written to directly.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".idmtr").make_in(folder, create)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
