//! All that one process does in a sweep, in order, worked out before it starts.
//!
//! A *leg* is a few milliseconds of its tiles, or in the first process the way of some neighbouring
//! tiles' P ranks to the sink. All that a leg needs has an earlier turn than the leg's first tile. So
//! of all the legs that are waiting, the earliest can always go on, and no process waits for ever.

use std::ops::Range;

use super::{Geometry, Part, Terms, deal::Deal};
use crate::run::{Error, Result, Run};

/// A leg ends once it has about so many P-positions, or so many tiles.
pub(super) const LEG_P_POSITIONS: f64 = 128e3;
const LEG_TILES: usize = 1024;
/// Those of a small board are shorter, so that it too is written as it is solved.
pub(super) const FEWEST_LEGS: u64 = 256;
/// What a route takes for each tile of the board, and for each tile of another key that one of its own reads.
pub(super) const TILE_BYTES: f64 = 12.0;
pub(super) const READ_BYTES: f64 = 16.0;
const NONE: u32 = u32::MAX;

/// One task.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// The first task of a leg, which is done once all that the leg needs has come.
    Gate,
    Solve(u32),
    /// The last task of a leg of tiles, which lets go of what it borrowed.
    Return,
    /// The tasks of a leg to the sink, after its gate.
    Unpack,
    Order,
    Prepare,
    Commit,
}

#[derive(Default)]
pub(super) struct Leg {
    pub gate: usize,
    /// The tiles of other processes whose lists it reads, in order.
    pub borrows: Vec<u32>,
    /// The tiles of this process, of other keys, that it needs.
    pub awaits: Vec<u32>,
    /// A tile whose report the first process must have taken. So reports cannot pile up behind a slow sink.
    pub after_report: Option<usize>,
    pub delivery: Option<Delivery>,
}

/// Tiles whose P ranks go to the sink together.
pub(super) struct Delivery {
    pub number: usize,
    pub tiles: Range<usize>,
    /// The gate of the delivery before.
    pub follows: Option<usize>,
}

/// The part of a route that the workers see.
pub(super) struct Steps {
    pub deal: Deal,
    /// Each after its leg.
    pub tasks: Vec<(u32, Step)>,
    pub legs: Vec<Leg>,
    /// For each tile of this process, its task. For each other one, the last leg that reads it.
    marks: Vec<u32>,
}

impl Steps {
    pub fn task_of(&self, own_tile: usize) -> usize {
        self.marks[own_tile] as usize
    }

    pub fn last_reader(&self, borrowed_tile: usize) -> usize {
        self.marks[borrowed_tile] as usize
    }

    /// The tasks of a leg that solve its tiles, and those tiles.
    pub fn tiles(&self, leg: usize) -> impl Iterator<Item = usize> {
        let after_gate = self.tasks[self.legs[leg].gate + 1..].iter();
        after_gate.map_while(|&(_, step)| if let Step::Solve(tile) = step { Some(tile as usize) } else { None })
    }

    fn push(&mut self, step: Step) {
        self.tasks.push((self.legs.len() as u32 - 1, step));
    }

    fn begin_leg(&mut self) -> &mut Leg {
        self.end_leg();
        self.legs.push(Leg { gate: self.tasks.len(), ..Leg::default() });
        self.push(Step::Gate);
        self.legs.last_mut().expect("one was just added")
    }

    fn end_leg(&mut self) {
        if let (Some(leg), Some((_, Step::Solve(_)))) = (self.legs.last_mut(), self.tasks.last()) {
            leg.borrows.sort_unstable();
            leg.awaits.sort_unstable();
            leg.awaits.dedup();
            [&mut leg.borrows, &mut leg.awaits].into_iter().for_each(Vec::shrink_to_fit);
            self.push(Step::Return);
        }
    }
}

pub(crate) struct Route<'a, G> {
    pub(super) geometry: &'a G,
    pub(super) terms: Terms,
    pub(super) me: usize,
    pub(super) steps: Steps,
}

impl<'a, G: Geometry> Route<'a, G> {
    pub fn new(geometry: &'a G, terms: Terms, part: &Part<'_>, run: &Run) -> Result<Self> {
        let too_many = || Error::limit("there are too many tiles to share: they are numbered in 32 bits");
        let tiles = u32::try_from(geometry.len()).map_err(|_| too_many())?;
        let (deal, turns) = Deal::new(geometry, terms, part.sift.is_none());
        let steps = Steps { deal, tasks: Vec::new(), legs: Vec::new(), marks: vec![NONE; geometry.len()] };
        let mut route = Self { geometry, terms, me: part.link.me(), steps };
        let mut own: Vec<u32> = (0..tiles).filter(|&tile| route.owns(tile as usize)).collect();
        own.sort_by_key(|&tile| turns[tile as usize]);
        let mut deliveries = route.deliveries(&turns).into_iter().peekable();
        let (is_first, mut after_report) = (route.me == 0, None);
        // The others may run ahead of the first by this much. Sifted reports are too small to matter.
        let lead = if is_first { 0 } else { part.sift.map_or(terms.skew, |_| u64::MAX) };
        // The first tile of the leg that can take more, and the ranks that it has.
        let (mut open, mut ranks, mut reads, mut delivered) = (None, 0, Vec::new(), None);
        for tile in own.into_iter().map(|tile| tile as usize) {
            while let Some((_, delivery)) = deliveries.next_if(|&(turn, _)| turn.saturating_add(lead) < turns[tile]) {
                if is_first {
                    (delivered, open) = (Some(route.deliver(delivery, delivered)), None);
                } else {
                    after_report = delivery.tiles.rev().find(|&tile| route.owns(tile)).or(after_report);
                }
            }
            reads.clear();
            geometry.reads(tile, |read| reads.extend((!route.steps.deal.have_one_key(tile, read)).then_some(read)));
            let all_before = |first: usize| reads.iter().all(|&read| (turns[read], read) < (turns[first], first));
            let has_room = |first: usize| !route.is_full(ranks, route.steps.tasks.len() - route.steps.task_of(first));
            if !open.is_some_and(|first| has_room(first) && all_before(first)) {
                run.check_cancelled()?;
                assert!(all_before(tile), "no move raises a tile's level or anchor");
                route.steps.begin_leg().after_report = after_report;
                (open, ranks) = (Some(tile), 0);
            }
            route.add(tile, &reads);
            ranks += geometry.ranks(tile).end - geometry.ranks(tile).start;
        }
        deliveries.filter(|_| is_first).for_each(|(_, delivery)| delivered = Some(route.deliver(delivery, delivered)));
        route.steps.end_leg();
        route.steps.tasks.shrink_to_fit();
        if route.steps.tasks.len() >= NONE as usize { Err(too_many()) } else { Ok(route) }
    }

    /// The task that solves `tile`, if this process does.
    pub fn task_of(&self, tile: usize) -> Option<usize> {
        self.owns(tile).then(|| self.steps.task_of(tile))
    }

    pub(super) fn owns(&self, tile: usize) -> bool {
        self.steps.deal.owner(tile) == self.me
    }

    fn is_full(&self, ranks: u64, tiles: usize) -> bool {
        let most_ranks = self.geometry.ranks(self.geometry.len() - 1).end / FEWEST_LEGS;
        ranks as f64 >= LEG_P_POSITIONS * self.terms.sparseness || ranks > most_ranks || tiles >= LEG_TILES
    }

    /// Each after its turn, which leaves the owners of its tiles as much time as they get from any other reader.
    fn deliveries(&self, turns: &[u64]) -> Vec<(u64, Delivery)> {
        let (mut deliveries, mut first, mut latest) = (Vec::new(), 0, 0);
        for (tile, &turn) in turns.iter().enumerate() {
            latest = turn.max(latest);
            let ranks = self.geometry.ranks(tile).end - self.geometry.ranks(first).start;
            // Writing is serial, and cheaper in larger pieces.
            if self.is_full(ranks / 4, (tile - first) / 4) || tile + 1 == turns.len() {
                let delivery = Delivery { number: deliveries.len(), tiles: first..tile + 1, follows: None };
                deliveries.push((latest.saturating_add(self.terms.skew), delivery));
                first = tile + 1;
            }
        }
        deliveries
    }

    /// Returns its gate.
    fn deliver(&mut self, delivery: Delivery, follows: Option<usize>) -> usize {
        let awaits = delivery.tiles.clone().filter(|&tile| self.owns(tile)).map(|tile| tile as u32).collect();
        let leg = self.steps.begin_leg();
        (leg.awaits, leg.delivery) = (awaits, Some(Delivery { follows, ..delivery }));
        let gate = leg.gate;
        [Step::Unpack, Step::Order, Step::Prepare, Step::Commit].into_iter().for_each(|step| self.steps.push(step));
        gate
    }

    fn add(&mut self, tile: usize, reads: &[usize]) {
        let Steps { deal, tasks, legs, marks } = &mut self.steps;
        let leg = legs.len() - 1;
        for &read in reads {
            if deal.owner(read) == self.me {
                legs[leg].awaits.push(read as u32);
            } else if std::mem::replace(&mut marks[read], leg as u32) != leg as u32 {
                legs[leg].borrows.push(read as u32);
            }
        }
        marks[tile] = tasks.len() as u32;
        self.steps.push(Step::Solve(tile as u32));
    }
}
