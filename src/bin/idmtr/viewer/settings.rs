//! What the window remembers, in the user's configuration folder.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listing {
    #[default]
    ByName,
    ByFile,
    Grid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SideTab {
    #[default]
    Stages,
    Images,
    Scene,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BottomTab {
    #[default]
    Source,
    Shader,
    Problems,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    /// The window's size in points.
    pub window: [f32; 2],
    /// The widths of the left and right panels, and the height of the bottom one.
    pub panels: [f32; 3],
    pub listing: Listing,
    pub side_tab: SideTab,
    pub bottom_tab: BottomTab,
    pub follow_edits: bool,
    /// The command that opens a file, with `{file}` and `{line}` among its words.
    pub editor: Vec<String>,
    pub recent: Vec<PathBuf>,
    /// Keys of another version, which are written back as they are.
    #[serde(flatten)]
    others: toml::Table,
}

impl Default for Settings {
    fn default() -> Self {
        let (listing, side_tab, bottom_tab, editor, recent, others) = Default::default();
        Self {
            version: VERSION,
            window: [1280.0, 720.0],
            panels: [250.0, 330.0, 180.0],
            listing,
            side_tab,
            bottom_tab,
            follow_edits: true,
            editor,
            recent,
            others,
        }
    }
}

/// The settings, and the file that they came from.
pub struct Store {
    pub values: Settings,
    saved: Settings,
    /// `None` if they must not be written.
    path: Option<PathBuf>,
    /// Why the file was not used.
    pub damage: Option<String>,
}

impl Store {
    pub fn usual_path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("idmtr").join("settings.toml"))
    }

    /// Reads the file. One that is damaged is reported, and is then never written.
    pub fn load(path: Option<PathBuf>) -> Self {
        let read = |path: &Path| -> anyhow::Result<Settings> {
            let values: Settings = crate::config::parse_toml(&crate::config::read_text(path)?)?;
            anyhow::ensure!(
                values
                    .window
                    .iter()
                    .chain(&values.panels)
                    .all(|size| (0.0..=20_000.0).contains(size)),
                "a size is out of range"
            );
            Ok(values)
        };
        let (values, damage) = match path
            .as_deref()
            .filter(|path| path.exists())
            .map(|path| (path, read(path)))
        {
            Some((path, Err(error))) => (
                Settings::default(),
                Some(format!(
                    "{} is damaged ({error}). It is kept as it is; repair or delete it to have settings remembered.",
                    path.display()
                )),
            ),
            other => (
                other
                    .and_then(|(_, values)| values.ok())
                    .unwrap_or_default(),
                None,
            ),
        };
        Self {
            saved: values.clone(),
            values,
            path: path.filter(|_| damage.is_none()),
            damage,
        }
    }

    pub fn remember(&mut self, game: &Path) {
        let game = dunce::canonicalize(game).unwrap_or_else(|_| game.to_owned());
        // TOML cannot hold a path that is not Unicode.
        if game.to_str().is_some() {
            self.values.recent.retain(|known| *known != game);
            self.values.recent.insert(0, game);
            self.values.recent.truncate(10);
        }
    }

    /// Writes the settings if they have changed, unless the file has been damaged in the meantime.
    pub fn save(&mut self) -> anyhow::Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.values != self.saved) else {
            return Ok(());
        };
        let before = std::mem::replace(&mut self.saved, self.values.clone());
        let on_disk = Self::load(Some(path.clone()));
        if let Some(damage) = on_disk.damage {
            anyhow::bail!(damage);
        }
        // Another window may have added to the recent games, so ours go on top of those in the file.
        let mut merged = on_disk;
        let opened = self
            .values
            .recent
            .iter()
            .take_while(|game| before.recent.first() != Some(game));
        for game in opened.collect::<Vec<_>>().into_iter().rev() {
            merged.remember(game);
        }
        let values = Settings {
            recent: merged.values.recent,
            ..self.values.clone()
        };
        let text = if path.exists() {
            crate::config::read_text(path)?
        } else {
            toml::to_string(&values)?
        };
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        Ok(idmtr::files::write_whole(
            path,
            with_changes(&text, &before, &values)?.as_bytes(),
        )?)
    }
}

/// A settings file with the keys set that differ between `before` and `now`. Its comments and all else stay.
fn with_changes(text: &str, before: &Settings, now: &Settings) -> anyhow::Result<String> {
    let mut document: toml_edit::DocumentMut = text.parse()?;
    let before = toml::Table::try_from(before)?;
    for (key, value) in toml::Table::try_from(now)? {
        if before.get(&key) != Some(&value) {
            let mut new: toml_edit::Value = value.to_string().parse()?;
            if let Some(old) = document.get(&key).and_then(toml_edit::Item::as_value) {
                *new.decor_mut() = old.decor().clone();
            }
            document[&key] = new.into();
        }
    }
    Ok(document.to_string())
}
