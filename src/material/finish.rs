//! What the engine settles after a material's closing brace, in the engine's order.

use super::lower::Lowering;
use super::{
    Contents, Coverage, Cull, DepthTest, Flags, ImageRef, Lighting, Material, Reason, Sort, Stage,
    SurfaceFlags, TexGen,
};
use crate::diagnostic::Span;
use crate::dialect::StageGroups;
use crate::expr::Input;
use crate::limits;

fn implicit(lighting: Lighting, span: Span) -> Stage {
    let image = ImageRef::named(if lighting == Lighting::Bump {
        "_flat"
    } else {
        "_white"
    });
    Stage {
        lighting,
        image: Some(image),
        implicit: true,
        depth_write: true,
        ..Stage::new(span)
    }
}

fn has(stages: &[Stage], lighting: Lighting) -> bool {
    stages.iter().any(|stage| stage.lighting == lighting)
}

impl Lowering<'_> {
    /// Adds the implicit stages, and puts all stages in the engine's order.
    fn group_at_bumps(&mut self, lit: Span) {
        let stages = &mut self.stages;
        if stages.len() < limits::STAGES {
            if !has(stages, Lighting::Bump) {
                stages.push(implicit(Lighting::Bump, lit));
            }
            let reflects = stages
                .iter()
                .any(|stage| stage.texgen == Some(TexGen::Reflect));
            if !has(stages, Lighting::Diffuse) && !has(stages, Lighting::Specular) && !reflects {
                stages.push(implicit(Lighting::Diffuse, lit));
            }
        }
        let grouped = stages
            .first()
            .is_some_and(|stage| stage.lighting == Lighting::Bump);
        for group in stages.chunk_by_mut(|_, next| !grouped || next.lighting != Lighting::Bump) {
            group.sort_by_key(|stage| stage.lighting);
        }
    }

    /// Adds the usual highlight to a material that has none of its own.
    fn add_implicit_highlight(&mut self, lit: Span) {
        let conditions = self.stages.iter().map(|stage| stage.condition);
        if !self
            .builder
            .program()
            .inputs_of(conditions)
            .contains(Input::parm(11))
        {
            let diffuse = self
                .stages
                .iter()
                .rfind(|stage| stage.lighting == Lighting::Diffuse)
                .and_then(|stage| stage.image.clone());
            self.add_frob_stages(diffuse, [0.15; 3], [0.4; 3], lit);
        }
    }

    /// Starts a group where a kind of lit stage repeats, and puts unlit stages last.
    fn group_at_repeats(&mut self, lit: Span) {
        let (mut groups, mut unlit): (Vec<Vec<Stage>>, _) = (vec![Vec::new()], Vec::new());
        for (index, stage) in std::mem::take(&mut self.stages).into_iter().enumerate() {
            let repeats = stage.is_lit()
                && groups
                    .last()
                    .is_some_and(|group| has(group, stage.lighting));
            if self.separators.contains(&index) || (repeats && self.separators.is_empty()) {
                groups.push(Vec::new());
            }
            groups
                .last_mut()
                .filter(|_| stage.is_lit())
                .unwrap_or(&mut unlit)
                .push(stage);
        }
        for mut group in groups.into_iter().filter(|group| !group.is_empty()) {
            group.extend((!has(&group, Lighting::Bump)).then(|| implicit(Lighting::Bump, lit)));
            group.sort_by_key(|stage| stage.lighting);
            self.stages.append(&mut group);
        }
        self.stages.append(&mut unlit);
    }

    pub fn finish(mut self) -> Material {
        let lit = self
            .stages
            .iter()
            .find(|stage| stage.is_lit())
            .map(|stage| stage.span);
        if let Some(lit) = lit {
            let rules = self.tree.dialect.rules();
            if rules.has_frob_highlight {
                self.add_implicit_highlight(lit);
            }
            match rules.stage_groups {
                StageGroups::AtBump => self.group_at_bumps(lit),
                StageGroups::AtRepeat => self.group_at_repeats(lit),
            }
        }
        let Self {
            mut material,
            mut stages,
            builder,
            coverage,
            sort,
            force_overlays,
            ..
        } = self;

        if material.cull == Cull::TwoSided
            && stages
                .iter()
                .any(|stage| stage.is_lit() || stage.texgen.is_some())
        {
            material.cull = Cull::FrontSided;
            material.flags |= Flags::DUPLICATE_BACK_SIDES;
        }
        if sort == Some(Sort::SUBVIEW) || stages.iter().any(|stage| stage.subview.is_some()) {
            material.flags |= Flags::SUBVIEW;
        }
        (material.coverage, material.coverage_reason) = match (coverage, stages.first()) {
            (Some(coverage), _) => (coverage, material.coverage_reason),
            (None, None) => (Coverage::Translucent, Reason::NoStages),
            (None, Some(_)) if lit.is_some() => (Coverage::Opaque, Reason::Lit),
            (None, Some(first)) if first.blend.reads_destination() => {
                (Coverage::Translucent, Reason::FirstBlend)
            }
            (None, Some(_)) => (Coverage::Opaque, Reason::FirstBlend),
        };
        if material.coverage == Coverage::Translucent {
            material.flags |= Flags::NO_SHADOWS;
        } else {
            material.contents |= Contents::OPAQUE;
        }
        (material.sort, material.sort_reason) = match sort {
            Some(sort) => (sort, material.sort_reason),
            None if material.polygon_offset.is_some() => (Sort::DECAL, Reason::PolygonOffset),
            None if material.coverage == Coverage::Translucent => (Sort::MEDIUM, Reason::Coverage),
            None => (Sort::OPAQUE, Reason::Coverage),
        };
        let keeps_sort = material.sort == Sort::PORTAL_SKY
            || material.flags.contains(Flags::NEED_CURRENT_RENDER);
        if !keeps_sort
            && stages
                .iter()
                .any(|stage| stage.images().any(ImageRef::is_current_render))
        {
            (material.sort, material.sort_reason) = (Sort::POST_PROCESS, Reason::CurrentRender);
            (material.coverage, material.coverage_reason) =
                (Coverage::Translucent, Reason::CurrentRender);
        }
        for stage in &mut stages {
            let is_post_process = material.sort == Sort::POST_PROCESS;
            stage.depth_write &= is_post_process;
            stage.depth_test = match stage.depth_test {
                _ if !is_post_process
                    && material.coverage != Coverage::Translucent
                    && !stage.ignore_alpha_test =>
                {
                    DepthTest::Equal
                }
                DepthTest::Always => DepthTest::Always,
                _ => DepthTest::LessEqual,
            };
        }
        material.stages = stages.into();
        let takes_no_marks = material.flags.contains(Flags::NO_OVERLAYS)
            || material.surface_flags.contains(SurfaceFlags::NO_IMPACT)
            || material.coverage != Coverage::Opaque
            || !material.is_drawn();
        material
            .flags
            .set(Flags::NO_OVERLAYS, takes_no_marks && !force_overlays);
        material.program = builder.program();
        material
    }
}
