//! Table files, as docs/format.md specifies them. What a block holds is its kind's own affair, but for lists of
//! P-positions, which several kinds share.

mod cache;
mod claim;
pub mod compressed;
mod container;
pub mod dense;
mod dense_file;
mod digest;
mod frame;
mod header;
pub mod packing;
mod paths;
mod rising;
mod spec;
mod storage;
mod stored_ranks;
#[cfg(test)]
pub(crate) mod testing;
mod work_file;
mod writer;

pub use cache::PIECE_BYTES;
pub use container::Container;
pub use dense_file::{DenseFile, DensePart};
pub use digest::{Tally, mix};
pub use header::{Totals, words};
pub use paths::{folder_of, work_path};
pub use spec::{Engine, Layout, Spec, TAIL_ROWS, Values};
pub use stored_ranks::{StoredRanks, read_outcomes};
pub use writer::{TableWriter, checkpoints_of};

/// What is wrong with a block's payload. [`Container::damaged_block`] adds the file and the remedy.
pub type Fault = &'static str;
