//! The browser across the whole window: folders on the left, and thumbnails in the rest.

use egui::{
    Align2, CentralPanel, FontId, Key, Label, Modifiers, Panel, RichText, ScrollArea, Sense,
    Slider, Ui, vec2,
};
use idmtr::diagnostic::Severity;

use super::FRAME;
use super::browser::{BrowserPanel, ROW_FONT_SIZE, ROW_HEIGHT, caption};
use super::widgets::{aside, named, right_aligned};
use crate::entry::name_in_game;
use crate::viewer::action::Action;
use crate::viewer::browser::Direction;
use crate::viewer::theme;
use crate::viewer::ui_state::Notice;

/// Shows a warning, for which there is no picture to lie over.
pub fn warning(ui: &mut Ui, notice: &mut Option<Notice>) {
    let Some(Notice::Warning(text)) = notice else {
        return;
    };
    let text = RichText::new(&*text).color(theme::of(Severity::Warning));
    Panel::bottom("full grid warning")
        .frame(FRAME)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Close").clicked() {
                    *notice = None;
                }
                ui.add(Label::new(text).truncate());
            });
        });
}

impl BrowserPanel<'_> {
    pub fn show_full_grid(mut self, ui: &mut Ui) {
        /// The share of the window's width that the folders take.
        const FOLDERS_SHARE: f32 = 0.19;

        self.keys(ui);
        let width = ui.available_width();
        Panel::top("full grid bar").frame(FRAME).show(ui, |ui| {
            ui.horizontal(|ui| self.bar(ui, width));
        });
        Panel::bottom("full grid status")
            .frame(FRAME)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.status(ui));
            });
        let folders = Panel::left("full grid folders")
            .frame(FRAME)
            .resizable(false);
        folders
            .exact_size(width * FOLDERS_SHARE)
            .show(ui, |ui| self.folders(ui));
        CentralPanel::no_frame().frame(FRAME).show(ui, |ui| {
            self.browser.full_grid.columns = self.grid(ui, self.browser.full_grid.cell_width);
        });
    }

    /// Up and Down are shortcuts of the whole window.
    fn keys(&mut self, ui: &Ui) {
        let is_busy = ui.ctx().any_popup_open() || ui.memory(|memory| memory.focused().is_some());
        if is_busy {
            return;
        }
        for (key, action) in [
            (Key::ArrowLeft, Action::SelectNeighbour(Direction::Left)),
            (Key::ArrowRight, Action::SelectNeighbour(Direction::Right)),
            (Key::Enter, Action::ToggleFullGrid),
            (Key::Escape, Action::ToggleFullGrid),
        ] {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                self.actions.push(action);
            }
        }
    }

    fn bar(&mut self, ui: &mut Ui, window_width: f32) {
        if ui.button("Back to the picture").clicked() {
            self.actions.push(Action::ToggleFullGrid);
        }
        self.search_field(ui, 0.25 * window_width);
        ui.scope(|ui| self.kinds(ui));
        right_aligned(ui, |ui| {
            let label = ui.weak("Size");
            let size = Slider::new(&mut self.browser.full_grid.cell_width, 80.0..=320.0);
            ui.add(size.show_value(false)).labelled_by(label.id);
        });
    }

    fn status(&mut self, ui: &mut Ui) {
        ui.weak(format!("{} shown", self.rows().len()));
        ui.separator();
        let marked = name_in_game(self.marked());
        ui.add(Label::new(marked).truncate());
        right_aligned(ui, |ui| {
            aside(
                ui,
                "Double-click or Enter to open, right-click to copy the name",
            );
        });
    }

    fn folders(&mut self, ui: &mut Ui) {
        let current = self.browser.full_grid.folder.clone();
        let folders = self.browser.folders(self.session);
        let total: usize = folders.iter().map(|folder| folder.count).sum();
        let mut picked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        if folder_row(ui, "All folders", total, current.is_none()) {
            picked = Some(None);
        }
        let area = ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, folders.len(), |ui, rows| {
            for folder in &folders[rows] {
                let is_current = current.as_ref() == Some(&folder.path);
                if folder_row(ui, &format!("{}/", folder.path), folder.count, is_current) {
                    picked = Some(Some(folder.path.clone()));
                }
            }
        });
        if let Some(folder) = picked {
            self.browser.full_grid.folder = folder;
            self.browser.forget_rows();
        }
    }
}

/// Returns whether it was clicked.
fn folder_row(ui: &mut Ui, title: &str, count: usize, is_current: bool) -> bool {
    /// The room for the count.
    const COUNT_WIDTH: f32 = 48.0;

    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let painter = ui.painter();
    if is_current {
        painter.rect_filled(rect, 4, ui.visuals().selection.bg_fill);
    } else if response.hovered() {
        painter.rect_filled(rect, 4, theme::CARD);
    }
    let start = rect.left_center() + vec2(6.0, 0.0);
    let width = rect.width() - COUNT_WIDTH;
    caption(ui, start, width, title, ROW_FONT_SIZE, theme::TEXT);
    let end = rect.right_center() - vec2(10.0, 0.0);
    let font = FontId::proportional(11.0);
    painter.text(end, Align2::RIGHT_CENTER, count, font, theme::FAINT);
    named(response, title).on_hover_text(title).clicked()
}
