//! Chooses what the window shows of a game when the user has named nothing in it.

use idmtr::Material;
use idmtr::dialect::DeclarationKind;
use idmtr::material::ImageRef;
use idmtr::scene::ExhibitKind;

use crate::entry::particle_entry;
use crate::game::Game;

/// What to start with: the first of the file that was named, or one that shows something.
pub fn first_material(game: &Game) -> String {
    /// Each candidate is compiled, and the first picture waits for that.
    const MOST_CANDIDATES: usize = 400;
    /// The images of one file's materials tend to be absent together, so the next file gets a turn.
    const MOST_OF_A_FILE: usize = 16;
    const SHOWCASE: &str = "materials/gallery_surfaces.mtr";

    let library = &game.library;
    match game.within.as_deref() {
        Some(path) if ExhibitKind::of(path) == ExhibitKind::Gui => return path.to_owned(),
        Some(path) if ExhibitKind::of(path) == ExhibitKind::Particle => {
            let mut definitions = library.definitions_in(path).into_iter();
            if let Some(first) =
                definitions.find(|it| it.declaration.kind == DeclarationKind::Particle)
            {
                return particle_entry(&first.name);
            }
        }
        _ => {}
    }
    let sources = library.sources();
    let own_files = sources
        .iter()
        .map(|source| source.origin())
        .filter(|origin| origin.layer == 0)
        .map(|origin| origin.path.as_str());
    let named_file = game.within.as_deref();
    let files = named_file.into_iter().chain([SHOWCASE]).chain(own_files);
    let materials_in = |path| {
        let mut definitions = library.definitions_in(path);
        definitions.retain(|found| found.declaration.kind == DeclarationKind::Material);
        let names = definitions.into_iter().map(|found| found.name);
        names.take(MOST_OF_A_FILE)
    };
    let mut candidates = files.flat_map(materials_in).take(MOST_CANDIDATES);

    let loader = library.image_loader();
    let is_found = |image: &ImageRef| {
        let is_blank = &*image.name == "_default" || image.is_current_render();
        !is_blank && loader.probe(image).iter().all(Result::is_ok)
    };
    let shows = |name: &String, is_wanted: fn(&Material) -> bool| {
        let material = library.material(name);
        let has_images = material.stages.iter().all(|stage| stage.image.is_some());
        is_wanted(&material) && has_images && material.images().all(is_found)
    };
    let is_unlit = |material: &Material| !material.is_lit() && !material.stages.is_empty();
    if named_file.is_none() {
        for is_wanted in [Material::is_lit, is_unlit] {
            if let Some(name) = candidates.clone().find(|name| shows(name, is_wanted)) {
                return name;
            }
        }
    }
    let first_of = |kind: &ExhibitKind| kind.names(library).into_iter().next();
    let mut effects = [ExhibitKind::Particle, ExhibitKind::Gui].iter();
    let first = candidates.next();
    let first = first.or_else(|| effects.find_map(first_of));
    first.unwrap_or_else(|| "_default".to_owned())
}
