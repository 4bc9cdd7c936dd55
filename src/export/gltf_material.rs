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
use super::gltf_texels::{GAMMA, brightened, brightness, converted, normal, with_alpha_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{LightingModel, NormalX};
use crate::expr::{Inputs, Registers};
use crate::image::Texture;
use crate::library::Library;
use crate::material::{Coverage, Cull, Filter, Flags, Stage, VertexColor, Wrap};

/// It gives a highlight about as wide as the engine's.
const ROUGHNESS: f32 = 0.55;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// A material in the document.
#[derive(Clone, Copy)]
pub(super) struct AddedMaterial {
    pub index: Index<Material>,
    pub uses_vertex_colors: bool,
    /// The engine's flags, which choose the tangents.
    pub flags: Flags,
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

/// A texture's transform as an extension by name. gltf-json has no field for that of a normal or an
/// occlusion texture.
pub(super) fn transform_entry(
    info: &Info,
) -> serde_json::Result<Option<serde_json::Map<String, serde_json::Value>>> {
    let Some(transform) = info
        .extensions
        .as_ref()
        .and_then(|all| all.texture_transform.as_ref())
    else {
        return Ok(None);
    };
    let entry = (
        TEXTURE_TRANSFORM.to_owned(),
        serde_json::to_value(transform)?,
    );
    Ok(Some(serde_json::Map::from_iter([entry])))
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
            flags: loaded.material.flags,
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
            material.normal_texture = Some(self.normal_texture(bump, source.flags)?);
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
        material.extensions = Some(self.shading(&mut material, roles)?);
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
            // glTF and RBDOOM keep an alpha that equals the threshold, and the others cut it.
            let margin = if self.is_physical() { 0.0 } else { 0.5 / 255.0 };
            let threshold = saturate(self.registers.get(test.threshold));
            material.alpha_cutoff = Some(AlphaCutoff(threshold + margin));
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

    fn normal_texture(
        &mut self,
        bump: SimpleStage<'_>,
        flags: Flags,
    ) -> serde_json::Result<NormalTexture> {
        let is_two_channel = bump.texture.is_two_channel_normal()
            || self
                .library
                .dialect()
                .rules()
                .images
                .has_two_channel_normals;
        let normal_x = if is_two_channel {
            NormalX::Red
        } else {
            NormalX::Alpha
        };
        let png = converted(bump.texture, |texel| normal(texel, normal_x, flags)).to_png();
        let info = self.texture(bump, &png, "normal");
        let extensions =
            transform_entry(&info)?.map(|others| extensions::material::NormalTexture { others });
        Ok(NormalTexture {
            index: info.index,
            scale: 1.0,
            tex_coord: info.tex_coord,
            extensions,
            extras: None,
        })
    }

    /// Its highlight, or that it is not lit at all.
    fn shading(
        &mut self,
        material: &mut Material,
        roles: &Roles<'_>,
    ) -> serde_json::Result<extensions::material::Material> {
        let mut shading = extensions::material::Material::default();
        // An unlit glTF material would ignore its emission.
        if roles.specular.is_none() && !roles.has_lit_stages && roles.glow.is_none() {
            self.use_extension("KHR_materials_unlit");
            shading.unlit = Some(Unlit {});
            return Ok(shading);
        }
        self.use_extension("KHR_materials_specular");
        shading.specular = Some(match roles.specular {
            Some(specular) if self.is_physical() => self.set_surface(material, roles, specular)?,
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
        Ok(shading)
    }

    /// Whether the engine lights in linear light, by roughness and metalness, as glTF does.
    fn is_physical(&self) -> bool {
        self.library.dialect().rules().lighting == LightingModel::RbDoom
    }

    pub fn lose(&mut self, loss: &str) {
        if !self.losses.iter().any(|known| known == loss) {
            self.losses.push(loss.to_owned());
        }
    }

    fn use_extension(&mut self, name: &str) {
        let used = &mut self.root.extensions_used;
        if let Err(place) = used.binary_search_by(|known| known.as_str().cmp(name)) {
            used.insert(place, name.to_owned());
        }
    }

    /// A stage's colour, in linear light.
    pub fn color(&self, stage: &Stage) -> Vec4 {
        let [red, green, blue, alpha] = self.registers.all(stage.color).map(saturate);
        if stage.is_lit() && self.is_physical() {
            return Vec4::new(red, green, blue, alpha);
        }
        Vec4::new(red.powf(GAMMA), green.powf(GAMMA), blue.powf(GAMMA), alpha)
    }

    /// Writes a PNG file for a stage, and adds a texture that is sampled as the stage's is.
    pub fn texture(&mut self, source: SimpleStage<'_>, png: &[u8], role: &str) -> Info {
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
            self.lose("the shear of a texture transform");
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
