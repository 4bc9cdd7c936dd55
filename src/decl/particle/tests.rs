//! What the recorded dumps do not reach: the keyword table, surfaces, bounds, limits, and The Dark
//! Mod.

use glam::{EulerRot, Mat3, Vec2, Vec3};

use super::*;
use crate::limits;
use crate::material::testing::EmptyGame;
use crate::mesh::{Mesh, Normals, Vertex};
use crate::syntax::testing::declare;

/// Particles that stay where they start, and never fade.
const STILL: &str = "distribution rect\nspeed 0 gravity 0 fadeIn 0 fadeOut 0 time 1";

fn particle(dialect: Dialect, stage: &str) -> Particle {
    let (source, declaration) = declare(dialect, &format!("particle p {{ {{\n{stage}\n}} }}"));
    Particle::compile(&EmptyGame(dialect), "p", &source, &declaration)
}

fn quads(particle: &Particle, emission: &Emission) -> Vec<Quad> {
    let mut quads = Vec::new();
    assert_eq!(particle.emit(0, emission, &mut quads), Emitted::All);
    quads
}

fn middles_from(particle: &Particle, source: EmittingSurface<'_>, time: i32) -> Vec<Vec3> {
    let mut quads = Vec::new();
    particle.emit_from(0, &Emission::at(time), &source, &mut quads);
    let middle = |quad: &Quad| quad.corners[0].midpoint(quad.corners[3]);
    quads.iter().map(middle).collect()
}

/// 128 by 64 units in the plane z = 5, facing up.
fn floor() -> Mesh {
    let corners = [[0.0, 0.0], [0.0, 64.0], [128.0, 64.0], [128.0, 0.0]].map(Vec2::from);
    let vertices = corners.map(|corner| Vertex::new(corner.extend(5.0), corner));
    Mesh::new(
        vertices.into(),
        vec![[0, 1, 2], [0, 2, 3]],
        Normals::Derived,
    )
    .unwrap()
}

#[test]
fn every_example_is_read_whole() {
    for row in ParticleKeyword::STAGE {
        let kinds = row.kinds().iter();
        let with_kinds = kinds.map(|kind| format!("{} {}", row.name, kind.example()));
        for example in with_kinds.chain([row.example()]) {
            for dialect in row.dialects.iter() {
                let read = particle(dialect, &example);
                assert!(read.errors.is_empty(), "{example}: {:?}", read.errors);
                assert_eq!(read.stages[0].statements.len(), 1, "{example}");
            }
        }
    }
}

#[test]
fn a_surface_emits_by_its_area_and_along_its_normal() {
    let still = particle(Dialect::Doom3, &format!("{STILL} count 10 offset 0 0 2"));
    let middles = middles_from(&still, EmittingSurface::whole(&floor()), 5000);
    assert_eq!(middles.len(), 20);
    assert!(middles.iter().all(|middle| (middle.z - 7.0).abs() < 0.01));
    assert!(middles.iter().any(|middle| middle.x > 2.0 * middle.y));
    assert!(middles.iter().any(|middle| middle.x < 2.0 * middle.y));
    assert_eq!(
        middles_from(&still, EmittingSurface::whole(&Mesh::default()), 5000),
        []
    );
    assert_eq!(
        middles_from(&still, EmittingSurface::triangle(&floor(), 2), 5000),
        []
    );
}

#[test]
fn later_triangles_start_later_only_in_the_dark_mod() {
    let born = |dialect, triangle| {
        let still = particle(dialect, &format!("{STILL} count 10"));
        middles_from(&still, EmittingSurface::triangle(&floor(), triangle), 620).len()
    };
    assert_eq!([born(Dialect::Doom3, 0), born(Dialect::Doom3, 1)], [7, 7]);
    assert_eq!(
        [born(Dialect::DarkMod, 0), born(Dialect::DarkMod, 1)],
        [10, 3]
    );
}

#[test]
fn a_diversity_period_repeats_the_particles() {
    let repeating = particle(Dialect::DarkMod, "time 1 diversityPeriod 3");
    let at = |time| quads(&repeating, &Emission::at(time));
    assert_eq!(at(2500), at(5500));
    assert_ne!(at(2500), at(3500));
}

#[test]
fn the_dark_mod_follows_each_quad_of_a_trail_with_its_copy() {
    let tops = |dialect| {
        let trail = particle(dialect, "count 1 animationFrames 4 orientation aimed 1");
        let quads = quads(&trail, &Emission::at(700));
        Vec::from_iter(quads.iter().map(|quad| quad.st[0].y))
    };
    assert_eq!(tops(Dialect::Doom3), [0.0, 0.5, 0.0, 0.5]);
    assert_eq!(tops(Dialect::DarkMod), [0.0, 0.0, 0.5, 0.5]);
}

#[test]
fn softening_follows_size_orientation_and_the_keyword() {
    let softening = |dialect, stage| particle(dialect, stage).stages[0].softening(dialect);
    let (doom, dark) = (Dialect::Doom3, Dialect::DarkMod);
    assert_eq!(
        softening(doom, "size 1 to 5 aspect 2"),
        Softening::Soft { radius: 4.0 }
    );
    assert_eq!(softening(doom, "size 2"), Softening::HardWithoutDepthHack);
    assert_eq!(softening(doom, "orientation z"), Softening::Hard);
    assert_eq!(
        softening(dark, "softeningRadius 3 orientation z"),
        Softening::Soft { radius: 3.0 }
    );
    assert_eq!(
        softening(dark, "softeningRadius 0"),
        Softening::HardWithoutDepthHack
    );
    assert_eq!(softening(dark, "softeningRadius -1"), Softening::Hard);
    assert_eq!(softening(Dialect::Bfg, ""), Softening::Hard);
}

#[test]
fn counts_and_trails_stop_at_the_limit() {
    for stage in [
        "count 2000000000",
        "orientation aimed 1e30",
        "orientation aimed 999",
    ] {
        let huge = particle(Dialect::Doom3, stage);
        let mut quads = Vec::new();
        assert_eq!(
            huge.emit(0, &Emission::at(i32::MAX), &mut quads),
            Emitted::UpToLimit
        );
        assert!(quads.len() <= limits::PARTICLE_QUADS);
    }
    for stage in [
        "count -1",
        "time 0 deadTime 1",
        "deadTime -9",
        "orientation aimed \"-1\"",
    ] {
        assert_eq!(
            quads(&particle(Dialect::Doom3, stage), &Emission::at(1000)),
            []
        );
    }
}

#[test]
fn no_quad_leaves_the_bounds() {
    const LINES: &[&str] = &[
        "distribution sphere # # # #",
        "distribution cylinder # # # #",
        "direction outward #",
        "direction cone #",
        "speed # to #",
        "size # to #",
        "aspect #",
        "gravity -70",
        "gravity world 40",
        "offset 5 -20 30",
        "worldAxis",
        "orientation aimed 2 #",
        "customPath helix # # # # #",
        "customPath flies # # #",
        "customPath spherical # #",
    ];
    let mut random = fastrand::Rng::with_seed(17);
    let mut seen = 0;
    for _ in 0..500 {
        let mut text = random.choose_multiple(LINES.iter().copied(), 5).join("\n");
        while text.contains('#') {
            let number = random.f32() * random.f32() * 60.0 - 10.0;
            text = text.replacen('#', &format!("\"{number}\""), 1);
        }
        let stage = particle(Dialect::DarkMod, &text);
        let bounds = stage.stages[0].bounds();
        let mut turn = || Mat3::from_euler(EulerRot::ZYX, random.f32() * 6.0, random.f32(), 2.0);
        let emission = Emission::at(4000).turned(turn(), turn());
        for corner in quads(&stage, &emission)
            .iter()
            .flat_map(|quad| quad.corners)
        {
            assert_eq!(corner.clamp(bounds.min, bounds.max), corner, "{text}");
            seen += 1;
        }
    }
    assert!(seen > 100_000);
}
