//! The periods of three rows.

use chomp_tablebase::{Result, Source, three_rows::Ending};
use serde::Serialize;

use super::args::Args;
use crate::{
    distances::{Extremes, RowMeasure, RowSummary},
    dry_run, json, output,
    progress::Progress,
};

pub fn run(args: &Args, source: &Source, progress: &Progress) -> Result<()> {
    if args.dry_run.is_set {
        let side = source.shape().rows().max(source.shape().cols());
        let lines = if args.summary || args.min_period > 1 { 0.0 } else { side as f64 };
        let printing = dry_run::printing(lines, || line(side, side, &Ending::Ends { q: side }, args.json));
        return dry_run::print(&source.estimate_rows()?.then(printing), args.json);
    }
    if args.summary {
        let mut summary = RowSummary::default();
        source.for_each_row(|row| {
            summary.add(row);
            Ok(())
        })?;
        progress.clear();
        return if args.json { output::json(&RowSummaryJson::new(&summary)) } else { print_summary(&summary) };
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

#[derive(Serialize)]
struct RowSummaryJson {
    max_r: u64,
    periods: Vec<RowPeriodJson>,
    distances: Vec<ExtremesJson>,
    distances_by_decade: Vec<DecadeJson>,
}

#[derive(Serialize)]
struct RowPeriodJson {
    period: usize,
    rows: u64,
    first_r: u64,
}

#[derive(Serialize)]
struct ExtremesJson {
    line: &'static str,
    least: f64,
    least_r: u64,
    greatest: f64,
    greatest_r: u64,
}

#[derive(Serialize)]
struct DecadeJson {
    #[serde(flatten)]
    extremes: ExtremesJson,
    from_r: u64,
    to_r: u64,
}

impl ExtremesJson {
    fn new(line: RowMeasure, extremes: &Extremes) -> Self {
        let (least, least_r) = extremes.least;
        let (greatest, greatest_r) = extremes.greatest;
        Self { line: line.name(), least, least_r, greatest, greatest_r }
    }
}

impl RowSummaryJson {
    fn new(summary: &RowSummary) -> Self {
        let periods = summary.periods.iter().map(|(&period, count)| RowPeriodJson {
            period,
            rows: count.rows,
            first_r: count.first_row,
        });
        let decades = summary.by_decade.iter().map(|(&(decade, line), extremes)| DecadeJson {
            extremes: ExtremesJson::new(line, extremes),
            from_r: 10u64.pow(decade),
            to_r: (10u64.pow(decade + 1) - 1).min(summary.max_r),
        });
        Self {
            max_r: summary.max_r,
            periods: periods.collect(),
            distances: summary.extremes.iter().map(|(&line, extremes)| ExtremesJson::new(line, extremes)).collect(),
            distances_by_decade: decades.collect(),
        }
    }
}

fn print_summary(summary: &RowSummary) -> Result<()> {
    output::line(format_args!("Rows 1 to {}\n\n{:>6} {:>10} {:>10}", summary.max_r, "period", "rows", "first r"))?;
    for (&period, count) in &summary.periods {
        let period = if period == 0 { "ends".to_owned() } else { period.to_string() };
        output::line(format_args!("{period:>6} {:>10} {:>10}", count.rows, count.first_row))?;
    }
    output::line(format_args!("\n{:<28} {:>8} {:>10} {:>9} {:>10}", "distance", "least", "at r", "greatest", "at r"))?;
    for (line, Extremes { least: (least, least_r), greatest: (most, most_r) }) in &summary.extremes {
        output::line(format_args!("{:<28} {least:>8.4} {least_r:>10} {most:>9.4} {most_r:>10}", line.formula()))?;
    }
    output::line("\nEach period is proved. That the distances stay bounded is a conjecture.")
}
