//! Packs the components that a fragment shader needs from the vertex shader, four to a location.

use foldhash::HashMap;
use naga::ir::Interpolation;

use crate::shader::builder::{Builder, EntryOutput, Expr, Lane, location};

struct Varying {
    /// The vertex shader's components.
    lanes: Vec<Lane>,
    interpolation: Interpolation,
    /// The fragment shader's argument that holds them.
    argument: Expr,
}

#[derive(Default)]
pub(super) struct Varyings {
    by_location: Vec<Varying>,
    /// What the fragment shader calls each component of the vertex shader that has been passed.
    passed: HashMap<(Lane, Interpolation), Lane>,
}

fn name(index: usize) -> String {
    format!("varying{index}")
}

impl Varyings {
    /// A component of the vertex shader, as the fragment shader that is being built reads it.
    pub fn pass(
        &mut self,
        builder: &mut Builder,
        lane: Lane,
        interpolation: Interpolation,
    ) -> Lane {
        if lane.constant().is_some() {
            return lane;
        }
        if let Some(&known) = self.passed.get(&(lane, interpolation)) {
            return known;
        }
        let varying = self.with_room(builder, interpolation);
        let received = Lane::split(varying.argument)[varying.lanes.len()];
        varying.lanes.push(lane);
        self.passed.insert((lane, interpolation), received);
        received
    }

    fn with_room(&mut self, builder: &mut Builder, interpolation: Interpolation) -> &mut Varying {
        let has_room =
            |varying: &Varying| varying.interpolation == interpolation && varying.lanes.len() < 4;
        if let Some(index) = self.by_location.iter().position(has_room) {
            return &mut self.by_location[index];
        }
        let index = self.by_location.len();
        let ty = builder.floats(4);
        self.by_location.push_mut(Varying {
            lanes: Vec::new(),
            interpolation,
            argument: builder.argument(name(index), ty, location(index as u32, interpolation)),
        })
    }

    /// What the vertex shader has to return.
    pub fn into_outputs(self) -> impl Iterator<Item = EntryOutput> {
        let varyings = self.by_location.into_iter().enumerate();
        varyings.map(|(index, mut varying)| {
            varying.lanes.resize(4, Lane::ZERO);
            EntryOutput {
                name: name(index),
                binding: location(index as u32, varying.interpolation),
                lanes: varying.lanes.into(),
            }
        })
    }
}
