//! The order in which adapters are tried.

use wgpu::{Backend, Backends, DeviceType, PowerPreference};

use crate::diagnostic::alternatives;

/// The back ends of an operating system, in the order that they are tried.
fn backends_on(system: &str) -> &'static [Backend] {
    match system {
        // Some of Intel's Vulkan drivers for Windows crash where their DX12 ones work.
        "windows" => &[Backend::Dx12, Backend::Vulkan, Backend::Gl],
        "macos" | "ios" => &[Backend::Metal],
        _ => &[Backend::Vulkan, Backend::Gl],
    }
}

/// One round of the search for an adapter. Starting a back end takes time, so each has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AdapterSearch {
    backend: Backends,
    takes_software: bool,
}

impl AdapterSearch {
    /// The rounds for this system, in order: GPUs first, and then software drivers. `WGPU_BACKEND`
    /// limits the back ends.
    pub fn rounds() -> Vec<Self> {
        let system = std::env::consts::OS;
        // Without these devices Linux has no GPU, and OpenGL need not be started to look for one.
        let devices = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
        let may_have_gpu = system != "linux"
            || devices
                .iter()
                .any(|path| std::path::Path::new(path).exists());
        let mut rounds = Self::rounds_on(system, may_have_gpu);
        rounds.retain(|round| Backends::all().with_env().contains(round.backend));
        rounds
    }

    /// The values of `WGPU_BACKEND` that this system has, for a message.
    pub(super) fn backend_names() -> String {
        let backends = backends_on(std::env::consts::OS).iter();
        alternatives(backends.map(|backend| format!("`{backend}`")))
    }

    fn rounds_on(system: &str, may_have_gpu: bool) -> Vec<Self> {
        let each_backend = |takes_software| {
            backends_on(system).iter().map(move |&backend| Self {
                backend: backend.into(),
                takes_software,
            })
        };
        if may_have_gpu {
            each_backend(false).chain(each_backend(true)).collect()
        } else {
            each_backend(true).collect()
        }
    }

    /// Limits an instance to this round's back end.
    pub fn restrict(self, mut instance: wgpu::InstanceDescriptor) -> wgpu::InstanceDescriptor {
        instance.backends &= self.backend;
        instance.flags = wgpu::InstanceFlags::empty().with_env();
        instance
    }

    /// The adapters that this round takes and that can present to `surface`, the best first.
    /// `WGPU_POWER_PREF` chooses between an integrated GPU and a discrete one.
    pub fn candidates(
        self,
        adapters: &[wgpu::Adapter],
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Vec<wgpu::Adapter> {
        let preference = PowerPreference::from_env().unwrap_or_default();
        let mut candidates = adapters.to_vec();
        candidates.retain(|adapter| {
            (self.takes_software || adapter.get_info().device_type != DeviceType::Cpu)
                && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
                && (self.backend != Backends::DX12 || can_compile(adapter))
        });
        candidates.sort_by_key(|adapter| rank(adapter.get_info().device_type, preference));
        candidates
    }
}

/// Whether an adapter can build a pipeline at all. DX12 needs a shader compiler apart from its
/// driver, which may be missing or, as in Wine, incomplete.
fn can_compile(adapter: &wgpu::Adapter) -> bool {
    const SHADER: &str = "
        @group(0) @binding(0) var<uniform> place: mat4x4f;
        @vertex fn vertex_main() -> @builtin(position) vec4f { return place[3]; }
        @fragment fn fragment_main() -> @location(0) vec4f { return place[0]; }";

    let Ok((device, _)) =
        pollster::block_on(adapter.request_device(&super::Gpu::descriptor(adapter)))
    else {
        return false;
    };
    let invalid = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    let _pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        primitive: Default::default(),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        depth_stencil: None,
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let internal = pollster::block_on(internal.pop());
    pollster::block_on(invalid.pop()).or(internal).is_none()
}

/// Lower is better. Among equals the system's own order holds.
fn rank(device: DeviceType, preference: PowerPreference) -> u8 {
    match (device, preference) {
        (DeviceType::DiscreteGpu, PowerPreference::HighPerformance)
        | (DeviceType::IntegratedGpu, PowerPreference::LowPower) => 0,
        (DeviceType::Cpu, _) => 2,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(system: &str, may_have_gpu: bool) -> Vec<(Backends, bool)> {
        let rounds = AdapterSearch::rounds_on(system, may_have_gpu).into_iter();
        rounds
            .map(|round| (round.backend, round.takes_software))
            .collect()
    }

    #[test]
    fn windows_starts_with_dx12_and_tries_every_gpu_before_software() {
        let backends = [Backends::DX12, Backends::VULKAN, Backends::GL];
        let expected = [false, true].map(|software| backends.map(|backend| (backend, software)));
        assert_eq!(order("windows", true), expected.concat());
    }

    #[test]
    fn a_working_adapter_can_compile() {
        assert!(can_compile(&crate::gpu::Gpu::headless().unwrap().adapter));
    }

    #[test]
    fn without_a_gpu_software_vulkan_does_not_wait_for_opengl() {
        assert_eq!(order("linux", false)[0], (Backends::VULKAN, true));
        assert_eq!(order("linux", true)[1], (Backends::GL, false));
    }

    #[test]
    fn the_power_preference_orders_gpus_and_software_stays_last() {
        use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
        let sorted = |preference| {
            let mut devices = [Cpu, IntegratedGpu, DiscreteGpu];
            devices.sort_by_key(|&device| rank(device, preference));
            devices
        };
        assert_eq!(
            sorted(PowerPreference::None),
            [IntegratedGpu, DiscreteGpu, Cpu]
        );
        assert_eq!(
            sorted(PowerPreference::HighPerformance),
            [DiscreteGpu, IntegratedGpu, Cpu]
        );
    }
}
