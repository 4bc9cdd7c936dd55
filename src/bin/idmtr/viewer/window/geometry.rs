//! The window's size and place on the screen.

use egui::{Vec2, ViewportBuilder, vec2};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::window::Window;

use crate::viewer::settings::{Settings, WindowSize};
use crate::viewer::theme;

const SMALLEST_WINDOW: Vec2 = vec2(480.0, 320.0);
/// The height of a title bar and a task bar, in points.
const BARS: f32 = 80.0;

/// A window whose inside has this size.
pub fn viewport(size: WindowSize) -> ViewportBuilder {
    ViewportBuilder::default()
        .with_app_id("idmtr")
        .with_inner_size(vec2(size.width, size.height).max(SMALLEST_WINDOW))
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_icon(theme::icon())
}

fn fits(size: WindowSize, screen: LogicalSize<f32>) -> bool {
    size.width <= screen.width && size.height + BARS <= screen.height
}

/// Shows a new window. It is maximised if it was, or if part of it would be hidden.
pub fn show(window: &Window, settings: &Settings, longest_side: u32) {
    // eframe panics on a window that is larger than the device's largest texture.
    window.set_max_inner_size(Some(PhysicalSize::new(longest_side, longest_side)));
    // It would show the window only after the first frame, which X11 then needs drawn again.
    window.set_visible(true);
    let screen = window.current_monitor();
    let screen = screen.map(|screen| screen.size().to_logical(screen.scale_factor()));
    if settings.maximized || screen.is_some_and(|screen| !fits(settings.window, screen)) {
        window.set_maximized(true);
    }
}

/// Takes note of the size, unless it is that of a minimised or a maximised window.
pub fn remember(window: &Window, state: &egui::ViewportInfo, settings: &mut Settings) {
    let size: LogicalSize<f32> = window.inner_size().to_logical(window.scale_factor());
    let size = WindowSize {
        width: size.width,
        height: size.height,
    };
    if state.minimized == Some(true) || size.width == 0.0 || size.height == 0.0 {
        return;
    }
    settings.maximized = state.maximized == Some(true);
    if !settings.maximized {
        settings.window = size;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_size_fits_a_laptop_at_100_percent_and_not_at_150() {
        let size = Settings::default().window;
        let laptop = PhysicalSize::new(1920, 1080);
        assert!(fits(size, laptop.to_logical(1.0)));
        assert!(!fits(size, laptop.to_logical(1.5)));
    }
}
