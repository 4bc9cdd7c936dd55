//! How the workbench shows an entry of the browser, of whatever kind.

use super::browser::Direction;
use super::workbench::Workbench;
use crate::entry::{EntryKind, SkinWearer, name_in_game, skin_entry};

impl Workbench {
    pub(super) fn choose(&mut self, name: &str) -> anyhow::Result<()> {
        let kind = EntryKind::of(name);
        match kind {
            EntryKind::Map => return self.open_map(name),
            EntryKind::Exhibit(_) => self.select(name),
            EntryKind::Model => self.show_model(name)?,
            EntryKind::Skin => self.show_skin(name_in_game(name))?,
        }
        self.ui.browser.chosen =
            Some(name.to_owned()).filter(|_| !matches!(kind, EntryKind::Exhibit(_)));
        self.ui.browser.reveals_selection = true;
        Ok(())
    }

    /// Puts a skin on the model in the picture if it is made for that, or names no model at all.
    fn show_skin(&mut self, skin: &str) -> anyhow::Result<()> {
        let shown = self.preview.model();
        let own = shown.map_or(&[][..], |model| self.session.catalog.skins_of(model));
        if !own.iter().any(|own| own == skin) {
            match SkinWearer::of(self.session.library(), skin) {
                SkinWearer::Model(path) => self.show_model(&path)?,
                SkinWearer::Material(_) if shown.is_some() => {}
                SkinWearer::Material(name) => {
                    self.select(&name);
                    let entry = skin_entry(skin);
                    self.ui.show_status(format!(
                        "{entry} names no model, so this is its first material"
                    ));
                    return Ok(());
                }
            }
        }
        if let Some(object) = self.preview.scene.objects.first_mut() {
            object.skin = Some(skin.to_owned());
        }
        Ok(())
    }

    pub(super) fn select_neighbour(&mut self, direction: Direction) -> anyhow::Result<()> {
        let browser = &mut self.ui.browser;
        let current = match &self.preview.map {
            Some(map) if browser.kind == EntryKind::Map => map.file.clone(),
            _ => browser.marked(&self.subject.material).to_owned(),
        };
        let listing = self.settings.values.listing;
        let Some(name) = browser.neighbour(&self.session, listing, &current, direction) else {
            return Ok(());
        };
        // A model that cannot be read must not stop the keys at its row.
        if EntryKind::of(&name) == EntryKind::Model {
            browser.chosen = Some(name.clone());
        }
        self.choose(&name)
    }
}
