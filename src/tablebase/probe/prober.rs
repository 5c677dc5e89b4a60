use std::{cmp::Reverse, sync::Arc};

use super::best_moves::{add_best_moves, corners};
use super::{
    infinite::{TO_TWO_ROWS, is_past_two_rows},
    method::{Method, reach, values_to_solve},
};
use crate::{
    file::Values,
    kinds::common::{Answer, Answers, Evaluation},
    run::{Error, ErrorKind, Result, Run, Settings},
    shape::{Move, Outcome, Position, Shape},
    tablebase::{
        asking::{self, flattened, unflattened},
        strategy::{Ruling, Strategy},
        table::Table,
    },
};

/// The most results kept for later positions. Each table among them may hold a file open.
const MOST_KEPT: usize = 64;

/// Answers for single positions of boards and boxes: from one table, or with none, by a known [`Strategy`] or the cheapest way to solve each.
///
/// The depths and Grundy values of a box that is not flat come from one sweep, so a prober of either gives both.
///
/// # Errors
/// With a table, its methods fail as [the table's](Table#errors) do. With none, a position that is too large is over
/// a [`Limit`](ErrorKind::Limit), and an infinite one that no method solves is [`NotCovered`](ErrorKind::NotCovered).
///
/// ```
/// use chomp_tablebase::{Move, Prober, Settings, Values};
///
/// let (mut prober, position) = (Prober::new(Values::Depth, &Settings::new())?, "5,4,2".parse()?);
/// assert_eq!(prober.evaluate(&position)?.plies, Some(9));
/// assert_eq!(prober.winning_moves(&position)?, [Move::new(2, 4), Move::new(3, 1)]);
/// assert_eq!(prober.best_move(&position)?, prober.choose_move(&position)?);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
pub struct Prober {
    pub(super) values: Values,
    /// Oldest first.
    solved: Vec<Solved>,
    /// False if the one table must answer everything.
    pub(super) may_solve: bool,
    /// How many times it has solved something.
    solves: u64,
    pub(super) run: Run,
}

/// Something solved, with the values that it has.
struct Solved {
    answers: Arc<dyn Answers>,
    values: Values,
}

impl Solved {
    /// Whether it has `position` with these `values`. What has other values has outcomes too.
    fn covers(&self, position: &Position, values: Values) -> bool {
        [self.values, Values::Outcome].contains(&values_to_solve(position, values))
            && asking::covers(&*self.answers, position)
    }
}

impl Prober {
    /// Solves what it is asked for these `values`, and keeps what may serve again.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn new(values: Values, settings: &Settings) -> Result<Self> {
        Ok(Self::in_run(values, Run::new(settings)?))
    }

    pub(crate) fn in_run(values: Values, run: Run) -> Self {
        Self { values, solved: Vec::new(), may_solve: true, solves: 0, run }
    }

    /// Answers from `table` alone, with the values that it has.
    pub fn with_table(table: Table) -> Self {
        let solved = Solved { answers: table.stored.clone(), values: table.values() };
        Self { values: table.values(), run: table.run().clone(), may_solve: false, solves: 0, solved: vec![solved] }
    }

    /// Gives no Grundy values from here on. So a table of tails answers even where one is above those that it has.
    #[must_use]
    pub fn without_grundy_values(self) -> Self {
        Self { values: self.values_to_play(), ..self }
    }

    /// Those that a strategy needs. Grundy values take longer, and may not be known.
    pub(super) fn values_to_play(&self) -> Values {
        if self.values == Values::Grundy { Values::Outcome } else { self.values }
    }

    /// Has `ask` go on with other `values`.
    pub(super) fn with_values<T>(&mut self, values: Values, ask: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.values, values);
        let found = ask(self);
        self.values = own;
        found
    }

    /// Solves now all that perfect play from `start` leads to, with depths if they take seconds at most.
    ///
    /// # Errors
    /// As [`Self::evaluate`] of `start`.
    pub fn for_strategy(start: &Position, settings: &Settings) -> Result<Self> {
        let start = &flattened(start);
        Self::prepared(start, Ruling::on(start), settings)
    }

    /// As [`Self::for_strategy`], whatever the first move is.
    ///
    /// # Errors
    /// As [`Self::evaluate`] of any position within `start`.
    pub fn for_any_opening(start: &Position, settings: &Settings) -> Result<Self> {
        let start = &flattened(start);
        // Only the square's rule says nothing of the positions that other moves lead to.
        Self::prepared(start, Ruling::on(start).filter(|ruling| ruling.strategy != Strategy::Square), settings)
    }

    /// Solves at once what `ruling` does not cover, so that a refusal never comes in mid-game.
    fn prepared(start: &Position, ruling: Option<Ruling>, settings: &Settings) -> Result<Self> {
        let mut prober = Self::new(Values::Depth, settings)?;
        let has_depths = match ruling {
            Some(ruling) => ruling.plies.is_some_and(|plies| plies <= u32::MAX.into()),
            None => match Method::for_game(start, &prober.run)?.map(|method| prober.keep(&start.abbreviated(), method))
            {
                Some(Err(error)) if error.kind() != ErrorKind::Limit => return Err(error),
                kept => kept.is_some_and(|kept| kept.is_ok()),
            },
        };
        if !has_depths {
            prober.values = Values::Outcome;
        }
        if ruling.is_none() && !is_past_two_rows(start) {
            prober.covering(start, &[])?;
        }
        Ok(prober)
    }

    /// As [`Table::evaluate`]. An infinite position has no depth.
    ///
    /// # Errors
    /// As [every method](Prober#errors) that answers, and [`NotCovered`](ErrorKind::NotCovered) for a Grundy value
    /// that is open, or is above those of the table.
    pub fn evaluate(&mut self, position: &Position) -> Result<Evaluation> {
        let by_rule = self.evaluate_by_rule(position);
        let found = by_rule.unwrap_or_else(|| asking::evaluate(&*self.covering(position, &[])?.answers, position));
        let mut found = [found];
        self.complete(std::slice::from_ref(position), &mut found, |evaluation| evaluation);
        let [found] = found;
        found
    }

    /// As [`Table::evaluate_all`].
    pub fn evaluate_all(&mut self, positions: &[Position]) -> Vec<Result<Evaluation>> {
        let mut found = self.ask_all(positions, Self::evaluate_by_rule, asking::evaluate_all);
        self.complete(positions, &mut found, |evaluation| evaluation);
        found
    }

    /// The evaluation, the winning moves and the best move of each position, in order. It is far faster than asking one by
    /// one, and uses every thread.
    ///
    /// ```
    /// # use chomp_tablebase::{Move, Prober, Settings, Values};
    /// let answers = Prober::new(Values::Outcome, &Settings::new())?.answer_all(&["4x7".parse()?, "2,1".parse()?]);
    /// assert_eq!(answers[0].clone()?.winning_moves, [Move::new(3, 4)]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn answer_all(&mut self, positions: &[Position]) -> Vec<Result<Answer>> {
        let mut answers = self.ask_all(positions, Self::answer_by_rule, asking::answer_all);
        self.complete(positions, &mut answers, |answer| &mut answer.evaluation);
        for (position, answer) in positions.iter().zip(&mut answers) {
            if self.may_solve && is_past_two_rows(position) && answer.is_ok() {
                *answer = self.answer_past_two_rows(position);
            }
        }
        if self.values == Values::Depth {
            add_best_moves(positions, &mut answers, |children| self.evaluate_all(children));
        }
        answers
    }

    /// Answers each position `by_rule`, or else has `ask` put it, with as many others as can go along, to what covers it.
    fn ask_all<T>(
        &mut self,
        positions: &[Position],
        by_rule: impl Fn(&Self, &Position) -> Option<Result<T>>,
        ask: impl Fn(&dyn Answers, &[&Position], &Run) -> Vec<Result<T>>,
    ) -> Vec<Result<T>> {
        let run = &self.run.clone();
        if !self.may_solve {
            return ask(&*self.solved[0].answers, &Vec::from_iter(positions), run);
        }
        let mut results = Vec::from_iter(positions.iter().map(|position| by_rule(self, position)));
        let mut open = Vec::from_iter((0..positions.len()).filter(|&index| results[index].is_none()));
        open.sort_by_cached_key(|&index| Reverse(reach(&positions[index], self.values)));
        let sorted = Vec::from_iter(open.iter().map(|&index| &positions[index]));
        let mut open = &open[..];
        let values = self.values;
        while let Some((first, rest)) = sorted[sorted.len() - open.len()..].split_first() {
            let found = match self.covering(first, rest) {
                Ok(solved) => {
                    let mut together = vec![*first];
                    together.extend(rest.iter().take_while(|next| solved.covers(next, values)));
                    ask(&*solved.answers, &together, run)
                }
                Err(error) => vec![Err(error)],
            };
            let answered = found.len();
            for (&index, result) in open.iter().zip(found) {
                results[index] = Some(result);
            }
            open = &open[answered..];
        }
        results.into_iter().flatten().collect()
    }

    /// The bound on the Grundy values of its table, if that has one.
    pub(super) fn greatest_value(&self) -> Option<u32> {
        self.solved.first().filter(|_| !self.may_solve)?.answers.greatest_value()
    }

    /// As [`Table::winning_moves`].
    ///
    /// # Errors
    /// As [every method](Prober#errors) that answers, and [`NotCovered`](ErrorKind::NotCovered) if it cannot tell that it
    /// has them all. [`Self::answer_all`] gives those that it knows.
    pub fn winning_moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        if let Some(ruling) = self.may_solve.then(|| Ruling::on(&flattened(position))).flatten() {
            return Ok(unflattened(position, ruling.winning_move.into_iter().collect()));
        }
        if !self.may_solve || !is_past_two_rows(position) {
            let ask = |prober: &mut Self| asking::winning_moves(&*prober.covering(position, &[])?.answers, position);
            return self.with_values(self.values_to_play(), ask);
        }
        let answer = self.answer_past_two_rows(position)?;
        if answer.may_have_more_moves {
            let name = position.abbreviated();
            return Err(Error::not_covered(format!(
                "{name} is won by (3,1), and may be by a move in the first row too"
            )));
        }
        Ok(answer.winning_moves)
    }

    /// With depth values, the fastest win or the longest defence. Otherwise, or with no move, `None`.
    ///
    /// # Errors
    /// As [every method](Prober#errors) that answers.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        if self.values != Values::Depth {
            return Ok(None);
        }
        Ok(self.answer_all(std::slice::from_ref(position)).remove(0)?.best_move)
    }

    /// The move to play: the best where depths are known, else a winning move, else one cell.
    ///
    /// # Errors
    /// As [every method](Prober#errors) that answers.
    pub fn choose_move(&mut self, position: &Position) -> Result<Option<Move>> {
        if self.may_solve && is_past_two_rows(position) {
            return Ok(Some(TO_TWO_ROWS));
        }
        match self.best_move(position)? {
            Some(bite) => Ok(Some(bite)),
            None => Ok(self.winning_moves(position)?.first().copied().or_else(|| last_cell(position))),
        }
    }

    /// For each number of plies from 0, how many positions within `shape` last so long.
    ///
    /// # Errors
    /// As [every method](Prober#errors) that answers, and [`NotCovered`](ErrorKind::NotCovered) with no depths of just that shape.
    pub fn layers(&mut self, shape: Shape) -> Result<Vec<u64>> {
        shape.require_depths()?;
        let counted = |prober: &Self| prober.solved.iter().find_map(|solved| solved.answers.layers(shape, &prober.run));
        if let Some(layers) = counted(self) {
            return layers;
        }
        if self.may_solve && self.values != Values::Outcome {
            self.keep(&shape.to_string(), Method::Whole(shape))?;
        }
        counted(self).ok_or_else(|| Error::not_covered(format!("the layers of {shape} need its depth values")))?
    }

    /// The answer of a known strategy, if there is no table and the rule has the values wanted.
    pub(super) fn by_rule(&self, position: &Position) -> Option<Result<Evaluation>> {
        if self.may_solve && is_past_two_rows(position) {
            return Some(Ok(Outcome::N.into()));
        }
        let suffices = |it: &Ruling| self.values != Values::Grundy || it.grundy.is_some() || !position.is_finite();
        let ruling = self.may_solve.then(|| Ruling::on(&flattened(position)))?.filter(suffices)?;
        let wanted = |values, value: Option<u64>| {
            value.filter(|_| self.values == values).map(u32::try_from).transpose().map_err(|_| {
                Error::limit(format!("the {values} value of {} is over the limit of 2^32 - 1", position.abbreviated()))
            })
        };
        Some(wanted(Values::Depth, ruling.plies).and_then(|plies| {
            Ok(Evaluation { plies, grundy: wanted(Values::Grundy, ruling.grundy)?, ..ruling.outcome().into() })
        }))
    }

    /// As [`Self::by_rule`], where no move is wanted. Every infinite position that has no strategy is N, whatever its height.
    fn evaluate_by_rule(&self, position: &Position) -> Option<Result<Evaluation>> {
        let is_won =
            self.may_solve && !position.is_finite() && values_to_solve(position, self.values) == Values::Outcome;
        self.by_rule(position).or_else(|| is_won.then(|| Ok(Outcome::N.into())))
    }

    /// As [`Self::by_rule`], with the strategy's move. [`Self::answer_all`] finds those of three or more infinite rows.
    fn answer_by_rule(&self, position: &Position) -> Option<Result<Answer>> {
        let evaluation = self.by_rule(position)?;
        let winning_move = Ruling::on(&flattened(position)).and_then(|ruling| ruling.winning_move);
        let winning_moves = unflattened(position, Vec::from_iter(winning_move));
        Some(evaluation.map(|evaluation| Answer { winning_moves, ..evaluation.into() }))
    }

    /// A result that covers `position`, which is solved first if there is none. The `later` ones will be asked next.
    fn covering(&mut self, position: &Position, later: &[&Position]) -> Result<&Solved> {
        if let Some(index) = self.solved.iter().rposition(|it| !self.may_solve || it.covers(position, self.values)) {
            return Ok(&self.solved[index]);
        }
        self.run.check_cancelled()?;
        let mut refusals = Vec::new();
        let mut shortfall = None;
        for mut method in Method::choose(&flattened(position), self.values, self.solves, &self.run)? {
            let may_fall_short = method.may_fall_short();
            method.add(later.iter().copied());
            match self.keep(&position.abbreviated(), method) {
                Ok(()) => return Ok(&self.solved[self.solved.len() - 1]),
                Err(refusal) if refusal.kind() != ErrorKind::Limit => return Err(refusal),
                Err(refusal) if may_fall_short => shortfall = Some(refusal).filter(|it| it.known_cause().is_none()),
                Err(refusal) => refusals.push(refusal),
            }
        }
        // The cheapest method's refusal is the easiest to remedy.
        Err(shortfall.into_iter().fold(refusals.swap_remove(0), Error::context))
    }

    /// Solves by `method`, after dropping the oldest results if they would strain the budget.
    fn keep(&mut self, name: &str, method: Method) -> Result<()> {
        let room = self.run.memory() / 8;
        while self.solved.len() >= MOST_KEPT || self.held_bytes() > room {
            self.solved.remove(0);
        }
        let (answers, values) = method.solve(name, self.values, &self.run)?;
        self.solved.push(Solved { answers, values });
        self.solves += 1;
        Ok(())
    }

    /// The memory of the results that it keeps.
    pub(super) fn held_bytes(&self) -> u64 {
        self.solved.iter().map(|solved| solved.answers.bytes()).sum()
    }
}

/// The last move that eats a single cell.
fn last_cell(position: &Position) -> Option<Move> {
    if position.is_box() { position.moves().last() } else { corners(position).last() }
}
