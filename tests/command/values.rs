//! Depth and Grundy tables, and the commands that read them.

use chomp_tablebase::{Generator, Move, Outcome, Position, Settings, Shape, Table, Values};

use crate::common::{Desk, cpus, oracle};
use serde_json::json;

/// Plies and Grundy values from a naive solver that shares no code with this crate.
const KNOWN: [(&str, u64, u64); 8] = [
    ("1", 0, 0),
    ("2,2", 3, 2),
    ("5,4,2", 9, 3),
    ("5,5,3", 10, 0),
    ("3x5", 11, 11),
    ("6x7", 27, 28),
    ("8x10", 45, 51),
    ("2x200", 399, 299),
];

fn solve(board: &str, values: Values) -> Table {
    Generator::new(board.parse().unwrap()).values(values).solve().unwrap()
}

#[test]
fn every_board_to_8x8_agrees_with_the_oracle_on_every_cpu_path() {
    let solved = oracle("8x8".parse().unwrap()).unwrap();
    for (rows, cols) in (1..=8).flat_map(|rows| (1..=8).map(move |cols| (rows, cols))) {
        let board = Shape::board(rows, cols).unwrap();
        let (positions, solutions): (Vec<_>, Vec<_>) =
            solved.iter().filter(|(position, _)| board.contains(position)).cloned().unzip();
        for path in cpus() {
            let generator = Generator::new(board).settings(Settings::new().cpu(path));
            let [depths, grundies] = [Values::Depth, Values::Grundy]
                .map(|values| generator.clone().values(values).solve().unwrap().evaluate_all(&positions));
            for ((depth, grundy), solution) in depths.into_iter().zip(grundies).zip(&solutions) {
                let (depth, grundy) = (depth.unwrap(), grundy.unwrap());
                let found = (depth.plies.map(u64::from), grundy.grundy.map(u64::from));
                assert_eq!(found, (Some(solution.plies), Some(solution.grundy)), "{board} {path:?}");
                assert_eq!([depth.outcome == Outcome::P, grundy.outcome == Outcome::P], [solution.is_p(); 2]);
            }
        }
    }
}

#[test]
fn probe_gives_the_known_values_with_and_without_a_table() {
    let desk = Desk::new();
    for (values, field) in [("depth", "plies"), ("grundy", "grundy")] {
        desk.text(&format!("generate 8x10 --values {values}"));
        desk.text(&format!("generate 2x200 --values {values}"));
        for (position, plies, grundy) in KNOWN {
            let board = if position == "2x200" { position } else { "8x10" };
            for source in [format!("--values {values}"), format!("-t {board}.{values}.chomp")] {
                let answer = &desk.json(&format!("probe {position} {source}"))[0];
                assert_eq!(answer[field], if values == "depth" { plies } else { grundy }, "{position} {source}");
                assert_eq!(answer["outcome"], if grundy == 0 { "P" } else { "N" });
            }
        }
    }
}

#[test]
fn grundy_values_of_three_rows_are_those_of_oeis_a069001() {
    let table = solve("3x300", Values::Grundy);
    let first = (1..).zip([2, 4, 5, 9, 11, 12, 13, 16, 19, 21]);
    for (cols, grundy) in first.chain([(100, 217), (300, 647)]) {
        assert_eq!(table.evaluate(&Position::new([cols; 3]).unwrap()).unwrap().grundy, Some(grundy), "3x{cols}");
    }
}

#[test]
fn depths_above_255_follow_the_two_row_strategy() {
    let table = solve("3x300", Values::Depth);
    for cols in 2..=300 {
        let plies = |rows: [u64; 2]| table.evaluate(&Position::new(rows).unwrap()).unwrap().plies.map(u64::from);
        assert_eq!([plies([cols, cols]), plies([cols, cols - 1])], [Some(2 * cols - 1), Some(2 * cols - 2)]);
    }
}

/// The counts, digests and openings are from an independent sieve.
#[test]
fn tables_of_values_answer_outcomes_too() {
    let known = [
        ("8x10", 1000, 0xf231_6340_45a4_6835, vec![Move::new(4, 9), Move::new(5, 6)]),
        ("10x8", 1000, 0xf231_6340_45a4_6835, vec![Move::new(6, 5), Move::new(9, 4)]),
        ("4x120", 59_501, 0x250a_7312_572d_b33b, vec![Move::new(2, 53)]),
    ];
    for (board, p_positions, digest, openings) in known {
        for values in [Values::Depth, Values::Grundy] {
            let info = solve(board, values).info().unwrap();
            assert_eq!((info.p_positions, info.digest, &info.openings), (Some(p_positions), Some(digest), &openings));
        }
    }
}

#[test]
fn probe_names_the_layer_and_the_best_move() {
    let desk = Desk::new();
    let answer = &desk.json("probe 5,5,1 --values depth")[0];
    assert_eq!((&answer["layer"], &answer["plies"]), (&json!("W3"), &json!(5)));
    assert_eq!(answer["best_move"], json!({"move": [1, 3], "result": [2, 2, 1]}));

    let page = desk.text("probe 5,4,2 5,5,3 inf,4 --values depth");
    for line in ["Layer: W5, 9 plies", "Fastest win: (2,4) -> 5,3,2", "Layer: L5, 10 plies", "Longest defence: (2,5)"] {
        assert!(page.contains(line), "{page}");
    }
    assert!(page.contains("The depth of an infinite position is not computed"), "{page}");
}

#[test]
fn layers_are_counted_in_each_format() {
    let desk = Desk::new();
    // From the same naive solver as `KNOWN`.
    let counts = [1, 6, 1, 5, 3, 18, 2, 8, 2, 6, 1, 2];
    let names = ["L0", "W1", "L1", "W2", "L2", "W3", "L3", "W4", "L4", "W5", "L5", "W6"];
    let layers = || (0..12).map(|plies| (names[plies], plies, counts[plies]));
    let objects: Vec<_> =
        layers().map(|(name, plies, count)| json!({"layer": name, "plies": plies, "positions": count})).collect();
    desk.text("generate 5x3 --values depth");
    assert_eq!(desk.json("layers 3x5"), objects);
    assert_eq!(desk.json("layers 5x3.depth.chomp"), objects);

    let csv: String = layers().map(|(name, plies, count)| format!("{name},{plies},{count}\n")).collect();
    assert_eq!(desk.text("layers 3x5 --csv"), format!("layer,plies,positions\n{csv}"));
    let text = desk.text("layers 3x5").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("W3 5 18 L3 6 2") && text.ends_with("All 55"), "{text}");
}

#[test]
fn layers_of_several_blocks_agree_with_the_oracle() {
    let mut expected = vec![0; 8 * 9];
    oracle("8x9".parse().unwrap()).unwrap().iter().for_each(|(_, solution)| expected[solution.plies as usize] += 1);
    expected.retain(|&count| count > 0);
    let layers = Desk::new().json("layers 8x9");
    assert_eq!(layers.iter().map(|layer| layer["positions"].as_u64().unwrap()).collect::<Vec<_>>(), expected);
}

#[test]
fn what_a_table_lacks_is_refused_with_the_remedy() {
    let desk = Desk::new();
    desk.text("generate 4x5 --values grundy");
    desk.fails("layers 4x5.grundy.chomp", 3, "chomp generate 4x5 --values depth");
    desk.fails("probe 3,2 -t 4x5.grundy.chomp --values depth", 3, "holds no depth values");
    desk.fails("layers missing.chomp", 1, "missing.chomp");
    desk.fails("layers 4x0", 2, "empty");
    desk.fails("layers 40x40", 3, "cannot be ranked");
    desk.fails("generate 2x40000 --values grundy", 3, "stop at 65535");
    desk.fails("generate 4x5 --values depth --layout dense", 2, "outcomes only");
    desk.fails("generate 12x12 --values grundy --memory 10K", 3, "--memory");
}

#[test]
fn a_grundy_value_that_is_open_is_an_error() {
    let desk = Desk::new();
    for position in ["infx3", "inf,inf,inf,2"] {
        let ran = desk.run(&format!("probe {position} --values grundy --json"));
        assert!(ran.code == Some(3) && ran.stdout.is_empty() && ran.stderr.contains("open problem"), "{ran:?}");
    }
    assert_eq!(desk.json("probe inf,inf --values grundy")[0]["grundy"], 0);
}
