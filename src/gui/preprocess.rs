//! Carries out a GUI's directives, and leaves the tokens that the parser reads.
//!
//! Invariant: a span counts through all the files that were read, one after another, so that it
//! also tells which file it is in.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashSet;

use super::lexer::{Kind, Lexer, Token};
use super::{Context, Mention, Target, Trap, TrapKind};
use crate::diagnostic::{Code, Diagnostic, Findings, Place, Source, Span, closest, quote};
use crate::preprocess::{Checked, Directives, Language, MacroRules};
use crate::{files, glsl, limits, syntax};

const DIRECTIVES: [&str; 9] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif",
];

struct File {
    start: u32,
    source: Arc<Source>,
}

/// The files of one GUI, and what has been found in them.
#[derive(Default)]
pub(super) struct Log {
    files: RefCell<Vec<File>>,
    pub findings: RefCell<Findings>,
    pub traps: RefCell<Vec<Trap>>,
    pub mentions: RefCell<Vec<Mention>>,
    /// In lower case. The engine makes a variable of each, which idmtr leaves out.
    pub unknown_words: RefCell<HashSet<String>>,
    errors: Cell<usize>,
}

impl Log {
    /// Returns where the file's spans start.
    fn add_file(&self, source: &Arc<Source>) -> u32 {
        let mut files = self.files.borrow_mut();
        let start = files
            .last()
            .map_or(0, |last| last.start + last.source.text().len() as u32 + 1);
        files.push(File {
            start,
            source: Arc::clone(source),
        });
        start
    }

    pub fn sources(&self) -> Vec<Arc<Source>> {
        self.files
            .borrow()
            .iter()
            .map(|file| Arc::clone(&file.source))
            .collect()
    }

    pub fn report(&self, finding: Diagnostic) {
        if finding.is_error() {
            self.errors.set(self.errors.get() + 1);
        }
        if self.errors.get() <= limits::ERRORS || finding.code == Code::OverLimit {
            self.findings.borrow_mut().insert(finding);
        }
    }

    pub fn report_at(&self, span: Span, finding: Diagnostic) {
        self.report(finding.at(self.place(span)));
    }

    /// Whether more findings are worth the search for a suggestion.
    pub fn has_room(&self) -> bool {
        self.errors.get() < limits::ERRORS && self.traps.borrow().len() < limits::GUI_TRAPS
    }

    pub fn trap(&self, kind: TrapKind, span: Span, cause: Option<Span>) {
        if self.has_room() {
            let place = self.place(span);
            let cause = cause.map(|cause| self.place(cause));
            self.traps.borrow_mut().push(Trap { kind, place, cause });
        }
    }

    pub fn mention(&self, span: Span, target: Target) {
        let place = self.place(span);
        self.mentions.borrow_mut().push(Mention { place, target });
    }

    pub fn are_on_one_line(&self, first: Span, second: Span) -> bool {
        let first = self.place(first);
        let second = self.place(second);
        let line = |place: &Place| place.source.line_of(place.span.start as usize);
        Arc::ptr_eq(&first.source, &second.source) && line(&first) == line(&second)
    }
}

impl Language for &Log {
    type Kind = Kind;

    const RULES: MacroRules = MacroRules::Engine;
    const NOUN: &'static str = "GUI";
    const ERROR: Code = Code::BadToken;
    const MACRO_BYTES: usize = limits::GUI_BYTES;
    const NESTING: usize = limits::GUI_DEPTH;

    /// A span that goes on into another file is cut at the end of its first.
    fn place(self, span: Span) -> Place {
        let files = self.files.borrow();
        let file = &files[files.partition_point(|file| file.start <= span.start) - 1];
        let end = (span.end.max(span.start) - file.start).min(file.source.text().len() as u32);
        file.source.at(Span {
            start: span.start - file.start,
            end,
        })
    }

    fn integer(self, tokens: &[Token]) -> Option<i32> {
        let words: Vec<_> = tokens.iter().map(|token| &*token.text).collect();
        glsl::integer_expression(&words.join(" "))
    }
}

struct Preprocessor<'a> {
    context: &'a dyn Context,
    log: &'a Log,
    directives: Directives<&'a Log>,
    /// The text since the last directive.
    unexpanded: Vec<Token>,
    output: Vec<Token>,
}

impl Preprocessor<'_> {
    fn flush(&mut self) -> Checked<()> {
        let tokens = std::mem::take(&mut self.unexpanded);
        for token in &tokens {
            if let Some(defined) = self.directives.macros.definition(&token.text) {
                self.log
                    .mention(token.span, Target::Definition(self.log.place(defined)));
            }
        }
        self.output.extend(self.directives.macros.expand(tokens)?);
        Ok(())
    }

    fn file(&mut self, source: &Arc<Source>, depth: usize) -> Checked<()> {
        let start = self.log.add_file(source);
        if start as usize + source.text().len() > limits::GUI_BYTES {
            let span = Span { start, end: start };
            return Err(self
                .log
                .over_limit(span, limits::GUI_BYTES, "bytes with its includes"));
        }
        let moved = |span: Span| Span {
            start: start + span.start,
            end: start + span.end,
        };
        let mut lexer = Lexer::new(source.text(), self.context.dialect());
        let mut directive = Vec::new();
        while let Some(read) = lexer.next() {
            if lexer.is_on_new_line {
                self.directive(&std::mem::take(&mut directive), depth)?;
            }
            match read {
                Ok(mut token) => {
                    token.span = moved(token.span);
                    if token.is("#") || !directive.is_empty() {
                        directive.push(token);
                    } else if !self.directives.is_skipping() {
                        self.unexpanded.push(token);
                    }
                }
                Err(bad) => self
                    .log
                    .report_at(moved(bad.span), syntax::lexical_error(bad, source.text())),
            }
        }
        self.directive(&directive, depth)
    }

    /// Reports a mistake, and fails only at a limit.
    fn directive(&mut self, line: &[Token], depth: usize) -> Checked<()> {
        let [_, name, rest @ ..] = line else {
            return Ok(());
        };
        self.flush()?;
        match self.carry_out(name, rest, depth) {
            Err(error) if error.code != Code::OverLimit => {
                self.log.report(*error);
                Ok(())
            }
            result => result,
        }
    }

    fn carry_out(&mut self, name: &Token, rest: &[Token], depth: usize) -> Checked<()> {
        if self.directives.carry_out(name, rest)? {
            return Ok(());
        }
        match &*name.text {
            "include" => self.include(name, rest, depth),
            "pragma" | "line" | "warning" => Ok(()),
            "error" => {
                let words: Vec<_> = rest.iter().map(Token::content).collect();
                Err(self
                    .log
                    .error(name.span, format!("#error {}", words.join(" "))))
            }
            word if word.starts_with("str_") => {
                let error = self
                    .log
                    .error(name.span, "the name of a string needs quotes");
                let quoted = format!("\"#{word}\"");
                let with_sign = error.place.clone().map(|mut place| {
                    place.span.start = place.span.start.saturating_sub(1);
                    place
                });
                let whole = with_sign.filter(|place| place.text().starts_with(b"#"));
                let error = error.hint(format!("write `{quoted}`"));
                Err(Box::new(
                    error.repaired_by(whole.map(|place| (place, quoted))),
                ))
            }
            word => {
                let error = self
                    .log
                    .error(name.span, format!("unknown directive {}", quote(word)));
                Err(Box::new(error.suggest(closest(word, DIRECTIVES))))
            }
        }
    }

    fn include(&mut self, name: &Token, rest: &[Token], depth: usize) -> Checked<()> {
        let expanded = self.directives.macros.expand(rest.to_vec())?;
        let Some(path) = expanded.first().filter(|path| path.kind == Kind::String) else {
            return Err(self
                .log
                .error(name.span, "expected a path in quotes after `#include`"));
        };
        if depth >= limits::GUI_INCLUDE_DEPTH {
            return Err(self.log.over_limit(
                path.span,
                limits::GUI_INCLUDE_DEPTH,
                "includes within includes",
            ));
        }
        if self.log.files.borrow().len() > limits::GUI_INCLUDES {
            return Err(self
                .log
                .over_limit(path.span, limits::GUI_INCLUDES, "includes"));
        }
        let place = self.log.place(path.span);
        let (folder, _) = place
            .source
            .origin()
            .path
            .rsplit_once('/')
            .unwrap_or_default();
        for candidate in [files::join(folder, &path.name()), path.name()] {
            if let Some(source) = self.context.source(&candidate)? {
                self.log
                    .mention(path.span, Target::File(Arc::clone(&source)));
                return self.file(&source, depth + 1);
            }
        }
        Err(Box::new(self.context.missing_file(&path.name()).at(place)))
    }
}

pub(super) fn preprocess(
    context: &dyn Context,
    log: &Log,
    source: &Arc<Source>,
) -> Checked<Vec<Token>> {
    let mut preprocessor = Preprocessor {
        context,
        log,
        directives: Directives::new(log),
        unexpanded: Vec::new(),
        output: Vec::new(),
    };
    preprocessor.file(source, 0)?;
    preprocessor.flush()?;
    if let Err(error) = preprocessor.directives.finish() {
        log.report(*error);
    }
    Ok(preprocessor.output)
}
