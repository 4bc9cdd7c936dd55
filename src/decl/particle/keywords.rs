//! Every word of a particle as a table row: its spelling, dialects, arguments, example and doc.
//!
//! The reader, did-you-mean, the lints, hover, completion and the reference page all read these
//! rows.

use super::{Direction, Distribution, LifeValue, Orientation, ParticlePath, ParticleStage};
use crate::dialect::bits::{ALL, D3, TDM};
use crate::dialect::{Dialect, Dialects};

/// The field of a stage that a keyword sets.
type Field<T> = fn(&mut ParticleStage) -> &mut T;

/// The arguments that a keyword takes, and where they go.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    /// No argument.
    Word(fn(&mut ParticleStage)),
    Number(Field<f32>),
    /// A number that is cut to a whole one.
    Integer(Field<i32>),
    /// A number without a sign.
    Flag(Field<bool>),
    /// As many numbers as the field has.
    Vector(Field<[f32]>),
    /// A number, two with `to` between them, or a table.
    Range(Field<LifeValue>),
    /// One of some words, and then the rest of the line.
    Kind(&'static [ParticleKeyword], Field<[f32]>),
    /// One of some words, with its own arguments.
    Choice(&'static [ParticleKeyword]),
    Material,
    /// A number, perhaps after `world`.
    Gravity,
    /// So many numbers, which are not kept.
    UnusedNumbers(usize),
    UnusedImage,
}

use Shape::*;

/// What follows a particle's keyword, as far as tools tell it apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParticleArguments {
    /// Nothing.
    None,
    /// Numbers that must not be in quotes.
    Numbers,
    /// A number, two with `to` between them, or a table's name.
    Range,
    /// One of its [`kinds`](ParticleKeyword::kinds), and then the rest of the line.
    List,
    /// A material's name.
    Material,
    /// An image's name.
    Image,
}

/// One row of the table of particle keywords.
#[derive(Debug)]
#[non_exhaustive]
pub struct ParticleKeyword {
    /// Its spelling. The engine ignores case.
    pub name: &'static str,
    /// The engines that know it in this form.
    pub dialects: Dialects,
    /// Example arguments, to follow the name.
    pub arguments: &'static str,
    /// What it does, in a sentence or two.
    pub doc: &'static str,
    pub(super) shape: Shape,
}

const fn row(
    name: &'static str,
    dialects: u8,
    shape: Shape,
    arguments: &'static str,
    doc: &'static str,
) -> ParticleKeyword {
    ParticleKeyword {
        name,
        dialects: Dialects(dialects),
        arguments,
        doc,
        shape,
    }
}

impl ParticleKeyword {
    /// The keywords of a stage, in all dialects.
    pub const STAGE: &'static [Self] = STAGE;

    /// The one keyword that stands between stages.
    pub const DEPTH_HACK: &'static Self = &row(
        "depthHack",
        ALL,
        UnusedNumbers(1),
        "10",
        "Draws a particle model as if it were nearer, so that walls do not cut its quads. It \
         stands between stages.",
    );

    /// The row that `word` selects in a stage.
    pub fn find(word: &[u8], dialect: Dialect) -> Option<&'static Self> {
        Self::among(STAGE, word).find(|row| row.dialects.contains(dialect))
    }

    /// The rows with this spelling, in any dialect.
    pub(super) fn among(rows: &'static [Self], word: &[u8]) -> impl Iterator<Item = &'static Self> {
        rows.iter()
            .filter(move |row| row.name.as_bytes().eq_ignore_ascii_case(word))
    }

    /// The words of which one has to follow it, if there are any.
    pub fn kinds(&self) -> &'static [Self] {
        match self.shape {
            Kind(kinds, _) | Choice(kinds) => kinds,
            _ => &[],
        }
    }

    /// What follows it.
    pub fn takes(&self) -> ParticleArguments {
        match self.shape {
            Word(_) => ParticleArguments::None,
            Range(_) => ParticleArguments::Range,
            Kind(..) => ParticleArguments::List,
            Material => ParticleArguments::Material,
            UnusedImage => ParticleArguments::Image,
            Number(_) | Integer(_) | Flag(_) | Vector(_) | Choice(_) | Gravity
            | UnusedNumbers(_) => ParticleArguments::Numbers,
        }
    }

    /// The keyword as it might be written.
    pub fn example(&self) -> String {
        let example = format!("{} {}", self.name, self.arguments);
        example.trim_end().to_owned()
    }
}

#[rustfmt::skip]
const STAGE: &[ParticleKeyword] = &[
    row("material", ALL, Material, "textures/particles/smoke", "The material of the quads. Its stages need `vertexColor` to show colour and fading."),
    row("count", ALL, Integer(|it| &mut it.count), "20", "Particles in each cycle; 100 by default. Under `deform particle` it counts for each 64 by 64 units of surface."),
    row("time", ALL, Number(|it| &mut it.life), "2", "The seconds that a particle lives; 1.5 by default."),
    row("deadTime", ALL, Number(|it| &mut it.dead_time), "0.5", "The seconds between a particle's death and its next birth."),
    row("timeOffset", ALL, Number(|it| &mut it.time_offset), "0.2", "The seconds before the stage starts."),
    row("cycles", ALL, Number(|it| &mut it.cycles), "1", "The lives of each particle. The default, 0, is endless."),
    row("bunching", ALL, Number(|it| &mut it.bunching), "0.2", "Spreads the births over this many lives. 0 is one burst, and the default, 1, an even stream."),
    row("distribution", ALL, Kind(DISTRIBUTIONS, |it| &mut it.distribution_parms), "sphere 4 4 4", "The shape in which particles start; `rect 8 8 8` by default."),
    row("randomDistribution", ALL, Flag(|it| &mut it.random_distribution), "0", "With 0, all particles start at one point of the distribution, such as a corner of its box."),
    row("offset", ALL, Vector(|it| it.offset.as_mut()), "0 0 -8", "Moves the whole stage."),
    row("direction", ALL, Kind(DIRECTIONS, |it| &mut it.direction_parms), "cone 20", "Which way particles leave; `cone 90` by default."),
    row("speed", ALL, Range(|it| &mut it.speed), "60 to \"-10\"", "Units a second, at birth and at death; 150 by default. A negative number needs quotes, and a table counts as 0."),
    row("gravity", ALL, Gravity, "world 100", "A particle falls by this times the square of its age; 1 by default. After `world`, it falls along the world's axis and not the object's."),
    row("customPath", ALL, Kind(PATHS, |it| &mut it.path_parms), "helix 10 10 40 2 5", "A path in place of `distribution`, `direction` and `speed`."),
    row("orientation", ALL, Kind(ORIENTATIONS, |it| &mut it.orientation_parms), "aimed 1 0.1", "Which way the quads face; `view` by default."),
    row("size", ALL, Range(|it| &mut it.size), "4 to 16", "Half the width, at birth and at death, or a table over the life; 4 by default."),
    row("aspect", ALL, Range(|it| &mut it.aspect), "1 to 2", "Height over width, at birth and at death, or a table over the life; 1 by default."),
    row("angle", ALL, Number(|it| &mut it.angle), "360", "The angle at birth, in degrees. The default, 0, is random; 360 is upright."),
    row("rotation", ALL, Range(|it| &mut it.rotation), "40 to 10", "Degrees a second, at birth and at death. Every other particle turns the other way. A table counts as 0."),
    row("color", ALL, Vector(|it| it.color.as_mut()), "1 0.5 0.2 1", "The vertex colour at full strength; white by default."),
    row("fadeColor", ALL, Vector(|it| it.fade_color.as_mut()), "0.2 0 0 0", "The vertex colour that particles fade from and to; zeros by default."),
    row("entityColor", ALL, Flag(|it| &mut it.entity_color), "1", "With 1, the object's parms 0 to 3 replace `color`."),
    row("fadeIn", ALL, Number(|it| &mut it.fade_in), "0.2", "The fraction of life in which a particle fades in; 0.1 by default."),
    row("fadeOut", ALL, Number(|it| &mut it.fade_out), "0.5", "The fraction of life in which a particle fades out; 0.25 by default."),
    row("fadeIndex", ALL, Number(|it| &mut it.fade_index), "0.5", "Makes this fraction of the particles fainter, the last of a cycle most."),
    row("animationFrames", ALL, Integer(|it| &mut it.animation_frames), "8", "The frames that lie side by side in the image. Each fades into the next."),
    row("animationRate", ALL, Number(|it| &mut it.animation_rate), "15", "Frames a second. With the default, 0, the frames take one life."),
    row("boundsExpansion", ALL, Number(|it| &mut it.bounds_expansion), "16", "Grows the box by which the game culls the particle."),
    row("softeningRadius", D3, Word(|_| {}), "", "dhewm3 warns and ignores it. It takes no number."),
    row("softeningRadius", TDM, Number(|it| &mut it.softening_radius), "8", "The distance over which quads fade into walls. 0 turns off softening and `depthHack`, -1 softening alone, and -2 is automatic."),
    row("diversityPeriod", TDM, Integer(|it| &mut it.diversity_period), "10", "Repeats the random numbers after this many cycles, up to 1000."),
    row("worldAxis", TDM, Word(|it| it.world_axis = true), "", "Runs the path along the world's axes, in place of the object's or the surface's."),
    row("cutoffTimeMap", TDM, UnusedImage, "textures/particles/rain_cutoff", "An image that ends lives early. idmtr does not draw this."),
    row("mapLayout", TDM, Choice(MAP_LAYOUTS), "texture 64 64", "How the image that ends lives is laid out."),
    row("collisionStatic", TDM, Word(|_| {}), "", "Ends lives where particles hit the map, by a precomputed image. idmtr does not draw this."),
    row("collisionStaticWorldOnly", TDM, Word(|_| {}), "", "Makes `collisionStatic` ignore entities."),
    row("collisionStaticTimeSteps", TDM, UnusedNumbers(1), "10", "The straight pieces in which `collisionStatic` traces a path."),
];

#[rustfmt::skip]
const DISTRIBUTIONS: &[ParticleKeyword] = &[
    row("rect", ALL, Word(|it| it.distribution = Distribution::Rect), "8 8 0", "Within a box, by its half size in x, y and z."),
    row("cylinder", ALL, Word(|it| it.distribution = Distribution::Cylinder), "8 8 16", "On the wall of a cylinder, by its radii in x and y and half its height."),
    row("sphere", ALL, Word(|it| it.distribution = Distribution::Sphere), "8 8 8 0.5", "Within a sphere, by its radii in x, y and z. A fourth number, up to 1, makes it hollow."),
];

#[rustfmt::skip]
const DIRECTIONS: &[ParticleKeyword] = &[
    row("cone", ALL, Word(|it| it.direction = Direction::Cone), "20", "Up to this many degrees away from +z."),
    row("outward", ALL, Word(|it| it.direction = Direction::Outward), "0.5", "Away from the origin, plus this much of +z."),
];

#[rustfmt::skip]
const PATHS: &[ParticleKeyword] = &[
    row("standard", ALL, Word(|it| it.path = ParticlePath::Standard), "", "A straight line, bent by gravity."),
    row("helix", ALL, Word(|it| it.path = ParticlePath::Helix), "10 10 40 2 5", "Around z: the radii in x and y, the height, and the most radians and units of climb a second."),
    row("flies", ALL, Word(|it| it.path = ParticlePath::Flies), "2 3 20", "Over a sphere: the most radians a second around it and across it, and its radius."),
    row("spherical", ALL, Word(|it| it.path = ParticlePath::Spherical), "20 2", "A circle: its radius, and radians a second."),
];

#[rustfmt::skip]
const ORIENTATIONS: &[ParticleKeyword] = &[
    row("view", ALL, Word(|it| it.orientation = Orientation::View), "", "Towards the viewer."),
    row("aimed", ALL, Word(|it| it.orientation = Orientation::Aimed), "1 0.1", "A trail along the path: the quads after the first, and the seconds that it reaches back."),
    row("x", ALL, Word(|it| it.orientation = Orientation::X), "", "Towards -x."),
    row("y", ALL, Word(|it| it.orientation = Orientation::Y), "", "Towards +y."),
    row("z", ALL, Word(|it| it.orientation = Orientation::Z), "", "Towards +z."),
];

#[rustfmt::skip]
const MAP_LAYOUTS: &[ParticleKeyword] = &[
    row("linear", TDM, Word(|_| {}), "", "One texel for each particle and cycle."),
    row("texture", TDM, UnusedNumbers(2), "64 64", "By the surface's texture coordinates, with this width and height."),
];
