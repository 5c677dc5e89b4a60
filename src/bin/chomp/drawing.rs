//! Positions, drawn in text.

use chomp_tablebase::{Move, Position};

/// With its labels, the largest drawing in an answer fits a terminal of 80 × 24.
const MOST_ROWS: u64 = 20;
const MOST_COLUMNS: u64 = 24;
/// A game is hard to play blind, so its board may fill a large terminal.
const MOST_GAME_SIDE: u64 = 60;

#[derive(Clone, Copy)]
enum Look {
    Poison,
    Chocolate,
    Marked,
    Eaten,
}

impl Look {
    /// Of the `cell` that is so far `along` a line of this `length`.
    fn of(cell: Move, along: u64, length: u64, marked: &[Move]) -> Self {
        match along {
            _ if cell.coordinates().iter().all(|&at| at == 1) => Self::Poison,
            _ if marked.contains(&cell) => Self::Marked,
            _ if along <= length => Self::Chocolate,
            _ => Self::Eaten,
        }
    }

    fn paint(self, width: usize, coloured: bool) -> String {
        let (symbol, colour) = self.symbol_and_colour();
        if coloured { format!("\x1b[{colour}m{symbol:>width$}\x1b[0m") } else { format!("{symbol:>width$}") }
    }

    /// The symbol tells cells apart without the colour, which is an ANSI graphic rendition.
    fn symbol_and_colour(self) -> (char, &'static str) {
        match self {
            Self::Poison => ('X', "1;97;41"),
            Self::Chocolate => ('#', "38;5;180;48;5;94"),
            Self::Marked => ('*', "1;30;42"),
            Self::Eaten => ('.', "2"),
        }
    }
}

/// The position with numbered rows and columns and a `*` on each of `marked`, if it is small.
pub fn draw(position: &Position, marked: &[Move]) -> Option<String> {
    if position.is_box() {
        return slices(position, position, marked, false);
    }
    let fits = position.height() <= MOST_ROWS && position.width() <= MOST_COLUMNS;
    fits.then(|| grid(position, position, marked, false))
}

/// As [`draw`], with a dot for each cell that has been eaten since `start`.
pub fn draw_game(start: &Position, position: &Position, marked: &[Move], coloured: bool) -> Option<String> {
    if start.is_box() {
        return slices(start, position, marked, coloured);
    }
    (start.height().max(start.width()) <= MOST_GAME_SIDE).then(|| grid(start, position, marked, coloured))
}

/// A position of three sides as one slice for each first coordinate, side by side, if it is small.
fn slices(outline: &Position, position: &Position, marked: &[Move], coloured: bool) -> Option<String> {
    let [slices, rows, columns] = outline.bounds()?.sides()[..] else { return None };
    let width = (2 * columns + 2).max(10) as usize;
    if rows > MOST_ROWS || slices as usize * width > 78 {
        return None;
    }
    let stride = position.base()[1];
    let mut lines = vec![(1..=slices).map(|slice| format!("{:width$}", format!("({slice},_,_)"))).collect::<String>()];
    for row in 1..=rows {
        let mut line = String::new();
        for slice in 1..=slices {
            let height = position.rows()[((slice - 1) * stride + row - 1) as usize];
            for column in 1..=columns {
                line += &Look::of(Move::at(&[slice, row, column]).ok()?, column, height, marked).paint(1, coloured);
                line += " ";
            }
            line += &" ".repeat(width - 2 * columns as usize);
        }
        lines.push(line);
    }
    Some(Vec::from_iter(lines.iter().map(|line| format!("  {}", line.trim_end()))).join("\n"))
}

fn grid(outline: &Position, position: &Position, marked: &[Move], coloured: bool) -> String {
    let width = if outline.width() < 10 { 2 } else { 3 };
    let mut lines = vec![(1..=outline.width()).fold("    ".to_owned(), |line, col| format!("{line}{col:>width$}"))];
    for (row, &length) in (1..).zip(outline.rows()) {
        let left = position.rows().get(row as usize - 1).copied().unwrap_or(0);
        let paint = |col| Look::of(Move::new(row, col), col, left, marked).paint(width, coloured);
        lines.push(format!("{row:>4}{}", (1..=length).map(paint).collect::<String>()));
    }
    lines.join("\n")
}
