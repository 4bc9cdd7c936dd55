//! Searches text that idmtr does not parse for names.
//!
//! Invariant: it errs towards a mention. Case, the kind of slash and the extension do not count.

use std::sync::Arc;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Collector, Digest, Reference, Role, UseGraph, path_key};
use crate::diagnostic::{Diagnostic, Source, Span, Subject, SubjectKind};
use crate::dialect::{DeclarationFolder, DeclarationKind, FileKind, FileRole};
use crate::files;
use crate::{limits, names};

/// Some parts of a file.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    pub source: Arc<Source>,
    pub spans: Vec<Span>,
}

impl Passage {
    pub fn whole(source: &Arc<Source>) -> Self {
        Self {
            source: Arc::clone(source),
            spans: vec![Span::new(0, source.text().len())],
        }
    }
}

/// Text as names are compared. Each byte keeps its place.
pub(super) fn normalized(text: &[u8]) -> Vec<u8> {
    let plain = |&byte: &u8| match byte {
        b'\\' => b'/',
        other => other.to_ascii_lowercase(),
    };
    text.iter().map(plain).collect()
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether the file at a path is of a kind that may hold the name of another.
fn may_hold_names(path: &str) -> bool {
    #[rustfmt::skip]
    const NAMELESS: [&str; 14] = [
        "ogg", "wav", "mp3", "flac", "idwav", "md5anim", "md5camera", "mega", "ttf", "gif", "zip",
        "7z", "pdf", "bimage",
    ];
    use FileRole::{Archive, CompressedImage, Container, Image, Video};
    let role = FileKind::of(path).map(|kind| kind.role);
    let extension = files::extension(path)
        .unwrap_or_default()
        .to_ascii_lowercase();
    !matches!(
        role,
        Some(Image | CompressedImage | Video | Archive | Container)
    ) && !NAMELESS.contains(&extension.as_str())
        && !extension.starts_with("aas")
}

/// One place where a name stands.
pub(super) struct Hit {
    /// The index of the name among those that were searched for.
    pub name: usize,
    pub span: Span,
}

/// Finds any of some names, which are in lower case.
pub(super) struct Searcher {
    /// `None` if there are too many, and then all are taken to stand everywhere.
    automaton: Option<AhoCorasick>,
    /// For each of its patterns.
    name_indices: Vec<usize>,
    /// Each name with its index, sorted.
    sorted: Vec<(Vec<u8>, usize)>,
}

impl Searcher {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut patterns = Vec::new();
        let mut name_indices = Vec::new();
        let mut sorted = Vec::new();
        for (index, name) in names
            .into_iter()
            .enumerate()
            .filter(|(_, it)| !it.is_empty())
        {
            // A backslash in a script's string is doubled.
            let doubled = name.contains('/').then(|| name.replace('/', "//"));
            for spelling in doubled.as_deref().into_iter().chain([name]) {
                patterns.push(names::to_bytes(spelling).into_owned());
                name_indices.push(index);
            }
            sorted.push((names::to_bytes(name).into_owned(), index));
        }
        sorted.sort();
        Self {
            automaton: AhoCorasick::new(patterns).ok(),
            name_indices,
            sorted,
        }
    }

    fn search(&self, passage: &Passage) -> Vec<Hit> {
        let mut hits = Vec::new();
        for &span in &passage.spans {
            let mut text = normalized(&passage.source.text()[span.range()]);
            let is_wide = files::is_utf16(&text);
            if is_wide {
                text.retain(|&byte| byte != 0);
            }
            let offset = span.start as usize;
            let mut add = |name, start: usize, end: usize| {
                let span = if is_wide {
                    span.start_point()
                } else {
                    Span::new(offset + start, offset + end)
                };
                hits.push(Hit { name, span });
            };
            self.find_whole(&text, &mut add);
            self.find_started(&text, &mut add);
        }
        hits
    }

    fn find_whole(&self, text: &[u8], mut found: impl FnMut(usize, usize, usize)) {
        let Some(automaton) = &self.automaton else {
            for &(_, name) in &self.sorted {
                found(name, 0, 0);
            }
            return;
        };
        for hit in automaton.find_overlapping_iter(text) {
            let before = text[..hit.start()].last();
            let after = text.get(hit.end());
            let is_folder = after == Some(&b'/')
                && !text[hit.end()..].starts_with(b"//")
                && !text[hit.end()..].starts_with(b"/*");
            if !before.is_some_and(|&it| is_in_word(it))
                && !after.is_some_and(|&it| is_in_word(it))
                && !is_folder
            {
                found(self.name_indices[hit.pattern()], hit.start(), hit.end());
            }
        }
    }

    /// Finds the names that start like the strings in `"frames/f" + i` and `"frames/f%d"`.
    fn find_started(&self, text: &[u8], mut found: impl FnMut(usize, usize, usize)) {
        /// A shorter start says nothing about a name.
        const SHORTEST: usize = 4;

        let mut seen = HashSet::default();
        for mark in memchr::memchr2_iter(b'+', b'%', text) {
            let reach = mark.saturating_sub(limits::IMAGE_PROGRAM_BYTES);
            let mut before = &text[reach..mark];
            if text[mark] == b'+' {
                let Some(inside) = before.trim_ascii_end().strip_suffix(b"\"") else {
                    continue;
                };
                before = inside;
            }
            let Some(opening) = memchr::memrchr2(b'"', 0, before) else {
                continue;
            };
            let start = &before[opening + 1..];
            if start.len() >= SHORTEST && seen.insert(start) {
                let first = self
                    .sorted
                    .partition_point(|(name, _)| name.as_slice() < start);
                let later = self.sorted[first..].iter();
                for &(_, name) in later.take_while(|(name, _)| name.starts_with(start)) {
                    found(name, reach + opening + 1, reach + before.len());
                }
            }
        }
    }
}

/// Where a name counts as a mention.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Searched {
    /// In text that no parser reads for names.
    Unparsed,
    /// Also in materials, skins, particles and the comments between them.
    AllText,
}

/// What a search has found in one file.
pub(super) struct Hits {
    pub source: Arc<Source>,
    pub hits: Vec<Hit>,
}

impl UseGraph<'_> {
    /// Searches all text but the names and numbers of maps and models. Fails for a file that cannot
    /// be read, since that may name anything.
    pub(super) fn search(&self, searcher: &Searcher) -> Vec<Result<Hits, Box<Diagnostic>>> {
        let dialect = self.library.dialect();
        let digested = self.digests.iter().filter_map(|it| it.unparsed.clone());
        let declared = self.library.sources().into_iter();
        let known: Vec<_> = digested
            .chain(declared.map(|it| Passage::whole(&it)))
            .collect();

        let is_other = |path: &&String| {
            may_hold_names(path)
                && !Digest::is_made_for(path)
                && DeclarationFolder::of(path, dialect).is_none()
        };
        let others = self.paths.par_iter().filter(is_other).filter_map(|path| {
            let source = files::read_source_up_to(self.library.files(), path, limits::FILE_BYTES);
            Some(source.transpose()?.map(|source| Passage::whole(&source)))
        });
        let search = |passage: Passage| Hits {
            hits: searcher.search(&passage),
            source: passage.source,
        };
        let passages = known.into_par_iter().map(Ok).chain(others);
        passages
            .map(|passage| passage.map(search))
            .filter(|found| !found.as_ref().is_ok_and(|it| it.hits.is_empty()))
            .collect()
    }

    /// Keeps the hits that say more than the parsed references do: not the names that declarations
    /// declare, and nothing in a material, a skin or a particle.
    pub(super) fn keep_unparsed(&self, found: &mut Hits) {
        let path = &found.source.origin().path;
        let index = self.library.index();
        let Some(file) = index.file(path) else {
            return;
        };
        let declarations = &file.cut.declarations;
        found.hits.retain(|hit| {
            let later = declarations.partition_point(|it| it.name.span.start <= hit.span.start);
            let around = declarations[..later].last();
            around.is_some_and(|around| {
                use DeclarationKind::{EntityDef, Model, Other};
                matches!(around.kind, EntityDef | Model | Other)
                    && around.body.range().contains(&(hit.span.start as usize))
            })
        });
    }

    /// The mentions of some things, but for those at the places of parsed references.
    pub(super) fn mentions_of(&self, subjects: &[Subject], searched: Searched) -> Vec<Reference> {
        let mut by_name: HashMap<&str, &Subject> = HashMap::default();
        for subject in subjects {
            // A map is loaded by its name alone.
            let name = match &*subject.name {
                path if FileRole::Map.fits(path) => files::stem(path),
                name => name,
            };
            by_name.entry(name).or_insert(subject);
        }
        let mut wanted: Vec<_> = by_name.into_iter().collect();
        wanted.sort();
        let searcher = Searcher::new(wanted.iter().map(|&(name, _)| name));
        let mut all: Vec<_> = self.search(&searcher).into_iter().flatten().collect();

        let mut parsed: HashMap<_, Vec<Span>> = HashMap::default();
        for found in &all {
            parsed.insert(found.source.origin().clone(), Vec::new());
        }
        for reference in self.references() {
            if let Some(spans) = parsed.get_mut(reference.source.origin()) {
                spans.extend_from_slice(&reference.spans);
            }
        }

        let mut mentions = Vec::new();
        for found in &mut all {
            if searched == Searched::Unparsed {
                self.keep_unparsed(found);
            }
            let origin = found.source.origin();
            let mut taken = parsed.remove(origin).unwrap_or_default();
            taken.sort_unstable();
            let is_taken = |span: Span| {
                let later = taken.partition_point(|it| it.start <= span.start);
                taken[..later].last().is_some_and(|it| span.end <= it.end)
            };
            let text = found.source.text();
            let is_text = !text.contains(&0) || files::is_utf16(text);
            let user = Subject::new(SubjectKind::File, path_key(&origin.path));
            let mut collector = Collector::new(user, &found.source);
            for hit in found.hits.iter().filter(|hit| !is_taken(hit.span)) {
                let (_, subject) = wanted[hit.name];
                if is_text || collector.found.is_empty() {
                    collector.add(subject.clone(), Role::Mention, is_text.then_some(hit.span));
                }
            }
            mentions.append(&mut collector.found);
        }
        mentions
    }
}
