//! Types, and the variables that stay within a shader.

use std::rc::Rc;

use glsl_lang::ast::{self, DeclarationData, InitializerData, StorageQualifierData};
use glsl_lang::transpiler::glsl::{FormattingState, show_type_specifier_non_array};

use super::Rewriter;
use super::interface::Qualifiers;
use super::scope::{Access, Meaning, Variable};
use crate::diagnostic::Place;
use crate::glsl::builtins::safe_name;
use crate::glsl::constant;
use crate::glsl::failure::{Checked, cannot_find, error, over_limit, unsupported};
use crate::glsl::text::Text;
use crate::glsl::types::{Member, Scalar, Struct, Type};
use crate::limits;

/// One of the variables of a declaration.
pub(super) struct Declarator<'a> {
    pub name: &'a ast::Identifier,
    pub array: Option<&'a ast::ArraySpecifier>,
    pub initializer: Option<&'a ast::Initializer>,
}

impl<'a> From<&'a ast::ArrayedIdentifier> for Declarator<'a> {
    fn from(identifier: &'a ast::ArrayedIdentifier) -> Self {
        Self {
            name: &identifier.ident,
            array: identifier.array_spec.as_ref(),
            initializer: None,
        }
    }
}

fn declarators(list: &ast::InitDeclaratorList) -> impl Iterator<Item = Declarator<'_>> {
    let head = list.head.name.as_ref().map(|name| Declarator {
        name,
        array: list.head.array_specifier.as_ref(),
        initializer: list.head.initializer.as_ref(),
    });
    let tail = list.tail.iter().map(|next| Declarator {
        initializer: next.initializer.as_ref(),
        ..Declarator::from(&next.ident)
    });
    head.into_iter().chain(tail)
}

fn within_limits(ty: Type, place: Place) -> Checked<Type> {
    if ty.components() > limits::GLSL_COMPONENTS {
        return Err(over_limit(
            place,
            limits::GLSL_COMPONENTS,
            "numbers in one variable",
        ));
    }
    if ty.depth() > limits::GLSL_NESTING {
        return Err(over_limit(
            place,
            limits::GLSL_NESTING,
            "structs within structs",
        ));
    }
    Ok(ty)
}

impl Rewriter<'_> {
    pub(super) fn declare(&mut self, name: &ast::Identifier, variable: Variable) -> Checked<()> {
        if self
            .scopes
            .declare(name.as_str(), Meaning::Variable(variable))
        {
            return Ok(());
        }
        let message = format!("`{}` is already declared", name.as_str());
        Err(error(self.parsed.place(name), message))
    }

    /// The type that a specifier names, without its array. A struct that it defines is declared.
    pub(super) fn element_type(&mut self, specifier: &ast::TypeSpecifier) -> Checked<Type> {
        match &specifier.ty.content {
            ast::TypeSpecifierNonArrayData::Struct(definition) => {
                self.descend(definition)?;
                let name = definition.name.as_ref().map(|name| name.as_str());
                let members = self.members(&definition.fields)?;
                let ty = self.define_struct(
                    name.unwrap_or("Unnamed"),
                    members,
                    self.parsed.place(definition),
                )?;
                if let Some(name) = name {
                    self.scopes.declare(name, Meaning::Struct(ty.clone()));
                }
                self.depth -= 1;
                Ok(ty)
            }
            ast::TypeSpecifierNonArrayData::TypeName(name) => match self.scopes.find(name.as_str())
            {
                Some(Meaning::Struct(ty)) => Ok(ty.clone()),
                _ => Err(cannot_find(
                    self.parsed.place(specifier),
                    "type",
                    name.as_str(),
                    [],
                )),
            },
            _ => {
                let mut name = String::new();
                // Writing to a string cannot fail.
                let _ = show_type_specifier_non_array(
                    &mut name,
                    &specifier.ty,
                    &mut FormattingState::default(),
                );
                Ok(Type::named(&name).unwrap_or(Type::Unsupported(name)))
            }
        }
    }

    pub(super) fn members(&mut self, fields: &[ast::StructFieldSpecifier]) -> Checked<Vec<Member>> {
        let mut members = Vec::new();
        for field in fields {
            let element = self.element_type(&field.ty)?;
            for identifier in &field.identifiers {
                members.push(Member {
                    name: safe_name(identifier.ident.as_str()),
                    ty: self.declared_type(&element, &field.ty, &identifier.into())?,
                });
            }
        }
        Ok(members)
    }

    /// Adds a struct to the shader's globals, wherever it is defined.
    pub(super) fn define_struct(
        &mut self,
        name: &str,
        members: Vec<Member>,
        place: Place,
    ) -> Checked<Type> {
        if members.is_empty() {
            return Err(error(place, "a struct needs at least one member"));
        }
        if let Some(member) = members.iter().find(|member| !member.ty.is_value()) {
            return Ok(Type::Unsupported(format!("struct {{ {} }}", member.ty)));
        }
        let mut name = safe_name(name);
        if !self.struct_names.insert(name.clone()) {
            name = format!("{name}_{}", place.span.start);
        }
        let mut text = format!("struct {name} {{ ");
        for Member { name, ty } in &members {
            text.push_str(&format!("{ty} {name}; "));
        }
        self.unit
            .text
            .push(Text::from(text + "};\n").written_for(place.span));
        let types = || members.iter().map(|member| &member.ty);
        let definition = Struct {
            name,
            components: types().map(Type::components).sum(),
            depth: types().map(Type::depth).max().unwrap_or_default() + 1,
            members,
        };
        within_limits(Type::Struct(Rc::new(definition)), place)
    }

    /// `implied` is the length that `[]` stands for.
    pub(super) fn array_of(
        &self,
        element: Type,
        array: Option<&ast::ArraySpecifier>,
        implied: Option<usize>,
    ) -> Checked<Type> {
        let Some(array) = array else {
            return Ok(element);
        };
        let place = self.parsed.place(array);
        let ([dimension], false) = (&array.dimensions[..], matches!(element, Type::Array(..)))
        else {
            return Err(unsupported(place, "an array of arrays"));
        };
        let length = match &dimension.content {
            ast::ArraySpecifierDimensionData::Unsized => implied,
            ast::ArraySpecifierDimensionData::ExplicitlySized(size) => {
                let size = constant::evaluate(size, &self.scopes);
                size.map(|size| size.try_into().unwrap_or_default())
            }
        };
        match length {
            None => Err(unsupported(
                place,
                "an array whose size is not an integer constant",
            )),
            Some(0) => Err(error(place, "an array needs at least one element")),
            Some(length) if !element.is_value() => {
                Ok(Type::Unsupported(format!("{element}[{length}]")))
            }
            Some(length) => within_limits(Type::Array(Rc::new(element), length), place),
        }
    }

    fn implied_length(&self, initializer: &ast::Initializer) -> Option<usize> {
        match &initializer.content {
            InitializerData::List(items) => Some(items.len()),
            InitializerData::Simple(value) => match &value.content {
                ast::ExprData::FunCall(_, arguments) => Some(arguments.len()),
                ast::ExprData::Variable(name) => match self.scopes.variable(name.as_str())?.ty {
                    Type::Array(_, length) => Some(length),
                    _ => None,
                },
                _ => None,
            },
        }
    }

    /// The brackets of an array may follow the type or the name.
    pub(super) fn declared_type(
        &self,
        element: &Type,
        specifier: &ast::TypeSpecifier,
        declarator: &Declarator<'_>,
    ) -> Checked<Type> {
        let implied = declarator
            .initializer
            .and_then(|it| self.implied_length(it));
        let ty = self.array_of(element.clone(), specifier.array_specifier.as_ref(), implied)?;
        self.array_of(ty, declarator.array, implied)
    }

    /// Fails unless a variable can hold the type.
    pub(super) fn require_value(ty: &Type, place: Place) -> Checked<()> {
        match ty {
            Type::Unsupported(name) => Err(unsupported(place, &format!("a use of `{name}`"))),
            Type::Void => Err(error(place, "a variable cannot be `void`")),
            Type::Sampler(_) => Err(error(
                place,
                "a sampler can only be a uniform, or be passed to a function",
            )),
            _ => Ok(()),
        }
    }

    /// A list in braces is written as a constructor.
    pub(super) fn initializer(
        &mut self,
        initializer: &ast::Initializer,
        ty: &Type,
    ) -> Checked<Text> {
        let items = match &initializer.content {
            InitializerData::Simple(value) => return self.expression(value),
            InitializerData::List(items) => items,
        };
        self.nested(initializer, |this| {
            let mut texts = Vec::new();
            for (index, item) in items.iter().enumerate() {
                let item_type = match ty {
                    Type::Array(element, _) => element,
                    Type::Struct(definition) => {
                        definition.members.get(index).map_or(ty, |it| &it.ty)
                    }
                    &Type::Matrix { rows, .. } => &Type::Vector(Scalar::Float, rows),
                    _ => ty,
                };
                texts.push(this.initializer(item, item_type)?);
            }
            Ok(Text::from(ty.to_string()).then_list(texts))
        })
    }

    fn access(
        &self,
        qualifiers: &Qualifiers,
        ty: &Type,
        declarator: &Declarator<'_>,
    ) -> Checked<Access> {
        if qualifiers.storage != Some(StorageQualifierData::Const) {
            return Ok(Access::Writable);
        }
        let Some(initializer) = declarator.initializer else {
            let message = format!("the constant `{}` needs a value", declarator.name.as_str());
            return Err(error(self.parsed.place(declarator.name), message));
        };
        Ok(Access::Constant(match (&initializer.content, ty) {
            (
                InitializerData::Simple(value),
                Type::Vector(Scalar::Int | Scalar::Uint | Scalar::Bool, 1),
            ) => constant::evaluate(value, &self.scopes),
            _ => None,
        }))
    }

    /// Declares a global. naga drops a first value that it cannot fold, so the entry point gives
    /// it.
    pub(super) fn global_variable(
        &mut self,
        declarator: &Declarator<'_>,
        ty: Type,
        access: Access,
    ) -> Checked<()> {
        let span = self.parsed.span(declarator.name);
        let written = safe_name(declarator.name.as_str());
        let mut declaration = Text::from(format!("{ty} {written}"));
        if let Some(initializer) = declarator.initializer {
            let value = Text::from(" = ").then(self.initializer(initializer, &ty)?);
            // The offset of `textureOffset` has to be a constant.
            if matches!(access, Access::Constant(_)) && is_literal_offset(initializer) {
                declaration = Text::from("const ").then(declaration).then(value);
            } else {
                let assignment = Text::from(&*written).then(value).then(";\n");
                let whole = span.to(self.parsed.span(initializer));
                self.unit.initializers.push(assignment.written_for(whole));
            }
        }
        self.unit
            .text
            .push(declaration.then(";\n").written_for(span));
        self.declare(
            declarator.name,
            Variable {
                written,
                ty,
                access,
            },
        )
    }

    pub(super) fn global(&mut self, declaration: &ast::Declaration) -> Checked<()> {
        let list = match &declaration.content {
            DeclarationData::InitDeclaratorList(list) => list,
            DeclarationData::Block(block) => return self.block(block),
            DeclarationData::FunctionPrototype(prototype) => {
                self.prototype(prototype);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let qualifiers = self.qualifiers(list.head.ty.qualifier.as_ref());
        let element = self.element_type(&list.head.ty.ty)?;
        for declarator in declarators(list) {
            // A shader may declare it again, with or without a size.
            if self.is_legacy && declarator.name.as_str() == "gl_TexCoord" {
                continue;
            }
            let ty = self.declared_type(&element, &list.head.ty.ty, &declarator)?;
            if let Some(storage) = self.storage(&qualifiers, self.parsed.place(&list.head.ty))? {
                self.interface_variable(&declarator, ty, storage, &qualifiers)?;
            } else {
                Self::require_value(&ty, self.parsed.place(declarator.name))?;
                let access = self.access(&qualifiers, &ty, &declarator)?;
                self.global_variable(&declarator, ty, access)?;
            }
        }
        Ok(())
    }

    /// Each variable gets a statement of its own, since naga lends one's brackets to the next.
    pub(super) fn local(&mut self, declaration: &ast::Declaration) -> Checked<Text> {
        let mut text = Text::default();
        let DeclarationData::InitDeclaratorList(list) = &declaration.content else {
            return Ok(text);
        };
        let qualifiers = self.qualifiers(list.head.ty.qualifier.as_ref());
        if !matches!(qualifiers.storage, None | Some(StorageQualifierData::Const)) {
            let message = "uniforms, inputs and outputs must be declared outside functions";
            return Err(error(self.parsed.place(&list.head.ty), message));
        }
        let element = self.element_type(&list.head.ty.ty)?;
        for declarator in declarators(list) {
            let ty = self.declared_type(&element, &list.head.ty.ty, &declarator)?;
            Self::require_value(&ty, self.parsed.place(declarator.name))?;
            let access = self.access(&qualifiers, &ty, &declarator)?;
            let written = safe_name(declarator.name.as_str());
            let mut span = self.parsed.span(declarator.name);
            let mut statement = Text::from(format!("{ty} {written}"));
            if let Some(initializer) = declarator.initializer {
                statement = statement
                    .then(" = ")
                    .then(self.initializer(initializer, &ty)?);
                span = span.to(self.parsed.span(initializer));
            }
            text.push(statement.then(";\n").written_for(span));
            self.declare(
                declarator.name,
                Variable {
                    written,
                    ty,
                    access,
                },
            )?;
        }
        Ok(text)
    }
}

/// Whether it is an `ivec2` of plain numbers.
fn is_literal_offset(initializer: &ast::Initializer) -> bool {
    if let InitializerData::Simple(value) = &initializer.content
        && let ast::ExprData::FunCall(callee, arguments) = &value.content
        && let ast::FunIdentifierData::TypeSpecifier(ty) = &callee.content
    {
        let is_number = |argument| constant::evaluate(argument, &constant::NoNames).is_some();
        return *ty.ty == ast::TypeSpecifierNonArrayData::IVec2 && arguments.iter().all(is_number);
    }
    false
}
