//! The list of all moves that the server adds to an answer of `probe`.

use std::cmp::Reverse;

use chomp_tablebase::{Evaluation, Outcome, Position, Result};
use serde_json::{Value, json};

use super::{object, shape::Shape};

const MOST_MOVES: usize = 2500;
/// Each move repeats the position, so a tall one lists fewer.
const MOST_LENGTHS: usize = 250_000;

/// The JSON object `answer`, with `moves`. If the answer has a depth or a Grundy value, so has each move, from
/// `evaluate`, which gets the results with the largest first. Outcomes follow from the winning moves.
pub fn add_to<S: Shape>(
    answer: String,
    position: &S,
    evaluate: impl FnOnce(&[S]) -> Result<Vec<Evaluation>>,
) -> Result<String> {
    let object: Value = serde_json::from_str(&answer).expect("an answer is JSON");
    let cell_of = |step: &Value| step["move"].as_array()?.iter().map(Value::as_u64).collect::<Option<Vec<_>>>();
    let winning: Vec<_> = object["winning_moves"].as_array().into_iter().flatten().filter_map(cell_of).collect();
    let mut named = winning.clone();
    named.extend(cell_of(&object["best_move"]).filter(|best| !winning.contains(best)));

    let lengths = position.lengths();
    let mut others =
        from_the_ends(&lengths).map(|(line, along)| position.cell(line, along)).filter(|it| !named.contains(it));
    let room = MOST_MOVES.min(MOST_LENGTHS / lengths.len()).saturating_sub(named.len());
    let cells = named.iter().cloned().chain(others.by_ref().take(room));
    let mut steps = cells.map(|cell| Ok((position.bitten(&cell)?, cell))).collect::<Result<Vec<_>>>()?;
    let size = |result: &S| result.lengths().into_iter().map(u128::from).sum::<u128>();
    steps.sort_by_cached_key(|(result, cell)| (Reverse(size(result)), cell.clone()));
    let (results, cells): (Vec<S>, Vec<_>) = steps.into_iter().unzip();

    let (has_plies, has_grundy) = (object["plies"].is_u64(), object["grundy"].is_u64());
    let outcome = |cell| if winning.contains(cell) { Outcome::P } else { Outcome::N };
    let found = match has_plies || has_grundy && !lengths.contains(&Position::INFINITE) {
        true => evaluate(&results)?,
        false => cells.iter().map(|cell| outcome(cell).into()).collect(),
    };
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_by_key(|&index| merit(found[index]));
    let entry = |index: usize| {
        let (cell, result, Evaluation { outcome, plies, grundy, .. }) =
            (json!(cells[index]), results[index].json(), found[index]);
        let entry = format!(r#"{{"move":{cell},"result":{result},"outcome":"{outcome}"}}"#);
        match (plies.filter(|_| has_plies), grundy.filter(|_| has_grundy)) {
            (Some(plies), _) => object::with(entry, "plies", plies),
            (_, Some(grundy)) => object::with(entry, "grundy", grundy),
            _ => entry,
        }
    };
    let list = order.into_iter().map(entry).collect::<Vec<_>>().join(",");
    let answer = object::with(answer, "moves", format_args!("[{list}]"));
    Ok(if others.next().is_some() { object::with(answer, "more_moves", true) } else { answer })
}

/// Lower is better: the fastest win comes first, and the longest defence before the other losses.
fn merit(result: Evaluation) -> (bool, i64) {
    let (loses, plies) = (result.outcome == Outcome::N, i64::from(result.plies.unwrap_or(0)));
    (loses, if loses { -plies } else { plies })
}

/// Every cell but the poison, as its line and its place along it: the last of each line, then the last but
/// one, and so on. An infinite line has no end, and goes from its start.
fn from_the_ends(lengths: &[u64]) -> impl Iterator<Item = (usize, u64)> {
    let mut lines: Vec<(usize, u64)> = lengths.iter().copied().enumerate().collect();
    let rounds = (0..lengths[0]).flat_map(move |depth| {
        lines.retain(|&(_, length)| length > depth);
        let along = |length| if length == Position::INFINITE { depth + 1 } else { length - depth };
        lines.iter().map(|&(line, length)| (line, along(length))).collect::<Vec<_>>()
    });
    rounds.filter(|&cell| cell != (0, 1))
}
