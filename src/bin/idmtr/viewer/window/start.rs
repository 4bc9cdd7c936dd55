//! Opens the window with the first graphics driver that works, or says plainly why it cannot, and
//! opens it again when its device is lost.
//!
//! Invariant: the workbench belongs to no window, so a lost device costs none of the user's work.

use std::panic::resume_unwind;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use eframe::egui_wgpu::WgpuSetupCreateNew;
use eframe::{CreationContext, NativeOptions, UserEvent, WgpuConfiguration};
use idmtr::gpu::{AdapterSearch, Gpu, wgpu};
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use super::guard::Guard;
use super::health::Health;
use super::{App, geometry};
use crate::viewer::settings::WindowSize;
use crate::viewer::theme;
use crate::viewer::ui_state::Notice;
use crate::viewer::workbench::Workbench;

/// A device that is lost within this time was probably lost for the same reason as the last.
const SOON: Duration = Duration::from_secs(30);
/// After so many such losses, the next adapter is tried.
const MOST_LOSSES_IN_A_ROW: u32 = 3;
/// How long a driver may be away, as it is while it is updated.
const LONGEST_ABSENCE: Duration = Duration::from_secs(120);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The workbench, which a thread opens while the window and the device do.
struct Opening {
    thread: Option<JoinHandle<anyhow::Result<Workbench>>>,
    result: anyhow::Result<Workbench>,
}

impl Opening {
    fn start(thread: JoinHandle<anyhow::Result<Workbench>>) -> Self {
        Self {
            thread: Some(thread),
            result: Err(anyhow::anyhow!("opening the game failed")),
        }
    }

    /// Waits for the thread.
    fn bench(&mut self) -> Option<&mut Workbench> {
        if let Some(thread) = self.thread.take() {
            self.result = thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
        self.result.as_mut().ok()
    }

    fn finish(mut self) -> anyhow::Result<Workbench> {
        self.bench();
        self.result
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

/// A device like that of `Gpu::headless`, from the round's best adapter that is not `unfit`. That
/// adapter is noted in `chosen`.
fn device_setup(
    round: AdapterSearch,
    unfit: Vec<wgpu::AdapterInfo>,
    chosen: Arc<OnceLock<wgpu::AdapterInfo>>,
) -> WgpuSetupCreateNew {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor =
        round.restrict(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
        let mut candidates = round.candidates(adapters, surface).into_iter();
        let adapter = candidates.find(|adapter| !unfit.contains(&adapter.get_info()));
        let adapter = adapter.ok_or("no adapter is left")?;
        _ = chosen.set(adapter.get_info());
        Ok(adapter)
    }));
    setup.device_descriptor = Arc::new(Gpu::descriptor);
    setup
}

/// How one window came to its end.
enum Ending {
    /// By the user, or because the game cannot be opened.
    Closed,
    NoAdapter,
    NoDevice(wgpu::AdapterInfo),
    Lost(wgpu::AdapterInfo),
}

/// What lasts from one window to the next.
struct Desktop {
    events: EventLoop<UserEvent>,
    opening: Opening,
    size: WindowSize,
    /// The adapters that have failed.
    unfit: Vec<wgpu::AdapterInfo>,
    last_loss: Option<Instant>,
    losses_in_a_row: u32,
}

impl Desktop {
    /// Runs one window to its end. eframe keeps its errors to itself here, so the ending is told
    /// from how far it got.
    fn run_window(&mut self, round: AdapterSearch) -> anyhow::Result<Ending> {
        let chosen = Arc::new(OnceLock::new());
        let options = NativeOptions {
            viewport: geometry::viewport(self.size),
            wgpu_options: WgpuConfiguration {
                wgpu_setup: device_setup(round, self.unfit.clone(), Arc::clone(&chosen)).into(),
                ..WgpuConfiguration::default()
            },
            dithering: false,
            system_font_fallback: false,
            ..NativeOptions::default()
        };
        let health = Arc::new(Health::default());
        let mut has_device = false;
        // The picture itself may be what brings the driver down.
        let holds_picture = self.losses_in_a_row > 1;
        let create: eframe::AppCreator<'_> = Box::new(|creation| {
            has_device = true;
            let bench = self.opening.bench().context("there is no game")?;
            let mut app = create_app(creation, bench, &health)?;
            if holds_picture {
                app.hold_picture();
            }
            Ok(Box::new(app))
        });
        let eframe = eframe::create_native("idmtr", options, create, &self.events);
        self.events
            .run_app_on_demand(&mut Guard::new(eframe, &health))
            .context("the window cannot be opened")?;

        Ok(match chosen.get().cloned() {
            None => Ending::NoAdapter,
            Some(adapter) if health.is_lost() => Ending::Lost(adapter),
            Some(adapter) if !has_device => Ending::NoDevice(adapter),
            Some(_) => Ending::Closed,
        })
    }

    /// Tries adapters until one gives a window, and runs that to its end.
    fn run_first_that_works(&mut self) -> anyhow::Result<Ending> {
        for round in AdapterSearch::rounds() {
            loop {
                match self.run_window(round)? {
                    Ending::NoAdapter => break,
                    Ending::NoDevice(adapter) => self.unfit.push(adapter),
                    ending => return Ok(ending),
                }
            }
        }
        Ok(Ending::NoAdapter)
    }

    fn note_loss(&mut self, adapter: wgpu::AdapterInfo) {
        let is_soon = self.last_loss.is_some_and(|last| last.elapsed() < SOON);
        self.losses_in_a_row = if is_soon { self.losses_in_a_row + 1 } else { 1 };
        self.last_loss = Some(Instant::now());
        let Some(bench) = self.opening.bench() else {
            return;
        };
        self.size = bench.settings.values.window;
        if self.losses_in_a_row == 1 {
            bench
                .ui
                .show_status("The graphics driver was reset".to_owned());
        } else {
            let text = "The graphics driver was reset again, perhaps by this picture. It is drawn \
                        once you change it, or press F5.";
            bench.ui.notice = Some(Notice::Warning(text.to_owned()));
        }
        if self.losses_in_a_row >= MOST_LOSSES_IN_A_ROW {
            self.unfit.push(adapter);
        }
    }

    fn run_until_closed(&mut self) -> anyhow::Result<()> {
        loop {
            match (self.run_first_that_works()?, self.last_loss) {
                (Ending::Closed, _) => return Ok(()),
                (Ending::Lost(adapter), _) => self.note_loss(adapter),
                (_, Some(loss)) if loss.elapsed() < LONGEST_ABSENCE => {
                    std::thread::sleep(RETRY_INTERVAL);
                    self.unfit.clear();
                }
                _ => {
                    // This fails if there is no driver at all, and says what to install.
                    Gpu::headless()?;
                    bail!("the graphics driver cannot draw in a window; use `idmtr render`");
                }
            }
        }
    }
}

fn create_app<'a>(
    creation: &CreationContext<'_>,
    bench: &'a mut Workbench,
    health: &Arc<Health>,
) -> anyhow::Result<App<'a>> {
    let state = creation.wgpu_render_state.as_ref();
    let state = state.context("there is no device")?;
    health.watch(&state.device, &creation.egui_ctx);
    theme::install(&creation.egui_ctx);
    bench.move_to(&creation.egui_ctx);
    let app = App::new(bench, state, Arc::clone(health));
    if let Some(window) = creation.winit_window() {
        let longest_side = state.device.limits().max_texture_dimension_2d;
        geometry::show(window, &app.bench.settings.values, longest_side);
    }
    Ok(app)
}

/// Runs the window until it is closed. `opening` opens the game in the meantime.
pub fn run(size: WindowSize, opening: JoinHandle<anyhow::Result<Workbench>>) -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    check_libraries()?;
    let opening = Opening::start(opening);
    let Ok(events) = EventLoop::with_user_event().build() else {
        opening.finish()?;
        bail!(
            "there is no display to open a window on, or its libraries are missing; use `idmtr \
             render` to draw to a file"
        );
    };
    let mut desktop = Desktop {
        events,
        opening,
        size,
        unfit: Vec::new(),
        last_loss: None,
        losses_in_a_row: 0,
    };
    let ending = desktop.run_until_closed();
    let mut bench = desktop.opening.finish()?;
    if let Err(error) = ending {
        // No window is left to ask in.
        let backups = bench.session.drafts.back_up().into_iter();
        return Err(backups.fold(error, anyhow::Error::context));
    }
    bench.settings.save().context("settings cannot be saved")
}
