//! An export as an iterator. The library pushes batches and Python pulls them, so a thread stands between.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver},
    },
    thread,
};

use chomp_tablebase::{
    Error, ErrorKind, Result, Table,
    internal::report::export::{Export, Selection},
};
use pyo3::{exceptions::PyRuntimeError, prelude::*, types::PyByteArray};

use crate::job::{raise, wait};

/// Batches of row lengths, as native 64-bit numbers. Dropping it stops the thread.
#[pyclass(frozen, module = "chomp_tablebase._native")]
pub struct Stream {
    /// The lengths of one position.
    #[pyo3(get)]
    height: usize,
    /// `None` marks the end, so that a thread which died does not pass for one that finished.
    batches: Mutex<Receiver<Result<Option<Vec<u8>>>>>,
}

impl Stream {
    pub fn start(table: Arc<Table>, selection: Selection) -> PyResult<Self> {
        let height = Export::new(&table, &selection).map_err(raise)?.height();
        let (sender, batches) = mpsc::sync_channel(2);
        thread::Builder::new().spawn(move || {
            let result = Export::new(&table, &selection).and_then(|export| {
                export.for_each_batch(&mut |batch| {
                    let bytes = batch.lengths.iter().flat_map(|length| length.to_ne_bytes()).collect();
                    sender.send(Ok(Some(bytes))).map_err(|_| Error::new(ErrorKind::Interrupted, "nobody is reading"))
                })
            });
            // If this fails, nobody is left to tell.
            let _ = sender.send(result.map(|()| None));
        })?;
        Ok(Self { height, batches: Mutex::new(batches) })
    }
}

#[pymethods]
impl Stream {
    fn next_batch<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyByteArray>>> {
        let message = py.detach(|| wait(&self.batches.lock().unwrap_or_else(PoisonError::into_inner)))?;
        let batch = message.ok_or_else(|| PyRuntimeError::new_err("the positions stopped before their end"))?;
        Ok(batch.map_err(raise)?.map(|bytes| PyByteArray::new(py, &bytes)))
    }
}
