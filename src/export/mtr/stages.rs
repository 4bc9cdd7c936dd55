//! Ports whole stages: drops those that Doom 3 cannot draw, and orders the others as it needs.

use super::material::Porter;
use super::statements::Placed;
use super::{TARGET, words};
use crate::diagnostic::{Span, quote};
use crate::material::{Lighting, Stage, Subview};
use crate::syntax::keywords::{Key, Keyword, Level};
use crate::syntax::{Argument, Item};

/// Whether a stage has no use in Doom 3 without this effect, which Doom 3 lacks.
fn is_essential(effect: Key) -> bool {
    let is_known = || {
        let mut rows = Level::Stage.keywords(TARGET);
        rows.any(|row| words::effects(row.key).contains(&effect))
    };
    match effect {
        Key::Hidden | Key::GlslProgram | Key::Lighting(Lighting::Parallax) => true,
        Key::Subview(Subview::Other | Subview::Portal) => true,
        Key::Option(_) => effect.cube_layout().is_some() && !is_known(),
        _ => false,
    }
}

/// The same for a row. Prey's `blend shader` and `profileMap` only stand in for what they show.
fn needs_own_engine(row: &Keyword) -> bool {
    let effects = words::effects(row.key);
    let is_stand_in = matches!(effects[..], [Key::Blend(_) | Key::SoundMap, Key::Unshown]);
    is_stand_in || effects.into_iter().any(is_essential)
}

impl<'a> Porter<'a> {
    /// Ports the body, and returns the stages that are kept, in written order.
    pub fn body(&mut self) -> Vec<Span> {
        let tree = self.tree;
        let mut kept = Vec::new();
        let mut open: Option<Vec<Placed<'a>>> = None;
        for (index, item) in tree.items.iter().enumerate() {
            match item {
                Item::OpenStage(_) => open = Some(Vec::new()),
                Item::CloseStage(span) => {
                    if self.stage(*span, open.take().unwrap_or_default()) {
                        kept.push(*span);
                    }
                }
                Item::Statement(statement) => {
                    let limit = match tree.items.get(index + 1) {
                        Some(Item::OpenStage(next)) => next.start,
                        Some(Item::Statement(next)) => next.word.start,
                        Some(Item::CloseStage(stage)) => stage.end - 1,
                        None => tree.end.saturating_sub(1),
                    };
                    let placed = |level| Placed {
                        statement,
                        level,
                        extent: self.editor.extent(statement.span, limit),
                    };
                    match &mut open {
                        Some(stage) => stage.push(placed(Level::Stage)),
                        None => self.statement(placed(Level::Material)),
                    }
                }
            }
        }
        kept
    }

    /// Ports a stage, and tells whether it is kept.
    fn stage(&mut self, span: Span, mut statements: Vec<Placed<'_>>) -> bool {
        let is_shortcut = |first: &Placed<'_>| first.statement.word.start == span.start;
        if statements.first().is_some_and(is_shortcut) {
            statements.truncate(1);
            statements[0].level = Level::Material;
        }
        let lowered = self.lowered(span);
        let obstacle = self
            .foreign_word(&statements)
            .or_else(|| self.foreign_setting(lowered?));
        if let Some(obstacle) = obstacle {
            self.editor.comment_out(span);
            self.lose(format!("a stage with {obstacle}"));
            return false;
        }
        for placed in statements {
            self.statement(placed);
        }
        let program = lowered.and_then(|stage| stage.program.as_deref());
        if let Some(program) = program.filter(|_| !self.tree.dialect.runs_arb()) {
            for file in program.vertex.iter().chain(&program.fragment) {
                self.lose(format!(
                    "the program {}, unless you supply it in ARB",
                    quote(&file.name)
                ));
            }
        }
        true
    }

    fn lowered(&self, span: Span) -> Option<&'a Stage> {
        let mut stages = self.material.stages.iter();
        stages.find(|stage| !stage.implicit && stage.span == span)
    }

    /// A word that rules a stage out.
    fn foreign_word(&self, statements: &[Placed<'_>]) -> Option<String> {
        for Placed { statement, .. } in statements {
            let mut rows = vec![statement.keyword];
            for argument in self.tree.arguments(statement) {
                if let &Argument::Keyword(row, _) = argument {
                    rows.push(row);
                }
            }
            if rows.into_iter().any(needs_own_engine) {
                return Some(quote(self.one_line(statement.span)));
            }
        }
        None
    }

    /// What else rules a stage out.
    fn foreign_setting(&self, stage: &Stage) -> Option<String> {
        let row = |factor| Level::Factor.find(format!("gl_{factor}").as_bytes(), TARGET);
        let is_blend_known = row(stage.blend.source)
            .is_some_and(|row| row.is_source_factor(TARGET))
            && row(stage.blend.destination).is_some_and(|row| row.is_destination_factor(TARGET));
        if !is_blend_known {
            return Some(format!("`blend {}`", stage.blend));
        }
        let image = stage.image.as_ref()?;
        let is_rmao =
            stage.lighting == Lighting::Specular && self.library.image_loader().is_rmao(image);
        is_rmao.then(|| format!("the roughness and metalness of {}", quote(&*image.name)))
    }

    /// Doom 3 keeps groups of lit stages apart only if the material, and each group, starts with a
    /// bump stage. The stages change places to make it so.
    pub fn regroup(&mut self, kept: &[Span]) {
        let stages = self.material.stages.iter();
        let stages: Vec<_> = stages
            .filter(|stage| !stage.implicit && kept.contains(&stage.span))
            .collect();
        if stages.iter().all(|stage| stage.group == 0) {
            return;
        }
        let mut texts = Vec::new();
        let mut group = None;
        for stage in stages {
            let mut text = self.editor.edited(stage.span);
            let starts_group = stage.is_lit() && group.replace(stage.group) != Some(stage.group);
            if starts_group && stage.lighting != Lighting::Bump {
                let flat = format!("bumpmap _flat{}\t", self.editor.line_end);
                text.splice(..0, flat.bytes());
            }
            texts.push(text);
        }
        for (&place, mut text) in kept.iter().zip(texts) {
            // A shortcut that takes the place of braces must not run into its neighbours.
            if self.editor.written(place).starts_with(b"{") && !text.starts_with(b"{") {
                text.splice(..0, self.editor.space_before(place).bytes());
            }
            if self.editor.written(place).ends_with(b"}") && !text.ends_with(b"}") {
                text.extend(self.editor.line_break_after(place).bytes());
            }
            self.editor.replace(place, text);
        }
    }
}
