//! The unevaluated IR as JSON, with baked images and translated shaders. `docs/export.md` gives the
//! schema.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::{Map, Value as Json, json};

use super::describe::{Describer, Form};
use super::object::number;
use super::{Destination, Export, Output};
use crate::arb::{Language, Program, TranslateError, translate};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Input, Op, Operator, Table, Value};
use crate::glsl;
use crate::image::{BuiltinImage, Texture};
use crate::library::{Library, StageDrawing};
use crate::material::{CubeLayout, ImageRef, Material, Usage, Wrap};
use crate::shader::{self, PerStage, ShaderStage};

/// The version of the schema. It rises only if a key changes its meaning or goes away.
pub const SCHEMA_VERSION: u32 = 1;

fn value(value: Value) -> Json {
    match value {
        // Dividing by it shows the sign.
        Value::Constant(constant) if constant == 0.0 && constant.is_sign_negative() => json!(-0.0),
        Value::Constant(constant) => number(constant),
        Value::Register(register) => json!({ "register": register.index() }),
    }
}

fn ops(material: &Material) -> Json {
    let op = |op: &Op| match *op {
        Op::Binary(Operator::DivideOrZero, left, right) => {
            json!({ "op": Operator::Divide, "a": value(left), "b": value(right), "by_zero": 0 })
        }
        Op::Binary(op, left, right) => json!({ "op": op, "a": value(left), "b": value(right) }),
        Op::Lookup(table, index) => {
            let table = &material.program.tables()[table.index()].name;
            json!({ "op": "lookup", "table": table, "a": value(index) })
        }
    };
    material.program.ops().iter().map(op).collect()
}

fn table(table: &Table) -> Json {
    let values: Json = table.values.iter().copied().map(number).collect();
    json!({ "snap": table.snap, "clamp": table.clamp, "values": values })
}

/// All that decides the texels of an image's largest level.
#[derive(PartialEq, Eq, Hash)]
struct ImageKey {
    name: String,
    cube: Option<CubeLayout>,
    /// The wrap mode, if it paints a border.
    border: Option<Wrap>,
    is_bump: bool,
    /// RBDOOM may swap a specular image for another.
    is_swapped: bool,
}

/// The texts of a pair of programs.
#[derive(PartialEq, Eq, Hash)]
struct ShaderKey {
    vertex: Vec<u8>,
    fragment: Vec<u8>,
}

/// Writes the PNG files of a texture: one, or a cube's six.
fn write_faces(output: &mut Output<'_>, name: &str, texture: &Texture) -> Vec<String> {
    let suffixes: &[&str] = if texture.is_cube() {
        crate::material::CubeLayout::Native.face_suffixes()
    } else {
        &[""]
    };
    let mut paths = Vec::new();
    for (face, suffix) in suffixes.iter().enumerate() {
        let png = texture.self_contained(face).to_png();
        paths.push(output.add("images/", &format!("{name}{suffix}"), "png", &png));
    }
    paths
}

struct Exporter<'a> {
    library: &'a Library,
    language: Language,
    output: Output<'a>,
    images: HashMap<ImageKey, Vec<String>>,
    shaders: HashMap<ShaderKey, Json>,
    /// By the name of the program.
    glsl_shaders: HashMap<String, Json>,
    tables: BTreeMap<String, Arc<Table>>,
}

impl Exporter<'_> {
    /// An image's `baked` key. A missing image is `_default`.
    fn bake(&mut self, image: &ImageRef) -> Json {
        let loaded = self.library.texture(image);
        let texture = loaded.as_ref().unwrap_or(BuiltinImage::Default.texture());
        let has_border = matches!(image.wrap, Wrap::ZeroClamp | Wrap::AlphaZeroClamp);
        let key = ImageKey {
            name: image.name.to_ascii_lowercase(),
            cube: image.cube,
            border: has_border.then_some(image.wrap),
            is_bump: texture.has_bump_layout || texture.is_two_channel_normal(),
            is_swapped: image.usage == Usage::Specular
                && self.library.image_loader().is_rmao(image),
        };
        let write = || write_faces(&mut self.output, &image.name, texture);
        let files = self.images.entry(key).or_insert_with(write);
        let is_flat = std::ptr::eq::<Texture>(&**texture, &**BuiltinImage::Flat.texture());
        let mut baked = json!({
            "files": files,
            "x_in_alpha": texture.has_bump_layout || is_flat,
            "wrap": texture.wrap,
            "filter": texture.filter,
        });
        if texture.is_two_channel_normal() {
            baked["two_channel"] = true.into();
        }
        baked
    }

    fn write_shader(
        &mut self,
        vertex: &Program,
        fragment: &Program,
    ) -> Result<Json, TranslateError> {
        let shader = translate(&[vertex, fragment], self.language)?;
        let mut files = Map::new();
        for program in [vertex, fragment] {
            let stage = program.stage;
            let source = &program.place.source.origin().path;
            let name = format!("{}_{stage}", source.trim_start_matches("glprogs/"));
            let extension = self.language.extension(stage);
            let code = shader.stage_code(stage)?;
            let path = self.output.add("shaders/", &name, extension, &code);
            files.insert(stage.to_string(), path.into());
        }
        Ok(json!({ "language": self.language, "files": files, "layout": shader.layout }))
    }

    /// A stage's `shader` key, which is null if the programs cannot be translated.
    fn shader(&mut self, vertex: &Program, fragment: &Program) -> Json {
        let key = ShaderKey {
            vertex: vertex.place.text().to_vec(),
            fragment: fragment.place.text().to_vec(),
        };
        if let Some(written) = self.shaders.get(&key) {
            return written.clone();
        }
        let written = match self.write_shader(vertex, fragment) {
            Ok(written) => written,
            Err(error) => {
                let finding = Diagnostic::new(Code::BadProgram, error.to_string());
                let place = fragment.place.clone();
                self.output.diagnostics.push(finding.at(place));
                Json::Null
            }
        };
        self.shaders.insert(key, written.clone());
        written
    }

    fn write_glsl_shader(&mut self, program: &shader::Program) -> Result<Json, glsl::WriteError> {
        let mut files = Map::new();
        for &stage in ShaderStage::ALL {
            let code = glsl::write(program, stage, self.language)?;
            let name = format!("{}_{stage}", program.name().trim_start_matches("glprogs/"));
            let extension = self.language.extension(stage);
            let path = self.output.add("shaders/", &name, extension, &code);
            files.insert(stage.to_string(), path.into());
        }
        let layout = glsl::Layout::of(program);
        Ok(json!({ "language": self.language, "files": files, "layout": layout }))
    }

    /// A stage's `glsl_shader` key, which is null if the program cannot be written.
    fn glsl_shader(&mut self, program: &shader::Program) -> Json {
        if let Some(written) = self.glsl_shaders.get(program.name()) {
            return written.clone();
        }
        let written = self.write_glsl_shader(program).unwrap_or_else(|error| {
            let message = format!("`{}`: {error}", program.name());
            let finding = Diagnostic::new(Code::BadProgram, message);
            self.output.diagnostics.push(finding);
            Json::Null
        });
        let name = program.name().to_owned();
        self.glsl_shaders.insert(name, written.clone());
        written
    }

    fn material(&mut self, name: &str) -> Json {
        let material = self.library.material(name);
        let loaded = self.library.load(name);
        let is_over_limit = |finding: &Diagnostic| finding.code == Code::OverLimit;
        let has_refused_images = loaded.diagnostics.iter().any(is_over_limit);
        let default_image = ImageRef::named("_default");
        let mut describer = Describer {
            form: Form::Export,
            dialect: self.library.dialect(),
            value: &value,
            bake: &mut |image| {
                self.bake(if has_refused_images {
                    &default_image
                } else {
                    image
                })
            },
        };
        let mut object = describer.material(&material);

        if let Some(image) = &material.falloff_image {
            object["falloff_baked"] = self.bake(image);
        }
        if let Some(image) = &material.ambient_diffuse {
            object["ambient_diffuse_baked"] = self.bake(image);
        }
        if let Some(image) = &material.ambient_specular {
            object["ambient_specular_baked"] = self.bake(image);
        }
        for (index, stage) in loaded.stages.iter().enumerate() {
            if let StageDrawing::Programs(PerStage { vertex, fragment })
            | StageDrawing::Reflection(PerStage { vertex, fragment }) = &stage.drawing
            {
                object["stages"][index]["shader"] = self.shader(vertex, fragment);
            } else if let StageDrawing::Glsl(program) = &stage.drawing {
                object["stages"][index]["glsl_shader"] = self.glsl_shader(program);
            }
        }
        object["ops"] = ops(&material);
        for table in material.program.tables() {
            let entry = self.tables.entry(table.name.clone());
            entry.or_insert_with(|| Arc::clone(table));
        }
        let findings = loaded.diagnostics.iter().cloned();
        self.output.diagnostics.extend(findings);
        object
    }
}

/// A value as indented text, for a place this many levels deep.
fn indented(value: &Json, depth: usize) -> String {
    format!("{value:#}").replace('\n', &format!("\n{}", "  ".repeat(depth)))
}

/// The document up to its first material. It is written piece by piece, so the object and the list
/// are left open.
fn opening(library: &Library) -> String {
    let inputs: Vec<_> = Input::all().map(Input::name).collect();
    let head = json!({
        "format": "idmtr-materials",
        "version": SCHEMA_VERSION,
        "dialect": library.dialect(),
        "inputs": inputs,
    });
    let head = indented(&head, 0);
    let keys = head.trim_end_matches(['\n', '}']);
    format!("{keys},\n  \"materials\": [")
}

/// The document after its last material.
fn closing(tables: &BTreeMap<String, Arc<Table>>) -> String {
    let entries = tables.iter().map(|(name, found)| (name, table(found)));
    let tables = indented(&entries.collect(), 1);
    format!("\n  ],\n  \"tables\": {tables}\n}}\n")
}

/// Exports materials as `materials.json`, with their images as PNG files and their programs in
/// `language`. Returns what is wrong with them.
pub fn write_json(
    library: &Library,
    names: &[String],
    language: Language,
    destination: &mut dyn Destination,
) -> io::Result<Vec<Diagnostic>> {
    let mut output = Output::new(destination);
    let document = output.add("", "materials", "json", opening(library).as_bytes());
    let mut exporter = Exporter {
        library,
        language,
        output,
        images: HashMap::default(),
        shaders: HashMap::default(),
        glsl_shaders: HashMap::default(),
        tables: BTreeMap::new(),
    };
    for (index, name) in names.iter().enumerate() {
        let material = indented(&exporter.material(name), 2);
        let separator = if index == 0 { "" } else { "," };
        let text = format!("{separator}\n    {material}");
        exporter.output.append(&document, &text)?;
        library.trim();
    }
    let text = closing(&exporter.tables);
    exporter.output.append(&document, &text)?;
    Ok(exporter.output.diagnostics)
}

/// The same, into memory.
pub fn json(library: &Library, names: &[String], language: Language) -> Export {
    Export::gather(|export| write_json(library, names, language, export))
}
