//! Gathers the positions of a file into batches, while another thread reads on.
//!
//! A large batch unpacks each block of a table once for many positions. A batch also ends when the
//! input pauses, so that a person or a program on a pipe has each answer before asking again.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use chomp_tablebase::{Error, ErrorKind, Position, Result};

use crate::{
    input::{Entry, PositionFile},
    progress::Progress,
};

/// About 700,000 positions of ten rows: dozens for each block of a 10×42 table.
const MOST_BYTES: u64 = 480 << 20;
/// What a position costs in a batch besides its rows, with its rank, its answer and the search for its moves.
const ENTRY_BYTES: u64 = 640;
/// The first batch is small, so that the first answers come at once. Each is this many times the last.
const GROWTH: u64 = 64;
const PAUSE: Duration = Duration::from_millis(10);
/// The reader gets this long to run ahead. Waking for each entry would cost more than reading it.
const NAP: Duration = Duration::from_micros(300);
/// Entries that the reader may be ahead.
const QUEUE: usize = 4096;

/// The memory of the largest batch of these `positions`, within a budget of so much `memory`.
pub fn most_bytes(positions: &[Position], memory: u64) -> u64 {
    positions.iter().map(bytes_of).sum::<u64>().min(room_in(memory))
}

fn bytes_of(position: &Position) -> u64 {
    ENTRY_BYTES + size_of_val(position.rows()) as u64
}

fn room_in(memory: u64) -> u64 {
    MOST_BYTES.min(memory / 4)
}

/// Gives each batch to `answer`. If the file `is_stream`, its writer may be waiting for the answers.
pub fn for_each(
    mut file: PositionFile,
    is_stream: bool,
    memory: u64,
    progress: &Progress,
    mut answer: impl FnMut(Vec<Entry>) -> Result<()>,
) -> Result<()> {
    let (sender, entries) = mpsc::sync_channel(QUEUE);
    let read = move || {
        while file.next_entry()?.is_some_and(|entry| sender.send(entry).is_ok()) {}
        Ok(())
    };
    let no_reader =
        |cause: &dyn std::fmt::Display| Error::new(ErrorKind::File, format!("cannot read positions: {cause}"));
    let reader = thread::Builder::new().spawn(read).map_err(|error| no_reader(&error))?;
    let most = room_in(memory);
    let mut room = ENTRY_BYTES * GROWTH;
    let mut batch = Vec::new();
    let mut bytes = 0;
    loop {
        progress.check_cancelled()?;
        let received = entries.try_recv().or_else(|_| {
            thread::sleep(NAP);
            entries.recv_timeout(PAUSE)
        });
        let pause = received.as_ref().err().copied();
        if let Ok(entry) = received {
            bytes += entry.position.as_ref().map_or(ENTRY_BYTES, |asked| bytes_of(&asked.position));
            batch.push(entry);
        }
        let has_ended = pause == Some(RecvTimeoutError::Disconnected);
        let is_due = has_ended || is_stream && pause.is_some();
        if !batch.is_empty() && (is_due || bytes >= room) {
            answer(std::mem::take(&mut batch))?;
            bytes = 0;
            room = most.min(room * GROWTH);
        }
        if has_ended {
            return reader.join().map_err(|_| no_reader(&"the reader failed"))?;
        }
    }
}
