//! MD5 meshes, in their bind pose.

use glam::{Quat, Vec2, Vec3};

use super::error::{Result, check_count, element};
use super::words::Words;
use super::{Mesh, Model, ModelError, Normals, Vertex};

#[derive(Clone, Copy)]
struct Joint {
    position: Vec3,
    orientation: Quat,
}

/// A vertex, whose position is the sum of a run of weights.
struct WeightedVertex {
    st: Vec2,
    first_weight: usize,
    weight_count: usize,
}

impl WeightedVertex {
    fn read(words: &mut Words<'_>) -> Result<Self> {
        let _index = words.word()?;
        Ok(Self {
            st: Vec2::from(bracketed(words)?),
            first_weight: words.number()?,
            weight_count: words.number()?,
        })
    }

    fn resolve(&self, weights: &[Vec3]) -> Result<Vertex> {
        /// More than any exporter writes; it bounds the work on a degenerate file.
        const MOST_WEIGHTS: usize = 256;
        if self.weight_count <= MOST_WEIGHTS
            && let Some(rest) = weights.get(self.first_weight..)
            && let Some(used) = rest.get(..self.weight_count)
        {
            return Ok(Vertex::new(used.iter().sum(), self.st));
        }
        Err(ModelError::BadWeights {
            first: self.first_weight,
            used: self.weight_count,
            count: weights.len(),
        })
    }
}

fn bracketed<const N: usize>(words: &mut Words<'_>) -> Result<[f32; N]> {
    words.expect("(")?;
    let numbers = words.numbers()?;
    words.expect(")")?;
    Ok(numbers)
}

fn read_joints(words: &mut Words<'_>) -> Result<Vec<Joint>> {
    words.expect("{")?;
    let mut joints = Vec::new();
    // Each joint starts with its name.
    while words.word()? != "}" {
        let _parent: i32 = words.number()?;
        let position = Vec3::from(bracketed(words)?);
        let axis = Vec3::from(bracketed(words)?);
        // The quaternion's w is left out, and is the negative root.
        let w = -(1.0 - axis.length_squared()).max(0.0).sqrt();
        joints.push(Joint {
            position,
            orientation: Quat::from_vec4(axis.extend(w)),
        });
    }
    Ok(joints)
}

/// What a weight adds to the position of its vertex.
fn read_weight(words: &mut Words<'_>, joints: &[Joint]) -> Result<Vec3> {
    let _index: usize = words.number()?;
    let joint = words.number()?;
    let share: f32 = words.number()?;
    let joint = element(joints, joint, "joint")?;
    let offset = Vec3::from(bracketed(words)?);
    Ok((joint.position + joint.orientation * offset) * share)
}

fn read_mesh(words: &mut Words<'_>, joints: &[Joint], model: &mut Model) -> Result<()> {
    words.expect("{")?;
    let mut material = "";
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    let mut weights = Vec::new();
    loop {
        match words.word()? {
            "}" => break,
            "shader" => material = words.word()?,
            "vert" => vertices.push(WeightedVertex::read(words)?),
            "tri" => {
                let _index = words.word()?;
                triangles.push(words.numbers()?);
            }
            "weight" => weights.push(read_weight(words, joints)?),
            _ => {}
        }
        check_count(vertices.len().max(triangles.len()))?;
    }
    let resolved = vertices.iter().map(|vertex| vertex.resolve(&weights));
    let mesh = Mesh::new(
        resolved.collect::<Result<_>>()?,
        triangles,
        Normals::Derived,
    )?;
    model.add(material, mesh);
    Ok(())
}

pub(super) fn read(text: &str) -> Result<Model> {
    let mut words = Words::new(text);
    words.expect("MD5Version")?;
    words.expect("10")?;
    let mut model = Model::default();
    let mut joints = Vec::new();
    while let Some(word) = words.next() {
        match word {
            // Its quoted text could be taken for a keyword.
            "commandline" => _ = words.word()?,
            "joints" => joints = read_joints(&mut words)?,
            "mesh" => read_mesh(&mut words, &joints, &mut model)?,
            _ => {}
        }
    }
    Ok(model)
}
