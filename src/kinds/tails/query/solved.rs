//! Outcomes and winning moves from the values of tails. With T|c the tail cut to c, a move from (p, q, T) leads to a
//! P-position when it leaves:
//!
//! ```text
//! first row    (f(q, T), q, T)    or (c, c, T|c), where f(c, T|c) = c
//! second row   (p, c, T|c), where f(c, T|c) = p
//! the tail     (p, q, T′), where f(q, T′) = p
//! ```

use std::sync::Arc;

use crate::{
    kinds::{
        common::periods::{Cut, TailForm},
        tails::terms::{Offsets, Tails},
    },
    run::Result,
    shape::{Move, Outcome, Position},
};

/// Solved tails, wherever they are kept.
pub(crate) trait SolvedTails {
    fn tails(&self) -> &Tails;

    fn offsets(&self, rank: usize) -> Result<Arc<Offsets>>;

    /// The offsets are right up to this column.
    fn last_column(&self) -> u64 {
        u64::MAX
    }

    /// A way to see `position` that is covered.
    fn form_of(&self, position: &Position) -> Option<TailForm> {
        let is_covered = |form: &TailForm| form.q <= self.last_column() && self.tails().contains(&form.tail);
        TailForm::ways(position, self.tails().outline().len() as u64 + 2).find(is_covered)
    }

    fn outcome(&self, form: &TailForm) -> Result<Outcome> {
        Ok(form.outcome(self.offsets(self.tails().rank(&form.tail))?.value(form.q)))
    }

    fn moves(&self, form: &TailForm) -> Result<Vec<Move>> {
        let TailForm { p, q, ref tail, .. } = *form;
        let rank = self.tails().rank(tail);
        let own = self.offsets(rank)?;
        let is_finite = p != Position::INFINITE;
        let mut cuts = Vec::new();
        if is_finite {
            // No offset is more than one past the cells of its tail.
            let near = p.saturating_sub(tail.iter().sum::<u64>() + 1)..q;
            cuts.extend(near.filter(|&left| own.value(left) == Some(p)).map(|left| Cut { row: 2, left }));
        }
        let mut children = Vec::new();
        self.tails().for_each_child(tail, rank, |row, left, child| {
            children.push((Cut { row: row as u64 + 3, left }, child));
        });
        for (cut, child) in children.into_iter().filter(|(cut, _)| is_finite || cut.row == 3) {
            let child = self.offsets(child)?;
            if child.value(q) == Some(p) {
                cuts.push(cut);
            }
            // A bite in the third row leaves the tail that the same bite in a row above it does.
            match child.value(cut.left).filter(|_| cut.row == 3) {
                Some(value) if value == cut.left => cuts.push(Cut { row: 1, ..cut }),
                Some(value) if value == p => cuts.push(Cut { row: 2, ..cut }),
                _ => {}
            }
        }
        Ok(form.winning_moves(own.value(q), own.end(), cuts))
    }
}
