//! Small pieces that several panels use.

use egui::{
    Align, Color32, ComboBox, Frame, Label, Layout, PopupCloseBehavior, Rangef, Rect, Response,
    RichText, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use idmtr::diagnostic::{Place, Severity};

use crate::viewer::theme;

/// The texture coordinates of a whole image.
pub const WHOLE_IMAGE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    let title = RichText::new(title.to_uppercase());
    ui.label(title.small().color(theme::FAINT));
}

/// A line of small, faint text.
pub fn footnote(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}

/// A faint line of text that is cut where it does not fit.
pub fn aside(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).weak()).truncate());
}

/// Fills the rest of a row from the right.
pub fn right_aligned(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), contents);
}

pub fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::NONE
        .fill(theme::CARD)
        .corner_radius(5)
        .inner_margin(6);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// Gives a widget that is painted by hand its name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

/// A dot in the colour of the worst finding about something, or the room for one.
pub fn badge(ui: &mut Ui, worst: Option<Severity>, name: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(8.0, 16.0), Sense::hover());
    if let Some(severity) = worst {
        ui.painter()
            .circle_filled(rect.center(), 3.5, theme::of(severity));
        let text = format!("{severity} in {name}");
        named(response, &text).on_hover_text(text);
    }
}

/// The arrow before a group that folds.
pub fn fold_arrow(ui: &Ui, left_centre: egui::Pos2, is_open: bool) {
    let corners = if is_open {
        [vec2(-1.0, -2.0), vec2(7.0, -2.0), vec2(3.0, 3.0)]
    } else {
        [vec2(1.0, -4.0), vec2(6.0, 0.0), vec2(1.0, 4.0)]
    };
    let corners = corners.iter().map(|&corner| left_centre + corner).collect();
    let arrow = egui::Shape::convex_polygon(corners, theme::FAINT, Stroke::NONE);
    ui.painter().add(arrow);
}

/// An item of a menu that puts text on the clipboard.
pub fn copy_item(ui: &mut Ui, label: &str, text: &str) {
    if ui.button(label).clicked() {
        ui.ctx().copy_text(text.to_owned());
    }
}

/// A number with no more digits than a glance can take in.
pub fn short_number(value: f32) -> String {
    // Adding zero takes the sign off a negative zero.
    let text = format!("{:.3}", value + 0.0);
    if value.is_finite() {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// A place as its game path and its line.
pub fn path_and_line(place: &Place) -> String {
    format!("{}:{}", place.source.origin().path, place.position().line)
}

/// A colour of the game, whose channels run from 0 to 1 and are shown as they are.
pub fn color_of(channels: [f32; 3]) -> Color32 {
    let [red, green, blue] = channels.map(|channel| (channel * 255.0) as u8);
    Color32::from_rgb(red, green, blue)
}

/// A button that edits such a colour. Returns the new one if it was changed.
pub fn color_button(ui: &mut Ui, label: &str, color: [f32; 3]) -> Option<[f32; 3]> {
    let mut bytes = color.map(|channel| (channel * 255.0).round() as u8);
    let button = ui.color_edit_button_srgb(&mut bytes);
    let is_changed = button.labelled_by(ui.label(label).id).changed();
    is_changed.then(|| bytes.map(|channel| f32::from(channel) / 255.0))
}

/// Evenly spaced values to plot.
pub struct Curve {
    pub values: Vec<f32>,
    pub color: Color32,
}

/// Plots curves to one scale, with a mark at `now` from 0 to 1.
pub fn plot(ui: &mut Ui, name: &str, curves: &[Curve], height: f32, now: Option<f32>) {
    let mut range = Rangef::new(f32::MAX, f32::MIN);
    for &value in curves.iter().flat_map(|curve| &curve.values) {
        if value.is_finite() {
            range = Rangef::new(range.min.min(value), range.max.max(value));
        }
    }
    let size = vec2(ui.available_width(), height);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let extent = format!(
        "from {} to {}",
        short_number(range.min),
        short_number(range.max)
    );
    named(response, name).on_hover_text(extent);

    let painter = ui.painter_at(rect);
    let inner = rect.shrink(3.0);
    painter.rect_filled(rect, 3, theme::WELL);
    if let Some(now) = now {
        let x = inner.lerp_inside(vec2(now, 0.0)).x;
        painter.vline(x, rect.y_range(), Stroke::new(1.0, theme::FAINT));
    }
    for Curve { values, color } in curves {
        let point = |(index, value): (usize, &f32)| {
            let across = index as f32 / (values.len() - 1).max(1) as f32;
            let down = if range.span() > 0.0 {
                (range.max - value) / range.span()
            } else {
                0.5
            };
            inner.lerp_inside(vec2(across, down))
        };
        let finite = values
            .iter()
            .enumerate()
            .filter(|(_, value)| value.is_finite());
        painter.line(finite.map(point).collect(), Stroke::new(1.2, *color));
    }
}

/// A drop-down list of names that can be searched. Its first entry stands for no name.
pub struct Picker<'a> {
    pub label: &'a str,
    /// The text of the first entry.
    pub none: &'a str,
}

impl Picker<'_> {
    /// Returns whether an entry was picked, which is then in `current`.
    pub fn show<'n>(
        &self,
        ui: &mut Ui,
        current: &mut Option<String>,
        names: impl Iterator<Item = &'n str>,
    ) -> bool {
        self.show_with_own(ui, current, &[], names)
    }

    /// The same, with the names that are made for the model in the picture first, and marked.
    pub fn show_with_own<'n>(
        &self,
        ui: &mut Ui,
        current: &mut Option<String>,
        own: &'n [String],
        names: impl Iterator<Item = &'n str>,
    ) -> bool {
        const WIDTH: f32 = 190.0;
        let id = ui.scope_id().with(self.label);
        let combo = ComboBox::from_id_salt(id)
            .selected_text(current.as_deref().unwrap_or(self.none))
            .width(WIDTH)
            .height(320.0)
            .truncate()
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let row = ui.horizontal(|ui| {
            // A long name would otherwise take all the room, and leave none for the label.
            let size = vec2(WIDTH, ui.spacing().interact_size.y);
            let list = |ui: &mut Ui| self.list(ui, id, current, own, names);
            let combo = ui.allocate_ui(size, |ui| combo.show_ui(ui, list)).inner;
            let info = || WidgetInfo::labeled(Role::ComboBox, true, self.label);
            combo.response.widget_info(info);
            ui.add(Label::new(self.label).truncate());
            combo.inner == Some(true)
        });
        row.inner
    }

    fn list<'n>(
        &self,
        ui: &mut Ui,
        id: egui::Id,
        current: &mut Option<String>,
        own: &'n [String],
        names: impl Iterator<Item = &'n str>,
    ) -> bool {
        /// More than anyone would scroll through.
        const MOST_ENTRIES: usize = 200;

        let mut filter: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let caption = ui.weak("Filter");
        let field = ui.text_edit_singleline(&mut filter).labelled_by(caption.id);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let wanted = filter.to_ascii_lowercase();
        ui.data_mut(|data| data.insert_temp(id, filter));

        let is_own = |name: &str| own.iter().any(|own| own == name);
        let others = names.filter(|name| !is_own(name));
        let names = own.iter().map(String::as_str).chain(others);
        let matches = names.filter(|name| name.to_ascii_lowercase().contains(&wanted));
        let mut is_picked = false;
        for entry in std::iter::once(None).chain(matches.take(MOST_ENTRIES).map(Some)) {
            let text = match entry {
                Some(name) if is_own(name) => format!("{name} (this model's)"),
                _ => entry.unwrap_or(self.none).to_owned(),
            };
            if ui
                .selectable_label(current.as_deref() == entry, text)
                .clicked()
            {
                *current = entry.map(str::to_owned);
                is_picked = true;
                ui.close();
            }
        }
        is_picked
    }
}
