//! The header agrees with the released one, with the library, and with these tests.

use idmtr::capi::*;
use idmtr::material::{Channels, Contents, Flags, LightKinds, SurfaceFlags};

use crate::support::assert_none;

const HEADER: &str = include_str!("../../../include/idmtr.h");

/// The statements of a header, without its comments and its layout.
fn declarations(header: &str) -> Vec<String> {
    let mut declarations = Vec::new();
    let mut words = Vec::new();
    for line in header.lines() {
        let code = line.split("//").next().unwrap();
        if code.starts_with('#') || code.starts_with("extern") {
            continue;
        }
        words.extend(code.split_whitespace());
        let is_in_braces = words.contains(&"{") && !code.starts_with('}');
        if code.ends_with(';') && !is_in_braces {
            declarations.push(words.join(" "));
            words.clear();
        }
    }
    declarations
}

#[test]
fn the_tests_call_every_function_of_the_header() {
    let source = [
        include_str!("../capi.rs"),
        include_str!("host.rs"),
        include_str!("particles.rs"),
        include_str!("header.rs"),
    ]
    .concat();
    let mut count = 0;
    for declaration in declarations(HEADER) {
        if !declaration.starts_with("typedef") {
            let (start, _) = declaration.split_once('(').unwrap();
            let name = start.rsplit([' ', '*']).next().unwrap();
            // A `Handle` calls the function that it is made with.
            let uses = [format!("{name}("), format!("Handle::new({name},")];
            assert!(
                uses.iter().any(|it| source.contains(it)),
                "nothing calls {name}"
            );
            count += 1;
        }
    }
    assert_eq!(count, 36);
}

#[test]
fn the_header_keeps_every_released_declaration() {
    let current = declarations(HEADER);
    let released = declarations(include_str!("idmtr-0.1.h"));
    assert_eq!(released.len(), 38);
    assert_none(released.into_iter().filter(|old| !current.contains(old)));
}

#[test]
fn the_version_is_that_of_the_package() {
    let parts = format!("{IDMTR_VERSION_MAJOR}.{IDMTR_VERSION_MINOR}.{IDMTR_VERSION_PATCH}");
    assert_eq!(parts, env!("CARGO_PKG_VERSION"), "update src/capi/mod.rs");
    assert_eq!(idmtr_version(), IDMTR_VERSION);
}

#[test]
fn the_header_has_every_flag_at_its_bit() {
    fn check<F: bitflags::Flags<Bits = u16>>(prefix: &str) {
        for flag in F::FLAGS {
            let bit = flag.value().bits().trailing_zeros();
            let line = format!("IDMTR_{prefix}_{} = (1 << {bit}),", flag.name());
            assert!(HEADER.contains(&line), "{line}");
        }
    }
    check::<Flags>("FLAG");
    check::<Contents>("CONTENTS");
    check::<SurfaceFlags>("SURFACE_FLAG");
    check::<LightKinds>("LIGHT_KIND");
    check::<Channels>("CHANNEL");
}
