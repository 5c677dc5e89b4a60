//! Finds the first third row r of each period, and uses the period to name a P-position far out.
//!
//!     cargo run --release --example long_periods -- 3x10000

use std::collections::BTreeSet;

use chomp_tablebase::{Generator, Position, Result, three_rows::Ending};

const FAR: u64 = 1_000_000_000_000;

fn main() -> Result<()> {
    let board = std::env::args().nth(1).unwrap_or("3x3000".into()).parse()?;
    let table = Generator::new(board).solve()?;
    let (three_rows, mut seen) = (table.three_rows()?, BTreeSet::new());
    for row in three_rows.rows() {
        let row = row?;
        if let Ending::Periodic { start, offsets } = &row.ending
            && seen.insert(offsets.len())
            && let Some(p) = three_rows.f(FAR, row.r)?
        {
            let far = Position::new([p, FAR, row.r])?;
            println!("r = {}: period {} from q = {start}; {far} is {}", row.r, offsets.len(), table.outcome(&far)?);
        }
    }
    Ok(())
}
