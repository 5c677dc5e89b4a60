use chomp_tablebase::{Filter, Values};

use super::selection::{Region, Selection};

/// The names of the columns of an export, in their order.
pub struct Columns {
    pub rows: Vec<String>,
    /// Only where outcomes differ from line to line.
    pub outcome: Option<&'static str>,
    pub value: Option<&'static str>,
}

impl Columns {
    pub fn of(selection: &Selection) -> Self {
        let numbered = |rows: u64| (1..=rows).map(|row| format!("row{row}")).collect();
        Self {
            rows: match selection.region {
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
