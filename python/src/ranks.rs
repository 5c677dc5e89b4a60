//! The ranks of a board or a box. Those of a box take long to set up, so they are kept.

use chomp_tablebase::{Result, Shape};
use pyo3::prelude::*;

use crate::{
    job::{raise, run_briefly},
    prober::{Heights, heights, listed_position},
};

#[pyclass(frozen, module = "chomp_tablebase._native")]
pub struct Ranks {
    ranks: chomp_tablebase::Ranks,
    is_of_box: bool,
}

#[pymethods]
impl Ranks {
    #[new]
    fn new(py: Python<'_>, board: &str) -> PyResult<Self> {
        run_briefly(py, || -> Result<Self> {
            let shape: Shape = board.parse()?;
            Ok(Self { ranks: chomp_tablebase::Ranks::new(shape)?, is_of_box: shape.is_box() })
        })
    }

    fn rank(&self, position: &str) -> PyResult<u64> {
        listed_position(position, self.is_of_box).and_then(|position| self.ranks.rank(&position)).map_err(raise)
    }

    fn unrank(&self, rank: u64) -> PyResult<Heights> {
        self.ranks.position(rank).map(|position| heights(&position)).map_err(raise)
    }
}
