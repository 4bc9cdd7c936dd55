//! Counts the words in a game's materials that only one engine reads.
//!
//! A fast search of all the text finds the few materials that may hold such a word. Only those are
//! parsed, to see whether it stands where it means something.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use rayon::prelude::*;

use self::Position::*;
use super::{DeclFile, Index};
use crate::dialect::Dialect::{Bfg, DarkMod, Prey, Quake4, RbDoom};
use crate::dialect::{DeclarationKind, Dialect};
use crate::syntax::keywords::Key;
use crate::syntax::{
    Argument, CutProblem, Input, Node, NodeKind, Operator, Statement, Token, Tree, parse_material,
};

/// Where a word has to stand.
#[derive(Clone, Copy)]
enum Position {
    Keyword,
    KeywordStart,
    /// After `blend`.
    BlendMode,
    /// As a keyword, or after `blend`.
    StageKind,
    ImagePathStart,
    ImageFunction,
    /// In the condition `parm11 > 0`.
    Highlight,
    Term(Input),
    /// Before a declaration's name.
    TypeWord,
}

struct Sign {
    dialect: Dialect,
    word: &'static str,
    position: Position,
    /// What is searched for: a part of the word, in lower case, whose start is rare in other words.
    /// A sign without one is a word that people write by mistake or that forks copy. It counts only
    /// beside one that decides.
    needle: Option<&'static str>,
}

const fn deciding(
    dialect: Dialect,
    word: &'static str,
    position: Position,
    needle: &'static str,
) -> Sign {
    Sign {
        dialect,
        word,
        position,
        needle: Some(needle),
    }
}

const fn weak(dialect: Dialect, word: &'static str, position: Position) -> Sign {
    Sign {
        dialect,
        word,
        position,
        needle: None,
    }
}

#[rustfmt::skip]
const SIGNS: &[Sign] = &[
    deciding(DarkMod, "frobstage_",        KeywordStart,          "frobstage_"),
    deciding(DarkMod, "parm11",            Highlight,             "rm11"),
    deciding(DarkMod, "textures/darkmod/", ImagePathStart,        "rkmod"),
    deciding(Bfg,     "stereoEye",         Keyword,               "eoeye"),
    deciding(Bfg,     "vertexParm2",       Keyword,               "xparm2"),
    deciding(RbDoom,  "basecolormap",      StageKind,             "secolormap"),
    deciding(RbDoom,  "rmaomap",           StageKind,             "aomap"),
    deciding(RbDoom,  "mikktspace",        Keyword,               "kktspace"),
    weak(    RbDoom,  "normalmap",         StageKind),
    weak(    RbDoom,  "origin",            Keyword),
    weak(    RbDoom,  "occlusion",         Keyword),
    deciding(Quake4,  "materialType",      Keyword,               "ltype"),
    deciding(Quake4,  "glslProgram",       Keyword,               "glslprogram"),
    deciding(Quake4,  "downsize",          ImageFunction,         "wnsize"),
    weak(    Quake4,  "guide",             TypeWord),
    deciding(Prey,    "matter_",           KeywordStart,          "tter_"),
    deciding(Prey,    "glowStage",         Keyword,               "wstage"),
    deciding(Prey,    "shaderLevel",       KeywordStart,          "hader"),
    deciding(Prey,    "shader",            BlendMode,             "hader"),
    weak(    Prey,    "distance",          Term(Input::DISTANCE)),
];

/// The words of a statement's images. Cleaning has put a space after each bracket and comma.
fn image_words<'a>(tree: &'a Tree, statement: &Statement) -> impl Iterator<Item = &'a [u8]> {
    let texts = tree
        .arguments(statement)
        .iter()
        .filter_map(|argument| match *argument {
            Argument::Image(text) | Argument::Word(text) => Some(tree.text(text)),
            _ => None,
        });
    texts.flat_map(|text| text.split(|&byte| byte == b' '))
}

/// The nodes of a statement's expressions.
fn nodes<'a>(tree: &'a Tree, statement: &Statement) -> impl Iterator<Item = &'a Node> {
    let arguments = tree.arguments(statement).iter();
    arguments.flat_map(|argument| match *argument {
        Argument::Expr(root) => &tree.nodes[tree.subtree(root)],
        _ => &[],
    })
}

/// Whether a node is `parm11 > 0`.
fn is_highlight(tree: &Tree, node: &Node) -> bool {
    let NodeKind::Binary(Operator::Greater, left, right) = node.kind else {
        return false;
    };
    tree.node_at(left).kind == NodeKind::Input(Input::parm(11))
        && tree.node_at(right).kind == NodeKind::Number(0.0)
}

impl Sign {
    fn is(&self, text: &[u8]) -> bool {
        text.eq_ignore_ascii_case(self.word.as_bytes())
    }

    fn starts(&self, text: &[u8]) -> bool {
        let is_same = |(&byte, wanted): (&u8, u8)| {
            byte.eq_ignore_ascii_case(&wanted) || (byte == b'\\' && wanted == b'/')
        };
        text.len() >= self.word.len() && text.iter().zip(self.word.bytes()).all(is_same)
    }

    fn is_blend_mode(&self, tree: &Tree, statement: &Statement, source: &[u8]) -> bool {
        let [Argument::Keyword(_, mode), ..] = tree.arguments(statement) else {
            return false;
        };
        statement.keyword.key == Key::Chosen && self.is(&source[mode.range()])
    }

    fn is_in(&self, tree: &Tree, statement: &Statement, source: &[u8]) -> bool {
        let keyword = &source[statement.word.range()];
        match self.position {
            Keyword => self.is(keyword),
            KeywordStart => self.starts(keyword),
            BlendMode => self.is_blend_mode(tree, statement, source),
            StageKind => self.is(keyword) || self.is_blend_mode(tree, statement, source),
            ImagePathStart => image_words(tree, statement).any(|word| self.starts(word)),
            ImageFunction => image_words(tree, statement)
                .filter_map(|word| word.strip_suffix(b"("))
                .any(|function| self.is(function)),
            Highlight => {
                statement.keyword.key == Key::Condition
                    && nodes(tree, statement).any(|node| is_highlight(tree, node))
            }
            Term(input) => nodes(tree, statement).any(|node| node.kind == NodeKind::Input(input)),
            TypeWord => false,
        }
    }
}

/// How often each of [`SIGNS`] is used.
#[derive(Default)]
pub(super) struct Tally([usize; SIGNS.len()]);

impl Tally {
    /// An engine's signs that are used, each with how often.
    fn of(&self, dialect: Dialect) -> impl Iterator<Item = (&'static Sign, usize)> {
        let all = SIGNS.iter().zip(self.0);
        all.filter(move |(sign, uses)| sign.dialect == dialect && *uses > 0)
    }

    /// The most used of an engine's words that decide alone.
    pub fn deciding_word(&self, dialect: Dialect) -> Option<&'static str> {
        let deciding = self.of(dialect).filter(|(sign, _)| sign.needle.is_some());
        let (sign, _) = deciding.max_by_key(|(_, uses)| *uses)?;
        Some(sign.word)
    }

    /// The uses of all an engine's words, or 0 if none of them decides.
    pub fn uses(&self, dialect: Dialect) -> usize {
        match self.deciding_word(dialect) {
            Some(_) => self.of(dialect).map(|(_, uses)| uses).sum(),
            None => 0,
        }
    }

    fn plus(mut self, other: Self) -> Self {
        for (uses, more) in self.0.iter_mut().zip(other.0) {
            *uses += more;
        }
        self
    }

    /// Counts an engine's signs in a material of a file.
    fn add_material(&mut self, file: &DeclFile, suspect: Suspect) {
        let declaration = &file.cut.declarations[suspect.position];
        let tree = parse_material(&file.source, declaration, suspect.dialect);
        let text = file.source.text();
        for (sign, uses) in SIGNS.iter().zip(&mut self.0) {
            if sign.dialect == suspect.dialect {
                let statements = tree.statements().map(|(statement, _)| statement);
                *uses += statements.filter(|it| sign.is_in(&tree, it, text)).count();
            }
        }
    }

    /// Counts type words that the file's own dialect does not know, and so has dropped.
    fn add_type_words(&mut self, file: &DeclFile) {
        let text = |token: &Token| &file.source.text()[token.span.range()];
        for problem in &file.cut.problems {
            let CutProblem::Dropped { name, found } = problem else {
                continue;
            };
            for (sign, uses) in SIGNS.iter().zip(&mut self.0) {
                let is_type_word = matches!(sign.position, TypeWord);
                if is_type_word && (sign.is(text(name)) || sign.is(text(found))) {
                    *uses += 1;
                }
            }
        }
    }
}

/// A search for the needles of all signs at once.
struct Needles {
    searcher: AhoCorasick,
    /// The engine of each needle.
    dialects: Vec<Dialect>,
}

impl Needles {
    fn new() -> Option<Self> {
        let deciding = SIGNS.iter().filter(|sign| sign.needle.is_some());
        let searcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            // This is the quickest to build, and the vectorised prefilter does the searching.
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(SIGNS.iter().filter_map(|sign| sign.needle))
            .ok()?;
        let dialects = deciding.map(|sign| sign.dialect).collect();
        Some(Self { searcher, dialects })
    }

    /// The materials of a file in which a needle is found, each once for each engine.
    fn suspects(&self, file: &DeclFile) -> Vec<Suspect> {
        /// Text is put in lower case in pieces that stay in the processor's cache.
        const PIECE: usize = 16 << 10;
        /// At least the longest needle.
        const OVERLAP: usize = 16;
        let text = file.source.text();
        let mut buffer = [0; PIECE + OVERLAP];
        let mut suspects = Vec::new();
        for start in (0..text.len()).step_by(PIECE) {
            let piece = &text[start..text.len().min(start + PIECE + OVERLAP)];
            let lower = &mut buffer[..piece.len()];
            lower.copy_from_slice(piece);
            lower.make_ascii_lowercase();
            for hit in self.searcher.find_iter(&*lower) {
                let offset = start + hit.start();
                if !ends_in_comment(&text[..offset])
                    && let Some(position) = material_at(file, offset)
                {
                    let dialect = self.dialects[hit.pattern().as_usize()];
                    suspects.push(Suspect { position, dialect });
                }
            }
        }
        suspects.sort_unstable();
        suspects.dedup();
        suspects
    }
}

/// A material that may hold a word of an engine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Suspect {
    /// Among its file's declarations.
    position: usize,
    dialect: Dialect,
}

/// Whether a text plainly ends within a `//` comment. Most finds of `shader` are in those.
fn ends_in_comment(text: &[u8]) -> bool {
    /// Looking further back would make a long line cost more than its length.
    const REACH: usize = 256;
    let near = &text[text.len().saturating_sub(REACH)..];
    let Some(line_start) = memchr::memrchr(b'\n', near) else {
        return false;
    };
    let line = &near[line_start..];
    // Slashes mean nothing in a string, in a block comment or within a path.
    let starts_comment = |three: &[u8]| three[0].is_ascii_whitespace() && three[1..] == *b"//";
    memchr::memchr2(b'"', b'*', line).is_none() && line.windows(3).any(starts_comment)
}

/// The position of the material whose body holds an offset.
fn material_at(file: &DeclFile, offset: usize) -> Option<usize> {
    let declarations = &file.cut.declarations;
    let position = declarations.partition_point(|it| it.body.end as usize <= offset);
    let declaration = declarations.get(position)?;
    let is_material = declaration.kind == DeclarationKind::Material;
    (is_material && declaration.body.touches(offset)).then_some(position)
}

fn tally_file(file: &DeclFile) -> Tally {
    static NEEDLES: LazyLock<Option<Needles>> = LazyLock::new(Needles::new);
    let mut tally = Tally::default();
    if let Some(needles) = &*NEEDLES {
        for suspect in needles.suspects(file) {
            tally.add_material(file, suspect);
        }
    }
    tally.add_type_words(file);
    tally
}

/// Counts the signs in the material files of the layers that are wanted.
pub(super) fn tally(index: &Index, is_wanted: impl Fn(usize) -> bool) -> Tally {
    let mut files = index.files();
    files.retain(|file| {
        file.folder.kind == DeclarationKind::Material && is_wanted(file.source.origin().layer)
    });
    files
        .into_par_iter()
        .map(|file| tally_file(file))
        .reduce(Tally::default, Tally::plus)
}
