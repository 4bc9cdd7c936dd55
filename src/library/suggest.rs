//! Finds the file that a name which leads to nothing was most likely meant to name.

use std::sync::{Arc, RwLock};

use foldhash::HashMap;

use super::Library;
use super::image_set::{Content, SetMember};
use crate::diagnostic::closest;
use crate::dialect::FileRole;
use crate::files::{self, Files};
use crate::material::Usage;
use crate::sync;

/// A name in a folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Named {
    /// In lower case, and for a file without its extension.
    stem: String,
    name: String,
}

/// The files or the folders in a folder, sorted.
#[derive(Default)]
struct Names(Vec<Named>);

impl Names {
    /// Those from a stem on.
    fn starting_at(&self, stem: &str) -> &[Named] {
        let first = self.0.partition_point(|named| named.stem.as_str() < stem);
        &self.0[first..]
    }

    /// The first that has this stem and fits.
    fn exactly(&self, stem: &str, fits: impl Fn(&Named) -> bool) -> Option<&Named> {
        self.starting_at(stem)
            .iter()
            .take_while(|named| named.stem == stem)
            .find(|named| fits(named))
    }

    /// The same, or else the one that fits and that the stem most likely misspells.
    fn nearest(&self, stem: &str, fits: impl Fn(&Named) -> bool + Copy) -> Option<&Named> {
        if let Some(exact) = self.exactly(stem, fits) {
            return Some(exact);
        }
        let fitting = self.0.iter().filter(|named| fits(named));
        let likely = closest(stem, fitting.map(|named| named.stem.as_str()))?;
        self.exactly(likely, fits)
    }
}

fn is_any(_: &Named) -> bool {
    true
}

#[derive(Default)]
struct Listing {
    folders: Names,
    files: Names,
}

impl Listing {
    fn read(game: &dyn Files, folder: &str) -> Self {
        let mut listing = Self::default();
        for entry in game.list(folder) {
            let name = entry.name;
            if entry.is_folder {
                let stem = name.to_ascii_lowercase();
                listing.folders.0.push(Named { stem, name });
            } else {
                let stem = files::stem(&name).to_ascii_lowercase();
                listing.files.0.push(Named { stem, name });
            }
        }
        listing.folders.0.sort();
        listing.files.0.sort();
        listing
    }
}

/// The paths of the game's own images, by their [`files::base_name`] in lower case. `None` where
/// several share one.
type OwnImages = HashMap<String, Option<String>>;

/// What has been listed since the last refresh.
#[derive(Default)]
pub(super) struct Listings {
    folders: RwLock<HashMap<String, Arc<Listing>>>,
    images: RwLock<Option<Arc<OwnImages>>>,
}

impl Listings {
    pub fn clear(&self) {
        sync::write(&self.folders).clear();
        *sync::write(&self.images) = None;
    }
}

/// Whether a file is a picture in any format, be it one that no engine reads.
fn is_picture(named: &Named) -> bool {
    const OTHERS: [&str; 5] = ["psd", "xcf", "kra", "pdn", "pcx"];
    let Some(extension) = files::extension(&named.name) else {
        return false;
    };
    ::image::ImageFormat::from_extension(extension).is_some()
        || OTHERS.iter().any(|it| it.eq_ignore_ascii_case(extension))
}

/// The picture that a stem most likely means. One of another role is never offered, such as a
/// diffuse map for a bump stage.
fn choose_picture<'a>(names: &'a Names, stem: &str, usage: Usage) -> Option<&'a Named> {
    if let Some(exact) = names.exactly(stem, is_picture) {
        return Some(exact);
    }
    let written = SetMember::of(stem);
    let wanted = Content::for_usage(usage).or(written.map(|member| member.content));
    if let Some(wanted) = wanted {
        let set = written.map_or(stem, |member| member.set);
        for ending in wanted.endings() {
            if let Some(sibling) = names.exactly(&format!("{set}_{ending}"), is_picture) {
                return Some(sibling);
            }
        }
    }
    let has_wanted_role = |named: &Named| {
        let offered = match SetMember::of(&named.stem) {
            Some(member) => member.content,
            // An image with no ending is nearly always a set's colour.
            None if written.is_some_and(|member| member.set == named.stem) => Content::Color,
            None => return true,
        };
        wanted.is_none_or(|wanted| wanted == offered)
    };
    names.nearest(stem, |named| has_wanted_role(named) && is_picture(named))
}

impl Library {
    fn listing(&self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = sync::read(&self.listings.folders).get(folder) {
            return Arc::clone(listing);
        }
        let listing = Arc::new(Listing::read(&self.files, folder));
        let mut folders = sync::write(&self.listings.folders);
        Arc::clone(folders.entry(folder.to_owned()).or_insert(listing))
    }

    fn own_images(&self) -> Arc<OwnImages> {
        if let Some(images) = &*sync::read(&self.listings.images) {
            return Arc::clone(images);
        }
        let mut images = OwnImages::default();
        for path in self.files.own_paths() {
            if self.dialect().reads(FileRole::Image, &path) {
                images
                    .entry(files::base_name(&path).to_ascii_lowercase())
                    .and_modify(|only| *only = None)
                    .or_insert(Some(path));
            }
        }
        Arc::clone(sync::write(&self.listings.images).insert(Arc::new(images)))
    }

    /// Mends the folders of a path, and lets `choose` pick among the files in the last, given the
    /// path's own stem.
    fn suggest_in_folder(
        &self,
        path: &str,
        choose: impl for<'a> Fn(&'a Names, &str) -> Option<&'a Named>,
    ) -> Option<String> {
        let path = path.to_ascii_lowercase();
        let mut parts = path.split('/');
        let last = parts.next_back()?;
        let mut folder = String::new();
        for part in parts {
            let listing = self.listing(&folder);
            folder = files::join(&folder, &listing.folders.nearest(part, is_any)?.name);
        }
        let listing = self.listing(&folder);
        let chosen = choose(&listing.files, files::stem(last))?;
        Some(files::join(&folder, &chosen.name))
    }

    /// The path of the file that `path` most likely misspells, ignoring extensions.
    pub fn suggest_path(&self, path: &str) -> Option<String> {
        self.suggest_in_folder(path, |names, stem| names.nearest(stem, is_any))
    }

    /// The same for an image with a usage.
    pub(super) fn suggest_image(&self, name: &str, usage: Usage) -> Option<String> {
        self.suggest_in_folder(name, |names, stem| choose_picture(names, stem, usage))
    }

    /// The one image of the game's own that has this name's last part, in another folder.
    pub(super) fn image_elsewhere(&self, name: &str) -> Option<String> {
        let images = self.own_images();
        let base_name = files::base_name(name).to_ascii_lowercase();
        let path = images.get(&base_name)?.as_ref()?;
        let is_elsewhere = !files::stem(path).eq_ignore_ascii_case(files::stem(name));
        is_elsewhere.then(|| path.clone())
    }

    /// Whether there is a folder of this lower-case name directly in the game.
    pub(super) fn has_top_folder(&self, name: &str) -> bool {
        self.listing("").folders.exactly(name, is_any).is_some()
    }

    /// Whether a BFG engine has a compiled form of a model, which it needs no source for.
    pub(crate) fn has_compiled_model(&self, name: &str) -> bool {
        if !self.dialect().rules().has_containers {
            return false;
        }
        let path = files::key(files::stem(name)).unwrap_or_default();
        let path = format!("generated/rendermodels/{path}");
        let (folder, stem) = path.rsplit_once('/').unwrap_or_default();
        self.listing(folder).files.exactly(stem, is_any).is_some()
    }
}
