//! A glTF 2.0 document: geometry, with the nearest glTF material to each surface's.

use std::io;

use gltf_json::{Asset, Node, Root, Scene};

use super::gltf_geometry::Geometry;
use super::gltf_material::Materials;
use super::{Destination, Export, Output};
use crate::diagnostic::Diagnostic;
use crate::expr::Inputs;
use crate::library::Library;
use crate::mesh::ModelSurface;

/// A game unit is an inch.
const METRES_PER_UNIT: f32 = 0.0254;

/// The document of one model. Its images and its buffer are written on the way.
fn document(
    library: &Library,
    name: &str,
    surfaces: &[ModelSurface],
    inputs: &Inputs,
    output: &mut Output<'_>,
) -> io::Result<Root> {
    let mut root = Root {
        asset: Asset {
            generator: Some("idmtr".to_owned()),
            ..Asset::default()
        },
        ..Root::default()
    };

    let mut materials = Materials::new(library, inputs, &mut root, output);
    let mut added = Vec::new();
    for surface in surfaces {
        added.push(materials.add(&surface.material)?);
    }

    let mut geometry = Geometry::new(&mut root);
    for (surface, material) in surfaces.iter().zip(added) {
        geometry.add(surface.mesh.with_tangents_for(material.flags), material);
    }
    let mesh = geometry.finish(name, output);

    let node = root.push(Node {
        name: Some(name.to_owned()),
        mesh: Some(mesh),
        scale: Some([METRES_PER_UNIT; 3]),
        ..Node::default()
    });
    let scene = root.push(Scene {
        nodes: vec![node],
        name: None,
        extensions: None,
        extras: None,
    });
    root.scene = Some(scene);
    Ok(root)
}

/// Exports one glTF file for each of `models`, named after it, with its materials as they are for
/// `inputs`. Returns what is wrong with them, and what could not be carried over.
pub fn write_gltf(
    library: &Library,
    models: &[(String, Vec<ModelSurface>)],
    inputs: &Inputs,
    destination: &mut dyn Destination,
) -> io::Result<Vec<Diagnostic>> {
    let mut output = Output::new(destination);
    for (name, surfaces) in models {
        if surfaces.is_empty() {
            continue;
        }
        let root = document(library, name, surfaces, inputs, &mut output)?;
        let text = root.to_string_pretty()? + "\n";
        output.add("", name, "gltf", text.as_bytes());
        output.check()?;
        library.trim();
    }
    Ok(output.diagnostics)
}

/// The same, into memory.
pub fn gltf(library: &Library, models: &[(String, Vec<ModelSurface>)], inputs: &Inputs) -> Export {
    Export::gather(|export| write_gltf(library, models, inputs, export))
}
