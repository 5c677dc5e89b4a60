//! The public API, with none of the command: these tests also run with `--no-default-features`.

mod batches;
mod boxes;
mod cells;
mod errors;
mod large;
mod listing;
mod old_work_files;
#[path = "../common/oracle.rs"]
mod oracle;
mod progress;
mod tail_values;
mod tails;
