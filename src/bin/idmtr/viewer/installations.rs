//! Finds the games that are installed on this machine. It may wait for slow drives.
//!
//! Invariant: only the folders directly in the usual places are looked at, so no disk is searched.

use std::path::{Path, PathBuf};

use idmtr::files::{self, real_path};
use idmtr::limits;

/// A folder's name holds one of these, in lower case and without its spaces and marks. Its contents
/// alone do not tell: later engines have a `base` too, and others have `materials`.
const NAMES: [&str; 6] = ["doom3", "dhewm3", "rbdoom", "quake4", "prey", "darkmod"];

/// Where Steam is below the home folder: installed plainly, by Flatpak and by Snap, and on macOS.
const STEAM_IN_HOME: [&str; 5] = [
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
    "Library/Application Support/Steam",
];

const SHELVES_IN_HOME: [&str; 8] = [
    "",
    "Games",
    "games",
    "Games/Heroic",
    "GOG Games",
    ".local/share",
    ".var/app/org.dhewm3.Dhewm3/data",
    "Library/Application Support",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Installation {
    pub folder: PathBuf,
    /// The shop that installed it.
    pub shop: Option<&'static str>,
}

/// Where to look.
#[derive(Clone, Default)]
pub struct Places {
    /// Steam's own folders, which list its libraries.
    steam: Vec<PathBuf>,
    /// Folders that games are installed into.
    shelves: Vec<PathBuf>,
    /// What installers have noted, whatever the folders are called.
    registered: Vec<Installation>,
}

impl Places {
    pub fn in_home(home: &Path) -> Self {
        Self {
            steam: STEAM_IN_HOME.map(|path| home.join(path)).into(),
            shelves: SHELVES_IN_HOME.map(|path| home.join(path)).into(),
            registered: Vec::new(),
        }
    }

    pub fn of_this_machine() -> Self {
        let home = dirs::home_dir();
        let mut places = home.as_deref().map(Self::in_home).unwrap_or_default();
        places.shelves.extend(dirs::data_dir());
        places.add_system();
        places
    }

    #[cfg(not(windows))]
    fn add_system(&mut self) {
        let shelves = [
            "/opt",
            "/usr/local/games",
            "/usr/local/share",
            "/usr/share",
            "/usr/share/games",
        ];
        self.shelves.extend(shelves.map(PathBuf::from));
    }

    #[cfg(windows)]
    fn add_system(&mut self) {
        use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

        let text = |root: &Key, key: &str, name: &str| root.open(key).ok()?.get_string(name).ok();
        let steam = text(CURRENT_USER, r"Software\Valve\Steam", "SteamPath");
        self.steam.extend(steam.map(PathBuf::from));

        // The installers of these games are 32-bit programs.
        let doom = r"SOFTWARE\WOW6432Node\id\Doom 3";
        if let Some(folder) = text(LOCAL_MACHINE, doom, "InstallPath") {
            let folder = folder.into();
            self.registered.push(Installation { folder, shop: None });
        }
        if let Ok(gog) = LOCAL_MACHINE.open(r"SOFTWARE\WOW6432Node\GOG.com\Games") {
            for game in gog.keys().into_iter().flatten() {
                if text(&gog, &game, "gameName").is_some_and(|name| is_known_name(&name))
                    && let Some(folder) = text(&gog, &game, "path")
                {
                    self.registered.push(Installation {
                        folder: folder.into(),
                        shop: Some("GOG"),
                    });
                }
            }
        }

        let programs = ["ProgramFiles", "ProgramFiles(x86)"].map(std::env::var_os);
        let drives = [r"C:\", r"D:\"].map(PathBuf::from);
        let programs = programs.into_iter().flatten().map(PathBuf::from);
        for root in programs.chain(drives) {
            let shelves = ["", "Games", "GOG Games", "id Software"];
            self.shelves.extend(shelves.map(|shelf| root.join(shelf)));
        }
    }

    /// Each game once, in the order of their folders' names.
    pub fn search(&self) -> Vec<Installation> {
        let mut candidates = self.registered.clone();
        for library in self.steam.iter().flat_map(|steam| steam_libraries(steam)) {
            candidates.extend(named_games(
                &library.join("steamapps/common"),
                Some("Steam"),
            ));
        }
        for shelf in &self.shelves {
            let shop = shelf.ends_with("GOG Games").then_some("GOG");
            candidates.extend(named_games(shelf, shop));
        }

        let mut found: Vec<Installation> = Vec::new();
        for Installation { folder, shop } in candidates {
            let folder = real_path(&folder);
            if holds_game(&folder) && found.iter().all(|known| known.folder != folder) {
                found.push(Installation { folder, shop });
            }
        }
        found.sort_by_key(|game| game.folder.file_name().map(|it| it.to_ascii_lowercase()));
        found
    }
}

fn is_known_name(name: &str) -> bool {
    let mut name = name.to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric());
    NAMES.iter().any(|known| name.contains(known))
}

fn holds_game(folder: &Path) -> bool {
    files::find_installed_game(folder).is_some()
        || files::find_game_folder(folder).is_some_and(|game| game == folder)
}

/// What is on a shelf and is named like one of the games.
fn named_games(shelf: &Path, shop: Option<&'static str>) -> Vec<Installation> {
    let entries = shelf.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| is_known_name(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .map(|folder| Installation { folder, shop })
        .collect()
}

/// Steam's own folder is a library, even if its list of the others cannot be read.
fn steam_libraries(steam: &Path) -> Vec<PathBuf> {
    let mut libraries = listed_libraries(steam).unwrap_or_default();
    libraries.push(steam.to_owned());
    libraries
}

fn listed_libraries(steam: &Path) -> Option<Vec<PathBuf>> {
    let file = steam.join("steamapps/libraryfolders.vdf");
    let bytes = files::read_file(&file, limits::TEXT_BYTES).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let list = keyvalues_parser::parse(text.trim_start_matches('\u{feff}')).ok()?;
    let libraries = list.value.get_obj()?.values().flatten();
    let paths = libraries.filter_map(|library| library.get_obj()?.get("path")?.first()?.get_str());
    Some(paths.map(PathBuf::from).collect())
}
