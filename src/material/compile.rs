//! From a declaration to its material: guides are expanded, and the body is parsed and lowered.

use std::cell::Cell;
use std::sync::Arc;

use super::lower::{lower, single_image};
use super::{ImageRef, Material, Wrap};
use crate::diagnostic::{Source, quote};
use crate::dialect::{DeclarationKind, Dialect};
use crate::expr::{Table, Value};
use crate::limits;
use crate::syntax::{
    Declaration, Declared, Tree, canonical_name, expand_guides, image_name_in, parse_material_into,
    uses_guides,
};

/// What a material's text can refer to.
pub(crate) trait Context {
    fn dialect(&self) -> Dialect;
    /// A table, by its name as written.
    fn table(&self, name: &[u8]) -> Option<Arc<Table>>;
    /// The table that a name most likely misspells.
    fn suggest_table(&self, name: &str) -> Option<&str>;
    /// A guide, by its name as written.
    fn guide(&self, kind: DeclarationKind, name: &[u8]) -> Option<Declared>;
    /// Whether a file in `glprogs/` exists. A stage that names a missing one is a plain stage.
    fn has_program(&self, _file: &str) -> bool {
        true
    }
}

thread_local! {
    /// Buffers that each thread keeps from one material to the next.
    static TREE: Cell<Tree> = Cell::default();
}

/// The canonical name that looking `name` up asks for, as in `idDeclManagerLocal::FindType`.
pub(crate) fn lookup_name(name: &[u8]) -> String {
    if name.is_empty() {
        "_emptyname".to_owned()
    } else {
        canonical_name(name)
    }
}

/// The material that `idMaterial::SetDefaultText` makes up for a name that is not declared.
pub(crate) fn compile_implicit(context: &dyn Context, name: String) -> Material {
    let kept = &name.as_bytes()[..name.len().min(limits::IMAGE_PROGRAM_BYTES)];
    let image = ImageRef {
        wrap: Wrap::Clamp,
        ..ImageRef::named(image_name_in(context.dialect(), kept))
    };
    let material = Material {
        name,
        ..Material::default()
    };
    single_image(context, material, image, Value::ENTITY_COLOR)
}

/// Parses and lowers a declaration that uses no guides. The tree is returned to be looked at, and
/// then reused.
fn parse_and_lower(
    context: &dyn Context,
    source: &Arc<Source>,
    declaration: &Declaration,
    mut material: Material,
) -> (Tree, Material) {
    let mut tree = TREE.take();
    parse_material_into(source, declaration, context.dialect(), &mut tree);
    material.place = Some(source.at(declaration.span()));
    material.errors.clone_from(&tree.errors);
    let material = lower(context, &tree, material);
    (tree, material)
}

/// As [`parse_and_lower`], after expanding the guides. If that fails, the tree is empty.
fn expand_and_lower(
    context: &dyn Context,
    source: &Arc<Source>,
    declaration: &Declaration,
    mut material: Material,
) -> (Tree, Material) {
    let written = Declared {
        source: Arc::clone(source),
        declaration: *declaration,
    };
    match expand_guides(written, &|kind, name| context.guide(kind, name)) {
        Ok(whole) => parse_and_lower(context, &whole.source, &whole.declaration, material),
        Err(error) => {
            material.place = Some(source.at(declaration.span()));
            material.errors.push(*error);
            let tree = Tree::default();
            let material = lower(context, &tree, material);
            (tree, material)
        }
    }
}

/// Says on each of a material's errors what it costs.
fn label_errors(material: &mut Material, dialect: Dialect) {
    for error in &mut material.errors {
        error.material = Some(material.name.clone());
        error.defaulted = true;
    }
    if let Some(first) = material.errors.first_mut() {
        first.notes.push(format!(
            "{} draws its default material, solid black, in place of {}",
            dialect.title(),
            quote(&material.name)
        ));
    }
}

/// Parses and lowers a declaration, reading on past errors, and shows the result to `inspect`.
/// The material is as its author meant it, as far as that can be told; the engine's is [`compile`].
pub(crate) fn lower_checked<R>(
    context: &dyn Context,
    name: &str,
    source: &Arc<Source>,
    declaration: &Declaration,
    inspect: impl FnOnce(&Tree, Material) -> R,
) -> R {
    let named = Material {
        name: name.to_owned(),
        ..Material::default()
    };
    let has_guides = uses_guides(source, declaration, context.dialect());
    let (tree, mut material) = if has_guides {
        expand_and_lower(context, source, declaration, named)
    } else {
        parse_and_lower(context, source, declaration, named)
    };
    // The errors of an expansion lie in several files, so their offsets give no order.
    if !has_guides {
        let errors = &mut material.errors;
        errors.sort_by_key(|error| error.place.as_ref().map(|place| place.span.start));
    }
    label_errors(&mut material, context.dialect());
    let result = inspect(&tree, material);
    TREE.set(tree);
    result
}

/// The material that the engine makes of a declaration. With an error, that is the one of
/// `idMaterial::DefaultDefinition`.
pub(crate) fn compile(
    context: &dyn Context,
    name: &str,
    source: &Arc<Source>,
    declaration: &Declaration,
) -> Material {
    let material = lower_checked(context, name, source, declaration, |_, material| material);
    if !material.is_defaulted() {
        return material;
    }
    let defaulted = Material {
        name: material.name,
        place: material.place,
        errors: material.errors,
        ..Material::default()
    };
    let image = ImageRef::named("_default");
    single_image(context, defaulted, image, [Value::ONE; 4])
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Code;
    use crate::material::Cull;
    use crate::material::testing::{compiled, images};

    #[test]
    fn one_error_costs_the_whole_material() {
        let material = compiled("twoSided diffusemap a\nnonsense");
        assert_eq!(images(&material), ["_default"]);
        assert_eq!(material.cull, Cull::FrontSided);
        assert!(material.errors[0].defaulted);
    }

    #[test]
    fn errors_of_parsing_and_of_lowering_are_in_written_order() {
        let material = compiled("{ red t[0] green t[1] }\nnonsense");
        let codes: Vec<_> = material.errors.iter().map(|error| error.code).collect();
        assert_eq!(codes, [Code::UnknownTable, Code::UnknownKeyword]);
    }
}
