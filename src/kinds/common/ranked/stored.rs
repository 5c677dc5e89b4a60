use std::sync::Arc;

use super::{listing, openings, probes, table::RankedTable};
use crate::{
    file::{Container, Values},
    kinds::common::{Answer, Answers, Batches, Evaluation, Filter, OpeningList, Stored, turned_batches},
    run::{Result, Run, lock},
    shape::{Move, Outcome, Position, Shape},
    sweep::in_one_layer,
};

impl Answers for RankedTable {
    fn covers(&self, position: &Position) -> bool {
        let board = self.container().spec().board();
        board.contains(position) || board.transposed().contains(position)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        // A dense probe costs one cache miss. Keeping this path short lets the CPU overlap the misses of successive probes.
        let ranker = self.ranker();
        let fits = position.rows().len() <= ranker.rows() && position.width() <= ranker.cols();
        if fits
            && self.is_dense()
            && let Some(is_p) = self.kept_bit(ranker.rank(position.rows()))
        {
            return Ok(Outcome::from_is_p(is_p).into());
        }
        probes::evaluate(self, position)
    }

    fn evaluate_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Evaluation>> {
        probes::evaluate_all(self, positions, run)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        probes::winning_moves(self, position)
    }

    fn answer_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Answer>> {
        probes::answer_all(self, positions, run)
    }

    fn bytes(&self) -> u64 {
        self.container().held_bytes()
    }

    fn layers(&self, shape: Shape, run: &Run) -> Option<Result<Vec<u64>>> {
        let spec = self.container().spec();
        (spec.values == Values::Depth && spec.shape.holds(shape) && shape.holds(spec.shape))
            .then(|| count_layers(self, run))
    }
}

fn count_layers(table: &RankedTable, run: &Run) -> Result<Vec<u64>> {
    let blocks = table.container().blocks();
    run.observer().begin("counting layers", blocks as u64);
    let counts = std::sync::Mutex::new(Vec::new());
    let add_block = |block, values: &mut Vec<u16>| {
        table.values(block, values)?;
        // Rank 0 is the empty board, which is no position.
        let values = &values[usize::from(block == 0)..];
        let mut own = vec![0; values.iter().copied().max().map_or(0, |most| most as usize + 1)];
        for &plies in values {
            own[plies as usize] += 1;
        }
        let counts = &mut *lock(&counts);
        counts.resize(counts.len().max(own.len()), 0);
        for (count, more) in counts.iter_mut().zip(own) {
            *count += more;
        }
        run.observer().advance(1);
        Ok(())
    };
    in_one_layer(run, run.threads(), blocks, || Ok(Vec::new()), add_block)?;
    Ok(lock(&counts).clone())
}

impl Stored for RankedTable {
    fn container(&self) -> &Container {
        self.container()
    }

    fn openings(self: Arc<Self>, run: &Run) -> Result<OpeningList> {
        Ok(Box::new(openings::of_table(&self, run)?.boards()))
    }

    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        self.container().spec().require_holds(within)?;
        Ok(turned_batches(within.face(), within, run, listing::within(self, within.face(), filter, run.clone())))
    }

    fn seconds_to_read(&self) -> Result<f64> {
        self.seconds_to_unpack()
    }

    fn seconds_to_gather(&self, within: Shape, filter: Filter, run: &Run) -> Result<f64> {
        listing::seconds_to_gather(self, within.face(), filter, run)
    }
}
