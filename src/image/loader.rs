//! Runs image programs on a game's files, for a picture, a texture or only the files' headers.

use rayon::prelude::*;

use super::by_use::Storage;
use super::find::{Extent, Sourced};
use super::program::Node;
use super::stand_in::Chosen;
use super::{
    Alias, BuiltinImage, Image, ImageChoice, ImageError, ImageFile, Texture, cube, functions,
};
use crate::dialect::Dialect;
use crate::files::{self, Files};
use crate::limits;
use crate::material::{ImageRef, Usage};
use crate::syntax::ImageKind;

/// The result of one step of an image program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The part of the program that gives it.
    pub text: String,
    /// The result.
    pub image: Image,
    /// The file, if the step is one.
    pub file: Option<ImageFile>,
}

/// Loads images from a game's files. It keeps nothing; [`Library`](crate::Library) caches its
/// results.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Loader<'a> {
    /// Where files come from.
    pub files: &'a dyn Files,
    /// Whose rules apply.
    pub dialect: Dialect,
    /// Whether sources or `.dds` files come first.
    pub choice: ImageChoice,
    /// Whether a file that the engine refuses or does not look for is read all the same.
    pub reads_any_format: bool,
}

/// Loads each source, on all cores. Of several errors it returns the first source's.
pub(super) fn load_each<S: Sync, T: Send>(
    sources: &[S],
    load: impl Fn(&S) -> Result<Sourced<T>, ImageError> + Send + Sync,
) -> Result<Sourced<Vec<T>>, ImageError> {
    let results: Vec<_> = sources.par_iter().map(load).collect();
    let mut all = Sourced {
        picture: Vec::new(),
        files: Vec::new(),
    };
    for result in results {
        let loaded = result?;
        all.picture.push(loaded.picture);
        all.files.extend(loaded.files);
    }
    Ok(all)
}

impl<'a> Loader<'a> {
    /// One that loads as an engine does.
    pub fn new(files: &'a dyn Files, dialect: Dialect) -> Self {
        Self {
            files,
            dialect,
            choice: ImageChoice::Usual,
            reads_any_format: false,
        }
    }

    /// The same with another [`choice`](Self::choice).
    #[must_use]
    pub fn choosing(self, choice: ImageChoice) -> Self {
        Self { choice, ..self }
    }

    /// Runs the program with this cleaned name. The result is the image before it becomes a
    /// texture.
    pub fn run(&self, name: &str) -> Result<Image, ImageError> {
        if let Some(builtin) = self.builtin(name) {
            return Ok(builtin.image());
        }
        if let Some(step) = self.converted_step(name)? {
            return Ok(step.image);
        }
        let node = self.parse(name)?;
        match self.choose(name, Extent::Whole, || self.evaluate(&node))? {
            Chosen::Sources(result) => Ok(result.picture),
            Chosen::StandIn(file) if self.reads_any_format => Image::decode_any(&file),
            Chosen::StandIn(file) => self.first_level(&file),
        }
    }

    /// Every file and intermediate result of a program, operands first.
    pub fn steps(&self, name: &str) -> Result<Vec<Step>, ImageError> {
        if let Some(step) = self.converted_step(name)? {
            return Ok(vec![step]);
        }
        let node = self.parse(name)?;
        let all_steps = || {
            self.check_limit(&node)?;
            node.all().into_iter().map(|node| self.step(node)).collect()
        };
        match self.choose(name, Extent::Whole, all_steps)? {
            Chosen::Sources(steps) => Ok(steps),
            Chosen::StandIn(file) => Ok(vec![Step {
                text: name.to_owned(),
                image: self.first_level(&file)?,
                file: Some(self.describe(&file)?),
            }]),
        }
    }

    /// Loads the texture for one use of an image.
    pub fn texture(&self, image: &ImageRef) -> Result<Texture, ImageError> {
        if let Some(builtin) = self.builtin(&image.name) {
            return Ok(Texture::clone(builtin.texture()));
        }
        match self.converted(image, Extent::Whole)? {
            Some(converted) => self.converted_texture(&converted, image),
            None => self.source_texture(image),
        }
    }

    /// The built-in image of a name, unless the name stands for a file.
    fn builtin(&self, name: &str) -> Option<BuiltinImage> {
        BuiltinImage::named(name, self.dialect).filter(|_| Alias::of(name, self.dialect).is_none())
    }

    /// The texture that an image has without any `.bimage` file.
    pub(super) fn source_texture(&self, image: &ImageRef) -> Result<Texture, ImageError> {
        if let Some(plain) = self.in_place_of_missing(&image.name) {
            return Ok(Texture::clone(plain.texture()));
        }
        if let Some(layout) = image.cube {
            return cube::load(self, image, layout);
        }
        let node = self.program_of(image)?;
        match self.choose(&image.name, Extent::Whole, || {
            self.flat_texture(&node, image)
        })? {
            Chosen::Sources(texture) => Ok(texture),
            Chosen::StandIn(file) => self.stored_texture(&file, image),
        }
    }

    /// Whether an image is made from one file, which is not there.
    pub fn is_missing(&self, image: &ImageRef) -> bool {
        matches!(self.probe(image)[..], [Err(ImageError::Missing { .. })])
    }

    /// Finds the files of an image and checks their headers, without decoding. Every failure is
    /// listed.
    pub fn probe(&self, image: &ImageRef) -> Vec<Result<ImageFile, ImageError>> {
        if self.builtin(&image.name).is_some() {
            return Vec::new();
        }
        match self.converted(image, Extent::Header) {
            Ok(Some(converted)) => vec![self.describe(&converted.file)],
            Ok(None) => self.probe_sources(image),
            Err(error) => vec![Err(error)],
        }
    }

    pub(super) fn probe_sources(&self, image: &ImageRef) -> Vec<Result<ImageFile, ImageError>> {
        if let Some(layout) = image.cube {
            return match cube::probe(self, &image.name, layout) {
                Ok(files) => files.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            };
        }
        match self.program_of(image) {
            Ok(node) => self.probe_program(&image.name, &node),
            Err(error) => vec![Err(error)],
        }
    }

    fn probe_program(&self, name: &str, node: &Node) -> Vec<Result<ImageFile, ImageError>> {
        let mut results = Vec::new();
        let probe_sources = || {
            let names = node
                .files()
                .filter(|name| self.in_place_of_missing(name).is_none());
            results.extend(names.map(|name| self.probe_file(name)));
            if let Err(error) = self.check_limit(node) {
                results.push(Err(error));
            }
            match results.iter().find_map(|result| result.as_ref().err()) {
                Some(first_error) => Err(first_error.clone()),
                None => Ok(()),
            }
        };
        match self.choose(name, Extent::Header, probe_sources) {
            Ok(Chosen::StandIn(file)) => vec![self.describe(&file)],
            // A refusal that is not one of the sources' is that of the `.dds` file.
            Err(refusal @ ImageError::Refused { .. })
                if !results.contains(&Err(refusal.clone())) =>
            {
                vec![Err(refusal)]
            }
            _ => results,
        }
    }

    /// What a program's outermost function is applied to.
    pub(crate) fn operand(&self, name: &str) -> Option<Image> {
        let node = self.parse(name).ok()?;
        let operand = self.evaluate(node.operands().first()?).ok()?;
        Some(operand.picture)
    }

    /// Whether the engine takes a specular image for roughness, metalness and occlusion.
    pub(crate) fn is_rmao(&self, image: &ImageRef) -> bool {
        let is_rmao = |name: &str| name.to_ascii_lowercase().contains("_rmao");
        self.dialect.rules().images.has_rmao
            && self
                .program_of(image)
                .is_ok_and(|node| node.files().any(is_rmao))
    }

    /// What the engine loads a flat image for. A function that makes normals overrides the stage.
    pub fn usage_of(&self, image: &ImageRef) -> Usage {
        let has_function = image.name.contains('(');
        if has_function
            && self
                .parse(&image.name)
                .is_ok_and(|node| node.makes_normals())
        {
            Usage::Bump
        } else {
            image.usage
        }
    }

    fn parse(&self, name: &str) -> Result<Node, ImageError> {
        Ok(Node::parse(name, self.dialect, ImageKind::Flat)?)
    }

    /// The program of a flat image, with each file that the engine swaps for another swapped.
    fn program_of(&self, image: &ImageRef) -> Result<Node, ImageError> {
        let mut node = self.parse(&image.name)?;
        if self.dialect.rules().images.has_rmao && image.usage == Usage::Specular {
            node.rename_files(&|name| self.rmao_sibling(name));
        }
        Ok(node)
    }

    /// The `x_rmao` that RBDOOM takes in place of a specular `x_s`, if there is one.
    fn rmao_sibling(&self, name: &str) -> Option<String> {
        let stem = files::stem(name).to_ascii_lowercase();
        let sibling = format!("{}_rmao", stem.strip_suffix("_s")?);
        match self.probe_file(&sibling) {
            Err(ImageError::Missing { .. }) => None,
            _ => Some(sibling),
        }
    }

    pub(super) fn evaluate(&self, node: &Node) -> Result<Sourced<Image>, ImageError> {
        self.check_limit(node)?;
        self.compute(node)
    }

    /// Refuses a program whose steps, each as large as its largest file, could not be held at once.
    fn check_limit(&self, node: &Node) -> Result<(), ImageError> {
        let most = limits::MATERIAL_TEXELS / node.all().len() as u64;
        let is_over = |name| self.probe_file(name).is_ok_and(|file| file.texels() > most);
        // No file of a short program can be too large, so its headers are not read.
        if most < limits::IMAGE_TEXELS && node.files().any(is_over) {
            return Err(ImageError::OverLimit);
        }
        Ok(())
    }

    fn compute(&self, node: &Node) -> Result<Sourced<Image>, ImageError> {
        let call = match node {
            Node::File(name) => return self.load_file(name),
            Node::Call(call) => call,
        };
        let mut operands = load_each(&call.operands, |operand| self.compute(operand))?;
        let first = operands.picture.remove(0);
        Ok(Sourced {
            picture: functions::apply(call.function, first, &operands.picture, call.numbers),
            files: operands.files,
        })
    }

    fn step(&self, node: &Node) -> Result<Step, ImageError> {
        let mut result = self.compute(node)?;
        Ok(match node {
            Node::File(name) => Step {
                text: name.clone(),
                image: result.picture,
                file: result.files.pop(),
            },
            Node::Call(call) => Step {
                text: call.text.clone(),
                image: result.picture,
                file: None,
            },
        })
    }

    fn flat_texture(&self, node: &Node, image: &ImageRef) -> Result<Texture, ImageError> {
        let usage = self.usage_of(image);
        if usage != Usage::Bump
            && let Some(name) = self.high_range_name(node)
        {
            let Sourced { picture, files } = self.load_floats(name)?;
            let texture = Texture::flat_floats(self.dialect, picture, image.wrap, image.filter);
            return Ok(Texture { files, ..texture });
        }
        let Sourced { picture, files } = self.evaluate(node)?;
        let texture = if self.dialect.rules().images.stores_by_use {
            Texture::by_use(
                picture,
                Storage::of(&image.name, usage, self.is_rmao(image)),
                image,
            )
        } else {
            Texture::flat_in(self.dialect, picture, usage, image.wrap, image.filter)
        };
        Ok(Texture { files, ..texture })
    }
}
