//! The periods of three rows.

use chomp_tablebase::{Result, Source, three_rows::Ending};
use serde::Serialize;

use super::{args::Args, row_summary};
use crate::{dry_run, json, output, progress::Progress};

pub fn run(args: &Args, source: &Source, progress: &Progress) -> Result<()> {
    if args.dry_run.is_set && args.every_position {
        return dry_run::print(&source.estimate_distances()?, args.json);
    }
    if args.dry_run.is_set {
        let side = source.shape().rows().max(source.shape().cols());
        let lines = if args.summary || args.min_period > 1 { 0.0 } else { side as f64 };
        let printing = dry_run::printing(lines, || line(side, side, &Ending::Ends { q: side }, args.json));
        return dry_run::print(&source.estimate_rows()?.then(printing), args.json);
    }
    if args.summary {
        return row_summary::run(args, source, progress);
    }
    // The header waits for the first row, so that a refusal prints nothing.
    let mut header = (!args.json).then_some("r,first_p,period,q,offsets");
    source.for_each_row(|row| {
        if let Some(header) = header.take() {
            output::line(header)?;
        }
        let is_wanted = row.ending.offsets().len() >= args.min_period;
        if is_wanted { output::line(line(row.r, row.first, &row.ending, args.json)) } else { Ok(()) }
    })?;
    Ok(())
}

#[derive(Serialize)]
pub struct RowJson {
    r: u64,
    first_p: u64,
    period: usize,
    q: u64,
    offsets: Vec<u64>,
}

impl RowJson {
    pub fn new(r: u64, first_p: u64, ending: &Ending) -> Self {
        Self { r, first_p, period: ending.offsets().len(), q: ending.column(), offsets: ending.offsets().to_vec() }
    }
}

fn line(r: u64, first: u64, ending: &Ending, as_json: bool) -> String {
    let row = RowJson::new(r, first, ending);
    if as_json {
        return json::text(&row);
    }
    format!("{r},{first},{},{},{}", row.period, row.q, output::joined(&row.offsets, " "))
}
