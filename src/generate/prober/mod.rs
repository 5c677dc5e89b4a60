//! Answers positions from a table or, with none, by the cheapest way to solve each.

mod duel;
mod method;
mod proofs;
mod solved;

pub use self::duel::{Duel, Hint, Side};
use self::{method::Method, solved::Solved};
use crate::{
    position::{Move, Outcome, Position},
    query::{
        Evaluation, Table,
        strategy::{Known, Strategy, known},
    },
    run::{Error, ErrorKind, Result, Run, Settings},
    table::Values,
};

/// The most results kept for later positions. Each table among them may hold a file open.
const MOST_KEPT: usize = 64;

/// What `probe`, `explain` and `play` ask.
pub struct Prober {
    values: Values,
    /// Oldest first.
    solved: Vec<Solved>,
    /// `None` if the one table must answer everything.
    run: Option<Run>,
}

impl Prober {
    /// Answers from `table` alone, with the values that it has.
    pub fn with_table(table: Table) -> Self {
        Self { values: table.values(), solved: vec![Solved::Table(Box::new(table))], run: None }
    }

    /// Solves what it is asked, and keeps what may serve again.
    pub fn on_the_spot(values: Values, settings: &Settings) -> Result<Self> {
        Ok(Self { values, solved: Vec::new(), run: Some(Run::new(settings)?) })
    }

    /// Ready for the positions that perfect play from `start` leads to, with depths if they take
    /// seconds at most.
    pub fn for_strategy(start: &Position, settings: &Settings) -> Result<Self> {
        Self::prepared(start, known(start), settings)
    }

    /// As [`Self::for_strategy`], whatever the first move is.
    pub fn for_any_opening(start: &Position, settings: &Settings) -> Result<Self> {
        // Only the square's rule says nothing of the positions that other moves lead to.
        Self::prepared(start, known(start).filter(|rule| rule.strategy != Strategy::Square), settings)
    }

    /// Solves at once what `rule` does not cover, so that a refusal never comes in mid-game.
    fn prepared(start: &Position, rule: Option<Known>, settings: &Settings) -> Result<Self> {
        let mut prober = Self::on_the_spot(Values::Depth, settings)?;
        let has_depths = match rule {
            Some(rule) => rule.plies.is_some_and(|plies| plies <= u32::MAX.into()),
            None => match Method::for_game(start).map(|method| prober.keep(start, method)) {
                Some(Err(error)) if error.kind() != ErrorKind::Limit => return Err(error),
                kept => kept.is_some_and(|kept| kept.is_ok()),
            },
        };
        if !has_depths {
            prober.values = Values::Outcome;
        }
        if rule.is_none() {
            prober.ask(start, |solved| solved.evaluate(start))?;
        }
        Ok(prober)
    }

    /// As [`Table::evaluate`].
    pub fn evaluate(&mut self, position: &Position) -> Result<Evaluation> {
        match self.rule(position) {
            Some(rule) => self.evaluate_by_rule(position, rule),
            None => self.ask(position, |solved| solved.evaluate(position)),
        }
    }

    /// As [`Table::evaluate_all`].
    pub fn evaluate_all(&mut self, positions: &[Position]) -> Vec<Result<Evaluation>> {
        if let (None, [Solved::Table(table)]) = (&self.run, &self.solved[..]) {
            return table.evaluate_all(positions);
        }
        // Large positions go first, since what solves them often covers the rest.
        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by_key(|&index| {
            std::cmp::Reverse(positions[index].width().saturating_mul(positions[index].height()))
        });
        let mut answers: Vec<_> = order.into_iter().map(|index| (index, self.evaluate(&positions[index]))).collect();
        answers.sort_unstable_by_key(|&(index, _)| index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    /// As [`Table::winning_moves`].
    pub fn winning_moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        match known(position).filter(|_| self.run.is_some()) {
            Some(rule) => Ok(rule.winning_move.into_iter().collect()),
            None => self.ask(position, |solved| solved.winning_moves(position)),
        }
    }

    /// With depth values, the fastest win or the longest defence. Otherwise, or with no move, `None`.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        let Evaluation { outcome, plies: Some(plies), .. } = self.evaluate(position)? else { return Ok(None) };
        let candidates: Box<dyn Iterator<Item = Move>> = match outcome {
            Outcome::N => Box::new(self.winning_moves(position)?.into_iter()),
            // A single cell is nearly always among the longest defences.
            Outcome::P => Box::new(corners(position).chain(position.moves())),
        };
        for bite in candidates {
            if self.evaluate(&position.after(bite)?)?.plies == plies.checked_sub(1) {
                return Ok(Some(bite));
            }
        }
        Ok(None)
    }

    /// The move to play: the best where depths are known, else a winning move, else one cell.
    pub fn choose_move(&mut self, position: &Position) -> Result<Option<Move>> {
        match self.best_move(position)? {
            Some(bite) => Ok(Some(bite)),
            None => Ok(self.winning_moves(position)?.first().copied().or_else(|| corners(position).last())),
        }
    }

    /// The known strategy for `position`, if there is no table and the rule has the values wanted.
    fn rule(&self, position: &Position) -> Option<Known> {
        let suffices = |rule: &Known| self.values != Values::Grundy || rule.grundy.is_some() || !position.is_finite();
        self.run.as_ref().and_then(|_| known(position)).filter(suffices)
    }

    fn evaluate_by_rule(&self, position: &Position, rule: Known) -> Result<Evaluation> {
        let wanted = |values, value: Option<u64>| {
            let value = value.filter(|_| self.values == values).map(u32::try_from).transpose();
            value.map_err(|_| {
                Error::limit(format!("the {values} value of {} is over the limit of 2^32 - 1", position.abbreviated()))
            })
        };
        Ok(Evaluation {
            outcome: rule.outcome(),
            plies: wanted(Values::Depth, rule.plies)?,
            grundy: wanted(Values::Grundy, rule.grundy)?,
        })
    }

    /// Puts `question` to a result that covers `position`, which is solved first if there is none.
    fn ask<T>(&mut self, position: &Position, question: impl Fn(&Solved) -> Result<T>) -> Result<T> {
        let Some(run) = self.run.clone() else { return question(&self.solved[0]) };
        let covering = self.solved.iter().rev().filter(|solved| solved.may_cover(position, self.values));
        let is_answer = |answer: &Result<T>| !answer.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotCovered);
        if let Some(answer) = covering.map(&question).find(is_answer) {
            return answer;
        }
        run.check_cancelled()?;
        let (first, fallback) = Method::choose(position, self.values)?;
        match (self.keep(position, first), fallback) {
            (Err(refusal), Some(method)) if refusal.kind() == ErrorKind::Limit => {
                // If both are refused, the cheaper method's refusal is the easier to remedy.
                self.keep(position, method)
                    .map_err(|error| if error.kind() == ErrorKind::Limit { refusal } else { error })
            }
            (result, _) => result,
        }?;
        question(&self.solved[self.solved.len() - 1])
    }

    /// Solves `position`, after dropping the oldest results if they would strain the budget.
    fn keep(&mut self, position: &Position, method: Method) -> Result<()> {
        let Some(run) = &self.run else { return Ok(()) };
        while self.solved.len() >= MOST_KEPT || self.solved.iter().map(Solved::memory).sum::<u64>() > run.memory() / 8 {
            self.solved.remove(0);
        }
        self.solved.push(method.solve(position, self.values, run)?);
        Ok(())
    }
}

/// The moves that eat a single cell, by row.
fn corners(position: &Position) -> impl Iterator<Item = Move> + '_ {
    let rows = position.rows();
    let is_corner = move |&row: &usize| rows.get(row + 1) != Some(&rows[row]) && rows[row] != Position::INFINITE;
    (0..rows.len())
        .filter(is_corner)
        .map(|row| Move::new(row as u64 + 1, rows[row]))
        .filter(|&bite| bite != Move::new(1, 1))
}
