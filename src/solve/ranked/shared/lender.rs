//! Answers what other processes ask of this one, in the order that each asked, as soon as it is solved.

use std::{collections::VecDeque, ops::Range};

use super::{Geometry, Route, Start, depot::Depot, reports};
use crate::{
    run::{
        Result,
        cluster::wire::{Message, garbled},
    },
    solve::ranked::{Shelf, SolvedPrefix},
};

/// What one process may ask of another about a tile.
#[derive(Clone, Copy)]
pub(super) enum Ask {
    /// Of its owner.
    Lists(usize),
    /// Of its owner, by the first process, once.
    Report(usize),
    /// Of the first process, by its owner: the report of a tile that an earlier run solved.
    Stored(usize),
}

impl Ask {
    pub fn to_number(self) -> u64 {
        match self {
            Self::Lists(tile) => 3 * tile as u64,
            Self::Report(tile) => 3 * tile as u64 + 1,
            Self::Stored(tile) => 3 * tile as u64 + 2,
        }
    }
}

pub(super) struct Lender<'a, G> {
    route: &'a Route<'a, G>,
    shelf: &'a Shelf<'a>,
    depot: &'a Depot,
    stored: Option<&'a dyn SolvedPrefix>,
    /// By process.
    asked: Vec<VecDeque<Ask>>,
    /// The tile of the latest report that has gone. They go in order.
    pub reported: Option<usize>,
}

impl<'a, G: Geometry> Lender<'a, G> {
    pub fn new(route: &'a Route<'a, G>, shelf: &'a Shelf<'a>, depot: &'a Depot, start: Start<'a>) -> Self {
        let stored = if let Start::Stored(prefix) = start { prefix } else { None };
        Self { route, shelf, depot, stored, asked: vec![VecDeque::new(); route.terms.processes], reported: None }
    }

    pub fn hear(&mut self, from: usize, number: u64) -> Result<()> {
        let (tile, geometry) = ((number / 3) as usize, self.route.geometry);
        let is_stored = || self.stored.is_some_and(|stored| geometry.ranks(tile).end <= stored.end());
        self.asked[from].push_back(match (tile < geometry.len()).then_some(number % 3) {
            Some(0) if self.route.owns(tile) => Ask::Lists(tile),
            Some(1) if self.route.owns(tile) => Ask::Report(tile),
            Some(2) if is_stored() => Ask::Stored(tile),
            _ => return Err(garbled()),
        });
        Ok(())
    }

    /// Adds the next answers for the process `to`, until `message` has `bytes` or one is not ready.
    pub fn answer(&mut self, to: usize, message: &mut Message, bytes: usize) -> Result<()> {
        let (geometry, mut read) = (self.route.geometry, (0..0, Vec::new()));
        while message.0.len() < bytes {
            match self.asked[to].front() {
                Some(&Ask::Lists(tile)) if self.depot.is_solved(tile) => {
                    geometry.lists(tile).for_each(|list| {
                        _ = message.items(self.shelf.own(list).expect("a solved tile has shelved its lists"))
                    });
                }
                Some(&Ask::Report(tile)) if self.depot.is_solved(tile) => {
                    message.items(&self.depot.take_report(tile));
                    self.reported = Some(tile);
                }
                Some(&Ask::Stored(tile)) => _ = message.items(&self.stored_report(geometry.ranks(tile), &mut read)?),
                _ => break,
            }
            self.asked[to].pop_front();
        }
        Ok(())
    }

    /// `read` is the span that was last read, with its P ranks. Many tiles are far smaller than a stored block.
    fn stored_report(&self, span: Range<u64>, read: &mut (Range<u64>, Vec<u64>)) -> Result<Vec<u16>> {
        const LEAST_P_POSITIONS: f64 = 4096.0;
        let (stored, (read_span, ranks)) = (self.stored.ok_or_else(garbled)?, read);
        if span.start < read_span.start || span.end > read_span.end {
            let least_end = span.start.saturating_add((LEAST_P_POSITIONS * self.route.terms.sparseness) as u64);
            *read_span = span.start..least_end.clamp(span.end, stored.end());
            ranks.clear();
            stored.p_ranks(read_span.clone(), ranks)?;
        }
        let [first, end] = [span.start, span.end].map(|bound| ranks.partition_point(|&rank| rank < bound));
        Ok(reports::pack(&ranks[first..end]))
    }
}
