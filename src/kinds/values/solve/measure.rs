//! The two values that can be found, and their codes.

use super::{algebra::Code, depth, grundy};
use crate::file::Values;

/// What is found for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The plies until only the poison is left.
    Depth,
    Grundy,
}

impl Measure {
    /// Outcomes follow from depths.
    pub(crate) fn of(values: Values) -> Self {
        if values == Values::Grundy { Self::Grundy } else { Self::Depth }
    }

    /// Replaces `values` by those that `codes` stand for. The empty board gets 0.
    pub(super) fn decode<C: Code>(self, codes: &[C], values: &mut Vec<u16>) {
        values.clear();
        match self {
            Self::Depth => values.extend(codes.iter().map(|&code| depth::plies(code))),
            Self::Grundy => values.extend(codes.iter().map(|&code| grundy::value(code))),
        }
    }

    pub(super) fn encode<C: Code>(self, values: &[u16], codes: &mut [C]) {
        for (code, value) in codes.iter_mut().zip(values.iter().map(|&value| usize::from(value))) {
            *code = if self == Self::Depth { depth::code(value) } else { C::truncate(value + 1) };
        }
    }
}
