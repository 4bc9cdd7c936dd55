//! What can be told about a base game without having it.

use foldhash::HashSet;
use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::{DeclarationKind, Dialect};
use crate::library::Library;

/// How the names start that an engine or a game's code asks for by itself.
#[rustfmt::skip]
const CONVENTIONS: &[&str] = &[
    "_", "sintable", "costable", "console", "splashscreen", "itemhighlightshell", "armorvieweffect",
    "fonts/", "ui/", "game/", "maps/", "env/maps/", "generated/", "megatextures/", "postprocess/",
    "gfx/guis/", "guis/assets/splash/", "guis/assets/autosave/", "guis/assets/mainmenu/",
    "guis/assets/bustout/", "guis/assets/soundmeter/", "guis/assets/scrollbar", "guis/assets/white",
    "guis/assets/blanklevelshot", "lights/default", "lights/squarelight", "lights/biground1",
    "lights/flashoff", "lights/ambientworld/", "textures/_prt_gen/", "textures/internal/",
    "textures/seed/", "textures/smf/", "textures/postprocess/", "textures/common/",
    "textures/editor/", "textures/bigchars", "textures/consolefont", "textures/sfx/lagometer",
    "textures/decals/bloodspray", "textures/decals/duffysplatgun", "models/_roth_gen/",
    "models/materialeditor/", "models/darkmod/misc/system/", "skins/characters/player/",
];

pub(super) fn is_loaded_by_convention(name: &str) -> bool {
    CONVENTIONS.iter().any(|start| name.starts_with(start))
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether a name in lower case lies where the base game keeps things.
pub(super) fn is_in_stock_folder(name: &str, dialect: Dialect) -> bool {
    /// Every game fills these itself, and mods make folders within them.
    const SHARED: [&str; 6] = ["lights", "fogs", "env", "glprogs", "video", "guis"];
    let mut starts = dialect.rules().stock_folders.iter();
    SHARED.contains(&folder_of(name)) || starts.any(|start| name.starts_with(start))
}

/// The folders that a mod has files or declarations in. A top folder counts only for what lies
/// directly in it.
pub(super) fn filled_folders(library: &Library, paths: &[String]) -> HashSet<String> {
    let index = library.index();
    let kinds = [DeclarationKind::Material, DeclarationKind::Skin];
    let declared = kinds.into_iter().flat_map(|kind| index.winners(kind));
    let paths: Vec<_> = paths.iter().map(|path| path.to_ascii_lowercase()).collect();
    let files = paths.iter().map(|it| it.strip_prefix("dds/").unwrap_or(it));

    let mut filled = HashSet::default();
    for name in files.chain(declared.map(|found| found.name())) {
        for folder in folders_around(name) {
            // Those around it have been entered with it.
            if filled.contains(folder) {
                break;
            }
            filled.insert(folder.to_owned());
        }
    }
    filled
}

/// A name's own folder, and those around that but for the top one.
fn folders_around(name: &str) -> impl Iterator<Item = &str> {
    let own = Some(folder_of(name)).filter(|folder| !folder.is_empty());
    std::iter::successors(own, |folder| {
        Some(folder_of(folder)).filter(|it| it.contains('/'))
    })
}

/// Tells what a mod lacks because its base is absent from what it lacks by its author's mistake.
/// `filled` are its [`filled_folders`].
pub(super) fn judge_missing(
    dialect: Dialect,
    filled: &HashSet<String>,
    findings: &mut [Diagnostic],
) {
    use Code::{MissingImage, MissingProgram, MissingReference, MissingVideo, UnknownTable};
    let is_in_doubt = |finding: &&mut Diagnostic| {
        let is_missing = matches!(
            finding.code,
            MissingImage | UnknownTable | MissingProgram | MissingVideo | MissingReference
        );
        // One that has a fix is nearly the name of something of the mod's.
        is_missing && finding.replacement.is_none()
    };
    findings
        .par_iter_mut()
        .filter(is_in_doubt)
        .for_each(|finding| {
            let subject = finding.subject.as_ref();
            let name = subject.map_or_else(String::new, |it| it.name.to_ascii_lowercase());
            let own_folder = if is_in_stock_folder(&name, dialect) {
                None
            } else {
                folders_around(&name).find(|&folder| filled.contains(folder))
            };
            match own_folder {
                Some(folder) => finding.notes.push(format!(
                    "this mod fills {}, so the base game most likely lacks it too",
                    quote(format!("{folder}/"))
                )),
                None => finding.is_probably_stock = true,
            }
        });
}
