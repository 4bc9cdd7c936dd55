//! Resolves the names in scripts. Those that never run are resolved too, since naming a variable
//! has an effect of its own.

use glam::Vec2;

use super::names::{Found, state_name};
use super::{DESKTOP, Lowering};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::gui::TrapKind;
use crate::gui::keywords::Key;
use crate::gui::lexer::Token;
use crate::gui::model::{Field, Operand, Step, TimedScript, Transition, VariableId};
use crate::gui::tree::Command;
use crate::gui::value::{Type, Value};
use crate::syntax::{leading_float, leading_integer};

impl Lowering<'_> {
    pub(super) fn lower_scripts(&mut self, window: usize) {
        let mut previous_time = 0i32;
        for event in std::mem::take(&mut self.drafts[window].events) {
            let observed = self.observed.len();
            let steps = self.script(window, event.script);
            let model = &mut self.model.windows[window];
            match (event.head.key, event.word) {
                (Key::OnTime, Some(time)) => {
                    let mut milliseconds = leading_integer(&time.bytes());
                    // Quake 4 counts `+N` from the script before.
                    if time.text.starts_with('+') {
                        milliseconds = milliseconds.saturating_add(previous_time);
                    }
                    previous_time = milliseconds;
                    model.last_time = model.last_time.max(milliseconds);
                    model.on_time.push(TimedScript {
                        milliseconds,
                        steps,
                    });
                }
                (Key::OnEvent, _) => model.on_event.extend(steps),
                _ => self.observed.truncate(observed),
            }
        }
    }

    fn script(&mut self, window: usize, script: &[Command]) -> Vec<Step> {
        let mut steps = Vec::new();
        for command in script {
            steps.extend(self.command(window, command));
        }
        steps
    }

    fn command(&mut self, window: usize, command: &Command) -> Option<Step> {
        match command {
            Command::If {
                condition,
                then,
                otherwise,
            } => {
                if !self.model.windows[window].computes {
                    self.log.trap(TrapKind::DeadIf, condition.span, None);
                }
                let condition = *self.conditions.get(&condition.root)?;
                self.observed.push(condition);
                Some(Step::If {
                    condition,
                    then: self.script(window, then),
                    otherwise: self.script(window, otherwise),
                })
            }
            Command::Call { head, words } => match (head.key, &words[..]) {
                (Key::Set, [target, value, ..]) => self.set(window, target, value),
                (Key::Transition, _) => self.transition(window, words),
                (Key::ResetTime, _) => Some(self.reset_time(window, words)),
                (Key::EvalRegs, _) => Some(Step::Evaluate),
                _ => None,
            },
        }
    }

    fn set(&mut self, window: usize, target: &Token, value: &Token) -> Option<Step> {
        // This one sends a command to the game.
        if target.content().eq_ignore_ascii_case("cmd") {
            return None;
        }
        let operand = self.operand(window, value);
        let variable = match state_name(target.content()) {
            Some(name) => self.state_variable(name),
            None => {
                let found = self.find(window, target.content(), target.span)?;
                if found.variable == self.model.windows[found.window].field(Field::Background)
                    && matches!(operand, Operand::Constant(_))
                {
                    self.mention_material(value);
                }
                found.variable
            }
        };
        self.sources.entry(variable).or_default().push(operand);
        Some(Step::Set(variable, operand))
    }

    fn operand(&mut self, window: usize, token: &Token) -> Operand {
        if let Some(name) = state_name(token.content()) {
            return Operand::Variable(self.copy_of_state(name, window));
        }
        if let Some(name) = token.content().strip_prefix('$') {
            if let Some(name) = state_name(name) {
                return Operand::Variable(self.copy_of_state(name, DESKTOP));
            }
            if let Some(found) = self.find(DESKTOP, name, token.span) {
                self.observed.push(found.variable);
                return Operand::Variable(found.variable);
            }
        }
        Operand::Constant(self.text(token))
    }

    fn transition(&mut self, window: usize, words: &[Token]) -> Option<Step> {
        let [name, from, to, time, shares @ ..] = words else {
            return None;
        };
        let target = match state_name(name.content()) {
            Some(_) => None,
            None => Some(self.find(window, name.content(), name.span)?),
        };
        let can_move = |found: &Found| {
            matches!(
                self.model.variables[found.variable.0].ty,
                Type::Float | Type::Vec4
            )
        };
        let Some(target) = target.filter(can_move) else {
            let message = format!("{} cannot have a transition", quote(name.content()));
            let error = Diagnostic::new(Code::BadArgument, message)
                .note("only a `rect`, a colour, `rotate`, `textscale` or a `float` can");
            self.log.report_at(name.span, error);
            return None;
        };
        let share = |index: usize| {
            shares
                .get(index)
                .and_then(|it| leading_float(&it.bytes()))
                .unwrap_or(0.0)
        };
        Some(Step::Transition(Transition {
            variable: target.variable,
            from: self.end_of_transition(window, from, target),
            to: self.end_of_transition(window, to, target),
            milliseconds: leading_integer(&time.bytes()),
            acceleration: share(0),
            deceleration: share(1),
        }))
    }

    /// A `$VARIABLE` is read now, once.
    fn end_of_transition(&mut self, window: usize, token: &Token, target: Found) -> [f32; 4] {
        let named = match token.content().strip_prefix('$') {
            Some(name) if state_name(name).is_none() => self.find(window, name, token.span),
            _ => None,
        };
        let Some(source) = named else {
            let text = self.text(token);
            return self.model.texts.read_numbers(text, [0.0; 4]);
        };
        let value = self.start_value(source.variable);
        let is_rect = source.variable == self.model.windows[source.window].field(Field::Rect);
        if !is_rect || source.window == DESKTOP || target.window == DESKTOP {
            return self.model.texts.read_numbers(value, [0.0; 4]);
        }
        let [x, y, width, height] = value.numbers();
        let offset = self.origin(source.window) - self.origin(target.window);
        [x + offset.x, y + offset.y, width, height]
    }

    fn start_value(&self, variable: VariableId) -> Value {
        self.model.start.values[variable.0]
    }

    /// The sum of the whole corners of a window's ancestors, as in `idWindow::ClientToScreen`.
    fn origin(&self, window: usize) -> Vec2 {
        let windows = &self.model.windows;
        let ancestors = std::iter::successors(windows[window].parent, |&it| windows[it].parent);
        let corner = |it: usize| {
            Vec2::from_slice(&self.start_value(windows[it].field(Field::Rect)).numbers()).trunc()
        };
        ancestors.map(corner).sum()
    }

    fn reset_time(&mut self, own: usize, words: &[Token]) -> Step {
        let mut window = own;
        if let [name, _, ..] = words {
            match self.window_named(name.content()) {
                Some(named) => {
                    self.mention_definition(name.span, self.drafts[named].definition.name.span);
                    if self.model.windows[named].is_full {
                        window = named;
                    } else {
                        self.log.trap(TrapKind::WrongClock, name.span, None);
                    }
                }
                None => self.unknown_window(name.content(), "", name.span),
            }
        }
        let time = words.get(1).or(words.first());
        Step::ResetTime {
            window,
            milliseconds: time.map_or(0, |time| leading_integer(&time.bytes())),
        }
    }
}
