//! Functions, which naga needs in an order in which each follows those that it calls.

use glsl_lang::ast::{self, FunctionParameterDeclarationData as Parameter, StorageQualifierData};

use super::Rewriter;
use super::declarations::Declarator;
use super::scope::{Access, Variable};
use crate::diagnostic::Span;
use crate::glsl::builtins::safe_name;
use crate::glsl::failure::{Checked, error, over_limit};
use crate::glsl::text::Text;
use crate::glsl::types::Type;
use crate::limits;

/// A call of one of the shader's own functions.
pub(super) struct Call {
    pub name: String,
    pub span: Span,
}

pub(super) struct Function {
    name: String,
    calls: Vec<Call>,
    text: Text,
}

/// How far a function is on its way into the text.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Untouched,
    /// Those that it calls are being added.
    Waiting,
    Added,
}

fn ends_in_return(body: &ast::CompoundStatement) -> bool {
    let last = body.statement_list.last().map(|last| &last.content);
    let Some(ast::StatementData::Jump(jump)) = last else {
        return false;
    };
    matches!(**jump, ast::JumpStatementData::Return(_))
}

impl Rewriter<'_> {
    pub(super) fn prototype(&mut self, prototype: &ast::FunctionPrototype) {
        let name = prototype.name.as_str().to_owned();
        self.declared_functions.insert(name.clone());
        self.prototypes.entry(name).or_insert(self.functions.len());
    }

    /// `None` for the `void` of a function that has none. A sampler becomes two parameters.
    fn parameter(
        &mut self,
        parameter: &ast::FunctionParameterDeclaration,
        index: usize,
    ) -> Checked<Option<Text>> {
        let (qualifier, specifier, identifier) = match &parameter.content {
            Parameter::Named(qualifier, named) => (qualifier, &named.ty, Some(&named.ident)),
            Parameter::Unnamed(qualifier, specifier) => (qualifier, specifier, None),
        };
        let element = self.element_type(specifier)?;
        let ty = match identifier {
            Some(identifier) => {
                self.declared_type(&element, specifier, &Declarator::from(identifier))?
            }
            None if element == Type::Void => return Ok(None),
            None => self.array_of(element, specifier.array_specifier.as_ref(), None)?,
        };
        let written = match identifier {
            Some(identifier) => safe_name(identifier.ident.as_str()),
            None => format!("idmtr_unnamed{index}"),
        };
        let storage = self.qualifiers(qualifier.as_ref()).storage;
        let text = if let Type::Sampler(kind) = ty {
            format!(
                "{} {written}, sampler {written}_sampler",
                kind.texture_name()
            )
        } else {
            Self::require_value(&ty, self.parsed.place(parameter))?;
            match storage {
                Some(StorageQualifierData::Out) => format!("out {ty} {written}"),
                Some(StorageQualifierData::InOut) => format!("inout {ty} {written}"),
                _ => format!("{ty} {written}"),
            }
        };
        if let Some(identifier) = identifier {
            let access = match storage {
                Some(StorageQualifierData::Const) => Access::Constant(None),
                _ => Access::Writable,
            };
            self.declare(
                &identifier.ident,
                Variable {
                    written,
                    ty,
                    access,
                },
            )?;
        }
        Ok(Some(text.into()))
    }

    pub(super) fn function(&mut self, definition: &ast::FunctionDefinition) -> Checked<()> {
        let prototype = &definition.prototype;
        let name = prototype.name.as_str();
        let place = self.parsed.place(&prototype.name);
        if self.functions.len() == limits::GLSL_FUNCTIONS {
            return Err(over_limit(place, limits::GLSL_FUNCTIONS, "functions"));
        }
        let element = self.element_type(&prototype.ty.ty)?;
        let result = self.array_of(element, prototype.ty.ty.array_specifier.as_ref(), None)?;
        if result != Type::Void {
            Self::require_value(&result, place.clone())?;
        }
        self.declared_functions.insert(name.to_owned());

        self.scopes.enter();
        let mut parameters = Vec::new();
        for (index, parameter) in prototype.parameters.iter().enumerate() {
            parameters.extend(self.parameter(parameter, index)?);
        }
        if name == "main" {
            if result != Type::Void || !parameters.is_empty() {
                return Err(error(place, "expected `void main()`"));
            }
            self.unit.has_main = true;
        }
        self.calls.clear();
        self.result = result.clone();
        let returns_before = self.returns;
        let mut body = self.statements(&definition.statement.statement_list)?;
        self.scopes.leave();

        if result != Type::Void && self.returns == returns_before {
            return Err(error(place, format!("`{name}` must return a `{result}`")));
        }
        // A driver lets a path run off the end, with a result that is undefined.
        if result != Type::Void && !ends_in_return(&definition.statement) {
            body.push(format!(
                "{result} idmtr_undefined; return idmtr_undefined;\n"
            ));
        }
        let head = Text::from(format!("{result} {}", safe_name(name))).then_list(parameters);
        self.functions.push(Function {
            name: name.to_owned(),
            calls: std::mem::take(&mut self.calls),
            text: head
                .then(" {\n")
                .then(body)
                .then("}\n")
                .written_for(place.span),
        });
        Ok(())
    }

    /// The functions that a call may be of. Which overload it is, is not known here.
    fn callees(&self, call: &Call, caller: usize) -> Vec<usize> {
        let has_prototype = self
            .prototypes
            .get(&call.name)
            .is_some_and(|&at| at <= caller);
        let in_sight = if has_prototype {
            self.functions.len()
        } else {
            caller + 1
        };
        (0..in_sight)
            .filter(|&callee| self.functions[callee].name == call.name)
            .collect()
    }

    /// Adds a function after those that it may call.
    fn add_in_order(
        &self,
        index: usize,
        progress: &mut [Progress],
        text: &mut Text,
    ) -> Checked<()> {
        if progress[index] != Progress::Untouched {
            return Ok(());
        }
        progress[index] = Progress::Waiting;
        for call in &self.functions[index].calls {
            let refuse = |reason| {
                error(
                    self.unit.source.at(call.span),
                    format!("`{}` {reason}", call.name),
                )
            };
            let callees = self.callees(call, index);
            match callees[..] {
                [] => return Err(refuse("is declared, but never defined")),
                [only] if progress[only] == Progress::Waiting => {
                    return Err(refuse("calls itself, which GLSL does not allow"));
                }
                _ => {}
            }
            for callee in callees {
                self.add_in_order(callee, progress, text)?;
            }
        }
        progress[index] = Progress::Added;
        text.push(self.functions[index].text.clone());
        Ok(())
    }

    pub(super) fn functions_in_order(&self) -> Checked<Text> {
        let mut text = Text::default();
        let mut progress = vec![Progress::Untouched; self.functions.len()];
        for index in 0..self.functions.len() {
            self.add_in_order(index, &mut progress, &mut text)?;
        }
        Ok(text)
    }
}
