//! Statements.
//!
//! Invariant: each turn of each loop takes one from a budget that the whole invocation shares, and
//! the loop ends when there is none left.

use glsl_lang::ast::{
    self, CaseLabelData, ConditionData, ExprData, ForInitStatementData, IterationStatementData,
    JumpStatementData, SelectionRestStatementData, StatementData,
};

use super::Rewriter;
use crate::glsl::builtins::safe_name;
use crate::glsl::constant;
use crate::glsl::failure::{Checked, error, unsupported};
use crate::glsl::text::Text;
use crate::glsl::types::Type;
use crate::limits;
use crate::shader::ShaderStage;

/// The global that holds the turns that are left.
pub(in crate::glsl) const LOOP_BUDGET: &str = "idmtr_loop_budget";

impl Rewriter<'_> {
    /// Statements that share a scope, without braces.
    pub(super) fn statements(&mut self, statements: &[ast::Statement]) -> Checked<Text> {
        let mut text = Text::default();
        self.scopes.enter();
        for statement in statements {
            text.push(self.nested(statement, |this| this.statement(statement))?);
        }
        self.scopes.leave();
        Ok(text)
    }

    /// The body of a branch or a loop, in braces.
    fn body(&mut self, body: &ast::Statement) -> Checked<Text> {
        let statements = match &body.content {
            StatementData::Compound(compound) => &compound.statement_list,
            _ => std::slice::from_ref(body),
        };
        Ok(Text::from("{\n")
            .then(self.statements(statements)?)
            .then("}\n"))
    }

    fn optional(&mut self, expression: Option<&ast::Expr>) -> Checked<Text> {
        expression.map_or(Ok(Text::default()), |it| self.expression(it))
    }

    fn statement(&mut self, statement: &ast::Statement) -> Checked<Text> {
        Ok(match &statement.content {
            StatementData::Declaration(declaration) => self.local(declaration)?,
            StatementData::Expression(expression) => match &expression.0 {
                Some(expression) => self.expression_statement(expression)?,
                None => ";\n".into(),
            },
            StatementData::Compound(_) => self.body(statement)?,
            StatementData::Selection(selection) => {
                let head = Text::from("if (")
                    .then(self.expression(&selection.cond)?)
                    .then(") ");
                match &selection.rest.content {
                    SelectionRestStatementData::Statement(then) => head.then(self.body(then)?),
                    SelectionRestStatementData::Else(then, otherwise) => head
                        .then(self.body(then)?)
                        .then("else ")
                        .then(self.body(otherwise)?),
                }
            }
            StatementData::Switch(switch) => {
                // naga wants the labels to have the type of the value, and opens no scope.
                let head = Text::from("{ switch (int(").then(self.expression(&switch.head)?);
                head.then(")) {\n")
                    .then(self.statements(&switch.body)?)
                    .then("} }\n")
            }
            StatementData::CaseLabel(label) => match &label.content {
                CaseLabelData::Def => "default:\n".into(),
                CaseLabelData::Case(value) => match constant::evaluate(value, &self.scopes) {
                    Some(value) => format!("case {value}:\n").into(),
                    None => {
                        return Err(error(
                            self.parsed.place(value),
                            "expected an integer constant",
                        ));
                    }
                },
            },
            StatementData::Iteration(iteration) => {
                self.scopes.enter();
                let text = self.iteration(iteration)?;
                self.scopes.leave();
                text
            }
            StatementData::Jump(jump) => self.jump(jump)?,
        })
    }

    /// The type of a variable, or of a part of one.
    fn type_of(&self, target: &ast::Expr, depth: usize) -> Option<Type> {
        let depth = depth.checked_sub(1)?;
        match &target.content {
            ExprData::Variable(name) => Some(self.scopes.variable(name.as_str())?.ty.clone()),
            ExprData::Bracket(whole, _) => self.type_of(whole, depth)?.element(),
            ExprData::Dot(whole, field) => self
                .type_of(whole, depth)?
                .field(&safe_name(field.as_str())),
            _ => None,
        }
    }

    /// naga lets `color.rgb = texel` pass, so the value goes through a variable of the right type.
    fn expression_statement(&mut self, expression: &ast::Expr) -> Checked<Text> {
        if let ExprData::Assignment(target, operator, value) = &expression.content
            && **operator == ast::AssignmentOpData::Equal
            && let ExprData::Dot(..) = target.content
            && let Some(ty @ Type::Vector(_, 2..=4)) = self.type_of(target, limits::GLSL_NESTING)
        {
            let target = self.target(target)?;
            let first = Text::from(format!("{{ {ty} idmtr_value = ")).then(self.expression(value)?);
            return Ok(first.then("; ").then(target).then(" = idmtr_value; }\n"));
        }
        Ok(self.expression(expression)?.then(";\n"))
    }

    fn jump(&mut self, jump: &ast::JumpStatement) -> Checked<Text> {
        Ok(match &jump.content {
            JumpStatementData::Continue => "continue;\n".into(),
            JumpStatementData::Break => "break;\n".into(),
            JumpStatementData::Discard if self.unit.stage == ShaderStage::Vertex => {
                return Err(error(
                    self.parsed.place(jump),
                    "only a fragment shader can `discard`",
                ));
            }
            JumpStatementData::Discard => "discard;\n".into(),
            JumpStatementData::Return(value) => {
                self.returns += 1;
                let written = self.optional(value.as_deref())?;
                if value.is_some() && self.result.is_value() {
                    // naga converts integers in an assignment, and not in a `return`.
                    let assignment = Text::from(format!("{{ {} idmtr_result = ", self.result));
                    assignment.then(written).then("; return idmtr_result; }\n")
                } else {
                    Text::from("return ").then(written).then(";\n")
                }
            }
        })
    }

    fn condition(&mut self, condition: Option<&ast::Condition>) -> Checked<Text> {
        let Some(condition) = condition else {
            return Ok(Text::default());
        };
        match &condition.content {
            ConditionData::Expr(expression) => self.expression(expression),
            ConditionData::Assignment(..) => Err(unsupported(
                self.parsed.place(condition),
                "a declaration in a condition",
            )),
        }
    }

    /// Every loop is written as a `for`.
    fn iteration(&mut self, iteration: &ast::IterationStatement) -> Checked<Text> {
        let mut start = Text::default();
        let mut step = Text::default();
        let (condition, body) = match &iteration.content {
            IterationStatementData::While(condition, body) => {
                (self.condition(Some(condition))?, body)
            }
            IterationStatementData::DoWhile(body, condition) => {
                start.push("bool idmtr_is_first = true;\n");
                step.push("idmtr_is_first = false");
                (
                    Text::from("idmtr_is_first ? true : ").then(self.expression(condition)?),
                    body,
                )
            }
            IterationStatementData::For(first, rest, body) => {
                start = match &first.content {
                    ForInitStatementData::Expression(first) => {
                        self.optional(first.as_ref())?.then(";\n")
                    }
                    ForInitStatementData::Declaration(first) => self.local(first)?,
                };
                step = self.optional(rest.post_expr.as_deref())?;
                (self.condition(rest.condition.as_ref())?, body)
            }
        };
        let head = Text::from("for (; ")
            .then(condition)
            .then("; ")
            .then(step)
            .then(") {\n");
        let count_turn = format!("if ({LOOP_BUDGET} <= 0) break;\n{LOOP_BUDGET} -= 1;\n");
        let body = self.body(body)?;
        Ok(Text::from("{\n")
            .then(start)
            .then(head)
            .then(count_turn)
            .then(body)
            .then("}\n}\n"))
    }
}
