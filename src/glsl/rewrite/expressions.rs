//! Expressions. Each operation is written in brackets, so precedence is the tree's.

use glsl_lang::ast::{
    self, AssignmentOpData, BinaryOpData, ExprData, FunIdentifierData, UnaryOpData,
};
use glsl_lang::transpiler::glsl::{
    FormattingState, show_assignment_op, show_binary_op, show_unary_op,
};

use super::Rewriter;
use super::functions::Call;
use super::scope::{Access, Variable};
use crate::glsl::builtins::{self, Polyfill, safe_name};
use crate::glsl::failure::{Checked, cannot_find, error, over_limit, unsupported};
use crate::glsl::text::Text;
use crate::glsl::types::Type;
use crate::glsl::{FRAG_COORD, link};
use crate::shader::ShaderStage;

/// How deep within indices a variable may change. naga reads the target of `+=` and an `out`
/// argument twice, so each level doubles its work.
const EFFECT_INDEX_DEPTH: usize = 4;

/// An operator as `glsl-lang` spells it.
fn spelling(
    show: impl FnOnce(&mut String, &mut FormattingState<'_>) -> std::fmt::Result,
) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = show(&mut text, &mut FormattingState::default());
    text
}

fn infix(left: Text, operator: &str, right: Text) -> Text {
    Text::from("(")
        .then(left)
        .then(format!(" {operator} "))
        .then(right)
        .then(")")
}

/// The variable that an assignment to an expression changes a part of.
fn root_of(mut target: &ast::Expr) -> Option<&ast::Identifier> {
    loop {
        target = match &target.content {
            ExprData::Variable(name) => return Some(name),
            ExprData::Dot(whole, _) | ExprData::Bracket(whole, _) => whole,
            _ => return None,
        };
    }
}

impl Rewriter<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Checked<Text> {
        self.nested(expression, |this| this.operation(expression))
    }

    fn operation(&mut self, expression: &ast::Expr) -> Checked<Text> {
        Ok(match &expression.content {
            ExprData::Variable(name) => {
                let variable = self.variable(name)?;
                Self::require_value(&variable.ty, self.parsed.place(name))?;
                variable.written.into()
            }
            &ExprData::IntConst(value) if value < 0 => {
                format!("int({}u)", value.cast_unsigned()).into()
            }
            ExprData::IntConst(value) => value.to_string().into(),
            ExprData::UIntConst(value) => format!("{value}u").into(),
            ExprData::BoolConst(value) => value.to_string().into(),
            // naga has no literal for infinity.
            ExprData::FloatConst(value) => format!("{:?}", value.min(f32::MAX)).into(),
            ExprData::DoubleConst(_) => {
                return Err(unsupported(self.parsed.place(expression), "a `double`"));
            }
            ExprData::Unary(operator, operand) => {
                let operand = match operator.content {
                    UnaryOpData::Inc | UnaryOpData::Dec => self.target(operand)?,
                    UnaryOpData::Add => return self.expression(operand),
                    _ => self.expression(operand)?,
                };
                let operator = spelling(|text, state| show_unary_op(text, operator, state));
                Text::from(format!("({operator}")).then(operand).then(")")
            }
            ExprData::Binary(operator, left, right) => self.binary(operator, left, right)?,
            ExprData::Ternary(condition, then, otherwise) => {
                let choice = self
                    .expression(condition)?
                    .then(" ? ")
                    .then(self.expression(then)?);
                infix(choice, ":", self.expression(otherwise)?)
            }
            ExprData::Assignment(target, operator, value)
                if **operator == AssignmentOpData::Mod =>
            {
                let target = self.target(target)?;
                let divisor = self.expression(value)?;
                infix(target.clone(), "=", self.remainder(target, divisor))
            }
            ExprData::Assignment(target, operator, value) => {
                let operator = spelling(|text, state| show_assignment_op(text, operator, state));
                infix(self.target(target)?, &operator, self.expression(value)?)
            }
            ExprData::Bracket(array, index) => {
                self.note_tex_coord(array, index);
                let array = self.expression(array)?;
                self.index_depth += 1;
                let index = self.expression(index)?;
                self.index_depth -= 1;
                array.then("[").then(index).then("]")
            }
            ExprData::FunCall(callee, arguments) => self.call(callee, arguments)?,
            ExprData::Dot(whole, field) => self
                .expression(whole)?
                .then(".")
                .then(safe_name(field.as_str())),
            ExprData::PostInc(target) => self.target(target)?.then("++"),
            ExprData::PostDec(target) => self.target(target)?.then("--"),
            ExprData::Comma(first, second) => {
                infix(self.expression(first)?, ",", self.expression(second)?)
            }
        })
    }

    fn variable(&mut self, identifier: &ast::Identifier) -> Checked<Variable> {
        let name = identifier.as_str();
        let place = self.parsed.place(identifier);
        let Some(variable) = self.scopes.variable(name) else {
            if builtins::UNSUPPORTED_VARIABLES.contains(&name)
                || (self.is_legacy && super::legacy::UNSUPPORTED.contains(&name))
            {
                return Err(unsupported(place, &format!("`{name}`")));
            }
            return Err(cannot_find(place, "variable", name, self.scopes.names()));
        };
        if self.scopes.is_global(name) {
            self.unit.used.insert(name.to_owned());
        }
        Ok(variable.clone())
    }

    fn note_effect<T: ast::NodeContent>(&mut self, node: &ast::Node<T>) -> Checked<()> {
        self.effects += 1;
        if self.index_depth > EFFECT_INDEX_DEPTH {
            let what = "indices within indices around an assignment or a call";
            return Err(over_limit(
                self.parsed.place(node),
                EFFECT_INDEX_DEPTH,
                what,
            ));
        }
        Ok(())
    }

    /// An expression that is assigned to.
    pub(super) fn target(&mut self, target: &ast::Expr) -> Checked<Text> {
        self.note_effect(target)?;
        let place = self.parsed.place(target);
        let Some(root) = root_of(target) else {
            return Err(error(place, "cannot assign to this expression"));
        };
        let kind = match self.variable(root)?.access {
            Access::Writable => return self.expression(target),
            Access::Constant(_) => "a constant",
            Access::Uniform => "a uniform",
            Access::Input => "an input",
        };
        Err(error(
            place,
            format!("cannot assign to `{}`, which is {kind}", root.as_str()),
        ))
    }

    fn binary(
        &mut self,
        operator: &ast::BinaryOp,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Text> {
        if **operator == BinaryOpData::Mult && self.is_fixed_transform(left, right) {
            return Ok(self.fixed_transform());
        }
        let left = self.expression(left)?;
        let effects_before = self.effects;
        let right = self.expression(right)?;
        // naga evaluates both sides of `&&` and `||`, and only one of `?:`.
        let has_effects = self.effects > effects_before;
        Ok(match operator.content {
            BinaryOpData::And if has_effects => infix(left, "?", right.then(" : false")),
            BinaryOpData::Or if has_effects => infix(left, "? true :", right),
            BinaryOpData::Mod => self.remainder(left, right),
            BinaryOpData::Xor => infix(left, "!=", right),
            _ => infix(
                left,
                &spelling(|text, state| show_binary_op(text, operator, state)),
                right,
            ),
        })
    }

    fn remainder(&mut self, dividend: Text, divisor: Text) -> Text {
        self.polyfills.insert(Polyfill::Remainder);
        Text::from("idmtr_remainder").then_list(vec![dividend, divisor])
    }

    /// The variable that an argument is, if that is a sampler.
    fn sampler(&mut self, argument: &ast::Expr) -> Checked<Option<Variable>> {
        let ExprData::Variable(name) = &argument.content else {
            return Ok(None);
        };
        let variable = self.variable(name)?;
        Ok(matches!(variable.ty, Type::Sampler(_)).then_some(variable))
    }

    fn arguments(&mut self, arguments: &[ast::Expr], samplers: Samplers) -> Checked<Vec<Text>> {
        let mut texts = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let Some(Variable { written, ty, .. }) = self.sampler(argument)? else {
                texts.push(self.expression(argument)?);
                continue;
            };
            texts.push(Text::from(match samplers {
                Samplers::Apart => format!("{written}, {written}_sampler"),
                Samplers::Combined => format!("{ty}({written}, {written}_sampler)"),
            }));
        }
        Ok(texts)
    }

    fn call(&mut self, callee: &ast::FunIdentifier, arguments: &[ast::Expr]) -> Checked<Text> {
        let place = self.parsed.place(callee);
        match &callee.content {
            FunIdentifierData::TypeSpecifier(specifier) => {
                let element = self.element_type(specifier)?;
                let ty = self.array_of(
                    element,
                    specifier.array_specifier.as_ref(),
                    Some(arguments.len()),
                )?;
                Self::require_value(&ty, place.clone())?;
                if arguments.is_empty() {
                    return Err(error(place, format!("`{ty}` needs at least one argument")));
                }
                Ok(Text::from(ty.to_string())
                    .then_list(self.arguments(arguments, Samplers::Combined)?))
            }
            FunIdentifierData::Expr(callee) => match &callee.content {
                ExprData::Variable(name) => self.named_call(name, arguments),
                ExprData::Dot(array, method) if method.0 == "length" && arguments.is_empty() => {
                    Ok(Text::from("int(")
                        .then(self.expression(array)?)
                        .then(".length())"))
                }
                _ => Err(error(place, "expected a function")),
            },
        }
    }

    fn named_call(&mut self, callee: &ast::Identifier, arguments: &[ast::Expr]) -> Checked<Text> {
        let place = self.parsed.place(callee);
        let name = callee.as_str();
        if self.declared_functions.contains(name) {
            self.note_effect(callee)?;
            if !builtins::FUNCTIONS.contains(&name)
                && self.calls.iter().all(|call| call.name != name)
            {
                let name = name.to_owned();
                self.calls.push(Call {
                    name,
                    span: place.span,
                });
            }
            return Ok(
                Text::from(safe_name(name)).then_list(self.arguments(arguments, Samplers::Apart)?)
            );
        }
        if self.is_legacy
            && name == "ftransform"
            && arguments.is_empty()
            && self.unit.stage == ShaderStage::Vertex
        {
            return Ok(self.fixed_transform());
        }
        if let Some(polyfill) = Polyfill::named(name) {
            self.note_effect(callee)?;
            self.polyfills.insert(polyfill);
            return Ok(Text::from(format!("idmtr_{name}"))
                .then_list(self.arguments(arguments, Samplers::Apart)?));
        }
        if builtins::UNSUPPORTED_FUNCTIONS.contains(&name) {
            return Err(unsupported(place, &format!("`{name}`")));
        }
        let name = builtins::modern_name(name);
        if !builtins::FUNCTIONS.contains(&name) {
            let own = self.declared_functions.iter().map(String::as_str);
            return Err(cannot_find(
                place,
                "function",
                name,
                own.chain(builtins::FUNCTIONS.iter().copied()),
            ));
        }
        if matches!(name, "dFdx" | "dFdy" | "fwidth") && self.unit.stage == ShaderStage::Vertex {
            return Err(error(
                place,
                format!("only a fragment shader can use `{name}`"),
            ));
        }
        let call = Text::from(name).then_list(self.arguments(arguments, Samplers::Combined)?);
        if name == "dFdy" {
            let upward = format!("sign({}.{FRAG_COORD}.x)", link::UNIFORMS);
            return Ok(infix(call, "*", upward.into()));
        }
        Ok(call)
    }
}

/// How a function takes a sampler.
#[derive(Clone, Copy)]
enum Samplers {
    /// As a texture and a sampler.
    Apart,
    Combined,
}
