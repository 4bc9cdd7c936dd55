//! The list of materials: a tree by name or by file, or a grid of thumbnails, with a fuzzy search.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Pos2, Rect, ScrollArea, Sense, Stroke, Ui, vec2};

use super::widgets::{WHOLE, named};
use crate::viewer::catalog::Row;
use crate::viewer::settings::Listing;
use crate::viewer::state::Workbench;
use crate::viewer::theme;

const ROW: f32 = 20.0;
const CAPTION: f32 = 18.0;

pub fn search_id() -> egui::Id {
    egui::Id::unique("search")
}

/// Selects the material that is `by` places further down the list.
pub fn step(bench: &mut Workbench, by: isize) {
    let rows = bench
        .browser
        .rows(&bench.catalog, bench.settings.values.listing);
    let names: Vec<_> = rows
        .iter()
        .filter_map(|row| {
            if let Row::Material { index, .. } = row {
                Some(&bench.catalog.materials[*index].name)
            } else {
                None
            }
        })
        .collect();
    let next = names
        .iter()
        .position(|name| **name == bench.selected)
        .map_or(Some(0), |at| at.checked_add_signed(by));
    if let Some(name) = next
        .and_then(|next| names.get(next))
        .map(|name| (*name).clone())
    {
        bench.select(&name);
    }
}

/// One line of text. If it is too long its start is cut, because names differ at their ends.
fn caption(ui: &Ui, at: Pos2, width: f32, text: &str, size: f32, color: Color32) {
    let layout = |text: String| {
        ui.painter().layout_job(LayoutJob {
            wrap: TextWrapping::no_max_width(),
            ..LayoutJob::simple_singleline(text, FontId::proportional(size), color)
        })
    };
    let whole = layout(text.to_owned());
    let excess = (text.len() as f32 * (1.0 - (width - size) / whole.size().x)).ceil() as usize;
    let galley = if whole.size().x <= width {
        whole
    } else {
        layout(format!("…{}", &text[text.ceil_char_boundary(excess)..]))
    };
    ui.painter()
        .galley(at - vec2(0.0, galley.size().y / 2.0), galley, color);
}

/// Makes a rectangle select a material, and paints its state.
fn item(
    ui: &mut Ui,
    bench: &mut Workbench,
    rect: Rect,
    name: &str,
    badge_at: Pos2,
    contents: impl FnOnce(&Ui, &mut Workbench),
) {
    let response = named(
        ui.interact(rect, ui.scope_id().with(name), Sense::CLICK),
        name,
    );
    if response.hovered() || bench.selected == name {
        ui.painter().rect_filled(
            rect,
            4,
            if bench.selected == name {
                ui.visuals().selection.bg_fill
            } else {
                theme::CARD
            },
        );
    }
    contents(ui, bench);
    if let Some(&severity) = bench.survey.badges.get(name) {
        ui.painter().circle(
            badge_at,
            3.5,
            theme::of(severity),
            Stroke::new(1.0, theme::WELL),
        );
    }
    if response.on_hover_text(name).clicked() {
        bench.select(name);
        bench.browser.reveal = false;
    }
}

fn tree_row(ui: &mut Ui, bench: &mut Workbench, row: &Row) {
    let rect = ui.allocate_space(vec2(ui.available_width(), ROW)).1;
    let (Row::Group { depth, .. } | Row::Material { depth, .. }) = row;
    let start = rect.left_center() + vec2(6.0 + 11.0 * *depth as f32, 0.0);
    match row {
        Row::Group { path, open, .. } => {
            let corners = if *open {
                [(-1.0, -2.0), (7.0, -2.0), (3.0, 3.0)]
            } else {
                [(1.0, -4.0), (6.0, 0.0), (1.0, 4.0)]
            };
            ui.painter().add(egui::Shape::convex_polygon(
                corners.map(|corner| start + corner.into()).to_vec(),
                theme::FAINT,
                Stroke::NONE,
            ));
            caption(
                ui,
                start + vec2(13.0, 0.0),
                rect.right() - start.x - 16.0,
                path.rsplit('/').next().unwrap_or(path),
                13.0,
                theme::FAINT,
            );
            if named(
                ui.interact(rect, ui.scope_id().with(("group", path)), Sense::CLICK),
                &format!("{path}/"),
            )
            .clicked()
            {
                _ = bench.browser.toggled.remove(path)
                    || bench.browser.toggled.insert(path.clone());
                bench.browser.rows = None;
            }
        }
        &Row::Material { index, skip, .. } => {
            let name = bench.catalog.materials[index].name.clone();
            item(
                ui,
                bench,
                rect,
                &name,
                rect.right_center() - vec2(14.0, 0.0),
                |ui, _| {
                    caption(
                        ui,
                        start,
                        rect.right() - start.x - 22.0,
                        &name[skip..],
                        13.0,
                        theme::TEXT,
                    )
                },
            );
        }
    }
}

fn grid_row(ui: &mut Ui, bench: &mut Workbench, names: &[String], side: f32) {
    let row = ui
        .allocate_space(vec2(ui.available_width(), side + CAPTION))
        .1;
    for (column, name) in names.iter().enumerate() {
        let cell = Rect::from_min_size(
            row.min + vec2(column as f32 * side, 0.0),
            vec2(side, side + CAPTION),
        );
        let picture = Rect::from_min_size(cell.min, vec2(side, side)).shrink(3.0);
        item(
            ui,
            bench,
            cell,
            name,
            picture.right_top() + vec2(-8.0, 8.0),
            |ui, bench| {
                match bench.thumbnails.get(name) {
                    Some(texture) => {
                        ui.painter()
                            .image(texture.id(), picture, WHOLE, Color32::WHITE)
                    }
                    None => ui.painter().rect_filled(picture, 0, theme::WELL),
                };
                caption(
                    ui,
                    picture.left_bottom() + vec2(1.0, CAPTION / 2.0),
                    picture.width(),
                    name.rsplit('/').next().unwrap_or(name),
                    11.5,
                    theme::TEXT,
                );
            },
        );
    }
}

fn controls(ui: &mut Ui, bench: &mut Workbench) {
    let hint = format!("Search {} materials", bench.catalog.materials.len());
    let search = ui.add(
        egui::TextEdit::singleline(&mut bench.browser.search)
            .id(search_id())
            .hint_text(hint)
            .desired_width(f32::INFINITY)
            .margin(vec2(6.0, 4.0)),
    );
    ui.ctx()
        .accesskit_node_builder(search.id, |node| node.set_label("Search"));
    let before = bench.settings.values.listing;
    ui.horizontal_wrapped(|ui| {
        for (value, label) in [
            (Listing::ByName, "Names"),
            (Listing::ByFile, "Files"),
            (Listing::Grid, "Grid"),
        ] {
            ui.selectable_value(&mut bench.settings.values.listing, value, label);
        }
        ui.checkbox(&mut bench.settings.values.follow_edits, "Follow")
            .on_hover_text("Show the material that was just edited");
    });
    if search.changed() || before != bench.settings.values.listing {
        (bench.browser.rows, bench.browser.reveal) = (None, true);
    }
    let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if is_entered
        && let [Row::Material { index, .. }, ..] = *bench
            .browser
            .rows(&bench.catalog, bench.settings.values.listing)
    {
        bench.select(&bench.catalog.materials[index].name.clone());
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    controls(ui, bench);
    let listing = bench.settings.values.listing;
    let reveal = !bench.catalog.materials.is_empty() && std::mem::take(&mut bench.browser.reveal);
    if reveal {
        bench
            .browser
            .open_around(&bench.catalog, listing, &bench.selected);
    }
    let columns = if listing == Listing::Grid {
        ((ui.available_width() / 104.0) as usize).max(1)
    } else {
        1
    };
    let side = ui.available_width() / columns as f32;
    let height = if listing == Listing::Grid {
        side + CAPTION
    } else {
        ROW
    };
    let rows = bench.browser.rows(&bench.catalog, listing);
    let is_selected = |row: &Row| matches!(row, Row::Material { index, .. } if bench.catalog.materials[*index].name == bench.selected);
    let (count, target) = (
        rows.len(),
        reveal.then(|| rows.iter().position(is_selected).unwrap_or(0) / columns),
    );
    if count == 0 && !bench.browser.search.is_empty() {
        ui.weak("Nothing matches.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        height,
        count.div_ceil(columns),
        |ui, lines| {
            if let Some(line) = target {
                ui.scroll_to_rect(
                    Rect::from_min_size(
                        ui.cursor().min + vec2(0.0, (line as f32 - lines.start as f32) * height),
                        vec2(1.0, height),
                    ),
                    None,
                );
            }
            let rows = bench.browser.rows(&bench.catalog, listing)
                [count.min(lines.start * columns)..count.min(lines.end * columns)]
                .to_vec();
            if listing != Listing::Grid {
                return rows.iter().for_each(|row| tree_row(ui, bench, row));
            }
            let names: Vec<_> = rows
                .iter()
                .filter_map(|row| {
                    if let Row::Material { index, .. } = row {
                        Some(bench.catalog.materials[*index].name.clone())
                    } else {
                        None
                    }
                })
                .collect();
            names
                .chunks(columns)
                .for_each(|names| grid_row(ui, bench, names, side));
            bench.thumbnails.want(
                names.iter().map(String::as_str),
                &bench.game.library,
                bench.workers.mailbox(),
            );
        },
    );
}
