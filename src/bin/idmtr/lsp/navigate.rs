//! Definitions, and the search for a name.

use gen_lsp_types::{
    self as lsp, BaseSymbolInformation, DefinitionResponse, Location, SymbolInformation,
    WorkspaceSymbolParams, WorkspaceSymbolResponse,
};
use idmtr::diagnostic::Place;
use idmtr::dialect::DeclarationKind;
use idmtr::files::find_game_folder;
use idmtr::glsl::darkmod;
use idmtr::library::Definition;

use super::document::DocumentView;
use super::outline::symbol_kind;
use super::symbols::{Symbol, glprogs_origin, occurrence_at, program_origins};
use super::workspace::Workspace;

pub fn symbol_at(view: &DocumentView<'_>, offset: usize) -> Option<Symbol> {
    // Anywhere in a program stands for its file.
    if (view.document.is_program() || darkmod::stage_of(&view.document.path).is_some())
        && let Some((_, file)) = view.document.path.split_once('/')
    {
        return Some(Symbol::program(file, view.library.dialect()));
    }
    let definition = view.definition_at(offset)?;
    Some(occurrence_at(view.library, &definition, offset)?.symbol)
}

/// The file that a line of GLSL includes.
fn included_at(view: &DocumentView<'_>, offset: usize) -> Option<Location> {
    let line_of = |offset| view.source.line_of(offset);
    let mut includes = darkmod::includes(&view.source).into_iter();
    let include = includes.find(|it| line_of(it.place.span.start as usize) == line_of(offset))?;
    view.location(&glprogs_origin(view.library, &include.file)?.place())
}

pub fn definition(view: &DocumentView<'_>, offset: usize) -> Option<DefinitionResponse> {
    if view.document.is_gui() {
        let location = view.location(&super::gui::definition(view, offset)?)?;
        return Some(lsp::Definition::LocationList(vec![location]).into());
    }
    if view.document.is_shader() {
        return Some(lsp::Definition::LocationList(vec![included_at(view, offset)?]).into());
    }
    if view.document.is_program() {
        let declared = idmtr::arb::look_up(&view.source, offset)?.declared?;
        let location = view.location(&view.source.at(declared.name))?;
        return Some(lsp::Definition::LocationList(vec![location]).into());
    }
    let library = view.library;
    let places: Vec<Place> = match symbol_at(view, offset)? {
        Symbol::Keyword(_) | Symbol::ParticleKeyword(_) => return None,
        Symbol::Declared(kind, name) => {
            Vec::from_iter(library.definition(kind, &name).map(|found| found.place()))
        }
        Symbol::Image(image) => {
            let files = library.image_loader().probe(&image).into_iter().flatten();
            files.map(|file| file.origin.place()).collect()
        }
        Symbol::File(path) => vec![library.files().read_start(&path, 0).ok()??.origin.place()],
        Symbol::Program(file) => {
            let origins = program_origins(library, &file).into_iter();
            origins.map(|origin| origin.place()).collect()
        }
    };
    let locations = places.iter().filter_map(|place| view.location(place));
    Some(lsp::Definition::LocationList(locations.collect()).into())
}

fn symbol_information(definition: Definition, location: Location) -> SymbolInformation {
    let kind = symbol_kind(definition.declaration.kind);
    let symbol = BaseSymbolInformation::new(definition.name, kind, None, None);
    SymbolInformation::new(None, location, symbol)
}

/// The declarations whose names hold every word of a query, in all games of the workspace.
pub fn search(
    workspace: &mut Workspace,
    params: WorkspaceSymbolParams,
) -> anyhow::Result<Option<WorkspaceSymbolResponse>> {
    const MOST_SYMBOLS: usize = 500;

    for folder in workspace.folders.clone() {
        if let Some(root) = find_game_folder(&folder) {
            // A game that cannot be opened is reported when one of its documents is.
            _ = workspace.open_project(Some(&root));
        }
    }
    let query = params.query.to_ascii_lowercase();
    let is_match = |found: &Definition| {
        found.declaration.kind != DeclarationKind::Other
            && query
                .split_whitespace()
                .all(|word| found.name.contains(word))
    };
    let mut symbols = Vec::new();
    for project in workspace.project_ids() {
        let library = &workspace.project(project).game.library;
        for source in library.sources() {
            let mut matches = library.definitions_in(&source.origin().path);
            matches.retain(is_match);
            matches.truncate(MOST_SYMBOLS - symbols.len());
            let spans: Vec<_> = matches.iter().map(|it| it.declaration.name.span).collect();
            let locations = workspace.locations(project, &source, &spans);
            for (definition, location) in matches.into_iter().zip(locations) {
                symbols.push(symbol_information(definition, location));
            }
        }
    }
    Ok(Some(symbols.into()))
}
