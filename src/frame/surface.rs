//! A surface as one view sees it: evaluated, deformed, and ready to give programs their parameters.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::draw::{Layer, Picture, Scope, Uniform};
use super::programs::Fixed;
use super::{Camera, Frame, Surface};
use crate::arb::engine::VertexFeed;
use crate::arb::{Matrix, MatrixForm, Parameter, ParameterUse, Program, Target, TextureUse};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Inputs, Parms, Registers};
use crate::library::LoadedStage;
use crate::material::{Blend, Channels, Flags, Material, Stage, VertexColor};
use crate::mesh::{self, Mesh, Viewer};

/// A camera, set up for one picture.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub view: Mat4,
    pub projection: Mat4,
    pub position: Vec3,
    pub size: [u32; 2],
    /// In a mirror: the plane behind which perforated surfaces are cut away.
    pub clip: Option<Vec4>,
}

impl Eye {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        Self {
            view: camera.view,
            projection: camera.projection(size),
            position: camera.view.inverse().w_axis.truncate(),
            size,
            clip: None,
        }
    }

    pub fn evaluate(
        &self,
        frame: &Frame,
        material: &Material,
        parms: Parms,
        transform: &Mat4,
    ) -> Registers {
        let distance = self.position.distance(transform.w_axis.truncate());
        let inputs = Inputs {
            time: frame.time,
            parms,
            globals: frame.globals,
            sound: frame.sound,
            distance,
            screen: self.size.map(|side| side as f32),
        };
        let mut registers = Registers::default();
        material.evaluate(&inputs, &mut registers);
        registers
    }

    /// From a pixel's position to where it is in `_currentRender`.
    pub fn pixel_to_copy(&self) -> Vec2 {
        1.0 / Vec2::from(self.size.map(|side| side.next_power_of_two() as f32))
    }
}

/// The values of `program.env` and `program.local`, for the vertex and then the fragment program.
#[derive(Default)]
pub(super) struct Feed<'a> {
    pub env: [&'a [Uniform]; 2],
    pub local: [&'a [Uniform]; 2],
    /// By texture unit.
    pub pictures: &'a [Picture],
}

/// Where an object is, as seen by one eye.
pub(super) struct Placement {
    pub to_world: Mat4,
    pub to_object: Mat4,
    model_view: Mat4,
    projection: Mat4,
    mvp: Mat4,
    /// The eye in object space.
    pub eye: Vec3,
    pub mirrored: bool,
}

impl Placement {
    pub fn new(eye: &Eye, to_world: Mat4) -> Self {
        let (to_object, model_view) = (to_world.inverse(), eye.view * to_world);
        let (projection, mirrored) = (eye.projection, model_view.determinant() < 0.0);
        Self {
            to_world,
            to_object,
            model_view,
            projection,
            mvp: projection * model_view,
            eye: to_object.transform_point3(eye.position),
            mirrored,
        }
    }

    /// A plane of the world in object space.
    pub fn plane(&self, plane: Vec4) -> Vec4 {
        self.to_world.transpose() * plane
    }

    fn matrix_row(&self, matrix: Matrix, form: MatrixForm, row: usize) -> Uniform {
        let matrix = match matrix {
            Matrix::Mvp => &self.mvp,
            Matrix::ModelView => &self.model_view,
            Matrix::Projection => &self.projection,
            Matrix::Texture(_) | Matrix::Program(_) => return Uniform::fixed(Vec4::AXES[row]),
        };
        let value = match form {
            MatrixForm::Plain => matrix.row(row),
            MatrixForm::Transpose => matrix.col(row),
            MatrixForm::Inverse => matrix.inverse().row(row),
            MatrixForm::InverseTranspose => matrix.inverse().col(row),
        };
        Uniform::new(value, Scope::Surface)
    }

    /// A layer that replaces the picture. Whatever `feed` leaves out reads as zeros.
    pub fn layer(&self, programs: [&Arc<Program>; 2], feed: &Feed<'_>) -> Layer {
        let uniforms = [0, 1].map(|stage| {
            let value = |read: &ParameterUse| match read.parameter {
                Parameter::Matrix(matrix, form, row) => self.matrix_row(matrix, form, row.into()),
                Parameter::Env(index) => feed.env[stage]
                    .get(usize::from(index))
                    .copied()
                    .unwrap_or(Uniform::ZERO),
                Parameter::Local(index) => feed.local[stage]
                    .get(usize::from(index))
                    .copied()
                    .unwrap_or(Uniform::ZERO),
                Parameter::State(_) | Parameter::Viewport => Uniform::ZERO,
            };
            programs[stage].parameters.iter().map(value).collect()
        });
        // A unit holds one texture for each target, so an image of another kind is not seen.
        let picture = |&TextureUse { unit, target, .. }| match feed.pictures.get(usize::from(unit))
        {
            Some(picture @ Picture::Solid(_)) => picture.clone(),
            Some(picture)
                if target
                    == if picture.is_cube() {
                        Target::Cube
                    } else {
                        Target::D2
                    } =>
            {
                picture.clone()
            }
            _ => Picture::UNBOUND,
        };
        let pictures = programs[1].textures.iter().map(picture).collect();
        Layer {
            programs: programs.map(Arc::clone),
            uniforms,
            pictures,
            fed: VertexFeed::Stage,
            has_constant_color: false,
            blend: Blend::REPLACE,
            masked: Channels::empty(),
        }
    }

    /// A layer of the fixed programs, which take locals only.
    pub fn fixed(
        &self,
        (vertex, vertex_locals): (Fixed, &[Uniform]),
        (fragment, fragment_locals): (Fixed, &[Uniform]),
        pictures: &[Picture],
    ) -> Layer {
        self.layer(
            [vertex.program(), fragment.program()],
            &Feed {
                local: [vertex_locals, fragment_locals],
                pictures,
                ..Feed::default()
            },
        )
    }

    pub fn color(&self, color: Vec4) -> Layer {
        self.fixed(
            (Fixed::Position, &[]),
            (Fixed::Color, &[Uniform::fixed(color)]),
            &[],
        )
    }
}

/// A surface in one view. A lit, two-sided surface is two of these.
pub(super) struct Placed<'a> {
    /// Its index in the frame.
    pub source: usize,
    pub surface: &'a Surface,
    pub material: &'a Material,
    pub registers: Registers,
    pub at: Placement,
    /// What lights and shadows use.
    pub mesh: Arc<Mesh>,
    /// What the depth pass and the stages use.
    pub deformed: Arc<Mesh>,
    /// The view that shows in it, if it is a mirror.
    pub mirror: Option<usize>,
    /// The views that replace its stages' images, by stage.
    pub subviews: Vec<(usize, usize)>,
}

impl<'a> Placed<'a> {
    pub fn all(frame: &'a Frame, eye: &Eye, notes: &mut Vec<Diagnostic>) -> Vec<Self> {
        let mut all = Vec::with_capacity(frame.surfaces.len());
        for (source, surface) in frame.surfaces.iter().enumerate() {
            let material = &*surface.material.material;
            let mesh = if material.flags.contains(Flags::UNSMOOTHED_TANGENTS) {
                surface.mesh.unsmoothed()
            } else {
                &surface.mesh
            };
            for mesh in [mesh].into_iter().chain(
                material
                    .flags
                    .contains(Flags::DUPLICATE_BACK_SIDES)
                    .then(|| mesh.back()),
            ) {
                let (registers, at) = (
                    eye.evaluate(frame, material, surface.parms, &surface.transform),
                    Placement::new(eye, surface.transform),
                );
                let deformed = material.deform.as_deref().and_then(|deform| {
                    let [right, up] =
                        [0, 1].map(|row| at.model_view.row(row).truncate().normalize_or_zero());
                    let viewer = Viewer {
                        eye: at.eye,
                        right: if at.mirrored { -right } else { right },
                        up,
                    };
                    mesh::deform(mesh, deform, &registers, viewer).unwrap_or_else(|reason| {
                        notes.push(
                            Diagnostic::new(
                                Code::NotDrawn,
                                format!(
                                    "`deform {}` {reason}, so this mesh is left as it is",
                                    deform.kind
                                ),
                            )
                            .of(&material.name),
                        );
                        None
                    })
                });
                let (mesh, deformed) = (
                    Arc::clone(mesh),
                    deformed.map_or_else(|| Arc::clone(mesh), Arc::new),
                );
                all.push(Self {
                    source,
                    surface,
                    material,
                    registers,
                    at,
                    mesh,
                    deformed,
                    mirror: None,
                    subviews: Vec::new(),
                });
            }
        }
        all
    }

    /// The stages whose condition holds, hidden ones included.
    pub fn enabled(&self) -> impl Iterator<Item = (usize, &'a Stage, &'a LoadedStage)> {
        enabled(&self.surface.material, &self.registers)
    }

    pub fn is_hidden(&self, stage: usize) -> bool {
        self.surface.hidden_stages.contains(&stage)
    }

    /// The rows of a stage's texture matrix.
    pub fn matrix(&self, index: usize, stage: &Stage) -> [Uniform; 2] {
        texture_matrix(stage, &self.registers).map(|row| {
            Uniform::new(
                row,
                if stage.matrix.is_some() {
                    Scope::Stage(index as u8)
                } else {
                    Scope::Fixed
                },
            )
        })
    }
}

pub(super) fn enabled<'a>(
    loaded: &'a crate::library::LoadedMaterial,
    registers: &Registers,
) -> impl Iterator<Item = (usize, &'a Stage, &'a LoadedStage)> {
    let all = loaded
        .material
        .stages
        .iter()
        .zip(&loaded.stages)
        .enumerate();
    all.filter(|(_, (stage, _))| registers.get(stage.condition) != 0.0)
        .map(|(index, (stage, loaded))| (index, stage, loaded))
}

/// Rows that act on (s, t, r, q). A large offset loses its whole part, to keep precision.
pub(super) fn texture_matrix(stage: &Stage, registers: &Registers) -> [Vec4; 2] {
    let row = |[s, t, offset]: [f32; 3]| {
        Vec4::new(
            s,
            t,
            0.0,
            if offset.abs() > 40.0 {
                offset.fract()
            } else {
                offset
            },
        )
    };
    stage.matrix.as_ref().map_or([Vec4::X, Vec4::Y], |matrix| {
        matrix.map(|values| row(registers.all(values)))
    })
}

/// What the vertex colour is multiplied by, and what is then added.
pub(super) fn tint(mode: Option<VertexColor>) -> [Vec4; 2] {
    match mode {
        None => [Vec4::ZERO, Vec4::ONE],
        Some(VertexColor::Modulate) => [Vec4::ONE, Vec4::ZERO],
        Some(VertexColor::InverseModulate) => [Vec4::NEG_ONE, Vec4::ONE],
    }
}

pub(super) fn clamped_color(stage: &Stage, registers: &Registers) -> Vec4 {
    Vec4::from(registers.all(stage.color)).clamp(Vec4::ZERO, Vec4::ONE)
}
