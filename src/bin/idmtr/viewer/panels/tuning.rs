//! Handles over a text: each number can be dragged, and each constant colour picked.

use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::Hsva;
use egui::text::CCursorRange;
use egui::{
    CursorIcon, Popup, PopupCloseBehavior, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2,
    vec2,
};
use idmtr::Dialect;

use super::text_area::{Laid, TextArea};
use super::widgets::{color_of, named};
use crate::highlight::Language;
use crate::viewer::editing::{Color, Gesture, Literal, Literals};
use crate::viewer::theme;

struct Drag {
    /// Which number of the text it is.
    index: usize,
    /// As it was written when the drag started.
    start: Literal,
    /// What has been added, before rounding.
    added: f64,
    gesture: Gesture,
}

struct Picking {
    index: usize,
    /// It is kept, since three numbers do not hold the hue of a grey.
    color: Hsva,
    /// What a channel at its brightest stands for, in a colour that is brighter than white.
    scale: f64,
    gesture: Gesture,
}

#[derive(Default)]
pub struct Tuner {
    drag: Option<Drag>,
    picking: Option<Picking>,
}

/// A click on a number is meant for the text below it. A double click selects the number.
fn pass_click_on(ui: &Ui, laid: &Laid<'_>, number: &Literal, response: &Response) {
    let Some(pointer) = response.interact_pointer_pos() else {
        return;
    };
    let range = if response.double_clicked() {
        CCursorRange::two(
            laid.cursor_at(number.span.start),
            laid.cursor_at(number.span.end),
        )
    } else {
        CCursorRange::one(
            laid.output
                .galley
                .cursor_from_pos(pointer - laid.output.galley_pos),
        )
    };
    let mut state = laid.output.state.clone();
    state.cursor.set_char_range(Some(range));
    state.store(ui.ctx(), TextArea::id());
    ui.memory_mut(|memory| memory.request_focus(TextArea::id()));
}

impl Tuner {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns the new text, if a handle has changed it.
    pub fn show(
        &mut self,
        ui: &Ui,
        laid: &Laid<'_>,
        language: Language,
        dialect: Dialect,
    ) -> Option<(String, Gesture)> {
        let text = laid.excerpt.text();
        let literals = Literals::of(text.as_bytes(), language, dialect);
        let sight = laid.span_in_sight(ui);
        let is_in_sight = |number: &Literal| sight.touches(number.span.start as usize);
        if !ui.input(|input| input.pointer.primary_down()) {
            self.drag = None;
        }

        let mut edit = None;
        for (index, number) in literals.numbers.iter().enumerate() {
            if is_in_sight(number)
                && let Some((written, gesture)) = self.number(ui, laid, index, number)
            {
                let mut text = text.to_owned();
                text.replace_range(number.span.range(), &written);
                edit = Some((text, gesture));
            }
        }
        for (index, color) in literals.colors.iter().enumerate() {
            if is_in_sight(&color.0[0])
                && let Some((values, gesture)) = self.color(ui, laid, index, color)
            {
                let mut text = text.to_owned();
                for (channel, value) in color.0.iter().zip(values).rev() {
                    text.replace_range(channel.span.range(), &channel.written(value));
                }
                edit = Some((text, gesture));
            }
        }
        edit
    }

    /// Returns the number's new text, if it is being dragged.
    fn number(
        &mut self,
        ui: &Ui,
        laid: &Laid<'_>,
        index: usize,
        number: &Literal,
    ) -> Option<(String, Gesture)> {
        let rect = laid.rect_of(number.span);
        let id = TextArea::id().with(("number", index));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let name = format!("Drag {}", &laid.excerpt.text()[number.span.range()]);
        let response =
            named(response, &name).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if response.hovered() || response.dragged() {
            ui.painter().rect_filled(
                rect.expand2(vec2(2.0, 0.0)),
                3,
                theme::GREEN.gamma_multiply(0.2),
            );
        }
        if response.clicked() {
            pass_click_on(ui, laid, number, &response);
        }
        if response.drag_started() {
            self.drag = Some(Drag {
                index,
                start: *number,
                added: 0.0,
                gesture: Gesture::default(),
            });
        }
        let distance = f64::from(response.drag_delta().x);
        let drag = self
            .drag
            .as_mut()
            .filter(|drag| drag.index == index && distance != 0.0)?;
        let points_per_step = if number.is_whole() { 10.0 } else { 2.0 };
        let step = drag.start.step(ui.input(|input| input.modifiers.shift));
        drag.added += distance / points_per_step * step;
        let value = drag.start.value + (drag.added / step).round() * step;
        Some((number.written_like(&drag.start, value), drag.gesture))
    }

    /// Returns the colour's new channels, if they have been picked.
    fn color(
        &mut self,
        ui: &Ui,
        laid: &Laid<'_>,
        index: usize,
        color: &Color,
    ) -> Option<([f64; 3], Gesture)> {
        let values = color.0.map(|channel| channel.value);
        let scale = values.into_iter().fold(1.0, f64::max);
        let shown = color_of(values.map(|value| (value / scale) as f32));
        let middle = pos2(
            laid.output.galley_pos.x - 10.0,
            laid.rect_of(color.0[0].span).center().y,
        );
        let rect = Rect::from_center_size(middle, vec2(11.0, 11.0));
        let response = ui.interact(rect, TextArea::id().with(("color", index)), Sense::CLICK);
        let response = named(response, &format!("Pick colour {index}"))
            .on_hover_cursor(CursorIcon::PointingHand);
        ui.painter().rect(
            rect,
            2,
            shown,
            Stroke::new(1.0, theme::FAINT),
            StrokeKind::Inside,
        );
        if response.clicked() {
            self.picking = Some(Picking {
                index,
                color: shown.into(),
                scale,
                gesture: Gesture::default(),
            });
        }

        let popup = Popup::from_toggle_button_response(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let picking = self.picking.as_mut().filter(|it| it.index == index)?;
        let picker = popup.show(|ui| {
            ui.spacing_mut().slider_width = 200.0;
            color_picker_hsva_2d(ui, &mut picking.color, Alpha::Opaque)
        })?;
        let value_of = |byte| (f64::from(byte) / 255.0 * picking.scale * 100.0).round() / 100.0;
        picker
            .inner
            .then(|| (picking.color.to_srgb().map(value_of), picking.gesture))
    }
}
