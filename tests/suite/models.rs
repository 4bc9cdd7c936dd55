//! Models are read as each engine reads them.

use idmtr::Dialect::{DarkMod, Doom3};
use idmtr::glam::Vec3;
use idmtr::mesh::Model;

use crate::support::*;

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
        let areas = signed_areas(
            &Model::read("l.obj", format!("{corners}f {face}").as_bytes(), &[]).unwrap(),
            towards,
        );
        assert!(
            areas.iter().all(|&area| area >= 0.0) && areas.iter().sum::<f32>() == 3.0,
            "{face}: {areas:?}"
        );
    }
}

#[test]
fn an_obj_is_read_as_its_engine_reads_it() {
    let corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n";
    let read = |dialect, face: &str| {
        Model::read_as(
            dialect,
            "a.obj",
            format!("{corners}f {face}").as_bytes(),
            &[],
        )
    };
    let quad = read(DarkMod, "1/1/1 2/1/1 3/1/1 4/1/1").unwrap();
    assert!(quad.triangle_count() == 1 && quad.warnings[0].contains("first triangle"));
    assert!(
        read(DarkMod, "1 2 3")
            .unwrap_err()
            .to_string()
            .contains("1/2/3")
    );
    assert!(read(Doom3, "1 2 3").unwrap().warnings[0].contains("Doom 3 cannot load"));
}

fn ase(bitmap: &str, vertices: &[&str], coordinates: &str) -> String {
    let vertices: String = vertices
        .iter()
        .enumerate()
        .map(|(index, at)| format!("*MESH_VERTEX {index} {at}\n"))
        .collect();
    format!(
        "*MATERIAL_LIST {{ *MATERIAL 0 {{ *MAP_DIFFUSE {{ *BITMAP \"{bitmap}\" }} }} }}
        *GEOMOBJECT {{ *MESH {{ *MESH_VERTEX_LIST {{ {vertices} }}
        *MESH_FACE_LIST {{ *MESH_FACE 0: A: 0 B: 1 C: 2\n*MESH_FACE 1: A: 3 B: 4 C: 5 }}
        *MESH_TVERTLIST {{ *MESH_TVERT 0 {coordinates} }} }} *MATERIAL_REF 0 }}"
    )
}

#[test]
fn an_ase_is_read_leniently_and_welded() {
    let square = ["0 0 0", "1 0 0", "1 1 0", "0.004 0 0", "1 1.005 0", "0 1 0"];
    let text = ase(
        r"C:\games\darkmod\textures\wall.tga",
        &square,
        "0 0 -1.#IND",
    );
    let game = folder(&[("darkmod.txt", b""), ("models/a.ase", text.as_bytes())]);
    let model = idmtr::Library::open(&game)
        .unwrap()
        .model("models/a.ase")
        .unwrap();
    assert_eq!(
        (
            &*model.surfaces[0].material,
            model.surfaces[0].mesh.vertices().len()
        ),
        ("textures/wall.tga", 4)
    );

    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(
        Model::read("a.ase", &wide, &[])
            .unwrap_err()
            .to_string()
            .contains("UTF-16")
    );
}

/// An LWOB file of a square's four points, with these polygons on its one surface.
fn lwob(polygons: &[&[u16]]) -> Vec<u8> {
    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_be_bytes(), data].concat();
    let points = [0f32, 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]
        .map(f32::to_be_bytes)
        .concat();
    let words = polygons
        .iter()
        .flat_map(|corners| [&[corners.len() as u16], *corners, &[1]].concat());
    let polygons: Vec<u8> = words.flat_map(u16::to_be_bytes).collect();
    let chunks = [
        chunk(b"PNTS", &points),
        chunk(b"SRFS", b"stone\0"),
        chunk(b"POLS", &polygons),
        chunk(b"SURF", b"stone\0"),
    ];
    chunk(b"FORM", &[b"LWOB", &chunks.concat()[..]].concat())
}

#[test]
fn polygons_that_the_engine_leaves_out_are_named() {
    let model = Model::read("a.lwo", &lwob(&[&[0, 1, 2], &[0, 2, 3]]), &[]).unwrap();
    assert_eq!(
        (&*model.surfaces[0].material, model.triangle_count()),
        ("stone", 2)
    );

    let game = folder(&[
        ("materials/a.mtr", b"stone { }"),
        ("quads.lwo", &lwob(&[&[0, 1, 2, 3]])),
        ("mixed.lwo", &lwob(&[&[0, 1, 2, 3], &[0, 1, 2]])),
    ]);
    run_in(&game, "render --model quads.lwo -o a.png").is(1, &["not triangles", "triangulate"]);
    run_in(&game, "export --format gltf --model mixed.lwo -o out").is(0, &["not triangles"]);
}
