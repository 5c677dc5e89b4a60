//! Goes through the values in order, on the layer loop, until every position that is asked for has its own.
//!
//! A tile is a group of values in a run of columns. It comes after the group before it, and the run before it. So each
//! worker takes one group from run to run, a step behind the group before.

use std::{collections::VecDeque, mem};

use super::{
    sets::{SetLayout, SetLine},
    state::{COLUMNS, Columns, Grid, VALUES, ValueGroup, tails_under},
    tile::{TileSolver, is_carried},
};
use crate::{
    kinds::tails::terms::Tails,
    run::{
        Result, Run,
        vector::{Lanes, with_lanes},
    },
    sweep::{Workers, in_layers},
};

/// A run has so many sets of columns, over all its tails, that a layer outweighs the wait at its end.
const RUN_TAILS: usize = 256;
/// The program itself.
const FIXED_BYTES: u64 = 3 << 20;
/// What a tail takes beyond its sets.
const BYTES_A_TAIL: u64 = 200;

/// Every position whose tail is among `tails`, and whose top rows are no longer than these.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    pub tails: Tails,
    pub longest: usize,
    pub last_column: usize,
}

impl Extent {
    fn first_columns(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.last_column + 1).step_by(COLUMNS)
    }

    fn run_length(&self) -> usize {
        RUN_TAILS.div_ceil(self.tails.count())
    }

    pub fn workers(&self, run: &Run) -> usize {
        run.threads().min((self.last_column / COLUMNS / self.run_length()).max(1))
    }

    /// About the sum of `each` over every tail in every column. It gets the first column of a tile.
    fn sum(&self, each: impl Fn(usize) -> usize) -> f64 {
        // Of very many, only some are counted.
        let every = self.last_column / COLUMNS / 1000 + 1;
        let of_tile = |first: usize| (tails_under(&self.tails, first) * COLUMNS) as f64 * each(first) as f64;
        self.first_columns().step_by(every).map(of_tile).sum::<f64>() * every as f64
    }

    /// Roughly in nanoseconds.
    pub fn work(&self) -> f64 {
        let children = if is_carried(&self.tails) { 0.0 } else { self.tails.cells() as f64 / 2.0 };
        let positions = self.sum(|first| self.longest + 1 - first);
        // Each pair goes through its sets once in each tile.
        let lines = self.sum(|first| SetLayout::new(self.longest).from(first).lines) / COLUMNS as f64;
        positions * (20.0 + 3.0 * children) + lines * self.likely_value() as f64
    }

    pub fn memory_bytes(&self, workers: usize) -> u64 {
        let lines = SetLayout::new(self.longest).lines;
        let group = self.tails.count() as f64 * ((VALUES * lines * size_of::<SetLine>()) as u64 + BYTES_A_TAIL) as f64;
        let worker = group + TileSolver::bytes(&self.tails, lines) as f64;
        let valued = self.sum(|first| SetLayout::new(self.longest).from(first).lines * size_of::<SetLine>());
        FIXED_BYTES.saturating_add((valued + workers as f64 * worker) as u64)
    }

    /// About the greatest value within it.
    pub fn likely_value(&self) -> usize {
        self.longest + (self.last_column + self.tails.cells() as usize) * 3 / 5
    }

    /// Visits the number and the value of each of the `wanted`, which have p, q and the rank of a tail, as the values rise.
    pub fn solve(
        &self,
        name: &str,
        wanted: &[[usize; 3]],
        mut visit: impl FnMut(usize, u32) -> Result<()> + Send,
        run: &Run,
    ) -> Result<()> {
        let mut most_workers = self.workers(run);
        while most_workers > 1 && self.memory_bytes(most_workers) > run.memory() {
            most_workers -= 1;
        }
        run.require_memory(name, self.memory_bytes(most_workers))?;
        let grid = Grid::new(&self.tails, self.longest, self.last_column, wanted);
        let firsts = Vec::from_iter(self.first_columns());
        let new_run = |firsts: &[usize]| Vec::from_iter(firsts.iter().copied().map(Columns::new));
        let mut runs = Vec::from_iter(firsts.chunks(self.run_length()).map(new_run));
        // The groups under way, each with its next run.
        let mut groups: VecDeque<(ValueGroup, usize)> = VecDeque::new();
        let mut next_value = 0;
        let mut unanswered = wanted.len();
        let mut steps_left = (self.likely_value().div_ceil(VALUES) * runs.len()) as u64;
        run.observer().begin(&format!("solving {name}"), steps_left);

        let next_layer = |workers: &Workers<'_, TileSolver>| {
            if unanswered == 0 {
                return Ok(None);
            }
            if groups.len() < most_workers {
                groups.push_back((ValueGroup::new(next_value, &grid), 0));
                next_value += VALUES;
            }
            let tiles = Vec::from_iter(groups.iter_mut().map(|(group, next)| (group, mem::take(&mut runs[*next]))));
            let solved = workers.solve(tiles, |(group, mut own_run), solver| {
                let mut answers = Vec::new();
                for columns in &mut own_run {
                    run.check_cancelled()?;
                    with_lanes!(run.cpu(), |lanes| lanes.enter(
                        #[inline(always)]
                        || solver.solve(lanes, &grid, group, columns, &mut answers)
                    ));
                }
                Ok((own_run, answers))
            })?;
            let mut answers = Vec::new();
            for ((_, next), (own_run, own_answers)) in groups.iter_mut().zip(solved) {
                runs[*next] = own_run;
                *next += 1;
                answers.extend(own_answers);
            }
            unanswered -= answers.len();
            let steps = steps_left.min(groups.len() as u64);
            steps_left -= steps;
            run.observer().advance(steps);
            groups.retain(|&(_, next)| next < runs.len());
            Ok(Some(answers))
        };
        let visit_all =
            |answers: Vec<(usize, u32)>| answers.into_iter().try_for_each(|(number, value)| visit(number, value));
        in_layers(run, most_workers, || Ok(TileSolver::default()), next_layer, visit_all)?;
        run.observer().advance(steps_left);
        Ok(())
    }
}
