//! What a lint looks at.

use std::sync::Arc;

use super::Checker;
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::dialect::DeclarationKind;
use crate::expr::{Program, Value};
use crate::library::{DeclFile, Index, Library};
use crate::material::{Material, Stage};
use crate::syntax::keywords::Key;
use crate::syntax::{Argument, ExprId, Item, Statement, Tree};

/// One material, as its author meant it: a statement with an error is left out, and the rest is there.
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
    /// The text that spans refer to.
    pub fn source(&self) -> &'a [u8] {
        self.material
            .place
            .as_ref()
            .map_or(&[], |place| place.source.text())
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        self.source().get(span.range()).unwrap_or_default()
    }

    /// Whether a program that the game lacks is no mistake here, because a preview supplies it.
    pub fn is_supplied(&self, program: &str) -> bool {
        self.checker.accepts_supplied(self.library) && Library::is_stock_program(program)
    }

    pub fn report(&mut self, span: Span, finding: Diagnostic) {
        self.findings.push(self.material.report(span, finding));
    }

    /// Reports a finding with a second place.
    pub fn report_both(&mut self, span: Span, finding: Diagnostic, other: Span, label: &str) {
        self.report(
            span,
            self.material
                .at(other)
                .into_iter()
                .fold(finding, |finding, other| finding.also(other, label)),
        );
    }

    /// The statements outside all stages.
    pub fn own_statements(&self) -> impl Iterator<Item = &'a Statement> + use<'a> {
        self.tree
            .statements()
            .filter(|(_, stage)| stage.is_none())
            .map(|(statement, _)| statement)
    }

    /// Each written stage's extent and statements.
    pub fn stages(
        &self,
    ) -> impl Iterator<Item = (Span, impl Iterator<Item = &'a Statement> + Clone + use<'a>)> + use<'a>
    {
        self.tree
            .items
            .split_inclusive(|item| matches!(item, Item::CloseStage(_)))
            .filter_map(|items| {
                let (&Item::CloseStage(span), open) = (
                    items.last()?,
                    items
                        .iter()
                        .position(|item| matches!(item, Item::OpenStage(_)))?,
                ) else {
                    return None;
                };
                Some((
                    span,
                    items[open..].iter().filter_map(|item| {
                        if let Item::Statement(statement) = item {
                            Some(statement)
                        } else {
                            None
                        }
                    }),
                ))
            })
    }

    /// The statements that a stage was written with.
    pub fn statements_of(&self, stage: &Stage) -> impl Iterator<Item = &'a Statement> + use<'a> {
        let wanted = stage.span;
        self.stages()
            .filter(move |(span, _)| *span == wanted)
            .flat_map(|(_, statements)| statements)
    }

    /// Where a stage's last statement with this key is, or else the stage.
    pub fn last_in(&self, stage: &Stage, key: Key) -> Span {
        let last = self
            .statements_of(stage)
            .filter(|statement| self.does(statement, |own| own == key))
            .last();
        last.map_or(stage.span, |statement| statement.span)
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
        fn any(key: Key, test: impl Fn(Key) -> bool + Copy) -> bool {
            if let Key::Bundle(keys) = key {
                keys.iter().any(|&key| any(key, test))
            } else {
                test(key)
            }
        }
        any(self.key(statement), test)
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
        self.file
            .source
            .text()
            .get(span.range())
            .unwrap_or_default()
    }

    pub fn report(&mut self, span: Span, finding: Diagnostic) {
        self.findings.push(finding.at(self.file.source.at(span)));
    }
}

/// A game, with what has been found in its files of declarations.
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
        self.findings
            .push(finding.at(self.library.origin_of(path).place()));
    }

    /// The materials that were not checked, such as the base's. They may still use the game's own files.
    pub fn unchecked_materials(&self) -> Vec<Arc<Material>> {
        let all = self.index.in_order(DeclarationKind::Material);
        let unchecked: Vec<_> = all
            .filter(|found| !(self.is_wanted)(found.source().origin()))
            .collect();
        self.library.compile_materials(self.index, &unchecked)
    }
}
