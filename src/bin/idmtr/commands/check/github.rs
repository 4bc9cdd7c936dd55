//! Findings as annotations for GitHub Actions.

use idmtr::Diagnostic;
use idmtr::diagnostic::{Place, Severity, printable};

use crate::terminal;

/// Text for the message of a workflow command.
fn escape_data(text: &str) -> String {
    terminal::safe(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

/// Text for the value of one of its properties.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

/// The runner makes an absolute path relative to the repository, and passes a relative one on as it
/// is, which is wrong wherever a step has its own `working-directory`.
fn properties(place: &Place) -> String {
    let origin = place.source.origin();
    let file = match origin.disk.as_ref().map(std::path::absolute) {
        Some(Ok(absolute)) => absolute.display().to_string(),
        _ => origin.path.clone(),
    };
    let file = escape_property(&file.replace(std::path::MAIN_SEPARATOR, "/"));
    if origin.archived {
        return format!("file={file},");
    }
    let at = place.position();
    format!("file={file},line={},col={},", at.line, at.column)
}

/// A workflow command. Its separators are escaped, so a game's text cannot start another.
pub fn annotation(finding: &Diagnostic) -> String {
    let level = match finding.severity {
        Severity::Note => "notice",
        severity => severity.name(),
    };
    let place = finding.place.as_ref().map(properties).unwrap_or_default();
    let mut lines = vec![printable(&finding.message)];
    lines.extend(
        finding
            .notes
            .iter()
            .chain(&finding.hints)
            .map(|line| printable(line)),
    );
    let message = escape_data(&lines.join("\n"));
    format!("::{level} {place}title={}::{message}\n", finding.code)
}
