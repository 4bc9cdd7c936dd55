//! Lights: which triangles they reach, their shadows, and the draws of the game's interaction program.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::Show;
use super::draw::{Layer, Pass, Picture, Scope, State, Stencil, Step, Uniform};
use super::light::{Light, LightShape, sides};
use super::plan::Planner;
use super::programs::Fixed;
use super::stages::fragment_env;
use super::surface::{Feed, Placed, clamped_color, enabled, texture_matrix, tint};
use crate::arb::Program;
use crate::arb::engine::VertexFeed;
use crate::expr::Registers;
use crate::image::BuiltinImage;
use crate::library::LoadedStage;
use crate::material::{
    Blend, Channels, Coverage, Cull, DepthTest, Flags, LightKinds, Lighting, Material, Stage,
    VertexColor,
};
use crate::mesh::PlaneSide;
use crate::shader::PerStage;

/// A light in one view.
pub(super) struct Shining<'a> {
    pub light: &'a Light,
    pub material: &'a Material,
    pub registers: Registers,
    /// S, T, Q and F, in the world.
    pub planes: [Vec4; 4],
    pub falloff: Picture,
    source: Vec3,
}

impl<'a> Shining<'a> {
    pub fn stages(&self) -> impl Iterator<Item = (usize, &'a Stage, &'a LoadedStage)> {
        enabled(&self.light.material.material, &self.registers)
    }

    /// S, T, Q and F in a surface's space, with a stage's texture matrix applied.
    pub fn planes_for(&self, stage: &Stage, surface: &Placed<'_>) -> [Uniform; 4] {
        let [s, t, q, f] = self.planes;
        let [moved_s, moved_t] =
            texture_matrix(stage, &self.registers).map(|row| row.x * s + row.y * t + row.w * q);
        let is_box = matches!(self.light.shape, LightShape::Point { .. });
        let [s, t, q, f] =
            [moved_s, moved_t, q, f].map(|plane| Uniform::own(surface.at.plane(plane)));
        [s, t, if is_box { Uniform::fixed(Vec4::W) } else { q }, f]
    }
}

/// A surface that a light reaches, and the indices of the triangles that it does if not all.
pub(super) type Reached = (usize, Option<Range<u32>>);

/// A stage that an interaction holds.
#[derive(Clone)]
struct Held {
    picture: Picture,
    matrix: [Uniform; 2],
    color: Vec4,
}

impl Held {
    fn solid(color: [u8; 4]) -> Self {
        Self {
            picture: Picture::Solid(color),
            matrix: [Vec4::X, Vec4::Y].map(Uniform::fixed),
            color: Vec4::ONE,
        }
    }
}

/// The bump, diffuse and specular stages of one draw, and its vertex colour mode.
type Interaction = ([Option<Held>; 3], Option<VertexColor>);

impl<'a> Planner<'a> {
    pub fn shining(&self, light: &'a Light) -> Shining<'a> {
        let material = &*light.material.material.material;
        let falloff = Picture::of(match light.shape {
            LightShape::Point { .. } => &light.material.point_falloff,
            LightShape::Projected { .. } => &light.material.projected_falloff,
        });
        let registers = self
            .eye
            .evaluate(self.frame, material, light.parms, &light.transform);
        Shining {
            light,
            material,
            registers,
            planes: light.planes(),
            falloff,
            source: light.source(),
        }
    }

    /// The sides of a light's volume that cut a surface's box, or `None` if the box is outside.
    fn cutting_sides(
        light: &Shining<'_>,
        surface: &Placed<'_>,
    ) -> Option<smallvec::SmallVec<[Vec4; 6]>> {
        let tested = sides(light.planes)
            .map(|side| surface.at.plane(side))
            .map(|side| (side, surface.mesh.bounds().side_of(side)));
        let meets = light.material.spectrum == surface.material.spectrum
            && !tested.iter().any(|(_, side)| *side == PlaneSide::Back);
        meets.then(|| {
            tested
                .iter()
                .filter(|(_, side)| *side == PlaneSide::Crossing)
                .map(|(side, _)| *side)
                .collect()
        })
    }

    /// The lit surfaces with triangles that touch a light's volume and, unless that is waived, face it.
    pub fn reached(&mut self, light: &Shining<'_>) -> Vec<Reached> {
        let mut reached = Vec::new();
        for (index, surface) in self
            .surfaces
            .iter()
            .enumerate()
            .filter(|(_, surface)| surface.material.is_lit())
        {
            let Some(cutting) = Self::cutting_sides(light, surface) else {
                continue;
            };
            let lights_backs = !light.material.light.is_empty()
                || surface
                    .material
                    .flags
                    .intersects(Flags::NO_SHADOWS | Flags::NO_SELF_SHADOW);
            let (mesh, start) = (&surface.mesh, self.indices.len());
            let [source, eye] = [
                surface.at.to_object.transform_point3(light.source),
                surface.at.eye,
            ]
            .map(|point| point.extend(1.0));
            let mut misses_visible = false;
            for (&triangle, plane) in mesh
                .triangles()
                .iter()
                .zip(mesh.planes())
                .filter(|_| !lights_backs || !cutting.is_empty())
            {
                let is_outside = |side: &Vec4| {
                    mesh.corners(triangle)
                        .iter()
                        .all(|corner| side.dot(corner.extend(1.0)) < 0.0)
                };
                if (lights_backs || plane.dot(source) >= 0.0) && !cutting.iter().any(is_outside) {
                    self.indices.extend(triangle);
                } else {
                    misses_visible |= plane.dot(eye) >= 0.0;
                }
            }
            // Triangles that face away from the eye are culled anyway, so leaving them in is the same.
            if !misses_visible {
                self.indices.truncate(start);
                reached.push((index, None));
            } else if self.indices.len() > start {
                reached.push((index, Some(self.indices_since(start))));
            }
        }
        reached
    }

    /// Walks a surface's stages as the engine does, holding a bump, a diffuse and a specular.
    fn interactions_of(&self, surface: &Placed<'_>) -> Vec<Interaction> {
        let (mut all, mut held): (_, Interaction) = (Vec::new(), Default::default());
        for (index, stage, loaded) in surface.enabled() {
            let slot = match stage.lighting {
                Lighting::Bump => 0,
                Lighting::Diffuse if !surface.is_hidden(index) => 1,
                Lighting::Specular if !surface.is_hidden(index) => 2,
                _ => continue,
            };
            if slot == 0 || held.0[slot].is_some() {
                all.push(held.clone());
            }
            let picture = if surface.is_hidden(index) {
                Picture::of(BuiltinImage::Flat.texture())
            } else {
                self.picture(Some((surface, index)), stage, loaded)
            };
            if slot == 0 {
                held.0 = Default::default()
            } else {
                held.1 = stage.vertex_color
            }
            held.0[slot] = Some(Held {
                picture,
                matrix: surface.matrix(index, stage),
                color: clamped_color(stage, &surface.registers),
            });
        }
        // A bump stage shown on its own needs something to light.
        let is_alone = |(index, stage, _): (usize, &Stage, _)| {
            (stage.lighting == Lighting::Bump) != surface.is_hidden(index)
        };
        if !surface.surface.hidden_stages.is_empty() && surface.enabled().all(is_alone) {
            held.0[1] = Some(Held::solid([255; 4]));
        }
        all.push(held);
        all
    }

    fn interaction(
        &self,
        programs: &PerStage<Arc<Program>>,
        light: &Shining<'_>,
        (stage, image): (&Stage, Picture),
        surface: &Placed<'_>,
        ([bump, diffuse, specular], mode): &Interaction,
    ) -> Option<Layer> {
        let (bump, black) = (bump.as_ref()?, Held::solid([0, 0, 0, 255]));
        let is_ambient = light.material.light.contains(LightKinds::AMBIENT);
        let diffuse = diffuse
            .as_ref()
            .filter(|_| self.frame.show != Show::Specular);
        let specular = specular
            .as_ref()
            .filter(|_| !is_ambient && self.frame.show != Show::Diffuse);
        let strength = Vec4::from(light.registers.all(stage.color)) * Vec4::new(2.0, 2.0, 2.0, 1.0);
        if ![diffuse, specular]
            .iter()
            .flatten()
            .any(|held| (held.color * strength).truncate().max_element() > 0.0)
        {
            return None;
        }
        let [diffuse, specular] = [diffuse, specular].map(|held| held.unwrap_or(&black));
        let mut env = [Uniform::ZERO; 18];
        env[4] = Uniform::own(
            surface
                .at
                .to_object
                .transform_point3(light.source)
                .extend(0.0),
        );
        env[5] = Uniform::new(surface.at.eye.extend(1.0), Scope::Surface);
        env[6..10].copy_from_slice(&light.planes_for(stage, surface));
        env[10..16].copy_from_slice([bump.matrix, diffuse.matrix, specular.matrix].as_flattened());
        env[16..].copy_from_slice(&tint(*mode).map(Uniform::fixed));
        let colors = fragment_env(
            Uniform::own(diffuse.color * strength),
            Uniform::own(specular.color * strength),
        );
        let [directions, table] = [
            if is_ambient {
                BuiltinImage::Ambient
            } else {
                BuiltinImage::NormalCubeMap
            },
            BuiltinImage::SpecularTable,
        ]
        .map(|image| Picture::of(image.texture()));
        let pictures = [
            directions,
            bump.picture.clone(),
            light.falloff.clone(),
            image,
            diffuse.picture.clone(),
            specular.picture.clone(),
            table,
        ];
        let layer = surface.at.layer(
            [&programs.vertex, &programs.fragment],
            &Feed {
                env: [&env, &colors],
                pictures: &pictures,
                ..Feed::default()
            },
        );
        Some(Layer {
            fed: VertexFeed::Interaction,
            blend: Blend::ADD,
            ..layer
        })
    }

    fn illuminate(&mut self, light: &Shining<'_>, (index, indices): &Reached, stencil: Stencil) {
        let (surface, Some(programs)) = (&self.surfaces[*index], &light.light.material.interaction)
        else {
            return;
        };
        let interactions = self.interactions_of(surface);
        for (_, stage, loaded) in light.stages() {
            for interaction in &interactions {
                let Some(layer) = self.interaction(
                    programs,
                    light,
                    (stage, self.picture(None, stage, loaded)),
                    surface,
                    interaction,
                ) else {
                    continue;
                };
                let draw = self.draw(Pass::Light, Some(*index), &surface.mesh, layer);
                let depth_test = if surface.material.coverage == Coverage::Translucent {
                    DepthTest::LessEqual
                } else {
                    DepthTest::Equal
                };
                (draw.indices, draw.state) = (
                    indices.clone(),
                    State {
                        depth_test,
                        stencil,
                        ..draw.state
                    },
                );
            }
        }
    }

    /// Counts the volumes of the casters with or without `noSelfShadow`. Returns whether any is counted by now.
    fn shadows(&mut self, light: &Shining<'_>, no_self_shadow: bool, mut counted: bool) -> bool {
        let casts = |material: &Material| {
            material.casts_shadows()
                && material.flags.contains(Flags::NO_SELF_SHADOW) == no_self_shadow
        };
        for (index, surface) in self.surfaces.iter().enumerate().filter(|(_, surface)| {
            casts(surface.material) && Self::cutting_sides(light, surface).is_some()
        }) {
            let (source, start) = (
                surface.at.to_object.transform_point3(light.source),
                self.indices.len(),
            );
            let volume = surface.mesh.shadow_volume(source, self.indices);
            let indices = self.indices_since(start);
            if indices.is_empty() {
                continue;
            }
            if !std::mem::replace(&mut counted, true) {
                self.steps.push(Step::ClearStencil);
            }
            let layer = surface.at.fixed(
                (Fixed::Extrude, &[Uniform::own(source.extend(0.0))]),
                (Fixed::Color, &[]),
                &[],
            );
            let draw = self.draw(
                Pass::Light,
                Some(index),
                volume,
                layer.blended(Blend::REPLACE, Channels::all()),
            );
            draw.state = State {
                depth_test: DepthTest::LessEqual,
                cull: Cull::TwoSided,
                stencil: Stencil::Count,
                ..draw.state
            };
            (draw.indices, draw.depth_offset) = (Some(indices), 1.0);
        }
        counted
    }

    pub fn light(&mut self, light: &'a Light) {
        let light = self.shining(light);
        let reached = self.reached(&light);
        // Surfaces with `noSelfShadow` are lit before such casters are counted, and translucent ones last.
        let turn = |material: &Material| {
            if material.coverage == Coverage::Translucent {
                2
            } else {
                u8::from(!material.flags.contains(Flags::NO_SELF_SHADOW))
            }
        };
        let surfaces = self.surfaces;
        let casts = self.stencil
            && light.light.shadows
            && light.material.light_casts_shadows()
            && reached
                .iter()
                .any(|(index, _)| turn(surfaces[*index].material) < 2);
        let mut counted = false;
        for now in 0..3 {
            counted = now < 2 && casts && self.shadows(&light, now == 1, counted);
            for reached in reached
                .iter()
                .filter(|(index, _)| turn(surfaces[*index].material) == now)
            {
                self.illuminate(
                    &light,
                    reached,
                    if counted {
                        Stencil::Outside
                    } else {
                        Stencil::Ignore
                    },
                );
            }
        }
    }
}
