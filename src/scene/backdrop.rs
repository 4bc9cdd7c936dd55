//! What stands around the subject of the studio.

use super::SceneObject;
use crate::mesh::{Aabb, Shape};

/// The studio's measures are for a subject that fits a sphere of this radius, as the built-in
/// shapes do. They are scaled for any other.
pub(super) const STANDARD_RADIUS: f32 = 45.0;
/// How far the built-in shapes reach down.
pub(super) const STANDARD_FLOOR: f32 = -32.0;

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
        /// The same wall under the lights, for what is see-through and lit. An unlit wall would
        /// paint over that.
        LitWall = "lit wall",
        /// A closed room with things in it, for lights and mirrors.
        Room = "room",
    }
}

/// One object of a backdrop.
#[derive(Clone, Copy)]
struct Prop {
    shape: Shape,
    /// Its name below `_studio/`.
    material: &'static str,
    scale: f32,
    tiling: f32,
    /// From the floor under the subject.
    position: [f32; 3],
    rotation: [f32; 3],
}

const FLOOR: Prop = Prop {
    shape: Shape::Quad,
    material: "floor",
    scale: 12.0,
    tiling: 12.0,
    position: [0.0, 0.0, -1.0],
    rotation: [0.0, 0.0, -90.0],
};
const WALL: Prop = Prop {
    shape: Shape::Room,
    material: "backdrop",
    scale: 12.0,
    tiling: 12.0,
    position: [0.0, -310.0, 32.0],
    rotation: [0.0; 3],
};
const LIT_WALL: Prop = Prop {
    material: "lit_backdrop",
    ..WALL
};
const ROOM: [Prop; 4] = [
    Prop {
        shape: Shape::Room,
        material: "floor",
        scale: 6.0,
        tiling: 6.0,
        position: [0.0, -90.0, 191.0],
        rotation: [0.0; 3],
    },
    Prop {
        shape: Shape::Sphere,
        material: "clay",
        scale: 0.55,
        tiling: 1.0,
        position: [-62.0, -52.0, 17.0],
        rotation: [0.0; 3],
    },
    Prop {
        shape: Shape::Cube,
        material: "paint",
        scale: 0.45,
        tiling: 1.0,
        position: [58.0, -30.0, 14.0],
        rotation: [0.0, 25.0, 0.0],
    },
    Prop {
        shape: Shape::Torus,
        material: "paint",
        scale: 0.6,
        tiling: 1.0,
        position: [-75.0, 35.0, 19.0],
        rotation: [0.0, 30.0, 90.0],
    },
];

/// The radius that the studio is built for around a model. The corners of a box are mostly empty.
pub(super) fn model_radius(bounds: Aabb, scale: f32) -> f32 {
    0.9 * bounds.half_size().length().max(1e-3) * scale
}

impl Backdrop {
    /// The objects of the backdrop, for a built-in shape.
    pub fn around_shape(self) -> Vec<SceneObject> {
        self.objects(STANDARD_RADIUS, STANDARD_FLOOR)
    }

    /// The same for a model with these bounds, which is scaled and centred on the origin.
    pub fn around_model(self, bounds: Aabb, scale: f32) -> Vec<SceneObject> {
        self.objects(model_radius(bounds, scale), -bounds.half_size().z * scale)
    }

    /// The objects of the backdrop, for a subject that fits a sphere of this radius about the
    /// origin and reaches down to `floor`.
    pub fn objects(self, radius: f32, floor: f32) -> Vec<SceneObject> {
        let props: &[Prop] = match self {
            Self::None => &[],
            Self::Floor => &[FLOOR],
            Self::Wall => &[WALL],
            Self::LitWall => &[LIT_WALL],
            Self::Room => &ROOM,
        };
        let unit = radius / STANDARD_RADIUS;
        let object = |prop: &Prop| {
            let [x, y, z] = prop.position.map(|length| length * unit);
            SceneObject {
                scale: Some(prop.scale * unit),
                tiling: Some(prop.tiling),
                position: [x, y, floor + z],
                rotation: prop.rotation,
                ..SceneObject::of_shape(prop.shape, format!("_studio/{}", prop.material))
            }
        };
        props.iter().map(object).collect()
    }
}
