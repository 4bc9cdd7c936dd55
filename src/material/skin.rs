//! Skins: lists of materials to draw in place of others.

use std::sync::Arc;

use super::lookup_name;
use crate::diagnostic::{Place, Source};
use crate::syntax::{Declaration, Lexer};

/// One replacement of a skin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remap {
    /// The canonical name of the material to replace, or `None` for every material.
    pub from: Option<String>,
    /// The canonical name of the material to draw.
    pub to: String,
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
    /// Where each `from` first stands in `remaps`.
    first: foldhash::HashMap<Option<String>, usize>,
}

impl Skin {
    fn new(name: &str, place: Option<Place>, models: Vec<String>, remaps: Vec<Remap>) -> Self {
        let first = remaps
            .iter()
            .enumerate()
            .rev()
            .map(|(index, remap)| (remap.from.clone(), index))
            .collect();
        Self {
            name: name.to_owned(),
            place,
            defaulted: false,
            models,
            remaps,
            first,
        }
    }

    pub(crate) fn compile(name: &str, source: &Arc<Source>, declaration: &Declaration) -> Self {
        let (place, mut models, mut remaps) =
            (Some(source.at(declaration.span())), Vec::new(), Vec::new());
        let (texts, mut tokens) = (
            Lexer::new(source.text()),
            Lexer::within(source.text(), declaration.body).map_while(Result::ok),
        );
        while let Some(from) = tokens.next().filter(|&token| !texts.is(token, "}")) {
            let Some(to) = tokens.next().map(|token| texts.text(token)) else {
                return Self {
                    place,
                    defaulted: true,
                    ..Self::undeclared(name, false)
                };
            };
            if texts.is(from, "model") {
                models.push(String::from_utf8_lossy(&to).into_owned());
            } else {
                let from = (!texts.is(from, "*")).then(|| lookup_name(&texts.text(from)));
                remaps.push(Remap {
                    from,
                    to: lookup_name(&to),
                });
            }
        }
        Self::new(name, place, models, remaps)
    }

    /// The skin that the engine makes up for a name that is not declared as one.
    pub(crate) fn undeclared(name: &str, is_material: bool) -> Self {
        let default = "_default".to_owned();
        let remap = if is_material {
            Remap {
                from: Some(default),
                to: name.to_owned(),
            }
        } else {
            Remap {
                from: None,
                to: default,
            }
        };
        Self::new(name, None, Vec::new(), vec![remap])
    }

    /// The name of the material that is drawn in place of `material`.
    pub fn remap<'a>(&'a self, material: &'a super::Material) -> &'a str {
        let first = [Some(material.name.clone()), None]
            .iter()
            .filter_map(|from| self.first.get(from))
            .min();
        let remap = first
            .and_then(|&index| self.remaps.get(index))
            .filter(|_| material.is_drawn());
        remap.map_or(&material.name, |remap| &remap.to)
    }
}
