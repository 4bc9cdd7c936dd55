//! Cuts a file into declarations, mistakes and all, without parsing their bodies, as
//! `idDeclFile::LoadAndParse` does.

use super::lexer::{BadToken, LexError, Lexer, Token, TokenKind};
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
    /// A token was found where a `{` was expected, so it is dropped together with the name.
    Dropped { name: Token, found: Token },
    /// A block with no name before it.
    Nameless(Span),
    /// The file ends after a name.
    Unfinished(Token),
    /// A lexical error, after which the rest of the file may be lost.
    Lexical { bad: BadToken, ends_file: bool },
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
    /// Block comments, each with any byte after it that it hides.
    pub block_comments: Vec<Span>,
}

struct Cutter<'a> {
    lexer: Lexer<'a>,
    folder: &'a DeclarationFolder,
    dialect: Dialect,
    simd: fearless_simd::Level,
    declarations: Vec<Declaration>,
    problems: Vec<CutProblem>,
}

/// What follows an opening brace.
struct Body {
    span: Span,
    is_unclosed: bool,
}

impl Cutter<'_> {
    /// The next token between declarations, where an error ends the file.
    fn next(&mut self) -> Option<Token> {
        match self.lexer.next()? {
            Ok(token) => Some(token),
            Err(bad) => {
                let ends_file = true;
                self.problems.push(CutProblem::Lexical { bad, ends_file });
                None
            }
        }
    }

    fn body(&mut self, open: Token) -> Body {
        let end = skip_body(self.simd, &mut self.lexer);
        if let End::Error(bad) = end {
            let ends_file = bad.error == LexError::BadByte;
            self.problems.push(CutProblem::Lexical { bad, ends_file });
        }
        Body {
            span: Span::new(open.span.end as usize, self.lexer.offset()),
            is_unclosed: end == End::Unclosed,
        }
    }

    /// Reads up to the `)` that ends a guide's parameters or arguments.
    fn closing_parenthesis(&mut self) -> Option<Token> {
        loop {
            let token = self.next()?;
            if token.kind == TokenKind::Punctuation && self.lexer.is(token, ")") {
                return Some(token);
            }
        }
    }

    /// Reads one declaration, or what stands in its place. `None` means that the file has ended.
    fn declaration(&mut self) -> Option<()> {
        let first = self.next()?;
        let typed = self.folder.type_word(&self.lexer.text(first), self.dialect);
        let name = if typed.is_some() { self.next()? } else { first };
        if self.lexer.is(name, "{") {
            let block = first.span.to(self.body(name).span);
            self.problems.push(CutProblem::Nameless(block));
            return Some(());
        }
        if let Some(DeclarationKind::Guide | DeclarationKind::InlineGuide) = typed {
            let close = self.closing_parenthesis()?;
            // Outside `guides/`, the word uses a guide and does not declare one.
            if self.folder.kind != DeclarationKind::Guide {
                self.declarations.push(Declaration {
                    kind: DeclarationKind::Material,
                    name,
                    body: name.span.end_point().to(close.span),
                    by_guide: true,
                    is_unclosed: false,
                });
                return Some(());
            }
        }
        self.block(typed.unwrap_or(self.folder.kind), name)
    }

    /// Reads the braces after a name. `None` means that the file has ended.
    fn block(&mut self, kind: DeclarationKind, name: Token) -> Option<()> {
        let known_problems = self.problems.len();
        let Some(found) = self.next() else {
            if self.problems.len() == known_problems {
                self.problems.push(CutProblem::Unfinished(name));
            }
            return None;
        };
        if !self.lexer.is(found, "{") {
            self.problems.push(CutProblem::Dropped { name, found });
            return Some(());
        }
        let body = if found.is_verbatim() {
            self.body(found)
        } else {
            // A quoted brace is accepted but not counted, so the body balances at once.
            Body {
                span: found.span.end_point(),
                is_unclosed: false,
            }
        };
        self.declarations.push(Declaration {
            kind,
            name,
            body: body.span,
            by_guide: false,
            is_unclosed: body.is_unclosed,
        });
        Some(())
    }
}

/// Cuts the part of `text` in `span`, as a file in `folder`.
pub(crate) fn cut(text: &[u8], span: Span, folder: &DeclarationFolder, dialect: Dialect) -> Cut {
    let mut cutter = Cutter {
        lexer: Lexer::within(text, span, dialect),
        folder,
        dialect,
        simd: crate::simd::level(),
        declarations: Vec::new(),
        problems: Vec::new(),
    };
    while cutter.declaration().is_some() {}
    if let Some(&comment) = cutter.lexer.block_comments.last()
        && memchr::memmem::find(&text[comment.range()], b"*/").is_none()
    {
        cutter.problems.push(CutProblem::OpenComment(comment));
    }
    Cut {
        declarations: cutter.declarations,
        problems: cutter.problems,
        block_comments: cutter.lexer.block_comments,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut_text(text: &str) -> Cut {
        let whole = Span::new(0, text.len());
        let folder = DeclarationFolder::MATERIALS;
        cut(text.as_bytes(), whole, &folder, Dialect::Doom3)
    }

    fn names(text: &str) -> Vec<&str> {
        let declarations = cut_text(text).declarations;
        let name = |found: &Declaration| &text[found.name.span.range()];
        declarations.iter().map(name).collect()
    }

    #[test]
    fn a_type_word_overrides_the_folder() {
        let found = cut_text("a { } table b { { 1 } } c {").declarations;
        assert_eq!(found[0].kind, DeclarationKind::Material);
        assert_eq!(found[1].kind, DeclarationKind::Table);
        assert!(found[2].is_unclosed && !found[1].is_unclosed);
    }

    #[test]
    fn a_stray_word_costs_the_declaration_after_it() {
        let text = "stray a { } b { }";
        assert_eq!(names(text), ["b"]);
        assert!(matches!(
            cut_text(text).problems[..],
            [CutProblem::Dropped { .. }, CutProblem::Nameless(_)]
        ));
    }

    #[test]
    fn reading_resumes_after_an_error_in_a_body_but_not_between_them() {
        assert_eq!(names("a { 1.2.3 b { }"), ["a", "b"]);
        assert_eq!(names("a { } 1.2.3 b { }"), ["a"]);
        assert_eq!(names("a { @ } b { }"), ["a"]);
    }

    #[test]
    fn quoted_braces_are_not_counted() {
        assert_eq!(names("a { \"{\" } b \"{\" c { }"), ["a", "b", "c"]);
    }
}
