//! Finds the brace that is missing or too many, mostly by how the text is indented.

use super::{Adapter, Terminal, lexical_error};
use crate::diagnostic::{Code, Diagnostic, Span, quote_some};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect};
use crate::limits;
use crate::syntax::keywords::{Keyword, Level};
use crate::syntax::{Argument, Lexer, Token, TokenKind, cut};

const TAB_WIDTH: usize = 4;

/// What a pair of braces holds.
#[derive(Clone, Copy)]
pub(super) enum Block {
    Material,
    Stage,
}

/// A stage that lacks its `}`.
struct UnclosedStage {
    open: Span,
    last_token: Span,
}

/// A `}` that was consumed as part of a keyword's arguments.
struct SwallowedBrace {
    span: Span,
    by: &'static Keyword,
}

/// The width of the space before `offset` on its line, if nothing else stands there.
fn indentation(text: &[u8], offset: u32) -> Option<usize> {
    let mut width = 0;
    for &byte in text[..offset as usize].iter().rev() {
        match byte {
            b'\n' => break,
            b'\t' => width += TAB_WIDTH,
            b' ' => width += 1,
            ..b' ' | 0x80.. => {}
            _ => return None,
        }
    }
    Some(width)
}

/// The indentation of the line that holds `offset`.
fn line_indentation(text: &[u8], offset: u32) -> Option<usize> {
    let line_start = memchr::memrchr(b'\n', &text[..offset as usize]).map_or(0, |at| at + 1);
    let first_word = text.len() - text[line_start..].trim_ascii_start().len();
    indentation(text, first_word as u32)
}

/// The stage that most likely lacks its `}`: one whose closing brace is indented less than the line
/// of its opening one.
fn likely_unclosed(text: &[u8], body: Span, dialect: Dialect) -> Option<UnclosedStage> {
    let mut line = line_indentation(text, body.start);
    let mut open_braces = Vec::new();
    let mut last_token = body.start_point();
    for token in Lexer::within(text, body, dialect).map_while(Result::ok) {
        let own = indentation(text, token.span.start);
        if token.on_new_line {
            line = own;
        }
        match &text[token.span.range()] {
            b"{" => open_braces.push((token.span, line)),
            b"}" => {
                let (open, opening_line) = open_braces.pop()?;
                if let (Some(own), Some(opening_line)) = (own, opening_line)
                    && own < opening_line
                {
                    return Some(UnclosedStage { open, last_token });
                }
            }
            _ => {}
        }
        last_token = token.span;
    }
    let (open, _) = open_braces.pop()?;
    Some(UnclosedStage { open, last_token })
}

/// The unmatched `}` that ends the statements and stages after `start`, if that is what follows
/// there. If not, the error is how far the text was read.
pub(crate) fn intended_end(text: &[u8], start: u32, dialect: Dialect) -> Result<Span, u32> {
    let is_keyword = |word| {
        Level::Material.find(word, dialect).is_some() || Level::Stage.find(word, dialect).is_some()
    };
    let lexer = Lexer::within(text, Span::new(start as usize, text.len()), dialect);
    let mut depth = 0usize;
    for (index, token) in lexer.map_while(Result::ok).enumerate() {
        let word = &text[token.span.range()];
        let starts_statement = depth == 0 && (index == 0 || token.on_new_line);
        match word {
            b"}" if depth == 0 => return Ok(token.span),
            b"}" => depth -= 1,
            b"{" => depth += 1,
            _ if starts_statement && !is_keyword(word) => return Err(token.span.start),
            _ => {}
        }
    }
    Err(text.len() as u32)
}

/// Names the declarations in a part of a body, which were meant to stand on their own.
pub(crate) fn swallowed_note(text: &[u8], rest: Span, dialect: Dialect) -> Option<String> {
    let lost = cut(text, rest, &DeclarationFolder::MATERIALS, dialect).declarations;
    if lost.is_empty() {
        return None;
    }
    let lexer = Lexer::new(text, dialect);
    let names = quote_some(lost.iter().map(|lost| lexer.text(lost.name)));
    Some(format!(
        "it swallows what is declared after it, so the game also loses {names}"
    ))
}

impl Adapter<'_> {
    fn name_indentation(&self) -> usize {
        indentation(self.source.text(), self.declaration.name.span.start).unwrap_or(0)
    }

    /// Whether `token`, just taken, looks like the start of the next declaration.
    pub fn starts_declaration(&self, token: Token) -> bool {
        let word = self.lexer.text(token);
        let is_type_word = DeclarationKind::from_name(&word).is_some();
        let after_name = if is_type_word {
            self.lexer.clone().next_token()
        } else {
            self.ahead
        };
        let opens_block = after_name.is_some_and(|next| self.lexer.is(next, "{"));
        // A brace also follows the stage keyword `stencil`.
        let is_stage_keyword = !Level::Stage.dialects_with(&word).is_empty();
        if token.kind == TokenKind::Punctuation || !opens_block || is_stage_keyword {
            return false;
        }
        let Some(indented) = indentation(self.source.text(), token.span.start) else {
            return false;
        };
        let is_like_name =
            is_type_word || word.contains(&b'/') || indented <= self.name_indentation();
        is_like_name && Level::Material.suggest(&word, self.dialect()).is_none()
    }

    /// Whether the brace that ends the body is more likely a stage's than the material's.
    pub fn has_spare_closing_brace(&self) -> bool {
        let text = self.source.text();
        let close = self.declaration.body.end.saturating_sub(1);
        let rest = Span::new(close as usize + 1, text.len());
        let next = Lexer::within(text, rest, self.dialect()).next_token();
        let braces_go_on = next.is_some_and(|next| matches!(&text[next.span.range()], b"{" | b"}"));
        let is_indented = indentation(text, close).is_some_and(|own| own > self.name_indentation());
        braces_go_on || is_indented
    }

    /// The error for a block that lacks its `}`, to be placed at the end of its last token.
    pub fn unclosed(&self, block: Block, open: Span) -> Diagnostic {
        let what = match block {
            Block::Material => "material",
            Block::Stage => "stage",
        };
        let message = format!("expected `}}` to close this {what}");
        Diagnostic::new(Code::MissingBrace, message)
            .also(self.source.at(open), format!("the {what} opens here"))
            .fix("add `}`", " }")
    }

    fn is_closing_brace(&self, span: Span) -> bool {
        self.source.text().get(span.range()) == Some(b"}")
    }

    fn brace_taken_by_keyword(&self) -> Option<SwallowedBrace> {
        let mut keyword = None;
        for &(start, terminal, end) in self.out.iter() {
            let span = Span { start, end };
            match terminal {
                Terminal::Keyword(row) => keyword = Some(row),
                Terminal::Argument(Argument::Absent) => {}
                Terminal::Argument(_) if self.is_closing_brace(span) => {
                    return Some(SwallowedBrace { span, by: keyword? });
                }
                _ => {}
            }
        }
        let mut skipped = self.tree.skipped.iter();
        let brace = skipped.find(|token| self.is_closing_brace(token.span))?;
        Some(SwallowedBrace {
            span: brace.span,
            by: brace.by,
        })
    }

    fn brace_hidden_by_comment(&self) -> Option<Span> {
        let comments = self.lexer.block_comments.iter();
        comments
            .map(|comment| Span::new(comment.end as usize - 1, comment.end as usize))
            .find(|&last_byte| self.is_closing_brace(last_byte))
    }

    /// Reports why the text ended before the material did, unless an error already says so.
    pub fn explain_early_end(&mut self) {
        if self.ahead.is_none()
            && let Some(bad) = self.bad_token
        {
            self.fail(bad.span, lexical_error(bad, self.source.text()));
            return;
        }
        let errors = &self.tree.errors;
        let is_cause =
            |error: &Diagnostic| matches!(error.code, Code::MissingBrace | Code::OverLimit);
        if errors.len() < limits::ERRORS && !errors.iter().any(is_cause) {
            self.report_missing_brace();
        }
    }

    fn report_missing_brace(&mut self) {
        let body = self.declaration.body;
        let read = Span {
            end: self.last.end,
            ..body
        };
        if let Some(SwallowedBrace { span, by }) = self.brace_taken_by_keyword() {
            let message = format!("`{}` takes this `}}` as part of its arguments", by.name());
            let error = Diagnostic::new(Code::MissingBrace, message);
            self.fail(span, error.fix("put the brace on a line of its own", "\n}"));
        } else if let Some(span) = self.brace_hidden_by_comment() {
            let message = "the engine skips this `}`, because it comes right after `*/`";
            let error = Diagnostic::new(Code::MissingBrace, message);
            self.fail(span, error.fix("put a space before it", " }"));
        } else if let Some(stage) = likely_unclosed(self.source.text(), read, self.dialect()) {
            let error = self.unclosed(Block::Stage, stage.open);
            self.fail(stage.last_token.end_point(), error);
        } else {
            let open = Span {
                start: body.start.saturating_sub(1),
                end: body.start,
            };
            self.fail(self.last.end_point(), self.unclosed(Block::Material, open));
        }
    }

    /// Adds the declarations that a missing brace costs to the error for it.
    pub fn name_swallowed_declarations(&mut self) {
        let unread = Span {
            start: self.last.end,
            ..self.declaration.body
        };
        let dialect = self.dialect();
        let mut errors = self.tree.errors.iter_mut();
        if let Some(error) = errors.find(|error| error.code == Code::MissingBrace)
            && let Some(note) = swallowed_note(self.source.text(), unread, dialect)
        {
            error.notes.push(note);
        }
    }
}
