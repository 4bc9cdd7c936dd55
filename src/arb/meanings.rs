//! What each binding holds when the engine runs a program, in words.

use super::engine::{VertexFeed, interaction, program_stage};
use super::{Attribute, ShaderStage};
use crate::shader::VertexField;

const STALE: &str = "not set by the engine here, so it holds what an earlier draw left";
const GAMMA: &str = "dhewm3's brightness, and 1 / gamma";

/// A binding, as far as its meaning depends on its text.
#[derive(Clone, Copy)]
pub(super) struct Binding<'s> {
    pub root: &'s str,
    /// The names after the root, such as `matrix` and `mvp`.
    pub fields: &'s [&'s str],
    pub index: u16,
}

/// The program that a binding stands in.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub stage: ShaderStage,
    pub is_interaction: bool,
}

fn stage_vertex_env(index: u16) -> Option<&'static str> {
    use program_stage::vertex_env::*;
    Some(match index {
        CURRENT_RENDER_SCALE => "the share of `_currentRender` that the picture fills",
        WORLD_VIEW_ORIGIN => "the eye, in world space",
        VIEW_ORIGIN => "the eye, in object space",
        MODEL_MATRIX_X => "row X of the matrix from object to world space",
        MODEL_MATRIX_Y => "row Y of the matrix from object to world space",
        MODEL_MATRIX_Z => "row Z of the matrix from object to world space",
        _ => return None,
    })
}

fn stage_fragment_env(index: u16) -> Option<&'static str> {
    use program_stage::fragment_env::*;
    Some(match index {
        CURRENT_RENDER_SCALE => "the share of `_currentRender` that the picture fills",
        WINDOW_SCALE => "1 / width and 1 / height of the picture",
        BRIGHTNESS_AND_GAMMA => GAMMA,
        CURRENT_DEPTH_SCALE => "dhewm3's 1 / width and 1 / height of `_currentDepth`",
        _ => return None,
    })
}

fn interaction_vertex_env(index: u16) -> Option<&'static str> {
    use interaction::vertex_env::*;
    Some(match index {
        LIGHT_ORIGIN => "the light, in object space",
        VIEW_ORIGIN => "the eye, in object space",
        LIGHT_PROJECT_S => "the light's plane S",
        LIGHT_PROJECT_T => "the light's plane T",
        LIGHT_PROJECT_Q => "the light's plane Q",
        LIGHT_FALLOFF => "the light's falloff plane",
        BUMP_MATRIX_S => "row S of the bump stage's texture matrix",
        BUMP_MATRIX_T => "row T of the bump stage's texture matrix",
        DIFFUSE_MATRIX_S => "row S of the diffuse stage's texture matrix",
        DIFFUSE_MATRIX_T => "row T of the diffuse stage's texture matrix",
        SPECULAR_MATRIX_S => "row S of the specular stage's texture matrix",
        SPECULAR_MATRIX_T => "row T of the specular stage's texture matrix",
        COLOR_MODULATE => "the factor of the vertex colour",
        COLOR_ADD => "what is added to the vertex colour",
        _ => return None,
    })
}

fn interaction_fragment_env(index: u16) -> Option<&'static str> {
    use interaction::fragment_env::*;
    Some(match index {
        DIFFUSE_COLOR => "the diffuse colour",
        SPECULAR_COLOR => "the specular colour",
        BRIGHTNESS_AND_GAMMA => GAMMA,
        _ => return None,
    })
}

fn interaction_texture(index: u16) -> Option<&'static str> {
    use interaction::unit::*;
    Some(match u8::try_from(index).ok()? {
        NORMAL_CUBE => "`_normalCubeMap`, or `_ambient` for an ambient light",
        BUMP => "the bump map",
        LIGHT_FALLOFF => "the light's falloff image",
        LIGHT_IMAGE => "the light's image",
        DIFFUSE => "the diffuse map",
        SPECULAR => "the specular map",
        SPECULAR_TABLE => "`_specularTable`",
        _ => return None,
    })
}

fn matrix(name: &str) -> Option<&'static str> {
    match name {
        "mvp" => Some("the matrix from object to clip space"),
        "modelview" => Some("the matrix from object to eye space"),
        "projection" => Some("the matrix from eye to clip space"),
        _ => None,
    }
}

impl Setting {
    fn env(self, index: u16) -> Option<&'static str> {
        match (self.is_interaction, self.stage) {
            (false, ShaderStage::Vertex) => stage_vertex_env(index),
            (false, ShaderStage::Fragment) => stage_fragment_env(index),
            (true, ShaderStage::Vertex) => interaction_vertex_env(index),
            (true, ShaderStage::Fragment) => interaction_fragment_env(index),
        }
    }

    fn local(self, index: u16) -> String {
        if self.is_interaction || usize::from(index) >= program_stage::LOCALS {
            return STALE.to_owned();
        }
        let stage = self.stage;
        let note = match stage {
            ShaderStage::Vertex => "",
            ShaderStage::Fragment => ", in a game that has that keyword",
        };
        format!("the stage's `{stage}Parm {index}`{note}")
    }

    fn texture(self, index: u16) -> String {
        if self.is_interaction {
            interaction_texture(index).unwrap_or(STALE).to_owned()
        } else if index < u16::from(program_stage::UNITS) {
            format!("the stage's `fragmentMap {index}`")
        } else {
            STALE.to_owned()
        }
    }

    fn attribute(self, name: &str, index: u16) -> Option<&'static str> {
        let index = u8::try_from(index).ok()?;
        let attribute = match name {
            "position" => Attribute::Position,
            "normal" => Attribute::Normal,
            "color" => Attribute::Color,
            "fogcoord" => Attribute::FogCoord,
            "texcoord" => Attribute::TexCoord(index),
            "attrib" => Attribute::Generic(index),
            _ => return None,
        };
        let feed = if self.is_interaction {
            VertexFeed::Interaction
        } else {
            VertexFeed::Stage
        };
        let field = feed.field(attribute.slot());
        Some(match field.filter(|_| feed.feeds_by_name(attribute)) {
            Some(VertexField::Position) => "the vertex, in object space",
            Some(VertexField::Normal) => "the normal, in object space",
            Some(VertexField::Tangent) => "the first tangent, in object space",
            Some(VertexField::Bitangent) => "the second tangent, in object space",
            Some(VertexField::TexCoord) => "the texture coordinates",
            Some(VertexField::Color) => "the vertex colour",
            None => STALE,
        })
    }

    /// What a binding holds, or what becomes of what is written to it.
    pub fn meaning(self, binding: Binding<'_>) -> Option<String> {
        let index = binding.index;
        let is_vertex = self.stage == ShaderStage::Vertex;
        let fixed = match (binding.root, binding.fields) {
            ("program", ["env", ..]) => self.env(index).unwrap_or(STALE),
            ("program", ["local", ..]) => return Some(self.local(index)),
            ("texture", _) => return Some(self.texture(index)),
            ("state", ["matrix", name, ..]) => matrix(name)?,
            ("vertex", ["color", "secondary", ..]) => STALE,
            ("vertex", [name, ..]) => self.attribute(name, index)?,
            ("fragment", ["position", ..]) => {
                "the pixel's place in the window, its depth and 1 / w"
            }
            ("fragment", ["color" | "texcoord" | "fogcoord", ..]) => {
                "the vertex program's `result` of this name, blended across the triangle"
            }
            ("result", ["position", ..]) => "the vertex, in clip space",
            ("result", ["depth", ..]) => "the pixel's depth, in `.z`",
            ("result", ["color", ..]) if !is_vertex => {
                "the colour that is blended into the picture"
            }
            ("result", ["color" | "texcoord" | "fogcoord", ..]) => {
                "goes to the fragment program's `fragment` binding of this name"
            }
            _ => return None,
        };
        Some(fixed.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn just_the_slots_that_the_engine_sets_have_a_meaning() {
        let described = |meaning: fn(u16) -> Option<&'static str>| -> Vec<u16> {
            (0..64).filter(|&index| meaning(index).is_some()).collect()
        };
        assert_eq!(described(stage_vertex_env), program_stage::vertex_env::ALL);
        assert_eq!(
            described(stage_fragment_env),
            program_stage::fragment_env::ALL
        );
        assert_eq!(
            described(interaction_vertex_env),
            interaction::vertex_env::ALL
        );
        assert_eq!(
            described(interaction_fragment_env),
            interaction::fragment_env::ALL
        );
    }
}
