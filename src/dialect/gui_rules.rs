//! How the engines differ in reading GUIs, apart from their keywords.

/// How an engine reads GUIs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GuiRules {
    /// Whether the words that define windows, variables and timed scripts may have any case.
    pub ignores_case: bool,
    /// Whether a `;` may end a window's item, and stand for the value of a variable.
    pub allows_semicolons: bool,
    /// Whether `onTime +N` counts from the script before.
    pub has_relative_times: bool,
    /// Whether it has words that idmtr's table lacks.
    pub has_unlisted_words: bool,
    /// Whether a font has to have all three sizes.
    pub needs_all_font_sizes: bool,
    /// Whether its fonts are in a format that idmtr does not read.
    pub has_own_font_format: bool,
}

impl GuiRules {
    pub(super) const ID_TECH_4: Self = Self {
        ignores_case: false,
        allows_semicolons: false,
        has_relative_times: false,
        has_unlisted_words: false,
        needs_all_font_sizes: true,
        has_own_font_format: false,
    };

    pub(super) const DARK_MOD: Self = Self {
        ignores_case: true,
        allows_semicolons: true,
        needs_all_font_sizes: false,
        ..Self::ID_TECH_4
    };

    pub(super) const BFG: Self = Self {
        has_own_font_format: true,
        ..Self::ID_TECH_4
    };

    pub(super) const PREY: Self = Self {
        has_relative_times: true,
        has_unlisted_words: true,
        ..Self::ID_TECH_4
    };

    pub(super) const QUAKE_4: Self = Self {
        has_own_font_format: true,
        ..Self::PREY
    };
}
