//! What a replay is asked, and how it watches for many answers at once.

use std::{collections::HashMap, ops::Range};

use crate::kinds::three_rows::solve::{BAND, PPosition, Watch};

/// Two rows of a P-position, of which the other is sought. Any two rows leave at most one answer.
#[derive(Clone)]
pub(super) enum Question {
    /// f(q, r).
    Value { q: u32, r: u32 },
    /// The r in `0..below` with f(q, r) = p.
    Row { p: u32, q: u32, below: u32 },
    /// The q in `columns` with f(q, r) = p.
    Column { p: u32, r: u32, columns: Range<u32> },
}

impl Question {
    /// The columns in which the answer may lie.
    pub fn columns(&self) -> Range<u32> {
        match self {
            Self::Value { q, .. } | Self::Row { q, .. } => *q..q + 1,
            Self::Column { columns, .. } => columns.clone(),
        }
    }

    /// The rows in which the answer may lie.
    fn rows(&self) -> Range<u32> {
        match *self {
            Self::Value { r, .. } | Self::Column { r, .. } => r..r + 1,
            Self::Row { below, .. } => 0..below,
        }
    }
}

/// The rows that are watched in one band of columns.
#[derive(Clone, Default)]
struct BandRows {
    all_below: u32,
    single: Vec<u32>,
}

/// What is asked of one column.
#[derive(Clone, Default)]
struct ColumnQuestions {
    rows: Vec<u32>,
    values: Vec<u32>,
}

/// Some questions, arranged so that a sweep can test each value that it finds in a few steps. Every list is sorted.
pub(super) struct Questionnaire {
    /// The columns and rows that hold every answer.
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// From the band of the first column on.
    by_band: Vec<BandRows>,
    /// From the first column on.
    by_column: Vec<ColumnQuestions>,
    /// The values whose columns are sought, for each row from `first_searched_row` on.
    by_row: Vec<Vec<u32>>,
    first_searched_row: u32,
}

/// The least range that holds all of `ranges`.
pub(super) fn span<T: Ord + Default>(ranges: impl Iterator<Item = Range<T>>) -> Range<T> {
    ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

impl Questionnaire {
    /// There is at least one of the `questions`.
    pub fn new(questions: &[&Question]) -> Self {
        let columns = span(questions.iter().map(|question| question.columns()));
        let row_searches = questions.iter().filter(|question| matches!(question, Question::Column { .. }));
        let searched_rows = span(row_searches.map(|question| question.rows()));
        let mut all = Self {
            rows: span(questions.iter().map(|question| question.rows())),
            by_band: vec![BandRows::default(); (columns.end.div_ceil(BAND) - columns.start / BAND) as usize],
            by_column: vec![ColumnQuestions::default(); columns.len()],
            by_row: vec![Vec::new(); searched_rows.len()],
            first_searched_row: searched_rows.start,
            columns,
        };
        for question in questions {
            all.add(question);
        }
        let of_bands = all.by_band.iter_mut().map(|band| &mut band.single);
        let of_columns = all.by_column.iter_mut().flat_map(|column| [&mut column.rows, &mut column.values]);
        for list in of_bands.chain(of_columns).chain(&mut all.by_row) {
            list.sort_unstable();
            list.dedup();
        }
        all
    }

    fn add(&mut self, question: &Question) {
        let columns = question.columns();
        let column = &mut self.by_column[(columns.start - self.columns.start) as usize];
        match *question {
            Question::Value { r, .. } => column.rows.push(r),
            Question::Row { p, .. } => column.values.push(p),
            Question::Column { p, r, .. } => self.by_row[(r - self.first_searched_row) as usize].push(p),
        }
        for number in columns.start / BAND..columns.end.div_ceil(BAND) {
            let band = &mut self.by_band[(number - self.columns.start / BAND) as usize];
            match *question {
                Question::Value { r, .. } | Question::Column { r, .. } => band.single.push(r),
                Question::Row { below, .. } => band.all_below = band.all_below.max(below),
            }
        }
    }
}

impl Watch for Questionnaire {
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32 {
        let number = (columns.start / BAND).wrapping_sub(self.columns.start / BAND);
        let Some(BandRows { all_below, single }) = self.by_band.get(number as usize) else { return u32::MAX };
        if from < *all_below {
            return from;
        }
        single.get(single.partition_point(|&r| r < from)).copied().unwrap_or(u32::MAX)
    }

    fn wants(&self, [p, q, r]: PPosition) -> bool {
        let has = |list: &[u32], number: u32| list.binary_search(&number).is_ok();
        let column = self.by_column.get(q.wrapping_sub(self.columns.start) as usize);
        let row = self.by_row.get(r.wrapping_sub(self.first_searched_row) as usize);
        column.is_some_and(|column| has(&column.rows, r) || has(&column.values, p))
            || row.is_some_and(|row| has(row, p))
    }
}

/// The answer to each of `questions`, from the P-positions that a replay has `seen` for them.
pub(super) fn answers(questions: &[&Question], seen: &[PPosition]) -> Vec<Option<u64>> {
    let values: HashMap<_, _> = seen.iter().map(|&[p, q, r]| ([q, r], p)).collect();
    let rows: HashMap<_, _> = seen.iter().map(|&[p, q, r]| ([p, q], r)).collect();
    let columns: HashMap<_, _> = seen.iter().map(|&[p, q, r]| ([p, r], q)).collect();
    let answer = |question: &Question| match *question {
        Question::Value { q, r } => values.get(&[q, r]),
        Question::Row { p, q, .. } => rows.get(&[p, q]).filter(|r| question.rows().contains(r)),
        Question::Column { p, r, .. } => columns.get(&[p, r]).filter(|q| question.columns().contains(q)),
    };
    questions.iter().map(|question| answer(question).map(|&length| length.into())).collect()
}
