//! The sets of switches that keywords turn on.

/// Declares a set of flags that serialises as its sorted, lower-case names.
macro_rules! flags {
    ($(#[$meta:meta])* $name:ident { $($flag:ident = $bit:literal),* $(,)? }) => {
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: u16 {
                $(
                    #[doc = concat!("The flag `", stringify!($flag), "`.")]
                    const $flag = 1 << $bit;
                )*
            }
        }

        impl $name {
            /// The members' names in lower case, sorted.
            pub fn words(self) -> Vec<String> {
                let names = self.iter_names();
                let mut words: Vec<_> = names.map(|(name, _)| name.to_ascii_lowercase()).collect();
                words.sort();
                words
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.words().serialize(serializer)
            }
        }
    };
}

flags! {
    /// Switches that change how a material is drawn.
    Flags {
        DUPLICATE_BACK_SIDES = 0,
        FORCE_SHADOWS = 1,
        NO_FOG = 2,
        NO_OVERLAYS = 3,
        NO_PORTAL_FOG = 4,
        NO_SELF_SHADOW = 5,
        NO_SHADOWS = 6,
        PORTAL_SKY = 7,
        SUBVIEW = 8,
        SUPPRESS_IN_SUBVIEW = 9,
        UNSMOOTHED_TANGENTS = 10,
        UNLIT = 11,
        NEED_CURRENT_RENDER = 12,
        LIGHTGEM_SURFACE = 13,
        MIKKTSPACE = 14,
    }
}

flags! {
    /// What a brush of this material holds, for collision and the map compiler.
    Contents {
        AAS_OBSTACLE = 0,
        AAS_SOLID = 1,
        AREA_PORTAL = 2,
        BLOOD = 3,
        FLASHLIGHT_TRIGGER = 4,
        IK_CLIP = 5,
        MONSTER_CLIP = 6,
        MOVEABLE_CLIP = 7,
        NO_CARVE = 8,
        OPAQUE = 9,
        PLAYER_CLIP = 10,
        SOLID = 11,
        TRIGGER = 12,
        WATER = 13,
    }
}

flags! {
    /// How a surface behaves in play.
    SurfaceFlags {
        COLLISION = 0,
        DISCRETE = 1,
        LADDER = 2,
        NO_DAMAGE = 3,
        NO_FRAGMENT = 4,
        NO_IMPACT = 5,
        NO_STEPS = 6,
        NULL_NORMAL = 7,
        SLICK = 8,
    }
}

flags! {
    /// The special kinds of light; an ordinary light has none.
    LightKinds {
        AMBIENT = 0,
        BLEND = 1,
        FOG = 2,
        CUBIC = 3,
    }
}

impl LightKinds {
    /// Whether such a light shines from its origin, so that it can cast shadows and misses the
    /// backs of surfaces.
    pub const fn has_direction(self) -> bool {
        self.difference(Self::CUBIC).is_empty()
    }
}

flags! {
    /// Colour channels.
    Channels {
        RED = 0,
        GREEN = 1,
        BLUE = 2,
        ALPHA = 3,
    }
}

impl Channels {
    /// Red, green and blue.
    pub const fn rgb() -> Self {
        Self::all().difference(Self::ALPHA)
    }
}
