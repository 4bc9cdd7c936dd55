//! The depth pass, and the stages that are not lit.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::draw::{Layer, Pass, Picture, Scope, State, Uniform};
use super::plan::Planner;
use super::programs::Fixed;
use super::surface::{Feed, Placed, clamped_color, tint};
use crate::arb::engine::VertexFeed;
use crate::image::{BuiltinImage, Texture};
use crate::library::{LoadedStage, StageDrawing};
use crate::material::{
    AlphaFunc, Blend, Channels, Coverage, DepthTest, Flags, ImageRef, Lighting, Stage, StageSource,
    TexGen,
};
use crate::video::sound_display;

/// The depth offset of a stage, or of its material.
fn depth_offset(surface: &Placed<'_>, stage: Option<&Stage>) -> f32 {
    let own = stage
        .filter(|stage| stage.program.is_none())
        .map(|stage| stage.polygon_offset)
        .filter(|&offset| offset != 0.0);
    -600.0 * own.or(surface.material.polygon_offset).unwrap_or(0.0)
}

/// The rows that turn a wobbling sky.
fn wobble([degrees, wobbles, turns]: [f32; 3], time: f32) -> [Vec3; 3] {
    let (tilt, round, spin) = (
        degrees.to_radians().sin_cos(),
        TAU * wobbles * time / 60.0,
        (TAU * turns * time / 60.0).sin_cos(),
    );
    let z = Vec3::new(round.cos() * tilt.0, round.sin() * tilt.0, tilt.1);
    let y = Vec3::new(
        -(2.0 * round).sin() * tilt.0,
        0.0,
        -round.sin() * tilt.0 * tilt.0,
    );
    let y = y
        .with_y((1.0 - y.length_squared()).max(0.0).sqrt())
        .reject_from_normalized(z)
        .normalize_or_zero();
    let x = y.cross(z);
    [x * spin.1 + y * spin.0, y * spin.1 - x * spin.0, z]
}

/// The least and greatest `255 · alpha` that pass a test, which the engine makes on bytes rounded half to even.
fn alpha_bounds(threshold: f32, function: AlphaFunc) -> [f32; 4] {
    let byte = (threshold.clamp(0.0, 1.0) * 255.0).round_ties_even();
    let (below, above) = (byte - 0.5, byte + 0.5);
    let (low, high) = if byte % 2.0 == 0.0 {
        (below, above)
    } else {
        (below.next_up(), above.next_down())
    };
    match function {
        AlphaFunc::Greater => [high.next_up(), 256.0, 0.0, 0.0],
        AlphaFunc::Less => [-1.0, low.next_down(), 0.0, 0.0],
        AlphaFunc::Equal => [low, high, 0.0, 0.0],
    }
}

impl Planner<'_> {
    /// An image by its name: two of the built-in ones stand for pictures that this frame draws.
    fn named_picture(
        &self,
        surface: Option<&Placed<'_>>,
        image: &ImageRef,
        texture: &Arc<Texture>,
    ) -> Picture {
        match surface.and_then(|surface| surface.subviews.last()) {
            _ if self.has_copy && image.is_current_render() => Picture::Copy,
            Some(&(_, view)) if image.name.eq_ignore_ascii_case("_scratch") => Picture::View(view),
            _ => Picture::of(texture),
        }
    }

    /// What a stage shows: its subview, video, sound display or image.
    pub fn picture(
        &self,
        surface: Option<(&Placed<'_>, usize)>,
        stage: &Stage,
        loaded: &LoadedStage,
    ) -> Picture {
        let subview = surface.and_then(|(surface, index)| {
            surface.subviews.iter().find(|(stage, _)| *stage == index)
        });
        let picture = match (subview, stage.source.as_deref()) {
            (Some(&(_, view)), _) => Some(Picture::View(view)),
            (_, Some(&StageSource::Video { looping, .. })) => loaded
                .video
                .as_ref()
                .and_then(|video| video.at(self.frame.time, looping))
                .map(Picture::Texture),
            (_, Some(&StageSource::Sound { waveform })) => Some(Picture::Texture(Arc::new(
                sound_display(waveform, self.frame.sound, self.frame.time),
            ))),
            _ => stage
                .image
                .as_ref()
                .zip(loaded.texture.as_ref())
                .map(|(image, texture)| {
                    self.named_picture(surface.map(|(surface, _)| surface), image, texture)
                }),
        };
        picture.unwrap_or(Picture::UNBOUND)
    }

    /// A stage's image at its coordinates. With `cut`, only its alpha counts, and is tested against those bounds.
    fn textured(
        &self,
        surface: &Placed<'_>,
        index: usize,
        stage: &Stage,
        loaded: &LoadedStage,
        cut: Option<[f32; 4]>,
    ) -> Layer {
        let [s, t] = surface.matrix(index, stage);
        // Inverting the vertex colour leaves its alpha as it is.
        let (colors, alpha) = (
            tint(stage.vertex_color),
            tint(
                stage
                    .vertex_color
                    .map(|_| crate::material::VertexColor::Modulate),
            ),
        );
        let [scale, add] = [0, 1].map(|which| Uniform::fixed(colors[which].with_w(alpha[which].w)));
        let clip = self
            .eye
            .clip
            .filter(|_| cut.is_some())
            .map_or(Uniform::fixed(Vec4::W), |plane| {
                Uniform::own(surface.at.plane(plane))
            });
        let turn = match surface
            .material
            .wobble
            .filter(|_| stage.texgen == Some(TexGen::WobbleSky))
        {
            Some(values) => wobble(surface.registers.all(values), self.frame.time)
                .map(|row| Uniform::own(row.extend(0.0))),
            None => [Vec4::X, Vec4::Y, Vec4::Z].map(Uniform::fixed),
        };
        let locals = [
            s,
            t,
            scale,
            add,
            clip,
            Uniform::new(surface.at.eye.extend(1.0), Scope::Surface),
            turn[0],
            turn[1],
            turn[2],
        ];
        let vertex = match stage.texgen {
            Some(TexGen::Normal) => Fixed::NormalCoordinates,
            Some(TexGen::Skybox | TexGen::WobbleSky) => Fixed::SkyCoordinates,
            Some(TexGen::Screen | TexGen::Screen2) => Fixed::ScreenCoordinates,
            _ => Fixed::MeshCoordinates,
        };
        let picture = self.picture(Some((surface, index)), stage, loaded);
        let fragment = [[Fixed::Flat, Fixed::Cube], [Fixed::FlatCut, Fixed::CubeCut]]
            [usize::from(cut.is_some())][usize::from(picture.is_cube())];
        let constants = [
            Uniform::own(clamped_color(stage, &surface.registers)),
            Uniform::own(cut.unwrap_or_default()),
        ];
        surface
            .at
            .fixed((vertex, &locals), (fragment, &constants), &[picture])
    }

    pub fn depth(&mut self, index: usize) {
        let surface = &self.surfaces[index];
        if surface.material.coverage == Coverage::Translucent || surface.enabled().next().is_none()
        {
            return;
        }
        let cuts = surface.enabled().filter(|&(number, ..)| {
            surface.material.coverage == Coverage::Perforated && !surface.is_hidden(number)
        });
        let mut layers: smallvec::SmallVec<[_; 1]> = cuts
            .filter_map(|(number, stage, loaded)| {
                let bounds = stage.alpha_test.map(|test| {
                    alpha_bounds(surface.registers.get(test.threshold), test.function)
                })?;
                Some((
                    self.textured(surface, number, stage, loaded, Some(bounds)),
                    Some(stage),
                ))
            })
            .collect();
        if layers.is_empty() {
            let to_view = 1.0 / Vec2::from(self.eye.size.map(|side| side as f32));
            let layer = match surface.mirror {
                Some(view) => surface.at.fixed(
                    (Fixed::Position, &[]),
                    (
                        Fixed::Screen,
                        &[Uniform::own(to_view.extend(0.0).extend(0.0))],
                    ),
                    &[Picture::View(view)],
                ),
                None if surface.material.sort == crate::material::Sort::SUBVIEW => surface
                    .at
                    .color(Vec4::W)
                    .blended(Blend::REPLACE, Channels::all()),
                None => surface.at.color(Vec4::W),
            };
            layers.push((layer, None));
        }
        for (layer, stage) in layers {
            let draw = self.draw(Pass::Depth, Some(index), &surface.deformed, layer);
            draw.state = State {
                depth_test: DepthTest::LessEqual,
                depth_write: true,
                ..draw.state
            };
            draw.depth_offset = depth_offset(surface, stage);
        }
    }

    /// `program.env` of a program stage, for the vertex and then the fragment program.
    pub fn stage_env(&self, surface: &Placed<'_>) -> ([Uniform; 9], [Uniform; 22]) {
        let size = Vec2::from(self.eye.size.map(|side| side as f32));
        // An interaction gives the same numbers other meanings, so only the eye is shared with other layers.
        let [to_copy, to_screen] = [size * self.eye.pixel_to_copy(), 1.0 / size]
            .map(|scale| Uniform::own([scale.x, scale.y, 0.0, 1.0]));
        let [x, y, z] = [0, 1, 2].map(|row| Uniform::own(surface.at.to_world.row(row)));
        let (world_eye, eye, zero) = (
            Uniform::own(self.eye.position.extend(1.0)),
            Uniform::new(surface.at.eye.extend(1.0), Scope::Surface),
            Uniform::ZERO,
        );
        (
            [to_copy, world_eye, zero, zero, zero, eye, x, y, z],
            fragment_env(to_copy, to_screen),
        )
    }

    fn stage_layer(
        &self,
        surface: &Placed<'_>,
        index: usize,
        stage: &Stage,
        loaded: &LoadedStage,
    ) -> Option<Layer> {
        let color = Vec4::from(surface.registers.all(stage.color));
        let adds_nothing = (stage.blend == Blend::ADD && color.truncate().max_element() <= 0.0)
            || (stage.blend == Blend::ALPHA && color.w <= 0.0);
        let run =
            |crate::shader::PerStage { vertex, fragment }: &crate::shader::PerStage<Arc<_>>,
             local: [&[Uniform]; 2],
             pictures: &[Picture]| {
                let env = self.stage_env(surface);
                surface.at.layer(
                    [vertex, fragment],
                    &Feed {
                        env: [&env.0, &env.1],
                        local,
                        pictures,
                    },
                )
            };
        match (&loaded.drawing, stage.program.as_deref()) {
            (StageDrawing::Programs(programs), Some(program)) => {
                let [vertex, fragment] =
                    [&program.vertex_parms, &program.fragment_parms].map(|parms| {
                        parms
                            .iter()
                            .map(|&values| Uniform::own(surface.registers.all(values)))
                            .collect::<Vec<_>>()
                    });
                let picture = |(image, texture): (&Option<ImageRef>, &Option<Arc<Texture>>)| {
                    image
                        .as_ref()
                        .zip(texture.as_ref())
                        .map_or(Picture::UNBOUND, |(image, texture)| {
                            self.named_picture(Some(surface), image, texture)
                        })
                };
                Some(run(
                    programs,
                    [&vertex, &fragment],
                    &program
                        .fragment_maps
                        .iter()
                        .zip(&loaded.maps)
                        .map(picture)
                        .collect::<Vec<_>>(),
                ))
            }
            _ if adds_nothing => None,
            (StageDrawing::Reflection(programs), _) => {
                let bump = surface
                    .material
                    .stages
                    .iter()
                    .position(|stage| stage.lighting == Lighting::Bump);
                let texture = bump.map(|bump| {
                    surface.surface.material.stages[bump]
                        .texture
                        .as_ref()
                        .filter(|_| !surface.is_hidden(bump))
                        .unwrap_or(BuiltinImage::Flat.texture())
                });
                let mut layer = run(
                    programs,
                    [&[], &[]],
                    &[
                        self.picture(Some((surface, index)), stage, loaded),
                        texture.map_or(Picture::UNBOUND, Picture::of),
                    ],
                );
                layer.fed = if bump.is_some() {
                    layer.fed
                } else {
                    VertexFeed::Plain
                };
                layer.has_constant_color = stage.vertex_color.is_none();
                layer.uniforms[0].extend(layer.has_constant_color.then(|| Uniform::own(color)));
                Some(layer)
            }
            (StageDrawing::Plain, _) => Some(self.textured(surface, index, stage, loaded, None)),
            _ => None,
        }
    }

    pub fn stages(&mut self, index: usize, pass: Pass) {
        let surface = &self.surfaces[index];
        if surface
            .material
            .flags
            .intersects(Flags::PORTAL_SKY | Flags::SUPPRESS_IN_SUBVIEW)
        {
            return;
        }
        for (number, stage, loaded) in surface.enabled().filter(|&(number, stage, _)| {
            !stage.is_lit() && stage.blend != Blend::NONE && !surface.is_hidden(number)
        }) {
            let Some(layer) = self.stage_layer(surface, number, stage, loaded) else {
                continue;
            };
            let draw = self.draw(
                pass,
                Some(index),
                &surface.deformed,
                layer.blended(stage.blend, stage.masked),
            );
            draw.state = State {
                depth_test: stage.depth_test,
                depth_write: stage.depth_write,
                cull: surface.material.cull,
                ..draw.state
            };
            draw.depth_offset = depth_offset(surface, Some(stage));
        }
    }
}

/// A fragment program's `program.env`. dhewm3 adds `env[21]`, brightness and gamma, which are applied later here.
pub(super) fn fragment_env(first: Uniform, second: Uniform) -> [Uniform; 22] {
    let mut env = [Uniform::ZERO; 22];
    (env[0], env[1], env[21]) = (first, second, Uniform::fixed(Vec4::ONE));
    env
}
