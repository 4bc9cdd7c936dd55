//! Opens the window with the first graphics driver that works, or says plainly why it cannot.

use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Context, anyhow, bail};
use eframe::egui_wgpu::{WgpuError, WgpuSetupCreateNew};
use eframe::{CreationContext, NativeOptions, WgpuConfiguration};
use egui::{IconData, Vec2, ViewportBuilder, vec2};
use idmtr::gpu::{Gpu, GpuError, wgpu};

use super::App;
use crate::viewer::settings::WindowSize;
use crate::viewer::workbench::Workbench;

const SMALLEST_WINDOW: Vec2 = vec2(480.0, 320.0);

/// The thread that opens the game, until its result has been taken.
struct Opening(Option<JoinHandle<anyhow::Result<Workbench>>>);

impl Opening {
    fn finish(&mut self) -> anyhow::Result<Workbench> {
        let result = self.0.take().and_then(|thread| thread.join().ok());
        result.context("opening the game failed")?
    }
}

/// winit panics if this library is missing, so it is looked for first.
#[cfg(target_os = "linux")]
fn check_libraries() -> anyhow::Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let uses_x11 = is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY");
    if uses_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        bail!(
            "the window needs libxkbcommon-x11; install it (Debian and Ubuntu: `apt install \
             libxkbcommon-x11-0`), or use `idmtr render`"
        );
    }
    Ok(())
}

/// A device like that of `Gpu::headless`, from one of these back ends.
fn device_setup(backends: wgpu::Backends) -> WgpuSetupCreateNew {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    setup.instance_descriptor.backends &= backends;
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    setup.power_preference = wgpu::PowerPreference::from_env().unwrap_or_default();
    setup.device_descriptor = Arc::new(Gpu::descriptor);
    setup
}

fn options(size: WindowSize, backends: wgpu::Backends) -> NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_inner_size(vec2(size.width, size.height).max(SMALLEST_WINDOW))
        .with_min_inner_size(SMALLEST_WINDOW)
        // An empty icon leaves the system's own.
        .with_icon(IconData::default());
    NativeOptions {
        viewport,
        wgpu_options: WgpuConfiguration {
            wgpu_setup: device_setup(backends).into(),
            ..WgpuConfiguration::default()
        },
        dithering: false,
        system_font_fallback: false,
        ..NativeOptions::default()
    }
}

fn create_app(creation: &CreationContext<'_>, opening: &mut Opening) -> anyhow::Result<App> {
    let state = creation.wgpu_render_state.as_ref();
    let app = App::new(opening.finish()?, state.context("there is no device")?);
    if let Some(window) = creation.winit_window() {
        // eframe panics on a window that is larger than the device's largest texture.
        let most = app.gpu.device.limits().max_texture_dimension_2d;
        window.set_max_inner_size(Some(winit::dpi::PhysicalSize::new(most, most)));
        // It would show the window only after the first frame, which X11 then needs drawn again.
        window.set_visible(true);
    }
    Ok(app)
}

/// Runs the window until it is closed. `opening` opens the game in the meantime.
pub fn run(
    context: egui::Context,
    size: WindowSize,
    opening: JoinHandle<anyhow::Result<Workbench>>,
) -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    check_libraries()?;
    let mut opening = Opening(Some(opening));
    // OpenGL is slow to start, so it is tried only if nothing else works.
    for backends in [wgpu::Backends::PRIMARY, wgpu::Backends::SECONDARY] {
        let result = eframe::run_native_ext(
            "idmtr",
            options(size, backends),
            Some(context.clone()),
            Box::new(|creation| Ok(Box::new(create_app(creation, &mut opening)?))),
        );
        match result {
            Ok(()) => return Ok(()),
            Err(eframe::Error::Wgpu(WgpuError::RequestDeviceError(error))) => {
                return Err(GpuError::Device(error).into());
            }
            Err(eframe::Error::Wgpu(_)) => {}
            Err(eframe::Error::AppCreation(error)) => return Err(anyhow!(error)),
            Err(eframe::Error::WinitEventLoop(_)) => {
                opening.finish()?;
                bail!(
                    "there is no display to open a window on, or its libraries are missing; use \
                     `idmtr render` to draw to a file"
                );
            }
            Err(error) => bail!("the window cannot be opened: {error}"),
        }
    }
    // This fails if there is no driver at all, and says what to install.
    Gpu::headless()?;
    bail!("the graphics driver cannot draw in a window; use `idmtr render`")
}
