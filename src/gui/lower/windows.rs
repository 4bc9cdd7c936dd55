//! Makes the windows and their variables, and gathers their expressions and scripts.

use foldhash::HashMap;
use glam::Vec2;

use super::names::state_name;
use super::{Assignment, DESKTOP, Defined, Draft, Event, Lowering};
use crate::diagnostic::Span;
use crate::gui::keywords::Key;
use crate::gui::lexer::Token;
use crate::gui::model::{Field, VariableId, WindowModel};
use crate::gui::tree::{Argument, Command, Expr, Item, NodeKind, WindowDef};
use crate::gui::value::Value;
use crate::gui::{TrapKind, Window};
use crate::preprocess::Language;
use crate::syntax::leading_integer;

fn expressions(arguments: &[Argument]) -> Vec<Expr> {
    let expression = |argument: &Argument| match argument {
        Argument::Expr(expression) => Some(*expression),
        Argument::Word(_) => None,
    };
    arguments.iter().filter_map(expression).collect()
}

impl<'a> Lowering<'a> {
    pub(super) fn add_window(&mut self, definition: &'a WindowDef, parent: Option<usize>) {
        let index = self.drafts.len();
        let name = &definition.name;
        self.window_names
            .entry(name.content().to_ascii_lowercase())
            .or_insert(index);
        self.gui.windows.push(Window {
            name: name.name(),
            depth: parent.map_or(0, |parent| self.gui.windows[parent].depth + 1),
            place: self.log.place(name.span),
            extent: self.log.place(Span {
                end: definition.end,
                ..definition.head.span
            }),
            variables: Vec::new(),
        });
        self.model.windows.push(WindowModel {
            parent,
            first_variable: VariableId(self.model.variables.len()),
            is_full: parent.is_none() || definition.head.key != Key::Window,
            ..WindowModel::default()
        });
        self.drafts.push(Draft {
            definition,
            assignments: Vec::new(),
            events: Vec::new(),
            defined: HashMap::default(),
            font: None,
        });
        for field in Field::ALL {
            self.add_variable(field.default_value());
        }
        for item in &definition.items {
            self.add_item(index, item);
        }
        self.close_window(index);
    }

    fn close_window(&mut self, index: usize) {
        self.closing_order.push(index);
        let parts = self.drafts[index]
            .assignments
            .iter()
            .flat_map(|it| &it.parts);
        let mut nodes = parts.flat_map(|part| &self.nodes[part.nodes()]);
        let window = &mut self.model.windows[index];
        window.computes =
            nodes.any(|node| !matches!(node.kind, NodeKind::Number(_) | NodeKind::Time));
        window.is_full |=
            window.computes || !window.children.is_empty() || !self.drafts[index].events.is_empty();
        if !window.is_full
            && let Some(parent) = window.parent
        {
            let copies = std::mem::take(&mut window.copies);
            self.model.windows[parent].copies.extend(copies);
        }
        self.find_repeated_children(index);
    }

    fn find_repeated_children(&self, index: usize) {
        let name_of = |window: usize| &self.drafts[window].definition.name;
        let mut taken = HashMap::default();
        taken.insert(
            name_of(index).content().to_ascii_lowercase(),
            name_of(index).span,
        );
        for &child in &self.model.windows[index].children {
            let name = name_of(child);
            let key = name.content().to_ascii_lowercase();
            if let Some(&first) = taken.get(&key) {
                self.log
                    .trap(TrapKind::RepeatedWindow, name.span, Some(first));
            } else if self.model.windows[child].is_full {
                taken.insert(key, name.span);
            }
        }
    }

    /// Looks for a turned window with a plain child that has later siblings.
    pub(super) fn find_lost_turns(&self) {
        let is_turned = |window: &WindowModel| {
            let rotate = window.field(Field::Rotate);
            self.model.start.values[rotate.0] != Value::Float(0.0)
                || self.model.variables[rotate.0].follows_time
                || window.style.shear != Vec2::ZERO
        };
        let windows = &self.model.windows;
        for window in windows.iter().filter(|window| is_turned(window)) {
            let mut children = window.children.iter().copied();
            if let Some(plain) = children.find(|&child| !windows[child].is_full)
                && let Some(later) = children.find(|&child| !is_turned(&windows[child]))
            {
                let span = |window: usize| self.drafts[window].definition.name.span;
                self.log
                    .trap(TrapKind::LostTurn, span(later), Some(span(plain)));
            }
        }
    }

    fn add_item(&mut self, index: usize, item: &'a Item) {
        match item {
            Item::Window(child) => {
                self.model.windows[index].children.push(self.drafts.len());
                self.add_window(child, Some(index));
            }
            Item::Property { head, arguments } => self.add_property(index, head.key, arguments),
            Item::Event { head, word, script } => {
                self.add_conditions(index, script);
                self.drafts[index].events.push(Event {
                    head: *head,
                    word: word.as_ref(),
                    script,
                });
            }
        }
    }

    fn add_conditions(&mut self, index: usize, script: &[Command]) {
        for command in script {
            if let Command::If {
                condition,
                then,
                otherwise,
            } = command
            {
                let variable = self.add_variable(Value::Bool(false));
                self.conditions.insert(condition.root, variable);
                self.drafts[index].assignments.push(Assignment {
                    variable,
                    parts: vec![*condition],
                });
                self.add_conditions(index, then);
                self.add_conditions(index, otherwise);
            }
        }
    }

    fn add_property(&mut self, index: usize, key: Key, arguments: &'a [Argument]) {
        let parts = expressions(arguments);
        match (key, arguments) {
            (Key::Field(field), [Argument::Word(word)]) => self.set_field(index, field, word),
            (Key::Field(field), _) => {
                let variable = self.model.windows[index].field(field);
                self.drafts[index]
                    .assignments
                    .push(Assignment { variable, parts });
            }
            (Key::Setting(setting), _) => {
                let number = |part: usize| match parts.get(part).map(|it| &self.nodes[it.root].kind)
                {
                    Some(&NodeKind::Number(number)) => number,
                    _ => 0.0,
                };
                self.model.windows[index]
                    .style
                    .set(setting, Vec2::new(number(0), number(1)));
            }
            (Key::Font, [Argument::Word(name)]) => self.drafts[index].font = Some(name),
            (Key::Float, [Argument::Word(name), ..]) => {
                self.define(index, name, Value::Float(0.0), parts)
            }
            (Key::Vec4, [Argument::Word(name), ..]) => {
                self.define(DESKTOP, name, Value::Vec4([0.0; 4]), parts)
            }
            _ => {}
        }
    }

    fn set_field(&mut self, index: usize, field: Field, word: &Token) {
        let variable = self.model.windows[index].field(field);
        if field == Field::NoTime {
            self.model.start.values[variable.0] = Value::Bool(leading_integer(&word.bytes()) != 0);
        } else if let Some(name) = state_name(word.content()) {
            self.bind(variable, name, index);
        } else {
            self.model.start.values[variable.0] = self.text(word);
            if field == Field::Background {
                self.mention_material(word);
            }
        }
    }

    fn define(&mut self, index: usize, name: &Token, value: Value, parts: Vec<Expr>) {
        let variable = self.add_variable(value);
        let mut nodes = parts.iter().flat_map(|part| &self.nodes[part.nodes()]);
        let is_zero = nodes.all(|node| matches!(node.kind, NodeKind::Number(0.0)));
        let draft = &mut self.drafts[index];
        let defined = Defined {
            is_zero,
            variable,
            span: name.span,
        };
        draft
            .defined
            .entry(name.content().to_ascii_lowercase())
            .or_insert(defined);
        draft.assignments.push(Assignment { variable, parts });
        self.gui.windows[index].variables.push(name.name());
    }
}
