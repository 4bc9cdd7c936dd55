//! Evaluates a material with no GPU: `cargo run --example evaluate --no-default-features`.

use idmtr::{Inputs, Library, Options, Registers};

fn main() {
    // For a game on disk: `Library::open("base")?`.
    let library = Library::new(idmtr::files::builtin(), Options::default());
    let lava = library.material("gallery/lava");

    let mut registers = Registers::default();
    for time in [0.0, 0.5, 1.0] {
        lava.evaluate(&Inputs::at(time), &mut registers);
        for stage in &lava.stages {
            let color = registers.all(stage.color);
            println!("{time} s, {}: {color:?}", stage.role());
        }
    }
}
