//! Builds naga functions from values that are tracked one component at a time.
//!
//! ARB code has no branches, so registers need no variables: each component is simply the expression that
//! last wrote it. Equal expressions are built once, which is what lets several programs in one shader
//! share their work.

use foldhash::HashMap;
use naga::ir::{self, BinaryOperator, Expression, MathFunction, Statement, TypeInner, VectorSize};
use naga::{Handle, Span};
use smallvec::SmallVec;

/// What sort of texture a shader declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind {
    pub dimension: ir::ImageDimension,
    /// Whether sampling compares a depth.
    pub is_shadow: bool,
}

pub(crate) type Expr = Handle<Expression>;

/// One component of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    /// The bits of a number.
    Constant(u32),
    Scalar(Expr),
    /// A vector, its length, and which component.
    Of(Expr, u8, u8),
}

impl Lane {
    pub const ZERO: Self = Self::number(0.0);
    pub const ONE: Self = Self::number(1.0);

    pub const fn number(value: f32) -> Self {
        Self::Constant(value.to_bits())
    }

    pub fn constant(self) -> Option<f32> {
        if let Self::Constant(bits) = self {
            Some(f32::from_bits(bits))
        } else {
            None
        }
    }

    /// The components of a vec4.
    pub fn split(vector: Expr) -> Vector {
        [0, 1, 2, 3].map(|index| Self::Of(vector, 4, index))
    }
}

pub(crate) type Vector = [Lane; 4];
pub(crate) type Lanes = SmallVec<[Lane; 4]>;

/// An operation on each component by itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Each {
    Negate,
    Binary(BinaryOperator),
    Math(MathFunction),
    /// Compares the first two operands; gives the third where that holds, else the fourth.
    Choose(BinaryOperator),
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Gather(Lanes),
    Each(Each, SmallVec<[Expr; 4]>),
    Member(Expr, u32),
    Load(Expr),
    Global(Handle<ir::GlobalVariable>),
    Sample(Expr, Expr, Option<Expr>),
}

/// One function being built.
#[derive(Default)]
pub(crate) struct Body {
    pub function: ir::Function,
    known: HashMap<Key, Expr>,
}

#[derive(Default)]
pub(crate) struct Builder {
    pub module: ir::Module,
    pub body: Body,
    /// Split vectors up and simplify with constants, even `x * 0`. That is faster to run; whole vectors and
    /// the author's names are better to read.
    pub scalarize: bool,
    /// The most operations that wait for one another, in any finished function.
    pub longest_chain: usize,
}

fn size(count: usize) -> VectorSize {
    match count {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

impl Builder {
    pub fn ty(&mut self, name: Option<String>, inner: TypeInner) -> Handle<ir::Type> {
        self.module
            .types
            .insert(ir::Type { name, inner }, Span::UNDEFINED)
    }

    /// `f32`, or a vector of them.
    pub fn floats(&mut self, count: usize) -> Handle<ir::Type> {
        let scalar = ir::Scalar::F32;
        self.ty(
            None,
            if count == 1 {
                TypeInner::Scalar(scalar)
            } else {
                TypeInner::Vector {
                    size: size(count),
                    scalar,
                }
            },
        )
    }

    pub fn vec4_array(&mut self, count: usize) -> Handle<ir::Type> {
        let size = ir::ArraySize::Constant(
            std::num::NonZeroU32::new(count as u32).unwrap_or(std::num::NonZeroU32::MIN),
        );
        let base = self.floats(4);
        self.ty(
            None,
            TypeInner::Array {
                base,
                size,
                stride: 16,
            },
        )
    }

    pub fn statement(&mut self, statement: Statement) {
        self.body.function.body.push(statement, Span::UNDEFINED);
    }

    pub fn add(&mut self, expression: Expression) -> Expr {
        let is_computed = !expression.needs_pre_emit();
        let handle = self
            .body
            .function
            .expressions
            .append(expression, Span::UNDEFINED);
        match self.body.function.body.last_mut() {
            _ if !is_computed => {}
            Some(Statement::Emit(range)) if range.index_range().end as usize == handle.index() => {
                *range = naga::Range::new_from_bounds(
                    range.first_and_last().map_or(handle, |(first, _)| first),
                    handle,
                );
            }
            _ => self.statement(Statement::Emit(naga::Range::new_from_bounds(
                handle, handle,
            ))),
        }
        handle
    }

    fn shared(&mut self, key: Key, build: impl FnOnce(&mut Self) -> Expression) -> Expr {
        if let Some(&known) = self.body.known.get(&key) {
            return known;
        }
        let expression = build(self);
        let handle = self.add(expression);
        self.body.known.insert(key, handle);
        handle
    }

    pub fn declare(
        &mut self,
        name: String,
        space: ir::AddressSpace,
        [group, binding]: [u32; 2],
        ty: Handle<ir::Type>,
    ) -> Handle<ir::GlobalVariable> {
        let binding = Some(ir::ResourceBinding { group, binding });
        let variable = ir::GlobalVariable {
            name: Some(name),
            space,
            binding,
            ty,
            init: None,
            memory_decorations: ir::MemoryDecorations::empty(),
        };
        self.module
            .global_variables
            .append(variable, Span::UNDEFINED)
    }

    /// Declares a texture at `binding` and its sampler at the one after.
    pub fn declare_texture(
        &mut self,
        index: usize,
        kind: TextureKind,
        [group, binding]: [u32; 2],
    ) -> [Handle<ir::GlobalVariable>; 2] {
        let dim = kind.dimension;
        let comparison = kind.is_shadow;
        let class = if comparison {
            ir::ImageClass::Depth { multi: false }
        } else {
            ir::ImageClass::Sampled {
                kind: ir::ScalarKind::Float,
                multi: false,
            }
        };
        let (image, sampler) = (
            self.ty(
                None,
                TypeInner::Image {
                    dim,
                    arrayed: false,
                    class,
                },
            ),
            self.ty(None, TypeInner::Sampler { comparison }),
        );
        [
            self.declare(
                format!("unit{index}_texture"),
                ir::AddressSpace::Handle,
                [group, binding],
                image,
            ),
            self.declare(
                format!("unit{index}_sampler"),
                ir::AddressSpace::Handle,
                [group, binding + 1],
                sampler,
            ),
        ]
    }

    pub fn global(&mut self, variable: Handle<ir::GlobalVariable>) -> Expr {
        self.shared(Key::Global(variable), |_| {
            Expression::GlobalVariable(variable)
        })
    }

    pub fn member(&mut self, base: Expr, index: u32) -> Expr {
        self.shared(Key::Member(base, index), |_| Expression::AccessIndex {
            base,
            index,
        })
    }

    /// Loads through a pointer to something that never changes.
    pub fn load(&mut self, pointer: Expr) -> Expr {
        self.shared(Key::Load(pointer), |_| Expression::Load { pointer })
    }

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
        let pointer = self.add(Expression::LocalVariable(variable));
        self.statement(Statement::Store { pointer, value });
        pointer
    }

    pub fn argument(&mut self, name: String, ty: Handle<ir::Type>, binding: ir::Binding) -> Expr {
        self.body.function.arguments.push(ir::FunctionArgument {
            name: Some(name),
            ty,
            binding: Some(binding),
        });
        self.add(Expression::FunctionArgument(
            self.body.function.arguments.len() as u32 - 1,
        ))
    }

    /// The scalar or vector with these components.
    pub fn gather(&mut self, lanes: &[Lane]) -> Expr {
        let component = |lane: &Lane, vector| {
            if let Lane::Of(of, _, index) = *lane {
                (of == vector).then_some(index)
            } else {
                None
            }
        };
        let picked = |vector| {
            lanes
                .iter()
                .map(|lane| component(lane, vector))
                .collect::<Option<SmallVec<[u8; 4]>>>()
        };
        let key = || Key::Gather(lanes.into());
        match *lanes {
            [Lane::Scalar(scalar)] => scalar,
            [Lane::Constant(bits)] => self.shared(key(), |_| {
                Expression::Literal(ir::Literal::F32(f32::from_bits(bits)))
            }),
            [Lane::Of(vector, _, index)] => self.member(vector, index.into()),
            [first, ..] if lanes.iter().all(|&lane| lane == first) => {
                self.shared(key(), |this| Expression::Splat {
                    size: size(lanes.len()),
                    value: this.gather(&[first]),
                })
            }
            [Lane::Of(vector, length, _), ..]
                if picked(vector).is_some_and(|picked| picked.into_iter().eq(0..length)) =>
            {
                vector
            }
            [Lane::Of(vector, ..), ..] if picked(vector).is_some() => self.shared(key(), |_| {
                let pattern = [0, 1, 2, 3].map(|index| {
                    ir::SwizzleComponent::from_index(
                        lanes
                            .get(index)
                            .and_then(|lane| component(lane, vector))
                            .unwrap_or(0)
                            .into(),
                    )
                });
                Expression::Swizzle {
                    size: size(lanes.len()),
                    vector,
                    pattern,
                }
            }),
            _ => self.shared(key(), |this| Expression::Compose {
                ty: this.floats(lanes.len()),
                components: lanes.iter().map(|&lane| this.gather(&[lane])).collect(),
            }),
        }
    }

    /// A constant that compilers cannot see. They refuse constant expressions that are infinite or undefined.
    pub fn opaque(&mut self, lane: Lane) -> Lane {
        if lane.constant().is_none() {
            return lane;
        }
        let (ty, value) = (self.floats(1), self.gather(&[lane]));
        let pointer = self.local("number", ty, value);
        Lane::Scalar(self.load(pointer))
    }

    fn operation(&mut self, op: Each, operands: &[&[Lane]]) -> Expr {
        let values: SmallVec<[Expr; 4]> = operands.iter().map(|lanes| self.gather(lanes)).collect();
        self.shared(Key::Each(op, values.clone()), |this| match op {
            Each::Negate => Expression::Unary {
                op: ir::UnaryOperator::Negate,
                expr: values[0],
            },
            Each::Binary(op) => Expression::Binary {
                op,
                left: values[0],
                right: values[1],
            },
            Each::Math(fun) => Expression::Math {
                fun,
                arg: values[0],
                arg1: values.get(1).copied(),
                arg2: values.get(2).copied(),
                arg3: None,
            },
            Each::Choose(op) => {
                let condition = this.add(Expression::Binary {
                    op,
                    left: values[0],
                    right: values[1],
                });
                Expression::Select {
                    condition,
                    accept: values[2],
                    reject: values[3],
                }
            }
        })
    }

    /// The result of an operation on one component, if no instruction is needed for it.
    fn simplified(&self, op: Each, operands: &[Lane]) -> Option<Lane> {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let number = |index: usize| operands.get(index).and_then(|lane| lane.constant());
        let folded = match (op, number(0), number(1)) {
            (Each::Negate, Some(a), _) => -a,
            _ if !self.scalarize => return None,
            (Each::Binary(Add), Some(a), Some(b)) => a + b,
            (Each::Binary(Subtract), Some(a), Some(b)) => a - b,
            (Each::Binary(Multiply), Some(a), Some(b)) => a * b,
            (Each::Math(MathFunction::Saturate), Some(a), _) => a.clamp(0.0, 1.0),
            (Each::Binary(Multiply), Some(0.0), _) | (Each::Binary(Multiply), _, Some(0.0)) => 0.0,
            (Each::Binary(Add), Some(0.0), _) | (Each::Binary(Multiply), Some(1.0), _) => {
                return Some(operands[1]);
            }
            (Each::Binary(Add | Subtract), _, Some(0.0))
            | (Each::Binary(Multiply | Divide), _, Some(1.0)) => {
                return Some(operands[0]);
            }
            _ => return None,
        };
        folded.is_finite().then_some(Lane::number(folded))
    }

    /// Applies an operation to operands of equal length.
    pub(crate) fn each(&mut self, op: Each, operands: &[&[Lane]]) -> Lanes {
        let count = operands[0].len();
        let column = |index: usize| operands.iter().map(|lanes| lanes[index]).collect::<Lanes>();
        if self.scalarize
            || count == 1
            || operands
                .iter()
                .all(|lanes| lanes.iter().all(|lane| lane.constant().is_some()))
        {
            return (0..count)
                .map(|index| self.one(op, &column(index)))
                .collect();
        }
        let result = self.operation(op, operands);
        (0..count as u8)
            .map(|index| Lane::Of(result, count as u8, index))
            .collect()
    }

    /// Applies an operation to single components.
    pub fn one(&mut self, op: Each, operands: &[Lane]) -> Lane {
        self.simplified(op, operands).unwrap_or_else(|| {
            let mut operands = Lanes::from(operands);
            if operands.iter().all(|lane| lane.constant().is_some()) {
                operands[0] = self.opaque(operands[0]);
            }
            Lane::Scalar(
                self.operation(
                    op,
                    &operands
                        .iter()
                        .map(std::slice::from_ref)
                        .collect::<SmallVec<[_; 4]>>(),
                ),
            )
        })
    }

    pub fn binary(&mut self, op: BinaryOperator, left: Lane, right: Lane) -> Lane {
        self.one(Each::Binary(op), &[left, right])
    }

    pub fn math(&mut self, function: MathFunction, operands: &[Lane]) -> Lane {
        self.one(Each::Math(function), operands)
    }

    pub fn dot(&mut self, left: &[Lane], right: &[Lane]) -> Lane {
        if self.scalarize
            || left
                .iter()
                .chain(right)
                .all(|lane| lane.constant().is_some())
        {
            let products = self.each(Each::Binary(BinaryOperator::Multiply), &[left, right]);
            return products
                .into_iter()
                .reduce(|sum, product| self.binary(BinaryOperator::Add, sum, product))
                .unwrap_or(Lane::ZERO);
        }
        Lane::Scalar(self.operation(Each::Math(MathFunction::Dot), &[left, right]))
    }

    /// Samples a texture. `extra` is the reference depth of a shadow target, else a bias.
    pub(crate) fn sample(
        &mut self,
        [image, sampler]: [Expr; 2],
        kind: TextureKind,
        coordinates: &[Lane],
        extra: Option<Lane>,
    ) -> Vector {
        let (coordinate, extra) = (
            self.gather(coordinates),
            extra.map(|lane| self.gather(&[lane])),
        );
        let depth_ref = extra.filter(|_| kind.is_shadow);
        let level = extra
            .filter(|_| !kind.is_shadow)
            .map_or(ir::SampleLevel::Auto, ir::SampleLevel::Bias);
        let sample = self.shared(Key::Sample(image, coordinate, extra), |_| {
            Expression::ImageSample {
                image,
                sampler,
                gather: None,
                coordinate,
                array_index: None,
                offset: None,
                level,
                depth_ref,
                clamp_to_edge: false,
            }
        });
        if kind.is_shadow {
            [
                Lane::Scalar(sample),
                Lane::Scalar(sample),
                Lane::Scalar(sample),
                Lane::ONE,
            ]
        } else {
            Lane::split(sample)
        }
    }

    pub fn convert(&mut self, expr: Expr, kind: ir::ScalarKind) -> Expr {
        self.add(Expression::As {
            expr,
            kind,
            convert: Some(4),
        })
    }

    /// Discards the fragment if any of the components is below zero.
    pub fn discard_below_zero(&mut self, lanes: &[Lane]) {
        let zero = self.gather(&[Lane::ZERO]);
        let mut condition = None;
        for &lane in lanes
            .iter()
            .filter(|lane| lane.constant().is_none_or(|number| number < 0.0))
        {
            let left = self.gather(&[lane]);
            let below = self.add(Expression::Binary {
                op: BinaryOperator::Less,
                left,
                right: zero,
            });
            condition = Some(condition.map_or(below, |left| {
                self.add(Expression::Binary {
                    op: BinaryOperator::LogicalOr,
                    left,
                    right: below,
                })
            }));
        }
        if let Some(condition) = condition {
            self.statement(Statement::If {
                condition,
                accept: ir::Block::from_vec(vec![Statement::Kill]),
                reject: ir::Block::new(),
            });
        }
    }

    /// Ends the function by returning `outputs`, and adds it to the module as an entry point.
    pub fn finish_entry_point(
        &mut self,
        stage: super::ShaderStage,
        outputs: Vec<(String, ir::Binding, &[Lane])>,
    ) {
        let (mut members, mut components) = (Vec::new(), Vec::new());
        for (name, binding, lanes) in outputs {
            members.push(ir::StructMember {
                name: Some(name),
                ty: self.floats(lanes.len()),
                binding: Some(binding),
                offset: 16 * members.len() as u32,
            });
            components.push(self.gather(lanes));
        }
        let (name, naga_stage) = match stage {
            super::ShaderStage::Vertex => ("VertexOutput", ir::ShaderStage::Vertex),
            super::ShaderStage::Fragment => ("FragmentOutput", ir::ShaderStage::Fragment),
        };
        let span = 16 * members.len() as u32;
        let ty = self.ty(Some(name.to_owned()), TypeInner::Struct { members, span });
        let value = Some(self.add(Expression::Compose { ty, components }));
        self.statement(Statement::Return { value });
        let mut function = std::mem::take(&mut self.body).function;
        function.result = Some(ir::FunctionResult { ty, binding: None });
        self.longest_chain = self
            .longest_chain
            .max(super::chains::break_up(&mut function));
        self.module.entry_points.push(ir::EntryPoint {
            name: format!("{stage}_main"),
            stage: naga_stage,
            early_depth_test: None,
            workgroup_size: [0; 3],
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
    }
}

/// The binding of a value that is passed at a numbered location.
pub(crate) fn location(location: u32, interpolation: ir::Interpolation) -> ir::Binding {
    let sampling = (interpolation != ir::Interpolation::Flat).then_some(ir::Sampling::Center);
    ir::Binding::Location {
        location,
        interpolation: Some(interpolation),
        sampling,
        blend_src: None,
        per_primitive: false,
    }
}
