//! Outcomes, Grundy values and winning moves from solved tails. With T|c the tail cut to c, a move from (p, q, T) leads to a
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
        common::{
            Evaluation,
            periods::{Cut, TailForm},
        },
        tails::{
            infinite::InfiniteValues,
            offsets::Offsets,
            terms::{Pair, Tails},
        },
    },
    run::Result,
    shape::{Move, Position},
};

/// Solved tails, wherever they are kept.
pub(crate) trait SolvedTails {
    fn tails(&self) -> &Tails;

    fn offsets(&self, pair: Pair) -> Result<Arc<Offsets>>;

    /// How many Grundy values it gives, from 0 up. None if it is for outcomes alone.
    fn grundy_values(&self) -> usize;

    fn infinite_values(&self) -> Result<&InfiniteValues>;

    /// The offsets are right up to this column.
    fn last_column(&self) -> u64 {
        u64::MAX
    }

    /// A way to see `position` that is covered.
    fn form_of(&self, position: &Position) -> Option<TailForm> {
        self.tails().forms_of(position, self.last_column()).next()
    }

    fn evaluation(&self, form: &TailForm) -> Result<Evaluation> {
        Ok(self.evaluations(self.tails().rank(&form.tail), &[form])?[0])
    }

    /// Those of `forms` over the tail of this `rank`, each with its Grundy value if that is among those solved.
    fn evaluations(&self, rank: usize, forms: &[&TailForm]) -> Result<Vec<Evaluation>> {
        let p_positions = self.offsets(Pair::outcomes(rank))?;
        let evaluate = |form: &&TailForm| Evaluation::from(form.outcome(p_positions.first_row(form.q)));
        let mut found = Vec::from_iter(forms.iter().map(evaluate));
        if self.grundy_values() == 0 {
            return Ok(found);
        }
        let mut open = Vec::new();
        for (form, found) in forms.iter().zip(&mut found) {
            if form.q == Position::INFINITE {
                found.grundy = self.infinite_values()?.get(rank);
            } else if form.p != Position::INFINITE {
                open.push((form, found));
            }
        }
        for value in 0..self.grundy_values() {
            if open.is_empty() {
                break;
            }
            let offsets = self.offsets(Pair { value, rank })?;
            for (_, found) in open.extract_if(.., |(form, _)| offsets.first_row(form.q) == Some(form.p)) {
                found.grundy = Some(value as u32);
            }
        }
        Ok(found)
    }

    fn moves(&self, form: &TailForm) -> Result<Vec<Move>> {
        let TailForm { p, q, ref tail, .. } = *form;
        let rank = self.tails().rank(tail);
        let own = self.offsets(Pair::outcomes(rank))?;
        let is_finite = p != Position::INFINITE;
        let mut cuts = Vec::new();
        if is_finite {
            // No offset is more than one past the cells of its tail.
            let near = p.saturating_sub(tail.iter().sum::<u64>() + 1)..q;
            cuts.extend(near.filter(|&left| own.first_row(left) == Some(p)).map(|left| Cut { row: 2, left }));
        }
        let mut children = Vec::new();
        self.tails().for_each_child(tail, rank, |row, left, child| {
            children.push((Cut { row: row as u64 + 3, left }, child));
        });
        for (cut, child) in children.into_iter().filter(|(cut, _)| is_finite || cut.row == 3) {
            let child = self.offsets(Pair::outcomes(child))?;
            if child.first_row(q) == Some(p) {
                cuts.push(cut);
            }
            // A bite in the third row leaves the tail that the same bite in a row above it does.
            match child.first_row(cut.left).filter(|_| cut.row == 3) {
                Some(value) if value == cut.left => cuts.push(Cut { row: 1, ..cut }),
                Some(value) if value == p => cuts.push(Cut { row: 2, ..cut }),
                _ => {}
            }
        }
        Ok(form.winning_moves(own.first_row(q), own.end(), cuts))
    }
}
