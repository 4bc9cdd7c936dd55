//! The nearest glTF material to one of the engine's, with its images.

use glam::{Vec2, Vec3, Vec4};
use gltf_json::extensions::material::{Specular, SpecularColorFactor, SpecularFactor, Unlit};
use gltf_json::extensions::texture::{
    TextureTransform, TextureTransformOffset, TextureTransformRotation, TextureTransformScale,
};
use gltf_json::material::{
    AlphaCutoff, AlphaMode, EmissiveFactor, NormalTexture, PbrBaseColorFactor, StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material, Root, extensions};
use serde_json::json;

use super::Output;
use super::gltf_stages::{Roles, SimpleStage};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Inputs, Registers};
use crate::image::{Image, Texture};
use crate::library::Library;
use crate::material::{Coverage, Cull, Filter, Flags, Stage, VertexColor, Wrap};

/// glTF's factors are linear light, and the engine's colours are about this power away from it.
const GAMMA: f32 = 2.2;
/// It gives a highlight about as wide as the engine's.
const ROUGHNESS: f32 = 0.55;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// A material in the document.
#[derive(Clone, Copy)]
pub(super) struct AddedMaterial {
    pub index: Index<Material>,
    pub uses_vertex_colors: bool,
}

/// Adds materials to one glTF document.
pub(super) struct Materials<'a, 'o> {
    library: &'a Library,
    inputs: &'a Inputs,
    root: &'a mut Root,
    output: &'a mut Output<'o>,
    added: foldhash::HashMap<String, AddedMaterial>,
    /// The numbers of the material that is being added.
    registers: Registers,
    /// What it has lost so far.
    losses: Vec<String>,
}

fn sampler(texture: &Texture) -> Sampler {
    let wrap = match texture.wrap {
        Wrap::Repeat => WrappingMode::Repeat,
        Wrap::MirroredRepeat => WrappingMode::MirroredRepeat,
        Wrap::Clamp | Wrap::ZeroClamp | Wrap::AlphaZeroClamp => WrappingMode::ClampToEdge,
    };
    let (mag_filter, min_filter) = match texture.filter {
        Filter::Mipmapped => (MagFilter::Linear, MinFilter::LinearMipmapLinear),
        Filter::Linear => (MagFilter::Linear, MinFilter::Linear),
        Filter::Nearest => (MagFilter::Nearest, MinFilter::Nearest),
    };
    Sampler {
        wrap_s: Valid(wrap),
        wrap_t: Valid(wrap),
        mag_filter: Some(Valid(mag_filter)),
        min_filter: Some(Valid(min_filter)),
        ..Sampler::default()
    }
}

/// A texture's largest level, with each texel changed.
fn converted(texture: &Texture, change: impl Fn([u8; 4]) -> [u8; 4]) -> Image {
    let image = texture.self_contained(0);
    Image::from_fn(image.width(), image.height(), |x, y| {
        change(image.texel(x, y))
    })
}

/// The colours of one texture with the alpha of another, at the size of the first.
fn with_alpha_of(colors: &Texture, alpha: &Texture) -> Image {
    let colors = colors.self_contained(0);
    let alpha = alpha.self_contained(0);
    Image::from_fn(colors.width(), colors.height(), |x, y| {
        let [red, green, blue, _] = colors.texel(x, y);
        let alpha_x = x * alpha.width() / colors.width();
        let alpha_y = y * alpha.height() / colors.height();
        [red, green, blue, alpha.texel(alpha_x, alpha_y)[3]]
    })
}

/// A normal with x in alpha and y down, as glTF has it.
fn normal_from_alpha([_, down, out, across]: [u8; 4]) -> [u8; 4] {
    [across, 255 - down, out, 255]
}

/// The same for one with x in red.
fn normal_from_red([across, down, out, _]: [u8; 4]) -> [u8; 4] {
    [across, 255 - down, out, 255]
}

fn brightness([red, green, blue, _]: [u8; 4]) -> u8 {
    red.max(green).max(blue)
}

/// The colour that, blended with its brightness for alpha, adds as much light as `texel`.
fn brightened(texel: [u8; 4]) -> [u8; 4] {
    let coverage = f32::from(brightness(texel).max(1)) / 255.0;
    // Blending is in linear light, and the image is not.
    let brighten = |channel: u8| (f32::from(channel) / coverage.powf(1.0 / GAMMA)).round() as u8;
    let [red, green, blue, _] = texel;
    [brighten(red), brighten(green), brighten(blue), 255]
}

/// Limits a number to 0..1. Not-a-number, which JSON cannot hold, becomes 0.
fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

impl<'a, 'o> Materials<'a, 'o> {
    pub fn new(
        library: &'a Library,
        inputs: &'a Inputs,
        root: &'a mut Root,
        output: &'a mut Output<'o>,
    ) -> Self {
        Self {
            library,
            inputs,
            root,
            output,
            added: foldhash::HashMap::default(),
            registers: Registers::default(),
            losses: Vec::new(),
        }
    }

    /// Adds a material to the document, unless it is there.
    pub fn add(&mut self, name: &str) -> serde_json::Result<AddedMaterial> {
        if let Some(&added) = self.added.get(name) {
            return Ok(added);
        }
        let loaded = self.library.load(name);
        loaded.material.evaluate(self.inputs, &mut self.registers);
        let roles = Roles::new(&loaded, &self.registers);
        let mut material = self.convert(&roles)?;

        let mut losses = std::mem::take(&mut self.losses);
        losses.extend(roles.losses());
        if !losses.is_empty() {
            let name = &loaded.material.name;
            let message = format!("`{name}` loses in glTF: {}", losses.join("; "));
            let finding = Diagnostic::new(Code::NotDrawn, message).of(name);
            self.output.diagnostics.push(finding);
            let extras = json!({ "notCarriedOver": losses });
            material.extras = Some(serde_json::value::to_raw_value(&extras)?);
        }
        let findings = loaded.diagnostics.iter().cloned();
        self.output.diagnostics.extend(findings);

        let added = AddedMaterial {
            index: self.root.push(material),
            uses_vertex_colors: roles.vertex_color() == Some(VertexColor::Modulate),
        };
        self.added.insert(name.to_owned(), added);
        Ok(added)
    }

    fn convert(&mut self, roles: &Roles<'_>) -> serde_json::Result<Material> {
        let source = roles.material;
        let mut material = Material {
            name: Some(source.name.clone()),
            double_sided: source.cull == Cull::TwoSided
                || source.flags.contains(Flags::DUPLICATE_BACK_SIDES),
            ..Material::default()
        };
        self.set_base_color(&mut material, roles);
        if let Some(bump) = roles.bump
            && !bump.stage.implicit
        {
            material.normal_texture = Some(self.normal_texture(bump)?);
        }
        if let Some(glow) = roles.glow {
            let emitted = if roles.is_only_glow() {
                self.cover_by_brightness(&mut material, glow);
                converted(glow.texture, brightened).to_png()
            } else {
                glow.texture.self_contained(0).to_png()
            };
            material.emissive_texture = Some(self.texture(glow, &emitted, "emissive"));
            material.emissive_factor = EmissiveFactor(self.color(glow.stage).truncate().into());
        }
        material.extensions = Some(self.shading(roles));
        Ok(material)
    }

    fn set_base_color(&mut self, material: &mut Material, roles: &Roles<'_>) {
        let is_blended = roles.material.coverage == Coverage::Translucent;
        let mut factor = match roles.base {
            Some(base) => self.color(base.stage),
            None if is_blended => Vec4::ZERO,
            None => Vec4::W,
        };
        if let Some(cutout) = roles.cutout
            && let Some(test) = cutout.stage.alpha_test
        {
            factor.w = self.color(cutout.stage).w;
            material.alpha_mode = Valid(AlphaMode::Mask);
            // The engine cuts an alpha that equals the threshold, and glTF keeps it.
            let threshold = saturate(self.registers.get(test.threshold));
            material.alpha_cutoff = Some(AlphaCutoff(threshold + 0.5 / 255.0));
        } else if is_blended {
            material.alpha_mode = Valid(AlphaMode::Blend);
        }

        let pbr = &mut material.pbr_metallic_roughness;
        pbr.metallic_factor = StrengthFactor(0.0);
        pbr.roughness_factor = StrengthFactor(ROUGHNESS);
        pbr.base_color_factor = PbrBaseColorFactor(factor.into());
        if let Some(colors) = roles.base.or(roles.cutout) {
            let holes = roles.cutout.unwrap_or(colors);
            let png = with_alpha_of(colors.texture, holes.texture).to_png();
            pbr.base_color_texture = Some(self.texture(colors, &png, "color"));
        }
    }

    /// glTF has no additive blending, and its alpha scales emission too. So a glow with nothing
    /// under it becomes a blended surface that covers as much as it is bright.
    fn cover_by_brightness(&mut self, material: &mut Material, glow: SimpleStage<'_>) {
        let coverage = converted(glow.texture, |texel| [0, 0, 0, brightness(texel)]);
        let is_on = self.color(glow.stage).truncate() != Vec3::ZERO;
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.base_color_texture = Some(self.texture(glow, &coverage.to_png(), "coverage"));
        pbr.base_color_factor = PbrBaseColorFactor([0.0, 0.0, 0.0, f32::from(is_on)]);
    }

    fn normal_texture(&mut self, bump: SimpleStage<'_>) -> serde_json::Result<NormalTexture> {
        let png = if self
            .library
            .dialect()
            .rules()
            .images
            .has_two_channel_normals
        {
            converted(bump.texture, normal_from_red).to_png()
        } else {
            converted(bump.texture, normal_from_alpha).to_png()
        };
        let info = self.texture(bump, &png, "normal");
        // gltf-json has a field for the transform of every kind of texture but this.
        let mut extensions = None;
        if let Some(transform) = info.extensions.and_then(|all| all.texture_transform) {
            let entry = (
                TEXTURE_TRANSFORM.to_owned(),
                serde_json::to_value(transform)?,
            );
            let others = serde_json::Map::from_iter([entry]);
            extensions = Some(extensions::material::NormalTexture { others });
        }
        Ok(NormalTexture {
            index: info.index,
            scale: 1.0,
            tex_coord: info.tex_coord,
            extensions,
            extras: None,
        })
    }

    /// Its highlight, or that it is not lit at all.
    fn shading(&mut self, roles: &Roles<'_>) -> extensions::material::Material {
        let mut shading = extensions::material::Material::default();
        // An unlit glTF material would ignore its emission.
        if roles.specular.is_none() && !roles.material.is_lit() && roles.glow.is_none() {
            self.use_extension("KHR_materials_unlit");
            shading.unlit = Some(Unlit {});
            return shading;
        }
        self.use_extension("KHR_materials_specular");
        shading.specular = Some(match roles.specular {
            Some(specular) => {
                let png = specular.texture.self_contained(0).to_png();
                let color = self.color(specular.stage).truncate();
                Specular {
                    specular_color_texture: Some(self.texture(specular, &png, "specular")),
                    specular_color_factor: SpecularColorFactor(color.into()),
                    ..Specular::default()
                }
            }
            None => Specular {
                specular_factor: SpecularFactor(0.0),
                ..Specular::default()
            },
        });
        shading
    }

    fn use_extension(&mut self, name: &str) {
        let used = &mut self.root.extensions_used;
        if let Err(place) = used.binary_search_by(|known| known.as_str().cmp(name)) {
            used.insert(place, name.to_owned());
        }
    }

    /// A stage's colour, in linear light.
    fn color(&self, stage: &Stage) -> Vec4 {
        let [red, green, blue, alpha] = self.registers.all(stage.color).map(saturate);
        Vec4::new(red.powf(GAMMA), green.powf(GAMMA), blue.powf(GAMMA), alpha)
    }

    /// Writes a PNG file for a stage, and adds a texture that is sampled as the stage's is.
    fn texture(&mut self, source: SimpleStage<'_>, png: &[u8], role: &str) -> Info {
        let name = source.stage.image.as_ref().map_or("", |image| &image.name);
        let path = self
            .output
            .add("images/", &format!("{name}_{role}"), "png", png);
        let image = self.root.push(gltf_json::Image {
            uri: Some(path),
            buffer_view: None,
            mime_type: None,
            name: None,
            extensions: None,
            extras: None,
        });
        let sampler = self.root.push(sampler(source.texture));
        let index = self.root.push(gltf_json::Texture {
            source: image,
            sampler: Some(sampler),
            name: None,
            extensions: None,
            extras: None,
        });
        let with_transform = |transform| extensions::texture::Info {
            texture_transform: Some(transform),
            ..Default::default()
        };
        Info {
            index,
            tex_coord: 0,
            extensions: self.transform(source.stage).map(with_transform),
            extras: None,
        }
    }

    /// glTF's transform is a scale, a turn and an offset, so it cannot shear.
    fn transform(&mut self, stage: &Stage) -> Option<TextureTransform> {
        /// Axes whose cosine is below this are square but for rounding.
        const LEAST_SHEAR: f32 = 1e-4;
        let [s_row, t_row] = stage.matrix.as_ref()?.map(|row| self.registers.all(row));
        let column = |index: usize| Vec2::new(s_row[index], t_row[index]);
        let s_axis = column(0);
        let t_axis = column(1);
        let offset = column(2);

        let along = s_axis.normalize_or(Vec2::X);
        if along.dot(t_axis).abs() > LEAST_SHEAR * t_axis.length() {
            self.losses.push("the shear of a texture transform".into());
        }
        let scale = Vec2::new(s_axis.length(), along.perp_dot(t_axis));
        if !offset.is_finite() || !scale.is_finite() {
            return None;
        }
        self.use_extension(TEXTURE_TRANSFORM);
        Some(TextureTransform {
            offset: TextureTransformOffset(offset.into()),
            rotation: TextureTransformRotation(-along.to_angle()),
            scale: TextureTransformScale(scale.into()),
            // gltf-json writes `None` as null, which glTF does not allow.
            tex_coord: Some(0),
            extras: None,
        })
    }
}
