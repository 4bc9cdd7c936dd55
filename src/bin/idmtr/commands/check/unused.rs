//! The list of what is unused, for people.

use std::cmp::Reverse;

use idmtr::check::Unused;
use idmtr::diagnostic::{byte_size, printable};

use crate::terminal::count;

/// The files with the largest first, and then the declarations.
pub fn list(unused: &[Unused]) -> String {
    let (mut files, declarations): (Vec<_>, Vec<_>) = unused.iter().partition(|it| it.is_file);
    files.sort_by_key(|file| Reverse(file.bytes));
    let size_of = |all: &[&Unused]| byte_size(all.iter().map(|it| it.bytes).sum());

    let mut text = String::new();
    if !files.is_empty() {
        let total = count(files.len(), "file");
        text += &format!(
            "warning[unused-file]: nothing uses {total}, of {}\n",
            size_of(&files)
        );
        for file in files {
            let size = byte_size(file.bytes);
            text += &format!("  {size:>9}  {}\n", printable(&file.subject.name));
        }
        text += "  = help: `idmtr pack --drop-unused` leaves them out\n\n";
    }
    if !declarations.is_empty() {
        let total = count(declarations.len(), "declaration");
        let size = size_of(&declarations);
        text += &format!("warning[unused-declaration]: nothing uses {total}, of {size}\n");
        for Unused {
            subject,
            place,
            bytes,
            ..
        } in declarations
        {
            let file = printable(&place.source.origin().path);
            let line = place.position().line;
            text += &format!("  {:>9}  {subject}  ({file}:{line})\n", byte_size(*bytes));
        }
        text.push('\n');
    }
    text
}
