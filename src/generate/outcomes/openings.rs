//! A sweep that stores no table, and keeps only the P-positions that an opening leaves.

use super::OutcomePlan;
use crate::{
    generate::estimate::{self, Destination},
    position::{
        Board, Ranker,
        boxes::{BoxRanker, Cell, Sides},
    },
    query::{
        boxes::openings::{OpeningSearch, by_box},
        openings::{self, Openings},
    },
    run::{Error, ErrorKind, Result, Run, temporary_folder},
    sweep::outcomes::Packing,
    table::{Spec, TableWriter, compressed::Block},
};

type Sift = Box<dyn Fn(&mut Vec<u64>) + Sync>;

pub(in crate::generate) fn board_openings(spec: Spec, board: Board, run: &Run) -> Result<Openings> {
    let ranker = Ranker::new(board)?;
    let mut found = Openings::new(board);
    for_each_sifted(spec, run, |ranks| found.extend(openings::among(&ranker, ranks)))?;
    Ok(found)
}

pub(in crate::generate) fn box_openings(
    spec: Spec,
    sides: Sides,
    run: &Run,
) -> Result<impl Iterator<Item = (Sides, Vec<Cell>)> + use<>> {
    let ranker = BoxRanker::within(sides, || run.memory())?;
    let mut found = Vec::new();
    for_each_sifted(spec, run, |ranks| {
        let mut search = OpeningSearch::new(&ranker);
        ranks.iter().for_each(|&rank| _ = search.examine(rank));
        found.append(&mut search.found);
    })?;
    Ok(by_box(sides, found))
}

/// Visits runs of rising P ranks that one bite from a full board or box leaves.
fn for_each_sifted(spec: Spec, run: &Run, mut visit: impl FnMut(&[u64]) + Send) -> Result<()> {
    let plan = OutcomePlan::new(spec, run)?;
    plan.check_limits()?;
    estimate::require_memory_for_files(spec, Destination::Visitor, run)?;
    TableWriter::temporary(spec)?.require_disk(plan.needs().scratch_bytes)?;
    estimate::announce(spec, Destination::Visitor, &[], run);
    let mut write = |blocks: Vec<Block>| {
        for block in blocks {
            let mut ranks = Vec::new();
            block.unpack(&mut ranks).map_err(|fault| Error::new(ErrorKind::Damaged, format!("a block {fault}")))?;
            visit(&ranks);
        }
        Ok(())
    };
    plan.sweep(&[], Packing::Sifted(&sift_for_openings(spec, run)?), &mut write, &temporary_folder(), run).map(drop)
}

/// Keeps only the ranks of the positions that one bite leaves.
pub(super) fn sift_for_openings(spec: Spec, run: &Run) -> Result<Sift> {
    if let Some(sides) = spec.sides {
        let ranker = BoxRanker::within(sides, || run.memory())?;
        return Ok(Box::new(move |ranks| {
            let mut search = OpeningSearch::new(&ranker);
            sift(ranks, |rank| {
                let next = search.examine(rank);
                (search.found.pop().is_some(), next)
            });
        }));
    }
    let ranker = Ranker::new(spec.board)?;
    Ok(Box::new(move |ranks| {
        let mut rows = vec![0; ranker.rows()];
        sift(ranks, |rank| {
            let (opening, next) = openings::examine(&ranker, rank, &mut rows);
            (opening.is_some(), next)
        });
    }))
}

/// `examine` says whether to keep a rank, and which is the next that is worth a look.
fn sift(ranks: &mut Vec<u64>, mut examine: impl FnMut(u64) -> (bool, u64)) {
    let mut kept = Vec::new();
    let mut rest = &ranks[..];
    while let Some(&rank) = rest.first() {
        let (is_kept, next) = examine(rank);
        kept.extend(is_kept.then_some(rank));
        rest = &rest[rest.partition_point(|&rank| rank < next)..];
    }
    ranks.clone_from(&kept);
}
