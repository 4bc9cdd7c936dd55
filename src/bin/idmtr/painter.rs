//! Draws scenes into offscreen canvases, for `render`, the window and its thumbnails.

use std::time::Duration;

use idmtr::Diagnostic;
use idmtr::gpu::{Canvas, Formats, Fusion, Gpu, GpuError, Renderer, wgpu};
use idmtr::image::{Image, Size};
use idmtr::scene::{Scene, SceneAssets};
use image::RgbaImage;

/// Samples for each pixel when edges are smoothed.
pub const MSAA_SAMPLES: u32 = 4;

/// A canvas that serves one picture after another, as long as their size and formats stay.
#[derive(Default)]
pub struct CanvasCache {
    canvas: Option<Canvas>,
    formats: Formats,
}

impl CanvasCache {
    fn get(&mut self, device: &wgpu::Device, scene: &Scene) -> Result<Canvas, GpuError> {
        let formats = formats_for(scene);
        if let Some(canvas) = &self.canvas
            && canvas.size() == scene.size
            && self.formats == formats
        {
            return Ok(canvas.clone());
        }
        let canvas = Canvas::new(device, scene.size, formats)?;
        self.canvas = Some(canvas.clone());
        self.formats = formats;
        Ok(canvas)
    }
}

fn formats_for(scene: &Scene) -> Formats {
    Formats {
        samples: scene.msaa,
        ..Formats::default()
    }
}

/// OpenGL has one context for all threads, and wgpu panics in one that waits long for it.
fn can_build_on_workers(gpu: &Gpu) -> bool {
    gpu.adapter.get_info().backend != wgpu::Backend::Gl
}

/// A picture that is on its way into a canvas.
pub struct Recorded {
    pub canvas: Canvas,
    /// Whether no draw had to be left for later.
    pub is_complete: bool,
    /// What could not be drawn.
    pub notes: Vec<Diagnostic>,
}

/// A picture that has been read back.
pub struct Painted {
    pub image: Image,
    /// What could not be drawn.
    pub notes: Vec<Diagnostic>,
}

/// A picture as the `image` crate takes it.
pub fn pixels_of(picture: &Image) -> RgbaImage {
    let Size { width, height } = picture.size();
    RgbaImage::from_raw(width, height, picture.bytes().to_vec()).unwrap_or_default()
}

pub struct Painter {
    gpu: Gpu,
    renderer: Renderer,
    /// For [`paint`](Self::paint).
    canvas: CanvasCache,
}

impl Painter {
    pub fn new(gpu: Gpu, fusion: Fusion) -> Self {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Formats::default());
        renderer.fusion = match fusion {
            Fusion::Background if !can_build_on_workers(&gpu) => Fusion::Off,
            wanted => wanted,
        };
        Self {
            gpu,
            renderer,
            canvas: CanvasCache::default(),
        }
    }

    /// Builds pipelines on workers, and waits for those of one picture at most this long.
    pub fn set_patience(&mut self, patience: Duration) {
        self.renderer.patience = can_build_on_workers(&self.gpu).then_some(patience);
    }

    /// Starts again with nothing on the device.
    fn replace_renderer(&mut self, formats: Formats) {
        let mut renderer = Renderer::new(&self.gpu.device, &self.gpu.queue, formats);
        renderer.fusion = self.renderer.fusion;
        renderer.patience = self.renderer.patience;
        self.renderer = renderer;
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        scene: &Scene,
        assets: &SceneAssets,
    ) -> Vec<Diagnostic> {
        let formats = formats_for(scene);
        if formats != self.renderer.formats() {
            self.replace_renderer(formats);
        }
        self.renderer.anisotropy = scene.anisotropy;
        self.renderer
            .draw(encoder, &canvas.target(), &assets.frame(scene))
    }

    /// Records the drawing of a scene into the caller's canvas.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &mut CanvasCache,
        scene: &Scene,
        assets: &SceneAssets,
    ) -> Result<Recorded, GpuError> {
        let canvas = canvas.get(&self.gpu.device, scene)?;
        let notes = self.draw(encoder, &canvas, scene, assets);
        Ok(Recorded {
            canvas,
            is_complete: self.renderer.stats().held_back == 0,
            notes,
        })
    }

    /// The names of the materials in the last picture.
    pub fn materials_seen(&self) -> impl Iterator<Item = &str> {
        let seen = self.renderer.materials_seen().iter();
        seen.map(|loaded| loaded.material.name.as_str())
    }

    /// Draws a scene, and waits for its picture.
    pub fn paint(&mut self, scene: &Scene, assets: &SceneAssets) -> Result<Painted, GpuError> {
        let device = self.gpu.device.clone();
        // Whatever uses a texture that there was no room for is refused in its turn.
        let refusals = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let shortages = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let painted = self.draw_and_read(scene, assets);
        let shortage = pollster::block_on(shortages.pop());
        let refusal = pollster::block_on(refusals.pop());
        let Some(error) = shortage.or(refusal) else {
            return painted;
        };
        self.canvas = CanvasCache::default();
        self.replace_renderer(self.renderer.formats());
        Err(error.into())
    }

    fn draw_and_read(&mut self, scene: &Scene, assets: &SceneAssets) -> Result<Painted, GpuError> {
        let canvas = self.canvas.get(&self.gpu.device, scene)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let notes = self.draw(&mut encoder, &canvas, scene, assets);
        let image = canvas.read(&self.gpu.device, &self.gpu.queue, encoder)?;
        Ok(Painted { image, notes })
    }
}
