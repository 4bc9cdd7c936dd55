//! Decides which of a map's materials are loaded: those that are in sight, or lately were.

use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use idmtr::Library;
use idmtr::library::LoadedMaterial;
use rayon::prelude::*;

/// A material is dropped when it has been out of sight for this long.
pub const KEPT_UNSEEN: Duration = Duration::from_secs(30);
/// After loading for this long, the picture is shown with what there is. A save waits no longer.
const BATCH_TIME: Duration = Duration::from_millis(120);

/// Materials go by their canonical names.
#[derive(Default)]
pub struct Residency {
    in_sight: HashSet<String>,
    /// The loaded ones, each with the last time that it was known to be in sight.
    resident: HashMap<String, Instant>,
}

impl Residency {
    pub fn contains(&self, material: &str) -> bool {
        self.resident.contains_key(material)
    }

    /// Takes note of the materials in the latest picture.
    pub fn see(&mut self, materials: HashSet<String>, now: Instant) {
        for name in &self.in_sight {
            if let Some(last_seen) = self.resident.get_mut(name) {
                *last_seen = now;
            }
        }
        self.in_sight = materials;
    }

    fn missing(&self) -> impl Iterator<Item = &String> {
        self.in_sight.iter().filter(|name| !self.contains(name))
    }

    /// Whether all that is in sight has been loaded.
    pub fn is_complete(&self) -> bool {
        self.missing().next().is_none()
    }

    /// Loads some of what is missing, on all cores. The caller holds on to the result until the
    /// scene has it, so that no trimming of the library takes it away.
    pub fn load_batch(&mut self, library: &Library) -> Vec<LoadedMaterial> {
        let start = Instant::now();
        let missing: Vec<_> = self.missing().cloned().collect();
        let mut loaded = Vec::new();
        for names in missing.chunks(2 * rayon::current_num_threads()) {
            loaded.par_extend(names.par_iter().map(|name| library.load(name)));
            for name in names {
                self.resident.insert(name.clone(), start);
            }
            if start.elapsed() > BATCH_TIME {
                break;
            }
        }
        loaded
    }

    /// Forgets what has long been out of sight. Returns whether there was any.
    pub fn evict(&mut self, now: Instant) -> bool {
        let count = self.resident.len();
        self.resident.retain(|name, last_seen| {
            self.in_sight.contains(name) || now.duration_since(*last_seen) < KEPT_UNSEEN
        });
        self.resident.len() < count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_material_is_kept_while_it_is_seen_and_for_a_while_after() {
        let library = Library::new(idmtr::files::builtin(), idmtr::Options::default());
        let only = |name: &str| HashSet::from_iter([name.to_owned()]);
        let mut residency = Residency::default();
        residency.see(only("_white"), Instant::now());
        assert!(!residency.is_complete());
        residency.load_batch(&library);
        assert!(residency.is_complete());

        let later = Instant::now() + 10 * KEPT_UNSEEN;
        assert!(!residency.evict(later));
        residency.see(only("_black"), later);
        assert!(!residency.evict(later + KEPT_UNSEEN / 2));
        assert!(residency.evict(later + KEPT_UNSEEN));
        assert!(!residency.contains("_white"));
    }
}
