//! The native half of the Python package. `chomp_tablebase/_native.pyi` declares it, and the
//! Python half gives it NumPy arrays and named results.

mod choice;
mod job;
mod prober;
mod ranks;
mod source;
mod stream;

use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Engine, Generator, Layout, Result, Table};
use pyo3::prelude::*;

use crate::{
    choice::{choose, choose_values},
    job::{Estimate, Machine, Stop, figures, raise},
    source::Source,
};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Kind {
    values: String,
    layout: String,
    engine: String,
    max_value: Option<u32>,
}

#[pyfunction]
fn generate(
    py: Python<'_>,
    board: &str,
    path: Option<PathBuf>,
    kind: Kind,
    force: bool,
    machine: Machine,
) -> PyResult<Source> {
    let generator = generator(board, &kind).map_err(raise)?.force(force);
    Source::new(py, machine, |settings| {
        let generator = generator.settings(settings);
        path.map_or_else(|| generator.solve(), |path| Ok(generator.write(path)?.table)).map(Into::into)
    })
}

#[pyfunction]
fn estimate(py: Python<'_>, board: &str, path: Option<PathBuf>, kind: Kind, machine: Machine) -> PyResult<Estimate> {
    let stop = Arc::<Stop>::default();
    stop.run(py, || generator(board, &kind)?.settings(machine.settings(&stop)?).estimate(path.as_deref()).map(figures))
}

#[pyfunction]
fn open(py: Python<'_>, path: PathBuf, machine: Machine) -> PyResult<Source> {
    Source::new(py, machine, |settings| Table::open_with(path, &settings).map(Into::into))
}

#[pyfunction]
fn board(py: Python<'_>, board: &str, machine: Machine) -> PyResult<Source> {
    Source::new(py, machine, |settings| chomp_tablebase::Source::from_shape(board.parse()?, &settings))
}

fn generator(board: &str, kind: &Kind) -> Result<Generator> {
    let generator = Generator::new(board.parse()?).values(choose_values(&kind.values)?).layout(choose(
        "layout",
        &kind.layout,
        &[Layout::Compressed, Layout::Dense],
    )?);
    let generator = kind.max_value.into_iter().fold(generator, Generator::max_value);
    match kind.engine.as_str() {
        "auto" => Ok(generator),
        engine => Ok(generator.engine(choose(
            "engine",
            engine,
            &[Engine::Sieve, Engine::ThreeRows, Engine::Tails, Engine::Box, Engine::Cells],
        )?)),
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{board, estimate, generate, open, prober::Prober, ranks::Ranks, source::Source, stream::Stream};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
