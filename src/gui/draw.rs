//! Turns the windows of a GUI into quads, in the order of `idWindow::Redraw`.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::canvas::{self, Canvas, Paint, Patch, Rect};
use super::machine::Memory;
use super::model::{Field, Model, WindowModel};
use super::text::{Typesetter, without_codes};
use super::value::Value;
use super::{Gui, GuiQuad, SCREEN, Timeline};
use crate::limits;

/// What `idWindow::CalcClientRect` takes off the left and top of the area for text.
const TEXT_MARGIN: f32 = 2.0;
const SHADOW_COLOR: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// What one drawing of a GUI is given.
#[derive(Clone, Copy)]
pub(crate) struct DrawInputs<'a> {
    pub milliseconds: i32,
    pub hidden_windows: &'a [usize],
    /// The size of the first image of each material, or `None` for a background to leave out.
    pub image_sizes: &'a [Option<Vec2>],
}

struct Painter<'a> {
    model: &'a Model,
    memory: &'a Memory,
    inputs: DrawInputs<'a>,
    canvas: Canvas<'a>,
}

impl Painter<'_> {
    fn value(&self, window: &WindowModel, field: Field) -> Value {
        self.memory.values[window.field(field).0]
    }

    fn number(&self, window: &WindowModel, field: Field) -> f32 {
        self.value(window, field).numbers()[0]
    }

    /// A colour, unless its alpha is 0.
    fn color(&self, window: &WindowModel, field: Field) -> Option<[f32; 4]> {
        let color = self.value(window, field).numbers();
        (color[3] != 0.0).then_some(color)
    }

    fn white(&self, window: &WindowModel, field: Field) -> Option<Paint> {
        let color = self.color(window, field)?;
        Some(Paint {
            material: self.model.white,
            color,
        })
    }

    /// `origin` is the corner of the parent's inside, and `parent_screen` its size of the screen.
    fn window(&mut self, index: usize, origin: Vec2, parent_screen: Vec2) {
        let window = &self.model.windows[index];
        if self.number(window, Field::Visible) == 0.0 {
            return;
        }
        let style = &window.style;
        let rect = Vec4::from(self.value(window, Field::Rect).numbers());
        let mut frame = Rect::new(origin + rect.xy(), rect.zw());
        let middle = frame.corner + frame.size / 2.0;
        if style.is_inverted {
            frame.corner -= frame.size;
        }
        let inside = if frame.has_area() {
            frame.inset(style.border)
        } else {
            frame
        };

        let found_turn = self.canvas.turn;
        self.canvas.turn =
            canvas::turn(self.number(window, Field::Rotate), style.shear, middle).or(found_turn);
        self.canvas.scale = SCREEN
            / if window.is_full {
                style.screen
            } else {
                parent_screen
            };
        self.canvas.is_cutting = window.is_full || style.clips;

        let is_shown = !self.inputs.hidden_windows.contains(&index);
        if is_shown {
            if let Some(paint) = self.white(window, Field::BackColor) {
                self.canvas.draw(frame.into(), paint);
            }
            self.background(window, frame);
            self.border(window, frame);
        }
        let outer_cuts = self.canvas.cuts.len();
        if window.is_full && style.clips {
            self.canvas.cuts.push(inside);
        }
        if is_shown && frame.has_area() {
            self.text(window, inside);
        }
        for &child in &window.children {
            self.window(child, inside.corner, style.screen);
        }
        self.canvas.cuts.truncate(outer_cuts);
        // `idSimpleWindow::Redraw` does not put its parent's turn back.
        self.canvas.turn = if window.is_full { found_turn } else { None };
    }

    fn background(&mut self, window: &WindowModel, frame: Rect) {
        let material = self
            .model
            .texts
            .material(self.value(window, Field::Background));
        let (Some(material), Some(color)) = (material, self.color(window, Field::MatColor)) else {
            return;
        };
        let Some(image_size) = self.inputs.image_sizes[material] else {
            return;
        };
        let mut scale = window.style.material_scale;
        if window.style.has_natural_scale {
            scale *= frame.size / image_size;
        }
        let is_backwards = scale.cmplt(Vec2::ZERO) ^ frame.size.cmplt(Vec2::ZERO);
        let extent = scale.abs();
        let patch = Patch {
            rect: Rect::new(frame.corner, frame.size.abs()),
            st: Rect::new(
                Vec2::select(is_backwards, extent, Vec2::ZERO),
                Vec2::select(is_backwards, -extent, extent),
            ),
        };
        self.canvas.draw(patch, Paint { material, color });
    }

    fn border(&mut self, window: &WindowModel, frame: Rect) {
        let width = window.style.border;
        if width == 0.0 {
            return;
        }
        let (Some(paint), Some(Patch { rect, .. })) = (
            self.white(window, Field::BorderColor),
            self.canvas.cut(frame.into()),
        ) else {
            return;
        };
        let upright = Vec2::new(width, rect.size.y - 2.0 * width);
        let below_top = rect.corner + Vec2::Y * width;
        let flat = rect.size.with_y(width);
        let far = rect.end() - width;
        for strip in [
            Rect::new(below_top, upright),
            Rect::new(below_top.with_x(far.x), upright),
            Rect::new(rect.corner, flat),
            Rect::new(rect.corner.with_y(far.y), flat),
        ] {
            self.canvas.draw_uncut(strip.into(), paint);
        }
    }

    fn text(&mut self, window: &WindowModel, inside: Rect) {
        let style = &window.style;
        let text = self.model.texts.bytes(self.value(window, Field::Text));
        let text = &text[..text.len().min(limits::GUI_TEXT_BYTES)];
        let Some(font) = style.font else {
            return;
        };
        let text_scale = self.number(window, Field::TextScale);
        let face = self.model.fonts[font].face(text_scale);
        let typesetter = Typesetter {
            face,
            scale: text_scale * face.scale,
            style,
        };
        let mut area = inside.inset(TEXT_MARGIN);
        area.corner += style.text_offset;
        if style.shadow != 0.0 && self.canvas.spend(text.len()) {
            let moved = Rect::new(area.corner + style.shadow, area.size);
            typesetter.draw(&mut self.canvas, &without_codes(text), moved, SHADOW_COLOR);
        }
        if let Some(color) = self.color(window, Field::ForeColor) {
            typesetter.draw(&mut self.canvas, text, area, color);
        }
    }
}

/// Appends a GUI's quads. The timeline must be its own.
pub(crate) fn draw(
    gui: &Gui,
    timeline: &mut Timeline,
    inputs: DrawInputs<'_>,
    quads: &mut Vec<GuiQuad>,
) {
    let model = &gui.model;
    if model.windows.is_empty() {
        return;
    }
    let memory = timeline.seek(model, inputs.milliseconds);
    let mut painter = Painter {
        model,
        memory,
        inputs,
        canvas: Canvas::new(quads),
    };
    painter.window(0, Vec2::ZERO, SCREEN);
}
