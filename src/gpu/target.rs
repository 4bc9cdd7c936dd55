//! The host's attachments.

use wgpu::TextureFormat;

use crate::frame::{Encoding, Output};
use crate::image::Size;

/// The attachments that a renderer draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formats {
    /// The colour format. Every format gets the game's picture: sRGB and float formats get it as
    /// linear light. RGBA or BGRA with 8 bits a channel, not sRGB, needs no conversion.
    pub color: TextureFormat,
    /// The depth format. Shadows need one with stencil.
    pub depth: TextureFormat,
    /// Samples for each pixel.
    pub samples: u32,
    /// Whether depth runs from 1 at the near plane to 0.
    pub reversed_depth: bool,
}

impl Default for Formats {
    /// The engine's own.
    fn default() -> Self {
        Self {
            color: TextureFormat::Rgba8Unorm,
            depth: TextureFormat::Depth24PlusStencil8,
            samples: 1,
            reversed_depth: false,
        }
    }
}

impl Formats {
    fn encoding(&self) -> Encoding {
        match self.color {
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => Encoding::Bytes,
            TextureFormat::Rgba16Float
            | TextureFormat::Rgba32Float
            | TextureFormat::Rg11b10Ufloat => Encoding::Linear,
            other if other.is_srgb() => Encoding::Linear,
            _ => Encoding::Gamma,
        }
    }
}

/// Where a frame is drawn. The views have the renderer's [`Formats`], and cover their whole
/// textures.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The colour attachment.
    pub color: &'a wgpu::TextureView,
    /// Where a multisampled `color` is resolved to.
    pub resolve: Option<&'a wgpu::TextureView>,
    /// The depth attachment. Its stencil is overwritten if a light casts shadows.
    pub depth: &'a wgpu::TextureView,
    /// Whether to clear colour and depth first. Without that, surfaces sort against what the host
    /// has drawn, and blend with it. To blend with it and refract it exactly, the renderer has to
    /// read it, so give `resolve`, or else `color`, the usage `TEXTURE_BINDING`.
    pub clear: bool,
}

impl Target<'_> {
    /// The view that holds the finished picture.
    pub(super) fn picture(&self) -> &wgpu::TextureView {
        self.resolve.unwrap_or(self.color)
    }

    pub(super) fn describe(&self, formats: Formats) -> Output {
        let picture = self.picture().texture();
        let mut output = Output::new(Size::new(picture.width(), picture.height()));
        output.encoding = formats.encoding();
        output.has_stencil = formats.depth.has_stencil_aspect();
        output.reversed_depth = formats.reversed_depth;
        output.keeps_contents = !self.clear;
        output.is_readable = picture
            .usage()
            .contains(wgpu::TextureUsages::TEXTURE_BINDING)
            && picture.sample_count() == 1;
        output
    }
}
