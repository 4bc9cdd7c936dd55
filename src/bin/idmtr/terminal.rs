//! Results go to standard output, and messages to standard error.
//!
//! Invariant: no control character from a game's text reaches either.

use std::io::{IsTerminal, Write};

use idmtr::Diagnostic;
pub use idmtr::diagnostic::count;
use idmtr::diagnostic::{Severity, printable};
use rayon::prelude::*;

/// Text of several lines, made safe for a terminal.
pub fn safe(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    lines.join("\n")
}

pub fn print_bytes(bytes: &[u8]) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    out.write_all(bytes)?;
    Ok(out.flush()?)
}

/// Prints a text for each item. They are made on all cores, and only a few hundred are held at a
/// time.
pub fn print_each<T: Sync>(items: &[T], text: impl Fn(&T) -> String + Sync) -> anyhow::Result<()> {
    const AT_A_TIME: usize = 512;
    for some in items.chunks(AT_A_TIME) {
        print_bytes(some.par_iter().map(&text).collect::<String>().as_bytes())?;
    }
    Ok(())
}

/// Prints text that may hold colours, which are kept only where they can be shown.
pub fn print_styled(text: &str) -> anyhow::Result<()> {
    Ok(anstream::stdout().lock().write_all(text.as_bytes())?)
}

pub fn stdout_has_color() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

/// One line of JSON. The control characters that JSON allows are escaped too.
pub fn json_line(value: &serde_json::Value) -> String {
    let line = format!("{value}\n");
    let is_control = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if !line.contains(is_control) {
        return line;
    }
    let mut escaped = String::new();
    for c in line.chars() {
        if is_control(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

pub fn say(message: &str) {
    _ = writeln!(std::io::stderr(), "{}", safe(message));
}

pub fn error(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostic>() {
        Some(finding) => report(finding),
        None => say(&format!("error: {error:#}")),
    }
}

pub fn report(finding: &Diagnostic) {
    _ = writeln!(anstream::stderr(), "{}", finding.render(true));
}

/// Reports what went wrong in a command that still gave the engine's answer, so none of it is an
/// error.
pub fn warn_of<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) {
    for finding in findings {
        if finding.severity == Severity::Note {
            say(&format!("note: {}", finding.message));
        } else {
            report(&finding.clone().with_severity(Severity::Warning));
        }
    }
}

/// A [`progress`] bar that counts bytes.
pub fn progress_in_bytes(total: u64) -> indicatif::ProgressBar {
    let bar = progress(0);
    bar.set_length(total);
    let template = "{wide_bar} {decimal_bytes} of {decimal_total_bytes}";
    if let Ok(style) = indicatif::ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar
}

/// A progress bar, shown only on a terminal.
pub fn progress(steps: usize) -> indicatif::ProgressBar {
    if std::io::stderr().is_terminal() {
        indicatif::ProgressBar::new(steps as u64)
    } else {
        indicatif::ProgressBar::hidden()
    }
}

/// Whether an error only says that whoever was reading the output has gone.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<std::io::Error>();
    error.is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}
