//! The values that a map or the game gives a GUI.

use std::collections::BTreeMap;

/// Names, in any case, and their text. A name that is missing has empty text.
///
/// ```
/// let state = idmtr::gui::GuiState::from_iter([("gui_parm1", "Door 7")]);
/// assert_eq!(state.get("GUI_PARM1"), "Door 7");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GuiState(BTreeMap<String, String>);

impl GuiState {
    /// The text of a name.
    pub fn get(&self, name: &str) -> &str {
        self.0
            .get(&name.to_ascii_lowercase())
            .map_or("", String::as_str)
    }

    /// Gives a name its text. Fonts have Latin-1, and any other character shows as `?`.
    pub fn set(&mut self, name: impl Into<String>, text: impl Into<String>) {
        let name = name.into().to_ascii_lowercase();
        let text = text.into();
        if text.is_empty() {
            self.0.remove(&name);
        } else {
            self.0.insert(name, text);
        }
    }

    /// The names that have text, in lower case and sorted, each with its text.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
    }
}

impl<N: Into<String>, T: Into<String>> FromIterator<(N, T)> for GuiState {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(pairs: I) -> Self {
        let mut state = Self::default();
        for (name, text) in pairs {
            state.set(name, text);
        }
        state
    }
}
