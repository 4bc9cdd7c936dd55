//! The forms under which the engine knows declarations and images, however they are written.

use crate::dialect::Dialect;

/// Appends the canonical form of a name.
pub(crate) fn canonical_into(name: &[u8], out: &mut String) {
    let name = &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())];
    let start = out.len();
    match str::from_utf8(name) {
        Ok(name) if !name.contains('\\') => out.push_str(name),
        _ => out.push_str(&crate::names::from_bytes(name).replace('\\', "/")),
    }
    out[start..].make_ascii_lowercase();
}

/// A name as the engine declares and looks it up: lower case, `/` for `\`, and nothing from the
/// last dot on. This is `idDeclManagerLocal::MakeNameCanonical`.
pub fn canonical_name(name: impl AsRef<[u8]>) -> String {
    let mut canonical = String::new();
    canonical_into(name.as_ref(), &mut canonical);
    canonical
}

/// As [`image_name`], in a dialect. The Dark Mod takes `default` for a file.
pub fn image_name_in(dialect: Dialect, text: &[u8]) -> String {
    if !dialect.rules().images.has_default_alias && text.eq_ignore_ascii_case(b"default") {
        return String::from_utf8_lossy(text).into_owned();
    }
    image_name(text)
}

/// Cleans a program's text into the name that identifies its image: no `.tga`, and `/` for `\`.
/// This is the name that `idImageManager::ImageFromFile` looks for.
pub fn image_name(text: &[u8]) -> String {
    let is = |name: &[u8]| text.eq_ignore_ascii_case(name);
    if text.is_empty() || is(b"default") || is(b"_default") {
        return "_default".to_owned();
    }
    let text = String::from_utf8_lossy(text);
    let mut name = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some(at) = memchr::memchr2(b'.', b'\\', rest.as_bytes()) {
        let (before, from_mark) = rest.split_at(at);
        name.push_str(before);
        if let Some(after) = from_mark.strip_prefix(".tga") {
            rest = after;
        } else {
            name.push(if from_mark.starts_with('.') { '.' } else { '/' });
            rest = &from_mark[1..];
        }
    }
    name + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_loses_all_from_its_last_dot() {
        assert_eq!(canonical_name("A\\b.c.TGA"), "a/b.c");
        assert_eq!(canonical_name("v1.2/wall"), "v1");
    }

    #[test]
    fn an_image_loses_every_lower_case_tga() {
        assert_eq!(image_name(b"add( A\\b.tga, c.tgax)"), "add( A/b, cx)");
        assert_eq!(image_name(b"a.TGA"), "a.TGA");
        assert_eq!(image_name(b"Default"), "_default");
    }
}
