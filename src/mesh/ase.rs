//! 3ds Max's ASCII export, as `ConvertASEToModelSurfaces` takes it. Each object is one surface with
//! one material; sub-materials are ignored.

use glam::{Mat3, Vec2, Vec3};

use super::error::{Result, check_count, checked_path, element};
use super::model::{NO_MATERIAL, color_bytes, path_in_game};
use super::weld::{MeshBuilder, Preparation};
use super::words::Words;
use super::{LineError, Mesh, Model, ModelError, Normals, Vertex};

struct Material {
    name: String,
    offset: Vec2,
    tiling: Vec2,
    /// In radians.
    angle: f32,
}

impl Material {
    fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            offset: Vec2::ZERO,
            tiling: Vec2::ONE,
            angle: 0.0,
        }
    }

    /// Reads the value of a key of its diffuse map that moves the coordinates.
    fn read_transform(&mut self, key: &str, words: &mut Words<'_>) -> Result<()> {
        match key {
            "*UVW_U_OFFSET" => self.offset.x = words.lenient_number()?,
            "*UVW_V_OFFSET" => self.offset.y = words.lenient_number()?,
            "*UVW_U_TILING" => self.tiling.x = words.lenient_number()?,
            "*UVW_V_TILING" => self.tiling.y = words.lenient_number()?,
            "*UVW_ANGLE" => self.angle = words.lenient_number()?,
            _ => {}
        }
        Ok(())
    }

    /// The engine's coordinates for the file's.
    fn st(&self, uv: Vec2) -> Vec2 {
        let tiled = Vec2::new(uv.x, 1.0 - uv.y) * self.tiling;
        let moved = tiled + self.offset * Vec2::new(-1.0, 1.0);
        Vec2::from_angle(-self.angle).rotate(moved)
    }
}

/// An element of a list. Each starts with its own index, which the engine ignores too.
fn listed_vector(words: &mut Words<'_>) -> Result<Vec3> {
    words.word()?;
    words.lenient_vector()
}

fn listed_indices(words: &mut Words<'_>) -> Result<[usize; 3]> {
    words.word()?;
    words.numbers()
}

/// As in `0: A: 1 B: 2 C: 3`.
fn listed_face(words: &mut Words<'_>) -> Result<[usize; 3]> {
    words.word()?;
    let mut corners = [0; 3];
    for corner in &mut corners {
        words.word()?;
        *corner = words.number()?;
    }
    Ok(corners)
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
    /// Those of each face's corners.
    normals: Vec<[Vec3; 3]>,
}

impl Object {
    fn read_key(&mut self, key: &str, words: &mut Words<'_>) -> Result<()> {
        match key {
            "*MATERIAL_REF" => self.material = words.number()?,
            "*TM_ROW0" => self.axes.x_axis = words.lenient_vector()?,
            "*TM_ROW1" => self.axes.y_axis = words.lenient_vector()?,
            "*TM_ROW2" => self.axes.z_axis = words.lenient_vector()?,
            "*MESH_VERTEX" => self.positions.push(listed_vector(words)?),
            "*MESH_TVERT" => self.coordinates.push(listed_vector(words)?.truncate()),
            "*MESH_VERTCOL" => {
                let color = listed_vector(words)?.extend(1.0);
                self.colors.push(color_bytes(color.into()));
            }
            "*MESH_TFACE" => self.coordinate_faces.push(listed_indices(words)?),
            "*MESH_CFACE" => self.color_faces.push(listed_indices(words)?),
            "*MESH_FACE" => self.faces.push(listed_face(words)?),
            "*MESH_FACENORMAL" => self.normals.push([Vec3::ZERO; 3]),
            "*MESH_VERTEXNORMAL" => self.read_normal(words)?,
            _ => {}
        }
        check_count(self.faces.len())
    }

    /// Reads the normal of a corner of the face whose own normal came last.
    fn read_normal(&mut self, words: &mut Words<'_>) -> Result<()> {
        let vertex: usize = words.number()?;
        let normal = words.lenient_vector()?;
        if let Some(face) = self.normals.len().checked_sub(1)
            && let Some(corners) = self.faces.get(face)
            && let Some(corner) = corners.iter().position(|&corner| corner == vertex)
        {
            self.normals[face][corner] = (self.axes * normal).normalize_or_zero();
            return Ok(());
        }
        Err(words.error(LineError::StrayNormal))
    }

    fn vertex(&self, face: usize, corner: usize, material: &Material) -> Result<Vertex> {
        let position = element(&self.positions, self.faces[face][corner], "vertex")?;
        let mut vertex = Vertex::new(position, Vec2::ZERO);
        if let Some(indices) = self.coordinate_faces.get(face) {
            vertex.st = material.st(element(
                &self.coordinates,
                indices[corner],
                "texture vertex",
            )?);
        }
        if let Some(indices) = self.color_faces.get(face) {
            vertex.color = element(&self.colors, indices[corner], "vertex colour")?;
        }
        if let Some(normals) = self.normals.get(face) {
            vertex.normal = normals[corner];
        }
        Ok(vertex)
    }

    fn into_mesh(mut self, material: &Material, preparation: Preparation) -> Result<Mesh> {
        self.positions = preparation.positions(&self.positions);
        let mut builder = MeshBuilder::new(preparation);
        for face in 0..self.faces.len() {
            let vertex = |corner| self.vertex(face, corner, material);
            // The file's faces are counter-clockwise, and the engine's clockwise.
            builder.triangle([vertex(0)?, vertex(2)?, vertex(1)?]);
        }
        if self.normals.is_empty() {
            builder.finish(Normals::Derived)
        } else {
            builder.finish(Normals::Given)
        }
    }
}

struct Reader<'a> {
    words: Words<'a>,
    game_folders: &'a [String],
    materials: Vec<Material>,
    objects: Vec<Object>,
    warnings: Vec<String>,
}

impl Reader<'_> {
    /// Reads a key's values. `blocks` are the keys of the blocks that it is in.
    fn read_key(&mut self, key: &str, blocks: &[&str]) -> Result<()> {
        match (key, blocks) {
            ("*MATERIAL", ["*MATERIAL_LIST"]) => self.materials.push(Material::named("")),
            ("*GEOMOBJECT", _) => self.objects.push(Object::default()),
            (_, [.., "*MAP_DIFFUSE"]) => self.read_map_key(key)?,
            (_, [.., "*GEOMOBJECT"])
            | (_, [.., "*GEOMOBJECT", "*NODE_TM" | "*MESH"])
            | (_, [.., "*GEOMOBJECT", "*MESH", _]) => {
                if let Some(object) = self.objects.last_mut() {
                    object.read_key(key, &mut self.words)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read_map_key(&mut self, key: &str) -> Result<()> {
        let Some(material) = self.materials.last_mut() else {
            return Ok(());
        };
        if key != "*BITMAP" {
            return material.read_transform(key, &mut self.words);
        }
        let bitmap = checked_path(self.words.word()?).map_err(|error| self.words.error(error))?;
        let name = path_in_game(bitmap, self.game_folders);
        if name.is_none() {
            self.warnings.push(format!(
                "the bitmap `{bitmap}` names no material, because its path does not pass through \
                 `base` or the game folder"
            ));
        }
        material.name = name.unwrap_or_default();
        Ok(())
    }

    fn into_model(self, preparation: Preparation) -> Result<Model> {
        let mut model = Model {
            warnings: self.warnings,
            ..Model::default()
        };
        if let Some(number) = self.words.with_comma {
            model.warnings.push(format!(
                "numbers such as `{number}` have a decimal comma, so the engine drops their \
                 fractions"
            ));
        }
        let fallback = Material::named(NO_MATERIAL);
        for object in self.objects {
            let material = self.materials.get(object.material).unwrap_or(&fallback);
            model.add(&material.name, object.into_mesh(material, preparation)?);
        }
        Ok(model)
    }
}

pub(super) fn read(text: &str, game_folders: &[String], preparation: Preparation) -> Result<Model> {
    let mut reader = Reader {
        words: Words::new(text),
        game_folders,
        materials: Vec::new(),
        objects: Vec::new(),
        warnings: Vec::new(),
    };
    let mut open_blocks = Vec::new();
    let mut last_key = "";
    while let Some(word) = reader.words.next() {
        if word == "{" {
            open_blocks.push(last_key);
        } else if word == "}" {
            open_blocks.pop();
        } else if word.starts_with('*') {
            reader.read_key(word, &open_blocks)?;
            last_key = word;
        }
    }
    if !open_blocks.is_empty() {
        return Err(ModelError::Truncated);
    }
    reader.into_model(preparation)
}
