//! Writes a scene over a range of time: as APNG, as GIF, or as numbered frames. Each frame is
//! written as it is drawn.

use std::io::Write;
use std::path::Path;

use anyhow::bail;
use idmtr::export::Destination;
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame};
use indicatif::ProgressBar;

use super::EXTENSIONS;
use crate::output::{Writer, extension};
use crate::painter::{Painter, pixels_of};
use crate::terminal;

const MOST_FRAMES: f64 = 100_000.0;
/// Pixels in all frames of an animation.
const MOST_PIXELS: f64 = 2e9;
/// A GIF's delays are whole hundredths of a second, and browsers play a delay of one as ten.
const MOST_GIF_FPS: u16 = 50;
/// How fast a GIF's palettes are chosen, from 1, the best, to 30.
const GIF_SPEED: i32 = 20;
/// What APNG takes as the number of plays of an animation that never ends.
const APNG_FOREVER: u32 = 0;

/// A scene from its own time on.
pub struct Animation<'a> {
    pub scene: &'a Scene,
    pub assets: &'a SceneAssets,
    /// When it ends, in seconds.
    pub until: f64,
    pub fps: u16,
}

impl Animation<'_> {
    fn frame_count(&self) -> anyhow::Result<u32> {
        let count = ((self.until - self.scene.time) * f64::from(self.fps)).round();
        if count < 1.0 {
            bail!("--until must be at least one frame later than --time");
        }
        if count * self.scene.size.area() as f64 > MOST_PIXELS || count > MOST_FRAMES {
            bail!(
                "{count} frames of this size are past the limit of 100,000 frames and two billion \
                 pixels; make it shorter or smaller"
            );
        }
        Ok(count as u32)
    }

    /// The name of the output decides the format.
    pub fn write(
        mut self,
        painter: &mut Painter,
        writer: &Writer,
        output: &Path,
    ) -> anyhow::Result<()> {
        let is_gif = extension(output, EXTENSIONS)? == "gif";
        if is_gif && self.fps > MOST_GIF_FPS {
            terminal::say(&format!(
                "warning: a GIF plays at most {MOST_GIF_FPS} frames a second, so that is what it \
                 gets"
            ));
            self.fps = MOST_GIF_FPS;
        }
        let count = self.frame_count()?;
        let mut frames = Frames {
            animation: self,
            count,
            painter,
            progress: terminal::progress(count as usize),
        };
        let result = if is_gif {
            writer.stream(output, |file| frames.write_gif(file))
        } else if let Some(pattern) = NamePattern::of(output) {
            frames.write_numbered(writer, output, &pattern)
        } else {
            writer.stream(output, |file| frames.write_apng(file))
        };
        frames.progress.finish_and_clear();
        result
    }
}

/// A file name such as `frame_###.png`, whose run of `#` becomes each frame's number.
struct NamePattern {
    before: String,
    digits: usize,
    after: String,
}

impl NamePattern {
    fn of(output: &Path) -> Option<Self> {
        let name = output.file_name()?.to_string_lossy();
        let (before, rest) = name.split_at(name.find('#')?);
        let after = rest.trim_start_matches('#');
        Some(Self {
            before: before.to_owned(),
            digits: rest.len() - after.len(),
            after: after.to_owned(),
        })
    }

    fn name(&self, index: u32) -> String {
        let digits = self.digits;
        format!("{}{index:0digits$}{}", self.before, self.after)
    }
}

/// Draws the frames of an animation for one of the formats.
struct Frames<'a> {
    animation: Animation<'a>,
    count: u32,
    painter: &'a mut Painter,
    progress: ProgressBar,
}

impl Frames<'_> {
    fn draw(&mut self, index: u32) -> anyhow::Result<Image> {
        let mut scene = self.animation.scene.clone();
        scene.time += f64::from(index) / f64::from(self.animation.fps);
        let painted = self.painter.paint(&scene, self.animation.assets)?;
        // Later frames would only repeat them.
        if index == 0 {
            terminal::warn_of(&painted.notes);
        }
        self.progress.inc(1);
        Ok(painted.image)
    }

    fn write_apng(&mut self, file: &mut dyn Write) -> anyhow::Result<()> {
        let size = self.animation.scene.size;
        let mut encoder = png::Encoder::new(file, size.width, size.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_animated(self.count, APNG_FOREVER)?;
        encoder.set_frame_delay(1, self.animation.fps)?;
        let mut writer = encoder.write_header()?;
        for index in 0..self.count {
            writer.write_image_data(self.draw(index)?.bytes())?;
        }
        Ok(writer.finish()?)
    }

    fn write_gif(&mut self, file: &mut dyn Write) -> anyhow::Result<()> {
        let fps = f64::from(self.animation.fps);
        // Rounding each frame's start, and not its length, keeps the whole as long as it should be.
        let start_in_hundredths = |index: u32| (100.0 * f64::from(index) / fps).round() as u32;
        let mut encoder = GifEncoder::new_with_speed(file, GIF_SPEED);
        encoder.set_repeat(Repeat::Infinite)?;
        for index in 0..self.count {
            let pixels = pixels_of(&self.draw(index)?);
            let hundredths = start_in_hundredths(index + 1) - start_in_hundredths(index);
            let delay = Delay::from_numer_denom_ms(10 * hundredths, 1);
            encoder.encode_frame(Frame::from_parts(pixels, 0, 0, delay))?;
        }
        Ok(())
    }

    fn write_numbered(
        &mut self,
        writer: &Writer,
        output: &Path,
        pattern: &NamePattern,
    ) -> anyhow::Result<()> {
        writer.tree(&output.with_file_name("."), |staging| {
            for index in 0..self.count {
                staging.create(&pattern.name(index), &self.draw(index)?.to_png())?;
            }
            Ok(())
        })?;
        let exists = |index: &u32| output.with_file_name(pattern.name(*index)).exists();
        let left_over = (self.count..).take_while(exists).count();
        if left_over > 0 {
            let frames = terminal::count(left_over, "old frame");
            let first = pattern.name(self.count);
            terminal::say(&format!(
                "warning: this run left {frames} as they were, from {first} on"
            ));
        }
        Ok(())
    }
}
