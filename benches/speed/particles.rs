//! Reading particles, and making their quads.

use std::hint::black_box;

use idmtr::decl::{Emission, EmittingSurface, Quad};
use idmtr::dialect::DeclarationKind;
use idmtr::files::Memory;
use idmtr::mesh::Shape;
use idmtr::{Library, Options};

use crate::{report, timed};

/// Stages like those that are most common in real games.
const STAGES: [(&str, &str); 6] = [
    ("view, rect, cone", "count 10000 rotation 20 to 5"),
    (
        "view, sphere, outward",
        "count 10000 distribution sphere 8 8 8\ndirection outward 0",
    ),
    (
        "aimed",
        "count 10000 orientation aimed 0 0.1\ngravity world 100",
    ),
    (
        "aimed, four to a trail",
        "count 2500 orientation aimed 3 0.1",
    ),
    ("flies", "count 10000 customPath flies 2 3 20"),
    ("stages of 20", "count 20"),
];

fn library(stage: &str, copies: usize) -> Library {
    let text: String = (0..copies)
        .map(|copy| format!("p{copy} {{ {{\n{stage}\n}} }}\n"))
        .collect();
    let files = Memory::from_iter([("particles/a.prt", text.as_str())]);
    Library::new(files, Options::default())
}

fn report_quads(name: &str, mut emit: impl FnMut(&mut Vec<Quad>)) {
    const QUADS: usize = 10_000;
    let mut quads = Vec::new();
    report(&format!("1000 quads, {name}"), || {
        quads.clear();
        let time = timed(|| {
            while quads.len() < QUADS {
                emit(black_box(&mut quads));
            }
        });
        time * 1000 / quads.len() as u32
    });
}

pub fn all() {
    let emission = Emission::at(12_345);
    for (name, stage) in STAGES {
        let particle = library(stage, 1).particle("p0");
        report_quads(name, |quads| _ = particle.emit(0, &emission, quads));
    }
    let particle = library(STAGES[0].1, 1).particle("p0");
    let late = Emission::at(2_000_000_000);
    report_quads("the first after 23 days", |quads| {
        _ = particle.emit(0, &late, quads)
    });
    let mesh = Shape::Cube.mesh();
    let surface = EmittingSurface::whole(&mesh);
    report_quads("the first from a cube", |quads| {
        particle.emit_from(0, &emission, &surface, quads);
    });

    const COPIES: usize = 1000;
    let keywords = idmtr::decl::ParticleKeyword::STAGE.iter();
    let own = keywords.filter(|keyword| keyword.dialects.contains(idmtr::Dialect::Doom3));
    let stage: String = own.map(|keyword| keyword.example() + "\n").collect();
    report(
        "read a stage with every keyword, and find its bounds",
        || {
            let library = library(&stage, COPIES);
            let names = library.names(DeclarationKind::Particle);
            let time = timed(|| {
                for name in &names {
                    black_box(library.particle(name).stages[0].bounds());
                }
            });
            time / COPIES as u32
        },
    );
}
