//! Models: surfaces that each name a material. The format is chosen by the file's extension.
//!
//! Invariant: no count from a file sizes an allocation; lists grow only by what has been read.

use std::sync::Arc;

use glam::Vec3;

use super::error::check_count;
use super::obj::Faces;
use super::{Aabb, Mesh, ModelError, Preparation, ase, lwo, ma, md3, md5, ms3d, obj};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::{Dialect, FileRole};
use crate::files;
use crate::syntax::swallowed_lines;

/// The material of a surface whose file names none.
pub(super) const NO_MATERIAL: &str = "_default";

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
    pub const EXTENSIONS: [&str; 7] = ["ase", "lwo", "ma", "md5mesh", "md3", "ms3d", "obj"];

    /// Reads a model file. Some formats name materials by a path through a game folder, so
    /// `game_folders` lists the names that such a folder may have besides `base`.
    pub fn read(path: &str, bytes: &[u8], game_folders: &[String]) -> Result<Self, ModelError> {
        Self::read_with(
            path,
            bytes,
            game_folders,
            Faces::Any,
            Preparation::ForDrawing,
        )
    }

    /// Reads a model file as an engine does. One of a format that the engine lacks is read too,
    /// with a warning.
    pub fn read_as(
        dialect: Dialect,
        path: &str,
        bytes: &[u8],
        game_folders: &[String],
    ) -> Result<Self, ModelError> {
        let mut model = Self::read_by_rules(dialect, path, bytes, game_folders)?;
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

    /// Reads a model file as an engine does, or would if it had the format.
    pub(crate) fn read_by_rules(
        dialect: Dialect,
        path: &str,
        bytes: &[u8],
        game_folders: &[String],
    ) -> Result<Self, ModelError> {
        let faces = if dialect.rules().has_strict_obj {
            Faces::WholeTriangles
        } else {
            Faces::Any
        };
        Self::read_with(path, bytes, game_folders, faces, Preparation::ForDrawing)
    }

    /// Reads the high model of a bake. An ASE or LWO is not welded, and gets no tangents.
    pub fn read_for_baking(path: &str, bytes: &[u8]) -> Result<Self, ModelError> {
        Self::read_with(path, bytes, &[], Faces::Any, Preparation::AsStored)
    }

    /// The word of the lines that name materials, if the model at a path is text.
    pub(crate) fn material_keyword(path: &str) -> Option<&'static str> {
        match files::extension(path)?.to_ascii_lowercase().as_str() {
            "ase" => Some("*BITMAP"),
            "md5mesh" => Some("shader"),
            "ma" => Some(".ftn"),
            "obj" => Some("usemtl"),
            _ => None,
        }
    }

    fn read_with(
        path: &str,
        bytes: &[u8],
        game_folders: &[String],
        faces: Faces,
        preparation: Preparation,
    ) -> Result<Self, ModelError> {
        let extension = files::extension(path).unwrap_or_default();
        let extension = extension.to_ascii_lowercase();
        let has_comments = matches!(&*extension, "ma" | "md5mesh");
        match Self::read_format(&extension, bytes, game_folders, faces, preparation) {
            Err(_)
                if has_comments && !files::is_utf16(bytes) && swallowed_lines(bytes).is_some() =>
            {
                Err(ModelError::MacLineEnds)
            }
            read => read,
        }
    }

    fn read_format(
        extension: &str,
        bytes: &[u8],
        game_folders: &[String],
        faces: Faces,
        preparation: Preparation,
    ) -> Result<Self, ModelError> {
        let model = match extension {
            "ase" => ase::read(&text(bytes)?, game_folders, preparation)?,
            "lwo" => lwo::read(bytes, preparation)?,
            "md5mesh" => md5::read(&text(bytes)?)?,
            "md3" => md3::read(bytes)?,
            "ma" => ma::read(&text(bytes)?, game_folders)?,
            "ms3d" => ms3d::read(bytes, game_folders)?,
            "obj" => obj::read(&text(bytes)?, faces)?,
            _ => return Err(ModelError::UnknownFormat),
        };
        check_count(model.triangle_count())?;
        if !model.surfaces.is_empty() {
            Ok(model)
        } else if model.warnings.is_empty() {
            Err(ModelError::Empty)
        } else {
            Err(ModelError::NothingLeft(model.warnings))
        }
    }

    /// Adds a surface, unless it has no triangles.
    pub(super) fn add(&mut self, material: impl Into<String>, mesh: Mesh) {
        if !mesh.triangles.is_empty() {
            self.surfaces.push(ModelSurface {
                material: material.into(),
                mesh: Arc::new(mesh),
            });
        }
    }

    /// Its warnings as findings, for a model at this path.
    pub fn diagnostics(&self, path: &str) -> Vec<Diagnostic> {
        let finding =
            |warning| Diagnostic::new(Code::PartialModel, format!("{}: {warning}", quote(path)));
        self.warnings.iter().map(finding).collect()
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        let surfaces = self.surfaces.iter();
        surfaces.map(|surface| surface.mesh.triangles.len()).sum()
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        let boxes = self.surfaces.iter().map(|surface| surface.mesh.bounds());
        boxes.reduce(Aabb::union).unwrap_or_default()
    }
}

/// The contents of a text format.
pub(super) fn text(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, ModelError> {
    if files::is_utf16(bytes) {
        return Err(ModelError::Utf16);
    }
    // The strict check is many times faster, and nearly always passes.
    Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into))
}

/// The engine takes a material's name from its bitmap: the part of the path after the game folder.
pub(super) fn path_in_game(bitmap: &str, game_folders: &[String]) -> Option<String> {
    let path = bitmap.replace('\\', "/");
    let mut folders = std::iter::once("base").chain(game_folders.iter().map(String::as_str));
    let (_, in_game) = folders.find_map(|folder| path.split_once(&format!("/{folder}/")))?;
    match in_game.split_once(".pk4/") {
        Some((_, in_archive)) => Some(in_archive.to_owned()),
        None => Some(in_game.to_owned()),
    }
}

/// A colour of channels from 0 to 1 as the engine stores it: rounded down.
pub(super) fn color_bytes(color: [f32; 4]) -> [u8; 4] {
    color.map(|channel| (channel * 255.0) as u8)
}

/// A vector of a program whose Y is up, in the engine's space, whose Z is.
pub(super) fn from_y_up(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, -vector.z, vector.y)
}
