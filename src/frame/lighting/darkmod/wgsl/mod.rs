//! The Dark Mod's shaders. Each is compiled when it is first used.

use crate::frame::wgsl::{OwnProgram, own_program};

pub(super) static BLEND_LIGHT: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "light_volume.wgsl", "../../wgsl/blend_pass.wgsl",;
    "blend_light.wgsl"
);
pub(super) static DEPTH: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "../../wgsl/depth_pass.wgsl",; "depth.wgsl"
);
pub(super) static FOG: OwnProgram = own_program!("../../wgsl/transform.wgsl",; "fog.wgsl");
pub(super) static INTERACTION: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "light_volume.wgsl", "../../wgsl/normal.wgsl", "parallax.wgsl",
    "../../../wgsl/vertex.wgsl",; "interaction.wgsl"
);
pub(super) static LAST_PASS: OwnProgram =
    own_program!("../../../wgsl/full_screen.wgsl",; "last_pass.wgsl");
pub(super) static SHADOW_VOLUME: OwnProgram =
    own_program!("../../wgsl/transform.wgsl",; "shadow_volume.wgsl");
pub(super) static STAGE: OwnProgram = own_program!(
    "../../wgsl/transform.wgsl", "../../wgsl/normal.wgsl", "../../../wgsl/vertex.wgsl",;
    "stage.wgsl"
);
pub(super) static VOLUMETRIC: OwnProgram =
    own_program!("../../../wgsl/full_screen.wgsl", "light_volume.wgsl",; "volumetric.wgsl");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_compiles() {
        for program in [
            &BLEND_LIGHT,
            &DEPTH,
            &FOG,
            &INTERACTION,
            &LAST_PASS,
            &SHADOW_VOLUME,
            &STAGE,
            &VOLUMETRIC,
        ] {
            assert!(program.name().ends_with(".wgsl"));
        }
    }
}
