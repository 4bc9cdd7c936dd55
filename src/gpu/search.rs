//! The order in which adapters are tried.

use wgpu::{Backends, DeviceType, PowerPreference};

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

    fn rounds_on(system: &str, may_have_gpu: bool) -> Vec<Self> {
        let backends: &[Backends] = match system {
            // Some of Intel's Vulkan drivers for Windows crash where their DX12 ones work.
            "windows" => &[Backends::DX12, Backends::VULKAN, Backends::GL],
            "macos" | "ios" => &[Backends::METAL],
            _ => &[Backends::VULKAN, Backends::GL],
        };
        let each_backend = |takes_software| {
            backends.iter().map(move |&backend| Self {
                backend,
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
        });
        candidates.sort_by_key(|adapter| rank(adapter.get_info().device_type, preference));
        candidates
    }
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
