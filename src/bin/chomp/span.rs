//! The ranges of `--r` and `--q`.

use std::{ops::RangeInclusive, str::FromStr};

use chomp_tablebase::{Position, Result, Settings, Shape, Source};

use crate::refusal;

/// Lengths from one to another, both included. It parses from `A..B`, or from `A` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span(pub RangeInclusive<u64>);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first > last => Err(format!("it is empty; write {last}..{first}")),
            (Ok(first), Ok(last @ ..=Position::MAX_LENGTH)) => Ok(Self(first..=last)),
            _ => Err("write two whole numbers up to 10^18 as A..B, like 100..200, or one alone".to_owned()),
        }
    }
}

/// A three-row `source` with no more to solve than the third rows up to `r`, which it must hold.
pub fn rows_up_to(source: &Source, r: u64, settings: &Settings) -> Result<Source> {
    if r > source.max_r()? {
        return Err(refusal::not_covered(format!("r = {r} is outside the board {}; it needs 3x{r}", source.shape())));
    }
    if source.stored().is_some() {
        Ok(source.clone())
    } else {
        Source::from_shape(Shape::board(3, r.max(3))?, settings)
    }
}
