//! A position that was asked about, and who may answer.

use chomp_tablebase::{Board, Move, Oriented, Position, Prober, Ranks, Result, Table, Values};
use serde_json::Value;

use super::{
    moves::{self, Shape},
    shelf::Shelf,
};
use crate::{
    commands::probe::answer::{Answer, json as oriented_json},
    refusal,
};

const MOST_ROWS: u64 = 10_000;
/// Depths take some milliseconds on a board of this many diagrams.
const FEW_DIAGRAMS: u64 = 1 << 20;
/// On a thin board, the moves of each diagram count too.
const FEW_CELLS: u64 = 400;

pub struct Question(Oriented);

impl Question {
    pub fn new(text: &str) -> Result<Self> {
        let asked: Oriented = text.parse()?;
        match asked.position.height() {
            ..=MOST_ROWS => Ok(Self(asked)),
            rows => Err(refusal::limit(format!("{rows} rows are over the server's limit of {MOST_ROWS}"))),
        }
    }

    pub fn json(&self) -> Value {
        self.0.json()
    }

    pub fn table<'a>(&self, shelf: &'a Shelf, values: Option<Values>) -> Result<Option<&'a Table>> {
        shelf.richest(|table| table.covers(&self.0.position) && table.require(values.unwrap_or_default()).is_ok())
    }

    /// Depths where they cost next to nothing, since they put the moves in order.
    pub fn cheap_values(&self) -> Values {
        let (rows, cols) = (self.0.position.height(), self.0.position.width());
        let is_small = rows.saturating_mul(cols) <= FEW_CELLS
            && Board::new(rows, cols).and_then(Ranks::new).is_ok_and(|ranks| ranks.count() <= FEW_DIAGRAMS);
        if is_small { Values::Depth } else { Values::Outcome }
    }

    pub fn answer(&self, prober: &mut Prober, values: Values) -> Result<String> {
        let Self(asked) = self;
        let answer = Answer::new(asked, prober.evaluate(&asked.position)?, values).with_moves(prober)?;
        moves::add_to(answer.json().to_string(), asked, |results| {
            let results: Vec<Position> = results.iter().map(|result| result.position.clone()).collect();
            // If the largest is over a limit, that is the answer; and what solves it covers most of the others.
            results.first().map(|largest| prober.evaluate(largest)).transpose()?;
            prober.evaluate_all(&results).into_iter().collect()
        })
    }
}

impl Shape for Oriented {
    fn lengths(&self) -> Vec<u64> {
        self.position.rows().to_vec()
    }

    fn cell(&self, line: usize, along: u64) -> Vec<u64> {
        let bite = self.orient(Move::new(line as u64 + 1, along));
        vec![bite.row, bite.col]
    }

    fn bitten(&self, cell: &[u64]) -> Result<Self> {
        self.after(Move::new(cell[0], cell[1]))
    }

    fn json(&self) -> Value {
        oriented_json(self)
    }
}
