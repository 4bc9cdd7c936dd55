//! The Dark Mod's programs: a pair of GLSL shaders in `glprogs/`, and the files that they include.
//!
//! Invariant: a built-in file stands in only for one that the game lacks, and is then named.

use std::sync::Arc;

use super::graph::Node;
use super::{Library, supplied};
use crate::diagnostic::{Code, Diagnostic, Source, SubjectKind, quote};
use crate::files::{self, Files};
use crate::glsl::{self, darkmod};
use crate::shader::{PerStage, Program, ShaderStage};

/// What loading a GLSL program gave.
#[derive(Debug)]
#[non_exhaustive]
pub struct GlslProgram {
    /// The program, unless it cannot be drawn.
    pub program: Option<Arc<Program>>,
    /// Why it cannot be drawn, and what stands in for files that the game lacks. A finding without
    /// a place is about the program's name.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read: each shader, and after it what it includes.
    pub sources: Vec<Arc<Source>>,
}

/// The name of the program that a material or a path within `glprogs/` names.
pub(super) fn program_key(name: &str) -> String {
    super::assets::program_path(files::stem(name))
}

fn stands_in(path: &str) -> Diagnostic {
    let message = format!("the game has no {}, so idmtr's own stands in", quote(path));
    Diagnostic::new(Code::BuiltIn, message).about(SubjectKind::Program, path)
}

/// Reads the files of shaders, and keeps what is to be said about them.
struct Reader<'a> {
    files: &'a dyn Files,
    diagnostics: Vec<Diagnostic>,
    sources: Vec<Arc<Source>>,
}

impl<'a> Reader<'a> {
    fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            diagnostics: Vec::new(),
            sources: Vec::new(),
        }
    }

    fn keep(&mut self, source: &Arc<Source>) {
        if self
            .sources
            .iter()
            .all(|known| known.origin() != source.origin())
        {
            self.sources.push(Arc::clone(source));
        }
    }

    /// Both shaders may be at fault for one file that they include.
    fn report(&mut self, finding: Diagnostic) {
        let line = finding.to_string();
        if self
            .diagnostics
            .iter()
            .all(|known| known.to_string() != line)
        {
            self.diagnostics.push(finding);
        }
    }

    fn include(&mut self, include: &darkmod::Include) -> Result<Arc<Source>, Box<Diagnostic>> {
        // The parts of a built-in program are its own, whatever the game has.
        if supplied::is_glsl_file(include.place.source.origin())
            && !supplied::is_glsl_include(&include.file)
            && let Some(part) = supplied::glsl_file(&include.file)
        {
            self.keep(&part);
            return Ok(part);
        }
        let path = format!("glprogs/{}", include.file);
        let mut source = files::read_source(self.files, &path)?;
        if source.is_none() && supplied::is_glsl_include(&include.file) {
            if !supplied::is_glsl_file(include.place.source.origin()) {
                self.report(stands_in(&path).at(include.place.clone()));
            }
            source = supplied::glsl_file(&include.file);
        }
        let Some(source) = source else {
            let missing = Diagnostic::new(
                Code::MissingProgram,
                format!("cannot find {}", quote(&path)),
            );
            let hint = "a path is counted from `glprogs/`, not from the file that includes it";
            return Err(Box::new(missing.at(include.place.clone()).hint(hint)));
        };
        self.keep(&source);
        Ok(source)
    }

    fn expand(&mut self, source: &Arc<Source>, stage: ShaderStage) -> Option<Arc<Source>> {
        self.keep(source);
        match darkmod::expand(source, stage, |include| self.include(include)) {
            Ok(expanded) => Some(expanded),
            Err(failure) => {
                self.report(*failure);
                None
            }
        }
    }

    fn read(&mut self, path: &str) -> Option<Arc<Source>> {
        files::read_source(self.files, path).unwrap_or_else(|unreadable| {
            self.report(*unreadable);
            None
        })
    }

    /// A stand-in's shaders fit only each other, so they are taken both or not at all.
    fn shaders(&mut self, key: &str) -> PerStage<Option<Arc<Source>>> {
        let paths = darkmod::EXTENSIONS.map(|extension| format!("{key}.{extension}"));
        let name = key.strip_prefix("glprogs/").unwrap_or(key);
        if let Some(stock) = supplied::glsl_program(name)
            && paths.iter().all(|path| !files::exists(self.files, path))
        {
            self.report(stands_in(&format!("glprogs/{stock}.fs")));
            return darkmod::EXTENSIONS
                .map(|extension| supplied::glsl_file(&format!("{stock}.{extension}")));
        }
        paths.map(|path| self.read(&path))
    }

    fn program(&mut self, key: &str) -> Option<Program> {
        let shaders = self.shaders(key);
        let expanded = PerStage::from_fn(|stage| self.expand(shaders[stage].as_ref()?, stage));
        let sources = PerStage {
            vertex: expanded.vertex.as_ref()?,
            fragment: expanded.fragment.as_ref()?,
        };
        if let Some(geometry) = self.read(&format!("{key}.gs")) {
            let message = "idmtr cannot run a geometry shader, so the stage is not drawn";
            let place = geometry.at(Default::default());
            self.report(Diagnostic::new(Code::NotDrawn, message).at(place));
            return None;
        }
        match glsl::compile(key, sources, &darkmod::CONVENTIONS) {
            Ok(program) => Some(program),
            Err(findings) => {
                for finding in findings {
                    self.report(finding);
                }
                None
            }
        }
    }
}

impl Library {
    /// The Dark Mod's program of a name, which is a path within `glprogs/` whose extension does not
    /// count. Stock programs and includes that the game lacks are built in.
    ///
    /// That one of its two shaders is missing is not among its findings.
    pub fn glsl_program(&self, name: &str) -> Arc<GlslProgram> {
        let key = program_key(name);
        let node = Node::GlslProgram(key.clone());
        let Ok(loaded) = self.cache.get(&node, &self.files, |files| {
            let mut reader = Reader::new(files);
            Ok::<_, std::convert::Infallible>(GlslProgram {
                program: reader.program(&key).map(Arc::new),
                diagnostics: reader.diagnostics,
                sources: reader.sources,
            })
        });
        loaded
    }
}
