//! The game's fonts: the glyphs of three sizes, each in a `.dat` file.

use glam::Vec2;

use crate::diagnostic::quote;
use crate::dialect::Dialect;
use crate::files::Files;

/// The name of the font that a window has unless it names another.
pub(crate) const DEFAULT_FONT: &str = "fonts";

/// The point sizes that a font has, each with the greatest `textscale` that it is used for. These
/// are `gui_smallFontLimit` and `gui_mediumFontLimit`.
const SIZES: [(u32, f32); 3] = [(12, 0.3), (24, 0.6), (48, f32::INFINITY)];

const GLYPHS: usize = 256;
const GLYPH_BYTES: usize = 80;
const FILE_BYTES: usize = GLYPHS * GLYPH_BYTES + 68;
/// Where a glyph's material is named, after a `fonts/` that the engine skips.
const NAME_OFFSET: usize = 54;

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    /// Its top, above the baseline.
    pub top: f32,
    pub advance: f32,
    pub size: Vec2,
    pub st_min: Vec2,
    pub st_max: Vec2,
    /// An index into [`Face::pages`], unless it shows nothing.
    pub page: Option<usize>,
}

/// One image of glyphs.
#[derive(Clone, Debug)]
pub(super) struct Page {
    pub name: String,
    /// Its index among the GUI's materials.
    pub material: Option<usize>,
}

/// One size of a font.
#[derive(Clone, Debug)]
pub(super) struct Face {
    /// One for each byte.
    pub glyphs: Vec<Glyph>,
    pub pages: Vec<Page>,
    pub scale: f32,
    pub greatest_height: f32,
    greatest_text_scale: f32,
}

fn word(bytes: &[u8], offset: usize) -> [u8; 4] {
    std::array::from_fn(|byte| bytes[offset + byte])
}

fn integer(bytes: &[u8], offset: usize) -> f32 {
    i32::from_le_bytes(word(bytes, offset)) as f32
}

fn float(bytes: &[u8], offset: usize) -> f32 {
    f32::from_le_bytes(word(bytes, offset))
}

impl Face {
    fn read(bytes: &[u8], folder: &str, greatest_text_scale: f32) -> Option<Self> {
        if bytes.len() != FILE_BYTES {
            return None;
        }
        let records = bytes.chunks_exact(GLYPH_BYTES);
        // `idRenderSystemLocal::RegisterFont` leaves out the last glyph.
        let heights = records
            .clone()
            .take(GLYPHS - 1)
            .map(|record| integer(record, 0));
        let mut face = Self {
            glyphs: Vec::with_capacity(GLYPHS),
            pages: Vec::new(),
            scale: float(bytes, GLYPHS * GLYPH_BYTES),
            greatest_height: heights.fold(0.0, f32::max),
            greatest_text_scale,
        };
        for record in records {
            let size = Vec2::new(integer(record, 20), integer(record, 24));
            let name = record[NAME_OFFSET..]
                .split(|&byte| byte == 0)
                .next()
                .unwrap_or_default();
            let is_blank = name.is_empty() || size.x == 0.0 || size.y == 0.0;
            let page = if is_blank {
                None
            } else {
                Some(face.page(format!("{folder}/{}", String::from_utf8_lossy(name))))
            };
            face.glyphs.push(Glyph {
                top: integer(record, 4),
                advance: integer(record, 16),
                size,
                st_min: Vec2::new(float(record, 28), float(record, 32)),
                st_max: Vec2::new(float(record, 36), float(record, 40)),
                page,
            });
        }
        Some(face)
    }

    fn page(&mut self, name: String) -> usize {
        if let Some(known) = self.pages.iter().position(|page| page.name == name) {
            return known;
        }
        self.pages.push(Page {
            name,
            material: None,
        });
        self.pages.len() - 1
    }
}

/// Why the engine has no font of a name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FontError {
    #[error("it has no files")]
    Missing,
    #[error("{} is missing", quote(.0))]
    LacksSize(String),
    #[error("{} is not {FILE_BYTES} bytes long", quote(.0))]
    WrongLength(String),
}

/// A font's sizes, from the smallest. It has at least one.
#[derive(Clone, Debug)]
pub(crate) struct Font {
    pub(super) faces: Vec<Face>,
}

impl Font {
    /// Reads the font that a GUI calls `name`.
    pub fn read(files: &dyn Files, name: &str, dialect: Dialect) -> Result<Self, FontError> {
        let folder = name
            .to_ascii_lowercase()
            .replacen(DEFAULT_FONT, "fonts/english", 1);
        let mut faces = Vec::new();
        let mut damaged = None;
        let mut missing = None;
        for (points, greatest_text_scale) in SIZES {
            let path = format!("{folder}/fontImage_{points}.dat");
            let Ok(Some(file)) = files.read_start(&path, FILE_BYTES as u64 + 1) else {
                missing = Some(path);
                continue;
            };
            match Face::read(&file.bytes, &folder, greatest_text_scale) {
                Some(face) => faces.push(face),
                None => damaged = Some(path),
            }
        }
        let needs_all = dialect.rules().guis.needs_all_font_sizes;
        match (damaged, missing) {
            _ if !needs_all && !faces.is_empty() => Ok(Self { faces }),
            (Some(path), _) => Err(FontError::WrongLength(path)),
            (None, Some(_)) if faces.is_empty() => Err(FontError::Missing),
            (None, Some(path)) => Err(FontError::LacksSize(path)),
            (None, None) => Ok(Self { faces }),
        }
    }

    /// The font that is built in. Its material is `font` in `folder`.
    pub fn stand_in(folder: &str) -> Option<Self> {
        let face = Face::read(
            include_bytes!("../../fonts/stand_in.dat"),
            folder,
            f32::INFINITY,
        )?;
        Some(Self { faces: vec![face] })
    }

    pub(super) fn face(&self, text_scale: f32) -> &Face {
        let fitting = self
            .faces
            .iter()
            .find(|face| text_scale <= face.greatest_text_scale);
        fitting.unwrap_or(&self.faces[self.faces.len() - 1])
    }
}
