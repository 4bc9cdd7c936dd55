//! MD5 meshes, in their bind pose.

use glam::{Quat, Vec2, Vec3};

use super::model::{Words, check_count, item};
use super::{Mesh, Model, ModelError, Normals, Vertex};

type Read<T> = Result<T, ModelError>;

fn tuple<const N: usize>(words: &mut Words<'_>) -> Read<[f32; N]> {
    words.expect("(")?;
    let numbers = words.numbers()?;
    words.expect(")").map(|()| numbers)
}

fn joints(words: &mut Words<'_>) -> Read<Vec<(Vec3, Quat)>> {
    words.expect("{")?;
    let mut joints = Vec::new();
    while words.word()? != "}" {
        words.number::<i32>()?;
        let (position, axis) = (Vec3::from(tuple(words)?), Vec3::from(tuple(words)?));
        // The quaternion's w is left out, and is the negative root.
        joints.push((
            position,
            Quat::from_vec4(axis.extend(-(1.0 - axis.length_squared()).max(0.0).sqrt())),
        ));
    }
    Ok(joints)
}

fn mesh(words: &mut Words<'_>, joints: &[(Vec3, Quat)], model: &mut Model) -> Read<()> {
    /// More weights on one vertex than any exporter writes; it bounds the work on a degenerate file.
    const MOST_WEIGHTS: usize = 256;
    words.expect("{")?;
    let (mut material, mut corners, mut triangles, mut weights) =
        ("", Vec::new(), Vec::new(), Vec::new());
    loop {
        match words.word()? {
            "}" => break,
            "shader" => material = words.word()?,
            "vert" => corners.push((
                words.word().and_then(|_| tuple(words)).map(Vec2::from)?,
                words.numbers::<usize, 2>()?,
            )),
            "tri" => triangles.push(words.word().and_then(|_| words.numbers())?),
            "weight" => {
                let ([_, joint], share): (_, f32) = (words.numbers()?, words.number()?);
                let (origin, turn) = item(joints, joint, "joint")?;
                weights.push((origin + turn * Vec3::from(tuple(words)?)) * share);
            }
            _ => {}
        }
        check_count(corners.len().max(triangles.len()))?;
    }
    let vertex = |&(st, [first, count]): &(Vec2, [usize; 2])| {
        let used = weights
            .get(first..)
            .and_then(|rest| rest.get(..count))
            .filter(|_| count <= MOST_WEIGHTS);
        let used = used.ok_or_else(|| {
            ModelError::Malformed(format!(
                "a vertex uses {count} weights from {first} on, of {}",
                weights.len()
            ))
        })?;
        Ok(Vertex::new(used.iter().sum(), st))
    };
    model.add(
        material,
        Mesh::new(
            corners.iter().map(vertex).collect::<Read<_>>()?,
            triangles,
            Normals::Derived,
        )?,
    );
    Ok(())
}

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Read<()> {
    let text = String::from_utf8_lossy(bytes);
    let mut words = Words::new(&text);
    words.expect("MD5Version")?;
    words.expect("10")?;
    let mut skeleton = Vec::new();
    while let Some(word) = words.next() {
        match word {
            "commandline" => _ = words.word()?,
            "joints" => skeleton = joints(&mut words)?,
            "mesh" => mesh(&mut words, &skeleton, model)?,
            _ => {}
        }
    }
    Ok(())
}
