//! Generates every image in `textures/`. Run it from the repository's root:
//! `cargo run --example make_textures`.

mod noise;

use std::f32::consts::TAU;

use idmtr::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::codecs::{jpeg::JpegEncoder, tga::TgaEncoder};
use image::{DynamicImage, RgbaImage};
use noise::{cells, clouds, hash, inside_box, noise, normal_color, step};

type Saved = image::ImageResult<()>;

const MIDDLE: Vec2 = Vec2::splat(0.5);

fn paint(size: u32, texel: impl Fn(Vec2) -> Vec4) -> DynamicImage {
    let pixel = |x, y| {
        image::Rgba(
            texel((vec2(x as f32, y as f32) + 0.5) / size as f32)
                .to_array()
                .map(|channel| (channel * 255.0).round() as u8),
        )
    };
    RgbaImage::from_fn(size, size, pixel).into()
}

fn file(name: &str) -> std::io::Result<impl std::io::Write + use<>> {
    std::fs::create_dir_all("textures/gallery")?;
    std::fs::File::create(format!("textures/gallery/{name}")).map(std::io::BufWriter::new)
}

fn photo(name: &str, size: u32, texel: impl Fn(Vec2) -> Vec3) -> Saved {
    paint(size, |at| texel(at).extend(1.0))
        .to_rgb8()
        .write_with_encoder(JpegEncoder::new_with_quality(
            file(&format!("{name}.jpg"))?,
            90,
        ))
}

fn color(name: &str, size: u32, texel: impl Fn(Vec2) -> Vec3) -> Saved {
    paint(size, |at| texel(at).extend(1.0))
        .to_rgb8()
        .write_with_encoder(TgaEncoder::new(file(&format!("{name}.tga"))?))
}

fn with_alpha(name: &str, size: u32, texel: impl Fn(Vec2) -> Vec4) -> Saved {
    paint(size, texel).write_with_encoder(TgaEncoder::new(file(&format!("{name}.tga"))?))
}

/// The engine reads grey files only without compression.
fn grey(name: &str, size: u32, texel: impl Fn(Vec2) -> f32) -> Saved {
    paint(size, |at| Vec3::splat(texel(at)).extend(1.0))
        .to_luma8()
        .write_with_encoder(TgaEncoder::new(file(&format!("{name}.tga"))?).disable_rle())
}

fn panel() -> Saved {
    let plate = |at| inside_box(at, MIDDLE, Vec2::splat(0.488), 0.03);
    let recess = |at| inside_box(at, MIDDLE, Vec2::splat(0.345), 0.06);
    let vent = |at: Vec2| {
        (0..5)
            .map(|slot| {
                inside_box(
                    at,
                    vec2(0.5, 0.55 + slot as f32 * 0.052),
                    vec2(0.22, 0.013),
                    0.013,
                )
            })
            .fold(-1.0, f32::max)
    };
    let rivet = |at: Vec2| {
        let nearest = ((at - 0.083) / 0.139).round();
        let is_on_rim = [nearest.x, nearest.y]
            .iter()
            .any(|&index| index == 0.0 || index == 6.0);
        if is_on_rim {
            (1.0 - (at.distance(nearest * 0.139 + 0.083) / 0.024).powi(2))
                .max(0.0)
                .sqrt()
        } else {
            0.0
        }
    };
    let scratches = |at: Vec2| {
        step(0.78, 0.9, noise(vec2(at.x + at.y, at.y), [7, 110], 3))
            * step(0.5, 0.65, clouds(at, 5, 2, 9))
    };
    let wear = |at| {
        step(
            0.0,
            0.07,
            clouds(at, 14, 4, 4) - 0.38 - 9.0 * recess(at).abs().min(plate(at).abs()).min(0.027),
        )
        .max(scratches(at) * 0.7)
    };
    let rust = |at: Vec2| {
        step(
            0.54,
            0.72,
            clouds(at, 4, 6, 21) * 0.75 + noise(at, [40, 3], 2) * 0.15 + at.y * 0.12,
        )
    };
    let grime = |at| {
        step(-0.004, 0.012, plate(at))
            * (1.0 - 0.45 * step(0.05, 0.01, (recess(at) - 0.015).abs()))
            * (1.0 - 0.92 * step(-0.002, 0.005, vent(at)))
    };
    color("panel_local", 512, |at| {
        normal_color(at, |at| {
            0.012 * step(-0.004, 0.02, plate(at))
                - 0.014 * step(0.0, 0.022, recess(at))
                - 0.008 * step(-0.006, 0.006, vent(at))
        })
    })?;
    grey("panel_h", 512, |at| {
        0.2 + 0.75 * rivet(at) - 0.035 * scratches(at)
            + (0.01 + 0.07 * rust(at)) * clouds(at, 48, 2, 5)
    })?;
    photo("panel_d", 512, |at| {
        let stripes = step(0.45, 0.55, ((at.x + at.y) * 9.0).fract())
            * step(1.0, 0.95, ((at.x + at.y) * 9.0).fract());
        let sign = step(
            0.0,
            0.003,
            inside_box(at, vec2(0.5, 0.34), vec2(0.235, 0.075), 0.008),
        );
        let paint = vec3(0.36, 0.39, 0.42)
            .lerp(vec3(0.16, 0.33, 0.38), step(0.0, 0.01, recess(at)))
            .lerp(vec3(0.82, 0.6, 0.1).lerp(Vec3::splat(0.08), stripes), sign);
        paint
            .lerp(Vec3::splat(0.58), wear(at).max(step(0.0, 0.4, rivet(at))))
            .lerp(vec3(0.36, 0.19, 0.1), rust(at) * 0.8)
            * grime(at)
            * (0.7 + 0.6 * clouds(at, 6, 6, 7))
    })?;
    photo("panel_s", 512, |at| {
        vec3(0.9, 0.95, 1.0)
            * (0.16 + 0.45 * wear(at).max(rivet(at)))
            * (1.0 - 0.9 * rust(at))
            * grime(at)
            * (0.5 + clouds(at, 20, 4, 8))
    })
}

fn bricks() -> Saved {
    let brick = |at: Vec2| {
        let row = (at.y * 6.0).floor();
        let along = at.x * 3.0 + row * 0.5;
        let inside = inside_box(
            vec2(along.fract() / 3.0, (at.y * 6.0).fract() / 6.0),
            vec2(1.0 / 6.0, 1.0 / 12.0),
            vec2(0.158, 0.075),
            0.015,
        );
        (
            inside + 0.022 * (clouds(at, 12, 4, 30) - 0.5),
            hash((along as i32).rem_euclid(3), row as i32, 31),
        )
    };
    grey("bricks_h", 512, |at| {
        0.1 + step(-0.004, 0.018, brick(at).0) * (0.4 + 0.12 * brick(at).1)
            + 0.35 * clouds(at, 10, 6, 32)
    })?;
    photo("bricks_d", 512, |at| {
        let clay = vec3(0.52, 0.24, 0.16)
            .lerp(vec3(0.6, 0.42, 0.3), brick(at).1)
            .lerp(vec3(0.25, 0.2, 0.18), step(0.5, 0.8, clouds(at, 5, 5, 33)));
        vec3(0.3, 0.29, 0.26).lerp(clay, step(-0.002, 0.005, brick(at).0))
            * (0.6 + 0.8 * clouds(at, 40, 4, 34))
    })
}

fn lava() -> Saved {
    let warped = |at: Vec2| at + 0.07 * (vec2(clouds(at, 5, 4, 40), clouds(at, 5, 4, 44)) - 0.5);
    let crack = |at| {
        cells(warped(at), 5, 41)
            .0
            .min(0.07 + 1.2 * cells(warped(at), 13, 47).0)
    };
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

fn grate() -> Saved {
    let bar = |at: Vec2| {
        let diagonal = (vec2(at.x + at.y, at.x - at.y + 1.0) * 5.0).fract() - 0.5;
        ((diagonal.abs().max_element() - 0.37) / 7.0).max(-inside_box(
            at,
            MIDDLE,
            Vec2::splat(0.44),
            0.02,
        ))
    };
    grey("grate_h", 256, |at| {
        0.85 * step(-0.004, 0.016, bar(at)) + 0.1 * clouds(at, 24, 3, 50)
    })?;
    with_alpha("grate_d", 256, |at| {
        (vec3(0.5, 0.52, 0.54).lerp(
            vec3(0.45, 0.24, 0.12),
            step(0.48, 0.66, clouds(at, 5, 5, 51)),
        ) * (0.6 + 0.8 * clouds(at, 30, 3, 52)))
        .extend(step(-0.005, 0.005, bar(at)))
    })
}

fn screens() -> Saved {
    let screen = |at| inside_box(at, vec2(0.5, 0.39), vec2(0.41, 0.29), 0.04);
    let button = |at: Vec2| {
        (0..6)
            .map(|index| {
                inside_box(
                    at,
                    vec2(0.16 + 0.136 * index as f32, 0.82),
                    vec2(0.046, 0.05),
                    0.015,
                )
            })
            .fold(-1.0, f32::max)
    };
    grey("console_h", 256, |at| {
        0.6 * step(0.0, 0.03, inside_box(at, MIDDLE, MIDDLE, 0.03))
            - 0.45 * step(-0.02, 0.005, screen(at))
            + 0.35 * step(-0.008, 0.012, button(at))
    })?;
    photo("console_d", 256, |at| {
        (vec3(0.34, 0.35, 0.37) * (0.75 + 0.5 * clouds(at, 8, 5, 60))).lerp(
            vec3(0.02, 0.04, 0.035),
            step(-0.003, 0.003, screen(at).max(button(at))),
        )
    })?;
    grey("console_screen", 256, |at| step(0.0, 0.03, screen(at)))?;
    color("console_buttons", 128, |at| {
        [
            vec3(1.0, 0.25, 0.1),
            vec3(1.0, 0.7, 0.1),
            vec3(0.2, 0.7, 1.0),
        ][((at.x - 0.092) / 0.136).max(0.0) as usize % 3]
            * step(0.0, 0.025, button(at))
    })?;
    grey("trace", 256, |at| {
        let wave = 0.39
            + 0.13 * (at.x * TAU * 3.0).sin() * (at.x * TAU).sin()
            + 0.04 * (at.x * TAU * 8.0).sin();
        0.1 + 0.16 * step(0.44, 0.5, ((at * 12.0).fract() - 0.5).abs().max_element())
            + 0.9 / (1.0 + ((at.y - wave) * 70.0).powi(2))
    })?;
    grey("scanlines", 8, |at| 0.8 + 0.2 * (at.y * TAU).cos())
}

fn effects() -> Saved {
    let from_middle = |at: Vec2| 2.0 * at.distance(MIDDLE);
    grey("clouds", 256, |at| 0.5 + 1.5 * (clouds(at, 4, 6, 70) - 0.5))?;
    grey("waves_h", 256, |at| clouds(at, 5, 3, 71))?;
    grey("glass_mask", 256, |at| {
        0.16 + 0.3 * step(0.45, 0.8, clouds(at, 3, 5, 72))
            + 0.4 * step(0.07, 0.0, inside_box(at, MIDDLE, MIDDLE, 0.0))
    })?;
    color("glass_tint", 256, |at| {
        let lead = (at - 0.5)
            .abs()
            .min_element()
            .min(inside_box(at, MIDDLE, MIDDLE, 0.0) - 0.012);
        vec3(0.72, 0.9, 0.86).lerp(Vec3::splat(0.12), step(0.014, 0.009, lead))
    })?;
    grey("hexagons", 256, |at| {
        let cell = |offset: f32| {
            ((at * vec2(7.0, 4.0) + offset).fract() - 0.5).abs() * vec2(1.0, 3f32.sqrt())
        };
        let edge = [0.0, 0.5]
            .map(|offset| cell(offset).x.max(cell(offset).dot(vec2(0.5, 0.866))))
            .into_iter()
            .fold(1.0, f32::min);
        0.12 + 0.3 * step(0.25, 0.5, edge) + 0.58 * step(0.455, 0.495, edge)
    })?;
    with_alpha("hazard", 256, |at| {
        let inside = (0.8 - at.y).min((at.y - 0.1) * 0.5 - (at.x - 0.5).abs() * 0.866);
        let mark = inside_box(at, vec2(0.5, 0.48), vec2(0.028, 0.115), 0.028)
            .max(0.035 - at.distance(vec2(0.5, 0.67)));
        vec3(0.95, 0.72, 0.08)
            .lerp(
                Vec3::splat(0.05),
                step(0.05, 0.044, inside).max(step(-0.003, 0.003, mark)),
            )
            .extend(step(0.0, 0.006, inside) * step(0.3, 0.4, clouds(at, 10, 5, 73)))
    })?;
    grey("spark", 256, |at| {
        step(1.0, 0.3, from_middle(at))
            * (0.035 / (0.03 + from_middle(at).powi(2) * 1.6)
                + 0.5 / (1.0 + 160.0 * (at - 0.5).abs().min_element()))
    })?;
    grey("flare", 64, |at| step(0.97, 0.0, from_middle(at)).powi(3))?;
    grey("round", 128, |at| step(0.98, 0.05, from_middle(at)))?;
    grey("falloff", 64, |at| {
        step(0.98, 0.25, (2.0 * at.x - 1.0).abs())
    })?;
    grey("fan", 256, |at| {
        step(0.98, 0.3, from_middle(at))
            * (0.12
                + 0.88
                    * step(
                        -0.25,
                        0.1,
                        ((at - 0.5).to_angle() * 5.0 + 2.0 * from_middle(at)).sin(),
                    )
                    * step(0.06, 0.1, from_middle(at)))
    })
}

/// An evening sky over mountains, as the six faces of a cube map.
fn sky() -> Saved {
    let sun = vec3(-0.45, 0.85, 0.2).normalize();
    let color = |towards: Vec3| {
        let (glow, around) = (
            towards.dot(sun).max(0.0),
            towards.truncate().to_angle() / TAU,
        );
        let air = vec3(0.95, 0.62, 0.4)
            .lerp(vec3(0.36, 0.48, 0.7), step(-0.05, 0.35, towards.z))
            .lerp(vec3(0.1, 0.19, 0.42), step(0.25, 0.95, towards.z));
        let cover = step(
            0.5,
            0.72,
            clouds(
                towards.truncate() / (towards.z.abs() + 0.22) * 0.14,
                6,
                6,
                80,
            ),
        ) * step(0.02, 0.2, towards.z);
        let air = air.lerp(
            vec3(0.62, 0.52, 0.56).lerp(vec3(1.0, 0.8, 0.6), glow),
            cover * 0.85,
        ) + vec3(1.0, 0.7, 0.35) * (0.35 * glow.powi(14) + 1.2 * glow.powi(500));
        (0..3).fold(air, |behind, range| {
            let ridge = 0.07 - 0.075 * range as f32
                + 0.3 * (clouds(vec2(around, 0.37), 8 - range, 6, 81 + 7 * range) - 0.5);
            behind.lerp(
                vec3(0.5, 0.38, 0.42).lerp(
                    vec3(0.24, 0.19, 0.2)
                        * (0.4
                            + 1.2
                                * clouds(
                                    towards.truncate() / (towards.z.abs() + 0.15) * 0.1,
                                    8,
                                    5,
                                    88,
                                )),
                    range as f32 / 2.0,
                ),
                step(0.003, -0.003, towards.z - ridge),
            )
        })
    };
    for (face, suffix) in ["px", "nx", "py", "ny", "pz", "nz"].iter().enumerate() {
        photo(&format!("sky_{suffix}"), 512, |at| {
            let [s, t] = (at * 2.0 - 1.0).to_array();
            color(
                [
                    vec3(1.0, -t, -s),
                    vec3(-1.0, -t, s),
                    vec3(s, 1.0, t),
                    vec3(s, -1.0, -t),
                    vec3(s, -t, 1.0),
                    vec3(-s, -t, -1.0),
                ][face]
                    .normalize(),
            )
        })?;
    }
    Ok(())
}

fn studio() -> Saved {
    let joint = |at| step(0.0, 0.012, inside_box(at, MIDDLE, Vec2::splat(0.497), 0.01));
    photo("floor_d", 256, |at| {
        vec3(0.36, 0.365, 0.38) * (0.55 + 0.45 * joint(at)) * (0.86 + 0.28 * clouds(at, 4, 6, 90))
    })?;
    color("backdrop", 128, |at| {
        let square = [vec3(0.2, 0.23, 0.29), vec3(0.42, 0.44, 0.48)]
            [((at.x * 2.0) as usize + (at.y * 2.0) as usize) % 2];
        square
            .lerp(
                vec3(0.78, 0.42, 0.2),
                step(0.11, 0.1, at.distance(Vec2::splat(0.25))),
            )
            .lerp(
                vec3(0.22, 0.56, 0.62),
                step(0.11, 0.1, at.distance(Vec2::splat(0.75))),
            )
    })
}

fn main() -> Saved {
    [panel, bricks, lava, grate, screens, effects, sky, studio]
        .iter()
        .try_for_each(|group| group())
}
