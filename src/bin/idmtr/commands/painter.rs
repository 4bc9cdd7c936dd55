//! Draws scenes into an offscreen canvas, for `render`, the window and its thumbnails.

use idmtr::Diagnostic;
use idmtr::gpu::{Canvas, Formats, Fusion, Gpu, GpuError, Renderer, wgpu};
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};

pub struct Painter {
    gpu: Gpu,
    renderer: Renderer,
    /// Two, so that the window can show a picture before and after a save.
    canvases: [Option<Canvas>; 2],
}

impl Painter {
    pub fn new(gpu: Gpu, fusion: Fusion) -> Self {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Formats::default());
        renderer.fusion = fusion;
        Self {
            gpu,
            renderer,
            canvases: [None, None],
        }
    }

    /// Records the drawing of a scene into one of the two canvases.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        slot: usize,
        scene: &Scene,
        assets: &SceneAssets,
    ) -> Result<(Canvas, Vec<Diagnostic>), GpuError> {
        let formats = Formats {
            samples: scene.msaa,
            ..Formats::default()
        };
        if formats != self.renderer.formats() {
            let fusion = self.renderer.fusion;
            (self.renderer, self.canvases) = (
                Renderer::new(&self.gpu.device, &self.gpu.queue, formats),
                [None, None],
            );
            self.renderer.fusion = fusion;
        }
        let kept = self.canvases[slot]
            .take()
            .filter(|canvas| canvas.size() == scene.size);
        let canvas = self.canvases[slot]
            .insert(kept.map_or_else(|| Canvas::new(&self.gpu.device, scene.size, formats), Ok)?);
        self.renderer.anisotropy = scene.anisotropy;
        Ok((
            canvas.clone(),
            self.renderer
                .draw(encoder, &canvas.target(), &assets.frame(scene)),
        ))
    }

    /// A scene's picture, and what could not be drawn in it.
    pub fn paint(
        &mut self,
        scene: &Scene,
        assets: &SceneAssets,
    ) -> Result<(Image, Vec<Diagnostic>), GpuError> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (canvas, notes) = self.record(&mut encoder, 0, scene, assets)?;
        Ok((
            canvas.read(&self.gpu.device, &self.gpu.queue, encoder)?,
            notes,
        ))
    }
}
