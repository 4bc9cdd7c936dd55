//! The registry of lints. A test runs every example, and fails if a code has no entry here.

mod broken_table;
mod bump_order;
mod comment_eats_byte;
mod compiler;
mod constant_table;
mod coverage_overridden;
mod dotted_name;
mod duplicate;
mod empty_stage;
mod flat_and_cube;
mod frob_parm;
mod glued_comment;
mod grouping;
mod integer_remainder;
mod lost_declaration;
mod lost_mask;
mod malformed_image_program;
mod material_clamp;
mod misplaced_map_option;
mod missing_image;
mod missing_program;
mod needs_program;
mod no_effect;
mod octal_number;
mod overwritten;
mod scale_overflow;
mod split_image_name;
mod swallowed_word;
mod two_sided_lit;
mod unknown_sort;
mod unreachable_value;
mod unset_vertex_parm;
mod utf16_file;

pub(super) use utf16_file::check as check_encoding;

use super::subject::{FileSubject, Subject};
use crate::diagnostic::Code;
use crate::syntax::Dialect;

/// The documentation of one code.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lint {
    /// The code.
    pub code: Code,
    /// What it reports, and what the game does.
    pub about: &'static str,
    /// Text that is reported, and the same repaired. Codes that are not about text have none.
    pub examples: Option<[&'static str; 2]>,
    /// The dialect of the examples.
    pub dialect: Dialect,
}

impl Lint {
    const fn new(code: Code, about: &'static str, bad: &'static str, good: &'static str) -> Self {
        Self { examples: Some([bad, good]), ..Self::without_examples(code, about) }
    }

    const fn without_examples(code: Code, about: &'static str) -> Self {
        Self { code, about, examples: None, dialect: Dialect::Doom3 }
    }

    const fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }
}

pub(super) static MATERIAL_CHECKS: &[fn(&mut Subject<'_>)] = &[
    bump_order::check,
    coverage_overridden::check,
    empty_stage::check,
    flat_and_cube::check,
    frob_parm::check,
    glued_comment::check,
    grouping::check,
    integer_remainder::check,
    lost_mask::check,
    malformed_image_program::check,
    material_clamp::check,
    misplaced_map_option::check,
    missing_image::check,
    missing_program::check,
    needs_program::check,
    no_effect::check,
    octal_number::check,
    overwritten::check,
    scale_overflow::check,
    split_image_name::check,
    swallowed_word::check,
    two_sided_lit::check,
    unknown_sort::check,
    unreachable_value::check,
    unset_vertex_parm::check,
    broken_table::check_material,
    lost_declaration::check_material,
];

pub(super) static FILE_CHECKS: &[fn(&mut FileSubject<'_>)] = &[
    broken_table::check,
    comment_eats_byte::check,
    constant_table::check,
    dotted_name::check,
    duplicate::check,
    lost_declaration::check,
    utf16_file::check,
    missing_image::check_file,
];

/// Every code's documentation: errors, then warnings, then notes.
pub fn lints() -> Vec<&'static Lint> {
    let single = [
        &broken_table::LINT,
        &bump_order::LINT,
        &comment_eats_byte::LINT,
        &constant_table::LINT,
        &coverage_overridden::LINT,
        &dotted_name::LINT,
        &duplicate::LINT,
        &empty_stage::LINT,
        &flat_and_cube::LINT,
        &frob_parm::LINT,
        &glued_comment::LINT,
        &grouping::LINT,
        &integer_remainder::LINT,
        &lost_declaration::LINT,
        &lost_mask::LINT,
        &malformed_image_program::LINT,
        &material_clamp::LINT,
        &misplaced_map_option::LINT,
        &missing_image::LINT,
        &missing_program::LINT,
        &needs_program::LINT,
        &no_effect::LINT,
        &octal_number::LINT,
        &overwritten::LINT,
        &scale_overflow::LINT,
        &split_image_name::LINT,
        &swallowed_word::LINT,
        &two_sided_lit::LINT,
        &unknown_sort::LINT,
        &unreachable_value::LINT,
        &unset_vertex_parm::LINT,
        &utf16_file::LINT,
        &lost_declaration::STRAY_TEXT,
    ];
    let mut all: Vec<_> = single
        .into_iter()
        .chain(&compiler::LINTS)
        .chain(&missing_image::RELATED)
        .chain(&missing_program::RELATED)
        .collect();
    all.sort_by_key(|lint| lint.code);
    all
}
