//! Compares a material's dump with that of its port.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::TARGET;
use crate::dialect::Dialect;
use crate::export::dump;
use crate::expr::{Input, Inputs};
use crate::material::{Lighting, Material, Stage};

/// The keys of a dump that say where a material is written.
const PLACE_KEYS: [&str; 2] = ["file", "line"];

/// Inputs that all differ, and are neither 0 nor 1.
fn varied_inputs() -> Inputs {
    let mut inputs = Inputs::default();
    for input in Input::all() {
        inputs[input] = 1.37 + 0.61 * input.index() as f32;
    }
    inputs
}

fn is_flat_bump(stage: &Stage) -> bool {
    let is_flat = stage
        .image
        .as_ref()
        .is_some_and(|image| &*image.name == "_flat");
    stage.lighting == Lighting::Bump && is_flat
}

/// A material without the differences that are reported once for a whole export: its stages are in
/// drawing order and have no groups, and none is there only because of its engine.
fn comparable(material: &Material) -> Material {
    let is_added = |stage: &Stage| stage.implicit && !stage.is_lit();
    let mut stages = Vec::new();
    for stage in &material.stages {
        if is_added(stage) || is_flat_bump(stage) {
            continue;
        }
        let mut added = material.stages.iter().filter(|other| is_added(other));
        let moved_test =
            added.find_map(|other| other.alpha_test.filter(|_| other.span == stage.span));
        let mut stage = stage.clone();
        stage.group = 0;
        stage.alpha_test = stage.alpha_test.or(moved_test);
        stages.push(stage);
    }
    stages.sort_by_key(|stage| !stage.is_lit());
    let mut comparable = material.clone();
    comparable.stages = stages.into();
    comparable
}

/// The keys that two objects differ in.
fn keys_between<'a>(one: &'a Json, other: &'a Json) -> impl Iterator<Item = &'a String> {
    let objects = [one, other].into_iter().filter_map(Json::as_object);
    let keys = objects.flat_map(|object| object.keys());
    keys.filter(move |&key| one[key] != other[key])
}

/// The keys of the dump in which a port differs from its original. A stage's key is given as
/// `stages.KEY`, unless the number of stages differs.
pub(super) fn differing_keys(
    original: &Material,
    dialect: Dialect,
    ported: &Material,
) -> Vec<String> {
    let original = comparable(original);
    let ported = comparable(ported);
    let mut keys = BTreeSet::new();
    for inputs in [Inputs::default(), varied_inputs()] {
        let before = dump(&original, &inputs, dialect);
        let after = dump(&ported, &inputs, TARGET);
        for key in keys_between(&before, &after) {
            match (&before[key], &after[key]) {
                (Json::Array(before), Json::Array(after))
                    if key == "stages" && before.len() == after.len() =>
                {
                    for (before, after) in before.iter().zip(after) {
                        keys.extend(keys_between(before, after).map(|key| format!("stages.{key}")));
                    }
                }
                _ if PLACE_KEYS.contains(&key.as_str()) => {}
                _ => keys.extend([key.clone()]),
            }
        }
    }
    keys.into_iter().collect()
}
