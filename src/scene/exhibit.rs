//! The things that a preview can show by their names.

use std::sync::Arc;

use super::{Scene, Setting, effects};
use crate::decl::Particle;
use crate::dialect::DeclarationKind;
use crate::files::{self, has_extension};
use crate::library::Library;
use crate::material::Material;

/// How long a preview rests before it plays an effect again, in seconds.
const PAUSE: f64 = 0.5;

words! {
    /// What an [`Exhibit`] is.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum ExhibitKind {
        #[default]
        Material = "material",
        Particle = "particle",
        Gui = "GUI",
    }
}

impl ExhibitKind {
    /// The kind that a name from [`Exhibit::name`] stands for.
    pub fn of(name: &str) -> Self {
        if has_extension(name, "prt") {
            Self::Particle
        } else if has_extension(name, "gui") {
            Self::Gui
        } else {
            Self::Material
        }
    }

    /// The names of all of this kind in a game, as [`Exhibit::name`] gives them.
    pub fn names(self, library: &Library) -> Vec<String> {
        match self {
            Self::Material => library.names(DeclarationKind::Material),
            Self::Particle => {
                let names = library.names(DeclarationKind::Particle);
                names.into_iter().map(|name| name + ".prt").collect()
            }
            Self::Gui => {
                let paths = library.paths_in("guis").into_iter();
                let guis = paths.filter(|path| has_extension(path, "gui"));
                guis.map(|path| path.to_ascii_lowercase()).collect()
            }
        }
    }
}

/// A material, a particle system or a GUI.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Exhibit {
    /// A material.
    Material(Arc<Material>),
    /// A particle system.
    Particle(Arc<Particle>),
    /// A GUI, by its path in lower case.
    Gui(String),
}

impl Exhibit {
    /// A GUI goes by its path, and a particle system by its name with `.prt`, as a map names it.
    /// That may be left out unless a material has the same name.
    pub fn named(library: &Library, name: &str) -> Self {
        let declares = |kind| library.definition(kind, name).is_some();
        let is_material = declares(DeclarationKind::Material);
        let is_particle = declares(DeclarationKind::Particle);
        match ExhibitKind::of(name) {
            ExhibitKind::Gui if !is_material || files::exists(library.files(), name) => {
                Self::Gui(name.replace('\\', "/").to_ascii_lowercase())
            }
            ExhibitKind::Particle if is_particle || !is_material => {
                Self::Particle(library.particle(name))
            }
            _ if is_particle && !is_material => Self::Particle(library.particle(name)),
            _ => Self::Material(library.material(name)),
        }
    }

    /// The name that [`named`](Self::named) finds it by.
    pub fn name(&self) -> String {
        match self {
            Self::Material(material) => material.name.clone(),
            Self::Particle(particle) => format!("{}.prt", particle.name),
            Self::Gui(path) => path.clone(),
        }
    }

    /// The kind of scene that suits it.
    pub fn setting(&self) -> Setting {
        match self {
            Self::Material(material) => Setting::of(material),
            Self::Particle(_) => Setting::Particles,
            Self::Gui(_) => Setting::Screen,
        }
    }

    /// The scene that suits it, as the player of the library's game sees it, at a time when there
    /// is something to see.
    pub fn scene(&self, library: &Library) -> Scene {
        let mut scene = match self {
            Self::Material(material) => Scene::for_material(material),
            Self::Particle(particle) => Scene::for_particle(particle),
            Self::Gui(path) => Scene::for_gui(path),
        };
        if let Self::Material(material) = self
            && let Some(name) = material.emitted_particle()
        {
            scene.time = effects::fullest_time(&library.particle(name));
        }
        // Metal is all highlight, and a cube's flat faces may catch none.
        if let Self::Material(material) = self
            && scene.objects[0].shape == Some(crate::mesh::Shape::Cube)
            && material
                .images()
                .any(|image| library.image_loader().is_rmao(image))
        {
            scene.objects[0].shape = Some(crate::mesh::Shape::Sphere);
        }
        scene.as_played_in(library.dialect())
    }

    /// The seconds after which a preview may start over, if it is an effect that comes to an end.
    pub fn duration(&self) -> Option<f64> {
        let seconds = match self {
            Self::Material(material) if self.setting() == Setting::Mark => {
                let decal = material.details().decal;
                (f64::from(decal.stay_ms) + f64::from(decal.fade_ms)) / 1000.0
            }
            Self::Particle(particle) => effects::last_death(particle)?,
            _ => return None,
        };
        Some(seconds.max(0.0) + PAUSE)
    }
}
