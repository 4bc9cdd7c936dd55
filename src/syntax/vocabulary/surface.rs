//! When and how a whole surface is drawn.

words! {
    /// How much of what lies behind a surface it hides.
    #[derive(Default)]
    pub enum Coverage {
        #[default]
        Opaque = "opaque",
        Perforated = "perforated",
        Translucent = "translucent",
    }
}

words! {
    /// The sides of a surface that are drawn.
    #[derive(Default)]
    pub enum Cull {
        #[default]
        FrontSided = "front_sided",
        BackSided = "back_sided",
        TwoSided = "two_sided",
    }
}

words! {
    /// How a surface's vertices are moved for each view.
    #[non_exhaustive]
    pub enum DeformKind {
        Sprite = "sprite",
        Tube = "tube",
        Flare = "flare",
        Expand = "expand",
        Move = "move",
        EyeBall = "eyeball",
        Turbulent = "turbulent",
        Particle = "particle",
        Particle2 = "particle2",
        RectSprite = "rectsprite",
        Beam = "beam",
        Corona = "corona",
        Jitter = "jitter",
    }
}

/// A surface's place in the drawing order; lower values are drawn first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, serde::Serialize)]
pub struct Sort(pub f32);

impl Sort {
    /// Drawn from another camera, before the view.
    pub const SUBVIEW: Self = Self(-3.0);
    /// A GUI.
    pub const GUI: Self = Self(-2.0);
    /// Ordinary solid surfaces.
    pub const OPAQUE: Self = Self(0.0);
    /// The sky behind a portal.
    pub const PORTAL_SKY: Self = Self(1.0);
    /// Marks on solid surfaces.
    pub const DECAL: Self = Self(2.0);
    /// Behind other translucent surfaces.
    pub const FAR: Self = Self(3.0);
    /// Ordinary translucent surfaces.
    pub const MEDIUM: Self = Self(4.0);
    /// In front of other translucent surfaces.
    pub const CLOSE: Self = Self(5.0);
    /// Such as gun smoke.
    pub const ALMOST_NEAREST: Self = Self(6.0);
    /// Such as blood on the screen.
    pub const NEAREST: Self = Self(7.0);
    /// After all other surfaces that are drawn before the fog (The Dark Mod).
    pub const AFTER_FOG: Self = Self(90.0);
    /// Drawn over a copy of the finished picture.
    pub const POST_PROCESS: Self = Self(100.0);

    /// The name that `idmtr dump` prints for this value, if it has one.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::SUBVIEW => "subview",
            Self::OPAQUE => "opaque",
            Self::PORTAL_SKY => "portal_sky",
            Self::DECAL => "decal",
            Self::FAR => "far",
            Self::MEDIUM => "medium",
            Self::CLOSE => "close",
            Self::ALMOST_NEAREST => "almost_nearest",
            Self::NEAREST => "nearest",
            Self::POST_PROCESS => "post_process",
            _ => return None,
        })
    }
}

impl std::fmt::Display for Sort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.name() {
            Some(name) => write!(f, "{name} ({})", self.0),
            None => self.0.fmt(f),
        }
    }
}
