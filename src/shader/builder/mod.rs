//! Builds naga functions from values that are tracked one component at a time.
//!
//! Code without branches needs no variables: each component is simply the expression that last
//! wrote it. Equal expressions are built once, which is what lets several programs in one shader
//! share their work.

mod arithmetic;
mod chains;
mod interface;
mod lane;

use foldhash::HashMap;
use naga::ir::{self, Expression, Statement, TypeInner, VectorSize};
use naga::{Handle, Span};
use smallvec::SmallVec;

pub(crate) use arithmetic::Operation;
pub(crate) use interface::{EntryOutput, SampledTexture, TextureKind, TextureVariables, location};
pub(crate) use lane::{Lane, Lanes, Vector};

use super::VECTOR_BYTES;

pub(crate) type Expr = Handle<Expression>;

/// What the built code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// To be read: vectors stay whole, and values keep the author's names.
    Readable,
    /// To be run: vectors are split up and simplified with constants, even `x * 0`.
    #[cfg_attr(
        not(feature = "gpu"),
        expect(dead_code, reason = "only the renderer runs shaders")
    )]
    Fast,
}

/// What tells an expression from the others of its function.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Gather(Lanes),
    Operation(Operation, SmallVec<[Expr; 4]>),
    Member {
        base: Expr,
        index: u32,
    },
    Load(Expr),
    Global(Handle<ir::GlobalVariable>),
    Sample {
        image: Expr,
        coordinate: Expr,
        extra: Option<Expr>,
    },
}

/// One function being built.
#[derive(Default)]
pub(crate) struct Body {
    pub function: ir::Function,
    known: HashMap<Key, Expr>,
}

pub(crate) struct Builder {
    pub module: ir::Module,
    pub body: Body,
    pub style: Style,
    /// The longest chain of dependent operations in any finished function.
    pub longest_chain: usize,
}

fn vector_size(length: usize) -> VectorSize {
    match length {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

impl Builder {
    pub fn new(style: Style) -> Self {
        Self {
            module: ir::Module::default(),
            body: Body::default(),
            style,
            longest_chain: 0,
        }
    }

    pub fn ty(&mut self, name: Option<String>, inner: TypeInner) -> Handle<ir::Type> {
        self.module
            .types
            .insert(ir::Type { name, inner }, Span::UNDEFINED)
    }

    /// `f32`, or a vector of them.
    pub fn floats(&mut self, length: usize) -> Handle<ir::Type> {
        let scalar = ir::Scalar::F32;
        let inner = match length {
            1 => TypeInner::Scalar(scalar),
            _ => TypeInner::Vector {
                size: vector_size(length),
                scalar,
            },
        };
        self.ty(None, inner)
    }

    /// An array has at least one element.
    pub fn vec4_array(&mut self, length: usize) -> Handle<ir::Type> {
        let length = std::num::NonZeroU32::new(length as u32).unwrap_or(std::num::NonZeroU32::MIN);
        let inner = TypeInner::Array {
            base: self.floats(4),
            size: ir::ArraySize::Constant(length),
            stride: VECTOR_BYTES as u32,
        };
        self.ty(None, inner)
    }

    fn statement(&mut self, statement: Statement) {
        self.body.function.body.push(statement, Span::UNDEFINED);
    }

    /// Adds an expression, and evaluates it here if it is one that naga wants emitted.
    pub fn append(&mut self, expression: Expression) -> Expr {
        let needs_emit = !expression.needs_pre_emit();
        let handle = self
            .body
            .function
            .expressions
            .append(expression, Span::UNDEFINED);
        if !needs_emit {
            return handle;
        }
        match self.body.function.body.last_mut() {
            Some(Statement::Emit(range)) if range.index_range().end as usize == handle.index() => {
                let first = range.first_and_last().map_or(handle, |(first, _)| first);
                *range = naga::Range::new_from_bounds(first, handle);
            }
            _ => self.statement(Statement::Emit(naga::Range::new_from_bounds(
                handle, handle,
            ))),
        }
        handle
    }

    /// The expression with this key, which is built only if the function has none yet.
    fn shared(&mut self, key: Key, build: impl FnOnce(&mut Self) -> Expression) -> Expr {
        if let Some(&known) = self.body.known.get(&key) {
            return known;
        }
        let expression = build(self);
        let handle = self.append(expression);
        self.body.known.insert(key, handle);
        handle
    }

    pub fn global(&mut self, variable: Handle<ir::GlobalVariable>) -> Expr {
        self.shared(Key::Global(variable), |_| {
            Expression::GlobalVariable(variable)
        })
    }

    pub fn member(&mut self, base: Expr, index: u32) -> Expr {
        self.shared(Key::Member { base, index }, |_| Expression::AccessIndex {
            base,
            index,
        })
    }

    /// Loads through a pointer to something that never changes.
    pub fn load(&mut self, pointer: Expr) -> Expr {
        self.shared(Key::Load(pointer), |_| Expression::Load { pointer })
    }

    /// Stores a value in a new variable, and returns a pointer to that.
    pub fn local(&mut self, name: &str, ty: Handle<ir::Type>, value: Expr) -> Expr {
        let variable = ir::LocalVariable {
            name: Some(name.to_owned()),
            ty,
            init: None,
        };
        let variable = self
            .body
            .function
            .local_variables
            .append(variable, Span::UNDEFINED);
        let pointer = self.append(Expression::LocalVariable(variable));
        self.statement(Statement::Store { pointer, value });
        pointer
    }

    /// Gives a computed value a name in the written code, unless it has one.
    pub fn name(&mut self, lane: Lane, name: &str) {
        let value = match lane {
            Lane::Scalar(value) | Lane::Component { vector: value, .. } => value,
            Lane::Constant(_) => return,
        };
        let function = &mut self.body.function;
        if self.style == Style::Readable && !function.expressions[value].needs_pre_emit() {
            function
                .named_expressions
                .entry(value)
                .or_insert_with(|| name.replace('$', "_"));
        }
    }

    /// Converts to 32-bit numbers of another kind.
    pub fn convert(&mut self, expr: Expr, kind: ir::ScalarKind) -> Expr {
        self.append(Expression::As {
            expr,
            kind,
            convert: Some(4),
        })
    }

    /// The scalar or vector with these components.
    pub fn gather(&mut self, lanes: &[Lane]) -> Expr {
        let key = || Key::Gather(lanes.into());
        match *lanes {
            [Lane::Scalar(scalar)] => scalar,
            [Lane::Constant(bits)] => {
                let literal = ir::Literal::F32(f32::from_bits(bits));
                self.shared(key(), |_| Expression::Literal(literal))
            }
            [Lane::Component { vector, index, .. }] => self.member(vector, index.into()),
            [first, ..] if lanes.iter().all(|&lane| lane == first) => {
                self.shared(key(), |this| Expression::Splat {
                    size: vector_size(lanes.len()),
                    value: this.gather(&[first]),
                })
            }
            [Lane::Component { vector, length, .. }, ..]
                if lanes.iter().all(|lane| lane.index_in(vector).is_some()) =>
            {
                self.swizzle(vector, length, lanes)
            }
            _ => self.shared(key(), |this| Expression::Compose {
                ty: this.floats(lanes.len()),
                components: lanes.iter().map(|&lane| this.gather(&[lane])).collect(),
            }),
        }
    }

    /// Gathers components that all belong to one vector of this length.
    fn swizzle(&mut self, vector: Expr, length: u8, lanes: &[Lane]) -> Expr {
        let indices = lanes.iter().filter_map(|lane| lane.index_in(vector));
        if indices.clone().eq(0..length) {
            return vector;
        }
        let mut pattern = [ir::SwizzleComponent::X; 4];
        for (component, index) in pattern.iter_mut().zip(indices) {
            *component = ir::SwizzleComponent::from_index(index.into());
        }
        self.shared(Key::Gather(lanes.into()), |_| Expression::Swizzle {
            size: vector_size(lanes.len()),
            vector,
            pattern,
        })
    }
}
