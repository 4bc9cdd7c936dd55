//! The list of materials, particles, GUIs or maps: a tree by name or by file, or a grid of
//! thumbnails, with a fuzzy search.

use egui::text::LayoutJob;
use egui::{Color32, FontId, Key, Pos2, Rect, ScrollArea, Sense, Stroke, TextEdit, Ui, vec2};

use idmtr::dialect::FileRole;
use idmtr::scene::ExhibitKind;

use super::widgets::{WHOLE_IMAGE, named};
use crate::viewer::action::Action;
use crate::viewer::browser::{Browser, Row};
use crate::viewer::catalog::EntryKind;
use crate::viewer::session::Session;
use crate::viewer::settings::Listing;
use crate::viewer::theme;
use crate::viewer::workers::Thumbnails;

const ROW_HEIGHT: f32 = 20.0;
const ROW_FONT_SIZE: f32 = 13.0;
const INDENT: f32 = 11.0;
const NARROWEST_CELL: f32 = 104.0;
const CELL_CAPTION_HEIGHT: f32 = 18.0;
const CELL_FONT_SIZE: f32 = 11.5;

pub struct BrowserPanel<'a> {
    pub session: &'a Session,
    pub selected: &'a str,
    /// The path of the map that is open.
    pub map: Option<&'a str>,
    pub browser: &'a mut Browser,
    pub thumbnails: &'a mut Thumbnails,
    pub listing: &'a mut Listing,
    pub follow_edits: &'a mut bool,
    pub actions: &'a mut Vec<Action>,
}

impl BrowserPanel<'_> {
    pub fn show(mut self, ui: &mut Ui) {
        self.controls(ui);
        let is_grid = *self.listing == Listing::Grid;
        let mut columns = 1;
        let mut line_height = ROW_HEIGHT;
        if is_grid {
            columns = ((ui.available_width() / NARROWEST_CELL) as usize).max(1);
            line_height = ui.available_width() / columns as f32 + CELL_CAPTION_HEIGHT;
        }
        let line_to_reveal = self.reveal_selection().map(|row| row / columns);
        let count = self.rows().len();
        if count == 0 && !self.browser.search.is_empty() {
            ui.weak("Nothing matches.");
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical()
            .id_salt(self.browser.kind)
            .auto_shrink(false);
        area.show_rows(ui, line_height, count.div_ceil(columns), |ui, lines| {
            if let Some(line) = line_to_reveal {
                let below = (line as f32 - lines.start as f32) * line_height;
                let corner = ui.cursor().min + vec2(0.0, below);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, line_height)), None);
            }
            let visible = count.min(lines.start * columns)..count.min(lines.end * columns);
            let rows = self.rows()[visible].to_vec();
            if is_grid {
                self.grid(ui, &rows, columns, line_height);
            } else {
                for row in &rows {
                    self.tree_row(ui, row);
                }
            }
        });
    }

    fn rows(&mut self) -> &[Row] {
        self.browser.rows(&self.session.catalog, *self.listing)
    }

    /// If that has been asked for, opens the groups around the selection and returns its row.
    fn reveal_selection(&mut self) -> Option<usize> {
        let catalog = &self.session.catalog;
        if catalog.entries.is_empty() || !self.browser.reveals_selection {
            return None;
        }
        self.browser.reveals_selection = false;
        self.browser
            .open_around(catalog, *self.listing, self.selected);
        let selected = Some(self.selected);
        let row = self
            .rows()
            .iter()
            .position(|row| row.material(catalog) == selected);
        Some(row.unwrap_or(0))
    }

    fn controls(&mut self, ui: &mut Ui) {
        let catalog = &self.session.catalog;
        let search = TextEdit::singleline(&mut self.browser.search)
            .id(Browser::search_id())
            .hint_text(format!("Search {} names", catalog.entries.len()))
            .desired_width(f32::INFINITY)
            .margin(vec2(6.0, 4.0));
        let search = ui.add(search);
        ui.ctx()
            .accesskit_node_builder(search.id, |node| node.set_label("Search"));

        self.kinds(ui);
        let listing_before = *self.listing;
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(self.listing, Listing::ByName, "Names");
            ui.selectable_value(self.listing, Listing::ByFile, "Files");
            ui.selectable_value(self.listing, Listing::Grid, "Grid");
            ui.checkbox(self.follow_edits, "Follow")
                .on_hover_text("Show the material that was just edited");
        });
        if search.changed() || listing_before != *self.listing {
            self.browser.forget_rows();
            let kind = EntryKind::Exhibit(ExhibitKind::of(self.selected));
            self.browser.reveals_selection = kind == self.browser.kind;
        }
        if search.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && let Some(best) = self.rows().first().and_then(|row| row.material(catalog))
        {
            self.actions.push(Action::Select(best.to_owned()));
        }
    }

    /// Chooses among materials, particles, GUIs and maps, if the game has more than materials.
    fn kinds(&mut self, ui: &mut Ui) {
        let last = self.session.catalog.entries.last();
        if last.is_none_or(|entry| entry.kind == EntryKind::Exhibit(ExhibitKind::Material)) {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            // All four fit the panel's first width.
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 4.0;
            for (kind, label) in [
                (EntryKind::Exhibit(ExhibitKind::Material), "Materials"),
                (EntryKind::Exhibit(ExhibitKind::Particle), "Particles"),
                (EntryKind::Exhibit(ExhibitKind::Gui), "GUIs"),
                (EntryKind::Map, "Maps"),
            ] {
                if ui
                    .selectable_value(&mut self.browser.kind, kind, label)
                    .changed()
                {
                    self.browser.search.clear();
                    self.browser.forget_rows();
                }
            }
        });
    }

    /// Makes a rectangle select a material, and paints its background.
    fn selectable(&mut self, ui: &Ui, rect: Rect, name: &str) {
        let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK);
        let response = named(response, name).on_hover_text(name);
        if self.selected == name || self.map == Some(name) {
            ui.painter()
                .rect_filled(rect, 4, ui.visuals().selection.bg_fill);
        } else if response.hovered() {
            ui.painter().rect_filled(rect, 4, theme::CARD);
        }
        if response.clicked() {
            self.actions.push(Action::SelectListed(name.to_owned()));
        }
    }

    /// Paints a dot in the colour of a material's worst finding, if it has any.
    fn badge(&self, ui: &Ui, centre: Pos2, name: &str) {
        if let Some(&severity) = self.session.survey.badges.get(name) {
            let outline = Stroke::new(1.0, theme::WELL);
            ui.painter()
                .circle(centre, 3.5, theme::of(severity), outline);
        }
    }

    fn tree_row(&mut self, ui: &mut Ui, row: &Row) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let (Row::Group { depth, .. } | Row::Material { depth, .. }) = row;
        let start = rect.left_center() + vec2(6.0 + INDENT * *depth as f32, 0.0);
        let width = rect.right() - start.x;
        match row {
            Row::Group { path, is_open, .. } => {
                let corners = if *is_open {
                    [vec2(-1.0, -2.0), vec2(7.0, -2.0), vec2(3.0, 3.0)]
                } else {
                    [vec2(1.0, -4.0), vec2(6.0, 0.0), vec2(1.0, 4.0)]
                };
                let corners = corners.iter().map(|&corner| start + corner).collect();
                let arrow = egui::Shape::convex_polygon(corners, theme::FAINT, Stroke::NONE);
                ui.painter().add(arrow);
                let start = start + vec2(13.0, 0.0);
                caption(
                    ui,
                    start,
                    width - 16.0,
                    leaf(path),
                    ROW_FONT_SIZE,
                    theme::FAINT,
                );

                let id = ui.scope_id().with(("group", path));
                let response = ui.interact(rect, id, Sense::CLICK);
                if named(response, &format!("{path}/")).clicked() {
                    self.browser.toggle(path);
                }
            }
            Row::Material {
                index,
                prefix_length,
                ..
            } => {
                let name = &self.session.catalog.entries[*index].name;
                self.selectable(ui, rect, name);
                let text = &name[*prefix_length..];
                caption(ui, start, width - 22.0, text, ROW_FONT_SIZE, theme::TEXT);
                self.badge(ui, rect.right_center() - vec2(14.0, 0.0), name);
            }
        }
    }

    fn grid(&mut self, ui: &mut Ui, rows: &[Row], columns: usize, line_height: f32) {
        let catalog = &self.session.catalog;
        let mut names: Vec<_> = rows
            .iter()
            .filter_map(|row| row.material(catalog))
            .collect();
        let cell_size = vec2(line_height - CELL_CAPTION_HEIGHT, line_height);
        for line in names.chunks(columns) {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), line_height));
            for (column, name) in line.iter().enumerate() {
                let corner = rect.min + vec2(column as f32 * cell_size.x, 0.0);
                self.cell(ui, Rect::from_min_size(corner, cell_size), name);
            }
        }
        names.retain(|name| !FileRole::Map.fits(name));
        self.thumbnails.request(&names, self.session);
    }

    fn cell(&mut self, ui: &Ui, cell: Rect, name: &str) {
        self.selectable(ui, cell, name);
        let picture = Rect::from_min_size(cell.min, egui::Vec2::splat(cell.width())).shrink(3.0);
        let painter = ui.painter();
        match self.thumbnails.get(name) {
            Some(texture) => painter.image(texture.id(), picture, WHOLE_IMAGE, Color32::WHITE),
            None => painter.rect_filled(picture, 0, theme::WELL),
        };
        let start = picture.left_bottom() + vec2(1.0, CELL_CAPTION_HEIGHT / 2.0);
        caption(
            ui,
            start,
            picture.width(),
            leaf(name),
            CELL_FONT_SIZE,
            theme::TEXT,
        );
        self.badge(ui, picture.right_top() + vec2(-8.0, 8.0), name);
    }
}

/// The last part of a path.
fn leaf(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// One line of text. If it is too long its start is cut, because names differ at their ends.
fn caption(ui: &Ui, left_centre: Pos2, width: f32, text: &str, font_size: f32, color: Color32) {
    let layout = |text: String| {
        let job = LayoutJob::simple_singleline(text, FontId::proportional(font_size), color);
        ui.painter().layout_job(job)
    };
    let mut galley = layout(text.to_owned());
    if galley.size().x > width {
        // The ellipsis is about as wide as the font is high.
        let share_kept = (width - font_size) / galley.size().x;
        let bytes_cut = (text.len() as f32 * (1.0 - share_kept)).ceil() as usize;
        galley = layout(format!("…{}", &text[text.ceil_char_boundary(bytes_cut)..]));
    }
    let corner = left_centre - vec2(0.0, galley.size().y / 2.0);
    ui.painter().galley(corner, galley, color);
}
