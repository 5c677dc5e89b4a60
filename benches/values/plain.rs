//! The yardstick: an array of one byte a position, filled by looking up every move.
//!
//! It is as quick as that method allows. The rank of each child takes one subtraction, and nothing
//! is allocated or hashed on the way.

use chomp_tablebase::{Shape, Values};

/// The value of each rank of a board of at most 255 cells.
pub fn solve(board: Shape, kind: Values) -> Vec<u8> {
    assert!(board.rows() * board.cols() < 256);
    let height = board.rows() as usize;
    let width = board.cols() as usize;
    // `shorter[row][length]`: the ways to fill `row` and those below, with `row` under `length`.
    let mut shorter = vec![vec![1; width + 2]; height + 1];
    for row in (0..height).rev() {
        shorter[row][0] = 0;
        for length in 0..=width {
            shorter[row][length + 1] = shorter[row][length] + shorter[row + 1][length + 1];
        }
    }
    let mut values = vec![0u8; shorter[0][width + 1]];
    let mut rows = vec![0; height];
    for rank in 1..values.len() {
        let grows = (1..height).rev().find(|&row| rows[row] < rows[row - 1]).unwrap_or(0);
        rows[grows] += 1;
        rows[grows + 1..].fill(0);
        values[rank] = if kind == Values::Depth {
            let mut fastest_win = u8::MAX;
            let mut longest_defence = 0;
            for_each_child(&shorter, &rows, rank, |child| {
                let plies = values[child] + 1;
                fastest_win = fastest_win.min(if plies % 2 == 1 { plies } else { u8::MAX });
                longest_defence = longest_defence.max(plies);
            });
            fastest_win.min(longest_defence)
        } else {
            let mut seen = [false; 256];
            for_each_child(&shorter, &rows, rank, |child| seen[usize::from(values[child])] = true);
            seen.iter().take_while(|&&seen| seen).count() as u8
        };
    }
    values
}

#[inline(always)]
fn for_each_child(shorter: &[Vec<usize>], rows: &[usize], rank: usize, mut visit: impl FnMut(usize)) {
    let mut height = rows.len();
    for keep in 0..rows[0] {
        while rows[height - 1] <= keep {
            height -= 1;
        }
        let mut child = rank;
        for row in (usize::from(keep == 0)..height).rev() {
            child -= shorter[row][rows[row]] - shorter[row][keep];
            visit(child);
        }
    }
}
