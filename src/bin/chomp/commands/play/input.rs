//! What the player types.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use chomp_tablebase::{Error, ErrorKind, Result};

use crate::output::{self, Stdout};

/// No command is nearly this long, so the rest of a longer line is not kept.
const MOST_BYTES: u64 = 200;

pub enum Typed {
    /// The coordinates of a cell.
    Bite(Vec<u64>),
    Hint,
    Undo,
    Help,
    Quit,
    Nothing,
    Unknown,
}

/// Prompts for one line. The end of the input quits.
pub fn ask() -> Result<Typed> {
    let failed = |error| Error::new(ErrorKind::File, format!("cannot ask for a move: {error}"));
    write!(Stdout, "Your move: ").map_err(failed)?;
    output::flush()?;
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    (&mut stdin).take(MOST_BYTES).read_until(b'\n', &mut bytes).map_err(failed)?;
    let is_whole = bytes.ends_with(b"\n") || (bytes.len() as u64) < MOST_BYTES;
    if !is_whole {
        stdin.skip_until(b'\n').map_err(failed)?;
    }
    let line = String::from_utf8_lossy(&bytes).replace(|c: char| c.is_control() || c == '\u{feff}', " ");
    // Only a terminal shows what was typed, and ends the prompt's line.
    if bytes.is_empty() || !stdin.is_terminal() || !io::stdout().is_terminal() {
        output::line(line.trim())?;
    }
    Ok(match line.trim().to_lowercase().as_str() {
        _ if bytes.is_empty() => Typed::Quit,
        _ if !is_whole => Typed::Unknown,
        "" => Typed::Nothing,
        "h" | "hint" => Typed::Hint,
        "u" | "undo" => Typed::Undo,
        "?" | "help" => Typed::Help,
        "q" | "quit" | "exit" => Typed::Quit,
        text => parse_move(text).map_or(Typed::Unknown, Typed::Bite),
    })
}

/// `2 3`, `2,3` or `(2, 3)`, with more numbers for a box.
fn parse_move(text: &str) -> Option<Vec<u64>> {
    let text = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text);
    let numbers: Vec<&str> =
        if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
    numbers.iter().map(|number| number.trim().parse().ok()).collect()
}
