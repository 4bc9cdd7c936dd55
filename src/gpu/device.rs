//! Finds a device, for hosts that have none.

use super::AdapterSearch;
use crate::diagnostic::printable;
use crate::image::Size;

/// Why there is nothing to draw with, or why a picture cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No driver was found, not even a software one.
    #[error(
        "no graphics driver was found; install your GPU's driver, or Mesa's software one \
         (Debian and Ubuntu: `apt install mesa-vulkan-drivers`)"
    )]
    NoDriver,
    /// No driver was found among the back ends that `WGPU_BACKEND` allows. This is its value.
    #[error(
        "no graphics driver was found for `WGPU_BACKEND={}`; unset that variable, or set it to {}",
        printable(.0),
        AdapterSearch::backend_names()
    )]
    NoSuchBackend(String),
    /// The driver refused to open a device.
    #[error("the graphics driver cannot be used")]
    Device(#[from] wgpu::RequestDeviceError),
    /// A picture is larger than the device allows.
    #[error(
        "{} by {} pixels is not a size that this device can draw; a side runs from 1 to {most}",
        size.width,
        size.height
    )]
    Size {
        /// The size that was asked for.
        size: Size,
        /// The longest side that the device allows.
        most: u32,
    },
    /// A canvas of this format cannot be read.
    #[error("a picture in the format {0:?} cannot be read back")]
    UnreadableFormat(wgpu::TextureFormat),
    /// A picture of this size does not fit the device's largest buffer.
    #[error("a picture of {0} pixels is too large to be read back")]
    TooLargeToRead(Size),
    /// The device did not finish a picture.
    #[error("the device did not finish the picture")]
    Wait(#[source] wgpu::PollError),
    /// The device was lost before a picture could be read.
    #[error("the picture cannot be read back")]
    Read(#[source] wgpu::MapRangeError),
    /// The device has no room for a texture or a buffer.
    #[error("the GPU is out of memory; close other programs, or use smaller images")]
    OutOfMemory,
    /// The device refused a command, for this reason.
    #[error("the graphics driver failed: {0}")]
    Refused(String),
}

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Refused(other.to_string()),
        }
    }
}

/// A device with all the limits of its adapter, and the features that a renderer can use.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The instance.
    pub instance: wgpu::Instance,
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// The features that a [`Renderer`](super::Renderer) uses if its device has them.
    pub const OPTIONAL_FEATURES: wgpu::Features =
        wgpu::Features::TEXTURE_COMPRESSION_BC.union(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER);

    /// Finds a device that needs no display. `WGPU_BACKEND` chooses the back end.
    pub fn headless() -> Result<Self, GpuError> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env;
        let (gpu, _) = Self::find(descriptor, |_| None)?;
        Ok(gpu)
    }

    /// Finds a device that can present to the surface that `surface` creates, if it creates one.
    /// Adapters are tried in the order of [`AdapterSearch`], until one gives a device.
    pub fn find<'w>(
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        surface: impl Fn(&wgpu::Instance) -> Option<wgpu::Surface<'w>>,
    ) -> Result<(Self, Option<wgpu::Surface<'w>>), GpuError> {
        let mut failure = match std::env::var("WGPU_BACKEND") {
            Ok(value) => GpuError::NoSuchBackend(value),
            Err(_) => GpuError::NoDriver,
        };
        for round in AdapterSearch::rounds() {
            let instance = wgpu::Instance::new(round.restrict(descriptor()));
            let surface = surface(&instance);
            let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
            for adapter in round.candidates(&adapters, surface.as_ref()) {
                match Self::open(instance.clone(), adapter) {
                    Ok(gpu) => return Ok((gpu, surface)),
                    Err(error) => failure = error,
                }
            }
        }
        Err(failure)
    }

    /// What to ask of an adapter: all its limits, and the optional features that it has.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_features: adapter.features() & Self::OPTIONAL_FEATURES,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }
    }

    fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Self::descriptor(&adapter)))?;
        Ok(Self {
            instance,
            adapter,
            device,
            queue,
        })
    }
}
