//! The menu bar, with the game's name and the status.

use std::path::PathBuf;

use egui::{Button, MenuBar, RichText, Ui};
use idmtr::Dialect;
use idmtr::image::ImageChoice;

use super::shortcuts::FILE_MENU;
use super::widgets::{aside, right_aligned};
use crate::args::GameOptions;
use crate::game::Game;
use crate::viewer::action::Action;
use crate::viewer::theme;
use crate::viewer::ui_state::Notice;

pub fn show(
    ui: &mut Ui,
    game: &Game,
    recent_games: &[PathBuf],
    adapter: &str,
    notice: Option<&Notice>,
    shows_shortcuts: &mut bool,
    actions: &mut Vec<Action>,
) {
    MenuBar::new().ui(ui, |ui| {
        ui.label(RichText::new("idmtr").strong().color(theme::ACCENT));
        ui.menu_button("File", |ui| {
            file_menu(ui, recent_games, actions);
            ui.separator();
            ui.weak(adapter);
        });
        ui.menu_button("Game", |ui| game_menu(ui, &game.options, actions));
        ui.toggle_value(shows_shortcuts, "Shortcuts");
        ui.separator();
        about(ui, game);
        let status = match notice {
            Some(Notice::Status(text)) => text,
            _ if game.root.is_none() => "Run `idmtr new DIR` for a copy of this gallery to edit",
            _ => "Following saves",
        };
        right_aligned(ui, |ui| aside(ui, status));
    });
}

fn about(ui: &mut Ui, game: &Game) {
    let engine = game.library.dialect().title();
    let base = if game.bases.is_empty() {
        ""
    } else {
        ", over its base"
    };
    let images = match game.options.images {
        Some(ImageChoice::Sources) => "  ·  source images",
        Some(ImageChoice::Dds) => "  ·  .dds files",
        _ => "",
    };
    let label = ui.weak(format!("{}  ·  {engine}{base}{images}", game.title));
    if !game.remarks.is_empty() {
        label.on_hover_text(game.remarks.join("\n"));
    }
}

fn file_menu(ui: &mut Ui, recent_games: &[PathBuf], actions: &mut Vec<Action>) {
    for (label, action) in [
        ("Welcome", Action::Welcome),
        ("New mod…", Action::ChooseNewMod),
    ] {
        if ui.button(label).clicked() {
            actions.push(action);
        }
    }
    for shortcut in FILE_MENU {
        let keys = ui.ctx().format_shortcut(&shortcut.keys);
        if ui
            .add(Button::new(shortcut.label).shortcut_text(keys))
            .clicked()
        {
            actions.push(shortcut.action.clone());
        }
    }
    if !recent_games.is_empty() {
        ui.separator();
        ui.weak("Recent games");
    }
    for path in recent_games {
        if ui.button(path.display().to_string()).clicked() {
            actions.push(Action::Open(path.clone()));
        }
    }
}

/// Overrides what was detected: the dialect, and the base.
fn game_menu(ui: &mut Ui, current: &GameOptions, actions: &mut Vec<Action>) {
    let mut options = current.clone();
    ui.weak("Read it as");
    ui.radio_value(
        &mut options.dialect,
        None,
        "Detected, or as idmtr.toml says",
    );
    for &dialect in Dialect::ALL {
        ui.radio_value(&mut options.dialect, Some(dialect), dialect.title());
    }
    ui.separator();

    ui.weak("Images");
    for (choice, label) in [
        (None, "As on the game's best settings"),
        (Some(ImageChoice::Sources), "Sources"),
        (Some(ImageChoice::Dds), ".dds files, as on lower settings"),
    ] {
        ui.radio_value(&mut options.images, choice, label);
    }
    ui.separator();

    ui.weak("Base game");
    for (no_base, label) in [(false, "Found, or as idmtr.toml says"), (true, "None")] {
        let is_current = options.base.is_empty() && options.no_base == no_base;
        if ui.radio(is_current, label).clicked() {
            options.base.clear();
            options.no_base = no_base;
        }
    }
    let chosen = match options.base.first() {
        Some(base) => base.display().to_string(),
        None => "Choose a folder…".to_owned(),
    };
    if ui.radio(!options.base.is_empty(), chosen).clicked() {
        actions.push(Action::ChooseBase);
    }
    if options != *current {
        actions.push(Action::Reopen(options));
    }
}
