//! Reads the chunks of LightWave's LWO2, and of the older LWOB. As in the engine, only the first
//! layer is read.

use foldhash::HashMap;
use glam::Vec3;

use super::bytes::{Bytes, c_string};
use super::error::{Result, check_count};
use super::{Model, ModelError, lwo_mesh};

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Lwo2,
    Lwob,
}

pub(super) struct Surface {
    pub color: [f32; 4],
    /// Faces that meet at less than this angle, in radians, are smoothed.
    pub smoothing: f32,
}

impl Surface {
    /// LightWave's grey of 200, with no smoothing.
    pub const DEFAULT: Self = Self {
        color: [0.78431, 0.78431, 0.78431, 1.0],
        smoothing: 0.0,
    };
}

pub(super) struct Polygon {
    /// `None` unless it is a triangle.
    pub corners: Option<[usize; 3]>,
    /// The index of its surface's name among the tags.
    pub tag: usize,
    pub smoothing_group: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct MapKey {
    point: usize,
    /// The one polygon in which the value holds, if it does not in all.
    polygon: Option<usize>,
}

/// `N` numbers for each of some points.
#[derive(Default)]
pub(super) struct VertexMap<const N: usize>(HashMap<MapKey, [f32; N]>);

impl<const N: usize> VertexMap<N> {
    pub fn get(&self, point: usize, polygon: usize) -> Option<[f32; N]> {
        let find = |polygon| self.0.get(&MapKey { point, polygon }).copied();
        find(Some(polygon)).or_else(|| find(None))
    }
}

/// Whether the entries of a vertex map name a polygon.
#[derive(Clone, Copy)]
enum MapKind {
    Continuous,
    ByPolygon,
}

#[derive(Default)]
pub(super) struct Layer {
    pub tags: Vec<String>,
    pub points: Vec<Vec3>,
    pub polygons: Vec<Polygon>,
    pub coordinates: VertexMap<2>,
    pub colors: VertexMap<4>,
    pub surfaces: HashMap<String, Surface>,
    /// Indices in a chunk count from the last list of points or polygons.
    first_point: usize,
    first_polygon: usize,
}

struct Chunk<'a> {
    name: [u8; 4],
    data: Bytes<'a>,
}

fn short(bytes: &mut Bytes<'_>) -> Result<usize> {
    Ok(u16::from_be_bytes(bytes.array()?).into())
}

fn float(bytes: &mut Bytes<'_>) -> Result<f32> {
    Ok(f32::from_be_bytes(bytes.array()?))
}

fn floats<const N: usize>(bytes: &mut Bytes<'_>) -> Result<[f32; N]> {
    let mut floats = [0.0; N];
    for number in &mut floats {
        *number = float(bytes)?;
    }
    Ok(floats)
}

/// An index takes two bytes, or four of which the first is 255.
fn index(bytes: &mut Bytes<'_>) -> Result<usize> {
    const LONG: usize = 0xff00;
    let high = short(bytes)?;
    if high < LONG {
        return Ok(high);
    }
    Ok((high - LONG) << 16 | short(bytes)?)
}

/// Takes `length` bytes, and the one that makes that even if it is there.
fn padded<'a>(bytes: &mut Bytes<'a>, length: usize) -> Result<&'a [u8]> {
    let data = bytes.take(length)?;
    if length % 2 == 1 && !bytes.is_empty() {
        bytes.take(1)?;
    }
    Ok(data)
}

fn string(bytes: &mut Bytes<'_>) -> Result<String> {
    let length = memchr::memchr(0, bytes.0).ok_or(ModelError::Truncated)?;
    Ok(c_string(padded(bytes, length + 1)?))
}

fn chunk<'a>(bytes: &mut Bytes<'a>) -> Result<Chunk<'a>> {
    let name = bytes.array()?;
    let length = u32::from_be_bytes(bytes.array()?) as usize;
    let data = Bytes(padded(bytes, length)?);
    Ok(Chunk { name, data })
}

/// A chunk within a surface's, whose length is shorter.
fn subchunk<'a>(bytes: &mut Bytes<'a>) -> Result<Chunk<'a>> {
    let name = bytes.array()?;
    let length = short(bytes)?;
    let data = Bytes(padded(bytes, length)?);
    Ok(Chunk { name, data })
}

impl Layer {
    fn read_tags(&mut self, mut data: Bytes<'_>) -> Result<()> {
        while !data.is_empty() {
            self.tags.push(string(&mut data)?);
        }
        Ok(())
    }

    fn read_points(&mut self, mut data: Bytes<'_>) -> Result<()> {
        self.first_point = self.points.len();
        while !data.is_empty() {
            // LightWave has Y up.
            let [x, y, z] = floats(&mut data)?;
            self.points.push(Vec3::new(x, z, y));
            check_count(self.points.len())?;
        }
        Ok(())
    }

    fn add_polygon(&mut self, corners: Option<[usize; 3]>, tag: usize) -> Result<()> {
        self.polygons.push(Polygon {
            corners,
            tag,
            smoothing_group: 0,
        });
        check_count(self.polygons.len())
    }

    fn read_polygons(&mut self, mut data: Bytes<'_>) -> Result<()> {
        /// The bits above these are flags.
        const CORNER_COUNT: usize = 0x3ff;
        self.first_polygon = self.polygons.len();
        let are_faces = matches!(&data.array()?, b"FACE" | b"PTCH");
        let mut corners = Vec::new();
        while !data.is_empty() {
            corners.clear();
            for _ in 0..short(&mut data)? & CORNER_COUNT {
                corners.push(self.first_point + index(&mut data)?);
            }
            let triangle = match corners[..] {
                [a, b, c] if are_faces => Some([a, b, c]),
                _ => None,
            };
            self.add_polygon(triangle, 0)?;
        }
        Ok(())
    }

    /// LWOB's polygons: each ends in the number of its surface, counted from 1.
    fn read_old_polygons(&mut self, mut data: Bytes<'_>) -> Result<()> {
        let mut corners = Vec::new();
        while !data.is_empty() {
            corners.clear();
            for _ in 0..short(&mut data)? {
                corners.push(short(&mut data)?);
            }
            let surface = i16::from_be_bytes(data.array()?);
            // A negative number is followed by a count of details, which are polygons like others.
            if surface < 0 {
                short(&mut data)?;
            }
            let tag = usize::from(surface.unsigned_abs()).saturating_sub(1);
            self.add_polygon(corners[..].try_into().ok(), tag)?;
        }
        Ok(())
    }

    fn read_polygon_tags(&mut self, mut data: Bytes<'_>) -> Result<()> {
        let kind = data.array()?;
        while !data.is_empty() {
            let polygon = self.first_polygon + index(&mut data)?;
            let value = short(&mut data)?;
            match (&kind, self.polygons.get_mut(polygon)) {
                (b"SURF", Some(polygon)) => polygon.tag = value,
                (b"SMGP", Some(polygon)) => polygon.smoothing_group = value,
                _ => {}
            }
        }
        Ok(())
    }

    fn map_key(&self, data: &mut Bytes<'_>, kind: MapKind) -> Result<MapKey> {
        let point = self.first_point + index(data)?;
        let polygon = match kind {
            MapKind::Continuous => None,
            MapKind::ByPolygon => Some(self.first_polygon + index(data)?),
        };
        Ok(MapKey { point, polygon })
    }

    fn read_vertex_map(&mut self, mut data: Bytes<'_>, kind: MapKind) -> Result<()> {
        let contents = data.array()?;
        let dimensions = short(&mut data)?;
        let _name = string(&mut data)?;
        while !data.is_empty() {
            match (&contents, dimensions) {
                (b"TXUV", 2) => {
                    let key = self.map_key(&mut data, kind)?;
                    self.coordinates.0.insert(key, floats(&mut data)?);
                }
                (b"RGBA", 4) => {
                    let key = self.map_key(&mut data, kind)?;
                    self.colors.0.insert(key, floats(&mut data)?);
                }
                _ => break,
            }
        }
        Ok(())
    }

    fn read_surface(&mut self, mut bytes: Bytes<'_>, version: Version) -> Result<()> {
        /// LWOB's flag for smoothing, and the angle that it stands for: 89.5 degrees.
        const IS_SMOOTH: usize = 4;
        const USUAL_SMOOTHING: f32 = 1.56207;
        let surface_name = string(&mut bytes)?;
        if version == Version::Lwo2 {
            let _parent = string(&mut bytes)?;
        }
        let mut surface = Surface::DEFAULT;
        while !bytes.is_empty() {
            let Chunk { name, mut data } = subchunk(&mut bytes)?;
            match (&name, version) {
                (b"COLR", Version::Lwo2) => {
                    surface.color[..3].copy_from_slice(&floats::<3>(&mut data)?);
                }
                (b"COLR", Version::Lwob) => {
                    let color = data.array::<3>()?.map(|byte| f32::from(byte) / 255.0);
                    surface.color[..3].copy_from_slice(&color);
                }
                (b"FLAG", Version::Lwob) if short(&mut data)? & IS_SMOOTH != 0 => {
                    surface.smoothing = USUAL_SMOOTHING;
                }
                (b"SMAN", _) => surface.smoothing = float(&mut data)?,
                _ => {}
            }
        }
        self.surfaces.insert(surface_name, surface);
        Ok(())
    }
}

fn version(bytes: &[u8]) -> Result<Version> {
    match (bytes.get(..4), bytes.get(8..12)) {
        (Some(b"FORM"), Some(b"LWO2")) => Ok(Version::Lwo2),
        (Some(b"FORM"), Some(b"LWOB")) => Ok(Version::Lwob),
        _ => Err(ModelError::NotOfFormat("an LWO2 or LWOB file")),
    }
}

pub(super) fn read(bytes: &[u8], preparation: super::Preparation) -> Result<Model> {
    let version = version(bytes)?;
    let mut form = chunk(&mut Bytes(bytes))?.data;
    let _version = form.array::<4>()?;
    let mut layer = Layer::default();
    let mut layers = 0;
    while !form.is_empty() {
        let Chunk { name, data } = chunk(&mut form)?;
        match &name {
            b"LAYR" => layers += 1,
            b"SURF" => layer.read_surface(data, version)?,
            b"TAGS" | b"SRFS" => layer.read_tags(data)?,
            b"POLS" if version == Version::Lwob => layer.read_old_polygons(data)?,
            _ if layers > 1 => {}
            b"PNTS" => layer.read_points(data)?,
            b"POLS" => layer.read_polygons(data)?,
            b"PTAG" => layer.read_polygon_tags(data)?,
            b"VMAP" => layer.read_vertex_map(data, MapKind::Continuous)?,
            b"VMAD" => layer.read_vertex_map(data, MapKind::ByPolygon)?,
            _ => {}
        }
    }
    let mut model = Model::default();
    if layers > 1 {
        let warning = format!("it has {layers} layers, and the engine reads only the first");
        model.warnings.push(warning);
    }
    lwo_mesh::add_surfaces(&layer, preparation, &mut model)?;
    Ok(model)
}
