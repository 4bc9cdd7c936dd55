//! Defines and expands macros.
//!
//! Invariant: all the work of one text's expansions is counted against one limit. That is why
//! this is not left to a parser's own preprocessor, which a few lines can keep busy for ever.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::{Checked, Language, MacroRules, Token, TokenKind};
use crate::diagnostic::{Span, count};

struct Macro<L: Language> {
    defined_at: Span,
    /// `None` for one that is used without brackets.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token<L::Kind>>,
}

impl<L: Language> Macro<L> {
    fn is_same(&self, other: &Self) -> bool {
        let texts = self.body.iter().map(|token| &token.text);
        self.parameters == other.parameters && texts.eq(other.body.iter().map(|token| &token.text))
    }
}

enum Pending<L: Language> {
    Token(Token<L::Kind>),
    /// Past this, the macro of this name may be expanded again.
    EndOf(Rc<str>),
}

pub(crate) struct Macros<L: Language> {
    language: L,
    defined: HashMap<Rc<str>, Rc<Macro<L>>>,
    expanding: HashSet<Rc<str>>,
    bytes_made: usize,
}

impl<L: Language> Macros<L> {
    pub fn new(language: L) -> Self {
        Self {
            language,
            defined: HashMap::default(),
            expanding: HashSet::default(),
            bytes_made: 0,
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// Where the macro of this name is defined.
    pub fn definition(&self, name: &str) -> Option<Span> {
        self.defined.get(name).map(|known| known.defined_at)
    }

    pub fn predefine(&mut self, name: &str, value: u16) {
        let definition = Macro {
            defined_at: Span::default(),
            parameters: None,
            body: vec![Token::number(value, Span::default())],
        };
        self.defined.insert(name.into(), Rc::new(definition));
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is what follows the name on its line.
    pub fn define(&mut self, name: &Token<L::Kind>, rest: &[Token<L::Kind>]) -> Checked<()> {
        let definition = match rest {
            [open, rest @ ..] if open.is("(") && open.span.start == name.span.end => {
                self.with_parameters(name, open, rest)?
            }
            _ => Macro {
                defined_at: name.span,
                parameters: None,
                body: rest.to_vec(),
            },
        };
        if let Some(known) = self.defined.get(&name.text)
            && L::RULES == MacroRules::Glsl
            && !known.is_same(&definition)
        {
            let message = format!("the macro `{}` is already defined", name.text);
            let hint = format!("put `#undef {}` before this", name.text);
            return Err(Box::new(self.language.error(name.span, message).hint(hint)));
        }
        self.defined.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    fn with_parameters(
        &self,
        name: &Token<L::Kind>,
        open: &Token<L::Kind>,
        rest: &[Token<L::Kind>],
    ) -> Checked<Macro<L>> {
        let malformed = || {
            let message = "expected the names of parameters between `(` and `)`";
            self.language.error(open.span, message)
        };
        let close = rest.iter().position(|token| token.is(")"));
        let close = close.ok_or_else(malformed)?;
        let mut parameters = Vec::new();
        for parameter in rest[..close].split(|token| token.is(",")) {
            match parameter {
                [name] if name.is_word() => parameters.push(name.text.clone()),
                [] if close == 0 => {}
                _ => return Err(malformed()),
            }
        }
        if parameters.len() > L::NESTING {
            return Err(self
                .language
                .over_limit(open.span, L::NESTING, "parameters of a macro"));
        }
        Ok(Macro {
            defined_at: name.span,
            parameters: Some(parameters),
            body: rest[close + 1..].to_vec(),
        })
    }

    pub fn expand(&mut self, tokens: Vec<Token<L::Kind>>) -> Checked<Vec<Token<L::Kind>>> {
        self.expand_within(tokens, 0)
    }

    fn expand_within(
        &mut self,
        tokens: Vec<Token<L::Kind>>,
        depth: usize,
    ) -> Checked<Vec<Token<L::Kind>>> {
        let mut expanded = Vec::with_capacity(tokens.len());
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        while let Some(token) = self.next(&mut pending) {
            if token.is("__LINE__") {
                let line = self.language.place(token.span).written().position().line;
                expanded.push(Token::number(line, token.span));
                continue;
            }
            let definition = match self.defined.get(&token.text) {
                Some(definition) if !self.expanding.contains(&token.text) => Rc::clone(definition),
                _ => {
                    expanded.push(token);
                    continue;
                }
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = &definition.parameters {
                match self.next(&mut pending) {
                    Some(open) if open.is("(") => {}
                    other => {
                        pending.extend(other.map(Pending::Token));
                        expanded.push(token);
                        continue;
                    }
                }
                let mut list = self.argument_list(&token, &mut pending)?;
                if L::RULES == MacroRules::Engine {
                    self.check_depth(&token, depth)?;
                    list = self.expand_within(list, depth + 1)?;
                }
                arguments = self.arguments(&token, parameters.len(), &list)?;
            }
            let body = self.substitute(&token, &definition, &arguments, depth)?;
            self.expanding.insert(token.text.clone());
            pending.push(Pending::EndOf(token.text));
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(expanded)
    }

    fn next(&mut self, pending: &mut Vec<Pending<L>>) -> Option<Token<L::Kind>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => self.expanding.remove(&name),
            };
        }
    }

    /// Reads up to the `)` of a use whose `(` has been read.
    fn argument_list(
        &mut self,
        used: &Token<L::Kind>,
        pending: &mut Vec<Pending<L>>,
    ) -> Checked<Vec<Token<L::Kind>>> {
        let mut list = Vec::new();
        let mut open_brackets = 0;
        while let Some(token) = self.next(pending) {
            self.count(&token, used)?;
            open_brackets += nesting_step(&token);
            if open_brackets < 0 {
                return Ok(list);
            }
            list.push(token);
        }
        let message = format!("expected `)` after the arguments of `{}`", used.text);
        Err(self.language.error(used.span, message))
    }

    /// Splits a list at the commas that are not within brackets.
    fn arguments(
        &self,
        used: &Token<L::Kind>,
        expected: usize,
        list: &[Token<L::Kind>],
    ) -> Checked<Vec<Vec<Token<L::Kind>>>> {
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut open_brackets = 0;
        for token in list {
            open_brackets += nesting_step(token);
            if token.is(",") && open_brackets == 0 {
                arguments.push(std::mem::take(&mut argument));
            } else {
                argument.push(token.clone());
            }
        }
        if expected > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != expected {
            let expected = count(expected, "argument");
            let message = format!(
                "`{}` takes {expected}, found {}",
                used.text,
                arguments.len()
            );
            return Err(self.language.error(used.span, message));
        }
        Ok(arguments)
    }

    fn count(&mut self, token: &Token<L::Kind>, used: &Token<L::Kind>) -> Checked<()> {
        self.bytes_made += token.text.len();
        if self.bytes_made > L::MACRO_BYTES {
            return Err(self
                .language
                .over_limit(used.span, L::MACRO_BYTES, "bytes from macros"));
        }
        Ok(())
    }

    fn check_depth(&self, used: &Token<L::Kind>, depth: usize) -> Checked<()> {
        if depth > L::NESTING {
            return Err(self
                .language
                .over_limit(used.span, L::NESTING, "macros within macros"));
        }
        Ok(())
    }

    /// The body of a macro, with its arguments in place and its `##` carried out.
    fn substitute(
        &mut self,
        used: &Token<L::Kind>,
        definition: &Macro<L>,
        arguments: &[Vec<Token<L::Kind>>],
        depth: usize,
    ) -> Checked<Vec<Token<L::Kind>>> {
        self.check_depth(used, depth)?;
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let is_paste = |index: usize| definition.body.get(index).is_some_and(|it| it.is("##"));
        let is_quote =
            |index: usize| L::RULES == MacroRules::Engine && definition.body[index].is("#");
        let mut body: Vec<Token<L::Kind>> = Vec::new();
        let mut has_left_operand = false;
        for (index, token) in definition.body.iter().enumerate() {
            self.count(token, used)?;
            if is_paste(index) || is_quote(index) {
                continue;
            }
            let follows_paste = index > 0 && is_paste(index - 1);
            let mut tokens = match parameters.iter().position(|name| *name == token.text) {
                Some(at) if index > 0 && is_quote(index - 1) => {
                    vec![self.quote(&arguments[at], used)?]
                }
                Some(at) if follows_paste || is_paste(index + 1) => arguments[at].clone(),
                Some(at) => self.expand_within(arguments[at].clone(), depth + 1)?,
                None => vec![Token {
                    span: used.span,
                    ..token.clone()
                }],
            };
            let is_pasted = follows_paste && has_left_operand;
            has_left_operand = is_pasted || !tokens.is_empty();
            if is_pasted
                && let Some(right) = tokens.first_mut()
                && let Some(left) = body.pop()
            {
                *right = self.paste(&left, right, used)?;
            }
            for token in &tokens {
                self.count(token, used)?;
            }
            body.extend(tokens);
        }
        Ok(body)
    }

    fn paste(
        &self,
        left: &Token<L::Kind>,
        right: &Token<L::Kind>,
        used: &Token<L::Kind>,
    ) -> Checked<Token<L::Kind>> {
        let text = match (left.text.strip_suffix('"'), right.text.strip_prefix('"')) {
            (Some(start), Some(end)) => format!("{start}{end}"),
            _ => format!("{}{}", left.text, right.text),
        };
        self.made_by("##", text, used)
    }

    fn quote(&self, argument: &[Token<L::Kind>], used: &Token<L::Kind>) -> Checked<Token<L::Kind>> {
        let text: String = argument
            .iter()
            .map(|token| token.text.trim_matches('"'))
            .collect();
        self.made_by("#", format!("\"{text}\""), used)
    }

    fn made_by(
        &self,
        operator: &str,
        text: String,
        used: &Token<L::Kind>,
    ) -> Checked<Token<L::Kind>> {
        let Some(kind) = L::Kind::of(&text) else {
            let message = format!("`{operator}` gives `{text}`, which is not one token");
            return Err(self.language.error(used.span, message));
        };
        Ok(Token {
            kind,
            text: text.into(),
            span: used.span,
        })
    }
}

/// How a token changes the number of open brackets.
fn nesting_step<K>(token: &Token<K>) -> i32 {
    match &*token.text {
        "(" => 1,
        ")" => -1,
        _ => 0,
    }
}
