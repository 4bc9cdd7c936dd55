//! Models, skins and videos.

use std::process::Command;

use idmtr::video::Video;

use crate::cli::within;
use crate::support::*;

/// A RoQ clip that ffmpeg encoded, and its frames as ffmpeg decodes them, in Y, U and V planes.
pub fn clip(source: &str) -> (Vec<u8>, Vec<u8>) {
    let out = folder(&[]);
    for line in [
        &format!("-f lavfi -i {source}=size=64x64:rate=30 -frames:v 12 a.roq"),
        "-i a.roq -f rawvideo -pix_fmt yuvj444p a.yuv",
    ] {
        run(Command::new("ffmpeg")
            .arg("-nostdin")
            .args(line.split(' '))
            .current_dir(out.path()));
    }
    ["a.roq", "a.yuv"]
        .map(|name| std::fs::read(out.path().join(name)).unwrap())
        .into()
}

#[test]
fn roq_frames_agree_with_ffmpeg() {
    for source in ["testsrc2", "mandelbrot"] {
        let (bytes, planes) = clip(source);
        let video = Video::open(bytes).unwrap();
        assert_eq!((video.frame_count(), video.frame_rate()), (12, 30));
        for index in (0..12).chain([3, 11, 0]) {
            let frame = video.frame(index).unwrap();
            for (at, texel) in frame.base().bytes().chunks(4).enumerate() {
                let [y, u, v] =
                    [0, 1, 2].map(|plane| f32::from(planes[(3 * index + plane) * 4096 + at]));
                let (u, v) = (u - 128.0, v - 128.0);
                let expected = [y + 1.402 * v, y - 0.344 * u - 0.714 * v, y + 1.772 * u]
                    .map(|channel| channel.round() as u8);
                assert!(
                    texel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
                    "frame {index}: {texel:?} {expected:?}"
                );
            }
        }
        let at = |seconds, looping| {
            video
                .at(seconds, looping)
                .map(|frame| frame.base().bytes().to_vec())
        };
        assert!(at(0.51, true) == at(0.11, true) && at(0.11, true) != at(0.21, true));
    }
}

pub const OBJ: &str = "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nv 0 9 0\nvt 0 0\nusemtl red\nf 1/1 2/1 3/1\nf 2/1 4/1 3/1\nf 4/1 1/1 3/1\nf 1/1 4/1 2/1\n";

#[test]
fn a_skin_changes_a_models_materials_and_a_bad_model_is_named() {
    let game = folder(&[
        (
            "materials/a.mtr",
            b"red { twoSided { map _white\ncolor 1, 0, 0, 1 } }\nblue { twoSided { map _white\ncolor 0, 0, 1, 1 } }",
        ),
        ("skins/a.skin", b"skin cold { red blue }"),
        ("models/a.obj", OBJ.as_bytes()),
        ("models/cut.md3", b"IDP3\x0f\0\0\0"),
    ]);
    for (option, color) in [("", [255, 0, 0, 255]), (" --skin cold", [0, 0, 255, 255])] {
        assert!(
            within(
                &game,
                &format!("render --model models/a.obj --size 32 -o a.png{option}")
            )
            .0
        );
        assert_eq!(picture(&game.path().join("a.png")).texel(16, 16), color);
    }
    let (passes, report) = within(&game, "render --model models/cut.md3 -o b.png");
    assert!(!passes && report.contains("models/cut.md3"), "{report}");
}

#[test]
fn what_is_not_drawn_is_said() {
    let game = folder(&[("materials/a.mtr", b"m { guiSurf entity\n{ map _white } }")]);
    let (passes, report) = within(&game, "render m --size 16 -o a.png");
    assert!(passes && report.to_lowercase().contains("gui"), "{report}");
}

#[test]
fn each_format_gives_its_triangle_and_material_and_refuses_half_a_file() {
    for extension in ["ase", "lwo", "md3", "md5mesh"] {
        let path = format!("triangle.{extension}");
        let bytes = std::fs::read(repository("fuzz/seeds").join(&path)).unwrap();
        let read = |bytes| idmtr::mesh::Model::read(&path, bytes, &["base".to_owned()]);
        let model = read(&bytes).unwrap();
        assert!(
            model.triangle_count() == 1 && model.surfaces[0].material.starts_with("red"),
            "{path}: {model:?}"
        );
        assert_eq!(model.bounds().max.element_sum(), 16.0);
        assert!(read(&bytes[..bytes.len() / 2]).is_err(), "{path}");
    }
}
