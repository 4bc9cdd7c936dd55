//! Tells which frames the GPU may still be working on.
//!
//! The host submits when it likes, and may record several frames into one encoder first. Data that
//! is written through the queue arrives before all of those, so memory that one of them reads
//! must not be written again until it is finished.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// Counts the pictures that a renderer has begun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FrameNumber(u64);

impl FrameNumber {
    pub fn frames_since(self, earlier: Self) -> u64 {
        self.0 - earlier.0
    }
}

struct Unfinished {
    frame: FrameNumber,
    /// Alive until the frame's encoder has been run or dropped.
    token: Weak<()>,
}

#[derive(Default)]
pub(super) struct InFlight {
    now: FrameNumber,
    /// The oldest first.
    unfinished: VecDeque<Unfinished>,
}

impl InFlight {
    pub fn begin_frame(&mut self, encoder: &wgpu::CommandEncoder) {
        self.unfinished
            .retain(|frame| frame.token.strong_count() > 0);
        self.now.0 += 1;
        let token = Arc::new(());
        self.unfinished.push_back(Unfinished {
            frame: self.now,
            token: Arc::downgrade(&token),
        });
        encoder.on_submitted_work_done(move || drop(token));
    }

    pub fn now(&self) -> FrameNumber {
        self.now
    }

    /// Whether a frame and all before it are finished.
    pub fn is_finished(&self, frame: FrameNumber) -> bool {
        self.unfinished
            .front()
            .is_none_or(|oldest| frame < oldest.frame)
    }
}
