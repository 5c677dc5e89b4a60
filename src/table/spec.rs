use std::fmt;

use crate::position::{Board, boxes::Sides, tails::Tails};

/// The method that makes a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Every position within a board of any shape.
    Sieve,
    /// Every position of three rows whose third row is within the board, however long the others.
    ThreeRows,
    /// The same for a board of 3 to 16 rows, which is not turned.
    Tails,
    /// Every position within a box of three or more sides.
    Box,
}

/// What a table stores for each position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Values {
    /// Who wins.
    #[default]
    Outcome,
    /// How many plies the game lasts, when the winner hurries and the loser delays.
    Depth,
    /// The Grundy value, or nim-value.
    Grundy,
}

/// How a table is laid out in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Blocks under zstd.
    #[default]
    Compressed,
    /// One bit a position, for the fastest probes. Outcomes only.
    Dense,
}

/// What a table is of. With the versions of the format and of zstd, this decides every byte of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The board, in the orientation that was asked for. That of a box is its two longest sides.
    pub board: Board,
    /// The box, in the order that was asked for.
    pub sides: Option<Sides>,
    /// The method.
    pub engine: Engine,
    /// What is stored.
    pub values: Values,
    /// How it is stored.
    pub layout: Layout,
}

impl Spec {
    /// The board or the box, as it is written.
    pub fn shape(&self) -> String {
        self.sides.map_or(self.board.to_string(), |sides| sides.to_string())
    }

    /// Why no table can be of this kind, if none can.
    pub fn conflict(&self) -> Option<String> {
        let Self { board, sides, engine, values, layout } = *self;
        if sides.is_some() != (engine == Engine::Box) {
            let needed = if sides.is_some() { "a board" } else { "a box of three or more sides" };
            Some(format!("the {engine} engine needs {needed}, not {}", self.shape()))
        } else if engine == Engine::Box {
            (values != Values::Outcome).then(|| format!("the table of a box holds outcomes only, not {values} values"))
        } else if layout == Layout::Dense && values != Values::Outcome {
            Some(format!("the dense layout holds outcomes only, not {values} values"))
        } else if engine == Engine::Sieve {
            None
        } else if let (Engine::Tails, Some(conflict)) = (engine, Tails::conflict(board)) {
            Some(conflict)
        } else if engine == Engine::ThreeRows && board.rows() != 3 && board.cols() != 3 {
            Some(format!("the three-rows engine needs a board with a side of 3, not {board}"))
        } else {
            let plain = layout == Layout::Compressed && values == Values::Outcome;
            (!plain).then(|| format!("the {engine} engine makes compressed outcome tables only"))
        }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {}, {})", self.shape(), self.engine, self.values, self.layout)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sieve => "sieve",
            Self::ThreeRows => "three-rows",
            Self::Tails => "tails",
            Self::Box => "box",
        })
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Outcome => "outcome",
            Self::Depth => "depth",
            Self::Grundy => "grundy",
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compressed => "compressed",
            Self::Dense => "dense",
        })
    }
}
