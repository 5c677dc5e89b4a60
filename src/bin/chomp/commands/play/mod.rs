mod duel;
mod input;

use std::{
    env,
    io::{self, IsTerminal},
    path::PathBuf,
    sync::Arc,
};

use chomp_tablebase::{Move, Prober, Result, Table};
use clap::ColorChoice;

use self::{
    duel::{Duel, Hint, Side},
    input::Typed,
};
use super::explain::plies_text;
use crate::{
    drawing,
    dry_run::{self, DryRun},
    options::{Machine, listed_position},
    output,
    progress::Progress,
};

/// Play against perfect play
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp play 4x7\n  chomp play 5,5,3 --first computer\n  \
                        chomp play 10x42 -t 10x42.chomp\n  chomp play 3x3x3")]
pub struct Args {
    /// The board, as ROWSxCOLS; a box, as AxBxC; or any finite position
    board: String,
    /// The table to play by [default: solve on the spot]
    #[arg(short, long)]
    table: Option<PathBuf>,
    /// Who moves first
    #[arg(long, value_enum, default_value = "human")]
    first: Side,
    /// When to colour the board; auto does on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", value_enum, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// With --dry-run, print the estimate as JSON
    #[arg(long, requires = "is_set")]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    let table = args.table.map(|path| Table::open_with(path, &settings)).transpose()?;
    let start = listed_position(&args.board, table.as_ref())?;
    if args.dry_run.is_set {
        let estimate = match (table, args.first) {
            (Some(table), _) => Prober::with_table(table).without_grundy_values().estimate(&[start]),
            (None, Side::Computer) => Prober::estimate_for_strategy(&start, &settings),
            (None, Side::Human) => Prober::estimate_for_any_opening(&start, &settings),
        };
        return Ok(dry_run::print(&estimate?, args.json)?);
    }
    let duel = Duel::new(start, args.first, table, &settings)?;
    progress.clear();
    Ok(Console { duel, coloured: is_coloured(args.color) }.play(progress)?)
}

fn is_coloured(choice: ColorChoice) -> bool {
    let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    choice == ColorChoice::Always || choice == ColorChoice::Auto && io::stdout().is_terminal() && !is_unwanted
}

struct Console {
    duel: Duel,
    coloured: bool,
}

impl Console {
    fn play(mut self, progress: &Progress) -> Result<()> {
        let sides = self.duel.start().bounds().map_or(2, |bounds| bounds.sides().len());
        let (form, eaten) = match sides {
            2 => ("a row and a column, like 2 3".to_owned(), "below and right of it"),
            _ => (format!("{sides} coordinates, like {}2", "1 ".repeat(sides - 1)), "at least as far along each axis"),
        };
        let help = format!(
            "Type {form}, to eat that cell with all {eaten}.\n\
             Whoever is left with the poison, X, loses. You may also type hint, undo, help or quit."
        );
        output::line(&help)?;
        self.show(&[])?;
        while !self.duel.is_over() {
            progress.check_cancelled()?;
            if self.duel.to_move() == Side::Computer {
                output::line(format_args!("The computer plays {}.", self.duel.play_best()?))?;
                self.show(&[])?;
                continue;
            }
            match input::ask()? {
                Typed::Bite(cell) if cell.len() == sides => {
                    match Move::at(&cell).and_then(|bite| self.duel.play(bite)) {
                        Ok(()) => self.show(&[]),
                        Err(error) => output::line(format_args!("Illegal move: {error}. Try again.")),
                    }
                }
                Typed::Hint => self.hint(),
                Typed::Undo if self.duel.undo() => {
                    output::line("Your move is taken back.").and_then(|()| self.show(&[]))
                }
                Typed::Undo => output::line("You have no move to take back."),
                Typed::Help => output::line(&help),
                Typed::Bite(_) | Typed::Unknown => {
                    output::line(format_args!("That is not a move; type {form}. Try again."))
                }
                Typed::Nothing => Ok(()),
                Typed::Quit => {
                    return progress.check_cancelled().and_then(|()| output::line("The game is left unfinished."));
                }
            }?;
        }
        output::line(match self.duel.to_move() {
            Side::Human => "You are left with the poison. The computer wins.",
            Side::Computer => "The computer is left with the poison. You win!",
        })
    }

    fn show(&self, marked: &[Move]) -> Result<()> {
        let position = self.duel.position();
        if let Some(board) = drawing::draw_game(self.duel.start(), position, marked, self.coloured) {
            output::line(format_args!("\n{board}"))?;
        }
        output::line(format_args!("Position: {}", position.compact()))
    }

    fn hint(&mut self) -> Result<()> {
        let Hint { winning, best } = self.duel.hint()?;
        let best_is = if winning.is_empty() {
            output::line("Every move loses against perfect play.")?;
            "Longest defence"
        } else {
            self.show(&winning)?;
            output::line(format_args!("Winning moves: {}", output::moves_text(&winning)))?;
            "Fastest win"
        };
        best.map_or(Ok(()), |(layer, bite)| {
            output::line(format_args!("{best_is}: {bite}, {} ({layer})", plies_text(layer.0)))
        })
    }
}
