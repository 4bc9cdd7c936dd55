//! The Dark Mod's attachments: entities that another one makes and carries, such as a lamp's light.

use glam::{EulerRot, Mat3, Vec3};

use super::Entity;
use super::omissions::Omission;
use super::spawn::{Spawner, Spawning};
use super::spawn_args::SpawnArgs;
use crate::decl::Keys;
use crate::limits;

/// An entity that is waiting to be made.
pub(super) struct Attachment {
    /// Its index in the level.
    pub entity: usize,
    pub keys: Keys,
    /// How many entities it hangs from.
    pub depth: usize,
}

#[derive(Clone, Copy)]
struct Pose {
    origin: Vec3,
    axes: Mat3,
}

impl Pose {
    /// Moved and turned in its own space by two keys. The second has pitch, yaw and roll.
    fn then(self, args: SpawnArgs<'_>, origin_key: &str, angles_key: &str) -> Self {
        let angles = args.vector(angles_key).unwrap_or_default();
        let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
        Self {
            origin: self.origin + self.axes * args.vector(origin_key).unwrap_or_default(),
            axes: self.axes * Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll),
        }
    }
}

fn written(numbers: &[f32]) -> String {
    let words: Vec<_> = numbers.iter().map(f32::to_string).collect();
    words.join(" ")
}

/// The keys that a parent's `set` keys give to its attachment of this name.
fn handed_down(parent: SpawnArgs<'_>, name: &str) -> Keys {
    let mut keys = Keys::default();
    // `set KEY` sorts before `set KEY on NAME`, so the latter wins.
    for (whole, value) in parent.starting("set ") {
        let order = &whole["set ".len()..];
        match order.rsplit_once(" on ") {
            Some((key, target)) if target.eq_ignore_ascii_case(name) => keys.set(key, value),
            Some(_) => keys.set(whole, value),
            None => keys.set(order, value),
        }
    }
    if parent.flag("hide") {
        keys.set("hide", "1");
    }
    keys
}

/// Where an attachment is, or `None` if that is on a joint. `suffix` ends the keys about it.
fn pose(parent: SpawnArgs<'_>, child: SpawnArgs<'_>, suffix: &str) -> Option<Pose> {
    let base = Pose {
        origin: parent.origin(),
        axes: parent.axes(),
    };
    let wanted = parent.name(&format!("pos_attach{suffix}"));
    let mut positions = parent.starting("attach_pos_name").into_iter();
    let found = positions.find(|(_, name)| wanted.is_some_and(|it| it.eq_ignore_ascii_case(name)));
    let Some((key, name)) = found else {
        let is_on_joint = child.name("joint").is_some_and(|joint| joint != "origin");
        return (!is_on_joint).then(|| base.then(child, "origin", "angles"));
    };
    let key_of = |what| format!("attach_pos_{what}{}", &key["attach_pos_name".len()..]);
    if parent
        .name(&key_of("joint"))
        .is_some_and(|it| it != "origin")
    {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let position = base.then(parent, &key_of("origin"), &key_of("angles"));
    Some(position.then(child, &format!("origin_{name}"), &format!("angles_{name}")))
}

impl Spawner<'_> {
    /// Queues what an entity's `def_attach` keys name.
    pub fn attach(&mut self, parent: Spawning<'_>, depth: usize) {
        for (key, class) in parent.args.starting("def_attach") {
            if class.is_empty() || class == "-" {
                continue;
            }
            self.attachment_count += 1;
            let count = self.map.entities.len() + self.attachment_count;
            if depth > limits::ATTACHMENT_DEPTH || count > limits::MAP_ENTITIES {
                self.omit(Omission::ManyAttachments, class, parent.entity);
                return;
            }
            self.key_bytes += parent.args.byte_count();
            if self.is_full(parent.entity) {
                return;
            }
            let suffix = &key["def_attach".len()..];
            let name = parent.args.name(&format!("name_attach{suffix}"));
            let mut keys = handed_down(parent.args, name.unwrap_or_default());
            keys.set("classname", class);

            let lineage = self.lineage(class, parent.entity);
            let child = SpawnArgs {
                own: &keys,
                inherited: &lineage.definitions,
            };
            let Some(pose) = pose(parent.args, child, suffix) else {
                self.omit(Omission::JointAttachment, class, parent.entity);
                continue;
            };
            keys.set("origin", written(&pose.origin.to_array()));
            keys.set("rotation", written(&pose.axes.to_cols_array()));

            let entity = self.level.entities.len();
            let carrier = &self.level.entities[parent.entity];
            let attached = Entity {
                name: format!("{} on {}", name.unwrap_or(class), carrier.name),
                class: class.to_owned(),
                place: carrier.place.clone(),
            };
            self.level.entities.push(attached);
            self.attachments.push_back(Attachment {
                entity,
                keys,
                depth,
            });
        }
    }
}
