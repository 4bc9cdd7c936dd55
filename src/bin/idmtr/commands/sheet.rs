//! A contact sheet: each material in the scene that suits it, with its name below.

use std::path::Path;

use anyhow::{Context, bail};
use egui::epaint::text::{FontDefinitions, Fonts, LayoutJob, TextWrapping};
use egui::{Color32, FontId};
use idmtr::Library;
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};
use idmtr::syntax::DeclarationKind;
use image::{GenericImage, Pixel, Rgba, RgbaImage};

use crate::painter::{Painted, Painter};
use crate::terminal::{self, count};

const GAP: u32 = 6;
const LABEL: u32 = 34;

/// Writes a name on up to two lines.
fn label(
    sheet: &mut RgbaImage,
    fonts: &mut Fonts,
    name: &str,
    [left, top]: [u32; 2],
    width: u32,
    color: [u8; 3],
) {
    let mut job = LayoutJob::simple(
        name.to_owned(),
        FontId::proportional(12.5),
        Color32::WHITE,
        0.0,
    );
    job.wrap = TextWrapping {
        max_width: width as f32,
        max_rows: 2,
        break_anywhere: true,
        ..Default::default()
    };
    let galley = fonts.layout_uncached(1.0, job.into());
    let atlas = fonts.texture_atlas().image();
    for (row, glyph) in galley
        .rows
        .iter()
        .flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph)))
    {
        let (corner, [x0, y0], [x1, y1]) = (
            (row.pos + glyph.pos.to_vec2() + glyph.uv_rect.offset).round(),
            glyph.uv_rect.min,
            glyph.uv_rect.max,
        );
        for (x, y) in (y0..y1).flat_map(|y| (x0..x1).map(move |x| (x, y))) {
            if let Some(pixel) = sheet.get_pixel_mut_checked(
                left + corner.x as u32 + u32::from(x - x0),
                top + corner.y as u32 + u32::from(y - y0),
            ) {
                pixel.blend(&Rgba([
                    color[0],
                    color[1],
                    color[2],
                    atlas[(x.into(), y.into())].a(),
                ]));
            }
        }
    }
}

pub fn draw(
    args: &super::render::Args,
    library: &Library,
    painter: &mut Painter,
    pattern: &str,
    size: [u32; 2],
) -> anyhow::Result<Image> {
    let matcher = wildmatch::WildMatch::new_case_insensitive(&pattern.replace('\\', "/"));
    let names: Vec<_> = library
        .names(DeclarationKind::Material)
        .into_iter()
        .filter(|name| matcher.matches(name))
        .collect();
    if names.is_empty() {
        bail!(
            "no material matches `{pattern}`; `*` stands for any text, as in \"textures/base_*\""
        );
    }
    let cell = [size[0] + GAP, size[1] + LABEL + GAP];
    let columns = (1.3 * names.len() as f64)
        .sqrt()
        .ceil()
        .min(names.len() as f64) as u32;
    let [width, height] = [
        columns.saturating_mul(cell[0]),
        (names.len() as u32)
            .div_ceil(columns)
            .saturating_mul(cell[1]),
    ]
    .map(|side| side.saturating_add(GAP));
    Image::check_size([width, height].into()).with_context(|| {
        format!(
            "{} make too large a sheet; narrow the pattern, or lower --size",
            count(names.len(), "material")
        )
    })?;
    let mut sheet = RgbaImage::from_pixel(width, height, Rgba([24, 25, 29, 255]));
    let (mut fonts, progress, mut broken) = (
        Fonts::new(Default::default(), FontDefinitions::default()),
        terminal::progress(names.len()),
        0,
    );
    for (index, name) in (0..).zip(&names) {
        let scene = args.adjust(
            Scene::for_material(&library.material(name)).with_size(size),
            Some(name),
        )?;
        let assets = SceneAssets::load(&scene, library, Path::new(""))?;
        let Painted {
            image: picture,
            notes,
        } = painter.paint(&scene, &assets)?;
        progress.suspend(|| terminal::warn_of(notes.iter().filter(|note| note.is_error())));
        let [left, top] = [
            GAP + index % columns * cell[0],
            GAP + index / columns * cell[1],
        ];
        sheet.copy_from(
            &RgbaImage::from_raw(size[0], size[1], picture.bytes().to_vec()).unwrap_or_default(),
            left,
            top,
        )?;
        let has_errors = assets.diagnostics.iter().any(|finding| finding.is_error());
        label(
            &mut sheet,
            &mut fonts,
            name,
            [left, top + size[1] + 3],
            size[0],
            if has_errors {
                [255, 128, 112]
            } else {
                [214, 217, 224]
            },
        );
        broken += usize::from(has_errors);
        library.trim();
        progress.inc(1);
    }
    progress.finish_and_clear();
    if broken > 0 {
        terminal::say(&format!(
            "warning: {broken} of {} have errors, and are labelled in red; `idmtr check` lists them",
            count(names.len(), "material")
        ));
    }
    Ok(Image::from_rgba(width, height, &sheet)?)
}
