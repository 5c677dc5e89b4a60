//! A game between a person and perfect play.

use chomp_tablebase::{Layer, Move, Position, Prober, Result, Settings, Table};
use clap::ValueEnum;

use crate::refusal;

/// A player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Side {
    #[value(aliases = ["me", "you"])]
    Human,
    Computer,
}

/// Advice for the player to move.
pub struct Hint {
    /// Every winning move.
    pub winning: Vec<Move>,
    /// Where depths are known: the position's layer, and the fastest win or the longest defence.
    pub best: Option<(Layer, Move)>,
}

/// A game in progress.
pub struct Duel {
    prober: Prober,
    first: Side,
    /// The start, and the position after each move.
    history: Vec<Position>,
}

impl Duel {
    /// A game from `start`, which `table` must cover. With no table, it is solved here and now.
    pub fn new(start: Position, first: Side, table: Option<Table>, settings: &Settings) -> Result<Self> {
        if !start.is_finite() {
            return Err(refusal::not_covered(format!(
                "{} is infinite, and only finite positions can be played; `chomp explain` gives its strategy",
                start.compact()
            )));
        }
        let mut prober = match (table, first) {
            (Some(table), _) => Prober::with_table(table).without_grundy_values(),
            (None, Side::Computer) => Prober::for_strategy(&start, settings)?,
            (None, Side::Human) => Prober::for_any_opening(&start, settings)?,
        };
        prober.evaluate(&start)?;
        Ok(Self { prober, first, history: vec![start] })
    }

    /// Where the game began.
    pub fn start(&self) -> &Position {
        &self.history[0]
    }

    /// Where it stands.
    pub fn position(&self) -> &Position {
        &self.history[self.history.len() - 1]
    }

    /// Whose turn it is. Once the game is over, that is the loser.
    pub fn to_move(&self) -> Side {
        if (self.history.len() % 2 == 1) == (self.first == Side::Human) { Side::Human } else { Side::Computer }
    }

    /// Whether only the poison is left.
    pub fn is_over(&self) -> bool {
        matches!(self.position().rows(), [1, others @ ..] if others.iter().all(|&length| length == 0))
    }

    /// Makes a move. An illegal one is an error, and changes nothing.
    pub fn play(&mut self, bite: Move) -> Result<()> {
        self.history.push(self.position().after(bite)?);
        Ok(())
    }

    /// Makes the move that perfect play chooses, and returns it.
    pub fn play_best(&mut self) -> Result<Move> {
        let position = self.position().clone();
        let bite = self.prober.choose_move(&position)?.ok_or_else(|| refusal::input("the game is over"))?;
        self.play(bite).map(|()| bite)
    }

    /// Takes back the last move of the player to move, and the reply to it. False if there is none.
    pub fn undo(&mut self) -> bool {
        let has_moved = self.history.len() > 2;
        if has_moved {
            self.history.truncate(self.history.len() - 2);
        }
        has_moved
    }

    /// Advice for the player to move.
    pub fn hint(&mut self) -> Result<Hint> {
        let position = self.position().clone();
        let layer = self.prober.evaluate(&position)?.plies.map(|plies| Layer(plies.into()));
        Ok(Hint { winning: self.prober.winning_moves(&position)?, best: layer.zip(self.prober.best_move(&position)?) })
    }
}
