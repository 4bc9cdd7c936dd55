//! The rows that the browser lists of a catalog: a tree, or the best matches of a search.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::catalog::{Catalog, CatalogEntry};
use super::search::{Contents, Match, Search};
use super::session::Session;
use super::settings::Listing;
use super::workers::Event;
use crate::entry::EntryKind;

/// In a list with more entries, the groups start closed.
const MOST_FOR_OPEN_GROUPS: usize = 300;

/// One line of the browser.
#[derive(Clone)]
pub enum Row {
    /// A folder or a file.
    Group {
        path: String,
        depth: usize,
        is_open: bool,
    },
    Material {
        /// An index into the catalog's entries.
        index: usize,
        depth: usize,
        /// How many bytes of the name its groups already show.
        prefix_length: usize,
        /// What a search found it by, unless that is its name.
        reason: Option<String>,
    },
}

impl Row {
    /// The name of its material, unless it is a group.
    pub fn material<'a>(&self, catalog: &'a Catalog) -> Option<&'a str> {
        match self {
            Self::Group { .. } => None,
            Self::Material { index, .. } => Some(&catalog.entries[*index].name),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// The grid that fills the window.
pub struct FullGrid {
    pub is_open: bool,
    /// The least width of a cell, in points.
    pub cell_width: f32,
    /// How many cells a line had when it was last laid out.
    pub columns: usize,
    /// The only folder that is listed.
    pub folder: Option<String>,
}

impl Default for FullGrid {
    fn default() -> Self {
        Self {
            is_open: false,
            cell_width: 136.0,
            columns: 1,
            folder: None,
        }
    }
}

/// A folder that has entries directly in it.
pub struct Folder {
    pub path: String,
    pub count: usize,
}

/// What materials hold. It is read on a thread of its own, and only while something is searched
/// for.
#[derive(Default)]
struct KnownContents {
    contents: Contents,
    is_current: bool,
    is_being_read: bool,
}

#[derive(Default)]
pub struct Browser {
    pub full_grid: FullGrid,
    /// The model or the skin that has been chosen, until a material is.
    pub chosen: Option<String>,
    pub search: String,
    /// What is listed while nothing is searched for.
    pub kind: EntryKind,
    /// Set until the groups around the selected material are open, and it is scrolled into sight.
    pub reveals_selection: bool,
    /// The groups that the user has opened or closed.
    toggled: HashSet<(EntryKind, String)>,
    known: KnownContents,
    /// `None` when they have to be worked out again.
    folders: Option<Vec<Folder>>,
    /// `None` when they have to be worked out again.
    rows: Option<Vec<Row>>,
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The paths of the groups that a material is in, the outermost first.
fn groups(entry: &CatalogEntry, listing: Listing) -> Vec<&str> {
    match listing {
        Listing::ByName => {
            let slashes = entry.name.match_indices('/');
            slashes.map(|(end, _)| &entry.name[..end]).collect()
        }
        Listing::ByFile => vec![&entry.file],
        Listing::Grid => Vec::new(),
    }
}

impl Browser {
    /// The id of the search field.
    pub fn search_id() -> egui::Id {
        egui::Id::unique("search")
    }

    /// Has the rows worked out again, after the catalog, the listing or the search has changed.
    pub fn forget_rows(&mut self) {
        self.rows = None;
        self.folders = None;
    }

    /// Takes note that the game's files have changed.
    pub fn expire(&mut self) {
        self.known.is_current = false;
        self.forget_rows();
    }

    pub fn accept_contents(&mut self, contents: Contents) {
        self.known.contents = contents;
        self.known.is_being_read = false;
        self.forget_rows();
    }

    /// Whether a search may yet find more.
    pub fn is_searching(&self) -> bool {
        self.known.is_being_read
    }

    /// The entry that is marked while this material is selected.
    pub fn marked<'a>(&'a self, material: &'a str) -> &'a str {
        self.chosen.as_deref().unwrap_or(material)
    }

    pub fn toggle_full_grid(&mut self) {
        self.full_grid.is_open ^= true;
        self.full_grid.folder = None;
        self.reveals_selection = true;
        self.forget_rows();
    }

    /// Lists all of another kind.
    pub fn list_kind(&mut self, kind: EntryKind) {
        self.kind = kind;
        self.full_grid.folder = None;
        self.forget_rows();
    }

    fn is_open(&self, catalog: &Catalog, group: &str) -> bool {
        let starts_open = catalog.count(self.kind) <= MOST_FOR_OPEN_GROUPS;
        starts_open != self.toggled.contains(&(self.kind, group.to_owned()))
    }

    pub fn toggle(&mut self, group: &str) {
        let key = (self.kind, group.to_owned());
        if !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
        self.forget_rows();
    }

    /// Opens the list and the groups that an entry is in.
    pub fn open_around(&mut self, catalog: &Catalog, listing: Listing, name: &str) {
        let Some(entry) = catalog.entries.iter().find(|entry| entry.name == name) else {
            return;
        };
        if self.kind != entry.kind {
            self.list_kind(entry.kind);
        }
        for group in groups(entry, listing) {
            if !self.is_open(catalog, group) {
                self.toggle(group);
            }
        }
    }

    fn matches(&mut self, session: &Session) -> Vec<Row> {
        if !self.known.is_current && !self.known.is_being_read {
            self.known.is_current = true;
            self.known.is_being_read = true;
            let library = Arc::clone(&session.game.library);
            let sender = session.workers.lasting_sender();
            std::thread::spawn(move || sender.send(Event::Contents(Contents::of(&library))));
        }
        let search = Search {
            catalog: &session.catalog,
            survey: &session.survey,
            contents: &self.known.contents,
        };
        let row = |Match { index, reason }| Row::Material {
            index,
            depth: 0,
            prefix_length: 0,
            reason,
        };
        let found = search.run(self.search.trim(), self.kind);
        found.into_iter().map(row).collect()
    }

    fn tree(&self, catalog: &Catalog, listing: Listing) -> Vec<Row> {
        let mut entries: Vec<_> = catalog.entries.iter().enumerate().collect();
        entries.retain(|(_, entry)| entry.kind == self.kind);
        if listing == Listing::ByFile {
            entries.sort_by_key(|(_, entry)| &entry.file);
        }
        let mut rows = Vec::new();
        let mut previous_groups = Vec::new();
        for (index, entry) in entries {
            let groups = groups(entry, listing);
            let mut is_visible = true;
            for (depth, path) in groups.iter().enumerate() {
                let is_open = self.is_open(catalog, path);
                if previous_groups.get(depth) != Some(path) {
                    rows.push(Row::Group {
                        path: (*path).to_owned(),
                        depth,
                        is_open,
                    });
                }
                if !is_open {
                    is_visible = false;
                    break;
                }
            }
            if is_visible {
                let prefix_length = match (listing, groups.last()) {
                    (Listing::ByName, Some(folder)) => folder.len() + "/".len(),
                    _ => 0,
                };
                rows.push(Row::Material {
                    index,
                    depth: groups.len(),
                    prefix_length,
                    reason: None,
                });
            }
            previous_groups = groups;
        }
        rows
    }

    fn all_rows(&mut self, session: &Session, listing: Listing) -> Vec<Row> {
        if self.search.trim().is_empty() {
            self.tree(&session.catalog, listing)
        } else {
            self.matches(session)
        }
    }

    /// The best matches of the search, or else the tree. The full grid has no groups, but has a
    /// folder.
    pub fn rows(&mut self, session: &Session, listing: Listing) -> &[Row] {
        let rows = match self.rows.take() {
            Some(rows) => rows,
            None if self.full_grid.is_open => {
                let mut rows = self.all_rows(session, Listing::Grid);
                if let Some(folder) = &self.full_grid.folder {
                    rows.retain(|row| {
                        row.material(&session.catalog).map(folder_of) == Some(folder)
                    });
                }
                rows
            }
            None => self.all_rows(session, listing),
        };
        self.rows.insert(rows)
    }

    /// The folders of all that the full grid could list.
    pub fn folders(&mut self, session: &Session) -> &[Folder] {
        let folders = self.folders.take().unwrap_or_else(|| {
            let mut counts = BTreeMap::<_, usize>::new();
            for row in self.all_rows(session, Listing::Grid) {
                if let Some(name) = row.material(&session.catalog) {
                    *counts.entry(folder_of(name).to_owned()).or_default() += 1;
                }
            }
            let folder = |(path, count)| Folder { path, count };
            counts.into_iter().map(folder).collect()
        });
        self.folders.insert(folders)
    }

    /// The entry that is listed next to `selected`, or the first if that is not listed.
    pub fn neighbour(
        &mut self,
        session: &Session,
        listing: Listing,
        selected: &str,
        direction: Direction,
    ) -> Option<String> {
        let line = if self.full_grid.is_open {
            self.full_grid.columns
        } else {
            1
        };
        let rows = self.rows(session, listing);
        let names: Vec<_> = rows
            .iter()
            .filter_map(|row| row.material(&session.catalog))
            .collect();
        let position = names.iter().position(|&name| name == selected);
        let neighbour = match (position, direction) {
            (None, _) => 0,
            (Some(position), Direction::Up) => position.checked_sub(line)?,
            (Some(position), Direction::Down) => position + line,
            (Some(position), Direction::Left) => position.checked_sub(1)?,
            (Some(position), Direction::Right) => position + 1,
        };
        names.get(neighbour).map(|&name| name.to_owned())
    }
}
