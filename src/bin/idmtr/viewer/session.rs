//! The open game, with the threads that work on it and what they have found out about it.

use std::collections::BTreeMap;

use foldhash::HashSet;
use idmtr::Library;
use idmtr::library::ShownTemporary;
use idmtr::scene::Scene;

use super::catalog::{Catalog, Survey};
use super::editing::Drafts;
use super::workers::{Job, LoadRequest, Relations, RelationsFinder, Workers};
use crate::args::GameOptions;
use crate::game::Game;

pub struct Session {
    pub game: Game,
    pub workers: Workers,
    pub catalog: Catalog,
    pub survey: Survey,
    pub relations: RelationsFinder,
    /// What has been edited in the window. It lies over an editor's text.
    pub drafts: Drafts,
    /// An editor's unsaved text, by game path in lower case.
    unsaved: BTreeMap<String, String>,
    shown_temporary: Option<ShownTemporary>,
    /// How many edits the loader has yet to confirm.
    unconfirmed: usize,
    /// Whether one of them is of this frame.
    is_awaiting: bool,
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
            drafts: Drafts::default(),
            unsaved: BTreeMap::new(),
            shown_temporary: None,
            unconfirmed: 0,
            is_awaiting: false,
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

    /// Reads the game afresh with these options. Unsaved text stays.
    pub fn reopen(&mut self, options: &GameOptions) -> anyhow::Result<()> {
        self.game = self.game.reopened(options)?;
        for path in self
            .unsaved
            .keys()
            .map(String::as_str)
            .chain(self.drafts.paths())
        {
            self.game.library.set_unsaved(path, self.unsaved_text(path));
        }
        self.workers.restart(&self.game);
        self.shown_temporary = None;
        self.unconfirmed = 0;
        self.requested = None;
        self.in_sight.clear();
        Ok(())
    }

    /// Lays an editor's text over a file, or with `None` goes back to the file.
    pub fn set_unsaved(&mut self, path: String, text: Option<String>) {
        let key = path.to_ascii_lowercase();
        match text {
            Some(text) => self.unsaved.insert(key.clone(), text),
            None => self.unsaved.remove(&key),
        };
        let text = self.unsaved_text(&key);
        self.workers.ask(Job::SetUnsaved { path, text });
    }

    fn unsaved_text(&self, path: &str) -> Option<Vec<u8>> {
        match self.drafts.text(path) {
            Some(draft) => Some(draft.text().to_vec()),
            None => Some(self.unsaved.get(path)?.clone().into_bytes()),
        }
    }

    /// Tells the loader of the drafts that have changed.
    pub fn publish_drafts(&mut self) {
        for path in self.drafts.take_outdated() {
            let text = self.unsaved_text(&path);
            self.workers.ask(Job::Edit { path, text });
            self.unconfirmed += 1;
            self.is_awaiting = true;
        }
    }

    /// Returns the game paths of the files that were written.
    pub fn save_drafts(&mut self) -> anyhow::Result<Vec<String>> {
        let saved = self.drafts.save()?;
        // What an editor has sent of these files is older than they are now.
        self.unsaved.retain(|path, _| !saved.contains(path));
        Ok(saved)
    }

    /// Whether something was edited since this was last asked.
    pub fn take_awaiting(&mut self) -> bool {
        std::mem::take(&mut self.is_awaiting)
    }

    /// Whether what is loaded lacks an edit.
    pub fn is_behind(&self) -> bool {
        self.unconfirmed > 0
    }

    pub fn confirm_edits(&mut self, count: usize) {
        self.unconfirmed = self.unconfirmed.saturating_sub(count);
    }

    /// Has a program draw one of its temporaries, or with `None` its result again.
    pub fn show_temporary(&mut self, shown: Option<&ShownTemporary>) {
        if shown != self.shown_temporary.as_ref() {
            self.shown_temporary = shown.cloned();
            self.workers.ask(Job::ShowTemporary(shown.cloned()));
        }
    }

    /// Tells the loader which materials of a map the picture has, if they are other ones than
    /// before.
    pub fn see(&mut self, materials: &HashSet<String>) {
        if *materials != self.in_sight {
            self.in_sight.clone_from(materials);
            self.workers.ask(Job::See(materials.clone()));
        }
    }

    /// Makes the next request load again, even if it names the same things.
    pub fn forget_request(&mut self) {
        self.requested = None;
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
