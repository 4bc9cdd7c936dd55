//! GLSL's own functions, and the words that mean more to naga than to a desktop driver.

use super::types::{Scalar, Type};

/// What naga runs as it stands.
#[rustfmt::skip]
pub(super) const FUNCTIONS: &[&str] = &[
    "abs", "acos", "acosh", "all", "any", "asin", "asinh", "atan", "atanh", "bitCount",
    "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "ceil", "clamp", "cos", "cosh", "cross",
    "dFdx", "dFdy", "degrees", "determinant", "distance", "dot", "equal", "exp", "exp2",
    "faceforward", "findLSB", "findMSB", "floatBitsToInt", "floatBitsToUint", "floor", "fma",
    "fract", "fwidth", "greaterThan", "greaterThanEqual", "intBitsToFloat", "inverse",
    "inversesqrt", "isinf", "isnan", "ldexp", "length", "lessThan", "lessThanEqual", "log", "log2",
    "max", "min", "mix", "mod", "normalize", "not", "notEqual",  "packHalf2x16",
    "packSnorm2x16", "packSnorm4x8", "packUnorm2x16", "packUnorm4x8", "pow", "radians", "reflect",
    "refract", "round", "roundEven", "sign", "sin", "sinh", "smoothstep", "sqrt", "step", "tan",
    "tanh", "texelFetch", "texture", "textureGrad", "textureGradOffset", "textureLod",
    "textureLodOffset", "textureOffset", "textureProj", "textureProjGrad", "textureProjGradOffset",
    "textureProjLod", "textureProjLodOffset", "textureProjOffset", "textureQueryLevels",
    "textureSize", "transpose", "trunc", "uintBitsToFloat", "unpackHalf2x16", "unpackSnorm2x16",
    "unpackSnorm4x8", "unpackUnorm2x16", "unpackUnorm4x8",
];

#[rustfmt::skip]
pub(super) const UNSUPPORTED_FUNCTIONS: &[&str] = &[
    "dFdxCoarse", "dFdxFine", "dFdyCoarse", "dFdyFine", "frexp", "fwidthCoarse", "fwidthFine",
    "noise1", "noise2", "noise3", "noise4", "textureGather", "textureGatherOffset",
    "textureQueryLod", "textureQueryLOD", "shadow1D", "shadow1DProj", "shadow2D", "shadow2DProj",
    "texture1D", "texture1DProj", "texture2DRect", "texture3D", "texture3DProj",
];

pub(super) const UNSUPPORTED_VARIABLES: &[&str] = &[
    "gl_ClipDistance",
    "gl_DepthRange",
    "gl_PointCoord",
    "gl_PrimitiveID",
];

/// Today's name of a function of GLSL 1.20, which drivers still take.
pub(super) fn modern_name(name: &str) -> &str {
    match name {
        "texture2D" | "textureCube" => "texture",
        "texture2DLod" | "textureCubeLod" => "textureLod",
        "texture2DProj" => "textureProj",
        "texture2DProjLod" => "textureProjLod",
        _ => name,
    }
}

/// A function that naga lacks or gets wrong, and that is written out for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Polyfill {
    Modf,
    MatrixCompMult,
    OuterProduct,
    TexelFetchOffset,
    /// The operator `%`, which naga does not apply to a vector and a scalar.
    Remainder,
}

/// A definition for each size of matrix, given its columns and its rows.
fn for_matrices(definition: impl Fn(usize, usize) -> String) -> String {
    let sizes = (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows)));
    sizes
        .map(|(columns, rows)| definition(columns, rows))
        .collect()
}

fn modf(size: usize) -> String {
    let ty = Type::Vector(Scalar::Float, size);
    format!("{ty} idmtr_modf({ty} x, out {ty} n) {{ n = trunc(x); return x - n; }}\n")
}

fn matrix_comp_mult(columns: usize, rows: usize) -> String {
    let ty = Type::Matrix { columns, rows };
    format!(
        "{ty} idmtr_matrixCompMult({ty} a, {ty} b) {{\n\
         for (int i = 0; i < {columns}; i++) a[i] *= b[i];\n\
         return a; }}\n"
    )
}

fn outer_product(columns: usize, rows: usize) -> String {
    let ty = Type::Matrix { columns, rows };
    format!(
        "{ty} idmtr_outerProduct(vec{rows} column, vec{columns} row) {{ {ty} m;\n\
         for (int i = 0; i < {columns}; i++) m[i] = column * row[i];\n\
         return m; }}\n"
    )
}

fn remainders() -> String {
    let mut text = String::new();
    for scalar in [Scalar::Int, Scalar::Uint] {
        let one = Type::Vector(scalar, 1);
        text += &format!("{one} idmtr_remainder({one} a, {one} b) {{ return a % b; }}\n");
        for size in 2..=4 {
            let ty = Type::Vector(scalar, size);
            text += &format!(
                "{ty} idmtr_remainder({ty} a, {ty} b) {{ return a % b; }}\n\
                 {ty} idmtr_remainder({ty} a, {one} b) {{ return a % {ty}(b); }}\n\
                 {ty} idmtr_remainder({one} a, {ty} b) {{ return {ty}(a) % b; }}\n"
            );
        }
    }
    text
}

impl Polyfill {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "modf" => Some(Self::Modf),
            "matrixCompMult" => Some(Self::MatrixCompMult),
            "outerProduct" => Some(Self::OuterProduct),
            "texelFetchOffset" => Some(Self::TexelFetchOffset),
            _ => None,
        }
    }

    /// All its overloads. Each has its name after `idmtr_`.
    pub fn definitions(self) -> String {
        match self {
            Self::Modf => (1..=4).map(modf).collect(),
            Self::MatrixCompMult => for_matrices(matrix_comp_mult),
            Self::OuterProduct => for_matrices(outer_product),
            Self::TexelFetchOffset => {
                "vec4 idmtr_texelFetchOffset(texture2D t, sampler s, ivec2 p, int l, ivec2 d) {\n\
                 return texelFetch(sampler2D(t, s), p + d, l); }\n"
                    .to_owned()
            }
            Self::Remainder => remainders(),
        }
    }
}

/// The name that naga is given for one of the author's.
pub(super) fn safe_name(name: &str) -> String {
    const VULKAN_TYPES: [&str; 5] = ["sampler", "texture", "image", "f16", "float16"];
    let unsigned = name.strip_prefix(['i', 'u']).unwrap_or(name);
    let is_like_type = |prefix: &&str| name.starts_with(prefix) || unsigned.starts_with(prefix);
    if VULKAN_TYPES.iter().any(is_like_type) || name == "main" {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}
