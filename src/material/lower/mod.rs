//! Applies a material's keywords in order. Nothing is loaded here.
//!
//! Invariant: constants and ops are built in the engine's order. The order shows, since it decides
//! the sign of a zero and where the engine runs out of registers.

mod arguments;
mod finish;
mod frob;
mod material;
mod matrix;
mod program;
mod stage;

use std::collections::BTreeMap;
use std::sync::Arc;

use arguments::KeywordUse;
use stage::OpenStage;

use super::{Blend, Contents, Context, Coverage, ImageRef, Material, Reason, Sort, Stage, Wrap};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Builder, Table, Value};
use crate::limits;
use crate::syntax::keywords::Key;
use crate::syntax::{Argument, Item, Tree};

/// A material whose closing brace is still to come.
struct Lowering<'a> {
    context: &'a dyn Context,
    tree: &'a Tree,
    material: Material,
    builder: Builder,
    /// The closed stages, in written order.
    stages: Vec<Stage>,
    /// The coverage, if a keyword has set it.
    coverage: Option<Coverage>,
    /// The sort, if a keyword has set it.
    sort: Option<Sort>,
    default_wrap: Wrap,
    force_overlays: bool,
    /// The stages before which `interactionSeparator` stood.
    separators: Vec<usize>,
    /// The tables that `deform turbulent` has made up, by name. Later expressions can use them.
    made_up_tables: BTreeMap<String, Arc<Table>>,
}

impl<'a> Lowering<'a> {
    fn new(context: &'a dyn Context, tree: &'a Tree, mut material: Material) -> Self {
        material.contents = Contents::SOLID;
        let ends_stage = |item: &&Item| matches!(item, Item::CloseStage(_));
        let stage_count = tree.items.iter().filter(ends_stage).count();
        Self {
            context,
            tree,
            material,
            builder: Builder::default(),
            stages: Vec::with_capacity(stage_count.min(limits::STAGES)),
            coverage: None,
            sort: None,
            default_wrap: Wrap::Repeat,
            force_overlays: false,
            separators: Vec::new(),
            made_up_tables: BTreeMap::new(),
        }
    }

    fn error(&mut self, span: Span, error: Diagnostic) {
        if self.material.errors.len() < limits::ERRORS {
            self.material.errors.push(self.material.report(span, error));
        }
    }

    fn set_coverage(&mut self, coverage: Coverage, used: KeywordUse<'_>) {
        self.coverage = Some(coverage);
        self.material.coverage_reason = Reason::Keyword(used.keyword, used.word);
    }

    /// Applies a key, inside the stage if one is open.
    fn apply(&mut self, key: Key, used: KeywordUse<'_>, mut stage: Option<&mut OpenStage>) {
        match key {
            Key::Bundle(keys) => {
                for &key in keys {
                    self.apply(key, used, stage.as_deref_mut());
                }
            }
            Key::Chosen => {
                if let &[Argument::Keyword(keyword, word), ref arguments @ ..] = used.arguments {
                    let chosen = KeywordUse {
                        keyword,
                        word,
                        arguments,
                    };
                    self.apply(keyword.key, chosen, stage);
                }
            }
            Key::Inert => self.check_expressions(used),
            Key::Unshown => {
                self.material.unshown.push(super::Unshown {
                    keyword: used.keyword,
                    span: used.word,
                });
                // In a bundle, the expressions are another key's.
                if used.keyword.key == Key::Unshown {
                    self.check_expressions(used);
                }
            }
            _ => match stage {
                Some(stage) => self.stage_key(key, used, stage),
                None => self.material_key(key, used),
            },
        }
    }

    /// The error for a material that has outgrown the engine.
    fn over_limit(&self) -> Option<Diagnostic> {
        let (limit, what) = if self.stages.len() > limits::STAGES {
            (limits::STAGES, "stages")
        } else if self.builder.is_over_limit() {
            (limits::EXPRESSION_SLOTS, "constants and operations")
        } else {
            return None;
        };
        let message = format!("a material can have at most {limit} {what}");
        Some(Diagnostic::new(Code::OverLimit, message))
    }
}

/// Lowers whatever the tree holds, errors or not.
pub(super) fn lower(context: &dyn Context, tree: &Tree, material: Material) -> Material {
    let mut lowering = Lowering::new(context, tree, material);
    let mut stage = None;
    for item in &tree.items {
        let span = match *item {
            Item::OpenStage(span) => {
                stage = Some(lowering.open_stage(span));
                continue;
            }
            Item::CloseStage(span) => {
                if let Some(stage) = stage.take() {
                    lowering.close_stage(stage, span);
                }
                span
            }
            Item::Statement(ref statement) => {
                let used = KeywordUse {
                    keyword: statement.keyword,
                    word: statement.word,
                    arguments: tree.arguments(statement),
                };
                lowering.builder.span = statement.span;
                lowering.apply(used.keyword.key, used, stage.as_mut());
                statement.span
            }
        };
        if let Some(error) = lowering.over_limit() {
            lowering.error(span, error);
            break;
        }
    }
    lowering.finish()
}

/// A material that is one blended image: the default material, or an implicit one.
pub(super) fn single_image(
    context: &dyn Context,
    material: Material,
    image: ImageRef,
    color: [Value; 4],
) -> Material {
    let tree = Tree::default();
    let mut lowering = Lowering::new(context, &tree, material);
    lowering.stages.push(Stage {
        blend: Blend::ALPHA,
        image: Some(image),
        color,
        implicit: true,
        depth_write: true,
        ..Stage::new(Span::default())
    });
    lowering.finish()
}
