//! Chomp in any number of dimensions: a move eats a cell and all that are at least as far from the
//! poison along every axis.

use std::str::FromStr;

use chomp_tablebase::{
    Error, Observer, Result, Settings,
    games::{Game, Retrograde},
};

use crate::refusal;

/// Each cell is a move that copies the position, so even a thin box past this takes hours.
const MAX_CELLS: u64 = 512;
/// A box of 2×2×…×2 has over 10^12 positions from seven dimensions on.
const MAX_SIDES: usize = 12;

/// How many cells are left in each line along the last axis. Lines are in lexicographic order.
pub type Stacks = Vec<u16>;

/// Chomp on one box, written `AxBxC`.
#[derive(Clone, Debug)]
pub struct BoxChomp {
    sides: Vec<u16>,
    /// The 1-based coordinates of each stack.
    places: Vec<Vec<u16>>,
}

impl BoxChomp {
    /// The lengths of the sides.
    pub fn sides(&self) -> &[u16] {
        &self.sides
    }

    /// The whole box.
    pub fn full(&self) -> Stacks {
        vec![self.sides[self.sides.len() - 1]; self.places.len()]
    }

    fn after(&self, stacks: &Stacks, bitten: usize, keep: u16) -> Stacks {
        let is_beyond = |place: &[u16]| place.iter().zip(&self.places[bitten]).all(|(far, near)| far >= near);
        let stacks = stacks.iter().zip(&self.places);
        stacks.map(|(&left, place)| if left > keep && is_beyond(place) { keep } else { left }).collect()
    }

    /// Solves every position of the box. One that is sure to be over the budget is refused at once.
    pub fn solve(&self, settings: &Settings, observer: &dyn Observer) -> Result<Retrograde<Self>> {
        let (mut solver, positions) = (Retrograde::new(self.clone(), settings)?, self.fewest_positions());
        solver.require_room(&self.full(), positions)?;
        // In more dimensions the count is only a lower bound, and so no measure of progress.
        let is_exact = self.sides.iter().filter(|&&side| side > 1).count() <= 3;
        observer.begin("solving", if is_exact { positions.round() as u64 - 1 } else { 0 });
        solver.solve(&self.full())?;
        Ok(solver)
    }

    /// MacMahon's count for the three longest sides, or the subsets of the largest set of cells
    /// at one distance from the poison, none of which eats another.
    fn fewest_positions(&self) -> f64 {
        let mut sides: Vec<u64> = self.sides.iter().map(|&side| side.into()).chain([1, 1]).collect();
        sides.sort_unstable_by(|a, b| b.cmp(a));
        let paths = |start: u64| (1..=sides[1]).map(|step| (start + step) as f64 / step as f64).product::<f64>();
        let plane_partitions: f64 = (0..sides[2]).map(|level| paths(sides[0] + level) / paths(level)).product();

        let mut at_distance = vec![0; self.sides.iter().map(|&side| usize::from(side)).sum::<usize>() + 1];
        for (stack, keep) in bites(&self.full()) {
            at_distance[usize::from(self.places[stack].iter().sum::<u16>() + keep)] += 1;
        }
        plane_partitions.max(2f64.powi(at_distance.into_iter().max().unwrap_or(0)))
    }
}

/// Each cell but the poison, as its stack and the cells before it there.
fn bites(stacks: &Stacks) -> impl Iterator<Item = (usize, u16)> {
    stacks.iter().enumerate().flat_map(|(stack, &left)| (0..left).map(move |keep| (stack, keep))).skip(1)
}

impl Game for BoxChomp {
    type Position = Stacks;
    type Move = Vec<u16>;

    /// Each move from `stacks`, as the 1-based cell that it bites, and its result.
    fn moves(&self, stacks: &Stacks) -> Vec<(Vec<u16>, Stacks)> {
        let cell = |stack: usize, keep: u16| [&self.places[stack][..], &[keep + 1]].concat();
        bites(stacks).map(|(stack, keep)| (cell(stack, keep), self.after(stacks, stack, keep))).collect()
    }

    fn children(&self, stacks: &Stacks) -> Vec<Stacks> {
        bites(stacks).map(|(stack, keep)| self.after(stacks, stack, keep)).collect()
    }

    fn heap_bytes(&self, stacks: &Stacks) -> usize {
        size_of_val(&stacks[..])
    }
}

impl FromStr for BoxChomp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |side: &str| {
            let is_number = !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| side.parse().unwrap_or(u64::MAX)).filter(|&side| side > 0)
        };
        let sides: Option<Vec<u64>> = text.split(['x', 'X', '×']).map(str::trim).map(side).collect();
        let Some(sides) = sides.filter(|sides| sides.len() >= 2) else {
            return Err(refusal::input(format!("`{text}` is not a box; write sides of at least 1, like 3x3x3")));
        };
        if sides.len() > MAX_SIDES || sides.iter().fold(1u64, |cells, &side| cells.saturating_mul(side)) > MAX_CELLS {
            return Err(refusal::limit(format!(
                "{text} is over the limit of a box: {MAX_CELLS} cells and {MAX_SIDES} sides"
            )));
        }
        let sides: Vec<u16> = sides.into_iter().map(|side| side as u16).collect();
        let mut places = vec![Vec::new()];
        for &side in &sides[..sides.len() - 1] {
            places = places.iter().flat_map(|place| (1..=side).map(|next| [&place[..], &[next]].concat())).collect();
        }
        Ok(Self { sides, places })
    }
}
