//! What everything in a library was made from, and so what a change puts out of date.
//!
//! Invariant: each edge is kept in both directions, so the cost of a change is that of what it
//! reaches, however large the game is.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::lights::DefaultLight;
use super::recorder::Read;
use crate::arb::ShaderStage;
use crate::dialect::DeclarationKind;
use crate::files;
use crate::gui::GuiState;
use crate::material::ImageRef;

/// A canonical name, with the kind that it is looked up in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub kind: DeclarationKind,
    pub name: Arc<str>,
}

impl Name {
    pub fn new(kind: DeclarationKind, name: &str) -> Self {
        Self {
            kind,
            name: name.into(),
        }
    }
}

/// Something that a library makes, or that making something can look up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// What a name means, which may be that it is not declared.
    Declaration(Name),
    Texture(ImageRef),
    Program(String, ShaderStage),
    /// By the path of its shaders without their extensions.
    GlslProgram(String),
    Video(String),
    MegaTexture(String),
    Model(String),
    /// A model as a bake traces it.
    HighModel(String),
    /// A `.map` or a `.proc`.
    MapFile(String),
    /// What a check has found in a map or a model.
    Digest(String),
    /// A loaded GUI, by the key of its path and its starting state.
    Gui(String, GuiState),
    /// The game's strings, which GUIs show.
    Strings,
    /// A loaded material, by its canonical name.
    Surface(Arc<str>),
    /// The same as a part of a particle system or a GUI, where it has neither of those itself.
    Part(Arc<str>),
    /// The same without its images and programs.
    Outline(Arc<str>),
    /// A loaded particle system, by its canonical name.
    Particle(Arc<str>),
    /// A loaded light, by its canonical name.
    Light(Arc<str>),
    /// The falloff image that a default light passes on to the lights that have none.
    Falloff(DefaultLight),

    // The rest bear only on the places and hints in what was made, and never on its meaning.
    /// The text of the file that a declaration stands in.
    Place(Name),
    /// Which names of a kind are declared.
    Names(DeclarationKind),
    /// Which files there are.
    Listings,
}

/// What making one thing asked for, whether it was there or not.
#[derive(Default)]
pub(super) struct Record {
    pub lookups: Vec<Node>,
    pub reads: Vec<Read>,
}

/// The edges that lead from one node.
#[derive(Default)]
struct Edges {
    lookups: Vec<Node>,
    /// The [`Read::key`] of each path that it read.
    paths: Vec<String>,
}

#[derive(Default)]
pub(super) struct Graph {
    records: HashMap<Node, Edges>,
    /// For each node, those whose record has it.
    users: HashMap<Node, HashSet<Node>>,
    /// For each path, the nodes whose record has it, and what each read of it.
    readers: BTreeMap<String, HashMap<Node, SmallVec<[Read; 1]>>>,
}

impl Graph {
    /// Adds to a node's record. What it was made from before still counts, since that version may
    /// be in use.
    pub fn add(&mut self, node: &Node, new: Record) {
        let record = self.records.entry(node.clone()).or_default();
        for lookup in new.lookups {
            let users = self.users.entry(lookup.clone()).or_default();
            if users.insert(node.clone()) {
                record.lookups.push(lookup);
            }
        }
        for read in new.reads {
            let readers = self.readers.entry(read.key()).or_default();
            let reads = readers.entry(node.clone()).or_default();
            if reads.is_empty() {
                record.paths.push(read.key());
            }
            if !reads.contains(&read) {
                reads.push(read);
            }
        }
    }

    /// The reads that a change at a path can bear on: those of it, of what is below it, and of
    /// the folders above it.
    pub fn reads_near<'a>(&'a self, path: &'a str) -> Vec<(&'a Node, &'a Read)> {
        let below = files::entries_within(&self.readers, path);
        let above = path
            .match_indices('/')
            .filter_map(|(end, _)| self.readers.get_key_value(&path[..end]));
        let mut reads = Vec::new();
        for (_, readers) in below.chain(above) {
            for (reader, its_reads) in readers {
                reads.extend(its_reads.iter().map(|read| (reader, read)));
            }
        }
        reads
    }

    /// Forgets the nodes that changed and all that was made from them, and returns all of those.
    pub fn expire(&mut self, changed: Vec<Node>) -> HashSet<Node> {
        let mut expired = HashSet::default();
        let mut pending = changed;
        while let Some(node) = pending.pop() {
            if expired.contains(&node) {
                continue;
            }
            pending.extend(self.users.remove(&node).unwrap_or_default());
            self.remove_record(&node);
            expired.insert(node);
        }
        expired
    }

    /// Returns the nodes that mean what they did, but whose places or hints are out of date because
    /// of those that `moved`. Their records stay, so a later change of meaning still reaches them.
    pub fn displace(&mut self, moved: Vec<Node>) -> Vec<Node> {
        let mut displaced = Vec::new();
        let mut pending = moved;
        while let Some(node) = pending.pop() {
            // Each edge is removed as it is followed, which ends any circle.
            for user in self.users.remove(&node).unwrap_or_default() {
                if let Some(record) = self.records.get_mut(&user) {
                    record.lookups.retain(|lookup| *lookup != node);
                }
                if let Node::Declaration(name) = &user {
                    pending.push(Node::Place(name.clone()));
                }
                displaced.push(user);
            }
        }
        displaced
    }

    fn remove_record(&mut self, node: &Node) {
        let Some(record) = self.records.remove(node) else {
            return;
        };
        for lookup in &record.lookups {
            if let Some(users) = self.users.get_mut(lookup) {
                users.remove(node);
                if users.is_empty() {
                    self.users.remove(lookup);
                }
            }
        }
        for key in record.paths {
            if let Some(readers) = self.readers.get_mut(&key) {
                readers.remove(node);
                if readers.is_empty() {
                    self.readers.remove(&key);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(name: &str) -> Name {
        Name::new(DeclarationKind::Guide, name)
    }

    fn declaration(text: &str) -> Node {
        Node::Declaration(name(text))
    }

    /// `a`, `b` and `c` read one another's text in a circle, `d` reads `c`, and `e` reads `f`.
    fn graph_with_a_circle() -> Graph {
        let mut graph = Graph::default();
        for (user, used) in [("a", "b"), ("b", "c"), ("c", "a"), ("d", "c"), ("e", "f")] {
            let record = Record {
                lookups: vec![declaration(used), Node::Place(name(used))],
                reads: Vec::new(),
            };
            graph.add(&declaration(user), record);
        }
        graph
    }

    fn declarations(names: &[&str]) -> HashSet<Node> {
        names.iter().copied().map(declaration).collect()
    }

    #[test]
    fn a_change_goes_round_a_circle_once_and_leaves_nothing_behind() {
        let mut graph = graph_with_a_circle();
        let expired = graph.expire(vec![declaration("b")]);
        assert_eq!(expired, declarations(&["a", "b", "c", "d"]));
        let expired = graph.expire(vec![declaration("f")]);
        assert_eq!(expired, declarations(&["e", "f"]));
        assert!(graph.records.is_empty() && graph.users.is_empty());
    }

    #[test]
    fn what_was_displaced_still_expires() {
        let mut graph = graph_with_a_circle();
        let displaced = graph.displace(vec![Node::Place(name("b"))]);
        let reached = declarations(&["a", "b", "c", "d"]);
        assert_eq!(HashSet::from_iter(displaced), reached);
        assert_eq!(graph.expire(vec![declaration("b")]), reached);
    }
}
