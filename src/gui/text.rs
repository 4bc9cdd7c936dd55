//! Breaks a text into lines and lays out its glyphs, as `idDeviceContext::DrawText` does.

use glam::Vec2;

use super::canvas::{Canvas, Paint, Patch, Rect};
use super::font::Face;
use super::model::{Align, Style};

/// What is added to the height of the tallest glyph between two baselines.
const LINE_GAP: f32 = 5.0;
const COLOR_ESCAPE: u8 = b'^';

/// The colour of `^` and a byte, or `None` for that of the window.
fn code_color(code: u8) -> Option<[f32; 3]> {
    Some(match code & 0xf {
        _ if code == b'0' => return None,
        1 => [1.0, 0.0, 0.0],
        2 => [0.0, 1.0, 0.0],
        3 => [1.0, 1.0, 0.0],
        4 => [0.0, 0.0, 1.0],
        5 => [0.0, 1.0, 1.0],
        6 => [1.0, 0.0, 1.0],
        7 => [1.0; 3],
        8 => [0.5; 3],
        _ => [0.0; 3],
    })
}

/// The code that a text starts with, and what follows it.
fn split_code(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [COLOR_ESCAPE, code, rest @ ..] if *code != b' ' => Some((*code, rest)),
        _ => None,
    }
}

pub(super) fn without_codes(mut text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    while let [byte, rest @ ..] = text {
        if let Some((_, after)) = split_code(text) {
            text = after;
        } else {
            plain.push(*byte);
            text = rest;
        }
    }
    plain
}

#[derive(Clone, Copy)]
struct Line<'t> {
    bytes: &'t [u8],
    width: f32,
    /// What follows it, unless the text ends with it.
    rest: Option<&'t [u8]>,
}

/// How one window's text is set.
pub(super) struct Typesetter<'a> {
    pub face: &'a Face,
    /// Units for each texel of a glyph.
    pub scale: f32,
    pub style: &'a Style,
}

impl Typesetter<'_> {
    fn first_line<'t>(&self, text: &'t [u8], room: f32) -> Line<'t> {
        let mut width = 0.0;
        let mut at_last_space = None;
        for (index, &byte) in text.iter().enumerate() {
            let ending_here = |dropped: usize| Line {
                bytes: &text[..index],
                width,
                rest: Some(&text[index + dropped..]),
            };
            match text[index..] {
                [b'\n', b'\r', ..] | [b'\r', b'\n', ..] => return ending_here(2),
                [b'\n' | b'\r', ..] => return ending_here(1),
                _ if index == 0 => {}
                _ if width > room => return at_last_space.unwrap_or(ending_here(0)),
                [b' ' | b'\t', ..] if self.style.wraps => at_last_space = Some(ending_here(1)),
                _ => {}
            }
            if byte != COLOR_ESCAPE && !text[..index].ends_with(&[COLOR_ESCAPE]) {
                width += self.scale * self.face.glyphs[usize::from(byte)].advance;
            }
        }
        Line {
            bytes: text,
            width,
            rest: None,
        }
    }

    fn draw_line(&self, canvas: &mut Canvas<'_>, mut line: &[u8], mut pen: Vec2, base: [f32; 4]) {
        let mut color = base;
        while let [byte, rest @ ..] = line {
            if let Some((code, after)) = split_code(line) {
                color =
                    code_color(code).map_or(base, |[red, green, blue]| [red, green, blue, base[3]]);
                line = after;
                continue;
            }
            let glyph = self.face.glyphs[usize::from(*byte)];
            if let Some(material) = glyph.page.and_then(|page| self.face.pages[page].material) {
                let patch = Patch {
                    rect: Rect::new(
                        pen - Vec2::Y * self.scale * glyph.top,
                        glyph.size * self.scale,
                    ),
                    st: Rect::new(glyph.st_min, glyph.st_max - glyph.st_min),
                };
                canvas.draw(patch, Paint { material, color });
            }
            pen.x += self.scale * glyph.advance;
            line = rest;
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, text: &[u8], area: Rect, color: [f32; 4]) {
        let height = (self.scale * self.face.greatest_height).trunc();
        let mut baseline = area.corner.y + height;
        let mut rest = Some(text);
        while let Some(text) = rest {
            let line = self.first_line(text, area.size.x);
            if !canvas.spend(line.bytes.len() + 1) {
                return;
            }
            let spare = area.size.x - line.width.trunc();
            let indent = match self.style.align {
                Align::Left => 0.0,
                Align::Center => spare / 2.0,
                Align::Right => spare,
            };
            self.draw_line(
                canvas,
                line.bytes,
                Vec2::new(area.corner.x + indent, baseline),
                color,
            );
            baseline += height + LINE_GAP;
            if !self.style.wraps || baseline > area.end().y {
                return;
            }
            rest = line.rest;
        }
    }
}
