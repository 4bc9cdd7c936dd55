//! Finds the brace that is missing or too many, mostly by how the text is indented.

use super::adapter::{Adapter, Tok};
use super::errors::lexical_error;
use super::keywords::Level;
use super::{Argument, DeclarationKind, Dialect, Lexer, Token, TokenKind, cut};
use crate::diagnostic::{Code, Diagnostic, Span, quote_some};
use crate::dialect::DeclarationFolder;

/// The width of the space before `offset` on its line, if nothing else stands there. A tab is four wide.
fn indentation(text: &[u8], offset: usize) -> Option<usize> {
    let width = |&byte: &u8| match byte {
        b'\t' => Some(4),
        b' ' => Some(1),
        ..b' ' | 0x80.. => Some(0),
        _ => None,
    };
    text[..offset]
        .iter()
        .rev()
        .take_while(|&&byte| byte != b'\n')
        .map(width)
        .sum()
}

/// Whether `token`, just taken, looks like the start of the next declaration.
pub(super) fn starts_declaration(adapter: &Adapter<'_>, token: Token) -> bool {
    let text = adapter.lexer.source();
    let word = adapter.lexer.text(token);
    let own = indentation(text, adapter.declaration.name.span.start as usize).unwrap_or(0);
    let is_typed = DeclarationKind::from_name(&word).is_some();
    let open = if is_typed {
        adapter.lexer.clone().next().and_then(Result::ok)
    } else {
        adapter.ahead
    };
    let is_path = word.contains(&b'/');
    // A brace follows the stage keyword `stencil`.
    token.kind != TokenKind::Punctuation
        && Level::Stage.dialects_with(&word).iter().next().is_none()
        && open.is_some_and(|open| adapter.lexer.is(open, "{"))
        && indentation(text, token.span.start as usize)
            .is_some_and(|found| is_path || is_typed || found <= own)
        && Level::Material.suggest(&word, adapter.dialect()).is_none()
}

/// Whether the brace that ends the body is more likely a stage's than the material's.
pub(super) fn has_spare_close(adapter: &Adapter<'_>) -> bool {
    let text = adapter.source.text();
    let own = indentation(text, adapter.declaration.name.span.start as usize).unwrap_or(0);
    let close = (adapter.declaration.body.end as usize).saturating_sub(1);
    let after = Lexer::within(text, Span::new(close + 1, text.len()))
        .next()
        .and_then(Result::ok);
    let continues = after.is_some_and(|token| matches!(&text[token.span.range()], b"{" | b"}"));
    continues || indentation(text, close).is_some_and(|found| found > own)
}

/// The unmatched `}` that ends the statements and stages after `start`, if that is what follows there. If not, the
/// error is how far the text was read.
pub(crate) fn intended_end(text: &[u8], start: u32, dialect: Dialect) -> Result<Span, u32> {
    let mut depth = 0usize;
    let mut is_first = true;
    for token in Lexer::within(text, Span::new(start as usize, text.len())).map_while(Result::ok) {
        let word = &text[token.span.range()];
        let starts_statement = std::mem::take(&mut is_first) || token.on_new_line;
        match (word, depth) {
            (b"}", 0) => return Ok(token.span),
            (b"}", _) => depth -= 1,
            (b"{", _) => depth += 1,
            (_, 0)
                if starts_statement
                    && [Level::Material, Level::Stage]
                        .iter()
                        .all(|it| it.find(word, dialect).is_none()) =>
            {
                return Err(token.span.start);
            }
            _ => {}
        }
    }
    Err(text.len() as u32)
}

/// The error for a stage or material that lacks its `}`. It is to be placed at the end of `last`, its last token.
pub(super) fn unclosed(adapter: &Adapter<'_>, what: &str, open: Span) -> Diagnostic {
    Diagnostic::new(
        Code::MissingBrace,
        format!("expected `}}` to close this {what}"),
    )
    .also(adapter.source.at(open), format!("the {what} opens here"))
    .fix("add `}`", " }")
}

/// A block that lacks its `}`.
struct Unclosed {
    open: Span,
    last_token: Span,
}

/// The stage that most likely lacks its `}`: one whose closing brace is indented less than its opening one.
fn likely_unclosed(text: &[u8], body: Span) -> Option<Unclosed> {
    let first_line = memchr::memrchr(b'\n', &text[..body.start as usize]).map_or(0, |at| at + 1);
    let mut line = indentation(
        text,
        text.len() - text[first_line..].trim_ascii_start().len(),
    );
    let mut open_braces = Vec::new();
    let mut last_token = body.start_point();
    for token in Lexer::within(text, body).map_while(Result::ok) {
        let own = indentation(text, token.span.start as usize);
        if token.on_new_line {
            line = own;
        }
        match &text[token.span.range()] {
            b"{" => open_braces.push((token.span, line)),
            b"}" => {
                let (open, opened_at) = open_braces.pop()?;
                if own.is_some() && own < opened_at {
                    return Some(Unclosed { open, last_token });
                }
            }
            _ => {}
        }
        last_token = token.span;
    }
    open_braces
        .pop()
        .map(|(open, _)| Unclosed { open, last_token })
}

/// A closing brace that a keyword or a comment consumed, and the error for it.
fn swallowed_brace(adapter: &Adapter<'_>) -> Option<(Span, Diagnostic)> {
    let text = adapter.source.text();
    let is_close = |span: &Span| text.get(span.range()) == Some(b"}");
    let mut keyword = "";
    let by_argument = adapter.out.iter().find_map(|&(start, tok, end)| match tok {
        Tok::Keyword(row) => {
            keyword = row.name();
            None
        }
        Tok::Argument(Argument::Absent) => None,
        Tok::Argument(_) => {
            is_close(&Span { start, end }).then_some((Span { start, end }, keyword))
        }
        _ => None,
    });
    let skipped = adapter
        .tree
        .skipped
        .iter()
        .find(|skipped| is_close(&skipped.span));
    if let Some((span, name)) =
        by_argument.or(skipped.map(|skipped| (skipped.span, skipped.by.name())))
    {
        let error = Diagnostic::new(
            Code::MissingBrace,
            format!("`{name}` takes this `}}` as part of its arguments"),
        );
        return Some((span, error.fix("put the brace on a line of its own", "\n}")));
    }
    let mut last_bytes = adapter.lexer.block_comments.iter().map(|comment| Span {
        start: comment.end - 1,
        ..*comment
    });
    let error = Diagnostic::new(
        Code::MissingBrace,
        "the engine skips this `}`, because it comes right after `*/`",
    );
    Some((
        last_bytes.find(is_close)?,
        error.fix("put a space before it", " }"),
    ))
}

/// Reports why the text ended before the material did, and names the declarations lost with it.
pub(super) fn explain_ending(adapter: &mut Adapter<'_>, closed: bool) {
    let declaration = adapter.declaration;
    let text = adapter.source.text();
    let errors = &adapter.tree.errors;
    let has_cause = errors
        .iter()
        .any(|error| matches!(error.code, Code::MissingBrace | Code::OverLimit))
        || errors.len() >= crate::limits::ERRORS;
    if !closed && let Some((error, span)) = adapter.lexical.filter(|_| adapter.ahead.is_none()) {
        adapter.fail(span, lexical_error(error, &text[span.range()]));
    } else if !closed && !has_cause {
        let read = Span {
            end: adapter.last.end,
            ..declaration.body
        };
        let (span, error) =
            swallowed_brace(adapter).unwrap_or_else(|| match likely_unclosed(text, read) {
                Some(stage) => (
                    stage.last_token.end_point(),
                    unclosed(adapter, "stage", stage.open),
                ),
                None => {
                    let open = Span {
                        start: declaration.body.start.saturating_sub(1),
                        end: declaration.body.start,
                    };
                    (
                        adapter.last.end_point(),
                        unclosed(adapter, "material", open),
                    )
                }
            });
        adapter.fail(span, error);
    }
    let rest = Span {
        start: adapter.last.end,
        ..declaration.body
    };
    if let Some(error) = adapter
        .tree
        .errors
        .iter_mut()
        .find(|error| error.code == Code::MissingBrace)
    {
        error
            .notes
            .extend(swallowed_note(text, rest, adapter.tree.dialect));
    }
}

/// Names the declarations in a part of a body, which were meant to stand on their own.
pub(crate) fn swallowed_note(text: &[u8], rest: Span, dialect: Dialect) -> Option<String> {
    let lexer = Lexer::new(text);
    let lost = cut(text, rest, &DeclarationFolder::MATERIALS, dialect).declarations;
    let names = quote_some(lost.iter().map(|lost| lexer.text(lost.name)));
    (!lost.is_empty())
        .then(|| format!("it swallows what is declared after it, so the game also loses {names}"))
}
