//! The window's layout. It hands each panel the parts of the workbench that the panel shows.
//!
//! `stages`, `images`, `source` and `shader` are about a material, and are given the one that is
//! loaded. The others serve whatever the scene holds.

mod banners;
mod browser;
mod code;
mod effects;
mod flight;
mod full_grid;
mod grid;
mod images;
mod inputs;
mod light_handles;
mod lights;
mod live_values;
mod map;
mod menu;
mod problems;
mod scene;
mod shader;
mod shortcuts;
mod source;
mod stages;
mod staging;
mod tables;
mod text_area;
mod timeline;
mod tuning;
mod unsaved;
mod uses;
mod viewport;
mod welcome;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, Rangef, ScrollArea, Ui, UiBuilder};

pub use images::ImageInspector;
pub use source::SourceEditor;
pub use viewport::PictureAreas;
pub use welcome::Welcome;

use super::action::Action;
use super::settings::{BottomTab, SideTab};
use super::workbench::Workbench;

/// The window is cleared to the panels' colour, so they need not paint it.
const FRAME: Frame = Frame {
    inner_margin: Margin::symmetric(8, 6),
    ..Frame::NONE
};

/// Lays the whole window out, and carries out what the user asks for. Returns where the pictures
/// belong.
pub fn show(ui: &mut Ui, bench: &mut Workbench) -> PictureAreas {
    for action in shortcuts::actions(ui.ctx()) {
        bench.apply(ui.ctx(), action);
    }
    let mut actions = Vec::new();
    let areas = layout(ui, bench, &mut actions);
    if bench.ui.leaving.is_some() {
        unsaved::ask_before_leaving(ui.ctx(), &bench.session.drafts, &mut actions);
    } else if let Some(welcome) = &mut bench.ui.welcome
        && !welcome.show(ui.ctx(), &bench.settings.values.recent, &mut actions)
    {
        bench.ui.welcome = None;
        ui.ctx().request_repaint();
    }
    for action in actions {
        bench.apply(ui.ctx(), action);
        ui.ctx().request_repaint();
    }
    bench.preview.carry_lamp();
    // A temporary is drawn only while its picker is in sight.
    let shows_source = bench.settings.values.bottom_tab == BottomTab::Source;
    let temporary = bench.ui.editor.shown_temporary.as_ref();
    bench
        .session
        .show_temporary(temporary.filter(|_| shows_source));
    bench.preview.place_neighbour();
    bench.request_assets();
    areas
}

fn layout(ui: &mut Ui, bench: &mut Workbench, actions: &mut Vec<Action>) -> PictureAreas {
    let room = ui.available_size();
    Panel::top("menu").frame(FRAME).show(ui, |ui| {
        let recent = &bench.settings.values.recent;
        let notice = bench.ui.notice.as_ref();
        let shows_shortcuts = &mut bench.ui.shows_shortcuts;
        menu::show(
            ui,
            &bench.session.game,
            recent,
            &bench.ui.adapter,
            notice,
            shows_shortcuts,
            actions,
        );
    });

    if bench.ui.browser.full_grid.is_open {
        let warning = &mut bench.ui.notice;
        full_grid::warning(ui, warning);
        browser_panel(bench, actions).show_full_grid(ui);
        shortcuts::list(ui.ctx(), &mut bench.ui.shows_shortcuts);
        return PictureAreas::NONE;
    }

    let mut sizes = bench.settings.values.panels;
    resizable(ui, Edge::Left, room, &mut sizes.left, |ui| {
        browser_panel(bench, actions).show(ui);
    });
    resizable(ui, Edge::Right, room, &mut sizes.right, |ui| {
        side_tabs(ui, bench, actions);
    });
    resizable(ui, Edge::Bottom, room, &mut sizes.bottom, |ui| {
        bottom_tabs(ui, bench, actions);
    });
    bench.settings.values.panels = sizes;

    Panel::bottom("timeline")
        .frame(FRAME)
        .show(ui, |ui| timeline::show(ui, &mut bench.preview));
    if let Some(map) = &bench.preview.map {
        Panel::top("map").frame(FRAME).show(ui, |ui| {
            map::bar(ui, map, &bench.preview.scene, &bench.subject, actions);
        });
    } else {
        Panel::top("staging")
            .frame(FRAME)
            .show(ui, |ui| staging::bar(ui, &mut bench.preview, actions));
    }
    let centre = CentralPanel::no_frame().show(ui, |ui| picture(ui, bench, actions));
    shortcuts::list(ui.ctx(), &mut bench.ui.shows_shortcuts);
    centre.inner
}

fn browser_panel<'a>(
    bench: &'a mut Workbench,
    actions: &'a mut Vec<Action>,
) -> browser::BrowserPanel<'a> {
    browser::BrowserPanel {
        session: &bench.session,
        selected: &bench.subject.material,
        map: bench.preview.map.as_ref().map(|map| map.file.as_str()),
        browser: &mut bench.ui.browser,
        thumbnails: &mut bench.ui.thumbnails,
        listing: &mut bench.settings.values.listing,
        follow_edits: &mut bench.settings.values.follow_edits,
        actions,
    }
}

fn picture(ui: &mut Ui, bench: &mut Workbench, actions: &mut Vec<Action>) -> PictureAreas {
    let library = bench.session.library();
    let areas = viewport::show(ui, &mut bench.preview, &bench.subject, library, actions);
    if areas.whole.is_positive() {
        let notice = &mut bench.ui.notice;
        banners::show(
            ui,
            areas.whole,
            &bench.session,
            &mut bench.subject,
            notice,
            actions,
        );
    }
    areas
}

fn side_tabs(ui: &mut Ui, bench: &mut Workbench, actions: &mut Vec<Action>) {
    let tab = &mut bench.settings.values.side_tab;
    ui.horizontal(|ui| {
        ui.selectable_value(tab, SideTab::Stages, "Stages");
        ui.selectable_value(tab, SideTab::Images, "Images");
        ui.selectable_value(tab, SideTab::Scene, "Scene");
    });
    ui.separator();
    let area = ScrollArea::vertical()
        .id_salt(*tab as u8)
        .auto_shrink(false);
    area.show(ui, |ui| match tab {
        SideTab::Stages => {
            stages::show(ui, &bench.subject, &mut bench.preview, actions);
            if let Some(drawn) = bench.subject.drawn() {
                tables::show(ui, drawn, &bench.session, actions);
            }
        }
        SideTab::Images => {
            if let Some(drawn) = bench.subject.drawn() {
                bench.ui.inspector.show(ui, drawn, &bench.session);
            }
        }
        SideTab::Scene => {
            scene::show(
                ui,
                &bench.session,
                &mut bench.subject,
                &mut bench.preview,
                actions,
            );
        }
    });
}

fn bottom_tabs(ui: &mut Ui, bench: &mut Workbench, actions: &mut Vec<Action>) {
    let tab = &mut bench.settings.values.bottom_tab;
    let subject = &bench.subject;
    let survey = &bench.session.survey;
    ui.horizontal(|ui| {
        ui.selectable_value(tab, BottomTab::Source, "Source");
        ui.selectable_value(tab, BottomTab::Shader, "Shader");
        ui.selectable_value(tab, BottomTab::Uses, "Uses");
        ui.selectable_value(tab, BottomTab::Problems, problems::title(survey));
        widgets::right_aligned(ui, |ui| {
            unsaved::buttons(ui, &bench.session.drafts, actions);
            if let Some(place) = subject.place() {
                source::edit_button(ui, place, actions);
            }
        });
    });
    match tab {
        BottomTab::Source => {
            if let Some(latest) = subject.latest() {
                bench.ui.editor.show(ui, latest, &bench.session, actions);
            }
        }
        BottomTab::Shader => {
            if let Some(drawn) = subject.drawn() {
                shader::show(ui, &drawn.material);
            }
        }
        BottomTab::Uses => uses::show(ui, bench.session.relations_of(&subject.material), actions),
        BottomTab::Problems => {
            let selected = bench.ui.browser.marked(&subject.material);
            problems::show(ui, survey, &mut bench.ui.problems, selected, actions);
        }
    }
}

/// Where a panel is whose size the user can drag.
#[derive(Clone, Copy, Debug, Hash)]
enum Edge {
    Left,
    Right,
    Bottom,
}

impl Edge {
    /// The sizes that the panel can have in a window with this much room.
    fn size_range(self, room: egui::Vec2) -> Rangef {
        const SMALLEST: f32 = 100.0;
        let largest = match self {
            Self::Left => 0.3 * room.x,
            Self::Right => 0.4 * room.x,
            Self::Bottom => 0.7 * room.y,
        };
        Rangef::new(SMALLEST.min(largest), largest)
    }
}

/// Shows a panel at `size`, or as near as there is room for. Only a drag changes `size`: neither
/// the contents nor a small window do.
fn resizable(
    ui: &mut Ui,
    edge: Edge,
    room: egui::Vec2,
    size: &mut f32,
    contents: impl FnOnce(&mut Ui),
) {
    let range = edge.size_range(room);
    let wanted = range.clamp(*size);
    // egui remembers a size under each id, so with other room the panel starts from `size` again.
    let id = (edge, range.max as u32);
    let panel = match edge {
        Edge::Left => Panel::left(id),
        Edge::Right => Panel::right(id),
        Edge::Bottom => Panel::bottom(id),
    };
    let panel = panel
        .frame(FRAME)
        .resizable(true)
        .default_size(wanted)
        .size_range(range);
    let shown = panel.show(ui, |ui| {
        let inside = ui.available_rect_before_wrap();
        let child = UiBuilder::new()
            .scope_id(egui::Id::unique(edge))
            .max_rect(inside);
        contents(&mut ui.new_child(child));
        ui.advance_cursor_after_rect(inside);
    });
    let actual = match edge {
        Edge::Left | Edge::Right => shown.response.rect.width(),
        Edge::Bottom => shown.response.rect.height(),
    };
    if (actual - wanted).abs() >= 1.0 {
        *size = actual;
    }
}
