//! How many positions each depth holds.

use rayon::prelude::*;

use crate::{
    query::{Contents, Table},
    run::{Error, Result},
    table::Values,
};

/// For each number of plies from 0, the positions of a depth table that last so long.
pub fn count(table: &Table) -> Result<Vec<u64>> {
    let (Contents::Ranked(ranked), Values::Depth) = (table.contents(), table.values()) else {
        let board = table.board();
        return Err(Error::not_covered(format!(
            "layers need depth values; `chomp generate {board} --values depth` makes them"
        )));
    };
    let (run, blocks) = (table.run(), ranked.container().blocks());
    run.observer().begin("counting layers", blocks as u64);
    let add_block = |mut counts: Vec<u64>, block| {
        run.check_cancelled()?;
        let mut values = Vec::new();
        ranked.values(block, &mut values)?;
        // Rank 0 is the empty board, which is no position.
        let values = &values[usize::from(block == 0)..];
        let layers = values.iter().copied().max().map_or(0, |most| most as usize + 1);
        counts.resize(counts.len().max(layers), 0);
        values.iter().for_each(|&plies| counts[plies as usize] += 1);
        run.observer().advance(1);
        Ok(counts)
    };
    let merge = |mut counts: Vec<u64>, other: Vec<u64>| {
        counts.resize(counts.len().max(other.len()), 0);
        counts.iter_mut().zip(other).for_each(|(count, more)| *count += more);
        Ok(counts)
    };
    run.install(|| (0..blocks).into_par_iter().try_fold(Vec::new, add_block).try_reduce(Vec::new, merge))
}
