//! Reads any bytes as a board, a position, and a file of positions.
#![no_main]

#[path = "../../src/bin/chomp/input/mod.rs"]
#[allow(dead_code)]
mod input;

use std::{io::Cursor, path::Path, sync::Arc};

use chomp_tablebase::{Error, ErrorKind, Observer, Oriented, Position, Result, Shape};
use input::{Columns, Entry, PositionFile};

/// Printing a position of a million rows is sound, and too slow to fuzz.
const MOST_PRINTED_ROWS: u64 = 2000;

struct Silent;

impl Observer for Silent {}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    check_position(text.parse());
    match text.parse::<Shape>() {
        Ok(board) => assert_eq!(board.to_string().parse::<Shape>().unwrap(), board),
        Err(error) => check_refusal(&error),
    }
    // A first line that starts with `@` stands for --columns.
    let file = match text.strip_prefix('@').and_then(|rest| rest.split_once('\n')) {
        Some((columns, rest)) => columns.parse().and_then(|columns| read_file(rest.as_bytes(), Some(columns))),
        None => read_file(bytes, None),
    };
    file.unwrap_or_else(|error| check_refusal(&error));
});

fn read_file(bytes: &[u8], columns: Option<Columns>) -> Result<()> {
    let mut file = PositionFile::new(Box::new(Cursor::new(bytes.to_vec())), Path::new("input"), columns, Arc::new(Silent))?;
    let mut last_line = 0;
    while let Some(Entry { line, position, .. }) = file.next_entry()? {
        assert!(line > last_line, "line {line} comes after line {last_line}");
        last_line = line;
        check_position(position);
    }
    Ok(())
}

/// Whatever is accepted is a diagram, and reads back from both of its printed forms.
fn check_position(read: Result<Oriented>) {
    match read {
        Ok(asked) if asked.position.is_box() => assert_eq!(Oriented::for_box(&asked.to_string()).ok(), Some(asked)),
        Ok(Oriented { position, .. }) if position.height() > MOST_PRINTED_ROWS => {
            assert!(position.height() <= Position::MAX_ROWS);
        }
        Ok(Oriented { position, .. }) => {
            assert!(position.rows().is_sorted_by(|upper, lower| upper >= lower && *lower > 0));
            for printed in [position.to_string(), position.compact()] {
                assert_eq!(printed.parse::<Position>().unwrap(), position, "{printed}");
            }
        }
        Err(error) => check_refusal(&error),
    }
}

fn check_refusal(error: &Error) {
    assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit | ErrorKind::NotCovered), "{error:?}");
}
