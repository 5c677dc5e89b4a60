//! How many tails have each period.

use std::collections::BTreeMap;

use chomp_tablebase::{Result, Source, tails::Tail, three_rows::Ending};
use serde::Serialize;

use crate::output;

#[derive(Serialize)]
pub struct SummaryJson<'a> {
    rows: u64,
    max_r: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_value: Option<u32>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    first_grundy: Option<u32>,
}

#[derive(Serialize)]
struct StartJson<'a> {
    q: u64,
    tail: &'a [u64],
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

/// A tail, with its Grundy value if those are listed.
#[derive(Default)]
struct Named {
    rows: Vec<u64>,
    grundy: Option<u32>,
}

impl Named {
    fn text(&self) -> String {
        output::joined(&self.rows, ",")
            + &self.grundy.map(|grundy| format!(" with the value {grundy}")).unwrap_or_default()
    }
}

/// With Grundy values, each tail counts once for each value.
#[derive(Default)]
pub struct Summary {
    has_values: bool,
    max_value: Option<u32>,
    /// For each period, with 0 for none: how many tails have it, and the first.
    periods: BTreeMap<usize, (u64, Named)>,
    /// Of those with no period, how many have no position.
    empty: u64,
    /// The latest start of a period, and the first tail that has it.
    latest: (u64, Named),
}

impl Summary {
    pub fn new(has_values: bool) -> Self {
        Self { has_values, ..Self::default() }
    }

    pub fn add(&mut self, tail: &Tail) {
        let grundy = self.has_values.then_some(tail.grundy);
        let named = || Named { rows: tail.rows.clone(), grundy };
        self.max_value = self.max_value.max(grundy);
        self.periods.entry(tail.period()).or_insert_with(|| (0, named())).0 += 1;
        match tail.ending {
            Some(Ending::Periodic { start, .. }) if start > self.latest.0 || self.latest.1.rows.is_empty() => {
                self.latest = (start, named());
            }
            _ => self.empty += u64::from(tail.ending.is_none()),
        }
    }

    fn tails(&self) -> u64 {
        self.periods.values().map(|(count, _)| count).sum()
    }

    pub fn json(&self, source: &Source) -> SummaryJson<'_> {
        let periods = self.periods.iter().map(|(&period, (tails, first))| PeriodJson {
            period,
            tails: *tails,
            first_tail: &first.rows,
            first_grundy: first.grundy,
        });
        let (q, latest) = &self.latest;
        SummaryJson {
            rows: source.shape().rows(),
            max_r: source.shape().cols(),
            max_value: self.max_value,
            tails: self.tails(),
            without_p_position: self.empty,
            periods: periods.collect(),
            latest_start: StartJson { q: *q, tail: &latest.rows, grundy: latest.grundy },
        }
    }

    pub fn print(&self, source: &Source) -> Result<()> {
        let (counted, position) = match self.max_value {
            Some(greatest) => (format!("pairs of a value up to {greatest} and a tail"), "position"),
            None => ("tails".to_owned(), "P-position"),
        };
        let heading = if self.has_values { "pairs" } else { "tails" };
        output::line(format_args!("The {} {counted} of {}\n", self.tails(), source.shape()))?;
        output::line(format_args!("{:>6} {heading:>10}  first", "period"))?;
        for (&period, (count, first)) in &self.periods {
            let period = if period == 0 { "none".to_owned() } else { period.to_string() };
            output::line(format_args!("{period:>6} {count:>10}  {}", first.text()))?;
        }
        output::line(format_args!("\nOf those with no period, {} have no {position}, and the rest end.", self.empty))?;
        let start = self.latest.0;
        let tail = self.latest.1.text();
        output::line(format_args!("The latest period starts at q = {start}, over {tail}. Each period is proved."))
    }
}
