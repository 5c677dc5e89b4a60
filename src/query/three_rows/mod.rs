//! Answers from a table of the three-row engine.

use super::openings::VisitOpenings;
use crate::{
    position::{Move, Outcome, Position},
    run::{Error, Result, Run},
    table::Container,
};

pub(crate) struct ThreeRowTable {
    container: Container,
}

fn unbuilt<T>() -> Result<T> {
    Err(Error::limit("the three-rows engine is not built yet"))
}

impl ThreeRowTable {
    pub fn new(container: Container, _run: Run) -> Result<Self> {
        Ok(Self { container })
    }

    pub fn container(&self) -> &Container {
        &self.container
    }

    pub fn outcome(&self, _position: &Position) -> Result<Outcome> {
        unbuilt()
    }

    pub fn outcomes(&self, positions: &[Position]) -> Vec<Result<Outcome>> {
        positions.iter().map(|position| self.outcome(position)).collect()
    }

    pub fn winning_moves(&self, _position: &Position) -> Result<Vec<Move>> {
        unbuilt()
    }

    pub fn board_openings(&self) -> Result<Vec<Move>> {
        unbuilt()
    }

    pub fn for_each_opening(&self, _visit: &mut VisitOpenings<'_>) -> Result<()> {
        unbuilt()
    }
}
