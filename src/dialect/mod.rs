//! The engines that idmtr follows, as data: one row of [`Rules`] for each, and the kinds of file
//! and of declaration.
//!
//! Invariant: other modules ask a row or a table. None of them compares one dialect with another.

mod declarations;
mod file_kinds;
mod gui_rules;
mod image_rules;
mod rules;

pub use declarations::{DeclarationFolder, DeclarationKind, declaration_kind_of};
pub use file_kinds::{ASSET_FOLDERS, FileKind, FileRole};
pub(crate) use gui_rules::GuiRules;
pub use image_rules::*;
pub use rules::*;

words! {
    /// One engine's variant of the material language.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Dialect {
        /// Doom 3, as dhewm3 runs it.
        #[default]
        Doom3 = "doom3",
        /// The Dark Mod 2.13.
        DarkMod = "darkmod",
        /// Doom 3 BFG Edition.
        Bfg = "bfg",
        /// RBDOOM-3-BFG.
        RbDoom = "rbdoom",
        /// Quake 4.
        Quake4 = "quake4",
        /// Prey (2006).
        Prey = "prey",
    }
}

impl Dialect {
    /// The game's name, for use in a sentence.
    pub const fn title(self) -> &'static str {
        self.rules().title
    }

    /// Whether the engine runs the ARB programs in `glprogs/`.
    pub const fn runs_arb(self) -> bool {
        matches!(self.rules().programs, ProgramLanguage::Arb)
    }

    /// Whether its `program` keyword names a pair of GLSL shaders.
    pub const fn runs_glsl(self) -> bool {
        matches!(self.rules().programs, ProgramLanguage::Glsl)
    }

    /// Whether a stage can name a pair of GLSL shaders, by `program` or by `glslProgram`.
    pub const fn has_glsl(self) -> bool {
        self.runs_glsl() || self.has_glsl_keyword()
    }

    /// Whether it has `glslProgram`, beside its ARB programs.
    pub const fn has_glsl_keyword(self) -> bool {
        self.rules().has_glsl_keyword
    }
}

/// A set of dialects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialects(pub(crate) u8);

impl Dialects {
    /// Whether the set holds a dialect.
    pub const fn contains(self, dialect: Dialect) -> bool {
        self.0 & (1 << dialect as u8) != 0
    }

    /// Whether the set holds no dialect.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = Dialect> {
        Dialect::ALL
            .iter()
            .copied()
            .filter(move |&dialect| self.contains(dialect))
    }
}

impl std::fmt::Display for Dialects {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let titles: Vec<_> = self.iter().map(Dialect::title).collect();
        f.write_str(&titles.join(", "))
    }
}

/// Bits of a [`Dialects`], short enough for a table row.
pub(crate) mod bits {
    use super::Dialect;

    pub const D3: u8 = 1 << Dialect::Doom3 as u8;
    pub const TDM: u8 = 1 << Dialect::DarkMod as u8;
    pub const RB: u8 = 1 << Dialect::RbDoom as u8;
    /// BFG and its descendant.
    pub const BFG: u8 = 1 << Dialect::Bfg as u8 | RB;
    pub const Q4: u8 = 1 << Dialect::Quake4 as u8;
    pub const PREY: u8 = 1 << Dialect::Prey as u8;
    pub const ALL: u8 = D3 | TDM | BFG | Q4 | PREY;
    /// The engines that do not descend from BFG.
    pub const CLASSIC: u8 = ALL & !BFG;
}
