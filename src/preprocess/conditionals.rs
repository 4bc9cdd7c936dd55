//! Carries out the directives that define macros and choose branches.

use super::macros::Macros;
use super::{Checked, Language, Token};
use crate::diagnostic::Span;

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// None has been taken yet.
    Awaited,
    /// An earlier one was taken, or the whole `#if` is skipped.
    Passed,
}

struct Conditional {
    opened_at: Span,
    branch: Branch,
    has_else: bool,
}

/// The macros and the open conditionals of one text.
pub(crate) struct Directives<L: Language> {
    language: L,
    pub macros: Macros<L>,
    conditionals: Vec<Conditional>,
}

impl<L: Language> Directives<L> {
    pub fn new(language: L) -> Self {
        Self {
            language,
            macros: Macros::new(language),
            conditionals: Vec::new(),
        }
    }

    pub fn is_skipping(&self) -> bool {
        let innermost = self.conditionals.last();
        innermost.is_some_and(|conditional| conditional.branch != Branch::Taken)
    }

    fn name_after<'t>(
        &self,
        before: &Token<L::Kind>,
        rest: &'t [Token<L::Kind>],
    ) -> Checked<&'t Token<L::Kind>> {
        match rest.first() {
            Some(name) if name.is_word() => Ok(name),
            _ => {
                let message = format!("expected the name of a macro after `{}`", before.text);
                Err(self.language.error(before.span, message))
            }
        }
    }

    fn condition(
        &mut self,
        directive: &Token<L::Kind>,
        mut rest: &[Token<L::Kind>],
    ) -> Checked<bool> {
        if directive.is("ifdef") || directive.is("ifndef") {
            let name = self.name_after(directive, rest)?;
            return Ok(self.macros.is_defined(&name.text) == directive.is("ifdef"));
        }
        let mut tokens = Vec::new();
        while let [token, after @ ..] = rest {
            rest = after;
            if !token.is("defined") {
                tokens.push(token.clone());
                continue;
            }
            let is_bracketed =
                matches!(rest, [open, _, close, ..] if open.is("(") && close.is(")"));
            let name = self.name_after(token, if is_bracketed { &rest[1..] } else { rest })?;
            let value = u8::from(self.macros.is_defined(&name.text));
            tokens.push(Token::number(value, name.span));
            rest = &rest[if is_bracketed { 3 } else { 1 }..];
        }
        let mut tokens = self.macros.expand(tokens)?;
        // Any other name is 0, as in C.
        for token in tokens.iter_mut().filter(|token| token.is_word()) {
            *token = Token::number(0, token.span);
        }
        let value = self.language.integer(&tokens);
        value.map(|value| value != 0).ok_or_else(|| {
            let message = format!("expected an integer expression after `#{}`", directive.text);
            self.language.error(directive.span, message)
        })
    }

    fn branch(&mut self, directive: &Token<L::Kind>, rest: &[Token<L::Kind>]) -> Checked<Branch> {
        if directive.is("else") || self.condition(directive, rest)? {
            Ok(Branch::Taken)
        } else {
            Ok(Branch::Awaited)
        }
    }

    fn open_conditional(
        &mut self,
        directive: &Token<L::Kind>,
        rest: &[Token<L::Kind>],
    ) -> Checked<()> {
        let branch = if self.is_skipping() {
            Branch::Passed
        } else {
            self.branch(directive, rest)?
        };
        self.conditionals.push(Conditional {
            opened_at: directive.span,
            branch,
            has_else: false,
        });
        Ok(())
    }

    fn continue_conditional(
        &mut self,
        directive: &Token<L::Kind>,
        rest: &[Token<L::Kind>],
    ) -> Checked<()> {
        let Some(mut conditional) = self.conditionals.pop() else {
            return Err(self.language.error(
                directive.span,
                format!("`#{}` without `#if`", directive.text),
            ));
        };
        if directive.is("endif") {
            return Ok(());
        }
        if conditional.has_else {
            return Err(self.language.error(
                directive.span,
                format!("`#{}` after `#else`", directive.text),
            ));
        }
        conditional.has_else = directive.is("else");
        conditional.branch = match conditional.branch {
            Branch::Awaited => self.branch(directive, rest)?,
            Branch::Taken | Branch::Passed => Branch::Passed,
        };
        self.conditionals.push(conditional);
        Ok(())
    }

    /// Returns whether the directive is dealt with. If not, it is the language's own.
    pub fn carry_out(
        &mut self,
        directive: &Token<L::Kind>,
        rest: &[Token<L::Kind>],
    ) -> Checked<bool> {
        match &*directive.text {
            "if" | "ifdef" | "ifndef" => self.open_conditional(directive, rest)?,
            "elif" | "else" | "endif" => self.continue_conditional(directive, rest)?,
            _ if self.is_skipping() => {}
            "define" => {
                let name = self.name_after(directive, rest)?;
                self.macros.define(name, &rest[1..])?;
            }
            "undef" => {
                let name = self.name_after(directive, rest)?;
                self.macros.undefine(&name.text);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Fails if a conditional is still open.
    pub fn finish(&self) -> Checked<()> {
        let Some(open) = self.conditionals.last() else {
            return Ok(());
        };
        let error = self
            .language
            .error(open.opened_at, "this `#if` is never closed");
        Err(Box::new(error.hint("add `#endif`")))
    }
}
