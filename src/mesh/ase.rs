//! 3ds Max's ASCII export. Each object is one surface with one material; sub-materials are ignored.

use glam::{Mat3, Vec2, Vec3};

use super::model::{Words, check_count, item};
use super::weld::{self, MeshBuilder};
use super::{Model, ModelError, Normals, Vertex};

#[derive(Clone)]
struct Material {
    name: String,
    offset: Vec2,
    tiling: Vec2,
    angle: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            offset: Vec2::ZERO,
            tiling: Vec2::ONE,
            angle: 0.0,
        }
    }
}

#[derive(Default)]
struct Object {
    material: usize,
    axes: Mat3,
    positions: Vec<Vec3>,
    coordinates: Vec<Vec2>,
    colors: Vec<[u8; 4]>,
    faces: Vec<[usize; 3]>,
    coordinate_faces: Vec<[usize; 3]>,
    color_faces: Vec<[usize; 3]>,
    normals: Vec<[Vec3; 3]>,
}

/// The engine takes a material's name from its bitmap: the part of the path after the game folder.
fn material_name(bitmap: &str, game_folders: &[String]) -> Option<String> {
    let path = bitmap.replace('\\', "/");
    let mut folders = std::iter::once("base").chain(game_folders.iter().map(String::as_str));
    let (_, rest) = folders.find_map(|folder| path.split_once(&format!("/{folder}/")))?;
    Some(
        rest.split_once(".pk4/")
            .map_or(rest, |(_, inner)| inner)
            .to_owned(),
    )
}

impl Object {
    fn key(&mut self, key: &str, words: &mut Words<'_>) -> Result<(), ModelError> {
        // Each element starts with its own index, which the engine ignores too.
        let vector = |words: &mut Words<'_>| words.word().and_then(|_| words.lenient_vector());
        let corners = |words: &mut Words<'_>| words.word().and_then(|_| words.numbers());
        match key {
            "*MATERIAL_REF" => self.material = words.number()?,
            "*TM_ROW0" => self.axes.x_axis = words.lenient_vector()?,
            "*TM_ROW1" => self.axes.y_axis = words.lenient_vector()?,
            "*TM_ROW2" => self.axes.z_axis = words.lenient_vector()?,
            "*MESH_VERTEX" => self.positions.push(vector(words)?),
            "*MESH_TVERT" => self.coordinates.push(vector(words)?.truncate()),
            "*MESH_VERTCOL" => self.colors.push(
                (vector(words)?.extend(1.0) * 255.0)
                    .to_array()
                    .map(|channel| channel as u8),
            ),
            "*MESH_TFACE" => self.coordinate_faces.push(corners(words)?),
            "*MESH_CFACE" => self.color_faces.push(corners(words)?),
            "*MESH_FACE" => {
                words.word()?;
                let mut corner = || words.word().and_then(|_| words.number());
                self.faces.push([corner()?, corner()?, corner()?]);
            }
            "*MESH_FACENORMAL" => self.normals.push([Vec3::ZERO; 3]),
            "*MESH_VERTEXNORMAL" => {
                let vertex: usize = words.number()?;
                let normal = words.lenient_vector()?;
                let face = self.normals.len().wrapping_sub(1);
                let corner = self
                    .faces
                    .get(face)
                    .and_then(|face| face.iter().position(|&corner| corner == vertex));
                let corner = corner.ok_or_else(|| {
                    words.error("this normal is for a vertex that its face does not have")
                })?;
                self.normals[face][corner] = (self.axes * normal).normalize_or_zero();
            }
            _ => {}
        }
        check_count(self.faces.len())
    }

    fn mesh(&self, material: &Material) -> Result<super::Mesh, ModelError> {
        let mut builder = MeshBuilder::default();
        let positions = weld::positions(&self.positions);
        for (face, corners) in self.faces.iter().enumerate() {
            let corner = |corner: usize| -> Result<_, ModelError> {
                let mut vertex =
                    Vertex::new(item(&positions, corners[corner], "vertex")?, Vec2::ZERO);
                if let Some(indices) = self.coordinate_faces.get(face) {
                    let uv = item(&self.coordinates, indices[corner], "texture vertex")?;
                    let moved = Vec2::new(uv.x, 1.0 - uv.y) * material.tiling
                        + material.offset * Vec2::new(-1.0, 1.0);
                    vertex.st = Vec2::from_angle(-material.angle).rotate(moved);
                }
                if let Some(indices) = self.color_faces.get(face) {
                    vertex.color = item(&self.colors, indices[corner], "vertex colour")?;
                }
                vertex.normal = self
                    .normals
                    .get(face)
                    .map_or(Vec3::ZERO, |normals| normals[corner]);
                Ok(vertex)
            };
            builder.triangle([corner(0)?, corner(2)?, corner(1)?]);
        }
        builder.finish(if self.normals.is_empty() {
            Normals::Derived
        } else {
            Normals::Given
        })
    }
}

pub(super) fn read(
    bytes: &[u8],
    game_folders: &[String],
    model: &mut Model,
) -> Result<(), ModelError> {
    let text = String::from_utf8_lossy(bytes);
    let mut words = Words::new(&text);
    let (mut materials, mut objects) = (Vec::<Material>::new(), Vec::<Object>::new());
    // The keys of the blocks that are open, and the last key met.
    let (mut blocks, mut last) = (Vec::new(), "");
    while let Some(key) = words.next() {
        match (key, &blocks[..], materials.last_mut(), objects.last_mut()) {
            ("{", ..) => blocks.push(last),
            ("}", ..) => _ = blocks.pop(),
            ("*MATERIAL", ["*MATERIAL_LIST"], ..) => materials.push(Material::default()),
            ("*GEOMOBJECT", ..) => objects.push(Object::default()),
            ("*BITMAP", [.., "*MAP_DIFFUSE"], Some(material), _) => {
                let bitmap = words.word()?;
                material.name = material_name(bitmap, game_folders).unwrap_or_else(|| {
                    model.warnings.push(format!("the bitmap `{bitmap}` names no material, because its path does not pass through `base` or the game folder"));
                    String::new()
                });
            }
            ("*UVW_U_OFFSET", [.., "*MAP_DIFFUSE"], Some(material), _) => {
                material.offset.x = words.lenient_number()?
            }
            ("*UVW_V_OFFSET", [.., "*MAP_DIFFUSE"], Some(material), _) => {
                material.offset.y = words.lenient_number()?
            }
            ("*UVW_U_TILING", [.., "*MAP_DIFFUSE"], Some(material), _) => {
                material.tiling.x = words.lenient_number()?
            }
            ("*UVW_V_TILING", [.., "*MAP_DIFFUSE"], Some(material), _) => {
                material.tiling.y = words.lenient_number()?
            }
            ("*UVW_ANGLE", [.., "*MAP_DIFFUSE"], Some(material), _) => {
                material.angle = words.lenient_number()?
            }
            (
                _,
                [.., "*GEOMOBJECT"]
                | [.., "*GEOMOBJECT", "*NODE_TM" | "*MESH"]
                | [.., "*GEOMOBJECT", "*MESH", _],
                _,
                Some(object),
            ) => object.key(key, &mut words)?,
            _ => {}
        }
        if key.starts_with('*') {
            last = key;
        }
    }
    if let Some(number) = words.with_comma {
        model.warnings.push(format!(
            "numbers such as `{number}` have a decimal comma, so the engine drops their fractions"
        ));
    }
    if !blocks.is_empty() {
        return Err(ModelError::Truncated);
    }
    let fallback = Material {
        name: "_default".to_owned(),
        ..Material::default()
    };
    for object in objects {
        let material = materials.get(object.material).unwrap_or(&fallback);
        model.add(&material.name, object.mesh(material)?);
    }
    Ok(())
}
