//! What an entity's `model` key shows, in the materials that its `skin` or `shader` puts on.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::classes::SpawnClass;
use super::game::{MaterialFacts, ModelFailure};
use super::omissions::Omission;
use super::spawn::{Solids, Spawner, Spawning};
use super::{Look, PlacedSurface};
use crate::decl::{ModelDef, Skin};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::has_extension;
use crate::limits;
use crate::mesh::{Aabb, ModelSurface, Shape, Vertex};

/// What the engine shows for a model that it cannot load (`MakeDefaultModel`).
fn black_cube() -> Vec<ModelSurface> {
    const HALF_SIZE: f32 = 8.0;
    static CUBE: LazyLock<ModelSurface> = LazyLock::new(|| {
        let cube = Shape::Cube.mesh();
        let bounds = cube.bounds();
        let mesh = cube.map(|vertex| Vertex {
            position: (vertex.position - bounds.center()) / bounds.half_size() * HALF_SIZE,
            ..vertex
        });
        ModelSurface {
            material: "_default".to_owned(),
            mesh: Arc::new(mesh),
        }
    });
    vec![CUBE.clone()]
}

/// The materials that an entity puts on its model.
pub(super) enum Dress {
    Own,
    Skin(Arc<Skin>),
    Shader(MaterialFacts),
}

/// What an entity's model comes to.
pub(super) struct Shown {
    /// `None` if none of it is to be seen.
    pub look: Option<Look>,
    /// How far it is moved in the entity's space.
    pub offset: Vec3,
    /// The box around it, with its invisible parts.
    pub bounds: Aabb,
}

impl<'a> Spawner<'a> {
    pub fn look(&mut self, spawning: Spawning<'_>) -> Option<Shown> {
        let Spawning { entity, args, .. } = spawning;
        let name = args.name("model")?;
        let shader = args.name("shader");
        let mut skin = args.name("skin");
        if self.is_dark_mod
            && let Some(choices) = args.name("random_skin")
        {
            skin = choices.split(',').next().map(str::trim);
        }
        if has_extension(name, "prt") {
            let look = Look::Particle {
                name: name.to_owned(),
                material: shader.map(str::to_owned),
                skin: skin.map(str::to_owned),
            };
            return Some(Shown {
                look: Some(look),
                offset: Vec3::ZERO,
                bounds: Aabb::default(),
            });
        }

        let declared = self.model_def(name, entity);
        let surfaces = match &declared {
            Some(declared) if spawning.class == SpawnClass::Animated => {
                skin = skin.or(declared.skin.as_deref());
                self.model_file(declared.mesh.as_deref()?, entity)?.into()
            }
            Some(_) => {
                self.omit(Omission::StillModel, name, entity);
                black_cube().into()
            }
            None => self.undeclared_model(name, entity)?,
        };
        let dress = match (shader, skin) {
            (Some(shader), _) => Dress::Shader(self.material(shader, entity)),
            (None, Some(skin)) => self.skin(skin, entity),
            (None, None) => Dress::Own,
        };
        let boxes = surfaces.iter().map(|surface| surface.mesh.bounds());
        Some(Shown {
            look: self.dressed(&surfaces, &dress, entity),
            offset: declared.and_then(|model| model.offset).unwrap_or_default(),
            bounds: boxes.reduce(Aabb::union).unwrap_or_default(),
        })
    }

    fn skin(&mut self, name: &str, entity: usize) -> Dress {
        let skin = self.game.skin(name);
        // The engine would draw every surface in `_default`.
        if skin.place.is_none() && !self.game.material(name).is_declared {
            if self.game.is_preview_without_base() {
                self.omit(Omission::AbsentSkin, name, entity);
                return Dress::Own;
            }
            self.omit(Omission::MissingSkin, name, entity);
        }
        Dress::Skin(skin)
    }

    /// A `model` declaration, with what it inherits filled in.
    fn model_def(&mut self, name: &str, entity: usize) -> Option<ModelDef> {
        let mut whole = ModelDef::clone(&*self.game.model_def(name)?);
        for _ in 0..=limits::ANCESTORS {
            self.findings.extend(whole.error.take());
            let Some(parent) = whole.parent.take() else {
                return Some(whole);
            };
            let Some(parent) = self.game.model_def(&parent) else {
                self.lack_model(&parent, entity);
                return Some(whole);
            };
            let parent = ModelDef::clone(&parent);
            whole = ModelDef {
                mesh: whole.mesh.or(parent.mesh),
                skin: whole.skin.or(parent.skin),
                offset: whole.offset.or(parent.offset),
                ..parent
            };
        }
        self.omit(Omission::LongLineage, name, entity);
        Some(whole)
    }

    /// The surfaces of an entity's brushes and patches, or else those of a file.
    fn undeclared_model(&mut self, name: &str, entity: usize) -> Option<Cow<'a, [ModelSurface]>> {
        let models = match self.solids {
            Solids::Compiled(proc) => &proc.models,
            Solids::Built(built) => &built.models,
        };
        if let Some(surfaces) = models.get(&name.to_ascii_lowercase()) {
            return Some(surfaces.into());
        }
        let own = self.map.entities.get(entity);
        if own.is_some_and(|own| own.has_primitives() && own.name().eq_ignore_ascii_case(name)) {
            self.omit(Omission::UncompiledModel, name, entity);
            return Some(black_cube().into());
        }
        if has_extension(name, "md5mesh") {
            self.omit(Omission::StillModel, name, entity);
            return None;
        }
        // The engine makes the quads of these in each frame, for beams that a script switches on.
        if name.eq_ignore_ascii_case("_beam") || name.eq_ignore_ascii_case("_sprite") {
            return None;
        }
        self.model_file(name, entity).map(Cow::Owned)
    }

    /// Reports a model that is not there, and gives what is shown in its place.
    fn lack_model(&mut self, name: &str, entity: usize) -> Option<Vec<ModelSurface>> {
        if self.game.is_preview_without_base() {
            self.omit(Omission::AbsentModel, name, entity);
            return None;
        }
        self.omit(Omission::MissingModel, name, entity);
        Some(black_cube())
    }

    pub fn model_file(&mut self, path: &str, entity: usize) -> Option<Vec<ModelSurface>> {
        let model = match self.game.model(path) {
            Ok(model) => model,
            Err(ModelFailure::Missing) => return self.lack_model(path, entity),
            Err(ModelFailure::Broken(message)) => {
                let error = Diagnostic::new(Code::BadModel, message);
                self.findings
                    .insert(error.note("the game shows a black cube"));
                return Some(black_cube());
            }
        };
        if self.reported_models.insert(path.to_owned()) {
            self.findings.extend(model.diagnostics(path));
        }
        let mut surfaces = model.surfaces.clone();
        for surface in &mut surfaces {
            if self.game.material(&surface.material).has_derived_normals {
                surface.mesh = Arc::clone(surface.mesh.with_derived_normals());
            }
        }
        Some(surfaces)
    }

    pub fn material(&mut self, name: &str, entity: usize) -> MaterialFacts {
        let material = self.game.material(name);
        if material.is_assumed_tool {
            self.omit(Omission::AssumedTool, &material.name, entity);
        }
        material
    }

    /// The surfaces that show, as `R_RemapShaderBySkin` dresses them.
    pub fn dressed(
        &mut self,
        surfaces: &[ModelSurface],
        dress: &Dress,
        entity: usize,
    ) -> Option<Look> {
        let mut dressed = Vec::with_capacity(surfaces.len());
        for surface in surfaces {
            self.surface_count += 1;
            if self.is_full(entity) {
                break;
            }
            let own = self.material(&surface.material, entity);
            let worn = match dress {
                Dress::Shader(_) if own.is_drawn && own.is_deformed => continue,
                Dress::Shader(shader) if own.is_drawn => shader.clone(),
                Dress::Skin(skin) if own.is_drawn => match skin.replacement(&own.name) {
                    Some(name) => self.material(name, entity),
                    None => own.clone(),
                },
                _ => own.clone(),
            };
            self.key_bytes += surface.material.len() + worn.name.len();
            if worn.shows() {
                dressed.push(PlacedSurface {
                    material: worn.name.to_string(),
                    mesh: Arc::clone(&surface.mesh),
                    may_have_back: own.has_back_sides || worn.name == own.name,
                });
            }
        }
        (!dressed.is_empty()).then_some(Look::Surfaces(dressed))
    }
}
