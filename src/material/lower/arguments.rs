//! Turns a keyword's arguments into text, images and values.

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic, Span, SubjectKind, quote};
use crate::expr::{Input, Term, Value};
use crate::limits;
use crate::material::{ImageRef, lookup_name};
use crate::syntax::keywords::Keyword;
use crate::syntax::{Argument, Text, canonical_name, image_name_in};

/// `idImageManager::ImageFromFile` never shrinks an image that has this in its name.
const FONT_IMAGE: &str = "fontImage_";

/// One keyword being applied.
#[derive(Clone, Copy)]
pub(super) struct KeywordUse<'a> {
    pub keyword: &'static Keyword,
    pub word: Span,
    pub arguments: &'a [Argument],
}

impl KeywordUse<'_> {
    /// The text of an argument that has one.
    pub fn text(&self, index: usize) -> Option<Text> {
        match *self.arguments.get(index)? {
            Argument::Word(text) | Argument::Number(_, text) | Argument::Image(text) => Some(text),
            _ => None,
        }
    }

    /// The text of every argument that has one.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = Text> {
        (0..self.arguments.len()).filter_map(|index| self.text(index))
    }

    /// An argument as a number: 0 if it is another token, `None` if it is absent.
    pub fn number(&self, index: usize) -> Option<f32> {
        match *self.arguments.get(index)? {
            Argument::Number(value, _) => Some(value),
            Argument::Absent => None,
            _ => Some(0.0),
        }
    }
}

impl<'a> Lowering<'a> {
    /// The text of the first argument, which is empty if that has none.
    pub fn first_word(&self, used: KeywordUse<'_>) -> &'a [u8] {
        used.text(0).map_or(&[], |text| self.tree.text(text))
    }

    pub fn string(&self, text: Text) -> String {
        String::from_utf8_lossy(self.tree.text(text)).into_owned()
    }

    pub fn image(&self, text: Text) -> ImageRef {
        let name = image_name_in(self.tree.dialect, self.tree.text(text));
        // Setting the search up costs more than comparing the lengths.
        let is_font = name.len() >= FONT_IMAGE.len() && name.contains(FONT_IMAGE);
        ImageRef {
            no_picmip: is_font,
            span: text.span,
            ..ImageRef::named(name)
        }
    }

    /// The image of the first argument, unless that is absent or empty.
    pub fn named_image(&self, used: KeywordUse<'_>) -> Option<ImageRef> {
        let text = used.text(0)?;
        if self.tree.text(text).is_empty() {
            return None;
        }
        Some(self.image(text))
    }

    /// Builds the argument at `index`, if it is an expression.
    fn term(&mut self, used: KeywordUse<'_>, index: usize) -> Option<Term> {
        let &Argument::Expr(root) = used.arguments.get(index)? else {
            return None;
        };
        let tree = self.tree;
        let mut missing = Vec::new();
        let mut find_table = |name: Text| {
            let written = tree.text(name);
            let made_up = || self.made_up_tables.get(&lookup_name(written)).cloned();
            let found = self.context.table(written).or_else(made_up);
            if found.is_none() && missing.len() < limits::ERRORS {
                missing.push(name);
            }
            found
        };
        let term = self.builder.expression(tree, root, &mut find_table);
        for name in missing {
            self.unknown_table(tree.text(name), name.span);
        }
        Some(term)
    }

    /// Builds the first arguments. One that is no expression gives register 0, which is the time.
    pub fn terms<const N: usize>(&mut self, used: KeywordUse<'_>) -> [Term; N] {
        let mut terms = [Term::input(Input::TIME); N];
        for (index, term) in terms.iter_mut().enumerate() {
            if let Some(built) = self.term(used, index) {
                *term = built;
            }
        }
        terms
    }

    /// As [`terms`](Self::terms), for values that nothing more is built on.
    pub fn values<const N: usize>(&mut self, used: KeywordUse<'_>) -> [Value; N] {
        self.terms(used).map(|term| term.value)
    }

    /// Builds a keyword's only argument.
    pub fn value(&mut self, used: KeywordUse<'_>) -> Value {
        let [value] = self.values(used);
        value
    }

    /// Builds every argument that is an expression.
    pub fn all_values(&mut self, used: KeywordUse<'_>) -> Vec<Value> {
        let mut values = Vec::new();
        for index in 0..used.arguments.len() {
            if let Some(term) = self.term(used, index) {
                values.push(term.value);
            }
        }
        values
    }

    /// Builds expressions that nothing uses. They can still name a table that does not exist.
    pub fn check_expressions(&mut self, used: KeywordUse<'_>) {
        for index in 0..used.arguments.len() {
            self.term(used, index);
        }
    }

    /// Reports a table that does not exist, once for each name.
    pub fn unknown_table(&mut self, name: &[u8], span: Span) {
        let message = format!("cannot find the table {}", quote(name));
        let errors = &self.material.errors;
        if errors.len() >= limits::ERRORS || errors.iter().any(|error| error.message == message) {
            return;
        }
        let canonical = canonical_name(name);
        let written = String::from_utf8_lossy(name);
        let error = Diagnostic::new(Code::UnknownTable, message);
        let error = error.about(SubjectKind::Table, &*written);
        if let "sintable" | "costable" = &*canonical {
            let hint = "the base game declares it; name that game with `--base DIR`";
            self.error(span, error.hint(hint));
            return;
        }
        let error = match self.context.suggest_table(&canonical) {
            Some(likely) => error.suggest(Some(likely)),
            None => error.hint(format!(
                "declare it in any material file: `table {written} {{ {{ 0, 1 }} }}`"
            )),
        };
        self.error(span, error);
    }
}
