//! Loads the textures, programs and videos of one material's stages, and reports what fails.
//!
//! Invariant: whatever it takes from the library or reads from the files goes into the record.

mod images;
mod programs;

use images::Unloaded;
pub(super) use programs::ProgramUse;

use super::recorder::Recorder;
use super::{Library, LoadedStage, StageDrawing};
use crate::diagnostic::{Code, Diagnostic, Findings, Span};
use crate::material::{ImageRef, Material, Unshown};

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
        let fits = self.check_limit();
        let mut textures = self.textures(fits).into_iter();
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
}
