//! Makes depth and Grundy tables.
//!
//! The solver fills an array of every position's code, and after each of its stages the finished
//! ranks are appended to the table. To resume, the blocks so far are unpacked into a new array.

mod blocks;

use memmap2::MmapMut;

use self::blocks::Blocks;
use super::{Finished, Job};
use crate::{
    run::{Result, Run, format_bytes, mapping},
    solve::values::{Plan, ValueKind},
    table::{TableWriter, Values},
};

/// The solver for tables with these values. Depth serves for outcomes too.
pub(crate) fn kind_for(values: Values) -> ValueKind {
    if values == Values::Grundy { ValueKind::Grundy } else { ValueKind::Depth }
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let (run, board, kind) = (job.run, job.spec.board, kind_for(job.spec.values));
    let plan = Plan::new(board, kind, run, run.memory().saturating_sub(blocks::memory(board, run)))?;
    let working_memory = plan.working_memory().saturating_add(blocks::memory(board, run));
    run.require_memory(job.spec, working_memory)?;

    let writer = job.writer()?;
    let mut codes = allocate_codes(&plan, &writer, working_memory, run)?;
    let mut blocks = Blocks::new(&plan, kind, writer, run);
    let solved = blocks.restore(&mut codes, board)?;
    if solved > 0 {
        job.announce_resume(solved as u64, plan.positions() as u64);
    }
    run.observer().begin(&format!("solving {board}"), (plan.positions() - solved.max(1)) as u64);
    plan.solve(&mut codes, solved, run, |finished| blocks.append(finished))?;
    Ok(Finished { container: blocks.finish()?, resumed: solved > 0 })
}

/// The array of codes: in memory if the budget has room, and otherwise in a scratch file.
fn allocate_codes(plan: &Plan, writer: &TableWriter, working_memory: u64, run: &Run) -> Result<MmapMut> {
    let (array, table) = (plan.array_bytes() as u64, blocks::expected_bytes(plan.positions() as u64));
    if array <= run.memory() - working_memory {
        writer.require_disk(table)?;
        return mapping::map_memory(plan.array_bytes());
    }
    writer.require_disk(table.saturating_add(array))?;
    let (size, folder) = (format_bytes(array), writer.folder());
    run.observer().notice(&format!(
        "keeping {size} of values in a scratch file in {}, to fit the memory budget",
        folder.display()
    ));
    mapping::map_scratch_file(&folder, plan.array_bytes())
}
