//! Shaders that do not compile, and those past a limit.

use super::{HEAD, VERTEX, findings, program};
use crate::support::assert_none;

/// Line 5 of a fragment shader, and the finding after its file and line.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str)] = &[
    ("void main() { color = vec4(1) }", "30: error[bad-program]: expected `;`, found `}`"),
    ("void main() { color = vec4(1; }", "29: error[bad-program]: expected `)`, found `;`"),
    ("void main() { color = 1 + ; }", "27: error[bad-program]: expected an expression, found `;`"),
    ("void main() { color = vec4(1);", "13: error[bad-program]: this `{` is never closed"),
    ("void main() { } }", "17: error[bad-program]: expected a declaration, found `}`"),
    ("void main() { float3 v; }", "15: error[bad-program]: cannot find type `float3`"),
    ("uniform Vec4 v;", "9: error[bad-program]: cannot find type `Vec4`"),
    ("void main() { float input; }", "21: error[bad-program]: `input` is a reserved word"),
    ("void main() { color = vec4(1.2.3); }", "28: error[bad-program]: `1.2.3` is not a valid number"),
    ("void main() { colour = vec4(1); }", "15: error[bad-program]: cannot find variable `colour`"),
    ("void main() { color = lerp(uv, uv, 1); }", "23: error[bad-program]: cannot find function `lerp`"),
    ("void main() { color = texture(uv); }", "23: error[bad-program]: no function `texture` takes these arguments"),
    ("void main() { color = uv; }", "15: error[bad-program]: expected `vec4`, found `vec2`"),
    ("void main() { vec3 v = u_localParam0; }", "20: error[bad-program]: expected `vec3`, found `vec4`"),
    ("void main() { int i = 1.5; }", "19: error[bad-program]: expected `int`, found `float`"),
    ("vec3 v = u_localParam0; void main() { }", "6: error[bad-program]: expected `vec3`, found `vec4`"),
    ("void main() { color = color * uv; }", "23: error[bad-program]: cannot apply `*` to `vec4` and `vec2`"),
    ("void main() { color.x = uv.x % 2; }", "25: error[bad-program]: `%` needs two integers; for floats, use `mod`"),
    ("void main() { color = vec4(uv, 1); }", "23: error[bad-program]: expected 4 components, found 3"),
    ("void main() { color.x = uv.z; }", "25: error[bad-program]: this vector has no component `z`"),
    ("void main() { if (uv.x) discard; }", "19: error[bad-program]: expected `bool`, found `float`"),
    ("float f() { return uv; } void main() { }", "13: error[bad-program]: expected `float`, found `vec2`"),
    ("float f() { } void main() { }", "7: error[bad-program]: `f` must return a `float`"),
    ("void main() { uv.x = 1; }", "15: error[bad-program]: cannot assign to `uv`, which is an input"),
    ("void main() { float x; float x; }", "30: error[bad-program]: `x` is already declared"),
    ("void f(); void main() { f(); }", "25: error[bad-program]: `f` is declared, but never defined"),
    ("void f() { f(); } void main() { f(); }", "12: error[bad-program]: `f` calls itself, which GLSL does not allow"),
    ("void main() { color.rgb = color; }", "15: error[bad-program]: expected `vec3`, found `vec4`"),
    ("in vec2 st; void main() { color.xy = st; }", "9: error[bad-program]: the vertex shader has no output `st`"),
    ("uniform vec4 u_modelViewMatrix; void main() { }", "14: error[bad-program]: `u_modelViewMatrix` is a `vec4` here, and a `mat4` in the vertex shader"),
    ("void main() { color = é; }", "23: error[bad-program]: unexpected character `é`"),
    ("/* open", "1: error[bad-program]: this comment is never closed"),
    ("#if 1", "2: error[bad-program]: this `#if` is never closed"),
    ("#if 1 +", "2: error[bad-program]: expected an integer expression after `#if`"),
    ("#include \"a.glsl\"", "2: error[bad-program]: GLSL has no `#include`"),
    ("#error no shadows", "2: error[bad-program]: #error no shadows"),
    ("#version 330", "2: error[bad-program]: `#version` must come first in a shader, and only once"),
    ("// #pragma tdm_include \"gone.glsl\"", "25: error[missing-program]: cannot find `glprogs/gone.glsl`"),
    ("#pragma tdm_include gone", "21: error[bad-program]: expected a name in quotes after `tdm_include`"),
    ("uniform sampler3D s; void main() { color = texture(s, uv.xxx); }", "52: note[not-drawn]: idmtr cannot run a use of `sampler3D`, so the stage is not drawn"),
];

#[test]
fn mistakes_are_placed_and_worded() {
    assert_none(MISTAKES.iter().filter_map(|(line, expected)| {
        let found = findings(&program(VERTEX, &format!("{HEAD}{line}")));
        (found != [format!("glprogs/p.fs:5:{expected}")]).then(|| format!("{line}\n{found:?}"))
    }));
}

/// `count` lines, of which each but the first builds on the one before.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..count)
        .map(|index| line(index, index - 1) + "\n")
        .collect()
}

#[test]
fn each_limit_is_reported() {
    let in_main = |body: String| format!("void main() {{ float x; int a[1]; {body}; }}");
    let macros = chain(60, |new, old| format!("#define M{new} M{old} M{old}"));
    let calls = chain(60, |new, old| {
        format!("void f{new}() {{ f{old}(); f{old}(); }}")
    });
    let structs = chain(200, |new, old| format!("struct S{new} {{ S{old} s; }};"));
    let cases = [
        (" ".repeat(1 << 20), "bytes with its includes"),
        (format!("#define M0\n{macros}M59"), "bytes from macros"),
        (
            format!("#define F(x) x\n{}{}", "F(".repeat(200), ")".repeat(200)),
            "macros within",
        ),
        (in_main(";".repeat(1 << 17)), "tokens"),
        (
            in_main(format!("x = {}x", "- ".repeat(130_000))),
            "levels of nesting",
        ),
        (
            in_main("{".repeat(60_000) + &"}".repeat(60_000)),
            "levels of nesting",
        ),
        (
            in_main("a[".repeat(50) + "0" + &"] += 1".repeat(50)),
            "indices within",
        ),
        (
            in_main("mat4 m[2000000000]".into()),
            "numbers in one variable",
        ),
        (
            format!("struct S0 {{ int i; }};{structs}"),
            "structs within",
        ),
        (
            format!("void f0() {{ }}{calls}{}", in_main("f59()".into())),
            "operations",
        ),
        (
            chain(600, |new, _| format!("void f{new}() {{ }}")),
            "functions",
        ),
        (
            format!(
                "void f() {{ if (uv.x > 0.0) discard; }}{}",
                in_main("f();".repeat(4097))
            ),
            "branches and loops",
        ),
        (
            chain(4200, |new, _| format!("const float c{new} = 1.0;")) + "void main() { }",
            "global variables",
        ),
    ];
    assert_none(cases.iter().filter_map(|(text, what)| {
        let found = findings(&program(VERTEX, &format!("{HEAD}{text}")));
        let is_reported = found
            .iter()
            .any(|it| it.contains("over-limit") && it.contains(what));
        (!is_reported).then(|| format!("{what}: {found:?}"))
    }));
}
