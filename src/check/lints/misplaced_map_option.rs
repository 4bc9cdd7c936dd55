//! The lint `misplaced-map-option`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Argument;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MisplacedMapOption,
    "The options of a `fragmentMap` come before its image. After it they go to the stage, which \
     has no image of its own.",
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
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for stage in subject.stages() {
        for (map, option) in stage.statements().zip(stage.statements().skip(1)) {
            let between = Span {
                start: map.span.end,
                end: option.span.start,
            };
            if map.keyword.key == Key::FragmentMap
                && matches!(option.keyword.key, Key::Option(_))
                && !subject.text(between).contains(&b'\n')
            {
                let name = option.keyword.name();
                let message = format!("`{name}` does not apply to the `fragmentMap` before it");
                let mut warning = Diagnostic::new(Code::MisplacedMapOption, message)
                    .hint("put it between the unit's number and the image");
                if let [.., Argument::Image(image)] = subject.tree.arguments(map) {
                    let inserted = (image.span.start_point(), format!("{name} "));
                    let removed = (between.to(option.span), String::new());
                    warning = subject.repaired(warning, [inserted, removed]);
                }
                subject.report(option.span, warning);
            }
        }
    }
}
