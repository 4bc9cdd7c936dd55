//! Milkshape 3D's MS3D, in its rest pose. No engine reads it.

use bytemuck::AnyBitPattern;
use glam::{Vec2, Vec3};

use super::bytes::{Bytes, c_string};
use super::error::{Result, check_count, element};
use super::model::{NO_MATERIAL, from_y_up, path_in_game};
use super::weld::MeshBuilder;
use super::{Model, ModelError, Normals, Vertex};

const MAGIC: &[u8] = b"MS3D000000";
const VERSIONS: [u32; 2] = [3, 4];

type Name = [u8; 32];
type FileName = [u8; 128];

#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C, packed)]
struct Point {
    flags: u8,
    position: [f32; 3],
    joint: i8,
    uses: u8,
}

#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C, packed)]
struct Triangle {
    flags: u16,
    points: [u16; 3],
    normals: [[f32; 3]; 3],
    s: [f32; 3],
    t: [f32; 3],
    smoothing_group: u8,
    group: u8,
}

#[derive(Clone, Copy, AnyBitPattern)]
#[repr(C, packed)]
struct Material {
    name: Name,
    colors: [[f32; 4]; 4],
    shininess: f32,
    transparency: f32,
    mode: u8,
    texture: FileName,
    alpha_map: FileName,
}

struct Group {
    triangles: Vec<u16>,
    /// Negative if it has none.
    material: i8,
}

impl Material {
    /// The path of its texture in the game, or else its own name.
    fn name_in_game(&self, game_folders: &[String]) -> String {
        let texture = c_string(&self.texture);
        path_in_game(&texture, game_folders).unwrap_or_else(|| c_string(&self.name))
    }
}

/// A count, and so many records.
fn list<T: AnyBitPattern>(rest: &mut Bytes<'_>) -> Result<Vec<T>> {
    let count = u16::from_le_bytes(rest.array()?);
    rest.records(count.into())
}

fn read_group(rest: &mut Bytes<'_>) -> Result<Group> {
    const FLAGS_AND_NAME: usize = 1 + size_of::<Name>();
    rest.take(FLAGS_AND_NAME)?;
    Ok(Group {
        triangles: list(rest)?,
        material: i8::from_le_bytes(rest.array()?),
    })
}

fn vertex(points: &[Point], triangle: &Triangle, corner: usize) -> Result<Vertex> {
    let point = element(points, triangle.points[corner].into(), "vertex")?;
    let st = Vec2::new(triangle.s[corner], triangle.t[corner]);
    Ok(Vertex {
        normal: from_y_up(Vec3::from(triangle.normals[corner])).normalize_or_zero(),
        ..Vertex::new(from_y_up(point.position.into()), st)
    })
}

pub(super) fn read(bytes: &[u8], game_folders: &[String]) -> Result<Model> {
    let mut rest = Bytes(bytes);
    if rest.take(MAGIC.len()) != Ok(MAGIC) || !VERSIONS.contains(&u32::from_le_bytes(rest.array()?))
    {
        return Err(ModelError::NotOfFormat("an MS3D file of version 3 or 4"));
    }
    let points: Vec<Point> = list(&mut rest)?;
    let triangles: Vec<Triangle> = list(&mut rest)?;
    let mut groups = Vec::new();
    for _ in 0..u16::from_le_bytes(rest.array()?) {
        groups.push(read_group(&mut rest)?);
    }
    let materials: Vec<Material> = list(&mut rest)?;
    // Groups may share triangles, so two bytes of the file can make one.
    check_count(groups.iter().map(|group| group.triangles.len()).sum())?;

    let mut model = Model::default();
    for group in groups {
        let mut builder = MeshBuilder::default();
        for index in group.triangles {
            let triangle = element(&triangles, index.into(), "triangle")?;
            let corner = |corner| vertex(&points, &triangle, corner);
            // The file's faces are counter-clockwise, and the engine's clockwise.
            builder.triangle([corner(0)?, corner(2)?, corner(1)?]);
        }
        let material = match usize::try_from(group.material) {
            Ok(index) => element(&materials, index, "material")?.name_in_game(game_folders),
            Err(_) => NO_MATERIAL.to_owned(),
        };
        model.add(material, builder.finish(Normals::Given)?);
    }
    Ok(model)
}
