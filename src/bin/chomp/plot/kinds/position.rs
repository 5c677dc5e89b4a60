//! A position, with its winning moves.

use super::rules;
use crate::plot::axis::Axis;
use crate::plot::canvas::Colour;
use crate::plot::canvas::Marker;
use crate::plot::figure::Figure;
use crate::plot::figure::Marks;
use crate::plot::figure::Series;
use crate::plot::figure::cells;
use chomp_tablebase::Move;
use chomp_tablebase::Outcome;
use chomp_tablebase::Position;
use chomp_tablebase::Prober;
use chomp_tablebase::Result;
use chomp_tablebase::Settings;
use chomp_tablebase::Source;
use chomp_tablebase::Values;

/// More rows than this are drawn in bands, each as long as its first row.
const MOST_BANDS: usize = 400;
/// The columns that show of an infinite row, past all that is finite.
const INFINITE_COLUMNS: u64 = 4;
/// A legend names this many moves at most, and a title this many characters of a position.
const MOST_NAMED: (usize, usize) = (5, 44);

/// The `chosen` position, or else the whole board of `source`. A table answers if it is one.
pub fn position(source: &Source, chosen: Option<Position>, settings: &Settings) -> Result<Figure> {
    let position = chosen.map_or_else(|| Position::full(source.board()), Ok)?;
    let mut prober = match source.stored() {
        Some(_) => Prober::with_table(source.table(Values::Outcome)?),
        None => Prober::new(Values::Outcome, settings)?,
    };
    let outcome = prober.evaluate(&position)?.outcome;
    let fate = if outcome == Outcome::N { "wins" } else { "loses" };
    let title = format!("{} is {outcome}: the player to move {fate}", name(&position));
    Ok(figure(title, &position, &prober.winning_moves(&position)?))
}

fn figure(title: String, position: &Position, moves: &[Move]) -> Figure {
    let finite = position.rows().iter().copied().filter(|&length| length != Position::INFINITE);
    let longest = finite.chain(moves.iter().map(|bite| bite.col)).max().unwrap_or(1);
    let cols = if position.is_finite() { longest } else { longest + INFINITE_COLUMNS };
    let band = position.rows().len().div_ceil(MOST_BANDS);
    let bands = position.rows().chunks(band).zip((1..).step_by(band));
    let (infinite, finite): (Vec<_>, Vec<_>) = bands.partition(|(rows, _)| rows[0] == Position::INFINITE);
    let boxes = |bands: Vec<(&[u64], u64)>| {
        let cover = |(rows, top): (&[u64], u64)| cells([1, rows[0].min(cols)], [top, top + rows.len() as u64 - 1]);
        Marks::Boxes(bands.into_iter().map(cover).collect())
    };
    let bites = moves.iter().map(|bite| [bite.col as f64, bite.row as f64]).collect();
    let series = vec![
        Series::new(if infinite.is_empty() { "" } else { "finite row" }, Colour::PALE, boxes(finite)),
        Series::new("infinite row", Colour::SKY, boxes(infinite)),
        rules(position.height(), cols),
        Series::new("poison", Colour::INK, Marks::Highlights(Marker::Cross, vec![[1.0, 1.0]])),
        Series::new(moves_name(moves), Colour::RED, Marks::Highlights(Marker::Disc, bites)),
    ];
    let (x, y) = (Axis::cells("column", cols), Axis::cells("row", position.height()).reversed());
    Figure { square_cells: true, ..Figure::new(title, x, y, series) }
}

fn name(position: &Position) -> String {
    let (rows, text) = (position.rows(), position.compact());
    let name = if rows.len() > 1 && rows.last() == rows.first() {
        format!("{}×{}", rows.len(), text.split([',', '^']).next().unwrap_or_default())
    } else {
        let cut = text.get(..MOST_NAMED.1).map(|start| start.rsplit_once(',').map_or(start, |(whole, _)| whole));
        format!("({})", cut.map_or(text.clone(), |start| format!("{start},…")))
    };
    name.replace("inf", "∞")
}

fn moves_name(moves: &[Move]) -> String {
    let list = moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ");
    match moves.len() {
        1 => format!("winning move {list}"),
        count if count <= MOST_NAMED.0 => format!("winning moves {list}"),
        count => format!("{count} winning moves"),
    }
}
