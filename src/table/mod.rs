//! Table files, as docs/format.md specifies them. This layer knows no solver.

mod cache;
mod claim;
pub mod compressed;
mod container;
pub mod dense;
mod dense_file;
mod digest;
mod frame;
mod header;
mod packing;
mod ranked;
mod spec;
mod storage;
mod stored_ranks;
pub mod tails;
#[cfg(test)]
pub(crate) mod testing;
pub mod three_rows;
pub mod values;
mod work_file;
mod writer;

pub use container::Container;
pub use dense_file::{DenseFile, DensePart};
pub use digest::{Tally, mix};
pub use header::Totals;
pub use ranked::{RankCursor, RankedTable};
pub use spec::{Engine, Layout, Spec, Values};
pub use stored_ranks::StoredRanks;
pub use work_file::{folder_of, work_path};
pub use writer::{TableWriter, checkpoints_of};

/// What is wrong with a block's payload. [`Container::damaged_block`] adds the file and the remedy.
pub type Fault = &'static str;
