//! Games on heaps of stones: a move changes one heap, and whoever brings the total to a goal wins.

use std::{fmt, str::FromStr};

use chomp_tablebase::{Error, Result, games::Game};

use super::heaps::Heaps;
use crate::refusal;

/// What a move does to a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `+k`.
    Add(u64),
    /// `-k`, from a heap of at least k.
    Take(u64),
    /// `*k`.
    Multiply(u64),
    /// `/k`, rounded down, of a heap that is not empty.
    Divide(u64),
}

/// The totals that end the game, and win it for the player who reached them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// This many stones or fewer.
    AtMost(u64),
    /// This many stones or more.
    AtLeast(u64),
}

/// The rules of a heap game. Every operation goes towards the goal, so every game ends.
#[derive(Clone, Debug)]
pub struct HeapGame {
    operations: Vec<Operation>,
    goal: Goal,
}

impl HeapGame {
    /// The largest heap, goal or operand, which keeps every product within 64 bits.
    pub const MAX_NUMBER: u64 = 1_000_000_000;
    /// The most heaps. Positions multiply with each, so more are out of reach anyway.
    pub const MAX_HEAPS: usize = 8;

    /// Refuses an operation that could make play go on for ever.
    pub fn new(operations: &[Operation], goal: Goal) -> Result<Self> {
        let (Goal::AtMost(total) | Goal::AtLeast(total)) = goal;
        check_number(total)?;
        for &operation in operations {
            let (Operation::Add(by) | Operation::Take(by) | Operation::Multiply(by) | Operation::Divide(by)) =
                operation;
            check_number(by)?;
            let fault = match (operation, goal) {
                (Operation::Divide(0), _) => return Err(refusal::input("the move /0 divides by zero")),
                (Operation::Add(0) | Operation::Take(0) | Operation::Multiply(1) | Operation::Divide(1), _) => {
                    "leaves a heap as it is"
                }
                (Operation::Multiply(0), _) => "leaves an empty heap as it is",
                (Operation::Add(_) | Operation::Multiply(_), Goal::AtMost(_)) => {
                    "grows a heap, while the goal is to shrink it"
                }
                (Operation::Take(_) | Operation::Divide(_), Goal::AtLeast(_)) => {
                    "shrinks a heap, while the goal is to grow it"
                }
                _ => continue,
            };
            return Err(endless(operation, fault));
        }
        Ok(Self { operations: operations.to_vec(), goal })
    }

    /// Checks that play from `heaps` ends, and stays within the limits.
    pub fn check_start(&self, heaps: &[u64]) -> Result<()> {
        if heaps.len() > Self::MAX_HEAPS {
            return Err(refusal::limit(format!("{} heaps are over the limit of {}", heaps.len(), Self::MAX_HEAPS)));
        }
        heaps.iter().try_for_each(|&heap| check_number(heap))?;
        match self.operations.iter().find(|operation| matches!(operation, Operation::Multiply(_))) {
            Some(&operation) if heaps.contains(&0) => Err(endless(operation, "leaves an empty heap as it is")),
            _ => Ok(()),
        }
    }

    /// The same moves, with a goal that is so many times smaller.
    pub fn shrunk(&self, times: f64) -> Self {
        let goal = match self.goal {
            Goal::AtMost(total) => Goal::AtMost(shrunk(total, times)),
            Goal::AtLeast(total) => Goal::AtLeast(shrunk(total, times)),
        };
        Self { goal, ..self.clone() }
    }

    /// How many stones lie between `heaps` and the goal.
    pub fn distance(&self, heaps: &[u64]) -> u64 {
        let total: u64 = heaps.iter().sum();
        match self.goal {
            Goal::AtMost(goal) => total.saturating_sub(goal),
            Goal::AtLeast(goal) => goal.saturating_sub(total),
        }
    }

    /// A lower bound on the positions that `heaps` leads to: those where the smallest `+k` or `-k`
    /// has taken no heap more than an equal share of the way to the goal.
    pub fn fewest_positions(&self, heaps: &[u64]) -> f64 {
        let strides = self.operations.iter().filter_map(|operation| match *operation {
            Operation::Add(by) | Operation::Take(by) => Some(by),
            Operation::Multiply(_) | Operation::Divide(_) => None,
        });
        let Some(stride) = strides.min() else { return 1.0 };
        let share = self.distance(heaps) / heaps.len() as u64;
        let way = |heap: u64| if matches!(self.goal, Goal::AtMost(_)) { heap.min(share) } else { share };
        heaps.iter().map(|&heap| (way(heap) / stride + 1) as f64).product()
    }
}

/// So many times fewer `stones`. It rounds up, so that no heap becomes empty.
pub fn shrunk(stones: u64, times: f64) -> u64 {
    (stones as f64 / times).ceil() as u64
}

fn endless(operation: Operation, fault: &str) -> Error {
    refusal::input(format!("these rules can cycle or never end: the move {operation} {fault}"))
}

fn check_number(number: u64) -> Result<()> {
    if number > HeapGame::MAX_NUMBER {
        return Err(refusal::limit(format!("{number} is over the limit of a heap game's numbers, 10^9")));
    }
    Ok(())
}

impl Game for HeapGame {
    type Position = Heaps;
    type Move = Operation;

    /// Each move from `heaps`, as its operation and its result. Of moves with one result, the first.
    fn moves(&self, heaps: &Heaps) -> Vec<(Operation, Heaps)> {
        let mut moves: Vec<(Operation, Heaps)> = Vec::new();
        if self.distance(heaps) == 0 {
            return moves;
        }
        for (index, &heap) in heaps.iter().enumerate() {
            for (operation, changed) in
                self.operations.iter().filter_map(|&operation| Some((operation, operation.apply(heap)?)))
            {
                let result = heaps.with(index, changed);
                if moves.iter().all(|(_, other)| *other != result) {
                    moves.push((operation, result));
                }
            }
        }
        moves
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        /// What the allocator adds to each block.
        const OVERHEAD: usize = 16;
        if heaps.len() > 1 { size_of_val(&heaps[..]) + OVERHEAD } else { 0 }
    }
}

impl Operation {
    fn apply(self, heap: u64) -> Option<u64> {
        match self {
            Self::Add(by) => heap.checked_add(by),
            Self::Take(by) => heap.checked_sub(by),
            Self::Multiply(by) => heap.checked_mul(by),
            Self::Divide(by) => heap.checked_div(by),
        }
        .filter(|&changed| changed != heap)
    }
}

impl FromStr for Operation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || refusal::input(format!("`{text}` is not a move; write one like +1, -3, *2 or /4"));
        let mut chars = text.trim().chars();
        let operation = match chars.next() {
            Some('+') => Self::Add,
            Some('-' | '−' | '–') => Self::Take,
            Some('*' | 'x' | 'X' | '×') => Self::Multiply,
            Some('/' | '÷' | ':') => Self::Divide,
            _ => return Err(malformed()),
        };
        let digits = chars.as_str().trim_start();
        digits.parse().ok().filter(|_| !digits.starts_with('+')).map(operation).ok_or_else(malformed)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(by) => write!(f, "+{by}"),
            Self::Take(by) => write!(f, "-{by}"),
            Self::Multiply(by) => write!(f, "*{by}"),
            Self::Divide(by) => write!(f, "/{by}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use chomp_tablebase::{Settings, games::Retrograde};

    use super::*;

    #[test]
    fn the_bound_that_refuses_a_heap_game_is_never_too_high() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let by = random.u64(1..5);
            let goal = random.u64(..40);
            let game = match random.bool() {
                true => HeapGame::new(&[Operation::Add(by), Operation::Multiply(2)], Goal::AtLeast(goal)).unwrap(),
                false => HeapGame::new(&[Operation::Take(by), Operation::Divide(3)], Goal::AtMost(goal)).unwrap(),
            };
            let heaps: Vec<u64> = (0..random.u8(1..=3)).map(|_| random.u64(1..20)).collect();
            let mut solver = Retrograde::new(game.clone(), &Settings::new()).unwrap();
            solver.solve(&Heaps::new(&heaps)).unwrap();
            assert!(game.fewest_positions(&heaps) <= solver.solved().count() as f64, "{game:?} {heaps:?}");
        }
    }
}
