//! Tells a game's dialect from its files. Signs in the folder outrank signs in the text, and a stray word
//! does not outvote a whole game.

use super::Index;
use super::index::Found;
use crate::files::{Files, has_extension};
use crate::syntax::{Argument, CutProblem, DeclarationKind, Dialect, Input, Lexer, NodeKind, parse_material};

/// A game's dialect, and how it was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detected {
    /// The dialect.
    pub dialect: Dialect,
    /// What gave it away. `None` if it was asked for, or if there was no sign and it is Doom 3.
    pub sign: Option<String>,
}

fn folder_sign(files: &dyn Files) -> Option<(Dialect, &'static str)> {
    let (root, roots) = (files.list(""), files.roots());
    let has = |name: &str| root.iter().any(|entry| entry.name.eq_ignore_ascii_case(name));
    let holds =
        |folder: &str, extension: &str| files.list(folder).iter().any(|entry| has_extension(&entry.name, extension));
    let named =
        |name: &str| roots.iter().any(|root| root.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)));
    let signs: [(Dialect, &str, &dyn Fn() -> bool); 10] = [
        (Dialect::DarkMod, "darkmod.txt", &|| has("darkmod.txt")),
        (Dialect::DarkMod, "currentfm.txt", &|| has("currentfm.txt")),
        (Dialect::DarkMod, "a folder named darkmod", &|| named("darkmod")),
        (Dialect::DarkMod, "GLSL programs in glprogs/", &|| {
            has("glprogs") && holds("glprogs", "vs") && holds("glprogs", "fs")
        }),
        (Dialect::Quake4, "a folder named q4base", &|| named("q4base")),
        (Dialect::Quake4, "guides/", &|| has("guides") && holds("guides", "guide")),
        (Dialect::Quake4, "materials/types/", &|| holds("materials/types", "mtt")),
        (Dialect::Bfg, "a .resources file", &|| root.iter().any(|entry| has_extension(&entry.name, "resources"))),
        (Dialect::Bfg, "renderprogs/", &|| has("renderprogs")),
        (Dialect::Bfg, "generated/images/", &|| has("generated") && !files.list("generated/images").is_empty()),
    ];
    signs.iter().find(|(.., is_there)| is_there()).map(|&(dialect, sign, _)| (dialect, sign))
}

/// Words that give a dialect away. One that ends in `_`, `/` or `Level` stands for all that start with it.
#[rustfmt::skip]
const TEXT_SIGNS: [(Dialect, &[&str]); 5] = [
    (Dialect::DarkMod, &["frobstage_", "parm11", "textures/darkmod/"]),
    (Dialect::RbDoom, &["basecolormap", "normalmap", "rmaomap", "mikktspace", "origin", "occlusion"]),
    (Dialect::Bfg, &["stereoEye", "vertexParm2"]),
    (Dialect::Quake4, &["materialType", "glslProgram", "downsize"]),
    (Dialect::Prey, &["matter_", "glowStage", "shaderLevel", "shader", "distance"]),
];

fn is_sign(word: &[u8], sign: &str) -> bool {
    let is_prefix = sign.ends_with(['_', '/']) || sign.ends_with("Level");
    word.get(..sign.len())
        .is_some_and(|start| (is_prefix || word.len() == sign.len()) && start.eq_ignore_ascii_case(sign.as_bytes()))
}

/// Whether a sign stands where it means something, when the material is read in the sign's dialect.
fn is_in_position(found: Found<'_>, dialect: Dialect, sign: &str) -> bool {
    let tree = parse_material(found.source(), found.declaration(), dialect);
    let reads = |root, input| tree.nodes[tree.subtree(root)].iter().any(|node| node.kind == NodeKind::Input(input));
    let signals = |keyword: &str, argument: &Argument| match *argument {
        Argument::Keyword(chosen, _) => keyword == "blend" && is_sign(chosen.name().as_bytes(), sign),
        Argument::Image(text) | Argument::Word(text) if sign.ends_with('/') => {
            tree.text(text).split(|&byte| byte == b' ').any(|word| is_sign(word, sign))
        }
        Argument::Image(text) => tree
            .text(text)
            .split(|&byte| byte == b' ')
            .any(|word| word.strip_suffix(b"(").is_some_and(|name| is_sign(name, sign))),
        Argument::Expr(root) => {
            (sign == "distance" && reads(root, Input::DISTANCE))
                || (sign == "parm11" && keyword == "if" && reads(root, Input::parm(11)))
        }
        _ => false,
    };
    tree.statements().any(|(statement, _)| {
        let keyword = statement.keyword.name();
        is_sign(keyword.as_bytes(), sign) || tree.arguments(statement).iter().any(|argument| signals(keyword, argument))
    })
}

/// The dialect that enough of a sample of the materials point to, and its commonest sign.
fn text_sign(index: &Index) -> Option<(Dialect, &'static str)> {
    const SAMPLE: usize = 200;
    let all: Vec<_> = index.in_order(DeclarationKind::Material).collect();
    let stride = all.len().div_ceil(SAMPLE).max(1);
    let mut votes: [Vec<&str>; TEXT_SIGNS.len()] = Default::default();
    for &found in all.iter().step_by(stride) {
        let text = found.source().text();
        let words: Vec<_> = Lexer::within(text, found.declaration().body)
            .map_while(Result::ok)
            .map(|token| &text[token.span.range()])
            .filter(|word| word.len() >= 6)
            .collect();
        for (votes, (dialect, signs)) in votes.iter_mut().zip(TEXT_SIGNS) {
            votes.extend(
                signs
                    .iter()
                    .find(|sign| words.iter().any(|word| is_sign(word, sign)) && is_in_position(found, dialect, sign)),
            );
        }
    }
    // A material that a guide declares has no braces, so Doom 3's cut drops it.
    let is_guide = |text: &[u8], problem: &CutProblem| matches!(problem, CutProblem::Dropped(pair) if pair.iter().any(|token| text[token.span.range()].eq_ignore_ascii_case(b"guide")));
    let guides: usize = index
        .files()
        .iter()
        .map(|file| file.cut.problems.iter().filter(|problem| is_guide(file.source.text(), problem)).count())
        .sum();
    let voters = all.len().div_ceil(stride) + guides / stride;
    let (count, dialect, sign) = (votes.iter().zip(TEXT_SIGNS).rev())
        // Doom 3 forks copy `guide` alone, so it counts only beside another sign, or where it is everywhere.
        .map(|(votes, (dialect, _))| match dialect {
            Dialect::Quake4 if !votes.is_empty() || 2 * guides > all.len() => {
                (votes.len() + guides / stride, dialect, votes.first().copied().unwrap_or("guide"))
            }
            _ => (votes.len(), dialect, votes.first().copied().unwrap_or_default()),
        })
        .max_by_key(|&(count, ..)| count)?;
    (count > 0 && (4 * count >= voters || (count >= 3 && 25 * count >= voters))).then_some((dialect, sign))
}

/// Opens a game in the dialect that is given, or else in the one that its signs point to.
pub(super) fn open(files: &dyn Files, given: Option<Dialect>) -> (Index, Detected) {
    if let Some(dialect) = given {
        return (Index::open(files, dialect), Detected { dialect, sign: None });
    }
    let in_folder = folder_sign(files);
    let index = Index::open(files, in_folder.map_or(Dialect::Doom3, |(dialect, _)| dialect));
    // BFG and RBDOOM have the same folders, so there the text decides.
    let in_text = matches!(index.dialect, Dialect::Doom3 | Dialect::Bfg).then(|| text_sign(&index)).flatten();
    match in_text.filter(|&(dialect, _)| in_folder.is_none() || dialect == Dialect::RbDoom) {
        Some((dialect, sign)) => {
            (Index::open(files, dialect), Detected { dialect, sign: Some(format!("`{sign}` in its materials")) })
        }
        None => {
            let detected = Detected { dialect: index.dialect, sign: in_folder.map(|(_, sign)| sign.to_owned()) };
            (index, detected)
        }
    }
}
