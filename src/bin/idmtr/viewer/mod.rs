//! `idmtr view`: the live window.
//!
//! The [`Workbench`] is plain state in a few parts. Each panel is given the parts that it shows,
//! and asks for anything wider with an [`Action`](action::Action). The threads in `workers` do
//! everything slow. Only `window` knows about the display and the GPU, so tests drive the rest
//! without either.

mod action;
mod browser;
mod catalog;
mod dialogs;
mod editing;
mod editor;
mod first_material;
mod fly;
mod follow;
mod installations;
mod lamps;
mod listed;
mod map_view;
mod maps;
mod orbit;
mod panels;
mod preview;
mod problem_list;
mod save;
mod scene_files;
mod search;
mod session;
mod settings;
mod subject;
#[cfg(test)]
mod tests;
mod theme;
mod ui_state;
mod window;
mod workbench;
mod workers;

use std::path::{Path, PathBuf};

use idmtr::dialect::FileRole;
use idmtr::scene::{Exhibit, ExhibitKind};

pub use follow::EditorMessage;
use installations::Places;
use panels::Welcome;
use settings::SettingsFile;
use workbench::Workbench;

use crate::args::{GameOptions, InputArgs};
use crate::game::{Game, Purpose};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A game folder, a .pk4, a scene file, or a .mtr, .prt, .gui or .map in a game [default: the
    /// game folder you stand in, else the gallery]
    path: Option<PathBuf>,
    /// The material, particle, GUI, map or scene file to show first
    material: Option<String>,
    /// Show a model, by its path in the game
    #[arg(long, value_name = "PATH")]
    model: Option<String>,
    /// Apply a skin
    #[arg(long, value_name = "NAME")]
    skin: Option<String>,
    /// Start with the clock stopped
    #[arg(long)]
    paused: bool,
    /// Follow an editor's cursor and unsaved text, as the language server sends them
    #[arg(long, hide = true)]
    follow_stdin: bool,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    options: GameOptions,
}

impl Args {
    /// The game that we stand in and a material or a map of it, if that is what the only argument
    /// names, as in `idmtr view gallery/lava`.
    fn material_of_current_game(&self) -> Option<(Game, &str)> {
        let path = self.path.as_ref()?;
        if self.material.is_some() || path.exists() {
            return None;
        }
        let name = path.to_str()?;
        if FileRole::Map.fits(name) {
            let game = Game::open(None, &self.options, Purpose::Preview).ok()?;
            return Some((game, name));
        }
        if path.extension().is_some() && ExhibitKind::of(name) == ExhibitKind::Material {
            return None;
        }
        let game = Game::open(None, &self.options, Purpose::Preview).ok()?;
        match Exhibit::named(&game.library, name) {
            Exhibit::Material(material) if material.place.is_none() => return None,
            _ => game.ensure_exhibit(name).ok()?,
        }
        Some((game, name))
    }

    /// The scene file that either argument names, if one does.
    fn scene_file(&self) -> Option<&Path> {
        let second = self.material.as_deref().map(Path::new);
        let mut paths = second.into_iter().chain(self.path.as_deref());
        paths.find(|path| scene_files::is_scene_file(path))
    }

    /// The game to open. A scene file that lies in none is shown in the one that we stand in.
    fn game_path(&self) -> Option<PathBuf> {
        match &self.path {
            Some(path) if scene_files::is_scene_file(path) => scene_files::game_around(path),
            path => path.clone(),
        }
    }

    /// Whether the user has not said what to show.
    fn names_nothing(&self) -> bool {
        self.path.is_none() && self.material.is_none() && self.model.is_none() && !self.follow_stdin
    }

    /// Opens the game and starts loading the first picture.
    fn workbench(
        &self,
        context: &egui::Context,
        settings: SettingsFile,
    ) -> anyhow::Result<Workbench> {
        let scene_file = self.scene_file().map(scene_files::read).transpose()?;
        let (game, material) = match self.material_of_current_game() {
            Some((game, name)) => (game, Some(name)),
            None => {
                let game =
                    Game::open(self.game_path().as_deref(), &self.options, Purpose::Preview)?;
                match scene_file {
                    Some(_) => (game, Some("_default")),
                    None => (game, self.material.as_deref()),
                }
            }
        };
        game.announce();
        let named_model = game.named_file(FileRole::Model).map(str::to_owned);
        let mut bench = Workbench::new(context, game, material, settings)?;
        if let Some(model) = self.model.as_ref().or(named_model.as_ref()) {
            bench.preview.material_on_model = self.material.is_some();
            bench.show_model(model)?;
        }

        bench.preview.clock.is_playing = !self.paused;
        if let Some(file) = scene_file {
            bench.open_scene(file)?;
        }

        let scene = &mut bench.preview.scene;
        if let Some(object) = scene.objects.first_mut()
            && self.skin.is_some()
        {
            object.skin.clone_from(&self.skin);
        }
        self.inputs.apply_to(scene, Some(&bench.subject.material));

        if self.names_nothing() && bench.session.game.root.is_none() {
            bench.ui.welcome = Some(Welcome::new(Places::of_this_machine));
        }
        bench.request_assets();
        if self.follow_stdin {
            follow::listen(bench.session.workers.lasting_sender());
        }
        Ok(bench)
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = SettingsFile::load_usual();
    let size = settings.values.window;
    // The game opens while the window and the device do.
    let opening = std::thread::spawn(move || args.workbench(&egui::Context::default(), settings));
    window::run(size, opening)
}
