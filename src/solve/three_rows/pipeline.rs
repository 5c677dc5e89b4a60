//! The workers stand in a ring. Each takes every n-th band, and hands the rows on, part by part.
//!
//! They wait on each other, so they are threads of their own: in a shared pool, one could be left
//! without a thread.

use std::{
    sync::mpsc::{Receiver, Sender, TryRecvError, channel},
    thread,
    time::{Duration, Instant},
};

use super::{
    BAND, Cell, Tuning, Watch,
    band::{Band, Tip},
    diagonal::Diagonal,
    edge::Edge,
};
use crate::{
    position::three_rows::RowStates,
    run::{Error, Result, Run, vector::Lanes},
};

/// A part usually comes sooner than a sleeping thread would wake. Yielding keeps that cheap
/// where there are more threads than cores.
const SPIN: Duration = Duration::from_millis(1);

/// The rows travel in this order: the edge, any segments, and the tip.
pub(super) enum Part {
    Edge(Box<Edge>),
    Segment(RowStates),
    Tip(Box<Tip>),
}

pub(super) struct Pipeline<'a> {
    pub parts: Vec<Part>,
    pub plan: Plan<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub from: u32,
    pub to: u32,
    pub last_row: u32,
    pub workers: usize,
    pub diagonal: &'a Diagonal,
    pub tuning: Tuning,
    pub watch: Option<&'a dyn Watch>,
    pub run: &'a Run,
}

#[derive(Default)]
pub(super) struct Passed {
    pub parts: Vec<Part>,
    pub seen: Vec<Cell>,
    pub fallbacks: u64,
}

impl Pipeline<'_> {
    pub fn run<L: Lanes>(self, lanes: L) -> Result<Passed> {
        let Self { parts, plan } = self;
        let (mut senders, receivers): (Vec<_>, Vec<_>) = (0..plan.workers).map(|_| channel()).unzip();
        parts.into_iter().for_each(|part| _ = senders[0].send(part));
        senders.rotate_left(1);
        let (home, arrived) = channel();
        let mut jobs = receivers.into_iter().zip(senders).enumerate().map(|(index, (inbox, next))| {
            let home = home.clone();
            move || plan.work(lanes, index, &inbox, &next, &home)
        });
        let bands = thread::scope(|scope| {
            let first = jobs.next();
            let others: Vec<_> = jobs.map(|job| thread::Builder::new().spawn_scoped(scope, job)).collect();
            let mut bands: Vec<_> = first.map(|job| job()).into_iter().collect();
            bands.extend(others.into_iter().map(|other| match other {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(error) => Err(Error::limit(format!("cannot start {} threads: {error}", plan.workers))),
            }));
            bands
        });
        let mut passed = Passed { parts: arrived.try_iter().collect(), ..Passed::default() };
        for band in bands {
            let band = band?;
            passed.seen.extend(band.seen);
            passed.fallbacks += band.fallbacks;
        }
        Ok(passed)
    }
}

impl<'a> Plan<'a> {
    /// Takes the bands of worker `index`. The last of all bands sends the rows `home`. A worker
    /// whose neighbour is gone just stops, and leaves the error to the one that met it.
    fn work<L: Lanes>(
        self,
        lanes: L,
        index: usize,
        inbox: &Receiver<Part>,
        next: &Sender<Part>,
        home: &Sender<Part>,
    ) -> Result<Band<'a, L>> {
        let mut band = Band::new(lanes, self.diagonal, self.tuning, self.watch);
        for start in (self.from..self.to).step_by(BAND as usize).skip(index).step_by(self.workers) {
            self.run.check_cancelled()?;
            let outbox = if start + BAND == self.to { home } else { next };
            let send = |part| _ = outbox.send(part);
            let mut held_edge: Option<Box<Edge>> = None;
            let release = |edge: Option<Box<Edge>>| {
                edge.map_or(Ok(()), |mut edge| edge.retire(start + BAND).map(|()| send(Part::Edge(edge))))
            };
            loop {
                match receive(inbox) {
                    None => return Ok(band),
                    Some(Part::Edge(mut edge)) => {
                        band.begin(start, &mut edge);
                        held_edge = Some(edge);
                    }
                    Some(Part::Segment(mut rows)) => {
                        held_edge.iter_mut().for_each(|edge| band.admit(&mut rows, edge));
                        if !rows.words.is_empty() {
                            release(held_edge.take())?;
                            band.advance(&mut rows);
                            send(Part::Segment(rows));
                        }
                    }
                    Some(Part::Tip(mut tip)) => {
                        held_edge.iter_mut().for_each(|edge| band.admit(&mut tip.rows, edge));
                        band.advance(&mut tip.rows);
                        band.give_birth(&mut tip, self.last_row, held_edge.as_deref_mut());
                        band.finish(&mut tip, self.last_row);
                        release(held_edge)?;
                        while let Some(segment) = self.tuning.cut_segment(&mut tip.rows) {
                            send(Part::Segment(segment));
                        }
                        send(Part::Tip(tip));
                        break;
                    }
                }
            }
        }
        Ok(band)
    }
}

fn receive(inbox: &Receiver<Part>) -> Option<Part> {
    let mut waiting_since = None;
    loop {
        match inbox.try_recv() {
            Err(TryRecvError::Empty) if waiting_since.get_or_insert_with(Instant::now).elapsed() < SPIN => {
                thread::yield_now();
            }
            Err(_) => return inbox.recv().ok(),
            Ok(part) => return Some(part),
        }
    }
}
