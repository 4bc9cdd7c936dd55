//! The lint `missing-reference`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, SubjectKind, quote};
use crate::dialect::DeclarationKind;
use crate::files;
use crate::material::DeformKind;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingReference,
    "A material names a GUI or a particle that does not exist.",
    "demo/screen { guiSurf guis/status.gui }",
    "demo/screen { guiSurf entity }",
)
.on_materials(check);

fn is_declared(subject: &Subject<'_>, particle: &str) -> bool {
    let library = subject.library;
    let definition = library.definition(DeclarationKind::Particle, particle);
    definition.is_some()
}

fn names_particle(key: Key) -> bool {
    use DeformKind::{Particle, Particle2};
    matches!(key, Key::Deform(Particle | Particle2))
}

/// Reports a name at the last statement that can have given it.
fn report(subject: &mut Subject<'_>, kind: SubjectKind, name: &str, names_it: fn(Key) -> bool) {
    let statement = subject.last_own(names_it);
    let span = statement.map_or(Span::default(), |statement| statement.span);
    let message = format!("cannot find the {kind} {}", quote(name));
    let mut error = Diagnostic::new(Code::MissingReference, message)
        .note(format!("the game draws its default {kind}"))
        .about(kind, name);
    if kind == SubjectKind::Gui
        && let Some(other) = subject.library.suggest_path(name)
    {
        error = error.fix(
            format!("did you mean `{other}`?"),
            format!("guiSurf {other}"),
        );
    }
    subject.report(span, subject.library.unless_contained(error));
}

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole {
        return;
    }
    let material = subject.material;
    // `missing-argument` reports an `=`.
    if let Some(gui) = &material.details().gui
        && gui != "="
        && !files::exists(subject.library.files(), gui)
    {
        report(subject, SubjectKind::Gui, gui, |key| key == Key::Gui);
    }
    if let Some(deform) = &material.deform
        && let Some(particle) = &deform.particle
        && !is_declared(subject, particle)
    {
        report(subject, SubjectKind::Particle, particle, names_particle);
    }
}
