//! Scenes: frames that are described by names and numbers, so that they can be stored in a file.
//!
//! A [`Scene`] is the description, and [`SceneAssets`] holds what it names. The studio makes the
//! scene that suits a model or an [`Exhibit`].

mod aspect;
mod assets;
mod backdrop;
mod effects;
mod error;
mod exhibit;
mod file;
mod light;
mod loading;
mod maps;
mod marks;
mod object;
mod picking;
mod stand_ins;
mod studio;
mod tour;
mod walk;

use glam::{EulerRot, Mat4};

pub use assets::SceneAssets;
pub use backdrop::Backdrop;
pub use error::SceneError;
pub use exhibit::{Exhibit, ExhibitKind};
pub use file::{Scene, SceneCamera};
pub use light::{Radius, SceneLight};
pub use marks::{SceneDecal, SceneOverlay};
pub use object::SceneObject;
pub use picking::{Hit, LevelPart, LevelPicker, PartKind, Ray};
pub use studio::Setting;
pub use tour::{Stop, Tour};

/// From the space of an object or a light to the world. The rotation is pitch, yaw and roll in
/// degrees.
fn transform(position: [f32; 3], rotation: [f32; 3]) -> Mat4 {
    let [pitch, yaw, roll] = rotation.map(f32::to_radians);
    Mat4::from_translation(position.into()) * Mat4::from_euler(EulerRot::ZYX, yaw, pitch, roll)
}

/// `defaults`, with its first values replaced.
fn padded<const N: usize>(values: &[f32], defaults: [f32; N]) -> [f32; N] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or(defaults[index]))
}
