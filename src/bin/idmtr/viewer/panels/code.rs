//! Shows lines of code: in a list that scrolls, and for a declaration in colours.

use std::fmt::Debug;
use std::hash::Hash;

use egui::text::LayoutJob;
use egui::{Color32, Frame, ScrollArea, Stroke, TextFormat, TextWrapMode, Ui};
use idmtr::diagnostic::{Place, Severity, Span};

use idmtr::Dialect;

use crate::highlight::{self, Class, Language};
use crate::viewer::editing::Excerpt;
use crate::viewer::theme;

pub const LINE_HEIGHT: f32 = 15.0;
const TAB_COLUMNS: usize = 4;

/// A scrolling list of lines, of which only those in sight are laid out.
pub fn list(
    ui: &mut Ui,
    id: impl Hash + Debug,
    count: usize,
    mut line: impl FnMut(&mut Ui, usize),
) {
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

/// A part of a text that is underlined.
pub struct Mark {
    pub span: Span,
    pub color: Color32,
}

fn color_of(class: Class) -> Color32 {
    match class {
        Class::Comment => theme::FAINT,
        Class::Number => theme::GREEN,
        Class::Keyword => theme::ACCENT,
        Class::Input => theme::BLUE,
        Class::Choice => theme::VIOLET,
        Class::String | Class::Name | Class::Punctuation => theme::TEXT,
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Look {
    color: Color32,
    underline: Option<Color32>,
    /// The columns to the next tab stop, for a tab.
    tab_width: Option<usize>,
}

impl Look {
    fn format(self) -> TextFormat {
        let mut format = TextFormat::simple(theme::CODE_FONT, self.color);
        format.line_height = Some(LINE_HEIGHT);
        if let Some(color) = self.underline {
            format.underline = Stroke::new(1.5, color);
        }
        // egui makes every tab four spaces wide, so a narrower one needs a smaller font.
        if let Some(width) = self.tab_width {
            format.font_id.size *= width as f32 / TAB_COLUMNS as f32;
        }
        format
    }
}

/// Code in colours, with its tabs leading to tab stops.
pub fn colored(text: &str, language: Language, dialect: Dialect, marks: &[Mark]) -> LayoutJob {
    let words = highlight::words(text.as_bytes(), Span::new(0, text.len()), language, dialect);
    let mut words = words.iter().peekable();
    let mut runs: Vec<(usize, Look)> = Vec::new();
    let mut column = 0;
    for (at, character) in text.char_indices() {
        while words.next_if(|word| word.span.end as usize <= at).is_some() {}
        let word = words.peek().filter(|word| word.span.start as usize <= at);
        let mark = marks.iter().find(|mark| mark.span.range().contains(&at));
        let look = Look {
            color: word.map_or(theme::TEXT, |word| color_of(word.class)),
            underline: mark.map(|mark| mark.color),
            tab_width: (character == '\t').then(|| TAB_COLUMNS - column % TAB_COLUMNS),
        };
        column = match character {
            '\n' => 0,
            _ => column + look.tab_width.unwrap_or(1),
        };
        if runs.last().is_none_or(|(_, last)| *last != look) {
            runs.push((at, look));
        }
    }
    let mut job = LayoutJob::default();
    let ends = runs
        .iter()
        .skip(1)
        .map(|&(start, _)| start)
        .chain([text.len()]);
    for (&(start, look), end) in runs.iter().zip(ends) {
        job.append(&text[start..end], 0.0, look.format());
    }
    if runs.is_empty() {
        job.append("", 0.0, TextFormat::simple(theme::CODE_FONT, theme::TEXT));
    }
    job
}

/// The line of a finding, with its place underlined.
pub fn line_of(place: &Place, severity: Severity, dialect: Dialect) -> LayoutJob {
    /// Nobody reads further along one line.
    const MOST_BYTES: u32 = 400;

    let mut line = place.source.line_span(place.position().line);
    line.end = line.end.min(line.start + MOST_BYTES);
    let excerpt = Excerpt::new(place.source.at(line));
    let mark = Mark {
        span: excerpt.span_in_text(place.span),
        color: theme::of(severity),
    };
    let language = Language::of(&place.source.origin().path, dialect);
    colored(excerpt.text(), language, dialect, &[mark])
}
