//! Checks ARB files, on their own and as the engine's fixed programs.

use std::sync::Arc;

use crate::arb::engine::{engine_binding_warnings, interaction_binding_warnings};
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Diagnostic, Source};
use crate::files;
use crate::library::Library;

/// The programs in a file that compile, and the errors and warnings of all. `stages` picks which to read;
/// with none, it is whichever the file holds.
pub fn check_programs(source: &Arc<Source>, stages: &[ShaderStage]) -> (Vec<Program>, Vec<Diagnostic>) {
    let held: Vec<_> = ShaderStage::ALL.iter().copied().filter(|&stage| Program::is_in(source.text(), stage)).collect();
    let stages =
        [stages, &held, &[ShaderStage::Fragment]].into_iter().find(|stages| !stages.is_empty()).unwrap_or_default();
    let name = crate::syntax::canonical_name(source.origin().path.rsplit(['/', '\\']).next().unwrap_or_default());
    let (mut programs, mut findings) = (Vec::<Program>::new(), Vec::new());
    for &stage in stages {
        match Program::parse(source, stage) {
            Err(mut errors) => findings.append(&mut errors),
            Ok(program) => {
                findings.append(&mut program.warnings(programs.first()));
                // A file's name is all that tells how the engine will use it.
                findings.append(&mut match &*name {
                    _ if name.starts_with("interaction") || name == "test" => interaction_binding_warnings(&program),
                    "shadow" => Vec::new(),
                    _ => engine_binding_warnings(&program, None),
                });
                programs.push(program);
            }
        }
    }
    (programs, findings)
}

/// The programs that the engine runs though no material names them.
pub(super) fn check_fixed(library: &Library) -> Vec<Diagnostic> {
    let names = ["interaction", "environment", "bumpyEnvironment"].into_iter().filter(|_| library.dialect().runs_arb());
    let sources =
        names.filter_map(|name| files::read_source(library.files(), &format!("glprogs/{name}.vfp")).ok().flatten());
    sources.flat_map(|source| check_programs(&source, ShaderStage::ALL).1).collect()
}
