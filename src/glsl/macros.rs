//! Defines and expands macros.
//!
//! Invariant: all the work of one shader's expansions is counted against one limit. That is why
//! this is not left to a parser's own preprocessor, which a few lines can keep busy for ever.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::failure::{Checked, error, error_with_hint, over_limit};
use super::lexer::{Kind, Token, kind_of};
use crate::diagnostic::{Source, Span, count};
use crate::limits;

struct Macro {
    /// `None` for one that is used without brackets.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

impl Macro {
    fn is_same(&self, other: &Self) -> bool {
        let texts = self.body.iter().map(|token| &token.text);
        self.parameters == other.parameters && texts.eq(other.body.iter().map(|token| &token.text))
    }
}

enum Pending {
    Token(Token),
    /// Past this, the macro of this name may be expanded again.
    EndOf(Rc<str>),
}

pub(super) struct Macros<'a> {
    source: &'a Arc<Source>,
    defined: HashMap<Rc<str>, Rc<Macro>>,
    expanding: HashSet<Rc<str>>,
    bytes_made: usize,
}

impl<'a> Macros<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self {
            source,
            defined: HashMap::default(),
            expanding: HashSet::default(),
            bytes_made: 0,
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn predefine(&mut self, name: &str, value: u16) {
        let definition = Macro {
            parameters: None,
            body: vec![Token::number(value, Span::default())],
        };
        self.defined.insert(name.into(), Rc::new(definition));
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is what follows the name on its line.
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Checked<()> {
        let definition = match rest {
            [open, rest @ ..] if open.is("(") && open.span.start == name.span.end => {
                self.with_parameters(open, rest)?
            }
            _ => Macro {
                parameters: None,
                body: rest.to_vec(),
            },
        };
        if let Some(known) = self.defined.get(&name.text)
            && !known.is_same(&definition)
        {
            let message = format!("the macro `{}` is already defined", name.text);
            let hint = format!("put `#undef {}` before this", name.text);
            return Err(error_with_hint(self.source.at(name.span), message, hint));
        }
        self.defined.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    fn with_parameters(&self, open: &Token, rest: &[Token]) -> Checked<Macro> {
        let malformed = || {
            let message = "expected the names of parameters between `(` and `)`";
            error(self.source.at(open.span), message)
        };
        let close = rest.iter().position(|token| token.is(")"));
        let close = close.ok_or_else(malformed)?;
        let mut parameters = Vec::new();
        for parameter in rest[..close].split(|token| token.is(",")) {
            match parameter {
                [name] if name.kind == Kind::Word => parameters.push(name.text.clone()),
                [] if close == 0 => {}
                _ => return Err(malformed()),
            }
        }
        if parameters.len() > limits::GLSL_NESTING {
            let place = self.source.at(open.span);
            return Err(over_limit(
                place,
                limits::GLSL_NESTING,
                "parameters of a macro",
            ));
        }
        Ok(Macro {
            parameters: Some(parameters),
            body: rest[close + 1..].to_vec(),
        })
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Checked<Vec<Token>> {
        self.expand_within(tokens, 0)
    }

    fn expand_within(&mut self, tokens: Vec<Token>, depth: usize) -> Checked<Vec<Token>> {
        let mut expanded = Vec::with_capacity(tokens.len());
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        while let Some(token) = self.next(&mut pending) {
            if token.is("__LINE__") {
                let line = self.source.at(token.span).written().position().line;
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
                arguments = self.arguments(&token, parameters.len(), &mut pending)?;
            }
            let body = self.substitute(&token, &definition, &arguments, depth)?;
            self.expanding.insert(token.text.clone());
            pending.push(Pending::EndOf(token.text));
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(expanded)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => self.expanding.remove(&name),
            };
        }
    }

    /// Reads up to the `)` of a use whose `(` has been read.
    fn arguments(
        &mut self,
        used: &Token,
        expected: usize,
        pending: &mut Vec<Pending>,
    ) -> Checked<Vec<Vec<Token>>> {
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut open_brackets = 0;
        loop {
            let Some(token) = self.next(pending) else {
                let message = format!("expected `)` after the arguments of `{}`", used.text);
                return Err(error(self.source.at(used.span), message));
            };
            self.count(&token, used)?;
            match &*token.text {
                ")" if open_brackets == 0 => break,
                "," if open_brackets == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => open_brackets += 1,
                ")" => open_brackets -= 1,
                _ => {}
            }
            argument.push(token);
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
            return Err(error(self.source.at(used.span), message));
        }
        Ok(arguments)
    }

    fn count(&mut self, token: &Token, used: &Token) -> Checked<()> {
        self.bytes_made += token.text.len();
        if self.bytes_made > limits::GLSL_BYTES {
            let place = self.source.at(used.span);
            return Err(over_limit(place, limits::GLSL_BYTES, "bytes from macros"));
        }
        Ok(())
    }

    /// The body of a macro, with its arguments in place and its `##` carried out.
    fn substitute(
        &mut self,
        used: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Checked<Vec<Token>> {
        if depth > limits::GLSL_NESTING {
            let place = self.source.at(used.span);
            return Err(over_limit(
                place,
                limits::GLSL_NESTING,
                "macros within macros",
            ));
        }
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let is_paste = |index: usize| definition.body.get(index).is_some_and(|it| it.is("##"));
        let mut body: Vec<Token> = Vec::new();
        let mut has_left_operand = false;
        for (index, token) in definition.body.iter().enumerate() {
            self.count(token, used)?;
            if is_paste(index) {
                continue;
            }
            let follows_paste = index > 0 && is_paste(index - 1);
            let mut tokens = match parameters.iter().position(|name| *name == token.text) {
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

    fn paste(&self, left: &Token, right: &Token, used: &Token) -> Checked<Token> {
        let text = format!("{}{}", left.text, right.text);
        let Some(kind) = kind_of(&text) else {
            let message = format!("`##` gives `{text}`, which is not one token");
            return Err(error(self.source.at(used.span), message));
        };
        Ok(Token {
            kind,
            text: text.into(),
            span: used.span,
        })
    }
}
