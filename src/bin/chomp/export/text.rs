//! CSV and JSON Lines. Every cell is a number or a letter of ours, so nothing needs quoting.

use std::io::{self, Write};

use chomp_tablebase::{Batch, Outcome};
use serde::Serialize;

use super::columns::Columns;
use crate::json::{self, Displayed};

type Batches<'a> = &'a mut dyn Iterator<Item = io::Result<Batch>>;

/// Numbers below this are copied from a table, with no division and no branch on their digits.
const TABLED: u64 = 1 << 12;

#[derive(Serialize)]
struct LineJson {
    position: [u64; 1],
    outcome: Displayed<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

/// What stands before, between or after the numbers of a line of JSON. It is padded, since a copy of a fixed size is quick.
struct Filler {
    padded: [u8; 32],
    length: usize,
}

impl Filler {
    /// Those of every line with this `outcome`. Serialising each line would take six times as long, so one line is
    /// serialised with a zero for each number, and cut there.
    fn all(outcome: Outcome, columns: &Columns) -> Vec<Self> {
        let value = |name| (columns.value == Some(name)).then_some(0);
        let line =
            LineJson { position: [0], outcome: Displayed(outcome), plies: value("plies"), grundy: value("grundy") };
        let filler = |text: &str| {
            let mut padded = [0; 32];
            padded[..text.len()].copy_from_slice(text.as_bytes());
            Self { padded, length: text.len() }
        };
        (json::text(&line) + "\n").split('0').map(filler).collect()
    }
}

/// Lines in the making.
struct Text {
    bytes: Vec<u8>,
    /// The digits of a number and a comma, with how many bytes they are in the last place.
    cells: Vec<[u8; 8]>,
}

impl Text {
    fn new() -> Self {
        let cell = |number: u64| {
            let digits = format!("{number},");
            let mut cell = [0; 8];
            cell[..digits.len()].copy_from_slice(digits.as_bytes());
            cell[7] = digits.len() as u8;
            cell
        };
        Self { bytes: Vec::new(), cells: (0..TABLED).map(cell).collect() }
    }

    /// Adds `number` and a comma.
    #[inline]
    fn cell(&mut self, number: u64) {
        if number < TABLED {
            let cell = &self.cells[number as usize];
            let end = self.bytes.len() + usize::from(cell[7]);
            self.bytes.extend_from_slice(cell);
            self.bytes.truncate(end);
        } else {
            self.add(itoa::Buffer::new().format(number));
            self.add(",");
        }
    }

    #[inline]
    fn add(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn fill(&mut self, filler: &Filler) {
        let end = self.bytes.len() + filler.length;
        self.bytes.extend_from_slice(&filler.padded);
        self.bytes.truncate(end);
    }

    /// Adds `heights` as lists of these `lengths` at each level, each with a comma.
    fn lists(&mut self, lengths: &[u64], heights: &[u64]) {
        let Some(inner) = lengths.get(1..) else { return heights.iter().for_each(|&height| self.cell(height)) };
        for list in heights.chunks(lengths.iter().product::<u64>() as usize) {
            self.add("[");
            self.lists(inner, list);
            self.close("],");
        }
    }

    /// Puts `text` in place of the comma at the end.
    #[inline]
    fn close(&mut self, text: &str) {
        self.bytes.pop();
        self.add(text);
    }
}

pub fn write_csv(batches: Batches<'_>, columns: &Columns, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<&str> =
        columns.rows.iter().map(String::as_str).chain(columns.outcome).chain(columns.value).collect();
    let mut text = Text::new();
    text.add(&(names.join(",") + "\n"));
    write_lines(batches, text, out, |text, rows, is_p, value| {
        rows.iter().for_each(|&length| text.cell(length));
        if columns.outcome.is_some() {
            text.add(if is_p { "P," } else { "N," });
        }
        if columns.value.is_some() {
            text.cell(value.into());
        }
        text.close("\n");
    })
}

pub fn write_json_lines(batches: Batches<'_>, columns: &Columns, out: &mut dyn Write) -> io::Result<()> {
    let by_outcome = [Outcome::N, Outcome::P].map(|outcome| Filler::all(outcome, columns));
    write_lines(batches, Text::new(), out, |text, rows, is_p, value| {
        let fillers = &by_outcome[usize::from(is_p)];
        text.fill(&fillers[0]);
        match &columns.base {
            Some(base) => text.lists(&base[1..], rows),
            None => rows.iter().take_while(|&&length| length > 0).for_each(|&length| text.cell(length)),
        }
        text.bytes.pop();
        text.fill(&fillers[1]);
        if let Some(last) = fillers.get(2) {
            text.cell(value.into());
            text.bytes.pop();
            text.fill(last);
        }
    })
}

/// Writes what `text` holds, and then a `line` for each position.
fn write_lines(
    batches: Batches<'_>,
    mut text: Text,
    out: &mut dyn Write,
    line: impl Fn(&mut Text, &[u64], bool, u32),
) -> io::Result<()> {
    for batch in batches {
        let batch = batch?;
        for ((rows, &is_p), &value) in
            batch.lengths().chunks_exact(batch.height()).zip(batch.is_p()).zip(batch.values())
        {
            line(&mut text, rows, is_p, value);
        }
        out.write_all(text.bytes.drain(..).as_slice())?;
    }
    out.write_all(&text.bytes)
}
