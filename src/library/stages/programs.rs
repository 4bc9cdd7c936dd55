//! How each stage of a material is drawn, with the programs that this takes.

use std::sync::Arc;

use super::Loading;
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Severity, Span, quote};
use crate::dialect::LightingModel;
use crate::glsl::quake4;
use crate::library::assets::program_path;
use crate::library::glsl::program_key;
use crate::library::graph::Node;
use crate::library::{AssetError, StageDrawing, StockProgram, supplied};
use crate::material::{Lighting, ProgramFile, Stage, StageProgram, TexGen};
use crate::shader::PerStage;
use crate::syntax::canonical_name;

/// A file in `glprogs/`, and where a material names it.
#[derive(Clone, Copy)]
pub(in crate::library) struct ProgramUse<'a> {
    pub file: &'a str,
    pub span: Span,
}

impl<'a> From<&'a ProgramFile> for ProgramUse<'a> {
    fn from(file: &'a ProgramFile) -> Self {
        Self {
            file: &file.name,
            span: file.span,
        }
    }
}

impl<'a> Loading<'a> {
    pub(super) fn drawing(&mut self, stage: &Stage) -> StageDrawing {
        if stage.is_lit() {
            return StageDrawing::Plain;
        }
        if let Some(program) = &stage.program {
            return self.program_drawing(stage, program);
        }
        match stage.texgen {
            Some(TexGen::GlassWarp) => StageDrawing::Nothing,
            Some(TexGen::Reflect)
                if self.library.dialect().rules().lighting == LightingModel::Doom3 =>
            {
                self.reflection(stage)
            }
            _ => StageDrawing::Plain,
        }
    }

    fn program_drawing(&mut self, stage: &Stage, program: &StageProgram) -> StageDrawing {
        if self.library.dialect().runs_glsl()
            && let Some(file) = &program.fragment
        {
            return self.glsl_drawing(file);
        }
        if let Some(file) = &program.glsl {
            return self.glsl_keyword_drawing(file, program);
        }
        if self.library.dialect().rules().lighting == LightingModel::RbDoom
            && let Some(file) = program.fragment.as_ref().or(program.vertex.as_ref())
        {
            return self.stock_drawing(file);
        }
        if let (Some(vertex), Some(fragment)) = (&program.vertex, &program.fragment) {
            let programs = self.programs(vertex.into(), fragment.into());
            return programs.map_or(StageDrawing::Nothing, StageDrawing::Programs);
        }
        let reason = "the game needs both a vertex and a fragment program";
        self.report_not_drawn(stage.span, format!("this stage is not drawn: {reason}"));
        StageDrawing::Nothing
    }

    fn stock_drawing(&mut self, file: &ProgramFile) -> StageDrawing {
        if let Some(stock) = StockProgram::from_name(canonical_name(&file.name)) {
            return StageDrawing::Stock(stock);
        }
        let message = format!(
            "the stage with {} is not drawn: of the shaders in the engine, idmtr has only the three \
             `heatHaze` ones and `colorProcess`",
            quote(&file.name)
        );
        let warning = Diagnostic::new(Code::NotDrawn, message).with_severity(Severity::Warning);
        self.report(file.span, warning);
        StageDrawing::Nothing
    }

    fn glsl_program(
        &mut self,
        ProgramUse { file, span }: ProgramUse<'_>,
    ) -> Option<Arc<crate::shader::Program>> {
        let key = program_key(file, self.library.dialect());
        self.recorder.uses(Node::GlslProgram(key));
        let loaded = self.library.glsl_program(file);
        for finding in &loaded.diagnostics {
            self.report(span, finding.clone());
        }
        loaded.program.clone()
    }

    fn glsl_keyword_drawing(&mut self, file: &str, given: &StageProgram) -> StageDrawing {
        let span = given.glsl_span;
        let Some(program) = self.glsl_program(ProgramUse { file, span }) else {
            if let Some(mut missing) = self.library.missing_glsl_program(self.recorder, file) {
                // A name without its extension may stand for other files.
                missing.replacement = None;
                self.report(span, missing);
            }
            return StageDrawing::Nothing;
        };
        let faults = quake4::missing_samplers(&program, given);
        if faults.is_empty() {
            return StageDrawing::Glsl(program);
        }
        for fault in faults {
            self.report(fault.span, fault.finding);
        }
        StageDrawing::Nothing
    }

    fn glsl_drawing(&mut self, file: &ProgramFile) -> StageDrawing {
        if let Some(program) = self.glsl_program(file.into()) {
            return StageDrawing::Glsl(program);
        }
        if let Some(missing) = self.library.missing_shader(self.recorder, &file.name) {
            self.report(file.span, missing);
        }
        StageDrawing::Nothing
    }

    /// As in `RB_PrepareStageTexturing`, a bump stage anywhere in the material picks the program.
    fn reflection(&mut self, stage: &Stage) -> StageDrawing {
        let stages = &self.material.stages;
        let file = if stages.iter().any(|it| it.lighting == Lighting::Bump) {
            "bumpyEnvironment.vfp"
        } else {
            "environment.vfp"
        };
        let span = stage.span;
        let program = ProgramUse { file, span };
        let programs = self.programs(program, program);
        programs.map_or(StageDrawing::Nothing, StageDrawing::Reflection)
    }

    /// The ARB programs that the material names, the game lacks, and nothing stands in for.
    pub fn missing_programs(&self) -> Vec<ProgramUse<'a>> {
        if !self.library.dialect().runs_arb() {
            return Vec::new();
        }
        let is_missing = |file| {
            let loaded = self.load_program(file, ShaderStage::Vertex);
            matches!(loaded, Err(AssetError::Missing(_)))
        };
        let stages = self.material.stages.iter();
        stages
            .filter_map(|stage| stage.program.as_deref())
            .filter(|program| program.mega_texture.is_none())
            .flat_map(|program| program.vertex.iter().chain(&program.fragment))
            .map(ProgramUse::from)
            .filter(|named| self.library.stand_in_program(named.file).is_none())
            .filter(|named| is_missing(named.file))
            .collect()
    }

    pub fn programs(
        &mut self,
        vertex: ProgramUse<'_>,
        fragment: ProgramUse<'_>,
    ) -> Option<PerStage<Arc<Program>>> {
        // Both are loaded, so that the faults of both are reported.
        let vertex = self.program(vertex, ShaderStage::Vertex);
        let fragment = self.program(fragment, ShaderStage::Fragment);
        Some(PerStage {
            vertex: vertex?,
            fragment: fragment?,
        })
    }

    fn load_program(&self, file: &str, stage: ShaderStage) -> Result<Arc<Program>, AssetError> {
        self.recorder.uses(Node::Program(program_path(file), stage));
        self.library.program(file, stage)
    }

    fn program(&mut self, named: ProgramUse<'_>, stage: ShaderStage) -> Option<Arc<Program>> {
        if !self.library.dialect().runs_arb() {
            return self.foreign_program(named, stage);
        }
        let ProgramUse { file, span } = named;
        match self.load_program(file, stage) {
            Ok(program) => return Some(program),
            Err(AssetError::Missing(_))
                if let Some(stock) = self.library.stand_in_program(file) =>
            {
                let reason = format!("the game has no `glprogs/{file}`");
                return self.stand_in(stock, stage, span, &reason);
            }
            Err(AssetError::Program(errors)) => {
                let effect = "the game draws nothing with a program that does not compile";
                for error in errors {
                    self.report(span, error.note(effect));
                }
            }
            Err(error) => {
                let error = Diagnostic::new(Code::MissingProgram, error.to_string());
                self.report(span, error);
            }
        }
        None
    }

    /// The stand-in for a program of an engine whose language is not ARB, if there is one.
    fn foreign_program(
        &mut self,
        ProgramUse { file, span }: ProgramUse<'_>,
        stage: ShaderStage,
    ) -> Option<Arc<Program>> {
        let title = self.library.dialect().title();
        let reason = format!("idmtr does not run the shaders of {title}");
        if let Some(stock) = self.library.stand_in_program(file) {
            return self.stand_in(stock, stage, span, &reason);
        }
        match self.library.missing_shader(self.recorder, file) {
            Some(missing) => self.report(span, missing),
            None => {
                let message = format!("the stage with {} is not drawn: {reason}", quote(file));
                self.report_not_drawn(span, message);
            }
        }
        None
    }

    fn stand_in(
        &mut self,
        stock: &str,
        stage: ShaderStage,
        span: Span,
        reason: &str,
    ) -> Option<Arc<Program>> {
        let message = format!("{reason}, so idmtr's own `{stock}` stands in");
        self.report(span, Diagnostic::new(Code::BuiltIn, message));
        supplied::LIBRARY.program(stock, stage).ok()
    }
}
