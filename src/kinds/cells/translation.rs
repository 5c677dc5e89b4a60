//! Between ranks, as a table has them, and grids, as the solver does.
//!
//! The positions of one [`Head`] are a row of a grid, in another order. The rows of a grid come in the order of their ranks.

use std::{ops::Range, sync::OnceLock};

use super::solve::{CellPlan, Grid, GrundyValues, Measure, Outcomes, PackedRows, Solved};
use crate::shape::Head;

pub(super) struct Translation<'a> {
    plan: &'a CellPlan,
    /// By the side of a square and the cells of a leg. It is made when first needed.
    orders: Vec<Vec<OnceLock<LegOrder>>>,
}

/// Where each leg is among the ranks of a head, and which leg is at each such place.
struct LegOrder {
    places: Vec<u32>,
    legs: Vec<u32>,
}

fn grid_of(head: &Head) -> Grid {
    Grid { side: head.side, arm: head.arm_cells, leg: head.leg_cells }
}

impl<'a> Translation<'a> {
    pub fn new(plan: &'a CellPlan) -> Self {
        let most = plan.ranker.most();
        let of_side = |side: usize| (0..=most - side * side).map(|_| OnceLock::new()).collect();
        Self { plan, orders: (0..=most.isqrt()).map(of_side).collect() }
    }

    fn order(&self, head: &Head) -> &LegOrder {
        self.orders[head.side][head.leg_cells].get_or_init(|| {
            let mut places = Vec::with_capacity(grid_of(head).width(&self.plan.arms));
            self.plan.arms.for_each_top(head.side, head.leg_cells, head.side, |top| {
                if top.lengths.len() == head.side {
                    places.push(self.plan.ranker.place_by_columns(top.lengths) as u32);
                }
            });
            let mut legs = vec![0; places.len()];
            for (leg, &place) in (0..).zip(&places) {
                legs[place as usize] = leg;
            }
            LegOrder { places, legs }
        })
    }

    fn row_of(&self, head: &Head) -> usize {
        self.plan.arms.first_with(head.side, head.arm_cells, head.arm().iter().copied())
    }

    /// Visits each head that reaches into `span`, with its packed row.
    fn for_each_head<M: Measure>(
        &self,
        solved: &Solved,
        span: &Range<u64>,
        mut visit: impl FnMut(&Head, PackedRows<'_>),
    ) {
        let mut rank = span.start.max(1);
        while rank < span.end {
            let head = self.plan.ranker.head(rank);
            let grid = grid_of(&head);
            let row = self.row_of(&head);
            visit(&head, M::rows(solved.grid(grid), row..row + 1, grid.width(&self.plan.arms), 0));
            rank = head.ranks.end;
        }
    }

    /// Those within `span`, rising.
    pub fn p_ranks(&self, solved: &Solved, span: Range<u64>) -> Vec<u64> {
        let mut ranks = Vec::new();
        self.for_each_head::<Outcomes>(solved, &span, |head, row| {
            let places = &self.order(head).places;
            let before = ranks.len();
            Outcomes::for_each(row, |leg, _| ranks.push(head.ranks.start + u64::from(places[leg])));
            ranks[before..].sort_unstable();
        });
        ranks.retain(|rank| span.contains(rank));
        ranks
    }

    /// One for each rank of `span`.
    pub fn grundy_values(&self, solved: &Solved, span: Range<u64>) -> Vec<u16> {
        // Rank 0 has no head.
        let mut values = vec![0; usize::from(span.start == 0)];
        self.for_each_head::<GrundyValues>(solved, &span, |head, row| {
            let first = span.start.saturating_sub(head.ranks.start);
            let end = span.end.min(head.ranks.end) - head.ranks.start;
            let legs = &self.order(head).legs[first as usize..end as usize];
            values.extend(legs.iter().map(|&leg| u16::from(row.bytes[leg as usize])));
        });
        values
    }

    pub fn layer_packer<M: Measure>(&self, cells: usize) -> LayerPacker<'_, M> {
        let arms = &self.plan.arms;
        let mut grids = Vec::from_iter((0..Grid::slots(cells)).map(|_| None));
        for grid in Grid::of_layer(cells) {
            grids[grid.slot()] = Some((grid, M::packer(grid.height(arms), grid.width(arms))));
        }
        let head = self.plan.ranker.head(self.plan.ranker.layer(cells).start);
        LayerPacker { translation: self, grids, head, row: Vec::new() }
    }
}

/// Packs the grids of a layer, given its positions by rank.
pub(super) struct LayerPacker<'a, M> {
    translation: &'a Translation<'a>,
    /// By slot.
    grids: Vec<Option<(Grid, M)>>,
    head: Head,
    /// The place within `head` and the value of each position so far.
    row: Vec<(u32, u8)>,
}

impl<M: Measure> LayerPacker<'_, M> {
    /// As [`Measure::push`]. Ranks must rise.
    #[inline]
    pub fn push(&mut self, rank: u64, value: u8) {
        if rank >= self.head.ranks.end {
            self.end_row();
            self.head = self.translation.plan.ranker.head(rank);
        }
        self.row.push(((rank - self.head.ranks.start) as u32, value));
    }

    fn end_row(&mut self) {
        let legs = &self.translation.order(&self.head).legs;
        let start = self.translation.row_of(&self.head) * legs.len();
        for (place, _) in &mut self.row {
            *place = legs[*place as usize];
        }
        if M::PACKS_IN_ORDER {
            self.row.sort_unstable_by_key(|&(leg, _)| leg);
        }
        let (_, packer) = self.grids[grid_of(&self.head).slot()].as_mut().expect("a head is of a grid of its layer");
        for (leg, value) in self.row.drain(..) {
            packer.push(start + leg as usize, value);
        }
    }

    pub fn finish(mut self) -> Vec<(Grid, Vec<u8>)> {
        self.end_row();
        self.grids.into_iter().flatten().map(|(grid, packer)| (grid, packer.finish())).collect()
    }
}
