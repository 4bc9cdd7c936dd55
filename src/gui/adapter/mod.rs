//! Gives each token its role, from the keyword table, and feeds the grammar.
//!
//! Invariant: the grammar accepts what it is fed. An item or a command with a mistake is reported
//! and left out, so one run finds every error, and the rest of the GUI is still drawn.

mod expression;
mod script;

use super::keywords::{self, Key, Keyword, Shape};
use super::lexer::{Kind, Token};
use super::preprocess::Log;
use super::tree::{Head, Node, NodeKind, Terminal, WindowDef};
use super::{Context, TrapKind, grammar};
use crate::diagnostic::{Code, Diagnostic, Span, closest, quote};
use crate::dialect::GuiRules;
use crate::limits;
use crate::preprocess::{Checked, Language};

struct Adapter<'a> {
    context: &'a dyn Context,
    rules: GuiRules,
    log: &'a Log,
    rest: &'a [Token],
    /// The token that was read last.
    last: Span,
    terminals: Vec<(u32, Terminal, u32)>,
    depth: usize,
    windows: usize,
    /// The notes that have been given, each of which is given once.
    noted: Vec<String>,
}

impl<'a> Adapter<'a> {
    fn next(&mut self) -> Option<&'a Token> {
        let token = self.rest.split_off_first()?;
        self.last = token.span;
        Some(token)
    }

    /// The engine does not mind quotes, even around a brace.
    fn is_at(&self, text: &str) -> bool {
        self.rest
            .first()
            .is_some_and(|token| token.content() == text)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.is_at(text) && self.next().is_some()
    }

    /// Feeds a terminal for the token that was read last.
    fn feed(&mut self, terminal: Terminal) {
        self.terminals
            .push((self.last.start, terminal, self.last.end));
    }

    fn error(&self, code: Code, span: Span, message: String) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(code, message).at(self.log.place(span)))
    }

    fn expected(&self, code: Code, wanted: &str) -> Box<Diagnostic> {
        let Some(found) = self.rest.first() else {
            return self.error(
                code,
                self.last.end_point(),
                format!("expected {wanted}, found the end of the file"),
            );
        };
        let span = if self.log.are_on_one_line(self.last, found.span) {
            found.span
        } else {
            self.last.end_point()
        };
        self.error(
            code,
            span,
            format!("expected {wanted}, found {}", quote(&*found.text)),
        )
    }

    fn expect(&mut self, text: &str, code: Code) -> Checked<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(code, &format!("`{text}`")))
        }
    }

    fn note_once(&mut self, span: Span, message: String) {
        if !self.noted.contains(&message) {
            self.noted.push(message.clone());
            self.log
                .report_at(span, Diagnostic::new(Code::NotDrawn, message));
        }
    }

    fn note_left_out(&mut self, span: Span, spelling: &str) {
        self.note_once(span, format!("idmtr leaves out `{spelling}`"));
    }

    /// Reads something that can hold more of its kind.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<()> {
        if self.depth >= limits::GUI_DEPTH {
            let what = "windows, branches or brackets within each other";
            return Err(self.log.over_limit(self.last, limits::GUI_DEPTH, what));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads `{`, entries and `}`. An entry with a mistake is left out, up to where `skip` gets.
    fn block(
        &mut self,
        entry: impl Fn(&mut Self, &'a Token) -> Checked<()>,
        skip: fn(&mut Self),
    ) -> Checked<()> {
        self.expect("{", Code::MissingBrace)?;
        let open = self.last;
        self.feed(Terminal::OpenBrace);
        loop {
            let Some(token) = self.next() else {
                let error = self.error(Code::MissingBrace, open, "this `{` is never closed".into());
                self.log.report(error.hint("add `}`"));
                break;
            };
            if token.content() == "}" {
                break;
            }
            let fed = self.terminals.len();
            match entry(self, token) {
                Ok(()) => {}
                Err(error) if error.code == Code::OverLimit => return Err(error),
                Err(error) => {
                    self.log.report(*error);
                    self.terminals.truncate(fed);
                    if token.is("{") {
                        self.skip_block();
                    } else {
                        skip(self);
                    }
                }
            }
        }
        self.feed(Terminal::CloseBrace);
        Ok(())
    }

    /// Skips up to the `}` of a block whose `{` has been read.
    fn skip_block(&mut self) {
        let mut open = 1;
        while open > 0
            && let Some(token) = self.next()
        {
            open += i32::from(token.content() == "{") - i32::from(token.content() == "}");
        }
    }

    fn keyword(&self, token: &Token) -> Option<(&'static Keyword, &'static str)> {
        keywords::find(token.content(), self.context.dialect())
    }

    /// Skips the rest of a line up to a keyword, and any block that follows.
    fn skip_item(&mut self) {
        while let Some(token) = self.rest.first() {
            if self.eat("{") {
                self.skip_block();
                return;
            }
            let is_keyword = token.is_word() && self.keyword(token).is_some();
            if token.is("}") || is_keyword || !self.log.are_on_one_line(self.last, token.span) {
                return;
            }
            self.next();
        }
    }

    /// The keyword that a word most likely misspells, among commands or else among items.
    fn suggestion(&self, word: &str, is_command: bool) -> Option<&'static str> {
        if !self.log.has_room() {
            return None;
        }
        let rows =
            keywords::of(self.context.dialect()).filter(|row| row.is_command() == is_command);
        closest(word, rows.flat_map(|row| row.spellings).copied())
    }

    fn word(&mut self, wanted: &str) -> Checked<()> {
        match self.rest.first() {
            Some(token) if !token.is("{") && !token.is("}") => {
                self.next();
                self.feed(Terminal::Word(token.clone()));
                Ok(())
            }
            _ => Err(self.expected(Code::BadArgument, wanted)),
        }
    }

    fn window(&mut self, head: Head) -> Checked<()> {
        self.windows += 1;
        if self.windows > limits::GUI_WINDOWS {
            return Err(self
                .log
                .over_limit(head.span, limits::GUI_WINDOWS, "windows"));
        }
        self.feed(Terminal::Window(head));
        self.word("the name of the window")?;
        self.nested(|this| this.block(|this, token| this.item(token, head.key), Self::skip_item))
    }

    fn list(&mut self, count: usize, read: fn(&mut Self) -> Checked<()>) -> Checked<()> {
        for index in 0..count {
            if index > 0 && !self.eat(",") {
                let wanted = format!("`,` and value {} of {count}", index + 1);
                return Err(self.expected(Code::BadArgument, &wanted));
            }
            read(self)?;
        }
        Ok(())
    }

    fn plain_number(&mut self) -> Checked<()> {
        let sign = if self.eat("-") { -1.0 } else { 1.0 };
        let Some(value) = self.rest.first().and_then(Token::value) else {
            return Err(self.expected(Code::BadArgument, "a number"));
        };
        self.next();
        self.feed(Terminal::Leaf(NodeKind::Number(sign * value)));
        Ok(())
    }

    /// `within` is the key of the window that the item is in.
    fn item(&mut self, token: &Token, within: Key) -> Checked<()> {
        let found = self.keyword(token).filter(|(row, _)| !row.is_command());
        let Some((keyword, spelling)) = found else {
            return self.unknown_item(token, within);
        };
        if keyword.is_case_sensitive() && token.content() != spelling && !self.rules.ignores_case {
            let message = format!("the engine knows `{spelling}` only in this case");
            let error = self.error(Code::UnknownKeyword, token.span, message);
            self.log.report(error.suggest(Some(spelling)));
        }
        let head = Head {
            key: keyword.key,
            span: token.span,
        };
        match (keyword.key, keyword.shape) {
            (Key::Unshown, Shape::Window) => {
                self.note_once(
                    token.span,
                    format!("idmtr draws each `{spelling}` as a `windowDef`"),
                );
            }
            (Key::Unshown, _) => self.note_left_out(token.span, spelling),
            (Key::Waits, _) => {
                let message = "scripts that wait for the player or the game do not run in idmtr";
                self.note_once(token.span, message.into());
            }
            _ => {}
        }
        match keyword.shape {
            Shape::Window => self.window(head),
            Shape::Script | Shape::WordAndScript => self.event(head, keyword.shape),
            shape => self.property(head, shape, spelling),
        }
    }

    fn property(&mut self, head: Head, shape: Shape, spelling: &str) -> Checked<()> {
        self.feed(Terminal::Property(head));
        match shape {
            Shape::Expressions(count) => self.list(count, Self::expression),
            Shape::Numbers(count) => self.list(count, Self::plain_number),
            Shape::Definition(count) => {
                self.word("the name of the variable")?;
                if self.rules.allows_semicolons && self.is_at(";") {
                    return Ok(());
                }
                self.list(count, Self::expression)
            }
            Shape::Word => self.word(&format!("a value after `{spelling}`")),
            _ => {
                self.skip_item();
                Ok(())
            }
        }
    }

    fn event(&mut self, head: Head, shape: Shape) -> Checked<()> {
        self.feed(Terminal::Event(head));
        if shape == Shape::WordAndScript {
            if self.rules.has_relative_times
                && let [plus, number, ..] = self.rest
                && plus.is("+")
            {
                self.next();
                self.next();
                let text = format!("+{}", number.text).into();
                self.feed(Terminal::Word(Token {
                    text,
                    kind: Kind::Number,
                    span: number.span,
                }));
            } else {
                self.word("a time or a name")?;
            }
        }
        self.script()
    }

    /// The engine takes any token for the name of a variable, and the next for its value.
    fn unknown_item(&mut self, token: &Token, within: Key) -> Checked<()> {
        if token.is(";") && self.rules.allows_semicolons {
            return Ok(());
        }
        let is_name = matches!(token.kind, Kind::Word | Kind::String);
        let suggestion = self.suggestion(token.content(), false);
        let before = self.rest;
        if !token.is("{") {
            self.skip_item();
        }
        let has_one_value = match &before[..before.len() - self.rest.len()] {
            [_] => true,
            [_, last] => last.is(";") && self.rules.allows_semicolons,
            _ => false,
        };
        self.log
            .unknown_words
            .borrow_mut()
            .insert(token.content().to_ascii_lowercase());
        let may_be_unlisted = self.rules.has_unlisted_words && suggestion.is_none();
        if is_name && (within != Key::Window || may_be_unlisted) {
            return Ok(());
        }
        if has_one_value {
            let kind = TrapKind::UnknownWord(suggestion.map(str::to_owned));
            self.log.trap(kind, token.span, None);
            return Ok(());
        }
        let message = format!("expected a keyword, found {}", quote(token.content()));
        let error = self
            .error(Code::UnknownKeyword, token.span, message)
            .suggest(suggestion)
            .note(
                "the engine takes one token after a word that it does not know, and misreads what \
             follows",
            );
        Err(Box::new(error))
    }

    fn desktop(&mut self) -> Checked<()> {
        // The engine passes over whatever is not a `windowDef` out here.
        let is_start = |token: &Token| token.content().eq_ignore_ascii_case("windowDef");
        let Some(start) = self.rest.iter().position(is_start) else {
            return Err(self.expected(Code::UnknownKeyword, "`windowDef`"));
        };
        self.rest = &self.rest[start..];
        self.next();
        self.window(Head {
            key: Key::Window,
            span: self.last,
        })?;
        if let Some(second) = self.rest.iter().find(|token| is_start(token)) {
            let message = "this window is outside the desktop, and is left out";
            let finding = Diagnostic::new(Code::StrayText, message)
                .note("the engine reads it over the desktop")
                .hint("look for a `}` too many before it");
            self.log.report_at(second.span, finding);
        }
        Ok(())
    }
}

/// The desktop. Its expressions go to `nodes`.
pub(super) fn parse(
    context: &dyn Context,
    log: &Log,
    tokens: &[Token],
    nodes: &mut Vec<Node>,
) -> Checked<WindowDef> {
    let mut adapter = Adapter {
        context,
        rules: context.dialect().rules().guis,
        log,
        rest: tokens,
        last: tokens.first().map(|token| token.span).unwrap_or_default(),
        terminals: Vec::with_capacity(tokens.len()),
        depth: 0,
        windows: 0,
        noted: Vec::new(),
    };
    adapter.desktop()?;
    let parsed = grammar::WindowParser::new().parse(nodes, adapter.terminals);
    parsed.map_err(|_| log.error(Span::default(), "cannot read this GUI"))
}
