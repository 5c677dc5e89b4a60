use std::path::Path;

use super::checks::check_checksums;
use crate::{
    file::{Container, Spec, TableWriter},
    run::{Error, Result, Run},
};

/// One table to make. Its kind plans first, and asks for the writer only if the plan fits.
pub(crate) struct Job<'a, Table> {
    pub spec: Spec,
    pub run: &'a Run,
    /// A table of the same kind to go on from.
    pub from: Option<&'a Table>,
    /// `None` for a temporary table.
    pub output: Option<&'a Path>,
    pub force: bool,
    /// Says what the job will take, once it is known which work files it may go on from.
    pub announce: &'a (dyn Fn(&[&Container]) + Sync),
}

pub(crate) struct Finished {
    pub container: Container,
    /// Whether it went on from a checkpoint.
    pub resumed: bool,
}

/// What a job takes, by its own plan.
#[derive(Default)]
pub(crate) struct Needs {
    pub memory_bytes: u64,
    pub table_bytes: u64,
    pub scratch_bytes: u64,
    /// As many of the run's threads as it can use.
    pub workers: usize,
    /// The workers and the memory of each further process that takes part.
    pub others: Vec<(usize, u64)>,
    /// In a unit that takes about as long on any shape of one kind, and is roughly a nanosecond.
    pub work: f64,
    /// The limit of size that the job would be refused for, though it has a plan.
    pub past_limit: Option<Error>,
}

impl Needs {
    pub fn disk_bytes(&self) -> u64 {
        self.table_bytes.saturating_add(self.scratch_bytes)
    }
}

impl<'a, Table> Job<'a, Table> {
    /// A table with no file and no notice.
    pub fn temporary(spec: Spec, run: &'a Run) -> Self {
        Self { spec, run, from: None, output: None, force: false, announce: &|_| {} }
    }

    /// The writer, with any blocks that an earlier run of this job left.
    pub fn writer(&self) -> Result<TableWriter> {
        let writer = match self.output {
            Some(output) => TableWriter::resume(self.spec, output, self.force, check_checksums, self.run)?,
            None => TableWriter::temporary(self.spec)?,
        };
        let written = writer.written()?;
        (self.announce)(&Vec::from_iter(written.iter().chain(writer.older().as_deref())));
        Ok(writer)
    }

    /// Tells the user that `done` of `total` units of work were found in the work file.
    pub fn announce_resume(&self, done: u64, total: u64) {
        let percent = (100.0 * done as f64 / total.max(1) as f64).floor();
        self.run.observer().notice(&format!("resuming {} from its checkpoint, {percent}% done", self.spec.shape));
    }
}
