//! Findings as annotations for GitHub Actions.

use idmtr::Diagnostic;
use idmtr::diagnostic::{Place, Severity, printable};

use crate::terminal;

fn data(text: &str) -> String {
    terminal::safe(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

/// The runner makes an absolute path relative to the repository, and passes a relative one on as it is, which is wrong
/// wherever a step has its own `working-directory`.
fn properties(place: &Place) -> String {
    let origin = place.source.origin();
    let absolute = origin
        .disk
        .as_ref()
        .and_then(|disk| std::path::absolute(disk).ok());
    let file = absolute.map_or(origin.path.clone(), |disk| disk.display().to_string());
    let file = data(&file.replace(std::path::MAIN_SEPARATOR, "/"))
        .replace(':', "%3A")
        .replace(',', "%2C");
    if origin.archived {
        return format!("file={file},");
    }
    let at = place.position();
    format!("file={file},line={},col={},", at.line, at.column)
}

/// A workflow command. Its separators are escaped, so a game's text cannot start another.
pub fn annotation(finding: &Diagnostic) -> String {
    let place = finding.place.as_ref().map(properties).unwrap_or_default();
    let level = if finding.severity == Severity::Note {
        "notice"
    } else {
        finding.severity.name()
    };

    let lines = [&finding.message]
        .into_iter()
        .chain(&finding.notes)
        .chain(&finding.hints);
    let lines: Vec<_> = lines.map(|line| printable(line)).collect();
    format!(
        "::{level} {place}title={}::{}\n",
        finding.code,
        data(&lines.join("\n"))
    )
}
