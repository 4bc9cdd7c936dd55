//! Writes a scene over a range of time: as APNG, as GIF, or as numbered frames.

use std::path::Path;

use anyhow::bail;
use idmtr::frame::{Scene, SceneAssets};
use idmtr::image::Image;
use image::codecs::gif::{GifEncoder, Repeat};

use super::painter::Painter;
use crate::output::{Writer, extension};
use crate::terminal;

/// Pixels in all frames of an animation, which is held in memory until it is whole.
const MOST_PIXELS: f64 = 2e9;

fn apng(
    frames: impl ExactSizeIterator<Item = anyhow::Result<Image>>,
    [width, height]: [u32; 2],
    fps: u16,
) -> anyhow::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_frame_delay(1, fps)?;
    let mut writer = encoder.write_header()?;
    for frame in frames {
        writer.write_image_data(frame?.bytes())?;
    }
    writer.finish()?;
    Ok(file)
}

fn gif(
    frames: impl Iterator<Item = anyhow::Result<Image>>,
    [width, height]: [u32; 2],
    fps: u16,
) -> anyhow::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut file, 20);
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in frames {
        let pixels = image::RgbaImage::from_raw(width, height, frame?.bytes().to_vec()).unwrap_or_default();
        encoder.encode_frame(image::Frame::from_parts(
            pixels,
            0,
            0,
            image::Delay::from_numer_denom_ms(1000, fps.into()),
        ))?;
    }
    drop(encoder);
    Ok(file)
}

pub fn write(
    writer: &Writer,
    output: &Path,
    painter: &mut Painter,
    scene: &Scene,
    assets: &SceneAssets,
    until: f64,
    fps: u16,
) -> anyhow::Result<()> {
    let count = ((until - scene.time) * f64::from(fps)).round();
    if count < 1.0 {
        bail!("--until must be at least one frame later than --time");
    }
    if count * f64::from(scene.size[0]) * f64::from(scene.size[1]) > MOST_PIXELS || count > 100_000.0 {
        bail!(
            "{count} frames of this size are past the limit of 100,000 frames and two billion pixels; make it shorter or smaller"
        );
    }
    let progress = terminal::progress(count as usize);
    let frames = (0..count as u32).map(|index| {
        let (picture, notes) =
            painter.paint(&Scene { time: scene.time + f64::from(index) / f64::from(fps), ..scene.clone() }, assets)?;
        terminal::warn_of(notes.iter().filter(|_| index == 0));
        progress.inc(1);
        Ok(picture)
    });
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    let result = match (name.split_once('#'), extension(output, &["png", "apng", "gif"])?.as_str()) {
        (_, "gif") => writer.file(output, &gif(frames, scene.size, fps)?),
        (Some((before, rest)), _) => {
            let after = rest.trim_start_matches('#');
            let digits = 1 + rest.len() - after.len();
            let numbered = frames
                .enumerate()
                .map(|(index, frame)| Ok((format!("{before}{index:0digits$}{after}"), frame?.to_png())));
            writer.tree(&output.with_file_name("."), &numbered.collect::<anyhow::Result<Vec<_>>>()?)
        }
        (None, _) => writer.file(output, &apng(frames, scene.size, fps)?),
    };
    progress.finish_and_clear();
    result
}
