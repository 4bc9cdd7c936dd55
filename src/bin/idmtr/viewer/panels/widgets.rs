//! Small pieces that several panels use.

use egui::{
    Color32, Frame, Rect, Response, RichText, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use crate::viewer::theme;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .small()
            .color(theme::FAINT),
    );
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let fill = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    Frame::NONE
        .fill(theme::CARD)
        .corner_radius(5)
        .inner_margin(6)
        .show(ui, fill)
        .inner
}

/// Gives a widget that is painted by hand its name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

/// A number with no more digits than a glance can take in.
pub fn short(value: f32) -> String {
    let text = format!("{:.3}", value + 0.0);
    if value.is_finite() {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// Plots curves of evenly spaced values to one scale, with a mark at `now` from 0 to 1.
pub fn plot(
    ui: &mut Ui,
    name: &str,
    curves: &[(Vec<f32>, Color32)],
    height: f32,
    now: Option<f32>,
) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let values = curves
        .iter()
        .flat_map(|(values, _)| values)
        .filter(|value| value.is_finite());
    let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), &value| {
        (low.min(value), high.max(value))
    });
    named(response, name).on_hover_text(format!("from {} to {}", short(low), short(high)));
    let (painter, inner) = (ui.painter_at(rect), rect.shrink(3.0));
    painter.rect_filled(rect, 3, theme::WELL);
    if let Some(now) = now {
        painter.vline(
            inner.lerp_inside(vec2(now, 0.0)).x,
            rect.y_range(),
            Stroke::new(1.0, theme::FAINT),
        );
    }
    for (values, color) in curves {
        let point = |(index, value): (usize, &f32)| {
            inner.lerp_inside(vec2(
                index as f32 / (values.len() - 1).max(1) as f32,
                if high > low {
                    (high - value) / (high - low)
                } else {
                    0.5
                },
            ))
        };
        painter.line(
            values
                .iter()
                .enumerate()
                .filter(|(_, value)| value.is_finite())
                .map(point)
                .collect(),
            Stroke::new(1.2, *color),
        );
    }
}

pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// A drop-down list that can be searched. Returns the name that was picked; the empty one stands for `none`.
pub fn picker(
    ui: &mut Ui,
    label: &str,
    current: Option<&str>,
    none: &str,
    names: &mut dyn Iterator<Item = &str>,
) -> Option<String> {
    /// More than fit a list that anyone would scroll through.
    const MOST: usize = 200;
    const WIDTH: f32 = 190.0;
    let (id, mut picked) = (ui.scope_id().with(label), None);
    let list = |ui: &mut Ui| {
        let mut filter: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let caption = ui.weak("Filter");
        ui.text_edit_singleline(&mut filter).labelled_by(caption.id);
        let wanted = filter.to_ascii_lowercase();
        for name in [""].into_iter().chain(
            names
                .filter(|name| name.to_ascii_lowercase().contains(&wanted))
                .take(MOST),
        ) {
            if ui
                .selectable_label(
                    current.unwrap_or("") == name,
                    if name.is_empty() { none } else { name },
                )
                .clicked()
            {
                picked = Some(name.to_owned());
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(id, filter));
    };
    ui.horizontal(|ui| {
        // A long name would otherwise take all the room, and leave none for the label.
        let combo = ui.allocate_ui(vec2(WIDTH, ui.spacing().interact_size.y), |ui| {
            let combo = egui::ComboBox::from_id_salt(id)
                .selected_text(current.unwrap_or(none))
                .width(WIDTH)
                .height(320.0);
            combo
                .truncate()
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
                .show_ui(ui, list)
                .response
        });
        combo
            .inner
            .widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, label));
        ui.add(egui::Label::new(label).truncate());
    });
    picked
}
