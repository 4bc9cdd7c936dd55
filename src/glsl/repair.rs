//! Mends what naga's front end makes of valid GLSL, where its validator or its writers would refuse
//! it.

use foldhash::HashMap;
use naga::ir::{
    Block, Expression, Function, LocalVariable, Module, SampleLevel, Statement, Type, TypeInner,
};
use naga::{Arena, Handle, Span};

use crate::shader::ShaderStage;

fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    functions.chain(
        module
            .entry_points
            .iter_mut()
            .map(|entry| &mut entry.function),
    )
}

/// A vertex shader has no neighbours to pick a mip level by, so OpenGL reads the first.
fn sample_first_level(module: &mut Module) {
    for function in functions_mut(module) {
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::ImageSample {
                level: level @ SampleLevel::Auto,
                ..
            } = expression
            {
                *level = SampleLevel::Zero;
            }
        }
    }
}

/// naga lays out an array in a struct as it would in a uniform block, which makes it another type
/// than any other array. This gives each such member the type that it was declared with.
fn unify_array_types(module: &mut Module) {
    let mut first_arrays = HashMap::default();
    let mut structs = Vec::new();
    for (handle, ty) in module.types.iter() {
        match ty.inner {
            TypeInner::Array { base, size, .. } => {
                first_arrays.entry((base, size)).or_insert(handle);
            }
            TypeInner::Struct { .. } => structs.push(handle),
            _ => {}
        }
    }
    for handle in structs {
        let mut unified = module.types[handle].clone();
        if let TypeInner::Struct { members, .. } = &mut unified.inner {
            for member in members {
                if let TypeInner::Array { base, size, .. } = module.types[member.ty].inner {
                    member.ty = first_arrays[&(base, size)];
                }
            }
        }
        if module.types.get(&unified).is_none() {
            module.types.replace(handle, unified);
        }
    }
}

/// For each parameter of a function, its type if it is `out` or `inout`.
type OutParameters = Vec<Option<Handle<Type>>>;

/// Passes a part of a variable to an `out` parameter through a variable of its own, since naga
/// cannot write a call with a pointer to a part.
struct Spiller<'a> {
    /// By function.
    parameters: &'a [OutParameters],
    expressions: &'a mut Arena<Expression>,
    locals: &'a mut Arena<LocalVariable>,
}

impl Spiller<'_> {
    fn copy(&mut self, from: Handle<Expression>, to: Handle<Expression>, block: &mut Block) {
        let first = self.expressions.len();
        let value = self
            .expressions
            .append(Expression::Load { pointer: from }, Span::UNDEFINED);
        block.push(
            Statement::Emit(self.expressions.range_from(first)),
            Span::UNDEFINED,
        );
        block.push(Statement::Store { pointer: to, value }, Span::UNDEFINED);
    }

    /// Adds what has to come before a call to `block`, and returns what has to follow it.
    fn call(
        &mut self,
        callee: Handle<Function>,
        arguments: &mut [Handle<Expression>],
        block: &mut Block,
    ) -> Block {
        let mut after = Block::new();
        for (argument, parameter) in arguments.iter_mut().zip(&self.parameters[callee.index()]) {
            if let Some(ty) = *parameter
                && let Expression::Access { .. } | Expression::AccessIndex { .. } =
                    self.expressions[*argument]
            {
                let local = LocalVariable {
                    name: None,
                    ty,
                    init: None,
                };
                let local = self.locals.append(local, Span::UNDEFINED);
                let whole = self
                    .expressions
                    .append(Expression::LocalVariable(local), Span::UNDEFINED);
                self.copy(*argument, whole, block);
                self.copy(whole, *argument, &mut after);
                *argument = whole;
            }
        }
        after
    }

    fn block(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            let mut after = Block::new();
            match &mut statement {
                Statement::Call {
                    function,
                    arguments,
                    ..
                } => after = self.call(*function, arguments, block),
                Statement::Block(inner) => self.block(inner),
                Statement::If { accept, reject, .. } => {
                    self.block(accept);
                    self.block(reject);
                }
                Statement::Loop {
                    body, continuing, ..
                } => {
                    self.block(body);
                    self.block(continuing);
                }
                Statement::Switch { cases, .. } => {
                    for case in cases {
                        self.block(&mut case.body);
                    }
                }
                _ => {}
            }
            block.push(statement, span);
            block.extend_block(after);
        }
    }
}

fn spill_out_arguments(module: &mut Module) {
    let pointee = |argument: &naga::FunctionArgument| match module.types[argument.ty].inner {
        TypeInner::Pointer { base, .. } => Some(base),
        _ => None,
    };
    let functions = module.functions.iter();
    let parameters: Vec<OutParameters> = functions
        .map(|(_, function)| function.arguments.iter().map(pointee).collect())
        .collect();
    for function in functions_mut(module) {
        let mut spiller = Spiller {
            parameters: &parameters,
            expressions: &mut function.expressions,
            locals: &mut function.local_variables,
        };
        spiller.block(&mut function.body);
    }
}

pub(super) fn repair(module: &mut Module, stage: ShaderStage) {
    unify_array_types(module);
    spill_out_arguments(module);
    if stage == ShaderStage::Vertex {
        sample_first_level(module);
    }
}
