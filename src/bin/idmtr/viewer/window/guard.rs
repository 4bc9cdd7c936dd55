//! Stands between the event loop and eframe, and ends the loop when the device is lost.
//!
//! eframe cannot change its device, and panics if that fails in the middle of a frame. Such a panic
//! stops here, so that the loop can run again for a new window.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::health::Health;

pub struct Guard<'a> {
    /// `None` once the device is lost.
    eframe: Option<EframeWinitApplication<'a>>,
    health: &'a Health,
}

impl<'a> Guard<'a> {
    pub fn new(eframe: EframeWinitApplication<'a>, health: &'a Health) -> Self {
        Self {
            eframe: Some(eframe),
            health,
        }
    }

    fn pass_on(
        &mut self,
        events: &ActiveEventLoop,
        deliver: impl FnOnce(&mut EframeWinitApplication<'a>),
    ) {
        let Some(eframe) = &mut self.eframe else {
            return;
        };
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| deliver(eframe))) {
            if !self.health.is_lost() && self.health.take_error().is_none() {
                resume_unwind(panic);
            }
            self.health.give_up();
        }
        if self.health.is_lost() {
            // The window has to close while the loop still runs.
            _ = catch_unwind(AssertUnwindSafe(|| self.eframe = None));
            self.eframe = None;
            events.exit();
        }
    }
}

impl ApplicationHandler<UserEvent> for Guard<'_> {
    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.pass_on(events, |eframe| eframe.new_events(events, cause));
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.pass_on(events, |eframe| eframe.resumed(events));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.pass_on(events, |eframe| eframe.user_event(events, event));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.pass_on(events, |eframe| eframe.window_event(events, window, event));
    }

    fn device_event(&mut self, events: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.pass_on(events, |eframe| eframe.device_event(events, device, event));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.pass_on(events, |eframe| eframe.about_to_wait(events));
    }

    fn suspended(&mut self, events: &ActiveEventLoop) {
        self.pass_on(events, |eframe| eframe.suspended(events));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.pass_on(events, |eframe| eframe.exiting(events));
    }
}
