//! Publishes findings, and offers their fixes.

use idmtr::Diagnostic;
use idmtr::check::check_programs;
use idmtr::diagnostic::{Place, Severity, Span};
use serde_json::{Value, json};

use super::workspace::{View, Workspace};

/// A document's findings, each at its place in that document.
fn check(view: &View<'_>) -> Vec<(Span, Diagnostic)> {
    let checker = &view.workspace.projects[view.document.project].checker;
    let mut findings = if view.document.is_program() {
        check_programs(&view.source, &[]).1
    } else {
        checker.check_file(view.library, &view.document.path)
    };
    findings.retain_mut(|finding| checker.levels.apply(finding));
    let is_here = |place: &&Place| {
        place
            .source
            .origin()
            .path
            .eq_ignore_ascii_case(&view.document.path)
    };
    let locate = |mut finding: Diagnostic| {
        // A fault in a program or a guide is shown where that is used.
        let elsewhere = finding.place.take_if(|place| !is_here(&&*place));
        let span = finding
            .place
            .iter()
            .chain(finding.related.iter().map(|(place, _)| place))
            .find(is_here)?
            .span;
        finding.replacement.take_if(|_| elsewhere.is_some());
        finding
            .related
            .extend(elsewhere.map(|place| (place, "the fault is here".to_owned())));
        Some((span, finding))
    };
    findings.into_iter().filter_map(locate).collect()
}

fn describe(view: &View<'_>, (span, finding): &(Span, Diagnostic)) -> Value {
    let related = finding.related.iter().filter_map(|(place, label)| {
        Some(json!({ "location": view.location(place)?, "message": label }))
    });
    let lines = [&finding.message]
        .into_iter()
        .chain(&finding.notes)
        .chain(&finding.hints);
    let severity = match finding.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    json!({
        "range": view.lines.range(*span),
        "severity": severity,
        "code": finding.code,
        "source": "idmtr",
        "message": lines.map(String::as_str).collect::<Vec<_>>().join("\n"),
        "relatedInformation": related.collect::<Value>(),
    })
}

/// Checks the documents that have changed, and sends their findings.
pub fn publish(workspace: &mut Workspace) -> anyhow::Result<()> {
    /// An editor shows no more than this, however broken a file is.
    const MOST: usize = 500;
    while let Some(view) = workspace
        .documents
        .iter()
        .find(|(_, document)| document.findings.is_none())
        .and_then(|(uri, _)| workspace.view_of(uri))
    {
        let (uri, findings) = (view.uri.to_owned(), check(&view));
        let mut worst: Vec<_> = findings.iter().collect();
        worst.sort_by_key(|(_, finding)| (!finding.defaulted, !finding.is_error()));
        let described = worst
            .into_iter()
            .take(MOST)
            .map(|finding| describe(&view, finding))
            .collect();
        let mut params = json!({ "uri": uri });
        params["diagnostics"] = described;
        super::notify("textDocument/publishDiagnostics", params)?;
        workspace
            .documents
            .entry(uri)
            .and_modify(|document| document.findings = Some(findings));
    }
    Ok(())
}

pub fn actions(view: &View<'_>, params: &Value) -> Value {
    let asked = view.lines.span(&params["range"]);
    let fix = |found @ (span, finding): &(Span, Diagnostic)| {
        let text = finding
            .replacement
            .as_ref()
            .filter(|_| span.start <= asked.end && asked.start <= span.end)?;
        let edit = json!({ "changes": { view.uri: [{ "range": view.lines.range(*span), "newText": text }] } });
        Some(
            json!({ "title": format!("Change to `{text}`"), "kind": "quickfix", "isPreferred": true, "diagnostics": [describe(view, found)], "edit": edit }),
        )
    };
    // Not every editor shows code lenses, so the preview is an action too.
    let preview = view
        .definition_at(asked.start as usize)
        .and_then(|found| super::preview::command(view, &found));
    view.document
        .findings
        .iter()
        .flatten()
        .filter_map(fix)
        .chain(preview)
        .collect()
}
