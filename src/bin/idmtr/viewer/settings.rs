//! What the window remembers, in the user's configuration folder.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::{parse_toml, read_text};

const VERSION: u32 = 1;
const MOST_RECENT_GAMES: usize = 10;
/// A larger size, in points, can only be damage.
const LARGEST_SIZE: f32 = 20_000.0;

/// A size in points. It is stored as a list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 2]", into = "[f32; 2]")]
pub struct WindowSize {
    pub width: f32,
    pub height: f32,
}

impl From<[f32; 2]> for WindowSize {
    fn from([width, height]: [f32; 2]) -> Self {
        Self { width, height }
    }
}

impl From<WindowSize> for [f32; 2] {
    fn from(size: WindowSize) -> Self {
        [size.width, size.height]
    }
}

/// The widths of the left and right panels, and the height of the bottom one, in points. They are
/// stored as a list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
pub struct PanelSizes {
    pub left: f32,
    pub right: f32,
    pub bottom: f32,
}

impl From<[f32; 3]> for PanelSizes {
    fn from([left, right, bottom]: [f32; 3]) -> Self {
        Self {
            left,
            right,
            bottom,
        }
    }
}

impl From<PanelSizes> for [f32; 3] {
    fn from(sizes: PanelSizes) -> Self {
        [sizes.left, sizes.right, sizes.bottom]
    }
}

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
    Uses,
    Problems,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    /// The size that the window has while it is not maximised.
    pub window: WindowSize,
    pub maximized: bool,
    pub panels: PanelSizes,
    pub listing: Listing,
    pub side_tab: SideTab,
    pub bottom_tab: BottomTab,
    pub follow_edits: bool,
    /// The command that opens a file, with `{file}` and `{line}` among its words.
    pub editor: Vec<String>,
    /// The games that were opened, the latest first.
    pub recent: Vec<PathBuf>,
    /// Keys of another version, which are written back as they are.
    #[serde(flatten)]
    others: toml::Table,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            window: WindowSize {
                width: 1280.0,
                height: 720.0,
            },
            maximized: false,
            panels: PanelSizes {
                left: 250.0,
                right: 330.0,
                bottom: 220.0,
            },
            listing: Listing::default(),
            side_tab: SideTab::default(),
            bottom_tab: BottomTab::default(),
            follow_edits: true,
            editor: Vec::new(),
            recent: Vec::new(),
            others: toml::Table::new(),
        }
    }
}

impl Settings {
    fn parse(text: &str) -> anyhow::Result<Self> {
        let settings: Self = parse_toml(text)?;
        let window = <[f32; 2]>::from(settings.window);
        let panels = <[f32; 3]>::from(settings.panels);
        let mut sizes = window.iter().chain(&panels);
        anyhow::ensure!(
            sizes.all(|size| (0.0..=LARGEST_SIZE).contains(size)),
            "a size is out of range"
        );
        Ok(settings)
    }

    /// What a file holds, or the defaults if there is none. The error is a message for the user.
    fn read(path: &Path) -> anyhow::Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let settings = read_text(path).and_then(|text| Self::parse(&text));
        settings.map_err(|error| {
            anyhow::anyhow!(
                "{} is damaged ({error}). It is kept as it is; repair or delete it to have \
                 settings remembered.",
                path.display()
            )
        })
    }

    /// Puts a game at the top of the recent ones.
    pub fn remember(&mut self, game: &Path) {
        let game = dunce::canonicalize(game).unwrap_or_else(|_| game.to_owned());
        // TOML cannot hold a path that is not Unicode.
        if game.to_str().is_some() {
            self.recent.retain(|known| *known != game);
            self.recent.insert(0, game);
            self.recent.truncate(MOST_RECENT_GAMES);
        }
    }
}

/// The settings, and the file that they came from. The default one is never written.
#[derive(Default)]
pub struct SettingsFile {
    pub values: Settings,
    /// Why the file was not used.
    pub damage: Option<String>,
    /// The values as they were last read or written.
    saved: Settings,
    /// `None` if they must not be written.
    path: Option<PathBuf>,
}

impl SettingsFile {
    /// Reads the file in the user's configuration folder.
    pub fn load_usual() -> Self {
        match dirs::config_dir() {
            Some(folder) => Self::load(&folder.join("idmtr").join("settings.toml")),
            None => Self::default(),
        }
    }

    /// Reads a file. One that is damaged is reported, and is then never written.
    pub fn load(path: &Path) -> Self {
        match Settings::read(path) {
            Ok(values) => Self {
                saved: values.clone(),
                values,
                damage: None,
                path: Some(path.to_owned()),
            },
            Err(damage) => Self {
                damage: Some(damage.to_string()),
                ..Self::default()
            },
        }
    }

    /// Whether there is nothing to write.
    pub fn is_saved(&self) -> bool {
        self.path.is_none() || self.values == self.saved
    }

    /// Writes the settings if they have changed, unless the file has been damaged in the meantime.
    pub fn save(&mut self) -> anyhow::Result<()> {
        let Some(path) = &self.path else {
            return Ok(());
        };
        if self.values == self.saved {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.saved, self.values.clone());

        // Another window may have added to the recent games, so ours go on top of the file's.
        let mut on_disk = Settings::read(path)?;
        let recent = self.values.recent.iter();
        let opened_since: Vec<_> = recent
            .take_while(|game| before.recent.first() != Some(game))
            .collect();
        for game in opened_since.into_iter().rev() {
            on_disk.remember(game);
        }
        let merged = Settings {
            recent: on_disk.recent,
            ..self.values.clone()
        };

        let text = if path.exists() {
            read_text(path)?
        } else {
            toml::to_string(&merged)?
        };
        let text = with_changes(&text, &before, &merged)?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        Ok(idmtr::files::write_whole(path, text.as_bytes())?)
    }
}

/// A settings file with the keys set that differ between `before` and `now`. Its comments and all
/// else stay.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_of_the_first_format_is_read() {
        let text = "version = 1\nwindow = [1000.0, 600.0]\npanels = [200.0, 300.0, 150.0]\n\
                    listing = \"by_file\"\nside_tab = \"images\"\nbottom_tab = \"problems\"\n\
                    follow_edits = false\neditor = [\"code\", \"{file}\"]\nrecent = [\"/games/one\"]\n";
        let settings = Settings::parse(text).unwrap();
        assert_eq!(
            (settings.window.width, settings.window.height),
            (1000.0, 600.0)
        );
        assert_eq!(settings.panels, PanelSizes::from([200.0, 300.0, 150.0]));
        assert_eq!(settings.listing, Listing::ByFile);
        assert_eq!(settings.side_tab, SideTab::Images);
        assert_eq!(settings.bottom_tab, BottomTab::Problems);
        assert!(!settings.follow_edits);
        assert_eq!(settings.editor, ["code", "{file}"]);
        assert_eq!(settings.recent, [Path::new("/games/one")]);
    }

    #[test]
    fn settings_keep_their_comments_and_another_windows_games() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "# mine\nfollow_edits = true # why\n").unwrap();
        let mut first = SettingsFile::load(&path);
        let mut second = SettingsFile::load(&path);
        first.values.remember(Path::new("/games/one"));
        second.values.remember(Path::new("/games/two"));
        first.save().unwrap();
        second.save().unwrap();
        first.values.follow_edits = false;
        first.save().unwrap();

        let text = std::fs::read_to_string(&path).unwrap();
        assert!(
            text.starts_with("# mine\nfollow_edits = false # why\n"),
            "{text}"
        );
        let recent = SettingsFile::load(&path).values.recent;
        assert_eq!(recent, [Path::new("/games/two"), Path::new("/games/one")]);
    }
}
