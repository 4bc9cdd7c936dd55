//! Builds the scene that suits a material: a light lights a room, glass has something behind it,
//! and a sky surrounds the camera. The first object, or for a light material the first light, is
//! the subject.

use glam::{Vec3, vec3};

use super::backdrop::{STANDARD_FLOOR, STANDARD_RADIUS, model_radius};

use super::{Backdrop, Radius, Scene, SceneCamera, SceneDecal, SceneLight, SceneObject};
use crate::dialect::{Dialect, LightingModel};
use crate::material::{
    Contents, Coverage, DeformKind, Flags, LightKinds, Material, Sort, Subview, TexGen,
};
use crate::mesh::{Aabb, Projection, Shape};

pub(super) const STUDIO_FOV: f32 = 45.0;
/// The near plane is fixed at three units, so a model is enlarged to at least this radius.
const LEAST_MODEL_RADIUS: f32 = 8.0;
/// A mark is as large as the built-in quad.
const MARK_SIZE: f32 = 64.0;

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
        /// A mark that the game projects, on a lit panel.
        Mark = "mark",
        /// A GUI, seen from the front.
        Screen = "screen",
        /// A particle system above a floor.
        Particles = "particles",
        /// A surface that emits particles, lying on a floor.
        Emitter = "emitter",
        /// Water or another liquid, lying flat in a room.
        Liquid = "liquid",
    }
}

fn has_texgen(material: &Material, wanted: &[TexGen]) -> bool {
    let mut texgens = material.stages.iter().filter_map(|stage| stage.texgen);
    texgens.any(|texgen| wanted.contains(&texgen))
}

fn deform_kind(material: &Material) -> Option<DeformKind> {
    material.deform.as_ref().map(|deform| deform.kind)
}

fn is_monitor(material: &Material) -> bool {
    let mut stages = material.stages.iter();
    stages.any(|stage| {
        stage
            .subview
            .is_some_and(|subview| subview.kind == Subview::Remote)
    })
}

fn is_liquid(material: &Material) -> bool {
    let is_named_so = material.contents.contains(Contents::WATER)
        || matches!(material.surface_type, Some("liquid" | "matter_liquid"));
    is_named_so && matches!(deform_kind(material), None | Some(DeformKind::Turbulent))
}

impl Setting {
    /// The setting that suits a material.
    pub fn of(material: &Material) -> Self {
        if material.is_light() {
            Self::Light
        } else if material.is_defaulted() {
            Self::Solid
        } else if material.emitted_particle().is_some() {
            Self::Emitter
        } else if material.has_gui() {
            Self::Screen
        } else if material.details().has_decal_info {
            Self::Mark
        } else if has_texgen(material, &[TexGen::Skybox, TexGen::WobbleSky]) {
            Self::Sky
        } else if is_liquid(material) && material.sort != Sort::DECAL {
            Self::Liquid
        } else if material.flags.contains(Flags::SUBVIEW) {
            Self::Subview
        } else if material.sort == Sort::DECAL && material.polygon_offset.is_some() {
            Self::Decal
        } else if material.coverage != Coverage::Translucent {
            Self::Solid
        } else if material.is_lit() {
            Self::LitSeeThrough
        } else {
            Self::SeeThrough
        }
    }

    /// What stands around the subject.
    pub fn backdrop(self) -> Backdrop {
        match self {
            Self::Solid | Self::Particles | Self::Emitter => Backdrop::Floor,
            Self::SeeThrough => Backdrop::Wall,
            Self::LitSeeThrough => Backdrop::LitWall,
            Self::Subview | Self::Light | Self::Liquid => Backdrop::Room,
            Self::Decal | Self::Mark | Self::Screen | Self::Sky => Backdrop::None,
        }
    }
}

/// The shape that shows a material best.
fn shape_for(material: &Material, setting: Setting) -> Shape {
    match (deform_kind(material), setting) {
        (_, Setting::Liquid) => Shape::Pool,
        (Some(DeformKind::Tube | DeformKind::Beam), _) => Shape::Strip,
        (Some(DeformKind::Turbulent), _) => Shape::Grid,
        (Some(DeformKind::Expand), _) => Shape::Sphere,
        (Some(_), _) => Shape::Quad,
        (None, Setting::Screen) => Shape::Screen,
        (None, Setting::Sky) => Shape::Room,
        (None, Setting::Solid) if material.is_vertex_blend() => Shape::PaintedCube,
        (None, Setting::Solid) if has_texgen(material, &[TexGen::Reflect, TexGen::Normal]) => {
            Shape::Sphere
        }
        (None, Setting::Solid) if material.coverage == Coverage::Opaque || material.is_lit() => {
            Shape::Cube
        }
        _ => Shape::Quad,
    }
}

/// A camera that suits a material better than the studio's own, which looks down on a solid.
fn camera_for(material: &Material, setting: Setting, shape: Shape) -> Option<SceneCamera> {
    let look = |position, target, fov| Some(SceneCamera::new(position, target).with_fov(fov));
    match setting {
        Setting::Solid if shape != Shape::Quad => None,
        Setting::Emitter => look(vec3(70.0, -150.0, 40.0), Vec3::ZERO, STUDIO_FOV),
        Setting::Liquid => look(
            vec3(45.0, -215.0, 70.0),
            vec3(0.0, -35.0, -14.0),
            STUDIO_FOV,
        ),
        Setting::Sky => look(vec3(0.0, -20.0, -3.0), Vec3::ZERO, 75.0),
        Setting::Light => look(vec3(40.0, -235.0, 70.0), vec3(0.0, -20.0, 0.0), 55.0),
        // A mirror is seen from the side, so that it shows the things in the room.
        Setting::Subview if !is_monitor(material) => {
            look(vec3(72.0, -105.0, 26.0), vec3(0.0, 0.0, -2.0), STUDIO_FOV)
        }
        _ => look(vec3(26.0, -104.0, 16.0), Vec3::ZERO, STUDIO_FOV),
    }
}

/// The lit wall that decals lie on.
fn panel() -> SceneObject {
    SceneObject {
        scale: Some(6.0),
        tiling: Some(6.0),
        ..SceneObject::of_shape(Shape::Quad, "_studio/panel")
    }
}

fn lamp(material: &str, position: Vec3, radius: f32) -> SceneLight {
    SceneLight {
        material: Some(material.to_owned()),
        radius: Some(Radius::Even(radius)),
        shadows: Some(true),
        ..SceneLight::at(position)
    }
}

impl Scene {
    /// A subject at the origin that fits a sphere of this radius, under a warm key light and a cool
    /// fill light.
    pub(super) fn studio(subject: SceneObject, backdrop: Vec<SceneObject>, radius: f32) -> Self {
        let unit = radius / STANDARD_RADIUS;
        let camera =
            |position: Vec3, target: Vec3| SceneCamera::new(position * unit, target * unit);
        let key_light = SceneLight {
            color: Some([0.95, 0.88, 0.78]),
            ..lamp(
                "_studio/lamp",
                vec3(-42.0, -88.0, 78.0) * unit,
                330.0 * unit,
            )
        };
        let fill_light = SceneLight {
            color: Some([0.34, 0.4, 0.52]),
            shadows: Some(false),
            ..lamp(
                "_studio/lamp",
                vec3(125.0, -35.0, 35.0) * unit,
                320.0 * unit,
            )
        };
        let mut objects = vec![subject];
        objects.extend(backdrop);
        Self {
            camera: Some(
                camera(vec3(62.0, -118.0, 58.0), vec3(0.0, 0.0, -4.0)).with_fov(STUDIO_FOV),
            ),
            second_camera: Some(camera(vec3(95.0, -170.0, 60.0), vec3(-10.0, -20.0, -10.0))),
            objects,
            lights: vec![key_light, fill_light],
            ..Self::default()
        }
    }

    /// The scene that suits a material.
    pub fn for_material(material: &Material) -> Self {
        let setting = Setting::of(material);
        let shape = shape_for(material, setting);
        let mut subject = SceneObject::of_shape(shape, &material.name);
        subject.fit_image = !matches!(setting, Setting::Sky | Setting::Screen | Setting::Emitter)
            && deform_kind(material) != Some(DeformKind::Flare);
        if deform_kind(material) == Some(DeformKind::Flare) {
            subject.scale = Some(0.15);
        } else if setting == Setting::Sky {
            subject.scale = Some(40.0);
        }
        let mut scene = Self::studio(subject, setting.backdrop().around_shape(), STANDARD_RADIUS);
        scene.camera = camera_for(material, setting, shape).or(scene.camera);
        match setting {
            Setting::Sky => scene.lights.clear(),
            Setting::Light => scene.make_subject_a_light(material),
            Setting::Decal => scene.objects.push(panel()),
            Setting::Mark => {
                let shot = Projection::new(Vec3::ZERO, Vec3::Y, MARK_SIZE);
                scene.objects = vec![panel()];
                scene.decals.push(SceneDecal::new(&material.name, &shot));
            }
            Setting::Screen => scene.face_screen(),
            Setting::Emitter => {
                scene.objects[0].position = [0.0, 0.0, STANDARD_FLOOR];
                scene.objects[0].rotation = [0.0, 0.0, -90.0];
                scene.fall_into_dusk();
            }
            _ => {}
        }
        scene
    }

    /// An ordinary light takes the place of the studio's. A fog or blend light needs those to show.
    fn make_subject_a_light(&mut self, material: &Material) {
        self.objects.remove(0);
        let mut light = lamp(&material.name, vec3(0.0, -35.0, 48.0), 220.0);
        if material
            .light
            .intersects(LightKinds::FOG | LightKinds::BLEND)
        {
            light.radius = Some(Radius::Axes([260.0, 300.0, 110.0]));
            light.position = [0.0, -90.0, -20.0];
        } else {
            self.lights.clear();
        }
        if material.light.contains(LightKinds::FOG) {
            // A pale blue, and the distance that one sees in it.
            light.parms = vec![0.5, 0.56, 0.62, 450.0];
        }
        self.lights.insert(0, light);
    }

    /// Makes the studio's lamps and the background, which were chosen for Doom 3, look about as
    /// bright in a game whose colours are linear light. Do it once.
    pub fn match_brightness(&mut self, dialect: Dialect) {
        const LAMP_SCALE: f32 = 0.35;
        const BACKGROUND_SCALE: f32 = 0.5;

        if dialect.rules().lighting != LightingModel::RbDoom {
            return;
        }
        self.clear = self.clear.map(|level| BACKGROUND_SCALE * level * level);
        for light in &mut self.lights {
            if light.material_name() == "_studio/lamp" {
                let color = light.color.unwrap_or([1.0; 3]);
                light.color = Some(color.map(|level| LAMP_SCALE * level));
            }
        }
    }

    /// The same scene as the player of a game would see it by default. It gains soft particles if
    /// the game has them, and for The Dark Mod gamma, sharpening and a dim ambient light.
    #[must_use]
    pub fn as_played_in(mut self, dialect: Dialect) -> Self {
        /// The ambient light reaches this many times as far as the camera is from the subject.
        const REACH: f32 = 50.0;

        self.soft_particles = dialect.rules().particles.can_soften;
        self.match_brightness(dialect);
        let Some(view) = dialect.rules().player_view else {
            return self;
        };
        self.gamma = view.gamma;
        self.sharpen = Some(view.sharpen);
        if let Some(camera) = self.camera
            && !self.lights.is_empty()
        {
            let radius = REACH * Vec3::from(camera.position).length();
            self.lights.push(SceneLight {
                color: Some(view.ambient),
                shadows: Some(false),
                ..lamp(SceneLight::AMBIENT_WORLD, Vec3::Z * radius / 2.0, radius)
            });
        }
        self
    }

    /// The scene that suits a model with these bounds. It shows the model's own materials.
    pub fn for_model(path: &str, bounds: Aabb) -> Self {
        let radius = bounds.half_size().length().max(1e-3);
        let scale = (LEAST_MODEL_RADIUS / radius).max(1.0);
        let subject = SceneObject {
            model: Some(path.to_owned()),
            position: (-bounds.center() * scale).into(),
            scale: (scale != 1.0).then_some(scale),
            ..SceneObject::default()
        };
        let backdrop = Backdrop::Floor.around_model(bounds, scale);
        Self::studio(subject, backdrop, model_radius(bounds, scale))
    }
}
