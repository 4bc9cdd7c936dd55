//! Counts the words in a game's materials that only one engine reads.
//!
//! A fast search of all the text finds the few materials that may hold such a word. Only those are parsed, to see
//! whether it stands where it means something.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use rayon::prelude::*;

use super::{DeclFile, Index};
use crate::dialect::{DeclarationKind, Dialect};
use crate::syntax::keywords::Key;
use crate::syntax::{
    Argument, CutProblem, Input, NodeKind, Operator, Statement, Tree, parse_material,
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
    /// What is searched for: a part of the word, in lower case, whose start is rare in other words. A sign without one
    /// is a word that people write by mistake or that forks copy. It counts only beside one that decides.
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

const SIGNS: &[Sign] = &[
    deciding(
        Dialect::DarkMod,
        "frobstage_",
        Position::KeywordStart,
        "frobstage_",
    ),
    deciding(Dialect::DarkMod, "parm11", Position::Highlight, "rm11"),
    deciding(
        Dialect::DarkMod,
        "textures/darkmod/",
        Position::ImagePathStart,
        "rkmod",
    ),
    deciding(Dialect::Bfg, "stereoEye", Position::Keyword, "eoeye"),
    deciding(Dialect::Bfg, "vertexParm2", Position::Keyword, "xparm2"),
    deciding(
        Dialect::RbDoom,
        "basecolormap",
        Position::StageKind,
        "secolormap",
    ),
    deciding(Dialect::RbDoom, "rmaomap", Position::StageKind, "aomap"),
    deciding(Dialect::RbDoom, "mikktspace", Position::Keyword, "kktspace"),
    weak(Dialect::RbDoom, "normalmap", Position::StageKind),
    weak(Dialect::RbDoom, "origin", Position::Keyword),
    weak(Dialect::RbDoom, "occlusion", Position::Keyword),
    deciding(Dialect::Quake4, "materialType", Position::Keyword, "ltype"),
    deciding(
        Dialect::Quake4,
        "glslProgram",
        Position::Keyword,
        "glslprogram",
    ),
    deciding(
        Dialect::Quake4,
        "downsize",
        Position::ImageFunction,
        "wnsize",
    ),
    weak(Dialect::Quake4, "guide", Position::TypeWord),
    deciding(Dialect::Prey, "matter_", Position::KeywordStart, "tter_"),
    deciding(Dialect::Prey, "glowStage", Position::Keyword, "wstage"),
    deciding(
        Dialect::Prey,
        "shaderLevel",
        Position::KeywordStart,
        "hader",
    ),
    deciding(Dialect::Prey, "shader", Position::BlendMode, "hader"),
    weak(Dialect::Prey, "distance", Position::Term(Input::DISTANCE)),
];

impl Sign {
    fn starts(&self, text: &[u8]) -> bool {
        let word = self.word.bytes();
        let is_same = |(byte, wanted): (&u8, u8)| {
            byte.eq_ignore_ascii_case(&wanted) || (*byte, wanted) == (b'\\', b'/')
        };
        text.len() >= word.len() && text.iter().zip(word).all(is_same)
    }

    fn is(&self, text: &[u8]) -> bool {
        text.eq_ignore_ascii_case(self.word.as_bytes())
    }

    fn is_in(&self, tree: &Tree, statement: &Statement, source: &[u8]) -> bool {
        let keyword = &source[statement.word.range()];
        let arguments = tree.arguments(statement);
        let is_blend_mode = || {
            statement.keyword.key == Key::Chosen
                && matches!(arguments, [Argument::Keyword(_, mode), ..] if self.is(&source[mode.range()]))
        };
        let mut image_words = arguments
            .iter()
            .filter_map(|argument| match *argument {
                Argument::Image(text) | Argument::Word(text) => Some(tree.text(text)),
                _ => None,
            })
            .flat_map(|text| text.split(|&byte| byte == b' '));
        let mut nodes = arguments.iter().flat_map(|argument| match *argument {
            Argument::Expr(root) => &tree.nodes[tree.subtree(root)],
            _ => &[],
        });
        let is_highlight = |kind| {
            matches!(kind, NodeKind::Binary(Operator::Greater, left, right)
                if tree.node_at(left).kind == NodeKind::Input(Input::parm(11))
                    && tree.node_at(right).kind == NodeKind::Number(0.0))
        };
        match self.position {
            Position::Keyword => self.is(keyword),
            Position::KeywordStart => self.starts(keyword),
            Position::BlendMode => is_blend_mode(),
            Position::StageKind => self.is(keyword) || is_blend_mode(),
            Position::ImagePathStart => image_words.any(|word| self.starts(word)),
            Position::ImageFunction => {
                image_words.any(|word| word.strip_suffix(b"(").is_some_and(|name| self.is(name)))
            }
            Position::Highlight => {
                statement.keyword.key == Key::Condition && nodes.any(|node| is_highlight(node.kind))
            }
            Position::Term(input) => nodes.any(|node| node.kind == NodeKind::Input(input)),
            Position::TypeWord => false,
        }
    }
}

/// How often each of [`SIGNS`] is used.
#[derive(Default)]
pub(super) struct Tally([usize; SIGNS.len()]);

impl Tally {
    fn of(&self, dialect: Dialect) -> impl Iterator<Item = (&'static Sign, usize)> {
        SIGNS
            .iter()
            .zip(self.0)
            .filter(move |(sign, uses)| sign.dialect == dialect && *uses > 0)
    }

    /// The most used of an engine's words that decide alone.
    pub fn deciding_word(&self, dialect: Dialect) -> Option<&'static str> {
        let deciding = self.of(dialect).filter(|(sign, _)| sign.needle.is_some());
        deciding
            .max_by_key(|(_, uses)| *uses)
            .map(|(sign, _)| sign.word)
    }

    /// The uses of all an engine's words, or 0 if none of them decides.
    pub fn uses(&self, dialect: Dialect) -> usize {
        self.deciding_word(dialect)
            .map_or(0, |_| self.of(dialect).map(|(_, uses)| uses).sum())
    }

    fn plus(mut self, other: Self) -> Self {
        for (uses, more) in self.0.iter_mut().zip(other.0) {
            *uses += more;
        }
        self
    }

    /// Counts an engine's signs in one of a file's declarations.
    fn add_material(&mut self, file: &DeclFile, declaration: usize, dialect: Dialect) {
        let tree = parse_material(&file.source, &file.cut.declarations[declaration], dialect);
        for (sign, uses) in SIGNS
            .iter()
            .zip(&mut self.0)
            .filter(|(sign, _)| sign.dialect == dialect)
        {
            *uses += tree
                .statements()
                .filter(|(statement, _)| sign.is_in(&tree, statement, file.source.text()))
                .count();
        }
    }

    /// Counts type words that the file's own dialect does not know, and so has dropped.
    fn add_type_words(&mut self, file: &DeclFile) {
        for problem in &file.cut.problems {
            let CutProblem::Dropped { name, found } = problem else {
                continue;
            };
            let tokens = [*name, *found];
            for (sign, uses) in SIGNS.iter().zip(&mut self.0) {
                let is_sign = tokens
                    .iter()
                    .any(|token| sign.is(&file.source.text()[token.span.range()]));
                *uses += usize::from(matches!(sign.position, Position::TypeWord) && is_sign);
            }
        }
    }
}

/// Calls `found` with the offset and the dialect of each needle in a text.
fn search(text: &[u8], mut found: impl FnMut(usize, Dialect)) {
    /// Text is put in lower case in pieces that stay in the processor's cache.
    const PIECE: usize = 16 << 10;
    /// At least the longest needle.
    const OVERLAP: usize = 16;
    static NEEDLES: LazyLock<Option<(AhoCorasick, Vec<Dialect>)>> = LazyLock::new(|| {
        let (needles, dialects): (Vec<_>, _) = SIGNS
            .iter()
            .filter_map(|sign| Some((sign.needle?, sign.dialect)))
            .unzip();
        let mut builder = AhoCorasick::builder();
        builder
            .match_kind(MatchKind::LeftmostFirst)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA));
        Some((builder.build(needles).ok()?, dialects))
    });
    let Some((searcher, dialects)) = &*NEEDLES else {
        return;
    };
    let mut buffer = [0; PIECE + OVERLAP];
    for start in (0..text.len()).step_by(PIECE) {
        let piece = &text[start..text.len().min(start + PIECE + OVERLAP)];
        let lower = &mut buffer[..piece.len()];
        lower.copy_from_slice(piece);
        lower.make_ascii_lowercase();
        for hit in searcher.find_iter(&*lower) {
            found(start + hit.start(), dialects[hit.pattern().as_usize()]);
        }
    }
}

fn tally_file(file: &DeclFile) -> Tally {
    let declarations = &file.cut.declarations;
    let mut suspects = Vec::new();
    search(file.source.text(), |offset, dialect| {
        let at =
            declarations.partition_point(|declaration| declaration.body.end as usize <= offset);
        let holder = declarations
            .get(at)
            .filter(|declaration| declaration.body.touches(offset));
        if holder.is_some_and(|declaration| declaration.kind == DeclarationKind::Material) {
            suspects.push((at, dialect));
        }
    });
    suspects.sort_unstable();
    suspects.dedup();
    let mut tally = Tally::default();
    for (declaration, dialect) in suspects {
        tally.add_material(file, declaration, dialect);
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
