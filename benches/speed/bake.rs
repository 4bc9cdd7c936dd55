//! Baking a normal map, timed from outside.

use crate::process::idmtr;
use crate::ring::Ring;
use crate::{games, report, timed};

pub fn all() {
    let low = Ring {
        sides: 16,
        bump_height: 0.0,
    };
    let high = Ring {
        sides: 256,
        bump_height: 1.5,
    };
    let root = games::fresh_mod();
    games::write(&root, "models/ring.ase", low.ase("models/ring"));
    for (format, file) in [("lwo", high.lwo()), ("ase", high.ase("high").into_bytes())] {
        let path = format!("models/ring_hi.{format}");
        games::write(&root, &path, file);
        let line = format!("renderbump -size 1024 1024 -aa 1 models/ring_local.tga {path}");
        let material = format!("models/ring {{\n{line}\n}}");
        games::write(&root, "materials/ring.mtr", material);

        let mut bake = idmtr("bake");
        bake.arg("models/ring.ase").arg("--game").arg(&root);
        bake.arg("-o").arg(&root);
        report(
            &format!("idmtr bake, 1024², aa 1, 262,144 onto 1,024, {format}"),
            || timed(|| assert!(bake.status().unwrap().success())),
        );
    }
}
