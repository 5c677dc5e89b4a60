//! A listing of positions, a batch at a time.

use std::sync::{Arc, Mutex, PoisonError};

use chomp_tablebase::{Batch, Result};
use pyo3::{prelude::*, types::PyByteArray};

use crate::job::Stop;

#[pyclass(frozen, module = "chomp_tablebase._native")]
pub struct Stream {
    batches: Mutex<Box<dyn Iterator<Item = Result<Batch>> + Send>>,
    stop: Arc<Stop>,
}

impl Stream {
    pub fn new(batches: impl Iterator<Item = Result<Batch>> + Send + 'static, stop: &Arc<Stop>) -> Self {
        Self { batches: Mutex::new(Box::new(batches)), stop: stop.clone() }
    }
}

#[pymethods]
impl Stream {
    /// Native 64-bit lengths, a byte a position that is 1 for P, and 64-bit values.
    fn next_batch<'py>(&self, py: Python<'py>) -> PyResult<Option<[Bound<'py, PyByteArray>; 3]>> {
        let next = || self.batches.lock().unwrap_or_else(PoisonError::into_inner).next().transpose();
        Ok(self.stop.run(py, next)?.map(|batch| {
            let lengths: Vec<u8> = batch.lengths().iter().flat_map(|length| length.to_ne_bytes()).collect();
            let values = batch.values().iter().flat_map(|&value| i64::from(value).to_ne_bytes()).collect();
            let is_p = batch.is_p().iter().map(|&is_p| u8::from(is_p)).collect();
            [lengths, is_p, values].map(|bytes| PyByteArray::new(py, &bytes))
        }))
    }
}
