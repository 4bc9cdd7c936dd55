//! What each kind of declaration names.

use super::{Collector, Reference, Role, entity_keys, materials, target};
use crate::decl::{EntityDef, ModelDef, Particle, ParticleArguments, Skin, SkinPair};
use crate::diagnostic::{Subject, SubjectKind};
use crate::dialect::DeclarationKind;
use crate::library::{Definition, Found, Index, Library};
use crate::syntax::{Lexer, Token, TokenKind, is_numeric};

/// Adds the name that a token gives, unless that is a brace or the like.
fn add_token(
    collector: &mut Collector,
    lexer: &Lexer,
    kind: SubjectKind,
    role: Role,
    token: Token,
) {
    if token.kind != TokenKind::Punctuation {
        let named = target(kind, &lexer.text(token));
        collector.add(named, role, Some(token.inner_span()));
    }
}

fn collect_skin(skin: &Skin, lexer: &Lexer<'_>, collector: &mut Collector) {
    let mut add = |kind, role, token| add_token(collector, lexer, kind, role, token);
    for &pair in &skin.pairs {
        match pair {
            SkinPair::Model(model) => add(SubjectKind::Model, Role::Offered, model),
            SkinPair::Remap { from, to } => {
                if let Some(from) = from {
                    add(SubjectKind::Material, Role::Replaced, from);
                }
                add(SubjectKind::Material, Role::Loaded, to);
            }
        }
    }
}

fn collect_particle(particle: &Particle, lexer: &Lexer<'_>, collector: &mut Collector) {
    for statement in particle.stages.iter().flat_map(|stage| &stage.statements) {
        let Some(&token) = statement.arguments.first() else {
            continue;
        };
        let kind = match statement.keyword.takes() {
            ParticleArguments::Material => SubjectKind::Material,
            ParticleArguments::Image => SubjectKind::Image,
            ParticleArguments::Range if !is_numeric(&lexer.text(token)) => SubjectKind::Table,
            _ => continue,
        };
        add_token(collector, lexer, kind, Role::Loaded, token);
    }
}

fn collect_model(model: &ModelDef, collector: &mut Collector) {
    for written in &model.written {
        let (kind, role) = match &collector.source.text()[written.key.range()] {
            b"inherit" => (SubjectKind::Model, Role::Parent),
            b"skin" => (SubjectKind::Skin, Role::Loaded),
            _ => (SubjectKind::Model, Role::Loaded),
        };
        collector.add_written(kind, role, written.value);
    }
}

/// What a declaration names, in written order.
pub(in crate::check) fn references_of(
    library: &Library,
    index: &Index,
    found: Found<'_>,
) -> Vec<Reference> {
    let Some(kind) = SubjectKind::of_declaration(found.kind()) else {
        return Vec::new();
    };
    let mut collector = Collector::new(Subject::new(kind, found.name()), found.source());
    let lexer = Lexer::new(found.source().text(), index.dialect);
    match found.kind() {
        DeclarationKind::Material | DeclarationKind::Guide | DeclarationKind::InlineGuide => {
            materials::collect(library, index, found, &mut collector);
        }
        DeclarationKind::Skin => {
            collect_skin(&library.compiled(index, found), &lexer, &mut collector);
        }
        DeclarationKind::Particle => {
            collect_particle(&library.compiled(index, found), &lexer, &mut collector);
        }
        DeclarationKind::Model => collect_model(&library.compiled(index, found), &mut collector),
        DeclarationKind::EntityDef => {
            for &written in &library.compiled::<EntityDef>(index, found).written {
                for named in entity_keys::named_by(found.source().text(), written) {
                    collector.add_written(named.kind, named.role, named.span);
                }
            }
        }
        DeclarationKind::Table | DeclarationKind::Other => {}
    }
    collector.found.sort_by_key(|it| it.spans.first().copied());
    collector.found
}

/// What a declaration of a library names, in written order. This needs no [graph](super::UseGraph).
pub fn references_in(library: &Library, definition: &Definition) -> Vec<Reference> {
    let index = library.index();
    let file = index.file(&definition.source.origin().path);
    let mut entries = file.into_iter().flat_map(|file| file.entries());
    match entries.find(|found| *found.declaration() == definition.declaration) {
        Some(found) => references_of(library, &index, found),
        None => Vec::new(),
    }
}
