//! The native half of the Python package. `chomp_tablebase/_native.pyi` declares it, and the
//! Python half gives it NumPy arrays and named results.

mod job;
mod stream;
mod table;

use std::{fmt::Display, path::PathBuf};

use chomp_tablebase::{Engine, Error, ErrorKind, Generator, Layout, Result, Values};
use pyo3::prelude::*;

use crate::{
    job::{Machine, raise},
    table::Table,
};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Kind {
    values: String,
    layout: String,
    engine: String,
}

#[pyfunction]
fn generate(
    py: Python<'_>,
    board: &str,
    path: Option<PathBuf>,
    kind: Kind,
    force: bool,
    machine: Machine,
) -> PyResult<Table> {
    let generator = generator(board, &kind).map_err(raise)?.force(force);
    Table::new(py, machine, |settings| {
        let generator = generator.settings(settings);
        path.map_or_else(|| generator.solve(), |path| Ok(generator.write(path)?.table))
    })
}

#[pyfunction]
fn open(py: Python<'_>, path: PathBuf, machine: Machine) -> PyResult<Table> {
    Table::new(py, machine, |settings| chomp_tablebase::Table::open_with(path, &settings))
}

fn generator(board: &str, kind: &Kind) -> Result<Generator> {
    let generator = Generator::new(board.parse()?)
        .values(choose("values", &kind.values, &[Values::Outcome, Values::Depth, Values::Grundy])?)
        .layout(choose("layout", &kind.layout, &[Layout::Compressed, Layout::Dense])?);
    match kind.engine.as_str() {
        "auto" => Ok(generator),
        engine => Ok(generator.engine(choose("engine", engine, &[Engine::Sieve, Engine::ThreeRows])?)),
    }
}

fn choose<T: Copy + Display>(argument: &str, name: &str, choices: &[T]) -> Result<T> {
    choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(T::to_string).collect();
        Error::new(ErrorKind::Input, format!("{argument} is `{name}`; choose among {}", names.join(", ")))
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{generate, open, stream::Stream, table::Table};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
