//! What `probe` says of one position, and its forms in print.

use std::fmt::{self, Display, Formatter};

use chomp_tablebase::{
    Evaluation, Layer, Move, Oriented, Outcome, Prober, Result, Strategy, Values,
    boxes::{BoxPosition, BoxProber, Cell},
};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::{
    commands::explain::plies_text,
    drawing,
    output::{move_json, position_json},
};

/// A position of a board or of a box, as an answer shows it.
pub trait Asked: Display {
    type Bite: Display + Copy;

    fn json(&self) -> Value;

    fn bite_json(bite: Self::Bite) -> Value;

    fn drawing(&self, marked: &[Self::Bite]) -> Option<String>;

    fn strategy(&self) -> Option<Strategy> {
        None
    }
}

impl Asked for Oriented {
    type Bite = Move;

    fn json(&self) -> Value {
        json(self)
    }

    fn bite_json(bite: Move) -> Value {
        move_json(bite)
    }

    fn drawing(&self, marked: &[Move]) -> Option<String> {
        drawing::draw(Some(&self.position).filter(|_| !self.transposed)?, marked)
    }

    /// The poison alone leaves nothing to follow a strategy with.
    fn strategy(&self) -> Option<Strategy> {
        Some(&self.position).filter(|position| !self.transposed && position.rows() != [1]).and_then(Strategy::of)
    }
}

impl Asked for BoxPosition {
    type Bite = Cell;

    fn json(&self) -> Value {
        nested(self.base(), self.heights())
    }

    fn bite_json(bite: Cell) -> Value {
        bite.coordinates().into()
    }

    fn drawing(&self, marked: &[Cell]) -> Option<String> {
        drawing::draw_slices(self, marked)
    }
}

pub struct Answer<'a, P: Asked = Oriented> {
    asked: &'a P,
    values: Values,
    outcome: Outcome,
    pub plies: Option<u32>,
    pub grundy: Option<u32>,
    pub winning: Option<Vec<Played<P>>>,
    /// The fastest win or the longest defence.
    pub best: Option<Played<P>>,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Played<P: Asked> {
    #[serde(rename = "move", serialize_with = "serialize_bite::<P, _>")]
    pub bite: P::Bite,
    #[serde(serialize_with = "serialize_position")]
    pub result: P,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct AnswerJson<'a, P: Asked> {
    position: Value,
    outcome: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    winning_moves: Option<&'a [Played<P>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_move: Option<&'a Played<P>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

impl Answer<'_> {
    pub fn with_moves(self, prober: &mut Prober) -> Result<Self> {
        let asked = self.asked;
        let position = &self.asked.position;
        let played = |bite| Ok(Played { bite: asked.orient(bite), result: asked.after(asked.orient(bite))? });
        let mut winning = if self.outcome == Outcome::N { prober.winning_moves(position)? } else { Vec::new() };
        winning.sort_unstable_by_key(|&bite| asked.orient(bite));
        let best = if self.plies.is_some() { prober.best_move(position)? } else { None };
        let winning = Some(winning.into_iter().map(played).collect::<Result<_>>()?);
        Ok(Self { winning, best: best.map(played).transpose()?, ..self })
    }
}

impl Answer<'_, BoxPosition> {
    pub fn with_box_moves(self, prober: &mut BoxProber) -> Result<Self> {
        let played = |bite| Ok(Played { bite, result: self.asked.after(bite)? });
        let winning = if self.outcome == Outcome::N { prober.winning_moves(self.asked)? } else { Vec::new() };
        let best = if self.plies.is_some() { prober.best_move(self.asked)? } else { None };
        let winning = Some(winning.into_iter().map(played).collect::<Result<_>>()?);
        Ok(Self { winning, best: best.map(played).transpose()?, ..self })
    }
}

impl<'a, P: Asked> Answer<'a, P> {
    /// Keeps only the `values` that were asked for.
    pub fn new(asked: &'a P, evaluation: Evaluation, values: Values) -> Self {
        let plies = evaluation.plies.filter(|_| values == Values::Depth);
        let grundy = evaluation.grundy.filter(|_| values == Values::Grundy);
        Self { asked, values, outcome: evaluation.outcome, plies, grundy, winning: None, best: None }
    }

    /// One JSON object.
    pub fn json(&self) -> AnswerJson<'_, P> {
        AnswerJson {
            position: self.asked.json(),
            outcome: self.outcome.to_string(),
            winning_moves: self.winning.as_deref(),
            plies: self.plies,
            layer: self.plies.map(|plies| layer(plies).to_string()),
            best_move: self.best.as_ref(),
            grundy: self.grundy,
        }
    }

    /// One line, with tabs between its parts.
    pub fn line(&self) -> impl Display {
        Form(self, Self::write_line)
    }

    /// Several lines, with a drawing.
    pub fn page(&self) -> impl Display {
        Form(self, Self::write_page)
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
            write!(f, "\tbest {}", best.bite)?;
        }
        self.winning.iter().flatten().try_for_each(|played| write!(f, "\t{played}"))
    }

    fn write_page(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wins = self.outcome == Outcome::N;
        let winning = self.winning.as_deref().unwrap_or_default();
        let fate = if wins { "wins" } else { "loses" };
        write!(f, "{} is {}: the player to move {fate}", self.asked, self.outcome)?;
        let marked: Vec<_> = winning.iter().map(|played| played.bite).collect();
        if let Some(drawing) = self.asked.drawing(&marked) {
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
        if let Some(strategy) = self.asked.strategy() {
            write!(f, "\nKnown strategy: {strategy}")?;
        }
        if let Some(best) = &self.best {
            write!(f, "\n{}: {best}", if wins { "Fastest win" } else { "Longest defence" })?;
        }
        winning.iter().try_for_each(|played| write!(f, "\nWinning move: {played}"))
    }
}

/// A list of rows, unless there are too many to list.
pub fn json(position: &Oriented) -> Value {
    if position.transposed { position.to_string().into() } else { position_json(&position.position) }
}

fn layer(plies: u32) -> Layer {
    Layer(plies.into())
}

/// The `heights` of a box, in a list for each side of its `base`.
fn nested(base: &[u16], heights: &[u16]) -> Value {
    match base {
        [] | [_] => heights.into(),
        [side, inner @ ..] => heights.chunks(heights.len() / usize::from(*side)).map(|it| nested(inner, it)).collect(),
    }
}

fn serialize_bite<P: Asked, S: Serializer>(bite: &P::Bite, serializer: S) -> Result<S::Ok, S::Error> {
    P::bite_json(*bite).serialize(serializer)
}

fn serialize_position<S: Serializer>(position: &impl Asked, serializer: S) -> Result<S::Ok, S::Error> {
    position.json().serialize(serializer)
}

impl<P: Asked> Display for Played<P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.bite, self.result)
    }
}

/// An answer with the method that writes it.
struct Form<'a, T>(&'a T, fn(&T, &mut Formatter<'_>) -> fmt::Result);

impl<T> Display for Form<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}
