//! The public API, with none of the command: these tests also run with `--no-default-features`.

mod errors;
mod listing;
#[path = "../common/oracle.rs"]
mod oracle;
mod progress;
mod three_rows_resume;
