//! Says what an engine takes an image's texels to mean.

use crate::dialect::{Dialect, LightingModel};
use crate::material::{Flags, ImageRef, Lighting, Material};

/// How an engine reads one of a material's own [`images`](Material::images), in words that follow
/// "read as". `is_rmao` is [`Texture::is_rmao`](crate::image::Texture::is_rmao).
pub fn image_meaning(
    material: &Material,
    image: &ImageRef,
    dialect: Dialect,
    is_rmao: bool,
) -> String {
    let rules = dialect.rules();
    let is_it = |other: &Option<ImageRef>| other.as_ref() == Some(image);
    let stages = material.stages.iter();
    // The stage that BFG adds for an alpha test has the image of the diffuse stage.
    let stage = stages
        .filter(|stage| is_it(&stage.image))
        .min_by_key(|stage| stage.implicit);
    let color = match rules.lighting {
        LightingModel::RbDoom => "an sRGB colour",
        _ => "a colour",
    };
    let Some(stage) = stage else {
        return if is_it(&material.falloff_image) {
            "the light's strength along its third axis".to_owned()
        } else if is_it(&material.ambient_diffuse) || is_it(&material.ambient_specular) {
            "the ambient light from each direction".to_owned()
        } else {
            "whatever the stage's program makes of it".to_owned()
        };
    };
    match stage.lighting {
        Lighting::Bump => normals(material, dialect),
        Lighting::Diffuse => format!("{color} that lights multiply"),
        Lighting::Specular if is_rmao => {
            "roughness (red), metalness (green) and occlusion (blue), \
            since its file's name contains `_rmao`"
                .to_owned()
        }
        Lighting::Specular if rules.images.has_rmao => "a plain specular colour whose brightness \
            sets the roughness, since its file's name does not contain `_rmao`"
            .to_owned(),
        Lighting::Specular => "the colour of highlights".to_owned(),
        Lighting::Parallax => "heights, in red".to_owned(),
        Lighting::Ambient if material.is_light() => format!("{color} that the light casts"),
        Lighting::Ambient => format!("{color} that is drawn without light"),
    }
}

fn normals(material: &Material, dialect: Dialect) -> String {
    let images = &dialect.rules().images;
    let channels = if images.has_two_channel_normals || images.stores_by_use {
        "normals from red and green alone"
    } else {
        "normals"
    };
    let tangents = material.flags & (Flags::MIKKTSPACE | Flags::UNSMOOTHED_TANGENTS);
    if tangents == Flags::MIKKTSPACE {
        format!("{channels}; green points up the picture, because of `mikktspace`")
    } else {
        format!("{channels}; green points down the picture")
    }
}
