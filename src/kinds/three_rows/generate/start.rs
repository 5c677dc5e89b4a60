//! Where a run starts: afresh, at its work file's last checkpoint, or at one of another table.

use super::recorder::{Recorder, endings_before};
use crate::{
    file::TableWriter,
    kinds::{
        common::Job,
        three_rows::{
            codec::Checkpoint,
            query::{StoredRows, ThreeRowTable},
            solve::{ThreeRowSolver, Tuning, cells_before},
        },
    },
    run::Result,
};

pub(super) struct FirstState {
    pub solver: ThreeRowSolver,
    pub recorder: Recorder,
    /// Whether the work file had a checkpoint.
    pub resumed: bool,
}

pub(super) fn start(job: &Job<'_, ThreeRowTable>, last_row: u32, mut writer: TableWriter) -> Result<FirstState> {
    let own = |writer: &TableWriter| writer.written()?.map(|written| StoredRows::new(written, last_row)).transpose();
    let kept = own(&writer)?.and_then(|stored| stored.index.checkpoints.last().cloned());
    writer.truncate(kept.as_ref().map_or(0, Checkpoint::blocks_through))?;
    let column = kept.as_ref().map_or(0, |kept| kept.column);
    if kept.is_some() {
        job.announce_resume(cells_before(column, last_row), cells_before(u32::MAX, last_row));
    }

    if let Some(other) = job.from.map(ThreeRowTable::stored) {
        // Two tables are alike until one of them lacks a row that the other has.
        let shared = if other.last_row == last_row { u32::MAX } else { other.last_row.min(last_row) + 1 };
        let usable = |checkpoint: &&Checkpoint| column < checkpoint.column && checkpoint.column <= shared;
        if let Some(checkpoint) = other.index.checkpoints.iter().rfind(usable) {
            writer.truncate(0)?;
            for block in 0..checkpoint.blocks_through() {
                job.run.check_cancelled()?;
                writer.append(other.container.key(block), &other.container.payload(block)?)?;
            }
            let start = restore(other, checkpoint, last_row, writer)?;
            return Ok(FirstState { resumed: kept.is_some(), ..start });
        }
    }
    let Some((mut stored, checkpoint)) = own(&writer)?.zip(kept) else {
        let solver = ThreeRowSolver::new(last_row, Tuning::default());
        return Ok(FirstState { solver, recorder: Recorder::new(writer, last_row), resumed: false });
    };
    stored.index.close(checkpoint.rows().end, endings_before(column, checkpoint.rows().start, last_row));
    restore(&stored, &checkpoint, last_row, writer)
}

/// Goes on from `checkpoint`, whose blocks are the last that `writer` has.
fn restore(stored: &StoredRows, checkpoint: &Checkpoint, last_row: u32, writer: TableWriter) -> Result<FirstState> {
    let known = endings_before(checkpoint.column, checkpoint.rows().start, last_row);
    let solver = stored.restore(checkpoint, last_row, &stored.firsts(0..checkpoint.rows().end)?, known)?;
    let mut recorder = Recorder::new(writer, last_row);
    for piece in stored.index.endings.iter().take_while(|piece| piece.rows.start < known) {
        recorder.restore(stored.rows(piece.rows.start..piece.rows.end.min(known))?, checkpoint.rows());
    }
    Ok(FirstState { solver, recorder, resumed: true })
}
