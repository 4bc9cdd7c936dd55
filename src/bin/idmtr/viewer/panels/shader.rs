//! The WGSL of each program stage of a material. It is translated once for each set of programs.

use std::sync::Arc;

use egui::{RichText, Ui};
use idmtr::arb::{Language, Program, translate};
use idmtr::library::{LoadedMaterial, StageDrawing};
use idmtr::shader::PerStage;

use super::code;
use crate::viewer::theme;

struct ProgramStage<'a> {
    index: usize,
    programs: &'a PerStage<Arc<Program>>,
}

/// What a stage's translation depends on.
#[derive(PartialEq)]
struct StageKey {
    index: usize,
    fingerprints: PerStage<u64>,
}

struct Translation {
    keys: Vec<StageKey>,
    lines: Vec<String>,
}

impl ProgramStage<'_> {
    fn key(&self) -> StageKey {
        StageKey {
            index: self.index,
            fingerprints: self.programs.as_ref().map(|program| program.fingerprint),
        }
    }

    fn translate(&self) -> String {
        let PerStage { vertex, fragment } = self.programs;
        let shader = translate(&[vertex, fragment], Language::Wgsl);
        let code = match shader.and_then(|shader| shader.code()) {
            Ok(code) => String::from_utf8_lossy(&code).into_owned(),
            Err(error) => error.to_string(),
        };
        let file = &fragment.place.source.origin().path;
        format!("// Stage {}: {file}\n{code}", self.index)
    }
}

fn program_stages(material: &LoadedMaterial) -> Vec<ProgramStage<'_>> {
    let program_stage = |index: usize| match &material.stages[index].drawing {
        StageDrawing::Programs(programs) | StageDrawing::Reflection(programs) => {
            Some(ProgramStage { index, programs })
        }
        _ => None,
    };
    let order = material.material.drawing_order();
    order.filter_map(program_stage).collect()
}

fn translation(ui: &Ui, material: &LoadedMaterial) -> Arc<Translation> {
    let stages = program_stages(material);
    let keys: Vec<_> = stages.iter().map(ProgramStage::key).collect();
    let id = ui.scope_id().with("shader");
    if let Some(kept) = ui.data(|data| data.get_temp::<Arc<Translation>>(id))
        && kept.keys == keys
    {
        return kept;
    }
    let text: String = stages.iter().map(ProgramStage::translate).collect();
    let lines = text.lines().map(str::to_owned).collect();
    let translation = Arc::new(Translation { keys, lines });
    ui.data_mut(|data| data.insert_temp(id, Arc::clone(&translation)));
    translation
}

pub fn show(ui: &mut Ui, material: &LoadedMaterial) {
    let translation = translation(ui, material);
    if translation.lines.is_empty() {
        ui.weak("This material has no program stage.");
        return;
    }
    code::list(ui, "shader", translation.lines.len(), |ui, index| {
        let line = &translation.lines[index];
        let color = if line.starts_with("//") {
            theme::ACCENT
        } else {
            theme::TEXT
        };
        ui.label(RichText::new(line).monospace().color(color));
    });
}
