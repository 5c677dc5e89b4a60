//! Single positions of boxes, and their proofs.

use super::prober::MOST_KEPT;
use crate::{
    generate::Generator,
    position::{
        Outcome,
        boxes::{BoxPosition, BoxRanker, Cell, Sides},
    },
    query::{
        Evaluation,
        boxes::BoxTable,
        strategy::{Analysis, Layer, Node, Proof},
    },
    run::{Error, ErrorKind, Result, Run, Settings},
    solve::boxes::BoxValues,
    table::Values,
};

/// Up to so many positions times cells, depths take a second or two.
const QUICK_MOVES: u64 = 600_000_000;
/// A position counts once more towards the limits of a proof for every so many columns.
const COLUMNS_A_WEIGHT: usize = 50;

/// Answers for single positions of boxes: from one table, or with none, by solving the least box that holds each.
///
/// Depth and Grundy values are solved in memory, at 4 bytes a position of that box. Both come from one sweep, so a prober of
/// either gives both.
///
/// # Errors
/// With a table, its methods fail as [the table's](crate::Table#errors) do. With none, a box that is too large is over a
/// [`Limit`](ErrorKind::Limit).
///
/// ```
/// use chomp_tablebase::{Settings, Values, boxes::{BoxProber, Cell}};
///
/// let (mut prober, position) = (BoxProber::new(Values::Depth, &Settings::new())?, "2x2x2".parse()?);
/// assert_eq!(prober.evaluate(&position)?.plies, Some(5));
/// assert_eq!(prober.evaluate_all(&[position.clone()]).len(), 1);
/// assert_eq!(prober.winning_moves(&position)?, [Cell::new(&[2, 2, 2])?]);
/// assert_eq!(prober.best_move(&position)?, prober.choose_move(&position)?);
/// assert_eq!(prober.layers("2x2x2".parse()?)?.iter().sum::<u64>(), 19);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
pub struct BoxProber {
    values: Values,
    /// Oldest first.
    solved: Vec<Solved>,
    /// False if the one table must answer everything.
    may_solve: bool,
    run: Run,
}

enum Solved {
    Table(BoxTable),
    Values(Box<BoxValues>),
}

impl Solved {
    fn ranker(&self) -> &BoxRanker {
        match self {
            Self::Table(table) => table.ranked().ranker(),
            Self::Values(values) => &values.ranker,
        }
    }

    fn memory(&self) -> u64 {
        self.ranker().bytes()
            + match self {
                Self::Table(table) => table.ranked().container().file_bytes().min(super::solved::TABLE_MEMORY),
                Self::Values(values) => values.bytes(),
            }
    }
}

impl BoxProber {
    /// Solves what it is asked for these `values`, and keeps what may serve again.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn new(values: Values, settings: &Settings) -> Result<Self> {
        Ok(Self { values, solved: Vec::new(), may_solve: true, run: Run::new(settings)? })
    }

    /// Answers from `table` alone.
    pub fn with_table(table: BoxTable) -> Self {
        Self { values: Values::Outcome, run: table.run().clone(), may_solve: false, solved: vec![Solved::Table(table)] }
    }

    /// Solves now all that `start` leads to, with depths if they take seconds at most.
    ///
    /// # Errors
    /// As [`Self::evaluate`] of `start`.
    pub fn for_strategy(start: &BoxPosition, settings: &Settings) -> Result<Self> {
        let (mut prober, bounds) = (Self::new(Values::Depth, settings)?, start.bounds());
        let positions = BoxRanker::within(bounds, || prober.run.memory())?.positions();
        let is_quick = positions.saturating_mul(bounds.cells()) <= QUICK_MOVES;
        match is_quick.then(|| prober.covering(bounds).map(drop)) {
            Some(Err(error)) if error.kind() != ErrorKind::Limit => return Err(error),
            Some(Ok(())) => {}
            _ => prober.values = Values::Outcome,
        }
        prober.covering(bounds)?;
        Ok(prober)
    }

    /// Who wins `position`, with its depth and Grundy value where the prober has them.
    ///
    /// # Errors
    /// As [every method](BoxProber#errors) that answers.
    pub fn evaluate(&mut self, position: &BoxPosition) -> Result<Evaluation> {
        match self.covering(position.bounds())? {
            Solved::Table(table) => table.outcome(position).map(Evaluation::from),
            Solved::Values(values) => {
                let solution = values.solution(values.ranker.rank_turned(position));
                let (plies, grundy) = (Some(solution.plies as u32), Some(solution.grundy as u32));
                Ok(Evaluation { outcome: Outcome::from_is_p(solution.is_p()), plies, grundy })
            }
        }
    }

    /// As [`BoxTable::evaluate_all`].
    pub fn evaluate_all(&mut self, positions: &[BoxPosition]) -> Vec<Result<Evaluation>> {
        // Large positions go first, since what solves them often covers those that follow.
        let mut open: Vec<_> = positions.iter().map(BoxPosition::bounds).zip(0..).collect();
        open.sort_by_key(|&(bounds, _)| std::cmp::Reverse((bounds.cells(), bounds.rising())));
        let (mut open, mut answers, may_solve) = (&open[..], Vec::with_capacity(positions.len()), self.may_solve);
        while let Some(&(bounds, first)) = open.first() {
            let found = match self.covering(bounds) {
                Ok(Solved::Table(table)) => {
                    let covered = open.iter().take_while(|(bounds, _)| !may_solve || table.sides().holds(*bounds));
                    table.evaluate_each(covered.map(|&(_, index)| &positions[index]))
                }
                Ok(Solved::Values(_)) => vec![self.evaluate(&positions[first])],
                Err(error) => vec![Err(error); open.iter().take_while(|other| other.0 == bounds).count()],
            };
            let answered;
            (answered, open) = open.split_at(found.len());
            answers.extend(answered.iter().map(|&(_, index)| index).zip(found));
        }
        answers.sort_unstable_by_key(|&(index, _)| index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    /// As [`BoxTable::winning_moves`].
    ///
    /// # Errors
    /// As [every method](BoxProber#errors) that answers.
    pub fn winning_moves(&mut self, position: &BoxPosition) -> Result<Vec<Cell>> {
        match self.covering(position.bounds())? {
            Solved::Table(table) => table.winning_moves(position),
            Solved::Values(values) => values.ranker.moves_to(position, |rank| Ok(values.solution(rank).is_p())),
        }
    }

    /// Where depths are known, the first of the fastest wins or of the longest defences. Otherwise, or with no move, `None`.
    ///
    /// # Errors
    /// As [every method](BoxProber#errors) that answers.
    pub fn best_move(&mut self, position: &BoxPosition) -> Result<Option<Cell>> {
        let Solved::Values(values) = self.covering(position.bounds())? else { return Ok(None) };
        let plies = values.solution(values.ranker.rank_turned(position)).plies;
        Ok(values.ranker.moves_to(position, |rank| Ok(values.solution(rank).plies + 1 == plies))?.first().copied())
    }

    /// The move to play: the best where depths are known, else a winning move, else one cell.
    ///
    /// # Errors
    /// As [every method](BoxProber#errors) that answers.
    pub fn choose_move(&mut self, position: &BoxPosition) -> Result<Option<Cell>> {
        match self.best_move(position)? {
            Some(bite) => Ok(Some(bite)),
            None => Ok(self.winning_moves(position)?.first().copied().or_else(|| position.moves().last())),
        }
    }

    /// For each number of plies from 0, how many positions within the box of these `sides` last so long.
    ///
    /// # Errors
    /// As [every method](BoxProber#errors) that answers, and [`NotCovered`](ErrorKind::NotCovered) with outcomes alone.
    pub fn layers(&mut self, sides: Sides) -> Result<Vec<u64>> {
        if self.values == Values::Outcome {
            return Err(Error::not_covered("layers need depth values, and this prober has outcomes alone"));
        }
        let own = self.solved.iter().position(|solved| solved.ranker().base().sides() == sides.rising());
        let own = own.map_or_else(|| self.keep(sides), Ok)?;
        let (Solved::Values(values), mut counts) = (&self.solved[own], Vec::new()) else {
            unreachable!("it solves for values")
        };
        for plies in (1..values.ranker.positions()).map(|rank| values.solution(rank).plies as usize) {
            counts.resize(counts.len().max(plies + 1), 0);
            counts[plies] += 1;
        }
        Ok(counts)
    }

    /// The strategy from `root`, to at most `depth` plies: the fastest, where depths are known.
    ///
    /// # Errors
    /// As [`Self::evaluate`], and [`Limit`](ErrorKind::Limit) if a [`Proof`] cannot hold it.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, boxes::BoxProber};
    /// let root = "2x2x2".parse()?;
    /// let proof = BoxProber::for_strategy(&root, &Settings::new())?.proof(&root, 1)?;
    /// assert_eq!(proof.nodes()[1].position.to_string(), "[[2,2],[2,1]]");
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn proof(&mut self, root: &BoxPosition, depth: usize) -> Result<Proof<BoxPosition, Cell>> {
        self.prove(root, depth, &self.run.clone())
    }

    /// A result that covers the box of these `bounds`, which is solved first if there is none.
    fn covering(&mut self, bounds: Sides) -> Result<&Solved> {
        let found = self.solved.iter().rposition(|it| !self.may_solve || it.ranker().base().sides().holds(bounds));
        found.map_or_else(|| self.keep(bounds), Ok).map(|index| &self.solved[index])
    }

    /// Solves a box, after dropping the oldest results if they would strain the budget. Returns where it is kept.
    fn keep(&mut self, sides: Sides) -> Result<usize> {
        self.run.check_cancelled()?;
        while self.solved.len() >= MOST_KEPT
            || self.solved.iter().map(Solved::memory).sum::<u64>() > self.run.memory() / 8
        {
            self.solved.remove(0);
        }
        self.solved.push(match self.values {
            Values::Outcome => Solved::Table(Generator::for_box(sides).solve_in(&self.run)?.boxes()?.clone()),
            _ => Solved::Values(BoxValues::new(sides, &self.run)?.into()),
        });
        Ok(self.solved.len() - 1)
    }
}

impl Analysis<BoxPosition, Cell> for BoxProber {
    fn nodes(&mut self, positions: &[BoxPosition], depth: usize) -> Result<Vec<Node<BoxPosition, Cell>>> {
        let nodes = positions.iter().cloned().zip(self.evaluate_all(positions)).map(|(position, found)| {
            let Evaluation { outcome, plies, .. } = found?;
            Ok(Node {
                position,
                outcome,
                layer: plies.map(|plies| Layer(plies.into())),
                strategy: None,
                depth,
                moves: None,
            })
        });
        nodes.collect()
    }

    fn winning_move(&mut self, position: &BoxPosition) -> Result<Option<(Cell, BoxPosition)>> {
        self.choose_move(position)?.map(|bite| Ok((bite, position.after(bite)?))).transpose()
    }

    fn moves(&self, position: &BoxPosition) -> impl Iterator<Item = (Cell, BoxPosition)> {
        position.moves().map_while(|bite| Some((bite, position.after(bite).ok()?)))
    }

    fn weight(&self, position: &BoxPosition) -> usize {
        1 + position.heights().len() / COLUMNS_A_WEIGHT
    }
}
