//! Words what naga finds in the rewritten text as a GLSL compiler would, at the author's place.

use naga::front::glsl::{Error, ErrorKind};
use naga::ir::{BinaryOperator, Expression, Function, Module, ScalarKind, TypeInner};
use naga::proc::ResolveContext;
use naga::valid::{ComposeError, EntryPointError, ExpressionError, FunctionError, ValidationError};
use naga::{Handle, WithSpan};

use super::failure::{error, unsupported};
use super::rewrite::Unit;
use super::text::Text;
use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Place};

pub(super) struct Wording<'a> {
    pub unit: &'a Unit,
    pub text: &'a Text,
}

/// A part of one of naga's messages, and ours for it. `NAME` is the name that naga quotes.
#[rustfmt::skip]
const MESSAGES: &[(&str, &str)] = &[
    ("Unknown function 'idmtr_remainder'", "`%` needs two integers; for floats, use `mod`"),
    ("Unknown function", "no function `NAME` takes these arguments"),
    ("Ambiguous best function", "more than one function `NAME` fits these arguments"),
    ("Invalid swizzle", "this vector has no component `NAME`"),
    ("Bad swizzle size", "a swizzle has at most four components"),
    ("swizzle cannot have duplicate", "cannot assign to a swizzle that repeats a component"),
    ("Can't lookup field", "this value has no field `NAME`"),
    ("Unknown field", "this struct has no field `NAME`"),
    ("Function already defined", "this function is already defined"),
    ("Expression returns void", "expected a value, found a call that returns none"),
    ("Variable cannot be used in LHS", "cannot assign to this variable"),
    ("cannot be in the left hand side", "expected a variable, since this is written to"),
    ("Bad type constructor", "these arguments do not make this type"),
    ("Constructor: Too many", "too many arguments for this type"),
    ("Cannot apply op", "this operator cannot be applied to these types"),
    ("Can't resolve type", "the types in this expression do not fit together"),
    ("Increment/decrement", "only numbers can be counted up or down"),
    ("last case/default label", "expected a statement after the last label"),
];

/// The word between the first quotes of a message, or else its last word.
fn quoted_name(message: &str) -> &str {
    let mut words = message.rsplit(['\'', '"', ' ']);
    words.find(|word| !word.is_empty()).unwrap_or_default()
}

fn type_name(module: &Module, inner: &TypeInner) -> String {
    let vector = |kind, size| {
        let scalar = match kind {
            ScalarKind::Bool => Scalar::Bool,
            ScalarKind::Sint | ScalarKind::AbstractInt => Scalar::Int,
            ScalarKind::Uint => Scalar::Uint,
            ScalarKind::Float | ScalarKind::AbstractFloat => Scalar::Float,
        };
        Type::Vector(scalar, size).to_string()
    };
    match *inner {
        TypeInner::Scalar(scalar) => vector(scalar.kind, 1),
        TypeInner::Vector { size, scalar } => vector(scalar.kind, size as usize),
        TypeInner::ValuePointer { size, scalar, .. } => {
            vector(scalar.kind, size.map_or(1, |size| size as usize))
        }
        TypeInner::Matrix { columns, rows, .. } => {
            let matrix = Type::Matrix {
                columns: columns as usize,
                rows: rows as usize,
            };
            matrix.to_string()
        }
        TypeInner::Pointer { base, .. } => type_name(module, &module.types[base].inner),
        TypeInner::Array {
            base,
            size: naga::ArraySize::Constant(length),
            ..
        } => {
            format!("{}[{length}]", type_name(module, &module.types[base].inner))
        }
        TypeInner::Image { .. } => "sampler".to_owned(),
        _ => "struct".to_owned(),
    }
}

fn operator_sign(operator: BinaryOperator) -> &'static str {
    match operator {
        BinaryOperator::Add => "+",
        BinaryOperator::Subtract => "-",
        BinaryOperator::Multiply => "*",
        BinaryOperator::Divide => "/",
        BinaryOperator::Modulo => "%",
        BinaryOperator::Equal => "==",
        BinaryOperator::NotEqual => "!=",
        BinaryOperator::Less => "<",
        BinaryOperator::LessEqual => "<=",
        BinaryOperator::Greater => ">",
        BinaryOperator::GreaterEqual => ">=",
        BinaryOperator::And => "&",
        BinaryOperator::ExclusiveOr => "^",
        BinaryOperator::InclusiveOr => "|",
        BinaryOperator::LogicalAnd => "&&",
        BinaryOperator::LogicalOr => "||",
        BinaryOperator::ShiftLeft => "<<",
        BinaryOperator::ShiftRight => ">>",
    }
}

/// A function that naga refuses.
struct Refused<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Refused<'_> {
    fn type_of(&self, expression: Handle<Expression>) -> Option<String> {
        let Function {
            local_variables,
            arguments,
            expressions,
            ..
        } = self.function;
        let context = ResolveContext::with_locals(self.module, local_variables, arguments);
        let mut typifier = naga::front::Typifier::new();
        typifier.grow(expression, expressions, &context).ok()?;
        Some(type_name(
            self.module,
            typifier.get(expression, &self.module.types),
        ))
    }

    fn named(&self, ty: Handle<naga::Type>) -> String {
        type_name(self.module, &self.module.types[ty].inner)
    }

    fn mismatch(&self, expected: &str, found: Handle<Expression>) -> Option<String> {
        Some(format!(
            "expected `{expected}`, found `{}`",
            self.type_of(found)?
        ))
    }

    /// `None` for what may be naga's own shortcoming.
    fn message(&self, failure: &FunctionError) -> Option<String> {
        match *failure {
            FunctionError::InvalidStoreTypes { pointer, value } => {
                self.mismatch(&self.type_of(pointer)?, value)
            }
            FunctionError::LocalVariable { handle, .. } => {
                let local = &self.function.local_variables[handle];
                self.mismatch(&self.named(local.ty), local.init?)
            }
            FunctionError::InvalidIfType(condition) => self.mismatch("bool", condition),
            FunctionError::InvalidReturnType {
                expression,
                expected_ty,
            } => {
                let expected = expected_ty.map_or("void".to_owned(), |ty| self.named(ty));
                match expression {
                    Some(value) => self.mismatch(&expected, value),
                    None => Some(format!("expected a `{expected}` after `return`")),
                }
            }
            FunctionError::BreakOutsideOfLoopOrSwitch => {
                Some("`break` outside a loop or a `switch`".into())
            }
            FunctionError::ContinueOutsideOfLoop => Some("`continue` outside a loop".into()),
            FunctionError::ConflictingSwitchCase(_) | FunctionError::MultipleDefaultCases => {
                Some("this `switch` has a label twice".into())
            }
            FunctionError::Expression { ref source, .. } => self.expression_message(source),
            _ => None,
        }
    }

    fn expression_message(&self, failure: &ExpressionError) -> Option<String> {
        Some(match *failure {
            ExpressionError::InvalidBinaryOperandTypes {
                op,
                lhs_expr,
                rhs_expr,
                ..
            } => {
                let left = self.type_of(lhs_expr)?;
                let right = self.type_of(rhs_expr)?;
                // GLSL can compare whole arrays and structs.
                if left == right && matches!(op, BinaryOperator::Equal | BinaryOperator::NotEqual) {
                    return None;
                }
                format!(
                    "cannot apply `{}` to `{left}` and `{right}`",
                    operator_sign(op)
                )
            }
            ExpressionError::InvalidUnaryOperandType(_, operand) => {
                let ty = self.type_of(operand)?;
                // GLSL can negate what is unsigned.
                if ty.starts_with('u') {
                    return None;
                }
                format!("this operator cannot be applied to `{ty}`")
            }
            ExpressionError::InvalidIndexType(index) => self.mismatch("int", index)?,
            ExpressionError::InvalidBaseType(base) => {
                format!("cannot index a `{}`", self.type_of(base)?)
            }
            ExpressionError::NegativeIndex(_) | ExpressionError::IndexOutOfBounds(..) => {
                "this index is out of bounds".into()
            }
            ExpressionError::Compose(ComposeError::ComponentCount { given, expected }) => {
                format!("expected {expected} components, found {given}")
            }
            ExpressionError::Compose(_) => "these arguments do not make this type".into(),
            ExpressionError::Type(_) => "the types in this expression do not fit together".into(),
            _ => return None,
        })
    }

    /// The expression that a failure is best shown at, or else the place of its variable.
    fn span(&self, failure: &FunctionError) -> Option<naga::Span> {
        match *failure {
            FunctionError::LocalVariable { handle, .. } => {
                Some(self.function.local_variables.get_span(handle))
            }
            FunctionError::InvalidStoreTypes { pointer, value } => {
                store_span(&self.function.body, pointer, value)
            }
            _ => None,
        }
    }
}

/// naga places a variable at its declaration, so only the statement tells where it is assigned.
fn store_span(
    block: &naga::Block,
    target: Handle<Expression>,
    stored: Handle<Expression>,
) -> Option<naga::Span> {
    use naga::Statement;
    let within = |inner: &naga::Block| store_span(inner, target, stored);
    block
        .span_iter()
        .find_map(|(statement, &span)| match statement {
            &Statement::Store { pointer, value } => {
                (pointer == target && value == stored).then_some(span)
            }
            Statement::Block(inner) => within(inner),
            Statement::If { accept, reject, .. } => within(accept).or_else(|| within(reject)),
            Statement::Loop {
                body, continuing, ..
            } => within(body).or_else(|| within(continuing)),
            Statement::Switch { cases, .. } => cases.iter().find_map(|case| within(&case.body)),
            _ => None,
        })
}

/// The last of the causes of an error.
fn root_cause(failure: &dyn std::error::Error) -> String {
    failure
        .source()
        .map_or_else(|| failure.to_string(), root_cause)
}

impl Wording<'_> {
    /// The place of the first of some spans that stands for text of the author's.
    fn place(&self, spans: impl IntoIterator<Item = naga::Span>) -> Place {
        let mut ranges = spans.into_iter().filter_map(naga::Span::to_range);
        let span = ranges.find_map(|range| self.text.source_of(&range));
        self.unit.source.at(span.unwrap_or_default())
    }

    /// Only the first error is reported, since the others mostly follow from it.
    pub fn front_end(&self, failures: &[Error]) -> Box<Diagnostic> {
        let place = self.place(failures.first().map(|first| first.meta));
        let Some(Error { kind, .. }) = failures.first() else {
            return unsupported(place, "this shader");
        };
        let message = kind.to_string();
        if let ErrorKind::InvalidToken(..) = kind {
            return error(place, "this cannot stand here");
        }
        match MESSAGES.iter().find(|(part, _)| message.contains(part)) {
            Some((_, ours)) => {
                let name = quoted_name(&message)
                    .trim_start_matches("idmtr_")
                    .trim_end_matches('_');
                error(place, ours.replace("NAME", name))
            }
            None => Box::new(unsupported(place, "this").note(format!("naga says: {message}"))),
        }
    }

    pub fn validator(
        &self,
        module: &Module,
        failure: &WithSpan<ValidationError>,
    ) -> Box<Diagnostic> {
        let spans: Vec<_> = failure.spans().map(|(span, _)| *span).collect();
        let innermost_first = spans.iter().rev().copied();
        let refusal = match (failure.as_inner(), &module.entry_points[..]) {
            (ValidationError::Function { handle, source, .. }, _) => {
                Some((&module.functions[*handle], source))
            }
            (
                ValidationError::EntryPoint {
                    source: EntryPointError::Function(source),
                    ..
                },
                [entry],
            ) => Some((&entry.function, source)),
            (ValidationError::InvalidHandle(_), _) => {
                return error(
                    self.place(innermost_first),
                    "a function cannot call itself, even through others",
                );
            }
            _ => None,
        };
        if let Some((function, cause)) = refusal {
            let refused = Refused { module, function };
            if let Some(message) = refused.message(cause) {
                return error(
                    self.place(refused.span(cause).into_iter().chain(innermost_first)),
                    message,
                );
            }
        }
        let note = format!("naga says: {}", root_cause(failure.as_inner()));
        Box::new(unsupported(self.place(innermost_first), "this").note(note))
    }
}
