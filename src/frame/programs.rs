//! The engine's fixed-function passes, written as ARB programs.

use std::sync::{Arc, OnceLock};

use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Origin, Source};

macro_rules! fixed_programs {
    ($($(#[$doc:meta])* $name:ident: $stage:ident = $($text:expr),+;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Fixed { $($(#[$doc])* $name),* }

        const TEXTS: &[(ShaderStage, &[&str])] = &[$((ShaderStage::$stage, &[$($text),+])),*];
    };
}

const INVARIANT: &str = "OPTION ARB_position_invariant; TEMP at;";
/// Applies the matrix in `local[0..1]` to `at`, the tint in `local[2..3]`, and the clip plane in `local[4]`.
const STAGE: &str = "
    DP4 result.texcoord[0].x, at, program.local[0]; DP4 result.texcoord[0].y, at, program.local[1]; MOV result.texcoord[0].zw, at;
    MAD result.color, vertex.color, program.local[2], program.local[3];
    DP4 result.texcoord[1].x, vertex.position, program.local[4];";
const SAMPLE_2D: &str = "TEMP c; TXP c, fragment.texcoord[0], texture[0], 2D;";
const SAMPLE_CUBE: &str = "TEMP c; TEX c, fragment.texcoord[0], texture[0], CUBE;";
const TINT: &str = "MUL c, c, program.local[0]; MUL result.color, c, fragment.color;";
/// Keeps alpha, in bytes, between `local[1].x` and `.y`. The MAX keeps a compiler from fusing the product
/// into the subtraction, which would move the rounding that the engine's test depends on.
const CUT: &str = "
    MUL c.w, c, program.local[0]; MOV result.color.w, c;
    MUL c.x, c.w, 255; MAX c.x, c.x, 0; SUB c.y, program.local[1].y, c.x; SUB c.x, c.x, program.local[1].x;
    MOV c.z, fragment.texcoord[1].x; KIL c.xyzz;";

fixed_programs! {
    /// Only the position.
    Position: Vertex = INVARIANT;
    MeshCoordinates: Vertex = INVARIANT, "MOV at, vertex.texcoord[0];", STAGE;
    NormalCoordinates: Vertex = INVARIANT, "MOV at, vertex.normal;", STAGE;
    /// The direction from the eye in `local[5]`, turned by the rows in `local[6..8]`.
    SkyCoordinates: Vertex = INVARIANT, "TEMP v; SUB v, vertex.position, program.local[5];
        DP3 at.x, v, program.local[6]; DP3 at.y, v, program.local[7]; DP3 at.z, v, program.local[8]; MOV at.w, 1;", STAGE;
    ScreenCoordinates: Vertex = INVARIANT, "DP4 at.x, vertex.position, state.matrix.mvp.row[0];
        DP4 at.y, vertex.position, state.matrix.mvp.row[1]; DP4 at.w, vertex.position, state.matrix.mvp.row[3];", STAGE;
    /// Two sets of coordinates from the planes in `local[0..4]`: s, t and q, then s and t.
    Planes: Vertex = INVARIANT, "DP4 result.texcoord[0].x, vertex.position, program.local[0];
        DP4 result.texcoord[0].y, vertex.position, program.local[1]; DP4 result.texcoord[0].w, vertex.position, program.local[2];
        DP4 result.texcoord[1].x, vertex.position, program.local[3]; DP4 result.texcoord[1].y, vertex.position, program.local[4];";
    /// A vertex with s = 0 goes to infinity, away from the light in `local[0]`.
    Extrude: Vertex = "TEMP p; SUB p.w, vertex.texcoord[0].x, 1; MAD p.xyz, program.local[0], p.w, vertex.position; MOV p.w, vertex.texcoord[0].x;
        DP4 result.position.x, p, state.matrix.mvp.row[0]; DP4 result.position.y, p, state.matrix.mvp.row[1];
        DP4 result.position.z, p, state.matrix.mvp.row[2]; DP4 result.position.w, p, state.matrix.mvp.row[3];";
    /// Spreads a quad over the whole picture.
    FullScreen: Vertex = "MAD result.position, vertex.texcoord[0], {2, -2, 0, 1}, {-1, 1, 0, 0};";
    /// The tangent frame in world space, and coordinates by the matrix in `local[0..1]`.
    TangentFrame: Vertex = INVARIANT, "PARAM m[3] = { program.env[6..8] };
        DP4 result.texcoord[0].x, vertex.texcoord[0], program.local[0]; DP4 result.texcoord[0].y, vertex.texcoord[0], program.local[1];
        DP3 result.texcoord[1].x, vertex.attrib[9], m[0]; DP3 result.texcoord[1].y, vertex.attrib[9], m[1]; DP3 result.texcoord[1].z, vertex.attrib[9], m[2];
        DP3 result.texcoord[2].x, vertex.attrib[10], m[0]; DP3 result.texcoord[2].y, vertex.attrib[10], m[1]; DP3 result.texcoord[2].z, vertex.attrib[10], m[2];
        DP3 result.texcoord[3].x, vertex.normal, m[0]; DP3 result.texcoord[3].y, vertex.normal, m[1]; DP3 result.texcoord[3].z, vertex.normal, m[2];";

    Color: Fragment = "MOV result.color, program.local[0];";
    Flat: Fragment = SAMPLE_2D, TINT;
    Cube: Fragment = SAMPLE_CUBE, TINT;
    FlatCut: Fragment = SAMPLE_2D, CUT;
    CubeCut: Fragment = SAMPLE_CUBE, CUT;
    /// A blend light or fog: a projected image, times a second one, times a colour.
    TwoImages: Fragment = SAMPLE_2D, "TEMP d; TEX d, fragment.texcoord[1], texture[1], 2D; MUL c, c, d; MUL result.color, c, program.local[0];";
    /// The picture on unit 0 at this pixel, scaled by `local[0]`.
    Screen: Fragment = "TEMP c; MUL c, fragment.position, program.local[0]; TEX result.color, c, texture[0], 2D;";
    /// The same, times `local[1].x` and to the power of `local[1].y`.
    Gamma: Fragment = "TEMP c; PARAM g = program.local[1]; MUL c, fragment.position, program.local[0]; TEX c, c, texture[0], 2D; MUL_SAT c, c, g.x;
        POW result.color.x, c.x, g.y; POW result.color.y, c.y, g.y; POW result.color.z, c.z, g.y; MOV result.color.w, 1;";
    /// A direction in tangent space as a colour: the bump map's times `local[0]`, plus `local[1]`.
    Direction: Fragment = "TEMP b, n; TEX b, fragment.texcoord[0], texture[0], 2D; MAD b, b.wyzx, 2, -1; MAD b, b, program.local[0], program.local[1];
        MUL n, fragment.texcoord[1], b.x; MAD n, fragment.texcoord[2], b.y, n; MAD n, fragment.texcoord[3], b.z, n;
        DP3 n.w, n, n; RSQ n.w, n.w; MUL n.xyz, n, n.w; MAD result.color, n, {0.5, 0.5, 0.5, 0}, {0.5, 0.5, 0.5, 1};";
}

fn compile(index: usize) -> Arc<Program> {
    let (stage, parts) = TEXTS[index];
    let source = Source::new(
        Origin::named("fixed function"),
        format!("{}1.0\n{}\nEND", stage.marker(), parts.concat()),
    );
    Arc::new(
        Program::parse(&source, stage)
            .expect("the fixed programs are constants, and a test compiles each"),
    )
}

impl Fixed {
    pub fn program(self) -> &'static Arc<Program> {
        static PROGRAMS: [OnceLock<Arc<Program>>; TEXTS.len()] =
            [const { OnceLock::new() }; TEXTS.len()];
        PROGRAMS[self as usize].get_or_init(|| compile(self as usize))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_fixed_program_compiles() {
        for index in 0..super::TEXTS.len() {
            assert_eq!(super::compile(index).stage, super::TEXTS[index].0);
        }
    }
}
