//! Reads a particle's text as `idDeclParticle::Parse` does.
//!
//! The first error ends its stage, and every later stage as soon as it opens. Reading goes on as
//! if between stages, so the token after the mistake decides what the game draws.

use std::sync::Arc;

use super::errors::{self, Outcome};
use super::keywords::Shape;
use super::{LifeValue, Particle, ParticleKeyword, ParticleStage, ParticleStatement};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::limits;
use crate::material::{Context, lookup_name};
use crate::syntax::{Cursor, Declaration, Token, Unexpected, is_numeric, leading_float};

struct Reader<'a> {
    context: &'a dyn Context,
    source: &'a Arc<Source>,
    cursor: Cursor<'a>,
    /// The first error.
    error: Option<Diagnostic>,
    /// The brace of the first stage beyond the limit.
    excess: Option<Span>,
}

impl Reader<'_> {
    fn fail(&mut self, span: Span, error: Diagnostic) {
        if self.error.is_none() {
            self.error = Some(error.at(self.source.at(span)));
        }
    }

    /// A number that is not there counts as 0. Text that ends early is no error.
    fn or_zero(&mut self, keyword: &ParticleKeyword, read: Result<f32, Unexpected>) -> f32 {
        read.unwrap_or_else(|unexpected| {
            if unexpected.found.is_some() {
                let error = errors::not_a_number(keyword, &unexpected, self.source.text());
                self.fail(unexpected.span, error);
            }
            0.0
        })
    }

    fn number(&mut self, keyword: &ParticleKeyword) -> f32 {
        let read = self.cursor.number();
        self.or_zero(keyword, read)
    }

    /// A token's text as C's `atof` reads it.
    fn loose_number(&self, token: Token) -> f32 {
        leading_float(&self.cursor.text(token)).unwrap_or(0.0)
    }

    fn range(&mut self) -> LifeValue {
        let Some(first) = self.cursor.next() else {
            return LifeValue::default();
        };
        let text = self.cursor.text(first);
        if !is_numeric(&text) {
            return LifeValue {
                table: self.context.table(&text),
                ..LifeValue::default()
            };
        }
        let mut last = first;
        if self.cursor.eat("to") {
            last = self.cursor.next().unwrap_or(first);
        }
        LifeValue::linear(self.loose_number(first), self.loose_number(last))
    }

    fn list(&mut self, keyword: &ParticleKeyword, values: &mut [f32]) {
        values.fill(0.0);
        for value in &mut *values {
            let Some(token) = self.cursor.next_on_line() else {
                return;
            };
            *value = self.loose_number(token);
        }
        if let Some(extra) = self.cursor.next_on_line() {
            let error = errors::long_list(keyword, values.len(), &self.cursor.text(extra));
            self.fail(extra.span, error);
        }
    }

    fn kind(&mut self, keyword: &ParticleKeyword, stage: &mut ParticleStage) {
        let Some(token) = self.cursor.next() else {
            return;
        };
        let word = self.cursor.text(token);
        match ParticleKeyword::among(keyword.kinds(), &word).next() {
            Some(kind) => self.arguments(kind, stage),
            None => self.fail(token.span, errors::unknown_kind(keyword, &word)),
        }
    }

    fn arguments(&mut self, keyword: &ParticleKeyword, stage: &mut ParticleStage) {
        match keyword.shape {
            Shape::Word(apply) => apply(stage),
            Shape::Number(field) => *field(stage) = self.number(keyword),
            Shape::Integer(field) => *field(stage) = self.number(keyword) as i32,
            Shape::Flag(field) => {
                let read = self.cursor.unsigned_number();
                *field(stage) = self.or_zero(keyword, read) >= 1.0;
            }
            Shape::Vector(field) => {
                for value in field(stage) {
                    *value = self.number(keyword);
                }
            }
            Shape::Range(field) => *field(stage) = self.range(),
            Shape::Kind(_, field) => {
                self.kind(keyword, stage);
                self.list(keyword, field(stage));
            }
            Shape::Choice(_) => self.kind(keyword, stage),
            Shape::Material => {
                if let Some(name) = self.cursor.next() {
                    stage.material = lookup_name(&self.cursor.text(name));
                }
            }
            Shape::Gravity => {
                stage.world_gravity |= self.cursor.eat("world");
                stage.gravity = self.number(keyword);
            }
            Shape::UnusedNumbers(count) => {
                for _ in 0..count {
                    self.number(keyword);
                }
            }
            Shape::UnusedImage => {
                self.cursor.next();
            }
        }
    }

    fn statement(&mut self, first: Token, stage: &mut ParticleStage) {
        let dialect = self.context.dialect();
        let Some(keyword) = ParticleKeyword::find(&self.cursor.text(first), dialect) else {
            let before = stage.statements.last();
            let (span, error) = errors::unknown_keyword(&self.cursor, first, before, dialect);
            self.fail(span, error);
            return;
        };
        let from_arguments = self.cursor.clone();
        self.arguments(keyword, stage);
        let after = self.cursor.peek();
        let mut statement = ParticleStatement {
            keyword,
            span: first.span,
            arguments: from_arguments.take_while(|&it| Some(it) != after).collect(),
        };
        if let Some(last) = statement.arguments.last() {
            statement.span = first.span.to(last.span);
        }
        stage.span = stage.span.to(statement.span);
        if self.error.is_none() {
            stage.statements.push(statement);
        }
    }

    fn stage(&mut self, opening: Span) -> ParticleStage {
        let mut stage = ParticleStage::new(opening);
        while self.error.is_none()
            && let Some(token) = self.cursor.next()
        {
            stage.span = opening.to(token.span);
            if self.cursor.is(token, "}") {
                break;
            }
            self.statement(token, &mut stage);
        }
        stage
    }

    /// Reads everything, and tells how much of it the game keeps if there was an error.
    fn body(&mut self, stages: &mut Vec<ParticleStage>, depth_hack: &mut f32) -> Outcome {
        while let Some(token) = self.cursor.next_in_block() {
            if self.cursor.is(token, "{") {
                let stage = self.stage(token.span);
                if stages.len() < limits::PARTICLE_STAGES {
                    stages.push(stage);
                } else {
                    self.excess.get_or_insert(token.span);
                }
            } else if self.cursor.is(token, ParticleKeyword::DEPTH_HACK.name) {
                *depth_hack = self.number(ParticleKeyword::DEPTH_HACK);
            } else {
                let word = self.cursor.text(token);
                let error = errors::between_stages(&word, self.context.dialect());
                self.fail(token.span, error);
                return Outcome::Defaulted;
            }
        }
        let mut unread = self.cursor.clone();
        if unread.any(|token| self.cursor.is(token, "{")) {
            Outcome::LaterStagesLost
        } else {
            Outcome::StageEnded
        }
    }
}

impl Particle {
    pub(crate) fn compile(
        context: &dyn Context,
        name: &str,
        source: &Arc<Source>,
        declaration: &Declaration,
    ) -> Self {
        let dialect = context.dialect();
        let mut reader = Reader {
            context,
            source,
            cursor: Cursor::new(source.text(), declaration.body, dialect),
            error: None,
            excess: None,
        };
        let mut stages = Vec::new();
        let mut depth_hack = 0.0;
        let outcome = reader.body(&mut stages, &mut depth_hack);

        let mut particle = Self::undeclared(name, dialect);
        particle.place = Some(source.at(declaration.span()));
        if outcome != Outcome::Defaulted {
            particle.defaulted = false;
            particle.depth_hack = depth_hack;
            particle.stages = stages.into();
        }
        if let Some(error) = reader.error {
            particle.errors.push(outcome.explain(error, name, dialect));
        }
        if let Some(span) = reader.excess {
            let error = errors::too_many_stages();
            particle.errors.push(error.at(source.at(span)));
        }
        particle
    }
}
