//! Checks of a table: every byte by its checksum, then its answers by the rules alone.

mod boxes;
mod estimate;
mod full;
mod sample;
mod tails;
mod tally;
mod three_rows;
mod values;

use std::fmt::Display;

use self::full::FullCheck;
use crate::{
    position::{Outcome, Position},
    query::{Contents, Table},
    run::{Error, Result, Run},
    sweep::in_one_layer,
    table::{Container, RankedTable, Values},
};

/// A smaller file is checked before a notice could be read.
const ANNOUNCED_BYTES: u64 = 16 << 20;

/// What [`verify`] checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The blocks that passed their checksums, which is all of them.
    pub blocks: u64,
    /// The positions that were checked by the rules.
    pub positions: u64,
}

/// How much [`verify`] checks by the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// A random sample of positions.
    Sample,
    /// Every position.
    Full,
}

/// Checks a table's structure, checksums, counts and digests, and then its answers by the rules.
///
/// It runs with the settings that the table was opened with.
///
/// # Errors
/// [`Damaged`](crate::ErrorKind::Damaged) if a check fails, [`Limit`](crate::ErrorKind::Limit) if the budget is too
/// small, and [`Interrupted`](crate::ErrorKind::Interrupted) if the observer cancels.
///
/// ```
/// use chomp_tablebase::{Check, Generator, verify};
///
/// let table = Generator::new("4x7".parse()?).solve()?;
/// assert_eq!(verify(&table, Check::Full)?.positions, 329);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
pub fn verify(table: &Table, check: Check) -> Result<Verified> {
    let (run, container, is_full) = (table.run(), table.container(), check == Check::Full);
    let job = &format!("checking {} in full", container.spec().shape());
    match table.contents() {
        // Its time grows with the square of its rows, so its size is no guide.
        Contents::ThreeRows(_) if is_full => {
            check.estimate(table).iter().filter(|it| it.fits()).for_each(|estimate| run.announce(job, estimate));
        }
        Contents::Tails(_) if is_full => run.announce_if_long(job, check.estimate(table)),
        _ if is_full && container.file_bytes() >= ANNOUNCED_BYTES => run.announce_if_long(job, check.estimate(table)),
        _ => {}
    }
    let positions = match table.contents() {
        Contents::ThreeRows(rows) => {
            check_checksums(container, run)?;
            three_rows::check(rows, is_full, run)?
        }
        Contents::Box(table) => {
            check_checksums(container, run)?;
            tally::check(table.ranked(), run)?;
            boxes::check(table, is_full, run)?
        }
        Contents::Tails(table) => {
            check_checksums(container, run)?;
            tails::check(table.stored(), is_full, run)?
        }
        Contents::Ranked(ranked) if is_full && table.values() == Values::Outcome => {
            // Fitted first, so that a refusal does not wait for the checksums.
            let full = FullCheck::new(ranked, run)?;
            check_checksums(container, run)?;
            full.check(ranked, run)?;
            ranked.ranker().positions() - 1
        }
        Contents::Ranked(ranked) => {
            check_checksums(container, run)?;
            tally::check(ranked, run)?;
            match table.values() {
                Values::Outcome => sample::check(table, ranked)?,
                _ => values::check(ranked, is_full, run)?,
            }
        }
    };
    Ok(Verified { blocks: container.blocks() as u64, positions })
}

/// The header and the index were checked on opening, and with the blocks they tile the file.
fn check_checksums(container: &Container, run: &Run) -> Result<()> {
    stage(run, "checking checksums", container.blocks(), |block| container.check(block).map(|()| 0)).map(drop)
}

/// Does `steps` on every thread, as one stage of progress, and adds up what they give, modulo 2^64.
fn stage(run: &Run, name: &str, steps: usize, step: impl Fn(usize) -> Result<u64> + Sync) -> Result<u64> {
    uneven_stage(run, name, steps, |_| 1, step)
}

/// The same, for steps that each have their own `weight` in the progress.
fn uneven_stage(
    run: &Run,
    name: &str,
    steps: usize,
    weight: impl Fn(usize) -> u64 + Sync,
    step: impl Fn(usize) -> Result<u64> + Sync,
) -> Result<u64> {
    let take_step = |index, (): &mut ()| step(index).inspect(|_| run.observer().advance(weight(index)));
    run.observer().begin(name, (0..steps).map(&weight).sum());
    Ok(in_one_layer(run, run.threads(), steps, || Ok(()), take_step)?.into_iter().fold(0, u64::wrapping_add))
}

fn position_at(table: &RankedTable, rank: u64) -> Result<Position> {
    let mut rows = vec![0; table.ranker().rows()];
    table.ranker().unrank(rank, &mut rows);
    Position::new(rows)
}

/// The error for a position whose `stored` outcome does not follow from those of its moves.
fn breaks_the_rules<R>(table: &RankedTable<R>, position: impl Display, stored: Outcome) -> Error {
    let moves = if stored == Outcome::P { "one of its moves" } else { "none of its moves" };
    table.container().damaged(format_args!("it holds {position} as {stored}, but {moves} leads to a P-position"))
}
