//! Bricks, lava, a grate, a console, and the studio's floor and backdrop.

use std::f32::consts::TAU;

use idmtr::glam::{Vec2, ivec2, vec2, vec3};

use crate::files::{Saved, color, grey, photo, with_alpha};
use crate::noise::{MIDDLE, cell_border, clouds, hash, inside_box, step};

/// The brick at a point of a wall of three across and six down.
struct Brick {
    /// The distance from its edge; negative in the mortar.
    inside: f32,
    /// A number from 0 to 1 that differs for each brick.
    variation: f32,
}

impl Brick {
    fn at(at: Vec2) -> Self {
        let row = (at.y * 6.0).floor();
        let along = at.x * 3.0 + row * 0.5;
        let within = vec2(along.fract() / 3.0, (at.y * 6.0).fract() / 6.0);
        let inside = inside_box(
            within,
            vec2(1.0 / 6.0, 1.0 / 12.0),
            vec2(0.158, 0.075),
            0.015,
        );
        Self {
            inside: inside + 0.022 * (clouds(at, 12, 4, 30) - 0.5),
            variation: hash(ivec2((along as i32).rem_euclid(3), row as i32), 31),
        }
    }
}

pub fn save_bricks() -> Saved {
    grey("bricks_h", 512, |at| {
        let brick = Brick::at(at);
        let face = step(-0.004, 0.018, brick.inside) * (0.4 + 0.12 * brick.variation);
        0.1 + face + 0.35 * clouds(at, 10, 6, 32)
    })?;
    photo("bricks_d", 512, |at| {
        let brick = Brick::at(at);
        let soot = step(0.5, 0.8, clouds(at, 5, 5, 33));
        let clay = vec3(0.52, 0.24, 0.16)
            .lerp(vec3(0.6, 0.42, 0.3), brick.variation)
            .lerp(vec3(0.25, 0.2, 0.18), soot);
        let mortar = vec3(0.3, 0.29, 0.26);
        mortar.lerp(clay, step(-0.002, 0.005, brick.inside)) * (0.6 + 0.8 * clouds(at, 40, 4, 34))
    })
}

fn warped(at: Vec2) -> Vec2 {
    at + 0.07 * (vec2(clouds(at, 5, 4, 40), clouds(at, 5, 4, 44)) - 0.5)
}

/// The distance from the nearest crack in the lava's crust.
fn crack(at: Vec2) -> f32 {
    let wide = cell_border(warped(at), 5, 41);
    let fine = 0.07 + 1.2 * cell_border(warped(at), 13, 47);
    wide.min(fine)
}

pub fn save_lava() -> Saved {
    grey("lava_h", 512, |at| {
        step(0.0, 0.28, crack(at)) * 0.6 + 0.38 * clouds(at, 16, 5, 42)
    })?;
    grey("lava_cracks", 512, |at| {
        step(0.135, 0.02, crack(at)) + 0.1 * step(0.35, 0.0, crack(at))
    })?;
    photo("lava_crust", 256, |at| {
        vec3(0.2, 0.165, 0.155) * (0.4 + 1.2 * clouds(at, 12, 5, 43))
    })?;
    photo("lava_flow", 256, |at| {
        let heat = clouds(warped(at), 4, 5, 45);
        vec3(0.75, 0.09, 0.01)
            .lerp(vec3(1.0, 0.42, 0.02), step(0.3, 0.52, heat))
            .lerp(vec3(1.0, 0.88, 0.35), step(0.52, 0.75, heat))
    })
}

/// The distance from the edge of the grate's bars and frame; negative in its holes.
fn bar(at: Vec2) -> f32 {
    let diagonal = (vec2(at.x + at.y, at.x - at.y + 1.0) * 5.0).fract() - 0.5;
    let mesh = (diagonal.abs().max_element() - 0.37) / 7.0;
    let frame = -inside_box(at, MIDDLE, Vec2::splat(0.44), 0.02);
    mesh.max(frame)
}

pub fn save_grate() -> Saved {
    grey("grate_h", 256, |at| {
        0.85 * step(-0.004, 0.016, bar(at)) + 0.1 * clouds(at, 24, 3, 50)
    })?;
    with_alpha("grate_d", 256, |at| {
        let rust = step(0.48, 0.66, clouds(at, 5, 5, 51));
        let metal = vec3(0.5, 0.52, 0.54).lerp(vec3(0.45, 0.24, 0.12), rust);
        let color = metal * (0.6 + 0.8 * clouds(at, 30, 3, 52));
        color.extend(step(-0.005, 0.005, bar(at)))
    })
}

const BUTTON_SPACING: f32 = 0.136;

fn screen(at: Vec2) -> f32 {
    inside_box(at, vec2(0.5, 0.39), vec2(0.41, 0.29), 0.04)
}

fn buttons(at: Vec2) -> f32 {
    let button = |index| {
        let centre = vec2(0.16 + BUTTON_SPACING * index as f32, 0.82);
        inside_box(at, centre, vec2(0.046, 0.05), 0.015)
    };
    (0..6).map(button).fold(-1.0, f32::max)
}

pub fn save_console() -> Saved {
    grey("console_h", 256, |at| {
        0.6 * step(0.0, 0.03, inside_box(at, MIDDLE, MIDDLE, 0.03))
            - 0.45 * step(-0.02, 0.005, screen(at))
            + 0.35 * step(-0.008, 0.012, buttons(at))
    })?;
    photo("console_d", 256, |at| {
        let casing = vec3(0.34, 0.35, 0.37) * (0.75 + 0.5 * clouds(at, 8, 5, 60));
        let glass = step(-0.003, 0.003, screen(at).max(buttons(at)));
        casing.lerp(vec3(0.02, 0.04, 0.035), glass)
    })?;
    grey("console_screen", 256, |at| step(0.0, 0.03, screen(at)))?;
    color("console_buttons", 128, |at| {
        let lamps = [
            vec3(1.0, 0.25, 0.1),
            vec3(1.0, 0.7, 0.1),
            vec3(0.2, 0.7, 1.0),
        ];
        let button = ((at.x - 0.092) / BUTTON_SPACING).max(0.0) as usize;
        lamps[button % lamps.len()] * step(0.0, 0.025, buttons(at))
    })?;
    grey("trace", 256, |at| {
        let beat = 0.13 * (at.x * TAU * 3.0).sin() * (at.x * TAU).sin();
        let wave = 0.39 + beat + 0.04 * (at.x * TAU * 8.0).sin();
        let grid = step(0.44, 0.5, ((at * 12.0).fract() - 0.5).abs().max_element());
        0.1 + 0.16 * grid + 0.9 / (1.0 + ((at.y - wave) * 70.0).powi(2))
    })?;
    grey("scanlines", 8, |at| 0.8 + 0.2 * (at.y * TAU).cos())
}

pub fn save_studio() -> Saved {
    photo("floor_d", 256, |at| {
        let tile = step(0.0, 0.012, inside_box(at, MIDDLE, Vec2::splat(0.497), 0.01));
        vec3(0.36, 0.365, 0.38) * (0.55 + 0.45 * tile) * (0.86 + 0.28 * clouds(at, 4, 6, 90))
    })?;
    color("backdrop", 128, |at| {
        let square = if (at.x < 0.5) == (at.y < 0.5) {
            vec3(0.2, 0.23, 0.29)
        } else {
            vec3(0.42, 0.44, 0.48)
        };
        let dot = |centre| step(0.11, 0.1, at.distance(Vec2::splat(centre)));
        square
            .lerp(vec3(0.78, 0.42, 0.2), dot(0.25))
            .lerp(vec3(0.22, 0.56, 0.62), dot(0.75))
    })
}
