//! What the user can ask the workbench to do.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use idmtr::diagnostic::Place;
use idmtr::image::Image;
use idmtr::mesh::Shape;
use idmtr::scene::{Backdrop, Scene, Setting};

use super::state::Workbench;
use super::workers::News;
use super::{editor, settings};
use crate::args::GameOptions;
use crate::commands::render::scene_for;
use crate::game::{Game, Purpose, has_extension};

impl Workbench {
    pub fn model(&self) -> Option<&str> {
        self.scene.objects.first()?.model.as_deref()
    }

    /// Takes a new scene, but keeps the clock, the inputs of the view, and the display settings.
    fn adopt(&mut self, new: Scene) {
        let Scene {
            camera,
            second_camera,
            objects,
            lights,
            ..
        } = new;
        self.scene = Scene {
            camera,
            second_camera,
            objects,
            lights,
            ..self.scene.clone()
        };
        self.light = self.light.min(self.scene.lights.len().saturating_sub(1));
    }

    /// Shows a material. The camera and the lights stay if it is shown in the same way as the last.
    pub fn select(&mut self, name: &str) {
        let material = self.game.library.material(name);
        let (was, first) = (self.setting, self.selected.is_empty());
        (self.selected, self.browser.reveal) = (material.name.clone(), true);
        self.setting = Setting::of(&material);
        let on_model = self.material_on_model;
        match self.scene.objects.first_mut() {
            Some(object) if object.model.is_some() && on_model => {
                (object.material, object.hidden_stages) = (Some(material.name.clone()), Vec::new())
            }
            Some(object)
                if object.model.is_some()
                    && self.latest.as_ref().is_some_and(|latest| {
                        latest
                            .assets
                            .materials()
                            .any(|own| own.material.name == material.name)
                    }) => {}
            _ => {
                let (mut new, old) = (Scene::for_material(&material), &self.scene);
                let shape = |scene: &Scene| scene.objects.first().and_then(|object| object.shape);
                if !first
                    && was == self.setting
                    && was != Setting::Light
                    && shape(&new) == shape(old)
                {
                    (new.camera, new.lights) = (old.camera, old.lights.clone());
                }
                self.adopt(new);
                self.backdrop = self.setting.backdrop();
            }
        }
    }

    /// Rebuilds the scene after a save has changed what kind of material this is. The camera stays if it can.
    pub fn refit(&mut self) {
        let (camera, was) = (self.scene.camera, self.setting);
        self.select(&self.selected.clone());
        if ![was, self.setting]
            .iter()
            .any(|setting| matches!(setting, Setting::Sky | Setting::Light))
        {
            self.scene.camera = camera;
        }
    }

    pub fn reset_scene(&mut self) {
        let material = self
            .material_on_model
            .then_some(self.selected.as_str())
            .filter(|_| self.model().is_some());
        let fresh = scene_for(
            &self.game.library,
            material.or(self.model().is_none().then_some(&self.selected)),
            self.model(),
        );
        if let Ok(fresh) = fresh {
            (self.scene.camera, self.scene.lights, self.light) = (fresh.camera, fresh.lights, 0);
        }
    }

    pub fn show_model(&mut self, path: &str) -> anyhow::Result<()> {
        let library = &self.game.library;
        let scene = scene_for(
            library,
            self.material_on_model.then_some(&self.selected),
            Some(path),
        )?;
        if !self.material_on_model
            && let Some(surface) = library.model(path)?.surfaces.first()
        {
            (self.selected, self.browser.reveal) =
                (library.material(&surface.material).name.clone(), true);
        }
        (self.setting, self.backdrop) = (
            Setting::of(&library.material(&self.selected)),
            Backdrop::Floor,
        );
        self.adopt(scene);
        Ok(())
    }

    pub fn show_shape(&mut self, shape: Shape) {
        if self.model().is_some() {
            self.scene.objects.clear();
            self.select(&self.selected.clone());
        }
        if self.setting != Setting::Light {
            self.scene
                .objects
                .iter_mut()
                .take(1)
                .for_each(|object| object.shape = Some(shape));
        }
    }

    pub fn set_backdrop(&mut self, backdrop: Backdrop) {
        let bounds = self
            .model()
            .and_then(|path| self.game.library.model(path).ok())
            .map(|model| model.bounds());
        let scale = self
            .scene
            .objects
            .first()
            .and_then(|object| object.scale)
            .unwrap_or(1.0);
        let (radius, floor) = bounds.map_or(
            (45.0, -32.0),
            |idmtr::mesh::Aabb {
                 min: low,
                 max: high,
             }| {
                (
                    0.45 * low.distance(high) * scale,
                    (low.z - high.z) / 2.0 * scale,
                )
            },
        );
        self.scene.objects.truncate(usize::from(
            self.setting != Setting::Light || bounds.is_some(),
        ));
        self.scene.objects.extend(backdrop.objects(radius, floor));
        self.backdrop = backdrop;
    }

    /// Opens a game folder, an archive or a file in a game; or shows a model of this game.
    pub fn open(&mut self, context: &egui::Context, path: &Path) {
        let within = self
            .game
            .root
            .as_ref()
            .and_then(|root| crate::game::game_path(root, path));
        let is_model = has_extension(path, &idmtr::mesh::Model::EXTENSIONS);
        // `--base` and `--dialect` were meant for the game that was opened first.
        let options = if within.is_some() {
            self.game.options.clone()
        } else {
            Default::default()
        };
        let opened = Game::open(Some(path), &options, Purpose::Preview).and_then(|game| {
            let settings = std::mem::replace(&mut self.settings, settings::Store::load(None));
            let (model, fresh) = (
                game.within.clone().filter(|_| is_model),
                Self::new(context, game, None, settings),
            );
            let display = Scene {
                size: self.scene.size,
                anisotropy: self.scene.anisotropy,
                msaa: self.scene.msaa,
                ..fresh.scene.clone()
            };
            *self = Self {
                output_folder: self.output_folder.clone(),
                scene: display,
                ..fresh
            };
            model.map_or(Ok(()), |model| self.show_model(&model))
        });
        self.complain(opened);
    }

    /// Asks for a folder or a file, without holding the window up.
    pub fn open_dialog(&self, folder: bool) {
        let (mailbox, dialog) = (
            self.workers.mailbox().lasting(),
            rfd::AsyncFileDialog::new(),
        );
        let extensions: Vec<_> = ["mtr", "pk4"]
            .into_iter()
            .chain(idmtr::mesh::Model::EXTENSIONS)
            .collect();
        let picked: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> =
            if folder {
                Box::pin(dialog.set_title("Open a game folder").pick_folder())
            } else {
                Box::pin(
                    dialog
                        .add_filter("Materials, archives and models", &extensions)
                        .pick_file(),
                )
            };
        std::thread::spawn(move || {
            pollster::block_on(picked)
                .into_iter()
                .for_each(|file| mailbox.send(News::Open(file.path().to_owned())))
        });
    }

    /// Asks for the folder of a base game, without holding the window up.
    pub fn base_dialog(&self) {
        let mailbox = self.workers.mailbox().lasting();
        let picked = rfd::AsyncFileDialog::new()
            .set_title("Choose the base game")
            .pick_folder();
        std::thread::spawn(move || {
            if let Some(folder) = pollster::block_on(picked) {
                mailbox.send(News::Base(folder.path().to_owned()));
            }
        });
    }

    pub fn reload_all(&mut self) {
        self.reopen(self.game.options.clone());
    }

    /// Reads the game afresh with these options. The selection and the scene stay.
    pub fn reopen(&mut self, options: GameOptions) {
        self.notice = None;
        match self.game.reopened(&options) {
            Ok(game) => self.game = game,
            Err(error) => return self.complain(Err(error)),
        }
        for (path, text) in &self.unsaved {
            self.game
                .library
                .set_unsaved(path, Some(text.clone().into_bytes()));
        }
        self.workers.restart(&self.game);
        self.thumbnails = Default::default();
        self.requested = None;
        self.request_assets();
    }

    pub fn open_in_editor(&mut self, place: Option<Place>) {
        let opened = place
            .map(|place| place.written())
            .context("this material is not declared in any file")
            .and_then(|place| {
                let origin = place.source.origin();
                let file = origin.loose().with_context(|| match origin.archived {
                    true => format!(
                        "{origin} is in an archive; unpack it into the game folder to edit it"
                    ),
                    false => {
                        "the gallery is built in; run `idmtr new DIR` for a copy to edit".to_owned()
                    }
                })?;
                editor::open(&self.settings.values.editor, file, place.position().line)
            });
        self.complain(opened);
    }

    /// Opens the editor at the first error, or else at the material.
    pub fn edit(&mut self) {
        let error = self.alarms().first().and_then(|error| error.place.clone());
        self.open_in_editor(
            error.or_else(|| self.latest.as_ref()?.material.material.place.clone()),
        );
    }

    /// Writes a file that is named after the material, and never over another.
    fn save_new(&self, extension: &str, bytes: &[u8]) -> anyhow::Result<PathBuf> {
        let leaf: String = self
            .selected
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .chars()
            .filter(|&c| c.is_ascii_alphanumeric() || c == '_')
            .take(80)
            .collect();
        let folder = std::path::absolute(self.output_folder.join("."))?;
        let mut file = tempfile::Builder::new()
            .prefix(".idmtr")
            .make_in(&folder, |path| std::fs::File::create_new(path))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        file.write_all(bytes)?;
        for path in (1..).map(|number| folder.join(format!("{leaf}-{number:03}.{extension}"))) {
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(error) if error.error.kind() == std::io::ErrorKind::AlreadyExists => {
                    file = error.file
                }
                Err(error) => return Err(error.error.into()),
            }
        }
        anyhow::bail!("no free name was found")
    }

    pub fn save_screenshot(&mut self, picture: &Image) {
        let saved = self
            .save_new("png", &picture.to_png())
            .map(|path| self.say(format!("Saved {}", path.display())));
        self.complain(saved);
    }

    pub fn save_scene(&mut self) {
        let saved = self
            .scene
            .to_toml()
            .map_err(Into::into)
            .and_then(|text| self.save_new("toml", text.as_bytes()));
        let saved = saved.map(|path| {
            self.say(format!(
                "Saved {}; `idmtr render --scene` draws it",
                path.display()
            ))
        });
        self.complain(saved);
    }
}
