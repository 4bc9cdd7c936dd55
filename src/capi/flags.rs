//! The bits of the C interface's sets of flags.
//!
//! Invariant: each has the bit of the library's flag of the same name, and never gets another.

/// The switches that change how a material is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrFlag {
    /// It is lit from both sides, so each triangle is drawn again, turned over.
    DuplicateBackSides = 1 << 0,
    /// It casts shadows, whatever else it says.
    ForceShadows = 1 << 1,
    /// Fog lights leave it out.
    NoFog = 1 << 2,
    /// It takes no decals.
    NoOverlays = 1 << 3,
    /// As a fog, it closes no portal.
    NoPortalFog = 1 << 4,
    /// It casts no shadow on its own entity.
    NoSelfShadow = 1 << 5,
    /// It casts no shadows.
    NoShadows = 1 << 6,
    /// The sky of another area shows through it.
    PortalSky = 1 << 7,
    /// It shows the view of another camera.
    Subview = 1 << 8,
    /// It is left out of subviews.
    SuppressInSubview = 1 << 9,
    /// Each vertex takes the tangents of its largest triangle.
    UnsmoothedTangents = 1 << 10,
    /// Lights do not shine on it.
    Unlit = 1 << 11,
    /// It reads the picture that has been drawn so far.
    NeedCurrentRender = 1 << 12,
    /// It is kept in the view that measures how visible the player is (The Dark Mod).
    LightgemSurface = 1 << 13,
    /// Its tangents are built the MikkTSpace way (RBDOOM).
    Mikktspace = 1 << 14,
}

/// What a brush of a material holds, for collision and the map compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrContents {
    /// `aasObstacle`.
    AasObstacle = 1 << 0,
    /// `aasSolid`.
    AasSolid = 1 << 1,
    /// `areaPortal`.
    AreaPortal = 1 << 2,
    /// `blood`.
    Blood = 1 << 3,
    /// `flashlight_trigger`.
    FlashlightTrigger = 1 << 4,
    /// `ikClip`.
    IkClip = 1 << 5,
    /// `monsterClip`.
    MonsterClip = 1 << 6,
    /// `moveableClip`.
    MoveableClip = 1 << 7,
    /// `noCarve`.
    NoCarve = 1 << 8,
    /// It blocks sight.
    Opaque = 1 << 9,
    /// `playerClip`.
    PlayerClip = 1 << 10,
    /// It blocks everything that moves.
    Solid = 1 << 11,
    /// `trigger`.
    Trigger = 1 << 12,
    /// `water`.
    Water = 1 << 13,
}

/// How a surface behaves in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrSurfaceFlag {
    /// `collision`.
    Collision = 1 << 0,
    /// `discrete`.
    Discrete = 1 << 1,
    /// `ladder`.
    Ladder = 1 << 2,
    /// `noDamage`.
    NoDamage = 1 << 3,
    /// `noFragment`.
    NoFragment = 1 << 4,
    /// `noImpact`.
    NoImpact = 1 << 5,
    /// `noSteps`.
    NoSteps = 1 << 6,
    /// `nullNormal`.
    NullNormal = 1 << 7,
    /// `slick`.
    Slick = 1 << 8,
}

/// The special kinds of light. An ordinary light has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrLightKind {
    /// `ambientLight`.
    Ambient = 1 << 0,
    /// `blendLight`.
    Blend = 1 << 1,
    /// `fogLight`.
    Fog = 1 << 2,
    /// `cubicLight` (The Dark Mod).
    Cubic = 1 << 3,
}

/// The channels of a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrChannel {
    /// Red.
    Red = 1 << 0,
    /// Green.
    Green = 1 << 1,
    /// Blue.
    Blue = 1 << 2,
    /// Alpha.
    Alpha = 1 << 3,
}
