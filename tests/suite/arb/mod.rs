//! The ARB translator, judged by piglit's cases, by Mesa, and by the validators of other languages.

mod device;
mod mesa;
mod piglit;
mod random;
mod validators;

use idmtr::arb::{Program, ShaderStage};
use idmtr::diagnostic::{Origin, Source};

fn parse(text: &str, stage: ShaderStage) -> Result<Program, String> {
    let source = Source::new(Origin::named("a.vfp"), text);
    Program::parse(&source, stage)
        .map_err(|errors| errors.iter().map(|error| error.render(false)).collect())
}

#[test]
fn several_errors_are_placed_in_the_authors_file() {
    let text = "!!ARBvp1.0 OPTION ARB_position_invariant; END\n\n!!ARBfp1.0\nTEMP light;\nMOV ligth, 1;\nMULL light, 1, 2;\nEND";
    let report = parse(text, ShaderStage::Fragment).map(drop).unwrap_err();
    assert!(
        [
            "a.vfp:5:5",
            "did you mean `light`?",
            "a.vfp:6:1",
            "did you mean `MUL`?"
        ]
        .iter()
        .all(|part| report.contains(part)),
        "{report}"
    );
}

#[test]
fn an_nv_option_is_named() {
    let report = parse(
        "!!ARBfp1.0 OPTION NV_fragment_program2; END",
        ShaderStage::Fragment,
    )
    .map(drop)
    .unwrap_err();
    assert!(
        report.contains("NV_fragment_program2") && report.contains("NVIDIA"),
        "{report}"
    );
}
