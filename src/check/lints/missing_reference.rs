//! The lint `missing-reference`.

use super::{Lint, ParticleSubject, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, SubjectKind, quote};
use crate::dialect::DeclarationKind;
use crate::files;
use crate::material::DeformKind;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingReference,
    "A map, model, definition, skin, particle or material names something that does not exist: an \
     entity class, model, skin, particle or GUI, or a material that is neither declared nor an \
     image. For a skin's `model` line, and for the material that it replaces, it is a warning.",
    "demo/screen { guiSurf guis/status.gui }",
    "demo/screen { guiSurf entity }",
)
.on_materials(check)
.on_particles(check_particle);

fn check_particle(subject: &mut ParticleSubject<'_>) {
    let library = subject.library;
    for (stage, span) in subject.materials() {
        let name = &stage.material;
        if subject.is_missing(&library.material(name)) {
            let message = format!("cannot find the material {}", quote(name));
            let error = Diagnostic::new(Code::MissingReference, message)
                .note("the game draws this stage as black squares")
                .suggest(library.suggest(DeclarationKind::Material, name).as_deref())
                .about(SubjectKind::Material, name);
            subject.report(span, error);
        }
    }
}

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
    if kind == SubjectKind::Particle
        && let Some(likely) = subject.library.suggest(DeclarationKind::Particle, name)
    {
        let change = statement.and_then(|statement| subject.renaming(statement, &likely));
        error = subject.repaired(error.hint(format!("did you mean `{likely}`?")), change);
    }
    subject.report(span, error);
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
