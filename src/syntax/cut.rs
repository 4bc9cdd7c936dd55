//! Cuts a file into declarations, mistakes and all, without parsing their bodies.

use super::lexer::{LexError, Lexer, Token, TokenKind};
use super::skim::{End, skip_body};
use crate::diagnostic::Span;
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect};

/// One declaration in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// What it declares.
    pub kind: DeclarationKind,
    /// Its name as written.
    pub name: Token,
    /// From just after its opening brace to just after its closing one. For a material that a guide
    /// declares, this is the guide's name and arguments.
    pub body: Span,
    /// Whether a guide declares it.
    pub by_guide: bool,
    /// Whether the file ends before its braces balance.
    pub is_unclosed: bool,
}

impl Declaration {
    /// From its name to its end.
    pub fn span(&self) -> Span {
        self.name.span.to(self.body)
    }
}

/// Text that the cut passes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CutProblem {
    /// A token stood where a `{` was due, so it was dropped together with the name before it.
    Dropped([Token; 2]),
    /// A block with no name before it.
    Nameless(Span),
    /// The file ends after a name.
    Unfinished(Token),
    /// A lexical error; the flag tells whether the rest of the file is lost.
    Lexical(LexError, Span, bool),
    /// A `/*` that is never closed.
    OpenComment(Span),
}

/// What a file declares, and what in it the engine passes over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cut {
    /// In file order.
    pub declarations: Vec<Declaration>,
    /// In file order.
    pub problems: Vec<CutProblem>,
    /// Block comments, each with the byte after it that it hides.
    pub block_comments: Vec<Span>,
}

struct Cutter<'a> {
    lexer: Lexer<'a>,
    level: fearless_simd::Level,
    cut: Cut,
}

impl Cutter<'_> {
    /// The next token between declarations, where an error ends the file.
    fn next(&mut self) -> Option<Token> {
        self.lexer
            .next()?
            .map_err(|(error, span)| {
                self.cut
                    .problems
                    .push(CutProblem::Lexical(error, span, true))
            })
            .ok()
    }

    /// The body after `open`, and whether the file ends before it does.
    fn body(&mut self, open: Token) -> (Span, bool) {
        let end = skip_body(self.level, &mut self.lexer);
        if let End::Error(error, span) = end {
            self.cut
                .problems
                .push(CutProblem::Lexical(error, span, error == LexError::BadByte));
        }
        (
            Span::new(open.span.end as usize, self.lexer.offset()),
            end == End::Unclosed,
        )
    }

    /// Reads up to the `)` that ends a guide's parameters or arguments.
    fn parenthesis(&mut self) -> Option<Token> {
        loop {
            let token = self.next()?;
            if token.kind == TokenKind::Punctuation && self.lexer.is(token, ")") {
                return Some(token);
            }
        }
    }

    fn declaration(&mut self, folder: &DeclarationFolder, dialect: Dialect) -> Option<()> {
        let first = self.next()?;
        let typed = folder.type_word(&self.lexer.text(first), dialect);
        let (kind, name) = if let Some(kind) = typed {
            (kind, self.next()?)
        } else {
            (folder.kind, first)
        };
        if self.lexer.is(name, "{") {
            let (body, _) = self.body(name);
            self.cut
                .problems
                .push(CutProblem::Nameless(first.span.to(body)));
            return Some(());
        }
        if matches!(
            typed,
            Some(DeclarationKind::Guide | DeclarationKind::InlineGuide)
        ) {
            let close = self.parenthesis()?;
            if folder.kind != DeclarationKind::Guide {
                let body = Span {
                    start: name.span.end,
                    end: close.span.end,
                };
                self.cut.declarations.push(Declaration {
                    kind: DeclarationKind::Material,
                    name,
                    body,
                    by_guide: true,
                    is_unclosed: false,
                });
                return Some(());
            }
        }
        let problems = self.cut.problems.len();
        let Some(open) = self.next() else {
            self.cut.problems.extend(
                (self.cut.problems.len() == problems).then_some(CutProblem::Unfinished(name)),
            );
            return None;
        };
        if self.lexer.is(open, "{") {
            // A quoted brace is accepted but not counted, so the body balances at once.
            let (body, is_unclosed) = if open.is_verbatim() {
                self.body(open)
            } else {
                (
                    Span {
                        start: open.span.end,
                        ..open.span
                    },
                    false,
                )
            };
            self.cut.declarations.push(Declaration {
                kind,
                name,
                body,
                by_guide: false,
                is_unclosed,
            });
        } else {
            self.cut.problems.push(CutProblem::Dropped([name, open]));
        }
        Some(())
    }
}

/// Cuts the part of `text` in `span`, as a file in `folder`.
pub(crate) fn cut(text: &[u8], span: Span, folder: &DeclarationFolder, dialect: Dialect) -> Cut {
    let mut cutter = Cutter {
        lexer: Lexer::within(text, span),
        level: crate::simd::level(),
        cut: Cut::default(),
    };
    while cutter.declaration(folder, dialect).is_some() {}
    let is_open = |comment: &&Span| memchr::memmem::find(&text[comment.range()], b"*/").is_none();
    cutter.cut.problems.extend(
        cutter
            .lexer
            .block_comments
            .last()
            .filter(is_open)
            .copied()
            .map(CutProblem::OpenComment),
    );
    Cut {
        block_comments: cutter.lexer.block_comments,
        ..cutter.cut
    }
}

/// Appends the canonical form of a name.
pub(crate) fn canonical_into(name: &[u8], out: &mut String) {
    let name = &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())];
    let start = out.len();
    match str::from_utf8(name) {
        Ok(name) if !name.contains('\\') => out.push_str(name),
        _ => out.push_str(&crate::names::from_bytes(name).replace('\\', "/")),
    }
    out[start..].make_ascii_lowercase();
}

/// A name as the engine declares and looks it up: lower case, `/` for `\`, and nothing from the last dot on.
pub fn canonical_name(name: impl AsRef<[u8]>) -> String {
    let mut canonical = String::new();
    canonical_into(name.as_ref(), &mut canonical);
    canonical
}
