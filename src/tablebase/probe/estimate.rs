//! What a prober would take to answer, told before it solves anything.

use std::cmp::Reverse;

use super::{
    infinite::{finite_rest, is_past_two_rows, open_value},
    method::{Method, reach},
    prober::Prober,
};
use crate::{
    file::Values,
    run::{ErrorKind, Estimate, Result, Settings, pace::timed},
    shape::{Position, Shape},
    tablebase::{
        asking::flattened,
        strategy::{Ruling, Strategy},
    },
};

/// A table is timed on ever larger batches, from so many positions, until one takes so long.
const SAMPLE_POSITIONS: usize = 64;
const SAMPLE_SECONDS: f64 = 0.4;

impl Prober {
    /// What solving all that `positions` need would take; or with a table, what looking them up would.
    ///
    /// # Errors
    /// As [every method](Prober#errors) that answers, except that a position which is over a limit, or is not covered, makes
    /// an estimate that does not fit.
    ///
    /// ```
    /// # use chomp_tablebase::{Prober, Settings, Values};
    /// let mut prober = Prober::new(Values::Outcome, &Settings::new())?;
    /// assert!(prober.estimate(&["10x12".parse()?])?.fits() && !prober.estimate(&["9x9x9".parse()?])?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate(&mut self, positions: &[Position]) -> Result<Estimate> {
        if !self.may_solve {
            return self.estimate_look_ups(positions);
        }
        let rests = Vec::from_iter(positions.iter().filter(|_| self.values == Values::Grundy).filter_map(finite_rest));
        let asked = positions.iter().chain(&rests);
        let mut open = Vec::from_iter(asked.filter(|it| self.by_rule(it).is_none()).map(flattened));
        open.sort_by_cached_key(|position| Reverse(reach(position, self.values)));
        let unknown = positions.iter().find(|it| self.values == Values::Grundy && is_past_two_rows(it));
        let mut total = Estimate::default().refused_by(unknown.map(open_value));
        let mut solves = 0;
        while let Some(position) = open.first().cloned() {
            let (method, estimate) = self.estimate_solving(&position, solves)?;
            total = total.then(estimate);
            solves += 1;
            open.retain(|other| *other != position && !method.as_ref().is_some_and(|it| it.would_cover(other)));
        }
        Ok(total)
    }

    /// What [`Self::for_strategy`] would take.
    ///
    /// # Errors
    /// As [`Self::estimate`].
    pub fn estimate_for_strategy(start: &Position, settings: &Settings) -> Result<Estimate> {
        match Ruling::on(&flattened(start)) {
            Some(_) => Ok(Estimate::default()),
            None => Self::estimate_for_any_opening(start, settings),
        }
    }

    /// What [`Self::for_any_opening`] would take.
    ///
    /// # Errors
    /// As [`Self::estimate`].
    pub fn estimate_for_any_opening(start: &Position, settings: &Settings) -> Result<Estimate> {
        let start = &flattened(start);
        if is_past_two_rows(start) || Ruling::on(start).is_some_and(|ruling| ruling.strategy != Strategy::Square) {
            return Ok(Estimate::default());
        }
        let prober = Self::new(Values::Outcome, settings)?;
        if let Ok(Some(method)) = Method::for_game(start, &prober.run) {
            let depths = or_refused(method.estimate(&start.abbreviated(), Values::Depth, &prober.run))?;
            if depths.fits() {
                return Ok(depths);
            }
        }
        Ok(prober.estimate_solving(start, 0)?.1)
    }

    /// What solving all the positions within `shape` would take.
    pub(crate) fn estimate_whole(&self, shape: Shape) -> Result<Estimate> {
        shape.require_depths()?;
        or_refused(Method::Whole(shape).estimate(&shape.to_string(), self.values, &self.run))
    }

    /// The first method for `position` that fits, with its estimate; or else the estimate of the cheapest.
    fn estimate_solving(&self, position: &Position, solves: u64) -> Result<(Option<Method>, Estimate)> {
        self.run.check_cancelled()?;
        let methods = match Method::choose(position, self.values, solves, &self.run) {
            Ok(methods) => methods,
            Err(refusal) => return Ok((None, or_refused(Err(refusal))?)),
        };
        let mut refused = Vec::new();
        for method in methods {
            let estimate = or_refused(method.estimate(&position.abbreviated(), self.values, &self.run))?;
            if estimate.fits() {
                return Ok((Some(method), estimate));
            }
            if !method.may_fall_short() {
                refused.push(estimate);
            }
        }
        Ok((None, refused.swap_remove(0)))
    }

    /// The positions of a batch share the blocks that it unpacks. So the rest cost only what the last ones to join it did.
    fn estimate_look_ups(&mut self, positions: &[Position]) -> Result<Estimate> {
        let mut sample = Vec::new();
        let mut before = 0.0;
        loop {
            let known = sample.len();
            let size = SAMPLE_POSITIONS.max(4 * known).min(positions.len());
            sample = Vec::from_iter((0..size).map(|index| positions[index * positions.len() / size].clone()));
            let (seconds, answers) = timed(|| Ok(self.answer_all(&sample)))?;
            self.run.check_cancelled()?;
            if size == positions.len() || seconds >= SAMPLE_SECONDS {
                let rest = (positions.len() - size) as f64 / (size - known).max(1) as f64;
                let seconds = seconds + rest * f64::max(seconds - before, 0.0);
                let refusal = answers.into_iter().find_map(Result::err);
                return Ok(Estimate::new(seconds, self.held_bytes(), 0).refused_by(refusal));
            }
            before = seconds;
        }
    }
}

/// A job that would be refused has an estimate with no figures.
fn or_refused(estimate: Result<Estimate>) -> Result<Estimate> {
    estimate.or_else(|error| match error.kind() {
        ErrorKind::Limit | ErrorKind::NotCovered => Ok(Estimate::of_refused(error)),
        _ => Err(error),
    })
}
