//! Single values f(q, r), and the outcomes that follow from them.

use super::{question::Question, stored::holding, table::ThreeRowTable};
use crate::{
    kinds::common::{
        Evaluation,
        periods::{Row, TailForm, require_column},
    },
    run::Result,
    shape::Position,
};

/// One value to look up, and its place among the answers.
#[derive(Clone, Copy)]
struct LookUp {
    q: u64,
    r: u32,
    index: usize,
}

impl ThreeRowTable {
    /// The p that makes (p, q, r) a P-position, if a finite one does.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if r is past [`Self::max_r`], and
    /// [`Limit`](crate::ErrorKind::Limit) if q is past [`Position::MAX_LENGTH`], or if the value must be solved again
    /// and the memory budget is too small.
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::new("3x10".parse()?).solve()?;
    /// assert_eq!(table.three_rows()?.f(4, 3)?, Some(7));
    /// assert_eq!(table.three_rows()?.f_all(&[(5, 3), (6, 3), (1000, 2)])?, [Some(5), None, Some(1002)]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn f(&self, q: u64, r: u64) -> Result<Option<u64>> {
        Ok(self.f_all(&[(q, r)])?[0])
    }

    /// [`Self::f`] of each (q, r), far faster than one by one.
    ///
    /// # Errors
    /// As [`Self::f`].
    pub fn f_all(&self, points: &[(u64, u64)]) -> Result<Vec<Option<u64>>> {
        let mut look_ups = Vec::new();
        for (index, &(q, r)) in points.iter().enumerate() {
            self.require_row(r)?;
            require_column(q)?;
            look_ups.extend((q >= r).then_some(LookUp { q, r: r as u32, index }));
        }
        self.look_up(points.len(), look_ups, |_, _| true)?.into_iter().collect()
    }

    /// The outcome of each of `forms`, which the table settles.
    pub(super) fn evaluate_forms(&self, forms: &[&TailForm]) -> Result<Vec<Result<Evaluation>>> {
        let mut look_ups = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            // Past the last row p is below the horizon, so it is no value.
            if form.p != Position::INFINITE && form.r() <= self.max_r() {
                look_ups.push(LookUp { q: form.q, r: form.r() as u32, index });
            }
        }
        let may_be_p = |index: usize, row: &Row| forms[index].p < row.reach && forms[index].p != forms[index].q;
        let values = self.look_up(forms.len(), look_ups, may_be_p)?;
        Ok(forms.iter().zip(values).map(|(form, value)| Ok(form.outcome(value?).into())).collect())
    }

    /// So many values, of which `look_ups` name some; the rest are `None`. So is one that needs a replay, unless it
    /// `is_worth_replay`. Each block of rows is read once. Where the replay fails, only those that need it do.
    fn look_up(
        &self,
        count: usize,
        mut look_ups: Vec<LookUp>,
        is_worth_replay: impl Fn(usize, &Row) -> bool,
    ) -> Result<Vec<Result<Option<u64>>>> {
        look_ups.sort_unstable_by_key(|look_up| look_up.r);
        let block = |r: u32| holding(&self.stored.index.endings, r..r + 1).first().map(|piece| piece.block);
        let mut values = vec![Ok(None); count];
        let mut unsettled = Vec::new();
        for look_ups in look_ups.chunk_by(|a, b| block(a.r) == block(b.r)) {
            let first_row = look_ups[0].r;
            let rows = self.stored.rows(first_row..look_ups[look_ups.len() - 1].r + 1)?;
            for &look_up in look_ups {
                let row = &rows[(look_up.r - first_row) as usize];
                match row.stored_value(look_up.q) {
                    Some(value) => values[look_up.index] = Ok(value),
                    None if is_worth_replay(look_up.index, row) => unsettled.push(look_up),
                    None => {}
                }
            }
        }
        let questions = unsettled.iter().map(|&LookUp { q, r, .. }| Question::Value { q: q as u32, r });
        let replies = self.ask(questions.collect());
        for (number, look_up) in unsettled.iter().enumerate() {
            values[look_up.index] = replies.as_ref().map(|replies| replies[number]).map_err(Clone::clone);
        }
        Ok(values)
    }
}
