//! Finds the file that a name which leads to nothing was most likely meant to name.

use std::sync::{Arc, RwLock};

use super::Library;
use crate::diagnostic::closest;
use crate::dialect::FileRole;
use crate::files::{self, Files};
use crate::material::Usage;
use crate::sync;

/// A name in a folder.
struct Named {
    /// In lower case, and for a file without its extension.
    stem: String,
    name: String,
}

/// A folder's entries, each list sorted by stem.
#[derive(Default)]
struct Listing {
    folders: Vec<Named>,
    files: Vec<Named>,
}

/// The game's own images by the start of their file's name, up to its first dot. `None` where several share one.
type ImagesByLeaf = foldhash::HashMap<String, Option<String>>;

/// The folders that have been listed since the last refresh.
#[derive(Default)]
pub(super) struct Listings {
    folders: RwLock<foldhash::HashMap<String, Arc<Listing>>>,
    images: RwLock<Option<Arc<ImagesByLeaf>>>,
}

fn leaf(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

impl Listings {
    pub fn clear(&self) {
        sync::write(&self.folders).clear();
        *sync::write(&self.images) = None;
    }

    fn of(&self, game: &dyn Files, folder: &str) -> Arc<Listing> {
        if let Some(listing) = sync::read(&self.folders).get(folder) {
            return Arc::clone(listing);
        }
        let mut listing = Listing::default();
        for entry in game.list(folder) {
            if entry.is_folder {
                listing.folders.push(Named {
                    stem: entry.name.to_ascii_lowercase(),
                    name: entry.name,
                });
            } else {
                listing.files.push(Named {
                    stem: files::stem(&entry.name).to_ascii_lowercase(),
                    name: entry.name,
                });
            }
        }
        for names in [&mut listing.folders, &mut listing.files] {
            names.sort_by(|a, b| (&a.stem, &a.name).cmp(&(&b.stem, &b.name)));
        }
        Arc::clone(
            sync::write(&self.folders)
                .entry(folder.to_owned())
                .or_insert(Arc::new(listing)),
        )
    }
}

/// The names whose stem starts like this.
fn starting_with<'a>(names: &'a [Named], start: &'a str) -> impl Iterator<Item = &'a Named> {
    let first = names.partition_point(|named| named.stem.as_str() < start);
    names[first..]
        .iter()
        .take_while(move |named| named.stem.starts_with(start))
}

fn exactly<'a>(names: &'a [Named], stem: &str, fits: impl Fn(&Named) -> bool) -> Option<&'a Named> {
    let first = names.partition_point(|named| named.stem.as_str() < stem);
    names[first..]
        .iter()
        .take_while(|named| named.stem == stem)
        .find(|named| fits(named))
}

fn nearest<'a>(
    names: &'a [Named],
    stem: &str,
    fits: impl Fn(&Named) -> bool + Copy,
) -> Option<&'a Named> {
    exactly(names, stem, fits).or_else(|| {
        let stems = names
            .iter()
            .filter(|named| fits(named))
            .map(|named| named.stem.as_str());
        exactly(names, closest(stem, stems)?, fits)
    })
}

/// What an image holds, by the ending that authors give its name.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Color,
    Normals,
    Highlights,
    Height,
    Editor,
}

const ENDINGS: [(Content, &[&str]); 5] = [
    (
        Content::Color,
        &["_d", "_diffuse", "_dif", "_diff", "_col", "_color"],
    ),
    (
        Content::Normals,
        &["_local", "_n", "_normal", "_nm", "_norm", "_nrm"],
    ),
    (Content::Highlights, &["_s", "_spec", "_specular"]),
    (Content::Height, &["_h", "_height", "_bmp"]),
    (Content::Editor, &["_ed", "_editor"]),
];

impl Content {
    /// What a stem's ending says, and the stem without it.
    fn of(stem: &str) -> Option<(Self, &str)> {
        let (set, _) = stem.rsplit_once('_')?;
        let (content, _) = ENDINGS
            .iter()
            .find(|(_, endings)| endings.contains(&&stem[set.len()..]))?;
        Some((*content, set))
    }

    fn for_usage(usage: Usage) -> Option<Self> {
        match usage {
            Usage::Diffuse => Some(Self::Color),
            Usage::Bump => Some(Self::Normals),
            Usage::Specular => Some(Self::Highlights),
            Usage::Default | Usage::High => None,
        }
    }

    fn endings(self) -> impl Iterator<Item = &'static str> {
        ENDINGS
            .iter()
            .filter(move |(content, _)| *content == self)
            .flat_map(|(_, endings)| endings.iter().copied())
    }
}

/// Whether a file is a picture in any format, be it one that no engine reads.
fn is_picture(named: &Named) -> bool {
    const OTHERS: [&str; 5] = ["psd", "xcf", "kra", "pdn", "pcx"];
    files::extension(&named.name).is_some_and(|extension| {
        ::image::ImageFormat::from_extension(extension).is_some()
            || OTHERS
                .iter()
                .any(|other| other.eq_ignore_ascii_case(extension))
    })
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

impl Library {
    /// Mends the folders of a path, and lets `choose` pick among the files in the last, given the path's own stem.
    fn suggest_in_folder(
        &self,
        path: &str,
        choose: impl for<'a> Fn(&'a [Named], &str) -> Option<&'a Named>,
    ) -> Option<String> {
        let path = path.to_ascii_lowercase();
        let mut parts = path.split('/');
        let leaf = parts.next_back()?;
        let mut folder = String::new();
        for part in parts {
            let listing = self.listings.of(&self.files, &folder);
            folder = join(&folder, &nearest(&listing.folders, part, |_| true)?.name);
        }
        let listing = self.listings.of(&self.files, &folder);
        Some(join(
            &folder,
            &choose(&listing.files, files::stem(leaf))?.name,
        ))
    }

    /// The path of the file that `path` most likely misspells, ignoring extensions.
    pub fn suggest_path(&self, path: &str) -> Option<String> {
        self.suggest_in_folder(path, |names, stem| nearest(names, stem, |_| true))
    }

    /// The same for an image. A picture of another role is never offered, such as a diffuse map for a bump stage.
    pub(super) fn suggest_image(&self, name: &str, usage: Usage) -> Option<String> {
        self.suggest_in_folder(name, |names, stem| {
            let written = Content::of(stem);
            let wanted = Content::for_usage(usage).or(written.map(|(content, _)| content));
            let in_same_set = || {
                let set = written.map_or(stem, |(_, set)| set);
                wanted?
                    .endings()
                    .find_map(|ending| exactly(names, &format!("{set}{ending}"), is_picture))
            };
            let suits = |named: &Named| {
                let offered = Content::of(&named.stem).map(|(content, _)| content);
                let is_other_role = wanted.is_some() && offered.is_some() && offered != wanted;
                // An image with no ending is nearly always a set's colour.
                let is_plain_color =
                    offered.is_none() && written.is_some_and(|(_, set)| set == named.stem);
                !is_other_role
                    && (!is_plain_color || wanted == Some(Content::Color))
                    && is_picture(named)
            };
            exactly(names, stem, is_picture)
                .or_else(in_same_set)
                .or_else(|| nearest(names, stem, suits))
        })
    }

    /// The one image of the game's own that has this name's last part, in whatever folder.
    pub(super) fn image_elsewhere(&self, name: &str) -> Option<String> {
        let known = sync::read(&self.listings.images).clone();
        let images = known.unwrap_or_else(|| {
            let mut images = foldhash::HashMap::default();
            for path in self
                .files
                .own_paths()
                .into_iter()
                .filter(|path| self.dialect().reads(FileRole::Image, path))
            {
                images
                    .entry(leaf(&path))
                    .and_modify(|only| *only = None)
                    .or_insert(Some(path));
            }
            Arc::clone(sync::write(&self.listings.images).insert(Arc::new(images)))
        });
        images
            .get(&leaf(name))?
            .clone()
            .filter(|path| !files::stem(path).eq_ignore_ascii_case(files::stem(name)))
    }

    /// Whether there is a folder of this lower-case name directly in the game.
    pub(super) fn has_top_folder(&self, name: &str) -> bool {
        exactly(&self.listings.of(&self.files, "").folders, name, |_| true).is_some()
    }

    /// Whether a folder holds a file whose name starts like this, in lower case.
    pub(super) fn has_file_starting(&self, folder: &str, start: &str) -> bool {
        starting_with(&self.listings.of(&self.files, folder).files, start)
            .next()
            .is_some()
    }
}
