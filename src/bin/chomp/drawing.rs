//! Positions, drawn in text.

use chomp_tablebase::{
    Move, Position,
    boxes::{self, BoxPosition},
};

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
    fn at(cell: Move, position: &Position, marked: &[Move]) -> Self {
        match position.rows().get(cell.row as usize - 1) {
            _ if cell == Move::new(1, 1) => Self::Poison,
            _ if marked.contains(&cell) => Self::Marked,
            Some(&length) if cell.col <= length => Self::Chocolate,
            _ => Self::Eaten,
        }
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
    let fits = position.height() <= MOST_ROWS && position.width() <= MOST_COLUMNS;
    fits.then(|| grid(position, position, marked, false))
}

/// As [`draw`], with a dot for each cell that has been eaten since `start`.
pub fn draw_game(start: &Position, position: &Position, marked: &[Move], coloured: bool) -> Option<String> {
    (start.height().max(start.width()) <= MOST_GAME_SIDE).then(|| grid(start, position, marked, coloured))
}

/// A position of three sides as one slice for each first coordinate, side by side, if it is small.
pub fn draw_slices(position: &BoxPosition, marked: &[boxes::Cell]) -> Option<String> {
    let &[slices, rows, columns] = position.bounds().lengths() else { return None };
    let width = 2 * usize::from(columns) + 2;
    let stride = usize::from(position.base()[1]);
    if u64::from(rows) > MOST_ROWS || usize::from(slices) * width.max(10) > 78 {
        return None;
    }
    let symbol = |at @ [slice, row, column]: [u16; 3]| {
        let height = position.heights()[usize::from(slice - 1) * stride + usize::from(row - 1)];
        let cell = match at {
            [1, 1, 1] => Look::Poison,
            _ if marked.iter().any(|cell| cell.coordinates() == at) => Look::Marked,
            _ if column <= height => Look::Chocolate,
            _ => Look::Eaten,
        };
        format!("{} ", cell.symbol_and_colour().0)
    };
    let line = |part: &dyn Fn(u16) -> String| {
        (1..=slices)
            .fold("  ".to_owned(), |line, slice| format!("{line}{:1$}", part(slice), width.max(10)))
            .trim_end()
            .to_owned()
    };
    let cells = (1..=rows).map(|row| line(&|slice| (1..=columns).map(|column| symbol([slice, row, column])).collect()));
    Some(Vec::from_iter([line(&|slice| format!("({slice},_,_)"))].into_iter().chain(cells)).join("\n"))
}

fn grid(outline: &Position, position: &Position, marked: &[Move], coloured: bool) -> String {
    let width = if outline.width() < 10 { 2 } else { 3 };
    let mut lines = vec![(1..=outline.width()).fold("    ".to_owned(), |line, col| format!("{line}{col:>width$}"))];
    for (row, &length) in (1..).zip(outline.rows()) {
        let paint = |col| match Look::at(Move::new(row, col), position, marked).symbol_and_colour() {
            (symbol, colour) if coloured => format!("\x1b[{colour}m{symbol:>width$}\x1b[0m"),
            (symbol, _) => format!("{symbol:>width$}"),
        };
        lines.push(format!("{row:>4}{}", (1..=length).map(paint).collect::<String>()));
    }
    lines.join("\n")
}
