//! GLSL's own functions, and the words that mean more to naga than to a desktop driver.

/// What naga runs as it stands.
#[rustfmt::skip]
pub(super) const FUNCTIONS: &[&str] = &[
    "abs", "acos", "acosh", "all", "any", "asin", "asinh", "atan", "atanh", "bitCount",
    "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "ceil", "clamp", "cos", "cosh", "cross",
    "dFdx", "dFdy", "degrees", "determinant", "distance", "dot", "equal", "exp", "exp2",
    "faceforward", "findLSB", "findMSB", "floatBitsToInt", "floatBitsToUint", "floor", "fma",
    "fract", "fwidth", "greaterThan", "greaterThanEqual", "intBitsToFloat", "inverse",
    "inversesqrt", "isinf", "isnan", "ldexp", "length", "lessThan", "lessThanEqual", "log", "log2",
    "max", "min", "mix", "mod", "normalize", "not", "notEqual", "outerProduct", "packHalf2x16",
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
    "textureQueryLod", "textureQueryLOD",
];

pub(super) const UNSUPPORTED_VARIABLES: &[&str] = &[
    "gl_ClipDistance",
    "gl_DepthRange",
    "gl_FragData",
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

/// A function that naga lacks, and that is written out for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Polyfill {
    Modf,
    MatrixCompMult,
    TexelFetchOffset,
}

impl Polyfill {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "modf" => Some(Self::Modf),
            "matrixCompMult" => Some(Self::MatrixCompMult),
            "texelFetchOffset" => Some(Self::TexelFetchOffset),
            _ => None,
        }
    }

    /// All its overloads. Each has GLSL's name after `idmtr_`.
    pub fn definitions(self) -> String {
        let of_vectors = |ty| {
            format!(
                "{ty} idmtr_modf({ty} x, out {ty} whole) {{ whole = trunc(x); return x - whole; }}\n"
            )
        };
        let of_matrices = |n| {
            format!(
                "mat{n} idmtr_matrixCompMult(mat{n} a, mat{n} b) {{\n\
                 for (int i = 0; i < {n}; i++) a[i] *= b[i];\n\
                 return a; }}\n"
            )
        };
        match self {
            Self::Modf => ["float", "vec2", "vec3", "vec4"].map(of_vectors).concat(),
            Self::MatrixCompMult => (2..=4).map(of_matrices).collect(),
            Self::TexelFetchOffset => {
                "vec4 idmtr_texelFetchOffset(texture2D t, sampler s, ivec2 at, int lod, ivec2 by) {\n\
                 return texelFetch(sampler2D(t, s), at + by, lod); }\n"
                    .to_owned()
            }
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
