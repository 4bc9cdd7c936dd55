//! The WGSL of each program stage of a material. It is translated once for each set of programs.

use std::sync::Arc;

use egui::{RichText, Ui};
use idmtr::arb::{Language, Program, translate};
use idmtr::glsl::{self, darkmod};
use idmtr::library::{LoadedMaterial, StageDrawing};
use idmtr::shader::{self, PerStage, ShaderStage};

use super::code;
use crate::viewer::theme;

#[derive(Clone)]
enum Programs {
    Arb(PerStage<Arc<Program>>),
    Glsl(Arc<shader::Program>),
}

/// Equal programs have the same translation.
impl PartialEq for Programs {
    fn eq(&self, other: &Self) -> bool {
        let fingerprints = |pair: &PerStage<Arc<Program>>| pair.as_ref().map(|it| it.fingerprint);
        match (self, other) {
            (Self::Arb(own), Self::Arb(other)) => fingerprints(own) == fingerprints(other),
            (Self::Glsl(own), Self::Glsl(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

#[derive(PartialEq)]
struct ProgramStage {
    index: usize,
    programs: Programs,
}

struct Translation {
    stages: Vec<ProgramStage>,
    lines: Vec<String>,
}

impl ProgramStage {
    fn section(&self, file: &str, code: Result<Vec<u8>, impl ToString>) -> String {
        let code = match code {
            Ok(code) => String::from_utf8_lossy(&code).into_owned(),
            Err(error) => error.to_string() + "\n",
        };
        format!("// Stage {}: {file}\n{code}", self.index)
    }

    fn translate(&self) -> String {
        match &self.programs {
            Programs::Arb(PerStage { vertex, fragment }) => {
                let shader = translate(&[vertex, fragment], Language::Wgsl);
                let file = &fragment.place.source.origin().path;
                self.section(file, shader.and_then(|shader| shader.code()))
            }
            Programs::Glsl(program) => {
                let of_stage = |&stage: &ShaderStage| {
                    // Quake 4's programs go by their fragment shader's file.
                    let file = match glsl::quake4::pair_of(program.name()) {
                        Some(pair) => pair[stage].clone(),
                        None => format!("{}.{}", program.name(), darkmod::EXTENSIONS[stage]),
                    };
                    self.section(&file, glsl::write(program, stage, Language::Wgsl))
                };
                ShaderStage::ALL.iter().map(of_stage).collect()
            }
        }
    }
}

fn program_stages(material: &LoadedMaterial) -> Vec<ProgramStage> {
    let program_stage = |index: usize| {
        let programs = match &material.stages[index].drawing {
            StageDrawing::Programs(pair) | StageDrawing::Reflection(pair) => {
                Programs::Arb(pair.clone())
            }
            StageDrawing::Glsl(program) => Programs::Glsl(Arc::clone(program)),
            _ => return None,
        };
        Some(ProgramStage { index, programs })
    };
    let order = material.material.drawing_order();
    order.filter_map(program_stage).collect()
}

fn translation(ui: &Ui, material: &LoadedMaterial) -> Arc<Translation> {
    let stages = program_stages(material);

    let id = ui.scope_id().with("shader");
    if let Some(kept) = ui.data(|data| data.get_temp::<Arc<Translation>>(id))
        && kept.stages == stages
    {
        return kept;
    }
    let text: String = stages.iter().map(ProgramStage::translate).collect();
    let lines = text.lines().map(str::to_owned).collect();
    let translation = Arc::new(Translation { stages, lines });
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
