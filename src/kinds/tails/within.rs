//! Solves the tails within a position's own, and no further than that position needs.

use std::sync::Arc;

use super::{
    infinite::InfiniteValues,
    offsets::Offsets,
    query::SolvedTails,
    solve::{Goal, Solution, SweepSize, TailSweep},
    terms::{Pair, Tails},
};
use crate::{
    file::{TAIL_ROWS, Values},
    kinds::common::{Answers, Evaluation, periods::TailForm},
    run::{Error, Estimate, Result, Run, pace::timed},
    shape::{Move, Position},
};

/// Far along two rows, a value that keeps coming back has been seen to be under twice the offset and the tail's cells
/// together. So a finite position is looked for up to that, and so many values more.
const SPARE_VALUES: u64 = 16;

/// The tails that answer for one position.
#[derive(Clone)]
pub(crate) struct TailsWithin {
    tails: Tails,
    goal: Goal,
    last_column: u64,
}

/// The same, solved.
pub(crate) struct SolvedWithin {
    within: TailsWithin,
    solution: Solution,
}

/// Each way to see `position` as two rows over a finite tail of few rows.
pub(super) fn forms_with_tail(position: &Position) -> impl Iterator<Item = TailForm> {
    let has_tail = |form: &TailForm| form.tail.first().is_some_and(|&third| third != Position::INFINITE);
    TailForm::ways(position, *TAIL_ROWS.end()).filter(has_tail)
}

impl TailsWithin {
    /// The cheaper of those of `position` and of its transpose, for its outcome or its Grundy value. `None` if neither
    /// has a finite tail of few rows.
    pub fn cheapest(position: &Position, values: Values) -> Option<Result<Self>> {
        let ways = forms_with_tail(position);
        let ways = ways.map(|form| Self::new(&form, values).map_err(|error| error.context(position.abbreviated())));
        ways.min_by_key(|way| way.as_ref().map_or(u64::MAX, Self::work))
    }

    /// The P-positions over these `tails`, up to a column.
    pub(super) fn for_outcomes(tails: Tails, last_column: u64) -> Self {
        Self { tails, goal: Goal::OUTCOMES, last_column }
    }

    fn new(form: &TailForm, values: Values) -> Result<Self> {
        let tails = Tails::within(&form.tail)?;
        let TailForm { p, q, .. } = *form;
        let goal = match values {
            Values::Grundy if q == Position::INFINITE => Goal::Outline,
            Values::Grundy => {
                let greatest = (2 * (p - q + tails.cells()) + SPARE_VALUES).min(tails.value_limit() as u64);
                Goal::Position { p, q, greatest: greatest as usize }
            }
            _ => Goal::OUTCOMES,
        };
        Ok(Self { tails, goal, last_column: q })
    }

    fn size(&self) -> SweepSize {
        SweepSize::of(&self.tails, self.goal.likely_value(&self.tails), self.last_column)
    }

    fn sweep(&self) -> TailSweep<'_> {
        TailSweep { last_column: self.last_column, ..TailSweep::new(&self.tails, self.goal) }
    }

    /// As [`SweepSize::work`].
    pub fn work(&self) -> u64 {
        self.size().work as u64
    }

    /// What [`Self::solve`] would take, from solving shorter tails for fewer values.
    pub fn estimate(&self, name: &str, run: &Run) -> Result<Estimate> {
        /// A few hundredths of a second.
        const SAMPLE_WORK: u64 = 300_000_000;
        let mut outline = self.tails.outline().to_vec();
        let mut greatest = self.goal.likely_value(&self.tails);
        let sample = loop {
            let sample = Self { tails: Tails::within(&outline)?, goal: Goal::UpTo(greatest), ..*self };
            if sample.work() <= SAMPLE_WORK || outline[0] == 1 && greatest == 0 {
                break sample;
            }
            outline = outline.iter().map(|length| (length * 3 / 4).max(1)).collect();
            greatest = greatest * 3 / 4;
        };
        let times = self.work() as f64 / sample.work().max(1) as f64;
        let (seconds, _) = timed(|| sample.sweep().solve_in_memory(name, &run.for_sample()?.with_memory(u64::MAX)))?;
        let seconds = seconds * times / run.at_once(self.sweep().workers(run));
        Ok(Estimate::new(seconds, self.size().memory_bytes, 0).within_memory(name, run.memory()))
    }

    /// What it solves.
    pub fn values(&self) -> Values {
        if self.goal == Goal::OUTCOMES { Values::Outcome } else { Values::Grundy }
    }

    /// Whether it looks for a finite position's Grundy value, which may be above those that it solves.
    pub fn may_fall_short(&self) -> bool {
        matches!(self.goal, Goal::Position { .. })
    }

    pub fn solve(mut self, name: &str, run: &Run) -> Result<SolvedWithin> {
        self.size().refuse_if_hopeless(name, run)?;
        let solution = self.sweep().solve_in_memory(&format!("solving the tails of {name}"), run)?;
        if solution.is_whole() {
            self.last_column = u64::MAX;
        }
        if let Goal::Position { greatest, .. } = self.goal
            && !self.goal.is_reached(&self.tails, &solution)
        {
            return Err(Error::limit(format!("the Grundy value of {name} is above {greatest}")));
        }
        Ok(SolvedWithin { within: self, solution })
    }

    /// Whether solving them is likely to answer for `position` too.
    pub fn would_cover(&self, position: &Position) -> bool {
        !self.may_fall_short() && self.tails.forms_of(position, self.last_column).next().is_some()
    }
}

impl SolvedWithin {
    fn covered(&self, position: &Position) -> Result<TailForm> {
        self.form_of(position)
            .ok_or_else(|| Error::not_covered(format!("{} is not among the solved tails", position.abbreviated())))
    }
}

impl Answers for SolvedWithin {
    fn covers(&self, position: &Position) -> bool {
        let has_value = |form: &TailForm| {
            let is_past_omega = form.p == Position::INFINITE && form.q != Position::INFINITE;
            self.grundy_values() == 0 || is_past_omega || self.evaluation(form).is_ok_and(|it| it.grundy.is_some())
        };
        self.form_of(position).as_ref().is_some_and(has_value)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.evaluation(&self.covered(position)?)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.moves(&self.covered(position)?)
    }

    fn bytes(&self) -> u64 {
        self.solution.bytes()
    }
}

impl SolvedTails for SolvedWithin {
    fn tails(&self) -> &Tails {
        &self.within.tails
    }

    fn offsets(&self, pair: Pair) -> Result<Arc<Offsets>> {
        Ok(self.solution.offsets(pair).clone())
    }

    fn grundy_values(&self) -> usize {
        if self.within.values() == Values::Outcome { 0 } else { self.solution.values() }
    }

    fn infinite_values(&self) -> Result<&InfiniteValues> {
        Ok(&self.solution.infinite)
    }

    fn last_column(&self) -> u64 {
        self.within.last_column
    }
}
