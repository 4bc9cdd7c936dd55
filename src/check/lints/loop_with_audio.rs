//! The lint `loop-with-audio`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::syntax::Argument;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::LoopWithAudio,
    "The Dark Mod cannot loop a video with its sound. Given both words, it warns and plays the \
     video once.",
    "demo/screen
{
    { videoMap loop withAudio video/speech.roq }
}",
    "demo/screen
{
    { videoMap withAudio video/speech.roq }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    for (statement, _) in tree.statements() {
        if statement.keyword.key != Key::Video {
            continue;
        }
        let Some((_file, switches)) = tree.arguments(statement).split_last() else {
            continue;
        };
        let find = |word: &[u8]| {
            switches.iter().find_map(|switch| match *switch {
                Argument::Word(text) if tree.text(text).eq_ignore_ascii_case(word) => {
                    Some(text.span)
                }
                _ => None,
            })
        };
        if let Some(span) = find(b"loop")
            && find(b"withAudio").is_some()
        {
            let warning =
                Diagnostic::new(Code::LoopWithAudio, "`loop` is ignored with `withAudio`")
                    .note("the game warns, and plays the video once")
                    .hint("remove one of the two");
            subject.report(span, warning);
        }
    }
}
