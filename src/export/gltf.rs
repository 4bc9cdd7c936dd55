//! A glTF 2.0 document: geometry, with the nearest glTF material to each surface's.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::gltf_material::Materials;
use super::{Destination, Export, Output};
use crate::diagnostic::Diagnostic;
use crate::expr::Inputs;
use crate::library::Library;
use crate::mesh::{Mesh, ModelSurface, Vertex};

/// A game unit is an inch.
const METRES: f32 = 0.0254;

/// glTF has Y up where the engine has Z.
fn upright(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y)
}

#[derive(Default)]
struct Geometry {
    bytes: Vec<u8>,
    views: Vec<Json>,
    accessors: Vec<Json>,
}

impl Geometry {
    fn accessor<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        kind: &str,
        component: u32,
        target: u32,
    ) -> usize {
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(items), "target": target }),
        );
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
        self.accessors.push(json!({ "bufferView": self.views.len() - 1, "componentType": component, "count": items.len(), "type": kind }));
        self.accessors.len() - 1
    }

    fn attribute<const N: usize>(
        &mut self,
        mesh: &Mesh,
        value: impl Fn(&Vertex) -> [f32; N],
    ) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        self.accessor(
            &mesh.vertices().iter().map(value).collect::<Vec<_>>(),
            &format!("VEC{N}"),
            5126,
            34962,
        )
    }

    fn primitive(&mut self, mesh: &Mesh, material: usize, has_colors: bool) -> Json {
        let normal = |vertex: &Vertex| upright(vertex.normal).normalize_or(Vec3::Y);
        let position = self.attribute(mesh, |vertex| upright(vertex.position).into());
        let crate::mesh::Aabb {
            min: low,
            max: high,
        } = crate::mesh::Aabb::around(
            mesh.vertices()
                .iter()
                .map(|vertex| upright(vertex.position)),
        );
        self.accessors[position]["min"] = json!(low.to_array());
        self.accessors[position]["max"] = json!(high.to_array());
        // glTF's bitangent points up the picture, and the engine's down.
        let tangent = |vertex: &Vertex| {
            let tangent =
                upright(vertex.tangent).normalize_or(normal(vertex).any_orthonormal_vector());
            tangent
                .extend(
                    if normal(vertex).cross(tangent).dot(upright(vertex.bitangent)) > 0.0 {
                        -1.0
                    } else {
                        1.0
                    },
                )
                .into()
        };
        let mut attributes = json!({
            "POSITION": position,
            "NORMAL": self.attribute::<3>(mesh, |vertex| normal(vertex).into()),
            "TANGENT": self.attribute::<4>(mesh, tangent),
            "TEXCOORD_0": self.attribute(mesh, |vertex| if vertex.st.is_finite() { vertex.st.into() } else { [0.0; 2] }),
        });
        if has_colors {
            attributes["COLOR_0"] = self
                .attribute(mesh, |vertex| {
                    vertex.color.map(|channel| f32::from(channel) / 255.0)
                })
                .into();
        }
        let indices: Vec<_> = mesh
            .triangles()
            .iter()
            .flat_map(|&[a, b, c]| [a, c, b])
            .collect();
        json!({ "attributes": attributes, "indices": self.accessor(&indices, "SCALAR", 5125, 34963), "material": material })
    }
}

/// Exports one glTF file for each of `models`, named after it, with its materials as they are for `inputs`.
/// Returns what is wrong with them, and what could not be carried over.
pub fn write_gltf(
    library: &Library,
    models: &[(String, Vec<ModelSurface>)],
    inputs: &Inputs,
    destination: &mut dyn Destination,
) -> std::io::Result<Vec<Diagnostic>> {
    let mut export = Output::new(destination);
    for (name, surfaces) in models.iter().filter(|(_, surfaces)| !surfaces.is_empty()) {
        let (mut geometry, mut materials) = (
            Geometry::default(),
            Materials::new(library, inputs, &mut export),
        );
        let primitive = |surface: &ModelSurface| {
            let (index, has_colors) = materials.add(&surface.material);
            geometry.primitive(&surface.mesh, index, has_colors)
        };
        let primitives: Vec<_> = surfaces.iter().map(primitive).collect();
        let mut document = materials.finish();
        let length = geometry.bytes.len();
        document.extend([
            ("asset", json!({ "version": "2.0", "generator": "idmtr" })),
            ("scene", json!(0)),
            ("scenes", json!([{ "nodes": [0] }])),
            ("nodes", json!([{ "name": name, "mesh": 0, "scale": [METRES, METRES, METRES] }])),
            ("meshes", json!([{ "primitives": primitives }])),
            ("accessors", geometry.accessors.into()),
            ("bufferViews", geometry.views.into()),
            ("buffers", json!([{ "uri": export.add("", name, "bin", &geometry.bytes), "byteLength": length }])),
        ]);
        let document: Json = document
            .into_iter()
            .filter(|(_, value)| value.as_array().is_none_or(|list| !list.is_empty()))
            .collect();
        export.add("", name, "gltf", format!("{document:#}\n").as_bytes());
        export.check()?;
        library.trim();
    }
    Ok(export.diagnostics)
}

/// The same, into memory.
pub fn gltf(library: &Library, models: &[(String, Vec<ModelSurface>)], inputs: &Inputs) -> Export {
    Export::gather(|export| write_gltf(library, models, inputs, export))
}
