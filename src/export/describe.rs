//! A material as JSON. The dump and the export share this; they differ in how a value and an image
//! are written.

use serde_json::{Value as Json, json};

use super::object::{Object, number};
use crate::decl::Skin;
use crate::diagnostic::Place;
use crate::dialect::Dialect;
use crate::expr::{Inputs, Registers, Value};
use crate::image::is_builtin;
use crate::material::{
    AlphaFunc, Blend, Contents, Decal, Deform, Filter, ImageRef, Material, Parallax, ShaderValue,
    Stage, StageProgram, StageSource, TexGen, Usage,
};

/// The first keys of any declaration.
pub(super) fn declaration(name: &str, place: Option<&Place>) -> Object {
    let mut object = Object::default();
    object.put("name", crate::names::lossy(name));
    object.put("implicit", place.is_none());
    if let Some(place) = place {
        // A material that a guide declares starts with its name, which is written in the file.
        let place = place.clone().written();
        object.put("file", &place.source.origin().path);
        object.put("line", place.source.line_of(place.span.start as usize));
    }
    object
}

/// The first keys of a material, which are all that the dump has of a broken one.
fn heading(material: &Material) -> Object {
    let mut object = declaration(&material.name, material.place.as_ref());
    if let Some(error) = material.errors.first() {
        object.put("defaulted", true);
        object.put_json("extra", json!({ "warning": error.to_string() }));
    }
    object
}

/// The keys of a material that hold no value and no loaded image.
fn put_settings(object: &mut Object, material: &Material) {
    /// What the engine calls the description of a material that has none.
    const NO_DESCRIPTION: &str = "<none>";
    let sort = match material.sort.name() {
        Some(name) => json!(name),
        None => number(material.sort.0),
    };
    let usual_contents = Contents::OPAQUE | Contents::SOLID;
    object.put_unless_default("coverage", material.coverage);
    object.put_unless("sort", sort, json!("opaque"));
    object.put_unless_default("cull", material.cull);
    object.put_json("polygon_offset", material.polygon_offset.map(number));
    // The engine keeps this one apart from its flags.
    object.put("flags", material.flags - crate::material::Flags::MIKKTSPACE);
    object.put_unless("contents", material.contents, usual_contents);
    object.put("surface_flags", material.surface_flags);
    object.put("surface_type", material.surface_type);
    object.put("light", material.light);
    object.put_unless_default("spectrum", material.spectrum);
    object.put("falloff_image", material.falloff_image.as_ref().map(source));
    object.put(
        "ambient_diffuse",
        material.ambient_diffuse.as_ref().map(source),
    );
    object.put(
        "ambient_specular",
        material.ambient_specular.as_ref().map(source),
    );
    object.put_unless("fog_alpha", number(material.fog_alpha), json!(0));
    object.put("editor_image", material.editor_image.as_ref().map(source));

    let details = material.details();
    if details.description.as_deref() != Some(NO_DESCRIPTION) {
        object.put("description", &details.description);
    }
    object.put("gui", &details.gui);
    object.put("entity_gui", details.entity_gui);
    object.put("material_image", &details.material_image);
}

fn source(image: &ImageRef) -> String {
    image.name.to_ascii_lowercase()
}

fn decal(decal: &Decal) -> Json {
    json!({
        "stay_ms": decal.stay_ms,
        "fade_ms": decal.fade_ms,
        "start": decal.start.map(number),
        "end": decal.end.map(number),
    })
}

/// The keys of what takes the place of a stage's image.
fn put_replacement(object: &mut Object, stage: &Stage, form: Form) {
    if let Some(subview) = stage.subview {
        let mut view = Object::default();
        view.put("kind", subview.kind);
        if subview.has_size || form == Form::Export {
            view.put("width", subview.width);
            view.put("height", subview.height);
        }
        view.put("inclusive", subview.inclusive);
        object.put_json("dynamic", view);
    }
    match stage.source.as_deref() {
        Some(StageSource::Video {
            file,
            looping,
            audio,
        }) => {
            let mut video = Object::default();
            video.put("file", file);
            video.put("loop", looping);
            video.put("audio", audio);
            object.put_json("video", video);
        }
        Some(StageSource::Sound { waveform: true }) => object.put("sound_map", "waveform"),
        Some(StageSource::Sound { waveform: false }) => object.put("sound_map", "meters"),
        None => {}
    }
}

/// What a description is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A comparison with the engine, which has only what the engine keeps.
    Dump,
    /// Another renderer, which is given the size of every subview.
    Export,
}

pub(super) struct Describer<'a> {
    pub form: Form,
    pub dialect: Dialect,
    pub value: &'a dyn Fn(Value) -> Json,
    /// An image's `baked` key, or null for none.
    pub bake: &'a mut dyn FnMut(&ImageRef) -> Json,
}

impl Describer<'_> {
    /// The keys of a material. A broken one is described as the engine draws it.
    pub fn material(&mut self, material: &Material) -> Json {
        let mut object = heading(material);
        put_settings(&mut object, material);
        if let Some(deform) = &material.deform {
            object.put_json("deform", self.deform(deform));
        }
        let details = material.details();
        if details.decal != Decal::default() {
            object.put_json("decal", decal(&details.decal));
        }
        object.put_unless("renderbump", details.renderbump.as_str(), "");
        let mut stages = Vec::with_capacity(material.stages.len());
        for stage in &material.stages {
            stages.push(self.stage(material, stage));
        }
        object.put_json("stages", stages);
        object.into()
    }

    fn values(&self, values: &[Value]) -> Json {
        values.iter().map(|&value| (self.value)(value)).collect()
    }

    fn rows<const N: usize>(&self, rows: &[[Value; N]]) -> Json {
        rows.iter().map(|row| self.values(row)).collect()
    }

    fn deform(&self, deform: &Deform) -> Object {
        let mut object = Object::default();
        object.put("kind", deform.kind);
        object.put_json("args", self.values(&deform.args));
        object.put("table", deform.table.as_ref().map(|table| &table.name));
        object.put("particle", &deform.particle);
        object
    }

    fn image(&mut self, image: Option<&ImageRef>) -> Json {
        let Some(image) = image else {
            return Json::Null;
        };
        let mut object = Object::default();
        object.put("source", source(image));
        // A built-in image keeps its own options.
        if !is_builtin(&image.name, self.dialect) {
            object.put("cube", image.cube);
            object.put_unless("filter", image.filter, Filter::Mipmapped);
            object.put_unless_default("wrap", image.wrap);
            object.put_unless("quality", image.usage, Usage::Default);
            object.put("no_picmip", image.no_picmip);
        }
        object.put_json("baked", (self.bake)(image));
        object.into()
    }

    fn stage(&mut self, material: &Material, stage: &Stage) -> Json {
        let mut object = Object::default();
        object.put_unless_default("lighting", stage.lighting);
        object.put_unless_default("group", stage.group);
        object.put_unless("condition", (self.value)(stage.condition), json!(1));
        if stage.blend != Blend::REPLACE {
            object.put("blend", [stage.blend.source, stage.blend.destination]);
        }
        object.put("masked", stage.masked);
        object.put_unless_default("depth_test", stage.depth_test);
        object.put("depth_write", stage.depth_write);
        object.put_json("image", self.image(stage.image.as_ref()));
        put_replacement(&mut object, stage, self.form);
        if let Some(parallax) = &stage.parallax {
            object.put_json("parallax", self.parallax(parallax));
        }
        object.put_unless("color", self.values(&stage.color), json!([1, 1, 1, 1]));
        object.put("vertex_color", stage.vertex_color);
        if let Some(test) = stage.alpha_test {
            object.put_json("alpha_test", (self.value)(test.threshold));
            object.put_unless("alpha_func", test.function, AlphaFunc::Greater);
        }
        object.put("ignore_alpha_test", stage.ignore_alpha_test);
        object.put_unless("polygon_offset", number(stage.polygon_offset), json!(0));
        if let Some(matrix) = &stage.matrix {
            object.put_json("matrix", self.rows(&matrix[..]));
        }
        if let Some(kind) = stage.texgen {
            object.put_json("texgen", self.texgen(material, kind));
        }
        if let Some(program) = &stage.program {
            self.put_program(&mut object, program);
        }
        object.into()
    }

    fn parallax(&self, parallax: &Parallax) -> Object {
        let mut object = Object::default();
        object.put_json("min", (self.value)(parallax.min));
        object.put_json("max", (self.value)(parallax.max));
        object.put_json("grazing_angle", number(parallax.grazing_angle));
        object.put("linear_steps", parallax.linear_steps);
        object.put("refine_steps", parallax.refine_steps);
        object.put("shadow_steps", parallax.shadow_steps);
        object.put_json("shadow_softness", parallax.shadow_softness.map(self.value));
        object.put("offset_external_shadows", parallax.offset_external_shadows);
        object
    }

    fn texgen(&self, material: &Material, kind: TexGen) -> Object {
        let mut object = Object::default();
        object.put("kind", kind);
        if let (TexGen::WobbleSky, Some(args)) = (kind, &material.wobble) {
            object.put_json("args", self.values(args));
        }
        object
    }

    fn put_glsl_inputs(&mut self, object: &mut Object, program: &StageProgram) {
        let mut parms = Vec::new();
        for parm in &program.shader_parms {
            let mut entry = Object::default();
            entry.put("name", &parm.name);
            match &parm.value {
                ShaderValue::Numbers(numbers) => entry.put_json("values", self.values(numbers)),
                ShaderValue::Engine { word, .. } => entry.put("engine", word),
            }
            parms.push(Json::from(entry));
        }
        object.put_json("shader_parms", parms);
        let mut textures = Vec::new();
        for texture in &program.shader_textures {
            let mut entry = Object::default();
            entry.put("name", &texture.name);
            entry.put_json("image", self.image(Some(&texture.image)));
            textures.push(Json::from(entry));
        }
        object.put_json("shader_textures", textures);
    }

    fn put_program(&mut self, object: &mut Object, program: &StageProgram) {
        if let Some(file) = &program.vertex {
            object.put("vertex_program", &file.name);
        }
        if let Some(file) = &program.fragment {
            object.put("fragment_program", &file.name);
        }
        object.put("glsl_program", &program.glsl);
        if program.glsl.is_some() {
            self.put_glsl_inputs(object, program);
        }
        object.put("mega_texture", &program.mega_texture);
        object.put_json("vertex_parms", self.rows(&program.vertex_parms));
        object.put_json("fragment_parms", self.rows(&program.fragment_parms));
        let mut maps = Vec::new();
        for image in &program.fragment_maps {
            maps.push(self.image(image.as_ref()));
        }
        object.put_json("fragment_maps", maps);
    }
}

/// A material as the engine sees it for some inputs: one line of `idmtr dump`.
pub fn dump(material: &Material, inputs: &Inputs, dialect: Dialect) -> Json {
    if material.is_defaulted() {
        return heading(material).into();
    }
    let mut registers = Registers::default();
    material.evaluate(inputs, &mut registers);
    let mut describer = Describer {
        form: Form::Dump,
        dialect,
        value: &|value| number(registers.get(value)),
        bake: &mut |_| Json::Null,
    };
    describer.material(material)
}

/// A skin: one line of `idmtr dump --skins`.
pub fn dump_skin(skin: &Skin) -> Json {
    let mut object = declaration(&skin.name, skin.place.as_ref());
    if skin.defaulted {
        object.put("defaulted", true);
        return object.into();
    }
    let mut remaps = Vec::new();
    for remap in &skin.remaps {
        let mut pair = Object::default();
        pair.put("from", &remap.from);
        pair.put("to", &remap.to);
        remaps.push(pair);
    }
    object.put("models", &skin.models);
    object.put_json("remap", remaps);
    object.into()
}
