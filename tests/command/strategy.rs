//! Answers with no table: the known strategies, and the diagrams beneath a position.

use std::collections::{BTreeSet, HashMap};

use chomp_tablebase::{
    Engine, Generator, Layout, Move, Outcome, Position, Prober, Ranks, Settings, Shape, Strategy, Table, Values,
    games::{Chomp, Retrograde},
};

use crate::common::{Desk, oracle};
use serde_json::json;

fn solve(board: Shape, values: Values) -> Table {
    Generator::new(board).engine(Engine::Sieve).values(values).solve().unwrap()
}

fn positions_within(board: Shape) -> impl Iterator<Item = Position> {
    let ranks = Ranks::new(board).unwrap();
    (1..ranks.count()).map(move |rank| ranks.position(rank).unwrap())
}

#[test]
fn known_strategies_agree_with_tables() {
    let mut met = BTreeSet::new();
    for board in ["9x9", "2x300", "40x2"].map(|board| board.parse().unwrap()) {
        let covered: Vec<_> = positions_within(board).filter(|position| Strategy::of(position).is_some()).collect();
        met.extend(covered.iter().filter_map(Strategy::of));
        for values in [Values::Depth, Values::Grundy] {
            // With no memory, only a rule can answer. None gives the Grundy value of a square.
            let (table, mut rules) = (solve(board, values), Prober::new(values, &Settings::new().memory(1)).unwrap());
            for (position, stored) in covered.iter().zip(table.evaluate_all(&covered)) {
                if values == Values::Depth || Strategy::of(position) != Some(Strategy::Square) || position.width() == 2
                {
                    assert_eq!(rules.evaluate(position).unwrap(), stored.unwrap(), "{position}");
                }
                if position.width() <= 40 {
                    assert_eq!(
                        rules.winning_moves(position).unwrap(),
                        table.winning_moves(position).unwrap(),
                        "{position}"
                    );
                }
            }
        }
    }
    let all = [Strategy::Line, Strategy::TwoRows, Strategy::TwoColumns, Strategy::Mirror, Strategy::Square];
    assert_eq!(Vec::from_iter(met), all);
}

#[test]
fn every_full_board_but_1x1_is_won_as_strategy_stealing_says() {
    for board in ["9x10", "3x60", "20x5"].map(|board| board.parse::<Shape>().unwrap()) {
        let sieved = [Values::Outcome, Values::Depth, Values::Grundy].map(|values| solve(board, values));
        let dense = Generator::new(board).layout(Layout::Dense).solve().unwrap();
        let sides = (1..=board.rows()).flat_map(|rows| (1..=board.cols()).map(move |cols| (rows, cols)));
        let full: Vec<_> = sides.map(|(rows, cols)| Position::new(vec![cols; rows as usize]).unwrap()).collect();
        for table in sieved.iter().chain([&dense]) {
            for (position, answer) in full.iter().zip(table.evaluate_all(&full)) {
                assert_eq!(answer.unwrap().outcome == Outcome::P, position.rows() == [1], "{position} in {table:?}");
            }
        }
    }
}

#[test]
fn probe_follows_known_strategies_up_to_the_limits() {
    let desk = Desk::new();
    let cases = [
        ("2x1000000000000000000", json!([[2, 1_000_000_000_000_000_000u64]])),
        ("1000000000000000000,999999999999999999", json!([])),
        ("inf,7", json!([[1, 9]])),
        ("inf,inf", json!([])),
        ("1000000x2", json!([[1_000_000, 2]])),
        ("1000000x1000000", json!([[2, 2]])),
        ("5000,1^4999", json!([])),
    ];
    for (position, moves) in cases {
        let answer = &desk.json(&format!("probe {position}"))[0];
        let found: Vec<_> = answer["winning_moves"].as_array().unwrap().iter().map(|step| &step["move"]).collect();
        assert_eq!(json!(found), moves, "{position}");
        assert_eq!(answer["outcome"], if found.is_empty() { "P" } else { "N" });
    }
    assert_eq!(desk.json("probe 500x500 --values depth")[0]["layer"], "W500");
    for (position, grundy) in
        [("20000,20000", 29_999), ("20000x2", 29_999), ("2000000001,2000000000", 0), ("inf,inf", 0)]
    {
        assert_eq!(desk.json(&format!("probe {position} --values grundy"))[0]["grundy"], grundy, "{position}");
    }
    assert_eq!(desk.json("probe inf,7 --values grundy")[0]["grundy"], "omega+7");
    assert!(desk.text("probe 500x500").contains("Known strategy: square (bite (2,2), then mirror"));
    desk.fails("probe 1000001x1000001", 3, "limit of rows");
    desk.fails("probe 2x1000000000000 --values depth", 3, "2^32 - 1");
    desk.fails("probe 500x500 --values grundy", 3, "cannot be ranked");
}

#[test]
fn a_thin_position_is_solved_from_the_diagrams_beneath_it() {
    let (desk, mut naive) = (Desk::new(), Retrograde::new(Chomp, &Settings::new()).unwrap());
    for text in ["40,2,1^38", "40,2,2,1^30"] {
        let position: Position = text.parse().unwrap();
        let solution = naive.solve(&position).unwrap();
        let wins = |&bite: &Move| naive.solve(&position.after(bite).unwrap()).unwrap().is_p();
        let winning: Vec<_> = position.moves().filter(wins).map(|bite| json!([bite.row, bite.col])).collect();
        let answer = &desk.json(&format!("probe {text}"))[0];
        let found = answer["winning_moves"].as_array().unwrap().iter().map(|step| step["move"].clone());
        assert_eq!(found.collect::<Vec<_>>(), winning);
        assert_eq!(desk.json(&format!("probe {text} --values depth"))[0]["plies"], solution.plies);
        assert_eq!(desk.json(&format!("probe {text} --values grundy"))[0]["grundy"], solution.grundy);
    }
    desk.fails("probe 100000,2,1,1 --values depth --memory 1M", 3, "--memory");
    desk.fails("probe 40x41", 3, "cannot be ranked");
}

#[test]
fn the_best_move_is_the_fastest_win_or_the_longest_defence() {
    let board = "6x6".parse().unwrap();
    let solved: HashMap<_, _> = oracle(board).unwrap().into_iter().collect();
    let on_the_spot = Prober::new(Values::Depth, &Settings::new()).unwrap();
    for mut prober in [on_the_spot, Prober::with_table(solve(board, Values::Depth))] {
        for position in positions_within(board) {
            let plies = solved[&position].plies;
            assert_eq!(prober.evaluate(&position).unwrap().plies.map(u64::from), Some(plies), "{position}");
            let after = prober.best_move(&position).unwrap().map(|bite| solved[&position.after(bite).unwrap()].plies);
            assert_eq!(after, plies.checked_sub(1), "{position}");
        }
    }
}
