use std::sync::Arc;

use chomp_tablebase::{
    Evaluation, Layer, Outcome, Result, Values,
    boxes::{BoxPosition, BoxProber, Sides},
};
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;

use super::view::View;
use crate::{
    commands::{
        explain::{BoxNotation, Notation, headline},
        layers,
    },
    json::Displayed,
    options::Style,
    output,
    progress::Progress,
    refusal,
};

/// The most sides, with those of 1.
const MOST_WRITTEN: usize = 12;

/// Chomp in three or more dimensions, with depths and Grundy values
///
/// The poison is at (1,1,1). A move eats a cell, and every cell that is at least as far along each
/// axis. A position is written as the cells left in each line along the last axis.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp game box 3x3x3\n  chomp game box 2x2x2x2 --layers\n  \
                        chomp game box 2x2x3 --explain --depth all")]
pub struct Args {
    /// The sides, like 3x3x3
    #[arg(value_name = "AxBxC")]
    sides: String,
    #[command(flatten)]
    view: View,
}

#[derive(Serialize)]
struct BoxJson {
    sides: Vec<u64>,
    outcome: Displayed<Outcome>,
    layer: Displayed<Layer>,
    plies: u32,
    grundy: u32,
    positions: u64,
    p_positions: u64,
    winning_moves: Vec<Value>,
}

pub fn run(Args { sides, view }: &Args, progress: &Arc<Progress>) -> Result<()> {
    let (written, sides, notation) = read(sides)?;
    let settings = view.start(progress)?;
    let mut prober = BoxProber::new(Values::Depth, &settings)?;
    let counts = prober.layers(sides)?;
    let full = BoxPosition::full(sides)?;
    let Evaluation { outcome, plies: Some(plies), grundy: Some(grundy), .. } = prober.evaluate(&full)? else {
        unreachable!("a prober of depths gives both values");
    };
    progress.clear();
    if view.explain {
        return view.proof.print(&prober.proof(&full, view.proof.depth(outcome))?, &notation, progress);
    }
    if view.layers {
        return layers::print(&counts, if view.proof.is_json() { Style::Json } else { Style::Text });
    }
    let layer = Layer(plies.into());
    let winning = prober.winning_moves(&full)?;
    // As in a table, the empty box is counted, and is not a P-position.
    let positions = counts.iter().sum::<u64>() + 1;
    let p_positions = counts.iter().step_by(2).sum::<u64>();
    if view.proof.is_json() {
        return output::json(&BoxJson {
            sides: written,
            outcome: Displayed(outcome),
            layer: Displayed(layer),
            plies,
            grundy,
            positions,
            p_positions,
            winning_moves: winning.iter().map(|bite| notation.play_json(bite)).collect(),
        });
    }
    output::line(headline(&Vec::from_iter(written.iter().map(u64::to_string)).join("x"), outcome, Some(layer)))?;
    output::line(format_args!("Grundy value: {grundy}"))?;
    let positions = HumanCount(positions);
    let p_positions = HumanCount(p_positions);
    output::line(format_args!("Positions: {positions} with the empty box, {p_positions} of them P"))?;
    winning.iter().try_for_each(|bite| output::line(format_args!("Winning move: {}", notation.play(bite))))
}

/// The sides as they are written, and the box that has the same heights. Sides of 1 are added or dropped to make one.
fn read(text: &str) -> Result<(Vec<u64>, Sides, BoxNotation)> {
    let side = |side: &str| {
        let is_number = !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| side.parse().unwrap_or(u64::MAX)).filter(|&side| side > 0)
    };
    let written: Option<Vec<u64>> = text.split(['x', 'X', '×']).map(str::trim).map(side).collect();
    let Some(written) = written.filter(|sides| sides.len() >= 2) else {
        return Err(refusal::input(format!("`{text}` is not a box; write sides of at least 1, like 3x3x3")));
    };
    if written.len() > MOST_WRITTEN {
        return Err(refusal::limit(format!("{text} is over the limit of a box: {MOST_WRITTEN} sides")));
    }
    let mut lengths = vec![1; 3usize.saturating_sub(written.len())];
    let mut spare = written.len().saturating_sub(Sides::MOST);
    let mut keep = |(axis, &side): (usize, &u64)| {
        let is_dropped = side == 1 && spare > 0 && axis + 1 < written.len();
        spare -= usize::from(is_dropped);
        (!is_dropped).then(|| (lengths.push(side), lengths.len() - 1).1)
    };
    let axes = written.iter().enumerate().map(&mut keep).collect();
    let sides = Sides::new(&lengths)?;
    let base = written[..written.len() - 1].iter().map(|&side| side as u16).collect();
    Ok((written, sides, BoxNotation { base, axes }))
}
