//! The lint `missing-reference`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, SubjectKind, quote};
use crate::dialect::DeclarationKind;
use crate::material::DeformKind;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingReference,
    "A material names a GUI or a particle that does not exist.",
    "demo/screen { guiSurf guis/status.gui }",
    "demo/screen { guiSurf entity }",
)
.on_materials(check);

fn last_statement(subject: &Subject<'_>, wanted: impl Fn(Key) -> bool + Copy) -> Span {
    let statements = subject
        .own_statements()
        .filter(|statement| subject.does(statement, wanted));
    statements
        .last()
        .map_or(Span::default(), |statement| statement.span)
}

fn is_declared(subject: &Subject<'_>, particle: &str) -> bool {
    let names = subject.checker.other_names.get_or_init(|| {
        let index = subject.library.index();
        let all = index.files().into_iter().flat_map(|file| file.entries());
        all.filter(|found| found.kind() == DeclarationKind::Other)
            .map(|found| found.name().to_owned())
            .collect()
    });
    names.contains(particle)
}

fn report(subject: &mut Subject<'_>, span: Span, kind: SubjectKind, name: &str) {
    let error = Diagnostic::new(
        Code::MissingReference,
        format!("cannot find the {kind} {}", quote(name)),
    )
    .note(format!("the game draws its default {kind}"))
    .about(kind, name);
    subject.report(span, subject.library.unless_contained(error));
}

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole {
        return;
    }
    let material = subject.material;
    if let Some(gui) = material
        .details()
        .gui
        .as_deref()
        .filter(|gui| *gui != "=" && !crate::files::exists(subject.library.files(), gui))
    {
        report(
            subject,
            last_statement(subject, |key| key == Key::Gui),
            SubjectKind::Gui,
            gui,
        );
    }
    let particle = material
        .deform
        .as_ref()
        .and_then(|deform| deform.particle.as_deref());
    if let Some(particle) = particle.filter(|particle| !is_declared(subject, particle)) {
        let is_particles = |key| {
            matches!(
                key,
                Key::Deform(DeformKind::Particle | DeformKind::Particle2)
            )
        };
        report(
            subject,
            last_statement(subject, is_particles),
            SubjectKind::Particle,
            particle,
        );
    }
}
