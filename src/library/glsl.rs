//! GLSL programs: a pair of shaders in `glprogs/`, and in The Dark Mod the files that they include.
//!
//! Invariant: a built-in file stands in only for one that the game lacks, and is then named.

use std::sync::Arc;

use super::assets::{program_path, within_glprogs};
use super::failures::cannot_find_program;
use super::graph::Node;
use super::{Library, supplied};
use crate::diagnostic::{
    Code, Diagnostic, Findings, Origin, Place, Source, Span, SubjectKind, closest, quote,
};
use crate::dialect::Dialect;
use crate::files::{self, Files};
use crate::glsl::{self, Conventions, darkmod, quake4};
use crate::limits;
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
    /// The game's files that were read: each shader, and after it what it includes.
    pub sources: Vec<Arc<Source>>,
}

/// The name of the program that a material or a path within `glprogs/` names.
pub(super) fn program_key(name: &str, dialect: Dialect) -> String {
    if dialect.has_glsl_keyword() {
        return program_path(within_glprogs(&quake4::program_path(name)));
    }
    program_path(files::stem(name))
}

fn conventions(dialect: Dialect) -> &'static Conventions {
    if dialect.has_glsl_keyword() {
        &quake4::CONVENTIONS
    } else {
        &darkmod::CONVENTIONS
    }
}

/// The two files that Quake 4 takes for a name.
fn find_pair(files: &dyn Files, name: &str) -> Option<PerStage<String>> {
    let mut pairs = quake4::candidates(name).into_iter();
    pairs.find(|pair| pair.iter().all(|path| files::exists(files, path)))
}

fn stands_in(path: &str) -> Diagnostic {
    let message = format!("the game has no {}, so idmtr's own stands in", quote(path));
    Diagnostic::new(Code::BuiltIn, message).about(SubjectKind::Program, path)
}

fn geometry_shader(source: &Arc<Source>) -> Diagnostic {
    let message = "idmtr cannot run a geometry shader, so the stage is not drawn";
    Diagnostic::new(Code::NotDrawn, message).at(source.at(Span::default()))
}

/// Reads the files of shaders, and keeps what is to be said about them.
struct Reader<'a> {
    files: &'a dyn Files,
    dialect: Dialect,
    findings: Findings,
    sources: Vec<Arc<Source>>,
    /// Where each included file is first named.
    named_at: foldhash::HashMap<Origin, Place>,
}

impl<'a> Reader<'a> {
    fn new(files: &'a dyn Files, dialect: Dialect) -> Self {
        Self {
            files,
            dialect,
            findings: Findings::default(),
            sources: Vec::new(),
            named_at: foldhash::HashMap::default(),
        }
    }

    fn finish(self, program: Option<Program>) -> GlslProgram {
        GlslProgram {
            program: program.map(Arc::new),
            diagnostics: self.findings.into_vec(),
            sources: self.sources,
        }
    }

    fn has_read(&self, origin: &Origin) -> bool {
        self.sources.iter().any(|known| known.origin() == origin)
    }

    fn keep(&mut self, source: &Arc<Source>) {
        if !self.has_read(source.origin()) && !supplied::is_glsl_file(source.origin()) {
            self.sources.push(Arc::clone(source));
        }
    }

    /// A finding in an included file is given the lines that lead to it.
    fn report(&mut self, mut finding: Diagnostic) {
        let mut place = finding.place.clone();
        for _ in 0..limits::GLSL_INCLUDE_DEPTH {
            place = place.and_then(|within| self.named_at.get(within.source.origin()).cloned());
            if let Some(place) = &place {
                finding = finding.also(place.clone(), "included here");
            }
        }
        self.findings.insert(finding);
    }

    fn report_all(&mut self, findings: Vec<Diagnostic>) {
        for finding in findings {
            self.report(finding);
        }
    }

    fn include(&mut self, include: &darkmod::Include) -> Result<Arc<Source>, Box<Diagnostic>> {
        let source = self.find_include(include)?;
        if !self.has_read(source.origin()) {
            let named_at = self.named_at.entry(source.origin().clone());
            named_at.or_insert_with(|| include.place.clone());
        }
        self.keep(&source);
        Ok(source)
    }

    fn find_include(&mut self, include: &darkmod::Include) -> Result<Arc<Source>, Box<Diagnostic>> {
        // The parts of a built-in program are its own, whatever the game has.
        if supplied::is_glsl_file(include.place.source.origin())
            && !supplied::is_glsl_include(&include.file)
            && let Some(part) = supplied::glsl_file(&include.file)
        {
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
            let missing = cannot_find_program(&path).at(include.place.clone());
            let all = files::walk(self.files, "glprogs", limits::FOLDER_DEPTH);
            let names = all.iter().map(|path| within_glprogs(path));
            return Err(Box::new(match closest(&include.file, names) {
                Some(likely) => missing.suggest(Some(likely)),
                None => missing
                    .hint("a path is counted from `glprogs/`, not from the file that includes it"),
            }));
        };
        Ok(source)
    }

    fn expand(&mut self, source: &Arc<Source>, stage: ShaderStage) -> Option<Arc<Source>> {
        self.keep(source);
        let expanded = if self.dialect.has_glsl_keyword() {
            quake4::whole_shader(source)
        } else {
            darkmod::expand(source, stage, |include| self.include(include))
        };
        match expanded {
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
        if self.dialect.has_glsl_keyword() {
            let paths = find_pair(self.files, key)?;
            let shaders = PerStage::from_fn(|stage| self.read(&paths[stage]));
            return self.link(&paths.fragment, &shaders);
        }
        let shaders = self.shaders(key);
        self.link(key, &shaders)
    }

    fn link(&mut self, key: &str, shaders: &PerStage<Option<Arc<Source>>>) -> Option<Program> {
        let expanded = PerStage::from_fn(|stage| self.expand(shaders[stage].as_ref()?, stage));
        let sources = PerStage {
            vertex: expanded.vertex.as_ref()?,
            fragment: expanded.fragment.as_ref()?,
        };
        if !self.dialect.has_glsl_keyword()
            && let Some(geometry) = self.read(&format!("{key}.gs"))
        {
            self.report(geometry_shader(&geometry));
            return None;
        }
        self.accept(glsl::compile(key, sources, conventions(self.dialect)))
    }

    fn accept(&mut self, compiled: Result<Program, Vec<Diagnostic>>) -> Option<Program> {
        match compiled {
            Ok(program) => Some(program),
            Err(findings) => {
                self.report_all(findings);
                None
            }
        }
    }

    fn lone_shader(&mut self, path: &str, stage: ShaderStage) -> Option<Program> {
        let source = self.read(path)?;
        let expanded = self.expand(&source, stage)?;
        self.accept(glsl::compile_alone(
            path,
            &expanded,
            stage,
            conventions(self.dialect),
        ))
    }
}

fn is_fault(finding: &Diagnostic) -> bool {
    finding.code != Code::BuiltIn
}

impl Library {
    /// The GLSL program of a name, which is a path within `glprogs/`. In The Dark Mod its extension
    /// does not count, and stock programs and includes that the game lacks are built in. In Quake 4
    /// it is what `glslProgram` names.
    ///
    /// That one of its two shaders is missing is not among its findings.
    pub fn glsl_program(&self, name: &str) -> Arc<GlslProgram> {
        let key = program_key(name, self.dialect());
        let node = Node::GlslProgram(key.clone());
        self.cache.get_infallible(&node, &self.files, |files| {
            let mut reader = Reader::new(files, self.dialect());
            let program = reader.program(&key);
            reader.finish(program)
        })
    }

    /// The stage that a file is the GLSL shader of, by its extension.
    pub fn glsl_stage(&self, path: &str) -> Option<ShaderStage> {
        if self.dialect().has_glsl_keyword() {
            quake4::stage_of(path)
        } else {
            darkmod::stage_of(path)
        }
    }

    /// Whether a path is that of a vertex or a fragment shader whose program has the other.
    pub(crate) fn has_glsl_partner(&self, path: &str) -> bool {
        let exists = |path: &String| files::exists(&self.files, path);
        self.glsl_stage(path).is_some()
            && files::is_within(&path.to_ascii_lowercase(), "glprogs")
            && quake4::pair_of(path).is_some_and(|pair| pair.iter().all(exists))
    }

    /// The program that the shader's file at a game path belongs to. If the other of the two
    /// is missing, this one is compiled [alone](glsl::compile_alone).
    pub fn glsl_shader(&self, path: &str) -> Arc<GlslProgram> {
        match self.glsl_stage(path) {
            Some(stage) if files::exists(&self.files, path) && !self.has_glsl_partner(path) => {
                let mut reader = Reader::new(&self.files, self.dialect());
                let program = reader.lone_shader(path, stage);
                Arc::new(reader.finish(program))
            }
            _ if self.dialect().has_glsl_keyword() => {
                self.glsl_program(&quake4::program_name(path))
            }
            _ => self.glsl_program(within_glprogs(path)),
        }
    }

    /// The findings of a text as a shader of one stage, whatever the other says.
    fn check_alone(&self, source: &Arc<Source>, stage: ShaderStage) -> Vec<Diagnostic> {
        let mut reader = Reader::new(&self.files, self.dialect());
        if let Some(expanded) = reader.expand(source, stage) {
            reader.report_all(glsl::check(&expanded, stage, conventions(self.dialect())));
        }
        reader.findings.into_vec()
    }

    /// A file may need what its includer declares, so it is checked within each that has it.
    fn check_include(&self, include: &Arc<Source>) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        let mut is_included = false;
        let mut paths = files::walk(&self.files, "glprogs", limits::FOLDER_DEPTH);
        paths.sort();
        for path in paths {
            let mut reader = Reader::new(&self.files, self.dialect());
            if let Some(stage) = darkmod::stage_of(&path)
                && let Some(shader) = reader.read(&path)
            {
                reader.expand(&shader, stage);
                if reader.has_read(include.origin()) {
                    is_included = true;
                    findings.extend(self.check_alone(&shader, stage));
                }
            }
        }
        if is_included {
            return findings.into_vec();
        }
        let in_vertex_shader = self.check_alone(include, ShaderStage::Vertex);
        if in_vertex_shader.iter().any(Diagnostic::is_error) {
            return self.check_alone(include, ShaderStage::Fragment);
        }
        in_vertex_shader
    }

    /// The findings of the GLSL file at a game path in `glprogs/`: its own, or else those of the
    /// program that it is a shader of.
    pub fn check_glsl(&self, path: &str) -> Vec<Diagnostic> {
        let source = match files::read_source(&self.files, path) {
            Ok(Some(source)) => source,
            Ok(None) => return Vec::new(),
            Err(unreadable) => return vec![*unreadable],
        };
        let Some(stage) = self.glsl_stage(path) else {
            if files::has_extension(path, "gs") {
                return vec![geometry_shader(&source)];
            }
            return self.check_include(&source);
        };
        let own = self.check_alone(&source, stage);
        if own.iter().any(is_fault) {
            return own;
        }
        self.glsl_shader(path).diagnostics.clone()
    }
}
