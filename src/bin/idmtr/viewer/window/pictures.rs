//! Draws the scene into canvases: as it is now, and as it was before the last save.
//!
//! Invariant: a canvas is drawn again only when its scene or its assets have changed, or while
//! some of its draws wait for their pipelines, or once more if it is a draft.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use idmtr::Diagnostic;
use idmtr::gpu::{Canvas, Fusion, Gpu, GpuError, wgpu};
use idmtr::scene::Scene;

use super::drafts::Quality;
use crate::painter::{CanvasCache, Painter};
use crate::viewer::preview::Preview;
use crate::viewer::subject::Subject;
use crate::viewer::workers::{Loaded, Revision};

/// How long a picture waits for new pipelines. Most drivers need less, and the picture is then
/// whole at once. A slow one costs a draw for a moment, and does not stop the window.
const PATIENCE: Duration = Duration::from_millis(20);
/// The first picture needs all its pipelines, and there is nothing to see or to drag before it.
const FIRST_PATIENCE: Duration = Duration::from_millis(150);

/// A canvas, and what it shows.
struct Drawn {
    scene: Scene,
    revision: Revision,
    canvas: Canvas,
    is_complete: bool,
    quality: Quality,
    /// What the renderer left out.
    notes: Vec<Diagnostic>,
    /// The names of the materials in it, if it is of a map.
    materials_seen: HashSet<String>,
}

/// One of the window's two pictures.
#[derive(Default)]
pub struct Picture {
    cache: CanvasCache,
    drawn: Option<Drawn>,
}

impl Picture {
    /// The canvas, once something has been drawn in it.
    pub fn canvas(&self) -> Option<&Canvas> {
        Some(&self.drawn.as_ref()?.canvas)
    }

    /// Whether some of its draws still wait for their pipelines.
    pub fn is_waiting(&self) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| !drawn.is_complete)
    }

    fn draft_wait(&self) -> Option<Duration> {
        self.drawn.as_ref()?.quality.wait(Instant::now())
    }

    /// What the renderer left out of it.
    pub fn notes(&self) -> &[Diagnostic] {
        self.drawn.as_ref().map_or(&[], |drawn| &drawn.notes)
    }

    /// The names of the materials in it, if it is of a map.
    pub fn materials_seen(&self) -> Option<&HashSet<String>> {
        Some(&self.drawn.as_ref()?.materials_seen)
    }

    fn update(
        &mut self,
        painter: &mut Painter,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        loaded: &Loaded,
        may_draft: bool,
    ) -> Result<(), GpuError> {
        let unchanged = self.drawn.as_ref().filter(|drawn| {
            drawn.is_complete && drawn.revision == loaded.revision && drawn.scene == *scene
        });
        let unchanged = unchanged.map(|drawn| drawn.quality);
        let may_draft = may_draft && scene.anisotropy > 1;
        let Some(quality) = Quality::due(unchanged, may_draft, Instant::now()) else {
            return Ok(());
        };
        let mut as_drawn = scene.clone();
        if quality != Quality::Full {
            as_drawn.anisotropy = 1;
        }
        painter.set_patience(match self.drawn {
            Some(_) => PATIENCE,
            None => FIRST_PATIENCE,
        });
        let recorded = painter.record(encoder, &mut self.cache, &as_drawn, &loaded.assets)?;
        self.drawn = Some(Drawn {
            scene: scene.clone(),
            revision: loaded.revision,
            canvas: recorded.canvas,
            is_complete: recorded.is_complete,
            quality,
            notes: recorded.notes,
            materials_seen: match scene.map {
                Some(_) => painter.materials_seen().map(str::to_owned).collect(),
                None => HashSet::default(),
            },
        });
        Ok(())
    }
}

pub struct Pictures {
    pub current: Picture,
    pub before_save: Picture,
    painter: Painter,
    /// Whether the driver draws on the processor.
    is_software: bool,
    /// How long until a draft that is in sight is to be drawn in full.
    pub draft_wait: Option<Duration>,
}

impl Pictures {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            current: Picture::default(),
            before_save: Picture::default(),
            is_software: gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            draft_wait: None,
            painter: Painter::new(gpu, Fusion::Background),
        }
    }

    /// Records the drawing of each picture that is in sight and out of date.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        subject: &Subject,
        preview: &Preview,
        is_for_screenshot: bool,
    ) -> Result<(), GpuError> {
        let may_draft = self.is_software && !is_for_screenshot;
        self.draft_wait = None;
        let scene = &preview.scene;
        // While another scene is loading, the last picture stays. One that failed to load is drawn
        // as far as it goes.
        let is_ready = |loaded: &Loaded| {
            loaded.assets.covers(scene)
                || (loaded.name == subject.material && !subject.errors().is_empty())
        };
        if let Some(loaded) = subject.drawn()
            && is_ready(loaded)
        {
            self.current
                .update(&mut self.painter, encoder, scene, loaded, may_draft)?;
            self.draft_wait = self.current.draft_wait();
        }
        if preview.split.is_some()
            && let Some(loaded) = subject.before_save()
            && is_ready(loaded)
        {
            self.before_save
                .update(&mut self.painter, encoder, scene, loaded, may_draft)?;
            self.draft_wait = self.draft_wait.max(self.before_save.draft_wait());
        }
        Ok(())
    }
}
