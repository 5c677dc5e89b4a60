//! The periods of tails.

use std::io::Write;

use chomp_tablebase::{Result, Settings, Source, Values, tails::Tail, three_rows::Ending};
use serde::Serialize;

use super::{args::Args, tail_summary::Summary};
use crate::{dry_run, json, output, progress::Progress};

/// `source`, with a tall board of three columns turned into the three rows that it stands for.
pub fn upright(source: Source, settings: &Settings) -> Result<Source> {
    let is_turned = source.stored().is_none() && !source.has_tails() && source.shape().rows() != 3;
    if is_turned { Source::from_shape(source.shape().transposed(), settings) } else { Ok(source) }
}

pub fn run(args: &Args, source: &Source, values: Values, progress: &Progress) -> Result<()> {
    let has_values = values == Values::Grundy;
    if args.dry_run.is_set {
        let estimate = if has_values { source.estimate_tail_values(args.max_value) } else { source.estimate_tails() };
        return dry_run::print(&estimate?, args.json);
    }
    if args.infinite {
        return print_infinite_rows(args, source);
    }
    let for_each = |visit: &mut (dyn FnMut(&Tail) -> Result<()> + Send)| match has_values {
        true => source.for_each_tail_value(args.max_value, visit),
        false => source.for_each_tail(visit),
    };
    if args.summary {
        let mut summary = Summary::new(has_values);
        for_each(&mut |tail| {
            summary.add(tail);
            Ok(())
        })?;
        progress.clear();
        return if args.json { output::json(&summary.json(source)) } else { summary.print(source) };
    }
    // The header waits for the first tail, so that a refusal prints nothing.
    let mut header =
        (!args.json).then_some(if has_values { "tail,grundy,period,q,offsets" } else { "tail,period,q,offsets" });
    let mut text = Vec::new();
    for_each(&mut |tail| {
        header.take().map(output::line).transpose()?;
        let found = TailJson { grundy: has_values.then_some(tail.grundy), ..TailJson::new(tail) };
        match () {
            () if found.period < args.min_period => Ok(()),
            () if args.json => output::line(json::text(&found)),
            () => output::bytes(found.csv(&mut text)),
        }
    })
}

#[derive(Serialize)]
struct InfiniteJson<'a> {
    tail: &'a [u64],
    grundy: Option<u32>,
}

fn print_infinite_rows(args: &Args, source: &Source) -> Result<()> {
    let listed = source.infinite_rows(args.max_value)?;
    (!args.json).then_some("tail,grundy").map(output::line).transpose()?;
    listed.iter().try_for_each(|rows| match args.json {
        true => output::json(&InfiniteJson { tail: &rows.tail, grundy: rows.grundy }),
        false => output::line(format_args!(
            "{},{}",
            output::joined(&rows.tail, " "),
            output::joined(rows.grundy.as_slice(), "")
        )),
    })
}

#[derive(Serialize)]
pub struct TailJson {
    tail: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
    period: usize,
    q: Option<u64>,
    offsets: Vec<u64>,
}

impl TailJson {
    pub fn new(tail: &Tail) -> Self {
        let ending = tail.ending.as_ref();
        let offsets = ending.map_or(&[][..], Ending::offsets).to_vec();
        Self { tail: tail.rows.clone(), grundy: None, period: tail.period(), q: ending.map(Ending::column), offsets }
    }

    /// Its line, in `text`. Nearly all of a listing is offsets.
    fn csv<'t>(&self, text: &'t mut Vec<u8>) -> &'t [u8] {
        let grundy = self.grundy.map(|grundy| format!("{grundy},")).unwrap_or_default();
        text.clear();
        let _ = write!(
            text,
            "{},{grundy}{},{},",
            output::joined(&self.tail, " "),
            self.period,
            output::joined(self.q.as_slice(), "")
        );
        output::push_numbers(text, &self.offsets);
        text.push(b'\n');
        text
    }
}
