//! The menu bar, the keyboard, and files that are dropped on the window.

use egui::{Key, KeyboardShortcut, Modifiers, RichText, Ui};
use idmtr::mesh::Shape;

use super::{browser, inputs};
use crate::args::GameOptions;
use crate::viewer::state::Workbench;
use crate::viewer::theme;

struct Shortcut(
    Modifiers,
    Key,
    &'static str,
    fn(&mut Workbench, &egui::Context),
);

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

/// The first five are the File menu. One with more modifiers comes before the same key with fewer.
const SHORTCUTS: &[Shortcut] = &[
    Shortcut(
        CTRL.plus(Modifiers::SHIFT),
        Key::O,
        "Open a file…",
        |bench, _| bench.open_dialog(false),
    ),
    Shortcut(CTRL, Key::O, "Open a game folder…", |bench, _| {
        bench.open_dialog(true)
    }),
    Shortcut(CTRL, Key::S, "Save the scene", |bench, _| {
        bench.save_scene()
    }),
    Shortcut(NONE, Key::F12, "Save a screenshot", |bench, _| {
        bench.wants_screenshot = true
    }),
    Shortcut(CTRL, Key::Q, "Quit", |bench, _| bench.wants_quit = true),
    Shortcut(CTRL, Key::F, "Search", |_, context| {
        context.memory_mut(|memory| memory.request_focus(browser::search_id()))
    }),
    Shortcut(NONE, Key::ArrowUp, "Previous material", |bench, _| {
        browser::step(bench, -1)
    }),
    Shortcut(NONE, Key::ArrowDown, "Next material", |bench, _| {
        browser::step(bench, 1)
    }),
    Shortcut(
        NONE,
        Key::E,
        "Open the material in your editor",
        |bench, _| bench.edit(),
    ),
    Shortcut(NONE, Key::Space, "Play or pause", |bench, _| {
        bench.clock.playing ^= true
    }),
    Shortcut(NONE, Key::Comma, "One frame back", |bench, _| {
        inputs::step(bench, -1.0)
    }),
    Shortcut(NONE, Key::Period, "One frame on", |bench, _| {
        inputs::step(bench, 1.0)
    }),
    Shortcut(NONE, Key::Home, "Back to time 0", |bench, _| {
        bench.scene.time = 0.0
    }),
    Shortcut(NONE, Key::Num1, "Quad", |bench, _| {
        bench.show_shape(Shape::Quad)
    }),
    Shortcut(NONE, Key::Num2, "Cube", |bench, _| {
        bench.show_shape(Shape::Cube)
    }),
    Shortcut(NONE, Key::Num3, "Sphere", |bench, _| {
        bench.show_shape(Shape::Sphere)
    }),
    Shortcut(
        NONE,
        Key::R,
        "Reset the camera and the lights",
        |bench, _| bench.reset_scene(),
    ),
    Shortcut(
        NONE,
        Key::B,
        "Compare before and after the last save",
        |bench, _| bench.split = bench.split.xor(Some(0.5)),
    ),
    Shortcut(
        NONE,
        Key::G,
        "Show what the game draws for a broken material",
        |bench, _| bench.exact ^= true,
    ),
    Shortcut(NONE, Key::F5, "Read all files again", |bench, _| {
        bench.reload_all()
    }),
    Shortcut(NONE, Key::F1, "List the shortcuts", |bench, _| {
        bench.shows_shortcuts ^= true
    }),
];

const MOUSE: [(&str, &str); 4] = [
    ("Drag", "Orbit"),
    ("Wheel", "Zoom"),
    ("Middle drag, Shift+drag", "Pan"),
    ("Right drag, or drag its dot", "Move a light"),
];

impl Shortcut {
    fn keys(&self, ui: &Ui) -> String {
        ui.ctx()
            .format_shortcut(&KeyboardShortcut::new(self.0, self.1))
    }
}

pub fn handle_input(ui: &Ui, bench: &mut Workbench) {
    let context = ui.ctx();
    let is_searching = context.memory(|memory| memory.has_focus(browser::search_id()));
    for Shortcut(modifiers, key, _, action) in SHORTCUTS {
        // While text is being typed, only keys that cannot be text count.
        let is_free = !context.text_edit_focused()
            || modifiers.any()
            || matches!(key, Key::F1 | Key::F5 | Key::F12)
            || (is_searching && matches!(key, Key::ArrowUp | Key::ArrowDown));
        if is_free && context.input_mut(|input| input.consume_key(*modifiers, *key)) {
            action(bench, context);
        }
    }
    if let Some(path) = context.input(|input| {
        input
            .raw
            .dropped_files
            .first()
            .map(|file| file.path().to_owned())
    }) {
        bench.open(context, &path);
    }
}

fn file_menu(ui: &mut Ui, bench: &mut Workbench) {
    for shortcut in [1, 0, 2, 3, 4].map(|index| &SHORTCUTS[index]) {
        if ui
            .add(egui::Button::new(shortcut.2).shortcut_text(shortcut.keys(ui)))
            .clicked()
        {
            shortcut.3(bench, ui.ctx());
        }
    }
    for (index, path) in bench.settings.values.recent.clone().iter().enumerate() {
        if index == 0 {
            ui.separator();
            ui.weak("Recent games");
        }
        if ui.button(path.display().to_string()).clicked() {
            bench.open(ui.ctx(), path);
        }
    }
}

/// Overrides what was detected: the dialect, and the base.
fn game_menu(ui: &mut Ui, bench: &mut Workbench) {
    let mut options = bench.game.options.clone();
    ui.weak("Read it as");
    ui.radio_value(
        &mut options.dialect,
        None,
        "Detected, or as idmtr.toml says",
    );
    for &dialect in idmtr::Dialect::ALL {
        ui.radio_value(&mut options.dialect, Some(dialect), dialect.title());
    }
    ui.separator();
    ui.weak("Base game");
    for (no_base, label) in [(false, "Found, or as idmtr.toml says"), (true, "None")] {
        if ui
            .radio(options.base.is_empty() && options.no_base == no_base, label)
            .clicked()
        {
            options = GameOptions {
                base: Vec::new(),
                no_base,
                ..options
            };
        }
    }
    let chosen = options
        .base
        .first()
        .map_or("Choose a folder…".to_owned(), |base| {
            base.display().to_string()
        });
    if ui.radio(!options.base.is_empty(), chosen).clicked() {
        bench.base_dialog();
    }
    if options != bench.game.options {
        bench.reopen(options);
    }
}

pub fn bar(ui: &mut Ui, bench: &mut Workbench) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.label(RichText::new("idmtr").strong().color(theme::ACCENT));
        ui.menu_button("File", |ui| file_menu(ui, bench));
        ui.menu_button("Game", |ui| game_menu(ui, bench));
        ui.toggle_value(&mut bench.shows_shortcuts, "Shortcuts");
        ui.separator();
        let base = if bench.game.has_base {
            ", over its base"
        } else {
            ""
        };
        let about = ui.weak(format!(
            "{}  ·  {}{base}",
            bench.game.title,
            bench.game.library.dialect().title()
        ));
        if !bench.game.remarks.is_empty() {
            about.on_hover_text(bench.game.remarks.join("\n"));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let hint = bench
                .game
                .root
                .is_none()
                .then_some("Run `idmtr new DIR` for a copy of this gallery to edit");
            let status = bench
                .notice
                .as_ref()
                .filter(|notice| !notice.sticky)
                .map(|notice| notice.text.as_str())
                .or(hint);
            ui.add(
                egui::Label::new(RichText::new(status.unwrap_or("Following saves")).weak())
                    .truncate(),
            );
        });
    });
}

pub fn shortcuts(ui: &Ui, bench: &mut Workbench) {
    let window = egui::Window::new("Keys and mouse")
        .open(&mut bench.shows_shortcuts)
        .collapsible(false)
        .resizable(false);
    window
        .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO)
        .show(ui.ctx(), |ui| {
            egui::Grid::new("shortcuts")
                .min_row_height(16.0)
                .show(ui, |ui| {
                    let keys: Vec<_> = SHORTCUTS
                        .iter()
                        .map(|shortcut| (shortcut.keys(ui), shortcut.2))
                        .collect();
                    for (keys, effect) in keys
                        .into_iter()
                        .chain(MOUSE.map(|(how, effect)| (how.to_owned(), effect)))
                    {
                        ui.colored_label(theme::ACCENT, keys);
                        ui.label(effect);
                        ui.end_row();
                    }
                });
        });
}
