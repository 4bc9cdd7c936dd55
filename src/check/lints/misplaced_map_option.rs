//! The lint `misplaced-map-option`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MisplacedMapOption,
    "The options of a `fragmentMap` come before its image. After it they go to the stage, which has no image of its own.",
    "demo/wall
{
    {
        program tint.vfp
        vertexParm 0 1
        fragmentMap 0 textures/wall clamp
    }
}",
    "demo/wall
{
    {
        program tint.vfp
        vertexParm 0 1
        fragmentMap 0 clamp textures/wall
    }
}",
).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for (_, statements) in subject.stages() {
        for (map, option) in statements
            .clone()
            .zip(statements.skip(1))
            .filter(|(map, option)| {
                map.keyword.key == Key::FragmentMap && matches!(option.keyword.key, Key::Option(_))
            })
        {
            if !subject
                .text(Span {
                    start: map.span.end,
                    end: option.span.start,
                })
                .contains(&b'\n')
            {
                let warning = Diagnostic::new(
                    Code::MisplacedMapOption,
                    format!(
                        "`{}` does not apply to the `fragmentMap` before it",
                        option.keyword.name()
                    ),
                );
                subject.report(
                    option.span,
                    warning.hint("put it between the unit's number and the image"),
                );
            }
        }
    }
}
