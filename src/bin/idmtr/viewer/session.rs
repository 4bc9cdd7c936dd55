//! The open game, with the threads that work on it and what they have found out about it.

use std::collections::BTreeMap;

use foldhash::HashSet;
use idmtr::Library;
use idmtr::scene::Scene;

use super::catalog::{Catalog, Survey};
use super::workers::{Job, LoadRequest, Relations, RelationsFinder, Workers};
use crate::args::GameOptions;
use crate::game::Game;

pub struct Session {
    pub game: Game,
    pub workers: Workers,
    pub catalog: Catalog,
    pub survey: Survey,
    pub relations: RelationsFinder,
    /// An editor's unsaved text, by game path.
    unsaved: BTreeMap<String, String>,
    /// What the loader was last asked for.
    requested: Option<LoadRequest>,
    /// The materials of a map that the loader was last told are in sight.
    in_sight: HashSet<String>,
}

impl Session {
    pub fn new(context: &egui::Context, game: Game) -> Self {
        Self {
            workers: Workers::start(context, &game),
            game,
            catalog: Catalog::default(),
            survey: Survey::default(),
            relations: RelationsFinder::default(),
            unsaved: BTreeMap::new(),
            requested: None,
            in_sight: HashSet::default(),
        }
    }

    pub fn library(&self) -> &Library {
        &self.game.library
    }

    /// Who uses a material, a particle or a GUI, and what that uses, once this is known.
    pub fn relations_of(&mut self, name: &str) -> Option<&Relations> {
        let sender = self.workers.lasting_sender();
        self.relations.get(name, &self.game.library, &sender)
    }

    /// Reads the game afresh with these options. An editor's unsaved text stays.
    pub fn reopen(&mut self, options: &GameOptions) -> anyhow::Result<()> {
        self.game = self.game.reopened(options)?;
        for (path, text) in &self.unsaved {
            let bytes = text.clone().into_bytes();
            self.game.library.set_unsaved(path, Some(bytes));
        }
        self.workers.restart(&self.game);
        self.requested = None;
        self.in_sight.clear();
        Ok(())
    }

    /// Lays an editor's text over a file, or with `None` goes back to the file.
    pub fn set_unsaved(&mut self, path: String, text: Option<String>) {
        match &text {
            Some(text) => self.unsaved.insert(path.clone(), text.clone()),
            None => self.unsaved.remove(&path),
        };
        self.workers.ask(Job::SetUnsaved { path, text });
    }

    /// Tells the loader which materials of a map the picture has, if they are other ones than
    /// before.
    pub fn see(&mut self, materials: &HashSet<String>) {
        if *materials != self.in_sight {
            self.in_sight.clone_from(materials);
            self.workers.ask(Job::See(materials.clone()));
        }
    }

    /// Has the loader fetch a material and what a scene names, unless it was last asked for those.
    pub fn request(&mut self, material: &str, scene: &Scene) {
        if let Some(last) = &self.requested
            && last.material == material
            && last.scene.has_same_assets(scene)
        {
            return;
        }
        let request = LoadRequest {
            material: material.to_owned(),
            scene: scene.clone(),
        };
        self.workers.ask(Job::Load(Box::new(request.clone())));
        self.requested = Some(request);
    }
}
