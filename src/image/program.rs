//! Runs image programs, and chooses between a program's sources and the `dds/` folder.

use rayon::prelude::*;

use super::find::refused;
use super::{Image, ImageError, ImageFile, Texture, builtin, cube, dds, dds_path, functions};
use crate::files::Files;
use crate::limits;
use crate::material::{ImageRef, Usage};
use crate::syntax::{Dialect, ImageFunction, ImageProgram, ImageStep};

/// An image program as a tree. Its text is at most 255 bytes, which bounds the depth.
pub(super) enum Node {
    File(String),
    Call { function: ImageFunction, operands: Vec<Node>, numbers: [f32; 4], text: String },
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
                        "the image program `{name}` ends where a file's name is due"
                    )));
                }
                ImageStep::Call(function, numbers, span) => {
                    let operands = stack.split_off(stack.len().saturating_sub(function.arity().0));
                    Self::Call { function, operands, numbers, text: name.get(span.range()).unwrap_or(name).to_owned() }
                }
            };
            stack.push(node);
        }
        stack.pop().ok_or_else(|| ImageError::Malformed("the image program is empty".into()))
    }

    /// This node and all below it, operands first.
    pub fn all(&self) -> Vec<&Self> {
        let below = if let Self::Call { operands, .. } = self { &operands[..] } else { &[] };
        below.iter().flat_map(Self::all).chain([self]).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.all().into_iter().filter_map(|node| if let Self::File(name) = node { Some(name.as_str()) } else { None })
    }

    fn makes_normals(&self) -> bool {
        self.all().iter().any(|node| matches!(node, Self::Call { function, .. } if function.makes_normals()))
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
        if most < limits::IMAGE_TEXELS && node.files().any(is_over) { Err(ImageError::OverLimit) } else { Ok(()) }
    }

    fn compute(&self, node: &Node) -> Result<(Image, Vec<ImageFile>), ImageError> {
        match node {
            Node::File(name) => self.load_file(name).map(|(image, file)| (image, vec![file])),
            Node::Call { function, operands, numbers, .. } => {
                let results: Vec<_> = operands.par_iter().map(|operand| self.compute(operand)).collect();
                let (mut images, files): (Vec<_>, Vec<_>) = results.into_iter().collect::<Result<_, _>>()?;
                Ok((functions::apply(*function, images.remove(0), &images, *numbers), files.concat()))
            }
        }
    }

    /// Runs the program with this cleaned name. The result is the image before it becomes a texture.
    pub fn run(&self, name: &str) -> Result<Image, ImageError> {
        match builtin::image(name, self.dialect) {
            Some(image) => Ok(image),
            None => Ok(self.evaluate(&Node::parse(name, self.dialect, false)?)?.0),
        }
    }

    /// Every file and intermediate result of a program, operands first.
    pub fn steps(&self, name: &str) -> Result<Vec<Step>, ImageError> {
        let step = |node: &Node| {
            let (image, mut files) = self.compute(node)?;
            Ok(match node {
                Node::File(name) => Step { text: name.clone(), image, file: files.pop() },
                Node::Call { text, .. } => Step { text: text.clone(), image, file: None },
            })
        };
        let node = Node::parse(name, self.dialect, false)?;
        self.admit(&node)?;
        node.all().into_iter().map(step).collect()
    }

    /// What a program's outermost function is applied to.
    pub(crate) fn operand(&self, name: &str) -> Option<Image> {
        let Node::Call { operands, .. } = Node::parse(name, self.dialect, false).ok()? else { return None };
        Some(self.evaluate(operands.first()?).ok()?.0)
    }

    /// Tries an image's sources and its `.dds` in the dialect's order. If both fail, the sources' error counts.
    fn choose<T>(
        &self,
        name: &str,
        sources: impl FnOnce() -> Result<T, ImageError>,
        stand_in: impl Fn(&str) -> Result<T, ImageError>,
    ) -> Result<T, ImageError> {
        let path = dds_path(name).to_ascii_lowercase();
        if self.dialect == Dialect::DarkMod {
            let is_light = path.starts_with("dds/lights/");
            return (!is_light).then(|| stand_in(&path).ok()).flatten().map_or_else(sources, Ok);
        }
        match sources() {
            Err(ImageError::Missing { name, mut tried }) => stand_in(&path).map_err(|_| {
                tried.push(path);
                ImageError::Missing { name, tried }
            }),
            result => result,
        }
    }

    /// Loads the texture for one use of an image.
    pub fn texture(&self, image: &ImageRef) -> Result<Texture, ImageError> {
        if let Some(texture) = builtin::builtin(&image.name, self.dialect) {
            return Ok(Texture::clone(texture));
        }
        if let Some(layout) = image.cube {
            let (faces, files) = cube::load(self, &image.name, layout)?;
            return Ok(Texture { files, ..Texture::cube(faces, image) });
        }
        let node = Node::parse(&image.name, self.dialect, false)?;
        let usage = if node.makes_normals() { Usage::Bump } else { image.usage };
        let sources = || {
            let (result, files) = self.evaluate(&node)?;
            Ok(Texture { files, ..Texture::flat(result, usage, image.wrap, image.filter) })
        };
        self.choose(&image.name, sources, |path| {
            let file = self.first_of(path, vec![path.to_owned()], u64::MAX)?;
            let decoded = dds::decode(&file.bytes, self.dialect, u32::MAX).map_err(|reason| refused(&file, reason))?;
            // Only Doom 3's own shaders expect x in alpha; a later engine's file must be moved to suit them.
            let moves_x = usage == Usage::Bump && !decoded.has_bump_layout && !self.dialect.runs_arb();
            Ok(Texture { files: vec![self.describe(file)?], ..Texture::stored(decoded.levels, moves_x, image) })
        })
    }

    /// Finds the files of an image and checks their headers, without decoding. Every failure is listed.
    pub fn probe(&self, image: &ImageRef) -> Vec<Result<ImageFile, ImageError>> {
        if builtin::is_builtin(&image.name, self.dialect) {
            return Vec::new();
        }
        if let Some(layout) = image.cube {
            return cube::probe(self, &image.name, layout)
                .map_or_else(|error| vec![Err(error)], |files| files.into_iter().map(Ok).collect());
        }
        let node = match Node::parse(&image.name, self.dialect, false) {
            Ok(node) => node,
            Err(error) => return vec![Err(error)],
        };
        let mut results = Vec::new();
        let sources = || {
            results.extend(node.files().map(|name| self.probe_file(name)));
            results.extend(self.admit(&node).err().map(Err));
            results.iter().find_map(|result| result.clone().err()).map_or(Ok(None), Err)
        };
        match self.choose(&image.name, sources, |path| {
            Ok(Some(self.describe(self.first_of(path, vec![path.to_owned()], 256)?)?))
        }) {
            Ok(Some(stand_in)) => vec![Ok(stand_in)],
            _ => results,
        }
    }
}
