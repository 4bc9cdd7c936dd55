//! Runs image programs, and chooses between a program's sources and the `.dds` file that stands in for it.

use rayon::prelude::*;

use super::dds::{self, Dds};
use super::find::{HEADER, refused};
use super::{Image, ImageError, ImageFile, Texture, builtin, cube, functions, stand_in_path};
use crate::dialect::{DdsPreference, NormalX};
use crate::files::{self, File, Files};
use crate::limits;
use crate::material::{ImageRef, Usage};
use crate::syntax::{Dialect, ImageFunction, ImageProgram, ImageStep};

/// An image program as a tree. Its text is at most 255 bytes, which bounds the depth.
pub(super) enum Node {
    File(String),
    Call {
        function: ImageFunction,
        operands: Vec<Node>,
        numbers: [f32; 4],
        text: String,
    },
}

impl Node {
    pub fn parse(name: &str, dialect: Dialect, cube: bool) -> Result<Self, ImageError> {
        let name = &name[..name.floor_char_boundary(limits::IMAGE_PROGRAM_BYTES)];
        let program = ImageProgram::parse(name.as_bytes(), dialect, cube);
        let mut stack = Vec::new();
        for step in &program.steps {
            let node = match *step {
                ImageStep::File(Some(token)) => {
                    Self::File(String::from_utf8_lossy(&program.lexer.text(token)).into_owned())
                }
                ImageStep::File(None) => {
                    return Err(ImageError::Malformed(format!(
                        "expected the name of a file at the end of the image program `{name}`"
                    )));
                }
                ImageStep::Call(function, numbers, span) => {
                    let operands = stack.split_off(stack.len().saturating_sub(function.arity().0));
                    Self::Call {
                        function,
                        operands,
                        numbers,
                        text: name.get(span.range()).unwrap_or(name).to_owned(),
                    }
                }
            };
            stack.push(node);
        }
        stack
            .pop()
            .ok_or_else(|| ImageError::Malformed("the image program is empty".into()))
    }

    /// This node and all below it, operands first.
    pub fn all(&self) -> Vec<&Self> {
        let below = if let Self::Call { operands, .. } = self {
            &operands[..]
        } else {
            &[]
        };
        below.iter().flat_map(Self::all).chain([self]).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.all().into_iter().filter_map(|node| {
            if let Self::File(name) = node {
                Some(name.as_str())
            } else {
                None
            }
        })
    }

    fn rename_files(&mut self, rename: &impl Fn(&str) -> Option<String>) {
        match self {
            Self::File(name) => {
                if let Some(other) = rename(name) {
                    *name = other;
                }
            }
            Self::Call { operands, .. } => {
                for operand in operands {
                    operand.rename_files(rename);
                }
            }
        }
    }

    fn makes_normals(&self) -> bool {
        self.all()
            .iter()
            .any(|node| matches!(node, Self::Call { function, .. } if function.makes_normals()))
    }
}

/// The result of one step of an image program.
#[derive(Clone, Debug)]
pub struct Step {
    /// The part of the program that gives it.
    pub text: String,
    /// The result.
    pub image: Image,
    /// The file, if the step is one.
    pub file: Option<ImageFile>,
}

/// Loads images from a game's files. It keeps nothing; [`Library`](crate::Library) caches its results.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    /// Where files come from.
    pub files: &'a dyn Files,
    /// Whose rules apply.
    pub dialect: Dialect,
}

impl Loader<'_> {
    pub(super) fn evaluate(&self, node: &Node) -> Result<(Image, Vec<ImageFile>), ImageError> {
        self.admit(node)?;
        self.compute(node)
    }

    /// Refuses a program whose steps, each as large as its largest file, could not be held at once.
    fn admit(&self, node: &Node) -> Result<(), ImageError> {
        let most = limits::MATERIAL_TEXELS / node.all().len() as u64;
        let is_over = |name| self.probe_file(name).is_ok_and(|file| file.texels() > most);
        if most < limits::IMAGE_TEXELS && node.files().any(is_over) {
            Err(ImageError::OverLimit)
        } else {
            Ok(())
        }
    }

    fn compute(&self, node: &Node) -> Result<(Image, Vec<ImageFile>), ImageError> {
        match node {
            Node::File(name) => self
                .load_file(name)
                .map(|(image, file)| (image, vec![file])),
            Node::Call {
                function,
                operands,
                numbers,
                ..
            } => {
                let results: Vec<_> = operands
                    .par_iter()
                    .map(|operand| self.compute(operand))
                    .collect();
                let (mut images, files): (Vec<_>, Vec<_>) =
                    results.into_iter().collect::<Result<_, _>>()?;
                Ok((
                    functions::apply(*function, images.remove(0), &images, *numbers),
                    files.concat(),
                ))
            }
        }
    }

    /// Runs the program with this cleaned name. The result is the image before it becomes a texture.
    pub fn run(&self, name: &str) -> Result<Image, ImageError> {
        if let Some(builtin) = super::BuiltinImage::named(name, self.dialect) {
            return Ok(builtin.image());
        }
        let node = Node::parse(name, self.dialect, false)?;
        self.choose(
            name,
            u64::MAX,
            || Ok(self.evaluate(&node)?.0),
            |file| self.first_level(file),
        )
    }

    fn levels(&self, file: &File, most: u32) -> Result<Vec<Image>, ImageError> {
        let levels =
            Dds::open(&file.bytes, file.size, self.dialect).and_then(|dds| dds.decode(most));
        levels.map_err(|reason| refused(file, reason))
    }

    fn first_level(&self, file: &File) -> Result<Image, ImageError> {
        Ok(self.levels(file, 1)?.swap_remove(0))
    }

    /// Every file and intermediate result of a program, operands first.
    pub fn steps(&self, name: &str) -> Result<Vec<Step>, ImageError> {
        let step = |node: &Node| {
            let (image, mut files) = self.compute(node)?;
            Ok(match node {
                Node::File(name) => Step {
                    text: name.clone(),
                    image,
                    file: files.pop(),
                },
                Node::Call { text, .. } => Step {
                    text: text.clone(),
                    image,
                    file: None,
                },
            })
        };
        let node = Node::parse(name, self.dialect, false)?;
        let sources = || {
            self.admit(&node)?;
            node.all().into_iter().map(step).collect()
        };
        self.choose(name, u64::MAX, sources, |file| {
            Ok(vec![Step {
                text: name.to_owned(),
                image: self.first_level(file)?,
                file: Some(self.describe(file)?),
            }])
        })
    }

    /// What a program's outermost function is applied to.
    pub(crate) fn operand(&self, name: &str) -> Option<Image> {
        let Node::Call { operands, .. } = Node::parse(name, self.dialect, false).ok()? else {
            return None;
        };
        Some(self.evaluate(operands.first()?).ok()?.0)
    }

    /// Up to `length` bytes of the `.dds` file for an image, or `None` if the engine reads none for it.
    fn find_stand_in(&self, name: &str, length: u64) -> Option<Result<File, ImageError>> {
        let preference = self.dialect.rules().images.dds?.preference;
        if preference == DdsPreference::Always && is_light_image(name) {
            return None;
        }
        let path = stand_in_path(name, self.dialect)?.to_ascii_lowercase();
        Some(self.first_of(name, vec![path], length))
    }

    /// The `.dds` file that is there for a flat image, whether or not idmtr takes it. Only its header is read.
    pub(crate) fn probe_stand_in(&self, name: &str) -> Option<Result<ImageFile, ImageError>> {
        match self.find_stand_in(name, HEADER)? {
            Err(ImageError::Missing { .. }) => None,
            found => Some(found.and_then(|file| self.describe(&file))),
        }
    }

    /// Tries an image's sources and its `.dds` in the dialect's order. A file that is there and refused is the reason,
    /// ahead of any that is missing.
    fn choose<T>(
        &self,
        name: &str,
        length: u64,
        sources: impl FnOnce() -> Result<T, ImageError>,
        stand_in: impl Fn(&File) -> Result<T, ImageError>,
    ) -> Result<T, ImageError> {
        let found = std::cell::LazyCell::new(|| self.find_stand_in(name, length));
        let comes_first = self
            .dialect
            .rules()
            .images
            .dds
            .is_some_and(|dds| dds.preference == DdsPreference::Always);
        if comes_first
            && let Some(Ok(file)) = &*found
            && dds::has_magic(&file.bytes)
        {
            return stand_in(file);
        }
        let (name, mut tried) = match sources() {
            Err(ImageError::Missing { name, tried }) => (name, tried),
            result => return result,
        };
        match &*found {
            Some(Ok(file)) => return stand_in(file),
            Some(Err(ImageError::Missing { tried: more, .. })) if !tried.ends_with(more) => {
                tried.extend_from_slice(more)
            }
            Some(Err(ImageError::Missing { .. })) | None => {}
            Some(Err(error)) => return Err(error.clone()),
        }
        Err(ImageError::Missing { name, tried })
    }

    /// The program of a flat image, with each file that the engine swaps for another already swapped.
    fn program_of(&self, image: &ImageRef) -> Result<Node, ImageError> {
        let mut node = Node::parse(&image.name, self.dialect, false)?;
        if self.dialect.rules().images.has_rmao && image.usage == Usage::Specular {
            node.rename_files(&|name| {
                let sibling = format!(
                    "{}_rmao",
                    files::stem(name).to_ascii_lowercase().strip_suffix("_s")?
                );
                let is_missing =
                    matches!(self.probe_file(&sibling), Err(ImageError::Missing { .. }));
                (!is_missing).then_some(sibling)
            });
        }
        Ok(node)
    }

    /// Whether the engine takes a specular image for roughness, metalness and occlusion.
    pub(crate) fn is_rmao(&self, image: &ImageRef) -> bool {
        self.dialect.rules().images.has_rmao
            && self.program_of(image).is_ok_and(|node| {
                node.files()
                    .any(|name| name.to_ascii_lowercase().contains("_rmao"))
            })
    }

    /// What the engine loads a flat image for. A function that makes normals overrides the stage.
    pub(crate) fn usage_of(&self, image: &ImageRef) -> Usage {
        let makes_normals = image.name.contains('(')
            && Node::parse(&image.name, self.dialect, false).is_ok_and(|node| node.makes_normals());
        if makes_normals {
            Usage::Bump
        } else {
            image.usage
        }
    }

    /// Loads the texture for one use of an image.
    pub fn texture(&self, image: &ImageRef) -> Result<Texture, ImageError> {
        if let Some(texture) = builtin::builtin(&image.name, self.dialect) {
            return Ok(Texture::clone(texture));
        }
        if let Some(layout) = image.cube {
            let (faces, files) = cube::load(self, &image.name, layout)?;
            return Ok(Texture {
                files,
                ..Texture::cube(faces, image.usage, image.filter)
            });
        }
        let node = self.program_of(image)?;
        let usage = self.usage_of(image);
        let sources = || {
            let (result, files) = self.evaluate(&node)?;
            Ok(Texture {
                files,
                ..Texture::flat(result, usage, image.wrap, image.filter)
            })
        };
        self.choose(&image.name, u64::MAX, sources, |file| {
            // The lighting program reads x from alpha, so a file for an engine that reads red is moved to suit it.
            let moves_x =
                usage == Usage::Bump && self.dialect.rules().images.normal_x == NormalX::Red;
            let texture = Texture::stored(self.levels(file, u32::MAX)?, moves_x, image);
            Ok(Texture {
                files: vec![self.describe(file)?],
                ..texture
            })
        })
    }

    /// Finds the files of an image and checks their headers, without decoding. Every failure is listed.
    pub fn probe(&self, image: &ImageRef) -> Vec<Result<ImageFile, ImageError>> {
        if builtin::is_builtin(&image.name, self.dialect) {
            return Vec::new();
        }
        if let Some(layout) = image.cube {
            return cube::probe(self, &image.name, layout).map_or_else(
                |error| vec![Err(error)],
                |files| files.into_iter().map(Ok).collect(),
            );
        }
        let node = match self.program_of(image) {
            Ok(node) => node,
            Err(error) => return vec![Err(error)],
        };
        let mut results = Vec::new();
        let sources = || {
            results.extend(node.files().map(|name| self.probe_file(name)));
            results.extend(self.admit(&node).err().map(Err));
            results
                .iter()
                .find_map(|result| result.clone().err())
                .map_or(Ok(None), Err)
        };
        match self.choose(&image.name, HEADER, sources, |file| {
            self.describe(file).map(Some)
        }) {
            Ok(Some(stand_in)) => vec![Ok(stand_in)],
            Err(refusal @ ImageError::Refused { .. })
                if !results.contains(&Err(refusal.clone())) =>
            {
                vec![Err(refusal)]
            }
            _ => results,
        }
    }
}

/// Whether an image is in `lights/`, where the engines avoid compressed files.
pub(crate) fn is_light_image(name: &str) -> bool {
    const FOLDER: &str = "lights/";
    name.get(..FOLDER.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(FOLDER))
}
