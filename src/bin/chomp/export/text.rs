//! CSV and JSON Lines. Every cell is a number or a letter of ours, so nothing needs quoting.

use std::io::{self, Write};

use chomp_tablebase::{Batch, Outcome};
use serde::Serialize;

use super::columns::ColumnNames;
use crate::json::{self, Displayed};

type Batches<'a> = &'a mut dyn Iterator<Item = io::Result<Batch>>;

/// Numbers below this are copied from a table, with no division and no branch on their digits.
const TABLED: u64 = 1 << 12;

/// With its comma and brackets.
const MOST_NUMBER_BYTES: usize = 40;
/// The names, outcome and value of a line, with their padding.
const MOST_OTHER_BYTES: usize = 128;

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
    fn all(outcome: Outcome, columns: &ColumnNames) -> Vec<Self> {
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
    /// The lines up to `end`, and then room for one more.
    bytes: Vec<u8>,
    end: usize,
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
        Self { bytes: Vec::new(), end: 0, cells: (0..TABLED).map(cell).collect() }
    }

    /// Adds each number and a comma.
    #[inline]
    fn cells<'a>(&mut self, numbers: impl Iterator<Item = &'a u64>) {
        // Locals stay in registers, where fields would be stored after each copy.
        let bytes = &mut self.bytes[..];
        let mut end = self.end;
        for &number in numbers {
            if number < TABLED {
                let cell = self.cells[number as usize];
                bytes[end..end + 8].copy_from_slice(&cell);
                end += usize::from(cell[7]);
            } else {
                let mut buffer = itoa::Buffer::new();
                let digits = buffer.format(number).as_bytes();
                bytes[end..][..digits.len()].copy_from_slice(digits);
                bytes[end + digits.len()] = b',';
                end += digits.len() + 1;
            }
        }
        self.end = end;
    }

    #[inline]
    fn add(&mut self, text: &str) {
        self.bytes[self.end..][..text.len()].copy_from_slice(text.as_bytes());
        self.end += text.len();
    }

    #[inline]
    fn fill(&mut self, filler: &Filler) {
        self.bytes[self.end..][..filler.padded.len()].copy_from_slice(&filler.padded);
        self.end += filler.length;
    }

    /// Adds `heights` as lists of these `lengths` at each level, each with a comma.
    fn lists(&mut self, lengths: &[u64], heights: &[u64]) {
        let Some(inner) = lengths.get(1..) else { return self.cells(heights.iter()) };
        for list in heights.chunks(lengths.iter().product::<u64>() as usize) {
            self.add("[");
            self.lists(inner, list);
            self.close("],");
        }
    }

    /// Puts `text` in place of the comma at the end.
    #[inline]
    fn close(&mut self, text: &str) {
        self.end -= 1;
        self.add(text);
    }
}

pub fn write_csv(batches: Batches<'_>, columns: &ColumnNames, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<&str> =
        columns.rows.iter().map(String::as_str).chain(columns.outcome).chain(columns.value).collect();
    let mut text = Text::new();
    text.bytes = (names.join(",") + "\n").into_bytes();
    text.end = text.bytes.len();
    write_lines(batches, text, out, |text, rows, is_p, value| {
        text.cells(rows.iter());
        if columns.outcome.is_some() {
            text.add(if is_p { "P," } else { "N," });
        }
        if columns.value.is_some() {
            text.cells([value.into()].iter());
        }
        text.close("\n");
    })
}

pub fn write_json_lines(batches: Batches<'_>, columns: &ColumnNames, out: &mut dyn Write) -> io::Result<()> {
    let by_outcome = [Outcome::N, Outcome::P].map(|outcome| Filler::all(outcome, columns));
    write_lines(batches, Text::new(), out, |text, rows, is_p, value| {
        let fillers = &by_outcome[usize::from(is_p)];
        text.fill(&fillers[0]);
        match &columns.base {
            Some(base) => text.lists(&base[1..], rows),
            None => text.cells(rows.iter().take_while(|&&length| length > 0)),
        }
        text.end -= 1;
        text.fill(&fillers[1]);
        if let Some(last) = fillers.get(2) {
            text.cells([value.into()].iter());
            text.end -= 1;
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
            let room = text.end + rows.len() * MOST_NUMBER_BYTES + MOST_OTHER_BYTES;
            if text.bytes.len() < room {
                text.bytes.resize(room, 0);
            }
            line(&mut text, rows, is_p, value);
        }
        out.write_all(&text.bytes[..text.end])?;
        text.end = 0;
    }
    out.write_all(&text.bytes[..text.end])
}
