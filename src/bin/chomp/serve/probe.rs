//! A position that was asked about, and who may answer.

use chomp_tablebase::{
    Board, Position, Prober, Ranks, Result, Settings, Table, Values,
    boxes::{AnyPosition, BoxProber},
};
use serde::Serialize;
use serde_json::Value;

use super::{
    moves::Moves,
    reply::{Replies, Reply},
    shape::Shape,
    shelf::Shelf,
};
use crate::{
    commands::probe::answer::{Answer, AnswerJson, Asked},
    refusal,
};

/// The rows of a board, or the columns of a box.
const MOST_LINES: usize = 10_000;
/// Depths take some milliseconds on a board of this many diagrams.
const FEW_DIAGRAMS: u64 = 1 << 20;
/// On a thin board, the moves of each diagram count too.
const FEW_CELLS: u64 = 400;
const FEW_CELLS_OF_A_BOX: u64 = 48;

pub struct Question {
    asked: AnyPosition,
    /// How many of its moves the client has already.
    skip: usize,
    replies: Replies,
}

#[derive(Serialize)]
#[serde(bound = "")]
struct ProbeJson<'a, S: Shape> {
    #[serde(flatten)]
    answer: AnswerJson<'a, S>,
    #[serde(flatten)]
    moves: Moves<S>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<&'a str>,
}

#[derive(Serialize)]
struct PositionJson {
    position: Value,
}

pub struct Probers {
    values: Values,
    boards: Prober,
    /// An error if they answer from the table of a board.
    boxes: Result<BoxProber>,
    /// The board or box of their table.
    table: Option<String>,
}

impl Probers {
    pub fn new(values: Values, settings: &Settings) -> Result<Self> {
        Ok(Self {
            values,
            boards: Prober::new(values, settings)?,
            boxes: BoxProber::new(values, settings),
            table: None,
        })
    }

    pub fn with_table(table: &Table, values: Values) -> Self {
        Self {
            values,
            boards: Prober::with_table(table.clone()),
            boxes: table.boxes().cloned().map(BoxProber::with_table),
            table: Some(table.sides().map_or(table.board().to_string(), |sides| sides.to_string())),
        }
    }

    pub fn values(&self) -> Values {
        self.values
    }
}

impl Question {
    pub fn new(text: &str, skip: usize, replies: Replies) -> Result<Self> {
        let asked = text.parse()?;
        let (lines, name) = match &asked {
            AnyPosition::Board(asked) => (asked.position.rows().len(), "rows"),
            AnyPosition::Box(asked) => (asked.heights().len(), "columns"),
        };
        if lines > MOST_LINES {
            return Err(refusal::limit(format!("{lines} {name} are over the server's limit of {MOST_LINES}")));
        }
        Ok(Self { asked, skip, replies })
    }

    /// The position as `probe` prints it.
    pub fn position(&self) -> Result<Reply> {
        let position = match &self.asked {
            AnyPosition::Board(asked) => asked.json(),
            AnyPosition::Box(asked) => asked.json(),
        };
        self.replies.object(&PositionJson { position })
    }

    pub fn table<'a>(&self, shelf: &'a Shelf, values: Option<Values>) -> Result<Option<&'a Table>> {
        let covers = |table: &Table| match &self.asked {
            AnyPosition::Board(asked) => table.covers(&asked.position),
            AnyPosition::Box(asked) => table.boxes().is_ok_and(|table| table.covers(asked)),
        };
        shelf.richest(|table| covers(table) && table.require(values.unwrap_or_default()).is_ok())
    }

    /// Depths where they cost next to nothing, since they put the moves in order.
    pub fn cheap_values(&self) -> Values {
        let is_small = match &self.asked {
            AnyPosition::Board(asked) => {
                let rows = asked.position.height();
                let cols = asked.position.width();
                rows.saturating_mul(cols) <= FEW_CELLS
                    && Board::new(rows, cols).and_then(Ranks::new).is_ok_and(|ranks| ranks.count() <= FEW_DIAGRAMS)
            }
            AnyPosition::Box(asked) => {
                asked.bounds().lengths().iter().copied().map(u64::from).product::<u64>() <= FEW_CELLS_OF_A_BOX
            }
        };
        if is_small { Values::Depth } else { Values::Outcome }
    }

    /// Whether a table could hold these `values` of it. That of a box holds outcomes alone.
    pub fn may_be_stored(&self, values: Values) -> bool {
        values == Values::Outcome || matches!(self.asked, AnyPosition::Board(_))
    }

    pub fn answer(&self, probers: &mut Probers) -> Result<Reply> {
        let table = probers.table.as_deref();
        match &self.asked {
            AnyPosition::Board(asked) => {
                let prober = &mut probers.boards;
                let answer =
                    Answer::new(asked, prober.evaluate(&asked.position)?, probers.values).with_moves(prober)?;
                let moves = Moves::new(&answer, asked, self.skip, |results| {
                    let results: Vec<Position> = results.iter().map(|result| result.position.clone()).collect();
                    // If the largest is over a limit, that is the answer; and what solves it covers most of the others.
                    results.first().map(|largest| prober.evaluate(largest)).transpose()?;
                    prober.evaluate_all(&results).into_iter().collect()
                })?;
                self.replies.object(&ProbeJson { answer: answer.json(), moves, table })
            }
            AnyPosition::Box(asked) => {
                let prober = probers.boxes.as_mut().map_err(|error| error.clone())?;
                let answer = Answer::new(asked, prober.evaluate(asked)?, probers.values).with_box_moves(prober)?;
                let moves = Moves::new(&answer, asked, self.skip, |results| {
                    prober.evaluate_all(results).into_iter().collect()
                })?;
                self.replies.object(&ProbeJson { answer: answer.json(), moves, table })
            }
        }
    }
}
