//! A position that was asked about, and who may answer.

use chomp_tablebase::{Oriented, Prober, Ranks, Result, Settings, Shape, Table, Values};
use serde::Serialize;

use super::{
    moves::Moves,
    reply::{Replies, Reply},
    shelf::Shelf,
};
use crate::{
    commands::probe::answer::{Report, ReportJson},
    json, refusal,
};

/// The rows of a board, or the columns of a box.
const MOST_LINES: usize = 10_000;
/// Depths take some milliseconds on a board of this many diagrams.
const FEW_DIAGRAMS: u64 = 1 << 20;
/// On a thin board, the moves of each diagram count too.
const FEW_CELLS: u64 = 400;
const FEW_CELLS_OF_A_BOX: u64 = 48;

pub struct Question {
    asked: Oriented,
    /// How many of its moves the client has already.
    skip: usize,
    replies: Replies,
}

#[derive(Serialize)]
struct ProbeJson<'a> {
    #[serde(flatten)]
    answer: ReportJson<'a>,
    #[serde(flatten)]
    moves: Moves,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<&'a str>,
}

#[derive(Serialize)]
struct AskedJson<'a> {
    #[serde(serialize_with = "json::oriented")]
    position: &'a Oriented,
}

/// A prober, with what a reply says of it.
pub struct Answerer {
    pub values: Values,
    prober: Prober,
    /// The board or box of its table.
    table: Option<String>,
}

impl Answerer {
    pub fn new(values: Values, settings: &Settings) -> Result<Self> {
        Ok(Self { values, prober: Prober::new(values, settings)?, table: None })
    }

    pub fn with_table(table: &Table, asked: Option<Values>) -> Self {
        // A table of tails has only some Grundy values, so they must be asked for.
        let values = asked.unwrap_or(if table.tails().is_ok() { Values::Outcome } else { table.values() });
        let prober = Prober::with_table(table.clone());
        let prober = if values == Values::Grundy { prober } else { prober.without_grundy_values() };
        Self { values, prober, table: Some(table.shape().to_string()) }
    }
}

impl Question {
    pub fn new(text: &str, skip: usize, replies: Replies) -> Result<Self> {
        let asked: Oriented = text.parse()?;
        let lines = asked.position.rows().len();
        if lines > MOST_LINES {
            let name = if asked.position.is_box() { "columns" } else { "rows" };
            return Err(refusal::limit(format!("{lines} {name} are over the server's limit of {MOST_LINES}")));
        }
        Ok(Self { asked, skip, replies })
    }

    /// The position as `probe` prints it.
    pub fn position(&self) -> Result<Reply> {
        self.replies.object(&AskedJson { position: &self.asked })
    }

    pub fn table<'a>(&self, shelf: &'a Shelf, values: Option<Values>) -> Result<Option<&'a Table>> {
        shelf.richest(|table| table.covers(&self.asked.position) && table.require(values.unwrap_or_default()).is_ok())
    }

    /// Depths where they cost next to nothing, since they put the moves in order.
    pub fn cheap_values(&self) -> Values {
        let is_small = |bounds: Shape| {
            let cells = bounds.sides().into_iter().fold(1, u64::saturating_mul);
            cells <= if bounds.is_box() { FEW_CELLS_OF_A_BOX } else { FEW_CELLS }
                && Ranks::new(bounds).is_ok_and(|ranks| ranks.count() <= FEW_DIAGRAMS)
        };
        if self.asked.position.bounds().is_some_and(is_small) { Values::Depth } else { Values::Outcome }
    }

    /// Whether a table could hold these `values` of it. That of a box holds outcomes alone.
    pub fn may_be_stored(&self, values: Values) -> bool {
        values == Values::Outcome || !self.asked.position.is_box()
    }

    pub fn answer(&self, Answerer { values, prober, table }: &mut Answerer) -> Result<Reply> {
        let found = prober.answer_all(std::slice::from_ref(&self.asked.position)).remove(0)?;
        let answer = Report::new(&self.asked, found.evaluation, *values).with_moves(found)?;
        let moves = Moves::new(&answer, &self.asked, self.skip, |results| {
            // If the largest is over a limit, that is the answer; and what solves it covers most of the others.
            results.first().map(|largest| prober.evaluate(largest)).transpose()?;
            prober.evaluate_all(results).into_iter().collect()
        })?;
        self.replies.object(&ProbeJson { answer: answer.json(), moves, table: table.as_deref() })
    }
}
