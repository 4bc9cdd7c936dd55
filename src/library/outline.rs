//! Materials without their images and programs, which stand in until those are needed.

use std::sync::Arc;

use super::graph::{Name, Node};
use super::{Library, LoadedMaterial, LoadedStage, MaterialAssets, StageDrawing};
use crate::dialect::DeclarationKind;
use crate::image::BuiltinImage;
use crate::material::{Lighting, Stage};

fn plain_stage(stage: &Stage) -> LoadedStage {
    let image = match stage.lighting {
        Lighting::Bump => BuiltinImage::Flat,
        Lighting::Diffuse | Lighting::Ambient => BuiltinImage::White,
        _ => BuiltinImage::Black,
    };
    LoadedStage {
        texture: Some(Arc::clone(image.texture())),
        maps: Vec::new(),
        video: None,
        mega_texture: None,
        drawing: if stage.is_lit() {
            StageDrawing::Plain
        } else {
            StageDrawing::Nothing
        },
    }
}

impl Library {
    /// Loads a material without reading any file that it names, which is quick. It hides and
    /// shadows what the real one does, is lit as plain white, and reports nothing.
    pub fn load_outline(&self, name: &str) -> LoadedMaterial {
        let name = self.material_name(name);
        let node = Node::Outline(Arc::clone(&name));
        LoadedMaterial(self.cached(&node, |recorder, id| {
            let declared = Name::new(DeclarationKind::Material, &name);
            recorder.uses(Node::Declaration(declared));
            let material = self.material(&name);
            MaterialAssets {
                stages: material.stages.iter().map(plain_stage).collect(),
                material,
                dialect: self.dialect(),
                particles: None,
                gui: None,
                diagnostics: Vec::new(),
                id,
                is_outline: true,
            }
        }))
    }
}
