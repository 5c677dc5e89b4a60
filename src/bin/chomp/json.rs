//! The parts that the JSON objects of several commands share.

use std::fmt::Display;

use serde::{Serialize, Serializer};

/// An object as one line of JSON.
pub fn text(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("the names of fields are strings")
}

/// A string: the value as it is displayed.
pub struct Displayed<T>(pub T);

impl<T: Display> Serialize for Displayed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// The fields that name a board or a box.
#[derive(Serialize)]
#[serde(untagged)]
pub enum ShapeJson {
    Board { rows: u64, cols: u64 },
    Box { sides: Vec<u64> },
}
