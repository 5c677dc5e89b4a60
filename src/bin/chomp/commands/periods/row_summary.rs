//! `periods --summary` of three rows.

use chomp_tablebase::{
    Result, Source,
    three_rows::{Distances, Extreme, LoserLine, Row, Spread},
};
use serde::Serialize;

use super::args::Args;
use crate::{
    distances::{Extremes, RowMeasure, RowSummary},
    output,
    progress::Progress,
};

pub fn run(args: &Args, source: &Source, progress: &Progress) -> Result<()> {
    let mut summary = RowSummary::default();
    let add = |row: &Row| {
        summary.add(row);
        Ok(())
    };
    let distances = if args.every_position {
        Some(source.distances_with_rows(add)?)
    } else {
        source.for_each_row(add)?;
        None
    };
    progress.clear();
    if args.json {
        return output::json(&RowSummaryJson::new(&summary, distances.as_ref()));
    }
    print_rows(&summary)?;
    if let Some(distances) = &distances {
        print_extremes(distances)?;
        print_histograms(&distances.overall)?;
    }
    output::line("\nEach period is proved. That the distances stay bounded is a conjecture.")
}

#[derive(Serialize)]
struct RowSummaryJson<'a> {
    max_r: u64,
    periods: Vec<RowPeriodJson>,
    distances: Vec<ExtremesJson<'a>>,
    distances_by_decade: Vec<DecadeJson<'a>>,
}

#[derive(Serialize)]
struct RowPeriodJson {
    period: usize,
    rows: u64,
    first_r: u64,
}

/// The positions and the histogram are only for the lines that every position is measured against.
#[derive(Default, Serialize)]
struct ExtremesJson<'a> {
    line: String,
    least: f64,
    least_r: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    least_position: Option<[u64; 3]>,
    greatest: f64,
    greatest_r: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    greatest_position: Option<[u64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    histogram: Option<&'a [u64]>,
}

#[derive(Serialize)]
struct DecadeJson<'a> {
    #[serde(flatten)]
    extremes: ExtremesJson<'a>,
    from_r: u64,
    to_r: u64,
}

impl<'a> ExtremesJson<'a> {
    fn of_rows(measure: RowMeasure, extremes: &Extremes) -> Self {
        let (least, least_r) = extremes.least;
        let (greatest, greatest_r) = extremes.greatest;
        Self { line: measure.name().to_owned(), least, least_r, greatest, greatest_r, ..Self::default() }
    }

    fn of_positions(spread: &'a Spread) -> Self {
        Self {
            line: spread.line.to_string(),
            least: spread.least.distance,
            least_r: spread.least.position[2],
            least_position: Some(spread.least.position),
            greatest: spread.greatest.distance,
            greatest_r: spread.greatest.position[2],
            greatest_position: Some(spread.greatest.position),
            positions: Some(spread.positions()),
            histogram: Some(&spread.histogram),
        }
    }
}

impl<'a> RowSummaryJson<'a> {
    fn new(summary: &RowSummary, of_positions: Option<&'a Distances>) -> Self {
        let periods = summary.periods.iter().map(|(&period, count)| RowPeriodJson {
            period,
            rows: count.rows,
            first_r: count.first_row,
        });
        let mut distances = Vec::from_iter(
            summary.extremes.iter().map(|(&measure, extremes)| ExtremesJson::of_rows(measure, extremes)),
        );
        let mut by_decade = Vec::new();
        for (&(decade, measure), extremes) in &summary.by_decade {
            let extremes = ExtremesJson::of_rows(measure, extremes);
            let to_r = (10u64.pow(decade + 1) - 1).min(summary.max_r);
            by_decade.push(DecadeJson { extremes, from_r: 10u64.pow(decade), to_r });
        }
        if let Some(of_positions) = of_positions {
            distances.extend(of_positions.overall.iter().map(ExtremesJson::of_positions));
            for spread in &of_positions.by_decade {
                let extremes = ExtremesJson::of_positions(spread);
                by_decade.push(DecadeJson { extremes, from_r: *spread.rows.start(), to_r: *spread.rows.end() });
            }
            by_decade.sort_by_key(|decade| decade.from_r);
        }
        Self { max_r: summary.max_r, periods: periods.collect(), distances, distances_by_decade: by_decade }
    }
}

fn print_rows(summary: &RowSummary) -> Result<()> {
    output::line(format_args!("Rows 1 to {}\n\n{:>6} {:>10} {:>10}", summary.max_r, "period", "rows", "first r"))?;
    for (&period, count) in &summary.periods {
        let period = if period == 0 { "ends".to_owned() } else { period.to_string() };
        output::line(format_args!("{period:>6} {:>10} {:>10}", count.rows, count.first_row))?;
    }
    output::line(format_args!("\n{:<28} {:>8} {:>10} {:>9} {:>10}", "distance", "least", "at r", "greatest", "at r"))?;
    for (measure, extremes) in &summary.extremes {
        let formula = measure.formula();
        let (least, least_r) = extremes.least;
        let (greatest, greatest_r) = extremes.greatest;
        output::line(format_args!("{formula:<28} {least:>8.4} {least_r:>10} {greatest:>9.4} {greatest_r:>10}"))?;
    }
    Ok(())
}

fn print_extremes(distances: &Distances) -> Result<()> {
    let text = |extreme: Extreme| format!("{:>9.4}  {}", extreme.distance, output::joined(&extreme.position, ","));
    output::line("\nEvery P-position with q ≤ √2·r, from the nearer line")?;
    for line in LoserLine::ALL {
        let formula = match line {
            LoserLine::Rising => "p − (r + q/√2)",
            LoserLine::Falling => "p − ((1+√2)·r − q/√2)",
        };
        output::line(format_args!(
            "\n{line}: {formula}\n{:>9} {:<37} {:>9}  at",
            "r up to", "    least  at", "greatest"
        ))?;
        for spread in distances.by_decade.iter().filter(|spread| spread.line == line) {
            output::line(format_args!(
                "{:>9} {:<37} {}",
                spread.rows.end(),
                text(spread.least),
                text(spread.greatest)
            ))?;
        }
    }
    Ok(())
}

fn print_histograms(spreads: &[Spread]) -> Result<()> {
    let first_bin = |spread: &Spread| spread.least.distance.floor() as i64;
    let first = spreads.iter().map(first_bin).min().unwrap_or(0);
    let end = spreads.iter().map(|spread| first_bin(spread) + spread.histogram.len() as i64).max().unwrap_or(0);
    let names = String::from_iter(spreads.iter().map(|spread| format!(" {:>16}", spread.line)));
    output::line(format_args!("\n{:>9}{names}", "floor"))?;
    for bin in first..end {
        let count = |spread: &Spread| {
            let index = usize::try_from(bin - first_bin(spread)).ok();
            index.and_then(|index| spread.histogram.get(index).copied()).unwrap_or(0)
        };
        let counts = String::from_iter(spreads.iter().map(|spread| format!(" {:>16}", count(spread))));
        output::line(format_args!("{bin:>9}{counts}"))?;
    }
    Ok(())
}
