//! A contact sheet: each material in the scene that suits it, with its name below.

use std::path::Path;

use anyhow::{Context, bail};
use egui::epaint::text::{FontDefinitions, Fonts, LayoutJob, TextWrapping};
use egui::{Color32, FontId};

use idmtr::glam::{UVec2, uvec2};
use idmtr::image::{Image, Size};
use idmtr::scene::{Exhibit, ExhibitKind, SceneAssets};
use idmtr::{Diagnostic, Library};
use image::{GenericImage, Pixel, Rgb, Rgba, RgbaImage};
use wildmatch::WildMatch;

use super::Args;
use crate::painter::Painter;
use crate::terminal::{self, count};

const USUAL_PICTURE: Size = Size::new(192, 192);
/// Pixels between the cells, and around them.
const GAP: u32 = 6;
/// Room for two lines, which start this far below the picture.
const LABEL_HEIGHT: u32 = 34;
const LABEL_MARGIN: u32 = 3;
/// Cells are higher than wide, so a square sheet has more columns than rows.
const COLUMNS_PER_ROW: f64 = 1.3;

const BACKGROUND: Rgba<u8> = Rgba([24, 25, 29, 255]);
const LABEL_COLOR: Rgb<u8> = Rgb([214, 217, 224]);
const ERROR_COLOR: Rgb<u8> = Rgb([255, 128, 112]);

struct Sheet {
    pixels: RgbaImage,
    fonts: Fonts,
    /// The size of each picture.
    picture: Size,
    columns: u32,
}

/// From the corner of one cell to that of the next.
fn pitch(picture: Size) -> UVec2 {
    uvec2(picture.width + GAP, picture.height + LABEL_HEIGHT + GAP)
}

impl Sheet {
    fn new(cells: usize, picture: Size) -> anyhow::Result<Self> {
        let columns = (COLUMNS_PER_ROW * cells as f64).sqrt().ceil() as u32;
        let columns = columns.min(cells as u32);
        let rows = (cells as u32).div_ceil(columns);
        let extent = uvec2(columns, rows).saturating_mul(pitch(picture));
        let size = Size::new(extent.x, extent.y).map(|side| side.saturating_add(GAP));
        Image::check_size(size).with_context(|| {
            let materials = count(cells, "material");
            format!("{materials} make too large a sheet; narrow the pattern, or lower --size")
        })?;
        Ok(Self {
            pixels: RgbaImage::from_pixel(size.width, size.height, BACKGROUND),
            fonts: Fonts::new(Default::default(), FontDefinitions::default()),
            picture,
            columns,
        })
    }

    fn fill_cell(
        &mut self,
        index: u32,
        picture: &Image,
        name: &str,
        color: Rgb<u8>,
    ) -> anyhow::Result<()> {
        let Size { width, height } = self.picture;
        let corner = uvec2(index % self.columns, index / self.columns) * pitch(self.picture) + GAP;
        let picture = RgbaImage::from_raw(width, height, picture.bytes().to_vec());
        self.pixels
            .copy_from(&picture.unwrap_or_default(), corner.x, corner.y)?;
        self.label(name, corner + uvec2(0, height + LABEL_MARGIN), color);
        Ok(())
    }

    /// Writes a name on up to two lines.
    fn label(&mut self, name: &str, corner: UVec2, color: Rgb<u8>) {
        let font = FontId::proportional(12.5);
        let mut job = LayoutJob::simple(name.to_owned(), font, Color32::WHITE, 0.0);
        job.wrap = TextWrapping {
            max_width: self.picture.width as f32,
            max_rows: 2,
            break_anywhere: true,
            ..Default::default()
        };
        let galley = self.fonts.layout_uncached(1.0, job.into());
        for row in &galley.rows {
            for glyph in &row.glyphs {
                let offset = (row.pos + glyph.pos.to_vec2() + glyph.uv_rect.offset).round();
                let at = corner + uvec2(offset.x as u32, offset.y as u32);
                self.stamp(glyph, at, color);
            }
        }
    }

    /// Blends a glyph from the font's atlas into the sheet.
    fn stamp(&mut self, glyph: &egui::epaint::text::Glyph, corner: UVec2, color: Rgb<u8>) {
        let atlas = self.fonts.texture_atlas().image();
        let Rgb([red, green, blue]) = color;
        let [left, top] = glyph.uv_rect.min;
        let [right, bottom] = glyph.uv_rect.max;
        for y in top..bottom {
            for x in left..right {
                let coverage = atlas[(x.into(), y.into())].a();
                let at = corner + uvec2((x - left).into(), (y - top).into());
                if let Some(pixel) = self.pixels.get_pixel_mut_checked(at.x, at.y) {
                    pixel.blend(&Rgba([red, green, blue, coverage]));
                }
            }
        }
    }
}

/// The materials that match, or the particles or GUIs if the pattern ends like their names.
fn matching_names(library: &Library, pattern: &str) -> anyhow::Result<Vec<String>> {
    let matcher = WildMatch::new_case_insensitive(&pattern.replace('\\', "/"));
    let kind = ExhibitKind::of(pattern);
    let mut names = kind.names(library);
    names.retain(|name| matcher.matches(name));
    if names.is_empty() {
        bail!("no {kind} matches `{pattern}`; `*` stands for any text, as in \"textures/base_*\"");
    }
    Ok(names)
}

pub fn draw(
    args: &Args,
    library: &Library,
    painter: &mut Painter,
    pattern: &str,
) -> anyhow::Result<Image> {
    let names = matching_names(library, pattern)?;
    let mut sheet = Sheet::new(names.len(), args.size.unwrap_or(USUAL_PICTURE))?;
    let progress = terminal::progress(names.len());
    let mut broken = 0;
    for (index, name) in (0..).zip(&names) {
        let mut scene = Exhibit::named(library, name)
            .scene(library)
            .with_size(sheet.picture);
        args.adjust(&mut scene, Some(name))?;
        let assets = SceneAssets::load(&scene, library, Path::new(""))?;
        let painted = painter.paint(&scene, &assets)?;
        progress.suspend(|| terminal::warn_of(painted.notes.iter().filter(|it| it.is_error())));

        let mut color = LABEL_COLOR;
        if assets.diagnostics.iter().any(Diagnostic::is_error) {
            color = ERROR_COLOR;
            broken += 1;
        }
        sheet.fill_cell(index, &painted.image, name, color)?;
        library.trim();
        progress.inc(1);
    }
    progress.finish_and_clear();
    if broken > 0 {
        terminal::say(&format!(
            "warning: {broken} of {} have errors, and are labelled in red; `idmtr check` lists \
             them",
            count(names.len(), ExhibitKind::of(pattern).name())
        ));
    }
    let pixels = sheet.pixels;
    Ok(Image::from_rgba(pixels.width(), pixels.height(), &pixels)?)
}
