//! What a device has reported about itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use idmtr::gpu::{GpuError, wgpu};

/// Left alone, wgpu says nothing of a lost device, and panics on any other error.
#[derive(Default)]
pub struct Health {
    is_lost: AtomicBool,
    /// The first error that has not been taken. Later ones mostly follow from it.
    error: Mutex<Option<GpuError>>,
}

impl Health {
    /// Listens to a device, and wakes the window at each report.
    pub fn watch(self: &Arc<Self>, device: &wgpu::Device, context: &egui::Context) {
        let (health, window) = (Arc::clone(self), context.clone());
        device.set_device_lost_callback(move |reason, _| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                health.give_up();
                window.request_repaint();
            }
        });
        let (health, window) = (Arc::clone(self), context.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            if let Ok(mut first) = health.error.lock() {
                first.get_or_insert_with(|| error.into());
            }
            window.request_repaint();
        }));
    }

    /// Counts the device as lost.
    pub fn give_up(&self) {
        self.is_lost.store(true, Ordering::Relaxed);
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    pub fn take_error(&self) -> Option<GpuError> {
        self.error.lock().ok()?.take()
    }
}
