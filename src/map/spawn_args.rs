//! An entity's keys, with those of its classes behind them, read as the engine's `idDict` reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};

use crate::decl::{EntityDef, Keys};
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::limits;
use crate::syntax::leading_integer;

#[rustfmt::skip]
const PARM_KEYS: [&str; 9] = [
    "shaderparm3", "shaderparm4", "shaderparm5", "shaderparm6", "shaderparm7", "shaderparm8",
    "shaderparm9", "shaderparm10", "shaderparm11",
];

/// A flag is set if it starts with a whole number other than 0, so `true` is not.
pub(super) fn is_set(value: &str) -> bool {
    leading_integer(value.as_bytes()) != 0
}

/// Whether a key that bears on the picture is read as numbers.
pub(super) fn holds_numbers(key: &[u8]) -> bool {
    #[rustfmt::skip]
    const KEYS: [&str; 14] = [
        "origin", "angle", "rotation", "_color", "light", "light_origin", "light_rotation",
        "light_radius", "light_center", "light_target", "light_right", "light_up", "light_start",
        "light_end",
    ];
    let mut known = KEYS.iter().chain(&PARM_KEYS);
    known.any(|name| key.eq_ignore_ascii_case(name.as_bytes()))
}

/// The numbers at the start of a value, as `sscanf` reads them. The missing ones are 0.
fn numbers<const N: usize>(value: &str) -> [f32; N] {
    let mut numbers = [0.0; N];
    let mut rest = value.as_bytes();
    for number in &mut numbers {
        rest = rest.trim_ascii_start();
        match fast_float2::parse_partial::<f32, _>(rest) {
            Ok((value, length)) if value.is_finite() => {
                *number = value;
                rest = &rest[length..];
            }
            _ => break,
        }
    }
    numbers
}

pub(super) fn vector(value: &str) -> Vec3 {
    numbers(value).into()
}

/// The transform of something whose axes point along the columns of `axes`.
pub(super) fn placed(axes: Mat3, origin: Vec3) -> Mat4 {
    Mat4::from_mat3_translation(axes, origin)
}

#[derive(Clone, Copy)]
pub(super) struct SpawnArgs<'a> {
    pub own: &'a Keys,
    /// Its class and that one's ancestors, in the order that they are asked.
    pub inherited: &'a [Arc<EntityDef>],
}

impl<'a> SpawnArgs<'a> {
    fn layers(self) -> impl Iterator<Item = &'a Keys> {
        std::iter::once(self.own).chain(self.inherited.iter().map(|class| &class.keys))
    }

    /// The length of all its keys and values.
    pub fn byte_count(self) -> usize {
        self.layers().map(Keys::byte_count).sum()
    }

    /// The value of a key in lower case. An empty one counts.
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.layers().find_map(|keys| keys.get(key))
    }

    /// The value of a key, unless it is empty.
    pub fn name(self, key: &str) -> Option<&'a str> {
        self.get(key).filter(|value| !value.is_empty())
    }

    pub fn flag(self, key: &str) -> bool {
        self.get(key).is_some_and(is_set)
    }

    pub fn number(self, key: &str) -> Option<f32> {
        self.get(key).map(|value| numbers::<1>(value)[0])
    }

    pub fn vector(self, key: &str) -> Option<Vec3> {
        self.get(key).map(vector)
    }

    pub fn matrix(self, key: &str) -> Option<Mat3> {
        Some(Mat3::from_cols_array(&numbers(self.get(key)?)))
    }

    /// The keys that start with a prefix, up to [`limits::ENTITY_LIST_KEYS`], and their values.
    pub fn starting(self, prefix: &'a str) -> BTreeMap<&'a str, &'a str> {
        let all = self.layers().flat_map(|keys| keys.starting(prefix));
        let mut found = BTreeMap::new();
        for (key, value) in all.take(limits::ENTITY_LIST_KEYS) {
            found.entry(key).or_insert(value);
        }
        found
    }

    /// The first of some prefixes that more keys have than [`Self::starting`] gives.
    pub fn overlong_list(self, prefixes: &[&'a str]) -> Option<&'a str> {
        prefixes.iter().copied().find(|prefix| {
            let mut all = self.layers().flat_map(|keys| keys.starting(prefix));
            all.nth(limits::ENTITY_LIST_KEYS).is_some()
        })
    }

    pub fn origin(self) -> Vec3 {
        self.vector("origin").unwrap_or_default()
    }

    /// Where its axes point, by `rotation` or else by `angle`.
    pub fn axes(self) -> Mat3 {
        self.matrix("rotation").unwrap_or_else(|| {
            Mat3::from_rotation_z(self.number("angle").unwrap_or(0.0).to_radians())
        })
    }

    /// Its first `count` parms. The others have their defaults.
    pub fn parms(self, count: usize) -> Parms {
        let mut parms = DEFAULT_PARMS;
        if let Some(color) = self.vector("_color") {
            color.write_to_slice(&mut parms);
        }
        for (parm, key) in parms[3..count].iter_mut().zip(PARM_KEYS) {
            *parm = self.number(key).unwrap_or(*parm);
        }
        parms
    }
}
