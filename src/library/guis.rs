//! Loads a GUI with its includes, fonts, strings, tables and materials.
//!
//! Invariant: whatever it takes from the library or reads from the files goes into the record.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use glam::Vec2;
use rayon::prelude::*;

use super::assets::path_key;
use super::graph::Node;
use super::recorder::Recorder;
use super::{Library, LoadId, LoadedMaterial, Scope, supplied};
use crate::diagnostic::{Code, Diagnostic, Dictionary, Findings, Source, SubjectKind, quote};
use crate::dialect::{Dialect, FileRole};
use crate::expr::Table;
use crate::files::{self, Files};
use crate::gui::{
    self, DrawInputs, Font, FontError, Gui, GuiQuad, GuiState, MaterialUse, Strings, Timeline,
};
use crate::material::Context as _;
use crate::sync;

/// What stands in for the material of fills and borders.
const SUPPLIED_WHITE: &str = "_studio/gui_white";

/// One material of a GUI.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GuiMaterial {
    /// The material.
    pub loaded: LoadedMaterial,
    /// Whether the GUI gives it sort -2. One that is named only through the state keeps its own.
    pub has_gui_sort: bool,
}

/// What a [`LoadedGui`] holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct GuiAssets {
    /// The compiled GUI.
    pub gui: Arc<Gui>,
    /// The state that it starts in.
    pub state: GuiState,
    /// Every material that it can come to show.
    pub materials: Vec<GuiMaterial>,
    /// What is wrong with it and its materials, and what is supplied or left out.
    pub diagnostics: Vec<Diagnostic>,
    image_sizes: Vec<Option<Vec2>>,
    timeline: Mutex<Timeline>,
    id: LoadId,
}

/// A GUI with its starting state and its materials. Like a [`LoadedMaterial`], it is a shared
/// handle, and needs no library to be drawn.
#[derive(Clone, Debug)]
pub struct LoadedGui(Arc<GuiAssets>);

impl LoadedGui {
    /// What equal handles share.
    pub fn id(&self) -> LoadId {
        self.0.id
    }

    /// Appends the quads that it shows at a time, in drawing order.
    ///
    /// `hidden_windows` are indices into [`Gui::windows`]. Such a window draws nothing of its own,
    /// but its children are drawn. Times may come in any order, and playing on costs least.
    pub fn draw(&self, milliseconds: i32, hidden_windows: &[usize], quads: &mut Vec<GuiQuad>) {
        let inputs = DrawInputs {
            milliseconds,
            hidden_windows,
            image_sizes: &self.image_sizes,
        };
        gui::draw(&self.gui, &mut sync::lock(&self.timeline), inputs, quads);
    }
}

impl AsRef<LoadId> for LoadedGui {
    fn as_ref(&self) -> &LoadId {
        &self.0.id
    }
}

impl Deref for LoadedGui {
    type Target = GuiAssets;

    fn deref(&self) -> &GuiAssets {
        &self.0
    }
}

impl PartialEq for LoadedGui {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for LoadedGui {}

pub(super) fn gui_node(path: &str, state: &GuiState) -> Node {
    Node::Gui(path_key(path), state.clone())
}

/// What a GUI's text can refer to in a game.
struct GuiScope<'a> {
    library: &'a Library,
    recorder: &'a Recorder<'a>,
    declarations: Scope<'a>,
    font_names: OnceCell<Dictionary>,
}

impl gui::Context for GuiScope<'_> {
    fn dialect(&self) -> Dialect {
        self.library.dialect()
    }

    fn source(&self, path: &str) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
        files::read_source(self.recorder, path)
    }

    fn missing_file(&self, path: &str) -> Diagnostic {
        let message = format!("cannot find GUI {}", quote(path));
        let error = Diagnostic::new(Code::MissingReference, message).about(SubjectKind::Gui, path);
        match self.library.suggest_path(path) {
            Some(other) => error.fix(format!("did you mean `{other}`?"), format!("\"{other}\"")),
            None => error,
        }
    }

    fn table(&self, name: &str) -> Option<Arc<Table>> {
        self.declarations.table(name.as_bytes())
    }

    fn suggest_table(&self, name: &str) -> Option<&str> {
        self.declarations.suggest_table(name)
    }

    fn font(&self, name: &str) -> Result<Font, FontError> {
        Font::read(self.recorder, name, self.dialect())
    }

    fn suggest_font(&self, name: &str) -> Option<&str> {
        let names = self.font_names.get_or_init(|| {
            let entries = self.library.files().list("fonts/english").into_iter();
            let folders = entries.filter(|entry| entry.is_folder);
            let names = folders.map(|entry| format!("fonts/{}", entry.name.to_ascii_lowercase()));
            Dictionary::new(names.collect())
        });
        names.closest(name)
    }

    fn stand_in_font(&self) -> Option<Font> {
        if !self.library.supply_missing {
            return None;
        }
        Font::stand_in(supplied::STUDIO.trim_end_matches('/'))
    }

    fn strings(&self) -> Arc<Strings> {
        self.recorder.uses(Node::Strings);
        self.library.cached(&Node::Strings, |files, _| {
            read_strings(files, self.dialect())
        })
    }
}

fn read_strings(files: &dyn Files, dialect: Dialect) -> Strings {
    let mut names: Vec<_> = files
        .list("strings")
        .iter()
        .map(|entry| entry.name.to_ascii_lowercase())
        .collect();
    names.retain(|name| name.starts_with("english") && files::has_extension(name, "lang"));
    names.sort();
    let mut strings = Strings::default();
    for name in names {
        match files::read_source(files, &format!("strings/{name}")) {
            Ok(Some(source)) => strings.add(&source, dialect),
            Ok(None) => {}
            Err(unreadable) => strings.problems.push(*unreadable),
        }
    }
    strings
}

fn image_size(material: &GuiMaterial) -> Vec2 {
    let texture = material
        .loaded
        .stages
        .first()
        .and_then(|stage| stage.texture.as_ref());
    texture.map_or(Vec2::ONE, |texture| {
        Vec2::new(
            texture.base().width() as f32,
            texture.base().height() as f32,
        )
    })
}

fn lacks_image(material: &LoadedMaterial) -> bool {
    material
        .diagnostics
        .iter()
        .any(|it| it.code == Code::MissingImage)
}

/// A missing image is black, and most screens end with an overlay from the base game. So where a
/// stand-in shows that the base is absent, such backgrounds are left out.
fn image_sizes(materials: &[GuiMaterial], findings: &mut Findings) -> Vec<Option<Vec2>> {
    let lacks_base = materials
        .iter()
        .any(|it| it.loaded.material.name == SUPPLIED_WHITE);
    let mut sizes = Vec::new();
    for material in materials {
        if lacks_base && lacks_image(&material.loaded) {
            let message = "with no base game, backgrounds that lack an image are left out";
            findings
                .insert(Diagnostic::new(Code::NotDrawn, message).note("the game draws them black"));
            sizes.push(None);
        } else {
            sizes.push(Some(image_size(material)));
        }
    }
    sizes
}

impl Library {
    /// Loads the GUI at a game path, with the state that it starts in. It never fails: what is
    /// missing or broken is reported, and the rest is drawn.
    ///
    /// Asking again gives an equal handle, until a refresh [`affects`](super::Changes::affects) it.
    ///
    /// ```
    /// use idmtr::{Library, Options, files::Memory, gui::GuiState};
    ///
    /// let files = Memory::default();
    /// let text = "windowDef bar { rect 0, 0, time / 10, 9 backcolor 1, 0, 0, 1 }";
    /// files.insert("guis/bar.gui", text.as_bytes());
    /// let library = Library::new(files, Options::default());
    /// let mut quads = Vec::new();
    /// library.load_gui("guis/bar.gui", &GuiState::default()).draw(1600, &[], &mut quads);
    /// assert_eq!(quads[0].corners[1].x, 160.0);
    /// ```
    pub fn load_gui(&self, path: &str, state: &GuiState) -> LoadedGui {
        LoadedGui(self.cached(&gui_node(path, state), |recorder, id| {
            let gui = self.compile_gui(path, state, recorder);
            let mut findings = Findings::default();
            for finding in &gui.findings {
                findings.insert(finding.clone());
            }
            let mut materials = Vec::new();
            for used in &gui.materials {
                materials.push(self.load_gui_material(used, recorder, &mut findings));
            }
            let image_sizes = image_sizes(&materials, &mut findings);
            let diagnostics = findings.into_vec();
            if diagnostics.iter().any(Diagnostic::is_error) {
                recorder.uses(Node::Listings);
            }
            GuiAssets {
                image_sizes,
                timeline: Mutex::new(Timeline::new(&gui)),
                gui: Arc::new(gui),
                state: state.clone(),
                materials,
                diagnostics,
                id,
            }
        }))
    }

    /// Compiles the GUIs that the files at some paths are part of: each GUI that includes one, and
    /// each that none includes. Other kinds of file are passed over. Nothing is cached or loaded.
    pub fn guis_holding(&self, paths: &[String]) -> Vec<Gui> {
        let keys_of_guis = |paths: &[String]| -> BTreeSet<String> {
            let guis = paths.iter().filter(|path| FileRole::Gui.fits(path));
            guis.filter_map(|path| files::key(path)).collect()
        };
        let wanted = keys_of_guis(paths);
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut candidates = keys_of_guis(&self.paths_in("guis"));
        candidates.extend(wanted.iter().cloned());
        let mut guis: Vec<_> = candidates
            .par_iter()
            .filter(|&path| wanted.contains(path) || self.has_includes(path))
            .map(|path| self.compile_gui(path, &GuiState::default(), &Recorder::new(&self.files)))
            .collect();

        let key = |source: &Arc<Source>| source.origin().path.to_ascii_lowercase();
        // One that comes to include itself has to be reported somewhere.
        let is_circular = |gui: &Gui| gui.sources().skip(1).any(|it| key(it) == gui.path);
        let included: BTreeSet<_> = guis
            .iter()
            .flat_map(|gui| gui.sources().skip(1))
            .map(key)
            .collect();
        guis.retain(|gui| !included.contains(&gui.path) || is_circular(gui));
        guis.retain(|gui| {
            wanted.contains(&gui.path) || gui.sources().any(|it| wanted.contains(&key(it)))
        });
        guis
    }

    fn has_includes(&self, path: &str) -> bool {
        let source = files::read_source(&self.files, path).ok().flatten();
        source.is_some_and(|source| memchr::memmem::find(source.text(), b"include").is_some())
    }

    fn compile_gui(&self, path: &str, state: &GuiState, recorder: &Recorder<'_>) -> Gui {
        let index = self.index();
        let scope = GuiScope {
            library: self,
            recorder,
            declarations: Scope::new(self, &index).recording(),
            font_names: OnceCell::new(),
        };
        let gui = gui::compile(&scope, path, state);
        for lookup in scope.declarations.into_lookups() {
            recorder.uses(lookup);
        }
        gui
    }

    fn load_gui_material(
        &self,
        used: &MaterialUse,
        recorder: &Recorder<'_>,
        findings: &mut Findings,
    ) -> GuiMaterial {
        let mut loaded = self.load_part(&used.name, recorder);
        if used.name == gui::WHITE && lacks_image(&loaded) && self.supply_missing {
            loaded = self.load_part(SUPPLIED_WHITE, recorder);
            let message = format!("the game has no `{}`, so a plain one stands in", gui::WHITE);
            findings.insert(Diagnostic::new(Code::BuiltIn, message));
        }
        for finding in &loaded.diagnostics {
            findings.insert(used.placed(finding.clone(), &loaded.material));
        }
        GuiMaterial {
            loaded,
            has_gui_sort: used.has_gui_sort,
        }
    }
}
