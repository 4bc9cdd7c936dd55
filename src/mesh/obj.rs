//! Wavefront OBJ: `v` with optional colours, `vt`, `vn`, `f` and `usemtl`.

use std::str::SplitAsciiWhitespace;

use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::error::{Result, check_count, number};
use super::model::{NO_MATERIAL, text};
use super::polygon::triangulate;
use super::{LineError, Mesh, Model, ModelError, Normals, Vertex};
use crate::diagnostic::count;

/// Which faces are read.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Faces {
    #[default]
    Any,
    /// Each corner has to be `v/vt/vn`, and only a face's first triangle counts.
    WholeTriangles,
}

/// What `usemtl` does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Materials {
    /// Each material gets a surface.
    #[default]
    Separate,
    Ignored,
}

/// The indices of a corner of a face.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    point: usize,
    coordinates: Option<usize>,
    normal: Option<usize>,
}

/// A `v` line.
struct Point {
    position: Vec3,
    color: [u8; 4],
}

/// The faces of one material.
#[derive(Default)]
struct Surface {
    material: String,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    vertex_of: HashMap<Corner, u32>,
}

impl Surface {
    fn into_mesh(self) -> Result<Mesh> {
        let has_normals = self.vertex_of.keys().all(|corner| corner.normal.is_some());
        let normals = if has_normals {
            Normals::Given
        } else {
            Normals::Derived
        };
        Mesh::new(self.vertices, self.triangles, normals)
    }
}

#[derive(Default)]
struct Reader {
    faces: Faces,
    materials: Materials,
    points: Vec<Point>,
    coordinates: Vec<Vec2>,
    normals: Vec<Vec3>,
    surfaces: Vec<Surface>,
    surface_of: HashMap<String, usize>,
    /// The surface that faces are added to.
    current: usize,
    /// How many faces lost all but their first triangle.
    cut_faces: usize,
}

/// One of a corner's indices, which count from 1 or backwards from the end of a list.
fn index(text: Option<&str>, count: usize) -> Result<Option<usize>, LineError> {
    let text = match text {
        None | Some("") => return Ok(None),
        Some(text) => text,
    };
    let index = match text.parse::<isize>() {
        Ok(from_end @ ..0) => count.checked_add_signed(from_end),
        Ok(from_one) => (from_one as usize).checked_sub(1),
        Err(_) => None,
    };
    match index {
        Some(index) if index < count => Ok(Some(index)),
        _ => Err(LineError::BadIndex(text.to_owned())),
    }
}

fn numbers(words: SplitAsciiWhitespace<'_>) -> Result<Vec<f32>, LineError> {
    words.map(number).collect()
}

fn point(numbers: &[f32]) -> Result<Point, LineError> {
    let &[x, y, z, ref rest @ ..] = numbers else {
        return Err(LineError::TooFewNumbers("v"));
    };
    let color = match *rest {
        [red, green, blue] => [red, green, blue, 1.0],
        [red, green, blue, alpha, ..] => [red, green, blue, alpha],
        // A fourth number alone is a weight.
        _ => [1.0; 4],
    };
    Ok(Point {
        position: Vec3::new(x, y, z),
        color: color.map(|channel| (channel * 255.0).round() as u8),
    })
}

impl Reader {
    fn read(&mut self, text: &str) -> Result<()> {
        self.use_material(NO_MATERIAL);
        for (line, content) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            // Old Macs end a line with a carriage return alone.
            for statement in content.split('\r') {
                self.statement(statement)
                    .map_err(|error| ModelError::Line { line, error })?;
                check_count(self.surfaces[self.current].triangles.len())?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, text: &str) -> Result<(), LineError> {
        let before_comment = text.split('#').next().unwrap_or_default();
        let mut words = before_comment.split_ascii_whitespace();
        match words.next() {
            Some("v") => self.points.push(point(&numbers(words)?)?),
            Some("vt") => match numbers(words)?[..] {
                [] => return Err(LineError::TooFewNumbers("vt")),
                [u] => self.coordinates.push(Vec2::new(u, 0.0)),
                [u, v, ..] => self.coordinates.push(Vec2::new(u, v)),
            },
            Some("vn") => match numbers(words)?[..] {
                [x, y, z, ..] => self.normals.push(Vec3::new(x, y, z)),
                _ => return Err(LineError::TooFewNumbers("vn")),
            },
            Some("usemtl") if self.materials == Materials::Separate => {
                self.use_material(words.next().unwrap_or_default());
            }
            Some("f") => self.face(words)?,
            _ => {}
        }
        Ok(())
    }

    fn use_material(&mut self, material: &str) {
        let next = self.surfaces.len();
        self.current = *self.surface_of.entry(material.to_owned()).or_insert(next);
        if self.current == next {
            self.surfaces.push(Surface {
                material: material.to_owned(),
                ..Surface::default()
            });
        }
    }

    fn corner(&self, text: &str) -> Result<Corner, LineError> {
        let mut parts = text.split('/');
        let corner = Corner {
            point: index(parts.next(), self.points.len())?.ok_or(LineError::NoPosition)?,
            coordinates: index(parts.next(), self.coordinates.len())?,
            normal: index(parts.next(), self.normals.len())?,
        };
        let is_whole = corner.coordinates.is_some() && corner.normal.is_some();
        if self.faces == Faces::WholeTriangles && !is_whole {
            return Err(LineError::IncompleteCorner(text.to_owned()));
        }
        Ok(corner)
    }

    /// The current surface's vertex for a corner, which is added if it is new.
    fn vertex(&mut self, corner: Corner) -> u32 {
        let surface = &mut self.surfaces[self.current];
        let next = surface.vertices.len() as u32;
        let index = *surface.vertex_of.entry(corner).or_insert(next);
        if index == next {
            let point = &self.points[corner.point];
            let uv = corner
                .coordinates
                .map_or(Vec2::ZERO, |index| self.coordinates[index]);
            surface.vertices.push(Vertex {
                normal: corner
                    .normal
                    .map_or(Vec3::ZERO, |index| self.normals[index]),
                color: point.color,
                ..Vertex::new(point.position, Vec2::new(uv.x, 1.0 - uv.y))
            });
        }
        index
    }

    fn face(&mut self, words: SplitAsciiWhitespace<'_>) -> Result<(), LineError> {
        let mut indices = Vec::new();
        for word in words {
            let corner = self.corner(word)?;
            indices.push(self.vertex(corner));
        }
        if self.faces == Faces::WholeTriangles && indices.len() > 3 {
            indices.truncate(3);
            self.cut_faces += 1;
        }
        let surface = &mut self.surfaces[self.current];
        let position = |&index: &u32| surface.vertices[index as usize].position;
        let positions: Vec<_> = indices.iter().map(position).collect();
        for [a, b, c] in triangulate(&positions).ok_or(LineError::TooManyCorners)? {
            // The file's faces are counter-clockwise, and the engine's clockwise.
            surface.triangles.push([indices[a], indices[c], indices[b]]);
        }
        Ok(())
    }
}

/// Reads an OBJ file as one mesh, whatever materials it names. Axes are taken as they are.
pub(crate) fn read_obj(bytes: &[u8]) -> Result<Mesh> {
    let mut reader = Reader {
        materials: Materials::Ignored,
        ..Reader::default()
    };
    reader.read(&text(bytes)?)?;
    let mesh = reader.surfaces.swap_remove(reader.current).into_mesh()?;
    if mesh.triangles.is_empty() {
        return Err(ModelError::Empty);
    }
    Ok(mesh)
}

pub(super) fn read(text: &str, faces: Faces) -> Result<Model> {
    let mut reader = Reader {
        faces,
        ..Reader::default()
    };
    reader.read(text)?;
    let mut model = Model::default();
    for mut surface in reader.surfaces {
        let material = std::mem::take(&mut surface.material);
        model.add(material, surface.into_mesh()?);
    }
    if reader.cut_faces > 0 {
        let faces = count(reader.cut_faces, "face");
        model.warnings.push(format!(
            "the engine keeps only the first triangle of {faces}; triangulate the model"
        ));
    }
    Ok(model)
}
