//! Says why a material is black or invisible.

use crate::diagnostic::Code;
use crate::expr::{Inputs, Registers};
use crate::image::Texture;
use crate::library::{LoadedMaterial, LoadedStage, StageDrawing};
use crate::material::{
    Blend, BlendFactor, Channels, Coverage, Cull, DeformKind, Flags, LightKinds, Lighting,
    Material, Stage, Usage,
};

/// The reasons that concern the material as a whole.
fn material_reasons(material: &Material, is_on: impl Fn(&Stage) -> bool) -> Vec<String> {
    let mut reasons = Vec::new();
    let mut add_if = |applies: bool, reason: &str| {
        if applies {
            reasons.push(reason.to_owned());
        }
    };
    let details = material.details();
    let gui = match (&details.gui, details.entity_gui) {
        (_, Some(_)) => Some("the entity's GUI".to_owned()),
        (Some(file), None) => Some(format!("the GUI {file}")),
        (None, None) => None,
    };
    let has_stages = !material.stages.is_empty();
    let any_on = material.stages.iter().any(&is_on);
    let has_bump = material
        .stages
        .iter()
        .any(|stage| stage.lighting == Lighting::Bump && is_on(stage));
    let is_solid = material.coverage != Coverage::Translucent;
    let is_lit_solid = material.is_lit() && is_solid;
    let moves = material.deform.as_ref().is_some_and(|deform| {
        use DeformKind::{EyeBall, Particle, Particle2, Turbulent};
        !matches!(deform.kind, Turbulent | EyeBall | Particle | Particle2)
    });

    match gui {
        Some(gui) => add_if(
            true,
            &format!("The game draws {gui} here, which idmtr does not."),
        ),
        None => add_if(!has_stages, "It is invisible: it has no stages."),
    }
    add_if(
        has_stages && !any_on,
        "It is invisible: the condition of every stage is 0 for these inputs.",
    );
    add_if(
        material
            .flags
            .intersects(Flags::PORTAL_SKY | Flags::SUPPRESS_IN_SUBVIEW),
        "Its unlit stages are never drawn, because of `portalSky` or `suppressInSubview`.",
    );
    add_if(
        material.is_lit() && any_on && !has_bump,
        "Lights skip it: no bump stage is enabled.",
    );
    add_if(
        material.is_lit() && material.spectrum != 0,
        &format!(
            "Only lights with `spectrum {}` light it.",
            material.spectrum
        ),
    );
    add_if(
        is_lit_solid && material.polygon_offset.is_some_and(|offset| offset != 0.0),
        "It is black: lights ignore a polygon offset, so they miss an opaque surface that has one. Make it `translucent`.",
    );
    add_if(
        is_lit_solid && moves,
        "It is black where it moves: lights use the mesh before its deform.",
    );
    add_if(
        material.cull == Cull::BackSided && is_solid,
        "It is black: the depth pass draws only fronts, and its stages only backs.",
    );
    add_if(
        material.cull == Cull::TwoSided && is_solid,
        "It is invisible from behind: the depth pass draws only fronts.",
    );
    reasons
}

fn is_black(texture: &Texture) -> bool {
    let is_black = |texel: &[u8; 4]| texel[..3] == [0; 3];
    // The last mip level is the mean, which rules most images out at once.
    texture.faces.iter().all(|levels| {
        levels
            .iter()
            .rev()
            .all(|level| level.bytes().as_chunks().0.iter().all(is_black))
    })
}

/// Normals point out of the surface, so the mean of a normal map is mostly blue.
fn is_no_normal_map(texture: &Texture) -> bool {
    const LEAST_BLUE: u8 = 160;
    texture.faces[0]
        .last()
        .is_some_and(|mean| mean.texel(0, 0)[2] < LEAST_BLUE)
}

/// What is wrong with a stage's image, if it has one that was loaded.
fn image_reason(material: &Material, stage: &Stage, texture: &Texture) -> Option<&'static str> {
    let image = stage.image.as_ref()?;
    if &*image.name == "_default" {
        return Some("has no image, so it is black");
    }
    let has_failed = texture.files.is_empty() && !image.name.starts_with('_');
    let shows_color = !stage.masked.contains(Channels::rgb())
        && stage.lighting != Lighting::Specular
        && !image.is_current_render()
        && !material.light.contains(LightKinds::FOG);
    match stage.lighting {
        _ if has_failed => None,
        Lighting::Bump if image.usage == Usage::High && !texture.has_bump_layout => Some(
            "is lit wrongly: a high-quality bump image keeps x in red, and lights read it from alpha",
        ),
        Lighting::Bump if is_no_normal_map(texture) => {
            Some("is no normal map, so lights miss it; for a height image, use `heightmap`")
        }
        Lighting::Bump | Lighting::Parallax => None,
        _ => (shows_color && is_black(texture)).then_some("is black, because its image is black"),
    }
}

fn stage_reason(
    material: &Material,
    index: usize,
    assets: &LoadedStage,
    registers: &Registers,
) -> Option<&'static str> {
    let stage = &material.stages[index];
    if matches!(assets.drawing, StageDrawing::Nothing) {
        return Some("draws nothing, because its programs cannot run");
    }
    if stage.program.is_some() {
        return None;
    }
    if let Some(reason) = assets
        .texture
        .as_ref()
        .and_then(|texture| image_reason(material, stage, texture))
    {
        return Some(reason);
    }
    let [red, green, blue, alpha] = registers.all(stage.color);
    let has_black_color = red.max(green).max(blue) <= 0.0;
    let darkens = stage.blend.destination == BlendFactor::Zero
        && matches!(
            stage.blend.source,
            BlendFactor::DstColor | BlendFactor::Zero
        );
    let has_zero_matrix = stage.matrix.as_ref().is_some_and(|rows| {
        rows.iter()
            .all(|&[from_s, from_t, _]| registers.all([from_s, from_t]) == [0.0; 2])
    });
    if stage
        .alpha_test
        .is_some_and(|test| alpha.min(1.0) <= registers.get(test.threshold))
    {
        Some("cuts the whole surface away with its alpha test")
    } else if stage.lighting != Lighting::Bump && has_black_color && stage.masked != Channels::rgb()
    {
        Some("has a black colour for these inputs")
    } else if stage.blend == Blend::ALPHA && alpha <= 0.0 {
        Some("has an alpha of 0 for these inputs")
    } else if darkens
        && index == 0
        && !material.is_lit()
        && material.coverage != Coverage::Translucent
    {
        Some("multiplies the black that the depth pass leaves")
    } else if has_zero_matrix {
        Some(
            "shows one texel only: its texture matrix is zero for these inputs, so set the parms or globals it reads",
        )
    } else {
        None
    }
}

/// The reasons why a material is black or invisible for some inputs, or would be in some settings.
pub fn why_dark(loaded: &LoadedMaterial, inputs: &Inputs) -> Vec<String> {
    let material = &loaded.material;
    if let Some(error) = material.errors.first() {
        let message = &error.message;
        return vec![format!(
            "It is black: it has an error, so the game draws its default material ({message})."
        )];
    }
    let mut registers = Registers::default();
    material.evaluate(inputs, &mut registers);
    let is_on = |stage: &Stage| registers.get(stage.condition) != 0.0;

    let mut reasons = material_reasons(material, is_on);
    if material
        .falloff_image
        .as_ref()
        .is_some_and(|image| image.name.eq_ignore_ascii_case("_black"))
    {
        reasons.push("It gives no light: its falloff image is black.".to_owned());
    }
    for finding in loaded
        .diagnostics
        .iter()
        .filter(|finding| finding.is_error())
    {
        use Code::{BadImage, BadVideo, MissingImage, MissingVideo, OverLimit};
        if matches!(
            finding.code,
            MissingImage | BadImage | MissingVideo | BadVideo | OverLimit
        ) {
            reasons.push(format!("An image is black: {}.", finding.message));
        }
    }
    for index in material.drawing_order() {
        let stage = &material.stages[index];
        if is_on(stage)
            && let Some(reason) = stage_reason(material, index, &loaded.stages[index], &registers)
        {
            reasons.push(format!("Stage {index} ({}) {reason}.", stage.role()));
        }
    }
    reasons
}
