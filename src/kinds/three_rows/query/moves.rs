//! Winning moves, of many positions at once. From (p, q, r) a move leads to a P-position when it leaves:
//!
//! ```text
//! first row    (f(q, r), q, r)     or (a, a, r), where row r ends at a < q
//! second row   (p, a, r), a ≥ r    or (p, a, a), a < r, with the value p
//! third row    (p, q, b), b < r, with the value p
//! ```
//!
//! The first values and the endings settle what they can, and a replay is asked the rest. A position whose r is past
//! the table has p below the horizon, so it can reach no P-position past the table.

use std::ops::RangeInclusive;

use super::{question::Question, stored::holding, table::ThreeRowTable};
use crate::{
    kinds::{
        common::{
            Answer, Evaluation,
            periods::{Cut, Ending, Row, TailForm},
        },
        three_rows::codec::rows::{ending_extremes, first_extremes},
    },
    run::Result,
    shape::Position,
};

/// What has been found for one position.
struct Inquiry<'a> {
    form: &'a TailForm,
    /// f(q, r).
    value: Option<u64>,
    /// The column where row r ends.
    end: Option<u64>,
    /// The a with the value p, in row r or on the diagonal up to it.
    second_row: Option<u64>,
    /// The b < r with f(q, b) = p.
    third_row: Option<u64>,
    /// What only a replay can tell.
    questions: Vec<Question>,
}

impl<'a> Inquiry<'a> {
    fn new(form: &'a TailForm) -> Self {
        Self { form, value: None, end: None, second_row: None, third_row: None, questions: Vec::new() }
    }

    /// Reads row r, after the diagonal has been searched.
    fn read_own_row(&mut self, row: &Row) {
        let TailForm { p, q, .. } = *self.form;
        let r = row.r as u32;
        if let Ending::Ends { q: end } = row.ending {
            self.end = Some(end);
        }
        if q != Position::INFINITE {
            match row.stored_value(q) {
                Some(value) => self.value = value,
                None => self.questions.push(Question::Value { q: q as u32, r }),
            }
        }
        if p != Position::INFINITE && self.second_row.is_none() {
            self.second_row = row.ending.column_of(p);
            let columns = r..q.min(row.ending.column()) as u32;
            if self.second_row.is_none() && p < row.reach && !columns.is_empty() {
                self.questions.push(Question::Column { p: p as u32, r, columns });
            }
        }
    }

    /// Comes after the endings of the rows `below` r have been searched. They all answer from the column `settled` on.
    fn close_earlier_rows(&mut self, below: u64, settled: u64) {
        let TailForm { p, q, .. } = *self.form;
        // No f(q, b) is above q + b + 1, and one of q itself is an end.
        if self.third_row.is_none() && q < settled && q < p && p <= q + below {
            self.questions.push(Question::Row { p: p as u32, q: q as u32, below: below as u32 });
        }
    }

    /// Takes the answers to its questions, which are the next of `replies`.
    fn hear(&mut self, replies: &mut impl Iterator<Item = Option<u64>>) {
        for (question, reply) in self.questions.iter().zip(replies) {
            match question {
                Question::Value { .. } => self.value = reply,
                Question::Column { .. } => self.second_row = reply,
                Question::Row { .. } => self.third_row = reply,
            }
        }
    }

    fn answer(&self) -> Answer {
        let mut cuts = Vec::new();
        cuts.extend(self.second_row.filter(|&left| left < self.form.q).map(|left| Cut { row: 2, left }));
        cuts.extend(self.third_row.map(|left| Cut { row: 3, left }));
        let mut answer = Answer::from(Evaluation::from(self.form.outcome(self.value)));
        answer.winning_moves = self.form.winning_moves(self.value, self.end, cuts);
        answer
    }
}

/// The indices of some inquiries, sorted by a number that each has.
struct ByKey(Vec<(u64, usize)>);

impl ByKey {
    /// An inquiry with no `key` is left out.
    fn new(inquiries: &[Inquiry<'_>], key: impl Fn(&TailForm) -> Option<u64>) -> Self {
        let keyed = |(index, inquiry): (usize, &Inquiry<'_>)| Some((key(inquiry.form)?, index));
        let mut sorted = Vec::from_iter(inquiries.iter().enumerate().filter_map(keyed));
        sorted.sort_unstable();
        Self(sorted)
    }

    fn among(&self, keys: RangeInclusive<u64>) -> impl Iterator<Item = usize> {
        let first = self.0.partition_point(|(key, _)| key < keys.start());
        self.0[first..].iter().take_while(move |(key, _)| key <= keys.end()).map(|&(_, index)| index)
    }

    fn at(&self, key: u64) -> impl Iterator<Item = usize> {
        self.among(key..=key)
    }

    fn has_any(&self, keys: RangeInclusive<u64>) -> bool {
        self.among(keys).next().is_some()
    }
}

impl ThreeRowTable {
    /// The outcome and the winning moves of each of `forms`, which the table settles. Where a replay fails, only those
    /// that need it do.
    pub(super) fn answer_forms(&self, forms: &[&TailForm]) -> Result<Vec<Result<Answer>>> {
        let mut inquiries = Vec::from_iter(forms.iter().map(|form| Inquiry::new(form)));
        let finite_rows = forms.iter().map(|form| form.r()).filter(|&r| r != Position::INFINITE);
        let last_row = finite_rows.max().unwrap_or(0).min(self.max_r()) as u32;
        self.search_diagonal(&mut inquiries, last_row)?;
        self.search_endings(&mut inquiries, last_row)?;
        let questions = inquiries.iter().flat_map(|inquiry| inquiry.questions.clone());
        let mut replies = self.ask(questions.collect()).map(Vec::into_iter);
        let answer = |mut inquiry: Inquiry<'_>| {
            if !inquiry.questions.is_empty() {
                inquiry.hear(replies.as_mut().map_err(|error| error.clone())?);
            }
            Ok(inquiry.answer())
        };
        Ok(inquiries.into_iter().map(answer).collect())
    }

    /// Finds each p among the first values. A block is unpacked only if its extremes allow one.
    fn search_diagonal(&self, inquiries: &mut [Inquiry<'_>], last_row: u32) -> Result<()> {
        let by_p = ByKey::new(inquiries, |form| Some(form.p));
        for piece in holding(&self.stored.index.firsts, 0..last_row + 1) {
            self.run.check_cancelled()?;
            if !by_p.has_any(self.stored.read(piece.block, first_extremes)?) {
                continue;
            }
            for (a, first) in piece.rows.clone().map(u64::from).zip(self.stored.firsts(piece.rows.clone())?) {
                for index in by_p.at(first.into()) {
                    let inquiry = &mut inquiries[index];
                    inquiry.second_row = (a <= inquiry.form.r()).then_some(a);
                }
            }
        }
        Ok(())
    }

    /// Shows each inquiry its own row, and those earlier rows whose endings may have p in column q.
    fn search_endings(&self, inquiries: &mut [Inquiry<'_>], last_row: u32) -> Result<()> {
        let is_finite = |form: &TailForm| form.p != Position::INFINITE;
        let by_row = ByKey::new(inquiries, |form| Some(form.r()));
        let by_end = ByKey::new(inquiries, |form| (is_finite(form) && form.p == form.q).then_some(form.q));
        let by_offset = ByKey::new(inquiries, |form| (is_finite(form) && form.p > form.q).then(|| form.p - form.q));
        // The endings of all the rows so far answer from this column on.
        let mut settled = 0;
        for piece in holding(&self.stored.index.endings, 0..last_row + 1) {
            self.run.check_cancelled()?;
            let extremes = self.stored.read(piece.block, ending_extremes)?;
            let is_needed = by_row.has_any(piece.rows.start.into()..=(piece.rows.end - 1).into())
                || by_end.has_any(extremes.columns.clone())
                || by_offset.has_any(extremes.offsets);
            let rows = if is_needed { self.stored.rows(piece.rows.clone())? } else { Vec::new() };
            for row in &rows {
                for index in by_row.at(row.r) {
                    inquiries[index].read_own_row(row);
                    inquiries[index].close_earlier_rows(row.r, settled);
                }
                let with_offset = row.ending.offsets().iter().flat_map(|&offset| by_offset.at(offset));
                for index in with_offset.chain(by_end.at(row.ending.column())) {
                    let form = inquiries[index].form;
                    if row.r < form.r() && row.stored_value(form.q) == Some(Some(form.p)) {
                        inquiries[index].third_row = Some(row.r);
                    }
                }
                settled = settled.max(row.ending.column());
            }
            settled = settled.max(*extremes.columns.end());
        }
        for index in by_row.among(self.max_r() + 1..=Position::MAX_LENGTH) {
            inquiries[index].close_earlier_rows(self.max_r() + 1, settled);
        }
        Ok(())
    }
}
