//! The `mesh` node of a Maya file: points, edges between them, and faces as loops of edges.

use foldhash::HashMap;
use glam::{Affine3A, Vec2, Vec3};

use super::error::{Result, element, number};
use super::model::{color_bytes, from_y_up};
use super::polygon::triangulate;
use super::weld::{self, MeshBuilder};
use super::{LineError, Mesh, ModelError, Normals, Vertex};
use crate::limits;

/// Maya writes 1e20 for a normal that it derives itself.
const LONGEST_NORMAL: f32 = 1e10;

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    is_smooth: bool,
}

#[derive(Default)]
struct Face {
    /// An edge `e` that is walked backwards is written as `-e - 1`.
    edges: Vec<isize>,
    coordinates: Vec<isize>,
    /// Negative for a corner that has no colour.
    colors: Vec<isize>,
}

#[derive(Default)]
pub(super) struct PolyMesh {
    points: Vec<Vec3>,
    /// The moves of points since the mesh was made, by their index.
    tweaks: HashMap<usize, Vec3>,
    edges: Vec<Edge>,
    normals: Vec<Vec3>,
    coordinates: Vec<Vec2>,
    colors: Vec<[u8; 4]>,
    faces: Vec<Face>,
    /// Of all faces. One that has none counts as one.
    triangle_count: usize,
}

/// The numbers of an attribute, `N` for each of its elements.
fn elements<const N: usize>(values: &[&str]) -> Result<Vec<[f32; N]>, LineError> {
    let numbers: Vec<f32> = values
        .iter()
        .map(|word| number(word))
        .collect::<Result<_, _>>()?;
    match numbers.as_chunks() {
        (elements, []) => Ok(elements.to_vec()),
        _ => Err(LineError::TooFewNumbers("setAttr")),
    }
}

fn vectors(values: &[&str]) -> Result<impl Iterator<Item = Vec3>, LineError> {
    Ok(elements(values)?.into_iter().map(Vec3::from))
}

/// A count, and so many indices.
fn indices(words: &[&str]) -> Result<Vec<isize>, LineError> {
    let too_few = || LineError::TooFewNumbers("polyFaces");
    let (count, rest) = words.split_first().ok_or_else(too_few)?;
    let listed = rest.get(..number(count)?).ok_or_else(too_few)?;
    listed.iter().map(|word| number(word)).collect()
}

/// The element that a face gives its corner, if it gives one.
fn of_corner<T: Copy>(list: &[T], index: Option<&isize>, kind: &'static str) -> Result<Option<T>> {
    match index.map(|&index| usize::try_from(index)) {
        Some(Ok(index)) if !list.is_empty() => element(list, index, kind).map(Some),
        _ => Ok(None),
    }
}

impl Face {
    /// Reads an index for each corner, and drops any beyond those.
    fn corner_indices(&self, words: &[&str]) -> Result<Vec<isize>, LineError> {
        let mut listed = indices(words)?;
        listed.truncate(self.edges.len());
        listed.shrink_to_fit();
        Ok(listed)
    }
}

impl PolyMesh {
    /// How many triangles or points it has, or how many triangles its longest list is enough for.
    pub fn size(&self) -> usize {
        let for_corners = self.edges.len().max(self.normals.len());
        let for_corners = for_corners
            .max(self.coordinates.len())
            .max(self.colors.len());
        let points = self.points.len().max(self.tweaks.len());
        self.triangle_count.max(points).max(for_corners / 3)
    }

    /// Takes in an attribute such as `.vt[0:165]`. Maya writes a list in order and in full, in as
    /// many ranges as it likes; only the list of tweaks has gaps.
    pub fn set(&mut self, attribute: &str, values: &[&str]) -> Result<(), LineError> {
        let Some((name, range)) = attribute.rsplit_once('[') else {
            return Ok(());
        };
        let Some(range) = range.strip_suffix(']') else {
            return Ok(());
        };
        match name {
            ".vt" => self.points.extend(vectors(values)?),
            ".n" => self.normals.extend(vectors(values)?),
            ".pt" => {
                let first: u32 = number(range.split(':').next().unwrap_or_default())?;
                self.tweaks.extend((first as usize..).zip(vectors(values)?));
            }
            ".ed" => {
                let edge = |[from, to, smoothness]: [f32; 3]| Edge {
                    from: from as usize,
                    to: to as usize,
                    is_smooth: smoothness == 1.0,
                };
                self.edges.extend(elements(values)?.into_iter().map(edge));
            }
            ".uvst[0].uvsp" | ".uv" => {
                let pairs = elements(values)?.into_iter();
                self.coordinates
                    .extend(pairs.map(|[u, v]| Vec2::new(u, 1.0 - v)));
            }
            ".clr" => {
                self.colors
                    .extend(elements(values)?.into_iter().map(color_bytes));
            }
            ".fc" => self.add_faces(values)?,
            _ => {}
        }
        Ok(())
    }

    fn add_faces(&mut self, words: &[&str]) -> Result<(), LineError> {
        for start in 0..words.len() {
            match (&words[start..], self.faces.last_mut()) {
                (["f", rest @ ..], _) => {
                    let edges = indices(rest)?;
                    self.triangle_count += edges.len().saturating_sub(2).max(1);
                    self.faces.push(Face {
                        edges,
                        ..Face::default()
                    });
                }
                (["mu", "0", rest @ ..] | ["mf", rest @ ..], Some(face)) => {
                    face.coordinates = face.corner_indices(rest)?;
                }
                (["fc", rest @ ..], Some(face)) => face.colors = face.corner_indices(rest)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn is_triangulated(&self) -> bool {
        self.faces.iter().all(|face| face.edges.len() == 3)
    }

    /// A face's edges, each from its corner to the next.
    fn outline(&self, face: &Face) -> Result<Vec<Edge>> {
        let walked = |&index: &isize| match usize::try_from(index) {
            Ok(index) => element(&self.edges, index, "edge"),
            Err(_) => element(&self.edges, !index as usize, "edge").map(|edge| Edge {
                from: edge.to,
                to: edge.from,
                ..edge
            }),
        };
        face.edges.iter().map(walked).collect()
    }

    /// As in the engine, `to_world` moves the points and leaves the normals as they are.
    pub fn to_mesh(&self, to_world: Affine3A) -> Result<Mesh> {
        let place = |(index, &point): (usize, &Vec3)| {
            let tweak = self.tweaks.get(&index).copied().unwrap_or_default();
            from_y_up(to_world.transform_point3(point + tweak))
        };
        let points: Vec<_> = self.points.iter().enumerate().map(place).collect();
        let points = weld::positions(&points);

        let mut has_normals = true;
        let mut unused_normals = self.normals.iter().copied();
        let mut normal_at = HashMap::default();
        let mut builder = MeshBuilder::default();
        for face in &self.faces {
            let outline = self.outline(face)?;
            let mut corners = Vec::new();
            for (corner, edge) in outline.iter().enumerate() {
                let position = element(&points, edge.from, "vertex")?;
                let st = of_corner(&self.coordinates, face.coordinates.get(corner), "UV")?;
                let mut vertex = Vertex::new(position, st.unwrap_or_default());
                if let Some(color) = of_corner(&self.colors, face.colors.get(corner), "colour")? {
                    vertex.color = color;
                }
                // A corner on a smooth edge shares the normal that an earlier face has there.
                let arriving = outline[(corner + outline.len() - 1) % outline.len()];
                let normal = match normal_at.get(&edge.from) {
                    Some(&shared) if edge.is_smooth || arriving.is_smooth => Some(shared),
                    _ => unused_normals.next(),
                };
                match normal {
                    Some(normal) if normal.length() < LONGEST_NORMAL => {
                        normal_at.insert(edge.from, normal);
                        vertex.normal = from_y_up(normal).normalize_or_zero();
                    }
                    _ => has_normals = false,
                }
                corners.push(vertex);
            }
            let positions: Vec<_> = corners.iter().map(|vertex| vertex.position).collect();
            let triangles = triangulate(&positions).ok_or(ModelError::OverLimit {
                limit: limits::CONCAVE_CORNERS,
                what: "corners in a concave face",
            })?;
            for [a, b, c] in triangles {
                // The file's faces are counter-clockwise, and the engine's clockwise.
                builder.triangle([corners[a], corners[c], corners[b]]);
            }
        }
        if has_normals {
            builder.finish(Normals::Given)
        } else {
            builder.finish(Normals::Derived)
        }
    }
}
