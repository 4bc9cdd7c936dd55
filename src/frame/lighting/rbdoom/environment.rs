//! The light that every solid surface gets from its surroundings, and the views of its values.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use super::surfaces::{LitDraws, lit_draws};
use super::{depth, depth_offset, wgsl};
use crate::frame::Show;
use crate::frame::draw::{Blending, Phase};
use crate::frame::planner::ViewPlanner;
use crate::image::{Size, Texture};

/// `r_lightScale`, which holds for the surroundings too.
pub(super) const LIGHT_SCALE: f32 = 3.0;

/// What a GGX surface mirrors, as a factor of its reflectance and a term beside that. The cosine of
/// the view runs across, and roughness down. It is smooth, so fewer texels do than the engine's.
static SPLIT_SUM: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    const SIDE: usize = 64;
    let rows = (0..SIDE).flat_map(split_sum_row::<SIDE>);
    Arc::new(Texture::table(
        Size::new(SIDE as u32, SIDE as u32),
        rows.collect(),
    ))
});

fn split_sum_row<const SIDE: usize>(row: usize) -> [[f32; 3]; SIDE] {
    const SAMPLES: u32 = 1024;

    let middle_of = |index: usize| (index as f32 + 0.5) / SIDE as f32;
    let roughness = middle_of(row);
    let k = roughness * roughness / 2.0;
    let unmasked = |cosine: f32| cosine / (cosine * (1.0 - k) + k);
    let cosines: [f32; SIDE] = std::array::from_fn(middle_of);
    let sines = cosines.map(|cosine| (1.0 - cosine * cosine).sqrt());
    let (mut scale, mut bias) = ([0.0; SIDE], [0.0; SIDE]);
    for sample in 0..SAMPLES {
        let scattered = sample.reverse_bits() as f32 / 2.0_f32.powi(32);
        let half_z = ((1.0 - scattered) / (1.0 + (roughness.powi(4) - 1.0) * scattered)).sqrt();
        let around = (TAU * sample as f32 / SAMPLES as f32).sin();
        let half_x = (1.0 - half_z * half_z).max(0.0).sqrt() * around;
        for column in 0..SIDE {
            let along_half = (half_x * sines[column] + half_z * cosines[column]).max(0.0);
            let light_z = (2.0 * along_half * half_z - cosines[column]).max(0.0);
            let weight = unmasked(light_z) * along_half / half_z;
            let fresnel = (1.0 - along_half).powi(5);
            scale[column] += weight * (1.0 - fresnel);
            bias[column] += weight * fresnel;
        }
    }
    std::array::from_fn(|column| {
        let factor = unmasked(cosines[column]) / cosines[column] / SAMPLES as f32;
        [scale[column] * factor, bias[column] * factor, 0.0]
    })
}

/// What `environment.wgsl` writes. It has the same numbers.
fn shown_value(show: Show) -> u32 {
    match show {
        Show::Roughness => 1,
        Show::Metalness => 2,
        Show::Occlusion => 3,
        _ => 0,
    }
}

pub(super) fn draw(planner: &mut ViewPlanner<'_>, lit: &[LitDraws]) {
    let view = planner.view;
    let shown = shown_value(view.show);
    if view.ambient <= 0.0 && shown == 0 {
        return;
    }
    for (index, surface) in planner.surfaces.iter().enumerate() {
        if surface.is_translucent() || surface.kept.surface.fade.is_some() {
            continue;
        }
        // A draw without a vertex colour replaces all before it.
        let last_plain = lit[index]
            .iter()
            .rposition(|draw| draw.vertex_color.is_none());
        for draw in &lit[index][last_plain.unwrap_or(0)..] {
            let inputs = planner.inputs();
            let table = inputs.bind(&SPLIT_SUM);
            let probe = view
                .probe
                .as_ref()
                .map(|it| [&it.irradiance, &it.radiance].map(|it| inputs.bind(it)));
            let mut call = inputs.call(&wgsl::ENVIRONMENT);
            draw.set_inputs(&mut call);
            call.specialize("SHOWN", shown)
                .specialize("HAS_PROBE", probe.is_some())
                .set("strength", LIGHT_SCALE * view.ambient)
                .bind("split_sum", table);
            if let Some([irradiance, radiance]) = probe {
                call.bind("irradiance", irradiance)
                    .bind("radiance", radiance);
            }
            let call = call.finish(Blending::ADD);
            planner.draw_surface(Phase::Light, index, call).depth_offset =
                depth_offset(surface, None);
        }
    }
}

/// Draws the roughness, the metalness or the occlusion of every solid surface as a grey.
pub(in crate::frame) fn show_surface_values(planner: &mut ViewPlanner<'_>) {
    for index in 0..planner.surfaces.len() {
        depth::fill(planner, index);
    }
    let lit: Vec<_> = planner
        .surfaces
        .iter()
        .map(|surface| lit_draws(planner, surface))
        .collect();
    draw(planner, &lit);
}
