//! A position, with its winning moves.

use std::fmt::Display;

use chomp_tablebase::{Oriented, Outcome, Position, Prober, Result};

use super::grids::rules;
use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker},
    figure::{Figure, Marks, Series, cells},
};

/// More rows than this are drawn in bands, each as long as its first row.
const MOST_BANDS: usize = 400;
/// The columns that show of an infinite row, past all that is finite.
const INFINITE_COLUMNS: u64 = 4;
/// A legend names this many moves at most.
const MOST_NAMED_MOVES: usize = 5;
/// A title has this many characters of a position at most.
const LONGEST_NAME: usize = 44;

/// The position with its winning moves, as `prober` finds them.
pub fn position(asked: &Oriented, prober: &mut Prober) -> Result<Figure> {
    let position = &asked.position;
    let is_turned = asked.transposed;
    let title = title(&name(asked), prober.evaluate(position)?.outcome);
    let moves = prober.winning_moves(position)?;
    let turn = |[x, y]: [f64; 2]| if is_turned { [y, x] } else { [x, y] };
    let finite = position.rows().iter().copied().filter(|&length| length != Position::INFINITE);
    let longest = finite.chain(moves.iter().map(|bite| bite.col)).max().unwrap_or(1);
    let cols = if position.is_finite() { longest } else { longest + INFINITE_COLUMNS };
    let band = position.rows().len().div_ceil(MOST_BANDS);
    let bands = position.rows().chunks(band).zip((1..).step_by(band));
    let (infinite, finite): (Vec<_>, Vec<_>) = bands.partition(|(rows, _)| rows[0] == Position::INFINITE);
    let boxes = |bands: Vec<(&[u64], u64)>| {
        let cover = |(rows, top): (&[u64], u64)| cells([1, rows[0].min(cols)], [top, top + rows.len() as u64 - 1]);
        Marks::Boxes(bands.into_iter().map(|band| cover(band).map(turn)).collect())
    };
    let bites = moves.iter().map(|bite| turn([bite.col as f64, bite.row as f64])).collect();
    let line = if is_turned { "column" } else { "row" };
    let down = if is_turned { cols } else { position.height() };
    let across = if is_turned { position.height() } else { cols };
    let series = vec![
        Series::new(
            if infinite.is_empty() { String::new() } else { format!("finite {line}") },
            Colour::PALE,
            boxes(finite),
        ),
        Series::new(format!("infinite {line}"), Colour::SKY, boxes(infinite)),
        rules(down, across),
        Series::new("poison", Colour::INK, Marks::Highlights(Marker::Cross, vec![[1.0, 1.0]])),
        Series::new(
            moves_name(moves.iter().map(|&bite| asked.orient(bite)).collect()),
            Colour::RED,
            Marks::Highlights(Marker::Disc, bites),
        ),
    ];
    let x = Axis::cells("column", across);
    let y = Axis::cells("row", down).reversed();
    Ok(Figure { square_cells: true, ..Figure::new(title, x, y, series) })
}

pub(super) fn title(name: &str, outcome: Outcome) -> String {
    format!("{name} is {outcome}: the player to move {}", if outcome == Outcome::N { "wins" } else { "loses" })
}

fn name(asked: &Oriented) -> String {
    let rows = asked.position.rows();
    let text = asked.to_string();
    let name = if asked.transposed && rows.last() == rows.first() {
        format!("∞×{}", rows.len())
    } else if rows.len() > 1 && rows.last() == rows.first() {
        format!("{}×{}", rows.len(), text.split([',', '^']).next().unwrap_or_default())
    } else {
        format!("({})", shortened(&text))
    };
    name.replace("inf", "∞")
}

/// The `text` of a position, cut at a comma if it is too long for a title.
pub(super) fn shortened(text: &str) -> String {
    let Some(start) = text.get(..LONGEST_NAME) else { return text.to_owned() };
    let whole = start.rsplit_once(',').map_or(start, |(whole, _)| whole);
    format!("{whole},…")
}

pub(super) fn moves_name(mut moves: Vec<impl Display + Ord>) -> String {
    moves.sort_unstable();
    let list = moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    match moves.len() {
        1 => format!("winning move {list}"),
        count if count <= MOST_NAMED_MOVES => format!("winning moves {list}"),
        count => format!("{count} winning moves"),
    }
}
