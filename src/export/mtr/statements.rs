//! Ports one keyword with its arguments.

use super::material::Porter;
use super::{TARGET, words};
use crate::diagnostic::{Span, quote};
use crate::expr::VIRTUAL_SCREEN;
use crate::image::is_builtin;
use crate::material::{CubeLayout, Decal};
use crate::syntax::keywords::{Key, Keyword, Level, Shape};
use crate::syntax::{Argument, ImageFunction, ImageStep, Statement, Text};

/// A statement where it stands.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub statement: &'a Statement,
    pub level: Level,
    /// All of its tokens, with those that it swallows.
    pub extent: Span,
}

/// How many slots Doom 3's `vertexParm` has.
fn vertex_parm_slots() -> f32 {
    match Level::Stage
        .find(b"vertexParm", TARGET)
        .map(|row| row.shapes)
    {
        Some(&[Shape::Index(count), ..]) => count.into(),
        _ => 0.0,
    }
}

impl Porter<'_> {
    pub fn statement(&mut self, placed: Placed<'_>) {
        let row = placed.statement.keyword;
        let arguments = self.tree.arguments(placed.statement);
        match (row.key, arguments) {
            (Key::Chosen, &[Argument::Keyword(chosen, _), ..])
                if row.shapes != [Shape::Blend] && !chosen.dialects.contains(TARGET) =>
            {
                self.respell(placed, chosen);
            }
            (Key::Sort, &[Argument::Word(name)]) => self.sort(placed, name),
            _ if row.dialects.contains(TARGET) => self.arguments(placed),
            _ => self.foreign(placed),
        }
    }

    fn sort(&mut self, placed: Placed<'_>, name: Text) {
        if let Some(row) = Level::Sort.find(self.tree.text(name), self.tree.dialect)
            && let Key::SortAs(sort) = row.key
            && !row.dialects.contains(TARGET)
        {
            self.editor
                .replace(placed.extent, words::sort_statement(sort));
        }
    }

    /// Ports a keyword that Doom 3 lacks, or reads otherwise.
    fn foreign(&mut self, placed: Placed<'_>) {
        let Placed {
            statement, extent, ..
        } = placed;
        let row = statement.keyword;
        let arguments = self.tree.arguments(statement);
        if let Some(twin) = words::twin(row, placed.level) {
            self.editor.replace(statement.word, twin.name());
            return self.arguments(placed);
        }
        match (words::effects(row.key)[0], arguments) {
            // Doom 3 ignores the rest of this line.
            (Key::EditorImage, _) => {
                let line_break = self.editor.line_break_after(extent);
                self.editor.replace(extent.end_point(), line_break);
            }
            (Key::VertexParm, &[Argument::Number(slot, _), ..]) if slot < vertex_parm_slots() => {
                self.arguments(placed);
                if !row.shapes.contains(&Shape::MoreExprs) {
                    self.vertex_parm_on_one_line(placed, slot);
                }
            }
            (Key::Video, [switches @ .., _]) => self.video_switches(switches),
            (Key::DecalInfo, &[Argument::Number(stay, _), angle]) => {
                let fade = Decal::default().fade_ms / 1000;
                let text = format!("decalInfo {stay} {fade} ( 1 1 1 1 ) ( 0 0 0 0 )");
                self.editor.replace(extent, text);
                if !matches!(angle, Argument::Absent) {
                    self.lose("the angle of `decalInfo`".to_owned());
                }
            }
            (Key::Subview(_), _) => {
                let [width, height] = VIRTUAL_SCREEN;
                self.editor
                    .replace(extent, format!("{} {width} {height}", row.name()));
            }
            _ => self.respell(placed, row),
        }
    }

    fn vertex_parm_on_one_line(&mut self, placed: Placed<'_>, slot: f32) {
        let mut values = Vec::new();
        for argument in self.tree.arguments(placed.statement) {
            if let &Argument::Expr(root) = argument {
                values.push(self.editor.edited(self.tree.node_at(root).span));
            }
        }
        let head = format!("vertexParm {slot} ").into_bytes();
        self.editor
            .replace(placed.extent, [head, values.join(&b", "[..])].concat());
    }

    /// Doom 3 knows one `loop`, and a video with sound does not loop.
    fn video_switches(&mut self, switches: &[Argument]) {
        let mut spans = Vec::new();
        let mut has_audio = false;
        for switch in switches {
            if let &Argument::Word(word) = switch {
                has_audio |= !self.tree.text(word).eq_ignore_ascii_case(b"loop");
                spans.push(word.span);
            }
        }
        if has_audio {
            self.lose("`withAudio`".to_owned());
        }
        for &span in spans.iter().skip(usize::from(!has_audio)) {
            self.editor.remove_word(span);
        }
    }

    /// Replaces a statement by the words that do what `row` does, as far as there are any.
    fn respell(&mut self, placed: Placed<'_>, row: &Keyword) {
        let spelled = words::spell(row.key, placed.level);
        let written = self.one_line(placed.extent);
        if spelled.statements.is_empty() {
            self.editor.comment_out(placed.extent);
            return self.lose(quote(written));
        }
        let text = spelled.statements.join(" ");
        if !spelled.is_whole {
            self.lose(format!("{}, which is now `{text}`", quote(written)));
        }
        if !text.eq_ignore_ascii_case(&self.string(placed.extent)) {
            self.editor.replace(placed.extent, text);
        }
    }

    fn arguments(&mut self, placed: Placed<'_>) {
        for &argument in self.tree.arguments(placed.statement) {
            match argument {
                Argument::Expr(root) => self.expression(root),
                Argument::Image(image) => self.image(placed.statement, image.span),
                Argument::Keyword(row, span) if !row.dialects.contains(TARGET) => {
                    self.argument_word(row, span);
                }
                _ => {}
            }
        }
    }

    /// Ports a blend mode, a blend factor or an option of `fragmentMap`.
    fn argument_word(&mut self, row: &Keyword, span: Span) {
        let twin = |level| words::twin(row, level);
        if let Key::Factor(factor, _) = row.key {
            self.editor.replace(span, format!("gl_{factor}"));
        } else if let Some(twin) = twin(Level::Blend).or(twin(Level::MapOption)) {
            self.editor.replace(span, twin.name());
        } else {
            self.editor.remove_word(span);
            self.lose(quote(self.editor.written(span)));
        }
    }

    /// Replaces each call of a function that Doom 3 lacks by its first image.
    fn image(&mut self, statement: &Statement, image: Span) {
        let mut operands: Vec<Span> = Vec::new();
        let mut layout = None;
        for &step in &self.tree.image_steps {
            match step {
                ImageStep::File(Some(file)) if image.touches(file.span.start as usize) => {
                    self.image_file(file.inner_span());
                    operands.push(file.span);
                }
                ImageStep::Call(function, _, call) if image.touches(call.start as usize) => {
                    let first = operands.len().saturating_sub(function.image_count());
                    let operand = operands.drain(first..).next().unwrap_or(call);
                    operands.push(call);
                    if Level::ImageFunction
                        .find(function.name().as_bytes(), TARGET)
                        .is_some()
                    {
                        continue;
                    }
                    self.editor.replace(call, self.editor.edited(operand));
                    match function {
                        ImageFunction::NativeLayout => layout = Some(CubeLayout::Native),
                        ImageFunction::CameraLayout => layout = Some(CubeLayout::Camera),
                        _ => self.lose(format!("the image function `{function}`")),
                    }
                }
                _ => {}
            }
        }
        let mut rows = Level::Stage.keywords(TARGET);
        if let Some(row) = rows.find(|row| layout.is_some() && row.key.cube_layout() == layout) {
            self.editor.replace(statement.word, row.name());
        }
    }

    fn image_file(&mut self, name: Span) {
        let name = self.string(name);
        if is_builtin(&name, self.tree.dialect) && !is_builtin(&name, TARGET) {
            self.lose(format!("the built-in image {}", quote(name)));
        }
    }
}
