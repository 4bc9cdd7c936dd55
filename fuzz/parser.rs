//! The fuzz target. `IDMTR_PARSER` names the parser, so that one build serves all.
#![no_main]

mod properties;

use std::sync::LazyLock;

static CHOSEN: LazyLock<properties::Property> = LazyLock::new(|| {
    // Handing work to another thread would take longer than the work.
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("the first pool");
    let name = std::env::var("IDMTR_PARSER").expect("set IDMTR_PARSER");
    let mut known = properties::ALL.into_iter();
    let (_, property) = known
        .find(|(known, _)| *known == name)
        .expect("see properties::ALL for the names");
    property
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHOSEN(bytes));
