//! Models are read as each engine reads them.

use idmtr::Dialect::{DarkMod, Doom3};
use idmtr::Library;
use idmtr::glam::Vec3;
use idmtr::mesh::{LineError, Model, ModelError};

use crate::support::*;

/// The area of each triangle, which is negative if it faces away from `towards`.
fn signed_areas(model: &Model, towards: Vec3) -> Vec<f32> {
    let mesh = &model.surfaces[0].mesh;
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.vertices()[index as usize].position);
        (c - a).cross(b - a).dot(towards) / 2.0
    };
    mesh.triangles().iter().map(area).collect()
}

#[test]
fn a_concave_face_keeps_its_shape() {
    let corners = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\n";
    for (face, towards) in [
        ("1 2 3 4 5 6", Vec3::NEG_Y),
        ("6 5 4 3 2 1", Vec3::Y),
        ("3 4 5 6 1 2", Vec3::NEG_Y),
    ] {
        let text = format!("{corners}f {face}");
        let model = Model::read("l.obj", text.as_bytes(), &[]).unwrap();
        let areas = signed_areas(&model, towards);
        assert!(areas.iter().all(|&area| area >= 0.0), "{face}: {areas:?}");
        assert_eq!(areas.iter().sum::<f32>(), 3.0, "{face}");
    }
}

#[test]
fn an_obj_is_read_as_its_engine_reads_it() {
    let corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n";
    let read = |dialect, face: &str| {
        let text = format!("{corners}f {face}");
        Model::read_as(dialect, "a.obj", text.as_bytes(), &[])
    };
    let quad = read(DarkMod, "1/1/1 2/1/1 3/1/1 4/1/1").unwrap();
    assert_eq!(quad.triangle_count(), 1);
    assert!(quad.warnings[0].contains("first triangle"));

    let refusal = read(DarkMod, "1 2 3").unwrap_err();
    assert!(refusal.to_string().contains("1/2/3"), "{refusal}");
    let error = LineError::IncompleteCorner("1".to_owned());
    assert_eq!(refusal, ModelError::Line { line: 7, error });

    assert!(read(Doom3, "1 2 3").unwrap().warnings[0].contains("Doom 3 cannot load"));
}

/// Two triangles that are nearly a square, with a number that only C reads.
const SQUARE_ASE: &str = r#"
*MATERIAL_LIST { *MATERIAL 0 { *MAP_DIFFUSE { *BITMAP "C:\games\darkmod\textures\wall.tga" } } }
*GEOMOBJECT {
    *MESH {
        *MESH_VERTEX_LIST {
            *MESH_VERTEX 0 0 0 0
            *MESH_VERTEX 1 1 0 0
            *MESH_VERTEX 2 1 1 0
            *MESH_VERTEX 3 0.004 0 0
            *MESH_VERTEX 4 1 1.005 0
            *MESH_VERTEX 5 0 1 0
        }
        *MESH_FACE_LIST {
            *MESH_FACE 0: A: 0 B: 1 C: 2
            *MESH_FACE 1: A: 3 B: 4 C: 5
        }
        *MESH_TVERTLIST { *MESH_TVERT 0 0 0 -1.#IND }
    }
    *MATERIAL_REF 0
}"#;

#[test]
fn an_ase_is_read_leniently_and_welded() {
    let game = folder(&[
        ("darkmod.txt", b""),
        ("models/a.ase", SQUARE_ASE.as_bytes()),
    ]);
    let model = Library::open(&game).unwrap().model("models/a.ase").unwrap();
    assert_eq!(model.surfaces[0].material, "textures/wall.tga");
    assert_eq!(model.surfaces[0].mesh.vertices().len(), 4);
}

#[test]
fn a_texture_path_past_the_limit_is_refused() {
    let path = "a".repeat(idmtr::limits::MODEL_PATH_BYTES + 1);
    let ase =
        format!("*MATERIAL_LIST {{ *MATERIAL 0 {{ *MAP_DIFFUSE {{\n*BITMAP \"{path}\" }} }} }}");
    let maya = format!("createNode file;\nsetAttr \".ftn\" -type \"string\" \"{path}\";");
    for (name, text) in [("a.ase", ase), ("a.ma", maya)] {
        let refusal = Model::read(name, text.as_bytes(), &[]).unwrap_err();
        let expected = "line 2: this path is longer than the limit of 4096 bytes";
        assert_eq!(refusal.to_string(), expected, "{name}");
    }
}

#[test]
fn utf16_is_named() {
    let units = SQUARE_ASE.encode_utf16();
    let wide: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    let refusal = Model::read("a.ase", &wide, &[]).unwrap_err();
    assert!(refusal.to_string().contains("UTF-16"), "{refusal}");
}

fn chunk(name: &[u8], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_be_bytes(), data].concat()
}

/// An LWOB file of a square's four points, with these polygons on its one surface.
fn lwob(polygons: &[&[u16]]) -> Vec<u8> {
    const SURFACE: u16 = 1;
    let points = [0f32, 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.].map(f32::to_be_bytes);
    let mut words = Vec::new();
    for corners in polygons {
        words.push(corners.len() as u16);
        words.extend_from_slice(corners);
        words.push(SURFACE);
    }
    let polygons: Vec<u8> = words.into_iter().flat_map(u16::to_be_bytes).collect();
    let contents = [
        b"LWOB".to_vec(),
        chunk(b"PNTS", points.as_flattened()),
        chunk(b"SRFS", b"stone\0"),
        chunk(b"POLS", &polygons),
        chunk(b"SURF", b"stone\0"),
    ];
    chunk(b"FORM", &contents.concat())
}

#[test]
fn polygons_that_the_engine_leaves_out_are_named() {
    let model = Model::read("a.lwo", &lwob(&[&[0, 1, 2], &[0, 2, 3]]), &[]).unwrap();
    assert_eq!(model.surfaces[0].material, "stone");
    assert_eq!(model.triangle_count(), 2);

    let game = folder(&[
        ("materials/a.mtr", b"stone { }"),
        ("quads.lwo", &lwob(&[&[0, 1, 2, 3]])),
        ("mixed.lwo", &lwob(&[&[0, 1, 2, 3], &[0, 1, 2]])),
    ]);
    run_in(&game, "render --model quads.lwo -o a.png").is(1, &["not triangles", "triangulate"]);
    run_in(&game, "export --format gltf --model mixed.lwo -o out").is(0, &["not triangles"]);
}

#[test]
fn the_groups_of_an_ms3d_are_counted_before_they_are_built() {
    let largest_group = [&[0; 33][..], &[0xff; 2], &[0; 2 * 0xffff], &[0xff]].concat();
    let groups = idmtr::limits::MODEL_TRIANGLES / 0xffff + 1;
    let mut file = b"MS3D000000\x04\0\0\0".to_vec();
    // No points and no triangles, so building a group would give another error.
    file.extend([0; 4]);
    file.extend((groups as u16).to_le_bytes());
    file.extend(largest_group.repeat(groups));
    file.extend([0; 2]);
    let refusal = Model::read("a.ms3d", &file, &[]).unwrap_err();
    assert_eq!(refusal, idmtr::mesh::ModelError::TooLarge);
}

fn seed(name: &str) -> Vec<u8> {
    std::fs::read(repository("fuzz/seeds").join(name)).unwrap()
}

#[test]
fn a_model_whose_y_is_up_stands_upright_and_faces_the_front() {
    for name in ["triangle.ma", "triangle.ms3d"] {
        let model = Model::read(name, &seed(name), &[]).unwrap();
        assert_eq!(signed_areas(&model, Vec3::NEG_Y), [32.0], "{name}");
        let vertices = model.surfaces[0].mesh.vertices();
        let top = vertices.iter().find(|it| it.position.z == 8.0).unwrap();
        assert_eq!(top.normal, Vec3::NEG_Y, "{name}");
        assert_eq!(top.st.to_array(), [0.0, 0.0], "{name}");
    }
}

#[test]
fn a_maya_mesh_is_tweaked_and_moved_by_all_its_parents() {
    let parents = r#"createNode transform -n "all";
        setAttr ".t" -type "double3" 100 0 0;
        createNode transform -n "triangle" -p "|all";
        setAttr ".r" -type "double3" 0 90 0;
        setAttr ".s" -type "double3" 2 1 1;"#;
    let text = String::from_utf8(seed("triangle.ma"))
        .unwrap()
        .replace(r#"createNode transform -n "triangle";"#, parents)
        .replace(r#"-k off ".v""#, r#"".pt[2]" -type "float3" 0 4 0"#);
    let bounds = Model::read("a.ma", text.as_bytes(), &[]).unwrap().bounds();
    assert!(bounds.min.abs_diff_eq(Vec3::new(100.0, 0.0, 0.0), 1e-4));
    assert!(bounds.max.abs_diff_eq(Vec3::new(100.0, 16.0, 12.0), 1e-4));
}

#[test]
fn a_maya_quad_is_shown_with_a_warning() {
    let text = r#"createNode mesh -n "quad";
        setAttr -s 4000000000 ".vt";
        setAttr ".vt[0:3]" 0 0 0 1 0 0 1 1 0 0 1 0;
        setAttr ".ed[0:3]" 0 1 0 1 2 0 2 3 0 3 0 0;
        setAttr ".fc[0]" -type "polyFaces" f 4 0 1 2 3;"#;
    let model = Model::read("a.ma", text.as_bytes(), &[]).unwrap();
    assert_eq!(model.triangle_count(), 2);
    assert!(model.warnings[0].contains("triangulate"));
}

#[test]
fn check_names_a_model_that_the_engine_cannot_load() {
    let game = folder(&[
        ("materials/a.mtr", b"red { }"),
        ("models/lost.ms3d", &seed("triangle.ms3d")),
        ("models/source.ms3d", &seed("triangle.ms3d")),
        ("models/source.ma", &seed("triangle.ma")),
    ]);
    let said = ["lost.ms3d", "Doom 3 cannot load this format", "1 warning"];
    run_in(&game, "check").is(0, &said);
}

#[test]
fn old_mac_line_ends_after_a_comment_are_named() {
    let text = String::from_utf8(seed("triangle.ma"))
        .unwrap()
        .replace('\n', "\r");
    let error = Model::read("a.ma", text.as_bytes(), &[]).unwrap_err();
    assert_eq!(error, idmtr::mesh::ModelError::MacLineEnds);
}
