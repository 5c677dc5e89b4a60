//! The periods of tails.

use std::collections::BTreeMap;

use chomp_tablebase::{Result, Source, tails::Tail, three_rows::Ending};
use serde::Serialize;

use super::args::Args;
use crate::{dry_run, json, output, progress::Progress};

pub fn run(args: &Args, source: &Source, progress: &Progress) -> Result<()> {
    if args.dry_run.is_set {
        return dry_run::print(&source.estimate_tails()?, args.json);
    }
    if args.summary {
        let mut summary = Summary::default();
        source.for_each_tail(|tail| {
            summary.add(tail);
            Ok(())
        })?;
        progress.clear();
        return if args.json { output::json(&summary.json(source)) } else { summary.print(source) };
    }
    // The header waits for the first tail, so that a refusal prints nothing.
    let mut header = (!args.json).then_some("tail,period,q,offsets");
    source.for_each_tail(|tail| {
        header.take().map(output::line).transpose()?;
        if tail.period() >= args.min_period { output::line(line(tail, args.json)) } else { Ok(()) }
    })
}

#[derive(Serialize)]
pub struct TailJson {
    tail: Vec<u64>,
    period: usize,
    q: Option<u64>,
    offsets: Vec<u64>,
}

impl TailJson {
    pub fn new(tail: &Tail) -> Self {
        let ending = tail.ending.as_ref();
        let offsets = ending.map_or(Vec::new(), |ending| ending.offsets().to_vec());
        Self { tail: tail.rows.clone(), period: tail.period(), q: ending.map(Ending::column), offsets }
    }
}

fn line(tail: &Tail, as_json: bool) -> String {
    let found = TailJson::new(tail);
    if as_json {
        return json::text(&found);
    }
    format!(
        "{},{},{},{}",
        output::joined(&found.tail, " "),
        found.period,
        output::joined(found.q.as_slice(), " "),
        output::joined(&found.offsets, " ")
    )
}

#[derive(Serialize)]
struct SummaryJson<'a> {
    rows: u64,
    max_r: u64,
    tails: u64,
    without_p_position: u64,
    periods: Vec<PeriodJson<'a>>,
    latest_start: StartJson<'a>,
}

#[derive(Serialize)]
struct PeriodJson<'a> {
    period: usize,
    tails: u64,
    first_tail: &'a [u64],
}

#[derive(Serialize)]
struct StartJson<'a> {
    q: u64,
    tail: &'a [u64],
}

#[derive(Default)]
struct Summary {
    /// For each period, with 0 for none: how many tails have it, and the first.
    periods: BTreeMap<usize, (u64, Vec<u64>)>,
    /// Of those with no period, how many have no P-position.
    empty: u64,
    /// The latest start of a period, and the first tail that has it.
    latest: (u64, Vec<u64>),
}

impl Summary {
    fn add(&mut self, tail: &Tail) {
        self.periods.entry(tail.period()).or_insert_with(|| (0, tail.rows.clone())).0 += 1;
        match tail.ending {
            Some(Ending::Periodic { start, .. }) if start > self.latest.0 || self.latest.1.is_empty() => {
                self.latest = (start, tail.rows.clone());
            }
            _ => self.empty += u64::from(tail.ending.is_none()),
        }
    }

    fn tails(&self) -> u64 {
        self.periods.values().map(|(count, _)| count).sum()
    }

    fn json(&self, source: &Source) -> SummaryJson<'_> {
        let periods =
            self.periods.iter().map(|(&period, (tails, first_tail))| PeriodJson { period, tails: *tails, first_tail });
        SummaryJson {
            rows: source.shape().rows(),
            max_r: source.shape().cols(),
            tails: self.tails(),
            without_p_position: self.empty,
            periods: periods.collect(),
            latest_start: StartJson { q: self.latest.0, tail: &self.latest.1 },
        }
    }

    fn print(&self, source: &Source) -> Result<()> {
        let name = |rows: &[u64]| output::joined(rows, ",");
        let board = source.shape();
        output::line(format_args!("The {} tails of {board}\n\n{:>6} {:>10}  first", self.tails(), "period", "tails"))?;
        for (&period, (count, first)) in &self.periods {
            let period = if period == 0 { "none".to_owned() } else { period.to_string() };
            output::line(format_args!("{period:>6} {count:>10}  {}", name(first)))?;
        }
        output::line(format_args!("\nOf those with no period, {} have no P-position, and the rest end.", self.empty))?;
        let start = self.latest.0;
        let tail = name(&self.latest.1);
        output::line(format_args!("The latest period starts at q = {start}, over {tail}. Each period is proved."))
    }
}
