//! The audit of a release: broken references, `uses`, renaming, the unused list and `pack`.

mod pack;
mod references;
mod rename;
mod unused;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

const GREY: [u8; 4] = [128, 128, 128, 255];

/// A mod beside its base. Both are whole, and the mod has the material `textures/r/wall`.
struct Installation(tempfile::TempDir);

impl Installation {
    fn new() -> Self {
        let classes = "entityDef worldspawn { \"spawnclass\" \"idWorldspawn\" }\n\
                       entityDef lamp { \"spawnclass\" \"idLight\" }";
        let materials = "textures/r/wall { diffusemap textures/r/wall_d }\n\
                         textures/r/wall_red { diffusemap textures/r/wall_d }\n";
        Self(folder(&[
            ("base/def/base.def", classes.as_bytes()),
            (
                "base/materials/base.mtr",
                b"textures/stock { diffusemap textures/stock_d }",
            ),
            ("base/textures/stock_d.tga", &tga(GREY)),
            ("mod/materials/r.mtr", materials.as_bytes()),
            ("mod/textures/r/wall_d.tga", &tga(GREY)),
        ]))
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn mod_folder(&self) -> PathBuf {
        self.root().join("mod")
    }

    /// Adds a file to the mod.
    fn with(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        write(&self.mod_folder(), path, bytes);
        self
    }

    fn run(&self, line: &str) -> Outcome {
        run_in(self.root(), line)
    }

    /// What a command prints with `--format json`.
    fn json(&self, line: &str) -> Vec<Value> {
        let mut command = idmtr(line.split(' ').chain(["--format", "json"]));
        let output = command.current_dir(self.root()).output().unwrap();
        json_lines(&String::from_utf8(output.stdout).unwrap())
    }

    /// The errors and warnings of `check`, each as `severity code file:line`.
    fn findings(&self) -> Vec<String> {
        let describe = |it: &Value| {
            let [severity, code, file] = ["severity", "code", "file"].map(|key| text(&it[key]));
            format!("{severity} {code} {file}:{}", it["line"])
        };
        let all = self.json("check mod");
        let serious = all.iter().filter(|it| it["severity"] != "note");
        serious.map(describe).collect()
    }
}

/// A model of one triangle, whose material is named in line 4.
fn ase(material: &str) -> String {
    let bitmap = material.replace('/', "\\");
    format!(
        "*3DSMAX_ASCIIEXPORT 200\n*MATERIAL_LIST {{ *MATERIAL_COUNT 1\n*MATERIAL 0 {{ *MAP_DIFFUSE {{\n\
         *BITMAP \"C:\\doom3\\base\\{bitmap}.tga\"\n}} }} }}\n\
         *GEOMOBJECT {{ *MESH {{ *MESH_NUMVERTEX 3 *MESH_NUMFACES 1\n\
         *MESH_VERTEX_LIST {{ *MESH_VERTEX 0 -32 0 -32 *MESH_VERTEX 1 32 0 -32 *MESH_VERTEX 2 0 0 32 }}\n\
         *MESH_FACE_LIST {{\n*MESH_FACE 0: A: 0 B: 1 C: 2\n}} }} *MATERIAL_REF 0 }}\n"
    )
}

/// The same in LightWave's binary format.
fn lwo(material: &str) -> Vec<u8> {
    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_be_bytes(), data].concat();
    let mut name = format!("{material}\0").into_bytes();
    name.resize(name.len().next_multiple_of(2), 0);
    let points = [0.0f32, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 9.0, 0.0].map(f32::to_be_bytes);
    let contents = [
        b"LWO2".to_vec(),
        chunk(b"TAGS", &name),
        chunk(b"PNTS", points.as_flattened()),
        chunk(b"POLS", b"FACE\0\x03\0\0\0\x01\0\x02"),
        chunk(b"PTAG", b"SURF\0\0\0\0"),
        chunk(b"SURF", &[&name[..], b"\0\0"].concat()),
    ];
    chunk(b"FORM", &contents.concat())
}

/// A map whose world is one box, with its sides in lines 4 to 9. Each entity takes a line from line
/// 11 on, and is given by its keys.
fn map(material: &str, entities: &[&str]) -> String {
    let mut text = "Version 2\n{ \"classname\" \"worldspawn\"\n{ brushDef3 {\n".to_owned();
    for normal in ["1 0 0", "-1 0 0", "0 1 0", "0 -1 0", "0 0 1", "0 0 -1"] {
        text += &format!("( {normal} -8 ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"{material}\" 0 0 0\n");
    }
    text += "} } }\n";
    for keys in entities {
        text += &format!("{{ {} }}\n", keys.replace('\'', "\""));
    }
    text
}

fn proc(material: &str) -> String {
    format!(
        "mapProcFile003\nmodel {{ \"_area0\" 1\n{{ \"{material}\" 3 3\n\
         ( 0 0 0 0 0 0 0 1 ) ( 9 0 0 0 0 0 0 1 ) ( 0 9 0 0 0 0 0 1 ) 0 1 2 }} }}\n"
    )
}
