//! What the tests of the library share.
#![allow(dead_code)]

use chomp_tablebase::{
    Cpu, Position, Result, Settings, Shape,
    games::{Chomp, Retrograde, Solution},
};

/// Every position within `board` as it stands, with the naive solver's solution, in lexicographic order.
pub fn oracle(board: Shape) -> Result<Vec<(Position, Solution)>> {
    let mut solver = Retrograde::new(Chomp, &Settings::new())?;
    solver.solve(&Position::full(board)?)?;
    let mut solved: Vec<_> = solver.solved().map(|(position, solution)| (position.clone(), solution)).collect();
    solved.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(solved)
}

/// The paths that this CPU has.
pub fn cpus() -> Vec<Cpu> {
    let all = [Cpu::Portable, Cpu::Avx2, Cpu::Avx512, Cpu::Neon];
    all.into_iter().filter(|&cpu| Settings::new().cpu(cpu).check().is_ok()).collect()
}
