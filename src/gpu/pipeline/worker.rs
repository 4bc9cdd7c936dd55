//! A thread that builds pipelines in the order that they are asked for.

use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use super::build::Factory;
use super::{PipelineKey, Status};

pub(super) struct Finished {
    pub key: PipelineKey,
    pub status: Status,
}

pub(super) struct Worker {
    /// Both are `None` only while it is dropped.
    jobs: Option<Sender<PipelineKey>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// `None` if the system has no thread to give.
    pub fn start(factory: Factory, report_to: Sender<Finished>) -> Option<Self> {
        let (jobs, waiting) = channel::<PipelineKey>();
        let work = move || {
            for key in waiting {
                let status = factory.build(&key).into();
                if report_to.send(Finished { key, status }).is_err() {
                    break;
                }
            }
        };
        let builder = std::thread::Builder::new().name("idmtr pipelines".into());
        Some(Self {
            jobs: Some(jobs),
            thread: Some(builder.spawn(work).ok()?),
        })
    }

    /// Returns whether it took the job.
    pub fn give(&self, key: PipelineKey) -> bool {
        self.jobs
            .as_ref()
            .is_some_and(|jobs| jobs.send(key).is_ok())
    }
}

impl Drop for Worker {
    /// Waits for the thread, since a driver may crash if the process ends while it compiles.
    fn drop(&mut self) {
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            // A panic in the thread has been reported there.
            let _ = thread.join();
        }
    }
}
