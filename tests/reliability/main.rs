//! The promises of docs/reliability.md, for every kind of table.

#[path = "../common/mod.rs"]
mod common;

mod damage;
mod extend;
mod fixtures;
mod forged_rows;
mod format;
mod image;
mod jobs;
#[cfg(unix)]
mod limits;
mod resume;
mod sharing;
#[cfg(unix)]
mod signals;
mod verify;
