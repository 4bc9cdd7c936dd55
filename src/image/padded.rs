//! A texture with its border around it, for a device whose samplers cannot supply one.

use std::sync::Arc;

use glam::Vec2;

use super::{Image, Texture};

/// A larger texture is not padded. Its texels are so small that painting the outermost will do.
const MOST_TEXELS: u64 = 2048 * 2048;

/// Twice the size of its source, which lies in the middle, so that their mip levels line up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Padded {
    pub texture: Arc<Texture>,
    /// Where the source's coordinates (0, 0) lie.
    pub origin: Vec2,
}

impl Padded {
    /// What the source's coordinates are multiplied by.
    pub const SCALE: f32 = 0.5;

    fn new(source: &Texture, border: [u8; 4]) -> Self {
        let inner = source.base();
        let (left, top) = (inner.width() / 2, inner.height() / 2);
        let image = Image::from_fn(2 * inner.width(), 2 * inner.height(), |x, y| {
            let is_inside = (left..left + inner.width()).contains(&x)
                && (top..top + inner.height()).contains(&y);
            if is_inside {
                inner.texel(x - left, y - top)
            } else {
                border
            }
        });
        Self {
            origin: Vec2::new(left as f32, top as f32) / image.size().as_vec2(),
            texture: Arc::new(source.with_texels(image)),
        }
    }
}

impl Texture {
    /// `None` if it has no [`border`](Self::border), or is too large.
    pub(crate) fn padded(&self) -> Option<&Padded> {
        let border = self.border?;
        let is_small = self.base().size().area() <= MOST_TEXELS;
        is_small.then(|| self.padded.get_or_init(|| Padded::new(self, border)))
    }
}
