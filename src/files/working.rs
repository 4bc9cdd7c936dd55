//! Tells the files that an author works with from those that players need.

use super::{extension, is_within, stem};

words! {
    /// Why a file in a mod's folder is no part of the mod.
    #[non_exhaustive]
    pub enum WorkingFile {
        Hidden = "version control and hidden files",
        Backup = "backups",
        ArtSource = "art sources",
        Log = "logs",
        Saved = "saved games and personal settings",
    }
}

/// What editors and merge tools append to a copy that is not meant to be read.
#[rustfmt::skip]
const BACKUPS: &[&str] = &[
    "bak", "orig", "old", "rej", "swp", "swo", "tmp", "disabled", "autosave", "blend1", "blend2",
];

#[rustfmt::skip]
const ART_SOURCES: &[&str] = &[
    "psd", "psb", "xcf", "kra", "pdn", "afphoto", "blend", "max", "mb", "lxo", "ztl", "zpr", "spp",
    "sbs", "aup", "aup3",
];

/// What a game writes into its folder. The last three hold the player's CD key.
#[rustfmt::skip]
const PERSONAL: &[&str] = &[
    "doomconfig.cfg", "dhewm.cfg", "darkmod.cfg", "darkmodkeybinds.cfg", "d3bfgconfig.cfg",
    "quake4config.cfg", "preyconfig.cfg", "editor.cfg", "config.spec", "preykey", "doomkey",
    "xpkey", "quake4key",
];

impl WorkingFile {
    /// What kind of working file a game path is, if it is one.
    pub fn of(path: &str) -> Option<Self> {
        let path = path.to_ascii_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let ending = extension(name).unwrap_or_default();
        let is_hidden = |part: &str| {
            part.starts_with('.')
                || matches!(part, "cvs" | "__macosx" | "thumbs.db" | "desktop.ini")
        };
        let is_saved_by_editor = ending == "map"
            && (stem(name).ends_with("autosave") || is_within(&path, "maps/snapshots"));

        if path.split('/').any(is_hidden) {
            Some(Self::Hidden)
        } else if name.starts_with('#')
            || name.ends_with('~')
            || BACKUPS.contains(&ending)
            || is_saved_by_editor
        {
            Some(Self::Backup)
        } else if ART_SOURCES.contains(&ending) {
            Some(Self::ArtSource)
        } else if matches!(ending, "log" | "lin") || name == "consolehistory.dat" {
            Some(Self::Log)
        } else if is_within(&path, "savegames") || PERSONAL.contains(&path.as_str()) {
            Some(Self::Saved)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_players_need_is_no_working_file() {
        let kind = WorkingFile::of;
        assert_eq!(kind("art/.svn/entries"), Some(WorkingFile::Hidden));
        assert_eq!(kind("Maps/a_AutoSave.map"), Some(WorkingFile::Backup));
        assert_eq!(kind("textures/a.PSD"), Some(WorkingFile::ArtSource));
        assert_eq!(kind("doomkey"), Some(WorkingFile::Saved));
        for path in [
            "default.cfg",
            "maps/a.aas48",
            "textures/old/log.tga",
            "readme.txt",
        ] {
            assert_eq!(kind(path), None, "{path}");
        }
    }
}
