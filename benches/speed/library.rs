//! What a host calls.

use std::hint::black_box;
use std::sync::Arc;

use idmtr::arb::{Language, Program, ShaderStage, translate};
use idmtr::diagnostic::{Origin, Source};
use idmtr::files::Layers;
use idmtr::syntax::ImageFunction;
use idmtr::{Batch, Inputs, Library, Material, Options, Registers, Value};

use crate::{games, report, timed};

pub fn open() {
    for (name, root) in games::all() {
        let open = || Library::open(&root).unwrap();
        report(&format!("open, {name}"), || timed(open));
        let dialect = open().dialect();
        report(&format!("open with the dialect given, {name}"), || {
            let options = Options::default().with_dialect(dialect);
            timed(|| Library::new(Layers::open([&root]).unwrap(), options))
        });
        let count = open().materials().len();
        report(
            &format!("open and compile {count} materials, {name}"),
            || {
                timed(|| {
                    let library = open();
                    (library.materials(), library)
                })
            },
        );
    }
}

/// A material whose numbers change, with those numbers.
struct Animated {
    material: Arc<Material>,
    computed: Vec<Value>,
}

fn animated_materials(library: &Library) -> Vec<Animated> {
    let mut animated = Vec::new();
    for material in library.materials() {
        let mut computed: Vec<_> = material.values().collect();
        computed.retain(|value| matches!(value, Value::Register(_)));
        computed.dedup();
        if !computed.is_empty() {
            animated.push(Animated { material, computed });
        }
    }
    animated
}

impl Animated {
    /// Evaluates it and reads each result, as a host would.
    #[inline]
    fn evaluate(&self, inputs: &Inputs, registers: &mut Registers) {
        self.material.evaluate(black_box(inputs), registers);
        for &value in &self.computed {
            black_box(registers.get(value));
        }
    }
}

/// Times are of a thousand, because a duration holds whole nanoseconds.
pub fn evaluate() {
    for (name, root) in games::all() {
        if !["named", "game", "expressions"].contains(&name) {
            continue;
        }
        let all = animated_materials(&Library::open(&root).unwrap());
        let count = all.len() as u32;
        let inputs = Inputs::at(12.3);
        let entities: Vec<_> = (0..1000).map(|entity| [entity as f32 * 0.01; 12]).collect();
        let mut registers = Registers::default();
        let mut batch = Batch::default();

        let mut each_once = || {
            for animated in &all {
                animated.evaluate(&inputs, &mut registers);
            }
        };
        report(
            &format!("1000 evaluations, over {count} animated materials, {name}"),
            || timed(&mut each_once) * 1000 / count,
        );

        let mut one_by_one = || {
            for animated in &all {
                for &parms in &entities {
                    animated.evaluate(&inputs.with_parms(parms), &mut registers);
                }
            }
        };
        report(&format!("1000 entities one by one, {name}"), || {
            timed(&mut one_by_one) / count
        });

        let mut in_batches = || {
            for animated in &all {
                animated
                    .material
                    .evaluate_many(&inputs, black_box(&entities), &mut batch);
                for &value in &animated.computed {
                    black_box(batch.column(value));
                }
            }
        };
        report(&format!("1000 entities in a batch, {name}"), || {
            timed(&mut in_batches) / count
        });
    }
}

pub fn images() {
    use ImageFunction::*;
    for side in [256, 1024, 4096] {
        let (images, root) = (
            [1, 2].map(|seed| games::image(side, seed)),
            games::scratch("images"),
        );
        for function in [HeightMap, AddNormals, SmoothNormals, Add, Scale, MakeAlpha] {
            report(&format!("{function:?}, {side}x{side}"), || {
                let first = images[0].clone();
                timed(|| idmtr::image::apply(function, first, &images[1..], [4.0, 0.5, 0.25, 1.0]))
            });
        }
        for (name, image) in ["a.tga", "b.tga"].iter().zip(&images) {
            let mut bytes = Vec::new();
            let encoder = image::codecs::tga::TgaEncoder::new(&mut bytes).disable_rle();
            encoder
                .encode(
                    image.bytes(),
                    side as u32,
                    side as u32,
                    image::ExtendedColorType::Rgba8,
                )
                .unwrap();
            games::write(&root, name, bytes);
        }
        let library = Library::open(&root).unwrap();
        report(
            &format!("addnormals(a, heightmap(b, 4)) from files, {side}x{side}"),
            || {
                timed(|| {
                    library
                        .image_loader()
                        .run("addnormals( a, heightmap( b, 4))")
                        .unwrap()
                })
            },
        );
    }
}

pub fn arb() {
    let source = Source::new(
        Origin::named("interaction.vfp"),
        include_str!("../../glprogs/interaction.vfp"),
    );
    for &stage in ShaderStage::ALL {
        report(
            &format!("ARB text to a validated module, interaction {stage}"),
            || {
                timed(|| {
                    translate(&[&Program::parse(&source, stage).unwrap()], Language::SpirV).unwrap()
                })
            },
        );
    }
}
