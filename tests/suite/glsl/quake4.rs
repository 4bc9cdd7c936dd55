//! Quake 4's `glslProgram`: what it draws, which files it stands for, and how its faults are told.

use idmtr::files::Memory;
use idmtr::gpu::Fusion;
use idmtr::image::Image;
use idmtr::library::StageDrawing;
use idmtr::scene::Scene;
use idmtr::{Dialect, Library};

use crate::support::*;

const VERTEX: &str = "void main() {
    gl_Position = ftransform();
    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
    gl_FrontColor = gl_Color;
}";
const RED: &str = "void main() { gl_FragColor = vec4(1, 0, 0, 1); }";

/// The material `m` on a turned sphere that fills the middle of a picture that is no power of two.
const SCENE: &str = r#"size = [48, 40]
time = 0.5
clear = [0, 0, 0.2]
[camera]
position = [0, -110, 0]
[[object]]
shape = "sphere"
material = "m"
position = [0, 10, 0]
rotation = [17, 33, 5]
vertex_color = [0.2, 0.4, 0.6, 1]
"#;

fn library(body: &str, vertex: &str, fragment: &str) -> Library {
    let files = Memory::default();
    files.insert("materials/m.mtr", format!("m {{ {body}\n}}").into_bytes());
    files.insert("glprogs/p.glslvp", vertex.as_bytes().to_vec());
    files.insert("glprogs/p.glslfp", fragment.as_bytes().to_vec());
    files.insert("t/a.tga", tga([51, 102, 153, 255]));
    files.insert("t/b.tga", tga([204, 0, 51, 255]));
    Library::new(files, options(Dialect::Quake4))
}

fn picture_of(library: &Library, fusion: Fusion) -> Image {
    let scene = Scene::parse(SCENE).unwrap();
    draw(
        &GPU,
        &mut renderer(&GPU, fusion),
        library,
        &scene,
        "".as_ref(),
    )
}

fn stage(keywords: &str) -> String {
    format!("{{ glslProgram p.glsl\n{keywords}\n}}")
}

/// The middle pixel, with a fragment shader that has these globals and gives this `vec3`.
fn color(keywords: &str, globals: &str, value: &str) -> [u8; 3] {
    let fragment = format!("{globals}\nvoid main() {{ gl_FragColor = vec4({value}, 1.0); }}");
    middle(&library(&stage(keywords), VERTEX, &fragment))
}

fn middle(library: &Library) -> [u8; 3] {
    let loaded = library.glsl_program("p.glsl");
    assert!(loaded.program.is_some(), "{:?}", super::findings(&loaded));
    let [red, green, blue, _] = picture_of(library, Fusion::On).texel(24, 20);
    [red, green, blue]
}

#[test]
fn an_opaque_stage_covers_all_that_the_depth_pass_drew() {
    let plain = library("{ map _white\ncolor 1, 0, 0, 1 }", "", "");
    let by_matrix = "void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }";
    for fusion in [Fusion::On, Fusion::Off] {
        let expected = picture_of(&plain, fusion);
        assert_eq!(expected.texel(24, 20)[..3], [255, 0, 0]);
        for vertex in [VERTEX, by_matrix] {
            let actual = picture_of(&library(&stage(""), vertex, RED), fusion);
            assert_eq!(greatest_difference(&expected, &actual), 0, "{vertex}");
        }
    }
}

#[test]
fn only_the_first_draw_buffer_reaches_the_picture() {
    let fragment = "void main() { gl_FragData[0] = vec4(0.2); gl_FragData[2] = vec4(1); }";
    assert_eq!(middle(&library(&stage(""), VERTEX, fragment)), [51; 3]);
}

#[test]
fn a_parm_sets_a_uniform_with_as_many_numbers() {
    let parms = "shaderParm a time * 0.4\nshaderParm textureScale 0.4, 0.6";
    let globals = "uniform float a; uniform vec2 textureScale;";
    assert_eq!(color(parms, globals, "a, textureScale"), [51, 102, 153]);

    let parms = "shaderParm short2 1, 1\nshaderParm whole 1\nshaderParm on 3";
    let globals = "uniform vec4 short2; uniform int whole; uniform bool on;";
    assert_eq!(color(parms, globals, "short2.x, whole, on"), [0, 0, 255]);

    let globals = "#version 120\nuniform float kept = 0.2; uniform float set = 1.0;";
    assert_eq!(
        color("shaderParm set 0.4", globals, "kept, set, 0"),
        [51, 102, 0]
    );
}

#[test]
fn a_parm_can_name_a_value_of_the_engines() {
    let named = |keywords: &str, word: &str, value: &str| {
        color(
            &format!("{keywords}\nshaderParm v {word}"),
            "uniform vec4 v;",
            value,
        )
    };
    assert_eq!(
        named("", "VIEWORIGIN", "v.x, v.y / -550.0, v.w"),
        [0, 51, 255]
    );
    assert_eq!(named("", "modelMatrix1", "v.w / 50.0, 0, 0"), [51, 0, 0]);
    assert_eq!(named("", "projectionMatrix3", "v.xy, -v.z"), [0, 0, 255]);
    assert_eq!(named("", "colorMatrix1", "v.xyz"), [0, 255, 0]);
    assert_eq!(named("", "colorAdd", "v.xyz"), [255; 3]);
    assert_eq!(
        named("inverseVertexColor", "colorModulate", "-v.xyz"),
        [255; 3]
    );
    assert_eq!(named("", "lightOrigin", "v.xyw"), [0; 3]);

    let parm = "shaderParm taps gaussianSampleOffsetsHorizontal";
    let value = "taps[2].x * 4.8, taps[14].x * -19.2, 0";
    assert_eq!(color(parm, "uniform vec4 taps[15];", value), [51, 102, 0]);
}

#[test]
fn a_sampler_reads_the_image_of_its_name_or_else_the_first() {
    let textures = "shaderTexture One t/a\nshaderTexture sampler nearest clamp t/b";
    let globals = "uniform sampler2D One, sampler, Unset;
        vec4 at(sampler2D image) { return texture2D(image, gl_TexCoord[0].st); }";
    let value = "at(sampler).r, at(One).g, at(Unset).b";
    assert_eq!(color(textures, globals, value), [204, 102, 153]);
}

#[test]
fn the_old_variables_hold_the_stages_colour_and_matrices() {
    assert_eq!(
        color("color 0.2, 0.4, 3, 1", "", "gl_Color.rgb * 0.2"),
        [10, 20, 51]
    );
    assert_eq!(color("vertexColor", "", "gl_Color.rgb"), [51, 102, 153]);
    let moved = "translate 0.2, 0.4\nscale 0, 0";
    let redeclared = "varying vec4 gl_TexCoord[];";
    assert_eq!(
        color(moved, redeclared, "gl_TexCoord[0].stq"),
        [51, 102, 255]
    );

    let vertex = "varying vec3 seen;
    void main() {
        gl_Position = ftransform();
        vec4 origin = gl_ModelViewMatrix[3];
        float back = (gl_ModelViewMatrixInverse * origin).w;
        vec3 outward = normalize((gl_ModelViewMatrix * gl_Vertex - origin).xyz);
        seen = vec3(origin.z / -600.0, back * 0.4, step(0.99, dot(gl_NormalMatrix * gl_Normal, outward)));
    }";
    let fragment = "varying vec3 seen; void main() { gl_FragColor = vec4(seen, 1); }";
    assert_eq!(
        middle(&library(&stage(""), vertex, fragment)),
        [51, 102, 255]
    );
}

#[test]
fn the_copy_of_the_picture_is_read_where_the_pixel_is() {
    let body = format!(
        "translucent\n{}",
        stage(
            "shaderParm scale POTCorrectionX / VideoWidth, POTCorrectionY / VideoHeight
            shaderTexture Behind _currentRender"
        )
    );
    let fragment = "uniform sampler2D Behind; uniform vec2 scale;
    void main() {
        float behind = texture2D(Behind, gl_FragCoord.xy * scale).b;
        gl_FragColor = vec4(behind, step(20.0, gl_FragCoord.y), 0, 1);
    }";
    let picture = picture_of(&library(&body, VERTEX, fragment), Fusion::On);
    assert_eq!(picture.texel(24, 17)[..3], [51, 255, 0]);
    assert_eq!(picture.texel(24, 23)[..3], [51, 0, 0]);
}

#[test]
fn a_name_stands_for_the_first_whole_pair() {
    let paths = [
        "a.glslvp", "a.glslfp", "a.vs", "a.fs", "b.glslvp", "b.vp", "b.fp",
    ];
    let text: &[u8] = b"void main() { }";
    let files = Memory::default();
    for path in paths {
        files.insert(&format!("glprogs/glsl/{path}"), text);
    }
    let library = Library::new(files, options(Dialect::Quake4));
    for (name, expected) in [
        ("glsl/a.glsl", "a.glslfp"),
        (r"GLPROGS\glsl\A.GLSL", "a.glslfp"),
        ("glsl/a.vs", "a.fs"),
        ("glsl/a", "a.fs"),
        ("glsl/b.glsl", "b.fp"),
    ] {
        let loaded = library.glsl_program(name);
        assert_eq!(
            loaded.sources[1].origin().path.to_string(),
            format!("glprogs/glsl/{expected}")
        );
    }
}

fn game_on_disk(keywords: &str, fragment: &str) -> tempfile::TempDir {
    folder(&[
        (
            "materials/m.mtr",
            format!("m {{ {} }}", stage(keywords)).as_bytes(),
        ),
        ("glprogs/p.glslvp", VERTEX.as_bytes()),
        ("glprogs/p.glslfp", fragment.as_bytes()),
    ])
}

#[test]
fn check_points_at_the_authors_lines() {
    let game = game_on_disk("", "void main() {\r\n  gl_FragColor = gl_Colour;\r\n}");
    for target in [".", "glprogs/p.glslfp"] {
        let line = format!("check {target} --format short");
        run_in(&game, &line).is(1, &["p.glslfp:2:18", "`gl_Colour`"]);
    }

    let fragment = "uniform vec4 tint; uniform float gain; uniform sampler2D Image;
        void main() { gl_FragColor = tint * gain * texture2D(Image, vec2(0)); }";
    let game = game_on_disk("shaderParm tint 1, 1\nshaderTexture Image _white", fragment);
    let expected = [
        "m.mtr:2:12",
        "expected 4 numbers for `tint`, found 2",
        "the program reads `gain`, but the stage has no `shaderParm`",
    ];
    run_in(&game, "check . --format short")
        .is(0, &expected)
        .lacks("not-checked");
    run_in(&game, "dump .").is(0, &["\"shader_parms\"", "\"tint\"", "\"Image\""]);
    run_in(&game, "shader glprogs/p.glslfp --to wgsl").is(0, &["@fragment"]);

    let game = game_on_disk("shaderTexture Imag _white", fragment);
    run_in(&game, "check .").is(1, &["reads no sampler `Imag`", "did you mean `Image`?"]);
    let game = game_on_disk(&"shaderTexture Image _white\n".repeat(9), fragment);
    run_in(&game, "check .").is(1, &["at most 8 `shaderTexture`"]);
}

#[test]
fn a_stage_follows_the_saves_of_its_shaders() {
    let game = game_on_disk("", RED);
    let root = game.path().canonicalize().unwrap();
    let files = idmtr::files::GameFolder::open(&root).unwrap();
    let library = Library::new(files, options(Dialect::Quake4));
    assert_eq!(middle(&library), [255, 0, 0]);
    let save = |text: &str| {
        write(game.path(), "glprogs/p.glslfp", text);
        library.refresh(&[root.join("glprogs/p.glslfp")]);
    };
    save("void main() {\n  oops;\n}");
    let loaded = library.load("m");
    assert!(matches!(loaded.stages[0].drawing, StageDrawing::Nothing));
    assert!(loaded.diagnostics[0].to_string().contains("p.glslfp:2:3"));
    save(&RED.replace("1, 0, 0", "0, 1, 0"));
    assert_eq!(middle(&library), [0, 255, 0]);
}
