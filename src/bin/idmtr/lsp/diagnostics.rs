//! Publishes findings.

use gen_lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsNotification,
    PublishDiagnosticsParams, Uri,
};
use idmtr::Diagnostic;
use idmtr::check::check_programs;
use idmtr::diagnostic::{Place, Severity};

use super::document::{Document, DocumentView, Marker};
use super::transport;
use super::workspace::Workspace;

/// Finds where a finding belongs in a document. A fault in a program or a guide is shown where that
/// is used.
fn mark(document: &Document, mut finding: Diagnostic) -> Option<Marker> {
    let is_here = |place: &Place| document.is_file_of(&place.source);
    if let Some(elsewhere) = finding.place.take_if(|place| !is_here(place)) {
        finding.replacement = None;
        finding = finding.also(elsewhere, "the fault is here");
    }
    let related = finding.related.iter().map(|related| &related.place);
    let span = finding
        .place
        .iter()
        .chain(related)
        .find(|place| is_here(place))?
        .span;
    Some(Marker { span, finding })
}

fn check(view: &DocumentView<'_>) -> Vec<Marker> {
    let checker = &view.project.checker;
    let mut findings = if view.document.is_program() {
        let (_, findings) = check_programs(&view.source, &[]);
        findings
    } else if view.document.is_shader() && view.library.dialect().has_glsl() {
        view.library.check_glsl(&view.document.path)
    } else {
        checker.check_file(view.library, &view.document.path)
    };
    findings.retain_mut(|finding| checker.levels.apply(finding));
    let findings = findings.into_iter();
    findings
        .filter_map(|finding| mark(view.document, finding))
        .collect()
}

pub fn describe(view: &DocumentView<'_>, marker: &Marker) -> lsp::Diagnostic {
    let finding = &marker.finding;
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Note => DiagnosticSeverity::Information,
    };
    let mut message = finding.message.clone();
    for line in finding.notes.iter().chain(&finding.hints) {
        message.push('\n');
        message.push_str(line);
    }
    let related = finding.related.iter().filter_map(|related| {
        Some(DiagnosticRelatedInformation::new(
            view.location(&related.place)?,
            related.label.clone(),
        ))
    });
    lsp::Diagnostic {
        range: view.lines.range(marker.span),
        severity: Some(severity),
        code: Some(lsp::Code::String(finding.code.name().to_owned())),
        source: Some("idmtr".to_owned()),
        message: message.into(),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

fn send(uri: Uri, diagnostics: Vec<lsp::Diagnostic>) -> anyhow::Result<()> {
    transport::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
        uri,
        version: None,
        diagnostics,
    })
}

/// Checks the documents that have changed, and sends their findings.
pub fn publish(workspace: &mut Workspace) -> anyhow::Result<()> {
    /// An editor shows no more than this, however broken a file is.
    const MOST_DIAGNOSTICS: usize = 500;

    for uri in workspace.unchecked() {
        let view = workspace.view(&uri)?;
        let markers = check(&view);
        let mut worst_first: Vec<_> = markers.iter().collect();
        worst_first.sort_by_key(|marker| (!marker.finding.defaulted, !marker.finding.is_error()));
        worst_first.truncate(MOST_DIAGNOSTICS);
        let described = worst_first.iter().map(|marker| describe(&view, marker));
        send(uri.clone(), described.collect())?;
        workspace.set_markers(&uri, markers);
    }
    Ok(())
}

/// Takes back the findings of a document that has been closed.
pub fn withdraw(uri: Uri) -> anyhow::Result<()> {
    send(uri, Vec::new())
}
