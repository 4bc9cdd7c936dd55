//! A contact sheet: pages of thumbnails, each with its name below.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use egui::epaint::text::{FontDefinitions, Fonts, LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley};
use idmtr::Library;
use idmtr::glam::{UVec2, uvec2};
use idmtr::image::{Image, Size};
use image::{GenericImage, Pixel, Rgb, Rgba, RgbaImage};
use wildmatch::WildMatch;

use super::Args;
use crate::entry::{EntryKind, name_in_game};
use crate::game::Game;
use crate::painter::{Painter, pixels_of};
use crate::terminal::{self, count};
use crate::thumbnail::{Badge, Sitting, Thumbnail};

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

const BADGE_COLOR: Rgb<u8> = Rgb([236, 196, 92]);
const BADGE_GROUND: Rgba<u8> = Rgba([0, 0, 0, 200]);
const BADGE_HEIGHT: u32 = 16;

/// One page.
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

fn columns_for(cells: u32) -> u32 {
    let columns = (COLUMNS_PER_ROW * f64::from(cells)).sqrt().ceil() as u32;
    columns.min(cells)
}

fn page_size(cells: u32, picture: Size) -> Size {
    let columns = columns_for(cells);
    let extent = uvec2(columns, cells.div_ceil(columns)).saturating_mul(pitch(picture));
    Size::new(extent.x, extent.y).map(|side| side.saturating_add(GAP))
}

/// The most cells up to `wanted` for which this page and every shorter one is not too large.
fn cells_per_page(wanted: u32, picture: Size) -> anyhow::Result<u32> {
    let check = |cells| Image::check_size(page_size(cells, picture));
    check(1).context("a cell is too large for a sheet; lower --size")?;
    let fitting = (1..=wanted).take_while(|&cells| check(cells).is_ok());
    Ok(fitting.last().unwrap_or(1))
}

impl Sheet {
    fn new(cells: u32, picture: Size) -> Self {
        let size = page_size(cells, picture);
        Self {
            pixels: RgbaImage::from_pixel(size.width, size.height, BACKGROUND),
            fonts: Fonts::new(Default::default(), FontDefinitions::default()),
            picture,
            columns: columns_for(cells),
        }
    }

    /// A cell without a thumbnail is of something that cannot be read.
    fn fill_cell(
        &mut self,
        index: u32,
        thumbnail: Option<&Thumbnail>,
        name: &str,
    ) -> anyhow::Result<()> {
        let room = uvec2(self.picture.width, self.picture.height);
        let corner = uvec2(index % self.columns, index / self.columns) * pitch(self.picture) + GAP;
        let mut color = ERROR_COLOR;
        if let Some(thumbnail) = thumbnail {
            let picture = pixels_of(&thumbnail.image);
            let at = corner + room.saturating_sub(picture.dimensions().into()) / 2;
            self.pixels.copy_from(&picture, at.x, at.y)?;
            if let Some(badge) = thumbnail.badge
                && room.y >= BADGE_HEIGHT
            {
                self.badge(badge, corner + uvec2(0, room.y - BADGE_HEIGHT));
            }
            if !thumbnail.has_errors {
                color = LABEL_COLOR;
            }
        }
        let label = self.label(name);
        self.print(&label, corner + uvec2(0, room.y + LABEL_MARGIN), color);
        Ok(())
    }

    fn badge(&mut self, badge: Badge, corner: UVec2) {
        for y in 0..BADGE_HEIGHT {
            for x in 0..self.picture.width {
                self.pixels[(corner.x + x, corner.y + y)].blend(&BADGE_GROUND);
            }
        }
        let text = self.lay_out(badge.text().to_owned(), 1);
        let indent = (self.picture.width as f32 - text.size().x) / 2.0;
        self.print(&text, corner + uvec2(indent as u32, 0), BADGE_COLOR);
    }

    fn lay_out(&mut self, text: String, max_rows: usize) -> Arc<Galley> {
        let font = FontId::proportional(12.5);
        let mut job = LayoutJob::simple(text, font, Color32::WHITE, 0.0);
        job.wrap = TextWrapping {
            max_width: self.picture.width as f32,
            max_rows,
            break_anywhere: true,
            ..Default::default()
        };
        self.fonts.layout_uncached(1.0, job.into()).into()
    }

    /// A name on up to two lines. A longer one loses its start, because names differ at their ends.
    fn label(&mut self, name: &str) -> Arc<Galley> {
        let mut galley = self.lay_out(name.to_owned(), 2);
        let mut cuts = name.char_indices().skip(1);
        while galley.elided
            && let Some((start, _)) = cuts.next()
        {
            galley = self.lay_out(format!("…{}", &name[start..]), 2);
        }
        galley
    }

    fn print(&mut self, galley: &Galley, corner: UVec2, color: Rgb<u8>) {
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

/// The materials that match, or whatever else has names that end as the pattern does.
fn matching_names(library: &Library, pattern: &str) -> anyhow::Result<Vec<String>> {
    let matcher = WildMatch::new_case_insensitive(&pattern.replace('\\', "/"));
    let kind = EntryKind::of(pattern);
    if kind == EntryKind::Map {
        bail!("a sheet cannot show maps; draw one with --map");
    }
    let mut names = kind.names(library);
    names.retain(|name| matcher.matches(name));
    if names.is_empty() {
        let kind = kind.noun();
        bail!("no {kind} matches `{pattern}`; `*` stands for any text, as in \"textures/base_*\"");
    }
    Ok(names)
}

/// The first page has the name that was asked for, and the others have their numbers in it.
fn page_path(output: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return output.to_owned();
    }
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(output.extension().unwrap_or("png".as_ref()));
    output.with_file_name(name)
}

/// `None` for a model that cannot be read.
fn draw_cell(
    args: &Args,
    library: &Library,
    painter: &mut Painter,
    name: &str,
    picture: Size,
) -> anyhow::Result<Option<Thumbnail>> {
    let Ok(mut sitting) = Sitting::of(library, name, args.shape.is_none()) else {
        return Ok(None);
    };
    args.adjust(&mut sitting.scene, Some(name))?;
    sitting.draw(library, painter, picture).map(Some)
}

pub fn write(args: &Args, game: &Game, painter: &mut Painter, pattern: &str) -> anyhow::Result<()> {
    let library = &*game.library;
    let names = matching_names(library, pattern)?;
    let picture = args.size.unwrap_or(USUAL_PICTURE);
    let per_page = cells_per_page(args.per_page.min(names.len() as u32), picture)?;
    let pages = names.chunks(per_page as usize);
    let paths: Vec<_> = (1..=pages.len())
        .map(|number| page_path(&args.output, number))
        .collect();
    for path in &paths {
        game.writer.check(path)?;
    }

    let progress = terminal::progress(names.len());
    let mut broken = 0;
    for (page, path) in pages.zip(&paths) {
        let mut sheet = Sheet::new(page.len() as u32, picture);
        for (index, name) in (0..).zip(page) {
            let thumbnail = draw_cell(args, library, painter, name, picture)?;
            let notes = thumbnail.iter().flat_map(|it| &it.notes);
            progress.suspend(|| terminal::warn_of(notes.filter(|it| it.is_error())));
            broken += usize::from(thumbnail.as_ref().is_none_or(|it| it.has_errors));
            sheet.fill_cell(index, thumbnail.as_ref(), name_in_game(name))?;
            library.trim();
            progress.inc(1);
        }
        let pixels = sheet.pixels;
        let image = Image::from_rgba(pixels.width(), pixels.height(), &pixels)?;
        game.writer.file(path, &image.to_png())?;
    }
    progress.finish_and_clear();

    let total = count(names.len(), EntryKind::of(pattern).noun());
    if let [first, .., last] = &paths[..] {
        let (pages, first, last) = (paths.len(), first.display(), last.display());
        terminal::say(&format!(
            "note: {total} fill {pages} pages, {first} to {last}"
        ));
    }
    if broken > 0 {
        terminal::say(&format!(
            "warning: {broken} of {total} have errors, and are labelled in red; `idmtr check` \
             lists them"
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_label_keeps_its_end() {
        let name = "textures/darkmod/stone/brick/tiling_1d/old_worn_greybrick_with_moss_02";
        let label = Sheet::new(1, Size::new(128, 128)).label(name);
        assert!(!label.elided);
        assert!(label.text().starts_with('…') && label.text().ends_with("with_moss_02"));
    }

    #[test]
    fn large_cells_make_shorter_pages() {
        assert_eq!(cells_per_page(400, USUAL_PICTURE).unwrap(), 400);
        assert_eq!(cells_per_page(400, Size::new(4096, 4096)).unwrap(), 2);
    }
}
