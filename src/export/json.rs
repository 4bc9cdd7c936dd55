//! The unevaluated IR as JSON, with baked images and translated shaders. `docs/export.md` gives the schema.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::{Map, Value as Json, json};

use super::Export;
use super::describe::{Describer, number};
use crate::arb::{Language, Program, translate};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Input, Op, Value};
use crate::library::{Library, StageDrawing};
use crate::material::ImageRef;

/// The version of the schema. It rises only if a key changes its meaning or goes away.
pub const SCHEMA_VERSION: u32 = 1;

fn value(value: Value) -> Json {
    match value {
        Value::Constant(constant) if constant == 0.0 && constant.is_sign_negative() => json!(-0.0),
        Value::Constant(constant) => number(constant),
        Value::Register(register) => json!({ "register": register.index() }),
    }
}

struct Exporter<'a> {
    library: &'a Library,
    language: Language,
    export: Export,
    images: HashMap<ImageRef, Json>,
    shaders: HashMap<[u64; 2], Json>,
}

impl Exporter<'_> {
    /// The PNG files of an image: one, or a cube's six. A missing image is `_default`.
    fn image(&mut self, image: &ImageRef) -> Json {
        let key = ImageRef {
            name: image.name.to_ascii_lowercase().into(),
            span: Default::default(),
            no_picmip: false,
            ..image.clone()
        };
        let baked = self.images.entry(key).or_insert_with(|| {
            let texture = self.library.texture(image).unwrap_or_else(|_| crate::image::stock("_default").clone());
            let suffixes = if texture.is_cube() { &["_px", "_nx", "_py", "_ny", "_pz", "_nz"][..] } else { &[""] };
            let files = texture.faces.iter().zip(suffixes).map(|(levels, suffix)| self.export.add("images/", &format!("{}{suffix}", image.name), "png", levels[0].to_png()));
            json!({ "files": files.collect::<Vec<_>>(), "x_in_alpha": texture.has_bump_layout || &*image.name == "_flat", "wrap": texture.wrap, "filter": texture.filter })
        });
        baked.clone()
    }

    fn shader(&mut self, programs: [&Program; 2]) -> Json {
        let translated = self.shaders.entry(programs.map(|program| program.fingerprint)).or_insert_with(|| {
            let written = translate(&programs, self.language).and_then(|shader| {
                let mut files = Map::new();
                for program in programs {
                    let name = format!(
                        "{}_{}",
                        program.place.source.origin().path.trim_start_matches("glprogs/"),
                        program.stage
                    );
                    files.insert(
                        program.stage.to_string(),
                        self.export
                            .add(
                                "shaders/",
                                &name,
                                self.language.extension(program.stage),
                                shader.stage_code(program.stage)?,
                            )
                            .into(),
                    );
                }
                Ok(json!({ "language": self.language, "files": files, "layout": shader.layout }))
            });
            written.unwrap_or_else(|error| {
                self.export
                    .diagnostics
                    .push(Diagnostic::new(Code::BadProgram, error.to_string()).at(programs[1].place.clone()));
                Json::Null
            })
        });
        translated.clone()
    }
}

/// Exports materials as `materials.json`, with their images as PNG files and their programs in `language`.
pub fn json(library: &Library, names: &[String], language: Language) -> Export {
    let mut exporter = Exporter {
        library,
        language,
        export: Export::default(),
        images: HashMap::default(),
        shaders: HashMap::default(),
    };
    let (mut materials, mut tables) = (Vec::new(), BTreeMap::new());
    for name in names {
        let (material, loaded) = (library.material(name), library.load(name));
        let refused = loaded
            .diagnostics
            .iter()
            .any(|finding| finding.code == Code::OverLimit)
            .then(|| ImageRef::named("_default"));
        let mut bake = |image: &ImageRef, object: &mut Map<String, Json>| {
            object.insert("baked".into(), exporter.image(refused.as_ref().unwrap_or(image)));
        };
        let mut object =
            Describer { dialect: library.dialect(), value: &value, image: &mut bake }.material(&material, true);
        if let Some(image) = &material.falloff_image {
            object["falloff_baked"] = exporter.image(image);
        }
        for (index, stage) in loaded.stages.iter().enumerate() {
            if let StageDrawing::Programs([vertex, fragment]) | StageDrawing::Reflection([vertex, fragment]) =
                &stage.drawing
            {
                object["stages"][index]["shader"] = exporter.shader([vertex, fragment]);
            }
        }
        let op = |op: &Op| match *op {
            Op::Binary(op, left, right) => json!({ "op": op, "a": value(left), "b": value(right) }),
            Op::Lookup(table, index) => {
                json!({ "op": "lookup", "table": material.program.tables()[table.index()].name, "a": value(index) })
            }
        };
        object["ops"] = material.program.ops().iter().map(op).collect();
        for table in material.program.tables() {
            tables.entry(table.name.clone()).or_insert_with(|| json!({ "snap": table.snap, "clamp": table.clamp, "values": table.values.iter().copied().map(number).collect::<Json>() }));
        }
        materials.push(object);
        exporter.export.diagnostics.extend(loaded.diagnostics);
        library.trim();
    }
    let inputs: Vec<_> = Input::all().map(Input::name).collect();
    let document = json!({ "format": "idmtr-materials", "version": SCHEMA_VERSION, "dialect": library.dialect(), "inputs": inputs, "tables": tables, "materials": materials });
    exporter.export.add("", "materials", "json", format!("{document:#}\n").into_bytes());
    exporter.export
}
