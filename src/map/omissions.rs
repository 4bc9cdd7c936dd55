//! What a level assumes or leaves out, gathered into one finding for each kind.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Code, Diagnostic, Place, count, quote_some};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    AssumedClass,
    AssumedTool,
    AssumedLight,
    AbsentModel,
    AbsentSkin,
    UnknownClass,
    MissingModel,
    MissingSkin,
    UncompiledModel,
    StillModel,
    BrokenLight,
    JointAttachment,
    LongLineage,
    LongList,
    ManyAttachments,
    ManySurfaces,
    LongKeys,
}

impl Omission {
    /// `names` is a list of what is concerned, and `number` says how many those are.
    fn finding(self, number: usize, names: &str) -> Diagnostic {
        const NAME_THE_BASE: &str = "name the base game with `--base DIR`";
        let models = count(number, "model");
        let materials = count(number, "material");
        let of_base = |code, message: String| Diagnostic::new(code, message).hint(NAME_THE_BASE);
        let over_limit = |what: String| {
            let message = format!("the limit of {what} is passed by {names}");
            Diagnostic::new(Code::OverLimit, message).note("the rest is left out")
        };
        let too_large = |what: String| {
            let message = format!("the map has more than the limit of {what}");
            Diagnostic::new(Code::OverLimit, message).note("the rest is left out")
        };
        match self {
            Self::AssumedClass => {
                let message = format!("with no base game, these classes are assumed: {names}");
                of_base(Code::BuiltIn, message).note(
                    "each shows its `model`, and one that is named like a lamp gives light; the \
                     models and lights that their definitions would add are missing",
                )
            }
            Self::AssumedTool => of_base(
                Code::BuiltIn,
                format!("with no base game, the preview hides {materials} for editors: {names}"),
            ),
            Self::AssumedLight => of_base(
                Code::BuiltIn,
                format!("with no base game, plain lights stand in for {materials}: {names}"),
            )
            .note("fog is left out"),
            Self::AbsentModel => of_base(
                Code::NotDrawn,
                format!("with no base game, the preview lacks {models}: {names}"),
            ),
            Self::AbsentSkin => of_base(
                Code::NotDrawn,
                format!("with no base game, models go without these skins: {names}"),
            ),
            Self::MissingSkin => {
                Diagnostic::new(Code::BadModel, format!("no skin is named {names}"))
                    .note("the game draws every surface with `_default`")
            }
            Self::UnknownClass => {
                let message = format!("no `entityDef` with a `spawnclass` is named {names}");
                Diagnostic::new(Code::PartialMap, message).note("the game makes no such entity")
            }
            Self::MissingModel => {
                Diagnostic::new(Code::BadModel, format!("cannot find {models}: {names}"))
                    .note("the game shows a black cube")
            }
            Self::UncompiledModel => {
                let message = format!("the `.proc` lacks the brushes of {names}");
                Diagnostic::new(Code::UncompiledMap, message)
                    .note("the game shows a black cube")
                    .hint("run `dmap`, or take the geometry from the `.map`")
            }
            Self::StillModel => {
                let message = format!("only an animated entity can show {names}");
                Diagnostic::new(Code::PartialMap, message).hint("use a `func_animate`")
            }
            Self::BrokenLight => {
                let message = format!(
                    "`light_target`, `light_right` and `light_up` go together, and some are \
                     missing from {names}"
                );
                Diagnostic::new(Code::PartialMap, message)
            }
            Self::JointAttachment => {
                let message = format!("what is attached to a joint is left out: {names}");
                Diagnostic::new(Code::NotDrawn, message)
            }
            Self::LongLineage => over_limit(format!("{} ancestors", limits::ANCESTORS)),
            Self::LongList => over_limit(format!(
                "{} keys that start alike",
                limits::ENTITY_LIST_KEYS
            )),
            Self::ManyAttachments => over_limit(format!(
                "{} entities, attached {} deep,",
                limits::MAP_ENTITIES,
                limits::ATTACHMENT_DEPTH
            )),
            Self::ManySurfaces => too_large(format!("{} surfaces", limits::MAP_SURFACES)),
            Self::LongKeys => too_large(format!("{} MiB of keys", limits::MAP_KEY_BYTES >> 20)),
        }
    }
}

struct Occurrences {
    first: Place,
    names: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Omissions(BTreeMap<Omission, Occurrences>);

impl Omissions {
    pub fn add(&mut self, kind: Omission, name: &str, place: &Place) {
        let known = self.0.entry(kind).or_insert_with(|| Occurrences {
            first: place.clone(),
            names: BTreeSet::new(),
        });
        if !known.names.contains(name) {
            known.names.insert(name.to_owned());
        }
    }

    pub fn findings(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().map(|(kind, found)| {
            let names = quote_some(found.names.iter());
            kind.finding(found.names.len(), &names).at(found.first)
        })
    }
}
