//! `chomp game heap` and `chomp game box`.

use crate::common::Desk;
use serde_json::{Value, json};

const SHRINKING: &str = "game heap --moves=-3,-5,/4 --win-at-most 10";

#[test]
fn a_shrinking_heap_has_its_layers() {
    let desk = Desk::new();
    let heaps = desk.json(&format!("{SHRINKING} --range 10..60"));
    let layer = |name: &str| -> Vec<u64> {
        heaps.iter().filter(|heap| heap["layer"] == name).map(|heap| heap["position"].as_u64().unwrap()).collect()
    };
    assert_eq!((layer("L0"), layer("W1"), layer("L1")), (vec![10], (11..=43).collect(), vec![44, 45, 46]));
    assert_eq!(heaps[47 - 10], json!({"position": 47, "layer": "W2", "winning_moves": [44]}));
    assert_eq!(desk.text(&format!("{SHRINKING} 47")), "47\tW2\t-3 -> 44\n");

    let layers = desk.json(&format!("{SHRINKING} --range 11..60 --layers"));
    assert_eq!(layers[0], json!({"layer": "W1", "plies": 1, "positions": 33, "heaps": [[11, 43]]}));
    assert!(desk.text(&format!("{SHRINKING} --range 11..60 --layers")).contains("33   11..43\n"));
}

#[test]
fn a_heap_has_a_proof() {
    let desk = Desk::new();
    let text = desk.text(&format!("{SHRINKING} 47 --explain"));
    for line in ["play -3 -> 44 [L1], and for every reply:", "if -3 -> 41 [W1]", "if -5 -> 39 [W1]", "if /4 -> 11 [W1]"]
    {
        assert!(text.contains(line), "{text}");
    }
    let nodes = desk.json(&format!("{SHRINKING} 44 --explain"));
    assert_eq!(nodes[1..4].iter().map(|node| &node["position"]).collect::<Vec<_>>(), [41, 39, 11]);
    assert!(desk.text(&format!("{SHRINKING} 44 --explain --dot")).contains("n0 -> n3 [label=\"/4\""));
}

/// Whether the player to move wins within `moves` of their own, by search alone.
fn wins_within(heaps: &[u64], goal: u64, moves: u32) -> bool {
    let children = |heaps: &[u64]| -> Vec<Vec<u64>> {
        let with = |index: usize, heap: u64| [&heaps[..index], &[heap], &heaps[index + 1..]].concat();
        (0..heaps.len()).flat_map(|index| [with(index, heaps[index] + 1), with(index, heaps[index] * 2)]).collect()
    };
    let is_over = |heaps: &[u64]| heaps.iter().sum::<u64>() >= goal;
    let is_lost = |heaps: &Vec<u64>| {
        is_over(heaps) || children(heaps).iter().all(|reply| !is_over(reply) && wins_within(reply, goal, moves - 1))
    };
    moves > 0 && children(heaps).iter().any(is_lost)
}

#[test]
fn one_and_two_growing_heaps_agree_with_a_search() {
    let desk = Desk::new();
    for (with, fixed) in [("", vec![]), ("--with 7", vec![7])] {
        let lines = desk.json(&format!("game heap --moves=+1,*2 --win-at-least 77 {with} --range 1..69"));
        assert_eq!(lines.len(), 69);
        for (last, line) in (1..).zip(&lines) {
            let heaps = [&fixed[..], &[last]].concat();
            let fastest = (1..=4).find(|&moves| wins_within(&heaps, 77, moves));
            let stated = line["layer"].as_str().unwrap().strip_prefix('W').map(|moves| moves.parse().unwrap());
            assert_eq!(stated.filter(|&moves| moves <= 4), fastest, "{line}");
        }
    }
    let expected = json!({"position": [7, 31], "layer": "W2", "winning_moves": [[8, 31], [14, 31]]});
    assert_eq!(desk.json("game heap --moves +1,x2 --win-at-least 77 7,31"), [expected]);
}

#[test]
fn rules_that_can_cycle_are_refused_by_name() {
    let desk = Desk::new();
    for (rules, step) in [
        ("-3,+1 --win-at-most 10 20", "+1"),
        ("x2,-1 --win-at-least 50 20", "-1"),
        ("-1,/1 --win-at-most 10 20", "/1"),
        ("+0 --win-at-least 50 20", "+0"),
        ("+1,x2 --win-at-least 50 --range 0..5", "*2"),
    ] {
        desk.fails(&format!("game heap --moves={rules}"), 2, &format!("can cycle or never end: the move {step} "));
    }
}

#[test]
fn bad_input_and_limits_are_named() {
    let desk = Desk::new();
    for (args, code, cause) in [
        ("heap --moves=/0 --win-at-most 1 5", 2, "divides by zero"),
        ("heap --moves=3 --win-at-most 1 5", 2, "not a move"),
        ("heap --moves=-1 5", 2, "--win-at-most"),
        ("heap --moves=-1 --win-at-most 1", 2, "--range"),
        ("heap --moves=-1 --win-at-most 1 --range 9..5", 2, "is empty"),
        ("heap --moves=-1 --win-at-most 1 --range 5..9 --explain", 2, "cannot be used with"),
        ("heap --moves=-1 --win-at-most 1 5 --with 3", 2, "cannot be used with"),
        ("heap --moves=-1 --win-at-most 1 5 --layers", 2, "give --range"),
        ("heap --moves=-1 --win-at-most 1 --range 0..18446744073709551615", 3, "10^9"),
        ("heap --moves=-1 --win-at-most 1 1,1,1,1,1,1,1,1,1", 3, "9 heaps"),
        ("heap --moves=-1 --win-at-most 1 1000000000 --memory 4G", 3, "1.0e9 positions"),
        ("heap --moves=/2,/3 --win-at-most 1 999999999,999999999 --memory 100K", 3, "--memory"),
        ("heap --moves=-1 --win-at-most 0 2000 --explain --depth all", 3, "limited to 1000 plies"),
        ("heap --moves=-1 --win-at-most 0 100000 --explain --json", 3, "--depth 99999 fits"),
        ("box 3x3x3 --depth 2", 2, "add --explain"),
        ("box 3x0x3", 2, "is empty"),
        ("box 1x1x1x1x1x1x1x2x2", 3, "limit of sides"),
        ("box 5x5x5 --memory 512M", 3, "2.7e8 positions"),
        ("box 22x22 --memory 512M", 3, "the budget is 512.0 MiB"),
        ("box 100x100x100", 3, "cannot be ranked"),
    ] {
        desk.fails(&format!("game {args}"), code, cause);
    }
}

/// The counts of positions are MacMahon's, and for 2x2x2x2 the fourth Dedekind number.
#[test]
fn boxes_have_their_known_openings() {
    let desk = Desk::new();
    for (sides, positions, openings) in [
        ("3x3x3", 980, json!([[2, 2, 2]])),
        ("4x4x4", 232_848, json!([[3, 4, 4], [4, 3, 4], [4, 4, 3]])),
        ("2x2x2x2", 168, json!([[2, 2, 2, 2]])),
        ("1x1x1", 2, json!([])),
    ] {
        let answer = &desk.json(&format!("game box {sides}"))[0];
        assert_eq!((&answer["positions"], &answer["winning_moves"]), (&json!(positions), &openings), "{sides}");
    }
    assert!(desk.text("game box 3x3x3").ends_with("of them P\nWinning move: (2,2,2)\n"));
}

#[test]
fn a_flat_box_is_plain_chomp() {
    let desk = Desk::new();
    for sides in ["4x7", "1x4x7", "7x1x4", "4x7x1"] {
        assert_eq!(desk.json(&format!("game box {sides} --layers")), desk.json("layers 4x7"), "{sides}");
    }
    let flat = &desk.json("game box 6x7")[0];
    let plain = &desk.json("generate 6x7 --values grundy")[0];
    assert_eq!((&flat["p_positions"], &flat["winning_moves"]), (&plain["p_positions"], &plain["openings"]));
    assert_eq!((&flat["plies"], &flat["grundy"]), (&json!(27), &json!(28)));
}

#[test]
fn a_box_has_a_proof() {
    let nodes = Desk::new().json("game box 2x2x3 --explain");
    assert_eq!(nodes[0]["position"], json!([[3, 3], [3, 3]]));
    for node in &nodes {
        let stacks: Vec<Vec<usize>> = serde_json::from_value(node["position"].clone()).unwrap();
        let moves = node["moves"].as_array().unwrap();
        let cells: usize = stacks.iter().flatten().sum();
        assert_eq!(moves.len(), if node["outcome"] == "N" { 1 } else { cells - 1 }, "{node}");
        let result = |edge: &Value| &nodes[edge["to"].as_u64().unwrap() as usize];
        assert!(moves.iter().all(|edge| result(edge)["outcome"] != node["outcome"]), "{node}");
    }
}

#[test]
fn a_thousands_separator_does_not_make_two_heaps() {
    let desk = Desk::new();
    for start in ["1,000", "7,2,050", "--with 1,000 --range 1..2"] {
        desk.fails(&format!("game heap --moves=-1,/2 --win-at-most 500 {start}"), 2, "thousands separator");
    }
    assert_eq!(desk.json("game heap --moves=-1,/2 --win-at-most 5 10,0")[0]["position"], json!([10, 0]));
}
