//! The rows that the browser lists of a catalog: a tree, or the best matches of a search.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use super::catalog::{Catalog, CatalogEntry, EntryKind};
use super::settings::Listing;

/// In a game with more materials, the groups start closed.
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
}

#[derive(Default)]
pub struct Browser {
    pub search: String,
    /// What is listed while nothing is searched for.
    pub kind: EntryKind,
    /// Set until the groups around the selected material are open, and it is scrolled into sight.
    pub reveals_selection: bool,
    /// The groups that the user has opened or closed.
    toggled: BTreeSet<String>,
    /// `None` when they have to be worked out again.
    rows: Option<Vec<Row>>,
}

fn groups_start_open(catalog: &Catalog) -> bool {
    catalog.entries.len() <= MOST_FOR_OPEN_GROUPS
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
    }

    fn is_open(&self, catalog: &Catalog, group: &str) -> bool {
        groups_start_open(catalog) != self.toggled.contains(group)
    }

    pub fn toggle(&mut self, group: &str) {
        if !self.toggled.remove(group) {
            self.toggled.insert(group.to_owned());
        }
        self.forget_rows();
    }

    /// Opens the list and the groups that an entry is in.
    pub fn open_around(&mut self, catalog: &Catalog, listing: Listing, name: &str) {
        let Some(entry) = catalog.entries.iter().find(|entry| entry.name == name) else {
            return;
        };
        if self.kind != entry.kind {
            self.kind = entry.kind;
            self.forget_rows();
        }
        for group in groups(entry, listing) {
            if !self.is_open(catalog, group) {
                self.toggle(group);
            }
        }
    }

    /// The best match first, and of equal ones the shortest.
    fn matches(&self, catalog: &Catalog) -> Vec<Row> {
        let search = self.search.replace('\\', "/");
        let pattern = Pattern::parse(&search, CaseMatching::Ignore, Normalization::Smart);
        let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
        let mut buffer = Vec::new();
        let mut ranked = Vec::new();
        for (index, entry) in catalog.entries.iter().enumerate() {
            let name = Utf32Str::new(&entry.name, &mut buffer);
            if let Some(score) = pattern.score(name, &mut matcher) {
                ranked.push((Reverse(score), entry.name.len(), index));
            }
        }
        ranked.sort_unstable();
        let row = |(_, _, index)| Row::Material {
            index,
            depth: 0,
            prefix_length: 0,
        };
        ranked.into_iter().map(row).collect()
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
                });
            }
            previous_groups = groups;
        }
        rows
    }

    /// The best matches of the search, or else the tree.
    pub fn rows(&mut self, catalog: &Catalog, listing: Listing) -> &[Row] {
        let rows = match self.rows.take() {
            Some(rows) => rows,
            None if self.search.trim().is_empty() => self.tree(catalog, listing),
            None => self.matches(catalog),
        };
        self.rows.insert(rows)
    }

    /// The material that is listed next to `selected`, or the first if that is not listed.
    pub fn neighbour(
        &mut self,
        catalog: &Catalog,
        listing: Listing,
        selected: &str,
        direction: Direction,
    ) -> Option<String> {
        let rows = self.rows(catalog, listing);
        let names: Vec<_> = rows
            .iter()
            .filter_map(|row| row.material(catalog))
            .collect();
        let position = names.iter().position(|&name| name == selected);
        let neighbour = match (position, direction) {
            (None, _) => 0,
            (Some(position), Direction::Up) => position.checked_sub(1)?,
            (Some(position), Direction::Down) => position + 1,
        };
        names.get(neighbour).map(|&name| name.to_owned())
    }
}
