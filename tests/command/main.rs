//! The `chomp` command, as users run it. One binary holds these tests, since each takes long to link.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../reliability/image.rs"]
mod image;

mod boxes;
mod cells;
mod cli;
mod estimates;
mod examples;
mod explain;
mod export;
mod games;
mod help;
mod notation;
mod outputs;
mod play;
mod plot;
mod probe_file;
mod sequences;
mod serve;
mod shell;
mod strategy;
mod tail_values;
mod tails;
mod three_rows;
mod values;
mod values_files;
