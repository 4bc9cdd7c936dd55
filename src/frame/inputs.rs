//! The numbers and textures that a plan's shaders read, gathered in one place.

use std::sync::Arc;

use foldhash::HashMap;

use super::call::CallShape;
use super::interned::Interner;
use super::layer::LayerShape;
use super::pass::TargetId;
use crate::image::{BuiltinImage, Texture};

/// An index into [`ShaderInputs::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureIndex(u32);

/// What a shader finds on a texture unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureBinding {
    Image(TextureIndex),
    /// A flat image of which only the first level is needed.
    Magnified(TextureIndex),
    /// What an earlier pass has drawn.
    Target(TargetId),
    /// The same for a target that holds depths, of which only the nearest texel can be read.
    Depths(TargetId),
    Computed(ComputedTexture),
}

/// A texture that an ARB program's shader can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ComputedTexture {
    /// One colour everywhere.
    Solid([u8; 4]),
    /// `_normalCubeMap`.
    Normalize,
    /// `_specularTable`.
    SpecularCurve,
}

impl TextureBinding {
    pub const BLACK: Self = Self::solid([0, 0, 0, 255]);
    pub const WHITE: Self = Self::solid([255; 4]);
    /// OpenGL reads opaque black from a unit that has nothing bound.
    pub const UNBOUND: Self = Self::BLACK;

    /// The indices of the bindings that cannot be filtered.
    pub(super) fn unfiltered_among(bound: &[Self]) -> smallvec::SmallVec<[u8; 8]> {
        let numbered = (0..=u8::MAX).zip(bound);
        let depths = numbered.filter(|(_, binding)| matches!(binding, Self::Depths(_)));
        depths.map(|(index, _)| index).collect()
    }

    /// Its one colour, if it is known to have only one.
    pub(super) fn solid_color(self) -> Option<glam::Vec4> {
        match self {
            Self::Computed(ComputedTexture::Solid(color)) => {
                Some(glam::U8Vec4::from(color).as_vec4() / 255.0)
            }
            _ => None,
        }
    }

    pub(super) const fn solid(color: [u8; 4]) -> Self {
        Self::Computed(ComputedTexture::Solid(color))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ShaderInputs {
    /// Each layer and each call has a run of these.
    pub values: Vec<[f32; 4]>,
    textures: Vec<Arc<Texture>>,
    /// Keyed by the address of a texture in `textures`.
    bindings: HashMap<usize, TextureBinding>,
    pub(super) layer_shapes: Interner<LayerShape>,
    pub(super) call_shapes: Interner<CallShape>,
}

impl ShaderInputs {
    pub fn texture(&self, index: TextureIndex) -> &Arc<Texture> {
        &self.textures[index.0 as usize]
    }

    pub(super) fn bind(&mut self, texture: &Arc<Texture>) -> TextureBinding {
        let address = Arc::as_ptr(texture).addr();
        *self.bindings.entry(address).or_insert_with(|| {
            let index = TextureIndex(self.textures.len() as u32);
            self.textures.push(Arc::clone(texture));
            texture
                .solid_color()
                .map_or(TextureBinding::Image(index), TextureBinding::solid)
        })
    }

    pub(super) fn bind_builtin(&mut self, image: BuiltinImage) -> TextureBinding {
        self.bind(image.texture())
    }

    pub(super) fn is_cube(&self, binding: TextureBinding) -> bool {
        matches!(binding, TextureBinding::Image(index) if self.texture(index).is_cube())
    }

    /// What a shader sees of a binding that it samples as a cube or as a flat image. In OpenGL a
    /// unit holds one texture of each kind, so an image of the other kind is not seen.
    pub(super) fn seen_as(&self, binding: TextureBinding, wants_cube: bool) -> TextureBinding {
        let is_computed = matches!(binding, TextureBinding::Computed(_));
        if is_computed || self.is_cube(binding) == wants_cube {
            binding
        } else {
            TextureBinding::UNBOUND
        }
    }
}
