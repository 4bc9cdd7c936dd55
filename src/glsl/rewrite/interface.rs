//! The variables through which a shader meets the engine and the other shader.

use glsl_lang::ast::{
    self, InterpolationQualifierData, StorageQualifierData, TypeQualifierSpecData,
};

use super::Rewriter;
use super::declarations::Declarator;
use super::scope::{Access, Variable};
use crate::diagnostic::{Place, Span};
use crate::glsl::builtins::safe_name;
use crate::glsl::constant;
use crate::glsl::failure::{Checked, error, error_with_hint, unsupported};
use crate::glsl::types::{SamplerKind, Type};
use crate::shader::ShaderStage;

/// The first version in which a global can be `in` or `out`.
const FIRST_WITH_IN_AND_OUT: u16 = 130;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::glsl) enum Storage {
    Uniform,
    Input,
    Output,
}

impl Storage {
    fn access(self) -> Access {
        match self {
            Self::Uniform => Access::Uniform,
            Self::Input => Access::Input,
            Self::Output => Access::Writable,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::glsl) enum Interpolation {
    #[default]
    Smooth,
    Flat,
    NoPerspective,
}

/// A uniform, an input or an output that holds numbers.
pub(in crate::glsl) struct Interface {
    pub storage: Storage,
    /// What it is matched by. The member of a block of inputs or outputs has the block's name too.
    pub name: String,
    /// The global that is it, or holds it, as the author names it.
    pub global: String,
    /// The expression that naga is given for it.
    pub written: String,
    pub ty: Type,
    pub interpolation: Interpolation,
    pub location: Option<i32>,
    pub has_initializer: bool,
    pub span: Span,
}

/// A uniform that is a sampler.
pub(in crate::glsl) struct Sampler {
    pub name: String,
    /// The name that naga is given for its texture.
    pub written: String,
    pub kind: SamplerKind,
    pub span: Span,
}

/// Those that change a picture. Precision and invariance do not, and nothing is multisampled.
#[derive(Default)]
pub(super) struct Qualifiers {
    pub storage: Option<StorageQualifierData>,
    interpolation: Option<Interpolation>,
    location: Option<i32>,
    has_layout: bool,
}

impl Rewriter<'_> {
    pub(super) fn qualifiers(&self, written: Option<&ast::TypeQualifier>) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        for qualifier in written.iter().flat_map(|written| &written.qualifiers) {
            match &qualifier.content {
                TypeQualifierSpecData::Storage(storage)
                    if **storage != StorageQualifierData::Centroid =>
                {
                    qualifiers.storage.get_or_insert(storage.content.clone());
                }
                TypeQualifierSpecData::Interpolation(interpolation) => {
                    qualifiers.interpolation = Some(match interpolation.content {
                        InterpolationQualifierData::Smooth => Interpolation::Smooth,
                        InterpolationQualifierData::Flat => Interpolation::Flat,
                        InterpolationQualifierData::NoPerspective => Interpolation::NoPerspective,
                    });
                }
                TypeQualifierSpecData::Layout(layout) => {
                    qualifiers.has_layout = true;
                    qualifiers.location = layout.ids.iter().find_map(|id| self.location(id));
                }
                _ => {}
            }
        }
        qualifiers
    }

    fn location(&self, id: &ast::LayoutQualifierSpec) -> Option<i32> {
        match &id.content {
            ast::LayoutQualifierSpecData::Identifier(name, Some(value)) if name.0 == "location" => {
                constant::evaluate(value, &self.scopes)
            }
            _ => None,
        }
    }

    /// `None` for a global that stays within the shader.
    pub(super) fn storage(
        &self,
        qualifiers: &Qualifiers,
        place: Place,
    ) -> Checked<Option<Storage>> {
        use StorageQualifierData::{Attribute, Const, In, Out, Uniform, Varying};
        let is_vertex = self.unit.stage == ShaderStage::Vertex;
        match qualifiers.storage {
            None | Some(Const) => Ok(None),
            Some(Uniform) => Ok(Some(Storage::Uniform)),
            Some(In | Out) if self.version < FIRST_WITH_IN_AND_OUT => {
                let message =
                    format!("`in` and `out` need `#version {FIRST_WITH_IN_AND_OUT}` or later");
                Err(error_with_hint(
                    place,
                    message,
                    "start the shader with `#version 330`",
                ))
            }
            Some(Out) => Ok(Some(Storage::Output)),
            Some(Varying) if is_vertex => Ok(Some(Storage::Output)),
            Some(Attribute) if is_vertex => Ok(Some(Storage::Input)),
            Some(In | Varying) => Ok(Some(Storage::Input)),
            Some(_) => {
                let stage = self.unit.stage;
                Err(error(
                    place,
                    format!("a global of a {stage} shader cannot have this qualifier"),
                ))
            }
        }
    }

    pub(super) fn interface_variable(
        &mut self,
        declarator: &Declarator<'_>,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
    ) -> Checked<()> {
        let name = declarator.name.as_str();
        let place = self.parsed.place(declarator.name);
        if name == "gl_FragCoord" && qualifiers.has_layout {
            return Err(unsupported(place, "a layout of `gl_FragCoord`"));
        }
        if name.starts_with("gl_") {
            return Ok(());
        }
        if storage == Storage::Uniform && !ty.is_value() {
            return self.opaque_uniform(declarator.name, ty);
        }
        Self::require_value(&ty, place.clone())?;
        if storage != Storage::Uniform && declarator.initializer.is_some() {
            return Err(error(
                place,
                "an input or an output cannot have a first value",
            ));
        }
        self.unit.interface.push(Interface {
            storage,
            name: name.to_owned(),
            global: name.to_owned(),
            written: safe_name(name),
            ty: ty.clone(),
            interpolation: qualifiers.interpolation.unwrap_or_default(),
            location: qualifiers.location,
            has_initializer: declarator.initializer.is_some(),
            span: place.span,
        });
        self.global_variable(declarator, ty, storage.access())
    }

    /// One of a type that idmtr cannot bind does no harm until it is used.
    fn opaque_uniform(&mut self, name: &ast::Identifier, ty: Type) -> Checked<()> {
        let written = format!("idmtr_texture{}", self.unit.samplers.len());
        if let Type::Sampler(kind) = ty {
            self.unit.samplers.push(Sampler {
                name: name.as_str().to_owned(),
                written: written.clone(),
                kind,
                span: self.parsed.span(name),
            });
        }
        let access = Access::Uniform;
        self.declare(
            name,
            Variable {
                written,
                ty,
                access,
            },
        )
    }

    /// A block with a name of its own becomes a struct, and the members of any other globals.
    pub(super) fn block(&mut self, block: &ast::Block) -> Checked<()> {
        let place = self.parsed.place(&block.name);
        let qualifiers = self.qualifiers(Some(&block.qualifier));
        let Some(storage) = self.storage(&qualifiers, place.clone())? else {
            return Err(error(
                place,
                "expected `uniform`, `in` or `out` before a block",
            ));
        };
        let first = self.unit.interface.len();
        if let Some(instance) = &block.identifier {
            self.named_block(block, instance, storage)?;
        } else {
            for field in &block.fields {
                let qualifiers = self.qualifiers(field.qualifier.as_ref());
                let element = self.element_type(&field.ty)?;
                for identifier in &field.identifiers {
                    let ty = self.declared_type(&element, &field.ty, &identifier.into())?;
                    self.interface_variable(&identifier.into(), ty, storage, &qualifiers)?;
                }
            }
        }
        for member in &mut self.unit.interface[first..] {
            if storage != Storage::Uniform {
                member.name = format!("{}.{}", block.name.as_str(), member.name);
            }
            if let Some(interpolation) = qualifiers.interpolation {
                member.interpolation = interpolation;
            }
        }
        Ok(())
    }

    fn named_block(
        &mut self,
        block: &ast::Block,
        instance: &ast::ArrayedIdentifier,
        storage: Storage,
    ) -> Checked<()> {
        let place = self.parsed.place(instance);
        if instance.array_spec.is_some() {
            return Err(unsupported(place, "an array of blocks"));
        }
        let global = instance.ident.as_str();
        let mut members = Vec::new();
        for field in &block.fields {
            let qualifiers = self.qualifiers(field.qualifier.as_ref());
            let of_field = self.members(std::slice::from_ref(field))?;
            for (identifier, member) in field.identifiers.iter().zip(of_field) {
                self.unit.interface.push(Interface {
                    storage,
                    name: identifier.ident.as_str().to_owned(),
                    global: global.to_owned(),
                    written: format!("{}.{}", safe_name(global), member.name),
                    ty: member.ty.clone(),
                    interpolation: qualifiers.interpolation.unwrap_or_default(),
                    location: None,
                    has_initializer: false,
                    span: self.parsed.span(identifier),
                });
                members.push(member);
            }
        }
        let ty = self.define_struct(
            &format!("{}Block", block.name.as_str()),
            members,
            place.clone(),
        )?;
        Self::require_value(&ty, place)?;
        self.global_variable(&instance.into(), ty, storage.access())
    }
}
