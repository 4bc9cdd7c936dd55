//! A survey of the whole game, and the rows that the browser shows of it.

use std::collections::BTreeSet;

use foldhash::HashMap;
use idmtr::check::Checker;
use idmtr::diagnostic::Severity;
use idmtr::mesh::Model;
use idmtr::syntax::DeclarationKind;
use idmtr::{Diagnostic, Library};
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};

use super::settings::Listing;
use crate::game::has_extension;

pub struct Item {
    pub name: String,
    pub file: String,
}

/// What a game declares.
#[derive(Default)]
pub struct Catalog {
    /// Sorted by name.
    pub materials: Vec<Item>,
    pub skins: Vec<String>,
}

impl Catalog {
    pub fn of(library: &Library) -> Self {
        let item = |name: String| {
            Some(Item {
                file: library
                    .definition(DeclarationKind::Material, &name)?
                    .source
                    .origin()
                    .path
                    .clone(),
                name,
            })
        };
        Self {
            materials: library
                .names(DeclarationKind::Material)
                .into_iter()
                .filter_map(item)
                .collect(),
            skins: library.names(DeclarationKind::Skin),
        }
    }
}

/// What is wrong with a game, and the models that it has. Both take longer to find.
#[derive(Default)]
pub struct Survey {
    /// Errors first.
    pub problems: Vec<Diagnostic>,
    /// The worst finding of each material.
    pub badges: HashMap<String, Severity>,
    pub models: Vec<String>,
    /// Whether the game has been surveyed yet.
    pub is_done: bool,
}

impl Survey {
    pub fn of(library: &Library, checker: &Checker) -> Self {
        let mut problems =
            idmtr::check::gather_uses(checker.check(library, |origin| origin.layer == 0));
        problems.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let mut badges = HashMap::default();
        for finding in &problems {
            for material in finding.materials() {
                badges
                    .entry(material.to_owned())
                    .or_insert(finding.severity);
            }
        }
        let mut models = library.paths_in("models");
        models.retain(|path| has_extension(path, &Model::EXTENSIONS));
        Self {
            problems,
            badges,
            models,
            is_done: true,
        }
    }
}

/// One line of the browser.
#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// A folder or a file, by its whole path, and whether it is open.
    Group {
        path: String,
        depth: usize,
        open: bool,
    },
    /// An index into the catalog, and how many bytes of the name its groups already show.
    Material {
        index: usize,
        depth: usize,
        skip: usize,
    },
}

/// The browser's state.
#[derive(Default)]
pub struct Browser {
    pub search: String,
    /// The groups that differ from the default, which is open in a small game and closed in a large one.
    pub toggled: BTreeSet<String>,
    /// `None` when they have to be worked out again.
    pub rows: Option<Vec<Row>>,
    /// Whether to open the groups around the selected material, and scroll to it.
    pub reveal: bool,
}

fn opens_by_default(catalog: &Catalog) -> bool {
    catalog.materials.len() <= 300
}

/// The paths of the groups that a material is in, the outermost first.
fn groups(item: &Item, listing: Listing) -> Vec<&str> {
    match listing {
        Listing::ByName => item
            .name
            .match_indices('/')
            .map(|(end, _)| &item.name[..end])
            .collect(),
        Listing::ByFile => vec![&item.file],
        Listing::Grid => Vec::new(),
    }
}

impl Browser {
    pub fn open_around(&mut self, catalog: &Catalog, listing: Listing, name: &str) {
        for path in catalog
            .materials
            .iter()
            .filter(|item| item.name == name)
            .flat_map(|item| groups(item, listing))
        {
            if if opens_by_default(catalog) {
                self.toggled.remove(path)
            } else {
                self.toggled.insert(path.to_owned())
            } {
                self.rows = None;
            }
        }
    }

    fn found(&self, catalog: &Catalog) -> Vec<Row> {
        let pattern = Pattern::parse(
            &self.search.replace('\\', "/"),
            CaseMatching::Ignore,
            Normalization::Smart,
        );
        let (mut matcher, mut buffer) = (
            nucleo_matcher::Matcher::new(nucleo_matcher::Config::DEFAULT.match_paths()),
            Vec::new(),
        );
        let score = |(index, item): (usize, &Item)| {
            Some((
                std::cmp::Reverse(pattern.score(
                    nucleo_matcher::Utf32Str::new(&item.name, &mut buffer),
                    &mut matcher,
                )?),
                item.name.len(),
                index,
            ))
        };
        let mut scored: Vec<_> = catalog
            .materials
            .iter()
            .enumerate()
            .filter_map(score)
            .collect();
        scored.sort_unstable();
        scored
            .into_iter()
            .map(|(.., index)| Row::Material {
                index,
                depth: 0,
                skip: 0,
            })
            .collect()
    }

    fn tree(&self, catalog: &Catalog, listing: Listing) -> Vec<Row> {
        let mut order: Vec<_> = catalog.materials.iter().enumerate().collect();
        if listing == Listing::ByFile {
            order.sort_by_key(|(_, item)| &item.file);
        }
        let is_open = |path: &str| opens_by_default(catalog) != self.toggled.contains(path);
        let (mut rows, mut before) = (Vec::new(), Vec::new());
        for (index, item) in order {
            let paths = groups(item, listing);
            let visible = paths.iter().take_while(|path| is_open(path)).count();
            let new = paths
                .iter()
                .enumerate()
                .take(visible + 1)
                .filter(|&(depth, path)| before.get(depth) != Some(path));
            rows.extend(new.map(|(depth, path)| Row::Group {
                path: (*path).to_owned(),
                depth,
                open: is_open(path),
            }));
            let skip = paths
                .last()
                .filter(|_| listing == Listing::ByName)
                .map_or(0, |path| path.len() + 1);
            rows.extend((visible == paths.len()).then_some(Row::Material {
                index,
                depth: paths.len(),
                skip,
            }));
            before = paths;
        }
        rows
    }

    /// The best matches of the search, or else the tree.
    pub fn rows(&mut self, catalog: &Catalog, listing: Listing) -> &[Row] {
        let rows = self.rows.take().unwrap_or_else(|| {
            if self.search.trim().is_empty() {
                self.tree(catalog, listing)
            } else {
                self.found(catalog)
            }
        });
        self.rows.insert(rows)
    }
}
