//! Finds the variable, the window or the state that a name stands for.

use super::{Defined, Lowering};
use crate::diagnostic::{Span, closest};
use crate::gui::keywords::{self, Key};
use crate::gui::lexer::Token;
use crate::gui::model::{Field, VariableId};
use crate::gui::tree::NodeKind;
use crate::gui::value::Value;
use crate::gui::{Target, TrapKind};
use crate::preprocess::Language;

/// The text after a prefix in any case.
pub(super) fn strip_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The `KEY` of `gui::KEY`.
pub(super) fn state_name(text: &str) -> Option<&str> {
    strip_prefix(text, "gui::")
}

/// A variable, and the window that has it.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub window: usize,
    pub variable: VariableId,
}

impl Lowering<'_> {
    /// The variable that holds a name of the state.
    pub(super) fn state_variable(&mut self, name: &str) -> VariableId {
        let name = name.to_ascii_lowercase();
        if let Some(&known) = self.state.get(&name) {
            return known;
        }
        let variable = self.add_variable(Value::EMPTY);
        self.state.insert(name, variable);
        variable
    }

    /// Makes a variable a copy of the state, which `reader` reads anew at each tick.
    pub(super) fn bind(&mut self, variable: VariableId, name: &str, reader: usize) {
        self.model.variables[variable.0].state = Some(self.state_variable(name));
        self.model.windows[reader].copies.push(variable);
        self.gui.state_keys.push(name.to_ascii_lowercase());
    }

    pub(super) fn copy_of_state(&mut self, name: &str, reader: usize) -> VariableId {
        let variable = self.add_variable(Value::EMPTY);
        self.bind(variable, name, reader);
        variable
    }

    pub(super) fn window_named(&self, name: &str) -> Option<usize> {
        self.window_names.get(&name.to_ascii_lowercase()).copied()
    }

    pub(super) fn defined(&self, window: usize, name: &str) -> Option<Defined> {
        if !self.model.windows[window].is_full {
            return None;
        }
        self.drafts[window]
            .defined
            .get(&name.to_ascii_lowercase())
            .copied()
    }

    pub(super) fn mention_definition(&self, span: Span, definition: Span) {
        self.log
            .mention(span, Target::Definition(self.log.place(definition)));
    }

    pub(super) fn mention_material(&self, token: &Token) {
        self.log.mention(token.span, Target::Material(token.name()));
    }

    /// Looks `NAME` or `WINDOW::NAME` up from a window. As in `idWindow::GetWinVarByName`, the
    /// first form parts the variable from its expression.
    pub(super) fn find(&mut self, from: usize, name: &str, span: Span) -> Option<Found> {
        let (owner, own_name) = match name.split_once("::") {
            Some((window, own_name)) => (self.window_named(window), own_name),
            None => (Some(from), name),
        };
        let Some(window) = owner else {
            let (window, _) = name.split_once("::")?;
            self.unknown_window(window, &name[window.len()..], span);
            return None;
        };
        let variable = if let Some(field) = Field::from_name(own_name) {
            self.mention_definition(span, self.drafts[window].definition.name.span);
            self.model.windows[window].field(field)
        } else if let Some(defined) = self.defined(window, own_name) {
            self.mention_definition(span, defined.span);
            defined.variable
        } else {
            self.unknown_variable(window, &name[..name.len() - own_name.len()], own_name, span);
            return None;
        };
        if own_name == name {
            self.frozen.entry(variable).or_insert(span);
        }
        Some(Found { window, variable })
    }

    /// `rest` is what follows the window's name in its token.
    pub(super) fn unknown_window(&self, name: &str, rest: &str, span: Span) {
        if self.log.has_room() {
            let known = self.gui.windows.iter().map(|window| window.name.as_str());
            let suggestion = closest(name, known).map(|window| format!("{window}{rest}"));
            self.log.trap(TrapKind::UnknownName(suggestion), span, None);
        }
    }

    fn unknown_variable(&self, window: usize, prefix: &str, name: &str, span: Span) {
        let row = keywords::find(name, self.context.dialect());
        let is_left_out = row.is_some_and(|(row, _)| matches!(row.key, Key::Unshown | Key::Inert))
            || self.drafts[window].definition.head.key != Key::Window
            || self
                .log
                .unknown_words
                .borrow()
                .contains(&name.to_ascii_lowercase());
        if self.log.has_room() && !is_left_out {
            let own = self.gui.windows[window]
                .variables
                .iter()
                .map(String::as_str);
            let known = Field::ALL.iter().map(|field| field.name()).chain(own);
            let suggestion = closest(name, known).map(|name| format!("{prefix}{name}"));
            self.log.trap(TrapKind::UnknownName(suggestion), span, None);
        }
    }

    /// Parts the variables that their own window names from their expressions.
    pub(super) fn freeze(&mut self) {
        for assignment in self.drafts.iter().flat_map(|draft| &draft.assignments) {
            let Some(&cause) = self.frozen.get(&assignment.variable) else {
                continue;
            };
            self.model.start.is_live[assignment.variable.0] = false;
            let mut nodes = assignment
                .parts
                .iter()
                .flat_map(|part| &self.nodes[part.nodes()]);
            if let Some(moving) =
                nodes.find(|node| matches!(node.kind, NodeKind::Time | NodeKind::Name(_)))
            {
                self.log
                    .trap(TrapKind::FrozenVariable, moving.span, Some(cause));
            }
        }
    }
}
