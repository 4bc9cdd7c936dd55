//! Checks particles, and says what the engine makes of one.

use std::fmt::{self, Formatter};

use super::subject::line_of;
use super::{Checker, lints};
use crate::decl::{
    Emission, Particle, ParticleArguments, ParticleStage, ParticleStatement, Softening,
};
use crate::diagnostic::{Diagnostic, Span, count};
use crate::dialect::DeclarationKind;
use crate::library::{Found, Index, Library};
use crate::material::Material;

/// One particle that the engine uses, as a lint sees it.
pub(super) struct ParticleSubject<'a> {
    pub library: &'a Library,
    particle: &'a Particle,
    found: Found<'a>,
    findings: Vec<Diagnostic>,
}

impl<'a> ParticleSubject<'a> {
    pub fn text(&self, span: Span) -> &'a [u8] {
        let text = self.found.source().text();
        text.get(span.range()).unwrap_or_default()
    }

    /// A token's text without its quotes.
    pub fn word(&self, span: Span) -> &'a [u8] {
        match self.text(span) {
            [b'"' | b'\'', word @ .., _] | word => word,
        }
    }

    pub fn report(&mut self, span: Span, finding: Diagnostic) {
        self.findings.push(finding.at(self.found.source().at(span)));
    }

    /// The statements of all stages whose keywords take such arguments.
    pub fn statements(
        &self,
        arguments: ParticleArguments,
    ) -> impl Iterator<Item = &'a ParticleStatement> + use<'a> {
        let stages = self.particle.stages.iter();
        let all = stages.flat_map(|stage| &stage.statements);
        all.filter(move |statement| statement.keyword.takes() == arguments)
    }

    /// Each stage that names a material, and where it does so.
    pub fn materials(&self) -> impl Iterator<Item = (&'a ParticleStage, Span)> + use<'a> {
        self.particle.stages.iter().filter_map(|stage| {
            let mut statements = stage.statements.iter();
            let last = statements.rfind(|it| it.keyword.takes() == ParticleArguments::Material)?;
            Some((stage, last.arguments.first()?.span))
        })
    }

    /// Whether a material is neither declared nor made of an image that exists.
    pub fn is_missing(&self, material: &Material) -> bool {
        let lacks = |image| self.library.image_loader().is_missing(image);
        material.place.is_none() && material.images().any(lacks)
    }
}

impl Checker {
    /// Checks the declaration that the engine uses for a particle.
    pub fn check_particle(&self, library: &Library, name: &str) -> Vec<Diagnostic> {
        let index = library.index();
        match index.find_listed(DeclarationKind::Particle, name) {
            Some(found) => self.finish(self.particle(library, &index, found)),
            None => Vec::new(),
        }
    }

    pub(super) fn particle(
        &self,
        library: &Library,
        index: &Index,
        found: Found<'_>,
    ) -> Vec<Diagnostic> {
        if !index.is_winner(found) {
            return Vec::new();
        }
        let particle = library.compiled::<Particle>(index, found);
        let mut subject = ParticleSubject {
            library,
            particle: &particle,
            found,
            findings: Vec::new(),
        };
        for check in lints::CHECKING.iter().filter_map(|lint| lint.on_particle) {
            check(&mut subject);
        }
        // What else is odd on a line with an error most likely follows from that error.
        let mut findings = particle.errors.clone();
        for finding in subject.findings {
            let line = line_of(&finding);
            if particle.errors.iter().all(|error| line_of(error) != line) {
                findings.push(finding);
            }
        }
        findings
    }
}

/// A page about a particle: where it is defined, and each stage's material, timing, motion and
/// quads at a time.
pub fn explain_particle(library: &Library, name: &str, emission: &Emission) -> String {
    let page = Page {
        library,
        particle: &library.particle(name),
        emission,
    };
    page.to_string()
}

struct Page<'a> {
    library: &'a Library,
    particle: &'a Particle,
    emission: &'a Emission,
}

/// What stands before each fact about a stage.
const FACT: &str = "       ";

impl Page<'_> {
    fn stage(&self, f: &mut Formatter<'_>, index: usize, stage: &ParticleStage) -> fmt::Result {
        let material = self.library.material(&stage.material);
        match &material.place {
            Some(place) => writeln!(f, "  {index:>3}  {}, from {place}", material.name)?,
            None => writeln!(f, "  {index:>3}  {}, an implicit material", material.name)?,
        }
        let repeats = if stage.cycles == 0.0 {
            "endlessly".to_owned()
        } else {
            format!("for {}", count(stage.cycles.ceil() as usize, "cycle"))
        };
        writeln!(
            f,
            "{FACT}{} of {} s, every {} s from {} s on, {repeats}",
            count(stage.count.max(0) as usize, "particle"),
            stage.life,
            stage.cycle_seconds(),
            stage.time_offset
        )?;
        let size = stage.bounds().half_size() * 2.0;
        writeln!(
            f,
            "{FACT}{} path, within {:.0} by {:.0} by {:.0} units; orientation {}",
            stage.path, size.x, size.y, size.z, stage.orientation
        )?;
        if let Softening::Soft { radius } = stage.softening(self.library.dialect())
            && !material.is_lit()
        {
            writeln!(
                f,
                "{FACT}with soft particles on, it fades over {radius:.1} units"
            )?;
        }
        let mut quads = Vec::new();
        self.particle.emit(index, self.emission, &mut quads);
        let seconds = f64::from(self.emission.milliseconds) / 1000.0;
        writeln!(f, "{FACT}{} at {seconds} s", count(quads.len(), "quad"))
    }
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let particle = self.particle;
        writeln!(f, "particle {}", particle.name)?;
        match &particle.place {
            Some(place) => writeln!(f, "  Defined at {place}")?,
            None => writeln!(f, "  Nothing declares it.")?,
        }
        if particle.defaulted {
            writeln!(f, "  The game draws its default particle instead.")?;
        }
        if particle.depth_hack != 0.0 {
            writeln!(f, "  Depth hack {}", particle.depth_hack)?;
        }
        writeln!(f, "\n{}", count(particle.stages.len(), "stage"))?;
        for (index, stage) in particle.stages.iter().enumerate() {
            self.stage(f, index, stage)?;
        }
        Ok(())
    }
}
