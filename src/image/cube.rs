//! Cube maps: finding six faces, turning them into OpenGL's layout, and The Dark Mod's functions
//! on them.

use glam::Vec3;
use rayon::prelude::*;

use super::ambient::{Bake, Lobe};
use super::loader::load_each;
use super::program::Node;
use super::raster::Raster;
use super::{ImageError, ImageFile, Loader, ProgramError, Size, Texture};
use crate::dialect::Dialect;
use crate::material::{CubeLayout, ImageRef};
use crate::syntax::{ImageFunction, ImageKind};

pub(super) const FACES: usize = 6;

/// The direction through the centre of a texel of a face that is `side` texels wide.
pub(super) fn direction(face: usize, x: usize, y: usize, side: usize) -> [f32; 3] {
    let s = (2 * x + 1) as f32 / side as f32 - 1.0;
    let t = (2 * y + 1) as f32 / side as f32 - 1.0;
    match face {
        0 => [1.0, -t, -s],
        1 => [-1.0, -t, s],
        2 => [s, 1.0, t],
        3 => [s, -1.0, -t],
        4 => [s, -t, 1.0],
        _ => [-s, -t, -1.0],
    }
}

/// A cube's name, with the functions around it taken apart.
struct CubeProgram {
    name: String,
    layout: CubeLayout,
    /// The innermost first.
    bakes: Vec<Bake>,
}

impl CubeProgram {
    fn parse(text: &str, layout: CubeLayout, dialect: Dialect) -> Result<Self, ProgramError> {
        let mut program = Self {
            name: text.to_owned(),
            layout,
            bakes: Vec::new(),
        };
        if !dialect.rules().images.has_cube_functions {
            return Ok(program);
        }
        // From the outside in, so that the innermost layout wins.
        let root = Node::parse(text, dialect, ImageKind::Cube)?;
        for node in root.all().into_iter().rev() {
            match node {
                Node::File(name) => program.name.clone_from(name),
                Node::Call(call) => program.add(call.function, call.numbers[0]),
            }
        }
        program.bakes.reverse();
        Ok(program)
    }

    fn add(&mut self, function: ImageFunction, factor: f32) {
        match function {
            ImageFunction::NativeLayout => self.layout = CubeLayout::Native,
            ImageFunction::CameraLayout => self.layout = CubeLayout::Camera,
            ImageFunction::BakeAmbientDiffuse => self.bakes.push(Bake {
                lobe: Lobe::Diffuse,
                factor,
            }),
            _ => self.bakes.push(Bake {
                lobe: Lobe::Specular,
                factor,
            }),
        }
    }

    /// The programs that give its pictures. `R_LoadCubeImages` appends to the whole name, so flat
    /// functions do not work.
    fn sources(&self, dialect: Dialect) -> Result<Vec<Node>, ProgramError> {
        let parse = |text: &str| Node::parse(text, dialect, ImageKind::Flat);
        let suffixes = self.layout.face_suffixes();
        if suffixes.is_empty() {
            return Ok(vec![parse(&self.name)?]);
        }
        let face = |suffix| parse(&format!("{}{suffix}.tga", self.name));
        suffixes.iter().map(face).collect()
    }
}

/// Six separate faces must be squares of one size.
fn check_faces(name: &str, sizes: &[Size]) -> Result<(), ProgramError> {
    if sizes.len() != FACES {
        return Ok(());
    }
    let expected = Size::new(sizes[0].width, sizes[0].width);
    match sizes.iter().find(|&&size| size != expected) {
        Some(&size) => Err(ProgramError::UnequalFaces {
            name: name.to_owned(),
            size,
        }),
        None => Ok(()),
    }
}

fn square(side: usize) -> Size {
    Size::new(side as u32, side as u32)
}

/// Turns faces as a camera sees them into OpenGL's.
fn from_camera<R: Raster>(faces: &[R]) -> Vec<R> {
    let turn = |(face, picture): (usize, &R)| {
        let last = picture.size().width as usize - 1;
        R::generate(picture.size(), |x, y| match face {
            1 => picture.at(last - y, last - x),
            2 => picture.at(x, last - y),
            3 => picture.at(last - x, y),
            _ => picture.at(y, x),
        })
    };
    faces.iter().enumerate().map(turn).collect()
}

/// Cuts six faces from rows of square tiles, which are as large as the picture allows.
fn from_tiles<R: Raster>(picture: &R) -> Vec<R> {
    let width = picture.size().width as usize;
    let height = picture.size().height as usize;
    let side_with = |across: usize| (width / across).min(height / FACES.div_ceil(across));
    let side = (1..=FACES).map(side_with).fold(1, usize::max);
    let across = (width / side).max(1);
    let tile = |face: usize| {
        let left = face % across * side;
        let top = face / across * side;
        R::generate(square(side), |x, y| picture.at(left + x, top + y))
    };
    (0..FACES).map(tile).collect()
}

/// Computes each texel from its unit direction.
fn from_directions<R: Raster>(side: usize, texel: impl Fn(Vec3) -> R::Texel + Sync) -> Vec<R> {
    let face = |face| {
        R::generate(square(side), |x, y| {
            texel(Vec3::from(direction(face, x, y, side)).normalize())
        })
    };
    (0..FACES).into_par_iter().map(face).collect()
}

fn from_panorama<R: Raster>(picture: &R) -> Vec<R> {
    use std::f32::consts::{PI, TAU};
    const FACES_AROUND: u32 = 4;
    let size = picture.size();
    from_directions(size.width.div_ceil(FACES_AROUND) as usize, |towards| {
        let longitude = 0.5 - towards.y.atan2(towards.x) / TAU;
        let latitude = towards.z.acos() / PI;
        let x = longitude * size.width as f32;
        let y = latitude * size.height as f32;
        picture.at(x as usize, y as usize)
    })
}

/// The six faces that a layout makes of its pictures.
fn arrange<R: Raster>(
    name: &str,
    layout: CubeLayout,
    pictures: Vec<R>,
) -> Result<Vec<R>, ProgramError> {
    let sizes: Vec<_> = pictures.iter().map(R::size).collect();
    check_faces(name, &sizes)?;
    Ok(match layout {
        CubeLayout::Native => pictures,
        CubeLayout::Camera | CubeLayout::Quake => from_camera(&pictures),
        CubeLayout::Single => from_camera(&from_tiles(&pictures[0])),
        CubeLayout::Panorama => from_panorama(&pictures[0]),
    })
}

pub(super) fn load(
    loader: &Loader<'_>,
    image: &ImageRef,
    layout: CubeLayout,
) -> Result<Texture, ImageError> {
    let program = CubeProgram::parse(&image.name, layout, loader.dialect)?;
    let sources = program.sources(loader.dialect)?;

    let high_range: Option<Vec<_>> = sources
        .iter()
        .map(|node| loader.high_range_name(node))
        .collect();
    if let Some(names) = high_range
        && program.bakes.is_empty()
    {
        let loaded = load_each(&names, |name| loader.load_floats(name))?;
        let faces = arrange(&image.name, program.layout, loaded.picture)?;
        return Ok(Texture {
            files: loaded.files,
            ..Texture::cube_floats(loader.dialect, faces, image.filter)
        });
    }

    let loaded = load_each(&sources, |node| loader.evaluate(node))?;
    let mut faces = arrange(&image.name, program.layout, loaded.picture)?;
    for bake in &program.bakes {
        faces = bake.apply(faces);
    }
    Ok(Texture {
        files: loaded.files,
        ..Texture::cube(loader.dialect, faces, image.usage, image.filter)
    })
}

pub(super) fn probe(
    loader: &Loader<'_>,
    name: &str,
    layout: CubeLayout,
) -> Result<Vec<ImageFile>, ImageError> {
    let sources = CubeProgram::parse(name, layout, loader.dialect)?.sources(loader.dialect)?;
    let mut files = Vec::new();
    for file in sources.iter().flat_map(Node::files) {
        files.push(loader.probe_file(file)?);
    }
    let sizes: Vec<_> = files.iter().map(|file| file.loaded_size).collect();
    check_faces(name, &sizes)?;
    Ok(files)
}
