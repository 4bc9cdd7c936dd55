//! Cube maps: finding six faces, turning them into OpenGL's layout, and The Dark Mod's cube functions.

use glam::Vec3;
use rayon::prelude::*;

use super::program::{Call, Functions, Node};
use super::{Image, ImageError, ImageFile, Loader, ProgramError, Size, Texture};
use crate::material::ImageRef;
use crate::material::{CubeLayout, Filter, Usage};
use crate::syntax::{Dialect, ImageFunction};

pub(super) const FACES: usize = 6;

/// The direction through the centre of a texel of a face that is `size` texels wide.
pub(super) fn direction(face: usize, x: usize, y: usize, size: usize) -> [f32; 3] {
    let [s, t] = [x, y].map(|at| (2 * at + 1) as f32 / size as f32 - 1.0);
    [
        [1.0, -t, -s],
        [-1.0, -t, s],
        [s, 1.0, t],
        [s, -1.0, -t],
        [s, -t, 1.0],
        [-s, -t, -1.0],
    ][face]
}

/// What the cube functions around a name leave to do: its name, its layout, and the bakes from the inside out.
struct Plan {
    name: String,
    layout: CubeLayout,
    bakes: Vec<(ImageFunction, f32)>,
}

fn plan(name: &str, layout: CubeLayout, dialect: Dialect) -> Result<Plan, ImageError> {
    let mut plan = Plan {
        name: name.to_owned(),
        layout,
        bakes: Vec::new(),
    };
    if dialect.rules().images.has_cube_functions {
        for node in Node::parse(name, dialect, Functions::Cube)?
            .all()
            .into_iter()
            .rev()
        {
            match *node {
                Node::File(ref name) => plan.name.clone_from(name),
                Node::Call(Call {
                    function: ImageFunction::NativeLayout,
                    ..
                }) => plan.layout = CubeLayout::Native,
                Node::Call(Call {
                    function: ImageFunction::CameraLayout,
                    ..
                }) => plan.layout = CubeLayout::Camera,
                Node::Call(Call {
                    function, numbers, ..
                }) => plan.bakes.insert(0, (function, numbers[0])),
            }
        }
    }
    Ok(plan)
}

/// The programs that give a cube's faces. The engine appends to the whole name, so functions do not work.
fn sources(plan: &Plan, dialect: Dialect) -> Result<Vec<Node>, ImageError> {
    let suffixes: &[&str] = match plan.layout {
        CubeLayout::Native => &[
            "_px.tga", "_nx.tga", "_py.tga", "_ny.tga", "_pz.tga", "_nz.tga",
        ],
        CubeLayout::Camera => &[
            "_forward.tga",
            "_back.tga",
            "_left.tga",
            "_right.tga",
            "_up.tga",
            "_down.tga",
        ],
        CubeLayout::Quake => &[
            "_rt.tga", "_lf.tga", "_bk.tga", "_ft.tga", "_up.tga", "_dn.tga",
        ],
        CubeLayout::Single | CubeLayout::Panorama => &[""],
    };
    suffixes
        .iter()
        .map(|suffix| {
            Ok(Node::parse(
                &format!("{}{suffix}", plan.name),
                dialect,
                Functions::Flat,
            )?)
        })
        .collect()
}

fn check_faces(name: &str, sizes: &[Size]) -> Result<(), ImageError> {
    match sizes
        .iter()
        .find(|&&size| sizes.len() == FACES && size != Size::new(sizes[0].width, sizes[0].width))
    {
        Some(&size) => Err(ProgramError::UnequalFaces {
            name: name.to_owned(),
            size,
        }
        .into()),
        None => Ok(()),
    }
}

fn from_camera(face: usize, image: &Image) -> Image {
    let last = image.width - 1;
    Image::from_fn(image.width, image.width, |x, y| match face {
        1 => image.texel(last - y, last - x),
        2 => image.texel(x, last - y),
        3 => image.texel(last - x, y),
        _ => image.texel(y, x),
    })
}

/// Cuts six faces from rows of square tiles.
fn from_tiles(image: &Image) -> Vec<Image> {
    let size = (1..=6)
        .map(|across| (image.width / across).min(image.height / 6usize.div_ceil(across)))
        .max()
        .unwrap_or(1)
        .max(1);
    let across = (image.width / size).max(1);
    (0..6)
        .map(|face| {
            Image::from_fn(size, size, |x, y| {
                image.texel(face % across * size + x, face / across * size + y)
            })
        })
        .collect()
}

fn from_directions(size: usize, texel: impl Fn(Vec3) -> [u8; 4] + Sync) -> Vec<Image> {
    let face = |face| {
        Image::from_fn(size, size, |x, y| {
            texel(Vec3::from(direction(face, x, y, size)).normalize())
        })
    };
    (0..6).into_par_iter().map(face).collect()
}

fn from_panorama(image: &Image) -> Vec<Image> {
    use std::f32::consts::{PI, TAU};
    from_directions(image.width.div_ceil(4), |towards| {
        let (u, v) = (
            0.5 - towards.y.atan2(towards.x) / TAU,
            towards.z.acos() / PI,
        );
        image.texel(
            (u * image.width as f32) as usize,
            (v * image.height as f32) as usize,
        )
    })
}

/// Integrates a cube over the hemisphere about each direction.
fn bake(faces: Vec<Image>, function: ImageFunction, factor: f32) -> Vec<Image> {
    let (size, power) = if function == ImageFunction::BakeAmbientDiffuse {
        (32, 1)
    } else {
        (64, 4)
    };
    let mut samples = Vec::new();
    for (face, levels) in Texture::cube(faces, Usage::Default, Filter::Mipmapped)
        .faces
        .iter()
        .enumerate()
    {
        let Some(level) = levels.iter().find(|level| level.width <= 8) else {
            continue;
        };
        for (x, y) in (0..level.height).flat_map(|y| (0..level.width).map(move |x| (x, y))) {
            let (towards, [r, g, b, _]) = (
                Vec3::from(direction(face, x, y, level.width)),
                level.texel(x, y),
            );
            samples.push((
                towards.normalize(),
                towards.length().powi(-3),
                Vec3::new(r.into(), g.into(), b.into()),
            ));
        }
    }
    from_directions(size, |normal| {
        let weigh = |&(towards, area, color): &(Vec3, f32, Vec3)| {
            color.extend(1.0) * area * normal.dot(towards).max(0.0).powi(power)
        };
        let sum: glam::Vec4 = samples.iter().map(weigh).sum();
        (sum.truncate() / sum.w * factor)
            .extend(255.0)
            .to_array()
            .map(|channel| channel.round() as u8)
    })
}

pub(super) fn load(
    loader: &Loader<'_>,
    image: &ImageRef,
    layout: CubeLayout,
) -> Result<Texture, ImageError> {
    let name = &image.name;
    let plan = plan(name, layout, loader.dialect)?;
    let nodes = sources(&plan, loader.dialect)?;
    let loaded = super::loader::load_each(&nodes, |node| loader.evaluate(node))?;
    let images = loaded.picture;
    check_faces(name, &images.iter().map(Image::size).collect::<Vec<_>>())?;
    let turned = |images: Vec<Image>| {
        images
            .iter()
            .enumerate()
            .map(|(face, image)| from_camera(face, image))
            .collect()
    };
    let faces = match plan.layout {
        CubeLayout::Native => images,
        CubeLayout::Camera | CubeLayout::Quake => turned(images),
        CubeLayout::Single => turned(from_tiles(&images[0])),
        CubeLayout::Panorama => from_panorama(&images[0]),
    };
    let faces = plan
        .bakes
        .into_iter()
        .fold(faces, |faces, (function, factor)| {
            bake(faces, function, factor)
        });
    Ok(Texture {
        files: loaded.files,
        ..Texture::cube(faces, image.usage, image.filter)
    })
}

pub(super) fn probe(
    loader: &Loader<'_>,
    name: &str,
    layout: CubeLayout,
) -> Result<Vec<ImageFile>, ImageError> {
    let nodes = sources(&plan(name, layout, loader.dialect)?, loader.dialect)?;
    let files: Vec<_> = nodes
        .iter()
        .flat_map(Node::files)
        .map(|name| loader.probe_file(name))
        .collect::<Result<_, _>>()?;
    check_faces(
        name,
        &files
            .iter()
            .map(|file| file.loaded_size)
            .collect::<Vec<_>>(),
    )?;
    Ok(files)
}
