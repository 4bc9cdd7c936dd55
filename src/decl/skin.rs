//! Skins: lists of materials to draw in place of others.

use std::sync::Arc;

use crate::diagnostic::{Place, Source};
use crate::dialect::Dialect;
use crate::material::{Material, lookup_name};
use crate::syntax::{Cursor, Declaration, Token};

const DEFAULT_MATERIAL: &str = "_default";

/// One replacement of a skin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remap {
    /// The canonical name of the material to replace, or `None` for every material.
    pub from: Option<String>,
    /// The canonical name of the material to draw.
    pub to: String,
}

/// Two words of a skin, as they are written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SkinPair {
    Model(Token),
    /// Without `from`, it replaces every material.
    Remap {
        from: Option<Token>,
        to: Token,
    },
}

/// A compiled skin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skin {
    /// The canonical name.
    pub name: String,
    /// The declaration, or `None` if the engine made the skin up.
    pub place: Option<Place>,
    /// Whether its text ends in the middle of a pair, so that it maps everything to `_default`.
    pub defaulted: bool,
    /// The models that editors offer it for, as written.
    pub models: Vec<String>,
    /// The replacements. The first that fits is used.
    pub remaps: Vec<Remap>,
    pub(crate) pairs: Vec<SkinPair>,
    /// Where each `from` first stands in `remaps`.
    first: foldhash::HashMap<Option<String>, usize>,
}

impl Skin {
    fn empty(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            place: None,
            defaulted: false,
            models: Vec::new(),
            remaps: Vec::new(),
            pairs: Vec::new(),
            first: foldhash::HashMap::default(),
        }
    }

    fn add_remap(&mut self, from: Option<String>, to: String) {
        self.first.entry(from.clone()).or_insert(self.remaps.len());
        self.remaps.push(Remap { from, to });
    }

    /// Reads a skin's pairs of words, as `idDeclSkin::Parse` does.
    pub(crate) fn compile(
        name: &str,
        source: &Arc<Source>,
        declaration: &Declaration,
        dialect: Dialect,
    ) -> Self {
        let mut skin = Self::empty(name);
        let mut cursor = Cursor::new(source.text(), declaration.body, dialect);
        while let Some(first) = cursor.next_in_block() {
            let Some(second) = cursor.next() else {
                skin = Self::undeclared(name);
                skin.defaulted = true;
                break;
            };
            if cursor.is(first, "model") {
                let model = String::from_utf8_lossy(&cursor.text(second)).into_owned();
                skin.models.push(model);
                skin.pairs.push(SkinPair::Model(second));
            } else {
                let name = |token| lookup_name(&cursor.text(token));
                let from = (!cursor.is(first, "*")).then_some(first);
                skin.add_remap(from.map(name), name(second));
                skin.pairs.push(SkinPair::Remap { from, to: second });
            }
        }
        skin.place = Some(source.at(declaration.span()));
        skin
    }

    /// The skin that the engine makes up for a name that nothing declares.
    pub(crate) fn undeclared(name: &str) -> Self {
        let mut skin = Self::empty(name);
        skin.add_remap(None, DEFAULT_MATERIAL.to_owned());
        skin
    }

    /// The skin that the engine makes up for a material's name (`idDeclSkin::SetDefaultText`).
    pub(crate) fn of_material(name: &str) -> Self {
        let mut skin = Self::empty(name);
        skin.add_remap(Some(DEFAULT_MATERIAL.to_owned()), name.to_owned());
        skin
    }

    /// The name of the material that is drawn in place of `material`.
    pub fn remap<'a>(&'a self, material: &'a Material) -> &'a str {
        // `R_RemapShaderBySkin` leaves alone what is never drawn, such as a collision hull.
        if !material.is_drawn() {
            return &material.name;
        }
        self.replacement(&material.name).unwrap_or(&material.name)
    }

    /// What replaces a material that is drawn, by its canonical name.
    pub(crate) fn replacement(&self, name: &str) -> Option<&str> {
        let by_name = self.first.get(&Some(name.to_owned()));
        let by_wildcard = self.first.get(&None);
        let first = by_name.into_iter().chain(by_wildcard).min();
        Some(&self.remaps.get(*first?)?.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::Dialect;
    use crate::material::testing::compiled;
    use crate::syntax::testing::declare;

    fn skin(text: &str) -> Skin {
        let (source, declaration) = declare(Dialect::Doom3, text);
        Skin::compile("s", &source, &declaration, Dialect::Doom3)
    }

    #[test]
    fn the_first_pair_that_fits_is_used() {
        let drawn = compiled("diffusemap a");
        assert_eq!(
            skin("skin s { M.tga one * all m two }").remap(&drawn),
            "one"
        );
        assert_eq!(skin("skin s { * all m one }").remap(&drawn), "all");
        assert_eq!(skin("skin s { model m other one }").remap(&drawn), "m");
    }

    #[test]
    fn a_material_that_is_not_drawn_is_kept() {
        assert_eq!(skin("skin s { * all }").remap(&compiled("collision")), "m");
    }

    #[test]
    fn an_odd_word_takes_the_closing_brace_for_its_partner() {
        let odd = skin("skin s { a }");
        assert_eq!(odd.remaps[0].to, "}");
        assert!(!odd.defaulted);
        assert!(skin("skin s { a").defaulted);
    }
}
