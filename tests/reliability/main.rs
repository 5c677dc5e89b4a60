//! The promises of docs/reliability.md, for every kind of table.

#[path = "../common/mod.rs"]
mod common;

mod changing;
#[cfg(target_os = "linux")]
mod clusters;
mod damage;
mod dry_run;
mod extend;
mod fixtures;
mod forgery;
mod format;
mod image;
mod jobs;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod outputs;
mod resume;
mod sharing;
#[cfg(unix)]
mod signals;
mod verify;
