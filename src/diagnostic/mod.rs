//! What is wrong, where, what the game does about it, and what to try.
//!
//! One type serves the terminal, JSON, the window and the editor. A diagnostic owns a handle to its
//! source text, so it stays printable after the file has changed.

mod code;
mod findings;
mod render;
mod source;

pub use code::{Code, Severity};
pub use findings::{Findings, Identity};
pub use render::printable;
pub(crate) use source::Piece;
pub use source::{Origin, Place, Position, Source, Span};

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
    pub related: Vec<(Place, String)>,
    /// What the game does, and other facts.
    pub notes: Vec<String>,
    /// What to try.
    pub hints: Vec<String>,
    /// Text that repairs the mistake when it replaces `place`.
    pub replacement: Option<String>,
    /// The material concerned.
    pub material: Option<String>,
    /// Whether this makes the engine draw its default material in place of `material`.
    pub defaulted: bool,
    /// What it is about, if that is something that many materials can name.
    pub subject: Option<Subject>,
    /// The other places that name the subject, where they have been gathered into one finding.
    pub uses: Vec<Use>,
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
            material: None,
            defaulted: false,
            subject: None,
            uses: Vec::new(),
        }
    }

    /// Sets the place. Text that came from a guide is traced to its template, and the use is named too.
    pub fn at(mut self, place: Place) -> Self {
        let (written, used) = place.written();
        self.related
            .extend(used.map(|used| (used, "the guide is used here".to_owned())));
        self.place = Some(written);
        self
    }

    /// Adds a second place.
    pub fn also(mut self, place: Place, label: impl Into<String>) -> Self {
        self.related.push((place.written().0, label.into()));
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
        self.subject = Some(Subject {
            kind,
            name: name.into(),
        });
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
        write!(
            f,
            "{}[{}]: {}",
            self.severity,
            self.code,
            printable(&self.message)
        )
    }
}

impl std::error::Error for Diagnostic {}

/// The candidate that `word` most likely misspells, ignoring case.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    /// Candidates that are glanced at, and of those the likeliest that are measured. These keep a file with very many
    /// mistakes among very many names from taking quadratic time.
    const EFFORT: [usize; 2] = [16384, 64];
    let (word, most) = (word.to_ascii_lowercase(), (word.len() / 4).clamp(1, 3));
    let letters = |text: &str| {
        text.bytes().fold(0u64, |set, byte| {
            set | 1 << (byte.to_ascii_lowercase() % 64)
        })
    };
    let own = letters(&word);
    // The bytes that are left between the start and the end that two names share: few, for a slip of the hand.
    let between = |other: &str| {
        let is_same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
        let start = word.bytes().zip(other.bytes()).take_while(is_same).count();
        let end = word
            .bytes()
            .rev()
            .zip(other.bytes().rev())
            .take_while(is_same)
            .count();
        word.len().max(other.len()).saturating_sub(start + end)
    };
    let mut near: Vec<_> = (candidates.into_iter().take(EFFORT[0]))
        .filter(|candidate| word.len() > 2 && candidate.len().abs_diff(word.len()) <= most)
        // An edit brings in at most one letter, and takes out at most one.
        .filter(|candidate| (letters(candidate) ^ own).count_ones() as usize <= 2 * most)
        .map(|candidate| (between(candidate), candidate))
        .collect();
    if near.len() > EFFORT[1] {
        near.select_nth_unstable(EFFORT[1]);
    }
    let measure = |&(_, name): &(usize, &'a str)| {
        (
            strsim::osa_distance(&word, &name.to_ascii_lowercase()),
            name,
        )
    };
    let measured = near.iter().take(EFFORT[1]).map(measure);
    measured
        .filter(|(distance, _)| (1..=most).contains(distance))
        .min()
        .map(|(_, name)| name)
}

/// Names for use in a message: the first few, and how many more there are.
pub(crate) fn quote_some(names: impl ExactSizeIterator<Item = impl AsRef<[u8]>>) -> String {
    const MOST: usize = 8;
    let more = names.len().saturating_sub(MOST);
    let shown = names.take(MOST).map(quote).collect::<Vec<_>>().join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {more} more")
    }
}

/// `3 images`, `1 table`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A user's text for use in a message: lossy UTF-8, shortened if it is very long.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const MOST: usize = 120;
    let text = text.as_ref();
    let more = if text.len() > MOST { "…" } else { "" };
    format!(
        "`{}{more}`",
        String::from_utf8_lossy(&text[..text.len().min(MOST)])
    )
}
