//! Where the courier and the workers of one process leave things for each other.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, RwLock,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::solve::{ranked::Borrowed, sink::lock};

/// Gates open in order, and are reached in order.
#[derive(Default)]
struct Gates {
    opened: usize,
    reached: usize,
}

pub(super) struct Depot {
    is_solved: Vec<AtomicBool>,
    /// By tile, unless it is empty.
    reports: Mutex<HashMap<usize, Vec<u16>>>,
    gates: Mutex<Gates>,
    /// By leg.
    borrowed: RwLock<HashMap<usize, Arc<Borrowed>>>,
}

impl Depot {
    pub fn new(tiles: usize) -> Self {
        let (reports, gates, borrowed) = Default::default();
        Self { is_solved: (0..tiles).map(|_| AtomicBool::new(false)).collect(), reports, gates, borrowed }
    }

    /// Notes that `tile` is solved, here or elsewhere.
    pub fn add(&self, tile: usize, report: Vec<u16>) {
        if !report.is_empty() {
            lock(&self.reports).insert(tile, report);
        }
        self.is_solved[tile].store(true, Ordering::Release);
    }

    pub fn is_solved(&self, tile: usize) -> bool {
        self.is_solved[tile].load(Ordering::Acquire)
    }

    pub fn take_report(&self, tile: usize) -> Vec<u16> {
        assert!(self.is_solved(tile));
        lock(&self.reports).remove(&tile).unwrap_or_default()
    }

    /// Opens the gate of `leg`, which is the next. Returns whether the workers have reached it already.
    pub fn open(&self, leg: usize, borrowed: Option<Borrowed>) -> bool {
        self.borrowed.write().expect("no holder panics").extend(borrowed.map(|borrowed| (leg, Arc::new(borrowed))));
        let gates = &mut *lock(&self.gates);
        gates.opened = leg + 1;
        gates.reached > leg
    }

    /// Notes that the workers have reached the gate of `leg`. Returns whether it is open.
    pub fn reach(&self, leg: usize) -> bool {
        let gates = &mut *lock(&self.gates);
        gates.reached = leg + 1;
        gates.opened > leg
    }

    pub fn legs_reached(&self) -> usize {
        lock(&self.gates).reached
    }

    pub fn borrowed(&self, leg: usize) -> Arc<Borrowed> {
        self.borrowed.read().expect("no holder panics")[&leg].clone()
    }

    pub fn give_back(&self, leg: usize) {
        let borrowed = self.borrowed.write().expect("no holder panics").remove(&leg);
        // Freed once the lock is.
        drop(borrowed);
    }
}
