//! A position of a box, with its winning moves: one panel for each slice along its two longest sides.

use chomp_tablebase::{Position, Prober, Result, Shape};

use super::{
    grids::rules,
    position::{moves_name, shortened, title},
};
use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker},
    figure::{Figure, Marks, Panel, Series, cells},
};

/// The position with its winning moves, as `prober` finds them.
pub fn slices(position: &Position, prober: &mut Prober) -> Result<Figure> {
    let outcome = prober.evaluate(position)?.outcome;
    let moves = prober.winning_moves(position)?;
    let shape = position.bounds().expect("a box is finite");
    let bounds = shape.sides();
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
            .flat_map(|corner: &Vec<u64>| places.clone().map(|at| [&corner[..], &[at]].concat()))
            .collect();
    }
    let cell_at = |corner: &[u64], row: u64, col: u64| {
        let mut cell = corner.to_vec();
        cell[down] = row;
        cell[across] = col;
        cell
    };
    let panel = |corner: &Vec<u64>| {
        let length =
            |row| (1..=bounds[across]).take_while(|&col| has_cell(position, &cell_at(corner, row, col))).count() as u64;
        let rows = (1..=bounds[down]).map(|row| (row, length(row))).filter(|&(_, length)| length > 0);
        let own = moves.iter().map(|bite| bite.coordinates()).filter(|bite| cell_at(bite, 1, 1) == *corner);
        let poison = Vec::from_iter((*corner == corners[0]).then_some([1.0, 1.0]));
        let bites = own.map(|bite| [bite[across], bite[down]].map(|at| at as f64)).collect();
        let series = vec![
            Series::new(
                "",
                Colour::PALE,
                Marks::Boxes(rows.map(|(row, length)| cells([1, length], [row, row])).collect()),
            ),
            rules(bounds[down], bounds[across]),
            Series::new("poison", Colour::INK, Marks::Highlights(Marker::Cross, poison)),
            Series::new(moves_name(moves.clone()), Colour::RED, Marks::Highlights(Marker::Disc, bites)),
        ];
        let place = |(axis, at): (usize, &u64)| {
            if axis == down {
                "y".into()
            } else if axis == across {
                "x".into()
            } else {
                at.to_string()
            }
        };
        let caption = format!("({})", Vec::from_iter(corner.iter().enumerate().map(place)).join(", "));
        Panel { caption, y: Axis::cells("y", bounds[down]).reversed(), least_dot: 0.0, series }
    };
    let panels = corners.iter().map(panel).collect();
    let x = Axis::cells("x", bounds[across]);
    Ok(Figure { title: title(&name(position, shape), outcome), x, panels, square_cells: true, aside: None })
}

fn has_cell(position: &Position, cell: &[u64]) -> bool {
    let column = cell.iter().zip(position.base()).fold(0, |column, (&at, side)| column * side + at - 1);
    cell[cell.len() - 1] <= position.rows()[column as usize]
}

fn name(position: &Position, bounds: Shape) -> String {
    if Position::full(bounds).is_ok_and(|full| full == *position) {
        return bounds.to_string().replace('x', "×");
    }
    shortened(&position.to_string())
}
