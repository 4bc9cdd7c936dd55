//! The keyboard, and files that are dropped on the window.

use egui::{Align2, Context, Grid, Key, KeyboardShortcut, Modifiers, Vec2, Window};
use idmtr::mesh::Shape;

use super::text_area::TextArea;
use crate::viewer::action::Action;
use crate::viewer::browser::{Browser, Direction};
use crate::viewer::editing::EditAction;
use crate::viewer::theme;

pub struct Shortcut {
    pub keys: KeyboardShortcut,
    pub label: &'static str,
    pub action: Action,
}

const fn with(modifiers: Modifiers, key: Key, label: &'static str, action: Action) -> Shortcut {
    Shortcut {
        keys: KeyboardShortcut::new(modifiers, key),
        label,
        action,
    }
}

const fn bare(key: Key, label: &'static str, action: Action) -> Shortcut {
    with(Modifiers::NONE, key, label, action)
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

const OPEN_FILE: Shortcut = with(CTRL_SHIFT, Key::O, "Open a file…", Action::ChooseFile);
const OPEN_GAME: Shortcut = with(CTRL, Key::O, "Open a game folder…", Action::ChooseGame);
const SAVE: Shortcut = with(CTRL, Key::S, "Save", Action::Save);
const SAVE_SCENE: Shortcut = with(CTRL_SHIFT, Key::S, "Save the scene", Action::SaveScene);
const SCREENSHOT: Shortcut = bare(Key::F12, "Save a screenshot", Action::SaveScreenshot);
const QUIT: Shortcut = with(CTRL, Key::Q, "Quit", Action::Quit);

pub const FILE_MENU: &[Shortcut] = &[OPEN_GAME, OPEN_FILE, SAVE, SAVE_SCENE, SCREENSHOT, QUIT];

/// One with more modifiers comes before the same key with fewer, which would match it too.
#[rustfmt::skip]
const SHORTCUTS: &[Shortcut] = &[
    OPEN_FILE,
    OPEN_GAME,
    SAVE_SCENE,
    SAVE,
    SCREENSHOT,
    QUIT,
    with(CTRL_SHIFT, Key::Z, "Redo", Action::Editing(EditAction::Redo)),
    with(CTRL, Key::Y, "Redo", Action::Editing(EditAction::Redo)),
    with(CTRL, Key::Z, "Undo", Action::Editing(EditAction::Undo)),
    with(CTRL, Key::F, "Search", Action::FocusSearch),
    with(CTRL, Key::G, "Fill the window with thumbnails", Action::ToggleFullGrid),
    bare(Key::ArrowUp, "Previous material", Action::SelectNeighbour(Direction::Up)),
    bare(Key::ArrowDown, "Next material", Action::SelectNeighbour(Direction::Down)),
    bare(Key::E, "Open the material in your editor", Action::EditSubject),
    bare(Key::Space, "Play or pause", Action::TogglePlaying),
    bare(Key::Comma, "One frame back", Action::StepFrames(-1)),
    bare(Key::Period, "One frame on", Action::StepFrames(1)),
    bare(Key::Home, "Back to time 0", Action::Rewind),
    bare(Key::Num1, "Quad", Action::ShowShape(Shape::Quad)),
    bare(Key::Num2, "Cube", Action::ShowShape(Shape::Cube)),
    bare(Key::Num3, "Sphere", Action::ShowShape(Shape::Sphere)),
    bare(Key::R, "Reset the camera and the lights", Action::ResetScene),
    bare(Key::P, "Pin the shape, the camera and the lights", Action::TogglePins),
    bare(Key::O, "Orbit the light", Action::ToggleOrbit),
    bare(Key::C, "Keep this material beside the next ones", Action::ToggleNeighbour),
    bare(Key::B, "Compare before and after the last save", Action::ToggleSplit),
    bare(Key::G, "Show what the game draws for a broken material", Action::ToggleBroken),
    bare(Key::H, "Highlight as when frobbed (The Dark Mod)", Action::ToggleFrobbed),
bare(Key::M, "Show in map: the next place with the material", Action::ShowInMap),
    bare(Key::L, "Carry a lamp through the map", Action::ToggleLamp),
    bare(Key::F5, "Read all files again", Action::Reload),
    bare(Key::F1, "List the shortcuts", Action::ToggleShortcuts),
];

/// Each gesture with its effect.
const GESTURES: [(&str, &str); 7] = [
    ("W, A, S, D", "Fly through a map; faster with Shift"),
    ("Q, Z", "Fly up and down"),
    (
        "Click in a map",
        "Select the material of a surface or a light",
    ),
    ("Drag", "Orbit; in a map, look round"),
    ("Wheel", "Zoom; in a map, go forward"),
    ("Middle drag, Shift+drag", "Pan"),
    ("Right drag, or drag its dot", "Move a light"),
];

/// Whether these keys belong to a text field that is being typed in.
fn is_for_text(context: &Context, keys: KeyboardShortcut) -> bool {
    if !context.text_edit_focused() {
        return false;
    }
    match keys.logical_key {
        // The source is undone by file, and other fields by themselves.
        Key::Y | Key::Z => !context.memory(|memory| memory.has_focus(TextArea::id())),
        _ if keys.modifiers.any() => false,
        Key::F1 | Key::F5 | Key::F12 => false,
        Key::ArrowUp | Key::ArrowDown => {
            !context.memory(|memory| memory.has_focus(Browser::search_id()))
        }
        _ => true,
    }
}

/// What the keys and the drop of this frame ask for. No widget sees those keys afterwards.
pub fn actions(context: &Context) -> Vec<Action> {
    let mut actions = Vec::new();
    for Shortcut { keys, action, .. } in SHORTCUTS {
        if !is_for_text(context, *keys) && context.input_mut(|input| input.consume_shortcut(keys)) {
            actions.push(action.clone());
        }
    }
    let dropped = context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
    if let Some(path) = dropped {
        actions.push(Action::Open(path));
    }
    actions
}

/// The list of all shortcuts, over the middle of the window.
pub fn list(context: &Context, is_open: &mut bool) {
    if *is_open && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        *is_open = false;
    }
    let window = Window::new("Keys and mouse")
        .vscroll(true)
        .default_height(context.content_rect().height() - 80.0)
        .open(is_open)
        .collapsible(false)
        .resizable(false)
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    window.show(context, |ui| {
        Grid::new("shortcuts").min_row_height(16.0).show(ui, |ui| {
            let mut row = |gesture: &str, effect: &str| {
                ui.colored_label(theme::ACCENT, gesture);
                ui.label(effect);
                ui.end_row();
            };
            for shortcut in SHORTCUTS {
                row(&context.format_shortcut(&shortcut.keys), shortcut.label);
            }
            for (gesture, effect) in GESTURES {
                row(gesture, effect);
            }
        });
    });
}
