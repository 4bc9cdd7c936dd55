//! A `.map` file: its entities, with their keys, brushes and patches.
//!
//! One pass reads the keys and finds the primitives by their braces. Those are then read on all
//! cores, so a mistake in one cannot reach another.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use glam::Vec3;
use rayon::prelude::*;

use super::primitive::{MaterialName, Primitive, Shape, Unread};
use super::scanner::{Scanned, Scanner};
use super::spawn_args::{holds_numbers, is_set, vector};
use crate::decl::{Keys, WrittenKey};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::limits;
use crate::syntax::Unexpected;

/// The fewest primitives that are worth handing to another thread.
const PRIMITIVES_PER_TASK: usize = 64;

/// From this version on, materials are written with their `textures/`.
const FULL_NAMES_VERSION: f32 = 2.0;

#[derive(Debug)]
pub(super) struct MapEntity {
    /// Its opening brace.
    pub span: Span,
    pub keys: Keys,
    /// Within the file's primitives.
    primitives: Range<usize>,
}

impl MapEntity {
    pub fn has_primitives(&self) -> bool {
        !self.primitives.is_empty()
    }

    pub fn name(&self) -> &str {
        self.keys.get("name").unwrap_or_default()
    }

    pub fn class(&self) -> &str {
        self.keys.get("classname").unwrap_or_default()
    }
}

#[derive(Debug)]
pub(crate) struct MapFile {
    pub source: Arc<Source>,
    /// There is at least one, and the first is the world.
    pub(super) entities: Vec<MapEntity>,
    /// `None` for one that could not be read.
    primitives: Vec<Option<Primitive>>,
    /// Those of all entities.
    pub written_keys: Vec<WrittenKey>,
    /// Whether it could be read to its end.
    pub is_whole: bool,
    pub errors: Vec<Diagnostic>,
}

impl MapFile {
    pub fn read(source: Arc<Source>) -> Self {
        let mut reader = Reader {
            scanner: Scanner::new(source.text()),
            has_short_names: true,
            entities: Vec::new(),
            unread: Vec::new(),
            written_keys: Vec::new(),
            errors: Vec::new(),
            source: &source,
        };
        let ending = reader.file();
        let Reader {
            mut entities,
            unread,
            written_keys,
            mut errors,
            ..
        } = reader;
        if let Err(error) = &ending {
            let cause = match crate::syntax::swallowed_lines(source.text()) {
                Some((span, cause)) => Diagnostic {
                    code: Code::BadMap,
                    ..cause.at(source.at(span))
                },
                None => error.report(Code::BadMap, &source),
            };
            errors.insert(0, cause);
        }

        let read: Vec<_> = unread
            .par_iter()
            .with_min_len(PRIMITIVES_PER_TASK)
            .map(|unread| unread.read(source.text()))
            .collect();
        let failures = read.iter().filter_map(|result| result.as_ref().err());
        for error in failures.take(limits::ERRORS) {
            let note = "this brush or patch is left out; the game refuses the whole map";
            errors.push(error.report(Code::BadMap, &source).note(note));
        }

        if entities.is_empty() {
            entities.push(empty_world());
        }
        remove_classes(&mut entities);
        Self {
            entities,
            primitives: read.into_iter().map(Result::ok).collect(),
            written_keys,
            is_whole: ending.is_ok(),
            errors,
            source,
        }
    }

    /// What stands in for a file that could not be read.
    pub fn failed(source: Arc<Source>, error: Diagnostic) -> Self {
        Self {
            source,
            entities: vec![empty_world()],
            primitives: Vec::new(),
            written_keys: Vec::new(),
            is_whole: false,
            errors: vec![error],
        }
    }

    /// The values of the entities' `model` keys, with repeats.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let entities = self.entities.iter();
        entities.filter_map(|entity| entity.keys.get("model"))
    }

    /// The names of the entities whose brushes and patches make a model.
    pub fn own_models(&self) -> impl Iterator<Item = &str> {
        let solid = self.entities.iter().filter(|it| it.has_primitives());
        solid.map(MapEntity::name)
    }

    /// The material of each side of a brush and of each patch, in the order of the file.
    pub fn materials(&self) -> impl Iterator<Item = MaterialName> {
        self.primitives.iter().flatten().flat_map(|primitive| {
            let (sides, of_patch) = match &primitive.shape {
                Shape::Brush(brush) => (&brush.sides[..], None),
                Shape::Patch(patch) => (&[][..], Some(patch.material)),
            };
            sides.iter().map(|side| side.material).chain(of_patch)
        })
    }

    pub(super) fn world_key(&self, key: &str) -> Option<&str> {
        self.entities[0].keys.get(key)
    }

    /// The brushes and patches of the entity with this index. The world may take those of groups.
    pub(super) fn primitives_of(&self, index: usize) -> Vec<&Primitive> {
        let mut owners = vec![&self.entities[index]];
        if index == 0 && self.world_key("movefuncgroups").is_some_and(is_set) {
            let is_group = |entity: &&MapEntity| entity.class().eq_ignore_ascii_case("func_group");
            owners.extend(self.entities[1..].iter().filter(is_group));
        }
        let lists = owners.into_iter();
        let all = lists.flat_map(|owner| &self.primitives[owner.primitives.clone()]);
        all.flatten().collect()
    }
}

fn empty_world() -> MapEntity {
    let mut keys = Keys::default();
    keys.set("classname", "worldspawn");
    MapEntity {
        span: Span::default(),
        keys,
        primitives: 0..0,
    }
}

/// Deletes the classes that the world's `removeEntities` keys name.
fn remove_classes(entities: &mut Vec<MapEntity>) {
    let keys = entities[0].keys.starting("removeentities");
    let removed: HashSet<_> = keys.map(|(_, class)| class.to_ascii_lowercase()).collect();
    if !removed.is_empty() {
        let mut others = entities.split_off(1);
        others.retain(|entity| !removed.contains(&entity.class().to_ascii_lowercase()));
        entities.append(&mut others);
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    scanner: Scanner<'a>,
    has_short_names: bool,
    entities: Vec<MapEntity>,
    unread: Vec<Unread>,
    written_keys: Vec<WrittenKey>,
    errors: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn file(&mut self) -> Scanned<()> {
        if self.scanner.eat_word("Version") {
            self.has_short_names = self.scanner.number()? < FULL_NAMES_VERSION;
        }
        loop {
            self.scanner
                .check_room(self.entities.len(), limits::MAP_ENTITIES, "entities")?;
            self.scanner.expect(b'{')?;
            let start = self.scanner.offset();
            let first = self.unread.len();
            let mut keys = Keys::default();
            let ending = self.entity(&mut keys);
            self.entities.push(MapEntity {
                span: Span::new(start - 1, start),
                keys,
                primitives: first..self.unread.len(),
            });
            ending?;
            if self.scanner.peek().is_none() {
                return Ok(());
            }
        }
    }

    fn entity(&mut self, keys: &mut Keys) -> Scanned<()> {
        let is_world = self.entities.is_empty();
        let mut origin = Vec3::ZERO;
        loop {
            match self.scanner.peek() {
                Some(b'{') => {
                    let mut inside = self.scanner.clone();
                    inside.eat(b'{');
                    if inside.peek() == Some(b'"') {
                        let expected = "`}` before the next entity";
                        return Err(self.scanner.unexpected(expected));
                    }
                    let most = limits::MAP_PRIMITIVES;
                    self.scanner
                        .check_room(self.unread.len(), most, "brushes and patches")?;
                    self.unread.push(Unread {
                        body: self.scanner.block()?,
                        origin,
                        has_short_names: self.has_short_names,
                    });
                }
                Some(b'}') | None => return self.scanner.expect(b'}'),
                Some(_) => {
                    self.scanner
                        .check_room(self.written_keys.len(), limits::MAP_KEYS, "keys")?;
                    match self.pair(keys) {
                        Ok(key) if !is_world && key.eq_ignore_ascii_case(b"origin") => {
                            origin = vector(keys.get("origin").unwrap_or_default());
                        }
                        Ok(_) => {}
                        Err(error) => self.skip_bad_line(&error),
                    }
                }
            }
        }
    }

    /// Reads a key and its value, and gives the key.
    fn pair(&mut self, keys: &mut Keys) -> Scanned<&'a [u8]> {
        let key = self.scanner.name("a key in quotes")?;
        let mut value = Span::default();
        // As in `idMapEntity::Parse`, a key that is alone on its line has an empty value.
        if self.scanner.is_line_going_on() {
            value = self.scanner.name("a value in quotes")?;
        }
        value.end = value.start + self.scanner.text(value).trim_ascii_end().len() as u32;
        self.written_keys.push(WrittenKey { key, value });
        let key = self.scanner.text(key).trim_ascii_end();
        keys.read(key, self.scanner.text(value));
        if self.scanner.text(value).contains(&b',') && holds_numbers(key) {
            self.warn_of_comma(value);
        }
        Ok(key)
    }

    fn warn_of_comma(&mut self, value: Span) {
        if self.errors.len() < limits::ERRORS {
            let message =
                "the game stops reading these numbers at the comma, and takes 0 for the rest";
            let warning = Diagnostic::new(Code::PartialMap, message)
                .at(self.source.at(value))
                .hint("write `0.5 1 1`, with a decimal point and spaces");
            self.errors.push(warning);
        }
    }

    fn skip_bad_line(&mut self, error: &Unexpected) {
        if self.errors.len() < limits::ERRORS {
            let error = error.report(Code::BadMap, self.source);
            self.errors.push(error.note("this line is left out"));
        }
        if self.scanner.rest().first() != Some(&b'}') {
            self.scanner.skip_line();
        }
    }
}
