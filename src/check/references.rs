//! Follows the names in skins, definitions, maps and models. Materials, particles and GUIs have
//! checks of their own.

use foldhash::HashSet;
use rayon::prelude::*;

use super::subject::GameSubject;
use super::uses::{Digest, Reference, Role, references_of};
use super::{Checker, allow_comments};
use crate::decl::{EntityDef, ModelDef};
use crate::diagnostic::{Code, Diagnostic, Severity, SubjectKind, quote};
use crate::dialect::{DeclarationKind, FileRole};
use crate::files::{self, WorkingFile};
use crate::image::is_builtin;
use crate::library::{Found, Index, Library};
use crate::map::is_basic_class;
use crate::material::ImageRef;

/// What a name comes to.
enum Outcome {
    Found,
    /// With the name that it most likely misspells.
    Missing(Option<String>),
    /// It is there, and this is wrong with it.
    Unusable(Box<Diagnostic>),
}

struct Resolver<'a> {
    checker: &'a Checker,
    library: &'a Library,
    index: &'a Index,
}

impl Resolver<'_> {
    fn declares(&self, kind: DeclarationKind, name: &str) -> bool {
        self.index.find_listed(kind, name).is_some()
    }

    fn declared(&self, kind: DeclarationKind, name: &str) -> Outcome {
        if self.declares(kind, name) {
            Outcome::Found
        } else {
            Outcome::Missing(self.library.suggest(kind, name))
        }
    }

    fn file(&self, path: &str, role: FileRole) -> Outcome {
        if files::exists(self.library.files(), path) {
            return Outcome::Found;
        }
        let likely = self.library.suggest_path(path);
        Outcome::Missing(likely.filter(|likely| role.fits(likely)))
    }

    /// A name that is not declared stands for its image.
    fn material(&self, name: &str) -> Outcome {
        if name.is_empty() {
            let error = Diagnostic::new(Code::MissingReference, "a surface names no material")
                .note("the game draws its default material, solid black");
            return Outcome::Unusable(Box::new(error));
        }
        if self.declares(DeclarationKind::Material, name)
            || is_builtin(name, self.index.dialect)
            || self.library.is_supplied_material(name)
        {
            return Outcome::Found;
        }
        let findings = self
            .checker
            .probes
            .findings(self.library, &ImageRef::named(name));
        match findings.iter().find(|finding| finding.is_error()) {
            None => Outcome::Found,
            Some(error) if error.code == Code::MissingImage => {
                let likely = self.library.suggest(DeclarationKind::Material, name);
                Outcome::Missing(likely.or_else(|| error.replacement.clone()))
            }
            Some(error) => Outcome::Unusable(Box::new(error.clone())),
        }
    }

    fn model(&self, name: &str, role: Role) -> Outcome {
        if files::extension(name).is_none() || self.declares(DeclarationKind::Model, name) {
            return self.declared(DeclarationKind::Model, name);
        }
        let dialect = self.index.dialect;
        let is_refused = FileRole::Model.fits(name) && !dialect.reads(FileRole::Model, name);
        match self.file(name, FileRole::Model) {
            Outcome::Found if is_refused && role == Role::Loaded => {
                let formats: Vec<_> = FileRole::Model.extensions(dialect).collect();
                let message = format!(
                    "{} cannot load the format of {}",
                    dialect.title(),
                    quote(name)
                );
                let error = Diagnostic::new(Code::BadModel, message)
                    .note("the game shows a black cube")
                    .hint(format!("export it as one of .{}", formats.join(", .")));
                Outcome::Unusable(Box::new(error))
            }
            Outcome::Missing(_) if self.library.has_compiled_model(name) => Outcome::Found,
            outcome => outcome,
        }
    }

    fn resolve(&self, reference: &Reference) -> Outcome {
        let name = reference.target.name.as_str();
        match reference.target.kind {
            SubjectKind::Material => self.material(name),
            SubjectKind::Model => self.model(name, reference.role),
            SubjectKind::Gui => self.file(name, FileRole::Gui),
            SubjectKind::Particle => self.declared(DeclarationKind::Particle, name),
            // The engine makes a skin of a material's name.
            SubjectKind::Skin if self.declares(DeclarationKind::Material, name) => Outcome::Found,
            SubjectKind::Skin => self.declared(DeclarationKind::Skin, name),
            SubjectKind::Class if is_basic_class(name) => Outcome::Found,
            SubjectKind::Class => self.declared(DeclarationKind::EntityDef, name),
            _ => Outcome::Found,
        }
    }

    fn check(&self, reference: &Reference) -> Option<Diagnostic> {
        let is_replaced = reference.role == Role::Replaced;
        let mut finding = match self.resolve(reference) {
            Outcome::Found => return None,
            // Models often have names that stand for nothing until a skin replaces them.
            Outcome::Missing(None) | Outcome::Unusable(_) if is_replaced => return None,
            Outcome::Missing(_) if is_replaced && self.checker.lacks_base => return None,
            Outcome::Missing(likely) => missing(reference, likely),
            Outcome::Unusable(finding) => Diagnostic {
                replacement: None,
                ..*finding
            },
        };
        if let times @ 2.. = reference.spans.len() {
            finding = finding.note(format!("this file names it {times} times"));
        }
        Some(finding.at(reference.place()))
    }
}

/// What the game does without the thing that a reference names.
fn effect(reference: &Reference) -> &'static str {
    match (reference.role, reference.target.kind) {
        (Role::Replaced, _) => "so this pair most likely never applies",
        (Role::Offered, _) => "only editors read this line, to offer the skin for a model",
        (Role::Parent, _) => "nothing is inherited from it",
        (_, SubjectKind::Material) => "the game draws its default material, solid black",
        (_, SubjectKind::Model) => "the game shows a black cube",
        (_, SubjectKind::Skin) => "the game draws every surface of the model black",
        (_, SubjectKind::Particle) => "the game draws its default particle",
        (_, SubjectKind::Gui) => "the game draws its default GUI",
        _ => "the game makes no such entity",
    }
}

fn missing(reference: &Reference, likely: Option<String>) -> Diagnostic {
    let target = &reference.target;
    let message = format!("cannot find the {} {}", target.kind, quote(&target.name));
    let mut finding = Diagnostic::new(Code::MissingReference, message)
        .note(effect(reference))
        .about(target.kind, &target.name);
    if matches!(reference.role, Role::Replaced | Role::Offered) {
        finding.severity = Severity::Warning;
    }
    let Some(likely) = likely else {
        return finding;
    };
    let hint = format!("did you mean `{likely}`?");
    let written = String::from_utf8_lossy(reference.place().text()).replace('\\', "/");
    match written.split_at_checked(target.name.len()) {
        Some((name, extension)) if name.eq_ignore_ascii_case(&target.name) => {
            finding.fix(hint, likely + extension)
        }
        _ => finding.hint(hint),
    }
}

impl Checker {
    /// The findings of a skin, an `entityDef` or a `model`.
    pub(super) fn definition(
        &self,
        library: &Library,
        index: &Index,
        found: Found<'_>,
    ) -> Vec<Diagnostic> {
        let error = match found.kind() {
            _ if !index.is_winner(found) => return Vec::new(),
            DeclarationKind::EntityDef => library.compiled::<EntityDef>(index, found).error.clone(),
            DeclarationKind::Model => library.compiled::<ModelDef>(index, found).error.clone(),
            DeclarationKind::Skin => super::lints::odd_skin(library, index, found),
            _ => return Vec::new(),
        };
        // After a mistake, the names are not those that the author meant.
        if let Some(error) = error {
            return vec![error];
        }
        let resolver = Resolver {
            checker: self,
            library,
            index,
        };
        let references = references_of(library, index, found);
        references
            .iter()
            .filter_map(|it| resolver.check(it))
            .collect()
    }

    /// The findings of the maps and models among some paths.
    pub(super) fn maps_and_models(&self, library: &Library, paths: &[String]) -> Vec<Diagnostic> {
        let digests = Digest::of_each(library, paths);
        let references = || digests.iter().flat_map(|digest| &digest.references);
        let is_compiled = |it: &Reference| files::has_extension(&it.user.name, "proc");
        let key = |it: &Reference| (files::stem(&it.user.name).to_owned(), it.target.clone());
        let in_maps =
            references().filter(|it| it.user.kind == SubjectKind::Map && !is_compiled(it));
        let in_maps: HashSet<_> = in_maps.map(key).collect();

        let resolver = Resolver {
            checker: self,
            library,
            index: &library.index(),
        };
        let check = |reference: &Reference| {
            if !is_compiled(reference) {
                return resolver.check(reference);
            }
            let finding = resolver
                .check(reference)
                .filter(|_| !in_maps.contains(&key(reference)))?;
            Some(finding.hint("if the `.map` no longer has it, run `dmap`"))
        };
        let findings_of = |digest: &std::sync::Arc<Digest>| {
            let mut findings = digest.faults.clone();
            findings.par_extend(digest.references.par_iter().filter_map(check));
            findings.sort_by_key(super::subject::start_of);
            if let Some(first) = digest.references.first() {
                allow_comments::drop_allowed_in(&first.source, &[], &mut findings);
            }
            findings
        };
        digests.par_iter().flat_map(findings_of).collect()
    }
}

pub(super) fn check_own_maps_and_models(subject: &mut GameSubject<'_>) {
    let library = subject.library;
    let mut paths = subject.paths.to_vec();
    paths.retain(|path| WorkingFile::of(path).is_none());
    let findings = subject.checker.maps_and_models(library, &paths);
    subject.findings.extend(findings);

    for path in paths {
        let proc = format!("{}.proc", files::stem(&path));
        if files::has_extension(&path, "map")
            && files::is_within(&path.to_ascii_lowercase(), "maps")
            && !files::exists(library.files(), &proc)
        {
            let note = Diagnostic::new(Code::UncompiledMap, format!("there is no {}", quote(proc)))
                .note("the game cannot load the map without it")
                .hint("run `dmap` in the game's console");
            subject.report(&path, note);
        }
    }
}
