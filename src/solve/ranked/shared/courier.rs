//! The thread of a process that talks to the others. It asks for what the next few legs need, and opens
//! each gate when that has come. Answers come in the order of asking, so they carry no names.

use std::collections::{HashMap, VecDeque, hash_map::Entry};

use super::{
    Geometry, Route, Start,
    depot::Depot,
    lender::{Ask, Lender},
};
use crate::{
    run::{
        Error, ErrorKind, Outside, Result, Run,
        cluster::{
            Link, Naps,
            wire::{Message, Reader, garbled},
        },
    },
    solve::ranked::{Borrowed, Shelf, borrowed::Loan},
};

/// The first number of a message. After the first come the deal's fingerprint and some asks.
const ASKS: u64 = 0;
const ANSWERS: u64 = 1;
/// The sender has done all its tasks, and now only answers.
const FINISHED: u64 = 2;

/// A round of so many bytes is followed by another at once.
const BUSY_BYTES: usize = Link::ROUND_BYTES / 8;

/// How many legs past those that the workers have reached are asked for.
pub(super) fn legs_ahead(workers: usize) -> usize {
    6 + workers
}

/// A tile's lists, once they have come, and the last leg so far that has asked for them.
struct Held {
    loan: Option<Loan>,
    until: usize,
}

pub(super) struct Courier<'a, G> {
    route: &'a Route<'a, G>,
    depot: &'a Depot,
    start: Start<'a>,
    link: &'a mut Link,
    lender: Lender<'a, G>,
    legs_ahead: usize,
    /// By process: what it has yet to answer, each after the leg that asked.
    awaited: Vec<VecDeque<(usize, Ask)>>,
    held: HashMap<u32, Held>,
    held_bytes: u64,
    asked_legs: usize,
    opened_legs: usize,
    /// How many processes have said that they are finished.
    finished: usize,
    /// Scratch space.
    message: Message,
    items: Vec<u16>,
}

impl<'a, G: Geometry> Courier<'a, G> {
    pub fn new(
        route: &'a Route<'a, G>,
        shelf: &'a Shelf<'a>,
        depot: &'a Depot,
        start: Start<'a>,
        link: &'a mut Link,
        workers: usize,
    ) -> Self {
        let (lender, awaited) = (Lender::new(route, shelf, depot, start), vec![VecDeque::new(); link.processes()]);
        let (legs_ahead, (held, held_bytes, asked_legs, opened_legs, finished)) =
            (legs_ahead(workers), Default::default());
        Self {
            route,
            depot,
            start,
            link,
            lender,
            legs_ahead,
            awaited,
            held,
            held_bytes,
            asked_legs,
            opened_legs,
            finished,
            message: Message::default(),
            items: Vec::new(),
        }
    }

    /// Returns when this process is needed no more, or its workers have failed.
    pub fn run(mut self, crew: &dyn Outside, run: &Run) -> Result<()> {
        let (mut naps, mut is_finished) = (Naps::default(), false);
        while !crew.has_failed() {
            run.check_cancelled()?;
            if !is_finished && crew.is_finished() {
                is_finished = true;
                self.link.others().for_each(|other| self.link.send(other, &FINISHED.to_le_bytes()));
            }
            self.ask();
            self.answer()?;
            let (moved_bytes, is_awaited) = (self.link.pump(), self.depot.legs_reached() > self.opened_legs);
            self.hear()?;
            self.open_gates(crew);
            match (is_finished, self.link.is_deserted()) {
                (false, true) => return Err(Error::new(ErrorKind::Interrupted, "another process has stopped")),
                (true, is_deserted) if is_deserted || self.finished + 1 == self.link.processes() => break,
                // While the workers have work, naps let answers gather into fewer messages.
                _ => naps.unless(moved_bytes >= if is_awaited { 1 } else { BUSY_BYTES }),
            }
        }
        Ok(())
    }

    fn ask(&mut self) {
        let (Route { geometry, steps, .. }, before) =
            (self.route, Vec::from_iter(self.awaited.iter().map(VecDeque::len)));
        let (end, relayed_end) = (self.depot.legs_reached() + self.legs_ahead, self.start.relayed_end());
        // Asking for two legs at a time halves the messages.
        if self.asked_legs + 1 >= end {
            return;
        }
        for (index, leg) in steps.legs.iter().enumerate().take(end).skip(self.asked_legs) {
            let mut ask = |of: usize, ask: Ask| self.awaited[of].push_back((index, ask));
            for &tile in &leg.borrows {
                match self.held.entry(tile) {
                    Entry::Occupied(held) => held.into_mut().until = index,
                    Entry::Vacant(room) => {
                        room.insert(Held { loan: None, until: index });
                        ask(steps.deal.owner(tile as usize), Ask::Lists(tile as usize));
                    }
                }
            }
            let mut stored = Vec::from_iter(steps.tiles(index).filter(|&tile| geometry.ranks(tile).end <= relayed_end));
            stored.sort_unstable();
            stored.into_iter().for_each(|tile| ask(0, Ask::Stored(tile)));
            let delivered = leg.delivery.iter().flat_map(|delivery| delivery.tiles.clone());
            delivered
                .filter(|&tile| !self.route.owns(tile))
                .for_each(|tile| ask(steps.deal.owner(tile), Ask::Report(tile)));
            self.asked_legs = index + 1;
        }
        for other in self.link.others().filter(|&other| self.awaited[other].len() > before[other]) {
            let mut message = Message::default();
            message.number(ASKS).number(steps.deal.fingerprint);
            self.awaited[other].range(before[other]..).for_each(|(_, ask)| _ = message.number(ask.to_number()));
            self.link.send(other, &message.0);
        }
    }

    fn answer(&mut self) -> Result<()> {
        let (message, bytes) = (&mut self.message, (Link::ROUND_BYTES / self.link.processes()).max(1 << 14));
        for other in self.link.others() {
            message.0.clear();
            let empty = message.number(ANSWERS).0.len();
            self.lender.answer(other, message, bytes)?;
            if message.0.len() > empty {
                self.link.send(other, &message.0);
            }
        }
        Ok(())
    }

    fn hear(&mut self) -> Result<()> {
        for other in self.link.others() {
            while let Some(message) = self.link.receive(other) {
                let mut message = Reader(&message);
                let kind = message.number()?;
                if kind == ASKS && message.number()? != self.route.steps.deal.fingerprint {
                    return Err(Error::input(format!("process {other} has another plan, so it must be another build")));
                }
                self.finished += usize::from(kind == FINISHED);
                while !message.is_empty() {
                    match kind {
                        ASKS => self.lender.hear(other, message.number()?)?,
                        ANSWERS => self.take_answer(other, &mut message)?,
                        _ => return Err(garbled()),
                    }
                }
            }
        }
        Ok(())
    }

    fn take_answer(&mut self, from: usize, message: &mut Reader<'_>) -> Result<()> {
        let geometry = self.route.geometry;
        match (self.awaited[from].pop_front().ok_or_else(garbled)?.1, self.start) {
            (Ask::Lists(tile), _) => {
                let loan = Loan::read(geometry.lists(tile), message, &mut self.items)?;
                self.held_bytes += loan.bytes();
                self.held.entry(tile as u32).and_modify(|held| held.loan = Some(loan));
            }
            (Ask::Report(tile), _) => self.depot.add(tile, message.items()?.collect()),
            (Ask::Stored(tile), Start::Relayed(prefix)) => prefix.put(geometry.ranks(tile), message.items()?.collect()),
            (Ask::Stored(_), Start::Stored(_)) => unreachable!("only a relayed prefix is asked for"),
        }
        Ok(())
    }

    fn open_gates(&mut self, crew: &dyn Outside) {
        let unanswered = self.awaited.iter().filter_map(|awaited| Some(awaited.front()?.0));
        let answered = &self.route.steps.legs[self.opened_legs..unanswered.min().unwrap_or(self.asked_legs)];
        let count = answered.iter().take_while(|leg| leg.after_report <= self.lender.reported).count();
        let legs = self.opened_legs..self.opened_legs + count;
        for index in legs.clone() {
            let leg = &self.route.steps.legs[index];
            let loans = leg.borrows.iter().map(|&tile| self.hand_over(tile, index)).collect();
            if self.depot.open(index, leg.delivery.is_none().then_some(Borrowed(loans))) {
                crew.finish(leg.gate);
            }
        }
        self.opened_legs = legs.end;
    }

    /// The lists of `tile`, for `leg`. They are held for a later leg too, while there is room.
    fn hand_over(&mut self, tile: u32, leg: usize) -> Loan {
        let Held { loan, until } = &self.held[&tile];
        let loan = loan.clone().expect("all that the leg asked for has come");
        let is_last = self.route.steps.last_reader(tile as usize) == leg;
        if *until == leg && (is_last || self.held_bytes > self.route.terms.borrowed_bytes) {
            self.held.remove(&tile);
            self.held_bytes -= loan.bytes();
        }
        loan
    }
}
