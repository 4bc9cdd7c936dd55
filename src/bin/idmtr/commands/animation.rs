//! Writes a scene over a range of time: as APNG, as GIF, or as numbered frames. Each frame is written as it is drawn.

use std::io::Write;
use std::path::Path;

use anyhow::bail;
use idmtr::export::Destination;
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};
use image::codecs::gif::{GifEncoder, Repeat};

use crate::output::{Writer, extension};
use crate::painter::{Painted, Painter};
use crate::terminal;

const MOST_FRAMES: f64 = 100_000.0;
/// Pixels in all frames of an animation.
const MOST_PIXELS: f64 = 2e9;
/// A GIF's delays are whole hundredths of a second, and browsers play a delay of one as ten.
const MOST_GIF_FPS: u16 = 50;

/// When an animation ends, and how finely it is sampled.
#[derive(Clone, Copy)]
pub struct Timing {
    pub until: f64,
    pub fps: u16,
}

fn apng(
    file: &mut dyn Write,
    frames: impl ExactSizeIterator<Item = anyhow::Result<Image>>,
    [width, height]: [u32; 2],
    fps: u16,
) -> anyhow::Result<()> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_frame_delay(1, fps)?;
    let mut writer = encoder.write_header()?;
    for frame in frames {
        writer.write_image_data(frame?.bytes())?;
    }
    Ok(writer.finish()?)
}

fn gif(
    file: &mut dyn Write,
    frames: impl Iterator<Item = anyhow::Result<Image>>,
    [width, height]: [u32; 2],
    fps: u16,
) -> anyhow::Result<()> {
    let mut encoder = GifEncoder::new_with_speed(file, 20);
    encoder.set_repeat(Repeat::Infinite)?;
    // Rounding each frame's start, and not its length, keeps the whole as long as it should be.
    let start_in_hundredths =
        |index: u32| (100.0 * f64::from(index) / f64::from(fps)).round() as u32;
    for (index, frame) in (0..).zip(frames) {
        let pixels =
            image::RgbaImage::from_raw(width, height, frame?.bytes().to_vec()).unwrap_or_default();
        let hundredths = start_in_hundredths(index + 1) - start_in_hundredths(index);
        let delay = image::Delay::from_numer_denom_ms(10 * hundredths, 1);
        encoder.encode_frame(image::Frame::from_parts(pixels, 0, 0, delay))?;
    }
    Ok(())
}

/// Writes frames under a name such as `frame_###.png`, whose run of `#` becomes each frame's number.
fn numbered(
    writer: &Writer,
    output: &Path,
    frames: impl Iterator<Item = anyhow::Result<Image>>,
) -> anyhow::Result<()> {
    let pattern = output.file_name().unwrap_or_default().to_string_lossy();
    let (before, rest) = pattern.split_once('#').unwrap_or_default();
    let after = rest.trim_start_matches('#');
    let digits = 1 + rest.len() - after.len();
    let name_of = |index: usize| format!("{before}{index:0digits$}{after}");
    let written = writer.tree(&output.with_file_name("."), |staging| {
        for (index, frame) in frames.enumerate() {
            staging.create(&name_of(index), &frame?.to_png())?;
        }
        Ok(())
    })?;
    let old = (written..)
        .take_while(|&index| output.with_file_name(name_of(index)).exists())
        .count();
    if old > 0 {
        let (frames, first) = (terminal::count(old, "old frame"), name_of(written));
        terminal::say(&format!(
            "warning: this run left {frames} as they were, from {first} on"
        ));
    }
    Ok(())
}

pub fn write(
    writer: &Writer,
    output: &Path,
    painter: &mut Painter,
    scene: &Scene,
    assets: &SceneAssets,
    Timing { until, mut fps }: Timing,
) -> anyhow::Result<()> {
    let is_gif = extension(output, &["png", "apng", "gif"])? == "gif";
    if is_gif && fps > MOST_GIF_FPS {
        terminal::say(&format!(
            "warning: a GIF plays at most {MOST_GIF_FPS} frames a second, so that is what it gets"
        ));
        fps = MOST_GIF_FPS;
    }
    let count = ((until - scene.time) * f64::from(fps)).round();
    if count < 1.0 {
        bail!("--until must be at least one frame later than --time");
    }
    if count * scene.size.area() as f64 > MOST_PIXELS || count > MOST_FRAMES {
        bail!(
            "{count} frames of this size are past the limit of 100,000 frames and two billion pixels; make it shorter or smaller"
        );
    }
    let progress = terminal::progress(count as usize);
    let frames = (0..count as u32).map(|index| {
        let mut later = scene.clone();
        later.time += f64::from(index) / f64::from(fps);
        let Painted {
            image: picture,
            notes,
        } = painter.paint(&later, assets)?;
        if index == 0 {
            terminal::warn_of(&notes);
        }
        progress.inc(1);
        Ok(picture)
    });
    let result = if is_gif {
        writer.stream(output, |file| gif(file, frames, scene.size.into(), fps))
    } else if output
        .file_name()
        .is_some_and(|name| name.to_string_lossy().contains('#'))
    {
        numbered(writer, output, frames)
    } else {
        writer.stream(output, |file| apng(file, frames, scene.size.into(), fps))
    };
    progress.finish_and_clear();
    result
}
