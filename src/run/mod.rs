//! What every job needs: errors, threads, the CPU path, the memory budget, progress and cancelling.

mod budget;
pub(crate) mod cluster;
mod cpu;
mod error;
mod estimate;
pub(crate) mod launcher;
pub(crate) mod mapping;
mod observer;
pub(crate) mod pace;
mod search;
mod settings;
mod threads;
pub(crate) mod vector;
mod wording;

pub(crate) use budget::{Ulimits, is_in_memory, temporary_folder};
pub use cpu::{Cpu, CpuPath};
pub use error::{Cause, Error, ErrorKind, Result};
pub use estimate::Estimate;
pub use observer::Observer;
pub(crate) use search::first_where;
pub use settings::{Run, Settings};
pub(crate) use threads::lock;
pub use wording::format_duration;
pub(crate) use wording::{format_bytes, rounded_up};
