//! Shows lines of code: in a list that scrolls, and for a declaration in colours.

use std::fmt::Debug;
use std::hash::Hash;

use egui::text::LayoutJob;
use egui::{Color32, Frame, ScrollArea, Stroke, TextFormat, TextWrapMode, Ui};
use idmtr::diagnostic::{Source, Span};
use idmtr::syntax::keywords::Level;
use idmtr::syntax::{Lexer, TokenKind};
use idmtr::{Diagnostic, Dialect};

use crate::viewer::theme;

/// A scrolling list of lines, of which only those in sight are laid out.
pub fn list(
    ui: &mut Ui,
    id: impl Hash + Debug,
    count: usize,
    mut line: impl FnMut(&mut Ui, usize),
) {
    const LINE_HEIGHT: f32 = 15.0;
    let frame = Frame::NONE
        .fill(theme::WELL)
        .corner_radius(4)
        .inner_margin(6);
    frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        let area = ScrollArea::both()
            .id_salt(id)
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        area.show_rows(ui, LINE_HEIGHT, count, |ui, visible| {
            for index in visible {
                ui.horizontal(|ui| line(ui, index));
            }
        });
    });
}

/// Where a finding is in a file, if it is in that file.
pub fn span_in(finding: &Diagnostic, source: &Source) -> Option<Span> {
    let place = finding.place.as_ref()?;
    (place.source.origin() == source.origin()).then_some(place.span)
}

/// Colours the lines of one file, and underlines the places of findings.
pub struct Highlighter<'a> {
    pub source: &'a Source,
    pub dialect: Dialect,
    pub findings: &'a [&'a Diagnostic],
}

impl Highlighter<'_> {
    pub fn line(&self, number: usize) -> LayoutJob {
        /// Nobody reads further along one line.
        const MOST_BYTES: u32 = 400;

        let text = self.source.text();
        let mut line = self.source.line_span(number);
        line.end = line.end.min(line.start + MOST_BYTES);
        let mut job = LayoutJob::default();
        let mut rest = line;
        for (index, token) in Lexer::within(text, line, self.dialect)
            .map_while(Result::ok)
            .enumerate()
        {
            let is_keyword = |levels: &[Level]| {
                let word = &text[token.span.range()];
                levels
                    .iter()
                    .any(|level| level.find(word, self.dialect).is_some())
            };
            let color = match token.kind {
                TokenKind::Number => theme::GREEN,
                TokenKind::Name if index == 0 && is_keyword(&[Level::Material, Level::Stage]) => {
                    theme::ACCENT
                }
                TokenKind::Name if is_keyword(&[Level::Term]) => theme::BLUE,
                TokenKind::Name if is_keyword(Level::ALL) => theme::VIOLET,
                _ => theme::TEXT,
            };
            let gap = Span {
                start: rest.start,
                end: token.span.start,
            };
            self.append_gap(&mut job, gap);
            self.append(&mut job, token.span, color);
            rest.start = token.span.end;
        }
        self.append_gap(&mut job, rest);
        job
    }

    /// Appends what is no token: white space, a comment, or text that cannot be read.
    fn append_gap(&self, job: &mut LayoutJob, span: Span) {
        let text = &self.source.text()[span.range()];
        let is_comment = text.trim_ascii_start().starts_with(b"/");
        let color = if is_comment {
            theme::FAINT
        } else {
            theme::TEXT
        };
        self.append(job, span, color);
    }

    fn append(&self, job: &mut LayoutJob, span: Span, color: Color32) {
        let overlaps = |marked: Span| marked.start < span.end && span.start < marked.end;
        let mut findings = self.findings.iter();
        let finding = findings.find(|finding| span_in(finding, self.source).is_some_and(overlaps));
        let mut format = TextFormat::simple(theme::CODE_FONT, color);
        if let Some(finding) = finding {
            format.underline = Stroke::new(1.5, theme::of(finding.severity));
        }
        let text = String::from_utf8_lossy(&self.source.text()[span.range()]);
        job.append(&text.replace('\u{feff}', ""), 0.0, format);
    }
}
