//! Writes a diagnostic for programs. `docs/check.md` describes the keys.

use serde_json::{Value, json};

use super::{Diagnostic, Place, Related};
use crate::names;

fn location(place: Option<&Place>) -> Value {
    let position = place.map(Place::position);
    json!({
        "file": place.map(|place| names::lossy(&place.source.origin().path)),
        "line": position.map(|at| at.line),
        "column": position.map(|at| at.column),
    })
}

impl Diagnostic {
    /// The finding as one JSON object, as `idmtr check --format json` prints it.
    pub fn to_json(&self) -> Value {
        let mut object = location(self.place.as_ref());
        object["severity"] = json!(self.severity);
        object["code"] = json!(self.code);
        object["message"] = json!(self.message);
        if let Some(material) = &self.material {
            object["material"] = json!(material);
        }
        if self.defaulted {
            object["defaulted"] = json!(true);
        }
        if self.is_probably_stock {
            object["probably_stock"] = json!(true);
        }
        if let Some(subject) = &self.subject {
            object["subject"] = json!({ "kind": subject.kind, "name": subject.name });
        }
        if let Some(replacement) = &self.replacement
            && let Some(place) = &self.place
        {
            let end = place.source.position(place.span.end as usize);
            object["fix"] = json!({
                "end_line": end.line,
                "end_column": end.column,
                "replacement": replacement,
            });
        }
        object["notes"] = json!(self.notes);
        object["hints"] = json!(self.hints);
        object["related"] = Value::Array(self.related_json());
        object
    }

    fn related_json(&self) -> Vec<Value> {
        let mut related = Vec::new();
        for Related { place, label } in &self.related {
            let mut object = location(Some(place));
            object["message"] = json!(label);
            related.push(object);
        }
        for other in &self.uses {
            let mut object = location(Some(&other.place));
            object["message"] = json!("also used here");
            object["material"] = json!(other.material);
            related.push(object);
        }
        related
    }
}
