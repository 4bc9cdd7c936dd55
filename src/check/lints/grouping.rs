//! The lint `grouping`.

use super::{Lint, Subject};
use crate::check::rewrite::Change;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dialect::Grouping;
use crate::expr::{Input, Inputs, Operator, Registers, apply};
use crate::syntax::{ExprId, Node, NodeKind, Precedence};

pub(super) static LINT: Lint = Lint::new(
    Code::Grouping,
    "Operators of one rank group to the right, so `10 - 3 - 2` is 9. This is reported only where \
     the usual grouping gives another value.",
    "demo/wall
{
    {
        map textures/wall
        rgb 1 - time * 0.1 - 0.5
    }
}",
    "demo/wall
{
    {
        map textures/wall
        rgb (1 - time * 0.1) - 0.5
    }
}",
)
.on_materials(check);

/// A longer chain is surely generated, and testing it would take too long.
const LONGEST_CHAIN: usize = 31;
/// The values of inputs, among them the zeros and ones that conditions turn on.
const SAMPLE_VALUES: [f32; 7] = [0.0, 1.0, 0.37, 2.6, 0.0, 11.3, 1.0];
/// How many sets of inputs the two groupings are compared on.
const SAMPLES: usize = SAMPLE_VALUES.len() * SAMPLE_VALUES.len();
/// A smaller relative difference is rounding.
const TOLERANCE: f32 = 1e-4;

/// Operators of one rank with the operands between them, both from left to right.
struct Chain {
    operators: Vec<Operator>,
    /// One more than there are operators.
    operands: Vec<ExprId>,
    /// All that is right of the first operator.
    rest: ExprId,
}

impl Chain {
    /// The nodes are binary, and each is the right operand of the next.
    fn of(nodes: &[Node]) -> Option<Self> {
        let NodeKind::Binary(_, _, rest) = nodes.last()?.kind else {
            return None;
        };
        let mut operators = Vec::with_capacity(nodes.len());
        let mut operands = Vec::with_capacity(nodes.len() + 1);
        let mut last = rest;
        for node in nodes.iter().rev() {
            if let NodeKind::Binary(operator, left, right) = node.kind {
                operators.push(operator);
                operands.push(left);
                last = right;
            }
        }
        operands.push(last);
        Some(Self {
            operators,
            operands,
            rest,
        })
    }

    /// Whether no grouping can change it: a sum with at most its last term taken away, or a
    /// product.
    fn is_harmless(&self) -> bool {
        let but_last = &self.operators[..self.operators.len() - 1];
        but_last.iter().all(|&op| op == Operator::Add)
            || self.operators.iter().all(|&op| op == Operator::Multiply)
    }
}

/// The value as `idMaterial::ParseExpressionPriority` has it.
fn from_the_right(operands: &[f32], operators: &[Operator]) -> f32 {
    let last = operands[operators.len()];
    let pairs = operators.iter().zip(operands);
    pairs.rfold(last, |right, (&op, &left)| apply(op, left, right))
}

/// Which operator most languages apply last: they go from the left, with `&&` before `||`.
fn usually_last(operators: &[Operator]) -> Option<usize> {
    let last_or = operators.iter().rposition(|&op| op == Operator::Or);
    last_or.or(operators.len().checked_sub(1))
}

/// The value as most languages would have it.
fn as_usual(operands: &[f32], operators: &[Operator]) -> f32 {
    let Some(at) = usually_last(operators) else {
        return operands[0];
    };
    let left = as_usual(&operands[..=at], &operators[..at]);
    let right = as_usual(&operands[at + 1..], &operators[at + 1..]);
    apply(operators[at], left, right)
}

/// Adds the parentheses that give a chain its usual value.
fn group_as_usual(operands: &[Span], operators: &[Operator], changes: &mut Vec<Change>) {
    let Some(at) = usually_last(operators) else {
        return;
    };
    let left = (&operands[..=at], &operators[..at]);
    let right = (&operands[at + 1..], &operators[at + 1..]);
    for (operands, operators) in [left, right] {
        if let [first, .., last] = operands {
            changes.push((first.start_point(), "(".to_owned()));
            group_as_usual(operands, operators, changes);
            changes.push((last.end_point(), ")".to_owned()));
        }
    }
}

/// Each input steps through the values at a pace of its own, so that no two stay equal.
fn sample(round: usize) -> Inputs {
    let count = SAMPLE_VALUES.len();
    let mut inputs = Inputs::default();
    for input in Input::all() {
        let index = input.index();
        let step = round * (index + 3) + round / count * index.pow(2) + round / 3;
        inputs[input] = SAMPLE_VALUES[step % count];
    }
    inputs
}

fn changes_value(subject: &Subject<'_>, chain: &Chain) -> bool {
    let operands = chain.operands.iter();
    let programs: Vec<_> = operands.map(|&root| subject.expression(root)).collect();
    let mut registers = Registers::default();
    let mut values = Vec::with_capacity(programs.len());
    for inputs in (0..SAMPLES).map(sample) {
        values.clear();
        for (program, result) in &programs {
            program.evaluate(&inputs, &mut registers);
            values.push(registers.get(*result));
        }
        let engine = from_the_right(&values, &chain.operators);
        let usual = as_usual(&values, &chain.operators);
        let are_finite = engine.is_finite() && usual.is_finite();
        if are_finite && (engine - usual).abs() > TOLERANCE * (1.0 + usual.abs()) {
            return true;
        }
    }
    false
}

fn warning(subject: &Subject<'_>, chain: &Chain) -> Diagnostic {
    let tree = subject.tree;
    let left = String::from_utf8_lossy(subject.text(tree.node_at(chain.operands[0]).span));
    let operator = chain.operators[0];
    let right = tree.parenthesized(chain.rest, subject.source());
    let message = "these operators group to the right, which changes the value";
    let warning = Diagnostic::new(Code::Grouping, message)
        .note(format!("the engine computes `{left} {operator} ({right})`"))
        .hint("add parentheses to say which grouping you mean");
    let operands = chain.operands.iter();
    let spans: Vec<_> = operands.map(|&root| tree.node_at(root).span).collect();
    let mut changes = Vec::new();
    group_as_usual(&spans, &chain.operators, &mut changes);
    subject.repaired(warning, changes)
}

fn check(subject: &mut Subject<'_>) {
    if subject.rules().grouping != Grouping::Right {
        return;
    }
    let tree = subject.tree;
    let rank = |node: &Node| match node.kind {
        NodeKind::Binary(operator, ..) => operator.precedence(tree.dialect),
        _ => Precedence::Call,
    };
    // A node's right operand is the node just before it, so a chain is a run of nodes.
    for nodes in tree.nodes.chunk_by(|a, b| rank(a) == rank(b)) {
        if (2..=LONGEST_CHAIN).contains(&nodes.len())
            && rank(&nodes[0]) != Precedence::Call
            && let Some(chain) = Chain::of(nodes)
            && !chain.is_harmless()
            && changes_value(subject, &chain)
        {
            subject.report(nodes[nodes.len() - 1].span, warning(subject, &chain));
        }
    }
}
