//! The list of a game's materials, particles, GUIs, models, skins or maps: a tree by name or by
//! file, or a grid of thumbnails, with a search.

use egui::text::LayoutJob;
use egui::{
    Color32, FontId, Key, Pos2, Rect, Response, ScrollArea, Sense, Stroke, TextEdit, Ui, vec2,
};

use super::widgets::{copy_item, fold_arrow, named};
use crate::entry::{EntryKind, leaf, name_in_game};
use crate::viewer::action::Action;
use crate::viewer::browser::{Browser, Row};
use crate::viewer::catalog::CatalogEntry;
use crate::viewer::session::Session;
use crate::viewer::settings::Listing;
use crate::viewer::theme;
use crate::viewer::workers::Thumbnails;

pub(super) const ROW_HEIGHT: f32 = 20.0;
pub(super) const ROW_FONT_SIZE: f32 = 13.0;
const INDENT: f32 = 11.0;
const NARROWEST_CELL: f32 = 104.0;

const KINDS: [(EntryKind, &str); 6] = [
    (EntryKind::MATERIAL, "Materials"),
    (EntryKind::PARTICLE, "Particles"),
    (EntryKind::GUI, "GUIs"),
    (EntryKind::Model, "Models"),
    (EntryKind::Skin, "Skins"),
    (EntryKind::Map, "Maps"),
];

const SEARCH_HELP: &str = "Finds what has every word in its name, images, programs or keywords.\n\
    To look in one place: image:stone  program:heatHaze  keyword:twoSided  problem:missing-image";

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
        self.search_field(ui, f32::INFINITY);
        let catalog = &self.session.catalog;
        if catalog.count(EntryKind::MATERIAL) < catalog.entries.len() {
            ui.horizontal_wrapped(|ui| self.kinds(ui));
        }
        ui.horizontal_wrapped(|ui| self.listings(ui));
        if *self.listing == Listing::Grid {
            self.grid(ui, NARROWEST_CELL);
        } else {
            self.lines(ui, 1, ROW_HEIGHT, |panel, ui, rows| {
                for row in rows {
                    panel.tree_row(ui, row);
                }
            });
        }
    }

    /// Scrolls through the rows, so many to a line, and has `show` lay out those in sight.
    pub(super) fn lines(
        &mut self,
        ui: &mut Ui,
        columns: usize,
        line_height: f32,
        show: impl FnOnce(&mut Self, &mut Ui, &[Row]),
    ) {
        let line_to_reveal = self.reveal_selection().map(|row| row / columns);
        let count = self.rows().len();
        if count == 0 && self.browser.is_searching() {
            ui.weak("Searching…");
        } else if count == 0 && !self.browser.search.is_empty() {
            ui.weak("Nothing matches.");
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical()
            .id_salt((self.browser.kind, &self.browser.full_grid.folder))
            .auto_shrink(false);
        area.show_rows(ui, line_height, count.div_ceil(columns), |ui, lines| {
            if let Some(line) = line_to_reveal {
                let below = (line as f32 - lines.start as f32) * line_height;
                let corner = ui.cursor().min + vec2(0.0, below);
                // A step moves the list as little as it can, and a leap shows what is around.
                let is_near = (lines.start.saturating_sub(1)..=lines.end).contains(&line);
                let align = (!is_near).then_some(egui::Align::Center);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, line_height)), align);
            }
            let visible = count.min(lines.start * columns)..count.min(lines.end * columns);
            let rows = self.rows()[visible].to_vec();
            show(self, ui, &rows);
        });
    }

    pub(super) fn rows(&mut self) -> &[Row] {
        self.browser.rows(self.session, *self.listing)
    }

    pub(super) fn marked(&self) -> &str {
        self.browser.marked(self.selected)
    }

    /// If that has been asked for, opens the groups around the selection and returns its row.
    fn reveal_selection(&mut self) -> Option<usize> {
        let catalog = &self.session.catalog;
        if catalog.entries.is_empty() || !self.browser.reveals_selection {
            return None;
        }
        self.browser.reveals_selection = false;
        let marked = self.marked().to_owned();
        if self.browser.search.is_empty() {
            self.browser.open_around(catalog, *self.listing, &marked);
        }
        let mut rows = self.rows().iter();
        let row = rows.position(|row| row.material(catalog) == Some(&marked));
        Some(row.unwrap_or(0))
    }

    /// Has the rows worked out again, and keeps the selection in sight if it is of their kind.
    fn list_anew(&mut self) {
        self.browser.forget_rows();
        self.browser.reveals_selection =
            !self.browser.search.is_empty() || EntryKind::of(self.marked()) == self.browser.kind;
    }

    pub(super) fn search_field(&mut self, ui: &mut Ui, width: f32) {
        let catalog = &self.session.catalog;
        let search = TextEdit::singleline(&mut self.browser.search)
            .id(Browser::search_id())
            .hint_text("Name, image, program or keyword")
            .desired_width(width)
            .margin(vec2(6.0, 4.0));
        let search = ui.add(search).on_hover_text(SEARCH_HELP);
        ui.ctx()
            .accesskit_node_builder(search.id, |node| node.set_label("Search"));
        if search.changed() {
            self.browser.full_grid.folder = None;
            self.list_anew();
        }
        if search.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && let Some(best) = self.rows().first().and_then(|row| row.material(catalog))
        {
            self.actions.push(Action::Select(best.to_owned()));
        }
    }

    fn listings(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let before = *self.listing;
        ui.selectable_value(self.listing, Listing::ByName, "Names");
        ui.selectable_value(self.listing, Listing::ByFile, "Files");
        ui.selectable_value(self.listing, Listing::Grid, "Grid");
        let full = ui.selectable_label(false, "Full");
        let tip = "Fill the window with thumbnails (Ctrl+G)";
        if full.on_hover_text(tip).clicked() {
            self.actions.push(Action::ToggleFullGrid);
        }
        ui.add_space(6.0);
        ui.checkbox(self.follow_edits, "Follow")
            .on_hover_text("Show the material that was just edited");
        if before != *self.listing {
            self.list_anew();
        }
    }

    /// Chooses among the kinds that the game has.
    pub(super) fn kinds(&mut self, ui: &mut Ui) {
        let catalog = &self.session.catalog;

        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for (kind, label) in KINDS {
            if catalog.count(kind) > 0
                && ui
                    .selectable_label(self.browser.kind == kind, label)
                    .clicked()
            {
                self.browser.search.clear();
                self.browser.list_kind(kind);
            }
        }
    }

    /// Makes a rectangle select an entry, and paints its background.
    pub(super) fn selectable(
        &mut self,
        ui: &Ui,
        rect: Rect,
        entry: &CatalogEntry,
        reason: Option<&str>,
    ) -> Response {
        let name = entry.name.as_str();
        let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK);
        let response = named(response, name).on_hover_ui(|ui| {
            ui.label(name_in_game(name));
            if entry.file != name {
                ui.weak(&entry.file);
            }
            if let Some(reason) = reason {
                ui.colored_label(theme::ACCENT, reason);
            }
        });
        if self.marked() == name || self.map == Some(name) {
            ui.painter()
                .rect_filled(rect, 4, ui.visuals().selection.bg_fill);
        } else if response.hovered() || response.context_menu_opened() {
            ui.painter().rect_filled(rect, 4, theme::CARD);
        }
        if response.clicked() {
            self.actions.push(Action::SelectListed(name.to_owned()));
        }
        response.context_menu(|ui| {
            copy_item(ui, "Copy name", name_in_game(name));
            if entry.file != name {
                copy_item(ui, "Copy file path", &entry.file);
            }
        });
        response
    }

    /// Paints a dot in the colour of a material's worst finding, if it has any.
    pub(super) fn badge(&self, ui: &Ui, centre: Pos2, name: &str) {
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
                fold_arrow(ui, start, *is_open);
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
                reason,
                ..
            } => {
                let entry = &self.session.catalog.entries[*index];
                let name = &entry.name;
                self.selectable(ui, rect, entry, reason.as_deref());
                let text = self.title(entry, &name[*prefix_length..]);
                caption(ui, start, width - 22.0, text, ROW_FONT_SIZE, theme::TEXT);
                self.badge(ui, rect.right_center() - vec2(14.0, 0.0), name);
            }
        }
    }

    /// The end of a name as it is shown. A skin keeps its suffix only among other kinds.
    pub(super) fn title<'t>(&self, entry: &CatalogEntry, end: &'t str) -> &'t str {
        if entry.kind == self.browser.kind {
            name_in_game(end)
        } else {
            end
        }
    }
}

/// One line of text. If it is too long its start is cut, because names differ at their ends.
pub(super) fn caption(
    ui: &Ui,
    left_centre: Pos2,
    width: f32,
    text: &str,
    font_size: f32,
    color: Color32,
) {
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
