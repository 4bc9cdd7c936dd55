//! Gives each token its role, from the level it stands at and the keyword before it.
//!
//! Invariant: the tokens handed to the grammar are well formed. A statement with an error is reported
//! and dropped, and reading goes on at the next line or brace. The first error is the engine's verdict.
//!
//! The engine takes almost any token for an argument, so its first error often lies well after the mistake. A body
//! with an error is therefore read a second time, strictly, and the errors are those of that reading.

use std::sync::Arc;

use super::grammar::BodyParser;
use super::keywords::{ArgumentRole, Keyword, Level, Shape};
use super::{
    Argument, Declaration, Dialect, Lexer, NodeKind, Operator, Text, Token, Tree, braces, errors,
};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::limits;

/// What the parser looks for at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// A word of this level. At [`Level::Term`], a table's name fits too.
    Word(Level),
    /// An image path or function.
    Image,
    /// The name of a file in `glprogs/`.
    ProgramFile,
    /// A table's name.
    Table,
    /// Anything else.
    Other,
}

impl From<ArgumentRole> for Wanted {
    fn from(role: ArgumentRole) -> Self {
        match role {
            ArgumentRole::Word(level) => Self::Word(level),
            ArgumentRole::Program => Self::ProgramFile,
            ArgumentRole::Table => Self::Table,
            _ => Self::Other,
        }
    }
}

/// A terminal of the grammar.
#[derive(Clone, Copy, Debug)]
pub enum Tok {
    OpenStage,
    CloseStage,
    Keyword(&'static Keyword),
    Argument(Argument),
    GroupingRight,
    GroupingLeft,
    Leaf(NodeKind),
    /// A table's name and its `[`.
    Table(Text),
    /// A function's name and its `(`.
    Function(Operator),
    Product(Operator),
    Sum(Operator),
    Order(Operator),
    Equality(Operator),
    And(Operator),
    Or(Operator),
    OpenParen,
    CloseParen,
    CloseBracket,
    Comma,
}

pub(super) type Spanned = (u32, Tok, u32);

/// Why a statement was given up. Whatever there is to say has been reported.
pub(super) enum Stop {
    /// Reading can go on with the next statement.
    Statement,
    /// There is nothing more to read.
    Body,
}

pub(super) type Read<T> = Result<T, Stop>;

pub(super) struct Adapter<'a> {
    pub source: &'a Arc<Source>,
    pub declaration: &'a Declaration,
    pub lexer: Lexer<'a>,
    pub tree: &'a mut Tree,
    pub out: &'a mut Vec<Spanned>,
    /// The token after the last one taken; `None` at the end of the text or at a lexical error.
    pub ahead: Option<Token>,
    /// The last token taken.
    pub last: Span,
    /// The keyword whose arguments are being read.
    pub keyword: Option<&'static Keyword>,
    /// Where that keyword is.
    pub word: Span,
    /// The end of the last statement that was read without an error.
    pub statement_end: u32,
    /// Whether the text is read as its author meant it, and not as the engine does.
    pub is_strict: bool,
    /// While a shortcut's text is read a second time: where that text was written.
    pub shortcut: Option<Span>,
    /// The opening of the stage being read.
    pub stage: Option<Span>,
    /// The lexical error that ended the text, if one did.
    pub lexical: Option<(super::LexError, Span)>,
}

impl Adapter<'_> {
    pub fn dialect(&self) -> Dialect {
        self.tree.dialect
    }

    /// Where a span of the text being read is in the file.
    pub fn written(&self, span: Span) -> Span {
        self.shortcut.unwrap_or(span)
    }

    #[inline]
    pub fn advance(&mut self) {
        if let Some(token) = self.ahead {
            self.last = token.span;
        }
        self.ahead = self
            .lexer
            .next()
            .and_then(|read| read.map_err(|error| self.lexical = Some(error)).ok());
    }

    /// The next token, which must exist.
    #[inline]
    pub fn peek(&mut self, wanted: Wanted) -> Read<Token> {
        self.ahead.ok_or_else(|| {
            self.tree.wanted.get_or_insert(wanted);
            Stop::Body
        })
    }

    #[inline]
    pub fn take(&mut self, wanted: Wanted) -> Read<Token> {
        let token = self.peek(wanted)?;
        self.advance();
        Ok(token)
    }

    /// The next token, if it is on this line.
    pub fn peek_on_line(&mut self, wanted: Wanted) -> Option<Token> {
        if self.ahead.is_none() && !self.lexer.on_new_line {
            self.tree.wanted.get_or_insert(wanted);
        }
        self.ahead.filter(|token| !token.on_new_line)
    }

    pub fn take_on_line(&mut self, wanted: Wanted) -> Option<Token> {
        self.peek_on_line(wanted).inspect(|_| self.advance())
    }

    /// Takes the next token if its text is `word`.
    pub fn eat(&mut self, word: &str) -> bool {
        self.ahead
            .filter(|&token| self.lexer.is(token, word))
            .inspect(|_| self.advance())
            .is_some()
    }

    #[inline]
    pub fn emit(&mut self, tok: Tok, span: Span) {
        let span = self.written(span);
        self.out.push((span.start, tok, span.end));
    }

    pub fn store(&mut self, token: Token) -> Text {
        self.tree
            .store(&self.lexer.text(token), self.written(token.span))
    }

    pub fn is_brace(&self, token: Token) -> bool {
        self.lexer.is(token, "{") || self.lexer.is(token, "}")
    }

    /// Whether a token most likely starts the next statement, and so is no argument of this one.
    pub fn starts_statement(&self, token: Token) -> bool {
        let is_keyword = |level: Level| {
            level
                .find(&self.lexer.text(token), self.dialect())
                .is_some()
        };
        self.is_brace(token)
            || (token.on_new_line && (is_keyword(Level::Stage) || is_keyword(Level::Material)))
    }

    /// Whether only space lies between the last whole statement and a token.
    pub fn statement_ends_before(&self, token: Token) -> bool {
        let between = self
            .lexer
            .source()
            .get(self.statement_end as usize..token.span.start as usize);
        between.is_some_and(|text| text.trim_ascii().is_empty())
    }

    /// The keyword whose arguments are being read, as it was written.
    pub fn written_word(&self) -> String {
        String::from_utf8_lossy(
            self.lexer
                .source()
                .get(self.word.range())
                .unwrap_or_default(),
        )
        .into_owned()
    }

    /// Records an error that has been repaired, so that reading goes on.
    pub fn report(&mut self, span: Span, error: Diagnostic) -> Read<()> {
        match self.fail(span, error) {
            Stop::Statement => Ok(()),
            Stop::Body => Err(Stop::Body),
        }
    }

    /// Records an error, and gives the statement up.
    pub fn fail(&mut self, span: Span, mut error: Diagnostic) -> Stop {
        if self.shortcut.is_some() {
            error = Diagnostic::new(
                Code::BadArgument,
                "this image's name is not one word, and quotes do not make it one",
            )
            .note(format!(
                "the engine removes the quotes and reads the name again: {}",
                error.message
            ))
            .hint("rename the file, with only letters, digits and underscores");
        }
        self.tree
            .errors
            .push(error.at(self.source.at(self.written(span))));
        if self.tree.errors.len() < limits::ERRORS && self.shortcut.is_none() {
            Stop::Statement
        } else {
            Stop::Body
        }
    }

    pub fn open_stage(&mut self, span: Span) {
        self.stage = Some(span);
        self.emit(Tok::OpenStage, span);
    }

    pub fn close_stage(&mut self, span: Span) {
        if self.stage.take().is_some() {
            self.emit(Tok::CloseStage, span);
        }
    }

    /// Reads to the end of the material, or of a shortcut's stage. `Err` if the text ends first.
    pub fn body(&mut self) -> Read<()> {
        loop {
            let level = if self.stage.is_some() {
                Level::Stage
            } else {
                Level::Material
            };
            let before = self.last;
            let token = self.take(Wanted::Word(level))?;
            let word = self.lexer.text(token);
            match (&*word, self.stage) {
                (b"}", None) => return Ok(()),
                (b"}", Some(_)) => {
                    self.close_stage(token.span);
                    if self.shortcut.is_some() {
                        return Ok(());
                    }
                }
                (b"{", None) => self.open_stage(token.span),
                _ => {
                    let read = match level.find(&word, self.dialect()) {
                        Some(keyword) => self.statement(keyword, token),
                        None => errors::unknown_keyword(self, level, token, before),
                    };
                    if let Err(stop) = read {
                        match stop {
                            Stop::Statement => self.resume(),
                            Stop::Body => return Err(stop),
                        }
                    }
                }
            }
        }
    }

    /// Reads a keyword's arguments. If they have an error, the statement is left out.
    pub fn statement(&mut self, keyword: &'static Keyword, word: Token) -> Read<()> {
        let mark = self.out.len();
        let stage = self.stage;
        if keyword.shapes == [Shape::Shortcut] {
            self.open_stage(word.span);
        }
        self.emit(Tok::Keyword(keyword), word.span);
        self.word = word.span;
        if self.is_strict && self.eat("=") {
            let message = format!("unexpected `=` after `{}`", self.written_word());
            self.report(
                self.last,
                Diagnostic::new(Code::BadArgument, message).fix("remove it", ""),
            )?;
        }
        let read = self.arguments(keyword);
        if read.is_ok() {
            self.statement_end = self.last.end;
        } else {
            self.out.truncate(mark);
            self.stage = stage;
        }
        read
    }

    /// Skips what is left of a statement with an error in it.
    fn resume(&mut self) {
        while self
            .ahead
            .is_some_and(|token| !token.on_new_line && !self.is_brace(token))
        {
            self.advance();
        }
    }
}

/// Parses a material's body. The tree holds whatever could be read, and the errors.
pub fn parse_material(source: &Arc<Source>, declaration: &Declaration, dialect: Dialect) -> Tree {
    let mut tree = Tree::default();
    parse_material_into(source, declaration, dialect, &mut tree);
    tree
}

/// As [`parse_material`], reusing the buffers of a tree.
pub(crate) fn parse_material_into(
    source: &Arc<Source>,
    declaration: &Declaration,
    dialect: Dialect,
    tree: &mut Tree,
) {
    read_body(source, declaration, dialect, false, tree);
    if tree.errors.is_empty() {
        return;
    }
    let mut strict = Tree::default();
    read_body(source, declaration, dialect, true, &mut strict);
    if !strict.errors.is_empty() {
        strict.wanted = tree.wanted;
        *tree = strict;
    }
}

/// What a strict reading finds in a body that the engine accepts.
pub(crate) fn mistakes_in(
    source: &Arc<Source>,
    declaration: &Declaration,
    dialect: Dialect,
) -> Tree {
    let mut strict = Tree::default();
    read_body(source, declaration, dialect, true, &mut strict);
    strict
}

fn read_body(
    source: &Arc<Source>,
    declaration: &Declaration,
    dialect: Dialect,
    is_strict: bool,
    tree: &mut Tree,
) {
    thread_local!(static TOKENS: std::cell::Cell<Vec<Spanned>> = const { std::cell::Cell::new(Vec::new()) });
    let mut out = TOKENS.take();
    tree.reset(dialect);
    let lexer = Lexer::within(source.text(), declaration.body);
    let last = declaration.name.span;
    let mut adapter = Adapter {
        source,
        declaration,
        lexer,
        tree,
        out: &mut out,
        ahead: None,
        last,
        keyword: None,
        word: Span::default(),
        statement_end: 0,
        is_strict,
        shortcut: None,
        stage: None,
        lexical: None,
    };
    adapter.advance();
    let closed = adapter.body().is_ok();
    braces::explain_ending(&mut adapter, closed);
    adapter.close_stage(adapter.last);
    adapter.tree.end = adapter.last.end;
    if BodyParser::new().parse(tree, out.drain(..)).is_err() {
        tree.errors.push(
            Diagnostic::new(Code::BadExpression, "this material cannot be read")
                .at(source.at(last)),
        );
    }
    TOKENS.set(out);
}
