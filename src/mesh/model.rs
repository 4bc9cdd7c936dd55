//! Models: surfaces that each name a material. The format is chosen by the file's extension.
//!
//! Invariant: no count from a file sizes an allocation; lists grow only by what has been read.

use std::sync::Arc;

use glam::Vec3;

use super::{Aabb, Mesh, ase, lwo, md3, md5, obj};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::{Dialect, FileRole};
use crate::files::extension;
use crate::limits;

/// Why a model or mesh cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The extension names no format that idmtr reads.
    #[error("models are .ase, .lwo, .md5mesh, .md3 or .obj files")]
    UnknownFormat,
    /// The file ends too soon.
    #[error("it ends in the middle of its data")]
    Truncated,
    /// The file breaks its format's rules.
    #[error("{0}")]
    Malformed(String),
    /// The file is text in an encoding that the engine does not read.
    #[error("it is UTF-16; save it as UTF-8")]
    Utf16,
    /// The file has nothing to draw.
    #[error("it has no triangles")]
    Empty,
    /// It is past [`limits::MODEL_TRIANGLES`].
    #[error(
        "it has more than the limit of {} triangles or vertices",
        limits::MODEL_TRIANGLES
    )]
    TooLarge,
}

pub(super) fn check_count(count: usize) -> Result<(), ModelError> {
    if count > limits::MODEL_TRIANGLES {
        Err(ModelError::TooLarge)
    } else {
        Ok(())
    }
}

/// The item that a file's index refers to.
pub(super) fn item<T: Copy>(list: &[T], index: usize, what: &str) -> Result<T, ModelError> {
    list.get(index).copied().ok_or_else(|| {
        ModelError::Malformed(format!(
            "it uses {what} {index}, but has only {}",
            list.len()
        ))
    })
}

/// One material's part of a model.
#[derive(Clone, Debug)]
pub struct ModelSurface {
    /// The material's name, as the engine takes it from the file.
    pub material: String,
    /// The geometry.
    pub mesh: Arc<Mesh>,
}

/// A model in its rest pose.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// Its surfaces, each with at least one triangle.
    pub surfaces: Vec<ModelSurface>,
    /// What the engine leaves out or cannot make sense of.
    pub warnings: Vec<String>,
}

impl Model {
    /// The extensions of the formats that can be read.
    pub const EXTENSIONS: [&str; 5] = ["ase", "lwo", "md5mesh", "md3", "obj"];

    /// Reads a model file. An ASE file names materials by a path through a game folder, so `game_folders`
    /// lists the names that such a folder may have besides `base`.
    pub fn read(path: &str, bytes: &[u8], game_folders: &[String]) -> Result<Self, ModelError> {
        Self::read_with(path, bytes, game_folders, obj::Faces::Any)
    }

    /// Reads a model file as an engine does. One of a format that the engine lacks is read too, with a warning.
    pub fn read_as(
        dialect: Dialect,
        path: &str,
        bytes: &[u8],
        game_folders: &[String],
    ) -> Result<Self, ModelError> {
        let faces = if dialect.rules().has_strict_obj {
            obj::Faces::WholeTriangles
        } else {
            obj::Faces::Any
        };
        let mut model = Self::read_with(path, bytes, game_folders, faces)?;
        if !dialect.reads(FileRole::Model, path) {
            let formats: Vec<_> = FileRole::Model.extensions(dialect).collect();
            model.warnings.push(format!(
                "{} cannot load this format; it reads .{}",
                dialect.title(),
                formats.join(", .")
            ));
        }
        Ok(model)
    }

    /// Its warnings as findings, for a model at this path.
    pub fn diagnostics(&self, path: &str) -> Vec<Diagnostic> {
        let finding =
            |warning| Diagnostic::new(Code::PartialModel, format!("{}: {warning}", quote(path)));
        self.warnings.iter().map(finding).collect()
    }

    fn read_with(
        path: &str,
        bytes: &[u8],
        game_folders: &[String],
        faces: obj::Faces,
    ) -> Result<Self, ModelError> {
        let mut model = Self::default();
        match extension(path)
            .unwrap_or_default()
            .to_ascii_lowercase()
            .as_str()
        {
            "ase" | "md5mesh" if crate::files::is_utf16(bytes) => Err(ModelError::Utf16),
            "ase" => ase::read(bytes, game_folders, &mut model),
            "lwo" => lwo::read(bytes, &mut model),
            "md5mesh" => md5::read(bytes, &mut model),
            "md3" => md3::read(bytes, &mut model),
            "obj" => obj::read(bytes, faces, &mut model),
            _ => Err(ModelError::UnknownFormat),
        }?;
        check_count(model.triangle_count())?;
        match (model.surfaces.is_empty(), model.warnings.is_empty()) {
            (false, _) => Ok(model),
            (true, true) => Err(ModelError::Empty),
            (true, false) => Err(ModelError::Malformed(format!(
                "nothing is left to draw: {}",
                model.warnings.join("; ")
            ))),
        }
    }

    pub(super) fn add(&mut self, material: impl Into<String>, mesh: Mesh) {
        if !mesh.triangles.is_empty() {
            self.surfaces.push(ModelSurface {
                material: material.into(),
                mesh: Arc::new(mesh),
            });
        }
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.surfaces
            .iter()
            .map(|surface| surface.mesh.triangles.len())
            .sum()
    }

    /// The least and greatest corner of the box around it.
    pub fn bounds(&self) -> Aabb {
        let boxes = self.surfaces.iter().map(|surface| surface.mesh.bounds());
        boxes.reduce(Aabb::union).unwrap_or_default()
    }
}

/// Reads the fields of a binary file, one after another.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], ModelError> {
        self.0.split_off(..length).ok_or(ModelError::Truncated)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ModelError> {
        self.take(N)?.try_into().map_err(|_| ModelError::Truncated)
    }
}

/// The text before the first zero byte.
pub(super) fn c_string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// The words of a text format. Quoted text is one word, and brackets are words of their own.
pub(super) struct Words<'a> {
    text: &'a str,
    rest: &'a str,
    /// The first number that lost its fraction to a decimal comma.
    pub with_comma: Option<&'a str>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text.trim_start_matches('\u{feff}'),
            with_comma: None,
        }
    }

    /// A number as C's `atof` reads it: as much of the word as is one, so `-1.#IND` is -1.
    pub fn lenient_number(&mut self) -> Result<f32, ModelError> {
        let word = self.word()?;
        Ok(word
            .parse()
            .ok()
            .filter(|number: &f32| !number.is_nan())
            .unwrap_or_else(|| {
                if word.contains(',') {
                    self.with_comma.get_or_insert(word);
                }
                crate::syntax::leading_float(word.as_bytes()).unwrap_or(0.0)
            }))
    }

    pub fn lenient_vector(&mut self) -> Result<Vec3, ModelError> {
        Ok(Vec3::new(
            self.lenient_number()?,
            self.lenient_number()?,
            self.lenient_number()?,
        ))
    }

    /// An error that names the current line.
    pub fn error(&self, message: &str) -> ModelError {
        let line = self.text[..self.text.len() - self.rest.len()]
            .matches('\n')
            .count()
            + 1;
        ModelError::Malformed(format!("line {line}: {message}"))
    }

    pub fn word(&mut self) -> Result<&'a str, ModelError> {
        self.next().ok_or(ModelError::Truncated)
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), ModelError> {
        if self.word()? == wanted {
            Ok(())
        } else {
            Err(self.error(&format!("expected `{wanted}`")))
        }
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T, ModelError> {
        let word = self.word()?;
        word.parse()
            .map_err(|_| self.error(&format!("expected a number, found {}", quote(word))))
    }

    pub fn numbers<T: std::str::FromStr + Default + Copy, const N: usize>(
        &mut self,
    ) -> Result<[T; N], ModelError> {
        let mut numbers = [T::default(); N];
        numbers
            .iter_mut()
            .try_for_each(|number| self.number().map(|read| *number = read))?;
        Ok(numbers)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with("//") {
            self.rest = self
                .rest
                .split_once('\n')
                .unwrap_or_default()
                .1
                .trim_ascii_start();
        }
        let (word, rest) = match self.rest.as_bytes().first()? {
            b'"' => self.rest[1..]
                .split_once(['"', '\n'])
                .unwrap_or((&self.rest[1..], "")),
            b'(' | b')' | b'{' | b'}' => self.rest.split_at(1),
            _ => self.rest.split_at(
                self.rest
                    .find(|c: char| c.is_ascii_whitespace() || "(){}".contains(c))
                    .unwrap_or(self.rest.len()),
            ),
        };
        self.rest = rest;
        Some(word)
    }
}
