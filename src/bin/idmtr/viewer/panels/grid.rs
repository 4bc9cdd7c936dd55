//! The browser's rows as a grid of thumbnails, in its panel or across the window.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, vec2};

use super::browser::{BrowserPanel, caption};
use super::widgets::{WHOLE_IMAGE, named};
use crate::entry::{EntryKind, leaf};
use crate::thumbnail::Badge;
use crate::viewer::action::Action;
use crate::viewer::browser::Row;
use crate::viewer::catalog::CatalogEntry;
use crate::viewer::theme;

const CAPTION_HEIGHT: f32 = 18.0;
const FONT_SIZE: f32 = 11.5;
/// Between a picture and the sides of its cell.
const MARGIN: f32 = 4.0;

impl BrowserPanel<'_> {
    /// Returns how many cells a line has.
    pub(super) fn grid(&mut self, ui: &mut Ui, narrowest_cell: f32) -> usize {
        let columns = ((ui.available_width() / narrowest_cell) as usize).max(1);
        let width = (ui.available_width() / columns as f32).floor();
        let cell_size = vec2(width, width + CAPTION_HEIGHT);
        self.lines(ui, columns, cell_size.y, |panel, ui, rows| {
            let mut names = Vec::new();
            for line in rows.chunks(columns) {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), cell_size.y));
                for (column, row) in line.iter().enumerate() {
                    let Row::Material { index, reason, .. } = row else {
                        continue;
                    };
                    let entry = &panel.session.catalog.entries[*index];
                    let corner = rect.min + vec2(column as f32 * width, 0.0);
                    let cell = Rect::from_min_size(corner, cell_size);
                    panel.cell(ui, cell, entry, reason.as_deref());
                    if entry.kind != EntryKind::Map {
                        names.push(entry.name.as_str());
                    }
                }
            }
            let pixels = (width - 2.0 * MARGIN) * ui.pixels_per_point();
            panel.thumbnails.request(&names, pixels, panel.session);
        });
        columns
    }

    fn cell(&mut self, ui: &Ui, cell: Rect, entry: &CatalogEntry, reason: Option<&str>) {
        let name = &entry.name;
        let response = self.selectable(ui, cell, entry, reason);
        if response.double_clicked() && self.browser.full_grid.is_open {
            self.actions.push(Action::ToggleFullGrid);
        }
        let room = Rect::from_min_size(cell.min, Vec2::splat(cell.width())).shrink(MARGIN);
        ui.painter().rect_filled(room, 2, theme::WELL);
        if let Some(thumbnail) = self.thumbnails.get(name) {
            let size = thumbnail.texture.resolution_vec2();
            let size = size * (room.size() / size).min_elem();
            let picture = Rect::from_center_size(room.center(), size);
            let picture = picture.round_to_pixels(ui.pixels_per_point());
            let texture = thumbnail.texture.id();
            ui.painter()
                .image(texture, picture, WHOLE_IMAGE, Color32::WHITE);
            if let Some(badge) = thumbnail.badge {
                paint_badge(ui, badge, room, name);
            }
        }
        let start = room.left_bottom() + vec2(1.0, CAPTION_HEIGHT / 2.0 + 1.0);
        let title = self.title(entry, leaf(name));
        caption(ui, start, room.width(), title, FONT_SIZE, theme::TEXT);
        self.badge(ui, room.right_top() + vec2(-8.0, 8.0), name);
    }
}

/// A strip along the bottom of a picture.
fn paint_badge(ui: &Ui, badge: Badge, picture: Rect, name: &str) {
    const HEIGHT: f32 = 15.0;
    /// A narrower picture has room for one word.
    const WIDE: f32 = 105.0;

    let strip = picture.with_min_y(picture.bottom() - HEIGHT);
    let text = if strip.width() < WIDE {
        badge.one_word()
    } else {
        badge.text()
    };
    let painter = ui.painter();
    painter.rect_filled(strip, 0, Color32::from_black_alpha(200));
    let font = FontId::proportional(10.5);
    painter.text(
        strip.center(),
        Align2::CENTER_CENTER,
        text,
        font,
        theme::TEXT,
    );
    let id = ui.scope_id().with(("badge", name));
    let response = ui.interact(strip, id, Sense::hover());
    named(response, &format!("{name} is {}", badge.text()));
}
