//! What the engine feeds a game's programs, and what it leaves stale.

use super::{Attribute, Parameter, Program, ShaderStage, Target};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::StageProgram;

/// Generic attribute slots that hold data: position, normal, colour and texture coordinates.
pub(crate) const FED_PLAIN: u16 = 1 << 0 | 1 << 2 | 1 << 3 | 1 << 8;
/// The same, with both tangents.
pub(crate) const FED_STAGE: u16 = FED_PLAIN | 1 << 9 | 1 << 10;
/// In an interaction the normal is in slot 11.
pub(crate) const FED_INTERACTION: u16 = FED_STAGE & !(1 << 2) | 1 << 11;

/// Warns of each binding for which `is_set` is false.
fn stale(
    program: &Program,
    fed: u16,
    is_set: impl Fn(&Parameter) -> bool,
    is_bound: impl Fn(u8, Target) -> bool,
    context: &str,
) -> Vec<Diagnostic> {
    let warning = |span, name: String| {
        Diagnostic::new(Code::StaleBinding, format!("the engine does not set `{name}` for {context}"))
            .at(program.place.source.at(span))
            .note("it holds whatever an earlier draw left there, so the picture depends on the scene and the driver")
    };
    let parameters = program.parameters.iter().filter(|(parameter, _)| {
        matches!(parameter, Parameter::Env(_) | Parameter::Local(_)) && !is_set(parameter)
    });
    let units = program
        .textures
        .iter()
        .filter(|&&(unit, target, _)| !is_bound(unit, target));
    // The engine feeds an interaction's coordinates as a generic attribute, and all else by name.
    let is_alias = |attribute: Attribute| match attribute {
        Attribute::TexCoord(0) => fed == FED_INTERACTION,
        Attribute::Generic(slot) => matches!(slot, 2 | 3) || (slot == 8 && fed != FED_INTERACTION),
        _ => false,
    };
    let attributes = program.attributes.iter().filter(|&&(attribute, _)| {
        program.stage == ShaderStage::Vertex
            && (fed >> attribute.slot() & 1 == 0 || is_alias(attribute))
    });
    (parameters.map(|(parameter, span)| warning(*span, parameter.to_string())))
        .chain(
            units.map(|(unit, target, span)| warning(*span, format!("texture[{unit}], {target}"))),
        )
        .chain(attributes.map(|(attribute, span)| warning(*span, format!("vertex.{attribute}"))))
        .collect()
}

/// What a program reads that the engine leaves stale in a program stage. Without the stage, its parms and
/// maps are taken to be set.
pub(crate) fn engine_binding_warnings(
    program: &Program,
    stage: Option<&StageProgram>,
) -> Vec<Diagnostic> {
    let is_set = |parameter: &Parameter| match (program.stage, parameter) {
        (ShaderStage::Vertex, Parameter::Env(index)) => matches!(index, 0 | 1 | 5..=8),
        (ShaderStage::Fragment, Parameter::Env(index)) => matches!(index, 0 | 1 | 21 | 22),
        (ShaderStage::Vertex, &Parameter::Local(index)) => {
            usize::from(index) < stage.map_or(8, |stage| stage.vertex_parms.len())
        }
        (_, &Parameter::Local(index)) => {
            usize::from(index) < stage.map_or(8, |stage| stage.fragment_parms.len())
        }
        _ => true,
    };
    let is_bound = |unit: u8, target: Target| {
        let fits = |image: &crate::material::ImageRef| {
            image.name.starts_with('_') || image.cube.is_some() == (target == Target::Cube)
        };
        unit < 8
            && matches!(target, Target::D2 | Target::Cube)
            && stage.is_none_or(
                |stage| matches!(stage.fragment_maps.get(usize::from(unit)), Some(Some(image)) if fits(image)),
            )
    };
    stale(
        program,
        FED_STAGE,
        is_set,
        is_bound,
        if stage.is_some() {
            "this stage"
        } else {
            "a program stage"
        },
    )
}

/// The same, for `interaction.vfp`.
pub(crate) fn interaction_binding_warnings(program: &Program) -> Vec<Diagnostic> {
    let is_set = |parameter: &Parameter| {
        matches!(
            (program.stage, parameter),
            (ShaderStage::Vertex, Parameter::Env(4..=17))
                | (ShaderStage::Fragment, Parameter::Env(0 | 1 | 21))
        )
    };
    stale(
        program,
        FED_INTERACTION,
        is_set,
        |unit, target| unit < 7 && target == if unit == 0 { Target::Cube } else { Target::D2 },
        "an interaction",
    )
}
