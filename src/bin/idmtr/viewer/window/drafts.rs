//! When a picture may do without anisotropic filtering.
//!
//! On a software driver that doubles the time of a frame. So a picture that has just changed is a
//! draft without it, and is drawn again in full once it has been at rest for a moment.

use std::time::{Duration, Instant};

/// Longer than the gaps between the frames of a drag.
const REST: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    /// It was drawn at this time, without anisotropy.
    Draft(Instant),
    Full,
}

impl Quality {
    /// How to draw a picture now, or `None` if it can stay. `unchanged` is the quality that it has,
    /// if it still shows the right thing.
    pub fn due(unchanged: Option<Self>, may_draft: bool, now: Instant) -> Option<Self> {
        match unchanged {
            None if may_draft => Some(Self::Draft(now)),
            Some(Self::Draft(drawn)) if may_draft && now < drawn + REST => None,
            Some(Self::Full) => None,
            _ => Some(Self::Full),
        }
    }

    /// How long until a draft is to be drawn again.
    pub fn wait(self, now: Instant) -> Option<Duration> {
        /// egui wakes a frame early, and that frame would find nothing to do.
        const MARGIN: Duration = Duration::from_millis(25);
        match self {
            Self::Draft(drawn) => Some((drawn + REST).saturating_duration_since(now) + MARGIN),
            Self::Full => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_picture_is_a_draft_then_full_once_and_then_left_alone() {
        let start = Instant::now();
        let draft = Quality::due(None, true, start);
        assert_eq!(draft, Some(Quality::Draft(start)));
        assert_eq!(Quality::due(draft, true, start + REST / 2), None);

        let woken = start + draft.unwrap().wait(start).unwrap();
        let full = Quality::due(draft, true, woken);
        assert_eq!(full, Some(Quality::Full));
        assert_eq!(Quality::due(full, true, woken + REST), None);
        assert_eq!(Quality::Full.wait(woken), None);
    }

    #[test]
    fn a_screenshot_or_a_real_gpu_gets_no_draft() {
        let now = Instant::now();
        for unchanged in [None, Some(Quality::Draft(now))] {
            assert_eq!(Quality::due(unchanged, false, now), Some(Quality::Full));
        }
    }
}
