//! Models, skins and videos.

use std::process::Command;

use idmtr::image::Image;
use idmtr::mesh::Model;
use idmtr::video::Video;

use crate::support::*;

const SIDE: usize = 64;
const FRAMES: usize = 12;

/// A clip that ffmpeg encoded.
pub struct Clip {
    pub roq: Vec<u8>,
    /// Its frames as ffmpeg decodes them, each as planes of Y, U and V.
    planes: Vec<u8>,
}

/// `source` is one of ffmpeg's generators.
pub fn clip(source: &str) -> Clip {
    let out = folder(&[]);
    let ffmpeg = |line: &str| {
        let mut command = Command::new("ffmpeg");
        run(command
            .arg("-nostdin")
            .args(line.split(' '))
            .current_dir(&out));
    };
    ffmpeg(&format!(
        "-f lavfi -i {source}=size={SIDE}x{SIDE}:rate=30 -frames:v {FRAMES} a.roq"
    ));
    ffmpeg("-i a.roq -f rawvideo -pix_fmt yuvj444p a.yuv");
    Clip {
        roq: std::fs::read(out.path().join("a.roq")).unwrap(),
        planes: std::fs::read(out.path().join("a.yuv")).unwrap(),
    }
}

impl Clip {
    fn frame(&self, index: usize) -> Image {
        Image::from_fn(SIDE, SIDE, |column, row| {
            let sample = |plane: usize| {
                let offset = ((3 * index + plane) * SIDE + row) * SIDE + column;
                f32::from(self.planes[offset])
            };
            let y = sample(0);
            let u = sample(1) - 128.0;
            let v = sample(2) - 128.0;
            let rgba = [
                y + 1.402 * v,
                y - 0.344 * u - 0.714 * v,
                y + 1.772 * u,
                255.0,
            ];
            rgba.map(|channel| channel.round() as u8)
        })
    }
}

#[test]
fn roq_frames_agree_with_ffmpeg() {
    for source in ["testsrc2", "mandelbrot"] {
        let clip = clip(source);
        let video = Video::open(clip.roq.clone()).unwrap();
        assert_eq!(video.frame_count(), FRAMES);
        assert_eq!(video.frame_rate(), 30);
        // In order, and then out of it.
        for index in (0..FRAMES).chain([3, 11, 0]) {
            let frame = video.frame(index).unwrap();
            let difference = greatest_difference(frame.base(), &clip.frame(index));
            assert!(difference <= 2, "frame {index} is off by {difference}");
        }
        assert_eq!(video.at(0.51, true), video.at(0.11, true));
        assert_ne!(video.at(0.11, true), video.at(0.21, true));
        assert_eq!(video.at(0.51, false), None);
    }
}

/// A tetrahedron of the material `red`.
pub const OBJ: &str = "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nv 0 9 0\nvt 0 0\nusemtl red\n\
                       f 1/1 2/1 3/1\nf 2/1 4/1 3/1\nf 4/1 1/1 3/1\nf 1/1 4/1 2/1\n";

#[test]
fn a_skin_changes_a_models_materials() {
    let materials = b"red { twoSided { map _white\ncolor 1, 0, 0, 1 } }\n\
                      blue { twoSided { map _white\ncolor 0, 0, 1, 1 } }";
    let game = folder(&[
        ("materials/a.mtr", materials),
        ("skins/a.skin", b"skin cold { red blue }"),
        ("models/a.obj", OBJ.as_bytes()),
    ]);
    for (option, color) in [("", [255, 0, 0, 255]), (" --skin cold", [0, 0, 255, 255])] {
        let line = format!("render --model models/a.obj --size 32 -o a.png{option}");
        run_in(&game, &line).is(0, &[]);
        assert_eq!(picture(&game.path().join("a.png")).texel(16, 16), color);
    }
}

#[test]
fn a_bad_model_is_named() {
    let game = folder(&[
        ("materials/a.mtr", b""),
        ("models/cut.md3", b"IDP3\x0f\0\0\0"),
    ]);
    run_in(&game, "render --model models/cut.md3 -o a.png").is(1, &["models/cut.md3"]);
}

#[test]
fn what_is_not_drawn_is_said() {
    let game = folder(&[("materials/a.mtr", b"m { guiSurf entity\n{ map _white } }")]);
    run_in(&game, "render m --size 16 -o a.png").is(0, &["guiSurf"]);
}

#[test]
fn each_format_gives_its_triangle_and_material_and_refuses_half_a_file() {
    for extension in ["ase", "lwo", "ma", "md3", "md5mesh", "ms3d"] {
        let path = format!("triangle.{extension}");
        let bytes = std::fs::read(repository("fuzz/seeds").join(&path)).unwrap();
        let model = Model::read(&path, &bytes, &[]).unwrap();
        assert_eq!(model.triangle_count(), 1, "{path}");
        assert!(model.surfaces[0].material.starts_with("red"), "{path}");
        assert_eq!(model.bounds().max.element_sum(), 16.0, "{path}");

        let half = &bytes[..bytes.len() / 2];
        assert!(Model::read(&path, half, &[]).is_err(), "{path}");
    }
}
