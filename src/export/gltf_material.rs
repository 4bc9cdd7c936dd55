//! The nearest glTF material to one of the engine's, and a list of what does not carry over.

use std::collections::BTreeSet;

use glam::Vec2;
use serde_json::{Value as Json, json};

use super::Output;
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Input, Inputs, Registers};
use crate::image::{Image, Texture};
use crate::library::Library;
use crate::material::{
    Blend, Coverage, Cull, Filter, Flags, Lighting, Material, Stage, VertexColor, Wrap,
};

/// The materials of one glTF document.
pub(super) struct Materials<'a, 'o> {
    library: &'a Library,
    inputs: &'a Inputs,
    export: &'a mut Output<'o>,
    registers: Registers,
    known: foldhash::HashMap<String, (usize, bool)>,
    materials: Vec<Json>,
    /// Images, samplers and textures go together, index for index.
    images: Vec<Json>,
    samplers: Vec<Json>,
    extensions: BTreeSet<&'static str>,
    lost: Vec<String>,
}

type Picked<'a> = (&'a Stage, &'a Texture);

impl<'a, 'o> Materials<'a, 'o> {
    pub fn new(library: &'a Library, inputs: &'a Inputs, export: &'a mut Output<'o>) -> Self {
        let (registers, known, materials, images, samplers, extensions, lost) = Default::default();
        Self {
            library,
            inputs,
            export,
            registers,
            known,
            materials,
            images,
            samplers,
            extensions,
            lost,
        }
    }

    /// A stage's colour. glTF's factors are linear light, and the engine's are not.
    fn factor(&self, stage: &Stage) -> [f32; 4] {
        let [red, green, blue, alpha] = self
            .registers
            .all(stage.color)
            .map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 });
        [red.powf(2.2), green.powf(2.2), blue.powf(2.2), alpha]
    }

    /// glTF's transform is a scale, a turn and an offset, so it cannot shear.
    fn transform(&mut self, stage: &Stage) -> Option<Json> {
        let [[a, b, s], [c, d, t]] = stage.matrix.as_ref()?.map(|row| self.registers.all(row));
        let (first, second) = (Vec2::new(a, c), Vec2::new(b, d));
        let along = first.normalize_or(Vec2::X);
        if along.dot(second).abs() > 1e-4 * second.length() {
            self.lost.push("the shear of a texture transform".into());
        }
        let parts = [
            s,
            t,
            -along.to_angle(),
            first.length(),
            along.perp_dot(second),
        ];
        self.extensions.insert("KHR_texture_transform");
        parts.iter().all(|part| part.is_finite()).then(
            || json!({ "KHR_texture_transform": { "offset": parts[..2], "rotation": parts[2], "scale": parts[3..] } }),
        )
    }

    fn texture(&mut self, (stage, texture): Picked<'_>, image: &Image, role: &str) -> Json {
        let name = stage.image.as_ref().map_or("", |image| &image.name);
        self.images
            .push(json!({ "uri": self.export.add("images/", &format!("{name}_{role}"), "png", &image.to_png()) }));
        let wrap = match texture.wrap {
            Wrap::Repeat => 10497,
            Wrap::MirroredRepeat => 33648,
            _ => 33071,
        };
        let (magnify, minify) = match texture.filter {
            Filter::Mipmapped => (9729, 9987),
            Filter::Linear => (9729, 9729),
            Filter::Nearest => (9728, 9728),
        };
        self.samplers.push(
            json!({ "wrapS": wrap, "wrapT": wrap, "magFilter": magnify, "minFilter": minify }),
        );
        let mut info = json!({ "index": self.images.len() - 1 });
        if let Some(transform) = self.transform(stage) {
            info["extensions"] = transform;
        }
        info
    }

    fn base_color(
        &mut self,
        object: &mut Json,
        material: &Material,
        base: Option<Picked<'_>>,
        cut: Option<Picked<'_>>,
    ) {
        let is_blended = material.coverage == Coverage::Translucent;
        let mut factor = base.map_or([0.0, 0.0, 0.0, f32::from(!is_blended)], |(stage, _)| {
            self.factor(stage)
        });
        let mut pbr = json!({ "metallicFactor": 0, "roughnessFactor": 0.55 });
        if let Some(picked @ (_, texture)) = base.or(cut) {
            let (colors, holes) = (
                texture.base(),
                cut.map_or(texture.base(), |(_, texture)| texture.base()),
            );
            let image = Image::from_fn(colors.width(), colors.height(), |x, y| {
                let [red, green, blue, _] = colors.texel(x, y);
                [
                    red,
                    green,
                    blue,
                    holes.texel(
                        x * holes.width() / colors.width(),
                        y * holes.height() / colors.height(),
                    )[3],
                ]
            });
            pbr["baseColorTexture"] = self.texture(picked, &image, "color");
        }
        if let Some((stage, test)) = cut.and_then(|(stage, _)| Some((stage, stage.alpha_test?))) {
            factor[3] = self.factor(stage)[3];
            object["alphaMode"] = json!("MASK");
            // `max` turns not-a-number, which JSON cannot hold, into 0.
            let threshold = self.registers.get(test.threshold).max(0.0);
            object["alphaCutoff"] = json!(threshold.min(1.0) + 0.5 / 255.0);
        } else if is_blended {
            object["alphaMode"] = json!("BLEND");
        }
        pbr["baseColorFactor"] = json!(factor);
        object["pbrMetallicRoughness"] = pbr;
    }

    /// glTF has no additive blending, and its alpha scales emission too. So a glow with nothing under it becomes a
    /// blended surface that covers as much as it is bright. Returns the colours to emit, which make up for that.
    fn cover_by_brightness(
        &mut self,
        object: &mut Json,
        picked @ (stage, texture): Picked<'_>,
    ) -> Image {
        let glow = texture.base();
        let brightest = |x, y| glow.texel(x, y)[..3].iter().copied().max().unwrap_or(0);
        let coverage = Image::from_fn(glow.width(), glow.height(), |x, y| {
            [0, 0, 0, brightest(x, y)]
        });
        let is_lit_up = self.factor(stage)[..3].iter().any(|&channel| channel > 0.0);
        object["pbrMetallicRoughness"]["baseColorTexture"] =
            self.texture(picked, &coverage, "coverage");
        object["pbrMetallicRoughness"]["baseColorFactor"] =
            json!([0.0, 0.0, 0.0, f32::from(is_lit_up)]);
        Image::from_fn(glow.width(), glow.height(), |x, y| {
            let [red, green, blue, _] = glow.texel(x, y);
            let coverage = f32::from(brightest(x, y).max(1)) / 255.0;
            // Blending is in linear light, and the image is not.
            let brighten =
                |channel: u8| (f32::from(channel) / coverage.powf(1.0 / 2.2)).round() as u8;
            [brighten(red), brighten(green), brighten(blue), 255]
        })
    }

    fn convert(
        &mut self,
        material: &Material,
        stages: &[(&Stage, Option<&Texture>)],
    ) -> (Json, bool) {
        let is_simple = |stage: &Stage| {
            stage.program.is_none()
                && stage.texgen.is_none()
                && stage.subview.is_none()
                && stage.source.is_none()
                && stage.masked.is_empty()
        };
        let usable = || {
            stages
                .iter()
                .filter_map(|&(stage, texture)| Some((stage, texture?)))
                .filter(|(stage, texture)| is_simple(stage) && !texture.is_cube())
        };
        let lit = |lighting| usable().find(|(stage, _)| stage.lighting == lighting);
        let plain = |blends: &[Blend]| {
            usable().find(|(stage, _)| !stage.is_lit() && blends.contains(&stage.blend))
        };
        let (bump, specular, glow) = (
            lit(Lighting::Bump),
            lit(Lighting::Specular),
            plain(&[Blend::ADD]),
        );
        let base = if material.is_lit() {
            lit(Lighting::Diffuse)
        } else {
            plain(&[Blend::REPLACE, Blend::ALPHA])
        };
        let cut = usable().find(|(stage, _)| {
            stage.alpha_test.is_some() && material.coverage == Coverage::Perforated
        });

        let mut object = json!({ "name": material.name, "doubleSided": material.cull == Cull::TwoSided || material.flags.contains(Flags::DUPLICATE_BACK_SIDES) });
        self.base_color(&mut object, material, base, cut);
        if let Some(picked @ (_, texture)) = bump.filter(|(stage, _)| !stage.implicit) {
            let normals = texture.base();
            let image = Image::from_fn(normals.width(), normals.height(), |x, y| {
                let [_, down, out, across] = normals.texel(x, y);
                [across, 255 - down, out, 255]
            });
            object["normalTexture"] = self.texture(picked, &image, "normal");
        }
        if let Some(picked @ (stage, texture)) = glow {
            let stands_alone = base.is_none() && material.coverage == Coverage::Translucent;
            let adjusted = stands_alone.then(|| self.cover_by_brightness(&mut object, picked));
            object["emissiveTexture"] = self.texture(
                picked,
                adjusted.as_ref().unwrap_or(texture.base()),
                "emissive",
            );
            object["emissiveFactor"] = json!(self.factor(stage)[..3]);
        }
        let (extension, settings) = match specular {
            Some(picked @ (stage, texture)) => (
                "KHR_materials_specular",
                json!({ "specularColorTexture": self.texture(picked, texture.base(), "specular"), "specularColorFactor": self.factor(stage)[..3] }),
            ),
            None if material.is_lit() || glow.is_some() => {
                ("KHR_materials_specular", json!({ "specularFactor": 0 }))
            }
            None => ("KHR_materials_unlit", json!({})),
        };
        self.extensions.insert(extension);
        object["extensions"] = json!({ extension: settings });

        let is_used = |stage: &Stage| {
            [base, bump, specular, glow, cut]
                .iter()
                .flatten()
                .any(|(used, _)| std::ptr::eq(*used, stage))
        };
        self.lost.extend(
            stages
                .iter()
                .filter(|(stage, _)| !is_used(stage))
                .map(|(stage, _)| format!("a `{}` stage", stage.role())),
        );
        let others = [
            (material.inputs().contains(Input::TIME), "its animation"),
            (material.deform.is_some(), "its deform"),
            (
                !material.light.is_empty() || material.falloff_image.is_some(),
                "its use as a light",
            ),
            (material.flags.contains(Flags::SUBVIEW), "its subview"),
            (material.polygon_offset.is_some(), "its polygon offset"),
            (material.cull == Cull::BackSided, "`backSided`"),
            (
                glow.is_some() && base.is_none() && material.coverage == Coverage::Translucent,
                "additive blending, which glTF lacks",
            ),
            (
                base.is_some_and(|(stage, _)| {
                    stage.vertex_color == Some(VertexColor::InverseModulate)
                }),
                "`inverseVertexColor`",
            ),
        ];
        self.lost.extend(
            others
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, what)| (*what).to_owned()),
        );
        (
            object,
            base.is_some_and(|(stage, _)| stage.vertex_color == Some(VertexColor::Modulate)),
        )
    }

    /// A material's index in the document, and whether it uses vertex colours.
    pub fn add(&mut self, name: &str) -> (usize, bool) {
        if let Some(&known) = self.known.get(name) {
            return known;
        }
        let loaded = self.library.load(name);
        let material = &loaded.material;
        material.evaluate(self.inputs, &mut self.registers);
        let stages = material
            .stages
            .iter()
            .zip(&loaded.stages)
            .filter(|(stage, _)| self.registers.get(stage.condition) != 0.0);
        let stages: Vec<_> = stages
            .map(|(stage, loaded)| (stage, loaded.texture.as_deref()))
            .collect();
        let (mut object, has_colors) = self.convert(material, &stages);
        let lost = std::mem::take(&mut self.lost);
        if !lost.is_empty() {
            self.export.diagnostics.push(
                Diagnostic::new(
                    Code::NotDrawn,
                    format!("`{}` loses in glTF: {}", material.name, lost.join("; ")),
                )
                .of(&material.name),
            );
            object["extras"] = json!({ "notCarriedOver": lost });
        }
        self.export
            .diagnostics
            .extend(loaded.diagnostics.iter().cloned());
        self.materials.push(object);
        *self
            .known
            .entry(name.to_owned())
            .or_insert((self.materials.len() - 1, has_colors))
    }

    /// The document's keys for materials.
    pub fn finish(self) -> Vec<(&'static str, Json)> {
        let textures = (0..self.images.len())
            .map(|index| json!({ "source": index, "sampler": index }))
            .collect();
        vec![
            ("extensionsUsed", json!(self.extensions)),
            ("materials", self.materials.into()),
            ("textures", textures),
            ("images", self.images.into()),
            ("samplers", self.samplers.into()),
        ]
    }
}
