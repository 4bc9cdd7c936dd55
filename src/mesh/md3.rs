//! Quake 3's MD3, at its first frame. The engine derives normals instead of reading them.

use glam::{Vec2, Vec3};

use super::model::{Bytes, c_string, check_count};
use super::{Mesh, Model, ModelError, Normals, Vertex};

type Read<T> = Result<T, ModelError>;

fn fields<const N: usize>(bytes: &mut Bytes<'_>) -> Read<[usize; N]> {
    let words = bytes.take(4 * N)?.as_chunks().0;
    Ok(std::array::from_fn(|index| {
        u32::from_le_bytes(words[index]) as usize
    }))
}

/// `count` records of `N` bytes, at an offset.
fn records<const N: usize>(data: &[u8], offset: usize, count: usize) -> Read<&[[u8; N]]> {
    data.get(offset..)
        .and_then(|rest| rest.as_chunks().0.get(..count))
        .ok_or(ModelError::Truncated)
}

/// Reads the surface at the start of `rest`, and moves past it.
fn surface(rest: &mut Bytes<'_>, model: &mut Model) -> Read<()> {
    const HEADER: usize = 108;
    let mut header = *rest;
    header.take(68)?;
    let [
        _,
        _,
        shaders,
        vertices,
        triangles,
        triangles_at,
        shaders_at,
        st_at,
        positions_at,
        length,
    ] = fields(&mut header)?;
    check_count(vertices.max(triangles))?;
    let data = rest.take(length.max(HEADER))?;
    let material = records::<68>(data, shaders_at, shaders.min(1))?
        .first()
        .map_or("_default".to_owned(), |shader| c_string(&shader[..64]));
    let vertex = |(position, st): (&[u8; 8], &[u8; 8])| {
        let ([x, y, z, _], st): ([i16; 4], [f32; 2]) =
            (bytemuck::cast(*position), bytemuck::cast(*st));
        Vertex::new(
            Vec3::new(x.into(), y.into(), z.into()) / 64.0,
            Vec2::from(st),
        )
    };
    let vertices = records(data, positions_at, vertices)?
        .iter()
        .zip(records(data, st_at, vertices)?)
        .map(vertex)
        .collect();
    let triangles = records::<12>(data, triangles_at, triangles)?
        .iter()
        .map(|&triangle| bytemuck::cast(triangle))
        .collect();
    model.add(material, Mesh::new(vertices, triangles, Normals::Derived)?);
    Ok(())
}

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Read<()> {
    if !bytes.starts_with(b"IDP3\x0f\0\0\0") {
        return Err(ModelError::Malformed(
            "it is not an MD3 file of version 15".into(),
        ));
    }
    let (mut header, mut rest) = (Bytes(bytes), Bytes(bytes));
    header.take(72)?;
    let [_, _, _, surfaces, _, _, _, surfaces_at] = fields(&mut header)?;
    rest.take(surfaces_at)?;
    (0..surfaces).try_for_each(|_| surface(&mut rest, model))
}
