//! What the workbench does with a map. A map is a backdrop that lasts: it stays, with its camera,
//! whatever is selected.

use anyhow::Context;
use idmtr::diagnostic::printable;
use idmtr::map::Geometry;
use idmtr::scene::{Exhibit, LevelPicker};

use super::fly;
use super::map_view::Picked;
use super::workbench::Workbench;

impl Workbench {
    /// Opens a map at the player's start. The path may be that of its `.proc`.
    pub fn open_map(&mut self, path: &str) -> anyhow::Result<()> {
        let game = &self.session.game;
        let level = game.level(path, Geometry::Compiled)?;
        self.preview.open_map(&game.library, level);
        Ok(())
    }

    /// Goes back to the scene that suits what is selected.
    pub fn close_map(&mut self) {
        let library = self.session.library();
        let exhibit = Exhibit::named(library, &self.subject.material);
        self.preview.close_map(library, &exhibit);
    }

    pub fn pick(&mut self, picked: Picked) {
        self.select(&picked.exhibit);
        if let Some(map) = &mut self.preview.map {
            map.picked = Some(picked);
        }
    }

    /// Selects what is in the middle of the map's picture, if anything is.
    pub fn pick_ahead(&mut self) {
        if let Some(map) = &self.preview.map
            && let Some(camera) = &self.preview.scene.camera
            && let Some(hit) =
                LevelPicker::new(map.level(), self.session.library()).pick(fly::ray_ahead(camera))
        {
            self.pick(Picked::new(map.level(), hit.part));
        }
    }

    /// Flies to the next place that uses what is selected.
    pub fn show_in_map(&mut self) -> anyhow::Result<()> {
        let map = self.preview.map.as_mut();
        let map = map.context("no map is open; choose one under Maps in the browser")?;
        let selected = &self.subject.material;
        match map.next_stop(selected, self.session.library()) {
            Some(camera) => self.preview.scene.camera = Some(camera),
            None => {
                let text = format!("The map does not use {}", printable(selected));
                self.ui.show_status(text);
            }
        }
        Ok(())
    }
}
