//! Standard output, buffered. A closed pipe ends the program quietly.

use std::{
    fmt::Display,
    io::{self, BufWriter, IsTerminal, Write},
    sync::{LazyLock, Mutex, PoisonError},
};

use chomp_tablebase::{Error, ErrorKind, Move, Position, Result};
use serde_json::{Value, json};

static BUFFER: LazyLock<Mutex<BufWriter<io::Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));
static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

/// Standard output, for code that takes a writer.
pub struct Stdout;

impl Stdout {
    fn with<T>(action: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<T>) -> io::Result<T> {
        match action(&mut BUFFER.lock().unwrap_or_else(PoisonError::into_inner)) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
            result => result,
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::with(|out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::with(Write::flush)
    }
}

fn failed(error: io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot write to standard output: {error}"))
}

/// Prints one line of results.
pub fn line(text: impl Display) -> Result<()> {
    Stdout::with(|out| writeln!(out, "{text}").and_then(|()| if *IS_TERMINAL { out.flush() } else { Ok(()) }))
        .map_err(failed)
}

/// Sends what is buffered, as before waiting for input.
pub fn flush() -> Result<()> {
    Stdout.flush().map_err(failed)
}

/// Prints one line to standard error. If that is closed, there is nobody to tell.
pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// `[5,5,3]`, with `"inf"` for an infinite row.
pub fn position_json(position: &Position) -> Value {
    position
        .rows()
        .iter()
        .map(|&length| if length == Position::INFINITE { json!("inf") } else { json!(length) })
        .collect()
}

/// `[row,col]`.
pub fn move_json(bite: Move) -> Value {
    json!([bite.row, bite.col])
}

/// `(5,36) (7,30)`, or `none`.
pub fn moves_text(moves: &[Move]) -> String {
    if moves.is_empty() { "none".to_owned() } else { moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ") }
}
