//! Reads scripts.

use super::Adapter;
use crate::diagnostic::{Code, count, quote};
use crate::gui::keywords::{Key, Shape};
use crate::gui::lexer::Token;
use crate::gui::tree::{Head, Terminal};
use crate::preprocess::Checked;

impl Adapter<'_> {
    pub(super) fn script(&mut self) -> Checked<()> {
        self.nested(|this| this.block(Self::command, Self::skip_command))
    }

    fn skip_command(&mut self) {
        while !self.is_at("}")
            && let Some(token) = self.next()
        {
            if token.is(";") {
                return;
            }
            if token.is("{") {
                self.skip_block();
                if !self.eat_word("else") {
                    return;
                }
            }
        }
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self
            .rest
            .first()
            .is_some_and(|token| token.text.eq_ignore_ascii_case(word));
        is_there && self.next().is_some()
    }

    fn branch(&mut self) -> Checked<()> {
        self.feed(Terminal::If);
        self.expression()?;
        self.script()?;
        if !self.eat_word("else") {
            return Ok(());
        }
        self.feed(Terminal::Else);
        if self.eat_word("if") {
            self.nested(Self::branch)
        } else {
            self.script()
        }
    }

    fn command(&mut self, token: &Token) -> Checked<()> {
        if token.is(";") {
            return Ok(());
        }
        if token.text.eq_ignore_ascii_case("if") {
            return self.branch();
        }
        // `runScript` is a window's setting too.
        if token.text.eq_ignore_ascii_case("runScript") {
            self.skip_command();
            return Ok(());
        }
        let found = self
            .keyword(token)
            .map(|(row, spelling)| (row.shape, row.key, spelling));
        let Some((Shape::Command(fewest), key, spelling)) = found else {
            let message = format!("expected a command, found {}", quote(&*token.text));
            let error = self.error(Code::UnknownKeyword, token.span, message);
            return Err(Box::new(
                error.suggest(self.suggestion(token.content(), true)),
            ));
        };
        if key == Key::Unshown {
            self.note_left_out(token.span, spelling);
        }
        self.feed(Terminal::Command(Head {
            key,
            span: token.span,
        }));
        let mut words = 0;
        while !self.is_at(";")
            && !self.is_at("}")
            && let Some(word) = self.next()
        {
            self.check_argument(word, key);
            self.feed(Terminal::Word(word.clone()));
            words += 1;
        }
        if words < fewest {
            let message = format!(
                "`{spelling}` takes {}, found {words}",
                count(fewest, "argument")
            );
            return Err(self.error(Code::BadArgument, token.span, message));
        }
        Ok(())
    }

    /// Reports a token that was not meant to be an argument of its own.
    fn check_argument(&self, word: &Token, key: Key) {
        let is_command =
            word.is_word() && self.keyword(word).is_some_and(|(row, _)| row.is_command());
        let (message, hint) = if is_command {
            (
                format!("expected `;` before {}", quote(&*word.text)),
                "end the command before it with `;`",
            )
        } else if key != Key::Inert && (word.is("-") || word.is("::")) {
            (
                format!("{} is an argument of its own", quote(&*word.text)),
                "put the whole value in quotes",
            )
        } else {
            return;
        };
        self.log
            .report(self.error(Code::BadArgument, word.span, message).hint(hint));
    }
}
