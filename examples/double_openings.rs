//! Searches the boards within one for those with several winning first moves, and keeps no table.
//!
//!     cargo run --release --example double_openings -- 14x14

use chomp_tablebase::{Move, Result, Settings, Source};

fn main() -> Result<()> {
    let name = std::env::args().nth(1).unwrap_or("10x14".into());
    Source::open(name, &Settings::new())?.for_each_opening(|board, moves| {
        if moves.len() > 1 && board.rows() <= board.cols() {
            println!("{board}: {}", moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "));
        }
        Ok(())
    })
}
