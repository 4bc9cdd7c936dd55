//! RBDOOM's specular images as glTF's roughness, metalness, occlusion and reflectance.

use glam::Vec3;
use gltf_json::extensions::material::{Specular, SpecularColorFactor};
use gltf_json::material::{OcclusionTexture, StrengthFactor};
use gltf_json::{Material, extensions};

use super::gltf_material::{Materials, transform_entry};
use super::gltf_stages::{Roles, SimpleStage};
use super::gltf_texels::converted;
use crate::image::{linear, srgb_byte};

/// What a surface that is no metal reflects face on, in the engine and in glTF.
const PLAIN_REFLECTANCE: f32 = 0.04;

/// What the engine makes of a texel of a specular image that is no RMAO image. `estimate` in its
/// surface shader does the same for the picture.
struct Estimate {
    roughness: f32,
    reflectance: Vec3,
}

impl Estimate {
    fn of([red, green, blue, _]: [u8; 4]) -> Self {
        const LUMINANCE: Vec3 = Vec3::new(0.2125, 0.7154, 0.0721);
        /// The brightness that gives the plain reflectance.
        const MIDDLE: f32 = 0.214;
        /// A surface whose squared roughness is no more than this keeps the image's colour.
        const POLISHED: f32 = 0.3;
        let color = Vec3::from([red, green, blue].map(f32::from)) / 255.0;
        let brightness = color.dot(LUMINANCE);
        let energy = linear(2.0 * brightness);
        let below = (brightness / MIDDLE).min(1.0);
        let above = ((brightness - MIDDLE) / (1.0 - MIDDLE)).clamp(0.0, 1.0);
        let grey = PLAIN_REFLECTANCE * 4.0_f32.powf(below + above - 1.0);
        let alpha = (2.0 / (8.0 * energy / grey).max(2.0)).sqrt();
        Self {
            roughness: alpha.sqrt(),
            reflectance: if alpha <= POLISHED {
                color.map(linear)
            } else {
                Vec3::splat(grey.min(4.0 * energy))
            },
        }
    }
}

impl Materials<'_, '_> {
    /// Sets what a specular stage says of the surface, and returns its highlight.
    pub(super) fn set_surface(
        &mut self,
        material: &mut Material,
        roles: &Roles<'_>,
        specular: SimpleStage<'_>,
    ) -> serde_json::Result<Specular> {
        let color = self.color(specular.stage).truncate();
        material.pbr_metallic_roughness.roughness_factor = StrengthFactor(1.0);
        if !specular.texture.is_rmao() {
            return Ok(self.set_estimate(material, specular, color));
        }
        let packed = converted(specular.texture, |[roughness, metalness, occlusion, _]| {
            [occlusion, roughness, metalness, u8::MAX]
        });
        // The engine tints metal by the specular stage's colour, and glTF by the base colour.
        let has_metal = packed
            .bytes()
            .as_chunks()
            .0
            .iter()
            .any(|&[_, _, metalness, _]| metalness > 0);
        if has_metal
            && roles
                .base
                .is_some_and(|base| self.color(base.stage).truncate() != color)
        {
            self.lose("the specular stage's colour on metal");
        }
        let info = self.texture(specular, &packed.to_png(), "orm");
        let others = transform_entry(&info)?;
        material.occlusion_texture = Some(OcclusionTexture {
            index: info.index,
            strength: StrengthFactor(1.0),
            tex_coord: info.tex_coord,
            extensions: others.map(|others| extensions::material::OcclusionTexture { others }),
            extras: None,
        });
        material.pbr_metallic_roughness.metallic_factor = StrengthFactor(1.0);
        material.pbr_metallic_roughness.metallic_roughness_texture = Some(info);
        Ok(Specular {
            specular_color_factor: SpecularColorFactor(color.into()),
            ..Specular::default()
        })
    }

    /// glTF's reflectance is the plain one times a factor and a texture, so the factor is that of
    /// the brightest texel.
    fn set_estimate(
        &mut self,
        material: &mut Material,
        specular: SimpleStage<'_>,
        color: Vec3,
    ) -> Specular {
        let roughness = converted(specular.texture, |texel| {
            let roughness = (Estimate::of(texel).roughness * 255.0).round() as u8;
            [u8::MAX, roughness, 0, u8::MAX]
        });
        let info = self.texture(specular, &roughness.to_png(), "roughness");
        material.pbr_metallic_roughness.metallic_roughness_texture = Some(info);

        let image = specular.texture.self_contained(0);
        let texels = image.bytes().as_chunks().0.iter();
        let strengths = texels.map(|&texel| Estimate::of(texel).reflectance.max_element());
        let brightest = strengths.fold(PLAIN_REFLECTANCE, f32::max);
        let reflectance = converted(specular.texture, |texel| {
            let share = Estimate::of(texel).reflectance / brightest;
            share.extend(1.0).to_array().map(srgb_byte)
        });
        Specular {
            specular_color_texture: Some(self.texture(specular, &reflectance.to_png(), "specular")),
            specular_color_factor: SpecularColorFactor(
                (color * brightest / PLAIN_REFLECTANCE).into(),
            ),
            ..Specular::default()
        }
    }
}
