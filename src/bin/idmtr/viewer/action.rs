//! What the user can ask for, from a panel, a key or a dialog, and how the workbench does it.

use std::path::PathBuf;

use idmtr::Diagnostic;
use idmtr::diagnostic::Place;

use idmtr::image::Image;
use idmtr::map::Geometry;
use idmtr::mesh::Shape;
use idmtr::scene::Backdrop;

use super::browser::{Browser, Direction};
use super::catalog::entry_around;
use super::editing::EditAction;
use super::installations::Places;
use super::map_view::Picked;
use super::panels::Welcome;
use super::settings::SideTab;
use super::workbench::Workbench;
use super::{dialogs, editor, save};
use crate::args::GameOptions;
use crate::commands::new;

#[derive(Clone)]
pub enum Action {
    /// Shows a material or opens a map, and has the browser scroll to it.
    Select(String),
    /// Shows the material, particle or GUI that a finding is about.
    SelectCause(Box<Diagnostic>),
    /// Shows a material that is in sight in the browser, which stays as it is.
    SelectListed(String),
    /// Shows the material next to the selected one in the browser.
    SelectNeighbour(Direction),
    FocusSearch,
    /// Fills the window with thumbnails, or goes back to the picture.
    ToggleFullGrid,
    InspectImage(String),

    ShowShape(Shape),
    ShowModel(String),
    SetBackdrop(Backdrop),
    ResetScene,
    TogglePins,
    ToggleOrbit,
    /// Keeps the selected material for the next ones to stand beside, or lets it go.
    ToggleNeighbour,
    TogglePlaying,
    StepFrames(i32),
    Rewind,
    ToggleSplit,
    ToggleBroken,
    ToggleFrobbed,

    /// Selects the material of something in the map.
    Pick(Box<Picked>),
    /// Flies to the next place where the map uses what is selected.
    ShowInMap,
    SetGeometry(Geometry),
    ToggleLamp,
    /// Leaves the map or the scene file for the studio.
    CloseMap,

    ChooseFile,
    ChooseGame,
    ChooseBase,
    ChooseNewMod,
    /// Shows the first screen.
    Welcome,
    /// Writes a mod into this folder as `idmtr new` does, and opens it.
    NewMod(PathBuf),
    OpenGallery,
    Open(PathBuf),
    SetBase(PathBuf),
    Reopen(GameOptions),
    /// Reads all files again.
    Reload,

    /// Opens the user's editor at the first error, or else at the subject.
    EditSubject,
    Edit(Option<Place>),
    Editing(EditAction),
    /// Saves the edits, or the scene if nothing was ever edited.
    Save,
    SaveScene,
    SaveScreenshot,
    ToggleShortcuts,
    Quit,
}

impl Workbench {
    /// Carries an action out. If that fails, a banner says why.
    pub fn apply(&mut self, context: &egui::Context, action: Action) {
        if !self.asks_before(&action)
            && let Err(error) = self.try_apply(context, action)
        {
            self.ui.show_error(&error);
        }
    }

    fn try_apply(&mut self, context: &egui::Context, action: Action) -> anyhow::Result<()> {
        let library = self.session.library();
        let workers = &self.session.workers;
        match action {
            Action::Select(name) => self.choose(&name)?,
            Action::SelectCause(finding) => {
                if let Some(name) = entry_around(library, &finding).or(finding.material) {
                    self.choose(&name)?;
                }
            }
            Action::SelectListed(name) => {
                self.choose(&name)?;
                self.ui.browser.reveals_selection = false;
            }
            Action::SelectNeighbour(direction) => self.select_neighbour(direction)?,
            Action::FocusSearch => {
                context.memory_mut(|memory| memory.request_focus(Browser::search_id()));
            }
            Action::ToggleFullGrid => self.ui.browser.toggle_full_grid(),
            Action::InspectImage(name) => {
                self.ui.inspector.image = name;
                self.settings.values.side_tab = SideTab::Images;
            }

            Action::ShowShape(shape) => {
                self.close_map();
                let library = self.session.library();
                self.preview
                    .show_shape(library, shape, &self.subject.material);
            }
            Action::ShowModel(path) => self.show_model(&path)?,
            Action::SetBackdrop(backdrop) => self.preview.set_backdrop(library, backdrop),
            Action::ResetScene => self.preview.reset(library, &self.subject.material),
            Action::TogglePins => self.preview.staging.toggle_pins(),
            Action::ToggleOrbit => self.preview.toggle_orbit(),
            Action::ToggleNeighbour => self.preview.toggle_neighbour(),
            Action::TogglePlaying => self.preview.clock.is_playing ^= true,
            Action::StepFrames(frames) => self.preview.step(frames),
            Action::Rewind => self.preview.scene.time = 0.0,
            Action::ToggleSplit => self.preview.toggle_split(),
            Action::ToggleBroken => self.subject.draws_broken ^= true,
            Action::ToggleFrobbed => self.preview.set_frobbed(!self.preview.is_frobbed()),

            Action::Pick(picked) => self.pick(*picked),
            Action::ShowInMap => self.show_in_map()?,
            Action::SetGeometry(geometry) => self.preview.scene.map_geometry = geometry,
            Action::ToggleLamp => self.preview.toggle_lamp(library),
            Action::CloseMap => self.close_map(),

            Action::ChooseFile => dialogs::choose_file(workers.lasting_sender()),
            Action::ChooseGame => dialogs::choose_game(workers.lasting_sender()),
            Action::ChooseBase => dialogs::choose_base(workers.lasting_sender()),
            Action::ChooseNewMod => dialogs::choose_new_mod(workers.lasting_sender()),
            Action::Welcome => self.ui.welcome = Some(Welcome::new(Places::of_this_machine)),
            Action::NewMod(folder) => {
                new::create(&new::Args::for_folder(&folder))?;
                self.apply(context, Action::Open(folder));
            }
            Action::OpenGallery => self.open_gallery(context)?,
            Action::Open(path) => self.open(context, &path)?,
            Action::SetBase(base) => self.reopen(&GameOptions {
                base: vec![base],
                no_base: false,
                ..self.session.game.options.clone()
            })?,
            Action::Reopen(options) => self.reopen(&options)?,
            Action::Reload => self.reopen(&self.session.game.options.clone())?,

            Action::EditSubject => self.edit_subject()?,
            Action::Edit(place) => self.open_editor(place.as_ref())?,
            Action::Editing(action) => self.edit(context, action)?,
            Action::Save if self.session.drafts.has_been_used() => {
                self.edit(context, EditAction::Save)?;
            }
            Action::Save | Action::SaveScene => self.save_scene()?,
            Action::SaveScreenshot => self.wants_screenshot = true,
            Action::ToggleShortcuts => self.ui.shows_shortcuts ^= true,
            Action::Quit => context.send_viewport_cmd(egui::ViewportCommand::Close),
        }
        Ok(())
    }

    fn edit_subject(&self) -> anyhow::Result<()> {
        let errors = self.subject.errors();
        let first_error = errors.first().and_then(|error| error.place.as_ref());
        let place = first_error.or(self.subject.place());
        self.open_editor(place)
    }

    fn open_editor(&self, place: Option<&Place>) -> anyhow::Result<()> {
        let window = self.session.workers.lasting_sender();
        editor::open(&self.settings.values.editor, place, window)
    }

    /// What a saved scene or screenshot is named after.
    fn picture_name(&self) -> &str {
        let map = self.preview.scene.map.as_ref();
        map.unwrap_or(&self.subject.material)
    }

    fn save_scene(&mut self) -> anyhow::Result<()> {
        let text = self.preview.scene.to_toml()?;
        let path = save::under_new_name(self.picture_name(), "toml", text.as_bytes())?;
        let path = path.display();
        self.ui
            .show_status(format!("Saved {path}; `idmtr render --scene` draws it"));
        Ok(())
    }

    pub fn save_screenshot(&mut self, picture: &Image) -> anyhow::Result<()> {
        let path = save::under_new_name(self.picture_name(), "png", &picture.to_png())?;
        self.ui.show_status(format!("Saved {}", path.display()));
        Ok(())
    }
}
