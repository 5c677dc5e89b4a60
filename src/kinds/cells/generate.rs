//! Makes a table. Each layer is read from an earlier run or solved, and then its blocks are appended in rank order.

use std::ops::Range;

use super::{
    earlier::Earlier,
    query::CellTable,
    solve::{CellPlan, GrundyValues, Measure, Outcomes, PairSolver, Solved, solve_layer},
    translation::Translation,
};
use crate::{
    file::{
        Container, Spec, Tally, Totals, Values,
        compressed::{self, Block},
    },
    kinds::common::{
        Finished, Job,
        ranked::codec::{self, BLOCK_RANKS},
    },
    run::Result,
    shape::CellRanker,
    sweep::{Workers, in_layers, in_one_layer},
};

/// The ranks that a worker packs or reads at a time: about so many for outcomes, and a block for values.
const TILE_RANKS: u64 = 1 << 21;

pub(super) fn share_done(spec: Spec, start: &Container) -> Result<f64> {
    Ok((Earlier::new(start)?.count() as f64 / CellRanker::new(spec.shape)?.positions() as f64).min(1.0))
}

pub(super) fn generate(job: &Job<'_, CellTable>) -> Result<Finished> {
    match job.spec.values {
        Values::Grundy => generate_for::<GrundyValues>(job),
        _ => generate_for::<Outcomes>(job),
    }
}

fn generate_for<M: Measure>(job: &Job<'_, CellTable>) -> Result<Finished> {
    let run = job.run;
    let plan = &CellPlan::new(job.spec, run)?;
    let positions = plan.ranker.positions();
    let mut writer = job.writer()?;
    writer.require_disk(plan.needs().disk_bytes())?;
    let work_file = writer.written()?;
    let written = work_file.as_ref().map(Earlier::new).transpose()?;
    let from = job.from.map(|table| Earlier::new(table.ranked().container())).transpose()?;
    if let Some(written) = &written {
        job.announce_resume(written.count(), positions);
    }

    let solved = &Solved::new(plan, writer.folder());
    let translation = &Translation::new(plan);
    run.observer().begin("solving", positions - 1);
    let earlier = Vec::from_iter(written.iter().chain(&from));
    in_one_layer(
        run,
        plan.workers,
        plan.ranker.most(),
        || Ok(()),
        |index, ()| {
            let cells = index + 1;
            let layer = plan.ranker.layer(cells);
            let Some(earlier) = earlier.iter().find(|earlier| earlier.covers(&layer)) else { return Ok(()) };
            let mut packer = translation.layer_packer::<M>(cells);
            for span in even_tiles(layer) {
                run.check_cancelled()?;
                run.observer().advance(span.end - span.start);
                earlier.for_each(span, |rank, value| packer.push(rank, value))?;
            }
            solved.keep(cells, packer.finish())
        },
    )?;

    let mut layers = 1..=plan.ranker.most();
    let next_layer = |workers: &Workers<'_, PairSolver<M::Mark>>| {
        let Some(cells) = layers.next() else { return Ok(None) };
        if !solved.has(cells) {
            solve_layer::<M>(cells, plan, solved, workers, run)?;
        }
        let layer = plan.ranker.layer(cells);
        let packed = match job.spec.values {
            Values::Grundy => workers.solve(blocks_ending_in(layer, positions), |span, _| {
                pack_values(span, translation, solved, written.as_ref())
            }),
            _ => workers.solve(even_tiles(layer), |span, _| pack_outcomes(span, translation, solved, written.as_ref())),
        };
        packed.map(Some)
    };
    let mut tally = Tally::default();
    let mut extra_digest = 0u64;
    let write = |tiles: Vec<PackedSpan>| {
        for tile in &tiles {
            tally = tally.merge(tile.tally);
            extra_digest = extra_digest.wrapping_add(tile.values_digest);
        }
        writer.append_all(tiles.iter().flat_map(|tile| &tile.blocks).map(|block| (block.key, &block.payload)))
    };
    in_layers(run, plan.workers, || Ok(PairSolver::default()), next_layer, write)?;
    let container =
        writer.finish(Totals { positions, p_positions: tally.count, digest: tally.digest, extra_digest })?;
    Ok(Finished { container, resumed: written.is_some() })
}

fn even_tiles(layer: Range<u64>) -> Vec<Range<u64>> {
    let step = (layer.end - layer.start).div_ceil((layer.end - layer.start).div_ceil(TILE_RANKS));
    layer.clone().step_by(step as usize).map(|start| start..layer.end.min(start + step)).collect()
}

/// The ranks of each block of values whose last rank is in `layer`.
fn blocks_ending_in(layer: Range<u64>, positions: u64) -> Vec<Range<u64>> {
    let starts = (layer.start - layer.start % BLOCK_RANKS as u64..layer.end).step_by(BLOCK_RANKS);
    let blocks = starts.map(|start| start..positions.min(start + BLOCK_RANKS as u64));
    blocks.filter(|block| block.end <= layer.end).collect()
}

/// What some ranks add to the table. The blocks that the work file has are left out.
struct PackedSpan {
    blocks: Vec<Block>,
    tally: Tally,
    values_digest: u64,
}

fn pack_outcomes(
    span: Range<u64>,
    translation: &Translation<'_>,
    solved: &Solved,
    written: Option<&Earlier<'_>>,
) -> Result<PackedSpan> {
    let ranks = translation.p_ranks(solved, span.clone());
    let unwritten = match written {
        Some(Earlier::Outcomes(stored)) => stored.gaps(span),
        _ => vec![span],
    };
    let mut blocks = Vec::new();
    for span in unwritten {
        compressed::pack(span, &ranks, &mut blocks)?;
    }
    Ok(PackedSpan { blocks, tally: Tally::of(&ranks), values_digest: 0 })
}

fn pack_values(
    span: Range<u64>,
    translation: &Translation<'_>,
    solved: &Solved,
    written: Option<&Earlier<'_>>,
) -> Result<PackedSpan> {
    let values = translation.grundy_values(solved, span.clone());
    let is_p = |&(rank, &value): &(u64, &u16)| value == 0 && rank > 0;
    let p_ranks = Vec::from_iter(span.clone().zip(&values).filter(is_p).map(|(rank, _)| rank));
    let mut blocks = Vec::new();
    if !written.is_some_and(|written| written.covers(&span)) {
        blocks.push(Block { key: span.start, payload: codec::encode(&values)? });
    }
    Ok(PackedSpan { blocks, tally: Tally::of(&p_ranks), values_digest: codec::digest(span.start, &values) })
}
