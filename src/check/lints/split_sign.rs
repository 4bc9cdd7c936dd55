//! The lint `split-sign`.

use super::{Lint, ParticleSubject};
use crate::decl::ParticleArguments;
use crate::diagnostic::{Code, Diagnostic};

pub(super) static LINT: Lint = Lint::new(
    Code::SplitSign,
    "After a particle's `distribution`, `direction`, `orientation` or `customPath`, a `-` outside \
     quotes is a value of its own, 0. The number after it is positive, and one place later.",
    "particle demo/spray
{
    {
        direction outward -0.5
    }
}",
    "particle demo/spray
{
    {
        direction outward \"-0.5\"
    }
}",
)
.on_particles(check);

fn check(subject: &mut ParticleSubject<'_>) {
    for statement in subject.statements(ParticleArguments::List) {
        for [sign, number] in statement.arguments.array_windows() {
            if subject.text(sign.span) != b"-" {
                continue;
            }
            let digits = String::from_utf8_lossy(subject.text(number.span));
            let quoted = format!("\"-{digits}\"");
            let name = statement.keyword.name;
            let message = format!("`{name}` reads this as two values, 0 and {digits}");
            let warning =
                Diagnostic::new(Code::SplitSign, message).fix(format!("write `{quoted}`"), quoted);
            subject.report(sign.span.to(number.span), warning);
        }
    }
}
