mod estimate;
mod heaps;
mod rules;
mod starts;

use std::{ops::RangeInclusive, sync::Arc};

use chomp_tablebase::{Layer, Observer, Result, games::Retrograde};
use clap::ArgGroup;
use serde::Serialize;

use self::{
    heaps::Heaps,
    rules::{Goal, HeapGame, Operation},
    starts::Starts,
};
use super::view::View;
use crate::{
    commands::{explain::Notation, layers::LayerJson},
    dry_run,
    json::Displayed,
    output,
    progress::Progress,
    refusal,
};

/// A game on heaps of stones, won by the player who brings their total to a goal
///
/// A move changes one heap. A player who has no move loses.
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("goal").required(true),
    group = ArgGroup::new("start").required(true),
    after_help = "Examples:\n  chomp game heap --moves=-3,-5,/4 --win-at-most 10 --range 11..60\n  \
                  chomp game heap --moves=-3,-5,/4 --win-at-most 10 47 --explain\n  \
                  chomp game heap --moves=+1,x2 --win-at-least 77 --with 7 --range 1..69 --layers"
)]
pub struct Args {
    /// One start: a heap, like 47, or several, like 7,31
    #[arg(value_name = "HEAPS", value_delimiter = ',', value_parser = parse_heap, group = "start")]
    #[arg(num_args = 1, action = clap::ArgAction::Set)]
    heaps: Vec<u64>,
    /// What a move may do: +K, -K, xK (or *K), and /K, which rounds down
    #[arg(long, value_name = "LIST", required = true, value_delimiter = ',', allow_hyphen_values = true)]
    moves: Vec<Operation>,
    /// The game is won on reaching N stones or fewer
    #[arg(long, value_name = "N", group = "goal")]
    win_at_most: Option<u64>,
    /// The game is won on reaching N stones or more
    #[arg(long, value_name = "N", group = "goal")]
    win_at_least: Option<u64>,
    /// Start from each heap from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = parse_range, group = "start", conflicts_with = "explain")]
    range: Option<RangeInclusive<u64>>,
    /// Other heaps, which stand before the heap of --range
    #[arg(long, value_name = "OTHERS", value_delimiter = ',', value_parser = parse_heap, conflicts_with = "heaps")]
    with: Vec<u64>,
    #[command(flatten)]
    view: View,
}

/// One of a list with commas, in which the `000` of `1,000` would pass for a heap of its own.
fn parse_heap(text: &str) -> Result<u64, String> {
    if matches!(text.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9']) {
        return Err("is that a thousands separator, or two heaps? Write a heap with no separator or leading 0".into());
    }
    text.parse().map_err(|error| format!("{error}"))
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let ends = text.split_once("..").and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
    ends.ok_or("write two whole numbers, like 11..60")
}

pub fn run(args: &Args, progress: &Arc<Progress>) -> Result<()> {
    let goal = args.win_at_most.map(Goal::AtMost).or(args.win_at_least.map(Goal::AtLeast));
    let game = HeapGame::new(&args.moves, goal.ok_or_else(|| refusal::input("give --win-at-most or --win-at-least"))?)?;
    let view = &args.view;
    let settings = args.view.start(progress)?;
    let starts = match (&args.range, args.heaps.split_last()) {
        (Some(range), _) => Starts::new(&args.with, range.clone())?,
        (None, Some((&last, fixed))) if !view.layers => Starts::new(fixed, last..=last)?,
        _ => return Err(refusal::input("--layers sorts the heaps of a range; give --range in place of one start")),
    };
    let is_json = view.proof.is_json();
    if view.dry_run.is_set {
        return dry_run::print(&estimate::estimate(&game, &starts, &settings)?, is_json);
    }
    let mut solver = starts.solver(game, &settings)?;
    progress.begin("solving", 0);
    if view.explain {
        view.print_proof(&mut solver, &Heaps::new(&args.heaps), &HeapNotation, progress)
    } else if view.layers {
        let layers = starts.layers(&mut solver)?;
        if !is_json {
            output::line("Layer    Starts   Heaps")?;
        }
        layers.iter().try_for_each(|(&layer, runs)| print_layer(layer, runs, is_json))
    } else {
        starts.iter().try_for_each(|heaps| print_start(&mut solver, &heaps, is_json))
    }
}

#[derive(Serialize)]
struct HeapStartJson<'a> {
    position: &'a Heaps,
    layer: Displayed<Layer>,
    /// The positions that they leave.
    winning_moves: Vec<&'a Heaps>,
}

#[derive(Serialize)]
struct HeapLayerJson {
    #[serde(flatten)]
    layer: LayerJson,
    /// The ends of each run of heaps.
    heaps: Vec<[u64; 2]>,
}

fn print_start(solver: &mut Retrograde<HeapGame>, heaps: &Heaps, is_json: bool) -> Result<()> {
    let layer = Layer(solver.solve(heaps)?.plies);
    let winning = solver.winning_moves(heaps)?;
    if is_json {
        return output::json(&HeapStartJson {
            position: heaps,
            layer: Displayed(layer),
            winning_moves: winning.iter().map(|(_, result)| result).collect(),
        });
    }
    let moves: String = winning
        .iter()
        .map(|(operation, result)| format!("\t{operation} -> {}", HeapNotation.position(result)))
        .collect();
    output::line(format_args!("{}\t{layer}{moves}", HeapNotation.position(heaps)))
}

fn print_layer(layer: Layer, runs: &[RangeInclusive<u64>], is_json: bool) -> Result<()> {
    let ends = runs.iter().map(|run| [*run.start(), *run.end()]);
    let count = ends.clone().map(|[low, high]| high - low + 1).sum();
    if is_json {
        return output::json(&HeapLayerJson { layer: LayerJson::new(layer, count), heaps: ends.collect() });
    }
    let runs: Vec<_> =
        ends.map(|[low, high]| if low == high { low.to_string() } else { format!("{low}..{high}") }).collect();
    output::line(format_args!("{layer:<6} {count:>8}   {}", runs.join(", ")))
}

struct HeapNotation;

impl Notation<Heaps, Operation> for HeapNotation {
    const END: &str = "no move is left";

    fn position(&self, heaps: &Heaps) -> String {
        heaps.to_string()
    }

    fn position_json(&self, heaps: &Heaps) -> impl Serialize {
        heaps
    }

    fn play_json(&self, operation: &Operation) -> impl Serialize {
        Displayed(operation)
    }
}
