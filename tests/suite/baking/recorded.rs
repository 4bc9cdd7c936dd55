//! The engine's own bakes, judged as `tests/conformance/README.md` says.

use std::path::Path;

use glam::{DVec3, U8Vec4};
use idmtr::image::Image;

use crate::support::*;

/// A normal shorter than this many steps has no direction.
const GREY: f64 = 16.0;
/// In a colour map, this many steps count as one degree.
const STEPS_A_DEGREE: f64 = 2.0;

/// How a texel differs from the recorded one.
struct Difference {
    is_traced: bool,
    degrees: f64,
    alpha: u8,
}

impl Difference {
    fn of_normals(expected: U8Vec4, actual: U8Vec4) -> Self {
        let [a, b]: [DVec3; 2] = [expected, actual].map(|it| it.truncate().as_dvec3() - 128.0);
        let degrees = match (a.length() < GREY, b.length() < GREY) {
            (true, true) => 0.0,
            (false, false) => a.cross(b).length().atan2(a.dot(b)).to_degrees(),
            _ => 180.0,
        };
        Self {
            is_traced: expected.w == u8::MAX,
            degrees,
            alpha: expected.w.abs_diff(actual.w),
        }
    }

    fn of_colors(expected: U8Vec4, actual: U8Vec4) -> Self {
        let steps = expected.truncate().chebyshev_distance(actual.truncate());
        Self {
            is_traced: true,
            degrees: f64::from(steps) / STEPS_A_DEGREE,
            alpha: 0,
        }
    }
}

fn percent(texels: &[Difference], is_wrong: fn(&Difference) -> bool) -> f64 {
    100.0 * texels.iter().filter(|texel| is_wrong(texel)).count() as f64 / texels.len() as f64
}

fn fault(name: &str, expected: &Image, actual: &Image) -> Option<String> {
    assert_eq!(expected.size(), actual.size(), "{name}");
    let difference = if name.ends_with("_color.tga") {
        Difference::of_colors
    } else {
        Difference::of_normals
    };
    let pairs = expected.bytes().chunks(4).zip(actual.bytes().chunks(4));
    let mut texels: Vec<_> = pairs
        .map(|(a, b)| difference(U8Vec4::from_slice(a), U8Vec4::from_slice(b)))
        .collect();
    let all_far = percent(&texels, |texel| texel.degrees > 10.0);
    let alpha = percent(&texels, |texel| texel.alpha > 64);
    texels.retain(|texel| texel.is_traced);
    let near = percent(&texels, |texel| texel.degrees > 2.0);
    let far = percent(&texels, |texel| texel.degrees > 10.0);
    let is_match = near <= 3.0 && far <= 0.5 && all_far <= 2.0 && alpha <= 1.0;
    (!is_match).then(|| format!("{name}: {:.2?} %", [near, far, all_far, alpha]))
}

fn faults_of(case: &serde_json::Value, out: &Path) -> Vec<String> {
    let root = conformance("baking");
    run(idmtr(["bake", "--game"])
        .arg(root.join("game"))
        .args(items(&case["arguments"]).iter().map(text))
        .arg("-o")
        .arg(out));
    let mut faults = Vec::new();
    for (name, answer) in case["outputs"].as_object().unwrap() {
        let expected = picture(&root.join(text(answer)));
        faults.extend(fault(name, &expected, &picture(&out.join(name))));
    }
    faults
}

#[test]
fn bakes_match_the_engines() {
    let cases = read_json(&conformance("baking/cases.json"));
    assert_eq!(items(&cases).len(), 10);
    let out = folder(&[]);
    let cases = items(&cases).iter();
    assert_none(cases.flat_map(|case| faults_of(case, out.path())));
}

#[test]
fn the_judge_refuses_another_models_map() {
    let [plane, mirrored] = ["plane", "mirrored"]
        .map(|name| picture(&conformance(&format!("baking/expected/{name}_local.png"))));
    assert!(fault("a_local.tga", &plane, &mirrored).is_some());
}
