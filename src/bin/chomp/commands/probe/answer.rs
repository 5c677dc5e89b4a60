//! What `probe` says of one position, and its forms in print.

use std::{
    fmt::{self, Display, Formatter},
    ops::Not,
};

use chomp_tablebase::{Answer, Evaluation, GrundyValue, Layer, Move, Oriented, Outcome, Result, Strategy, Values};
use serde::Serialize;

use crate::{
    commands::explain::plies_text,
    drawing,
    json::{self, Displayed, GrundyJson, MoveJson},
};

/// An answer as it is printed: turned as it was asked, and with only the values that were asked for.
pub struct Report<'a> {
    asked: &'a Oriented,
    values: Values,
    outcome: Outcome,
    pub plies: Option<u32>,
    pub grundy: Option<GrundyValue>,
    pub winning: Option<Vec<Played>>,
    pub may_have_more_moves: bool,
    /// The fastest win or the longest defence.
    pub best: Option<Played>,
}

/// A move, and what it leaves.
#[derive(Serialize)]
pub struct Played {
    #[serde(rename = "move")]
    bite: MoveJson,
    #[serde(serialize_with = "json::oriented")]
    pub result: Oriented,
}

impl Played {
    pub fn new(position: &Oriented, bite: Move) -> Result<Self> {
        Ok(Self { bite: MoveJson(bite), result: position.after(bite)? })
    }

    pub fn bite(&self) -> Move {
        self.bite.0
    }
}

#[derive(Serialize)]
pub struct ReportJson<'a> {
    #[serde(serialize_with = "json::oriented")]
    position: &'a Oriented,
    outcome: Displayed<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    winning_moves: Option<&'a [Played]>,
    #[serde(skip_serializing_if = "Not::not")]
    may_have_more_moves: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<Displayed<Layer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_move: Option<&'a Played>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<GrundyJson>,
}

impl<'a> Report<'a> {
    /// Keeps only the `values` that were asked for.
    pub fn new(asked: &'a Oriented, evaluation: Evaluation, values: Values) -> Self {
        let plies = evaluation.plies.filter(|_| values == Values::Depth);
        let grundy = evaluation.grundy_value().filter(|_| values == Values::Grundy);
        Self {
            asked,
            values,
            outcome: evaluation.outcome,
            plies,
            grundy,
            winning: None,
            may_have_more_moves: false,
            best: None,
        }
    }

    /// Adds the moves that were `found`, in the orientation that was asked.
    pub fn with_moves(self, found: Answer) -> Result<Self> {
        let asked = self.asked;
        let play = |bite| Played::new(asked, asked.orient(bite));
        let mut winning = found.winning_moves;
        winning.sort_unstable_by_key(|&bite| asked.orient(bite));
        let winning = Some(winning.into_iter().map(play).collect::<Result<_>>()?);
        let best = found.best_move.filter(|_| self.plies.is_some());
        Ok(Self { winning, may_have_more_moves: found.may_have_more_moves, best: best.map(play).transpose()?, ..self })
    }

    /// One JSON object.
    pub fn json(&self) -> ReportJson<'_> {
        ReportJson {
            position: self.asked,
            outcome: Displayed(self.outcome),
            winning_moves: self.winning.as_deref(),
            may_have_more_moves: self.may_have_more_moves,
            plies: self.plies,
            layer: self.plies.map(|plies| Displayed(layer(plies))),
            best_move: self.best.as_ref(),
            grundy: self.grundy.map(GrundyJson),
        }
    }

    /// One line, with tabs between its parts.
    pub fn line(&self) -> impl Display {
        Printed(self, Self::write_line)
    }

    /// Several lines, with a drawing.
    pub fn page(&self) -> impl Display {
        Printed(self, Self::write_page)
    }

    fn write_line(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}", self.asked, self.outcome)?;
        if let Some(grundy) = self.grundy {
            write!(f, "\tgrundy {grundy}")?;
        }
        if let Some(plies) = self.plies {
            write!(f, "\t{}\tplies {plies}", layer(plies))?;
        }
        if let Some(best) = &self.best {
            write!(f, "\tbest {}", best.bite())?;
        }
        self.winning.iter().flatten().try_for_each(|played| write!(f, "\t{played}"))?;
        if self.may_have_more_moves { write!(f, "\tmay have more") } else { Ok(()) }
    }

    fn write_page(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wins = self.outcome == Outcome::N;
        let winning = self.winning.as_deref().unwrap_or_default();
        let fate = if wins { "wins" } else { "loses" };
        write!(f, "{} is {}: the player to move {fate}", self.asked, self.outcome)?;
        let marked: Vec<_> = winning.iter().map(|played| played.bite()).collect();
        let upright = (!self.asked.transposed).then_some(&self.asked.position);
        if let Some(drawing) = upright.and_then(|position| drawing::draw(position, &marked)) {
            write!(f, "\n{drawing}")?;
        }
        if let Some(grundy) = self.grundy {
            write!(f, "\nGrundy value: {grundy}")?;
        }
        if let Some(plies) = self.plies {
            write!(f, "\nLayer: {}, {}", layer(plies), plies_text(plies.into()))?;
        }
        if self.values == Values::Depth && self.plies.is_none() {
            write!(f, "\nThe depth of an infinite position is not computed")?;
        }
        // The poison alone leaves nothing to follow a strategy with.
        if let Some(strategy) =
            upright.filter(|position| !position.is_box() && position.rows() != [1]).and_then(Strategy::of)
        {
            write!(f, "\nKnown strategy: {strategy}")?;
        }
        if let Some(best) = &self.best {
            write!(f, "\n{}: {best}", if wins { "Fastest win" } else { "Longest defence" })?;
        }
        winning.iter().try_for_each(|played| write!(f, "\nWinning move: {played}"))?;
        if self.may_have_more_moves {
            write!(
                f,
                "\nThere may be one more, far along the first {}",
                if upright.is_some() { "row" } else { "column" }
            )?;
        }
        Ok(())
    }
}

fn layer(plies: u32) -> Layer {
    Layer(plies.into())
}

impl Display for Played {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.bite(), self.result)
    }
}

/// An answer with the method that writes it.
struct Printed<'a, T>(&'a T, fn(&T, &mut Formatter<'_>) -> fmt::Result);

impl<T> Display for Printed<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}
