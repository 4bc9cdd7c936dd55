//! What a map or a model names, and what is wrong with the file itself.
//!
//! Invariant: a digest depends on its own file alone, so the library can keep it until that
//! changes.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::mentions::{Passage, normalized};
use super::{Collector, Reference, Role, entity_keys, path_key, target};
use crate::diagnostic::{Code, Diagnostic, Source, Span, Subject, SubjectKind, quote};
use crate::dialect::FileRole;
use crate::files::{self, Files};
use crate::library::{Library, read_map_text};
use crate::map::{MapFile, ProcFile};
use crate::mesh::{Model, ModelError};
use crate::{limits, names};

#[derive(Debug, Default)]
pub(in crate::check) struct Digest {
    /// One for each name, with all the places where it is written.
    pub references: Vec<Reference>,
    pub faults: Vec<Diagnostic>,
    /// Text of the file that may name more.
    pub(super) unparsed: Option<Passage>,
}

/// Gives each thing one reference, however often it is named.
struct Gatherer {
    collector: Collector,
    positions: HashMap<(Subject, Role), usize>,
}

impl Gatherer {
    fn new(kind: SubjectKind, source: &Arc<Source>) -> Self {
        let user = Subject::new(kind, path_key(&source.origin().path));
        Self {
            collector: Collector::new(user, source),
            positions: HashMap::default(),
        }
    }

    /// The position of the reference to a thing, which is added if it is new.
    fn position(&mut self, target: Subject, role: Role) -> usize {
        let collector = &mut self.collector;
        let entry = self.positions.entry((target, role));
        *entry.or_insert_with_key(|(target, role)| {
            collector.add(target.clone(), *role, None);
            collector.found.len() - 1
        })
    }

    fn add_span(&mut self, position: usize, span: Span) {
        self.collector.found[position].spans.push(span);
    }

    fn finish(mut self) -> Vec<Reference> {
        for reference in &mut self.collector.found {
            reference.spans.sort_unstable();
        }
        self.collector.found
    }
}

/// Where the lines with a keyword give one of some materials, and which.
fn find_materials<'a>(
    text: &[u8],
    keyword: &str,
    names: &'a HashSet<String>,
) -> Vec<(Span, &'a str)> {
    let mut found = Vec::new();
    let mut passed = 0;
    while let Some(distance) = memchr::memmem::find(&text[passed..], keyword.as_bytes()) {
        let start = passed + distance + keyword.len();
        let length = memchr::memchr2(b'\n', b'\r', &text[start..]).unwrap_or(text.len() - start);
        passed = start + length;
        let line = normalized(&text[start..passed.min(start + limits::IMAGE_PROGRAM_BYTES * 2)]);
        let line = line.split(|&byte| byte == b';').next().unwrap_or_default();
        let end = line.iter().rposition(|byte| !b"\" \t".contains(byte));
        let line = &line[..end.map_or(0, |last| last + 1)];
        let stem = names::to_bytes(files::stem(&names::from_bytes(line))).len();
        // A path on the artist's disk may lead up to the name.
        let starts = (1..stem).filter(|&at| b"/\" \t".contains(&line[at - 1]));
        let name_at = |at: usize| Some((at, names.get(&*names::from_bytes(&line[at..stem]))?));
        if let Some((at, name)) = starts.into_iter().find_map(name_at) {
            found.push((Span::new(start + at, start + stem), name.as_str()));
        }
    }
    found
}

fn unloadable(source: &Arc<Source>, error: &ModelError) -> Diagnostic {
    let origin = source.origin();
    let place = match *error {
        ModelError::Line { line, .. } => {
            let mut span = source.line_span(line).start_point();
            source.excerpt([&mut span]).at(span)
        }
        _ => origin.clone().place(),
    };
    let message = format!("cannot load {}: {error}", quote(&origin.path));
    Diagnostic::new(Code::BadModel, message)
        .note("the game shows a black cube")
        .at(place)
}

impl Digest {
    /// Whether the file at a path is of a kind that has one.
    pub(super) fn is_made_for(path: &str) -> bool {
        FileRole::Map.fits(path) || FileRole::Model.fits(path)
    }

    /// Those of the maps and models among some paths, on all cores.
    pub fn of_each(library: &Library, paths: &[String]) -> Vec<Arc<Self>> {
        let paths: Vec<_> = paths.iter().filter(|it| Self::is_made_for(it)).collect();
        let digest =
            |path: &&String| library.digest(path, |files| Self::read(library, files, path));
        paths.par_iter().with_max_len(1).map(digest).collect()
    }

    fn read(library: &Library, files: &dyn Files, path: &str) -> Self {
        let is_model = FileRole::Model.fits(path);
        let source = if is_model {
            files::read_source_up_to(files, path, limits::FILE_BYTES)
        } else {
            read_map_text(files, path)
        };
        match source {
            Ok(Some(source)) if is_model => Self::of_model(library, &source),
            Ok(Some(source)) if files::has_extension(path, "proc") => Self::of_proc(&source),
            Ok(Some(source)) => Self::of_map(&MapFile::read(source)),
            Ok(None) => Self::default(),
            Err(error) => Self {
                faults: vec![*error],
                ..Self::default()
            },
        }
    }

    fn broken(source: &Arc<Source>, fault: Option<Diagnostic>) -> Self {
        Self {
            references: Vec::new(),
            faults: Vec::from_iter(fault),
            unparsed: Some(Passage::whole(source)),
        }
    }

    fn of_map(map: &MapFile) -> Self {
        let text = map.source.text();
        let mut gatherer = Gatherer::new(SubjectKind::Map, &map.source);
        let mut by_spelling = HashMap::default();
        for material in map.materials() {
            let spelling = (&text[material.span.range()], material.is_short);
            let position = *by_spelling.entry(spelling).or_insert_with(|| {
                let name = material.whole(text);
                let named = target(SubjectKind::Material, &names::to_bytes(&name));
                gatherer.position(named, Role::Loaded)
            });
            gatherer.add_span(position, material.span);
        }

        let own_models: HashSet<_> = map.own_models().map(path_key).collect();
        let mut other_values = Vec::new();
        for &written in &map.written_keys {
            let all = entity_keys::named_by(text, written);
            if all.is_empty()
                && text[written.value.range()]
                    .iter()
                    .any(u8::is_ascii_alphabetic)
            {
                other_values.push(written.value);
            }
            for named in all {
                let thing = target(named.kind, &text[named.span.range()]);
                if thing.kind != SubjectKind::Model || !own_models.contains(&thing.name) {
                    let position = gatherer.position(thing, named.role);
                    gatherer.add_span(position, named.span);
                }
            }
        }

        let mut unparsed = Passage::whole(&map.source);
        if !map.errors.iter().any(Diagnostic::is_error) {
            unparsed.spans = other_values;
        }
        Self {
            references: gatherer.finish(),
            faults: map.errors.clone(),
            unparsed: Some(unparsed),
        }
    }

    fn of_proc(source: &Arc<Source>) -> Self {
        let mut spans = match ProcFile::materials(source) {
            Ok(spans) => spans,
            Err(error) => return Self::broken(source, Some(*error)),
        };
        let excerpt = source.excerpt(&mut spans);
        let mut gatherer = Gatherer::new(SubjectKind::Map, &excerpt);
        for span in spans {
            let named = target(SubjectKind::Material, &excerpt.text()[span.range()]);
            let position = gatherer.position(named, Role::Loaded);
            gatherer.add_span(position, span);
        }
        Self {
            references: gatherer.finish(),
            ..Self::default()
        }
    }

    fn of_model(library: &Library, source: &Arc<Source>) -> Self {
        let dialect = library.dialect();
        let origin = source.origin();
        let path = &origin.path;
        // A file that the engine never reads is most likely the source of one that it does.
        let is_read = dialect.reads(FileRole::Model, path);
        let model =
            match Model::read_by_rules(dialect, path, source.text(), &library.folder_names()) {
                Ok(model) => model,
                Err(error) => {
                    return Self::broken(source, is_read.then(|| unloadable(source, &error)));
                }
            };
        let material_of = |name: &str| target(SubjectKind::Material, &names::to_bytes(name));
        let materials = model.surfaces.iter().map(|it| material_of(&it.material));
        let names = materials.clone().map(|material| material.name).collect();
        let mut written = match Model::material_keyword(path) {
            Some(keyword) => find_materials(source.text(), keyword, &names),
            None => Vec::new(),
        };
        let excerpt = source.excerpt(written.iter_mut().map(|(span, _)| span));

        let mut gatherer = Gatherer::new(SubjectKind::Model, &excerpt);
        for material in materials {
            gatherer.position(material, Role::Loaded);
        }
        for (span, name) in written {
            let position =
                gatherer.position(Subject::new(SubjectKind::Material, name), Role::Loaded);
            gatherer.add_span(position, span);
        }
        let warnings = model.diagnostics(path).into_iter().filter(|_| is_read);
        Self {
            references: gatherer.finish(),
            faults: warnings.map(|it| it.at(origin.clone().place())).collect(),
            unparsed: None,
        }
    }
}
