//! LightWave's LWO2, and the older LWOB. As in the engine, only the first layer is read, and only its triangles.

use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::model::{Bytes, c_string, check_count, item};
use super::weld::{self, MeshBuilder};
use super::{Model, ModelError, Normals, Vertex};

type Read<T> = Result<T, ModelError>;

fn u16(bytes: &mut Bytes<'_>) -> Read<usize> {
    Ok(u16::from_be_bytes(bytes.array()?).into())
}

fn floats<const N: usize>(bytes: &mut Bytes<'_>) -> Read<[f32; N]> {
    let words = bytes.take(4 * N)?.as_chunks().0;
    Ok(std::array::from_fn(|index| {
        f32::from_be_bytes(words[index])
    }))
}

/// An index takes two bytes, or four if it is large.
fn index(bytes: &mut Bytes<'_>) -> Read<usize> {
    let high = u16(bytes)?;
    if high < 0xff00 {
        Ok(high)
    } else {
        Ok((high & 0xff) << 16 | u16(bytes)?)
    }
}

fn string(bytes: &mut Bytes<'_>) -> Read<String> {
    let length = memchr::memchr(0, bytes.0).ok_or(ModelError::Truncated)?;
    Ok(c_string(bytes.take(
        (length + 1).next_multiple_of(2).min(bytes.0.len()),
    )?))
}

/// The next chunk's name and data. Its length takes `N` bytes.
fn chunk<'a, const N: usize>(bytes: &mut Bytes<'a>) -> Read<([u8; 4], Bytes<'a>)> {
    let name = bytes.array()?;
    let length = bytes
        .array::<N>()?
        .iter()
        .fold(0, |length, &byte| length << 8 | usize::from(byte));
    let data = bytes.take(length)?;
    bytes.take((length % 2).min(bytes.0.len()))?;
    Ok((name, Bytes(data)))
}

struct Surface {
    color: [f32; 4],
    /// Faces that meet at less than this angle, in radians, are smoothed.
    smoothing: f32,
}

#[derive(Default)]
struct Polygon {
    /// `None` unless it is a triangle.
    corners: Option<[usize; 3]>,
    tag: usize,
    smoothing_group: usize,
}

/// Values by point, and by point within one polygon.
type VertexMap = HashMap<(usize, Option<usize>), [f32; 4]>;

#[derive(Default)]
struct Layer {
    tags: Vec<String>,
    points: Vec<Vec3>,
    polygons: Vec<Polygon>,
    /// Indices in a chunk count from the last list of points or polygons.
    first_point: usize,
    first_polygon: usize,
    coordinates: VertexMap,
    colors: VertexMap,
    surfaces: HashMap<String, Surface>,
}

impl Layer {
    fn polygons(&mut self, data: &mut Bytes<'_>) -> Read<()> {
        self.first_polygon = self.polygons.len();
        let are_faces = matches!(&data.array()?, b"FACE" | b"PTCH");
        while !data.0.is_empty() {
            let corners = (0..u16(data)? & 0x3ff)
                .map(|_| Ok(index(data)? + self.first_point))
                .collect::<Read<Vec<_>>>()?;
            self.polygons.push(Polygon {
                corners: corners.try_into().ok().filter(|_| are_faces),
                ..Polygon::default()
            });
            check_count(self.polygons.len())?;
        }
        Ok(())
    }

    /// LWOB's polygons: each ends in the number of its surface, counted from 1.
    fn old_polygons(&mut self, data: &mut Bytes<'_>) -> Read<()> {
        while !data.0.is_empty() {
            let corners = (0..u16(data)?)
                .map(|_| u16(data))
                .collect::<Read<Vec<_>>>()?;
            let surface = i16::from_be_bytes(data.array()?);
            // A negative number is followed by a count of detail polygons, which are read like the others.
            if surface < 0 {
                u16(data)?;
            }
            let tag = usize::from(surface.unsigned_abs()).saturating_sub(1);
            self.polygons.push(Polygon {
                corners: corners.try_into().ok(),
                tag,
                smoothing_group: 0,
            });
            check_count(self.polygons.len())?;
        }
        Ok(())
    }

    fn old_surface(&mut self, data: &mut Bytes<'_>) -> Read<()> {
        const IS_SMOOTH: usize = 4;
        /// The angle that the flag alone stands for: 89.5 degrees.
        const USUAL_SMOOTHING: f32 = 1.56207;
        let name = string(data)?;
        let mut surface = Surface::DEFAULT;
        while !data.0.is_empty() {
            let (kind, mut data) = chunk::<2>(data)?;
            match &kind {
                b"COLR" => surface.color[..3]
                    .copy_from_slice(&data.array::<3>()?.map(|byte| f32::from(byte) / 255.0)),
                b"FLAG" if u16(&mut data)? & IS_SMOOTH != 0 => surface.smoothing = USUAL_SMOOTHING,
                b"SMAN" => [surface.smoothing] = floats(&mut data)?,
                _ => {}
            }
        }
        self.surfaces.insert(name, surface);
        Ok(())
    }

    fn polygon_tags(&mut self, data: &mut Bytes<'_>) -> Read<()> {
        let kind = data.array()?;
        while !data.0.is_empty() {
            match (
                &kind,
                self.polygons.get_mut(index(data)? + self.first_polygon),
                u16(data)?,
            ) {
                (b"SURF", Some(polygon), tag) => polygon.tag = tag,
                (b"SMGP", Some(polygon), group) => polygon.smoothing_group = group,
                _ => {}
            }
        }
        Ok(())
    }

    fn vertex_map(&mut self, data: &mut Bytes<'_>, by_polygon: bool) -> Read<()> {
        let (kind, dimensions, _) = (data.array()?, u16(data)?, string(data)?);
        let map = match (&kind, dimensions) {
            (b"TXUV", 2) => &mut self.coordinates,
            (b"RGBA", 4) => &mut self.colors,
            _ => return Ok(()),
        };
        while !data.0.is_empty() {
            let key = (
                index(data)? + self.first_point,
                by_polygon
                    .then(|| index(data))
                    .transpose()?
                    .map(|polygon| polygon + self.first_polygon),
            );
            map.insert(
                key,
                if dimensions == 4 {
                    floats(data)?
                } else {
                    floats(data).map(|[u, v]| [u, v, 0.0, 0.0])?
                },
            );
        }
        Ok(())
    }

    fn surface(&mut self, data: &mut Bytes<'_>) -> Read<()> {
        let (name, _) = (string(data)?, string(data)?);
        let mut surface = Surface::DEFAULT;
        while !data.0.is_empty() {
            match chunk::<2>(data)? {
                ([b'C', b'O', b'L', b'R'], mut data) => {
                    surface.color[..3].copy_from_slice(&floats::<3>(&mut data)?)
                }
                ([b'S', b'M', b'A', b'N'], mut data) => [surface.smoothing] = floats(&mut data)?,
                _ => {}
            }
        }
        self.surfaces.insert(name, surface);
        Ok(())
    }

    fn into_model(self, model: &mut Model) -> Read<()> {
        /// How many faces around one point are smoothed together; it bounds the work on a degenerate file.
        const FAN: usize = 256;
        let (mut faces, mut around) = (Vec::new(), vec![Vec::new(); self.points.len()]);
        for (index, polygon) in self.polygons.iter().enumerate() {
            let Some(corners) = polygon.corners else {
                continue;
            };
            let [a, b, c] = corners.map(|corner| item(&self.points, corner, "point"));
            let (a, b, c) = (a?, b?, c?);
            corners
                .iter()
                .for_each(|&corner| around[corner].push(faces.len()));
            faces.push((
                index,
                polygon,
                corners,
                (c - a).cross(b - a).normalize_or_zero(),
            ));
        }
        let positions = weld::positions(&self.points);
        let mut builders = std::collections::BTreeMap::<usize, MeshBuilder>::new();
        for &(index, polygon, corners, flat) in &faces {
            let surface = self
                .tags
                .get(polygon.tag)
                .and_then(|name| self.surfaces.get(name))
                .unwrap_or(&Surface::DEFAULT);
            builders
                .entry(polygon.tag)
                .or_default()
                .triangle(corners.map(|point| {
                    let find = |map: &VertexMap| {
                        map.get(&(point, Some(index)))
                            .or(map.get(&(point, None)))
                            .copied()
                    };
                    let others = around[point]
                        .iter()
                        .take(FAN)
                        .map(|&face| &faces[face])
                        .filter(|other| {
                            other.0 != index && other.1.smoothing_group == polygon.smoothing_group
                        });
                    let smooth = others.map(|other| other.3).filter(|other| {
                        surface.smoothing > 0.0 && other.dot(flat) >= surface.smoothing.cos()
                    });
                    let st = find(&self.coordinates)
                        .map_or(Vec2::ZERO, |[u, v, ..]| Vec2::new(u, 1.0 - v));
                    let color = find(&self.colors)
                        .unwrap_or(surface.color)
                        .map(|channel| (channel * 255.0) as u8);
                    Vertex {
                        normal: (flat + smooth.sum::<Vec3>()).normalize_or_zero(),
                        color,
                        ..Vertex::new(positions[point], st)
                    }
                }));
        }
        if faces.len() < self.polygons.len() {
            model.warnings.push(format!(
                "{} polygons are not triangles, and the engine leaves them out; triangulate the model",
                self.polygons.len() - faces.len()
            ));
        }
        for (tag, builder) in builders {
            model.add(
                self.tags.get(tag).map_or("_default", String::as_str),
                builder.finish(Normals::Given)?,
            );
        }
        Ok(())
    }
}

impl Surface {
    const DEFAULT: Self = Self {
        color: [0.78431, 0.78431, 0.78431, 1.0],
        smoothing: 0.0,
    };
}

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Read<()> {
    let is_old = match bytes.get(8..12).filter(|_| bytes.starts_with(b"FORM")) {
        Some(b"LWO2") => false,
        Some(b"LWOB") => true,
        _ => {
            return Err(ModelError::Malformed(
                "it is not an LWO2 or LWOB file".into(),
            ));
        }
    };
    let mut form = chunk::<4>(&mut Bytes(bytes))?.1;
    form.take(4)?;
    let (mut layer, mut layers) = (Layer::default(), 0);
    while !form.0.is_empty() {
        let (name, mut data) = chunk::<4>(&mut form)?;
        match &name {
            b"LAYR" => layers += 1,
            b"SURF" if is_old => layer.old_surface(&mut data)?,
            b"POLS" if is_old => layer.old_polygons(&mut data)?,
            b"SURF" => layer.surface(&mut data)?,
            b"TAGS" | b"SRFS" => {
                while !data.0.is_empty() {
                    layer.tags.push(string(&mut data)?);
                }
            }
            _ if layers > 1 => {}
            b"PNTS" => {
                layer.first_point = layer.points.len();
                while !data.0.is_empty() {
                    // LightWave has Y up.
                    layer
                        .points
                        .push(floats(&mut data).map(|[x, y, z]| Vec3::new(x, z, y))?);
                    check_count(layer.points.len())?;
                }
            }
            b"POLS" => layer.polygons(&mut data)?,
            b"PTAG" => layer.polygon_tags(&mut data)?,
            b"VMAP" | b"VMAD" => layer.vertex_map(&mut data, &name == b"VMAD")?,
            _ => {}
        }
    }
    model.warnings.extend(
        (layers > 1)
            .then(|| format!("it has {layers} layers, and the engine reads only the first")),
    );
    layer.into_model(model)
}
