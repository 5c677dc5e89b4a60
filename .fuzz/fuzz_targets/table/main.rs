//! Opens, probes and verifies any bytes as a table: as they are, and with their checksums repaired.
#![no_main]

#[allow(dead_code)]
#[path = "../../../tests/reliability/image.rs"]
mod image;
#[path = "../../../tests/common/oracle.rs"]
mod oracle;
mod repair;

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use chomp_tablebase::{Check, Error, ErrorKind, Observer, Outcome, Position, Result, Settings, Table, games::Solution, verify};
use image::{Image, word};
use oracle::oracle;

/// A short file can truly describe a huge board, so each job is cancelled after this many polls.
/// A loop that never polls is a hang, and the fuzzer reports it.
const MOST_POLLS: i64 = 40;
/// Enough for the full check of a small table to end.
const MOST_POLLS_OF_FULL_CHECK: i64 = 2000;
const MOST_OPENINGS: usize = 200;
/// A full check of a larger board is too slow to fuzz, however honest the table.
const LONGEST_CHECKED_SIDE: u64 = 3000;

static POLLS_LEFT: AtomicI64 = AtomicI64::new(0);
static TRUTH: LazyLock<Vec<(Position, Solution)>> = LazyLock::new(|| oracle("3x4".parse().unwrap()).unwrap());

struct Impatient;

impl Observer for Impatient {
    fn cancelled(&self) -> bool {
        POLLS_LEFT.fetch_sub(1, Relaxed) <= 0
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut image = Image::parse(bytes);
    // The repair ignores the digest's bits, so one of them can choose whether to make it.
    if image.header[word::DIGEST].is_multiple_of(2) {
        open(image.to_bytes()).and_then(|table| attempt(|| repair::digests(&mut image, &table)));
    }
    let mut files = vec![bytes.to_vec(), image.to_bytes()];
    files.dedup();
    files.into_iter().for_each(exercise);
});

/// Runs one job with fresh patience. It may fail, but never by blaming its arguments.
fn attempt<T>(job: impl FnOnce() -> Result<T>) -> Option<T> {
    POLLS_LEFT.store(MOST_POLLS, Relaxed);
    job().inspect_err(|error| assert!(!matches!(error.kind(), ErrorKind::Input | ErrorKind::File), "{error:?}")).ok()
}

fn open(bytes: Vec<u8>) -> Option<Table> {
    let settings = Settings::new().threads(1).memory(64 << 20).observer(Arc::new(Impatient));
    attempt(|| Table::from_bytes(bytes, "input", &settings))
}

fn exercise(bytes: Vec<u8>) {
    let Some(table) = open(bytes) else { return };
    attempt(|| table.info());
    for position in probes(&table) {
        attempt(|| table.evaluate(&position));
        for bite in attempt(|| table.winning_moves(&position)).unwrap_or_default() {
            position.after(bite).expect("a winning move is a legal one");
        }
    }
    let mut boards = 0;
    attempt(|| {
        chomp_tablebase::Source::from(table.clone()).for_each_opening(|_, _| {
            boards += 1;
            if boards < MOST_OPENINGS { Ok(()) } else { Err(Error::new(ErrorKind::Interrupted, "enough")) }
        })
    });
    attempt(|| verify(&table, Check::Sample));
    let is_small = table.shape().rows().max(table.shape().cols()) <= LONGEST_CHECKED_SIDE;
    let check_fully = || {
        POLLS_LEFT.store(MOST_POLLS_OF_FULL_CHECK, Relaxed);
        verify(&table, Check::Full)
    };
    if is_small && attempt(check_fully).is_some() {
        check_answers(&table);
    }
}

/// Small, large and infinite positions, of which some lie on the table's edge.
fn probes(table: &Table) -> Vec<Position> {
    let (board, infinite) = (table.shape(), Position::INFINITE);
    let (short, long) = (board.rows().min(board.cols()), board.rows().max(board.cols()));
    let (half, longest) = (long / 2, Position::MAX_LENGTH);
    let rows = [
        vec![1],
        vec![2, 2, 1, 1],
        vec![long; short.min(40) as usize],
        vec![long, half, half / 2],
        vec![long + half / 2, long, long],
        vec![longest, longest - half, half],
        vec![infinite, long, half],
        vec![infinite, infinite, long],
    ];
    rows.into_iter().filter_map(|rows| Position::new(rows).ok()).collect()
}

/// A table that passes the full check agrees with the naive solver.
fn check_answers(table: &Table) {
    for (position, solution) in TRUTH.iter() {
        let Some(found) = attempt(|| table.evaluate(position)) else { continue };
        assert_eq!(found.outcome == Outcome::P, solution.grundy == 0, "{position}");
        assert!(found.plies.is_none_or(|plies| u64::from(plies) == solution.plies), "{position}");
        assert!(found.grundy.is_none_or(|grundy| u64::from(grundy) == solution.grundy), "{position}");
    }
}
