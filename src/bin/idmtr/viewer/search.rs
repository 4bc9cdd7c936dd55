//! Finds entries of a catalog by name, and by the images, programs, keywords and problems that they
//! have.

use std::cmp::Reverse;

use foldhash::HashMap;
use idmtr::dialect::DeclarationKind;
use idmtr::syntax::{Argument, parse_material};
use idmtr::{Library, Material};
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use super::catalog::{Catalog, Survey};
use crate::entry::{EntryKind, leaf};

/// Where a word is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Image,
    Program,
    Keyword,
    Problem,
}

impl Field {
    const ALL: [Self; 4] = [Self::Image, Self::Program, Self::Keyword, Self::Problem];

    /// What a search writes before a word to look only here.
    fn prefix(self) -> &'static str {
        match self {
            Self::Image => "image:",
            Self::Program => "program:",
            Self::Keyword => "keyword:",
            Self::Problem => "problem:",
        }
    }
}

/// Something that a material has, in lower case.
struct Fact {
    field: Field,
    text: String,
}

/// What is in each material of a game.
#[derive(Default)]
pub struct Contents(HashMap<String, Vec<Fact>>);

impl Contents {
    pub fn of(library: &Library) -> Self {
        let of_material = |material: &Material| (material.name.clone(), facts(library, material));
        let materials = library.materials();
        Self(materials.iter().map(|it| of_material(it)).collect())
    }
}

fn facts(library: &Library, material: &Material) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut add = |field, text: &str| {
        let text = text.replace('\\', "/").to_lowercase();
        facts.push(Fact { field, text });
    };
    for image in material.images().chain(&material.editor_image) {
        add(Field::Image, &image.name);
    }
    for program in material.stages.iter().flat_map(|stage| &stage.program) {
        let files = program.vertex.iter().chain(&program.fragment);
        for name in files.map(|file| &file.name).chain(&program.glsl) {
            add(Field::Program, name);
        }
    }
    if let Some(found) = library.definition(DeclarationKind::Material, &material.name)
        && !found.declaration.by_guide
    {
        let tree = parse_material(&found.source, &found.declaration, library.dialect());
        for (statement, _) in tree.statements() {
            add(Field::Keyword, statement.keyword.name());
            for argument in tree.arguments(statement) {
                if let Argument::Keyword(keyword, _) = argument {
                    add(Field::Keyword, keyword.name());
                }
            }
        }
    }
    facts
}

/// One word of a search, in lower case.
struct Term<'a> {
    /// With none, it is looked for in the name and then everywhere else.
    field: Option<Field>,
    text: &'a str,
}

impl<'a> Term<'a> {
    fn parse(word: &'a str) -> Self {
        for field in Field::ALL {
            if let Some(text) = word.strip_prefix(field.prefix()) {
                let field = Some(field);
                return Self { field, text };
            }
        }
        Self {
            field: None,
            text: word,
        }
    }

    /// Without a prefix, a keyword has to be whole: `map` is in too many of them.
    fn fits(&self, fact: &Fact) -> bool {
        match self.field {
            None if fact.field == Field::Keyword => fact.text == self.text,
            Some(field) if field != fact.field => false,
            _ => fact.text.contains(self.text),
        }
    }
}

/// An entry that a search has found.
pub struct Match {
    /// An index into the catalog's entries.
    pub index: usize,
    /// What it was found by, unless that is its name.
    pub reason: Option<String>,
}

pub struct Search<'a> {
    pub catalog: &'a Catalog,
    pub survey: &'a Survey,
    pub contents: &'a Contents,
}

impl Search<'_> {
    /// What has every word of `text`: those of the `favoured` kind first, and of each kind those
    /// that have them in their names. If nothing does, the names that have its letters in order.
    pub fn run(&self, text: &str, favoured: EntryKind) -> Vec<Match> {
        let text = text.replace('\\', "/").to_lowercase();
        let terms: Vec<_> = text.split_whitespace().map(Term::parse).collect();
        let entries = &self.catalog.entries;
        let mut found: Vec<_> = (0..entries.len())
            .filter_map(|index| self.try_entry(index, &terms))
            .collect();
        if found.is_empty() && terms.iter().all(|term| term.field.is_none()) {
            return self.fuzzy(&text);
        }
        found.sort_by_key(|found| {
            let entry = &entries[found.index];
            let is_exact = leaf(&entry.name) == text || entry.name == text;
            (entry.kind != favoured, !is_exact, found.reason.is_some())
        });
        found
    }

    fn try_entry(&self, index: usize, terms: &[Term<'_>]) -> Option<Match> {
        let name = &self.catalog.entries[index].name;
        let mut reason = None;
        for term in terms {
            if term.field.is_some() || !name.to_lowercase().contains(term.text) {
                reason = Some(self.fact(name, term).or_else(|| self.problem(name, term))?);
            }
        }
        Some(Match { index, reason })
    }

    fn fact(&self, name: &str, term: &Term<'_>) -> Option<String> {
        let facts = self.contents.0.get(name)?;
        let fact = facts.iter().find(|fact| term.fits(fact))?;
        Some(format!("{} {}", fact.field.prefix(), fact.text))
    }

    /// Without a prefix, a word has to be the whole of a code.
    fn problem(&self, name: &str, term: &Term<'_>) -> Option<String> {
        let indices = self.survey.by_entry.get(name)?.iter();
        let mut findings = indices.map(|&index| &self.survey.problems[index]);
        let finding = findings.find(|finding| match term.field {
            None => finding.code.name() == term.text,
            Some(Field::Problem) => {
                finding.severity.name() == term.text
                    || finding.code.name().contains(term.text)
                    || finding.message.to_lowercase().contains(term.text)
            }
            Some(_) => false,
        })?;
        Some(format!("{}: {}", finding.severity, finding.message))
    }

    /// The best match first, and of equal ones the shortest.
    fn fuzzy(&self, text: &str) -> Vec<Match> {
        let pattern = Pattern::parse(text, CaseMatching::Ignore, Normalization::Smart);
        let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
        let mut buffer = Vec::new();
        let mut ranked = Vec::new();
        for (index, entry) in self.catalog.entries.iter().enumerate() {
            let name = Utf32Str::new(&entry.name, &mut buffer);
            if let Some(score) = pattern.score(name, &mut matcher) {
                ranked.push((Reverse(score), entry.name.len(), index));
            }
        }
        ranked.sort_unstable();
        let found = |(_, _, index)| Match {
            index,
            reason: None,
        };
        ranked.into_iter().map(found).collect()
    }
}
