//! Numbered lines of text, whatever the encoding and the line ends.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
};

use encoding_rs_io::DecodeReaderBytes;

/// Room for the most rows that a position may have, each of many digits.
const LONGEST_LINE: usize = 32 << 20;

/// A line without its end, and its number from 1.
pub(super) type Line = (u64, String);

pub(super) struct Lines {
    input: Box<dyn BufRead + Send>,
    count: u64,
    after_return: bool,
    put_back: VecDeque<Line>,
}

impl Lines {
    pub fn new(input: impl Read + Send + 'static) -> io::Result<Self> {
        let mut input = BufReader::with_capacity(1 << 16, input);
        // UTF-16 without its byte order mark shows by the zeros beside ASCII.
        let missing_mark: Option<&[u8]> = match input.fill_buf()? {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some(&[]),
            [1..=127, 0, 1..=127, 0, ..] => Some(&[0xff, 0xfe]),
            [0, 1..=127, 0, 1..=127, ..] => Some(&[0xfe, 0xff]),
            start if start.iter().take(1024).any(|&byte| byte == 0) => {
                return Err(invalid("it is not text; unpack it, or save it as CSV".to_owned()));
            }
            _ => None,
        };
        let input: Box<dyn BufRead + Send> = match missing_mark {
            Some(mark) => Box::new(BufReader::new(DecodeReaderBytes::new(mark.chain(input)))),
            None => Box::new(input),
        };
        Ok(Self { input, count: 0, after_return: false, put_back: VecDeque::new() })
    }

    /// The next line. It never waits for more input than that line.
    pub fn next(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if std::mem::take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                self.input.consume(1);
                continue;
            }
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let (taken, complete) = (end.map_or(buffer.len(), |end| end + 1), end.is_some() || buffer.is_empty());
            bytes.extend_from_slice(&buffer[..end.unwrap_or(taken)]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.input.consume(taken);
            if bytes.len() > LONGEST_LINE {
                return Err(invalid(format!("line {} is longer than {} MiB", self.count + 1, LONGEST_LINE >> 20)));
            }
            if complete {
                self.count += 1;
                return Ok(Some((self.count, decode(bytes))));
            }
        }
    }

    /// Makes `line` the next one again.
    pub fn put_back(&mut self, line: Line) {
        self.put_back.push_front(line);
    }
}

/// UTF-8, or else Latin-1 as Windows writes it.
fn decode(bytes: Vec<u8>) -> String {
    let text =
        String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
    // A byte order mark starts each of several files that were joined, and DOS ends a file with ^Z.
    if text.starts_with(['\u{feff}', '\u{1a}']) { text.replace(['\u{feff}', '\u{1a}'], "") } else { text }
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
