//! Words that a program's files are missing, in each engine's language.

use crate::diagnostic::{Code, Diagnostic, SubjectKind, quote};
use crate::dialect::ProgramLanguage;
use crate::files::{self, Files, stem};
use crate::glsl::{darkmod, quake4};
use crate::library::assets::within_glprogs;
use crate::library::{Library, supplied};
use crate::limits;
use crate::shader::PerStage;

/// Where the BFG Edition and its ports keep the sources of their shaders.
const RENDER_PROG_FOLDERS: [&str; 2] = ["renderprogs", "renderprogs2"];

pub(in crate::library) fn cannot_find_program(path: &str) -> Diagnostic {
    Diagnostic::new(Code::MissingProgram, format!("cannot find {}", quote(path)))
        .about(SubjectKind::Program, path)
}

/// The file to ask for, unless a whole pair is there. The other half of a lone vertex shader comes
/// before a pair of which nothing is known.
fn missing_half(files: &dyn Files, spellings: &[PerStage<String>]) -> Option<String> {
    let mut other_half = None;
    for paths in spellings {
        if files::exists(files, &paths.vertex) {
            if files::exists(files, &paths.fragment) {
                return None;
            }
            other_half.get_or_insert(&paths.fragment);
        }
    }
    other_half
        .or_else(|| Some(&spellings.first()?.vertex))
        .cloned()
}

/// Ports keep their shaders in folders and languages of their own, so any file of the name counts.
fn has_render_prog(files: &dyn Files, file: &str) -> bool {
    let wanted = stem(file).rsplit(['/', '\\']).next().unwrap_or_default();
    RENDER_PROG_FOLDERS
        .iter()
        .flat_map(|folder| files::walk(files, folder, limits::FOLDER_DEPTH))
        .any(|path| files::base_name(&path).eq_ignore_ascii_case(wanted))
}

impl Library {
    /// The built-in program that a preview draws with in place of a stock one that the game lacks.
    pub(crate) fn stand_in_program(&self, file: &str) -> Option<&'static str> {
        // No engine after Doom 3 has ARB programs of its own to fall back on.
        if self.supply_missing || !self.dialect().runs_arb() {
            supplied::program(file)
        } else {
            None
        }
    }

    /// Whether a preview has a program to put in the place of this one.
    pub(crate) fn is_stock_program(&self, file: &str) -> bool {
        if self.dialect().runs_glsl() {
            supplied::glsl_program(stem(file)).is_some()
        } else {
            supplied::program(file).is_some()
        }
    }

    /// The error for an ARB program that is not there, with the likely fix.
    pub(crate) fn missing_program(&self, file: &str) -> Diagnostic {
        let path = format!("glprogs/{file}");
        // The engine adds the folder itself, so one that is written is one too many.
        let likely = self.suggest_path(&path).or_else(|| {
            self.suggest_path(file)
                .filter(|likely| files::is_within(likely, "glprogs"))
        });
        cannot_find_program(&path)
            .note("the game draws the stage as if it named no program")
            .suggest(likely.as_deref().map(within_glprogs))
    }

    /// The error for a pair of GLSL shaders of which none of the spellings is all there.
    fn missing_pair(
        &self,
        files: &dyn Files,
        spellings: &[PerStage<String>],
    ) -> Option<Diagnostic> {
        let path = missing_half(files, spellings)?;
        let likely = self
            .suggest_path(&path)
            .filter(|likely| !stem(likely).eq_ignore_ascii_case(stem(&path)));
        let error = cannot_find_program(&path)
            .note("the game cannot draw the stage without both of its shaders")
            .suggest(likely.as_deref().map(within_glprogs).map(stem));
        Some(error)
    }

    /// The error if the files that `glslProgram` names are not there.
    pub(crate) fn missing_glsl_program(&self, files: &dyn Files, file: &str) -> Option<Diagnostic> {
        self.missing_pair(files, &quake4::candidates(file))
    }

    /// The error if the shaders that `program` names are not there, in a dialect whose programs are
    /// not ARB.
    pub(crate) fn missing_shader(&self, files: &dyn Files, file: &str) -> Option<Diagnostic> {
        match self.dialect().rules().programs {
            ProgramLanguage::Arb => None,
            ProgramLanguage::Glsl => {
                let path = |extension| format!("glprogs/{}.{extension}", stem(file));
                self.missing_pair(files, &[darkmod::EXTENSIONS.map(path)])
            }
            ProgramLanguage::RenderProgs => {
                // The stock ones ship compiled.
                if self.is_stock_program(file) || has_render_prog(files, file) {
                    return None;
                }
                let path = format!("renderprogs/{}.vertex", stem(file));
                let hint = "check the name; this engine runs no ARB programs from `glprogs/`";
                Some(cannot_find_program(&path).hint(hint))
            }
        }
    }
}
