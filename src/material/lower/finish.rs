//! What `idMaterial::Parse` settles after a material's closing brace, in the engine's order.

use super::Lowering;
use crate::diagnostic::Span;
use crate::dialect::StageGroups;
use crate::limits;
use crate::material::{
    Contents, Coverage, Cull, DepthTest, Flags, ImageRef, Lighting, Material, Reason, Sort, Stage,
    SurfaceFlags, TexGen,
};

fn implicit_stage(lighting: Lighting, image: &str, span: Span) -> Stage {
    Stage {
        lighting,
        image: Some(ImageRef::named(image)),
        implicit: true,
        depth_write: true,
        ..Stage::new(span)
    }
}

fn has(stages: &[Stage], lighting: Lighting) -> bool {
    stages.iter().any(|stage| stage.lighting == lighting)
}

/// As `idMaterial::AddImplicitStages`.
fn add_implicit_stages(stages: &mut Vec<Stage>, span: Span) {
    if stages.len() >= limits::STAGES {
        return;
    }
    if !has(stages, Lighting::Bump) {
        stages.push(implicit_stage(Lighting::Bump, "_flat", span));
    }
    let reflects = |stage: &Stage| stage.texgen == Some(TexGen::Reflect) && !stage.reflects_probes;
    let has_color = has(stages, Lighting::Diffuse) || has(stages, Lighting::Specular);
    if !has_color && !stages.iter().any(reflects) {
        stages.push(implicit_stage(Lighting::Diffuse, "_white", span));
    }
}

/// As `idMaterial::SortInteractionStages`: each bump stage starts a group, but only if the very
/// first stage is one.
fn group_at_bumps(stages: &mut [Stage]) {
    let is_bump = |stage: &Stage| stage.lighting == Lighting::Bump;
    let has_groups = stages.first().is_some_and(is_bump);
    for group in stages.chunk_by_mut(|_, next| !(has_groups && is_bump(next))) {
        group.sort_by_key(|stage| stage.lighting);
    }
}

/// The Dark Mod's order: a group starts at each separator, or without any, where a kind of lit
/// stage repeats. Unlit stages come last.
fn group_at_repeats(written: Vec<Stage>, separators: &[usize]) -> Vec<Stage> {
    let mut sorted = Vec::with_capacity(written.len());
    let mut group = Vec::new();
    let mut unlit = Vec::new();
    for (index, stage) in written.into_iter().enumerate() {
        let starts_group = if separators.is_empty() {
            has(&group, stage.lighting)
        } else {
            separators.contains(&index)
        };
        if starts_group {
            end_group(&mut group, &mut sorted);
        }
        if stage.is_lit() {
            group.push(stage);
        } else {
            unlit.push(stage);
        }
    }
    end_group(&mut group, &mut sorted);
    sorted.append(&mut unlit);
    sorted
}

/// Numbers a group of lit stages, and moves it to `sorted`.
fn end_group(group: &mut Vec<Stage>, sorted: &mut Vec<Stage>) {
    let number = sorted.last().map_or(0, |last| last.group + 1);
    for stage in group.iter_mut() {
        stage.group = number;
    }
    group.sort_by_key(|stage| stage.lighting);
    sorted.append(group);
}

/// Where normals matter, the back of a two-sided surface needs triangles of its own.
fn settle_cull(material: &mut Material) {
    let needs_normals = |stage: &Stage| stage.is_lit() || stage.texgen.is_some();
    if material.cull == Cull::TwoSided && material.stages.iter().any(needs_normals) {
        material.cull = Cull::FrontSided;
        material.flags |= Flags::DUPLICATE_BACK_SIDES;
    }
}

/// The coverage of a material whose keywords set none.
fn implied_coverage(stages: &[Stage]) -> (Coverage, Reason) {
    match stages.first() {
        None => (Coverage::Translucent, Reason::NoStages),
        Some(_) if stages.iter().any(Stage::is_lit) => (Coverage::Opaque, Reason::Lit),
        Some(first) if first.blend.reads_destination() => {
            (Coverage::Translucent, Reason::FirstBlend)
        }
        Some(_) => (Coverage::Opaque, Reason::FirstBlend),
    }
}

fn settle_coverage(material: &mut Material, written: Option<Coverage>) {
    let (coverage, reason) = match written {
        Some(coverage) => (coverage, material.coverage_reason),
        None => implied_coverage(&material.stages),
    };
    material.coverage = coverage;
    material.coverage_reason = reason;
    if coverage == Coverage::Translucent {
        material.flags |= Flags::NO_SHADOWS;
    } else {
        material.contents |= Contents::OPAQUE;
    }
}

fn settle_sort(material: &mut Material, written: Option<Sort>) {
    let (sort, reason) = match written {
        Some(sort) => (sort, material.sort_reason),
        None if material.polygon_offset.is_some() => (Sort::DECAL, Reason::PolygonOffset),
        None if material.coverage == Coverage::Translucent => (Sort::MEDIUM, Reason::Coverage),
        None => (Sort::OPAQUE, Reason::Coverage),
    };
    material.sort = sort;
    material.sort_reason = reason;
    if sort == Sort::SUBVIEW || material.stages.iter().any(|stage| stage.subview.is_some()) {
        material.flags |= Flags::SUBVIEW;
    }
}

/// A material that reads the picture is drawn after it. This comes too late to change whether the
/// material casts shadows.
fn settle_post_process(material: &mut Material) {
    let keeps_sort =
        material.sort == Sort::PORTAL_SKY || material.flags.contains(Flags::NEED_CURRENT_RENDER);
    let reads_picture = |stage: &Stage| stage.images().any(ImageRef::is_current_render);
    if !keeps_sort && material.stages.iter().any(reads_picture) {
        material.sort = Sort::POST_PROCESS;
        material.sort_reason = Reason::CurrentRender;
        material.coverage = Coverage::Translucent;
        material.coverage_reason = Reason::CurrentRender;
    }
}

fn settle_depth(material: &mut Material) {
    let is_post_process = material.sort == Sort::POST_PROCESS;
    let is_in_depth_pass = !is_post_process && material.coverage != Coverage::Translucent;
    for stage in &mut material.stages {
        stage.depth_write &= is_post_process;
        if is_in_depth_pass && !stage.ignore_alpha_test {
            stage.depth_test = DepthTest::Equal;
        } else if stage.depth_test != DepthTest::Always {
            stage.depth_test = DepthTest::LessEqual;
        }
    }
}

/// Whether marks stick to a material that has no `forceOverlays`.
fn takes_overlays(material: &Material) -> bool {
    !material.flags.contains(Flags::NO_OVERLAYS)
        && !material.surface_flags.contains(SurfaceFlags::NO_IMPACT)
        && material.coverage == Coverage::Opaque
        && material.is_drawn()
}

impl Lowering<'_> {
    /// Adds the implicit stages of a lit material, and puts all stages in the engine's order.
    fn order_stages(&mut self) {
        let Some(first_lit) = self.stages.iter().find(|stage| stage.is_lit()) else {
            return;
        };
        let cause = first_lit.span;
        let rules = self.tree.dialect.rules();
        if rules.has_frob_highlight {
            self.add_implicit_highlight(cause);
        }
        match rules.stage_groups {
            StageGroups::AtBump => {
                add_implicit_stages(&mut self.stages, cause);
                group_at_bumps(&mut self.stages);
            }
            StageGroups::AtRepeat => {
                let written = std::mem::take(&mut self.stages);
                self.stages = group_at_repeats(written, &self.separators);
            }
        }
    }

    pub fn finish(mut self) -> Material {
        self.order_stages();
        let mut material = self.material;
        material.stages = self.stages.into();
        material.program = self.builder.program();
        settle_cull(&mut material);
        settle_coverage(&mut material, self.coverage);
        settle_sort(&mut material, self.sort);
        settle_post_process(&mut material);
        settle_depth(&mut material);
        let has_overlays = self.force_overlays || takes_overlays(&material);
        material.flags.set(Flags::NO_OVERLAYS, !has_overlays);
        material
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::material::testing::{compiled, images};

    #[test]
    fn a_lit_material_gets_the_stages_that_it_lacks() {
        assert_eq!(images(&compiled("diffusemap d")), ["_flat", "d"]);
        assert_eq!(images(&compiled("bumpmap n")), ["n", "_white"]);
        assert_eq!(images(&compiled("specularmap s")), ["_flat", "s"]);
    }

    #[test]
    fn bumps_start_groups_only_if_the_first_stage_is_one() {
        let grouped = compiled("bumpmap n diffusemap d bumpmap o diffusemap e");
        assert_eq!(images(&grouped), ["n", "d", "o", "e"]);
        let merged = compiled("diffusemap d bumpmap n diffusemap e bumpmap o");
        assert_eq!(images(&merged), ["n", "o", "d", "e"]);
    }

    #[test]
    fn the_first_stage_decides_the_coverage() {
        let coverage = |body| compiled(body).coverage;
        assert_eq!(coverage("{ blend add } { }"), Coverage::Translucent);
        assert_eq!(coverage("{ } { blend add }"), Coverage::Opaque);
        assert_eq!(coverage("{ blend add } bumpmap n"), Coverage::Opaque);
    }

    #[test]
    fn reading_the_picture_makes_a_post_process_that_still_casts_shadows() {
        let material = compiled("sort decal { map _currentRender }");
        assert_eq!(material.sort, Sort::POST_PROCESS);
        assert_eq!(material.coverage, Coverage::Translucent);
        assert!(material.casts_shadows() && material.stages[0].depth_write);
    }
}
