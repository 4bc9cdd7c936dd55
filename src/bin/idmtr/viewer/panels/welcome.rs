//! The first screen: a card beside the gallery, with the games that could be opened.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use egui::{
    Align2, Area, Button, Context, Frame, Id, Key, Modifiers, Order, RichText, ScrollArea,
    TextureHandle, Ui, vec2,
};
use idmtr::diagnostic::printable;

use super::widgets::{footnote, right_aligned, section};
use crate::viewer::action::Action;
use crate::viewer::installations::{Installation, Places};
use crate::viewer::theme;

const WIDTH: f32 = 280.0;
const MARGIN: i8 = 16;
/// From the window's top right corner, so that the card lies below the menu bar.
const OFFSET: egui::Vec2 = vec2(-8.0, 38.0);
const ROW_HEIGHT: f32 = 28.0;
/// The File menu has the rest.
const MOST_RECENT: usize = 5;

/// The first screen, while it is open.
pub struct Welcome {
    /// `None` once a thread has begun to search. That is after the window has opened.
    places: Option<Box<dyn FnOnce() -> Places + Send>>,
    found: Arc<OnceLock<Vec<Installation>>>,
    /// It belongs to one window.
    pub icon: Option<TextureHandle>,
}

impl Welcome {
    pub fn new(places: impl FnOnce() -> Places + Send + 'static) -> Self {
        Self {
            places: Some(Box::new(places)),
            found: Arc::default(),
            icon: None,
        }
    }

    fn start_search(&mut self, context: &Context) {
        if let Some(places) = self.places.take() {
            let (found, context) = (Arc::clone(&self.found), context.clone());
            std::thread::spawn(move || {
                _ = found.set(places().search());
                context.request_repaint();
            });
        }
    }

    /// Returns whether it stays open: Esc, or a click anywhere else, closes it.
    pub fn show(
        &mut self,
        context: &Context,
        recent: &[PathBuf],
        actions: &mut Vec<Action>,
    ) -> bool {
        self.start_search(context);
        let area = Area::new(Id::unique("welcome"))
            .order(Order::Foreground)
            .anchor(Align2::RIGHT_TOP, OFFSET);
        let frame = Frame::window(&context.global_style())
            .inner_margin(MARGIN)
            .corner_radius(8);
        let height = context.content_rect().height() - OFFSET.y - 3.0 * f32::from(MARGIN);
        let card = area.show(context, |ui| {
            frame.show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.set_max_height(height);
                ScrollArea::vertical().show(ui, |ui| {
                    self.heading(ui);
                    self.games(ui, recent, actions);
                    beginnings(ui, actions);
                });
            });
        });
        let is_escaped = context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        !is_escaped && !card.response.clicked_elsewhere()
    }

    fn heading(&mut self, ui: &mut Ui) {
        let icon = self.icon.get_or_insert_with(|| {
            let image = egui::ColorImage::from(theme::icon());
            ui.ctx().load_texture("icon", image, Default::default())
        });
        ui.horizontal(|ui| {
            ui.image((icon.id(), vec2(48.0, 48.0)));
            ui.add_space(4.0);
            ui.vertical(|ui| {
                ui.label(RichText::new("Welcome to idmtr").size(20.0).strong());
                ui.weak("Every save shows at once.");
            });
        });
    }

    fn games(&self, ui: &mut Ui, recent: &[PathBuf], actions: &mut Vec<Action>) {
        if !recent.is_empty() {
            title(ui, "Recent");
        }
        for folder in recent.iter().take(MOST_RECENT) {
            game_row(ui, folder, None, actions);
        }
        title(ui, "Installed");
        match self.found.get().map(Vec::as_slice) {
            None => _ = ui.weak("Looking for games…"),
            Some([]) => _ = ui.weak("No game was found in the usual places."),
            Some(games) => {
                for game in games {
                    game_row(ui, &game.folder, game.shop, actions);
                }
            }
        }
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    section(ui, text);
}

/// A button as wide as the card, with a faint remark at its right.
fn row(ui: &mut Ui, label: &str, remark: &str) -> egui::Response {
    let button = Button::new(label)
        .right_text(RichText::new(remark).small().weak())
        .truncate();
    ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)))
}

fn game_row(ui: &mut Ui, folder: &Path, shop: Option<&str>, actions: &mut Vec<Action>) {
    let name = |path: &Path| {
        let name = path.file_name().unwrap_or(path.as_os_str());
        printable(&name.to_string_lossy()).to_string()
    };
    // Many games are called `base`, so the folder above is named too.
    let above = folder.parent().map(|above| format!("in {}", name(above)));
    let remark = shop.map(str::to_owned).or(above).unwrap_or_default();
    let button = row(ui, &name(folder), &remark);
    if button.on_hover_text(folder.display().to_string()).clicked() {
        actions.push(Action::Open(folder.to_owned()));
    }
}

fn beginnings(ui: &mut Ui, actions: &mut Vec<Action>) {
    title(ui, "Start");
    for (label, remark, action) in [
        (
            "Open a game folder…",
            "or drop one here",
            Action::ChooseGame,
        ),
        (
            "New mod…",
            "a gallery of your own to edit",
            Action::ChooseNewMod,
        ),
        ("Browse the gallery", "needs no game", Action::OpenGallery),
    ] {
        if row(ui, label, remark).clicked() {
            actions.push(action);
        }
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            footnote(ui, "Esc closes this, and File > Welcome opens it again.")
        });
    });
}
