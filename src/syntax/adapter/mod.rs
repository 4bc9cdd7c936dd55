//! Gives each token its role, from the level it stands at and the keyword before it.
//!
//! Invariant: the terminals handed to the grammar are well formed. A statement with an error is
//! reported and dropped, and reading goes on at the next line or brace. The first error is the
//! engine's verdict.
//!
//! The engine takes almost any token for an argument, so its first error often lies well after the
//! mistake. A body with an error is therefore read a second time, strictly, and the errors are
//! those of that reading.

// Reading.
mod arguments;
mod choice;
mod expression;
mod image;
mod statement;
mod strict_image;
mod tokens;

// Explaining what could not be read.
mod braces;
mod errors;
mod habits;
mod quake3;
mod stray;

use std::cell::Cell;
use std::sync::Arc;

pub(crate) use braces::{intended_end, swallowed_note};
pub(crate) use errors::{foreign_keyword, lexical_error};

use super::grammar::BodyParser;
use super::keywords::{ArgumentRole, Keyword, Level};
use super::{
    Argument, BadToken, CubeLayout, Declaration, Dialect, ExprId, Lexer, NodeKind, Operator, Text,
    Token, Tree,
};
use crate::diagnostic::{Code, Diagnostic, Source, Span};

/// What the parser looks for at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// A word of this level. At [`Level::Term`], a table's name fits too.
    Word(Level),
    /// An image path or function.
    Image,
    /// The name of an image, without functions.
    ImageName,
    /// The name of a cube map whose faces are stored like this.
    CubeMap(CubeLayout),
    /// The path of a GUI, or one of the words that stand for an entity's own.
    Gui,
    /// The path of a video.
    Video,
    /// The name of a particle system.
    Particle,
    /// The name of a file in `glprogs/`.
    ProgramFile,
    /// A table's name.
    Table,
    /// Anything else.
    Other,
}

impl From<ArgumentRole> for Wanted {
    fn from(role: ArgumentRole) -> Self {
        match role {
            ArgumentRole::Word(level) => Self::Word(level),
            ArgumentRole::Program => Self::ProgramFile,
            ArgumentRole::Table => Self::Table,
            ArgumentRole::ImageName => Self::ImageName,
            ArgumentRole::Gui => Self::Gui,
            ArgumentRole::Video => Self::Video,
            ArgumentRole::Particle => Self::Particle,
            _ => Self::Other,
        }
    }
}

/// A terminal of the grammar.
#[derive(Clone, Copy, Debug)]
pub enum Terminal {
    OpenStage,
    CloseStage,
    Keyword(&'static Keyword),
    /// Any argument but an expression.
    Argument(Argument),
    /// An expression follows, whose operators group to the right.
    GroupingRight,
    /// An expression follows, whose operators group to the left.
    GroupingLeft,
    Leaf(NodeKind),
    /// A table's name and its `[`.
    Table(Text),
    /// A function's name and its `(`.
    Function(Operator),
    Product(Operator),
    Sum(Operator),
    Order(Operator),
    Equality(Operator),
    And(Operator),
    Or(Operator),
    OpenParen,
    CloseParen,
    CloseBracket,
    Comma,
}

/// What the grammar holds of a function whose `)` is still to come.
pub struct OpenCall {
    pub op: Operator,
    /// The function of the values so far.
    pub result: ExprId,
}

/// A terminal between its start and its end, as LALRPOP takes it.
type Spanned = (u32, Terminal, u32);

/// How a body is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// As the engine does.
    Engine,
    /// As its author meant it.
    Strict,
}

/// Why a statement was given up. Whatever there is to say has been reported.
enum Stop {
    /// Reading can go on with the next statement.
    Statement,
    /// There is nothing more to read.
    Body,
}

type Read<T> = Result<T, Stop>;

struct Adapter<'a> {
    source: &'a Arc<Source>,
    declaration: &'a Declaration,
    reading: Reading,
    lexer: Lexer<'a>,
    /// Takes the errors, and the text of arguments. The grammar adds the rest.
    tree: &'a mut Tree,
    out: &'a mut Vec<Spanned>,
    /// The token after the last one taken; `None` at the end of the text or at a lexical error.
    ahead: Option<Token>,
    /// The lexical error that ended the text, if one did.
    bad_token: Option<BadToken>,
    /// The last token taken.
    last: Span,
    /// The keyword whose arguments are being read.
    keyword: Option<&'static Keyword>,
    /// The first word of the statement being read.
    word: Span,
    /// The end of the last statement that was read without an error.
    statement_end: u32,
    /// The opening of the stage being read.
    stage: Option<Span>,
    /// While a shortcut's text is read a second time: where that text was written.
    shortcut: Option<Span>,
}

/// Parses a material's body. The tree holds whatever could be read, and the errors.
pub fn parse_material(source: &Arc<Source>, declaration: &Declaration, dialect: Dialect) -> Tree {
    let mut tree = Tree::default();
    parse_material_into(source, declaration, dialect, &mut tree);
    tree
}

/// As [`parse_material`], reusing the buffers of a tree.
pub(crate) fn parse_material_into(
    source: &Arc<Source>,
    declaration: &Declaration,
    dialect: Dialect,
    tree: &mut Tree,
) {
    read_body(source, declaration, dialect, Reading::Engine, tree);
    if tree.errors.is_empty() {
        return;
    }
    let mut strict = mistakes_in(source, declaration, dialect);
    if !strict.errors.is_empty() {
        strict.wanted = tree.wanted;
        *tree = strict;
    }
}

/// What a strict reading finds in a body, even in one that the engine accepts.
pub(crate) fn mistakes_in(
    source: &Arc<Source>,
    declaration: &Declaration,
    dialect: Dialect,
) -> Tree {
    let mut tree = Tree::default();
    read_body(source, declaration, dialect, Reading::Strict, &mut tree);
    tree
}

thread_local! {
    /// A buffer that each thread keeps from one material to the next.
    static TERMINALS: Cell<Vec<Spanned>> = const { Cell::new(Vec::new()) };
}

fn read_body(
    source: &Arc<Source>,
    declaration: &Declaration,
    dialect: Dialect,
    reading: Reading,
    tree: &mut Tree,
) {
    let mut terminals = TERMINALS.take();
    tree.reset(dialect);
    let mut adapter = Adapter {
        source,
        declaration,
        reading,
        lexer: Lexer::within(source.text(), declaration.body, dialect),
        tree,
        out: &mut terminals,
        ahead: None,
        bad_token: None,
        last: declaration.name.span,
        keyword: None,
        word: Span::default(),
        statement_end: 0,
        stage: None,
        shortcut: None,
    };
    adapter.advance();
    if adapter.body().is_err() {
        adapter.explain_early_end();
    }
    adapter.name_swallowed_declarations();
    adapter.close_stage(adapter.last);
    adapter.tree.end = adapter.last.end;
    if BodyParser::new().parse(tree, terminals.drain(..)).is_err() {
        let error = Diagnostic::new(Code::BadExpression, "this material cannot be read");
        tree.errors.push(error.at(source.at(declaration.name.span)));
    }
    TERMINALS.set(terminals);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::testing::{declare, parse};

    fn keywords(tree: &Tree) -> Vec<&str> {
        let statements = tree.statements();
        statements.map(|(found, _)| found.keyword.name()).collect()
    }

    fn messages(body: &str) -> Vec<String> {
        let errors = parse(Dialect::Doom3, body).errors;
        errors.into_iter().map(|error| error.message).collect()
    }

    #[test]
    fn a_statement_with_an_error_is_dropped_and_reading_goes_on() {
        let tree = parse(Dialect::Doom3, "{ red (1 +\n}\nnonsense 1 2\ntwoSided");
        assert_eq!(keywords(&tree), ["twoSided"]);
        assert_eq!(tree.errors.len(), 2);
    }

    #[test]
    fn the_engine_takes_a_keyword_for_a_missing_argument() {
        let tree = parse(Dialect::Doom3, "diffusemap\ntwoSided");
        assert_eq!(keywords(&tree), ["diffusemap"]);
        assert!(tree.errors.is_empty());
    }

    #[test]
    fn the_errors_are_those_of_the_strict_reading() {
        assert_eq!(
            messages("diffusemap\nbumpmap a"),
            ["expected an image after `diffusemap`"]
        );
    }

    #[test]
    fn a_shortcut_is_read_again_without_its_quotes() {
        assert!(messages("{ map \"a b\" }").is_empty());
        assert_eq!(
            messages("diffusemap \"a b\""),
            ["this image's name is not one word, and quotes do not make it one"]
        );
        let tree = parse(Dialect::Doom3, "diffusemap \"a clamp\"");
        assert_eq!(keywords(&tree), ["diffusemap", "map", "clamp"]);
    }

    #[test]
    fn an_editor_learns_what_is_wanted_where_the_text_ends() {
        let wanted = |text| {
            let (source, declaration) = declare(Dialect::Doom3, text);
            parse_material(&source, &declaration, Dialect::Doom3).wanted
        };
        assert_eq!(wanted("m { sort"), Some(Wanted::Word(Level::Sort)));
        assert_eq!(wanted("m { { map add(a,"), Some(Wanted::Image));
        assert_eq!(wanted("m { deform turbulent"), Some(Wanted::Table));
        assert_eq!(wanted("m { }"), None);
    }
}
