//! `idmtr --version`

use std::env::consts::{ARCH, OS};

use idmtr::gpu::{Gpu, wgpu};

use crate::terminal;

/// An adapter's name and back end.
pub fn adapter_name(adapter: &wgpu::AdapterInfo) -> String {
    let kind = match adapter.device_type {
        wgpu::DeviceType::Cpu => ", in software",
        _ => "",
    };
    format!("{} on {:?}{kind}", adapter.name, adapter.backend)
}

/// The lines about the adapter that would draw. To have none is worth a report too.
fn graphics() -> String {
    match Gpu::headless() {
        Ok(gpu) => {
            let adapter = gpu.adapter.get_info();
            let driver = format!("{} {}", adapter.driver, adapter.driver_info);
            let name = adapter_name(&adapter);
            format!("adapter: {name}\ndriver: {}\n", driver.trim())
        }
        Err(error) => format!("adapter: none: {:#}\n", anyhow::Error::from(error)),
    }
}

pub fn print(is_verbose: bool) -> anyhow::Result<()> {
    terminal::print_bytes(concat!("idmtr ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?;
    if is_verbose {
        // This much is printed even if the driver crashes.
        terminal::print_bytes(format!("system: {OS} {ARCH}\n").as_bytes())?;
        terminal::print_bytes(terminal::safe(&graphics()).as_bytes())?;
    }
    Ok(())
}
