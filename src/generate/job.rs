use std::path::Path;

use crate::{
    query::Table,
    run::{Result, Run},
    table::{Container, Spec, TableWriter},
};

/// One table to make. An engine plans first, and asks for the writer only if the plan fits.
pub(crate) struct Job<'a> {
    pub spec: Spec,
    pub run: &'a Run,
    /// An outcome table of the same engine to go on from.
    pub from: Option<&'a Table>,
    /// `None` for a temporary table.
    pub output: Option<&'a Path>,
    pub force: bool,
    /// Says what the job will take, once it is known which tables and work file it may go on from.
    pub announce: &'a (dyn Fn(&[&Container]) + Sync),
}

pub(crate) struct Finished {
    pub container: Container,
    /// Whether it went on from a checkpoint.
    pub resumed: bool,
}

impl Job<'_> {
    /// The writer, with any blocks that an earlier run of this job left.
    pub fn writer(&self) -> Result<TableWriter> {
        let writer = match self.output {
            Some(output) => TableWriter::resume(self.spec, output, self.force, self.run)?,
            None => TableWriter::temporary(self.spec)?,
        };
        let written = writer.written()?;
        let older = writer.older();
        (self.announce)(&Vec::from_iter(written.iter().chain(older.as_deref()).chain(self.from.map(Table::container))));
        Ok(writer)
    }

    /// Tells the user that `done` of `total` units of work were found in the work file.
    pub fn announce_resume(&self, done: u64, total: u64) {
        let percent = (100.0 * done as f64 / total.max(1) as f64).floor();
        self.run.observer().notice(&format!("resuming {} from its checkpoint, {percent}% done", self.spec.shape()));
    }
}
