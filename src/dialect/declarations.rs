//! The kinds of declaration, the words that introduce them, and the folders that they are read
//! from.

use super::bits::*;
use super::{Dialect, Dialects};
use crate::limits;

words! {
    /// What a declaration declares. Each kind has its own names.
    #[non_exhaustive]
    pub enum DeclarationKind {
        Material = "material",
        Table = "table",
        Skin = "skin",
        /// A template for a whole material (Quake 4).
        Guide = "guide",
        /// A template for part of a material (Quake 4).
        InlineGuide = "inlineGuide",
        /// Anything that does not concern materials.
        Other = "other",
        Particle = "particle",
        /// A class of entities.
        EntityDef = "entityDef",
        /// An animated model.
        Model = "model",
    }
}

use DeclarationKind::{
    EntityDef, Guide, InlineGuide, Material, Model, Other, Particle, Skin, Table,
};

/// When an engine reads a folder, and learns a type word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    /// As the engine starts.
    Engine,
    /// Later, as the game's own code starts.
    Game,
}

/// A word that may stand before a declaration's name.
struct TypeWord {
    word: &'static str,
    kind: DeclarationKind,
    dialects: u8,
    known_from: Phase,
}

const fn word(
    word: &'static str,
    kind: DeclarationKind,
    dialects: u8,
    known_from: Phase,
) -> TypeWord {
    TypeWord {
        word,
        kind,
        dialects,
        known_from,
    }
}

const TYPE_WORDS: &[TypeWord] = &[
    word("material", Material, ALL, Phase::Engine),
    word("table", Table, ALL, Phase::Engine),
    word("skin", Skin, ALL, Phase::Engine),
    word("guide", Guide, Q4, Phase::Engine),
    word("inlineGuide", InlineGuide, Q4, Phase::Engine),
    word("materialType", Other, Q4, Phase::Engine),
    word("sound", Other, ALL, Phase::Engine),
    word("entityDef", EntityDef, ALL, Phase::Engine),
    word("mapDef", Other, ALL, Phase::Engine),
    word("fx", Other, ALL, Phase::Engine),
    word("particle", Particle, ALL, Phase::Engine),
    word("articulatedFigure", Other, ALL, Phase::Engine),
    word("pda", Other, ALL & !TDM, Phase::Engine),
    word("email", Other, ALL & !TDM, Phase::Engine),
    word("video", Other, ALL & !TDM, Phase::Engine),
    word("audio", Other, ALL & !TDM, Phase::Engine),
    word("subtitles", Other, TDM, Phase::Engine),
    word("model", Model, ALL, Phase::Game),
    word("export", Other, ALL, Phase::Game),
];

/// A folder that an engine reads declarations from. A file there may declare any kind.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeclarationFolder {
    /// Its name, directly in the game folder.
    pub name: &'static str,
    /// The extension of the files that are read.
    pub extension: &'static str,
    /// The kind of a declaration that has no type word.
    pub kind: DeclarationKind,
    /// The engines that read it.
    pub dialects: Dialects,
    phase: Phase,
}

const fn folder(
    name: &'static str,
    extension: &'static str,
    kind: DeclarationKind,
    dialects: u8,
    phase: Phase,
) -> DeclarationFolder {
    DeclarationFolder {
        name,
        extension,
        kind,
        dialects: Dialects(dialects),
        phase,
    }
}

impl DeclarationFolder {
    /// `materials/`.
    pub const MATERIALS: Self = folder("materials", "mtr", Material, ALL, Phase::Engine);

    /// Every folder, in the order that they are read.
    pub const ALL: &'static [Self] = &[
        folder("guides", "guide", Guide, Q4, Phase::Engine),
        Self::MATERIALS,
        folder("skins", "skin", Skin, ALL, Phase::Engine),
        folder("sound", "sndshd", Other, ALL, Phase::Engine),
        folder("def", "def", EntityDef, ALL, Phase::Game),
        folder("fx", "fx", Other, ALL, Phase::Game),
        folder("particles", "prt", Particle, ALL, Phase::Game),
        folder("af", "af", Other, ALL, Phase::Game),
        folder("newpdas", "pda", Other, ALL & !TDM, Phase::Game),
    ];

    /// The folders that an engine reads, in order.
    pub fn read_by(dialect: Dialect) -> impl Iterator<Item = &'static Self> {
        Self::ALL
            .iter()
            .filter(move |folder| folder.dialects.contains(dialect))
    }

    /// The folder that a game path belongs to, if the engine reads declarations from that file.
    pub fn of(path: &str, dialect: Dialect) -> Option<&'static Self> {
        const SEPARATORS: [char; 2] = ['/', '\\'];
        let (name, rest) = path.trim_start_matches(SEPARATORS).split_once(SEPARATORS)?;
        let (_, extension) = rest.rsplit_once('.')?;
        let folder =
            Self::read_by(dialect).find(|folder| folder.name.eq_ignore_ascii_case(name))?;
        let is_read = folder.extension.eq_ignore_ascii_case(extension)
            && rest.matches(SEPARATORS).count() <= folder.depth(dialect);
        is_read.then_some(folder)
    }

    /// How many levels of subfolders an engine reads.
    pub fn depth(&self, dialect: Dialect) -> usize {
        if self.kind == Material && dialect.rules().reads_material_subfolders {
            limits::FOLDER_DEPTH
        } else {
            0
        }
    }

    /// Its place in the order of reading.
    pub(crate) fn rank(&self) -> usize {
        Self::ALL
            .iter()
            .take_while(|folder| *folder != self)
            .count()
    }

    /// Whether the game's own code reads it. A mod can bring its own code, and with it type words
    /// of its own.
    pub(crate) fn belongs_to_game_code(&self) -> bool {
        self.phase == Phase::Game
    }

    /// The kind that a word introduces in this folder's files, if it is a type word.
    pub(crate) fn type_word(&self, text: &[u8], dialect: Dialect) -> Option<DeclarationKind> {
        let row = TYPE_WORDS
            .iter()
            .find(|row| row.word.as_bytes().eq_ignore_ascii_case(text))?;
        let is_known = Dialects(row.dialects).contains(dialect) && row.known_from <= self.phase;
        is_known.then_some(row.kind)
    }
}

/// The kind of declaration that the file at a game path usually holds, or `None` if the engine
/// reads none from it.
pub fn declaration_kind_of(path: &str, dialect: Dialect) -> Option<DeclarationKind> {
    DeclarationFolder::of(path, dialect).map(|folder| folder.kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quake_4_reads_below_the_materials_folder() {
        let kind = |dialect| declaration_kind_of("Materials\\a/b.MTR", dialect);
        assert_eq!(kind(Dialect::Quake4), Some(Material));
        assert_eq!(kind(Dialect::Doom3), None);
    }

    #[test]
    fn the_games_own_type_words_are_unknown_in_material_files() {
        let defs = DeclarationFolder::of("def/a.def", Dialect::Doom3).unwrap();
        let materials = DeclarationFolder::MATERIALS;
        assert_eq!(defs.type_word(b"model", Dialect::Doom3), Some(Model));
        assert_eq!(materials.type_word(b"model", Dialect::Doom3), None);
    }
}
