//! Finds a program's comments, and what each is about.

use foldhash::HashMap;
use logos::Logos;

use crate::arb::Program;
use crate::arb::lexer::Token;

/// The comments and blank lines around one instruction.
#[derive(Clone, Default)]
pub(super) struct Remarks {
    pub above: Vec<String>,
    pub beside: Option<String>,
}

/// A program's comments, as GLSL writes them.
#[derive(Default)]
pub(super) struct Comments {
    /// Those above the program's header.
    pub heading: Vec<String>,
    /// One for each instruction.
    pub instructions: Vec<Remarks>,
    /// Those after the last instruction.
    pub closing: Vec<String>,
    /// Those beside a declaration, by the first name that it declares.
    declarations: HashMap<String, String>,
}

/// A line's code, and its comment.
fn split(line: &[u8]) -> (&[u8], Option<String>) {
    let Some(mark) = memchr::memchr(b'#', line) else {
        return (line, None);
    };
    let bytes = &line[mark + 1..];
    let as_latin1 = |_| bytes.iter().copied().map(char::from).collect();
    let text = str::from_utf8(bytes).map_or_else(as_latin1, str::to_owned);
    let text = text.replace(char::is_control, " ");
    // A backslash would make the next line part of the comment.
    let text = text.trim_end_matches([' ', '\\']);
    (&line[..mark], Some(format!("//{text}")))
}

/// The first name that a line declares.
fn declared_name(code: &[u8]) -> Option<&str> {
    use Token::{Attrib, Name, Output, Param, Temp};
    let mut tokens = Token::lexer(code).flatten();
    match (tokens.next()?, tokens.next()?) {
        (Attrib | Output | Param | Temp, Name(name)) => Some(name),
        _ => None,
    }
}

/// The comments at the end of the text before a program. Those straight below an earlier program
/// are about that one.
fn last_comments(text: &[u8]) -> Vec<String> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut comments = Vec::new();
    let mut touches_code = false;
    for (code, comment) in text.split(|&byte| byte == b'\n').map(split) {
        match comment {
            _ if !code.trim_ascii().is_empty() => {
                comments.clear();
                touches_code = true;
            }
            None => touches_code = false,
            Some(_) if touches_code => {}
            Some(comment) => comments.push(comment),
        }
    }
    comments
}

impl Comments {
    pub fn of(program: &Program) -> Self {
        let place = &program.place;
        let start = place.span.start as usize;
        let mut comments = Self {
            heading: last_comments(place.source.text().get(..start).unwrap_or_default()),
            ..Self::default()
        };
        let first_sources = program
            .instructions
            .iter()
            .flat_map(|it| it.sources.first());
        let mut starts = first_sources.map(|it| it.span.start as usize).peekable();
        let mut line_end = start;
        let mut above = Vec::new();
        for line in place.text().split_inclusive(|&byte| byte == b'\n') {
            line_end += line.len();
            let (code, mut comment) = split(line);
            while starts.next_if(|&start| start < line_end).is_some() {
                comments.instructions.push(Remarks {
                    above: std::mem::take(&mut above),
                    beside: comment.take(),
                });
            }
            match (declared_name(code), comment) {
                (Some(name), Some(comment)) => {
                    comments.declarations.insert(name.to_owned(), comment);
                }
                (_, Some(comment)) => above.push(comment),
                (_, None) if line.trim_ascii().is_empty() => above.push(String::new()),
                (_, None) => {}
            }
        }
        above.retain(|line| !line.is_empty());
        comments.closing = above;
        comments
    }

    /// A line that declares what the author calls `name`, with the comment on that.
    pub fn annotate(&self, line: String, name: &str) -> String {
        match self.declarations.get(name) {
            Some(comment) => format!("{line} {comment}"),
            None => line,
        }
    }
}
