//! Shaders that a driver takes, and what they compute.

use idmtr::gpu::Fusion;
use idmtr::scene::Scene;

use super::{HEAD, VERTEX, findings, library, program};
use crate::support::{GPU, assert_none, draw, files_below, outside, renderer};

/// Each defines `bool holds()`, which is true in the game. `u_localParam0` is (1, 2, 3, 4), and
/// `u_texture0` is white.
#[rustfmt::skip]
const FRAGMENT_FACTS: &[&str] = &[
    // Integers where floats are wanted.
    "bool holds() { vec2 v = u_localParam0.xy * 2 + 1; return v == vec2(3, 5); }",
    "bool holds() { float x = u_localParam0.y; return max(x, 0) + clamp(x, 0, 1) + min(1, x) == 4; }",
    "bool holds() { float x = u_localParam0.x; return mix(0, 2, x) + smoothstep(0, 1, x) + step(0, x) == 4; }",
    "bool holds() { return abs(pow(u_localParam0.y, 2) + pow(2, 3) + sqrt(4) + mod(7, 4) - 17) < 0.01; }",
    "bool holds() { return clamp(u_localParam0.xyz, 0, 2) == max(vec3(1, 2, 2), 0); }",
    "float half_of(float x) { return x / 2; } float one() { return 1; } bool holds() { return half_of(3) + one() == 2.5; }",
    "bool holds() { float x = u_localParam0.x > 0 ? 1 : 0.5; vec2 v = ivec2(1, 2); return x + v.y == 3; }",
    "bool holds() { return 1e-1f + .5 + 1. > 1.59 && 0x10 + 010 == 24 && 0xffffffff == -1 && 3u % 2u == 1u; }",
    "bool holds() { ivec2 v = ivec2(u_localParam0.zw) % 3; v %= 2; return v == ivec2(0, 1) && outerProduct(vec2(1, 2), vec3(3, 4, 5))[2][1] == 10; }",
    // Uniforms.
    "uniform float gain = 2.5; bool holds() { return gain == 2.5; }",
    "uniform vec4 u_localParam1 = vec4(7); bool holds() { return u_localParam1.x != 7; }",
    "uniform mat4 u_modelMatrix; uniform bool on; uniform float all3[3]; uniform mat2 m; bool holds() { return u_modelMatrix[0][0] + all3[1] + m[1][1] == 0 && !on; }",
    "uniform vec2 u_scalePotToWindow; bool holds() { return u_scalePotToWindow == vec2(0); }",
    "uniform block { mat4 u_projectionMatrix; }; bool holds() { return u_projectionMatrix[2][3] == -1; }",
    "layout(std140) uniform block { mat4 u_projectionMatrix; } b; bool holds() { return b.u_projectionMatrix[2][3] == -1; }",
    "uniform sampler3D volume; uniform sampler2D many[2]; bool holds() { return true; }",
    // Samplers.
    "vec4 read(sampler2D s, vec2 at) { return texture(s, at); } vec4 pass(in sampler2D sampler) { return read(sampler, uv); } bool holds() { return pass(u_texture0).r == 1; }",
    "uniform sampler2D other; bool holds() { return texture(other, uv).r == 1; }",
    "bool holds() { return texelFetch(u_texture0, ivec2(0), 0).g + texelFetchOffset(u_texture0, ivec2(-1), 0, ivec2(1)).g == 2 && textureSize(u_texture0, 0).x > 0; }",
    "const ivec2 RIGHT = ivec2(1, 0); bool holds() { return textureLod(u_texture0, uv, 0).r + textureOffset(u_texture0, uv, RIGHT).r + texture2D(u_texture0, uv, 1).r + textureProj(u_texture0, vec3(uv, 1)).r + textureGrad(u_texture0, uv, dFdx(uv), dFdy(uv)).r == 5; }",
    // Globals and constants.
    "const vec3 UP = normalize(vec3(0, 0, 2)); const float F = UP.z > 0.5 ? 2 : 3; float g = F * u_localParam0.y; bool holds() { return abs(g - 4) < 0.01; }",
    "const int N = 2 * 2 - 1; const float W[] = float[](1, 2, 3); bool holds() { const int M = N + 1; float a[M], b = 1; a[3] = W[int(u_localParam0.y)]; return a[3] + b == a.length() && W.length() == N; }",
    "struct S { vec2 v; float f[2]; }; bool holds() { struct T { S s; } t = T(S(vec2(1), float[2](2, 3))); return t.s.f[1] == 3; }",
    "bool holds() { mat2 m = mat2(0, 1, -1, 0); vec2 v = vec2(1, 0); v *= m; mat3 n = mat3(mat4(2)); return v.y == -1 && inverse(n)[1][1] == 0.5 && matrixCompMult(m, m)[1][0] == 1; }",
    "bool holds() { float sample = 1, buffer = 2, sampler = 3, whole; return modf(2.5, whole) + whole + sample + buffer + sampler == 8.5; }",
    // Control flow.
    "int late(); int last() { return 1; } int n; bool bump() { n++; return true; } bool holds() { bool b = n > 0 && bump(); b = n == 0 || bump(); return n == 0 && late() == 1 && (b ^^ false); } int late() { return last(); }",
    "float early(); bool holds() { return early() == 2; } float inner() { return 2.0; } float early() { return inner(); }",
    "float sign_of(float x) { if (x > 0) return 1.0; else if (x <= 0) return -1.0; } bool holds() { return sign_of(2) == 1; }",
    "void swap(inout float a, out float b) { b = a; a = 5; } bool holds() { vec2 v = vec2(1, 2); swap(v.x, v.y); return v == vec2(5, 1); }",
    "struct S { vec2 v; }; float g[2]; void inc(inout float x) { x++; } void both(inout S s) { inc(s.v.y); } bool holds() { S s = S(vec2(0)); float a[2] = float[](0, 0); both(s); inc(a[int(u_localParam0.x)]); inc(g[1]); return s.v.y + a[1] + g[1] == 3; }",
    "bool holds() { int i = 0, n = 0; do { i++; if (i > 1) continue; n++; } while (i < 3); for (int a = 0, b = 4; a < b; a++, b--) n++; return i == 3 && n == 3; }",
    "const int TWO = 2; bool holds() { int n = 0; switch (int(u_localParam0.y)) { case 1: n = 9; break; case TWO: n++; default: n++; } return n == 2; }",
    "bool holds() { int n = 0; while (true) { for (;;) { n++; } } return n == 4095; }",
    // The preprocessor.
    "#define JOIN(a, b) a ## b\n#define TWICE(x) (x) * \\\n 2\n#define E\nbool holds() { int JOIN(x, 1) = TWICE(TWICE(1 + 1)) E; return x1 == 8 && __LINE__ == 10; }",
    "#pragma tdm_define \"FRAGMENT_SHADER\"\n#pragma tdm_define \"VERTEX_SHADER\"\n#if defined(VERTEX_SHADER) || UNSET\n#error don't\n#elif FRAGMENT_SHADER && __VERSION__ >= 330\nbool holds() { return true; }\n#else\n$\n#endif",
    // The window.
    "bool holds() { return dFdy(gl_FragCoord.y) > 0 && dFdx(gl_FragCoord.x) > 0 && gl_FrontFacing; }",
    "bool holds() { gl_FragDepth = gl_FragCoord.z; return gl_FragCoord.z > 0.5; }",
];

/// What a vertex shader declares, what its `main` does, and a fragment shader's `holds`.
#[rustfmt::skip]
const VARYING_FACTS: &[[&str; 3]] = &[
    ["out mat3 m; out float a[3];", "m = mat3(2); a = float[](1, 2, 3);", "in float a[3]; in mat3 m; in vec4 unused; bool holds() { return abs(m[2][2] + a[2] - 5) < 0.01; }"],
    ["flat out ivec2 i; flat out float f;", "i = ivec2(3, -4); f = 2;", "flat in ivec2 i; flat in float f; bool holds() { return i.y + f == -2; }"],
    ["out Data { vec2 v; flat int i; } o;", "o.v = vec2(2); o.i = 7;", "in Data { vec2 v; flat int i; }; bool holds() { return i == 7 && v.x > 1.9; }"],
    ["struct S { vec3 v; float f; }; out S s;", "s = S(vec3(1), 2);", "struct S { vec3 v; float f; }; in S s; bool holds() { return s.f > 1.9; }"],
    ["in vec4 attr_Normal; in float attr_Color; in vec4 attr_Other; out vec4 v;", "v = vec4(attr_Normal.w, attr_Other.w, attr_Color, 1);", "in vec4 v; bool holds() { return v.x + v.y > 1.9; }"],
    ["uniform sampler2D u_texture0; varying float f; invariant gl_Position;", "f = texture(u_texture0, vec2(0.5)).r + gl_VertexID * gl_InstanceID; gl_PointSize = 1;", "varying float f; bool holds() { return f > 0.9; }"],
];

/// The two shaders of each fact. They draw green if it holds, and red if not.
fn shaders() -> impl Iterator<Item = (String, String)> {
    let fragment = |fact: &str| {
        format!(
            "{HEAD}\n{fact}\nvoid main() {{ color = holds() ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}"
        )
    };
    let of_fragment = FRAGMENT_FACTS
        .iter()
        .map(move |fact| (VERTEX.to_owned(), fragment(fact)));
    let of_varying = VARYING_FACTS.iter().map(move |[globals, body, fact]| {
        let vertex = VERTEX.replace(
            "void main() {",
            &format!("{globals}\nvoid main() {{ {body}"),
        );
        (vertex, fragment(fact))
    });
    of_fragment.chain(of_varying)
}

#[test]
fn what_a_driver_takes_translates() {
    assert_none(shaders().filter_map(|(vertex, fragment)| {
        let loaded = program(&vertex, &fragment);
        let failure = format!(
            "{}\n{:?}",
            &fragment[HEAD.len()..],
            loaded.diagnostics.last().map(|it| &it.notes)
        );
        loaded
            .program
            .is_none()
            .then(|| format!("{failure}\n{:?}", findings(&loaded)))
    }));
}

#[test]
fn it_computes_what_a_driver_does() {
    const SCENE: &str = "size = [16, 16]\n[camera]\nposition = [0, -30, 0]\n\
        [[object]]\nshape = \"quad\"\nmaterial = \"m\"";
    let scene = Scene::parse(SCENE).unwrap();

    let mut renderer = renderer(&GPU, Fusion::Off);
    assert_none(shaders().filter_map(|(vertex, fragment)| {
        let files = [
            ("glprogs/p.vs", vertex.as_bytes()),
            ("glprogs/p.fs", fragment.as_bytes()),
        ];
        let picture = draw(&GPU, &mut renderer, &library(&files), &scene, "".as_ref());
        let [red, green, ..] = picture.texel(8, 8);
        ([red, green] != [0, 255]).then(|| format!("{red}, {green}: {}", &fragment[HEAD.len()..]))
    }));
}

#[test]
fn both_shaders_share_one_block_and_their_textures() {
    let fragment =
        format!("{HEAD}void main() {{ color = texture(u_texture0, uv) * u_localParam0; }}");
    let loaded = program(VERTEX, &fragment);
    let program = loaded.program.as_ref().unwrap();
    let [block] = program.blocks() else {
        panic!("{:?}", program.blocks());
    };
    let names: Vec<_> = block.fields.iter().map(|field| &field.name).collect();
    let expected = [
        "idmtr_frag_coord",
        "idmtr_clip_depth",
        "u_localParam0",
        "u_modelViewMatrix",
        "u_projectionMatrix",
    ];
    assert_eq!(names, expected);
    assert_eq!(program.textures()[0].name, "u_texture0");
    assert_eq!(
        program.input_locations(idmtr::shader::ShaderStage::Vertex),
        [0, 4]
    );
}

/// `IDMTR_DARKMOD` is a folder that holds the `glprogs/` of The Dark Mod.
#[test]
#[ignore = "reads other people's programs"]
fn real_glsl_programs() {
    let game = outside("IDMTR_DARKMOD");
    let options = idmtr::Options::default().with_dialect(idmtr::Dialect::DarkMod);
    let library = idmtr::Library::new(idmtr::files::GameFolder::open(&game).unwrap(), options);
    let mut pairs = files_below(&game.join("glprogs"), "fs");
    pairs.retain(|fragment| fragment.with_extension("vs").exists());
    assert!(!pairs.is_empty());
    assert_none(pairs.iter().filter_map(|fragment| {
        let name = fragment.strip_prefix(game.join("glprogs")).unwrap();
        let loaded = library.glsl_program(name.to_str().unwrap());
        let is_clean = loaded.program.is_some() && loaded.diagnostics.is_empty();
        (!is_clean).then(|| format!("{}: {:?}", name.display(), findings(&loaded)))
    }));
}
