//! Builds the scene that suits a material: a light lights a room, glass has something behind it, and a sky
//! surrounds the camera. The first object, or for a light material the first light, is the subject.

use glam::Vec3;

use super::{Radius, Scene, SceneCamera, SceneLight, SceneObject};
use crate::material::{Coverage, DeformKind, Flags, LightKinds, Material, Sort, Subview, TexGen};
use crate::mesh::{Aabb, Shape};

words! {
    /// What stands around the subject.
    #[non_exhaustive]
    pub enum Backdrop {
        /// Only the background colour.
        None = "none",
        /// A lit floor that takes shadows.
        Floor = "floor",
        /// A patterned wall behind it, for what is see-through.
        Wall = "wall",
        /// The same wall under the lights, for what is see-through and lit. An unlit wall would paint over that.
        LitWall = "lit wall",
        /// A closed room with things in it, for lights and mirrors.
        Room = "room",
    }
}

impl Backdrop {
    /// The objects of the backdrop, for a subject that fits a sphere of this radius about the origin and
    /// reaches down to `floor`.
    pub fn objects(self, radius: f32, floor: f32) -> Vec<SceneObject> {
        let unit = radius / 45.0;
        let prop = |shape, material: &str, scale: f32, tiling, [x, y, z]: [f32; 3], rotation| {
            SceneObject {
                shape: Some(shape),
                material: Some(format!("_studio/{material}")),
                scale: Some(scale * unit),
                tiling: Some(tiling),
                position: [x * unit, y * unit, floor + z * unit],
                rotation,
                ..SceneObject::default()
            }
        };
        match self {
            Self::None => Vec::new(),
            Self::Floor => vec![prop(
                Shape::Quad,
                "floor",
                12.0,
                12.0,
                [0.0, 0.0, -1.0],
                [0.0, 0.0, -90.0],
            )],
            Self::Wall => vec![prop(
                Shape::Room,
                "backdrop",
                12.0,
                12.0,
                [0.0, -310.0, 32.0],
                [0.0; 3],
            )],
            Self::LitWall => vec![prop(
                Shape::Room,
                "lit_backdrop",
                12.0,
                12.0,
                [0.0, -310.0, 32.0],
                [0.0; 3],
            )],
            Self::Room => vec![
                prop(
                    Shape::Room,
                    "floor",
                    6.0,
                    6.0,
                    [0.0, -90.0, 191.0],
                    [0.0; 3],
                ),
                prop(
                    Shape::Sphere,
                    "clay",
                    0.55,
                    1.0,
                    [-62.0, -52.0, 17.0],
                    [0.0; 3],
                ),
                prop(
                    Shape::Cube,
                    "paint",
                    0.45,
                    1.0,
                    [58.0, -30.0, 14.0],
                    [0.0, 25.0, 0.0],
                ),
                prop(
                    Shape::Torus,
                    "paint",
                    0.6,
                    1.0,
                    [-75.0, 35.0, 19.0],
                    [0.0, 30.0, 90.0],
                ),
            ],
        }
    }
}

words! {
    /// The kind of scene that suits a material.
    #[non_exhaustive]
    pub enum Setting {
        /// A solid shape on a floor.
        Solid = "solid",
        /// Something see-through, before a wall.
        SeeThrough = "see-through",
        /// Something see-through that lights shine on, such as water, before a lit wall.
        LitSeeThrough = "lit see-through",
        /// A decal on a lit panel.
        Decal = "decal",
        /// A mirror or a monitor in a room.
        Subview = "subview",
        /// A sky around the camera.
        Sky = "sky",
        /// A light in a room.
        Light = "light",
    }
}

impl Setting {
    /// The setting that suits a material.
    pub fn of(material: &Material) -> Self {
        let is_sky = material
            .stages
            .iter()
            .any(|stage| matches!(stage.texgen, Some(TexGen::Skybox | TexGen::WobbleSky)));
        match () {
            () if material.is_light() => Self::Light,
            () if material.is_defaulted() => Self::Solid,
            () if is_sky => Self::Sky,
            () if material.flags.contains(Flags::SUBVIEW) => Self::Subview,
            () if material.sort == Sort::DECAL && material.polygon_offset.is_some() => Self::Decal,
            () if material.coverage == Coverage::Translucent && material.is_lit() => {
                Self::LitSeeThrough
            }
            () if material.coverage == Coverage::Translucent => Self::SeeThrough,
            () => Self::Solid,
        }
    }

    /// What stands around the subject.
    pub fn backdrop(self) -> Backdrop {
        match self {
            Self::Solid => Backdrop::Floor,
            Self::SeeThrough => Backdrop::Wall,
            Self::LitSeeThrough => Backdrop::LitWall,
            Self::Subview | Self::Light => Backdrop::Room,
            Self::Decal | Self::Sky => Backdrop::None,
        }
    }
}

/// The shape that shows a material best.
fn shape_for(material: &Material, setting: Setting) -> Shape {
    let reflects = material
        .stages
        .iter()
        .any(|stage| matches!(stage.texgen, Some(TexGen::Reflect | TexGen::Normal)));
    match (material.deform.as_ref().map(|deform| deform.kind), setting) {
        (Some(DeformKind::Tube | DeformKind::Beam), _) => Shape::Strip,
        (Some(DeformKind::Turbulent), _) => Shape::Grid,
        (Some(DeformKind::Expand), _) => Shape::Sphere,
        (Some(_), _) => Shape::Quad,
        (_, Setting::Sky) => Shape::Room,
        (_, Setting::Solid) if reflects => Shape::Sphere,
        (_, Setting::Solid) if material.coverage == Coverage::Opaque || material.is_lit() => {
            Shape::Cube
        }
        _ => Shape::Quad,
    }
}

fn lamp(position: Vec3, radius: f32, color: [f32; 3], shadows: bool) -> SceneLight {
    let material = Some("_studio/lamp".to_owned());
    SceneLight {
        material,
        position: position.into(),
        radius: Some(Radius::Even(radius)),
        color: Some(color),
        shadows: Some(shadows),
        ..SceneLight::default()
    }
}

impl Scene {
    /// A subject at the origin that fits a sphere of this radius, under a warm key light and a cool fill.
    fn studio(subject: SceneObject, backdrop: Backdrop, radius: f32, floor: f32) -> Self {
        let unit = radius / 45.0;
        Self {
            clear: [0.0; 3],
            camera: Some(SceneCamera {
                fov: 45.0,
                ..SceneCamera::new(Vec3::new(62.0, -118.0, 58.0) * unit, Vec3::Z * -4.0 * unit)
            }),
            second_camera: Some(SceneCamera::new(
                Vec3::new(95.0, -170.0, 60.0) * unit,
                Vec3::new(-10.0, -20.0, -10.0) * unit,
            )),
            objects: [subject]
                .into_iter()
                .chain(backdrop.objects(radius, floor))
                .collect(),
            lights: vec![
                lamp(
                    Vec3::new(-42.0, -88.0, 78.0) * unit,
                    330.0 * unit,
                    [0.95, 0.88, 0.78],
                    true,
                ),
                lamp(
                    Vec3::new(125.0, -35.0, 35.0) * unit,
                    320.0 * unit,
                    [0.34, 0.4, 0.52],
                    false,
                ),
            ],
            ..Self::default()
        }
    }

    /// The scene that suits a material.
    pub fn for_material(material: &Material) -> Self {
        let setting = Setting::of(material);
        let subject = SceneObject {
            shape: Some(shape_for(material, setting)),
            material: Some(material.name.clone()),
            ..SceneObject::default()
        };
        let mut scene = Self::studio(subject.clone(), setting.backdrop(), 45.0, -32.0);
        let mut look = |position: [f32; 3], target: [f32; 3], fov| {
            scene.camera = Some(SceneCamera {
                fov,
                ..SceneCamera::new(position.into(), target.into())
            })
        };
        match setting {
            Setting::Solid if subject.shape != Some(Shape::Quad) => {}
            Setting::Sky => {
                look([0.0, -20.0, -3.0], [0.0; 3], 75.0);
                scene.objects[0].scale = Some(40.0);
                scene.lights.clear();
            }
            Setting::Light => {
                look([40.0, -235.0, 70.0], [0.0, -20.0, 0.0], 55.0);
                scene.objects.remove(0);
                let own = SceneLight {
                    material: subject.material,
                    color: None,
                    ..lamp(Vec3::new(0.0, -35.0, 48.0), 220.0, [1.0; 3], true)
                };
                if material
                    .light
                    .intersects(LightKinds::FOG | LightKinds::BLEND)
                {
                    let parms = if material.light.contains(LightKinds::FOG) {
                        vec![0.5, 0.56, 0.62, 450.0]
                    } else {
                        Vec::new()
                    };
                    scene.lights.insert(
                        0,
                        SceneLight {
                            parms,
                            radius: Some(Radius::Axes([260.0, 300.0, 110.0])),
                            position: [0.0, -90.0, -20.0],
                            ..own
                        },
                    );
                } else {
                    scene.lights = vec![own];
                }
            }
            Setting::Subview
                if material
                    .stages
                    .iter()
                    .all(|stage| !matches!(stage.subview, Some((Subview::Remote, _)))) =>
            {
                look([72.0, -105.0, 26.0], [0.0, 0.0, -2.0], 45.0)
            }
            _ => look([26.0, -104.0, 16.0], [0.0; 3], 45.0),
        }
        if setting == Setting::Decal {
            scene.objects.push(SceneObject {
                material: Some("_studio/panel".to_owned()),
                shape: Some(Shape::Quad),
                scale: Some(6.0),
                tiling: Some(6.0),
                ..SceneObject::default()
            });
        }
        if material
            .deform
            .as_ref()
            .is_some_and(|deform| deform.kind == DeformKind::Flare)
        {
            scene.objects[0].scale = Some(0.15);
        }
        scene
    }

    /// The scene that suits a model with these bounds. It shows the model's own materials.
    pub fn for_model(path: &str, bounds: Aabb) -> Self {
        let Aabb {
            min: low,
            max: high,
        } = bounds;
        // The near plane is fixed at three units, so a tiny model is enlarged to stay clear of it.
        let radius = (low.distance(high) / 2.0).max(1e-3);
        let scale = (8.0 / radius).max(1.0);
        let position = (-low.midpoint(high) * scale).into();
        let subject = SceneObject {
            model: Some(path.to_owned()),
            position,
            scale: Some(scale).filter(|&scale| scale != 1.0),
            ..SceneObject::default()
        };
        Self::studio(
            subject,
            Backdrop::Floor,
            0.9 * radius * scale,
            (low.z - high.z) / 2.0 * scale,
        )
    }
}
