//! Quake 4's guides: templates that are expanded by plain text replacement.
//!
//! The expansion remembers where each run of its text was written, so an error in it points at both
//! the template and the use.

use std::sync::Arc;

use memchr::memmem;

use super::{Declaration, DeclarationKind, Dialect, Lexer, Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic, Piece, Place, Source, Span, quote};
use crate::limits;

/// What stands between the name and the body of a material that a guide declares.
const OPENING: &str = "\n{";

/// A declaration, together with the text that its spans refer to.
#[derive(Clone)]
pub(crate) struct Declared {
    pub source: Arc<Source>,
    pub declaration: Declaration,
}

/// The one engine that has guides, whose tokens they are read as.
const DIALECT: Dialect = Dialect::Quake4;

/// Finds a guide by its kind and its name as written.
type FindGuide<'a> = &'a dyn Fn(DeclarationKind, &[u8]) -> Option<Declared>;

type Expanded<T> = Result<T, Box<Diagnostic>>;

/// Whether a material's text must be expanded before it is parsed.
pub(crate) fn uses_guides(source: &Source, declaration: &Declaration, dialect: Dialect) -> bool {
    let mut lexer = Lexer::within(source.text(), declaration.body, dialect);
    dialect.rules().has_guides && (declaration.by_guide || next_inline(&mut lexer).is_some())
}

/// Reads up to the next word `inlineGuide`.
fn next_inline(lexer: &mut Lexer<'_>) -> Option<Token> {
    loop {
        let token = lexer.next_token()?;
        if token.kind == TokenKind::Name && lexer.is(token, "inlineGuide") {
            return Some(token);
        }
    }
}

/// Reads `( a, b )`, and returns its items without their quotes.
fn read_list(lexer: &mut Lexer<'_>) -> Option<Vec<Span>> {
    let open = lexer.next_token()?;
    if !lexer.is(open, "(") {
        return None;
    }
    let mut items = Vec::new();
    let mut item: Option<Span> = None;
    loop {
        let token = lexer.next_token()?;
        let written = &lexer.source()[token.span.range()];
        if let b"," | b")" = written {
            items.extend(item.take());
            if written == b")" {
                return Some(items);
            }
        } else {
            let inner = unquoted(token);
            item = Some(item.map_or(inner, |first| first.to(inner)));
        }
    }
}

fn unquoted(token: Token) -> Span {
    match token.kind {
        TokenKind::String => Span {
            start: token.span.start + 1,
            end: token.span.end - 1,
        },
        _ => token.span,
    }
}

/// Text that is copied from one place.
struct Run {
    written: Place,
    /// The use of a guide that brought it in, if it is part of a template.
    used: Option<Place>,
}

/// Text as a list of the places that it is copied from.
#[derive(Default)]
struct Rope(Vec<Run>);

impl Rope {
    fn push(&mut self, written: Place, used: Option<Place>) {
        self.0.push(Run { written, used });
    }

    /// Its size for the limit. An empty run counts too, since it takes memory.
    fn weight(&self) -> usize {
        let runs = self.0.iter();
        runs.map(|run| run.written.text().len().max(1)).sum()
    }

    /// Puts an argument in place of every occurrence of a parameter, within words too.
    fn replace(&mut self, parameter: &[u8], argument: &Place) {
        for Run { written, used } in std::mem::take(&mut self.0) {
            let mut rest = written.span;
            for offset in memmem::find_iter(written.text(), parameter) {
                let found = written.span.start + offset as u32;
                self.push(written.source.at(Span { end: found, ..rest }), used.clone());
                self.push(argument.clone(), None);
                rest.start = found + parameter.len() as u32;
            }
            self.push(written.source.at(rest), used);
        }
    }

    fn into_source(self, like: &Source) -> Arc<Source> {
        let mut text = Vec::new();
        let mut pieces = Vec::new();
        for Run { written, used } in self.0 {
            if written.text().is_empty() {
                continue;
            }
            // The run may itself come from an expansion, whose use is then the outer one.
            for part in written.split_at_pieces() {
                let start = text.len() as u32;
                text.extend_from_slice(part.text());
                pieces.push(Piece {
                    start,
                    used: part.guide_use().or(used.clone().map(Place::written)),
                    written: part.written(),
                });
            }
        }
        Source::expanded(like.origin().clone(), text, pieces)
    }

    /// The text as a declaration of its own. It starts with the name of `original`, and its body
    /// at `body_start`.
    fn into_declared(self, original: &Declared, body_start: usize) -> Declared {
        let source = self.into_source(&original.source);
        let mut declaration = original.declaration;
        declaration.name.span = Span::new(0, declaration.name.span.range().len());
        declaration.body = Span::new(body_start, source.text().len());
        declaration.by_guide = false;
        Declared {
            source,
            declaration,
        }
    }
}

fn check_limit(bytes: usize, used: &Place) -> Expanded<()> {
    if bytes <= limits::GUIDE_BYTES {
        return Ok(());
    }
    let kib = limits::GUIDE_BYTES >> 10;
    let message = format!("this guide expands to more than the limit of {kib} KiB");
    let error = Diagnostic::new(Code::OverLimit, message).at(used.clone());
    Err(error.into())
}

/// The parameters of a guide. `used` is blamed if there are too many.
fn parameters(guide: &Declared, used: &Place) -> Expanded<Vec<Span>> {
    let head = Span {
        start: guide.declaration.name.span.end,
        end: guide.declaration.body.start,
    };
    check_limit(head.range().len(), used)?;
    let mut lexer = Lexer::within(guide.source.text(), head, DIALECT);
    let parameters = read_list(&mut lexer).unwrap_or_default();
    if parameters.len() > limits::GUIDE_PARAMETERS {
        let limit = limits::GUIDE_PARAMETERS;
        let message = format!("a guide can have at most {limit} parameters");
        let error = Diagnostic::new(Code::OverLimit, message).at(used.clone());
        return Err(error.into());
    }
    Ok(parameters)
}

/// Reads the use `name( arguments )` that the lexer is at, and returns what it stands for.
fn expand_use(
    source: &Arc<Source>,
    lexer: &mut Lexer<'_>,
    kind: DeclarationKind,
    find: FindGuide<'_>,
) -> Expanded<Rope> {
    let bad_guide = |span, message| Diagnostic::new(Code::BadGuide, message).at(source.at(span));
    let start = Span::new(lexer.offset(), lexer.offset());
    let name = lexer.next_token();
    let Some((name, arguments)) = name.zip(read_list(lexer)) else {
        let message = "a guide is used as `name( argument, ... )`".to_owned();
        return Err(bad_guide(start, message).into());
    };
    let Some(guide) = find(kind, &lexer.text(name)) else {
        let message = format!("no {kind} is named {}", quote(lexer.text(name)));
        let error = bad_guide(name.span, message);
        return Err(error
            .hint("declare it in a `.guide` file in `guides/`")
            .into());
    };
    let used = source.at(Span::new(name.span.start as usize, lexer.offset()));
    let parameters = parameters(&guide, &used)?;
    if parameters.len() != arguments.len() {
        let message = format!(
            "this guide takes {} arguments, not {}",
            parameters.len(),
            arguments.len()
        );
        let declared = guide.source.at(guide.declaration.name.span);
        let error = bad_guide(used.span, message).also(declared, "it is declared here");
        return Err(error.into());
    }

    // A whole material needs the template's closing brace, and a part of one does not.
    let mut template = guide.declaration.body;
    if kind == DeclarationKind::InlineGuide && !template.range().is_empty() {
        template.end -= 1;
    }
    let mut rope = Rope::default();
    rope.push(guide.source.at(template), Some(used.clone()));
    for (parameter, argument) in parameters.into_iter().zip(arguments) {
        let parameter = &guide.source.text()[parameter.range()];
        if !parameter.is_empty() {
            check_limit(rope.weight(), &used)?;
            rope.replace(parameter, &source.at(argument));
        }
    }
    check_limit(rope.weight(), &used)?;
    Ok(rope)
}

/// Expands `guide name template( arguments )`.
fn expand_whole(material: &Declared, find: FindGuide<'_>) -> Expanded<Declared> {
    let source = &material.source;
    let name = material.declaration.name.span;
    let mut lexer = Lexer::within(source.text(), material.declaration.body, DIALECT);
    let body = expand_use(source, &mut lexer, DeclarationKind::Guide, find)?;
    let opening = Source::new(source.origin().clone(), OPENING);

    let mut rope = Rope::default();
    rope.push(source.at(name), None);
    rope.push(opening.at(Span::new(0, OPENING.len())), None);
    rope.0.extend(body.0);
    Ok(rope.into_declared(material, name.range().len() + OPENING.len()))
}

/// Expands each `inlineGuide template( arguments )` in a material's body.
fn expand_inline(material: Declared, find: FindGuide<'_>) -> Expanded<Declared> {
    let source = &material.source;
    let Declaration { name, body, .. } = material.declaration;
    let mut rope = Rope::default();
    let mut not_copied = material.declaration.span();
    let mut added_bytes = 0;
    let mut lexer = Lexer::within(source.text(), body, DIALECT);
    while let Some(word) = next_inline(&mut lexer) {
        let part = expand_use(source, &mut lexer, DeclarationKind::InlineGuide, find)?;
        added_bytes += part.weight();
        check_limit(added_bytes, &source.at(word.span))?;
        rope.push(source.at(not_copied.to(word.span.start_point())), None);
        rope.0.extend(part.0);
        not_copied.start = lexer.offset() as u32;
    }
    if rope.0.is_empty() {
        return Ok(material);
    }
    rope.push(source.at(not_copied), None);
    Ok(rope.into_declared(&material, (body.start - name.span.start) as usize))
}

/// Expands the guide that declares a material, then the inline guides in its body.
pub(crate) fn expand_guides(mut material: Declared, find: FindGuide<'_>) -> Expanded<Declared> {
    if material.declaration.by_guide {
        material = expand_whole(&material, find)?;
    }
    expand_inline(material, find)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Origin;
    use crate::dialect::DeclarationFolder;
    use crate::syntax::cut;
    use crate::syntax::testing::declare;

    /// Expands a material. Every name finds the first of `guides` that is of the right kind.
    fn expand(guides: &str, material: &str) -> Expanded<Declared> {
        let folder = DeclarationFolder::of("guides/a.guide", Dialect::Quake4).unwrap();
        let whole = Span::new(0, guides.len());
        let guides = Source::new(Origin::named("guides/a.guide"), guides);
        let found = cut(guides.text(), whole, folder, Dialect::Quake4).declarations;
        let find = |kind, _: &[u8]| {
            Some(Declared {
                source: Arc::clone(&guides),
                declaration: *found.iter().find(|guide| guide.kind == kind)?,
            })
        };
        let (source, declaration) = declare(Dialect::Quake4, material);
        let material = Declared {
            source,
            declaration,
        };
        expand_guides(material, &find)
    }

    #[test]
    fn parameters_are_replaced_within_words_and_traced_back() {
        let guides = "guide g(P) { map P_d }";
        let source = expand(guides, "guide m g(\"x\")").unwrap().source;
        assert_eq!(source.text(), b"m\n{ map x_d }");

        let from_template = source.at(Span::new(4, 7));
        assert_eq!(from_template.guide_use().unwrap().text(), b"g(\"x\")");
        assert_eq!(from_template.written().to_string(), "guides/a.guide:1:14");
        let from_argument = source.at(Span::new(8, 9));
        assert_eq!(from_argument.written().to_string(), "materials/a.mtr:1:12");
    }

    #[test]
    fn a_template_that_uses_an_inline_guide_is_still_traced() {
        let guides = "guide g(P) { one inlineGuide i(P) two }\ninlineGuide i(Q) {Q!}";
        let source = expand(guides, "guide m g(x)").unwrap().source;
        assert_eq!(source.text(), b"m\n{ one x! two }");
        for at in [4, 5, 6, 8, 9, 11, 12, 13] {
            let byte = source.at(Span::new(at, at + 1));
            assert_eq!(byte.clone().written().text(), byte.text());
        }
        let two = source.at(Span::new(11, 14));
        assert_eq!(two.guide_use().unwrap().text(), b"g(x)");
    }

    #[test]
    fn an_expansion_that_explodes_is_stopped() {
        let tenfold = "guide g(A, B, C, D, E) { A }";
        let arguments = ["B", "C", "D", "E", "F"].map(|next| next.repeat(10));
        let material = format!("guide m g({})", arguments.join(", "));
        let error = expand(tenfold, &material).err().unwrap();
        assert_eq!(error.code, Code::OverLimit);
    }
}
