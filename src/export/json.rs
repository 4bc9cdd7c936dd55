//! The unevaluated IR as JSON, with baked images and translated shaders. `docs/export.md` gives the schema.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::{Map, Value as Json, json};

use super::describe::{Describer, number};
use super::{Destination, Export, Output};
use crate::arb::{Language, Program, translate};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::Table;
use crate::expr::{Input, Op, Value};
use crate::library::{Library, StageDrawing};
use crate::material::{CubeLayout, ImageRef, Usage, Wrap};
use crate::shader::PerStage;

/// The version of the schema. It rises only if a key changes its meaning or goes away.
pub const SCHEMA_VERSION: u32 = 1;

fn value(value: Value) -> Json {
    match value {
        Value::Constant(constant) if constant == 0.0 && constant.is_sign_negative() => json!(-0.0),
        Value::Constant(constant) => number(constant),
        Value::Register(register) => json!({ "register": register.index() }),
    }
}

/// All that decides the texels of an image's largest level.
#[derive(PartialEq, Eq, Hash)]
struct Texels {
    name: String,
    cube: Option<CubeLayout>,
    /// The wrap mode, if it paints a border.
    border: Option<Wrap>,
    is_bump: bool,
    /// RBDOOM may swap a specular image for another.
    is_swapped: bool,
}

struct Exporter<'a> {
    library: &'a Library,
    language: Language,
    export: Output<'a>,
    images: HashMap<Texels, Vec<String>>,
    shaders: HashMap<[Vec<u8>; 2], Json>,
    tables: BTreeMap<String, Arc<Table>>,
}

impl Exporter<'_> {
    /// The PNG files of an image: one, or a cube's six. A missing image is `_default`.
    fn image(&mut self, image: &ImageRef) -> Json {
        let texture = self
            .library
            .texture(image)
            .unwrap_or_else(|_| crate::image::BuiltinImage::Default.texture().clone());
        let texels = Texels {
            name: image.name.to_ascii_lowercase(),
            cube: image.cube,
            border: Some(image.wrap)
                .filter(|wrap| matches!(wrap, Wrap::ZeroClamp | Wrap::AlphaZeroClamp)),
            is_bump: texture.has_bump_layout,
            is_swapped: image.usage == Usage::Specular
                && self.library.image_loader().is_rmao(image),
        };
        let files = self.images.entry(texels).or_insert_with(|| {
            let suffixes = if texture.is_cube() {
                &["_px", "_nx", "_py", "_ny", "_pz", "_nz"][..]
            } else {
                &[""]
            };
            let mut files = Vec::new();
            for (levels, suffix) in texture.faces.iter().zip(suffixes) {
                files.push(self.export.add(
                    "images/",
                    &format!("{}{suffix}", image.name),
                    "png",
                    &levels[0].to_png(),
                ));
            }
            files
        });
        let x_in_alpha = texture.has_bump_layout || &*image.name == "_flat";
        json!({ "files": files, "x_in_alpha": x_in_alpha, "wrap": texture.wrap, "filter": texture.filter })
    }

    fn shader(&mut self, programs: [&Program; 2]) -> Json {
        let translated =
            self.shaders.entry(programs.map(|program| program.place.text().to_vec())).or_insert_with(|| {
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
                                    &shader.stage_code(program.stage)?,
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

    fn material(&mut self, name: &str) -> Json {
        let library = self.library;
        let material = library.material(name);
        let loaded = library.load(name);
        let refused = loaded
            .diagnostics
            .iter()
            .any(|finding| finding.code == Code::OverLimit)
            .then(|| ImageRef::named("_default"));
        let mut bake = |image: &ImageRef, object: &mut Map<String, Json>| {
            object.insert(
                "baked".into(),
                self.image(refused.as_ref().unwrap_or(image)),
            );
        };
        let mut object = Describer {
            dialect: library.dialect(),
            value: &value,
            image: &mut bake,
        }
        .material(&material, true);
        if let Some(image) = &material.falloff_image {
            object["falloff_baked"] = self.image(image);
        }
        for (index, stage) in loaded.stages.iter().enumerate() {
            if let StageDrawing::Programs(PerStage { vertex, fragment })
            | StageDrawing::Reflection(PerStage { vertex, fragment }) = &stage.drawing
            {
                object["stages"][index]["shader"] = self.shader([vertex, fragment]);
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
            self.tables
                .entry(table.name.clone())
                .or_insert_with(|| Arc::clone(table));
        }
        self.export
            .diagnostics
            .extend(loaded.diagnostics.iter().cloned());
        object
    }
}

fn table(table: &Table) -> Json {
    let values: Json = table.values.iter().copied().map(number).collect();
    json!({ "snap": table.snap, "clamp": table.clamp, "values": values })
}

/// A value as indented text, for a place this many levels deep.
fn indented(value: &Json, depth: usize) -> String {
    format!("{value:#}").replace('\n', &format!("\n{}", "  ".repeat(depth)))
}

/// Exports materials as `materials.json`, with their images as PNG files and their programs in `language`. Returns
/// what is wrong with them.
pub fn write_json(
    library: &Library,
    names: &[String],
    language: Language,
    destination: &mut dyn Destination,
) -> io::Result<Vec<Diagnostic>> {
    let mut exporter = Exporter {
        library,
        language,
        export: Output::new(destination),
        images: HashMap::default(),
        shaders: HashMap::default(),
        tables: BTreeMap::new(),
    };
    let inputs: Vec<_> = Input::all().map(Input::name).collect();
    let head = json!({ "format": "idmtr-materials", "version": SCHEMA_VERSION, "dialect": library.dialect(), "inputs": inputs });
    // The document is written piece by piece, so its last two keys are added to the text of the first four.
    let head = format!(
        "{},\n  \"materials\": [",
        indented(&head, 0).trim_end_matches(['\n', '}'])
    );
    let document = exporter
        .export
        .add("", "materials", "json", head.as_bytes());
    for (index, name) in names.iter().enumerate() {
        let material = exporter.material(name);
        let separator = if index == 0 { "" } else { "," };
        exporter.export.append(
            &document,
            &format!("{separator}\n    {}", indented(&material, 2)),
        )?;
        library.trim();
    }
    let tables: Json = exporter
        .tables
        .iter()
        .map(|(name, found)| (name, table(found)))
        .collect();
    exporter.export.append(
        &document,
        &format!("\n  ],\n  \"tables\": {}\n}}\n", indented(&tables, 1)),
    )?;
    Ok(exporter.export.diagnostics)
}

/// The same, into memory.
pub fn json(library: &Library, names: &[String], language: Language) -> Export {
    Export::gather(|export| write_json(library, names, language, export))
}
