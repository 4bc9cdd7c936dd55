//! Makes one register program of each window's expressions, and finds what follows the time.

use super::Lowering;
use super::names::state_name;
use crate::diagnostic::Span;
use crate::expr::{self, Operator, VariableProgram};
use crate::gui::TrapKind;
use crate::gui::lexer::{Kind, Token};
use crate::gui::model::{Binding, Operand, VariableId};
use crate::gui::tree::{Expr, NodeKind};
use crate::gui::value::Value;
use crate::limits;
use crate::preprocess::{Checked, Language};

const ZERO: expr::Value = expr::Value::ZERO;

/// What the engine's first register holds. It is meant for the time, but `ExpressionTemporary`
/// hands it out again unless a constant has come first.
#[derive(Clone, Copy)]
enum FirstRegister {
    Free,
    Time,
    Taken(expr::Value, Span),
}

struct Assembly {
    program: VariableProgram,
    loads: Vec<Operand>,
    first_register: FirstRegister,
}

impl Assembly {
    /// `x / 0` is `x`.
    fn divide(&mut self, left: expr::Value, right: expr::Value) -> expr::Value {
        let is_zero = self.program.binary(Operator::Equal, right, ZERO);
        let divisor = self.program.binary(Operator::Add, right, is_zero);
        self.program.binary(Operator::Divide, left, divisor)
    }

    /// `value` if comparing the condition with 0 holds, and else 0.
    fn only_if(
        &mut self,
        condition: expr::Value,
        comparison: Operator,
        value: expr::Value,
    ) -> expr::Value {
        let holds = self.program.binary(comparison, condition, ZERO);
        self.program.binary(Operator::Multiply, holds, value)
    }
}

impl Lowering<'_> {
    pub(super) fn lower_expressions(&mut self, window: usize) -> Checked<()> {
        let assignments = std::mem::take(&mut self.drafts[window].assignments);
        let parts = assignments.iter().flat_map(|it| &it.parts);
        let nodes = parts.flat_map(|part| &self.nodes[part.nodes()]);
        let mut operations = nodes
            .clone()
            .filter(|node| !matches!(node.kind, NodeKind::Number(_)));
        if let Some(excess) = operations.nth(limits::EXPRESSION_SLOTS) {
            return Err(self.log.over_limit(
                excess.span,
                limits::EXPRESSION_SLOTS,
                "operations in one window",
            ));
        }
        let names = nodes.filter(|node| matches!(node.kind, NodeKind::Name(_)));
        let mut assembly = Assembly {
            program: VariableProgram::new(1 + names.count()),
            loads: Vec::new(),
            first_register: FirstRegister::Free,
        };
        for assignment in &assignments {
            let mut results = [ZERO; 4];
            for (result, part) in results.iter_mut().zip(&assignment.parts) {
                *result = self.expression(window, *part, &mut assembly);
            }
            self.model.windows[window].bindings.push(Binding {
                variable: assignment.variable,
                results,
            });
        }
        self.model.windows[window].program = assembly.program;
        self.model.windows[window].loads = assembly.loads;
        self.drafts[window].assignments = assignments;
        Ok(())
    }

    fn expression(
        &mut self,
        window: usize,
        expression: Expr,
        assembly: &mut Assembly,
    ) -> expr::Value {
        let mut stack = Vec::new();
        for node in &self.nodes[expression.nodes()] {
            let mut pop = || stack.pop().unwrap_or(ZERO);
            let result = match &node.kind {
                NodeKind::Number(number) => expr::Value::Constant(*number),
                NodeKind::Time => self.time(window, node.span, assembly.first_register),
                NodeKind::Name(name) => {
                    assembly.loads.push(self.load(window, name));
                    VariableProgram::variable(assembly.loads.len())
                }
                NodeKind::Lookup(table) => {
                    let index = pop();
                    table
                        .as_ref()
                        .map_or(ZERO, |table| assembly.program.lookup(table, index))
                }
                NodeKind::Binary(operator) => {
                    let right = pop();
                    match operator {
                        Operator::Divide => assembly.divide(pop(), right),
                        _ => assembly.program.binary(*operator, pop(), right),
                    }
                }
                NodeKind::Conditional(last) => {
                    let otherwise = self.else_value(*last, pop());
                    let then = pop();
                    let condition = pop();
                    let then = assembly.only_if(condition, Operator::NotEqual, then);
                    let otherwise = assembly.only_if(condition, Operator::Equal, otherwise);
                    assembly.program.binary(Operator::Add, then, otherwise)
                }
            };
            if matches!(assembly.first_register, FirstRegister::Free) {
                assembly.first_register = match node.kind {
                    NodeKind::Time => FirstRegister::Free,
                    NodeKind::Number(_) => FirstRegister::Time,
                    _ => FirstRegister::Taken(result, node.span),
                };
            }
            stack.push(result);
        }
        stack.pop().unwrap_or(ZERO)
    }

    fn time(&self, window: usize, span: Span, first_register: FirstRegister) -> expr::Value {
        if let FirstRegister::Taken(value, cause) = first_register {
            self.log.trap(TrapKind::ReplacedTime, span, Some(cause));
            return value;
        }
        if !self.model.windows[window].computes {
            self.log.trap(TrapKind::StillTime, span, None);
        }
        VariableProgram::variable(0)
    }

    /// The engine chooses before it works out what follows the `:`.
    fn else_value(&self, last: Expr, value: expr::Value) -> expr::Value {
        if matches!(
            self.nodes[last.root].kind,
            NodeKind::Number(_) | NodeKind::Time
        ) {
            return value;
        }
        self.log.trap(TrapKind::LostElse, last.span, None);
        ZERO
    }

    fn load(&mut self, window: usize, token: &Token) -> Operand {
        let nothing = Operand::Constant(Value::EMPTY);
        let name = token.content();
        if let Some(name) = state_name(name) {
            return Operand::Variable(self.copy_of_state(name, window));
        }
        if token.kind == Kind::String
            && let Ok(number) = name.trim().parse::<f32>()
        {
            if number != 0.0 {
                self.log.trap(TrapKind::QuotedNumber, token.span, None);
            }
            return nothing;
        }
        if let Some(defined) = self.defined(window, name)
            && defined.span.start < token.span.start
        {
            // It does not even take its first value.
            self.model.start.is_live[defined.variable.0] = false;
            if !defined.is_zero {
                self.log
                    .trap(TrapKind::ZeroedVariable, defined.span, Some(token.span));
            }
        }
        self.find(window, name, token.span)
            .map_or(nothing, |found| Operand::Variable(found.variable))
    }

    /// Marks the variables that follow the time, and finds whether it leaves a trace in any other.
    pub(super) fn trace_time(&mut self) {
        let model = &mut self.model;
        // Those that are read before the window that has them evaluates.
        let mut read_early: Vec<VariableId> = Vec::new();
        for (window, draft) in model.windows.iter().zip(&self.drafts) {
            let mut loads = window.loads.iter();
            for assignment in &draft.assignments {
                let mut follows_time = false;
                for node in assignment
                    .parts
                    .iter()
                    .flat_map(|part| &self.nodes[part.nodes()])
                {
                    follows_time |= matches!(node.kind, NodeKind::Time);
                    if matches!(node.kind, NodeKind::Name(_))
                        && let Some(&Operand::Variable(read)) = loads.next()
                    {
                        follows_time |= model.variables[read.0].follows_time;
                        if read.0 >= window.first_variable.0 {
                            read_early.push(read);
                            // A variable can count ticks by reading itself.
                            model.is_animated |= model.variables[read.0].state.is_none();
                        }
                    }
                }
                follows_time &= model.start.is_live[assignment.variable.0];
                model.variables[assignment.variable.0].follows_time |= follows_time;
                model.is_animated |= follows_time && window.computes;
            }
        }
        let mut remembered = read_early.iter().chain(&self.observed);
        model.remembers_time = remembered.any(|read| model.variables[read.0].follows_time);
    }
}
