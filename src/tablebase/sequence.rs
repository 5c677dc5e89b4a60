use std::{ops::RangeInclusive, str::FromStr};

use super::{generator::Generator, source::Source};
use crate::{
    file::Values,
    kinds::common::periods::{Ending, Row},
    run::{Error, Result},
    shape::{Position, Shape},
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
}

impl FromStr for Sequence {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        use Sequence::*;
        let all = [A029899, A029900, A029901, A029902, A029903, A029904, A029905, A069001, A147983, A225366];
        all.into_iter().find(|known| format!("{known:?}").eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = all.map(|known| format!("{known:?}")).join(", ");
            Error::input(format!("`{name}` is not a sequence that chomp knows; it has {names}"))
        })
    }
}

impl Sequence {
    /// Visits the index and the value of each term that `source` settles.
    ///
    /// # Errors
    /// As [`Source::for_each_row`]. For A069001 and A225366, a table must have Grundy values.
    pub fn for_each_term(self, source: &Source, mut visit: impl FnMut(u64, u64) -> Result<()> + Send) -> Result<()> {
        let mut indices = u64::from(matches!(self, Self::A069001 | Self::A147983 | Self::A225366))..;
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
            Self::A069001 => {
                grundy_values(source, three_row_length(source.board()?)?, |n| Shape::board(3, n), &mut term)
            }
            Self::A225366 => grundy_values(source, source.board()?.rising().rows(), |n| Shape::board(n, n), &mut term),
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

/// The greatest n for which `whole` holds 3×n.
fn three_row_length(whole: Shape) -> Result<u64> {
    let board = whole.rising();
    if board.cols() < 3 || board.rows() < 3 && board.cols() > 3 {
        return Err(Error::input(format!("A069001 needs a source with three rows, not {whole}")));
    }
    Ok(if board.rows() >= 3 { board.cols() } else { board.rows() })
}

/// Those of the boards from the first to the `last`, each of which holds all before it.
fn grundy_values(
    source: &Source,
    last: u64,
    board: fn(u64) -> Result<Shape>,
    term: &mut dyn FnMut(u64) -> Result<()>,
) -> Result<()> {
    let table = match source.stored() {
        Some(_) => source.table(Values::Grundy),
        None => Generator::new(board(last)?).values(Values::Grundy).solve_in(&source.run),
    }?;
    (1..=last).try_for_each(|n| {
        table.evaluate(&Position::full(board(n)?)?)?.grundy.map_or(Ok(()), |value| term(value.into()))
    })
}
