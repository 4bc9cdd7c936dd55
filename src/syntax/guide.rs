//! Quake 4's guides: templates that are expanded by plain text replacement.
//!
//! The expansion remembers where each run of its text was written, so an error in it points at both
//! the template and the use.

use std::sync::Arc;

use memchr::memmem;

use super::{Declaration, DeclarationKind, Dialect, Lexer, Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic, Piece, Place, Source, Span, quote};
use crate::limits;

/// A guide's declaration and its file.
pub(crate) type Guide = (Arc<Source>, Declaration);

/// Whether a material's text must be expanded before it is parsed.
pub(crate) fn uses_guides(source: &Source, declaration: &Declaration, dialect: Dialect) -> bool {
    let mut lexer = Lexer::within(source.text(), declaration.body);
    dialect.rules().has_guides && (declaration.by_guide || next_inline(&mut lexer).is_some())
}

fn next_inline(lexer: &mut Lexer<'_>) -> Option<Token> {
    loop {
        let token = lexer.next()?.ok()?;
        if token.kind == TokenKind::Name && lexer.is(token, "inlineGuide") {
            return Some(token);
        }
    }
}

/// The items of `( a, b )`, without their quotes, and where the list ends.
fn list(lexer: &mut Lexer<'_>) -> Option<(Vec<Span>, u32)> {
    let open = lexer.next()?.ok()?;
    lexer.is(open, "(").then_some(())?;
    let (mut items, mut item) = (Vec::new(), None::<Span>);
    loop {
        let token = lexer.next()?.ok()?;
        let quote = u32::from(token.kind == TokenKind::String);
        match &lexer.source()[token.span.range()] {
            b"," => items.extend(item.take()),
            b")" => return Some((items.into_iter().chain(item).collect(), token.span.end)),
            _ => {
                let inner = Span {
                    start: token.span.start + quote,
                    end: token.span.end - quote,
                };
                item = Some(item.map_or(inner, |first| first.to(inner)));
            }
        }
    }
}

/// Text as a list of the places that it is copied from, each with the use that brought it in.
#[derive(Default)]
struct Rope(Vec<(Place, Option<Place>)>);

impl Rope {
    fn len(&self) -> usize {
        self.0
            .iter()
            .map(|(place, _)| place.text().len().max(1))
            .sum()
    }

    fn replace(&mut self, parameter: &[u8], argument: &Place) {
        for (place, used) in std::mem::take(&mut self.0) {
            let mut start = place.span.start;
            for at in
                memmem::find_iter(place.text(), parameter).map(|at| place.span.start + at as u32)
            {
                self.0
                    .push((place.source.at(Span { start, end: at }), used.clone()));
                self.0.push((argument.clone(), None));
                start = at + parameter.len() as u32;
            }
            self.0.push((
                place.source.at(Span {
                    start,
                    ..place.span
                }),
                used,
            ));
        }
    }

    fn into_source(self, like: &Source) -> Arc<Source> {
        let (mut text, mut pieces) = (Vec::new(), Vec::new());
        for (written, used) in self
            .0
            .into_iter()
            .filter(|(place, _)| !place.text().is_empty())
        {
            let start = text.len() as u32;
            text.extend_from_slice(written.text());
            let outer = written.guide_use();
            let written = written.written();
            pieces.push(Piece {
                start,
                written,
                used: outer.or(used.map(|used| used.written())),
            });
        }
        Source::expanded(like.origin().clone(), text, pieces)
    }
}

type Find<'a> = &'a mut dyn FnMut(DeclarationKind, &[u8]) -> Option<Guide>;

/// Expands the use `name( arguments )` that the lexer is at. Returns the body and where the use ends.
fn expand_use(
    source: &Arc<Source>,
    lexer: &mut Lexer<'_>,
    kind: DeclarationKind,
    find: Find<'_>,
) -> Result<(Rope, u32), Box<Diagnostic>> {
    let fail = |span, message: String| {
        Box::new(Diagnostic::new(Code::BadGuide, message).at(source.at(span)))
    };
    let here = Span::new(lexer.offset(), lexer.offset());
    let name = lexer.next().and_then(Result::ok);
    let Some((name, (arguments, end))) = name.zip(list(lexer)) else {
        return Err(fail(
            here,
            "a guide is used as `name( argument, ... )`".into(),
        ));
    };
    let Some((file, guide)) = find(kind, &lexer.text(name)) else {
        let error = fail(
            name.span,
            format!("no {kind} is named {}", quote(lexer.text(name))),
        );
        return Err(Box::new(
            error.hint("declare it in a `.guide` file in `guides/`"),
        ));
    };
    let head = Span {
        start: guide.name.span.end,
        end: guide.body.start,
    };
    let used = source.at(Span {
        start: name.span.start,
        end,
    });
    within_limit(head.range().len(), &used)?;
    let parameters = list(&mut Lexer::within(file.text(), head))
        .unwrap_or_default()
        .0;
    if parameters.len() != arguments.len() {
        let message = format!(
            "this guide takes {} arguments, not {}",
            parameters.len(),
            arguments.len()
        );
        return Err(Box::new(
            fail(used.span, message).also(file.at(guide.name.span), "it is declared here"),
        ));
    }
    let brace = u32::from(kind == DeclarationKind::InlineGuide && !guide.body.range().is_empty());
    let mut rope = Rope(vec![(
        file.at(Span {
            end: guide.body.end - brace,
            ..guide.body
        }),
        Some(used.clone()),
    )]);
    for (parameter, argument) in parameters
        .iter()
        .zip(arguments)
        .filter(|(parameter, _)| !parameter.range().is_empty())
    {
        if rope.len() > limits::GUIDE_BYTES {
            break;
        }
        rope.replace(&file.text()[parameter.range()], &source.at(argument));
    }
    within_limit(rope.len(), &used)?;
    Ok((rope, end))
}

fn within_limit(length: usize, used: &Place) -> Result<(), Box<Diagnostic>> {
    if length <= limits::GUIDE_BYTES {
        return Ok(());
    }
    let message = format!(
        "this guide expands to more than the limit of {} KiB",
        limits::GUIDE_BYTES >> 10
    );
    Err(Box::new(
        Diagnostic::new(Code::OverLimit, message).at(used.clone()),
    ))
}

/// Expands the guide that declares a material, then the inline guides in its body.
pub(crate) fn expand_guides(
    source: &Arc<Source>,
    declaration: &Declaration,
    find: Find<'_>,
) -> Result<Guide, Box<Diagnostic>> {
    let start = declaration.name.span.start;
    // The expansion keeps the name in front, so that it reads as a declaration of its own.
    let finish = |rope: Rope, body_start: u32| {
        let expanded = rope.into_source(source);
        let mut name = declaration.name;
        name.span = Span {
            start: 0,
            end: name.span.end - start,
        };
        let body = Span::new(body_start as usize, expanded.text().len());
        (
            expanded,
            Declaration {
                name,
                body,
                by_guide: false,
                ..*declaration
            },
        )
    };
    let (source, declaration) = if declaration.by_guide {
        let (mut rope, _) = expand_use(
            source,
            &mut Lexer::within(source.text(), declaration.body),
            DeclarationKind::Guide,
            find,
        )?;
        let opening = Source::new(source.origin().clone(), "\n{").at(Span::new(0, 2));
        rope.0.splice(
            0..0,
            [(source.at(declaration.name.span), None), (opening, None)],
        );
        finish(rope, declaration.name.span.end - start + 2)
    } else {
        (Arc::clone(source), *declaration)
    };
    let (mut rope, mut copied, mut grown) = (Rope::default(), declaration.name.span.start, 0);
    let mut lexer = Lexer::within(source.text(), declaration.body);
    while let Some(word) = next_inline(&mut lexer) {
        let (mut inner, end) = expand_use(&source, &mut lexer, DeclarationKind::InlineGuide, find)?;
        grown += inner.len();
        within_limit(grown, &source.at(word.span))?;
        rope.0.push((
            source.at(Span {
                start: copied,
                end: word.span.start,
            }),
            None,
        ));
        rope.0.append(&mut inner.0);
        copied = end;
    }
    if rope.0.is_empty() {
        return Ok((source, declaration));
    }
    rope.0.push((
        source.at(Span {
            start: copied,
            ..declaration.body
        }),
        None,
    ));
    Ok(finish(
        rope,
        declaration.body.start - declaration.name.span.start,
    ))
}
