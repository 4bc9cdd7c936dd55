//! Finds who uses what is selected, and what that uses, on a thread of its own.

use std::sync::Arc;

use idmtr::Library;
use idmtr::check::{Reach, Reference, UseGraph};
use idmtr::diagnostic::{Subject, SubjectKind};
use idmtr::scene::ExhibitKind;
use idmtr::syntax::canonical_name;

use super::{Event, EventSender};

/// The neighbours of a material, a particle or a GUI in the graph of who uses what.
pub struct Relations {
    /// The name that was selected.
    pub name: String,
    pub used_by: Vec<Reference>,
    pub uses: Vec<Reference>,
}

impl Relations {
    fn of(library: &Library, name: String) -> Self {
        let subject = match ExhibitKind::of(&name) {
            ExhibitKind::Particle => Subject::new(SubjectKind::Particle, canonical_name(&name)),
            ExhibitKind::Gui => Subject::new(SubjectKind::Gui, name.to_ascii_lowercase()),
            _ => Subject::new(SubjectKind::Material, &name),
        };
        let graph = UseGraph::new(library, Reach::Own);
        let mut uses = graph.uses_of(&subject);
        let mut seen = foldhash::HashSet::default();
        uses.retain(|reference| seen.insert(reference.target.clone()));
        Self {
            name,
            used_by: graph.users_of_subject(&subject),
            uses,
        }
    }
}

/// What the window knows of the relations of what is selected.
#[derive(Default)]
pub struct RelationsFinder {
    known: Option<Relations>,
    is_out_of_date: bool,
    is_searching: bool,
}

impl RelationsFinder {
    /// Those of a name, as far as they are known. Starts a search if they are missing or old.
    pub fn get(
        &mut self,
        name: &str,
        library: &Arc<Library>,
        sender: &EventSender,
    ) -> Option<&Relations> {
        self.known.take_if(|known| known.name != name);
        if (self.known.is_none() || self.is_out_of_date) && !self.is_searching {
            self.is_searching = true;
            self.is_out_of_date = false;
            let (library, sender, name) = (Arc::clone(library), sender.clone(), name.to_owned());
            std::thread::spawn(move || {
                sender.send(Event::Relations(Relations::of(&library, name)))
            });
        }
        self.known.as_ref()
    }

    pub fn accept(&mut self, relations: Relations) {
        self.known = Some(relations);
        self.is_searching = false;
    }

    /// Takes note that the game's files have changed.
    pub fn expire(&mut self) {
        self.is_out_of_date = true;
    }
}
