//! Pipelines, kept by all that they depend on, and shared among materials.

mod build;
mod layouts;
mod state;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use foldhash::HashMap;

pub(super) use build::{BuildError, Pipeline};
pub(super) use layouts::{BlockShape, Layouts, TextureAccess};
pub(super) use state::UNSHADOWED;

use super::attachments::PassFormats;
use super::in_flight::FrameNumber;
use crate::frame::compose::Composition;
use crate::frame::draw::DrawState;
use crate::frame::{CallShape, Interned};
use build::Factory;
use worker::{Finished, Worker};

/// Each edit of a program leaves pipelines behind. When there are twice this many, those that
/// were used longest ago are dropped.
const KEPT_PIPELINES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum ShaderKey {
    Composed(Composition),
    Module(Interned<CallShape>),
}

/// Everything that a draw's pipeline depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub shader: ShaderKey,
    pub state: DrawState,
    pub formats: PassFormats,
}

impl PipelineKey {
    /// The name of its shader, for messages.
    pub fn name(&self) -> &str {
        match &self.shader {
            ShaderKey::Composed(composition) => composition.name(),
            ShaderKey::Module(call) => call.program.name(),
        }
    }
}

#[derive(Clone)]
pub(super) enum Status {
    Ready(Arc<Pipeline>),
    Failed(Arc<BuildError>),
    Building,
}

impl From<Result<Pipeline, BuildError>> for Status {
    fn from(built: Result<Pipeline, BuildError>) -> Self {
        match built {
            Ok(pipeline) => Self::Ready(Arc::new(pipeline)),
            Err(error) => Self::Failed(Arc::new(error)),
        }
    }
}

/// How a pipeline is built if it is new.
#[derive(Clone, Copy)]
pub(super) enum Urgency {
    /// On the calling thread.
    Now,
    /// On a worker, which is waited for until this moment.
    Until(Instant),
    /// On another worker, which nothing waits for and so holds up no other pipeline.
    Whenever,
}

struct Kept {
    status: Status,
    last_used: FrameNumber,
}

pub(super) struct Pipelines {
    factory: Factory,
    kept: HashMap<PipelineKey, Kept>,
    now: FrameNumber,
    // Dropped before the workers, which then stop after the pipeline that they are building.
    finished: Receiver<Finished>,
    report_to: Sender<Finished>,
    urgent_worker: Option<Worker>,
    patient_worker: Option<Worker>,
    /// The pipelines that nothing waits for, until the frame has those that it does wait for.
    postponed: Vec<PipelineKey>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let (report_to, finished) = channel();
        Self {
            factory: Factory::new(device, layouts),
            kept: HashMap::default(),
            now: FrameNumber::default(),
            finished,
            report_to,
            urgent_worker: None,
            patient_worker: None,
            postponed: Vec::new(),
        }
    }

    pub fn begin_frame(&mut self, now: FrameNumber) {
        self.now = now;
        while let Ok(finished) = self.finished.try_recv() {
            self.accept(finished);
        }
        if self.kept.len() > 2 * KEPT_PIPELINES {
            let mut uses: Vec<_> = self.kept.values().map(|kept| kept.last_used).collect();
            let (_, &mut oldest_kept, _) =
                uses.select_nth_unstable_by(KEPT_PIPELINES, |a, b| b.cmp(a));
            self.kept.retain(|_, kept| kept.last_used >= oldest_kept);
        }
    }

    /// Starts on the pipelines that nothing waits for.
    pub fn end_frame(&mut self) {
        for key in std::mem::take(&mut self.postponed) {
            if !self.give_to_worker(&key, Urgency::Whenever) {
                let status = self.factory.build(&key).into();
                self.accept(Finished { key, status });
            }
        }
    }

    fn accept(&mut self, finished: Finished) {
        if let Some(kept) = self.kept.get_mut(&finished.key) {
            kept.status = finished.status;
        }
    }

    pub fn get(&mut self, key: &PipelineKey, urgency: impl FnOnce() -> Urgency) -> Status {
        if let Some(kept) = self.kept.get_mut(key) {
            kept.last_used = self.now;
            return kept.status.clone();
        }

        let urgency = urgency();
        let status = if matches!(urgency, Urgency::Whenever) {
            self.postponed.push(key.clone());
            Status::Building
        } else if self.give_to_worker(key, urgency) {
            Status::Building
        } else {
            self.factory.build(key).into()
        };
        let kept = Kept {
            status,
            last_used: self.now,
        };
        self.kept.insert(key.clone(), kept);
        if let Urgency::Until(deadline) = urgency {
            while matches!(self.kept[key].status, Status::Building)
                && let Some(time_left) = deadline.checked_duration_since(Instant::now())
                && let Ok(finished) = self.finished.recv_timeout(time_left)
            {
                self.accept(finished);
            }
        }
        self.kept[key].status.clone()
    }

    /// Returns whether a worker took it. None does if no thread can be had.
    fn give_to_worker(&mut self, key: &PipelineKey, urgency: Urgency) -> bool {
        let worker = match urgency {
            Urgency::Now => return false,
            Urgency::Until(_) => &mut self.urgent_worker,
            Urgency::Whenever => &mut self.patient_worker,
        };
        if worker.is_none() {
            *worker = Worker::start(self.factory.clone(), self.report_to.clone());
        }
        worker
            .as_ref()
            .is_some_and(|worker| worker.give(key.clone()))
    }
}
