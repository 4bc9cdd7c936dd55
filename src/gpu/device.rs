//! Finds a device, for hosts that have none.

/// Why there is nothing to draw with, or why a picture cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No driver was found, not even a software one.
    #[error(
        "no graphics driver was found; install your GPU's driver, or Mesa's software one (Debian and Ubuntu: `apt install mesa-vulkan-drivers`)"
    )]
    NoDriver,
    /// The driver refused to open a device.
    #[error("the graphics driver cannot be used: {0}")]
    Device(#[from] wgpu::RequestDeviceError),
    /// A picture is larger than the device allows.
    #[error("{} by {} pixels is not a size that this device can draw; a side runs from 1 to {most}", size[0], size[1])]
    Size {
        /// The size that was asked for.
        size: [u32; 2],
        /// The longest side that the device allows.
        most: u32,
    },
    /// The device was lost before a picture could be read.
    #[error("the picture cannot be read back: {0}")]
    Read(String),
}

/// A device with all the limits of its adapter.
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
    /// Finds a device that needs no display. `WGPU_BACKEND` chooses the back end.
    pub fn headless() -> Result<Self, GpuError> {
        Self::find(
            wgpu::InstanceDescriptor::new_without_display_handle_from_env,
            |_| None,
        )
        .map(|(gpu, _)| gpu)
    }

    /// Finds a device that can present to the surface that `surface` creates, if it creates one. OpenGL is
    /// slow to start, so it is tried only if nothing else works.
    pub fn find<'w>(
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        surface: impl Fn(&wgpu::Instance) -> Option<wgpu::Surface<'w>>,
    ) -> Result<(Self, Option<wgpu::Surface<'w>>), GpuError> {
        let try_backends = |backends: wgpu::Backends| {
            let mut descriptor = descriptor();
            descriptor.backends &= backends;
            descriptor.flags = wgpu::InstanceFlags::empty().with_env();
            let instance = wgpu::Instance::new(descriptor);
            let surface = surface(&instance);
            let power_preference = wgpu::PowerPreference::from_env().unwrap_or_default();
            let options = wgpu::RequestAdapterOptions {
                compatible_surface: surface.as_ref(),
                power_preference,
                ..Default::default()
            };
            Some((
                pollster::block_on(instance.request_adapter(&options)).ok()?,
                surface,
                instance,
            ))
        };
        let (adapter, surface, instance) = [wgpu::Backends::PRIMARY, wgpu::Backends::SECONDARY]
            .into_iter()
            .find_map(try_backends)
            .ok_or(GpuError::NoDriver)?;
        let wanted = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        Ok((
            Self {
                instance,
                adapter,
                device,
                queue,
            },
            surface,
        ))
    }
}
