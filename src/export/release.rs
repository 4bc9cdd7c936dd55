//! Chooses the files of a mod's release, and compares the packed release with the mod.
//!
//! Invariant: each file of the mod is either in the release, or listed as left out.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::diagnostic::{Code, Diagnostic, Origin, Severity, quote};
use crate::dialect::DeclarationKind;
use crate::files::{self, File, Files, WorkingFile};
use crate::library::Library;
use crate::limits;

/// A file that goes into a release.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReleaseFile {
    /// Its game path, as it is stored.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
}

/// Why something is not in a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LeftOut {
    /// It is a working file.
    Working(WorkingFile),
    /// It holds idmtr's settings, or is a release itself.
    Own,
    /// The author has asked for that.
    Excluded,
    /// Nothing names it.
    Unused,
    /// The game takes another file, whose path differs only in case.
    OtherCase,
    /// The game reads no archive within an archive, so its files are packed in its place.
    Archive,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Working(kind) => kind.name(),
            Self::Own => "idmtr's settings and earlier releases",
            Self::Excluded => "excluded by idmtr.toml",
            Self::Unused => "unused",
            Self::OtherCase => "hidden by a name that differs only in case",
            Self::Archive => "archives, whose files are packed in their place",
        })
    }
}

/// What of a mod goes into its archive.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Release {
    /// Sorted by path, ignoring case.
    pub files: Vec<ReleaseFile>,
    /// By path. That of a whole folder ends in `/`.
    pub left_out: BTreeMap<String, LeftOut>,
    /// What its players may run into.
    pub warnings: Vec<Diagnostic>,
}

fn warning(origin: &Origin, message: String) -> Diagnostic {
    Diagnostic::new(Code::ReleaseRisk, message).at(origin.clone().place())
}

/// Goes through a mod's folders.
struct Gathering<'a> {
    own: &'a dyn Files,
    library: &'a Library,
    choose: &'a dyn Fn(&str) -> Option<LeftOut>,
    release: Release,
    archives: Vec<Origin>,
    archives_drawn_on: HashSet<Option<std::path::PathBuf>>,
}

impl Gathering<'_> {
    fn reason_against(&self, path: &str) -> Option<LeftOut> {
        // The engine reads every file of declarations, whatever it is called.
        let working =
            WorkingFile::of(path).filter(|_| self.library.definitions_in(path).is_empty());
        (self.choose)(path).or(working.map(LeftOut::Working))
    }

    fn add_folder(&mut self, folder: &str, depth: usize) {
        let mut entries = self.own.list(folder);
        entries.sort();
        for entry in entries {
            let path = files::join(folder, &entry.name);
            if !entry.is_folder {
                self.add_file(path);
            } else if let Some(reason) = self.reason_against(&format!("{path}/")) {
                self.release.left_out.insert(path + "/", reason);
            } else if depth < limits::FOLDER_DEPTH {
                self.add_folder(&path, depth + 1);
            } else {
                let message = format!("{} lies more than {depth} folders deep", quote(&path));
                self.release
                    .warnings
                    .push(Diagnostic::new(Code::OverLimit, message));
            }
        }
    }

    fn add_file(&mut self, path: String) {
        if let Some(reason) = self.reason_against(&path) {
            self.release.left_out.insert(path, reason);
            return;
        }
        let mut copies = self.own.read_all(&path.to_ascii_lowercase(), 0).into_iter();
        let Some(File { origin, size, .. }) = copies.next() else {
            if files::clean(&path).is_none() {
                let message = format!(
                    "{} is left out, since the game refuses its path",
                    quote(&path)
                );
                self.release
                    .warnings
                    .push(warning(&Origin::named(path), message));
            } else {
                // Packing it will say why it cannot be read.
                self.release.files.push(ReleaseFile { path, size: 0 });
            }
            return;
        };
        for other in copies.filter(|other| !other.origin.archived) {
            let hidden = other.origin.path.clone();
            let message = format!(
                "{} and {} differ only in case",
                quote(&origin.path),
                quote(&hidden)
            );
            let note = "to the game they are one name, so only the first is packed";
            self.release
                .warnings
                .push(warning(&other.origin, message).note(note));
            self.release.left_out.insert(hidden, LeftOut::OtherCase);
        }
        let is_container = self
            .library
            .dialect()
            .reads(crate::dialect::FileRole::Container, &path);
        if is_container || (!path.contains('/') && files::has_extension(&path, "pk4")) {
            self.release.left_out.insert(path, LeftOut::Archive);
            self.archives.push(origin);
            return;
        }
        if origin.archived {
            self.archives_drawn_on.insert(origin.disk.clone());
        }
        self.warn_of(&origin);
        let path = origin.path;
        self.release.files.push(ReleaseFile { path, size });
    }

    fn warn_of(&mut self, origin: &Origin) {
        let key = origin.path.to_ascii_lowercase();
        let proc = format!("{}.proc", files::stem(&origin.path));
        let lacks_proc =
            || !files::exists(self.library.files(), &proc) || self.reason_against(&proc).is_some();
        if files::is_within(&key, "maps") && key.ends_with(".map") && lacks_proc() {
            let message = format!(
                "the release has no {}, so players cannot load the map",
                quote(&proc)
            );
            let hint = "run `dmap` in the game's console";
            self.release
                .warnings
                .push(warning(origin, message).hint(hint));
        }
        if matches!(key.as_str(), "addon.conf" | "binary.conf") {
            let message = format!(
                "with {}, the game does not always search the archive",
                quote(&key)
            );
            self.release.warnings.push(warning(origin, message));
        }
    }
}

impl Release {
    /// Lists a mod's files. `own` has those alone, and `library` has them over any base. `choose`
    /// may leave out more, by the game path of a file, or of a folder with a `/` at its end.
    pub fn gather(
        own: &dyn Files,
        library: &Library,
        choose: &dyn Fn(&str) -> Option<LeftOut>,
    ) -> Self {
        let mut gathering = Gathering {
            own,
            library,
            choose,
            release: Self::default(),
            archives: Vec::new(),
            archives_drawn_on: HashSet::default(),
        };
        gathering.add_folder("", 0);
        let mut release = gathering.release;
        for archive in gathering.archives {
            if !gathering.archives_drawn_on.contains(&archive.disk) {
                let message = format!("nothing of {} is in the release", quote(&archive.path));
                let hint = "if it holds the mod's code or an add-on, ship it beside the release";
                release.warnings.push(warning(&archive, message).hint(hint));
            }
        }
        release
            .files
            .sort_by_cached_key(|file| file.path.to_ascii_lowercase());
        release
    }

    /// How the game differs with the packed release in place of the mod. Each of the two is given
    /// as its library and its findings.
    pub fn differences(&self, folder: Checked<'_>, archive: Checked<'_>) -> Vec<String> {
        let packed: HashSet<_> = self
            .files
            .iter()
            .map(|it| it.path.to_ascii_lowercase())
            .collect();
        let before = folder.comparable_findings(&packed);
        let after = archive.comparable_findings(&packed);
        let only_in = |one: &BTreeMap<String, &Diagnostic>, other: &BTreeMap<_, _>, what: &str| {
            let alone = one.iter().filter(|(key, _)| !other.contains_key(*key));
            alone
                .map(|(_, finding)| format!("only the {what} has {}", one_line(finding)))
                .collect::<Vec<_>>()
        };
        let mut differences = only_in(&after, &before, "archive");
        differences.extend(only_in(&before, &after, "folder"));

        for &kind in DeclarationKind::ALL {
            let mut names = folder.library.names(kind);
            names.extend(archive.library.names(kind));
            names.sort_unstable();
            names.dedup();
            for name in names {
                let place = |game: Checked<'_>| {
                    let found = game.library.definition(kind, &name)?;
                    Some(found.source.at(found.declaration.span()))
                };
                let (before, after) = (place(folder), place(archive));
                if before.as_ref().map(|it| it.text()) != after.as_ref().map(|it| it.text()) {
                    differences.push(format!("the {kind} {} is not the same", quote(&name)));
                }
            }
        }
        differences
    }
}

/// A finding with its game path, since the archive has only a temporary name.
fn one_line(finding: &Diagnostic) -> String {
    let place = finding.place.as_ref();
    let place = place.map(|it| format!(" at {}:{}", it.source.origin().path, it.position().line));
    format!(
        "{}{}: {}",
        finding.code,
        place.unwrap_or_default(),
        finding.message
    )
}

/// A game, and what [`Checker::check`](crate::check::Checker::check) has found in its own files.
#[derive(Clone, Copy, Debug)]
pub struct Checked<'a> {
    /// The game.
    pub library: &'a Library,
    /// Its findings.
    pub findings: &'a [Diagnostic],
}

impl<'a> Checked<'a> {
    /// The findings in files that are packed, but for those about how files are stored. Each is
    /// under a key that does not depend on that either.
    fn comparable_findings(self, packed: &HashSet<String>) -> BTreeMap<String, &'a Diagnostic> {
        let mut comparable = BTreeMap::new();
        for finding in self.findings {
            let is_about_storage = matches!(
                finding.code,
                Code::CapitalFolder | Code::HiddenFile | Code::UnreadFile | Code::UncompiledMap
            );
            if let Some(place) = &finding.place
                && let path = place.source.origin().path.to_ascii_lowercase()
                && packed.contains(&path)
                && finding.code.severity() != Severity::Note
                && !is_about_storage
            {
                let subject = finding
                    .subject
                    .as_ref()
                    .map(|it| it.name.to_ascii_lowercase());
                let key = format!("{path} {:?} {} {subject:?}", place.position(), finding.code);
                comparable.insert(key, finding);
            }
        }
        comparable
    }
}
