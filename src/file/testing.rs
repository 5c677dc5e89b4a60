//! Tables for tests, made from lists of ranks.

use fastrand::Rng;

use super::{Container, Spec, TableWriter, compressed};
use crate::{
    run::{Run, Settings},
    shape::Shape,
};

/// A work file that covers about half of so many `positions`, in runs that are drawn at random.
pub(crate) fn scattered_blocks(p_ranks: &[u64], positions: u64, random: &mut Rng) -> Container {
    let mut cuts = Vec::from_iter((0..12).map(|_| random.u64(2..=positions)).chain([0, 2]));
    cuts.sort_unstable();
    let mut blocks = Vec::new();
    for &[start, end] in cuts.as_chunks().0 {
        compressed::pack(start..end, p_ranks, &mut blocks).unwrap();
    }
    random.shuffle(&mut blocks);
    let board = Shape::board(1, positions).unwrap();
    let spec = Spec::of_outcomes(board, None).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let run = Run::new(&Settings::new()).unwrap();
    let mut writer = TableWriter::resume(spec, &folder.path().join("table"), false, |_, _| Ok(()), &run).unwrap();
    writer.append_all(blocks.iter().map(|block| (block.key, &block.payload))).unwrap();
    writer.written().unwrap().unwrap()
}
