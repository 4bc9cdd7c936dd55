//! What is wrong, where, what the game does about it, and what to try.
//!
//! One type serves the terminal, JSON, the window and the editor. A diagnostic owns a handle to its
//! source text, so it stays printable after the file has changed.

mod code;
mod edit;
mod findings;
mod json;
mod render;
mod source;
mod spelling;
mod wording;

pub use code::{Code, Severity};
pub use edit::Edit;
pub use findings::{Findings, Identity};
pub(crate) use source::Piece;
pub use source::{Origin, Place, Position, Source, Span};
pub(crate) use spelling::{Dictionary, closest};
pub use wording::{alternatives, byte_size, count, printable};
pub(crate) use wording::{quote, quote_some};

/// A second place that a finding points at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Related {
    /// Where it is.
    pub place: Place,
    /// What it has to do with the finding.
    pub label: String,
}

words! {
    /// The kinds of thing that a game's text can name.
    #[non_exhaustive]
    pub enum SubjectKind {
        Image = "image",
        Table = "table",
        Program = "program",
        Video = "video",
        Gui = "GUI",
        Particle = "particle",
        Material = "material",
        Skin = "skin",
        Model = "model",
        Class = "entity class",
        Guide = "guide",
        Map = "map",
        /// A file of any other kind.
        File = "file",
    }
}

/// The thing that a finding is about, where that is not the text at its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Subject {
    /// What it is.
    pub kind: SubjectKind,
    /// Its name or path.
    pub name: String,
}

impl Subject {
    /// The thing of this kind and name.
    pub fn new(kind: SubjectKind, name: impl Into<String>) -> Self {
        Self {
            kind,
            name: name.into(),
        }
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, printable(&self.name))
    }
}

/// One more place that names a finding's subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use {
    /// Where it is named.
    pub place: Place,
    /// The material that names it.
    pub material: Option<String>,
}

/// One finding about a game's files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of this kind of finding.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is, unless it concerns no text.
    pub place: Option<Place>,
    /// Other places involved, each with a label.
    pub related: Vec<Related>,
    /// What the game does, and other facts.
    pub notes: Vec<String>,
    /// What to try.
    pub hints: Vec<String>,
    /// Text that repairs the mistake when it replaces `place`.
    pub replacement: Option<String>,
    /// Edits that repair it, where a `replacement` cannot. [`repair`](Self::repair) gives either.
    pub edits: Vec<Edit>,
    /// The material concerned.
    pub material: Option<String>,
    /// Whether this makes the engine draw its default material in place of `material`.
    pub defaulted: bool,
    /// What it is about, if that is something that many materials can name.
    pub subject: Option<Subject>,
    /// The other places that name the subject, where they have been gathered into one finding.
    pub uses: Vec<Use>,
    /// Whether its subject is missing most likely because the base game is.
    pub is_probably_stock: bool,
}

impl Diagnostic {
    /// A finding with its code's usual severity and no place yet.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.into(),
            place: None,
            related: Vec::new(),
            notes: Vec::new(),
            hints: Vec::new(),
            replacement: None,
            edits: Vec::new(),
            material: None,
            defaulted: false,
            subject: None,
            uses: Vec::new(),
            is_probably_stock: false,
        }
    }

    /// Sets the place. Text that came from a guide is traced to its template, and the use is named
    /// too.
    pub fn at(mut self, place: Place) -> Self {
        if let Some(used) = place.guide_use() {
            let label = "the guide is used here".to_owned();
            self.related.push(Related { place: used, label });
        }
        self.place = Some(place.written());
        self
    }

    /// Adds a second place.
    pub fn also(mut self, place: Place, label: impl Into<String>) -> Self {
        self.related.push(Related {
            place: place.written(),
            label: label.into(),
        });
        self
    }

    /// Adds a fact, such as what the game does.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds something to try.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Offers a word to write in place of the marked one, if there is one.
    pub fn suggest(self, word: Option<&str>) -> Self {
        match word {
            Some(word) => self.fix(format!("did you mean `{word}`?"), word),
            None => self,
        }
    }

    /// Offers an edit: what to do in a few words, and the text that replaces the marked place.
    pub fn fix(mut self, advice: impl Into<String>, replacement: impl Into<String>) -> Self {
        self.hints.insert(0, advice.into());
        self.replacement = Some(replacement.into());
        self
    }

    /// Names the subject.
    pub fn about(mut self, kind: SubjectKind, name: impl Into<String>) -> Self {
        self.subject = Some(Subject::new(kind, name));
        self
    }

    /// Gives it another severity than its code's.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Every material concerned: its own, and those of its other uses.
    pub fn materials(&self) -> impl Iterator<Item = &str> {
        self.material
            .iter()
            .chain(self.uses.iter().flat_map(|other| &other.material))
            .map(String::as_str)
    }

    /// Names the material concerned.
    pub fn of(mut self, material: &str) -> Self {
        self.material = Some(material.to_owned());
        self
    }

    /// Whether the game loses something over this.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::fmt::Display for Diagnostic {
    /// One line: `file:line:column: severity[code]: message`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}: ", printable(&place.to_string()))?;
        }
        let message = printable(&self.message);
        write!(f, "{}[{}]: {message}", self.severity, self.code)
    }
}

impl std::error::Error for Diagnostic {}
