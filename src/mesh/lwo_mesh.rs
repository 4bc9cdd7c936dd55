//! Makes surfaces of a LightWave layer, as `ConvertLWOToModelSurfaces` does: of its triangles only.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::error::{Result, element};
use super::lwo::{Layer, Polygon, Surface};
use super::model::{NO_MATERIAL, color_bytes};
use super::weld::{MeshBuilder, Preparation};
use super::{Model, Normals, Vertex};

struct Triangle<'a> {
    /// Its index among all the layer's polygons.
    index: usize,
    polygon: &'a Polygon,
    corners: [usize; 3],
    normal: Vec3,
}

/// A layer's triangles, and which of them meet at each point.
struct Triangles<'a> {
    layer: &'a Layer,
    all: Vec<Triangle<'a>>,
    around_point: Vec<Vec<usize>>,
    welded_points: Vec<Vec3>,
}

impl<'a> Triangles<'a> {
    fn of(layer: &'a Layer, preparation: Preparation) -> Result<Self> {
        let mut all = Vec::new();
        let mut around_point = vec![Vec::new(); layer.points.len()];
        for (index, polygon) in layer.polygons.iter().enumerate() {
            let Some(corners) = polygon.corners else {
                continue;
            };
            let a = element(&layer.points, corners[0], "point")?;
            let b = element(&layer.points, corners[1], "point")?;
            let c = element(&layer.points, corners[2], "point")?;
            for point in corners {
                around_point[point].push(all.len());
            }
            all.push(Triangle {
                index,
                polygon,
                corners,
                normal: (c - a).cross(b - a).normalize_or_zero(),
            });
        }
        Ok(Self {
            layer,
            all,
            around_point,
            welded_points: preparation.positions(&layer.points),
        })
    }

    /// A triangle's normal at one of its points, smoothed with the others that meet it gently.
    fn normal(&self, triangle: &Triangle<'_>, point: usize, surface: &Surface) -> Vec3 {
        /// It bounds the work on a degenerate file.
        const MOST_SMOOTHED: usize = 256;
        let mut others = Vec3::ZERO;
        if surface.smoothing > 0.0 {
            let least_cosine = surface.smoothing.cos();
            for &other in self.around_point[point].iter().take(MOST_SMOOTHED) {
                let other = &self.all[other];
                if other.index != triangle.index
                    && other.polygon.smoothing_group == triangle.polygon.smoothing_group
                    && other.normal.dot(triangle.normal) >= least_cosine
                {
                    others += other.normal;
                }
            }
        }
        (triangle.normal + others).normalize_or_zero()
    }

    fn vertex(&self, triangle: &Triangle<'_>, point: usize, surface: &Surface) -> Vertex {
        let st = match self.layer.coordinates.get(point, triangle.index) {
            Some([u, v]) => Vec2::new(u, 1.0 - v),
            None => Vec2::ZERO,
        };
        let painted = self.layer.colors.get(point, triangle.index);
        let color = painted.unwrap_or(surface.color);
        Vertex {
            normal: self.normal(triangle, point, surface),
            color: color_bytes(color),
            ..Vertex::new(self.welded_points[point], st)
        }
    }
}

pub(super) fn add_surfaces(
    layer: &Layer,
    preparation: Preparation,
    model: &mut Model,
) -> Result<()> {
    let triangles = Triangles::of(layer, preparation)?;
    let left_out = layer.polygons.len() - triangles.all.len();
    if left_out > 0 {
        model.warnings.push(format!(
            "{left_out} polygons are not triangles, and the engine leaves them out; triangulate \
             the model"
        ));
    }

    let surface_named = |name| layer.surfaces.get(name).unwrap_or(&Surface::DEFAULT);
    let surfaces_by_tag: Vec<_> = layer.tags.iter().map(surface_named).collect();
    let mut builders = BTreeMap::<usize, MeshBuilder>::new();
    for triangle in &triangles.all {
        let tag = triangle.polygon.tag;
        let surface = surfaces_by_tag.get(tag).unwrap_or(&&Surface::DEFAULT);
        let vertex = |point| triangles.vertex(triangle, point, surface);
        let builder = builders
            .entry(tag)
            .or_insert_with(|| MeshBuilder::new(preparation));
        builder.triangle(triangle.corners.map(vertex));
    }
    for (tag, builder) in builders {
        let material = layer.tags.get(tag).map_or(NO_MATERIAL, String::as_str);
        model.add(material, builder.finish(Normals::Given)?);
    }
    Ok(())
}
