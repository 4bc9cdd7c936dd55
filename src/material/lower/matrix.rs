//! Builds the matrices that transform a stage's texture coordinates.

use std::sync::Arc;

use super::{KeywordUse, Lowering};
use crate::diagnostic::Span;
use crate::expr::{Builder, Operator, Table, Term};
use crate::syntax::keywords::Transform;

/// Rows s and t of a transform that acts on (s, t, 1).
pub(super) type Matrix = [[Term; 3]; 2];

/// The column that translates.
const OFFSET: usize = 2;

/// The offset that keeps the centre in place under a scale: `0.5 - 0.5 * scale`.
fn centering_offset(builder: &mut Builder, scale: Term) -> Term {
    let half = builder.constant(0.5);
    let moved = builder.scaled(0.5, scale);
    builder.binary(Operator::Subtract, half, moved)
}

/// `one + other + 0.5`, in that order.
fn sum_and_half(builder: &mut Builder, one: Term, other: Term) -> Term {
    let half = builder.constant(0.5);
    let sum = builder.binary(Operator::Add, one, other);
    builder.binary(Operator::Add, sum, half)
}

/// `before · next`, as `idMaterial::MultiplyTextureMatrix` builds it. The transform that is written
/// last therefore acts on the coordinates first.
fn multiply(builder: &mut Builder, before: Matrix, next: Matrix) -> Matrix {
    let mut product = before;
    for (out, row) in product.iter_mut().zip(before) {
        for column in 0..=OFFSET {
            let from_s = builder.binary(Operator::Multiply, row[0], next[0][column]);
            let from_t = builder.binary(Operator::Multiply, row[1], next[1][column]);
            out[column] = builder.binary(Operator::Add, from_s, from_t);
        }
        out[OFFSET] = builder.binary(Operator::Add, out[OFFSET], row[OFFSET]);
    }
    product
}

impl Lowering<'_> {
    /// Joins a keyword's transform to those of the stage so far.
    pub fn transform(
        &mut self,
        kind: Transform,
        used: KeywordUse<'_>,
        so_far: &mut Option<Matrix>,
    ) {
        let Some(next) = self.matrix(kind, used) else {
            return;
        };
        *so_far = Some(match *so_far {
            Some(before) => multiply(&mut self.builder, before, next),
            None => next,
        });
    }

    /// The matrix of one keyword, or `None` after an error.
    fn matrix(&mut self, kind: Transform, used: KeywordUse<'_>) -> Option<Matrix> {
        let [a, b] = self.terms(used);
        let builder = &mut self.builder;
        let one = builder.constant(1.0);
        Some(match kind {
            Transform::Translate => {
                let zero = builder.constant(0.0);
                [[one, zero, a], [zero, one, b]]
            }
            Transform::Scale => {
                let zero = builder.constant(0.0);
                [[a, zero, zero], [zero, b, zero]]
            }
            Transform::CenterScale => {
                let zero = builder.constant(0.0);
                let s = centering_offset(builder, a);
                let t = centering_offset(builder, b);
                [[a, zero, s], [zero, b, t]]
            }
            Transform::Shear => {
                let s = builder.scaled(-0.5, a);
                let t = builder.scaled(-0.5, b);
                [[one, a, s], [b, one, t]]
            }
            Transform::Rotate => self.rotation(a, used.word)?,
        })
    }

    /// A turn about the centre. The engine looks the sine and the cosine up in the game's tables.
    fn rotation(&mut self, turns: Term, word: Span) -> Option<Matrix> {
        let zero = self.builder.constant(0.0);
        let sin_table = self.required_table("sinTable", word)?;
        let cos_table = self.required_table("cosTable", word)?;
        let builder = &mut self.builder;
        let sin = builder.lookup(&sin_table, turns);
        let cos = builder.lookup(&cos_table, turns);

        let s_of_cos = builder.scaled(-0.5, cos);
        let s_of_sin = builder.scaled(0.5, sin);
        let s = sum_and_half(builder, s_of_cos, s_of_sin);
        let t_of_sin = builder.scaled(-0.5, sin);
        let t_of_cos = builder.scaled(-0.5, cos);
        let t = sum_and_half(builder, t_of_sin, t_of_cos);

        let minus_sin = builder.binary(Operator::Subtract, zero, sin);
        Some([[cos, minus_sin, s], [sin, cos, t]])
    }

    fn required_table(&mut self, name: &str, word: Span) -> Option<Arc<Table>> {
        let table = self.context.table(name.as_bytes());
        if table.is_none() {
            self.unknown_table(name.as_bytes(), word);
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use crate::expr::Registers;
    use crate::material::testing::compiled;

    fn matrix(keywords: &str) -> [[f32; 3]; 2] {
        let material = compiled(&format!("{{ map a {keywords} }}"));
        let rows = material.stages[0].matrix.as_deref().unwrap();
        rows.map(|row| Registers::default().all(row))
    }

    #[test]
    fn the_transform_written_last_acts_first() {
        assert_eq!(
            matrix("scale 2, 3 translate 1, 1"),
            [[2.0, 0.0, 2.0], [0.0, 3.0, 3.0]]
        );
        assert_eq!(
            matrix("translate 1, 1 scale 2, 3"),
            [[2.0, 0.0, 1.0], [0.0, 3.0, 1.0]]
        );
    }

    #[test]
    fn the_centre_stays_in_place() {
        assert_eq!(
            matrix("centerScale 3, 1"),
            [[3.0, 0.0, -1.0], [0.0, 1.0, 0.0]]
        );
        assert_eq!(matrix("shear 2, 0"), [[1.0, 2.0, -1.0], [0.0, 1.0, 0.0]]);
    }

    #[test]
    fn a_rotation_needs_the_games_tables() {
        let errors = compiled("{ map a rotate 0 }").errors;
        assert_eq!(errors.len(), 1);
        assert_eq!(errors[0].message, "cannot find the table `sinTable`");
    }
}
