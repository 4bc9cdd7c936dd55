//! The one mesh of a glTF document, with its accessors and their buffer.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Root};

use super::Output;
use super::gltf_material::AddedMaterial;
use super::gltf_texels::keeps_green;
use crate::mesh::{Aabb, Mesh, Vertex};

/// What an accessor can hold.
trait Element: bytemuck::Pod {
    const TYPE: Type;
    const COMPONENT: ComponentType = ComponentType::F32;
}

impl Element for u32 {
    const TYPE: Type = Type::Scalar;
    const COMPONENT: ComponentType = ComponentType::U32;
}

impl Element for Vec2 {
    const TYPE: Type = Type::Vec2;
}

impl Element for Vec3 {
    const TYPE: Type = Type::Vec3;
}

impl Element for Vec4 {
    const TYPE: Type = Type::Vec4;
}

/// glTF has Y up where the engine has Z.
fn upright(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y)
}

fn position(vertex: &Vertex) -> Vec3 {
    upright(vertex.position)
}

fn normal(vertex: &Vertex) -> Vec3 {
    upright(vertex.normal).normalize_or(Vec3::Y)
}

/// The tangent, with the bitangent's sign in w, for a normal map whose green has been turned over.
fn tangent(vertex: &Vertex) -> Vec4 {
    let normal = normal(vertex);
    let tangent = upright(vertex.tangent).normalize_or(normal.any_orthonormal_vector());
    // glTF's bitangent points up the picture, and the engine's down.
    let points_down = normal.cross(tangent).dot(upright(vertex.bitangent)) > 0.0;
    tangent.extend(if points_down { -1.0 } else { 1.0 })
}

/// The same for a normal map whose green is kept.
fn tangent_for_kept_green(vertex: &Vertex) -> Vec4 {
    tangent(vertex) * Vec4::new(1.0, 1.0, 1.0, -1.0)
}

fn coordinates(vertex: &Vertex) -> Vec2 {
    if vertex.st.is_finite() {
        vertex.st
    } else {
        Vec2::ZERO
    }
}

fn color(vertex: &Vertex) -> Vec4 {
    Vec4::from(vertex.color.map(f32::from)) / 255.0
}

pub(super) struct Geometry<'a> {
    root: &'a mut Root,
    /// The buffer that [`Self::finish`] will add.
    buffer: Index<Buffer>,
    bytes: Vec<u8>,
    primitives: Vec<Primitive>,
}

impl<'a> Geometry<'a> {
    pub fn new(root: &'a mut Root) -> Self {
        Self {
            buffer: Index::new(root.buffers.len() as u32),
            root,
            bytes: Vec::new(),
            primitives: Vec::new(),
        }
    }

    fn accessor<T: Element>(&mut self, elements: &[T], target: Target) -> Index<Accessor> {
        let view = self.root.push(View {
            buffer: self.buffer,
            byte_offset: Some(self.bytes.len().into()),
            byte_length: size_of_val(elements).into(),
            byte_stride: None,
            target: Some(Valid(target)),
            name: None,
            extensions: None,
            extras: None,
        });
        self.bytes.extend_from_slice(bytemuck::cast_slice(elements));
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: elements.len().into(),
            component_type: Valid(GenericComponentType(T::COMPONENT)),
            type_: Valid(T::TYPE),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    fn attribute<T: Element>(&mut self, mesh: &Mesh, value: fn(&Vertex) -> T) -> Index<Accessor> {
        let elements: Vec<_> = mesh.vertices().iter().map(value).collect();
        self.accessor(&elements, Target::ArrayBuffer)
    }

    /// glTF asks for the bounds of positions.
    fn positions(&mut self, mesh: &Mesh) -> Index<Accessor> {
        let index = self.attribute(mesh, position);
        let bounds = Aabb::around(mesh.vertices().iter().map(position));
        let accessor = &mut self.root.accessors[index.value()];
        accessor.min = Some(bounds.min.to_array().into());
        accessor.max = Some(bounds.max.to_array().into());
        index
    }

    /// Adds a surface as one primitive.
    pub fn add(&mut self, mesh: &Mesh, material: AddedMaterial) {
        let tangent = if keeps_green(material.flags) {
            tangent_for_kept_green
        } else {
            tangent
        };
        let mut attributes = BTreeMap::from([
            (Valid(Semantic::Positions), self.positions(mesh)),
            (Valid(Semantic::Normals), self.attribute(mesh, normal)),
            (Valid(Semantic::Tangents), self.attribute(mesh, tangent)),
            (
                Valid(Semantic::TexCoords(0)),
                self.attribute(mesh, coordinates),
            ),
        ]);
        if material.uses_vertex_colors {
            attributes.insert(Valid(Semantic::Colors(0)), self.attribute(mesh, color));
        }
        // The engine's triangles are clockwise, and glTF's are not.
        let turned = mesh.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]);
        let indices = self.accessor(&turned.collect::<Vec<_>>(), Target::ElementArrayBuffer);
        self.primitives.push(Primitive {
            attributes,
            indices: Some(indices),
            material: Some(material.index),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        });
    }

    /// Writes the buffer to a file named after the model, and adds the mesh.
    pub fn finish(self, name: &str, output: &mut Output<'_>) -> Index<gltf_json::Mesh> {
        self.root.push(Buffer {
            uri: Some(output.add("", name, "bin", &self.bytes)),
            byte_length: self.bytes.len().into(),
            name: None,
            extensions: None,
            extras: None,
        });
        self.root.push(gltf_json::Mesh {
            primitives: self.primitives,
            weights: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }
}
