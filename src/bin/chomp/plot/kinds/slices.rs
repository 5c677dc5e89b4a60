//! A position of a box, with its winning moves: one panel for each slice along its two longest sides.

use chomp_tablebase::{
    Result,
    boxes::{BoxPosition, BoxProber, Cell},
};

use super::{
    grids::rules,
    position::{MOST_NAMED, moves_name, title},
};
use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker},
    figure::{Figure, Marks, Panel, Series, cells},
};

/// The position with its winning moves, as `prober` finds them.
pub fn slices(position: &BoxPosition, prober: &mut BoxProber) -> Result<Figure> {
    let outcome = prober.evaluate(position)?.outcome;
    let moves = prober.winning_moves(position)?;
    let bounds = position.bounds().lengths().to_vec();
    let mut axes = Vec::from_iter(0..bounds.len());
    axes.sort_by_key(|&axis| bounds[axis]);
    let down = axes[axes.len() - 2];
    let across = axes[axes.len() - 1];
    // Each slice is named by its cell that is nearest the poison.
    let mut corners = vec![Vec::new()];
    for (axis, &side) in bounds.iter().enumerate() {
        let places = 1..=if axis == down || axis == across { 1 } else { side };
        corners = corners
            .iter()
            .flat_map(|corner: &Vec<u16>| places.clone().map(|at| [&corner[..], &[at]].concat()))
            .collect();
    }
    let cell_at = |corner: &[u16], row: u16, col: u16| {
        let mut cell = corner.to_vec();
        cell[down] = row;
        cell[across] = col;
        cell
    };
    let panel = |corner: &Vec<u16>| {
        let length =
            |row| (1..=bounds[across]).take_while(|&col| has_cell(position, &cell_at(corner, row, col))).count() as u64;
        let rows = (1..=bounds[down]).map(|row| (u64::from(row), length(row))).filter(|&(_, length)| length > 0);
        let own = moves.iter().map(Cell::coordinates).filter(|bite| cell_at(bite, 1, 1) == *corner);
        let poison = Vec::from_iter((*corner == corners[0]).then_some([1.0, 1.0]));
        let bites = own.map(|bite| [bite[across], bite[down]].map(f64::from)).collect();
        let series = vec![
            Series::new(
                "",
                Colour::PALE,
                Marks::Boxes(rows.map(|(row, length)| cells([1, length], [row, row])).collect()),
            ),
            rules(bounds[down].into(), bounds[across].into()),
            Series::new("poison", Colour::INK, Marks::Highlights(Marker::Cross, poison)),
            Series::new(moves_name(moves.clone()), Colour::RED, Marks::Highlights(Marker::Disc, bites)),
        ];
        let place = |(axis, at): (usize, &u16)| {
            if axis == down {
                "y".into()
            } else if axis == across {
                "x".into()
            } else {
                at.to_string()
            }
        };
        let caption = format!("({})", Vec::from_iter(corner.iter().enumerate().map(place)).join(", "));
        Panel { caption, y: Axis::cells("y", bounds[down].into()).reversed(), least_dot: 0.0, series }
    };
    let panels = corners.iter().map(panel).collect();
    let x = Axis::cells("x", bounds[across].into());
    Ok(Figure { title: title(&name(position), outcome), x, panels, square_cells: true })
}

fn has_cell(position: &BoxPosition, cell: &[u16]) -> bool {
    let column = cell
        .iter()
        .zip(position.base())
        .fold(0, |column, (&at, &side)| column * usize::from(side) + usize::from(at - 1));
    cell[cell.len() - 1] <= position.heights()[column]
}

fn name(position: &BoxPosition) -> String {
    if BoxPosition::full(position.bounds()).is_ok_and(|full| full == *position) {
        return position.bounds().to_string().replace('x', "×");
    }
    let text = position.to_string();
    text.get(..MOST_NAMED.1)
        .and_then(|start| start.rsplit_once(','))
        .map_or(text.clone(), |(start, _)| format!("{start},…"))
}
