//! The open documents, and the games that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use anyhow::Context;
use idmtr::check::Checker;
use idmtr::diagnostic::{Origin, Place, Source, Span};
use idmtr::dialect::{DeclarationFolder, FileRole};
use idmtr::files::real_path;
use idmtr::library::{Definition, declaration_kind_of};
use idmtr::{Diagnostic, Library, Watcher};
use serde_json::{Value, json};

use super::Event;
use super::preview::Preview;
use super::text::{self, Encoding, Lines};
use crate::args::GameOptions;
use crate::game::{Game, Locate, Purpose, game_path, has_extension, root_of};
use crate::viewer::EditorMessage;

pub struct Project {
    pub game: Game,
    pub checker: Checker,
    pub preview: Option<Preview>,
    /// The thread that watches the game ends once this is dropped.
    _watching: Arc<()>,
}

pub struct Document {
    /// An index into the workspace's projects.
    pub project: usize,
    /// Its path in the game.
    pub path: String,
    pub text: String,
    /// What was last published, or `None` if it has to be checked again.
    pub findings: Option<Vec<(Span, Diagnostic)>>,
}

pub struct Workspace {
    pub encoding: Encoding,
    pub folders: Vec<PathBuf>,
    pub projects: Vec<Project>,
    /// By URI.
    pub documents: BTreeMap<String, Document>,
    pub options: GameOptions,
    events: Sender<Event>,
}

/// One document, as a request sees it.
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub uri: &'a str,
    pub document: &'a Document,
    pub library: &'a Library,
    pub source: Arc<Source>,
    pub lines: Lines<'a>,
}

impl Document {
    pub fn is_program(&self) -> bool {
        let is_in_glprogs = self.path.to_ascii_lowercase().starts_with("glprogs/");
        FileRole::ArbProgram.fits(&self.path)
            || (is_in_glprogs && !FileRole::Shader.fits(&self.path))
    }
}

impl Workspace {
    pub fn new(options: GameOptions, events: Sender<Event>) -> Self {
        Self {
            encoding: Encoding::default(),
            folders: Vec::new(),
            projects: Vec::new(),
            documents: BTreeMap::new(),
            options,
            events,
        }
    }

    /// The project of a game folder, which is opened and watched from the first time that it is asked for.
    pub fn project(&mut self, root: Option<&Path>) -> anyhow::Result<usize> {
        // The folder keeps the editor's spelling, so that locations in a linked game stay in the workspace.
        let root = root.filter(|root| root.exists()).map(Path::to_owned);
        let root = root.or_else(|| idmtr::files::find_game_folder(Path::new(".")));
        let root = root.map(std::path::absolute).transpose()?;
        let real = root.as_deref().map(real_path);
        if let Some(index) = self
            .projects
            .iter()
            .position(|project| project.game.root.as_deref().map(real_path) == real)
        {
            return Ok(index);
        }
        let game = Game::locate(
            root.as_deref(),
            Locate::Exactly,
            &self.options,
            Purpose::Verdict,
        )?;
        let index = self.projects.len();
        self.projects.push(self.start(index, game, None));
        Ok(index)
    }

    fn start(&self, index: usize, game: Game, preview: Option<Preview>) -> Project {
        let watching = Arc::new(());
        let (library, events, wanted) = (
            Arc::clone(&game.library),
            self.events.clone(),
            Arc::downgrade(&watching),
        );
        std::thread::spawn(move || {
            let mut watcher = match Watcher::new(&library) {
                Ok(watcher) => watcher,
                Err(error) => return drop(super::complain(error)),
            };
            while wanted.strong_count() > 0 {
                let paths = watcher.next_paths(Duration::from_secs(5));
                if !paths.is_empty() && events.send(Event::Changed(index, paths)).is_err() {
                    return;
                }
            }
        });
        Project {
            checker: Checker::new(game.levels.clone()),
            game,
            preview,
            _watching: watching,
        }
    }

    /// Opens a project again, with the open documents in it.
    fn reopen(&mut self, index: usize) -> anyhow::Result<()> {
        let game = self.projects[index].game.reopened(&self.options)?;
        for document in self
            .documents
            .values()
            .filter(|document| document.project == index)
        {
            game.library
                .set_unsaved(&document.path, Some(document.text.clone().into_bytes()));
        }
        let preview = self.projects[index].preview.take();
        self.projects[index] = self.start(index, game, preview);
        self.invalidate(index);
        Ok(())
    }

    fn invalidate(&mut self, project: usize) {
        self.documents
            .values_mut()
            .filter(|document| document.project == project)
            .for_each(|document| document.findings = None);
    }

    /// Gives a document's text, or its absence, to the library and the preview.
    fn pass_on(&mut self, project: usize, path: &str, text: Option<String>) {
        let Project { game, preview, .. } = &mut self.projects[project];
        preview.take_if(|preview| {
            !preview.send(&EditorMessage::Text {
                path: path.to_owned(),
                text: text.clone(),
            })
        });
        let library = Arc::clone(&game.library);
        let mut declared = library.definitions_in(path);
        let changes = library.set_unsaved(path, text.map(String::into_bytes));
        // Every document can see this one's tables, guides and programs.
        let mut tables = changes.declarations_of(idmtr::dialect::DeclarationKind::Table);
        if tables.next().is_some() || !changes.assets.is_empty() || !has_extension(path, &["mtr"]) {
            return self.invalidate(project);
        }
        // Beyond that, only one that declares a name of this one's can gain or lose a `duplicate`.
        let mut others = self
            .documents
            .values_mut()
            .filter(|other| other.project == project && other.path != path)
            .peekable();
        if others.peek().is_some() {
            declared.append(&mut library.definitions_in(path));
        }
        let names: foldhash::HashSet<_> = declared.iter().map(|found| &found.name).collect();
        for other in others {
            if library
                .definitions_in(&other.path)
                .iter()
                .any(|found| names.contains(&found.name))
            {
                other.findings = None;
            }
        }
    }

    pub fn open(&mut self, uri: &str, text: &str) -> anyhow::Result<()> {
        let file = text::to_path(uri);
        let project = self.project(file.as_deref().map(root_of).as_deref())?;
        let Game { root, library, .. } = &self.projects[project].game;
        let name = uri.rsplit(['/', ':']).next().unwrap_or_default();
        let is_read = |path: &String| {
            declaration_kind_of(path, library.dialect()).is_some()
                || path.to_ascii_lowercase().starts_with("glprogs/")
        };
        // A file that lies where the engine would not read it is checked as if it lay where it would.
        let path = root
            .as_deref()
            .zip(file.as_deref())
            .and_then(|(root, file)| game_path(root, file))
            .filter(is_read)
            .unwrap_or_else(|| {
                let mut usual = DeclarationFolder::ALL
                    .iter()
                    .map(|folder| format!("{}/{name}", folder.name));
                if FileRole::ArbProgram.fits(name) {
                    format!("glprogs/{name}")
                } else {
                    usual
                        .find(is_read)
                        .unwrap_or(format!("materials/{name}.mtr"))
                }
            });
        self.pass_on(project, &path, Some(text.to_owned()));
        self.documents.insert(
            uri.to_owned(),
            Document {
                project,
                path,
                text: text.to_owned(),
                findings: None,
            },
        );
        Ok(())
    }

    pub fn change(&mut self, uri: &str, edits: &[Value]) -> anyhow::Result<()> {
        let document = self
            .documents
            .get_mut(uri)
            .context("a document that is not open was changed")?;
        let mut cursor = None;
        for (edit, new) in edits
            .iter()
            .filter_map(|edit| Some((edit, edit["text"].as_str()?)))
        {
            let lines = Lines::new(document.text.as_bytes(), self.encoding, false);
            let range = edit
                .get("range")
                .filter(|range| !range.is_null())
                .map(|range| lines.span(range).range());
            cursor = range.as_ref().map(|range| range.start + new.len());
            document
                .text
                .replace_range(range.unwrap_or(0..document.text.len()), new);
        }
        document.findings = None;
        let (project, path, text) = (
            document.project,
            document.path.clone(),
            document.text.clone(),
        );
        self.pass_on(project, &path, Some(text));
        cursor
            .into_iter()
            .for_each(|offset| super::preview::follow(self, uri, offset));
        Ok(())
    }

    pub fn close(&mut self, uri: &str) {
        if let Some(Document { project, path, .. }) = self.documents.remove(uri) {
            self.pass_on(project, &path, None);
        }
    }

    pub fn refresh(&mut self, project: usize, paths: &[PathBuf]) -> anyhow::Result<()> {
        let Project { game, checker, .. } = &mut self.projects[project];
        if !game.library.refresh(paths).is_empty() || game.library.is_concerned_by(paths) {
            *checker = Checker::new(game.levels.clone());
            self.invalidate(project);
        }
        if self.projects[project].game.is_outdated_by(paths) {
            self.reopen(project)
        } else {
            Ok(())
        }
    }

    pub fn view_of(&self, uri: &str) -> Option<View<'_>> {
        let (uri, document) = self.documents.get_key_value(uri)?;
        let library = &self.projects[document.project].game.library;
        let source = library.source(&document.path).unwrap_or_else(|| {
            Source::new(Origin::named(&document.path), document.text.as_bytes())
        });
        Some(View {
            workspace: self,
            uri,
            document,
            library,
            source,
            lines: Lines::new(document.text.as_bytes(), self.encoding, false),
        })
    }

    pub fn view(&self, params: &Value) -> anyhow::Result<View<'_>> {
        params["textDocument"]["uri"]
            .as_str()
            .and_then(|uri| self.view_of(uri))
            .context("the document is not open")
    }

    /// Spans of one file as the protocol's locations. A file in an archive has none.
    pub fn locations(
        &self,
        project: usize,
        source: &Source,
        spans: impl IntoIterator<Item = Span>,
    ) -> Vec<Value> {
        let open = self.documents.iter().find(|(_, document)| {
            document.project == project && document.path.eq_ignore_ascii_case(&source.origin().path)
        });
        let Some(uri) = open
            .map(|(uri, _)| uri.clone())
            .or_else(|| text::to_uri(source.origin().loose()?))
        else {
            return Vec::new();
        };
        let lines =
            std::cell::LazyCell::new(|| Lines::new(source.text(), self.encoding, open.is_none()));
        spans
            .into_iter()
            .map(|span| json!({ "uri": uri, "range": lines.range(span) }))
            .collect()
    }
}

impl View<'_> {
    pub fn definitions(&self) -> Vec<Definition> {
        self.library.definitions_in(&self.document.path)
    }

    /// The declaration that a cursor is in.
    pub fn definition_at(&self, offset: usize) -> Option<Definition> {
        self.definitions()
            .into_iter()
            .rfind(|found| found.declaration.span().touches(offset))
    }

    pub fn location(&self, place: &Place) -> Option<Value> {
        self.workspace
            .locations(self.document.project, &place.source, [place.span])
            .pop()
    }
}
