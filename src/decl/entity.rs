//! `entityDef` and `model` declarations, each by itself. Whoever uses one follows its parents.

use std::sync::Arc;

use glam::Vec3;

use super::{Keys, WrittenKey};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::dialect::Dialect;
use crate::names;
use crate::syntax::{Cursor, Declaration, Token, TokenKind, Unexpected};

/// A class of entities.
#[derive(Debug, Default)]
pub(crate) struct EntityDef {
    pub keys: Keys,
    pub written: Vec<WrittenKey>,
    /// The values of the keys that start with `inherit`, in the order written.
    pub parents: Vec<String>,
    /// What spoils the declaration, which then has no keys.
    pub error: Option<Diagnostic>,
}

impl EntityDef {
    /// Reads the pairs, as `idDeclEntityDef::Parse` does.
    pub fn compile(source: &Arc<Source>, declaration: &Declaration, dialect: Dialect) -> Self {
        let mut cursor = Cursor::new(source.text(), declaration.body, dialect);
        Self::read(&mut cursor).unwrap_or_else(|error| Self {
            error: Some(error.report(Code::BadArgument, source)),
            ..Self::default()
        })
    }

    fn read(cursor: &mut Cursor<'_>) -> Result<Self, Unexpected> {
        let mut keys = Keys::default();
        let mut written = Vec::new();
        let mut inherit_keys = Vec::new();
        while let Some(key) = cursor.next_in_block() {
            if !matches!(key.kind, TokenKind::String | TokenKind::Joined) {
                return Err(cursor.unexpected("a key in quotes", Some(key)));
            }
            let value = cursor.word("a value")?;
            written.push(WrittenKey {
                key: key.inner_span(),
                value: value.inner_span(),
            });
            let key = text(cursor, key).to_ascii_lowercase();
            if key.starts_with("inherit") && keys.get(&key).is_none() {
                inherit_keys.push(key.clone());
            }
            keys.set(&key, text(cursor, value));
        }
        let parents = inherit_keys.iter().filter_map(|key| keys.get(key));
        Ok(Self {
            parents: parents.map(str::to_owned).collect(),
            keys,
            written,
            error: None,
        })
    }
}

/// An animated model. What is `None` comes from the parent.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelDef {
    pub parent: Option<String>,
    pub mesh: Option<String>,
    pub skin: Option<String>,
    pub offset: Option<Vec3>,
    /// Each `inherit`, `mesh` and `skin`, with its name.
    pub written: Vec<WrittenKey>,
    /// What spoils the declaration, which then says nothing.
    pub error: Option<Diagnostic>,
}

impl ModelDef {
    /// Reads what `idDeclModelDef::Parse` does, and passes over the animations.
    pub fn compile(source: &Arc<Source>, declaration: &Declaration, dialect: Dialect) -> Self {
        let mut cursor = Cursor::new(source.text(), declaration.body, dialect);
        Self::read(&mut cursor).unwrap_or_else(|error| Self {
            error: Some(error.report(Code::BadArgument, source)),
            ..Self::default()
        })
    }

    fn read(cursor: &mut Cursor<'_>) -> Result<Self, Unexpected> {
        let mut model = Self::default();
        let mut written = Vec::new();
        while let Some(word) = cursor.next_in_block() {
            let mut name = |cursor: &mut Cursor<'_>, expected| {
                let name = cursor.word(expected)?;
                written.push(WrittenKey {
                    key: word.inner_span(),
                    value: name.inner_span(),
                });
                Ok(text(cursor, name))
            };
            match &*cursor.text(word) {
                b"inherit" => {
                    model = Self::default();
                    model.parent = Some(name(cursor, "the name of a model")?);
                }
                b"mesh" => model.mesh = Some(name(cursor, "an `.md5mesh` file")?),
                b"skin" => model.skin = Some(name(cursor, "the name of a skin")?),
                b"offset" => {
                    cursor.expect("(")?;
                    let offset = Vec3::new(cursor.number()?, cursor.number()?, cursor.number()?);
                    model.offset = Some(offset);
                    cursor.expect(")")?;
                }
                b"anim" => skip_animation(cursor)?,
                b"channel" => {
                    cursor.word("the name of a channel")?;
                    cursor.expect("(")?;
                    skip_past(cursor, ")");
                }
                b"remove" => _ = cursor.word("the name of an animation")?,
                _ => {
                    let expected = "`inherit`, `mesh`, `skin`, `offset`, `anim`, `channel` or \
                                    `remove`";
                    return Err(cursor.unexpected(expected, Some(word)));
                }
            }
        }
        Ok(Self { written, ..model })
    }
}

fn text(cursor: &Cursor<'_>, token: Token) -> String {
    names::from_bytes(&cursor.text(token)).into_owned()
}

fn skip_animation(cursor: &mut Cursor<'_>) -> Result<(), Unexpected> {
    cursor.word("the name of an animation")?;
    cursor.word("an `.md5anim` file")?;
    while cursor.eat(",") {
        cursor.word("an `.md5anim` file")?;
    }
    if cursor.eat("{") {
        skip_past(cursor, "}");
    }
    Ok(())
}

fn skip_past(cursor: &mut Cursor<'_>, end: &str) {
    while !cursor.eat(end) && cursor.next().is_some() {}
}
