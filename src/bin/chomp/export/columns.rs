use chomp_tablebase::{Filter, Values};

use super::selection::{Region, Selection, base};

/// The names of the columns of an export, in their order.
pub struct ColumnNames {
    /// The rows of a board, or the heights of a box.
    pub rows: Vec<String>,
    /// The lengths of the lists of a box.
    pub base: Option<Vec<u64>>,
    /// Only where outcomes differ from line to line.
    pub outcome: Option<&'static str>,
    pub value: Option<&'static str>,
}

impl ColumnNames {
    pub fn of(selection: &Selection) -> Self {
        let numbered = |rows: u64| (1..=rows).map(|row| format!("row{row}")).collect();
        Self {
            base: match selection.region {
                Region::Within(shape) if shape.is_box() => Some(base(shape)),
                _ => None,
            },
            rows: match selection.region {
                Region::Within(shape) if shape.is_box() => height_names(&base(shape)),
                Region::Sheets { rows: 3, .. } => ["p", "q", "r"].map(String::from).into(),
                Region::Sheets { rows, .. } => numbered(rows),
                Region::Within(board) => numbered(board.rows()),
            },
            outcome: (selection.filter == Filter::All).then_some("outcome"),
            value: match selection.values {
                Values::Depth => Some("plies"),
                Values::Grundy => Some("grundy"),
                _ => None,
            },
        }
    }
}

/// `h1_1`, `h1_2` and so on, in row-major order.
fn height_names(base: &[u64]) -> Vec<String> {
    let longer = |names: Vec<String>, &side: &u64| {
        names.iter().flat_map(|name| (1..=side).map(move |at| format!("{name}_{at}"))).collect()
    };
    base.iter().fold(vec![String::new()], longer).iter().map(|name| name.replacen('_', "h", 1)).collect()
}
