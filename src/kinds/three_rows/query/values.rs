//! Single values f(q, r), and the outcomes that follow from them.

use super::{ThreeRowTable, stored::holding};
use crate::{
    kinds::common::{Evaluation, periods::Row},
    run::{Error, Result},
    shape::{Outcome, Position},
};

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
        points.iter().try_for_each(|&(_, r)| self.require_row(r))?;
        if let Some((q, _)) = points.iter().find(|&&(q, _)| q > Position::MAX_LENGTH) {
            return Err(Error::limit(format!("a second row of {q} is over the limit of length, 10^18")));
        }
        let mut values = vec![None; points.len()];
        let asked = (0..).zip(points).filter(|&(_, &(q, r))| q >= r);
        let asked = asked.map(|(index, &(q, r))| (r as u32, q, index)).collect();
        let mut failure = Ok(());
        self.look_up(
            asked,
            |_, _| true,
            |index, value| match value {
                Ok(value) => values[index] = value,
                Err(error) => failure = Err(error),
            },
        );
        failure.map(|()| values)
    }

    pub(super) fn evaluate_one(&self, position: &Position) -> Result<Evaluation> {
        self.evaluate_together(&[position]).swap_remove(0)
    }

    pub(super) fn evaluate_together(&self, positions: &[&Position]) -> Vec<Result<Evaluation>> {
        let oriented: Vec<_> = positions.iter().map(|position| Ok(self.orient(position)?.0)).collect();
        // Under an infinite first row, a finite second row has a value or lies past an end, and an
        // infinite one wins by eating the third row, if there is one.
        let if_infinite = |[_, q, r]: [u64; 3]| Outcome::from_is_p(q == Position::INFINITE && r == 0).into();
        let mut answers: Vec<_> = oriented.iter().map(|found| found.clone().map(if_infinite)).collect();
        let finite = |(index, found): (usize, &Result<[u64; 3]>)| {
            found.as_ref().ok().filter(|rows| rows[0] != Position::INFINITE).map(|&[_, q, r]| (r as u32, q, index))
        };
        let [p, q] = [0, 1].map(|row| {
            let oriented = &oriented;
            move |index: usize| oriented[index].as_ref().map_or(0, |rows| rows[row])
        });
        let may_be_p = |index, row: &Row| p(index) < row.reach && p(index) != q(index);
        self.look_up(oriented.iter().enumerate().filter_map(finite).collect(), may_be_p, |index, value| {
            answers[index] = value.map(|value| Outcome::from_is_p(value == Some(p(index))).into());
        });
        answers
    }

    /// Finds f for each (r, q, index), and tells it with the index. A value that only a replay can give is left
    /// out unless it is `wanted`. Each block of rows is read once, and each interval is replayed once.
    fn look_up(
        &self,
        mut asked: Vec<(u32, u64, usize)>,
        wanted: impl Fn(usize, &Row) -> bool,
        mut tell: impl FnMut(usize, Result<Option<u64>>),
    ) {
        asked.sort_unstable();
        let block = |r: u32| holding(&self.stored.index.endings, r..r + 1).first().map(|piece| piece.block);
        let mut doubtful = Vec::new();
        for asked in asked.chunk_by(|a, b| block(a.0) == block(b.0)) {
            let rows = self.stored.rows(asked[0].0..asked[asked.len() - 1].0 + 1);
            for &(r, q, index) in asked {
                match rows.as_ref().map(|rows| &rows[(r - asked[0].0) as usize]) {
                    Ok(row) if q >= row.ending.column() => tell(index, Ok(row.ending.value(q))),
                    Ok(row) if q == row.r => tell(index, Ok(Some(row.first))),
                    Ok(row) => doubtful.extend(wanted(index, row).then_some(([q as u32, r], index))),
                    Err(error) => tell(index, Err(error.clone())),
                }
            }
        }
        let cells = self.cells_at(doubtful.iter().map(|&(place, _)| place).collect());
        for (place, index) in doubtful {
            let value = |cells: &Vec<[u32; 3]>| {
                cells.binary_search_by_key(&place, |&[_, q, r]| [q, r]).ok().map(|at| cells[at][0].into())
            };
            tell(index, cells.as_ref().map(value).map_err(Clone::clone));
        }
    }
}
