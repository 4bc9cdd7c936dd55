//! The curves of the selection's tables, with points to drag.

use std::sync::Arc;

use egui::{CursorIcon, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};
use idmtr::Library;
use idmtr::diagnostic::Source;
use idmtr::dialect::DeclarationKind;
use idmtr::expr::Table;
use idmtr::library::Definition;

use super::widgets::{footnote, named, short_number};
use crate::highlight::Language;
use crate::viewer::action::Action;
use crate::viewer::editing::{Change, EditAction, Gesture, Literal, Literals, is_editable};
use crate::viewer::session::Session;
use crate::viewer::theme;
use crate::viewer::workers::Loaded;

const HEIGHT: f32 = 64.0;
/// More points would lie on top of each other.
const MOST_POINTS: usize = 100;

/// A point that is being dragged. The plot keeps its scale meanwhile.
#[derive(Clone, Copy)]
struct Drag {
    range: Rangef,
    start: Literal,
    gesture: Gesture,
}

/// Shows the tables of `drawn`, as the files have them now.
pub fn show(ui: &mut Ui, drawn: &Loaded, session: &Session, actions: &mut Vec<Action>) {
    let library = session.library();
    let declared = drawn
        .parts
        .iter()
        .filter_map(|part| part.definition.as_ref());
    let declared = declared.filter(|it| it.declaration.kind == DeclarationKind::Table);
    let supplied = drawn
        .compiled()
        .program
        .tables()
        .iter()
        .filter(|table| table.built_in);
    let names = declared
        .map(|it| &it.name)
        .chain(supplied.map(|it| &it.name));
    for name in names {
        let mut own = drawn.compiled().program.tables().iter();
        let Some(table) = library
            .table(name)
            .or_else(|| own.find(|it| it.name == *name).cloned())
        else {
            continue;
        };
        let snap = if table.snap { ", snap" } else { "" };
        let clamp = if table.clamp { ", clamp" } else { "" };
        ui.add_space(6.0);
        footnote(ui, format!("table {name}{snap}{clamp}"));
        let change = curve(ui, &table, library).filter(|_| !session.is_behind());
        actions.extend(change.map(|change| Action::Editing(EditAction::Change(change))));
    }
}

/// The values of a table as they are written, if they can be edited.
fn points_of(table: &Table, library: &Library) -> Option<(Definition, Vec<Literal>)> {
    let definition = library.definition(DeclarationKind::Table, &table.name)?;
    if !is_editable(definition.source.origin()) || table.values.len() > MOST_POINTS {
        return None;
    }
    let body = &definition.source.text()[definition.declaration.body.range()];
    let points = Literals::of(body, Language::Materials, library.dialect()).numbers;
    (points.len() == table.values.len()).then_some((definition, points))
}

fn curve(ui: &mut Ui, table: &Table, library: &Library) -> Option<Change> {
    const STEPS: usize = 200;

    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let id = ui.scope_id().with(&table.name);
    let mut drag: Option<Drag> = ui.data(|data| data.get_temp(id));
    let values = table
        .values
        .iter()
        .copied()
        .filter(|value| value.is_finite());
    let (least, most) = values.fold((0.0_f32, f32::MIN), |(least, most), it| {
        (least.min(it), most.max(it))
    });
    let fitting = Rangef::new(least, if most > least { most } else { least + 1.0 });
    let range = drag.map_or(fitting, |drag| drag.range);
    let extent = format!(
        "from {} to {}",
        short_number(range.min),
        short_number(range.max)
    );
    named(response, &format!("Curve of {}", table.name)).on_hover_text(extent);

    let inner = rect.shrink(6.0);
    let point_at = |across: f32, value: f32| {
        inner.lerp_inside(vec2(across, (range.max - value) / range.span()))
    };
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3, theme::WELL);
    let line = (0..=STEPS).map(|step| step as f32 / STEPS as f32);
    let line = line.map(|across| point_at(across, table.lookup(across)));
    painter.line(
        line.filter(|it| it.is_finite()).collect(),
        Stroke::new(1.2, theme::ACCENT),
    );

    let (definition, points) = points_of(table, library)?;
    let intervals = (points.len() - usize::from(table.clamp)).max(1) as f32;
    let mut change = None;
    for (index, literal) in points.iter().enumerate() {
        let middle = rect.clamp(point_at(index as f32 / intervals, literal.value as f32));
        let handle =
            Rect::from_center_size(middle, vec2((inner.width() / intervals).min(14.0), 14.0));
        let response = ui.interact(handle, id.with(index), Sense::DRAG);
        let response = named(response, &format!("Point {index} of {}", table.name))
            .on_hover_and_drag_cursor(CursorIcon::ResizeVertical);
        let is_held = response.hovered() || response.dragged();
        painter.circle_filled(middle, if is_held { 4.5 } else { 2.5 }, theme::TEXT);
        if is_held {
            let corner = pos2(inner.right(), rect.top());
            let value = short_number(literal.value as f32);
            painter.text(
                corner,
                egui::Align2::RIGHT_TOP,
                value,
                theme::CODE_FONT,
                theme::TEXT,
            );
        }
        if response.drag_started() {
            drag = Some(Drag {
                range,
                start: *literal,
                gesture: Gesture::default(),
            });
        }
        if let (Some(drag), Some(moved)) = (drag, response.total_drag_delta())
            && moved.y != 0.0
        {
            let added = f64::from(-moved.y / inner.height() * range.span());
            let step = 10_f64.powf((f64::from(range.span()).log10() - 2.0).round());
            let value = drag.start.value + (added / step).round() * step;
            let written = literal.written_like(&drag.start, value);
            change = Some(rewriting(&definition, literal, &written, drag.gesture));
        }
    }
    ui.data_mut(|data| data.remove::<Drag>(id));
    if let Some(drag) = drag.filter(|_| ui.input(|input| input.pointer.primary_down())) {
        ui.data_mut(|data| data.insert_temp(id, drag));
    }
    change
}

fn rewriting(
    definition: &Definition,
    literal: &Literal,
    written: &str,
    gesture: Gesture,
) -> Change {
    let from = Arc::clone(&definition.source);
    let body = definition.declaration.body.start as usize;
    let mut text = from.text().to_vec();
    text.splice(
        body + literal.span.start as usize..body + literal.span.end as usize,
        written.bytes(),
    );
    Change {
        to: Source::new(from.origin().clone(), text),
        from,
        gesture,
    }
}
