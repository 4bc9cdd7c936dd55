//! Code actions: the repairs of findings, and the preview.

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionResponse, TextEdit, WorkspaceEdit};
use idmtr::Diagnostic;
use idmtr::diagnostic::{Edit, printable};

use super::diagnostics::describe;
use super::document::{DocumentView, Marker};
use super::workspace::Workspace;
use super::{params, preview};

fn title(finding: &Diagnostic, edits: &[Edit]) -> String {
    let [Edit { place, text, .. }] = edits else {
        let mut advice = finding.hints.first().unwrap_or(&finding.message).clone();
        if let Some(initial) = advice.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        return advice;
    };
    let old = String::from_utf8_lossy(place.text());
    match (printable(old.trim()), printable(text.trim())) {
        (old, new) if new.is_empty() && old.is_empty() => "Start a new line here".to_owned(),
        (old, new) if new.is_empty() => format!("Remove `{old}`"),
        (old, new) if old.is_empty() => format!("Add `{new}`"),
        (_, new) => format!("Change to `{new}`"),
    }
}

fn quick_fix(view: &DocumentView<'_>, marker: &Marker) -> Option<CodeAction> {
    let document = view.document;
    let edits = marker.finding.repair();
    let is_here = |edit: &Edit| document.is_file_of(&edit.place.source);
    if edits.is_empty() || !edits.iter().all(is_here) {
        return None;
    }
    let line_end = if document.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let convert = |edit: &Edit| {
        let text = edit.text.replace('\n', line_end);
        TextEdit::new(view.lines.range(edit.place.span), text)
    };
    let converted = edits.iter().map(convert).collect();
    Some(CodeAction {
        title: title(&marker.finding, &edits),
        kind: Some(CodeActionKind::QuickFix),
        is_preferred: Some(true),
        diagnostics: Some(vec![describe(view, marker)]),
        edit: Some(WorkspaceEdit {
            changes: Some(HashMap::from([(document.uri.clone(), converted)])),
            ..Default::default()
        }),
        ..Default::default()
    })
}

pub fn actions(
    workspace: &mut Workspace,
    params: params::CodeAction,
) -> anyhow::Result<Option<Vec<CodeActionResponse>>> {
    let view = workspace.view(&params.text_document.uri)?;
    let asked = view.lines.span(params.range);
    let cursor = asked.start as usize;
    // Editors send no cursor, but they do ask for the actions at it whenever it moves.
    preview::follow_cursor(&view, cursor);

    let only = params.context.unwrap_or_default().only;
    // The empty kind stands for all.
    let is_wanted = |kind: &str| {
        let covers = |wanted: &String| wanted.is_empty() || wanted == kind;
        only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let mut actions = Vec::new();
    if is_wanted("quickfix") {
        let markers = view.document.markers.iter().flatten();
        let fixes = markers
            .filter(|marker| marker.span.start <= asked.end && asked.start <= marker.span.end)
            .filter_map(|marker| quick_fix(&view, marker));
        actions.extend(fixes.map(CodeActionResponse::from));
    }
    // Not every editor shows code lenses, so the preview is an action too. It has no kind.
    if is_wanted("")
        && let Some(material) = preview::material_at(&view, cursor)
    {
        actions.push(preview::command(&view, &material).into());
    }
    Ok(Some(actions))
}
