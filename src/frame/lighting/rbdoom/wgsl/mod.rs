//! RBDOOM's shaders. Each is compiled when it is first used.

use crate::frame::wgsl::{OwnProgram, own_program};

pub(super) static BLEND_LIGHT: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "common.wgsl", "projection.wgsl", "../../wgsl/blend_pass.wgsl",;
    "blend_light.wgsl"
);
pub(super) static DEPTH: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "common.wgsl", "../../wgsl/depth_pass.wgsl",; "depth.wgsl"
);
pub(super) static ENVIRONMENT: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "../../wgsl/normal.wgsl", "common.wgsl", "surface.wgsl",
    "../../../wgsl/vertex.wgsl",; "environment.wgsl"
);
pub(super) static FOG: OwnProgram =
    own_program!("../../wgsl/transform.wgsl", "common.wgsl",; "fog.wgsl");
pub(super) static LIGHTS: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "../../wgsl/normal.wgsl", "common.wgsl", "surface.wgsl",
    "projection.wgsl", "shadow.wgsl", "../../../wgsl/vertex.wgsl",; "lights.wgsl"
);
pub(super) static PROGRAM: OwnProgram =
    own_program!("../../wgsl/transform.wgsl", "common.wgsl",; "program.wgsl");
pub(super) static STAGE: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "../../wgsl/normal.wgsl", "common.wgsl",
    "../../../wgsl/vertex.wgsl",; "stage.wgsl"
);
pub(super) static TONE_MAP: OwnProgram =
    own_program!("../../../wgsl/full_screen.wgsl",; "tone_map.wgsl");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_compiles() {
        for program in [
            &BLEND_LIGHT,
            &DEPTH,
            &ENVIRONMENT,
            &FOG,
            &LIGHTS,
            &PROGRAM,
            &STAGE,
            &TONE_MAP,
        ] {
            assert!(program.name().ends_with(".wgsl"));
        }
    }
}
