//! Colours and spacing.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, Visuals, vec2};
use idmtr::diagnostic::Severity;

pub const ACCENT: Color32 = Color32::from_rgb(240, 158, 74);
pub const TEXT: Color32 = Color32::from_rgb(212, 215, 222);
pub const FAINT: Color32 = Color32::from_rgb(138, 143, 155);
pub const WELL: Color32 = Color32::from_rgb(19, 20, 24);
pub const CARD: Color32 = Color32::from_rgb(37, 39, 46);
pub const LINE: Color32 = Color32::from_rgb(52, 55, 64);
pub const BLUE: Color32 = Color32::from_rgb(122, 178, 245);
pub const GREEN: Color32 = Color32::from_rgb(148, 204, 140);
pub const VIOLET: Color32 = Color32::from_rgb(196, 156, 238);

pub const CODE_FONT: FontId = FontId::monospace(12.0);

pub fn of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => Color32::from_rgb(250, 112, 104),
        Severity::Warning => Color32::from_rgb(236, 196, 92),
        Severity::Note => BLUE,
    }
}

/// The program's icon.
pub fn icon() -> egui::IconData {
    let png = include_bytes!("../../../../icon/window.png");
    eframe::icon_data::from_png_bytes(png).unwrap_or_default()
}

fn set_visuals(visuals: &mut Visuals) {
    visuals.panel_fill = Color32::from_rgb(28, 29, 35);
    visuals.window_fill = CARD;
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(FAINT);
    visuals.hyperlink_color = BLUE;
    visuals.slider_trailing_fill = true;
    visuals.selection.bg_fill = Color32::from_rgb(112, 70, 30);
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 190));
    // A blinking cursor would keep a still scene redrawing.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = LINE;
    widgets.inactive.fg_stroke.color = TEXT;
    widgets.inactive.weak_bg_fill = Color32::from_rgb(48, 51, 60);
    widgets.inactive.bg_fill = Color32::from_rgb(58, 61, 72);
    for widget in [
        &mut widgets.inactive,
        &mut widgets.hovered,
        &mut widgets.active,
        &mut widgets.open,
    ] {
        widget.corner_radius = CornerRadius::same(4);
    }
}

pub fn install(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Heading, FontId::proportional(15.5)),
            (TextStyle::Monospace, CODE_FONT),
        ]);
        set_visuals(&mut style.visuals);
    });
}
