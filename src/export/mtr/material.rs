//! Ports one material, and reads the result as Doom 3 to see what is left of it.

use std::sync::Arc;

use super::text::{Editor, commented};
use super::{TARGET, compare, words};
use crate::diagnostic::{Code, Diagnostic, Source, Span, quote};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect};
use crate::expr::Table;
use crate::library::{Definition, Library, Scope};
use crate::material::{Context, Coverage, Material, lower_checked};
use crate::syntax::{Declaration, Declared, Tree, cut};

/// After this word, any name is read as a material's name.
pub(super) const TYPE_WORD: &[u8] = b"material ";

/// A material as Doom 3 text.
pub(super) struct Ported {
    pub text: Vec<u8>,
    /// The canonical names of the tables that it reads.
    pub tables: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One material on its way to Doom 3.
pub(super) struct Porter<'a> {
    pub library: &'a Library,
    /// Its text, with guides expanded.
    pub editor: Editor<'a>,
    pub tree: &'a Tree,
    /// What its own engine makes of it.
    pub material: &'a Material,
    losses: Vec<String>,
}

/// A game's tables, as Doom 3 would see them.
struct AsTarget<'a>(&'a dyn Context);

impl Context for AsTarget<'_> {
    fn dialect(&self) -> Dialect {
        TARGET
    }

    fn table(&self, name: &[u8]) -> Option<Arc<Table>> {
        self.0.table(name)
    }

    fn suggest_table(&self, name: &str) -> Option<&str> {
        self.0.suggest_table(name)
    }

    fn guide(&self, _: DeclarationKind, _: &[u8]) -> Option<Declared> {
        None
    }
}

/// The declaration that Doom 3 finds in a text, if it finds exactly one.
fn only_declaration(text: &[u8]) -> Option<Declaration> {
    let folder = DeclarationFolder::of("materials/ported.mtr", TARGET)?;
    match cut(text, Span::new(0, text.len()), folder, TARGET).declarations[..] {
        [declaration] => Some(declaration),
        _ => None,
    }
}

/// What Doom 3 makes of a text, if it takes all of it for one material.
fn read_back(context: &dyn Context, original: &Definition, text: &[u8]) -> Option<Material> {
    let text = &[TYPE_WORD, text].concat()[..];
    let declaration = only_declaration(text)?;
    let is_whole = declaration.body.end as usize == text.len()
        && declaration.is_unclosed == original.declaration.is_unclosed;
    let source = Source::new(original.source.origin().clone(), text);
    let context = AsTarget(context);
    is_whole.then(|| {
        lower_checked(
            &context,
            &original.name,
            &source,
            &declaration,
            |_, read| read,
        )
    })
}

/// The next keyword that gives `ported` back what the words of its dialect, or its dropped stages,
/// implied. The sort and the shadows follow the coverage, so that comes first.
fn restoring_keyword(original: &Material, ported: &Material, added: &[String]) -> Option<String> {
    let coverage = match original.coverage {
        Coverage::Opaque => Some("forceOpaque".to_owned()),
        Coverage::Translucent => Some("translucent".to_owned()),
        Coverage::Perforated => None,
    };
    let has_lost_shadows = original.casts_shadows() && !ported.casts_shadows();
    let needed = [
        coverage.filter(|_| ported.coverage != original.coverage),
        (ported.sort != original.sort).then(|| words::sort_statement(original.sort)),
        has_lost_shadows.then(|| "forceShadows".to_owned()),
    ];
    needed
        .into_iter()
        .flatten()
        .find(|keyword| !added.contains(keyword))
}

impl Porter<'_> {
    pub fn lose(&mut self, loss: String) {
        if !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
    }

    pub fn string(&self, span: Span) -> String {
        String::from_utf8_lossy(self.editor.written(span)).into_owned()
    }

    /// A span's text for a message.
    pub fn one_line(&self, span: Span) -> String {
        let text = self.string(span);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Makes the edits, and returns the text with what Doom 3 makes of it.
    fn run(
        &mut self,
        context: &dyn Context,
        original: &Definition,
        whole: Span,
    ) -> (Vec<u8>, Option<Material>) {
        let kept = self.body();
        self.regroup(&kept);
        let closing_brace = Span::new(
            self.tree.end.saturating_sub(1) as usize,
            self.tree.end as usize,
        );
        let mut added = Vec::new();
        loop {
            let text = self.editor.edited(whole);
            let ported = read_back(context, original, &text);
            let sound = ported
                .as_ref()
                .filter(|it| !it.is_defaulted() && !self.material.is_defaulted());
            let keyword = sound.and_then(|ported| restoring_keyword(self.material, ported, &added));
            let Some(keyword) = keyword else {
                return (text, ported);
            };
            let line = format!("\t{keyword}{}", self.editor.line_end);
            self.editor.replace(closing_brace.start_point(), line);
            added.push(keyword);
        }
    }

    /// Says what was dropped, and where the dump of `ported` differs.
    fn summary(&self, ported: Option<&Material>) -> Option<Diagnostic> {
        let mut parts = Vec::new();
        if !self.losses.is_empty() {
            parts.push(format!("loses in Doom 3: {}", self.losses.join("; ")));
        }
        let is_broken = self.material.is_defaulted();
        match ported.map(|ported| (ported, ported.errors.first())) {
            None => {
                parts.push("is commented out, since Doom 3 cannot tell where it ends".to_owned())
            }
            Some((_, Some(_))) if is_broken => {}
            Some((_, Some(error))) => {
                parts.push(format!("is refused by Doom 3: {}", error.message))
            }
            Some((_, None)) if is_broken => parts.push("is no longer refused".to_owned()),
            Some((ported, None)) => {
                let keys = compare::differing_keys(self.material, self.tree.dialect, ported);
                if !keys.is_empty() {
                    parts.push(format!("dumps differently in: {}", keys.join(", ")));
                }
            }
        }
        let name = &self.material.name;
        let message = format!("{} {}", quote(name), parts.join(". It "));
        (!parts.is_empty()).then(|| Diagnostic::new(Code::NotDrawn, message).of(name))
    }
}

pub(super) fn port(library: &Library, definition: &Definition) -> Ported {
    let index = library.index();
    let scope = Scope::new(library, &index);
    let Definition {
        name,
        source,
        declaration,
    } = definition;
    lower_checked(&scope, name, source, declaration, |tree, material| {
        // This is the expanded text, if there are guides.
        let whole = material
            .place
            .clone()
            .unwrap_or_else(|| source.at(declaration.span()));
        let mut porter = Porter {
            library,
            editor: Editor::new(whole.source.text(), whole.span, library.dialect()),
            tree,
            material: &material,
            losses: Vec::new(),
        };
        let (mut text, ported) = porter.run(&scope, definition, whole.span);
        if ported.is_none() {
            text = commented(whole.text());
            text.extend(porter.editor.line_end.bytes());
        } else if only_declaration(&text).is_none_or(|found| found.name.span.start != 0) {
            // Doom 3 would take the name for a kind of declaration.
            text.splice(..0, TYPE_WORD.iter().copied());
        }
        let mut diagnostics = material.errors.clone();
        let summary = porter.summary(ported.as_ref());
        diagnostics.extend(summary.map(|summary| summary.at(definition.place())));
        let tables = material.program.tables().iter();
        Ported {
            text,
            tables: tables.map(|table| table.name.clone()).collect(),
            diagnostics,
        }
    })
}
