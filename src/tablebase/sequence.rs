use std::{ops::RangeInclusive, str::FromStr};

use super::{counts::Count, source::Source};
use crate::{
    file::Values,
    kinds::common::{
        Filter,
        periods::{Ending, Row},
    },
    run::{Error, Estimate, Result},
    shape::{Outcome, Position, Shape},
};

/// A sequence of the OEIS that Chomp defines. It parses from its number.
///
/// ```
/// # use chomp_tablebase::{Sequence, Settings, Source};
/// let source = Source::open("3x4", &Settings::new())?;
/// let mut terms = Vec::new();
/// "A069001".parse::<Sequence>()?.for_each_term(&source, |n, value| Ok(terms.push((n, value))))?;
/// assert_eq!(terms, [(1, 2), (2, 4), (3, 5), (4, 9)]);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sequence {
    /// How many P-positions have p ≤ n.
    A029899,
    /// f(q, q).
    A029900,
    /// The p of the P-positions (p, p, r), sorted.
    A029901,
    /// Their r, sorted.
    A029902,
    /// The Grundy value of 3×n.
    A069001,
    /// For each third row r of period 1, its offset: (k + q + offset, k + q, r) is P for all k ≥ 0.
    A029903,
    /// The least such q.
    A029904,
    /// That r.
    A029905,
    /// The third rows with a period above 1.
    A147983,
    /// The Grundy value of n×n.
    A225366,
    /// Five rows: the p of the P-positions (p, r, r, r, r).
    A152001,
    /// Four rows: the p of the P-positions (p, p, r, r).
    A152004,
    /// Their r, sorted by p.
    A389258,
    /// The fourth row of each P-position of four rows, in lexicographic order.
    A395126,
    /// By cells: how many positions of n cells are P.
    A112470,
    /// How many are N. The entry counts the empty board as one.
    A112471,
    /// How many have one winning move.
    A112472,
    /// How many have more.
    A112473,
    /// How many have the Grundy value k, for each k below n, by rows.
    A401278,
    /// How many have the value 1.
    A284687,
    /// How many have the value 2.
    A284688,
    /// How many have the value 3.
    A284689,
    /// How many have the value 4.
    A284690,
    /// How many have the value 5.
    A284692,
    /// How many have the value 6.
    A284693,
    /// How many have the value 7.
    A284780,
    /// How many have the value 8.
    A284781,
    /// How many have the value 9.
    A284782,
    /// How many have the value 10.
    A284784,
}

/// What a sequence counts among the positions of each number of cells.
#[derive(Clone, Copy)]
enum Counted {
    Outcome(Outcome),
    /// Those with 1 winning move, or with 2 and more.
    WinningMoves(usize),
    EachValue,
    Value(usize),
}

/// The sequences of the Grundy values from 1 up.
const VALUE_SEQUENCES: [Sequence; 10] = {
    use Sequence::*;
    [A284687, A284688, A284689, A284690, A284692, A284693, A284780, A284781, A284782, A284784]
};

impl FromStr for Sequence {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        use Sequence::*;
        let all = [
            A029899, A029900, A029901, A029902, A029903, A029904, A029905, A069001, A147983, A152001, A152004, A225366,
            A389258, A395126, A112470, A112471, A112472, A112473, A401278,
        ];
        let all = [&all[..], &VALUE_SEQUENCES].concat();
        all.iter().copied().find(|known| format!("{known:?}").eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = Vec::from_iter(all.iter().map(|known| format!("{known:?}"))).join(", ");
            Error::input(format!("`{name}` is not a sequence that chomp knows; it has {names}"))
        })
    }
}

impl Sequence {
    /// Visits the index and the value of each term that `source` settles.
    ///
    /// # Errors
    /// As [`Source::for_each_row`] for a sequence of three rows, and as [any method](Source#errors) of a source for the
    /// others. For those of Grundy values, a table must have them. Those by cells need a source that is by cells.
    pub fn for_each_term(self, source: &Source, mut visit: impl FnMut(u64, u64) -> Result<()> + Send) -> Result<()> {
        let mut indices = self.first_index()..;
        let mut term = |value| visit(indices.next().unwrap_or(u64::MAX), value);
        let end = |ending: &Ending| matches!(ending, Ending::Ends { .. }).then(|| ending.column());
        match self {
            Self::A029899 => source.count_by_first_row(&mut term),
            Self::A029900 => source.for_each_row(|row| term(row.first)).map(drop),
            Self::A029901 => {
                let mut ends = Vec::new();
                let horizon = source.for_each_row(|row| {
                    ends.extend(end(&row.ending));
                    Ok(())
                })?;
                ends.sort_unstable();
                ends.into_iter().take_while(|&p| p < horizon).try_for_each(term)
            }
            Self::A029902 => source.for_each_row(|row| end(&row.ending).map_or(Ok(()), |_| term(row.r))).map(drop),
            Self::A029903 => of_periods(source, 1..=1, |row| term(row.ending.offsets()[0])),
            Self::A029904 => of_periods(source, 1..=1, |row| term(row.ending.column())),
            Self::A029905 => of_periods(source, 1..=1, |row| term(row.r)),
            Self::A147983 => of_periods(source, 2..=usize::MAX, |row| term(row.r)),
            Self::A069001 if source.stored().is_none() => {
                source.three_row_values(self.board(source)?.cols(), |value| term(value.into()))
            }
            Self::A069001 => grundy_values(source, self.board(source)?, |n| Shape::board(3, n), &mut term),
            Self::A225366 => grundy_values(source, self.board(source)?, |n| Shape::board(n, n), &mut term),
            Self::A152001 => openings_in_row(source, self.board(source)?, 2, |p, _| term(p)),
            Self::A152004 => openings_in_row(source, self.board(source)?, 3, |p, _| term(p)),
            Self::A389258 => openings_in_row(source, self.board(source)?, 3, |_, r| term(r)),
            Self::A395126 => fourth_rows(source, self.board(source)?, &mut term),
            _ => self.counted(source)?.for_each_term(source, &mut term),
        }
    }

    /// What [`Self::for_each_term`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate(self, source: &Source) -> Result<Estimate> {
        let narrowed = || self.board(source).map(|board| source.narrowed(board));
        match self {
            Self::A029899 => source.estimate_row_sweep(),
            Self::A069001 if source.stored().is_none() => source.estimate_three_row_values(self.board(source)?.cols()),
            Self::A069001 | Self::A225366 => narrowed()?.estimate_table(Values::Grundy),
            Self::A152001 | Self::A152004 | Self::A389258 => narrowed()?.estimate_openings(),
            Self::A395126 => narrowed()?.estimate_table(Values::Outcome),
            _ if self.counting().is_some() => self.counted(source)?.estimate(source),
            _ => source.estimate_rows(),
        }
    }

    /// Roughly how many terms `source` settles.
    pub fn expected_terms(self, source: &Source) -> f64 {
        /// The P-positions within 4×n are about n³ over this, for n from 100 to 4000.
        const FOUR_ROWS: f64 = 28.0;
        let length = source.shape().face().cols() as f64;
        match self {
            Self::A395126 => length.powi(3) / FOUR_ROWS,
            Self::A401278 => length * length / 2.0,
            _ => length,
        }
    }

    fn first_index(self) -> u64 {
        use Sequence::*;
        u64::from(!matches!(
            self,
            A029899 | A029900 | A029901 | A029902 | A029903 | A029904 | A029905 | A112470 | A112471
        ))
    }

    fn counting(self) -> Option<Counted> {
        Some(match self {
            Self::A112470 => Counted::Outcome(Outcome::P),
            Self::A112471 => Counted::Outcome(Outcome::N),
            Self::A112472 => Counted::WinningMoves(1),
            Self::A112473 => Counted::WinningMoves(2),
            Self::A401278 => Counted::EachValue,
            _ => Counted::Value(1 + VALUE_SEQUENCES.iter().position(|&other| other == self)?),
        })
    }

    /// What a sequence by cells counts, if `source` is by cells too.
    fn counted(self, source: &Source) -> Result<Counted> {
        let shape = source.shape();
        let refusal = || Error::input(format!("{self:?} needs a source by cells, like 60cells, not {shape}"));
        shape.most_cells().and(self.counting()).ok_or_else(refusal)
    }

    /// The largest board within `source` that its terms come from.
    fn board(self, source: &Source) -> Result<Shape> {
        let whole = source.board()?.rising();
        let rows = match self {
            Self::A225366 => return Shape::board(whole.rows(), whole.rows()),
            Self::A152001 => 5,
            Self::A152004 | Self::A389258 | Self::A395126 => 4,
            _ if whole.cols() == 3 => return Shape::board(3, whole.rows()),
            _ => 3,
        };
        if whole.rows() < rows {
            let count = ["three", "four", "five"][rows as usize - 3];
            let shape = source.shape();
            return Err(Error::input(format!(
                "{self:?} needs a source with {count} rows and as many columns, not {shape}"
            )));
        }
        Shape::board(rows, whole.cols())
    }
}

impl Counted {
    fn for_each_term(self, source: &Source, term: &mut (dyn FnMut(u64) -> Result<()> + Send)) -> Result<()> {
        let of_value = |count: &Count, value: usize| count.grundy.get(value).copied().unwrap_or(0);
        match self {
            Self::Outcome(outcome) => source.for_each_count(Values::Outcome, |count| {
                // Whoever is to move on the empty board has won, since the other has eaten the poison.
                if count.cells == 1 {
                    term(u64::from(outcome == Outcome::N))?;
                }
                term(if outcome == Outcome::P { count.p_positions } else { count.positions - count.p_positions })
            }),
            // No table holds these, and solving takes less than looking up every move.
            Self::WinningMoves(moves) => {
                source.solve_histograms(Values::Outcome, &mut |histogram| term(histogram[moves]))
            }
            Self::EachValue => source.for_each_count(Values::Grundy, |count| {
                (0..count.cells as usize).try_for_each(|value| term(of_value(count, value)))
            }),
            Self::Value(value) => source.for_each_count(Values::Grundy, |count| term(of_value(count, value))),
        }
    }

    fn estimate(self, source: &Source) -> Result<Estimate> {
        match self {
            Self::Outcome(_) => source.estimate_counts(Values::Outcome),
            Self::WinningMoves(_) => source.estimate_histograms(Values::Outcome),
            Self::EachValue | Self::Value(_) => source.estimate_counts(Values::Grundy),
        }
    }
}

fn of_periods(
    source: &Source,
    periods: RangeInclusive<usize>,
    mut visit: impl FnMut(&Row) -> Result<()> + Send,
) -> Result<()> {
    source.for_each_row(|row| if periods.contains(&row.ending.offsets().len()) { visit(row) } else { Ok(()) }).map(drop)
}

/// Those of each board `of_length` 1 and up, to `last`, which holds them all.
fn grundy_values(
    source: &Source,
    last: Shape,
    of_length: fn(u64) -> Result<Shape>,
    term: &mut dyn FnMut(u64) -> Result<()>,
) -> Result<()> {
    let table = source.narrowed(last).table(Values::Grundy)?;
    for length in 1..=last.cols() {
        // A table of tails settles the terms only as far as its greatest value.
        let Some(value) = table.evaluate(&Position::full(of_length(length)?)?)?.grundy else { break };
        term(value.into())?;
    }
    Ok(())
}

/// Visits p and r for each winning opening in this `row` of a board as tall as `board` and p wide, as p rises. The opening
/// leaves r cells in that row and in those below it.
fn openings_in_row(
    source: &Source,
    board: Shape,
    row: u64,
    mut visit: impl FnMut(u64, u64) -> Result<()> + Send,
) -> Result<()> {
    let source = source.narrowed(board);
    let is_turned = source.shape().cols() < board.cols();
    source.for_each_opening(|within, moves| {
        let within = if is_turned { within.transposed() } else { within };
        if within.rows() != board.rows() || within.cols() > board.cols() {
            return Ok(());
        }
        let moves = moves.iter().map(|&bite| if is_turned { bite.transposed() } else { bite });
        moves.filter(|bite| bite.row == row).try_for_each(|bite| visit(within.cols(), bite.col - 1))
    })
}

/// Those of the P-positions within `board`, which has four rows.
fn fourth_rows(source: &Source, board: Shape, term: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
    for batch in source.narrowed(board).table(Values::Outcome)?.positions(board, Filter::P)? {
        for &[.., fourth] in batch?.lengths().as_chunks::<4>().0 {
            term(fourth)?;
        }
    }
    Ok(())
}
