//! Works out integer constants, for conditions of `#if`, sizes of arrays and labels of cases.

use glsl_lang::ast::{self, BinaryOpData as Binary, ExprData, UnaryOpData as Unary};

use crate::limits;

/// What the names in an expression stand for.
pub(super) trait Names {
    fn constant(&self, name: &str) -> Option<i32>;
    fn array_length(&self, name: &str) -> Option<i32>;
}

pub(super) struct NoNames;

impl Names for NoNames {
    fn constant(&self, _: &str) -> Option<i32> {
        None
    }

    fn array_length(&self, _: &str) -> Option<i32> {
        None
    }
}

fn binary(operator: &Binary, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        Binary::Or => (left != 0 || right != 0).into(),
        Binary::Xor => ((left != 0) != (right != 0)).into(),
        Binary::And => (left != 0 && right != 0).into(),
        Binary::BitOr => left | right,
        Binary::BitXor => left ^ right,
        Binary::BitAnd => left & right,
        Binary::Equal => (left == right).into(),
        Binary::NonEqual => (left != right).into(),
        Binary::Lt => (left < right).into(),
        Binary::Gt => (left > right).into(),
        Binary::Lte => (left <= right).into(),
        Binary::Gte => (left >= right).into(),
        Binary::LShift => left.checked_shl(right.try_into().ok()?)?,
        Binary::RShift => left.checked_shr(right.try_into().ok()?)?,
        Binary::Add => left.checked_add(right)?,
        Binary::Sub => left.checked_sub(right)?,
        Binary::Mult => left.checked_mul(right)?,
        Binary::Div => left.checked_div(right)?,
        Binary::Mod => left.checked_rem(right)?,
    })
}

fn call(callee: &ast::FunIdentifier, arguments: &[i32], names: &dyn Names) -> Option<i32> {
    use ast::TypeSpecifierNonArrayData::{Int, UInt};
    match (&callee.content, arguments) {
        (ast::FunIdentifierData::TypeSpecifier(ty), &[value]) => {
            matches!(*ty.ty, Int | UInt).then_some(value)
        }
        (ast::FunIdentifierData::Expr(callee), _) => match (&callee.content, arguments) {
            (ExprData::Variable(name), &[value]) if name.0 == "abs" => value.checked_abs(),
            (ExprData::Variable(name), &[a, b]) if name.0 == "min" => Some(a.min(b)),
            (ExprData::Variable(name), &[a, b]) if name.0 == "max" => Some(a.max(b)),
            (ExprData::Dot(array, method), []) if method.0 == "length" => match &array.content {
                ExprData::Variable(name) => names.array_length(name.as_str()),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

fn evaluate_within(expression: &ast::Expr, names: &dyn Names, depth: usize) -> Option<i32> {
    if depth > limits::GLSL_NESTING {
        return None;
    }
    let value = |operand: &ast::Expr| evaluate_within(operand, names, depth + 1);
    match &expression.content {
        ExprData::Variable(name) => names.constant(name.as_str()),
        &ExprData::IntConst(value) => Some(value),
        &ExprData::UIntConst(value) => value.try_into().ok(),
        &ExprData::BoolConst(value) => Some(value.into()),
        ExprData::Unary(operator, operand) => match operator.content {
            Unary::Add => value(operand),
            Unary::Minus => value(operand)?.checked_neg(),
            Unary::Not => Some((value(operand)? == 0).into()),
            Unary::Complement => Some(!value(operand)?),
            Unary::Inc | Unary::Dec => None,
        },
        ExprData::Binary(operator, left, right) => match (&operator.content, value(left)?) {
            (Binary::And, 0) => Some(0),
            (Binary::Or, left) if left != 0 => Some(1),
            (operator, left) => binary(operator, left, value(right)?),
        },
        ExprData::Ternary(condition, then, otherwise) => match value(condition)? {
            0 => value(otherwise),
            _ => value(then),
        },
        ExprData::FunCall(callee, arguments) => {
            let arguments: Option<Vec<_>> = arguments.iter().map(value).collect();
            call(callee, &arguments?, names)
        }
        _ => None,
    }
}

/// The value of an expression of integers. A truth value is 0 or 1.
pub(super) fn evaluate(expression: &ast::Expr, names: &dyn Names) -> Option<i32> {
    evaluate_within(expression, names, 0)
}
