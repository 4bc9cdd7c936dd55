//! Says why a material is black or invisible.

use crate::diagnostic::Code;
use crate::dialect::{LightingModel, Rules, StageGroups};
use crate::expr::{Inputs, Registers};
use crate::image::Texture;
use crate::library::{LoadedMaterial, StageDrawing};
use crate::material::{
    Blend, BlendFactor, Channels, Coverage, Cull, DeformKind, Flags, LightKinds, Lighting,
    Material, Sort, Stage, Usage,
};

fn is_on(stage: &Stage, registers: &Registers) -> bool {
    registers.get(stage.condition) != 0.0
}

/// The reasons why nothing of a material is drawn.
fn absence_reasons(material: &Material, registers: &Registers, reasons: &mut Vec<String>) {
    if material.details().entity_gui.is_some() && material.stages.is_empty() {
        reasons.push("It shows only the GUI that its entity is given.".into());
    } else if !material.is_drawn() {
        reasons.push("It is invisible: it has no stages.".into());
    }
    let stages = &material.stages;
    if !stages.is_empty() && !stages.iter().any(|stage| is_on(stage, registers)) {
        reasons.push("It is invisible: the condition of every stage is 0 for these inputs.".into());
    }
    let never_drawn = Flags::PORTAL_SKY | Flags::SUPPRESS_IN_SUBVIEW;
    if material.flags.intersects(never_drawn) {
        let reason =
            "Its unlit stages are never drawn, because of `portalSky` or `suppressInSubview`.";
        reasons.push(reason.into());
    }
}

/// Whether its depth is drawn somewhere else than its lights are.
fn moves_away_from_light(material: &Material) -> bool {
    use DeformKind::{EyeBall, Particle, Particle2, Turbulent};
    let deform = material.deform.as_ref();
    deform.is_some_and(|it| !matches!(it.kind, Turbulent | EyeBall | Particle | Particle2))
}

/// The reasons why lights miss a material that is lit.
fn lighting_reasons(loaded: &LoadedMaterial, registers: &Registers, reasons: &mut Vec<String>) {
    let material = &loaded.material;
    let rules = loaded.dialect.rules();
    let enabled = || material.stages.iter().filter(|it| is_on(it, registers));
    let has = |lighting| enabled().any(|stage| stage.lighting == lighting);
    if enabled().next().is_some() {
        match rules.stage_groups {
            StageGroups::AtBump if !has(Lighting::Bump) => {
                reasons.push("Lights skip it: no bump stage is enabled.".into());
            }
            StageGroups::AtRepeat if !has(Lighting::Diffuse) && !has(Lighting::Specular) => {
                reasons.push("Lights skip it: no diffuse or specular stage is enabled.".into());
            }
            _ => {}
        }
    }
    let spectrum = material.spectrum;
    if spectrum != 0 {
        reasons.push(format!("Only lights with `spectrum {spectrum}` light it."));
    }
    if material.coverage == Coverage::Translucent {
        return;
    }
    let has_offset = material.polygon_offset.is_some_and(|offset| offset != 0.0);
    if has_offset && rules.lighting == LightingModel::Doom3 {
        let reason = "It is black: lights ignore a polygon offset, so they miss an opaque surface \
                      that has one. Make it `translucent`.";
        reasons.push(reason.into());
    }
    if moves_away_from_light(material) {
        reasons.push("It is black where it moves: lights use the mesh before its deform.".into());
    }
}

fn side_reason(material: &Material) -> Option<&'static str> {
    if material.coverage == Coverage::Translucent {
        return None;
    }
    match material.cull {
        Cull::BackSided => {
            Some("It is black: the depth pass draws only fronts, and its stages only backs.")
        }
        Cull::TwoSided => Some("It is invisible from behind: the depth pass draws only fronts."),
        _ => None,
    }
}

fn is_black(texture: &Texture) -> bool {
    // The last mip level is the mean, which rules most images out at once.
    let mut levels = texture.faces.iter().flat_map(|levels| levels.iter().rev());
    levels.all(|level| {
        let (texels, _) = level.bytes().as_chunks::<4>();
        texels.iter().all(|texel| texel[..3] == [0; 3])
    })
}

/// Normals point out of the surface, so the mean of a normal map is mostly blue. Two channels have
/// no blue to tell by.
fn is_no_normal_map(texture: &Texture) -> bool {
    const LEAST_BLUE: u8 = 160;
    let mean = texture.faces[0].last();
    !texture.is_two_channel_normal() && mean.is_some_and(|mean| mean.texel(0, 0)[2] < LEAST_BLUE)
}

/// The greatest alpha that a stage's alpha test can meet. In The Dark Mod, that is the image's own.
fn greatest_tested_alpha(rules: &Rules, stage_alpha: f32) -> f32 {
    if rules.lighting != LightingModel::DarkMod {
        stage_alpha.min(1.0)
    } else {
        1.0
    }
}

/// What is wrong with a stage's image, if it has one that was loaded.
fn image_reason(loaded: &LoadedMaterial, stage: &Stage, texture: &Texture) -> Option<&'static str> {
    let material = &loaded.material;
    let reads_alpha = !loaded.dialect.rules().images.has_two_channel_normals;
    let image = stage.image.as_ref()?;
    if &*image.name == "_default" {
        return Some("has no image, so it is black");
    }
    // An image that failed to load has a finding of its own.
    if texture.files.is_empty() && !image.name.starts_with('_') {
        return None;
    }
    match stage.lighting {
        Lighting::Bump if reads_alpha && image.usage == Usage::High && !texture.has_bump_layout => {
            Some(
                "is lit wrongly: a high-quality bump image keeps x in red, and lights read it from \
             alpha",
            )
        }
        Lighting::Bump if is_no_normal_map(texture) => {
            Some("is no normal map, so lights miss it; for a height image, use `heightmap`")
        }
        Lighting::Bump | Lighting::Parallax | Lighting::Specular => None,
        _ => {
            let shows_color = !stage.masked.contains(Channels::rgb())
                && !image.is_current_render()
                && !material.light.contains(LightKinds::FOG);
            // A GUI is drawn over the stages, and black is its usual ground.
            let details = material.details();
            let has_gui = details.gui.is_some() || details.entity_gui.is_some();
            (shows_color && !has_gui && is_black(texture))
                .then_some("is black, because its image is black")
        }
    }
}

/// Whether a material's first stage can only darken the black of the depth pass. That pass leaves a
/// mirror its reflection.
fn darkens_black(material: &Material, blend: Blend) -> bool {
    use BlendFactor::{DstColor, Zero};
    let darkens = blend.destination == Zero && matches!(blend.source, DstColor | Zero);
    let is_blackened = material.coverage != Coverage::Translucent && material.sort != Sort::SUBVIEW;
    darkens && !material.is_lit() && is_blackened
}

fn has_zero_matrix(stage: &Stage, registers: &Registers) -> bool {
    stage.matrix.as_ref().is_some_and(|rows| {
        let mut rows = rows.iter();
        rows.all(|&[from_s, from_t, _]| registers.all([from_s, from_t]) == [0.0; 2])
    })
}

fn stage_reason(
    loaded: &LoadedMaterial,
    index: usize,
    registers: &Registers,
) -> Option<&'static str> {
    let material = &loaded.material;
    let assets = &loaded.stages[index];
    let stage = &material.stages[index];
    if matches!(assets.drawing, StageDrawing::Nothing) {
        return Some("draws nothing, because its programs cannot run");
    }
    if stage.program.is_some() {
        return None;
    }
    if let Some(texture) = &assets.texture
        && let Some(reason) = image_reason(loaded, stage, texture)
    {
        return Some(reason);
    }
    let [red, green, blue, alpha] = registers.all(stage.color);
    if let Some(test) = stage.alpha_test
        && greatest_tested_alpha(loaded.dialect.rules(), alpha) <= registers.get(test.threshold)
    {
        return Some("cuts the whole surface away with its alpha test");
    }
    let is_shape = matches!(stage.lighting, Lighting::Bump | Lighting::Parallax);
    let uses_color = !is_shape && stage.masked != Channels::rgb();
    if uses_color && red.max(green).max(blue) <= 0.0 {
        return Some("has a black colour for these inputs");
    }
    if stage.blend == Blend::ALPHA && alpha <= 0.0 {
        return Some("has an alpha of 0 for these inputs");
    }
    if index == 0 && darkens_black(material, stage.blend) {
        return Some("multiplies the black that the depth pass leaves");
    }
    has_zero_matrix(stage, registers).then_some(
        "shows one texel only: its texture matrix is zero for these inputs, so set the parms or \
         globals it reads",
    )
}

fn leaves_image_black(code: Code) -> bool {
    use Code::{BadImage, BadVideo, MissingImage, MissingVideo, OverLimit};
    matches!(
        code,
        MissingImage | BadImage | MissingVideo | BadVideo | OverLimit
    )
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

    let mut reasons = Vec::new();
    absence_reasons(material, &registers, &mut reasons);
    if material.is_lit() {
        lighting_reasons(loaded, &registers, &mut reasons);
    }
    reasons.extend(side_reason(material).map(str::to_owned));
    if let Some(falloff) = &material.falloff_image
        && falloff.name.eq_ignore_ascii_case("_black")
    {
        reasons.push("It gives no light: its falloff image is black.".to_owned());
    }
    for finding in &loaded.diagnostics {
        if finding.is_error() && leaves_image_black(finding.code) {
            reasons.push(format!("An image is black: {}.", finding.message));
        }
    }
    for index in material.drawing_order() {
        let stage = &material.stages[index];
        if is_on(stage, &registers)
            && let Some(reason) = stage_reason(loaded, index, &registers)
        {
            reasons.push(format!("Stage {index} ({}) {reason}.", stage.role()));
        }
    }
    reasons
}
