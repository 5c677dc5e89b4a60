//! What the player types.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use chomp_tablebase::{Error, ErrorKind, Move, Result};

use crate::output::{self, Stdout};

/// No command is nearly this long, so the rest of a longer line is not kept.
const MOST_BYTES: u64 = 200;

pub enum Request {
    Bite(Move),
    Hint,
    Undo,
    Help,
    Quit,
    Nothing,
    Unknown,
}

/// Prompts for one line. The end of the input quits.
pub fn ask() -> Result<Request> {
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
        _ if bytes.is_empty() => Request::Quit,
        _ if !is_whole => Request::Unknown,
        "" => Request::Nothing,
        "h" | "hint" => Request::Hint,
        "u" | "undo" => Request::Undo,
        "?" | "help" => Request::Help,
        "q" | "quit" | "exit" => Request::Quit,
        text => parse_move(text).map_or(Request::Unknown, Request::Bite),
    })
}

/// `2 3`, `2,3` or `(2, 3)`.
fn parse_move(text: &str) -> Option<Move> {
    let text = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text).trim();
    let (row, col) = text.split_once(',').or_else(|| text.split_once(' '))?;
    Some(Move::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
}
