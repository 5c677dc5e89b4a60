//! Positions, drawn in text.

use chomp_tablebase::{Move, Position};

/// With its labels, the largest drawing fits a terminal of 80 × 24.
const MOST_ROWS: u64 = 20;
const MOST_COLUMNS: u64 = 24;

/// The position with numbered rows and columns and a `*` on each of `marked`, if it is small.
pub fn draw(position: &Position, marked: &[Move]) -> Option<String> {
    if position.height() > MOST_ROWS || position.width() > MOST_COLUMNS {
        return None;
    }
    let width = if position.width() < 10 { 2 } else { 3 };
    let mut lines = vec![(1..=position.width()).fold("    ".to_owned(), |line, col| format!("{line}{col:>width$}"))];
    for (row, &length) in (1..).zip(position.rows()) {
        let symbol = |col| match Move::new(row, col) {
            Move { row: 1, col: 1 } => 'X',
            cell if marked.contains(&cell) => '*',
            _ => '#',
        };
        lines.push((1..=length).fold(format!("{row:>4}"), |line, col| format!("{line}{:>width$}", symbol(col))));
    }
    Some(lines.join("\n"))
}
