//! Plans the renaming of a declaration in every file that names it.
//!
//! Invariant: a plan covers every use, or there is none.

use super::mentions::normalized;
use super::{Reference, Role, UseGraph};
use crate::diagnostic::{Place, Span, Subject, SubjectKind, quote};
use crate::files;
use crate::names;

/// New text for a place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced.
    pub place: Place,
    /// What replaces it.
    pub text: String,
}

/// Why something cannot be renamed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenameError {
    /// It is a file, or nothing declares it.
    #[error("only declarations can be renamed, and nothing declares {}", quote(.0))]
    NotDeclared(String),
    /// The engine would not read the new name as one word.
    #[error("a name starts with a letter or `_`, and has only letters, digits, `_` and `/`")]
    BadName,
    /// The new name is declared already.
    #[error("{} is declared already", quote(.0))]
    Taken(String),
    /// The binary file at this path names it.
    #[error("{} names it, and is not text; change the name where that file is made", quote(.0))]
    InBinary(String),
    /// This file in an archive names or declares it.
    #[error("{} has the name, and is in an archive; unpack it first", quote(.0))]
    InArchive(String),
    /// This file of a base names or declares it.
    #[error("{} has the name, and belongs to the base game", quote(.0))]
    InBase(String),
    /// At this place the name is put together from parts.
    #[error("at {0} the name is put together from parts, so it cannot be changed there")]
    NotSpelledOut(String),
}

fn is_plain_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_/".contains(&byte);
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(is_allowed)
        && !name.contains("//")
}

/// Whether a mention is surely of the name, and not a word that happens to be like it.
fn is_sure(mention: &Reference) -> bool {
    let text = mention.source.text();
    let is_quoted = |span: &Span| {
        let after = text[span.end as usize..].first();
        text[..span.start as usize].ends_with(b"\"") && matches!(after, Some(b'"' | b'.'))
    };
    mention.target.name.contains('/') || mention.spans.iter().any(is_quoted)
}

fn ensure_editable(place: &Place) -> Result<(), RenameError> {
    let origin = place.source.origin();
    if origin.layer > 0 {
        Err(RenameError::InBase(origin.to_string()))
    } else if origin.archived {
        Err(RenameError::InArchive(origin.to_string()))
    } else {
        Ok(())
    }
}

/// The edit that leaves the quotes and the extension at a place as they are.
fn edit(place: Place, old: &str, new: &str) -> Result<Edit, RenameError> {
    ensure_editable(&place)?;
    let written = normalized(place.text());
    let quote_length = usize::from(written.starts_with(b"\""));
    let written = names::from_bytes(&written[quote_length..]);
    let written = files::stem(written.trim_end_matches('"'));
    // Old maps leave `textures/` out.
    let text = match old.strip_suffix(written) {
        Some(left_out @ ("" | "textures/")) => new.strip_prefix(left_out),
        _ => None,
    };
    let text = text.ok_or_else(|| RenameError::NotSpelledOut(place.to_string()))?;
    let start = place.span.start as usize + quote_length;
    let span = Span::new(start, start + names::to_bytes(written).len());
    Ok(Edit {
        place: place.source.at(span),
        text: text.to_owned(),
    })
}

impl UseGraph<'_> {
    /// The edits that give a declaration another name, wherever it is declared or named.
    pub fn rename(&self, subject: &Subject, new: &str) -> Result<Vec<Edit>, RenameError> {
        let declared = |name| match subject.kind.declared_as() {
            Some(kind) => self.library.definitions(kind, name),
            None => Vec::new(),
        };
        let old = subject.name.as_str();
        let mut places: Vec<_> = declared(old).iter().map(|it| it.place()).collect();
        if places.is_empty() {
            return Err(RenameError::NotDeclared(old.to_owned()));
        }
        let is_class = subject.kind == SubjectKind::Class;
        if !is_plain_name(&new.replace(':', if is_class { "_" } else { ":" })) {
            return Err(RenameError::BadName);
        }
        if !new.eq_ignore_ascii_case(old) && !declared(new).is_empty() {
            return Err(RenameError::Taken(new.to_owned()));
        }

        for user in self.users_of_subject(subject) {
            if user.role == Role::Mention && !is_sure(&user) {
                continue;
            }
            if user.spans.is_empty() {
                return Err(RenameError::InBinary(user.source.origin().to_string()));
            }
            places.extend(user.spans.iter().map(|&span| user.source.at(span)));
        }
        let edits = places.into_iter().map(|place| edit(place, old, new));
        let mut edits = edits.collect::<Result<Vec<_>, _>>()?;
        // A guide may use one argument several times.
        let key = |edit: &Edit| (edit.place.source.origin().path.clone(), edit.place.span);
        edits.sort_by_cached_key(key);
        edits.dedup_by_key(|edit| key(edit));
        Ok(edits)
    }
}
