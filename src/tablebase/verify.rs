//! Checks of a table: every byte by its checksum, then its answers by the rules alone.

use super::table::Table;
use crate::{
    kinds::{
        common::{Check, Kind, checks::check_checksums},
        with_kind,
    },
    run::{Estimate, Result, pace::seconds_for},
};

/// A smaller table of ranks is checked before a notice could be read.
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
    let run = table.run();
    let container = table.container();
    let spec = container.spec();
    // The time for a table of periods grows far faster than its file.
    if check == Check::Full && (!spec.is_ranked() || container.file_bytes() >= ANNOUNCED_BYTES) {
        // Estimated first, so that a refusal does not wait for the checksums.
        let estimate = check.estimate(table);
        if let Ok(Estimate { refusal: Some(refusal), .. }) = estimate {
            return Err(refusal);
        }
        let job = format_args!("checking {} in full", spec.shape);
        match estimate {
            Ok(estimate) if !spec.is_ranked() => run.announce(job, &estimate),
            _ => run.announce_if_long(job, estimate),
        }
    }
    check_checksums(container, run)?;
    let positions = with_kind!(spec, K => K::check(own_kind::<K>(table), check, run))?;
    Ok(Verified { blocks: container.blocks() as u64, positions })
}

fn own_kind<K: Kind>(table: &Table) -> &K::Table {
    table.as_kind().expect("a table is opened as the kind of its spec")
}

impl Check {
    /// What [`verify`] would take for this check of `table`, with the table's settings.
    ///
    /// # Errors
    /// It times a small part of the check, and may find the table [`Damaged`](crate::ErrorKind::Damaged) there.
    ///
    /// ```
    /// use chomp_tablebase::{Check, Generator};
    ///
    /// let table = Generator::new("4x7".parse()?).solve()?;
    /// assert!(Check::Full.estimate(&table)?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate(self, table: &Table) -> Result<Estimate> {
        let run = table.run();
        let container = table.container();
        let mut reading = table.estimate_reading()?;
        reading.seconds += seconds_for(container.blocks(), |block| container.check(block))?;
        reading.seconds /= run.at_once(container.blocks());
        Ok(reading.then(with_kind!(container.spec(), K => K::estimate_check(own_kind::<K>(table), self, run))?))
    }
}
