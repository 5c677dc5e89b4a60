//! Numbered lines of text, joined where a quoted cell spans them.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use chomp_tablebase::{Error, Result};
use encoding_rs::{UTF_16BE, UTF_16LE, mem::decode_latin1};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cells::{self, DELIMITERS, refusal};

/// A quoted cell, such as a note, may span this many lines.
const MOST_LINES_IN_A_CELL: usize = 10_000;
/// Room for the most rows that a position may have, each of many digits.
const LONGEST_LINE: usize = 32 << 20;

/// A line's number from 1, and its text without its end.
pub type Line = (u64, String);

pub struct Lines {
    pub name: PathBuf,
    text: BufReader<Box<dyn Read + Send>>,
    ahead: VecDeque<Line>,
    count: u64,
    after_return: bool,
    bytes_a_letter: u64,
    /// About how many bytes of the input the lines so far took.
    pub offset: u64,
}

impl Lines {
    pub fn new(input: Box<dyn Read + Send>, name: &Path) -> Result<Self> {
        let mut input = BufReader::new(input);
        let decoded = |encoding, input| DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input);
        let (text, bytes_a_letter): (Box<dyn Read + Send>, _) =
            match input.fill_buf().map_err(|error| Error::file("read", name, error))? {
                [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => (Box::new(decoded(UTF_16LE, input)), 2),
                [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => (Box::new(decoded(UTF_16BE, input)), 2),
                start if start.iter().take(1024).any(|&byte| byte == 0) => {
                    return Err(refusal("it is not text; unpack it, or save it as CSV").context(name.display()));
                }
                _ => (Box::new(input), 1),
            };
        let (name, text) = (name.to_owned(), BufReader::new(text));
        Ok(Self { name, text, ahead: VecDeque::new(), count: 0, after_return: false, bytes_a_letter, offset: 0 })
    }

    /// Takes the line that was peeked at.
    pub fn pop(&mut self) -> Option<Line> {
        self.ahead.pop_front()
    }

    /// The next line that is not blank. If it `is_record`, it takes in the lines that a quoted cell runs on into.
    /// Unless the next quote ends a cell, the first was a stray one, which must not swallow the positions below it.
    pub fn peek_record(&mut self, is_record: impl Fn(&str) -> bool) -> Result<Option<&Line>> {
        while self.peek(0)?.is_some_and(|line| cells::is_blank(&line.1)) {
            self.pop();
        }
        let mut last = 1;
        while last < MOST_LINES_IN_A_CELL
            && self.ahead.front().is_some_and(|it| cells::is_open(&it.1) && is_record(&it.1))
        {
            let Some((_, line)) = self.peek(last)? else { break };
            match line.replace("\"\"", "").split_once('"') {
                None => last += 1,
                Some((_, after)) if after.is_empty() || after.starts_with(DELIMITERS) => {
                    let rest: String = self.ahead.drain(1..=last).map(|line| format!("\n{}", line.1)).collect();
                    self.ahead[0].1 += &rest;
                    last = 1;
                }
                Some(_) => break,
            }
        }
        Ok(self.ahead.front())
    }

    /// The line that comes after `skipped` more. It never waits for more input than that.
    pub fn peek(&mut self, skipped: usize) -> Result<Option<&Line>> {
        let mut line = Vec::new();
        while self.ahead.len() <= skipped {
            let bytes = self.text.fill_buf().map_err(|error| Error::file("read", &self.name, error))?;
            let length = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(bytes.len());
            let (end, is_over) = (bytes.get(length).copied(), bytes.is_empty());
            line.extend_from_slice(&bytes[..length]);
            self.text.consume(length + usize::from(end.is_some()));
            self.offset += self.bytes_a_letter * (length as u64 + 1);
            match (std::mem::replace(&mut self.after_return, end == Some(b'\r')), end) {
                (true, Some(b'\n')) if line.is_empty() => {}
                _ if is_over && line.is_empty() => break,
                _ if line.len() > LONGEST_LINE => {
                    return Err(refusal(format!("line {} is over 32 MiB", self.count + 1)));
                }
                (_, None) if !is_over => {}
                _ => {
                    self.count += 1;
                    self.ahead.push_back((self.count, text(std::mem::take(&mut line))));
                }
            }
        }
        Ok(self.ahead.get(skipped))
    }
}

fn text(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| decode_latin1(error.as_bytes()).into_owned());
    // A byte order mark starts each of several files that were joined, and DOS ends a file with ^Z.
    if text.starts_with(['\u{feff}', '\u{1a}']) { text.replace(['\u{feff}', '\u{1a}'], "") } else { text }
}
