//! Mega textures: levels of tiles, of which the engine holds a window around the eye.

use std::sync::{Arc, Mutex};

use glam::{IVec2, Vec2, Vec4};

use super::{Image, Size, Texture};
use crate::material::{Filter, Usage, Wrap};
use crate::sync;

/// Texels along the side of a tile, whatever the file says.
const TILE_SIDE: usize = 128;
/// The header has a block to itself, and so has each tile.
const BLOCK_BYTES: usize = TILE_SIDE * TILE_SIDE * 4;
/// The engine refuses a file that gives its tiles a shorter side.
const LEAST_TILE_SIDE: i32 = 64;
/// Tiles along the side of a level's window (`TILE_PER_LEVEL`).
const WINDOW_TILES: i32 = 4;

/// The header of a `.mega` file does not describe any tiles.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("it does not start with a tile size of at least 64 and two positive counts of tiles")]
#[non_exhaustive]
pub struct MegaError;

#[derive(Debug)]
struct Window {
    first_tile: IVec2,
    texture: Arc<Texture>,
}

#[derive(Debug)]
struct TileLevel {
    tiles: IVec2,
    first_block: u64,
    /// The window that was last asked for.
    window: Mutex<Option<Window>>,
}

/// One level as a program gets it.
pub(crate) struct LevelView {
    pub texture: Arc<Texture>,
    /// Takes texture coordinates into the window: `xy` is an offset, and `w` a scale.
    pub parameter: Vec4,
}

/// The contents of a `.mega` file.
pub struct MegaTexture {
    bytes: Vec<u8>,
    /// The finest first.
    levels: Vec<TileLevel>,
}

impl MegaTexture {
    pub(crate) fn open(bytes: Vec<u8>) -> Result<Self, MegaError> {
        let &[side, across, down, ..] = bytes.as_chunks().0 else {
            return Err(MegaError);
        };
        let mut tiles = IVec2::new(i32::from_le_bytes(across), i32::from_le_bytes(down));
        if i32::from_le_bytes(side) < LEAST_TILE_SIDE || tiles.min_element() < 1 {
            return Err(MegaError);
        }

        let mut levels = Vec::new();
        let mut first_block = 1;
        loop {
            levels.push(TileLevel {
                tiles,
                first_block,
                window: Mutex::default(),
            });
            if tiles.max_element() <= WINDOW_TILES {
                return Ok(Self { bytes, levels });
            }
            first_block += tiles.as_u64vec2().element_product();
            tiles -= tiles / 2;
        }
    }

    /// `None` for a tile that is outside its level, or past the end of the file.
    fn tile(&self, level: &TileLevel, tile: IVec2) -> Option<&[u8; BLOCK_BYTES]> {
        if tile.min_element() < 0 || tile.cmpge(level.tiles).any() {
            return None;
        }
        let block = level.first_block + tile.y as u64 * level.tiles.x as u64 + tile.x as u64;
        self.bytes.as_chunks().0.get(usize::try_from(block).ok()?)
    }

    /// Each tile lies where the image, repeating, has it in the whole level.
    fn draw_window(&self, level: &TileLevel, first_tile: IVec2) -> Texture {
        let side =
            Size::new(WINDOW_TILES as u32, WINDOW_TILES as u32).map(|n| n * TILE_SIDE as u32);
        let image = Image::from_fn(side.width as usize, side.height as usize, |x, y| {
            let place = IVec2::new((x / TILE_SIDE) as i32, (y / TILE_SIDE) as i32);
            let tile = first_tile + (place - first_tile).rem_euclid(IVec2::splat(WINDOW_TILES));
            let texel = y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE;
            self.tile(level, tile)
                .map_or([0; 4], |bytes| bytes.as_chunks().0[texel])
        });
        Texture::flat(image, Usage::Default, Wrap::Repeat, Filter::Mipmapped)
    }

    fn window(&self, level: &TileLevel, first_tile: IVec2) -> Arc<Texture> {
        let mut kept = sync::lock(&level.window);
        kept.take_if(|window| window.first_tile != first_tile);
        let window = kept.get_or_insert_with(|| Window {
            first_tile,
            texture: Arc::new(self.draw_window(level, first_tile)),
        });
        Arc::clone(&window.texture)
    }

    /// Its levels, the coarsest first, for an eye at these texture coordinates.
    pub(crate) fn levels_around(&self, eye: Vec2) -> impl Iterator<Item = LevelView> {
        /// Beyond this many tiles from any level, a window is empty wherever it lies.
        const FARTHEST: f32 = (1 << 30) as f32;
        let window_tiles = WINDOW_TILES as f32;
        let levels = self.levels.iter().rev().enumerate();
        levels.map(move |(index, level)| {
            if index == 0 {
                return LevelView {
                    texture: self.window(level, IVec2::ZERO),
                    parameter: Vec4::new(1.0, 1.0, 0.0, 1.0) / window_tiles,
                };
            }
            let across = level.tiles.x as f32;
            let corner = across * eye + 0.5 - window_tiles / 2.0;
            let first_tile = corner
                .min(Vec2::splat(FARTHEST))
                .max(Vec2::splat(-FARTHEST))
                .as_ivec2();
            LevelView {
                texture: self.window(level, first_tile),
                parameter: (-first_tile.as_vec2()).extend(0.0).extend(across) / window_tiles,
            }
        })
    }
}

impl std::fmt::Debug for MegaTexture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MegaTexture")
            .field("tiles", &self.levels[0].tiles)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(numbers: [i32; 3]) -> Vec<u8> {
        numbers.into_iter().flat_map(i32::to_le_bytes).collect()
    }

    #[test]
    fn a_header_alone_sizes_no_allocation() {
        assert!(MegaTexture::open(header([63, 1, 1])).is_err());
        assert!(MegaTexture::open(header([128, 1, 0])).is_err());
        assert!(MegaTexture::open(Vec::new()).is_err());
        let huge = MegaTexture::open(header([128, i32::MAX, i32::MAX])).unwrap();
        let level = huge
            .levels_around(Vec2::new(f32::NAN, 1e30))
            .nth(1)
            .unwrap();
        assert_eq!(level.texture.base().texel(0, 0)[..3], [0; 3]);
    }
}
