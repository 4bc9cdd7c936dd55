//! References and renaming, across all the text files of a game.

use std::collections::HashMap;

use anyhow::Context;
use gen_lsp_types::{Location, TextEdit, WorkspaceEdit};
use idmtr::check::{Reach, Reference, Role, UseGraph};
use idmtr::diagnostic::{Subject, SubjectKind};
use idmtr::dialect::FileRole;

use super::document::DocumentView;
use super::navigate::symbol_at;
use super::params;
use super::symbols::Symbol;
use super::workspace::Workspace;

/// What the name under the cursor stands for.
fn subject_at(view: &DocumentView<'_>, graph: &UseGraph<'_>, offset: usize) -> Option<Subject> {
    let is_here = |reference: &&Reference| {
        reference.role != Role::StandIn
            && view.document.is_file_of(&reference.source)
            && reference.spans.iter().any(|span| span.touches(offset))
    };
    // Of a model or a `.proc`, the graph keeps only some lines.
    let is_whole = |reference: &&Reference| reference.source.text() == view.source.text();
    if let Some(reference) = graph.references().filter(is_here).find(is_whole) {
        return Some(reference.target.clone());
    }
    match symbol_at(view, offset)? {
        Symbol::Declared(kind, name) => {
            Some(Subject::new(SubjectKind::of_declaration(kind)?, name))
        }
        Symbol::Program(file) => Some(Subject::new(
            SubjectKind::Program,
            format!("glprogs/{file}"),
        )),
        _ => None,
    }
}

pub fn find(
    workspace: &mut Workspace,
    params: params::References,
) -> anyhow::Result<Option<Vec<Location>>> {
    let view = workspace.view(&params.text_document.uri)?;
    let graph = UseGraph::new(view.library, Reach::Own);
    let Some(subject) = subject_at(&view, &graph, view.lines.offset(params.position)) else {
        return Ok(None);
    };
    let mut locations = Vec::new();
    if params.context.is_none_or(|it| it.include_declaration)
        && let Some(kind) = subject.kind.declared_as()
    {
        let definitions = view.library.definitions(kind, &subject.name);
        locations.extend(
            definitions
                .iter()
                .filter_map(|it| view.location(&it.place())),
        );
    }
    let users = match subject.kind {
        // Several names can lead to one program.
        SubjectKind::Program => graph.users_of(&subject.name),
        _ => graph.users_of_subject(&subject),
    };
    for in_file in users.chunk_by(|one, next| std::sync::Arc::ptr_eq(&one.source, &next.source)) {
        let spans: Vec<_> = in_file
            .iter()
            .flat_map(|it| it.spans.iter().copied())
            .collect();
        let source = &in_file[0].source;
        if !spans.is_empty() {
            locations.extend(workspace.locations(view.document.project, source, &spans));
        } else if FileRole::Model.fits(&source.origin().path) {
            locations.extend(view.location(&in_file[0].place()));
        }
    }
    Ok(Some(locations))
}

pub fn rename(
    workspace: &mut Workspace,
    params: params::Rename,
) -> anyhow::Result<Option<WorkspaceEdit>> {
    let view = workspace.view(&params.text_document.uri)?;
    let graph = UseGraph::new(view.library, Reach::Own);
    let subject = subject_at(&view, &graph, view.lines.offset(params.position));
    let subject = subject.context("put the cursor on the name of a declaration")?;
    let edits = graph.rename(&subject, &params.new_name)?;

    let mut changes = HashMap::<_, Vec<_>>::new();
    for in_file in
        edits.chunk_by(|one, next| std::sync::Arc::ptr_eq(&one.place.source, &next.place.source))
    {
        let source = &in_file[0].place.source;
        let spans: Vec<_> = in_file.iter().map(|edit| edit.place.span).collect();
        let locations = workspace.locations(view.document.project, source, &spans);
        anyhow::ensure!(
            !locations.is_empty(),
            "{} has the name, and is not on disk",
            source.origin()
        );
        for (edit, Location { uri, range }) in in_file.iter().zip(locations) {
            changes
                .entry(uri)
                .or_default()
                .push(TextEdit::new(range, edit.text.clone()));
        }
    }
    Ok(Some(WorkspaceEdit {
        changes: Some(changes),
        ..Default::default()
    }))
}
