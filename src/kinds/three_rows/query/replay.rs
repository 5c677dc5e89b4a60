//! Finds values that no ending answers for, by sweeping again from a checkpoint. An *interval* is the columns from one
//! checkpoint to the next.

use std::ops::Range;

use super::{
    question::{self, Question, Questionnaire},
    stored::holding,
    table::ThreeRowTable,
};
use crate::{
    kinds::three_rows::{
        codec::Checkpoint,
        solve::{PPosition, StateReader, ThreeRowSolver, Tuning, Watch},
        terms::RowStates,
    },
    run::{Result, Run},
    sweep::in_one_layer,
};

/// A replay shows its progress after each *leg*. Its threads start afresh for each, so a leg has many columns.
const SHORTEST_LEG: u32 = 8192;
const MOST_LEGS: u32 = 100;

/// The P-positions of a rectangle of rows and columns, whose first rows lie in a range.
pub(super) struct Area {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
    pub values: Range<u64>,
}

impl Watch for Area {
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32 {
        let meets = columns.start < self.columns.end && self.columns.start < columns.end && from < self.rows.end;
        if meets { from.max(self.rows.start) } else { u32::MAX }
    }

    fn wants(&self, [p, q, _]: PPosition) -> bool {
        self.columns.contains(&q) && self.values.contains(&p.into())
    }
}

/// A [`Question::Column`], while its columns are being narrowed.
struct RowSearch<'a> {
    p: u32,
    r: u32,
    columns: &'a mut Range<u32>,
}

impl ThreeRowTable {
    /// How many checkpoints stand at or before `column`. This numbers the intervals.
    fn checkpoints_through(&self, column: u32) -> usize {
        self.stored.index.checkpoints.partition_point(|checkpoint| checkpoint.column <= column)
    }

    /// The sweep of the rows up to `last_row`, at the last checkpoint before `columns`.
    pub(super) fn sweep_before(&self, columns: &Range<u32>, last_row: u32) -> Result<ThreeRowSolver> {
        let checkpoints = &self.stored.index.checkpoints;
        match self.checkpoints_through(columns.start).checked_sub(1) {
            Some(index) => self.stored.restore(&checkpoints[index], last_row, self.firsts()?, columns.end),
            None => Ok(ThreeRowSolver::new(last_row, Tuning::default())),
        }
    }

    /// Sweeps `columns` with the rows up to `last_row`, and moves the progress bar on by so much `work` as it goes.
    pub(super) fn replay(
        &self,
        columns: Range<u32>,
        last_row: u32,
        watch: &dyn Watch,
        work: u64,
        run: &Run,
    ) -> Result<Vec<PPosition>> {
        let mut sweep = self.sweep_before(&columns, last_row)?;
        let start = sweep.column();
        let legs: u64 = ((columns.end - start) / SHORTEST_LEG).clamp(1, MOST_LEGS).into();
        let mut seen = Vec::new();
        for leg in 1..=legs {
            let end = start + (u64::from(columns.end - start) * leg / legs) as u32;
            seen.extend(sweep.advance(end, Some(watch), run)?);
            run.observer().advance(work * leg / legs - work * (leg - 1) / legs);
        }
        Ok(seen)
    }

    /// The P-positions of `area` before their rows' endings, and perhaps others of it, in no order. They count
    /// as so much `work` on the progress bar.
    pub(super) fn cells_in(&self, area: &Area, work: u64) -> Result<Vec<PPosition>> {
        if area.rows.is_empty() || area.columns.is_empty() {
            self.run.observer().advance(work);
            return Ok(Vec::new());
        }
        self.replay(area.columns.clone(), area.rows.end - 1, area, work, &self.run)
    }

    /// The answer to each of `questions`, unless an ending gives it. Each interval is replayed at most once.
    ///
    /// The columns of a [`Question::Column`] lie before its row's ending and before p, and p is no earlier row's first
    /// value.
    pub(super) fn ask(&self, mut questions: Vec<Question>) -> Result<Vec<Option<u64>>> {
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        // The first values are read once, and not by each thread.
        self.firsts()?;
        self.narrow_to_intervals(&mut questions)?;
        let interval = |index: usize| self.checkpoints_through(questions[index].columns().start);
        let mut open = Vec::from_iter((0..questions.len()).filter(|&index| !questions[index].columns().is_empty()));
        open.sort_by_cached_key(|&index| interval(index));
        let groups = Vec::from_iter(open.chunk_by(|&a, &b| interval(a) == interval(b)));

        let affordable = (self.run.memory() / self.stored.replay_bytes()) as usize;
        let workers = groups.len().min(affordable).clamp(1, self.run.threads());
        let own_run = if workers > 1 { self.run.at_most(1) } else { self.run.clone() };
        let answer_group = |group: usize, (): &mut ()| {
            let asked = Vec::from_iter(groups[group].iter().map(|&index| &questions[index]));
            let watch = Questionnaire::new(&asked);
            let seen = self.replay(watch.columns.clone(), watch.rows.end - 1, &watch, 0, &own_run)?;
            Ok(question::answers(&asked, &seen))
        };
        let found = in_one_layer(&self.run, workers, groups.len(), || Ok(()), answer_group)?;

        let mut answers = vec![None; questions.len()];
        for (&index, answer) in open.iter().zip(found.into_iter().flatten()) {
            answers[index] = answer;
        }
        Ok(answers)
    }

    /// Leaves each question the columns of one interval, or none.
    fn narrow_to_intervals(&self, questions: &mut [Question]) -> Result<()> {
        let mut searches = Vec::new();
        for question in questions {
            if let Question::Column { p, r, columns } = question {
                searches.push(RowSearch { p: *p, r: *r, columns });
            }
        }
        searches.sort_unstable_by_key(|search| search.r);
        self.bisect(searches, &self.stored.index.checkpoints)
    }

    /// A checkpoint says whether a row has taken a value yet, so this is a binary search, for all `searches` at once.
    /// They are sorted by row.
    fn bisect(&self, searches: Vec<RowSearch<'_>>, checkpoints: &[Checkpoint]) -> Result<()> {
        if searches.is_empty() || checkpoints.is_empty() {
            return Ok(());
        }
        let middle = checkpoints.len() / 2;
        let checkpoint = &checkpoints[middle];
        let mut states = RowStates::default();
        let mut earlier = Vec::new();
        let mut later = Vec::new();
        for search in searches {
            if search.columns.start < checkpoint.column && checkpoint.column <= search.columns.end {
                match self.is_still_free(&search, checkpoint, &mut states)? {
                    true => search.columns.start = checkpoint.column,
                    false => search.columns.end = checkpoint.column,
                }
            }
            if search.columns.start < checkpoint.column { earlier.push(search) } else { later.push(search) }
        }
        drop(states);
        self.bisect(earlier, &checkpoints[..middle])?;
        self.bisect(later, &checkpoints[middle + 1..])
    }

    /// Whether the row has not taken the value before `checkpoint`. `states` keeps the last block that was read from it.
    fn is_still_free(&self, search: &RowSearch<'_>, checkpoint: &Checkpoint, states: &mut RowStates) -> Result<bool> {
        let RowSearch { p, r, .. } = *search;
        let lacks_row = || self.stored.lacks_row(r);
        if !states.rows().contains(&r) {
            let piece = holding(&checkpoint.pieces, r..r + 1).first().ok_or_else(lacks_row)?;
            *states = self.stored.states(checkpoint, piece)?;
        }
        let firsts = self.firsts()?;
        let reader = self.state_reader.get_or_init(|| StateReader::new(firsts));
        let free = reader.row(states, r, checkpoint.column).ok_or_else(lacks_row)?.free;
        Ok(p < free.low || p >= free.high || free.holes.contains(&p))
    }
}
