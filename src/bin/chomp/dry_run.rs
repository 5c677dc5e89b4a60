//! `--dry-run`, for every command that has it.

use std::{hint::black_box, time::Instant};

use bytesize::ByteSize;
use chomp_tablebase::{Estimate, Result};
use serde::Serialize;

use crate::output;

#[derive(clap::Args)]
pub struct DryRun {
    /// Only estimate the time, memory and disk, and say whether the job fits
    #[arg(long = "dry-run")]
    pub is_set: bool,
}

#[derive(Serialize)]
struct EstimateJson<'a> {
    seconds: f64,
    memory_bytes: Option<u64>,
    disk_bytes: Option<u64>,
    fits: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    processes: Option<usize>,
    #[serde(skip_serializing_if = "<[u64]>::is_empty")]
    process_memory_bytes: &'a [u64],
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// The time to word so many `lines`, each like `line`.
pub fn printing(lines: f64, line: impl Fn() -> String) -> Estimate {
    const SAMPLE: u32 = 2000;
    let started = Instant::now();
    (0..SAMPLE).for_each(|_| drop(black_box(line())));
    Estimate::new(lines * (started.elapsed() / SAMPLE).as_secs_f64(), 0, 0)
}

/// A job that does not fit is an answer too, and no failure.
pub fn print(estimate: &Estimate, as_json: bool) -> Result<()> {
    let reason = estimate.refusal.as_ref().map(output::describe);
    let has_figures = estimate.seconds.is_finite();
    if !as_json {
        if has_figures {
            output::line(format_args!("This would take {estimate}"))?;
        }
        for (process, &bytes) in estimate.process_memory_bytes.iter().enumerate() {
            output::line(format_args!("Process {process} would take {} of memory", ByteSize(bytes)))?;
        }
        return output::line(reason.map_or("It fits".to_owned(), |reason| format!("It does not fit: {reason}")));
    }
    output::json(&EstimateJson {
        seconds: format!("{:.2e}", estimate.seconds).parse().unwrap_or(estimate.seconds),
        memory_bytes: has_figures.then_some(estimate.memory_bytes),
        disk_bytes: has_figures.then_some(estimate.disk_bytes),
        fits: estimate.fits(),
        processes: Some(estimate.process_memory_bytes.len()).filter(|&count| count > 0),
        process_memory_bytes: &estimate.process_memory_bytes,
        reason,
    })
}
