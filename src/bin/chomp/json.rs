//! The parts that the JSON objects of several commands share.

use std::fmt::Display;

use chomp_tablebase::{GrundyValue, Move, Oriented, Position, Shape};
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

/// A number, or a string for a value past the finite ones.
pub struct GrundyJson(pub GrundyValue);

impl Serialize for GrundyJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            GrundyValue::Finite(value) => value.serialize(serializer),
            value => serializer.collect_str(&value),
        }
    }
}

/// The fields that name a shape.
#[derive(Serialize)]
#[serde(untagged)]
pub enum ShapeJson {
    Board { rows: u64, cols: u64 },
    Box { sides: Vec<u64> },
    Cells { cells: u64 },
}

impl From<Shape> for ShapeJson {
    fn from(shape: Shape) -> Self {
        if let Some(cells) = shape.most_cells() {
            Self::Cells { cells }
        } else if shape.is_box() {
            Self::Box { sides: shape.sides() }
        } else {
            Self::Board { rows: shape.rows(), cols: shape.cols() }
        }
    }
}

/// `[row,col]`, or the coordinates of a cell of a box.
pub struct MoveJson(pub Move);

impl Serialize for MoveJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.coordinates().serialize(serializer)
    }
}

pub fn moves(moves: &[Move]) -> Vec<MoveJson> {
    moves.iter().copied().map(MoveJson).collect()
}

/// `[5,5,3]`, with `"inf"` for an infinite row, or the nested heights of a box.
pub struct PositionJson<'a>(pub &'a Position);

impl Serialize for PositionJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let base = if self.0.is_box() { self.0.base() } else { Vec::new() };
        Lists { base: &base, lengths: self.0.rows() }.serialize(serializer)
    }
}

/// As [`PositionJson`], or as text if there are too many rows to list.
pub fn oriented<S: Serializer>(asked: &Oriented, serializer: S) -> Result<S::Ok, S::Error> {
    if asked.transposed { serializer.collect_str(asked) } else { PositionJson(&asked.position).serialize(serializer) }
}

/// The `lengths`, with a level of lists for each side of the `base`.
struct Lists<'a> {
    base: &'a [u64],
    lengths: &'a [u64],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Length {
    Finite(u64),
    Infinite(&'static str),
}

impl Serialize for Lists<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.base {
            [] | [_] => serializer.collect_seq(self.lengths.iter().map(|&length| match length {
                Position::INFINITE => Length::Infinite("inf"),
                _ => Length::Finite(length),
            })),
            [side, base @ ..] => {
                let parts = self.lengths.chunks(self.lengths.len() / *side as usize);
                serializer.collect_seq(parts.map(|lengths| Lists { base, lengths }))
            }
        }
    }
}
