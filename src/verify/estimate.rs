use super::{Check, FullCheck, boxes, sample, tails, three_rows, values};
use crate::{
    query::{Contents, Table},
    run::{Estimate, Result, Run, pace::seconds_for},
    table::{RankedTable, Values},
};

impl Check {
    /// What [`verify`](crate::verify) would take for this check of `table`, with the table's settings.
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
        let (run, container, is_full) = (table.run(), table.container(), self == Self::Full);
        let (at_once, mut reading) = (run.at_once(container.blocks()), table.estimate_reading()?);
        reading.seconds += seconds_for(container.blocks(), |block| container.check(block))?;
        reading.seconds /= at_once;
        let by_the_rules = match (table.contents(), table.values()) {
            (Contents::ThreeRows(rows), _) => three_rows::estimate(rows, is_full, run)?,
            (Contents::Box(table), _) => boxes::estimate(table, is_full, run)?,
            (Contents::Tails(table), _) => tails::estimate(table.stored(), is_full, run)?,
            (Contents::Ranked(ranked), Values::Outcome) if is_full => of_full_board(ranked, run)?,
            (Contents::Ranked(ranked), Values::Outcome) => sample::estimate(table, ranked)?,
            (Contents::Ranked(ranked), _) => reading.clone().then(values::estimate(ranked, is_full, run)?),
        };
        Ok(reading.then(by_the_rules))
    }
}

pub(super) fn of_full_board(ranked: &RankedTable, run: &Run) -> Result<Estimate> {
    match FullCheck::new(ranked, run) {
        Ok(full) => full.estimate(ranked, run),
        Err(refusal) => {
            let run = run.with_memory(FullCheck::least_budget(ranked, run));
            Ok(FullCheck::new(ranked, &run)?.estimate(ranked, &run)?.refused_by(Some(refusal)))
        }
    }
}
