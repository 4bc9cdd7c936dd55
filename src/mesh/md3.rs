//! Quake 3's MD3, at its first frame. The engine derives normals instead of reading them.

use bytemuck::{AnyBitPattern, pod_read_unaligned};
use glam::{Vec2, Vec3};

use super::bytes::{Bytes, c_string};
use super::error::{Result, check_count};
use super::model::NO_MATERIAL;
use super::{Mesh, Model, ModelError, Normals, Vertex};

/// `IDP3`, and version 15.
const MAGIC: &[u8] = b"IDP3\x0f\0\0\0";
/// Positions are stored in 64ths of a unit.
const STEPS_PER_UNIT: f32 = 64.0;

type Name = [u8; 64];

/// As much of the file's header as is needed. Offsets count from the file's start.
#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    name: Name,
    flags: u32,
    frames: u32,
    tags: u32,
    surfaces: u32,
    skins: u32,
    frames_offset: u32,
    tags_offset: u32,
    surfaces_offset: u32,
}

/// Offsets count from the surface's start.
#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C)]
struct SurfaceHeader {
    magic: [u8; 4],
    name: Name,
    flags: u32,
    frames: u32,
    shaders: u32,
    vertices: u32,
    triangles: u32,
    triangles_offset: u32,
    shaders_offset: u32,
    coordinates_offset: u32,
    points_offset: u32,
    length: u32,
}

#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C)]
struct Shader {
    name: Name,
    index: u32,
}

#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C)]
struct Point {
    position: [i16; 3],
    normal: u16,
}

/// The record that `bytes` start with. The file is little-endian, as idmtr's targets are.
fn first<T: AnyBitPattern>(mut bytes: Bytes<'_>) -> Result<T> {
    Ok(pod_read_unaligned(bytes.take(size_of::<T>())?))
}

fn records<T: AnyBitPattern>(mut bytes: Bytes<'_>, offset: u32, count: u32) -> Result<Vec<T>> {
    bytes.take(offset as usize)?;
    bytes.records(count as usize)
}

/// Reads the surface at the start of `rest`, and moves past it.
fn read_surface(rest: &mut Bytes<'_>, model: &mut Model) -> Result<()> {
    let header: SurfaceHeader = first(*rest)?;
    check_count(header.vertices.max(header.triangles) as usize)?;
    let length = size_of::<SurfaceHeader>().max(header.length as usize);
    let data = Bytes(rest.take(length)?);

    let shaders: Vec<Shader> = records(data, header.shaders_offset, header.shaders.min(1))?;
    let points: Vec<Point> = records(data, header.points_offset, header.vertices)?;
    let coordinates: Vec<Vec2> = records(data, header.coordinates_offset, header.vertices)?;
    let triangles = records(data, header.triangles_offset, header.triangles)?;

    let vertex = |(point, st): (Point, Vec2)| {
        let steps = Vec3::from(point.position.map(f32::from));
        Vertex::new(steps / STEPS_PER_UNIT, st)
    };
    let vertices = points.into_iter().zip(coordinates).map(vertex).collect();
    let material = match shaders.first() {
        Some(shader) => c_string(&shader.name),
        None => NO_MATERIAL.to_owned(),
    };
    model.add(material, Mesh::new(vertices, triangles, Normals::Derived)?);
    Ok(())
}

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    if !bytes.starts_with(MAGIC) {
        return Err(ModelError::NotOfFormat("an MD3 file of version 15"));
    }
    let mut rest = Bytes(bytes);
    let header: Header = first(rest)?;
    rest.take(header.surfaces_offset as usize)?;
    let mut model = Model::default();
    for _ in 0..header.surfaces {
        read_surface(&mut rest, &mut model)?;
    }
    Ok(model)
}
