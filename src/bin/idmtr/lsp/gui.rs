//! Hover, definitions, the outline and completion in a GUI.

use gen_lsp_types::{CompletionItemKind as Kind, DocumentSymbol, SymbolKind};
use idmtr::diagnostic::{Place, Span};
use idmtr::dialect::{DeclarationKind, FileRole};
use idmtr::gui::keywords::{self, Keyword, Shape};
use idmtr::gui::{Gui, Mention, Target, Window};
use idmtr::material::ImageRef;

use super::completion::Completions;
use super::document::DocumentView;
use super::hover::{self, Explanation, code};

/// The GUI that the document is, or the first that includes it.
fn compile(view: &DocumentView<'_>) -> Option<Gui> {
    let paths = std::slice::from_ref(&view.document.path);
    view.library.guis_holding(paths).into_iter().next()
}

fn mention_at(view: &DocumentView<'_>, offset: usize) -> Option<Mention> {
    let is_here =
        |it: &&Mention| view.document.is_file_of(&it.place.source) && it.place.span.touches(offset);
    // A macro comes before the words of its body, which have its place.
    compile(view)?.mentions().iter().find(is_here).cloned()
}

fn keyword_at(view: &DocumentView<'_>, offset: usize) -> Option<Explanation> {
    let text = &view.document.text;
    let span = hover::word_around(text, offset);
    let (keyword, _) = keywords::find(&text[span.range()], view.library.dialect())?;
    Some(Explanation {
        span,
        text: format!("{}\n\n{}", code(keyword.example), keyword.doc),
    })
}

pub fn explain(view: &DocumentView<'_>, offset: usize) -> Option<Explanation> {
    let library = view.library;
    let Some(mention) = mention_at(view, offset) else {
        return keyword_at(view, offset);
    };
    let text = match &mention.target {
        Target::Table(name) => hover::table(&*library.table(name)?),
        Target::Material(name) => match library.definition(DeclarationKind::Material, name) {
            Some(_) => hover::material(&library.material(name)),
            None => hover::image(library, &ImageRef::named(name.as_str())),
        },
        Target::File(source) => format!("From {}", code(source.origin())),
        Target::Definition(place) => {
            let line = place.source.line_span(place.position().line);
            let text = String::from_utf8_lossy(&place.source.text()[line.range()]);
            format!("{}, from {}", code(text.trim()), code(place))
        }
        _ => return None,
    };
    Some(Explanation {
        span: mention.place.span,
        text,
    })
}

pub fn definition(view: &DocumentView<'_>, offset: usize) -> Option<Place> {
    let library = view.library;
    let declared = |kind, name: &str| library.definition(kind, name).map(|it| it.place());
    match mention_at(view, offset)?.target {
        Target::Table(name) => declared(DeclarationKind::Table, &name),
        Target::Material(name) => declared(DeclarationKind::Material, &name).or_else(|| {
            let files = library.image_loader().probe(&ImageRef::named(name));
            Some(files.into_iter().flatten().next()?.origin.place())
        }),
        Target::File(source) => Some(source.at(Span::default())),
        Target::Definition(place) => Some(place),
        _ => None,
    }
}

/// Takes the windows at a depth, each with those within it, from the start of a list.
fn symbols(view: &DocumentView<'_>, windows: &mut &[Window], depth: usize) -> Vec<DocumentSymbol> {
    let mut found = Vec::new();
    while let [window, rest @ ..] = *windows
        && window.depth == depth
    {
        *windows = rest;
        let children = symbols(view, windows, depth + 1);
        if !view.document.is_file_of(&window.extent.source)
            || !view.document.is_file_of(&window.place.source)
        {
            found.extend(children);
            continue;
        }
        // The name of a window that a macro makes can lie outside the macro's own.
        let head = window.place.span;
        let extent = window.extent.span;
        let whole = Span {
            start: extent.start.min(head.start),
            end: extent.end.max(head.end),
        };
        let range = view.lines.range(whole);
        let selection = view.lines.range(head);
        // Editors refuse an empty name.
        let name = if window.name.trim().is_empty() {
            "?"
        } else {
            &window.name
        };
        found.push(DocumentSymbol::new(
            name.to_owned(),
            None,
            SymbolKind::Object,
            None,
            None,
            range,
            selection,
            Some(children),
        ));
    }
    found
}

pub fn outline(view: &DocumentView<'_>) -> Vec<DocumentSymbol> {
    compile(view).map_or_else(Vec::new, |gui| symbols(view, &mut gui.windows(), 0))
}

/// What the text before the cursor says about the word there.
#[derive(Default)]
struct Position {
    is_in_script: bool,
    /// The keyword that the word belongs to, and how many arguments lie between them.
    statement: Option<(&'static Keyword, usize)>,
}

/// The text may be far from whole, so this goes by words and braces alone.
fn position(view: &DocumentView<'_>, before: &str) -> Position {
    let mut position = Position::default();
    // For each open brace, whether it opens a script.
    let mut blocks = Vec::new();
    let mut is_script_next = false;
    for line in before.split('\n') {
        position.statement = None;
        let code = line.split("//").next().unwrap_or_default();
        let spaced = code
            .replace('{', " { ")
            .replace('}', " } ")
            .replace(';', " ; ");
        for word in spaced.split_whitespace() {
            match (word, keywords::find(word, view.library.dialect())) {
                ("{", _) => blocks.push(is_script_next || position.is_in_script),
                ("}", _) => _ = blocks.pop(),
                (_, Some((keyword, _))) => {
                    is_script_next = matches!(keyword.shape, Shape::Script | Shape::WordAndScript);
                    position.statement = Some((keyword, 0));
                }
                // The quote that the word starts with is no argument.
                ("\"" | "\"$", _) => {}
                _ => {
                    position.statement = position
                        .statement
                        .map(|(keyword, count)| (keyword, count + 1))
                }
            }
            if matches!(word, "{" | "}" | ";") {
                position.statement = None;
                position.is_in_script = blocks.last() == Some(&true);
            }
        }
    }
    position
}

/// Offers windows, or the variables of the window that has been typed.
fn names(completions: &mut Completions<'_>) {
    let Some(gui) = compile(completions.view) else {
        return;
    };
    let typed_window = completions.typed.split_once("::").map(|(window, _)| window);
    let prefix = typed_window.map_or_else(String::new, |window| format!("{window}::"));
    if prefix.eq_ignore_ascii_case("gui::") {
        for key in gui.state_keys() {
            completions.add(&format!("{prefix}{key}"), Kind::Variable, "state");
        }
        return;
    }
    for keyword in keywords::KEYWORDS.iter().filter(|it| it.is_variable()) {
        completions.add(
            &format!("{prefix}{}", keyword.spellings[0]),
            Kind::Field,
            keyword.doc,
        );
    }
    for window in gui.windows() {
        match typed_window {
            None => _ = completions.add(&window.name, Kind::Class, "window"),
            Some(typed) if typed.eq_ignore_ascii_case(&window.name) => {
                for variable in &window.variables {
                    completions.add(&format!("{prefix}{variable}"), Kind::Variable, "");
                }
            }
            Some(_) => {}
        }
    }
}

/// `before` is the text up to the word that is being typed.
pub fn complete(completions: &mut Completions<'_>, before: &str) {
    let line = before.rsplit('\n').next().unwrap_or_default();
    if line.contains("//") {
        return;
    }
    if line.trim_start().starts_with("#include") {
        completions.paths("", FileRole::Gui);
        return;
    }
    let position = position(completions.view, before);
    match position.statement {
        Some((keyword, 0)) if keyword.spellings == ["background"] => {
            completions.declarations(DeclarationKind::Material);
            completions.paths("", FileRole::Image);
        }
        _ if before.ends_with(['"', '$']) => names(completions),
        Some((keyword, _))
            if matches!(
                keyword.shape,
                Shape::Expressions(_) | Shape::Definition(_) | Shape::Branch
            ) =>
        {
            completions.add("time", Kind::Variable, "milliseconds");
            completions.declarations(DeclarationKind::Table);
        }
        Some((_, 0)) => {}
        _ => {
            let rows = keywords::of(completions.view.library.dialect());
            for keyword in rows.filter(|it| it.is_command() == position.is_in_script) {
                for spelling in keyword.spellings {
                    let item = completions.add(spelling, Kind::Keyword, keyword.example);
                    item.documentation = Some(keyword.doc.to_owned().into());
                }
            }
        }
    }
}
