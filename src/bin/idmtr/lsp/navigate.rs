//! Definitions, references and the search for a name.

use idmtr::diagnostic::{Origin, Source, Span};
use idmtr::syntax::DeclarationKind;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::outline::symbol_kind;
use super::symbols::{Symbol, symbol_at, symbols_in};
use super::workspace::{View, Workspace};

fn at_cursor(view: &View<'_>, params: &Value) -> Option<Symbol> {
    let offset = view.lines.offset(&params["position"]);
    // Anywhere in a program stands for its file.
    let own = view
        .document
        .path
        .split_once('/')
        .filter(|_| view.document.is_program())
        .map(|(_, file)| Symbol::Program(file.to_owned()));
    own.or_else(|| Some(symbol_at(&view.definition_at(offset)?, view.library.dialect(), offset)?.1))
}

pub fn definition(view: &View<'_>, params: &Value) -> Value {
    let file = |origin: Origin| view.location(&Source::new(origin, []).at(Span::default()));
    match at_cursor(view, params) {
        Some(Symbol::Declared(kind, name)) => view
            .library
            .definition(kind, &name)
            .and_then(|found| view.location(&found.place()))
            .into_iter()
            .collect(),
        Some(Symbol::Image(image)) => view
            .library
            .image_loader()
            .probe(&image)
            .into_iter()
            .flatten()
            .filter_map(|found| file(found.origin))
            .collect(),
        Some(Symbol::Program(name)) => view
            .library
            .files()
            .read_start(&format!("glprogs/{name}"), 0)
            .into_iter()
            .flatten()
            .filter_map(|found| file(found.origin))
            .collect(),
        Some(Symbol::Keyword(_)) | None => Value::Null,
    }
}

pub fn references(view: &View<'_>, params: &Value) -> Value {
    let Some(wanted) = at_cursor(view, params) else {
        return Value::Null;
    };
    let skip = usize::from(params["context"]["includeDeclaration"] == false);
    let library = view.library;
    let uses = |source: &std::sync::Arc<Source>| {
        let symbols = library
            .definitions_in(&source.origin().path)
            .into_iter()
            .flat_map(|found| symbols_in(&found, library.dialect()).into_iter().skip(skip));
        symbols
            .filter(|(_, symbol)| *symbol == wanted)
            .map(|(span, _)| span)
            .collect::<Vec<_>>()
    };
    let sources = library.sources();
    let spans: Vec<_> = sources.par_iter().map(uses).collect();
    sources
        .iter()
        .zip(spans)
        .flat_map(|(source, spans)| {
            view.workspace
                .locations(view.document.project, source, spans)
        })
        .collect()
}

pub fn workspace_symbols(workspace: &mut Workspace, query: &str) -> Value {
    const MOST: usize = 500;
    for root in workspace
        .folders
        .clone()
        .iter()
        .filter_map(|folder| idmtr::files::find_game_folder(folder))
    {
        _ = workspace.project(Some(&root));
    }
    let (query, mut symbols) = (query.to_ascii_lowercase(), Vec::new());
    for (index, library) in workspace
        .projects
        .iter()
        .map(|project| &project.game.library)
        .enumerate()
    {
        for source in library.sources() {
            let mut found = library.definitions_in(&source.origin().path);
            found.retain(|found| {
                found.declaration.kind != DeclarationKind::Other
                    && query
                        .split_whitespace()
                        .all(|word| found.name.contains(word))
            });
            found.truncate(MOST - symbols.len());
            let locations = workspace.locations(
                index,
                &source,
                found.iter().map(|found| found.declaration.name.span),
            );
            symbols.extend(found.iter().zip(locations).map(|(found, location)| json!({ "name": found.name, "kind": symbol_kind(found.declaration.kind), "location": location })));
        }
    }
    symbols.into()
}
