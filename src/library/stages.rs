//! Loads the textures, programs and videos of one material's stages, and reports what fails.
//!
//! Invariant: whatever it takes from the library or reads from the files goes into the record.

use std::sync::Arc;

use rayon::prelude::*;

use super::assets::{mega_path, program_path, texture_key, video_path};
use super::glsl::program_key;
use super::graph::Node;
use super::recorder::Recorder;
use super::{AssetError, Library, LoadedStage, StageDrawing, StockProgram, supplied};
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Findings, Severity, Span, quote};
use crate::dialect::{ImageRules, LightingModel};
use crate::glsl::quake4;
use crate::image::{self, MegaTexture, Texture};
use crate::material::{
    Filter, ImageRef, Lighting, Material, ProgramFile, Stage, StageProgram, StageSource, TexGen,
    Unshown, Wrap,
};
use crate::shader::PerStage;
use crate::syntax::canonical_name;
use crate::video::Video;

/// A file in `glprogs/`, and where a material names it.
#[derive(Clone, Copy)]
pub(super) struct ProgramUse<'a> {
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

/// Uses of one image with the same filter and wrap share a texture, at the highest of their usages,
/// as in `idImageManager::ImageFromFile`.
fn shared_use(material: &Material, image: &ImageRef) -> ImageRef {
    let is_same = |other: &&ImageRef| {
        other.name.eq_ignore_ascii_case(&image.name)
            && other.filter == image.filter
            && other.wrap == image.wrap
    };
    let usages = material.images().filter(is_same).map(|other| other.usage);
    ImageRef {
        usage: usages.max().unwrap_or(image.usage),
        ..image.clone()
    }
}

/// An image of a stage as the engine loads it. In the BFG engines each use has a texture of its
/// own, and RBDOOM's lights sample all of a surface's images in one way.
fn as_loaded(material: &Material, stage: &Stage, image: &ImageRef, rules: &ImageRules) -> ImageRef {
    if !rules.stores_by_use && rules.bimage.is_none() {
        return shared_use(material, image);
    }
    let mut image = image.clone();
    if rules.stores_by_use && stage.is_lit() {
        image.wrap = Wrap::Repeat;
        image.filter = Filter::Mipmapped;
    }
    image
}

fn default_texture() -> Arc<Texture> {
    Arc::clone(image::BuiltinImage::Default.texture())
}

/// A file cannot be used, and that has been reported.
struct Unloaded;

/// One material while it is loaded.
pub(super) struct Loading<'a> {
    library: &'a Library,
    recorder: &'a Recorder<'a>,
    material: &'a Material,
    findings: Findings,
}

impl<'a> Loading<'a> {
    pub fn new(library: &'a Library, recorder: &'a Recorder<'a>, material: &'a Material) -> Self {
        Self {
            library,
            recorder,
            material,
            findings: Findings::ignoring_places(),
        }
    }

    pub fn finish(self) -> Findings {
        self.findings
    }

    /// Reports a finding at a span of the material, unless it has a place of its own.
    pub fn report(&mut self, span: Span, finding: Diagnostic) {
        let finding = if finding.place.is_some() {
            finding.of(&self.material.name)
        } else {
            self.material.report(span, finding)
        };
        self.findings.insert(finding);
    }

    fn report_not_drawn(&mut self, span: Span, message: impl Into<String>) {
        self.report(span, Diagnostic::new(Code::NotDrawn, message));
    }

    pub fn stages(&mut self) -> Vec<LoadedStage> {
        let material = self.material;
        // The limit counts every video, also if it then loads none.
        for stage in &material.stages {
            if let Some(StageSource::Video { file, .. }) = stage.source.as_deref() {
                self.recorder.uses(Node::Video(video_path(file)));
            }
        }
        let texels_of = |image: &ImageRef| self.library.image_texels(self.recorder, image);
        let refusal = self.library.over_limit(material, texels_of);
        let fits = refusal.is_none();
        if let (Some(refusal), Some(first)) = (refusal, material.stages.first()) {
            self.report(first.span, refusal);
        }

        let rules = &self.library.dialect().rules().images;
        let mut images = Vec::new();
        for stage in &material.stages {
            images.extend(
                stage
                    .images()
                    .map(|image| as_loaded(material, stage, image, rules)),
            );
        }
        let results: Vec<_> = if fits {
            let load = |image| self.load_texture(image);
            images.par_iter().map(load).collect()
        } else {
            vec![Ok(default_texture()); images.len()]
        };
        let mut textures = Vec::with_capacity(images.len());
        for (image, result) in images.iter().zip(results) {
            textures.push(self.accept_texture(image, result));
        }

        // The textures are in the order of `Stage::images`.
        let mut textures = textures.into_iter();
        let mut texture_for = |image: Option<&ImageRef>| match image {
            Some(_) => textures.next(),
            None => None,
        };
        let mut stages = Vec::with_capacity(material.stages.len());
        for stage in &material.stages {
            let texture = texture_for(stage.image.as_ref());
            let mut maps = Vec::new();
            for map in stage.program.iter().flat_map(|it| &it.fragment_maps) {
                maps.push(texture_for(map.as_ref()));
            }
            for named in stage.program.iter().flat_map(|it| &it.shader_textures) {
                maps.push(texture_for(Some(&named.image)));
            }
            let mega_texture = self.mega_texture(stage);
            let drawing = match &mega_texture {
                Err(Unloaded) => StageDrawing::Nothing,
                Ok(_) => self.drawing(stage),
            };
            stages.push(LoadedStage {
                texture,
                maps,
                video: if fits { self.video(stage) } else { None },
                mega_texture: mega_texture.unwrap_or_default(),
                drawing,
            });
        }
        stages
    }

    /// Reports the tables that are supplied, and the keywords whose effect is not drawn.
    pub fn report_approximations(&mut self) {
        let material = self.material;
        let whole = material.place.as_ref().map(|place| place.span);
        for table in material.program.tables() {
            if table.built_in {
                let name = &table.name;
                let message = format!("the game has no table `{name}`, so idmtr's own stands in");
                let note = Diagnostic::new(Code::BuiltIn, message);
                self.report(whole.unwrap_or_default(), note);
            }
        }
        for &Unshown { keyword, span } in &material.unshown {
            let message = format!("the effect of `{}` is not drawn", keyword.name());
            let note = Diagnostic::new(Code::NotDrawn, message).note(keyword.doc);
            self.report(span, note);
        }
    }

    pub fn texture(&mut self, image: &ImageRef) -> Arc<Texture> {
        self.accept_texture(image, self.load_texture(image))
    }

    fn load_texture(&self, image: &ImageRef) -> Result<Arc<Texture>, AssetError> {
        let key = texture_key(image, self.library.dialect());
        self.recorder.uses(Node::Texture(key));
        self.library.texture(image)
    }

    /// The texture that the game draws, given what loading an image gave.
    pub fn accept_texture(
        &mut self,
        image: &ImageRef,
        loaded: Result<Arc<Texture>, AssetError>,
    ) -> Arc<Texture> {
        let texture = match loaded {
            Ok(texture) => texture,
            Err(error) => {
                self.report_image_error(image, &error);
                default_texture()
            }
        };
        if let Some(file) = texture.files.first()
            && let Some(finding) = self.library.dds_only(image, file)
        {
            self.report(image.span, finding);
        }
        if image::is_stand_in(&image.name, self.library.dialect()) {
            let name = quote(&*image.name);
            let message = format!("the game makes {name} as it runs, so a plain image stands in");
            self.report_not_drawn(image.span, message);
        }
        texture
    }

    fn report_image_error(&mut self, image: &ImageRef, error: &AssetError) {
        let mut finding = match error {
            AssetError::Image(error) => self.library.explain_image_use(error, image),
            other => Diagnostic::new(Code::BadImage, other.to_string()),
        };
        if self.material.place.is_none() {
            finding = finding.note(format!(
                "no material is named {}, so the engine shows the image of that name",
                quote(&self.material.name)
            ));
        }
        self.report(image.span, finding);
    }

    fn mega_texture(&mut self, stage: &Stage) -> Result<Option<Arc<MegaTexture>>, Unloaded> {
        let Some(name) = stage
            .program
            .as_ref()
            .and_then(|it| it.mega_texture.as_ref())
        else {
            return Ok(None);
        };
        self.recorder.uses(Node::MegaTexture(mega_path(name)));
        self.library.mega_texture(name).map(Some).map_err(|error| {
            self.report(stage.span, error.of_mega_texture());
            Unloaded
        })
    }

    fn video(&mut self, stage: &Stage) -> Option<Arc<Video>> {
        match stage.source.as_deref()? {
            StageSource::Sound { .. } => {}
            StageSource::Video { file, .. } => {
                match self.library.stage_video(self.recorder, file) {
                    Ok(Some(video)) => return Some(video),
                    Ok(None) => self.report_not_drawn(
                        stage.span,
                        format!("{} is not played: idmtr plays RoQ videos only", quote(file)),
                    ),
                    Err(finding) => self.report(stage.span, *finding),
                }
            }
        }
        None
    }

    fn drawing(&mut self, stage: &Stage) -> StageDrawing {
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
