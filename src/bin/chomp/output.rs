//! Standard output, buffered, and standard error.

use std::{
    fmt::{Display, Write as _},
    io::{self, BufWriter, IsTerminal, Write},
    sync::{
        LazyLock, Mutex, Once, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use chomp_tablebase::{Error, ErrorKind, Result};
use serde::Serialize;

pub use crate::failure::{describe, fail};
use crate::{json, screen::screen};

static BUFFER: LazyLock<Mutex<BufWriter<io::Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));
static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Standard output, for code that takes a writer.
pub struct Stdout;

impl Stdout {
    fn with<T>(action: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<T>) -> io::Result<T> {
        if *IS_TERMINAL {
            screen().make_way();
        }
        let mut out = BUFFER.lock().unwrap_or_else(PoisonError::into_inner);
        let result = action(&mut out).and_then(|done| if *IS_TERMINAL { out.flush().map(|()| done) } else { Ok(done) });
        result.inspect_err(|error| IS_CLOSED.store(error.kind() == io::ErrorKind::BrokenPipe, Relaxed))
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

/// Whether a write failed because the reader of a pipe has left, which is no failure of the command.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Relaxed)
}

fn failed(error: io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot write to standard output: {error}"))
}

/// Prints one line of results.
pub fn line(text: impl Display) -> Result<()> {
    Stdout::with(|out| writeln!(out, "{text}")).map_err(failed)
}

/// Prints results that end their own lines.
pub fn bytes(text: &[u8]) -> Result<()> {
    Stdout.write_all(text).map_err(failed)
}

/// Prints one line of JSON, and warns once if it has a number that many readers would round.
pub fn json(object: &impl Serialize) -> Result<()> {
    let text = json::text(object);
    // A number in a string, such as a digest, has a quote, a space or a letter beside it.
    let words = text.as_bytes().split(|byte| b"[],:}".contains(byte)).filter(|word| word.len() >= 16);
    warn_if_rounded(words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok()));
    line(text)
}

/// Warns once if one of these `numbers` of some JSON is too large for a float.
pub fn warn_if_rounded(mut numbers: impl Iterator<Item = u64>) {
    static WARNING: Once = Once::new();
    if numbers.any(|number| number > 1 << 53) {
        WARNING.call_once(|| warn("warning: this JSON holds a number past 2^53, which jq and JavaScript round"));
    }
}

/// Sends what is buffered, as before waiting for input.
pub fn flush() -> Result<()> {
    Stdout.flush().map_err(failed)
}

/// A user's text, with an escape for each character that could command a terminal, or reorder what it shows.
pub fn plain(text: impl Display) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.to_string().chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Prints one [`plain`] line to standard error. If that is closed, there is nobody to tell.
pub fn warn(text: impl Display) {
    let mut screen = screen();
    screen.make_way();
    let _ = writeln!(io::stderr(), "{}", plain(text));
}

/// `(5,36) (7,30)`, or `none`.
pub fn moves_text(moves: &[impl Display]) -> String {
    if moves.is_empty() { "none".to_owned() } else { joined(moves, " ") }
}

/// `1 2 3`, with a space for the `separator`.
pub fn joined(items: &[impl Display], separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        let _ = write!(text, "{}{item}", if index > 0 { separator } else { "" });
    }
    text
}

/// As [`joined`] with spaces, for millions of `numbers`.
pub fn push_numbers(text: &mut Vec<u8>, numbers: &[u64]) {
    let mut digits = itoa::Buffer::new();
    for (index, &number) in numbers.iter().enumerate() {
        text.extend((index > 0).then_some(b' '));
        text.extend(digits.format(number).bytes());
    }
}
