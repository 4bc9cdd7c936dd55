//! Remembers what was loaded together with what loading it read and missed. Reload is invalidation
//! over that record, so creating a missing file repairs whatever looked for it.
//!
//! No lock is held while loading, so loads may use threads and one another freely. Two threads may
//! load the same thing at once; the first result is kept.

use std::any::Any;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use super::LoadId;
use super::graph::{Graph, Node, Record};
use super::recorder::Recorder;
use crate::files::Files;
use crate::sync;

/// Its type follows from the variant of its [`Node`].
type Stored = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
struct State {
    graph: Graph,
    values: HashMap<Node, Stored>,
    /// Apart from the values, so that trimming need not look at them.
    failures: HashMap<Node, Stored>,
    /// A loaded material keeps its id until it expires, also while it has no value.
    ids: HashMap<Node, LoadId>,
    /// Rises with each refresh. A load that spans one may have read old files, so it is done again.
    generation: u64,
}

impl State {
    fn known<T, E>(&self, node: &Node) -> Option<Result<Arc<T>, E>>
    where
        T: Any + Send + Sync,
        E: Any + Clone,
    {
        if let Some(value) = self.values.get(node) {
            return Arc::clone(value).downcast().ok().map(Ok);
        }
        self.failures.get(node)?.downcast_ref().cloned().map(Err)
    }

    fn drop_value(&mut self, node: &Node) {
        self.values.remove(node);
        self.failures.remove(node);
    }
}

/// What a change has put out of date.
pub(super) struct Expired {
    pub nodes: HashSet<Node>,
    /// The loaded materials and lights among them.
    pub ids: Vec<LoadId>,
}

#[derive(Default)]
pub(super) struct Cache(Mutex<State>);

impl Cache {
    pub fn get<T, E>(
        &self,
        node: &Node,
        files: &dyn Files,
        load: impl Fn(&Recorder<'_>) -> Result<T, E>,
    ) -> Result<Arc<T>, E>
    where
        T: Any + Send + Sync,
        E: Any + Send + Sync + Clone,
    {
        loop {
            let state = sync::lock(&self.0);
            if let Some(known) = state.known(node) {
                return known;
            }
            let generation = state.generation;
            drop(state);

            let recorder = Recorder::new(files);
            let loaded = load(&recorder).map(Arc::new);

            let mut state = sync::lock(&self.0);
            if let Some(known) = state.known(node) {
                return known;
            }
            if state.generation == generation {
                state.graph.add(node, recorder.finish());
                match loaded.clone() {
                    Ok(value) => state.values.insert(node.clone(), value),
                    Err(error) => state.failures.insert(node.clone(), Arc::new(error)),
                };
                return loaded;
            }
        }
    }

    /// The same for a loading that cannot fail.
    pub fn get_infallible<T: Any + Send + Sync>(
        &self,
        node: &Node,
        files: &dyn Files,
        load: impl Fn(&Recorder<'_>) -> T,
    ) -> Arc<T> {
        let Ok(value) = self.get(node, files, |recorder| Ok::<_, Infallible>(load(recorder)));
        value
    }

    /// Keeps the record of something whose value is kept elsewhere.
    pub fn record(&self, node: &Node, record: Record) {
        sync::lock(&self.0).graph.add(node, record);
    }

    /// The id of a loaded material or light.
    pub fn id(&self, node: &Node) -> LoadId {
        let mut state = sync::lock(&self.0);
        *state.ids.entry(node.clone()).or_insert_with(LoadId::next)
    }

    pub fn generation(&self) -> u64 {
        sync::lock(&self.0).generation
    }

    /// The nodes that read something at or below one of `paths` which differs now.
    pub fn outdated_readers(&self, files: &dyn Files, paths: &BTreeSet<String>) -> Vec<Node> {
        let mut suspects = Vec::new();
        let mut state = sync::lock(&self.0);
        state.generation += 1;
        for path in paths {
            for (reader, read) in state.graph.reads_near(path) {
                suspects.push((reader.clone(), read.clone()));
            }
        }
        drop(state);

        let mut answers = HashMap::default();
        let mut outdated = Vec::new();
        for (reader, read) in suspects {
            let answer = answers
                .entry(read.query)
                .or_insert_with_key(|query| query.ask(files));
            if *answer != read.answer {
                outdated.push(reader);
            }
        }
        outdated
    }

    /// Forgets what has changed, and all that was made from it.
    pub fn expire(&self, changed: Vec<Node>) -> Expired {
        let mut state = sync::lock(&self.0);
        state.generation += 1;
        let nodes = state.graph.expire(changed);
        let mut ids = Vec::new();
        for node in &nodes {
            state.drop_value(node);
            ids.extend(state.ids.remove(node));
        }
        Expired { nodes, ids }
    }

    /// Drops the values whose places or hints are out of date, and returns their nodes.
    pub fn displace(&self, moved: Vec<Node>) -> Vec<Node> {
        let mut state = sync::lock(&self.0);
        state.generation += 1;
        let displaced = state.graph.displace(moved);
        for node in &displaced {
            state.drop_value(node);
        }
        displaced
    }

    /// Drops some of the values that nobody else holds. Their records stay, so that changes to them
    /// are still reported.
    pub fn trim(&self, may_go: impl Fn(&Node) -> bool) {
        let values = &mut sync::lock(&self.0).values;
        values.retain(|node, value| !may_go(node) || Arc::strong_count(value) > 1);
    }
}
