use crate::{
    position::{
        Board, Move, Outcome,
        boxes::{Cell, Sides},
    },
    table::{Engine, Layout, Values},
};

/// What is known of one position, from [`Table::evaluate`](crate::Table::evaluate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins.
    pub outcome: Outcome,
    /// With depth values: the plies until only the poison is left.
    pub plies: Option<u32>,
    /// With Grundy values: the Grundy value.
    pub grundy: Option<u32>,
}

impl From<Outcome> for Evaluation {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, plies: None, grundy: None }
    }
}

/// What a table holds, from [`Table::info`](crate::Table::info). A table of the three-row or tails engine is
/// infinite, and has no counts or `digest`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// The board, in the orientation that was generated. That of a box is its two longest sides.
    pub board: Board,
    /// The box, if the table is of one. The counts and the digest are then the box's.
    pub sides: Option<Sides>,
    /// The method that made the table.
    pub engine: Engine,
    /// What is stored for each position.
    pub values: Values,
    /// How it is stored.
    pub layout: Layout,
    /// The version of the file's format.
    pub format_version: u32,
    /// The diagrams within the board, the empty one included.
    pub positions: Option<u64>,
    /// The P-positions among them.
    pub p_positions: Option<u64>,
    /// A name for the set of P-positions, whatever the layout or values.
    pub digest: Option<u64>,
    /// In depth and Grundy tables, a name for all the values.
    pub values_digest: Option<u64>,
    /// In three-row tables, a name for each row's first value and ending. In tables of tails, for all the offsets.
    pub rows_digest: Option<u64>,
    /// The winning first moves on the whole board. A box has none of two coordinates: see [`Self::box_openings`].
    pub openings: Vec<Move>,
    /// Those on the whole box, if the table is of one.
    pub box_openings: Option<Vec<Cell>>,
    /// The size of the file.
    pub bytes: u64,
}
