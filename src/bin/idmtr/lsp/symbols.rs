//! What each word of a declaration refers to.

use idmtr::Dialect;
use idmtr::diagnostic::Span;
use idmtr::library::Definition;
use idmtr::material::ImageRef;
use idmtr::syntax::keywords::{Keyword, Level};
use idmtr::syntax::{
    Argument, ArgumentRole, DeclarationKind, ImageStep, Lexer, NodeKind, canonical_name,
    image_name, parse_material,
};

#[derive(Clone)]
pub enum Symbol {
    Keyword(&'static Keyword),
    /// A material, table, skin or guide, by its canonical name.
    Declared(DeclarationKind, String),
    Image(ImageRef),
    /// A file in `glprogs/`.
    Program(String),
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(kind, name), Self::Declared(other_kind, other)) => {
                (kind, name) == (other_kind, other)
            }
            (Self::Image(image), Self::Image(other)) => {
                image.name.eq_ignore_ascii_case(&other.name)
            }
            (Self::Program(file), Self::Program(other)) => file.eq_ignore_ascii_case(other),
            _ => false,
        }
    }
}

/// What a word in this role refers to.
fn named_by(word: &[u8], role: ArgumentRole, dialect: Dialect) -> Option<Symbol> {
    Some(match role {
        ArgumentRole::Word(level) => Symbol::Keyword(level.find(word, dialect)?),
        ArgumentRole::ImageName => Symbol::Image(ImageRef::named(image_name(word))),
        ArgumentRole::Table => Symbol::Declared(DeclarationKind::Table, canonical_name(word)),
        ArgumentRole::Program | ArgumentRole::Shader => {
            Symbol::Program(String::from_utf8_lossy(word).into_owned())
        }
        _ => return None,
    })
}

fn in_material(found: &Definition, dialect: Dialect, symbols: &mut Vec<(Span, Symbol)>) {
    let (tree, lexer) = (
        parse_material(&found.source, &found.declaration, dialect),
        Lexer::new(found.source.text()),
    );
    let word = |level: Level, span: Span| {
        level.find(
            found.source.text()[span.range()]
                .split(|&byte| byte <= b' ' || byte == b'(')
                .next()?,
            dialect,
        )
    };
    let mut cubes = Vec::new();
    for (statement, _) in tree.statements() {
        symbols.push((statement.word, Symbol::Keyword(statement.keyword)));
        for (argument, role) in tree.roles(statement) {
            match (argument, role) {
                (Argument::Keyword(keyword, span), _) => {
                    symbols.push((span, Symbol::Keyword(keyword)));
                }
                (Argument::Word(text), _) => {
                    if let Some(symbol) = named_by(tree.text(text), role, dialect) {
                        symbols.push((text.span, symbol));
                    }
                }
                (_, ArgumentRole::CubeMap(layout)) => cubes.push((statement.span, layout)),
                _ => {}
            }
        }
    }
    for step in &tree.image_steps {
        symbols.extend(match *step {
            ImageStep::File(token) => token.map(|token| {
                let cube = cubes
                    .iter()
                    .find(|(span, _)| span.touches(token.span.start as usize))
                    .map(|&(_, layout)| layout);
                (
                    token.span,
                    Symbol::Image(ImageRef::named(image_name(&lexer.text(token))).with_cube(cube)),
                )
            }),
            ImageStep::Call(function, _, span) => word(Level::ImageFunction, span).map(|keyword| {
                (
                    Span {
                        end: span.start + function.name().len() as u32,
                        ..span
                    },
                    Symbol::Keyword(keyword),
                )
            }),
        });
    }
    for node in &tree.nodes {
        symbols.extend(match node.kind {
            NodeKind::Lookup(name, _) => Some((
                name.span,
                Symbol::Declared(DeclarationKind::Table, canonical_name(tree.text(name))),
            )),
            NodeKind::Input(_) | NodeKind::PowerOfTwoShare(_) | NodeKind::Number(_) => {
                word(Level::Term, node.span).map(|keyword| (node.span, Symbol::Keyword(keyword)))
            }
            _ => None,
        });
    }
}

/// The symbols of a declaration. The first is its own name.
pub fn symbols_in(found: &Definition, dialect: Dialect) -> Vec<(Span, Symbol)> {
    let (declaration, lexer) = (&found.declaration, Lexer::new(found.source.text()));
    let mut symbols = vec![(
        declaration.name.span,
        Symbol::Declared(declaration.kind, found.name.clone()),
    )];
    let tokens = || Lexer::within(found.source.text(), declaration.body).map_while(Result::ok);
    let declared = |kind, token: idmtr::syntax::Token| {
        (
            token.span,
            Symbol::Declared(kind, canonical_name(lexer.text(token))),
        )
    };
    match declaration.kind {
        DeclarationKind::Material if declaration.by_guide => symbols.extend(
            tokens()
                .next()
                .map(|name| declared(DeclarationKind::Guide, name)),
        ),
        DeclarationKind::Material | DeclarationKind::Guide | DeclarationKind::InlineGuide => {
            let inline = tokens()
                .zip(tokens().skip(1))
                .filter(|&(word, _)| dialect.rules().has_guides && lexer.is(word, "inlineGuide"));
            symbols.extend(inline.map(|(_, name)| declared(DeclarationKind::InlineGuide, name)));
            in_material(found, dialect, &mut symbols);
        }
        DeclarationKind::Skin => {
            let tokens: Vec<_> = tokens().collect();
            let names = tokens
                .chunks_exact(2)
                .filter(|pair| !lexer.is(pair[0], "model"))
                .flatten();
            symbols.extend(
                names
                    .filter(|&&token| !lexer.is(token, "*"))
                    .map(|&token| declared(DeclarationKind::Material, token)),
            );
        }
        _ => {}
    }
    symbols
}

pub fn symbol_at(found: &Definition, dialect: Dialect, offset: usize) -> Option<(Span, Symbol)> {
    symbols_in(found, dialect)
        .into_iter()
        .find(|(span, _)| span.touches(offset))
}
