//! What a built shader takes in and gives out: uniforms, textures, arguments and results.

use naga::ir::{self, BinaryOperator, Expression, Statement, TypeInner};
use naga::{Handle, Span};

use super::{Builder, Expr, Key, Lane, Lanes, Vector, chains};
use crate::shader::{ShaderStage, TEXTURE_GROUP, UNIFORM_GROUP, VECTOR_BYTES};

/// What sort of texture a shader declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind {
    pub dimension: ir::ImageDimension,
    /// Whether sampling compares a depth.
    pub is_shadow: bool,
}

/// A texture and its sampler, as a module declares them.
#[derive(Clone, Copy)]
pub(crate) struct TextureVariables {
    image: Handle<ir::GlobalVariable>,
    sampler: Handle<ir::GlobalVariable>,
}

/// The same, as a function uses them.
#[derive(Clone, Copy)]
pub(crate) struct SampledTexture {
    pub image: Expr,
    sampler: Expr,
}

/// One of the values that an entry point returns.
pub(crate) struct EntryOutput {
    pub name: String,
    pub binding: ir::Binding,
    pub lanes: Lanes,
}

/// The binding of a value that is passed at a numbered location.
pub(crate) fn location(location: u32, interpolation: ir::Interpolation) -> ir::Binding {
    ir::Binding::Location {
        location,
        interpolation: Some(interpolation),
        sampling: (interpolation != ir::Interpolation::Flat).then_some(ir::Sampling::Center),
        blend_src: None,
        per_primitive: false,
    }
}

impl Builder {
    fn declare(
        &mut self,
        name: String,
        space: ir::AddressSpace,
        binding: ir::ResourceBinding,
        ty: Handle<ir::Type>,
    ) -> Handle<ir::GlobalVariable> {
        let variable = ir::GlobalVariable {
            name: Some(name),
            space,
            binding: Some(binding),
            ty,
            init: None,
            memory_decorations: ir::MemoryDecorations::empty(),
        };
        self.module
            .global_variables
            .append(variable, Span::UNDEFINED)
    }

    pub fn declare_uniforms(
        &mut self,
        name: String,
        binding: u32,
        ty: Handle<ir::Type>,
    ) -> Handle<ir::GlobalVariable> {
        let binding = ir::ResourceBinding {
            group: UNIFORM_GROUP,
            binding,
        };
        self.declare(name, ir::AddressSpace::Uniform, binding, ty)
    }

    /// Declares the texture with this number, and its sampler.
    pub fn declare_texture(
        &mut self,
        name: String,
        sampler_name: String,
        kind: TextureKind,
        number: u32,
    ) -> TextureVariables {
        let class = if kind.is_shadow {
            ir::ImageClass::Depth { multi: false }
        } else {
            ir::ImageClass::Sampled {
                kind: ir::ScalarKind::Float,
                multi: false,
            }
        };
        let image_type = TypeInner::Image {
            dim: kind.dimension,
            arrayed: false,
            class,
        };
        let image_type = self.ty(None, image_type);
        let sampler_type = self.ty(
            None,
            TypeInner::Sampler {
                comparison: kind.is_shadow,
            },
        );
        let at = |binding| ir::ResourceBinding {
            group: TEXTURE_GROUP,
            binding,
        };
        TextureVariables {
            image: self.declare(name, ir::AddressSpace::Handle, at(2 * number), image_type),
            sampler: self.declare(
                sampler_name,
                ir::AddressSpace::Handle,
                at(2 * number + 1),
                sampler_type,
            ),
        }
    }

    pub fn texture(&mut self, variables: TextureVariables) -> SampledTexture {
        SampledTexture {
            image: self.global(variables.image),
            sampler: self.global(variables.sampler),
        }
    }

    /// Samples a texture. `extra` is the reference depth of a shadow texture, and else a bias.
    pub fn sample(
        &mut self,
        texture: SampledTexture,
        kind: TextureKind,
        coordinates: &[Lane],
        extra: Option<Lane>,
    ) -> Vector {
        let SampledTexture { image, sampler } = texture;
        let coordinate = self.gather(coordinates);
        let extra = extra.map(|lane| self.gather(&[lane]));
        let (depth_ref, bias) = if kind.is_shadow {
            (extra, None)
        } else {
            (None, extra)
        };
        let sample = self.shared(
            Key::Sample {
                image,
                coordinate,
                extra,
            },
            |_| Expression::ImageSample {
                image,
                sampler,
                gather: None,
                coordinate,
                array_index: None,
                offset: None,
                level: bias.map_or(ir::SampleLevel::Auto, ir::SampleLevel::Bias),
                depth_ref,
                clamp_to_edge: false,
            },
        );
        if kind.is_shadow {
            let grey = Lane::Scalar(sample);
            [grey, grey, grey, Lane::ONE]
        } else {
            Lane::split(sample)
        }
    }

    pub fn argument(&mut self, name: String, ty: Handle<ir::Type>, binding: ir::Binding) -> Expr {
        let arguments = &mut self.body.function.arguments;
        let index = arguments.len() as u32;
        arguments.push(ir::FunctionArgument {
            name: Some(name),
            ty,
            binding: Some(binding),
        });
        self.append(Expression::FunctionArgument(index))
    }

    /// Discards the fragment if any of the components is below zero.
    pub fn discard_below_zero(&mut self, lanes: &[Lane]) {
        let zero = self.gather(&[Lane::ZERO]);
        let mut any_is_below = None;
        for &lane in lanes {
            if lane.constant().is_some_and(|number| number >= 0.0) {
                continue;
            }
            let value = self.gather(&[lane]);
            let mut condition = self.append(Expression::Binary {
                op: BinaryOperator::Less,
                left: value,
                right: zero,
            });
            if let Some(earlier) = any_is_below {
                condition = self.append(Expression::Binary {
                    op: BinaryOperator::LogicalOr,
                    left: earlier,
                    right: condition,
                });
            }
            any_is_below = Some(condition);
        }
        if let Some(condition) = any_is_below {
            self.statement(Statement::If {
                condition,
                accept: ir::Block::from_vec(vec![Statement::Kill]),
                reject: ir::Block::new(),
            });
        }
    }

    /// Ends the function by returning `outputs`, and adds it to the module as an entry point.
    pub fn finish_entry_point(&mut self, stage: ShaderStage, outputs: Vec<EntryOutput>) {
        let result = (!outputs.is_empty()).then(|| self.return_outputs(stage, outputs));
        let mut function = std::mem::take(&mut self.body).function;
        function.result = result;
        self.longest_chain = self.longest_chain.max(chains::break_up(&mut function));
        self.module.entry_points.push(ir::EntryPoint {
            name: stage.entry_point(),
            stage: stage.to_naga(),
            early_depth_test: None,
            workgroup_size: [0; 3],
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
    }

    fn return_outputs(
        &mut self,
        stage: ShaderStage,
        outputs: Vec<EntryOutput>,
    ) -> ir::FunctionResult {
        let mut members = Vec::new();
        let mut components = Vec::new();
        for output in outputs {
            members.push(ir::StructMember {
                name: Some(output.name),
                ty: self.floats(output.lanes.len()),
                binding: Some(output.binding),
                offset: (VECTOR_BYTES * members.len()) as u32,
            });
            components.push(self.gather(&output.lanes));
        }
        let name = match stage {
            ShaderStage::Vertex => "VertexOutput",
            ShaderStage::Fragment => "FragmentOutput",
        };
        let span = (VECTOR_BYTES * members.len()) as u32;
        let ty = self.ty(Some(name.to_owned()), TypeInner::Struct { members, span });
        let value = Some(self.append(Expression::Compose { ty, components }));
        self.statement(Statement::Return { value });
        ir::FunctionResult { ty, binding: None }
    }
}
