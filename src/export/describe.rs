//! A material as JSON. The dump and the export share this; they differ in how a value and an image are written.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::decl::Skin;
use crate::diagnostic::Place;
use crate::expr::{Inputs, Registers, Value};
use crate::image::is_builtin;
use crate::material::{
    AlphaFunc, Blend, Contents, Decal, Filter, ImageRef, Material, Stage, StageSource, TexGen,
    Usage,
};
use crate::syntax::Dialect;

/// A number that reads back as the same `f32`. Zero has no sign, and what is not finite is a string.
pub(super) fn number(value: f32) -> Json {
    match value {
        _ if value.is_nan() => json!("nan"),
        _ if value.is_infinite() => json!(if value > 0.0 { "inf" } else { "-inf" }),
        _ if value.fract() == 0.0 && value.abs() < 1e15 => json!(value as i64),
        _ => json!(value.to_string().parse::<f64>().unwrap_or(value.into())),
    }
}

#[derive(Default)]
struct Object(Map<String, Json>);

impl Object {
    /// Adds a key, unless its value is null, false or an empty list.
    fn put(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.json(key, json!(value))
    }

    fn json(&mut self, key: &str, value: Json) -> &mut Self {
        if !(value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty)) {
            self.0.insert(key.to_owned(), value);
        }
        self
    }

    fn unless<T: Serialize + PartialEq>(&mut self, key: &str, value: T, default: T) -> &mut Self {
        if value != default {
            self.0.insert(key.to_owned(), json!(value));
        }
        self
    }

    fn unless_default<T: Serialize + PartialEq + Default>(
        &mut self,
        key: &str,
        value: T,
    ) -> &mut Self {
        self.unless(key, value, T::default())
    }

    fn declared(name: &str, place: Option<&Place>) -> Self {
        let mut object = Self::default();
        object
            .put("name", crate::names::lossy(name))
            .put("implicit", place.is_none());
        // A material that a guide declares starts with its name, which is written in the file.
        if let Some(place) = place.cloned().map(Place::written) {
            object
                .put("file", &place.source.origin().path)
                .put("line", place.source.line_of(place.span.start as usize));
        }
        object
    }

    fn take(&mut self) -> Json {
        Json::Object(std::mem::take(&mut self.0))
    }
}

pub(super) struct Describer<'a> {
    pub dialect: Dialect,
    pub value: &'a dyn Fn(Value) -> Json,
    /// More keys for an image.
    pub image: &'a mut dyn FnMut(&ImageRef, &mut Map<String, Json>),
}

impl Describer<'_> {
    fn values(&self, values: &[Value]) -> Json {
        values.iter().map(|&value| (self.value)(value)).collect()
    }

    fn rows<const N: usize>(&self, rows: &[[Value; N]]) -> Json {
        rows.iter().map(|row| self.values(row)).collect()
    }

    fn image(&mut self, image: Option<&ImageRef>) -> Json {
        let Some(image) = image else {
            return Json::Null;
        };
        let mut object = Object::default();
        object.put("source", image.name.to_ascii_lowercase());
        if !is_builtin(&image.name, self.dialect) {
            object
                .put("cube", image.cube)
                .unless("filter", image.filter, Filter::Mipmapped)
                .unless_default("wrap", image.wrap);
            object
                .unless("quality", image.usage, Usage::Default)
                .put("no_picmip", image.no_picmip);
        }
        (self.image)(image, &mut object.0);
        object.take()
    }

    fn stage(&mut self, material: &Material, stage: &Stage) -> Json {
        let mut object = Object::default();
        object.unless_default("lighting", stage.lighting).unless(
            "condition",
            (self.value)(stage.condition),
            json!(1),
        );
        object
            .put(
                "blend",
                (stage.blend != Blend::REPLACE)
                    .then_some([stage.blend.source, stage.blend.destination]),
            )
            .put("masked", stage.masked);
        object
            .unless_default("depth_test", stage.depth_test)
            .put("depth_write", stage.depth_write)
            .json("image", self.image(stage.image.as_ref()));
        object.put(
            "dynamic",
            stage.subview.map(
                |(kind, [width, height])| json!({ "kind": kind, "width": width, "height": height }),
            ),
        );
        match stage.source.as_deref() {
            Some(StageSource::Video { file, looping }) => object.json(
                "video",
                Object::default()
                    .put("file", file)
                    .put("loop", looping)
                    .take(),
            ),
            Some(StageSource::Sound { waveform }) => {
                object.put("sound_map", if *waveform { "waveform" } else { "meters" })
            }
            None => &mut object,
        };
        object
            .unless("color", self.values(&stage.color), json!([1, 1, 1, 1]))
            .put("vertex_color", stage.vertex_color);
        if let Some(test) = stage.alpha_test {
            object
                .json("alpha_test", (self.value)(test.threshold))
                .unless("alpha_func", test.function, AlphaFunc::Greater);
        }
        object
            .put("ignore_alpha_test", stage.ignore_alpha_test)
            .unless("polygon_offset", number(stage.polygon_offset), json!(0));
        object.put(
            "matrix",
            stage.matrix.as_ref().map(|matrix| self.rows(&matrix[..])),
        );
        if let Some(kind) = stage.texgen {
            let args = material
                .wobble
                .filter(|_| kind == TexGen::WobbleSky)
                .map(|args| self.values(&args));
            object.json(
                "texgen",
                Object::default().put("kind", kind).put("args", args).take(),
            );
        }
        if let Some(program) = &stage.program {
            let [vertex, fragment] = [&program.vertex, &program.fragment]
                .map(|file| file.as_ref().map(|(name, _)| name));
            object
                .put("vertex_program", vertex)
                .put("fragment_program", fragment)
                .put("glsl_program", &program.glsl)
                .put("mega_texture", &program.mega_texture);
            object
                .json("vertex_parms", self.rows(&program.vertex_parms))
                .json("fragment_parms", self.rows(&program.fragment_parms));
            object.json(
                "fragment_maps",
                program
                    .fragment_maps
                    .iter()
                    .map(|image| self.image(image.as_ref()))
                    .collect(),
            );
        }
        object.take()
    }

    /// The keys of a material. With `even_defaulted`, a broken one is described as the engine draws it.
    pub fn material(&mut self, material: &Material, even_defaulted: bool) -> Json {
        let mut object = Object::declared(&material.name, material.place.as_ref());
        if let Some(error) = material.errors.first() {
            object
                .put("defaulted", true)
                .put("extra", json!({ "warning": error.to_string() }));
            if !even_defaulted {
                return object.take();
            }
        }
        let details = material.details();
        let source =
            |image: &Option<ImageRef>| image.as_ref().map(|image| image.name.to_ascii_lowercase());
        object.unless_default("coverage", material.coverage).unless(
            "sort",
            material
                .sort
                .name()
                .map_or_else(|| number(material.sort.0), Json::from),
            json!("opaque"),
        );
        object
            .unless_default("cull", material.cull)
            .put("polygon_offset", material.polygon_offset.map(number))
            .put("flags", material.flags);
        object
            .unless(
                "contents",
                material.contents,
                Contents::OPAQUE | Contents::SOLID,
            )
            .put("surface_flags", material.surface_flags);
        object
            .put("surface_type", material.surface_type)
            .put("light", material.light)
            .unless_default("spectrum", material.spectrum);
        object
            .put("falloff_image", source(&material.falloff_image))
            .put("editor_image", source(&material.editor_image));
        object
            .put(
                "description",
                details
                    .description
                    .as_ref()
                    .filter(|text| *text != "<none>"),
            )
            .put("gui", &details.gui)
            .put("entity_gui", details.entity_gui);
        if let Some(deform) = &material.deform {
            let table = deform.table.as_ref().map(|table| &table.name);
            object.json(
                "deform",
                Object::default()
                    .put("kind", deform.kind)
                    .json("args", self.values(&deform.args))
                    .put("table", table)
                    .put("particle", &deform.particle)
                    .take(),
            );
        }
        let Decal {
            stay_ms,
            fade_ms,
            start,
            end,
        } = details.decal;
        object.put("decal", (details.decal != Decal::default()).then(|| json!({ "stay_ms": stay_ms, "fade_ms": fade_ms, "start": start.map(number), "end": end.map(number) })));
        object
            .unless("renderbump", &*details.renderbump, "")
            .json(
                "stages",
                material
                    .stages
                    .iter()
                    .map(|stage| self.stage(material, stage))
                    .collect(),
            )
            .take()
    }
}

/// A material as the engine sees it for some inputs: one line of `idmtr dump`.
pub fn dump(material: &Material, inputs: &Inputs, dialect: Dialect) -> Json {
    let mut registers = Registers::default();
    material.evaluate(inputs, &mut registers);
    Describer {
        dialect,
        value: &|value| number(registers.get(value)),
        image: &mut |_, _| {},
    }
    .material(material, false)
}

/// A skin: one line of `idmtr dump --skins`.
pub fn dump_skin(skin: &Skin) -> Json {
    let mut object = Object::declared(&skin.name, skin.place.as_ref());
    if skin.defaulted {
        return object.put("defaulted", true).take();
    }
    let remaps = skin.remaps.iter().map(|remap| {
        Object::default()
            .put("from", &remap.from)
            .put("to", &remap.to)
            .take()
    });
    object
        .put("models", &skin.models)
        .json("remap", remaps.collect())
        .take()
}
