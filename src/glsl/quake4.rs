//! Quake 4's `glslProgram`, as openQ4 runs it: the files of a name, and how a stage's `shaderParm`
//! and `shaderTexture` meet the program.

use std::sync::Arc;

use super::builtins::safe_name;
use super::conventions::Conventions;
use super::failure::{Checked, over_limit};
use super::link::is_set_flag;
use crate::diagnostic::{Code, Diagnostic, Source, Span, closest, quote};
use crate::material::{ShaderParm, ShaderValue, StageProgram};
use crate::shader::{PerStage, Program, ShaderStage, VECTOR_BYTES, VertexField};
use crate::syntax::EngineValue;
use crate::{files, limits};

/// The uniforms that hold OpenGL's fixed-function state.
pub(crate) mod state {
    pub const MODEL_VIEW: &str = "idmtr_model_view";
    pub const PROJECTION: &str = "idmtr_projection";
    pub const MODEL_VIEW_PROJECTION: &str = "idmtr_model_view_projection";
    pub const NORMAL_MATRIX: &str = "idmtr_normal_matrix";
    pub const TEXTURE_MATRIX: &str = "idmtr_texture_matrix";
    /// `gl_Color` is the vertex's colour times this, plus [`COLOR_OFFSET`].
    pub const COLOR_SCALE: &str = "idmtr_color_scale";
    pub const COLOR_OFFSET: &str = "idmtr_color_offset";
}

/// What the engine gives the program of a material's stage.
pub static CONVENTIONS: Conventions = Conventions {
    attributes: &[
        ("gl_Vertex", VertexField::Position),
        ("gl_Normal", VertexField::Normal),
        ("gl_Color", VertexField::Color),
        ("gl_MultiTexCoord0", VertexField::TexCoord),
        ("attr_TexCoord0", VertexField::TexCoord),
        ("attr_Normal", VertexField::Normal),
        ("attr_Tangent", VertexField::Tangent),
        ("attr_Bitangent", VertexField::Bitangent),
    ],
    uniforms: &[],
    samplers: &[],
    has_named_parms: true,
    has_fixed_function: true,
};

type Extensions = PerStage<&'static str>;

const RETAIL: Extensions = PerStage {
    vertex: "glslvp",
    fragment: "glslfp",
};
const SHORT: Extensions = PerStage {
    vertex: "vs",
    fragment: "fs",
};
/// ARB programs have these too, so only a material can say that such a file is GLSL.
const LIKE_ARB: Extensions = PerStage {
    vertex: "vp",
    fragment: "fp",
};

fn has_either(path: &str, extensions: &Extensions) -> bool {
    extensions.iter().any(|it| files::has_extension(path, it))
}

fn with_extensions(stem: &str, extensions: Extensions) -> PerStage<String> {
    extensions.map(|extension| format!("{stem}.{extension}"))
}

/// The game path that `glslProgram` names. It may leave out `glprogs/`.
pub(crate) fn program_path(name: &str) -> String {
    let name = name.replace('\\', "/");
    if files::is_within(&name.to_ascii_lowercase(), "glprogs") {
        return name;
    }
    format!("glprogs/{name}")
}

/// The pairs of files that a name may stand for. The first that is all there counts.
pub(crate) fn candidates(name: &str) -> Vec<PerStage<String>> {
    let path = program_path(name);
    let stem = files::stem(&path);
    let named: &[Extensions] = if files::has_extension(&path, "glsl") {
        &[RETAIL, SHORT]
    } else if has_either(&path, &SHORT) {
        &[SHORT]
    } else if has_either(&path, &LIKE_ARB) {
        &[LIKE_ARB]
    } else {
        &[]
    };
    let mut pairs: Vec<_> = named.iter().map(|&it| with_extensions(stem, it)).collect();
    for start in [&*path, stem] {
        pairs.extend([SHORT, RETAIL, LIKE_ARB].map(|it| with_extensions(start, it)));
    }
    pairs
}

/// The stage that a file is the shader of, by its extension.
pub fn stage_of(path: &str) -> Option<ShaderStage> {
    let is_of = |stage, extensions: &Extensions| files::has_extension(path, extensions[stage]);
    let mut stages = ShaderStage::ALL.iter().copied();
    stages.find(|&stage| is_of(stage, &RETAIL) || is_of(stage, &SHORT))
}

/// The two files of the program that a shader's file belongs to.
pub fn pair_of(path: &str) -> Option<PerStage<String>> {
    let extensions = [RETAIL, SHORT, LIKE_ARB]
        .into_iter()
        .find(|it| has_either(path, it))?;
    Some(with_extensions(files::stem(path), extensions))
}

/// A name that stands for the program that a shader's file belongs to.
pub(crate) fn program_name(path: &str) -> String {
    if has_either(path, &RETAIL) {
        return format!("{}.glsl", files::stem(path));
    }
    path.to_owned()
}

/// The engine hands a file to the driver as it is.
pub(crate) fn whole_shader(source: &Arc<Source>) -> Checked<Arc<Source>> {
    if source.text().len() > limits::GLSL_BYTES {
        return Err(over_limit(
            source.at(Span::default()),
            limits::GLSL_BYTES,
            "bytes",
        ));
    }
    Ok(Arc::clone(source))
}

/// The name under which a program has the uniform or the sampler that its author calls `name`.
pub(crate) fn bound_name(name: &str) -> String {
    safe_name(name)
}

/// The uniform that must be 1 for one that has a first value to be set.
pub(crate) fn is_set_name(name: &str) -> String {
    is_set_flag(&safe_name(name))
}

/// How many bytes a program has for the uniform of a `shaderParm`.
fn uniform_size(program: &Program, parm: &ShaderParm) -> Option<usize> {
    let name = bound_name(&parm.name);
    let mut fields = program.blocks().iter().flat_map(|block| &block.fields);
    fields
        .find(|field| field.name == name)
        .map(|field| field.size)
}

fn components(parm: &ShaderParm) -> usize {
    match &parm.value {
        ShaderValue::Numbers(numbers) => numbers.len(),
        ShaderValue::Engine { .. } => 4,
    }
}

/// Whether a `shaderParm` sets anything. OpenGL refuses another count of numbers than the uniform,
/// or each of its elements, has.
pub(crate) fn takes(program: &Program, parm: &ShaderParm) -> bool {
    let given = components(parm) * size_of::<f32>();
    uniform_size(program, parm).is_some_and(|size| size.min(VECTOR_BYTES) == given)
}

/// A finding about a stage, and the text of the material that it is about.
pub(crate) struct StageFinding {
    pub span: Span,
    pub finding: Diagnostic,
}

/// An error for each `shaderTexture` whose sampler the program does not read.
pub(crate) fn missing_samplers(program: &Program, stage: &StageProgram) -> Vec<StageFinding> {
    let samplers = || program.textures().iter().map(|slot| slot.name.as_str());
    let mut findings = Vec::new();
    for texture in &stage.shader_textures {
        if !samplers().any(|name| name == bound_name(&texture.name)) {
            let message = format!("the program reads no sampler {}", quote(&texture.name));
            let finding = Diagnostic::new(Code::BadProgram, message)
                .note("openQ4 draws nothing for the stage")
                .suggest(closest(
                    &texture.name,
                    samplers().map(|name| name.trim_end_matches('_')),
                ));
            findings.push(StageFinding {
                span: texture.span,
                finding,
            });
        }
    }
    findings
}

/// A warning for each uniform and sampler that the program reads and the stage does not set.
pub(crate) fn unset_inputs(program: &Program, stage: &StageProgram) -> Vec<StageFinding> {
    let mut findings = Vec::new();
    let mut warn = |span, message: String, effect: &str| {
        let finding = Diagnostic::new(Code::StaleBinding, message).note(effect);
        findings.push(StageFinding { span, finding });
    };
    let unchanged = "the uniform keeps its first value, or 0";
    for parm in &stage.shader_parms {
        let Some(size) = uniform_size(program, parm) else {
            continue;
        };
        let name = quote(&parm.name);
        if matches!(
            parm.value,
            ShaderValue::Engine {
                value: EngineValue::OfLight,
                ..
            }
        ) {
            let message = format!("only a `customLighting` stage has this value for {name}");
            warn(parm.span, message, unchanged);
        } else if !takes(program, parm) {
            let expected = size.min(VECTOR_BYTES) / size_of::<f32>();
            let expected = crate::diagnostic::count(expected, "number");
            let message = format!("expected {expected} for {name}, found {}", components(parm));
            warn(parm.span, message, unchanged);
        }
    }

    let parms = stage.shader_parms.iter().map(|parm| &parm.name);
    let textures = stage.shader_textures.iter().map(|texture| &texture.name);
    let given: Vec<_> = parms.chain(textures).map(|name| bound_name(name)).collect();
    let fields = || program.blocks().iter().flat_map(|block| &block.fields);
    for name in super::names_read(program) {
        let has_first_value = fields().any(|field| field.name == is_set_flag(name));
        if name.starts_with("idmtr_") || has_first_value || given.iter().any(|it| it == name) {
            continue;
        }
        let (keyword, effect) = if fields().any(|field| field.name == name) {
            ("shaderParm", "it stays 0")
        } else {
            ("shaderTexture", "it reads the stage's first image")
        };
        let written = name
            .strip_suffix('_')
            .filter(|it| safe_name(it) == name)
            .unwrap_or(name);
        let message =
            format!("the program reads `{written}`, but the stage has no `{keyword}` for it");
        warn(stage.glsl_span, message, effect);
    }
    findings
}
