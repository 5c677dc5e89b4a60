//! The ways people write positions.

use std::str::FromStr;

use super::Position;
use crate::run::{Error, Result};

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains('x') {
            return Self::full(text.parse()?);
        }
        let rows = text.split(',').map(|row| if row == "inf" { Ok(Self::INFINITE) } else { row.parse() });
        Self::new(
            rows.collect::<Result<Vec<u64>, _>>().map_err(|_| Error::input(format!("`{text}` is not a position")))?,
        )
    }
}
