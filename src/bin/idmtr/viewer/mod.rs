//! `idmtr view`: the live window.
//!
//! [`Workbench`] is plain state, the panels draw it and change it, and the threads in `workers` do everything
//! slow. Only `window` knows about winit and the GPU, so tests drive the rest without either.

mod actions;
mod blit;
mod catalog;
mod editor;
mod follow;
mod orbit;
mod panels;
mod settings;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod window;
mod workers;

use std::path::PathBuf;

pub use follow::Cue;
use state::Workbench;

use crate::args::{GameOptions, InputArgs};
use crate::game::{Game, Purpose};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A game folder, a .pk4, or a .mtr in a game [default: the game folder you stand in, else the gallery]
    path: Option<PathBuf>,
    /// The material to show first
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
    /// Opens the game and starts loading the first picture.
    fn workbench(
        self,
        context: &egui::Context,
        settings: settings::Store,
    ) -> anyhow::Result<Workbench> {
        // `idmtr view gallery/lava` names a material of the game that we stand in.
        let is_material = |path: &PathBuf| {
            self.material.is_none() && !path.exists() && path.extension().is_none()
        };
        let here = self.path.clone().filter(is_material).and_then(|name| {
            Some((
                Game::open(None, &self.options, Purpose::Preview).ok()?,
                name.to_str()?.to_owned(),
            ))
        });
        let (game, material) = match here.filter(|(game, name)| {
            game.library
                .definition(idmtr::syntax::DeclarationKind::Material, name)
                .is_some()
        }) {
            Some((game, name)) => (game, Some(name)),
            None => (
                Game::open(self.path.as_deref(), &self.options, Purpose::Preview)?,
                self.material.clone(),
            ),
        };
        let named_model = game
            .within
            .clone()
            .filter(|path| idmtr::dialect::FileRole::Model.fits(path));
        let mut bench = Workbench::new(context, game.announced(), material, settings);
        if let Some(model) = self.model.as_ref().or(named_model.as_ref()) {
            bench.material_on_model = self.material.is_some();
            bench.show_model(model)?;
        }
        bench
            .scene
            .objects
            .iter_mut()
            .take(1)
            .for_each(|object| object.skin.clone_from(&self.skin));
        let inputs = self.inputs.inputs();
        (bench.scene.time, bench.scene.sound, bench.scene.globals) =
            (inputs.time.into(), inputs.sound, inputs.globals.to_vec());
        self.inputs
            .parms
            .iter()
            .for_each(|&(index, value)| bench.scene.set_parm(Some(&bench.selected), index, value));
        bench.clock.playing = !self.paused;
        bench.request_assets();
        if self.follow_stdin {
            follow::listen(bench.workers.mailbox().lasting());
        }
        Ok(bench)
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let context = egui::Context::default();
    theme::install(&context);
    let (settings, for_bench) = (
        settings::Store::load(settings::Store::usual_path()),
        context.clone(),
    );
    let size = settings.values.window;
    // The game opens while the window and the device do.
    window::run(
        context,
        size,
        std::thread::spawn(move || args.workbench(&for_bench, settings)),
    )
}
