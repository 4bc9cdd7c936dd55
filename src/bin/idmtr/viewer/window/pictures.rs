//! Draws the scene into canvases: as it is now, and as it was before the last save.
//!
//! Invariant: a canvas is drawn again only when its scene or its assets have changed, or while
//! some of its draws wait for their pipelines.

use std::time::Duration;

use foldhash::HashSet;
use idmtr::Diagnostic;
use idmtr::gpu::{Canvas, Fusion, Gpu, GpuError, wgpu};
use idmtr::scene::Scene;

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
    ) -> Result<(), GpuError> {
        if let Some(drawn) = &self.drawn
            && drawn.is_complete
            && drawn.revision == loaded.revision
            && drawn.scene == *scene
        {
            return Ok(());
        }
        painter.set_patience(match self.drawn {
            Some(_) => PATIENCE,
            None => FIRST_PATIENCE,
        });
        let recorded = painter.record(encoder, &mut self.cache, scene, &loaded.assets)?;
        self.drawn = Some(Drawn {
            scene: scene.clone(),
            revision: loaded.revision,
            canvas: recorded.canvas,
            is_complete: recorded.is_complete,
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
}

impl Pictures {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            current: Picture::default(),
            before_save: Picture::default(),
            painter: Painter::new(gpu, Fusion::Background),
        }
    }

    /// Records the drawing of each picture that is in sight and out of date.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        subject: &Subject,
        preview: &Preview,
    ) -> Result<(), GpuError> {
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
                .update(&mut self.painter, encoder, scene, loaded)?;
        }
        if preview.split.is_some()
            && let Some(loaded) = subject.before_save()
            && is_ready(loaded)
        {
            self.before_save
                .update(&mut self.painter, encoder, scene, loaded)?;
        }
        Ok(())
    }
}
