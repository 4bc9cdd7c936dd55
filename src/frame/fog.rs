//! Fog lights and blend lights, which are drawn over the finished stages.

use std::sync::Arc;

use glam::{Mat4, Vec4};

use super::draw::{Pass, Picture, Uniform};
use super::interactions::{Reached, Shining};
use super::light::{Light, inside_faces};
use super::plan::Planner;
use super::programs::Fixed;
use super::surface::{Placement, clamped_color};
use crate::image::BuiltinImage;
use crate::material::{Blend, Channels, Coverage, DepthTest, Flags, LightKinds};

impl<'a> Planner<'a> {
    pub fn fog_or_blend(&mut self, light: &'a Light) {
        let light = self.shining(light);
        let mut reached = self.reached(&light);
        reached
            .retain(|(index, _)| self.surfaces[*index].material.coverage != Coverage::Translucent);
        if light.material.light.contains(LightKinds::FOG) {
            self.fog(&light, &reached)
        } else {
            self.blend(&light, &reached)
        }
    }

    fn blend(&mut self, light: &Shining<'_>, reached: &[Reached]) {
        let surfaces = self.surfaces;
        // The engine keeps `noSelfShadow` surfaces in a list of their own, and gives up if the other is empty.
        if light.light.shadows
            && reached.iter().all(|(index, _)| {
                surfaces[*index]
                    .material
                    .flags
                    .contains(Flags::NO_SELF_SHADOW)
            })
        {
            return;
        }
        for (_, stage, loaded) in light.stages() {
            let (pictures, color) = (
                [self.picture(None, stage, loaded), light.falloff.clone()],
                [Uniform::own(clamped_color(stage, &light.registers))],
            );
            for (index, indices) in reached {
                let surface = &surfaces[*index];
                let layer = surface.at.fixed(
                    (Fixed::Planes, &light.planes_for(stage, surface)),
                    (Fixed::TwoImages, &color),
                    &pictures,
                );
                self.draw(
                    Pass::Late,
                    Some(*index),
                    &surface.mesh,
                    layer.blended(stage.blend, stage.masked),
                )
                .indices = indices.clone();
            }
        }
    }

    fn fog(&mut self, light: &Shining<'_>, reached: &[Reached]) {
        let Some(stage) = light.material.stages.first() else {
            return;
        };
        let distance = Some(light.registers.get(stage.color[3]))
            .filter(|&alpha| alpha > 1.0)
            .unwrap_or(500.0);
        let depth = Vec4::W * 0.5 - self.eye.view.row(2) / (2.0 * distance);
        // The second table darkens by how far the eye and the point are below the top of the volume.
        let top = light.planes[3] - Vec4::W;
        let height = top / top.truncate().length() / 1000.0 + Vec4::W * (65.0 / 128.0);
        let eye_height = Vec4::W * height.dot(self.eye.position.extend(1.0));
        let (pictures, color) = (
            [BuiltinImage::Fog, BuiltinImage::FogEnter].map(|image| Picture::of(image.texture())),
            [Uniform::own(
                clamped_color(stage, &light.registers).with_w(1.0),
            )],
        );
        let layer = |at: &Placement| {
            let planes = [
                Uniform::own(at.plane(depth)),
                Uniform::fixed(Vec4::W * 0.5),
                Uniform::fixed(Vec4::W),
                Uniform::own(eye_height),
                Uniform::own(at.plane(height)),
            ];
            at.fixed(
                (Fixed::Planes, &planes),
                (Fixed::TwoImages, &color),
                &pictures,
            )
            .blended(Blend::ALPHA, Channels::empty())
        };
        for (index, indices) in reached {
            let surface = &self.surfaces[*index];
            self.draw(Pass::Late, Some(*index), &surface.mesh, layer(&surface.at))
                .indices = indices.clone();
        }
        let background = layer(&Placement::new(&self.eye, Mat4::IDENTITY));
        self.draw(
            Pass::Late,
            None,
            &Arc::new(inside_faces(light.planes)),
            background,
        )
        .state
        .depth_test = DepthTest::LessEqual;
    }
}
