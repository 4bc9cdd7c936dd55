//! Puts what a library has made into words, so that two libraries can be compared.

use idmtr::check::{Checker, Reach, UseGraph};
use idmtr::decl::Emission;
use idmtr::diagnostic::Diagnostic;
use idmtr::image::Texture;
use idmtr::library::{LoadedGui, LoadedLight, LoadedMaterial, LoadedParticle, StageDrawing};
use idmtr::map::{Level, Look, PlacedModel};
use idmtr::shader::ShaderStage;
use idmtr::{Inputs, Library};

const MILLISECONDS: i32 = 300;

pub fn first_texel(texture: &Texture) -> [u8; 4] {
    texture.base().texel(0, 0)
}

pub fn first_difference(seen: &[String], expected: &[String]) -> Option<String> {
    let line = (0..seen.len().max(expected.len())).find(|&at| seen.get(at) != expected.get(at))?;
    Some(format!(
        "{:?}, and not {:?}",
        seen.get(line),
        expected.get(line)
    ))
}

fn describe_drawing(drawing: &StageDrawing) -> String {
    match drawing {
        StageDrawing::Programs(programs) | StageDrawing::Reflection(programs) => {
            String::from_utf8_lossy(programs.fragment.place.text()).into_owned()
        }
        StageDrawing::Glsl(program) => {
            let modules = [ShaderStage::Vertex, ShaderStage::Fragment].map(|it| program.module(it));
            format!("{modules:?}")
        }
        other => format!("{other:?}"),
    }
}

fn describe_particle(loaded: &LoadedParticle) -> String {
    let mut quads = Vec::new();
    for stage in 0..loaded.particle.stages.len() {
        loaded
            .particle
            .emit(stage, &Emission::at(MILLISECONDS), &mut quads);
    }
    let materials: String = loaded.materials.iter().map(describe_material).collect();
    format!("{quads:?} {materials}")
}

fn describe_gui(gui: &LoadedGui) -> String {
    let mut quads = Vec::new();
    gui.draw(MILLISECONDS, &[], &mut quads);
    let materials = gui.materials.iter().map(|it| describe_material(&it.loaded));
    format!("{quads:?} {}", String::from_iter(materials))
}

fn describe_material(loaded: &LoadedMaterial) -> String {
    let inputs = Inputs::at(MILLISECONDS as f32 / 1000.0);
    let mut dump = idmtr::export::dump(&loaded.material, &inputs, loaded.dialect);
    // Text that only moves changes no handle, so these places are left out.
    dump["file"].take();
    dump["line"].take();
    dump["extra"]["warning"].take();
    let mut text = dump.to_string();
    for stage in &loaded.stages {
        let frame = stage.video.as_ref().and_then(|video| video.frame(0));
        for texture in [&stage.texture, &frame].into_iter().flatten() {
            text += &format!(" {} {:?}", texture.base().size(), first_texel(texture));
        }
        text += &describe_drawing(&stage.drawing);
    }
    text.extend(loaded.particles.as_ref().map(describe_particle));
    text.extend(loaded.gui.as_ref().map(describe_gui));
    for finding in &loaded.diagnostics {
        text += &format!(" {}", finding.message);
    }
    text
}

/// All that decides how a light, and its material on a surface, are drawn and what is said of them.
pub fn describe(light: &LoadedLight) -> String {
    let mut text = describe_material(&light.material);
    text += &format!(" {:?}", first_texel(&light.point_falloff));
    if let Some(programs) = &light.interaction {
        text += &String::from_utf8_lossy(programs.fragment.place.text());
    }
    text
}

fn with_hints(finding: &Diagnostic) -> String {
    format!("{finding} {:?}", finding.hints)
}

/// All that a library makes of its materials, places and hints included.
pub fn state(library: &Library) -> Vec<String> {
    let mut state = Vec::new();
    for material in library.materials() {
        let light = library.load_light(&material.name);
        state.push(describe(&light));
        state.extend(light.compiled().place.iter().map(ToString::to_string));
        state.extend(light.material.diagnostics.iter().map(with_hints));
    }
    state
}

fn describe_model(library: &Library, model: &PlacedModel) -> String {
    let mut text = format!("{:?} {:?}", model.transform, model.parms);
    text += &format!(
        " {:?} {:?} {}",
        model.entity, model.area, model.casts_shadows
    );
    match &model.look {
        Look::Surfaces(surfaces) => {
            for surface in surfaces {
                text += &format!(" {:?}", surface.mesh.vertices());
                text += &describe_material(&library.load(&surface.material));
            }
        }
        Look::Particle { name, .. } => text += &describe_particle(&library.load_particle(name)),
        other => panic!("{other:?}"),
    }
    for path in model.guis.iter().flatten() {
        let gui = library.load_gui(path, &model.gui_state);
        text += &describe_gui(&gui);
        text.extend(gui.diagnostics.iter().map(with_hints));
    }
    text
}

/// A level, with all that it names loaded.
pub fn level_state(library: &Library, level: &Level) -> Vec<String> {
    let mut state = vec![
        format!("{:?} {}", level.geometry, level.is_whole),
        format!("{:?} {:?}", level.areas, level.lights),
    ];
    state.extend(
        level
            .entities
            .iter()
            .map(|it| format!("{} {}", it.name, it.place)),
    );
    state.extend(
        level
            .models
            .iter()
            .map(|model| describe_model(library, model)),
    );
    state.extend(level.diagnostics.iter().map(with_hints));
    state
}

/// What `check --unused` finds.
pub fn findings(library: &Library) -> Vec<String> {
    let mut findings = Checker::default().check(library, |_| true);
    match UseGraph::new(library, Reach::Everything).unused(false) {
        Ok(unused) => findings.extend(unused.iter().map(|it| it.finding())),
        Err(error) => findings.push(*error),
    }
    findings.iter().map(with_hints).collect()
}
