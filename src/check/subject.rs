//! What a lint looks at: one material, one file, or the whole game.

use std::sync::Arc;

use super::Checker;
use super::rewrite::Change;
use crate::diagnostic::{Diagnostic, Origin, Place, Span};
use crate::dialect::{DeclarationKind, LightingModel, Rules};
use crate::expr::{Program, Value};
use crate::library::{DeclFile, Index, Library};
use crate::material::{ImageRef, Material, Stage};
use crate::syntax::keywords::Key;
use crate::syntax::{Argument, ExprId, ImageStep, Item, Statement, Token, Tree};

/// The offset at which a finding starts, if it has a place.
pub(super) fn start_of(finding: &Diagnostic) -> Option<u32> {
    Some(finding.place.as_ref()?.span.start)
}

/// The line on which a finding starts, if it has a place.
pub(super) fn line_of(finding: &Diagnostic) -> Option<usize> {
    let place = finding.place.as_ref()?;
    Some(place.source.line_of(place.span.start as usize))
}

/// A finding's own place, and then its others.
pub(super) fn places_of(finding: &Diagnostic) -> impl Iterator<Item = &Place> {
    let others = finding.related.iter().map(|related| &related.place);
    finding.place.iter().chain(others)
}

/// A stage in a material's text.
#[derive(Clone, Copy)]
pub(super) struct WrittenStage<'a> {
    /// From its opening brace to its closing one, as in the [`Stage`] that it became.
    pub span: Span,
    items: &'a [Item],
}

impl<'a> WrittenStage<'a> {
    /// The stage with which some items end.
    fn ending(items: &'a [Item]) -> Option<Self> {
        let Item::CloseStage(span) = *items.last()? else {
            return None;
        };
        let is_open = |item: &Item| matches!(item, Item::OpenStage(_));
        let items = &items[items.iter().position(is_open)?..];
        Some(Self { span, items })
    }

    pub fn statements(self) -> impl DoubleEndedIterator<Item = &'a Statement> + Clone {
        self.items.iter().filter_map(|item| match item {
            Item::Statement(statement) => Some(statement),
            _ => None,
        })
    }
}

/// Whether a key, or one in its bundle, passes a test.
fn includes(key: Key, test: impl Fn(Key) -> bool + Copy) -> bool {
    match key {
        Key::Bundle(keys) => keys.iter().any(|&key| includes(key, test)),
        _ => test(key),
    }
}

/// One material, as its author meant it: a statement with an error is left out, and the rest is
/// there.
pub(super) struct Subject<'a> {
    pub checker: &'a Checker,
    pub library: &'a Library,
    pub tree: &'a Tree,
    pub material: &'a Material,
    /// Whether it has no errors. If it has, the absence of something proves nothing.
    pub is_whole: bool,
    pub findings: Vec<Diagnostic>,
}

impl<'a> Subject<'a> {
    pub fn rules(&self) -> &'static Rules {
        self.tree.dialect.rules()
    }

    /// Whether its game draws it with The Dark Mod's renderer.
    pub fn is_drawn_as_dark_mod(&self) -> bool {
        self.rules().lighting == LightingModel::DarkMod
    }

    /// The text that spans refer to.
    pub fn source(&self) -> &'a [u8] {
        let place = self.material.place.as_ref();
        place.map_or(&[], |place| place.source.text())
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        self.source().get(span.range()).unwrap_or_default()
    }

    /// Whether a program that the game lacks is no mistake here, because a preview supplies it.
    pub fn is_supplied(&self, program: &str) -> bool {
        self.library.supplies_missing()
            && !self.checker.is_strict
            && self.library.is_stock_program(program)
    }

    /// What is found about an image's files, without a place.
    pub fn probe(&self, image: &ImageRef) -> Arc<[Diagnostic]> {
        self.checker.probes.findings(self.library, image)
    }

    pub fn report(&mut self, span: Span, finding: Diagnostic) {
        self.findings.push(self.material.report(span, finding));
    }

    /// Reports a finding with a second place.
    pub fn report_both(&mut self, span: Span, finding: Diagnostic, other: Span, label: &str) {
        self.report(span, self.also(finding, other, label));
    }

    /// Adds a span of the material to a finding as a second place.
    pub fn also(&self, finding: Diagnostic, span: Span, label: &str) -> Diagnostic {
        match self.material.at(span) {
            Some(place) => finding.also(place, label),
            None => finding,
        }
    }

    /// Gives a finding the changes to the material that repair it.
    pub fn repaired(
        &self,
        finding: Diagnostic,
        changes: impl IntoIterator<Item = Change>,
    ) -> Diagnostic {
        let placed = |(span, text)| Some((self.material.at(span)?, text));
        finding.repaired_by(changes.into_iter().filter_map(placed))
    }

    /// The change that gives a statement another name as its argument.
    pub fn renaming(&self, statement: &Statement, name: &str) -> Option<Change> {
        let mut arguments = self.tree.arguments(statement).iter();
        arguments.find_map(|argument| match argument {
            Argument::Word(word) => Some((word.span, name.to_owned())),
            _ => None,
        })
    }

    /// The statements outside all stages.
    pub fn own_statements(&self) -> impl Iterator<Item = &'a Statement> + use<'a> {
        self.tree
            .statements()
            .filter(|(_, stage)| stage.is_none())
            .map(|(statement, _)| statement)
    }

    /// The last statement outside all stages that [`does`](Self::does) something.
    pub fn last_own(&self, test: impl Fn(Key) -> bool + Copy) -> Option<&'a Statement> {
        let statements = self.own_statements();
        statements.filter(|it| self.does(it, test)).last()
    }

    pub fn stages(&self) -> impl Iterator<Item = WrittenStage<'a>> + use<'a> {
        self.tree
            .items
            .split_inclusive(|item| matches!(item, Item::CloseStage(_)))
            .filter_map(WrittenStage::ending)
    }

    /// The statements that a stage was written with.
    pub fn statements_of(&self, stage: &Stage) -> impl Iterator<Item = &'a Statement> + use<'a> {
        let wanted = stage.span;
        self.stages()
            .filter(move |written| written.span == wanted)
            .flat_map(WrittenStage::statements)
    }

    /// Where a stage's last statement is that [`does`](Self::does) something, or else the stage.
    pub fn last_in(&self, stage: &Stage, test: impl Fn(Key) -> bool + Copy) -> Span {
        let statements = self.statements_of(stage);
        let last = statements.filter(|it| self.does(it, test)).last();
        last.map_or(stage.span, |statement| statement.span)
    }

    /// The tokens that name files in its image programs.
    pub fn image_files(&self) -> impl Iterator<Item = Token> + use<'a> {
        self.tree.image_steps.iter().filter_map(|step| match *step {
            ImageStep::File(token) => token,
            _ => None,
        })
    }

    /// What a statement does: its own key, or that of the word that it chooses.
    pub fn key(&self, statement: &Statement) -> Key {
        match (statement.keyword.key, self.tree.arguments(statement)) {
            (Key::Chosen, [Argument::Keyword(chosen, _), ..]) => chosen.key,
            (key, _) => key,
        }
    }

    /// Whether a statement's key, or one in its bundle, passes a test.
    pub fn does(&self, statement: &Statement, test: impl Fn(Key) -> bool + Copy) -> bool {
        includes(self.key(statement), test)
    }

    /// Compiles one expression on its own.
    pub fn expression(&self, root: ExprId) -> (Program, Value) {
        Program::of_expression(self.tree, root, |name| {
            self.library.table(&String::from_utf8_lossy(name))
        })
    }
}

/// One file of declarations, with what has been found in its materials.
pub(super) struct FileSubject<'a> {
    pub library: &'a Library,
    pub index: &'a Index,
    pub file: &'a DeclFile,
    pub findings: Vec<Diagnostic>,
}

impl<'a> FileSubject<'a> {
    pub fn text(&self, span: Span) -> &'a [u8] {
        let text = self.file.source.text();
        text.get(span.range()).unwrap_or_default()
    }

    /// Gives a finding the change to the file that repairs it, if there is one.
    pub fn repaired(&self, finding: Diagnostic, change: Option<Change>) -> Diagnostic {
        finding.repaired_by(change.map(|(span, text)| (self.file.source.at(span), text)))
    }

    pub fn report(&mut self, span: Span, finding: Diagnostic) {
        self.findings.push(finding.at(self.file.source.at(span)));
    }
}

/// The whole game, with what has been found in its files of declarations.
pub(super) struct GameSubject<'a> {
    pub checker: &'a Checker,
    pub library: &'a Library,
    pub index: &'a Index,
    /// The game's own files that are to be checked, of every kind.
    pub paths: &'a [String],
    pub is_wanted: &'a (dyn Fn(&Origin) -> bool + Sync),
    pub findings: Vec<Diagnostic>,
}

impl GameSubject<'_> {
    /// Reports a finding about a whole file.
    pub fn report(&mut self, path: &str, finding: Diagnostic) {
        let place = self.library.origin_of(path).place();
        self.findings.push(finding.at(place));
    }

    /// The materials that were not checked, such as the base's. They may still use the game's own
    /// files.
    pub fn unchecked_materials(&self) -> Vec<Arc<Material>> {
        let all = self.index.in_order(DeclarationKind::Material);
        let unchecked: Vec<_> = all
            .filter(|found| !(self.is_wanted)(found.source().origin()))
            .collect();
        self.library.compile_materials(self.index, &unchecked)
    }
}
