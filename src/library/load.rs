//! Loads all that drawing a material needs. Loading never fails: what is missing is replaced as the engine
//! replaces it, and reported.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    AssetError, Library, LightAssets, LoadedLight, LoadedMaterial, LoadedStage, MaterialAssets,
    StageDrawing, supplied,
};
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::shader::PerStage;

use crate::image::Texture;

use crate::material::{
    self, ImageRef, Lighting, Material, Stage, StageSource, TexGen, lookup_name,
};
use crate::syntax::DeclarationKind;
use crate::video::Video;

struct Loading<'a> {
    library: &'a Library,
    material: &'a Material,
    diagnostics: Vec<Diagnostic>,
}

impl Loading<'_> {
    fn report(&mut self, span: Span, finding: Diagnostic) {
        let finding = if finding.place.is_some() {
            finding.of(&self.material.name)
        } else {
            self.material.report(span, finding)
        };
        if !self
            .diagnostics
            .iter()
            .any(|known| known.message == finding.message)
        {
            self.diagnostics.push(finding);
        }
    }

    fn texture(
        &mut self,
        image: &ImageRef,
        loaded: Result<Arc<Texture>, AssetError>,
    ) -> Arc<Texture> {
        let texture = loaded.unwrap_or_else(|error| {
            let finding = match &error {
                AssetError::Image(error) => self.library.explain_image_use(error, image),
                other => Diagnostic::new(Code::BadImage, other.to_string()),
            };
            let undeclared = self.material.place.is_none().then(|| {
                format!(
                    "no material is named {}, so the engine shows the image of that name",
                    quote(&self.material.name)
                )
            });
            self.report(
                image.span,
                undeclared.into_iter().fold(finding, Diagnostic::note),
            );
            Arc::clone(crate::image::BuiltinImage::Default.texture())
        });
        if let Some(finding) = texture
            .files
            .first()
            .and_then(|file| self.library.dds_only(image, file))
        {
            self.report(image.span, finding);
        }
        if crate::image::is_stand_in(&image.name, self.library.dialect()) {
            let message = format!(
                "the game makes {} as it runs, so a plain image stands in",
                quote(&*image.name)
            );
            self.report(image.span, Diagnostic::new(Code::NotDrawn, message));
        }
        texture
    }

    fn program(&mut self, file: &str, stage: ShaderStage, span: Span) -> Option<Arc<Program>> {
        let library = self.library;
        let title = library.dialect().title();
        let own = if library.dialect().runs_arb() {
            library.program(file, stage)
        } else {
            Err(AssetError::Missing(file.to_owned()))
        };
        let stand_in = library
            .stand_in_program(file)
            .filter(|_| matches!(own, Err(AssetError::Missing(_))));
        let finding = match (own, stand_in) {
            (Ok(program), _) => return Some(program),
            (_, Some(stock)) => {
                let reason = if library.dialect().runs_arb() {
                    format!("the game has no `glprogs/{file}`")
                } else {
                    format!("idmtr does not run the shaders of {title}")
                };
                self.report(
                    span,
                    Diagnostic::new(
                        Code::BuiltIn,
                        format!("{reason}, so idmtr's own `{stock}` stands in"),
                    ),
                );
                return supplied::LIBRARY.program(stock, stage).ok();
            }
            (Err(AssetError::Missing(_)), _) if !library.dialect().runs_arb() => {
                let reason = format!(
                    "the stage with {} is not drawn: idmtr does not run the shaders of {title}",
                    quote(file)
                );
                library
                    .missing_shader(file)
                    .unwrap_or_else(|| Diagnostic::new(Code::NotDrawn, reason))
            }
            (Err(AssetError::Program(errors)), _) => {
                errors.into_iter().for_each(|error| {
                    self.report(
                        span,
                        error.note("the game draws nothing with a program that does not compile"),
                    )
                });
                return None;
            }
            (Err(error), _) => Diagnostic::new(Code::MissingProgram, error.to_string()),
        };
        self.report(span, finding);
        None
    }

    fn programs(
        &mut self,
        [(vertex, vertex_span), (fragment, fragment_span)]: [(&str, Span); 2],
    ) -> Option<PerStage<Arc<Program>>> {
        let (vertex, fragment) = (
            self.program(vertex, ShaderStage::Vertex, vertex_span),
            self.program(fragment, ShaderStage::Fragment, fragment_span),
        );
        Some(PerStage {
            vertex: vertex?,
            fragment: fragment?,
        })
    }

    fn drawing(&mut self, stage: &Stage) -> StageDrawing {
        match stage.program.as_deref() {
            _ if stage.is_lit() => StageDrawing::Plain,
            Some(program) => match (&program.vertex, &program.fragment) {
                _ if program.mega_texture.is_some() => StageDrawing::Nothing,
                (Some(vertex), Some(fragment)) => self
                    .programs([(&vertex.0, vertex.1), (&fragment.0, fragment.1)])
                    .map_or(StageDrawing::Nothing, StageDrawing::Programs),
                _ => {
                    if let Some(missing) = program
                        .glsl
                        .as_ref()
                        .and_then(|file| self.library.missing_glsl_program(file))
                    {
                        self.report(stage.span, missing);
                        return StageDrawing::Nothing;
                    }
                    let reason = if program.glsl.is_some() {
                        "idmtr does not run GLSL"
                    } else {
                        "the game needs both a vertex and a fragment program"
                    };
                    self.report(
                        stage.span,
                        Diagnostic::new(
                            Code::NotDrawn,
                            format!("this stage is not drawn: {reason}"),
                        ),
                    );
                    StageDrawing::Nothing
                }
            },
            None if stage.texgen == Some(TexGen::GlassWarp) => StageDrawing::Nothing,
            None if stage.texgen == Some(TexGen::Reflect) => {
                let has_bump = self
                    .material
                    .stages
                    .iter()
                    .any(|stage| stage.lighting == Lighting::Bump);
                let file = if has_bump {
                    "bumpyEnvironment.vfp"
                } else {
                    "environment.vfp"
                };
                self.programs([(file, stage.span); 2])
                    .map_or(StageDrawing::Nothing, StageDrawing::Reflection)
            }
            None => StageDrawing::Plain,
        }
    }

    fn video(&mut self, stage: &Stage) -> Option<Arc<Video>> {
        let finding = match stage.source.as_deref()? {
            StageSource::Sound { .. } => Diagnostic::new(
                Code::NotDrawn,
                "`soundMap` shows a stand-in that follows the sound level, not the game's mix",
            ),
            StageSource::Video { file, .. } => match self.library.stage_video(file) {
                Some(Ok(video)) => return Some(video),
                Some(Err(finding)) => *finding,
                None => Diagnostic::new(
                    Code::NotDrawn,
                    format!("{} is not played: idmtr plays RoQ videos only", quote(file)),
                ),
            },
        };
        self.report(stage.span, finding);
        None
    }

    fn stages(&mut self) -> Vec<LoadedStage> {
        let material = self.material;
        // Uses of one image with the same filter and wrap share a texture, at the highest of their usages.
        let shared = |image: &ImageRef| {
            let is_same = |other: &&ImageRef| {
                other.name.eq_ignore_ascii_case(&image.name)
                    && (other.filter, other.wrap) == (image.filter, image.wrap)
            };
            ImageRef {
                usage: material
                    .images()
                    .filter(is_same)
                    .map(|other| other.usage)
                    .max()
                    .unwrap_or(image.usage),
                ..image.clone()
            }
        };
        let images: Vec<_> = material
            .stages
            .iter()
            .flat_map(Stage::images)
            .map(shared)
            .collect();
        let refusal = self.library.over_limit(material);
        let fits = refusal.is_none();
        if let (Some(refusal), Some(first)) = (refusal, material.stages.first()) {
            self.report(first.span, refusal);
        }
        let load = |image| {
            if fits {
                self.library.texture(image)
            } else {
                Ok(Arc::clone(crate::image::BuiltinImage::Default.texture()))
            }
        };
        let loaded: Vec<_> = images.par_iter().map(load).collect();
        let mut textures = images
            .iter()
            .zip(loaded)
            .map(|(image, loaded)| self.texture(image, loaded))
            .collect::<Vec<_>>()
            .into_iter();
        let stage = |stage: &Stage| {
            let mut next = |image: &Option<ImageRef>| image.as_ref().and_then(|_| textures.next());
            let texture = next(&stage.image);
            let maps = stage
                .program
                .iter()
                .flat_map(|program| &program.fragment_maps)
                .map(next)
                .collect();
            let video = if fits { self.video(stage) } else { None };
            LoadedStage {
                texture,
                maps,
                video,
                drawing: self.drawing(stage),
            }
        };
        material.stages.iter().map(stage).collect()
    }

    fn notes(&mut self) {
        let material = self.material;
        let name = material
            .place
            .as_ref()
            .map_or(Span::default(), |place| place.span);
        for table in material
            .program
            .tables()
            .iter()
            .filter(|table| table.built_in)
        {
            self.report(
                name,
                Diagnostic::new(
                    Code::BuiltIn,
                    format!(
                        "the game has no table `{}`, so idmtr's own stands in",
                        table.name
                    ),
                ),
            );
        }
        for &(keyword, span) in &material.unshown {
            self.report(
                span,
                Diagnostic::new(
                    Code::NotDrawn,
                    format!("the effect of `{}` is not drawn", keyword.name()),
                )
                .note(keyword.doc),
            );
        }
    }
}

impl Library {
    /// Loads a material with its textures, programs and videos, on all cores.
    pub fn load(&self, name: &str) -> LoadedMaterial {
        LoadedMaterial(Arc::new(self.load_assets(name)))
    }

    fn load_assets(&self, name: &str) -> MaterialAssets {
        let (index, canonical) = (self.index(), lookup_name(name.as_bytes()));
        let found = index.find_listed(DeclarationKind::Material, name);
        if found.is_none()
            && self.supply_missing
            && (canonical.starts_with(supplied::STUDIO) || supplied::is_default_light(&canonical))
        {
            let mut loaded = supplied::LIBRARY.load_assets(name);
            loaded.dialect = self.dialect();
            let note = Diagnostic::new(
                Code::BuiltIn,
                format!("the game has no {}, so a plain one stands in", quote(name)),
            );
            loaded
                .diagnostics
                .extend(supplied::is_default_light(&canonical).then_some(note));
            return loaded;
        }
        let written = self.material(name);
        let files = written
            .stages
            .iter()
            .filter_map(|stage| stage.program.as_deref())
            .filter(|program| program.mega_texture.is_none());
        let is_missing = |(file, _): &&(String, Span)| {
            self.dialect().runs_arb()
                && self.stand_in_program(file).is_none()
                && matches!(
                    self.program(file, ShaderStage::Vertex),
                    Err(AssetError::Missing(_))
                )
        };
        let missing: Vec<_> = files
            .flat_map(|program| program.vertex.iter().chain(&program.fragment))
            .filter(is_missing)
            .collect();
        let material = match found.filter(|_| !missing.is_empty()) {
            None => Arc::clone(&written),
            Some(found) => {
                let missing_programs: Vec<_> =
                    missing.iter().map(|(file, _)| file.as_str()).collect();
                let scope = super::index::Scope {
                    missing_programs: &missing_programs,
                    ..self.context(&index)
                };
                Arc::new(material::compile(
                    &scope,
                    found.name(),
                    found.source(),
                    found.declaration(),
                ))
            }
        };
        let mut loading = Loading {
            library: self,
            material: &material,
            diagnostics: Vec::new(),
        };
        loading.diagnostics.extend(
            material
                .errors
                .iter()
                .map(|error| self.unless_contained(error.clone())),
        );
        missing
            .iter()
            .for_each(|(file, span)| loading.report(*span, self.missing_program(file)));
        let stages = loading.stages();
        loading.notes();
        MaterialAssets {
            dialect: self.dialect(),
            stages,
            diagnostics: loading.diagnostics,
            material,
        }
    }

    /// Loads a material for use as a light, with its falloff image and the game's interaction program.
    pub fn load_light(&self, name: &str) -> LoadedLight {
        let mut loaded = self.load_assets(name);
        let material = Arc::clone(&loaded.material);
        let is_supplied =
            self.definition(DeclarationKind::Material, name).is_none() && material.place.is_some();
        let mut loading = Loading {
            library: if is_supplied {
                &supplied::LIBRARY
            } else {
                self
            },
            material: &material,
            diagnostics: loaded.diagnostics,
        };
        let [point_falloff, projected_falloff] =
            ["lights/defaultPointLight", "lights/defaultProjectedLight"].map(|default| {
                let inherited = || {
                    self.material(default)
                        .falloff_image
                        .clone()
                        .map(|image| ImageRef {
                            span: Span::default(),
                            ..image
                        })
                };
                let image = material
                    .falloff_image
                    .clone()
                    .or_else(inherited)
                    .unwrap_or_else(|| ImageRef::named("_noFalloff"));
                let library = if material.falloff_image.is_some() {
                    loading.library
                } else {
                    self
                };
                loading.texture(&image, library.texture(&image))
            });
        // The program is the game's, whoever made the light, so its diagnostics belong to no material.
        let nobody = Material::default();
        let mut fixed = Loading {
            library: self,
            material: &nobody,
            diagnostics: Vec::new(),
        };
        let interaction = fixed.programs([("interaction.vfp", Span::default()); 2]);
        loaded.diagnostics = loading.diagnostics;
        loaded
            .diagnostics
            .extend(fixed.diagnostics.into_iter().map(|finding| Diagnostic {
                material: None,
                ..finding
            }));
        LoadedLight(Arc::new(LightAssets {
            material: LoadedMaterial(Arc::new(loaded)),
            point_falloff,
            projected_falloff,
            interaction,
        }))
    }
}
