//! Which keys of an entity or of its class name something that is seen.

use smallvec::SmallVec;

use super::Role;
use crate::decl::WrittenKey;
use crate::diagnostic::{Span, SubjectKind};

/// A name in the value of a key.
pub(super) struct Named {
    pub kind: SubjectKind,
    pub role: Role,
    pub span: Span,
}

/// The keys whose whole name is known, and then those that only start in a known way.
const WHOLE_KEYS: [(&str, SubjectKind); 10] = [
    ("classname", SubjectKind::Class),
    ("model", SubjectKind::Model),
    ("skin", SubjectKind::Skin),
    ("random_skin", SubjectKind::Skin),
    ("shader", SubjectKind::Material),
    ("texture", SubjectKind::Material),
    ("overrideMaterial", SubjectKind::Material),
    ("gui", SubjectKind::Gui),
    ("gui2", SubjectKind::Gui),
    ("gui3", SubjectKind::Gui),
];
const KEY_STARTS: [(&str, SubjectKind); 5] = [
    ("inherit", SubjectKind::Class),
    ("def_attach", SubjectKind::Class),
    ("model_", SubjectKind::Model),
    ("skin_", SubjectKind::Skin),
    ("mtr_", SubjectKind::Material),
];

fn starts_with(text: &[u8], start: &str) -> bool {
    let head = text.get(..start.len());
    head.is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

/// The Dark Mod's `set KEY on NAME` hands KEY down to an attachment.
fn handed_down(key: &[u8]) -> &[u8] {
    if !starts_with(key, "set ") {
        return key;
    }
    key.split(|&byte| byte == b' ').nth(1).unwrap_or_default()
}

fn kind_of(key: &[u8], value: &[u8]) -> Option<SubjectKind> {
    let is_whole = |(name, _): &&(&str, _)| key.eq_ignore_ascii_case(name.as_bytes());
    if let Some(&(_, kind)) = WHOLE_KEYS.iter().find(is_whole) {
        return Some(kind);
    }
    let &(_, kind) = KEY_STARTS
        .iter()
        .find(|(start, _)| starts_with(key, start))?;
    // The game's code gives some of these keys other meanings, such as a distance.
    let is_number = value.iter().all(|byte| b"0123456789.- ".contains(byte));
    let is_file = value.contains(&b'.');
    (!is_number && (kind != SubjectKind::Model || is_file)).then_some(kind)
}

/// What a key names. `text` is that of its file.
pub(super) fn named_by(text: &[u8], written: WrittenKey) -> SmallVec<[Named; 1]> {
    /// These stand for nothing, or for a model that the engine makes itself.
    const NO_NAMES: [&[u8]; 5] = [b"", b"-", b"''", b"_beam", b"_sprite"];

    let key = handed_down(text[written.key.range()].trim_ascii_end());
    let value = &text[written.value.range()];
    let mut all = SmallVec::new();
    let Some(kind) = kind_of(key, value) else {
        return all;
    };
    let role = if starts_with(key, "inherit") {
        Role::Parent
    } else {
        Role::Loaded
    };
    let is_list = key.eq_ignore_ascii_case(b"random_skin");
    let mut start = written.value.start as usize;
    for item in value.split(|&byte| is_list && byte == b',') {
        let from_name = if is_list {
            item.trim_ascii_start()
        } else {
            item
        };
        let name = if is_list {
            from_name.trim_ascii_end()
        } else {
            item
        };
        let name_start = start + item.len() - from_name.len();
        if NO_NAMES.iter().all(|none| !none.eq_ignore_ascii_case(name)) {
            let span = Span::new(name_start, name_start + name.len());
            all.push(Named { kind, role, span });
        }
        start += item.len() + 1;
    }
    all
}
