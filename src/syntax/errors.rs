//! Words the parser's errors, and finds the likely cause behind them so that one mistake gives one message.

use super::adapter::{Adapter, Read, Stop};
use super::keywords::Level;
use super::{DeclarationKind, LexError, Lexer, Token, TokenKind, cut};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::DeclarationFolder;

/// The width of the space before `offset` on its line, if nothing else stands there. A tab is four wide.
fn indentation(text: &[u8], offset: usize) -> Option<usize> {
    let before = text[..offset].iter().rev().take_while(|&&byte| byte != b'\n');
    before
        .map(|&byte| {
            (byte <= b' ' || byte >= 0x80).then_some(if byte == b'\t' { 4 } else { usize::from(byte == b' ') })
        })
        .sum()
}

pub(crate) fn lexical_error(error: LexError, text: &[u8]) -> Diagnostic {
    let (message, hint) = match error {
        LexError::BadByte => (format!("{} cannot stand outside a string or comment", quote(text)), "remove it"),
        LexError::TwoDots => {
            (format!("the number {} has more than one dot", quote(text)), "remove a dot, or add the missing comma")
        }
        LexError::OpenString => {
            ("this string is not closed on its line".into(), "add the closing quote, or remove this one")
        }
        LexError::NothingToJoin => {
            ("a backslash after a string must be followed by another string".into(), "remove the backslash")
        }
    };
    Diagnostic::new(Code::BadToken, message).hint(hint)
}

/// The error for a word that none of `levels` knows: another dialect's, or perhaps misspelt.
fn unknown_word(adapter: &Adapter<'_>, levels: &[Level], word: &[u8], code: Code) -> Diagnostic {
    let (level, dialect) = (levels[0], adapter.dialect());
    let elsewhere =
        levels.iter().map(|level| level.dialects_with(word)).find_map(|set| Some((set, set.iter().next()?)));
    if let Some((set, first)) = elsewhere {
        return Diagnostic::new(
            Code::ForeignKeyword,
            format!("{} is not {} in {}", quote(word), level.with_article(), dialect.title()),
        )
        .note(format!("it belongs to {set}"))
        .hint(format!("remove it, or if that is your game, use `--dialect {first}`"));
    }
    let suggestion = levels.iter().find_map(|level| level.suggest(word, dialect));
    Diagnostic::new(code, format!("{} is not {}", quote(word), level.with_article())).suggest(suggestion)
}

/// Adds what the lexer's quirks may have to do with an unexpected token.
pub(super) fn with_token_hints(adapter: &Adapter<'_>, token: Token, error: Diagnostic) -> Diagnostic {
    let (source, text) = (adapter.lexer.source(), adapter.lexer.text(token));
    let start = token.span.start as usize;
    let before = start.checked_sub(1).map_or(b' ', |at| source[at]);
    let is_name = token.kind == TokenKind::Name;
    let name_starts_with_term = text
        .split(|&byte| byte == b'/')
        .next()
        .is_some_and(|first| first.is_empty() || Level::Term.find(first, adapter.dialect()).is_some());
    if adapter.lexer.block_comments.iter().any(|comment| comment.end == token.span.start) && before > b' ' {
        error.hint("the engine skips the character after `*/`; put a space there")
    } else if is_name && memchr::memmem::find(&text, b"//").is_some() {
        error.hint("`//` starts a comment only after a space")
    } else if is_name && text.len() > 1 && text.contains(&b'/') && name_starts_with_term {
        error.hint("a slash joins what touches it into one name; put spaces around it")
    } else if is_name && before.is_ascii_digit() {
        error.hint(
            "a number ends before this: an exponent is a lower-case `e`, and only a number with a dot may end in `f`",
        )
    } else if *text == *b"-" && before.is_ascii_alphanumeric() {
        error.hint("a name cannot hold `-`, even in quotes; rename the file")
    } else if *text == *b"--" {
        error.hint("put a space between the two minus signs")
    } else {
        error
    }
}

/// Whether `token`, just taken, looks like the start of the next declaration.
fn starts_declaration(adapter: &Adapter<'_>, token: Token) -> bool {
    let text = adapter.lexer.source();
    let own = indentation(text, adapter.declaration.name.span.start as usize).unwrap_or(0);
    let is_typed = DeclarationKind::from_name(adapter.lexer.text(token)).is_some();
    let open = if is_typed { adapter.lexer.clone().next().and_then(Result::ok) } else { adapter.ahead };
    let is_path = adapter.lexer.text(token).contains(&b'/');
    // A brace follows the stage keyword `stencil`.
    token.kind != TokenKind::Punctuation
        && Level::Stage.dialects_with(&adapter.lexer.text(token)).iter().next().is_none()
        && open.is_some_and(|open| adapter.lexer.is(open, "{"))
        && indentation(text, token.span.start as usize).is_some_and(|found| is_path || is_typed || found <= own)
        && Level::Material.suggest(&adapter.lexer.text(token), adapter.dialect()).is_none()
}

/// Whether more braces close than open in the rest of the body, less the material's own.
fn has_spare_close(adapter: &Adapter<'_>) -> bool {
    let text = adapter.source.text();
    let own = indentation(text, adapter.declaration.name.span.start as usize).unwrap_or(0);
    let close = (adapter.declaration.body.end as usize).saturating_sub(1);
    let after = Lexer::within(text, Span::new(close + 1, text.len())).next().and_then(Result::ok);
    let continues = after.is_some_and(|token| matches!(&text[token.span.range()], b"{" | b"}"));
    continues || indentation(text, close).is_some_and(|found| found > own)
}

/// Reports a token that is no keyword where it stands. Returns `Ok` if it repaired the structure instead.
pub(super) fn unknown_keyword(adapter: &mut Adapter<'_>, level: Level, token: Token) -> Read<()> {
    let (word, dialect) = (adapter.lexer.text(token), adapter.dialect());
    if adapter.shortcut.is_none() {
        if let (b"{", Some(open)) = (&*word, adapter.stage) {
            let error = Diagnostic::new(Code::MissingBrace, "this stage is not closed")
                .also(adapter.source.at(token.span), "the next stage opens here")
                .hint("add a `}` before the next stage");
            if let Stop::Body = adapter.fail(open, error) {
                return Err(Stop::Body);
            }
            adapter.close_stage(token.span);
            adapter.open_stage(token.span);
            return Ok(());
        }
        if starts_declaration(adapter, token) {
            adapter.last = Span { end: token.span.start, ..token.span };
            return Err(Stop::Body);
        }
    }
    let other = if level == Level::Stage { Level::Material } else { Level::Stage };
    let error = match other.find(&word, dialect) {
        Some(keyword) if level == Level::Material && has_spare_close(adapter) => {
            let error = Diagnostic::new(Code::MissingBrace, format!("{} stands outside a stage", quote(&word)));
            if let Stop::Body = adapter.fail(token.span, error.hint("add the stage's `{` before this line")) {
                return Err(Stop::Body);
            }
            adapter.open_stage(token.span);
            return adapter.statement(keyword, token);
        }
        Some(_) => Diagnostic::new(Code::UnknownKeyword, format!("{} is a {other}, not a {level}", quote(&word)))
            .hint(if level == Level::Stage { "move it out of the stage's braces" } else { "move it into a stage" }),
        None if token.kind == TokenKind::Name || token.on_new_line => {
            unknown_word(adapter, &[level], &word, Code::UnknownKeyword)
        }
        None => {
            let error =
                Diagnostic::new(Code::UnknownKeyword, format!("{} is left over where a {level} is due", quote(&word)));
            match adapter.keyword {
                Some(before) if *word == *b"(" && !adapter.tree.image_steps.is_empty() => {
                    unknown_function(adapter, error, before.name())
                }
                Some(before) => error.hint(format!("`{}` is written like `{}`", before.name(), before.example())),
                None => error,
            }
        }
    };
    let error = with_swallow_note(adapter, token, with_token_hints(adapter, token, error));
    Err(adapter.fail(token.span, error))
}

/// A `(` after an image's name: the name was meant as a function.
fn unknown_function(adapter: &Adapter<'_>, error: Diagnostic, keyword: &str) -> Diagnostic {
    let Some(&super::ImageStep::File(Some(name))) =
        adapter.tree.image_steps.last().filter(|_| adapter.shortcut.is_none())
    else {
        return error;
    };
    let found = unknown_word(adapter, &[Level::ImageFunction], &adapter.lexer.text(name), Code::UnknownKeyword);
    Diagnostic { replacement: None, ..found }
        .note(format!("`{keyword}` takes it for a file's name, and the `(` is left over"))
}

/// Points at the keyword that swallowed the word before, which is the real mistake.
fn with_swallow_note(adapter: &Adapter<'_>, token: Token, error: Diagnostic) -> Diagnostic {
    let text = adapter.source.text();
    let near = |span: Span| {
        adapter.shortcut.is_none()
            && text[span.end as usize..token.span.start as usize].iter().filter(|&&byte| byte == b'\n').count() == 0
    };
    match (adapter.tree.skipped.last(), adapter.tree.image_steps.last(), adapter.keyword) {
        (Some(skipped), ..) if near(skipped.span) => error
            .also(adapter.source.at(skipped.span), format!("`{}` took this for {}", skipped.by.name(), skipped.due))
            .hint(format!("`{}` is written like `{}`", skipped.by.name(), skipped.by.example())),
        (_, Some(&super::ImageStep::File(Some(name))), Some(by)) if name.on_new_line && near(name.span) => {
            error.also(adapter.source.at(name.span), format!("`{}` took this for the name of its image", by.name()))
        }
        _ => error,
    }
}

/// Reports the token ahead, which should have been a word of one of `levels`.
pub(super) fn unknown_argument(adapter: &mut Adapter<'_>, levels: &[Level], token: Token) -> Stop {
    let word = adapter.lexer.text(token);
    if token.on_new_line || *word == *b"}" {
        return adapter.fail(
            adapter.last,
            Diagnostic::new(Code::BadArgument, format!("{} must follow this", levels[0].with_article())),
        );
    }
    let mut error = unknown_word(adapter, levels, &word, Code::BadArgument);
    if error.hints.is_empty() {
        let names: Vec<_> = levels[0].keywords(adapter.dialect()).map(|row| row.name()).collect();
        error = error.hint(format!("the choices are {}", names.join(", ")));
    }
    adapter.fail(token.span, with_token_hints(adapter, token, error))
}

pub(super) fn unknown_term(adapter: &mut Adapter<'_>, token: Token) -> Stop {
    let (word, dialect) = (adapter.lexer.text(token), adapter.dialect());
    let is_statement = token.kind == TokenKind::Punctuation || Level::Stage.find(&word, dialect).is_some();
    if token.on_new_line && is_statement {
        return adapter.fail(adapter.last, Diagnostic::new(Code::BadExpression, "a value must follow this"));
    }
    let mut error = with_token_hints(adapter, token, unknown_word(adapter, &[Level::Term], &word, Code::BadExpression));
    if error.hints.is_empty() {
        error = error.hint(
            "a term is a number, `time`, `parm0` to `parm11`, `global0` to `global7`, `sound`, or `table[index]`",
        );
    }
    adapter.fail(token.span, error)
}

/// The `{` that most likely lacks its partner, going by indentation.
fn likely_unclosed(text: &[u8], body: Span) -> Option<Span> {
    let first_line = memchr::memrchr(b'\n', &text[..body.start as usize]).map_or(0, |at| at + 1);
    let mut line = indentation(text, text.len() - text[first_line..].trim_ascii_start().len());
    let mut open = Vec::new();
    for token in Lexer::within(text, body).map_while(Result::ok) {
        let own = indentation(text, token.span.start as usize);
        line = if token.on_new_line { own } else { line };
        match &text[token.span.range()] {
            b"{" => open.push((token.span, line)),
            b"}" => {
                let (brace, opened) = open.pop()?;
                if own.is_some() && own < opened {
                    return Some(brace);
                }
            }
            _ => {}
        }
    }
    open.pop().map(|(brace, _)| brace)
}

/// A closing brace that a keyword or a comment consumed, and a label for it.
fn swallowed_brace(adapter: &Adapter<'_>) -> Option<(Span, String)> {
    let text = adapter.source.text();
    let is_close = |span: &Span| text.get(span.range()) == Some(b"}");
    let mut keyword = "";
    let by_argument = adapter.out.iter().find_map(|&(start, tok, end)| {
        match tok {
            super::adapter::Tok::Keyword(row) => keyword = row.name(),
            super::adapter::Tok::Argument(super::Argument::Absent) => {}
            super::adapter::Tok::Argument(_) => {
                return Some((Span { start, end }, keyword)).filter(|(span, _)| is_close(span));
            }
            _ => {}
        }
        None
    });
    let by_skipping = adapter
        .tree
        .skipped
        .iter()
        .find(|skipped| is_close(&skipped.span))
        .map(|skipped| (skipped.span, skipped.by.name()));
    let by_comment =
        adapter.lexer.block_comments.iter().map(|comment| Span { start: comment.end - 1, ..*comment }).find(is_close);
    let by_keyword = by_argument
        .or(by_skipping)
        .map(|(span, name)| (span, format!("`{name}` takes this `}}` as part of its arguments")));
    by_keyword
        .or(by_comment.map(|span| (span, "the engine skips this `}`, because it comes right after `*/`".to_owned())))
}

/// Reports why the text ended before the material did, and names the declarations lost with it.
pub(super) fn explain_ending(adapter: &mut Adapter<'_>, closed: bool) {
    let (source, declaration) = (adapter.source, adapter.declaration);
    let text = source.text();
    let has_cause = adapter.tree.errors.iter().any(|error| matches!(error.code, Code::MissingBrace | Code::OverLimit))
        || adapter.tree.errors.len() >= crate::limits::ERRORS;
    if !closed && let Some((error, span)) = adapter.lexical.filter(|_| adapter.ahead.is_none()) {
        adapter.fail(span, lexical_error(error, &text[span.range()]));
    } else if !closed && !has_cause {
        let read = Span { end: adapter.last.end, ..declaration.body };
        let brace = Span { start: declaration.body.start.saturating_sub(1), end: declaration.body.start };
        let (span, error) = match (swallowed_brace(adapter), likely_unclosed(text, read)) {
            (Some((span, message)), _) => {
                (span, Diagnostic::new(Code::MissingBrace, message).hint("put the brace on a line of its own"))
            }
            (None, Some(stage)) => {
                (stage, Diagnostic::new(Code::MissingBrace, "this stage is not closed").hint("add its `}`"))
            }
            (None, None) => {
                (brace, Diagnostic::new(Code::MissingBrace, "this material is not closed").hint("add its `}`"))
            }
        };
        adapter.fail(span, error);
    }
    let Some(error) = adapter.tree.errors.iter_mut().find(|error| error.code == Code::MissingBrace) else { return };
    error.notes.extend(swallowed_note(
        text,
        Span { start: adapter.last.end, ..declaration.body },
        adapter.tree.dialect,
    ));
}

/// Names the declarations in a part of a body, which were meant to stand on their own.
pub(crate) fn swallowed_note(text: &[u8], rest: Span, dialect: super::Dialect) -> Option<String> {
    let (lexer, lost) = (Lexer::new(text), cut(text, rest, &DeclarationFolder::MATERIALS, dialect).declarations);
    let names: Vec<_> = lost.iter().take(8).map(|lost| quote(lexer.text(lost.name))).collect();
    let more = if lost.len() > names.len() { format!(" and {} more", lost.len() - names.len()) } else { String::new() };
    (!lost.is_empty())
        .then(|| format!("it swallows what is declared after it, so the game also loses {}{more}", names.join(", ")))
}
