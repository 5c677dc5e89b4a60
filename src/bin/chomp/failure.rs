//! How the program ends when something fails: the remedy that it suggests, and its exit code.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use chomp_tablebase::{Cause, Error, ErrorKind};

static RECORDED: AtomicU8 = AtomicU8::new(0);

pub fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Input => 2,
        ErrorKind::NotCovered | ErrorKind::Limit => 3,
        _ => 1,
    }
}

/// Notes a failure that the command goes on from. Bad input decides the exit code, or else the first failure.
pub fn fail(kind: ErrorKind) {
    if kind == ErrorKind::Input || recorded() == 0 {
        RECORDED.store(exit_code(kind), Relaxed);
    }
}

pub fn recorded() -> u8 {
    RECORDED.load(Relaxed)
}

/// The library's message, and what to do about it on the command line.
pub fn describe(error: &Error) -> String {
    let remedy = match error.known_cause() {
        Some(Cause::Exists { .. }) => "; pass --force to replace it",
        Some(Cause::NotATable { .. }) => "; `chomp generate` makes one",
        Some(Cause::Unfinished { .. }) => "; wait for its `chomp generate`, or run that command again to finish it",
        Some(Cause::Damaged { .. }) => "; restore it from a copy, or generate it again with --force",
        Some(Cause::OtherWorkFile { .. }) => ", or pass --force to start afresh",
        Some(Cause::Memory { .. }) => "; --memory sets the budget",
        Some(Cause::NeedsTable { board, values, .. }) => {
            let option = if values == "outcome" { String::new() } else { format!(" --values {values}") };
            &format!("; `chomp generate {board}{option}` makes a table that answers")
        }
        Some(Cause::OtherEngine { engine, .. }) => &format!("; pass --engine {engine}"),
        Some(Cause::ProofSize { depth, .. }) => &format!("; --depth {depth} fits"),
        Some(Cause::Contradiction { .. }) => "; check the table with `chomp verify --full`",
        Some(Cause::NoMpi { .. }) => {
            "; install Open MPI or MPICH, and build chomp with `cargo install --path . --features mpi`"
        }
        _ => "",
    };
    format!("{error}{remedy}")
}
