//! Finds every material and font that a GUI can come to show.

use foldhash::{HashMap, HashSet};

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::gui::lexer::Token;
use crate::gui::model::{Field, Operand, VariableId};
use crate::gui::value::{TextId, Value};
use crate::gui::{DEFAULT_FONT, Font, FontError, MaterialUse, WHITE};
use crate::limits;
use crate::preprocess::Language;

/// The fonts that have been looked for, by name in lower case.
type FontIndices = HashMap<String, Option<usize>>;

impl Lowering<'_> {
    pub(super) fn load_assets(&mut self) {
        self.model.white = self.material(WHITE, true, None).unwrap_or_default();
        self.find_backgrounds();
        let mut fonts = FontIndices::default();
        for index in 0..self.drafts.len() {
            let text = self.model.windows[index].field(Field::Text);
            let can_have_text = self.model.start.values[text.0] != Value::EMPTY
                || self.model.variables[text.0].state.is_some()
                || self.sources.contains_key(&text);
            if can_have_text {
                self.model.windows[index].style.font = self.font_of(index, &mut fonts);
            }
        }
    }

    fn material(&mut self, name: &str, has_gui_sort: bool, span: Option<Span>) -> Option<usize> {
        let materials = &mut self.gui.materials;
        if let Some(known) = materials
            .iter()
            .position(|it| it.name.eq_ignore_ascii_case(name))
        {
            materials[known].has_gui_sort |= has_gui_sort;
            return Some(known);
        }
        if materials.len() >= limits::GUI_MATERIALS {
            self.log.report(*self.log.over_limit(
                Span::default(),
                limits::GUI_MATERIALS,
                "materials",
            ));
            return None;
        }
        let place = span.map(|span| self.log.place(span));
        materials.push(MaterialUse {
            name: name.to_owned(),
            has_gui_sort,
            place,
        });
        Some(materials.len() - 1)
    }

    fn add_background(&mut self, id: TextId, has_gui_sort: bool) {
        let name = String::from_utf8_lossy(&self.model.texts.0[id.0].bytes).into_owned();
        if !name.is_empty() && self.gui.materials.len() <= limits::GUI_MATERIALS {
            self.model.texts.0[id.0].material =
                self.material(&name, has_gui_sort, self.text_spans.get(&id).copied());
        }
    }

    /// Follows `set` and the state backwards from every background. Only a name that is given to a
    /// background directly gets the sort of GUIs.
    fn find_backgrounds(&mut self) {
        let mut sources = self.sources.clone();
        for (index, variable) in self.model.variables.iter().enumerate() {
            if let Some(state) = variable.state {
                let stored = self.sources.get(&VariableId(index)).into_iter().flatten();
                sources.entry(state).or_default().extend(stored);
                sources
                    .entry(VariableId(index))
                    .or_default()
                    .push(Operand::Variable(state));
            }
        }
        let mut pending: Vec<_> = self
            .model
            .windows
            .iter()
            .rev()
            .map(|it| it.field(Field::Background))
            .collect();
        let backgrounds: HashSet<_> = pending.iter().copied().collect();
        let mut seen = backgrounds.clone();
        while let Some(variable) = pending.pop() {
            let mut operands = sources.remove(&variable).unwrap_or_default();
            operands.push(Operand::Constant(self.model.start.values[variable.0]));
            for operand in operands {
                match operand {
                    Operand::Constant(Value::Text(id)) => {
                        self.add_background(id, backgrounds.contains(&variable))
                    }
                    Operand::Variable(source) if seen.insert(source) => pending.push(source),
                    _ => {}
                }
            }
        }
    }

    fn add_font(&mut self, mut font: Font, span: Span) -> usize {
        for page in font.faces.iter_mut().flat_map(|face| &mut face.pages) {
            page.material = self.material(&page.name, true, Some(span));
        }
        self.model.fonts.push(font);
        self.model.fonts.len() - 1
    }

    fn font_of(&mut self, window: usize, fonts: &mut FontIndices) -> Option<usize> {
        if let Some(token) = self.drafts[window].font
            && !token.content().eq_ignore_ascii_case(DEFAULT_FONT)
            && let Some(font) = self.named_font(token, fonts)
        {
            return Some(font);
        }
        let span = self.drafts[window].definition.name.span;
        *fonts
            .entry(DEFAULT_FONT.to_owned())
            .or_insert_with(|| self.default_font(span))
    }

    fn named_font(&mut self, token: &Token, fonts: &mut FontIndices) -> Option<usize> {
        let name = token.name().to_ascii_lowercase();
        if let Some(&known) = fonts.get(&name) {
            return known;
        }
        if fonts.len() >= limits::GUI_MATERIALS {
            self.log.report(
                *self
                    .log
                    .over_limit(Span::default(), limits::GUI_MATERIALS, "fonts"),
            );
            return None;
        }
        let font = match self.context.font(&name) {
            Ok(font) => Some(self.add_font(font, token.span)),
            Err(error) => {
                self.log
                    .report_at(token.span, self.missing_font(&name, &error));
                None
            }
        };
        fonts.insert(name, font);
        font
    }

    fn missing_font(&self, name: &str, error: &FontError) -> Diagnostic {
        if self.context.dialect().rules().guis.has_own_font_format {
            let message = format!(
                "idmtr does not read this engine's fonts, such as {}",
                quote(name)
            );
            return Diagnostic::new(Code::NotDrawn, message);
        }
        let (message, likely) = match error {
            FontError::Missing => (
                format!("cannot find the font {}", quote(name)),
                self.context.suggest_font(name),
            ),
            _ => (
                format!("cannot load the font {}: {error}", quote(name)),
                None,
            ),
        };
        let warning = Diagnostic::new(Code::MissingFont, message)
            .note("the default font is drawn in its place");
        match likely {
            Some(other) => warning.fix(format!("did you mean `{other}`?"), format!("\"{other}\"")),
            None => warning,
        }
    }

    fn default_font(&mut self, span: Span) -> Option<usize> {
        if let Ok(font) = self.context.font(DEFAULT_FONT) {
            return Some(self.add_font(font, span));
        }
        let stand_in = self.context.stand_in_font();
        let note = match stand_in {
            Some(_) => Diagnostic::new(
                Code::BuiltIn,
                "the game has no default font, so idmtr's own stands in",
            ),
            None => Diagnostic::new(
                Code::NotDrawn,
                "the game has no default font, so text is not drawn",
            ),
        };
        self.log.report_at(span, note);
        stand_in.map(|font| self.add_font(font, span))
    }
}
