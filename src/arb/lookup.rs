//! What the word at an offset stands for. It goes by tokens alone, so the program may have errors.

use std::ops::RangeInclusive;

use logos::Logos;

use super::ShaderStage;
use super::engine::draws_interactions;
use super::lexer::{Lexeme, Token};
use super::meanings::{Binding, Setting};
use crate::diagnostic::{Source, Span};

/// Where a name is declared.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Declared {
    /// The name in its declaration.
    pub name: Span,
    /// The whole statement.
    pub statement: Span,
}

/// What is known of a name or a binding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lookup {
    /// The name, or the whole binding.
    pub span: Span,
    /// Where it is declared, if it is one of the author's names.
    pub declared: Option<Declared>,
    /// A line of Markdown for each binding that it stands for, with what the engine keeps there.
    pub meanings: Vec<String>,
}

/// A name with the fields and indices that follow it.
struct Path<'s> {
    root: Lexeme<'s>,
    name: &'s str,
    fields: Vec<&'s str>,
    /// Its first index or range.
    indices: Option<RangeInclusive<u16>>,
    span: Span,
}

impl<'s> Path<'s> {
    /// Takes a token, and the rest of the path if that starts one.
    fn take(rest: &mut &[Lexeme<'s>]) -> Option<Self> {
        let root = *rest.split_off_first()?;
        let Token::Name(name) = root.token else {
            return None;
        };
        let mut path = Self {
            root,
            name,
            fields: Vec::new(),
            indices: None,
            span: root.span,
        };
        while let Some(length) = path.extend(rest) {
            let (taken, after) = rest.split_at(length);
            path.span = path.span.to(taken.last()?.span);
            *rest = after;
        }
        Some(path)
    }

    /// Adds the field or index that some tokens start with, and says how many it is made of.
    fn extend(&mut self, rest: &[Lexeme<'s>]) -> Option<usize> {
        use Token::*;
        const LONGEST_PART: usize = 5;
        let ahead: Vec<_> = rest.iter().take(LONGEST_PART).map(|it| it.token).collect();
        let (first, last, length) = match ahead[..] {
            [Dot, Name(field), ..] => {
                self.fields.push(field);
                return Some(2);
            }
            [OpenBracket, Integer(index), CloseBracket, ..] => (index, index, 3),
            [
                OpenBracket,
                RangeStart(first),
                Integer(last),
                CloseBracket,
                ..,
            ] => (first, last, 4),
            [
                OpenBracket,
                Integer(first),
                DotDot,
                Integer(last),
                CloseBracket,
            ] => (first, last, 5),
            _ => return None,
        };
        let indices = first.parse().ok()?..=last.parse().ok()?;
        self.indices.get_or_insert(indices);
        Some(length)
    }

    fn meanings(&self, setting: Setting, text: &[u8]) -> Vec<String> {
        /// Nobody would read more of a range.
        const MOST_SLOTS: usize = 16;

        let indices = self.indices.clone().unwrap_or(0..=0);
        let is_range = self.name == "program" && indices.len() > 1;
        let count = if is_range { MOST_SLOTS } else { 1 };
        let describe = |index| {
            let meaning = setting.meaning(Binding {
                root: self.name,
                fields: &self.fields,
                index,
            })?;
            let name = if is_range {
                format!("program.{}[{index}]", self.fields.first()?)
            } else {
                let written = String::from_utf8_lossy(&text[self.span.range()]);
                written.replace(['`', '\r', '\n'], " ")
            };
            Some(format!("`{name}`: {meaning}"))
        };
        indices.take(count).filter_map(describe).collect()
    }
}

fn paths<'s>(mut rest: &[Lexeme<'s>]) -> Vec<Path<'s>> {
    let mut paths = Vec::new();
    while !rest.is_empty() {
        paths.extend(Path::take(&mut rest));
    }
    paths
}

/// The stage of the program around an offset, and its tokens between the header and `END`.
fn program_at(text: &[u8], offset: usize) -> Option<(ShaderStage, Vec<Lexeme<'_>>)> {
    let before = text.get(..offset)?;
    let header = |&stage: &ShaderStage| {
        let start = memchr::memmem::rfind(before, stage.marker().as_bytes())?;
        Some((stage, start + stage.marker().len()))
    };
    let headers = ShaderStage::ALL.iter().filter_map(header);
    let (stage, start) = headers.max_by_key(|&(_, start)| start)?;
    let lexemes = Token::lexer(&text[start..])
        .spanned()
        .map(|(token, range)| Lexeme {
            token: token.unwrap_or(Token::Unknown),
            span: Span::new(start + range.start, start + range.end),
        })
        // The version.
        .skip(1)
        .take_while(|lexeme| lexeme.token != Token::End);
    Some((stage, lexemes.collect()))
}

/// Where a statement declares a name, if it does.
fn declaration_in(statement: &[Lexeme<'_>], name: &str) -> Option<Declared> {
    let (keyword, rest) = statement.split_first()?;
    let names = match keyword.token {
        Token::Temp | Token::Address => rest,
        Token::Param | Token::Attrib | Token::Output | Token::Alias => rest.get(..1)?,
        _ => return None,
    };
    let declared = names.iter().find(|it| it.token == Token::Name(name))?;
    Some(Declared {
        name: declared.span,
        statement: keyword.span.to(rest.last()?.span),
    })
}

/// The author's name or the binding at an offset in a file of ARB programs.
pub fn look_up(source: &Source, offset: usize) -> Option<Lookup> {
    let text = source.text();
    let (stage, lexemes) = program_at(text, offset)?;
    let setting = Setting {
        stage,
        is_interaction: draws_interactions(&source.origin().path),
    };
    let mut all = paths(&lexemes).into_iter();
    let path = all.find(|path| path.span.touches(offset))?;

    for statement in lexemes.split_inclusive(|lexeme| lexeme.token == Token::Semicolon) {
        if let Some(declared) = declaration_in(statement, path.name) {
            let bound = paths(statement);
            let meanings = bound.iter().flat_map(|it| it.meanings(setting, text));
            return Some(Lookup {
                span: path.root.span,
                declared: Some(declared),
                meanings: meanings.collect(),
            });
        }
    }
    let meanings = path.meanings(setting, text);
    (!meanings.is_empty()).then_some(Lookup {
        span: path.span,
        declared: None,
        meanings,
    })
}
