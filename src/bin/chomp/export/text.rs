//! CSV and JSON Lines. Every cell is a number or a letter of ours, so nothing needs quoting.

use std::io::{self, Write};

use chomp_tablebase::Batch;

use super::columns::Columns;

type Batches<'a> = &'a mut dyn Iterator<Item = io::Result<Batch>>;

/// Numbers below this are copied from a table, with no division and no branch on their digits.
const TABLED: u64 = 1 << 12;

/// Lines in the making.
struct Text {
    bytes: Vec<u8>,
    /// The digits of a number and a comma, with how many bytes they are in the last place.
    cells: Vec<[u8; 8]>,
}

impl Text {
    fn new() -> Self {
        let cell = |number: u64| {
            let (digits, mut cell) = (format!("{number},"), [0; 8]);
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

    /// Adds `heights` as lists of these `lengths` at each level, each with a comma.
    fn lists(&mut self, lengths: &[u16], heights: &[u64]) {
        let Some(inner) = lengths.get(1..) else { return heights.iter().for_each(|&height| self.cell(height)) };
        for list in heights.chunks(lengths.iter().copied().map(usize::from).product()) {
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
    let value_key = columns.value.map(|name| format!(r#""{name}":"#));
    write_lines(batches, Text::new(), out, |text, rows, is_p, value| {
        text.add(r#"{"position":["#);
        match &columns.base {
            Some(base) => text.lists(&base[1..], rows),
            None => rows.iter().take_while(|&&length| length > 0).for_each(|&length| text.cell(length)),
        }
        text.close(if is_p { r#"],"outcome":"P","# } else { r#"],"outcome":"N","# });
        if let Some(key) = &value_key {
            text.add(key);
            text.cell(value.into());
        }
        text.close("}\n");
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
