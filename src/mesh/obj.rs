//! Wavefront OBJ: `v` with optional colours, `vt`, `vn`, `f` and `usemtl`.

use glam::{Vec2, Vec3};

use super::model::{check_count, item};
use super::polygon::{MOST_CONCAVE_CORNERS, triangulate};
use super::{Mesh, Model, ModelError, Normals, Vertex};

/// Which faces are read.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Faces {
    #[default]
    Any,
    /// Each corner has to be `v/vt/vn`, and only a face's first triangle counts.
    WholeTriangles,
}

/// A corner's indices of position, coordinates and normal.
type Corner = (usize, Option<usize>, Option<usize>);

#[derive(Default)]
struct Group {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    known: foldhash::HashMap<Corner, u32>,
}

#[derive(Default)]
struct Reader {
    positions: Vec<(Vec3, [u8; 4])>,
    coordinates: Vec<Vec2>,
    normals: Vec<Vec3>,
    groups: Vec<(String, Group)>,
    group_of: foldhash::HashMap<String, usize>,
    faces: Faces,
    /// How many faces lost all but their first triangle.
    cut_faces: usize,
}

fn malformed(message: impl Into<String>) -> ModelError {
    ModelError::Malformed(message.into())
}

/// Indices count from 1, or backwards from the end.
fn index(text: &str, count: usize) -> Result<usize, ModelError> {
    let index = text.parse::<isize>().ok().and_then(|index| {
        if index < 0 {
            count.checked_add_signed(index)
        } else {
            (index as usize).checked_sub(1)
        }
    });
    index.filter(|&index| index < count).ok_or_else(|| {
        malformed(format!(
            "{} is not the index of an element above",
            crate::diagnostic::quote(text)
        ))
    })
}

impl Reader {
    fn corner(&mut self, text: &str, group: usize) -> Result<u32, ModelError> {
        let mut parts = text.split('/');
        let mut next = |count| {
            parts
                .next()
                .filter(|part| !part.is_empty())
                .map(|part| index(part, count))
                .transpose()
        };
        let position =
            next(self.positions.len())?.ok_or_else(|| malformed("a corner has no position"))?;
        let corner = (
            position,
            next(self.coordinates.len())?,
            next(self.normals.len())?,
        );
        if self.faces == Faces::WholeTriangles && (corner.1.is_none() || corner.2.is_none()) {
            let found = crate::diagnostic::quote(text);
            return Err(malformed(format!(
                "expected a corner like `1/2/3`, found {found}; export UVs and normals too"
            )));
        }
        let (position, color) = item(&self.positions, position, "position")?;
        let uv = corner.1.map_or(Vec2::ZERO, |index| self.coordinates[index]);
        let normal = corner.2.map_or(Vec3::ZERO, |index| self.normals[index]);
        let Group {
            vertices, known, ..
        } = &mut self.groups[group].1;
        Ok(*known.entry(corner).or_insert_with(|| {
            vertices.push(Vertex {
                normal,
                color,
                ..Vertex::new(position, Vec2::new(uv.x, 1.0 - uv.y))
            });
            vertices.len() as u32 - 1
        }))
    }

    fn group(&mut self, material: &str) -> usize {
        *self.group_of.entry(material.to_owned()).or_insert_with(|| {
            self.groups.push((material.to_owned(), Group::default()));
            self.groups.len() - 1
        })
    }

    fn face(&mut self, mut corners: Vec<u32>, group: usize) -> Result<(), ModelError> {
        if self.faces == Faces::WholeTriangles && corners.len() > 3 {
            corners.truncate(3);
            self.cut_faces += 1;
        }
        let Group {
            vertices,
            triangles,
            ..
        } = &mut self.groups[group].1;
        let positions: Vec<_> = corners
            .iter()
            .map(|&index| vertices[index as usize].position)
            .collect();
        let too_many = || {
            malformed(format!(
                "a concave face has more than the limit of {MOST_CONCAVE_CORNERS} corners"
            ))
        };
        // The file's faces are counter-clockwise, and the engine's clockwise.
        for [a, b, c] in triangulate(&positions).ok_or_else(too_many)? {
            triangles.push([corners[a], corners[c], corners[b]]);
        }
        check_count(triangles.len())
    }

    fn line(&mut self, line: &str, group: &mut usize, by_material: bool) -> Result<(), ModelError> {
        let mut words = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split_ascii_whitespace();
        let kind = words.next().unwrap_or_default();
        let numbers = || -> Result<Vec<f32>, _> {
            let number = |word: &str| {
                word.parse().map_err(|_| {
                    malformed(format!(
                        "expected a number, found {}",
                        crate::diagnostic::quote(word)
                    ))
                })
            };
            words.clone().map(number).collect()
        };
        match kind {
            "v" | "vt" | "vn" => match (kind, &numbers()?[..]) {
                ("v", &[x, y, z, ref rest @ ..]) => {
                    let channel = |index| {
                        rest.get(index)
                            .filter(|_| rest.len() >= 3)
                            .map_or(255, |value: &f32| (value * 255.0).round() as u8)
                    };
                    self.positions
                        .push((Vec3::new(x, y, z), [0, 1, 2, 3].map(channel)));
                }
                ("vt", &[u, ref rest @ ..]) => self
                    .coordinates
                    .push(Vec2::new(u, rest.first().copied().unwrap_or(0.0))),
                ("vn", &[x, y, z, ..]) => self.normals.push(Vec3::new(x, y, z)),
                _ => return Err(malformed(format!("`{kind}` has too few numbers"))),
            },
            "usemtl" if by_material => *group = self.group(words.next().unwrap_or_default()),
            "f" => {
                let corners = words
                    .map(|word| self.corner(word, *group))
                    .collect::<Result<_, _>>()?;
                self.face(corners, *group)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn groups(
    reader: &mut Reader,
    bytes: &[u8],
    by_material: bool,
) -> Result<Vec<(String, Mesh)>, ModelError> {
    if crate::files::is_utf16(bytes) {
        return Err(ModelError::Utf16);
    }
    let mut group = reader.group("_default");
    let text = String::from_utf8_lossy(bytes);
    for (number, line) in (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .flat_map(|(number, line)| line.split('\r').map(move |part| (number, part)))
    {
        reader
            .line(line, &mut group, by_material)
            .map_err(|error| malformed(format!("line {number}: {error}")))?;
    }
    let finish = |(material, group): (String, Group)| {
        let normals = if group.known.keys().all(|corner| corner.2.is_some()) {
            Normals::Given
        } else {
            Normals::Derived
        };
        Ok((
            material,
            Mesh::new(group.vertices, group.triangles, normals)?,
        ))
    };
    reader.groups.drain(..).map(finish).collect()
}

/// Reads an OBJ file as one mesh, whatever materials it names. Axes are taken as they are.
pub(crate) fn read_obj(bytes: &[u8]) -> Result<Mesh, ModelError> {
    let mut groups = groups(&mut Reader::default(), bytes, false)?;
    groups
        .pop()
        .map(|(_, mesh)| mesh)
        .filter(|mesh| !mesh.triangles.is_empty())
        .ok_or(ModelError::Empty)
}

pub(super) fn read(bytes: &[u8], faces: Faces, model: &mut Model) -> Result<(), ModelError> {
    let mut reader = Reader {
        faces,
        ..Reader::default()
    };
    for (material, mesh) in groups(&mut reader, bytes, true)? {
        model.add(material, mesh);
    }
    if reader.cut_faces > 0 {
        let faces = crate::diagnostic::count(reader.cut_faces, "face");
        model.warnings.push(format!(
            "the engine keeps only the first triangle of {faces}; triangulate the model"
        ));
    }
    Ok(())
}
