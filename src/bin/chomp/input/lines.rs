//! Numbered lines of text, joined where a quoted cell spans them.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use chomp_tablebase::{Error, ErrorKind, Result};
use encoding_rs::{UTF_16BE, UTF_16LE, mem::decode_latin1};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cells::{self, DELIMITERS, refusal};

/// A quoted cell, such as a note, may span this many lines.
const MOST_LINES_AHEAD: usize = 10_000;
/// Room for the most rows that a position may have, each of many digits.
const LONGEST_LINE: usize = 32 << 20;

pub struct InputLine {
    /// From 1.
    pub number: u64,
    pub text: String,
}

pub struct Lines {
    pub name: PathBuf,
    text: BufReader<Box<dyn Read + Send>>,
    ahead: VecDeque<InputLine>,
    count: u64,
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
        let text = BufReader::new(text);
        Ok(Self { name: name.to_owned(), text, ahead: VecDeque::new(), count: 0, bytes_a_letter, offset: 0 })
    }

    /// The next line that is not blank. Unless it `is_comment`, it takes in the lines that a quoted cell runs on into.
    pub fn next(&mut self, is_comment: impl Fn(&str) -> bool) -> Result<Option<InputLine>> {
        while self.peek(0)?.is_some_and(|line| cells::is_blank(&line.text)) {
            self.ahead.pop_front();
        }
        let Some(mut line) = self.ahead.pop_front() else { return Ok(None) };
        while line.text.len() < LONGEST_LINE && cells::is_open(&line.text) && !is_comment(&line.text) {
            let Some(last) = self.end_of_cell()? else { break };
            line.text.extend(self.ahead.drain(..=last).map(|more| format!("\n{}", more.text)));
        }
        Ok(Some(line))
    }

    /// The text of the next line that is not blank or a comment, or none.
    pub fn peek_record(&mut self) -> Result<&str> {
        let is_skipped = |line: &InputLine| cells::is_blank(&line.text) || cells::comment(&line.text).is_some();
        let mut skipped = 0;
        while skipped < MOST_LINES_AHEAD && self.peek(skipped)?.is_some_and(is_skipped) {
            skipped += 1;
        }
        Ok(self
            .ahead
            .get(skipped)
            .map(|line| &*line.text)
            .filter(|text| cells::check_count(text).is_ok())
            .unwrap_or(""))
    }

    /// How far ahead the open cell ends. Unless the next quote ends a cell, the first was a stray one, which must not
    /// swallow the positions below it.
    fn end_of_cell(&mut self) -> Result<Option<usize>> {
        for skipped in 0..MOST_LINES_AHEAD {
            let Some(line) = self.peek(skipped)? else { break };
            if let Some((_, after)) = line.text.replace("\"\"", "").split_once('"') {
                return Ok((after.is_empty() || after.starts_with(DELIMITERS)).then_some(skipped));
            }
        }
        Ok(None)
    }

    /// The line that comes after `skipped` more. It never waits for more input than that.
    fn peek(&mut self, skipped: usize) -> Result<Option<&InputLine>> {
        while self.ahead.len() <= skipped {
            let mut bytes = Vec::new();
            let read = self.text.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes);
            match read.map_err(|error| Error::file("read", &self.name, error))? {
                0 => break,
                length @ ..=LONGEST_LINE => self.offset += self.bytes_a_letter * length as u64,
                _ => return Err(Error::new(ErrorKind::Limit, format!("line {} is over 32 MiB", self.count + 1))),
            }
            let text = String::from_utf8(bytes).unwrap_or_else(|error| decode_latin1(error.as_bytes()).into_owned());
            for text in text.trim_end_matches(['\r', '\n']).split('\r') {
                self.count += 1;
                // A byte order mark starts each of several files that were joined, and DOS ends a file with ^Z.
                let text = text.trim_start_matches(['\u{feff}', '\u{1a}']).to_owned();
                self.ahead.push_back(InputLine { number: self.count, text });
            }
        }
        Ok(self.ahead.get(skipped))
    }
}
