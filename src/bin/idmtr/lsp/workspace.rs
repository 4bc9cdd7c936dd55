//! The open documents, and the games that they belong to.
//!
//! Invariant: a game's library, and its preview, have the text of each of its open documents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use anyhow::Context;
use gen_lsp_types::{Location, Uri};
use idmtr::check::Checker;
use idmtr::diagnostic::{Origin, Source, Span};
use idmtr::dialect::DeclarationKind;
use idmtr::files::{find_game_folder, real_path};

use super::document::{Document, DocumentView, Marker, path_in_game};
use super::params::Edit;
use super::positions::{Encoding, LineIndex, path_of_uri, uri_of_path};
use super::project::{Project, ProjectId};
use super::{Event, preview};
use crate::args::GameOptions;
use crate::game::{Game, Locate, Purpose, has_extension, root_of};
use crate::viewer::EditorMessage;

/// How far the conversation with the editor has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Starting,
    Serving,
    ShutDown,
}

pub struct Workspace {
    pub phase: Phase,
    pub encoding: Encoding,
    /// The folders that the editor has open.
    pub folders: Vec<PathBuf>,
    projects: Vec<Project>,
    /// By URI.
    documents: BTreeMap<String, Document>,
    options: GameOptions,
    events: Sender<Event>,
}

impl Workspace {
    pub fn new(options: GameOptions, events: Sender<Event>) -> Self {
        Self {
            phase: Phase::Starting,
            encoding: Encoding::default(),
            folders: Vec::new(),
            projects: Vec::new(),
            documents: BTreeMap::new(),
            options,
            events,
        }
    }

    pub fn project_ids(&self) -> impl Iterator<Item = ProjectId> + use<> {
        (0..self.projects.len()).map(ProjectId)
    }

    pub fn project(&self, id: ProjectId) -> &Project {
        &self.projects[id.0]
    }

    pub fn project_mut(&mut self, id: ProjectId) -> &mut Project {
        &mut self.projects[id.0]
    }

    pub fn documents_of(&self, project: ProjectId) -> impl Iterator<Item = &Document> {
        let documents = self.documents.values();
        documents.filter(move |document| document.project == project)
    }

    fn documents_of_mut(&mut self, project: ProjectId) -> impl Iterator<Item = &mut Document> {
        let documents = self.documents.values_mut();
        documents.filter(move |document| document.project == project)
    }

    /// The project of a game folder, or without one that of the folder that we stand in. It is
    /// opened the first time that it is asked for.
    pub fn open_project(&mut self, root: Option<&Path>) -> anyhow::Result<ProjectId> {
        let root = match root {
            Some(root) if root.exists() => Some(root.to_owned()),
            _ => find_game_folder(Path::new(".")),
        };
        // The folder keeps the editor's spelling, so that locations in a linked game stay in the
        // workspace.
        let root = root.map(std::path::absolute).transpose()?;
        let real = root.as_deref().map(real_path);
        let is_same = |project: &Project| project.game.root.as_deref().map(real_path) == real;
        if let Some(index) = self.projects.iter().position(is_same) {
            return Ok(ProjectId(index));
        }
        let game = Game::locate(
            root.as_deref(),
            Locate::Exactly,
            &self.options,
            Purpose::Verdict,
        )?;
        let id = ProjectId(self.projects.len());
        self.projects
            .push(Project::start(id, game, self.events.clone()));
        Ok(id)
    }

    fn reopen_project(&mut self, id: ProjectId) -> anyhow::Result<()> {
        let game = self.project(id).game.reopened(&self.options)?;
        for document in self.documents_of(id) {
            let text = document.text.clone().into_bytes();
            game.library.set_unsaved(&document.path, Some(text));
        }
        let mut reopened = Project::start(id, game, self.events.clone());
        reopened.preview = self.project_mut(id).preview.take();
        *self.project_mut(id) = reopened;
        self.recheck_all(id);
        Ok(())
    }

    /// Takes in that these paths have changed on disk.
    pub fn refresh(&mut self, id: ProjectId, paths: &[PathBuf]) -> anyhow::Result<()> {
        let Project { game, checker, .. } = self.project_mut(id);
        if !game.library.refresh(paths).is_empty() || game.library.is_concerned_by(paths) {
            *checker = Checker::new(game.levels.clone());
            self.recheck_all(id);
        }
        if self.project(id).game.is_outdated_by(paths) {
            self.reopen_project(id)?;
        }
        Ok(())
    }

    fn recheck_all(&mut self, project: ProjectId) {
        for document in self.documents_of_mut(project) {
            document.markers = None;
        }
    }

    /// Gives a document's text, or its absence, to the preview and the library, and has the other
    /// documents checked again that this concerns.
    fn set_unsaved(&mut self, id: ProjectId, path: &str, text: Option<String>) {
        let Project { game, preview, .. } = self.project_mut(id);
        preview.take_if(|preview| preview.has_ended());
        if let Some(preview) = preview {
            preview.send(&EditorMessage::Text {
                path: path.to_owned(),
                text: text.clone(),
            });
        }
        let library = Arc::clone(&game.library);
        let declared_before = library.definitions_in(path);
        let changes = library.set_unsaved(path, text.map(String::into_bytes));

        // Every document can see this one's tables, guides and programs.
        let has_changed_tables = changes
            .declarations_of(DeclarationKind::Table)
            .next()
            .is_some();
        if has_changed_tables || !changes.assets.is_empty() || !has_extension(path, &["mtr"]) {
            self.recheck_all(id);
            return;
        }
        // Beyond that, only one that declares a name of this one's can gain or lose a `duplicate`.
        if self.documents_of(id).all(|document| document.path == path) {
            return;
        }
        let declared = declared_before
            .into_iter()
            .chain(library.definitions_in(path));
        let names: foldhash::HashSet<_> = declared.map(|found| found.name).collect();
        for other in self.documents_of_mut(id).filter(|other| other.path != path) {
            let definitions = library.definitions_in(&other.path);
            if definitions.iter().any(|found| names.contains(&found.name)) {
                other.markers = None;
            }
        }
    }

    pub fn open(&mut self, uri: Uri, text: String) -> anyhow::Result<()> {
        let root = path_of_uri(&uri).map(|file| root_of(&file));
        let project = self.open_project(root.as_deref())?;
        let path = path_in_game(&uri, &self.project(project).game);
        self.set_unsaved(project, &path, Some(text.clone()));
        let document = Document {
            uri,
            project,
            path,
            text,
            markers: None,
        };
        self.documents.insert(document.uri.to_string(), document);
        Ok(())
    }

    pub fn change(&mut self, uri: &Uri, edits: &[Edit]) -> anyhow::Result<()> {
        let document = self.documents.get_mut(uri.as_ref());
        let document = document.context("a document that is not open was changed")?;
        let mut cursor = None;
        for edit in edits {
            cursor = document.apply(edit, self.encoding);
        }
        let project = document.project;
        let path = document.path.clone();
        let text = document.text.clone();
        self.set_unsaved(project, &path, Some(text));
        if let Some(offset) = cursor
            && self.project(project).preview.is_some()
        {
            preview::follow_cursor(&self.view(uri)?, offset);
        }
        Ok(())
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(document) = self.documents.remove(uri.as_ref()) {
            self.set_unsaved(document.project, &document.path, None);
        }
    }

    /// The documents that have to be checked.
    pub fn unchecked(&self) -> Vec<Uri> {
        let documents = self.documents.values();
        let unchecked = documents.filter(|document| document.markers.is_none());
        unchecked.map(|document| document.uri.clone()).collect()
    }

    pub fn set_markers(&mut self, uri: &Uri, markers: Vec<Marker>) {
        if let Some(document) = self.documents.get_mut(uri.as_ref()) {
            document.markers = Some(markers);
        }
    }

    pub fn view(&self, uri: &Uri) -> anyhow::Result<DocumentView<'_>> {
        let document = self.documents.get(uri.as_ref());
        let document = document.context("the document is not open")?;
        let project = self.project(document.project);
        let library = &project.game.library;
        let text = document.text.as_bytes();
        let source = library.source(&document.path);
        Ok(DocumentView {
            workspace: self,
            project,
            library,
            document,
            source: source.unwrap_or_else(|| Source::new(Origin::named(&document.path), text)),
            lines: LineIndex::new(text, self.encoding),
        })
    }

    /// Spans of one file as the protocol's locations. A file in an archive has none.
    pub fn locations(&self, project: ProjectId, source: &Source, spans: &[Span]) -> Vec<Location> {
        if spans.is_empty() {
            return Vec::new();
        }
        let locate_in = |uri: &Uri, lines: LineIndex<'_>| {
            let ranges = spans.iter().map(|&span| lines.range(span));
            ranges
                .map(|range| Location::new(uri.clone(), range))
                .collect()
        };
        if let Some(open) = self.documents_of(project).find(|it| it.is_file_of(source)) {
            locate_in(&open.uri, LineIndex::new(source.text(), self.encoding))
        } else if let Some(uri) = source.origin().loose().and_then(uri_of_path) {
            locate_in(&uri, LineIndex::of_file(source.text(), self.encoding))
        } else {
            Vec::new()
        }
    }
}
