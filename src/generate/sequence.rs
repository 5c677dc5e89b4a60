use std::{
    ops::Range,
    str::FromStr,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{Generator, Source, three_rows::for_each_row};
use crate::{
    position::{
        Board, Position,
        three_rows::{Ending, last_row},
    },
    run::{Error, Result, Run},
    solve::three_rows::{Cell, Watch, memory_bytes},
    table::Values,
};

/// A sequence of the OEIS that three-row Chomp defines. It parses from its number.
///
/// ```
/// # use chomp_tablebase::{Sequence, Settings, Source};
/// let (source, mut terms) = (Source::open("3x4", &Settings::new())?, Vec::new());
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
}

impl FromStr for Sequence {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::A029899, Self::A029900, Self::A029901, Self::A029902, Self::A069001];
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
    /// As [`Source::for_each_row`]. For A069001, a table must have Grundy values.
    pub fn for_each_term(self, source: &Source, mut visit: impl FnMut(u64, u64) -> Result<()> + Send) -> Result<()> {
        let mut indices = u64::from(self == Self::A069001)..;
        let mut term = |value| visit(indices.next().unwrap_or(u64::MAX), value);
        let end = |ending: &Ending| matches!(ending, Ending::Ends { .. }).then(|| ending.column());
        match self {
            Self::A029899 => count_p_positions(source.board(), &source.run, &mut term),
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
            Self::A069001 => grundy_values(source, &mut term),
        }
    }
}

struct Counter(Vec<AtomicU32>);

impl Watch for Counter {
    fn next_row(&self, _columns: Range<u32>, _from: u32) -> u32 {
        u32::MAX
    }

    fn wants(&self, _cell: Cell) -> bool {
        false
    }

    fn counts(&self) -> &[AtomicU32] {
        &self.0
    }
}

/// No table holds these counts, so the board is swept again.
fn count_p_positions(board: Board, run: &Run, term: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
    let last_row = last_row(board)?;
    // The horizon is at most the next first value.
    let values = 2 * last_row + 4;
    run.require_memory(board, memory_bytes(last_row, 1) + 4 * u64::from(values))?;
    let counter = Counter((0..values).map(|_| AtomicU32::new(0)).collect());
    let (horizon, mut total) = (for_each_row(board, Some(&counter), run, &mut |_| Ok(()))?, 0);
    counter.0.iter().take(horizon as usize).try_for_each(|count| {
        total += u64::from(count.load(Relaxed));
        term(total)
    })
}

fn grundy_values(source: &Source, term: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
    let board = source.board().wide();
    let length = if board.rows() >= 3 { board.cols() } else { board.rows() };
    if board.cols() < 3 || board.rows() < 3 && board.cols() > 3 {
        return Err(Error::input(format!("A069001 needs a source with three rows, not {}", source.board())));
    }
    let table = match source.stored() {
        Some(_) => source.table(Values::Grundy),
        None => Generator::new(Board::new(3, length)?).values(Values::Grundy).solve_in(&source.run),
    }?;
    (1..=length)
        .try_for_each(|n| table.evaluate(&Position::new([n; 3])?)?.grundy.map_or(Ok(()), |value| term(value.into())))
}
