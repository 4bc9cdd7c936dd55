//! An open document, and the view that a request has of it.

use std::sync::Arc;

use gen_lsp_types::{Location, Uri};
use idmtr::diagnostic::{Place, Source, Span};
use idmtr::dialect::{DeclarationFolder, FileRole, declaration_kind_of};
use idmtr::library::Definition;
use idmtr::{Diagnostic, Library};

use super::params::Edit;
use super::positions::{Encoding, LineIndex, path_of_uri};
use super::project::{Project, ProjectId};
use super::workspace::Workspace;
use crate::game::{Game, game_path};

/// A finding, and where in its document it is shown.
pub struct Marker {
    pub span: Span,
    pub finding: Diagnostic,
}

pub struct Document {
    pub uri: Uri,
    pub project: ProjectId,
    /// Its path in the game.
    pub path: String,
    pub text: String,
    /// What was last published, or `None` if it has to be checked again.
    pub markers: Option<Vec<Marker>>,
}

fn is_in_glprogs(path: &str) -> bool {
    path.to_ascii_lowercase().starts_with("glprogs/")
}

/// The game path of a document. One that lies where the engine would not read it is checked as if
/// it lay where it would.
pub fn path_in_game(uri: &Uri, game: &Game) -> String {
    let dialect = game.library.dialect();
    let is_read = |path: &String| {
        declaration_kind_of(path, dialect).is_some()
            || is_in_glprogs(path)
            || FileRole::Gui.fits(path)
            || FileRole::Map.fits(path)
            || FileRole::Model.fits(path)
    };
    if let Some(root) = &game.root
        && let Some(file) = path_of_uri(uri)
        && let Some(path) = game_path(root, &file)
        && is_read(&path)
    {
        return path;
    }
    let name = uri.as_ref().rsplit(['/', ':']).next().unwrap_or_default();
    if FileRole::ArbProgram.fits(name) || FileRole::Shader.fits(name) {
        return format!("glprogs/{name}");
    }
    if FileRole::Gui.fits(name) {
        return format!("guis/{name}");
    }
    let folders = DeclarationFolder::ALL.iter();
    let mut candidates = folders.map(|folder| format!("{}/{name}", folder.name));
    candidates
        .find(is_read)
        .unwrap_or_else(|| format!("materials/{name}.mtr"))
}

impl Document {
    /// Whether it holds ARB programs, and not declarations.
    pub fn is_program(&self) -> bool {
        FileRole::ArbProgram.fits(&self.path)
            || (is_in_glprogs(&self.path) && !FileRole::Shader.fits(&self.path))
    }

    /// Whether it is a shader in any other language, or a part of one.
    pub fn is_shader(&self) -> bool {
        FileRole::Shader.fits(&self.path)
    }

    pub fn is_gui(&self) -> bool {
        FileRole::Gui.fits(&self.path)
    }

    /// Whether it is the file of this source, in whatever state.
    pub fn is_file_of(&self, source: &Source) -> bool {
        self.path.eq_ignore_ascii_case(&source.origin().path)
    }

    /// Returns the offset where the new text ends, unless it has replaced the whole.
    pub fn apply(&mut self, edit: &Edit, encoding: Encoding) -> Option<usize> {
        self.markers = None;
        let Some(range) = edit.range else {
            self.text.clone_from(&edit.text);
            return None;
        };
        let replaced = LineIndex::new(self.text.as_bytes(), encoding).span(range);
        self.text.replace_range(replaced.range(), &edit.text);
        Some(replaced.start as usize + edit.text.len())
    }
}

pub struct DocumentView<'a> {
    pub workspace: &'a Workspace,
    pub project: &'a Project,
    pub library: &'a Library,
    pub document: &'a Document,
    pub source: Arc<Source>,
    pub lines: LineIndex<'a>,
}

impl DocumentView<'_> {
    pub fn definitions(&self) -> Vec<Definition> {
        self.library.definitions_in(&self.document.path)
    }

    /// The declaration that a cursor is in.
    pub fn definition_at(&self, offset: usize) -> Option<Definition> {
        let mut definitions = self.definitions().into_iter();
        definitions.rfind(|found| found.declaration.span().touches(offset))
    }

    /// A place in any file of the game, unless that is in an archive.
    pub fn location(&self, place: &Place) -> Option<Location> {
        let project = self.document.project;
        self.workspace
            .locations(project, &place.source, &[place.span])
            .pop()
    }
}
