//! The values of the engine's that Quake 4's `shaderParm` can name.

/// Which part of a Gaussian blur an [`EngineValue`] is. Each is an array of 15 `vec4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaussian {
    /// The offsets of the pixels within two steps of the centre.
    Offsets,
    /// The weights of those.
    Weights,
    /// The offsets of the pixels in a row.
    RowOffsets,
    /// The offsets of the pixels in a column.
    ColumnOffsets,
    /// The weights of either.
    LineWeights,
}

/// What a word after `shaderParm NAME` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineValue {
    /// The eye, in the world.
    ViewOrigin,
    /// What the stage multiplies the vertex colour by.
    ColorModulate,
    /// What it adds to that product.
    ColorAdd,
    /// A row of the colour matrix, which changes nothing.
    ColorRow(usize),
    /// A row of eye-to-clip.
    ProjectionRow(usize),
    /// A row of object-to-world.
    ModelRow(usize),
    /// A table for a blur.
    Gaussian(Gaussian),
    /// One that is set only while a light draws a `customLighting` stage.
    OfLight,
}

#[rustfmt::skip]
const NAMES: &[(&[&str], EngineValue)] = {
    use EngineValue::{ColorRow, ModelRow, ProjectionRow};
    &[
        (&["viewOrigin", "globalEye", "globalEyePos"], EngineValue::ViewOrigin),
        (&["colorModulate"], EngineValue::ColorModulate),
        (&["colorAdd"], EngineValue::ColorAdd),
        (&["colorMatrix0"], ColorRow(0)),
        (&["colorMatrix1"], ColorRow(1)),
        (&["colorMatrix2"], ColorRow(2)),
        (&["projectionMatrix0"], ProjectionRow(0)),
        (&["projectionMatrix1"], ProjectionRow(1)),
        (&["projectionMatrix2"], ProjectionRow(2)),
        (&["projectionMatrix3"], ProjectionRow(3)),
        (&["modelMatrix0", "modelRow0"], ModelRow(0)),
        (&["modelMatrix1", "modelRow1"], ModelRow(1)),
        (&["modelMatrix2", "modelRow2"], ModelRow(2)),
        (&["gaussianSampleOffsets"], EngineValue::Gaussian(Gaussian::Offsets)),
        (&["gaussianSampleWeights"], EngineValue::Gaussian(Gaussian::Weights)),
        (&["gaussianSampleOffsetsHorizontal"], EngineValue::Gaussian(Gaussian::RowOffsets)),
        (&["gaussianSampleOffsetsVertical"], EngineValue::Gaussian(Gaussian::ColumnOffsets)),
        (&["gaussianSampleWeights2"], EngineValue::Gaussian(Gaussian::LineWeights)),
        (&[
            "lightOrigin", "localViewOrigin", "diffuse", "diffuseColor", "specular",
            "specularColor", "lightFalloff_s", "lightProject_s", "lightProject_t", "lightProject_q",
            "bumpMatrix_s", "bumpMatrix_t", "diffuseMatrix_s", "diffuseMatrix_t",
            "specularMatrix_s", "specularMatrix_t",
        ], EngineValue::OfLight),
    ]
};

impl EngineValue {
    /// The value that a word names, in any case.
    pub fn named(word: &[u8]) -> Option<Self> {
        let is_word = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
        let found = NAMES.iter().find(|(names, _)| names.iter().any(is_word));
        found.map(|&(_, value)| value)
    }
}
