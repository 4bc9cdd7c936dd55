//! Debug views, and the last touches to a picture: gamma and brightness.

use glam::{Mat4, Vec4};

use super::Show;
use super::draw::{Pass, Picture, State, Stencil, Step, Uniform};
use super::plan::Planner;
use super::programs::Fixed;
use super::surface::{Feed, Placement};
use crate::image::BuiltinImage;
use crate::material::{Blend, Channels, Cull, DepthTest, Lighting};
use crate::mesh::{Shape, edges};

impl Planner<'_> {
    /// Draws a surface in the colours of its normals or tangents.
    pub fn show_directions(&mut self, index: usize) {
        let surface = &self.surfaces[index];
        let bump = surface.enabled().find(|&(number, stage, _)| {
            stage.lighting == Lighting::Bump && !surface.is_hidden(number)
        });
        let (matrix, picture) = bump.map_or(
            (
                [Uniform::ZERO; 2],
                Picture::of(BuiltinImage::Flat.texture()),
            ),
            |(number, stage, loaded)| {
                (
                    surface.matrix(number, stage),
                    self.picture(Some((surface, number)), stage, loaded),
                )
            },
        );
        let pick = if self.frame.show == Show::Normals {
            [Vec4::ONE, Vec4::ZERO]
        } else {
            [Vec4::ZERO, Vec4::X]
        }
        .map(Uniform::fixed);
        let feed = Feed {
            env: [&self.stage_env(surface).0, &[]],
            local: [&matrix, &pick],
            pictures: &[picture],
        };
        let layer = surface.at.layer(
            [Fixed::TangentFrame.program(), Fixed::Direction.program()],
            &feed,
        );
        let draw = self.draw(Pass::Late, Some(index), &surface.deformed, layer);
        draw.state = State {
            depth_test: DepthTest::LessEqual,
            depth_write: true,
            ..draw.state
        };
    }

    /// Makes every draw add a little warmth, so that one pass is dark red and ten are near white.
    fn show_overdraw(&mut self) {
        let world = Placement::new(&self.eye, Mat4::IDENTITY);
        self.steps.retain_mut(|step| {
            let Step::Draw(draw) = step else { return false };
            let at = draw
                .surface
                .map_or(&world, |index| &self.surfaces[index].at);
            let is_shadow =
                std::mem::replace(&mut draw.state.stencil, Stencil::Ignore) == Stencil::Count;
            let (color, blend) = if draw.pass == Pass::Depth {
                (Vec4::W, Blend::REPLACE)
            } else {
                (Vec4::new(0.2, 0.09, 0.04, 0.0), Blend::ADD)
            };
            draw.layers = [at.color(color).blended(blend, Channels::empty())].into();
            !is_shadow
        });
    }

    fn show_edges(&mut self, index: usize) {
        let (surface, start) = (&self.surfaces[index], self.indices.len());
        self.indices.extend(
            surface
                .deformed
                .triangles()
                .iter()
                .copied()
                .flat_map(edges)
                .flatten(),
        );
        let (indices, layer) = (
            self.indices_since(start),
            surface.at.color(Vec4::new(0.4, 1.0, 0.8, 0.6)),
        );
        let draw = self.draw(
            Pass::Late,
            Some(index),
            &surface.deformed,
            layer.blended(Blend::ALPHA, Channels::ALPHA),
        );
        draw.state = State {
            depth_test: DepthTest::LessEqual,
            cull: Cull::TwoSided,
            lines: true,
            ..draw.state
        };
        (draw.indices, draw.depth_offset) = (Some(indices), -3000.0);
    }

    pub fn finish_picture(&mut self) {
        match self.frame.show {
            Show::Overdraw => self.show_overdraw(),
            Show::Wireframe => (0..self.surfaces.len()).for_each(|index| self.show_edges(index)),
            _ => {}
        }
        if (self.frame.gamma, self.frame.brightness) != (1.0, 1.0) {
            self.copy_picture();
            let locals = [
                self.eye.pixel_to_copy().extend(0.0).extend(0.0),
                Vec4::new(self.frame.brightness, 1.0 / self.frame.gamma, 0.0, 0.0),
            ]
            .map(Uniform::own);
            let layer = Placement::new(&self.eye, Mat4::IDENTITY).fixed(
                (Fixed::FullScreen, &[]),
                (Fixed::Gamma, &locals),
                &[Picture::Copy],
            );
            let draw = self.draw(Pass::Late, None, &Shape::Quad.mesh(), layer);
            draw.state = State {
                depth_test: DepthTest::Always,
                cull: Cull::TwoSided,
                ..draw.state
            };
        }
    }
}
