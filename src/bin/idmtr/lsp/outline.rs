//! The shape of one document: its symbols, folds and colours.

use gen_lsp_types::{
    Color, ColorInformation, ColorPresentation, ColorPresentationParams, DocumentSymbol,
    DocumentSymbolResponse, FoldingRange, SymbolKind,
};
use idmtr::arb::ShaderStage;
use idmtr::diagnostic::{Place, Span};
use idmtr::library::Definition;
use idmtr::syntax::{Argument, DeclarationKind, Item, NodeKind, Statement, Tree, parse_material};

use super::document::DocumentView;
use super::workspace::Workspace;

/// The nearest that the protocol has to a kind of declaration.
pub fn symbol_kind(kind: DeclarationKind) -> SymbolKind {
    match kind {
        DeclarationKind::Material => SymbolKind::Class,
        DeclarationKind::Table => SymbolKind::Array,
        DeclarationKind::Guide | DeclarationKind::InlineGuide => SymbolKind::Function,
        _ => SymbolKind::Object,
    }
}

/// A declaration or a program of the document.
struct Section {
    name: String,
    kind: SymbolKind,
    whole: Span,
    /// Where its name is.
    head: Span,
    /// Empty unless it is written as a material is.
    tree: Tree,
    stages: Vec<Span>,
    /// `None` for a program.
    definition: Option<Definition>,
}

fn stages_of(tree: &Tree) -> Vec<Span> {
    let stage = |item: &Item| match item {
        Item::CloseStage(span) => Some(*span),
        _ => None,
    };
    tree.items.iter().filter_map(stage).collect()
}

impl Section {
    fn of_declaration(view: &DocumentView<'_>, definition: Definition) -> Self {
        let declaration = &definition.declaration;
        let tree = match declaration.kind {
            DeclarationKind::Material | DeclarationKind::Guide | DeclarationKind::InlineGuide
                if !declaration.by_guide =>
            {
                parse_material(&definition.source, declaration, view.library.dialect())
            }
            _ => Tree::default(),
        };
        let stages = if declaration.kind == DeclarationKind::Particle {
            let text = definition.source.text();
            super::particles::scan(text, declaration.body, view.library.dialect()).stages
        } else {
            stages_of(&tree)
        };
        let head = declaration.name.span;
        let name = view.document.text.get(head.range()).unwrap_or("?");
        Self {
            name: name.to_owned(),
            kind: symbol_kind(declaration.kind),
            whole: declaration.span(),
            head,
            tree,
            stages,
            definition: Some(definition),
        }
    }

    fn of_program(text: &str, stage: ShaderStage) -> Option<Self> {
        const END: &str = "END";
        let start = text.find(stage.marker())?;
        let end = match text[start..].find(END) {
            Some(length) => start + length + END.len(),
            None => text.len(),
        };
        Some(Self {
            name: format!("{stage} program"),
            kind: SymbolKind::Function,
            whole: Span::new(start, end),
            head: Span::new(start, start + stage.marker().len()),
            tree: Tree::default(),
            stages: Vec::new(),
            definition: None,
        })
    }

    fn stages(&self) -> impl Iterator<Item = Span> {
        self.stages.iter().copied()
    }

    /// The number that the window, `explain` and the messages give each stage. A material's stages
    /// count in the engine's order, so they have none unless the engine uses this text.
    fn stage_numbers(&self, view: &DocumentView<'_>) -> Vec<Option<usize>> {
        let compiled = match &self.definition {
            Some(found) if found.declaration.kind == DeclarationKind::Particle => {
                return (0..self.stages.len()).map(Some).collect();
            }
            Some(found) if found.declaration.kind == DeclarationKind::Material => {
                Some(view.library.material(&found.name))
            }
            _ => None,
        };
        let is_here = |place: &Place| view.document.is_file_of(&place.source);
        let compiled = compiled.filter(|material| material.place.as_ref().is_some_and(is_here));
        let number_of = |span| {
            let mut stages = compiled.as_ref()?.stages.iter();
            stages.position(|stage| !stage.implicit && stage.span == span)
        };
        self.stages().map(number_of).collect()
    }
}

fn sections(view: &DocumentView<'_>) -> Vec<Section> {
    let mut sections = Vec::new();
    for definition in view.definitions() {
        sections.push(Section::of_declaration(view, definition));
    }
    if view.document.is_program() {
        for &stage in ShaderStage::ALL {
            sections.extend(Section::of_program(&view.document.text, stage));
        }
    }
    sections
}

pub fn symbols(view: &DocumentView<'_>) -> Option<DocumentSymbolResponse> {
    if view.document.is_gui() {
        return Some(super::gui::outline(view).into());
    }
    let symbol = |name, kind, whole, head| {
        let range = view.lines.range(whole);
        let selection = view.lines.range(head);
        DocumentSymbol::new(name, None, kind, None, None, range, selection, None)
    };
    let mut symbols = Vec::new();
    for section in sections(view) {
        let mut children = Vec::new();
        for (span, number) in section.stages().zip(section.stage_numbers(view)) {
            let name = match number {
                Some(number) => format!("stage {number}"),
                None => "stage".to_owned(),
            };
            children.push(symbol(name, SymbolKind::Field, span, span));
        }
        let mut parent = symbol(section.name, section.kind, section.whole, section.head);
        parent.children = Some(children);
        symbols.push(parent);
    }
    Some(symbols.into())
}

pub fn folds(view: &DocumentView<'_>) -> Option<Vec<FoldingRange>> {
    let mut folds = Vec::new();
    for section in sections(view) {
        for span in std::iter::once(section.whole).chain(section.stages()) {
            let fold = FoldingRange {
                start_line: view.lines.line_of(span.start),
                end_line: view.lines.line_of(span.end.saturating_sub(1)),
                ..Default::default()
            };
            if fold.start_line < fold.end_line {
                folds.push(fold);
            }
        }
    }
    Some(folds)
}

fn number(tree: &Tree, argument: &Argument) -> Option<f32> {
    let Argument::Expr(root) = argument else {
        return None;
    };
    match tree.node_at(*root).kind {
        NodeKind::Number(value) => Some(value),
        _ => None,
    }
}

/// The constant colour that some statements start with, and its extent. A picked colour replaces
/// all of that, so it holds no comment and no brace.
fn constant_color(text: &str, tree: &Tree, statements: &[&Statement]) -> Option<(Span, Color)> {
    const CHANNELS: [&str; 3] = ["red", "green", "blue"];

    let keywords = statements.iter().map(|statement| statement.keyword.name());
    let used = if keywords.take(CHANNELS.len()).eq(CHANNELS) {
        &statements[..CHANNELS.len()]
    } else {
        &statements[..1]
    };
    for [earlier, later] in used.array_windows() {
        let between = text.get(earlier.span.end as usize..later.span.start as usize)?;
        if !between.trim().is_empty() {
            return None;
        }
    }
    let arguments = used.iter().flat_map(|statement| tree.arguments(statement));
    let values = arguments.map(|argument| Some(number(tree, argument)?.clamp(0.0, 1.0)));
    let values: Vec<_> = values.collect::<Option<_>>()?;
    let first = used.first()?;
    let color = match (first.keyword.name(), &values[..]) {
        ("color", &[red, green, blue, alpha]) => Color::new(red, green, blue, alpha),
        ("red", &[red, green, blue]) => Color::new(red, green, blue, 1.0),
        ("rgb", &[grey]) => Color::new(grey, grey, grey, 1.0),
        _ => return None,
    };
    Some((first.span.to(used.last()?.span), color))
}

pub fn colors(view: &DocumentView<'_>) -> Vec<ColorInformation> {
    let mut swatches = Vec::new();
    for Section { tree, .. } in sections(view) {
        let statements: Vec<_> = tree.statements().map(|(statement, _)| statement).collect();
        for first in 0..statements.len() {
            if let Some((span, color)) =
                constant_color(&view.document.text, &tree, &statements[first..])
            {
                swatches.push(ColorInformation::new(view.lines.range(span), color));
            }
        }
    }
    swatches
}

/// How a picked colour is written in place of `old`. What did not set alpha before still does not.
fn color_statement(color: Color, old: &str) -> String {
    let to_three_decimals = |channel: f32| (f64::from(channel) * 1000.0).round() / 1000.0;
    let red = to_three_decimals(color.red);
    let green = to_three_decimals(color.green);
    let blue = to_three_decimals(color.blue);
    let alpha = to_three_decimals(color.alpha);

    let old = old.to_ascii_lowercase();
    if old.starts_with("color") {
        return format!("color {red}, {green}, {blue}, {alpha}");
    }
    if red == green && green == blue {
        return format!("rgb {red}");
    }
    // Three statements keep the white space that was between them.
    let gap = match old.split_once("green") {
        Some((before, _)) => &before[before.trim_end().len()..],
        None => " ",
    };
    format!("red {red}{gap}green {green}{gap}blue {blue}")
}

pub fn color_text(
    workspace: &mut Workspace,
    params: ColorPresentationParams,
) -> anyhow::Result<Vec<ColorPresentation>> {
    let view = workspace.view(&params.text_document.uri)?;
    let old = &view.document.text[view.lines.span(params.range).range()];
    Ok(vec![ColorPresentation {
        label: color_statement(params.color, old),
        ..Default::default()
    }])
}
