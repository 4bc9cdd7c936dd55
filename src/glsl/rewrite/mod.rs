//! Writes the syntax tree of one shader in the GLSL that naga reads.
//!
//! Invariant: every uniform, input and output becomes a plain global variable, whatever its type.
//! [`link`](super::link) adds the entry point that fills and reads those.

mod declarations;
mod expressions;
mod functions;
mod interface;
mod legacy;
mod scope;
mod statements;

use std::collections::BTreeSet;
use std::sync::Arc;

use glsl_lang::ast::{self, ExternalDeclarationData, Node, NodeContent};

pub(super) use interface::{Interface, Interpolation, Sampler, Storage};
pub(super) use scope::DRAW_BUFFERS;
pub(super) use statements::LOOP_BUDGET;

use super::builtins::Polyfill;
use super::conventions::Conventions;
use super::failure::{Checked, error, over_limit};
use super::parse::Parsed;
use super::text::Text;
use super::types::Type;
use crate::diagnostic::{Source, Span};
use crate::limits;
use crate::shader::ShaderStage;
use functions::{Call, Function};
use scope::Scopes;

/// One shader, without its entry point.
pub(super) struct Unit {
    pub source: Arc<Source>,
    pub stage: ShaderStage,
    /// Its types, variables and functions.
    pub text: Text,
    /// The statements that give its globals their first values.
    pub initializers: Text,
    pub interface: Vec<Interface>,
    pub samplers: Vec<Sampler>,
    /// The global variables that it names, GLSL's own included.
    pub used: BTreeSet<String>,
    pub has_main: bool,
}

impl Unit {
    pub fn require_main(&self) -> Checked<()> {
        if self.has_main {
            return Ok(());
        }
        let message = format!("the {} shader has no function `main`", self.stage);
        Err(error(self.source.at(Span::default()), message))
    }

    /// Its uniforms, inputs or outputs.
    pub fn variables(&self, storage: Storage) -> impl Iterator<Item = &Interface> {
        self.interface
            .iter()
            .filter(move |it| it.storage == storage)
    }

    pub fn uses(&self, global: &str) -> bool {
        self.used.contains(global)
    }
}

struct Rewriter<'a> {
    parsed: &'a Parsed<'a>,
    version: u16,
    /// Whether the shader has OpenGL's fixed-function state.
    is_legacy: bool,
    unit: Unit,
    scopes: Scopes,
    functions: Vec<Function>,
    /// For each name of a function, how many functions were defined before its first prototype.
    prototypes: foldhash::HashMap<String, usize>,
    declared_functions: BTreeSet<String>,
    /// Those of the function that is being written.
    calls: Vec<Call>,
    /// What that function returns.
    result: Type,
    polyfills: BTreeSet<Polyfill>,
    struct_names: foldhash::HashSet<String>,
    depth: usize,
    index_depth: usize,
    /// How many expressions that may change a variable have been written.
    effects: usize,
    /// How many `return` statements have been written.
    returns: usize,
}

impl Rewriter<'_> {
    /// Writes a node one level deeper, and notes where it came from.
    fn nested<T: NodeContent>(
        &mut self,
        node: &Node<T>,
        write: impl FnOnce(&mut Self) -> Checked<Text>,
    ) -> Checked<Text> {
        self.descend(node)?;
        let text = write(self)?;
        self.depth -= 1;
        Ok(text.written_for(self.parsed.span(node)))
    }

    fn descend<T: NodeContent>(&mut self, node: &Node<T>) -> Checked<()> {
        self.depth += 1;
        if self.depth > limits::GLSL_NESTING {
            let place = self.parsed.place(node);
            return Err(over_limit(place, limits::GLSL_NESTING, "levels of nesting"));
        }
        Ok(())
    }

    fn external(&mut self, declaration: &ast::ExternalDeclaration) -> Checked<()> {
        match &declaration.content {
            ExternalDeclarationData::FunctionDefinition(function) => self.function(function),
            ExternalDeclarationData::Declaration(declaration) => self.global(declaration),
            ExternalDeclarationData::Preprocessor(_) => Ok(()),
        }
    }
}

pub(super) fn rewrite(
    parsed: &Parsed<'_>,
    stage: ShaderStage,
    version: u16,
    conventions: &Conventions,
) -> Checked<Unit> {
    let mut rewriter = Rewriter {
        parsed,
        version,
        is_legacy: conventions.has_fixed_function,
        unit: Unit {
            source: Arc::clone(parsed.source()),
            stage,
            text: Text::default(),
            initializers: Text::default(),
            interface: Vec::new(),
            samplers: Vec::new(),
            used: BTreeSet::new(),
            has_main: false,
        },
        scopes: Scopes::new(stage),
        functions: Vec::new(),
        prototypes: foldhash::HashMap::default(),
        declared_functions: BTreeSet::new(),
        calls: Vec::new(),
        result: Type::Void,
        polyfills: BTreeSet::new(),
        struct_names: foldhash::HashSet::default(),
        depth: 0,
        index_depth: 0,
        effects: 0,
        returns: 0,
    };
    if rewriter.is_legacy {
        rewriter.declare_legacy();
    }
    for declaration in &parsed.tree.0 {
        rewriter.external(declaration)?;
    }
    if rewriter.is_legacy {
        let own = std::mem::take(&mut rewriter.unit.initializers);
        rewriter.unit.initializers = rewriter.legacy_initializers().then(own);
    }
    for polyfill in &rewriter.polyfills {
        rewriter.unit.text.push(polyfill.definitions());
    }
    let functions = rewriter.functions_in_order()?;
    rewriter.unit.text.push(functions);
    Ok(rewriter.unit)
}
