//! Makes depth and Grundy tables.
//!
//! The solver fills an array of every position's code, and each block is appended to the table
//! once its ranks are there. To resume, the blocks so far are unpacked into a new array.

mod blocks;

use memmap2::MmapMut;

use self::blocks::Blocks;
use super::solve::{Measure, ValuePlan};
use crate::{
    file::{Spec, TableWriter, Values},
    kinds::common::{Finished, Job, Needs, ranked::RankedTable},
    run::{Result, Run, format_bytes, mapping},
    shape::count_diagrams,
};

/// What one position adds to [`Needs::work`].
const POSITION_WORK: f64 = 4.0;

pub(super) fn plan(spec: Spec, run: &Run) -> Result<(ValuePlan, Needs)> {
    run.require_alone(format_args!("{} values", spec.values))?;
    let positions = count_diagrams(spec.board().rows(), spec.board().cols()).unwrap_or(u64::MAX);
    let index = blocks::index_bytes(positions);
    let plan = ValuePlan::new(spec.board(), Measure::of(spec.values), run, run.memory().saturating_sub(index))?;
    let working = plan.working_memory().saturating_add(index);
    let array = plan.array_bytes() as u64;
    run.require_memory(spec, working)?;
    let scratch_bytes = if array <= run.memory() - working { 0 } else { array };
    // Depths pack into about 1.3 bits a position, and Grundy values into 6.
    let table_bytes = positions / 25 * if spec.values == Values::Depth { 4 } else { 19 };
    let needs = Needs {
        memory_bytes: working + array - scratch_bytes,
        table_bytes,
        scratch_bytes,
        workers: plan.workers,
        work: POSITION_WORK * positions as f64,
        ..Needs::default()
    };
    Ok((plan, needs))
}

pub(super) fn generate(job: &Job<'_, RankedTable>) -> Result<Finished> {
    let run = job.run;
    let board = job.spec.board();
    let measure = Measure::of(job.spec.values);
    let (plan, needs) = plan(job.spec, run)?;
    let writer = job.writer()?;
    writer.require_disk(needs.disk_bytes())?;
    let mut codes = allocate_codes(&plan, needs, &writer, run)?;
    let mut blocks = Blocks::new(&plan, measure, writer);
    let solved = blocks.restore(&mut codes, board, run)?;
    if solved > 0 {
        job.announce_resume(solved as u64, plan.positions() as u64);
    }
    run.observer().begin(&format!("solving {board}"), (plan.positions() - solved.max(1)) as u64);
    Ok(Finished { container: blocks.finish(&mut codes, solved, run)?, resumed: solved > 0 })
}

fn allocate_codes(plan: &ValuePlan, needs: Needs, writer: &TableWriter, run: &Run) -> Result<MmapMut> {
    if needs.scratch_bytes == 0 {
        return mapping::map_memory(plan.array_bytes());
    }
    let size = format_bytes(needs.scratch_bytes);
    let folder = writer.folder();
    run.observer().notice(&format!(
        "keeping {size} of values in a scratch file in {}, to fit the memory budget",
        folder.display()
    ));
    mapping::map_scratch_file(&folder, plan.array_bytes())
}
