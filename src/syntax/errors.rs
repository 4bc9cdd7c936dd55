//! Words the parser's errors, and finds the likely cause behind them so that one mistake gives one message.

use super::adapter::{Adapter, Read, Stop};
use super::keywords::Level;
use super::{LexError, Token, TokenKind, braces, habits};
use crate::diagnostic::{Code, Diagnostic, Span, quote};

pub(crate) fn lexical_error(error: LexError, text: &[u8]) -> Diagnostic {
    let bad_token = |message: &str| Diagnostic::new(Code::BadToken, message);
    match error {
        LexError::BadByte => bad_token(&format!(
            "unexpected {} outside a string or comment",
            quote(text)
        ))
        .fix("remove it", ""),
        LexError::TwoDots => {
            bad_token(&format!("the number {} has more than one dot", quote(text)))
                .hint("remove a dot, or add the missing comma")
        }
        LexError::OpenString => bad_token("unterminated string")
            .hint("add the closing quote on this line, or remove this one"),
        LexError::NothingToJoin => {
            bad_token("expected a string after the backslash").hint("remove the backslash")
        }
    }
}

/// The error for a word that none of `levels` knows: another dialect's, or perhaps misspelt.
pub(super) fn unknown_word(
    adapter: &Adapter<'_>,
    levels: &[Level],
    word: &[u8],
    code: Code,
) -> Diagnostic {
    let level = levels[0];
    let dialect = adapter.dialect();
    let mut elsewhere = levels.iter().map(|level| level.dialects_with(word));
    if let Some((set, first)) = elsewhere.find_map(|set| Some((set, set.iter().next()?))) {
        let message = format!(
            "{} is not {} in {}",
            quote(word),
            level.with_article(),
            dialect.title()
        );
        return Diagnostic::new(Code::ForeignKeyword, message)
            .note(format!("it belongs to {set}"))
            .hint(format!(
                "remove it, or if that is your game, use `--dialect {first}`"
            ));
    }
    let message = match code {
        Code::UnknownKeyword => format!("unknown {level} {}", quote(word)),
        _ if level == Level::Term => format!("expected a value, found {}", quote(word)),
        _ => format!("expected {}, found {}", level.with_article(), quote(word)),
    };
    Diagnostic::new(code, message)
        .suggest(levels.iter().find_map(|level| level.suggest(word, dialect)))
}

/// Adds what the lexer's quirks may have to do with an unexpected token.
pub(super) fn with_token_hints(
    adapter: &Adapter<'_>,
    token: Token,
    error: Diagnostic,
) -> Diagnostic {
    let text = adapter.lexer.text(token);
    let before = (token.span.start as usize)
        .checked_sub(1)
        .map_or(b' ', |at| adapter.lexer.source()[at]);
    let is_name = token.kind == TokenKind::Name;
    let first_part = text.split(|&byte| byte == b'/').next().unwrap_or_default();
    let starts_with_term =
        first_part.is_empty() || Level::Term.find(first_part, adapter.dialect()).is_some();
    if adapter
        .lexer
        .block_comments
        .iter()
        .any(|comment| comment.end == token.span.start)
        && before > b' '
    {
        error.hint("the engine skips the character after `*/`; put a space there")
    } else if is_name && let Some(at) = memchr::memmem::find(&text, b"//") {
        let (name, comment) = text.split_at(at);
        let spaced = String::from_utf8_lossy(&[name, b" ", comment].concat()).into_owned();
        error.fix("`//` starts a comment only after a space", spaced)
    } else if is_name && text.len() > 1 && text.contains(&b'/') && starts_with_term {
        let spaced = String::from_utf8_lossy(&text).replace('/', " / ");
        error.fix(
            "put spaces around `/`, which otherwise joins what touches it into one name",
            spaced.trim_end(),
        )
    } else if is_name && before.is_ascii_digit() {
        error.hint(
            "a number ends before this: an exponent is a lower-case `e`, and only a number with a dot may end in `f`",
        )
    } else if *text == *b"-" && before.is_ascii_alphanumeric() {
        error.hint("a name cannot hold `-`, even in quotes; rename the file")
    } else if *text == *b"--" {
        error.fix("put a space between the two minus signs", "- -")
    } else {
        error
    }
}

/// Reports the open stage as not closed after `last`, and closes it.
fn close_stage_after(adapter: &mut Adapter<'_>, open: Span, last: Span) -> Read<()> {
    adapter.report(last.end_point(), braces::unclosed(adapter, "stage", open))?;
    adapter.close_stage(last);
    Ok(())
}

/// Reports a token that is no keyword where it stands; `before` is the token before it. Returns `Ok` if it repaired
/// the structure instead.
pub(super) fn unknown_keyword(
    adapter: &mut Adapter<'_>,
    level: Level,
    token: Token,
    before: Span,
) -> Read<()> {
    let word = adapter.lexer.text(token);
    if adapter.shortcut.is_none() {
        if let (b"{", Some(open)) = (&*word, adapter.stage) {
            close_stage_after(adapter, open, before)?;
            adapter.open_stage(token.span);
            return Ok(());
        }
        if braces::starts_declaration(adapter, token) {
            adapter.last = before;
            return Err(Stop::Body);
        }
    }
    let other = if level == Level::Stage {
        Level::Material
    } else {
        Level::Stage
    };
    let Some(keyword) = other.find(&word, adapter.dialect()) else {
        let (span, error) = stray_token(adapter, level, token);
        return Err(adapter.fail(span, error));
    };
    match adapter.stage {
        Some(open) if adapter.declaration.is_unclosed && adapter.shortcut.is_none() => {
            close_stage_after(adapter, open, before)?;
        }
        None if braces::has_spare_close(adapter) => {
            let message = format!("expected `{{` before the stage keyword {}", quote(&word));
            adapter.report(
                token.span.start_point(),
                Diagnostic::new(Code::MissingBrace, message).fix("add `{`", "{ "),
            )?;
            adapter.open_stage(token.span);
        }
        _ => {
            let hint = if level == Level::Stage {
                "move it out of the stage's braces"
            } else {
                "move it into a stage"
            };
            let error = Diagnostic::new(
                Code::UnknownKeyword,
                format!("{} is a {other}, not a {level}", quote(&word)),
            );
            return Err(adapter.fail(
                token.span,
                with_token_hints(adapter, token, error.hint(hint)),
            ));
        }
    }
    adapter.statement(keyword, token)
}

/// From a token to the last one on its line that is not a brace.
fn rest_of_statement(adapter: &Adapter<'_>, token: Token) -> Span {
    let following = adapter
        .ahead
        .into_iter()
        .chain(adapter.lexer.clone().map_while(Result::ok));
    let on_line = following.take_while(|&next| !next.on_new_line && !adapter.is_brace(next));
    token.span.to(on_line.last().unwrap_or(token).span)
}

/// The first comma between two digits in the statement before a comma that is left over, that one included.
fn decimal_comma(adapter: &Adapter<'_>, left_over: Token) -> Option<Span> {
    let start = adapter.word.end as usize;
    let text = adapter
        .lexer
        .source()
        .get(start..=left_over.span.end as usize)?;
    let is_decimal = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    let mut commas = (start + 1..)
        .zip(text.windows(3))
        .filter(|(_, bytes)| is_decimal(bytes));
    // With several, the commas between the values have no spaces either, and which one is wrong cannot be told.
    let (at, _) = commas.next().filter(|_| commas.next().is_none())?;
    Some(Span::new(at, at + 1))
}

/// The error for a token that is no keyword anywhere, and its place.
fn stray_token(adapter: &Adapter<'_>, level: Level, token: Token) -> (Span, Diagnostic) {
    let word = adapter.lexer.text(token);
    if token.kind == TokenKind::Name || *word == *b"#" {
        let statement = rest_of_statement(adapter, token);
        if let Some(error) = habits::explain(
            &adapter.lexer.source()[statement.range()],
            adapter.dialect(),
        ) {
            return (
                if error.replacement.is_some() {
                    statement
                } else {
                    token.span
                },
                error,
            );
        }
    }
    let unknown = unknown_word(adapter, &[level], &word, Code::UnknownKeyword);
    let unknown = habits::advise(unknown, &word, level, adapter.dialect());
    let is_meant_as_keyword =
        token.kind == TokenKind::Name && (token.on_new_line || !unknown.hints.is_empty());
    let before = adapter
        .keyword
        .filter(|_| !token.on_new_line && adapter.word.end < token.span.start);
    let unexpected = |message| Diagnostic::new(Code::UnknownKeyword, message);
    let error = match (&*word, before) {
        _ if is_meant_as_keyword => unknown,
        (b";", _) => unexpected("unexpected `;`: a statement ends without one".to_owned())
            .fix("remove it", ""),
        (b",", Some(_)) if let Some(comma) = decimal_comma(adapter, token) => {
            let error = Diagnostic::new(Code::BadArgument, "expected a decimal point, found `,`");
            return (comma, error.fix("write `.`", "."));
        }
        (b",", Some(before)) if before.name() == "rgb" => {
            unexpected("`rgb` takes one value, for all three channels".to_owned())
                .hint("for a colour, write `color 1, 0.5, 0.2, 1`")
        }
        (b")" | b"]", Some(_)) => {
            unexpected(format!("unmatched {}", quote(&word))).hint("add its partner, or remove it")
        }
        (_, Some(before)) if adapter.statement_ends_before(token) => unexpected(format!(
            "expected the end of `{}`, found {}",
            adapter.written_word(),
            quote(&word)
        ))
        .hint(format!("it is written like `{}`", before.example())),
        _ if token.kind == TokenKind::Name => unknown,
        _ => unexpected(format!("expected a {level}, found {}", quote(&word))),
    };
    (token.span, with_token_hints(adapter, token, error))
}

/// The error for an argument that is not there, to be placed at the last token taken.
pub(super) fn missing_argument(adapter: &Adapter<'_>, code: Code, what: &str) -> Diagnostic {
    let last = quote(
        adapter
            .lexer
            .source()
            .get(adapter.last.range())
            .unwrap_or_default(),
    );
    let error = Diagnostic::new(code, format!("expected {what} after {last}"));
    match adapter.keyword {
        Some(keyword) => error.hint(format!("write it like `{}`", keyword.example())),
        None => error,
    }
}

/// Reports the token ahead, which should have been a word of one of `levels`.
pub(super) fn unknown_argument(adapter: &mut Adapter<'_>, levels: &[Level], token: Token) -> Stop {
    let word = adapter.lexer.text(token);
    if token.on_new_line || *word == *b"}" {
        return adapter.fail(
            adapter.last,
            missing_argument(adapter, Code::BadArgument, &levels[0].with_article()),
        );
    }
    let mut error = unknown_word(adapter, levels, &word, Code::BadArgument);
    if error.hints.is_empty() {
        let names: Vec<_> = levels[0]
            .keywords(adapter.dialect())
            .map(|row| row.name())
            .collect();
        error = error.hint(format!("the choices are {}", names.join(", ")));
    }
    adapter.fail(token.span, with_token_hints(adapter, token, error))
}

/// Reports a token that is no term. The last token taken is the one before it.
pub(super) fn unknown_term(adapter: &mut Adapter<'_>, token: Token) -> Stop {
    let word = adapter.lexer.text(token);
    if adapter.starts_statement(token)
        || (token.on_new_line && token.kind == TokenKind::Punctuation)
    {
        return adapter.fail(
            adapter.last,
            missing_argument(adapter, Code::BadExpression, "a value"),
        );
    }
    let mut error = with_token_hints(
        adapter,
        token,
        unknown_word(adapter, &[Level::Term], &word, Code::BadExpression),
    );
    if token.kind == TokenKind::Name
        && adapter.lexer.source().get(token.span.end as usize) == Some(&b'(')
        && error.hints.is_empty()
    {
        error = error
            .hint("there are no functions; look a value up in a table, as in `sinTable[time]`");
    }
    if error.hints.is_empty() {
        error = error.hint(
            "a value is a number, `time`, `parm0` to `parm11`, `global0` to `global7`, `sound`, or `table[index]`",
        );
    }
    adapter.fail(token.span, error)
}
