//! Chooses how to solve a position that no table or known strategy answers.

use std::sync::Arc;

use super::infinite::infinite_rows;
use crate::{
    file::{Engine, Values},
    kinds::{
        boxes::{BoxOutcomes, BoxOutline, BoxValues},
        common::Answers,
        tails::{LongRows, TailsWithin},
        values::Outline,
    },
    run::{Error, Estimate, Result, Run, pace::timed},
    shape::{Position, Shape, count_diagrams},
    tablebase::{asking::flattened, generator::Generator},
};

/// About a second of work for the solver of the diagrams beneath a position, which looks up every move of each.
const QUICK_LOOK_UPS: u64 = 400_000_000;
/// Up to so many positions times cells, the depths of a box take a second or two.
const QUICK_BOX_MOVES: u64 = 600_000_000;
/// A whole box is solved if it has at most so many times the positions beneath one, since it may serve others. Starting
/// the sieve takes as long as so many positions.
const WHOLE_BOX_TIMES: u64 = 3;
const SIEVE_START_POSITIONS: u64 = 300_000;
/// The steps of the tails engine that take as long as one look-up.
const TAIL_STEPS: u64 = 30;
/// The work of a sweep of long rows that does.
const LONG_ROWS_WORK: f64 = 2.5;
/// Tails that may fall short of a position's Grundy value are tried in their turn if they take a moment, and otherwise last.
const QUICK_TRY_STEPS: u64 = 2_000_000_000;

pub(super) enum Method {
    /// The three-row engine, up to this third row.
    ThreeRows(u64),
    /// The tails within the position's own, or its transpose's.
    Tails(TailsWithin),
    /// The Grundy values of the position, and of others beneath it that are asked for with it.
    LongRows(LongRows),
    /// All the positions within the least board or box that holds it.
    Whole(Shape),
    /// Only the diagrams beneath the position.
    Beneath(Outline),
    /// Only the positions beneath that of a box.
    BeneathBox(BoxOutline),
}

/// The time to solve the whole bounding board, counted in such look-ups so that the methods compare.
fn board_cost(position: &Position, values: Values) -> u64 {
    let Some(positions) = count_diagrams(position.height(), position.width()) else { return u64::MAX };
    match values {
        Values::Depth => positions.saturating_mul(3),
        // A set of values is as long as the board has cells.
        Values::Grundy => positions.saturating_mul(8 + position.height().saturating_mul(position.width()) / 100),
        // The sieve's time follows the P-positions, whose share falls as the cells grow.
        _ => positions / (position.height().saturating_mul(position.width()) / 55).max(4),
    }
}

/// What must be solved of `position` to give these `values`. An infinite position has no depth, and only two infinite
/// rows have a Grundy value that comes from their tail.
pub(super) fn values_to_solve(position: &Position, values: Values) -> Values {
    match infinite_rows(position) {
        0 => values,
        2 if values == Values::Grundy => values,
        _ => Values::Outcome,
    }
}

/// Orders positions by how many others the solution of each is likely to cover. The greatest is best solved first.
pub(super) fn reach(position: &Position, values: Values) -> impl Ord + use<> {
    let bounds = position.bounds().map(|bounds| (bounds.cells(), bounds.rising()));
    let rows = position.rows();
    let below_two_rows = || rows.iter().skip(2).copied();
    let past_two_columns = || rows.iter().map(|length| length.saturating_sub(2));
    let tail_cells = below_two_rows().fold(0, u64::saturating_add).min(past_two_columns().fold(0, u64::saturating_add));
    // Three rows, or two long ones over a tail, are solved for that tail, however long the two are.
    let is_long = position.width().max(position.height()) > tail_cells;
    let is_by_tail = match bounds {
        None => true,
        Some(_) => values == Values::Outcome && !position.is_box() && (is_long || position.height() == 3),
    };
    (!is_by_tail, if is_by_tail { tail_cells } else { 0 }, bounds)
}

impl Method {
    /// The methods to try, cheapest first. There is at least one. The prober has done so many `solves` already.
    pub(super) fn choose(position: &Position, values: Values, solves: u64, run: &Run) -> Result<Vec<Self>> {
        let bounds = position.bounds();
        if let Some(bounds) = bounds.filter(|bounds| bounds.is_box()) {
            let outline = BoxOutline::beneath(position, bounds, run)?;
            let start = if values == Values::Outcome { SIEVE_START_POSITIONS } else { 0 };
            // The more positions have needed solving, the likelier it is that still more of this box will be asked for.
            let worth = outline.positions().saturating_add(start).saturating_mul(WHOLE_BOX_TIMES + solves);
            let whole = outline.is_in_box_of_at_most(worth, run).then_some(Self::Whole(bounds));
            return Ok(whole.into_iter().chain([Self::BeneathBox(outline)]).collect());
        }
        let values = values_to_solve(position, values);
        let rows = position.rows();
        let third_row = (rows.len() == 3).then(|| rows[2]);
        let third_column = (rows[0] == 3).then(|| rows.partition_point(|&length| length == 3) as u64);
        if let Some(third) = third_row.or(third_column).filter(|_| values == Values::Outcome) {
            return Ok(vec![Self::ThreeRows(third.max(3))]);
        }
        let tails = (values != Values::Depth).then(|| TailsWithin::cheapest(position, values)).flatten();
        let Some(bounds) = bounds else {
            let known = "the moves of infinite rows are found in up to 16 rows, and those of one over a single column";
            let unknown = || Error::not_covered(format!("{} cannot be solved: {known}", position.abbreviated()));
            return Ok(vec![Self::Tails(tails.ok_or_else(unknown)??)]);
        };
        let mut methods = vec![(board_cost(position, values), Self::Whole(bounds))];
        methods.extend(Outline::new(position).map(|outline| (outline.look_ups(), Self::Beneath(outline))));
        if let Some(Ok(tails)) = tails {
            let is_last = tails.may_fall_short() && tails.work() > QUICK_TRY_STEPS;
            methods.push((if is_last { u64::MAX } else { tails.work() / TAIL_STEPS }, Self::Tails(tails)));
        }
        if let Some(Ok(rows)) = (values == Values::Grundy).then(|| LongRows::cheapest(position)).flatten() {
            // It keeps only the values that were asked for, so a table gains on it with each question.
            methods.push(((rows.work() / LONG_ROWS_WORK * (1 + solves) as f64) as u64, Self::LongRows(rows)));
        }
        methods.sort_by_key(|&(cost, _)| cost);
        Ok(methods.into_iter().map(|(_, method)| method).collect())
    }

    /// A way to the depths of all that `start` leads to, if one is quick. A game or a proof asks
    /// for many of them, and an array answers far faster than a compressed table.
    pub(super) fn for_game(start: &Position, run: &Run) -> Result<Option<Self>> {
        let Some(bounds) = start.bounds() else { return Ok(None) };
        if bounds.is_box() {
            let outline = BoxOutline::beneath(start, bounds, run)?;
            let moves = outline.positions().saturating_mul(outline.cells());
            return Ok((moves <= QUICK_BOX_MOVES).then_some(Self::BeneathBox(outline)));
        }
        Ok(match Outline::new(start) {
            Some(outline) if outline.look_ups() <= QUICK_LOOK_UPS => Some(Self::Beneath(outline)),
            _ => (board_cost(start, Values::Depth) <= 2 * QUICK_LOOK_UPS).then_some(Self::Whole(bounds)),
        })
    }

    /// Solves for these `values` if the method has them, and says which it has found. Errors call the position `name`.
    pub(super) fn solve(self, name: &str, values: Values, run: &Run) -> Result<(Arc<dyn Answers>, Values)> {
        if let Some(generator) = self.generator(values)? {
            let table = generator.solve_in(run)?;
            return Ok((table.stored.clone(), table.values()));
        }
        Ok(match self {
            Self::Beneath(outline) => (Arc::new(outline.solve(values, run)?), values),
            Self::Tails(tails) => {
                let values = tails.values();
                (Arc::new(tails.solve(name, run)?), values)
            }
            Self::LongRows(rows) => (Arc::new(rows.solve(name, run)?), values),
            Self::BeneathBox(outline) if values == Values::Outcome => {
                (Arc::new(BoxOutcomes::new(outline, run)?), values)
            }
            Self::BeneathBox(outline) => (Arc::new(BoxValues::new(outline, run)?), values),
            Self::Whole(shape) => (Arc::new(BoxValues::new(BoxOutline::whole(shape, run)?, run)?), values),
            Self::ThreeRows(_) => unreachable!("it has a generator"),
        })
    }

    /// What [`Self::solve`] would take.
    pub(super) fn estimate(&self, name: &str, values: Values, run: &Run) -> Result<Estimate> {
        if let Some(generator) = self.generator(values)? {
            return generator.estimate_in(None, run);
        }
        match self {
            Self::Beneath(outline) => outline.estimate(run),
            // Only solving tells whether it will do.
            Self::Tails(tails) if tails.may_fall_short() && tails.work() <= QUICK_TRY_STEPS => {
                let (seconds, solved) = timed(|| tails.clone().solve(name, &run.for_sample()?))?;
                Ok(Estimate::new(seconds, solved.bytes(), 0))
            }
            Self::Tails(tails) => tails.estimate(name, run),
            Self::LongRows(rows) => rows.estimate(name, run),
            Self::BeneathBox(outline) if values == Values::Outcome => BoxOutcomes::estimate(outline, run),
            Self::BeneathBox(outline) => BoxValues::estimate(outline, run),
            Self::Whole(shape) => BoxValues::estimate(&BoxOutline::whole(*shape, run)?, run),
            Self::ThreeRows(_) => unreachable!("it has a generator"),
        }
    }

    /// What makes its table, if it solves into one.
    fn generator(&self, values: Values) -> Result<Option<Generator>> {
        Ok(match *self {
            Self::ThreeRows(third) => Some(Generator::new(Shape::board(3, third)?).engine(Engine::ThreeRows)),
            Self::Whole(shape) if shape.is_flat() => {
                let board = if shape.is_box() { shape.face() } else { shape };
                Some(Generator::new(board).engine(Engine::Sieve).values(values))
            }
            Self::Whole(shape) if values == Values::Outcome => Some(Generator::new(shape)),
            _ => None,
        })
    }

    /// Whether a refusal of it only says that the position's Grundy value is large.
    pub(super) fn may_fall_short(&self) -> bool {
        matches!(self, Self::Tails(tails) if tails.may_fall_short())
    }

    /// Asks for `others` too, where it would not keep their answers by itself.
    pub(super) fn add<'a>(&mut self, others: impl Iterator<Item = &'a Position>) {
        if let Self::LongRows(rows) = self {
            others.for_each(|other| rows.add(&flattened(other)));
        }
    }

    /// Whether solving its position in this way would answer for `other` too.
    pub(super) fn would_cover(&self, other: &Position) -> bool {
        let rows = other.rows();
        match self {
            Self::Whole(shape) => other.bounds().is_some_and(|bounds| shape.holds(bounds)),
            Self::BeneathBox(outline) => outline.covers(other),
            _ if other.is_box() => false,
            Self::ThreeRows(third) => rows.len() <= 3 && rows.get(2).is_none_or(|length| length <= third),
            Self::Tails(tails) => tails.would_cover(other),
            Self::LongRows(rows) => rows.would_cover(other),
            Self::Beneath(outline) => outline.covers(other),
        }
    }
}
