//! The ARB translator, judged by piglit's cases, by Mesa, and by the validators of other languages.

mod device;
mod gles;
mod mesa;
mod mesa_es;
mod piglit;
mod random;
mod validators;
mod writer;

use idmtr::arb::{Program, ShaderStage};
use idmtr::diagnostic::{Origin, Source};

/// A program, or its errors as they are printed.
fn parse(text: &str, stage: ShaderStage) -> Result<Program, String> {
    let source = Source::new(Origin::named("a.vfp"), text);
    Program::parse(&source, stage)
        .map_err(|errors| errors.iter().map(|error| error.render(false)).collect())
}

#[track_caller]
fn assert_fragment_errors(text: &str, parts: &[&str]) {
    let report = parse(text, ShaderStage::Fragment).unwrap_err();
    for part in parts {
        assert!(report.contains(part), "{part:?} is not in:\n{report}");
    }
}

#[test]
fn several_errors_are_placed_in_the_authors_file() {
    let text = "!!ARBvp1.0 OPTION ARB_position_invariant; END\n\n\
                !!ARBfp1.0\nTEMP light;\nMOV ligth, 1;\nMULL light, 1, 2;\nEND";
    assert_fragment_errors(text, &["a.vfp:5:5", "did you mean `light`?"]);
    assert_fragment_errors(text, &["a.vfp:6:1", "did you mean `MUL`?"]);
}

#[test]
fn an_nv_option_is_named() {
    let text = "!!ARBfp1.0 OPTION NV_fragment_program2; END";
    assert_fragment_errors(text, &["NV_fragment_program2", "NVIDIA"]);
}

#[test]
fn a_temporary_is_drawn_in_place_of_the_result() {
    use crate::support::*;
    use idmtr::library::ShownTemporary;

    let program = b"!!ARBvp1.0 OPTION ARB_position_invariant; END !!ARBfp1.0 TEMP a;
        MOV a.xzw, { 0.2, 0, 0.4, 0.6 }; MOV result.color, 1; END";
    let game = folder(&[
        ("materials/a.mtr", b"m { { program a.vfp } }"),
        ("glprogs/a.vfp", program),
    ]);
    let library = idmtr::Library::open(game.path()).unwrap();
    let mut scene = idmtr::scene::Exhibit::named(&library, "m").scene(&library);
    scene.size = [32, 32].into();
    let mut renderer = renderer(&GPU, idmtr::gpu::Fusion::Off);
    let mut middle = |shown| {
        library.show_temporary(shown);
        let picture = draw(&GPU, &mut renderer, &library, &scene, game.path());
        picture.bytes()[(16 * 32 + 16) * 4..][..3].to_vec()
    };
    let mut shown = ShownTemporary::new("glprogs/A.vfp", "a");
    assert_eq!(middle(Some(shown.clone())), [51, 0, 102]);
    shown.shows_w = true;
    assert_eq!(middle(Some(shown)), [153; 3]);
    assert_eq!(middle(None), [255; 3]);
}
