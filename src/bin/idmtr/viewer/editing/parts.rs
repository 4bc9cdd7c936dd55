//! The pieces of text that make what is selected: its declaration, its tables, its programs, and
//! the declarations that it draws with.

use std::sync::Arc;

use idmtr::Library;
use idmtr::arb::ShaderStage;
use idmtr::diagnostic::{Place, Source, Span};
use idmtr::dialect::DeclarationKind;
use idmtr::library::{Definition, LoadedMaterial, LoadedParticle};

use crate::entry::leaf;
use crate::viewer::workers::Effect;

/// More would not fit a row.
const MOST_PARTS: usize = 24;

#[derive(Clone)]
pub struct Part {
    pub title: String,
    /// Whole lines.
    pub place: Place,
    /// `None` for a whole file.
    pub definition: Option<Definition>,
    /// The temporaries of its ARB fragment program.
    pub temporaries: Vec<String>,
}

/// The lines of a declaration, and of the comment directly above it.
fn lines_of(definition: &Definition) -> Place {
    let source = &definition.source;
    let span = definition.declaration.span();
    let is_comment = |line| source.text()[source.line_span(line).range()].starts_with(b"//");
    let mut first = source.line_of(span.start as usize);
    while first > 1 && is_comment(first - 1) {
        first -= 1;
    }
    let last = source.line_of((span.end as usize).saturating_sub(1));
    source.at(source.line_span(first).to(source.line_span(last)))
}

struct Collector<'a> {
    library: &'a Library,
    parts: Vec<Part>,
}

impl Collector<'_> {
    fn add(&mut self, part: Part) {
        let is_same = |known: &Part| {
            known.place.span == part.place.span
                && known.place.source.origin() == part.place.source.origin()
        };
        if self.parts.len() < MOST_PARTS && !self.parts.iter().any(is_same) {
            self.parts.push(part);
        }
    }

    fn declaration(&mut self, kind: DeclarationKind, name: &str) {
        if let Some(definition) = self.library.definition(kind, name) {
            let written = String::from_utf8_lossy(definition.place().text()).into_owned();
            self.add(Part {
                title: format!("{kind} {}", leaf(&written)),
                place: lines_of(&definition),
                definition: Some(definition),
                temporaries: Vec::new(),
            });
        }
    }

    fn file(&mut self, source: &Arc<Source>, temporaries: Vec<String>) {
        let path = &source.origin().path;
        self.add(Part {
            title: leaf(path).to_owned(),
            place: source.at(Span::new(0, source.text().len())),
            definition: None,
            temporaries,
        });
    }

    fn arb_file(&mut self, name: &str) {
        if let Some(source) = self.library.program_source(name) {
            let program = self.library.program(name, ShaderStage::Fragment);
            let temporaries = program.map(|program| program.temporaries().to_vec());
            self.file(&source, temporaries.unwrap_or_default());
        }
    }

    fn material(&mut self, name: &str) {
        let material = self.library.material(name);
        self.declaration(DeclarationKind::Material, name);
        for table in material.program.tables() {
            self.declaration(DeclarationKind::Table, &table.name);
        }
        let dialect = self.library.dialect();
        for program in material
            .stages
            .iter()
            .filter_map(|stage| stage.program.as_ref())
        {
            if let Some(name) = &program.glsl {
                for source in &self.library.glsl_program(name).sources {
                    self.file(source, Vec::new());
                }
            }
            for named in program.fragment.iter().chain(&program.vertex) {
                if dialect.runs_glsl() {
                    for source in &self.library.glsl_program(&named.name).sources {
                        self.file(source, Vec::new());
                    }
                } else {
                    self.arb_file(&named.name);
                }
            }
        }
        if material.is_lit() && dialect.runs_arb() && !dialect.runs_glsl() {
            self.arb_file("interaction.vfp");
        }
    }

    fn particle(&mut self, loaded: &LoadedParticle) {
        self.declaration(DeclarationKind::Particle, &loaded.particle.name);
        for stage in &loaded.particle.stages {
            let values = [&stage.speed, &stage.size, &stage.aspect, &stage.rotation];
            for table in values.into_iter().filter_map(|value| value.table.as_ref()) {
                self.declaration(DeclarationKind::Table, &table.name);
            }
        }
        for material in &loaded.materials {
            self.material(&material.material.name);
        }
    }
}

/// The parts of an effect, or else of a material. The first is its own text, if it has any.
pub fn parts_of(
    library: &Library,
    material: &LoadedMaterial,
    effect: Option<&Effect>,
) -> Vec<Part> {
    let mut collector = Collector {
        library,
        parts: Vec::new(),
    };
    match effect {
        Some(Effect::Particle(loaded)) if loaded.particle.place.is_some() => {
            collector.particle(loaded)
        }
        Some(Effect::Particle(_)) => {}
        Some(Effect::Gui(loaded)) => {
            for source in loaded.gui.sources() {
                collector.file(source, Vec::new());
            }
        }
        None => {
            collector.material(&material.material.name);
            if let Some(emitted) = &material.particles {
                collector.particle(emitted);
            }
        }
    }
    collector.parts
}
