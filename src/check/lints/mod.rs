//! The registry of lints. A test runs every example, and fails if a code has no entry here.

mod after_fog;
mod bad_skin;
mod blank_mirror;
mod broken_table;
mod bump_order;
mod comment_eats_byte;
mod compiler;
mod constant_table;
mod coverage_overridden;
mod cubic_image;
mod dds_format;
mod dotted_name;
mod dropped_text;
mod duplicate;
mod empty_stage;
mod extra_brace;
mod flat_and_cube;
mod flickering_group;
mod frob_parm;
mod glued_comment;
mod grouping;
mod gui_traps;
mod hidden_file;
mod image_files;
mod integer_remainder;
mod leftover_alpha;
mod loop_with_audio;
mod lost_bump;
mod lost_declaration;
mod lost_mask;
mod malformed_image_program;
mod material_clamp;
mod misplaced_map_option;
mod missing_argument;
mod missing_image;
mod missing_program;
mod missing_reference;
mod missing_video;
mod needs_program;
mod nested_comment;
mod no_effect;
mod no_vertex_color;
mod not_checked;
mod octal_number;
mod other_images;
mod overwritten;
mod rmao_name;
mod scale_overflow;
mod skipped_light_stage;
mod split_image_name;
mod split_sign;
mod stale_bimage;
mod stale_dds;
mod still_sky;
mod stray_frob_parm;
mod swallowed_word;
mod two_sided_lit;
mod unknown_sort;
mod unreachable_value;
mod unread_file;
mod unset_vertex_parm;
mod utf16_file;

pub(super) use bad_skin::check as odd_skin;
pub(super) use gui_traps::describe as describe_trap;
pub(super) use hidden_file::{hidden_copies, hiding_stand_in};
pub(super) use image_files::Probes;
pub(super) use malformed_image_program::accepted_mistakes;
pub(super) use unread_file::why_unread;
pub(super) use utf16_file::check as check_encoding;

use super::particles::ParticleSubject;
use super::subject::{FileSubject, GameSubject, Subject, WrittenStage, line_of, start_of};
use crate::diagnostic::Code;
use crate::dialect::Dialect;

/// The texts that show what a lint reports.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Examples {
    /// Text that is reported.
    pub bad: &'static str,
    /// The same, repaired.
    pub good: &'static str,
}

/// The documentation of one code.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lint {
    /// The code.
    pub code: Code,
    /// What it reports, and what the game does.
    pub about: &'static str,
    /// Codes that are not about text have none.
    pub examples: Option<Examples>,
    /// The dialect of the examples.
    pub dialect: Dialect,
    pub(super) on_material: Option<fn(&mut Subject<'_>)>,
    pub(super) on_particle: Option<fn(&mut ParticleSubject<'_>)>,
    pub(super) on_file: Option<fn(&mut FileSubject<'_>)>,
    pub(super) on_game: Option<fn(&mut GameSubject<'_>)>,
}

impl Lint {
    const fn new(code: Code, about: &'static str, bad: &'static str, good: &'static str) -> Self {
        Self {
            examples: Some(Examples { bad, good }),
            ..Self::without_examples(code, about)
        }
    }

    const fn without_examples(code: Code, about: &'static str) -> Self {
        Self {
            code,
            about,
            examples: None,
            dialect: Dialect::Doom3,
            on_material: None,
            on_particle: None,
            on_file: None,
            on_game: None,
        }
    }

    const fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Has a function look at each material that the engine uses.
    const fn on_materials(self, check: fn(&mut Subject<'_>)) -> Self {
        Self {
            on_material: Some(check),
            ..self
        }
    }

    /// Has a function look at each particle that the engine uses.
    const fn on_particles(self, check: fn(&mut ParticleSubject<'_>)) -> Self {
        Self {
            on_particle: Some(check),
            ..self
        }
    }

    /// Has a function look at each file of declarations, after its materials.
    const fn on_files(self, check: fn(&mut FileSubject<'_>)) -> Self {
        Self {
            on_file: Some(check),
            ..self
        }
    }

    /// Has a function look at the whole game, after its files of declarations.
    const fn on_game(self, check: fn(&mut GameSubject<'_>)) -> Self {
        Self {
            on_game: Some(check),
            ..self
        }
    }
}

/// The lints that look for something themselves, in the order that they run.
pub(super) static CHECKING: &[&Lint] = &[
    &after_fog::LINT,
    &blank_mirror::LINT,
    &broken_table::LINT,
    &bump_order::LINT,
    &comment_eats_byte::LINT,
    &constant_table::LINT,
    &coverage_overridden::LINT,
    &cubic_image::LINT,
    &dotted_name::LINT,
    &duplicate::LINT,
    &empty_stage::LINT,
    &flat_and_cube::LINT,
    &flickering_group::LINT,
    &frob_parm::LINT,
    &glued_comment::LINT,
    &grouping::LINT,
    &hidden_file::LINT,
    &image_files::BAD_IMAGE,
    &image_files::CAPITAL_FOLDER,
    &integer_remainder::LINT,
    &leftover_alpha::LINT,
    &loop_with_audio::LINT,
    &lost_bump::LINT,
    &lost_declaration::LINT,
    &lost_mask::LINT,
    &malformed_image_program::LINT,
    &material_clamp::LINT,
    &misplaced_map_option::LINT,
    &missing_argument::LINT,
    &missing_image::LINT,
    &missing_program::LINT,
    &missing_reference::LINT,
    &missing_video::LINT,
    &needs_program::LINT,
    &nested_comment::LINT,
    &no_effect::LINT,
    &no_vertex_color::LINT,
    &not_checked::LINT,
    &octal_number::LINT,
    &overwritten::LINT,
    &rmao_name::LINT,
    &scale_overflow::LINT,
    &skipped_light_stage::LINT,
    &split_image_name::LINT,
    &split_sign::LINT,
    &still_sky::LINT,
    &stray_frob_parm::LINT,
    &swallowed_word::LINT,
    &two_sided_lit::LINT,
    &unknown_sort::LINT,
    &unreachable_value::LINT,
    &unread_file::LINT,
    &unset_vertex_parm::LINT,
    &utf16_file::LINT,
];

/// Every code's documentation: errors, then warnings, then notes.
pub fn lints() -> Vec<&'static Lint> {
    let mut all = CHECKING.to_vec();
    all.extend([
        &lost_declaration::STRAY_TEXT,
        &bad_skin::LINT,
        &dds_format::LINT,
        &stale_dds::LINT,
        &stale_bimage::LINT,
        &missing_video::BAD_VIDEO,
    ]);
    all.extend(&compiler::LINTS);
    all.extend(&gui_traps::LINTS);
    all.extend(&image_files::RELATED);
    all.extend(&missing_program::RELATED);
    all.sort_by_key(|lint| lint.code);
    all
}
