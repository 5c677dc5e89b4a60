//! `chomp explain`. Its proofs are checked by the rules alone.

use std::collections::HashSet;

use chomp_tablebase::{Move, Position};

use crate::common::Desk;
use serde_json::{Value, json};

fn position(node: &Value) -> Position {
    Position::new(serde_json::from_value::<Vec<u64>>(node["position"].clone()).unwrap()).unwrap()
}

/// Each N-position has a move to a P-position, and each P-position has all its moves, to N-positions.
fn check_proof(nodes: &[Value]) {
    assert_eq!(nodes.iter().map(position).collect::<HashSet<_>>().len(), nodes.len(), "positions are merged");
    for (id, node) in nodes.iter().enumerate() {
        assert_eq!(node["id"], id);
        let (from, mut bites, mut longest) = (position(node), Vec::new(), None);
        for edge in node["moves"].as_array().unwrap() {
            let bite = Move::new(edge["move"][0].as_u64().unwrap(), edge["move"][1].as_u64().unwrap());
            let result = &nodes[edge["to"].as_u64().unwrap() as usize];
            assert_eq!(from.after(bite).unwrap(), position(result));
            assert_ne!(node["outcome"], result["outcome"]);
            bites.push(bite);
            longest = longest.max(result["plies"].as_u64());
        }
        match node["outcome"].as_str().unwrap() {
            "N" => assert_eq!(bites.len(), 1),
            _ => assert_eq!(bites, from.moves().collect::<Vec<_>>()),
        }
        if let Some(plies) = node["plies"].as_u64() {
            assert_eq!(longest, plies.checked_sub(1), "{from}");
        }
    }
}

#[test]
fn a_json_proof_holds_whatever_it_is_drawn_from() {
    let desk = Desk::new();
    for values in ["outcome", "depth", "grundy"] {
        desk.text(&format!("generate 5x7 --values {values} -o {values}.chomp"));
    }
    for source in ["", "-t outcome.chomp", "-t depth.chomp", "-t grundy.chomp"] {
        for (root, outcome) in [("4x7", "N"), ("7x5", "N"), ("5,5,3", "P"), ("5x5", "N"), ("1", "P")] {
            let nodes = desk.json(&format!("explain {root} {source}"));
            assert_eq!((position(&nodes[0]), &nodes[0]["outcome"]), (root.parse().unwrap(), &json!(outcome)));
            assert_eq!(nodes[0]["plies"].is_u64(), source.is_empty() || source.contains("depth"));
            check_proof(&nodes);
        }
    }
    check_proof(&desk.json("explain 30,2,2,1^20"));
}

#[test]
fn text_is_a_tree_that_lists_shared_positions_once() {
    let expected = "\
3,3,1 is N, in W3: the player to move wins in 5 plies
play (1,3) -> 2,2,1 [L2, two columns], and for every reply:
  if (1,2) -> 1,1,1 [W1], play (2,1) -> 1 [L0]: only the poison is left
  if (2,1) -> 2 [W1], play (1,2) -> 1 [L0]: only the poison is left
  if (2,2) -> 2,1,1 [W2], play (3,1) -> 2,1 [L1, two rows], and for every reply:
    if (1,2) -> 1,1 [W1], play (2,1) -> 1 [L0]: only the poison is left
    if (2,1) -> 2 [W1], play (1,2) -> 1 [L0]: only the poison is left
  if (3,1) -> 2,2 [W2], play (2,2) -> 2,1 [L1, two rows], as above
Known strategy: two rows (keep the second row one shorter than the first)
Known strategy: two columns (keep the second column one shorter than the first)
";
    let desk = Desk::new();
    assert_eq!(desk.text("explain 3,3,1 --depth all"), expected);

    let replies = |node: &Value| if node["outcome"] == "P" { node["moves"].as_array().unwrap().len() } else { 0 };
    let text = desk.text("explain 6x7 --depth all");
    assert_eq!(text.matches(" if ").count(), desk.json("explain 6x7").iter().map(replies).sum::<usize>());
}

#[test]
fn depth_chooses_how_many_plies_are_shown() {
    let desk = Desk::new();
    // 3x4 is won by (2,3), which leaves seven replies.
    for (option, moves) in [("--depth 0", 0), ("--depth 1", 1), ("--depth 2", 8), ("--depth 3", 15), ("", 15)] {
        let text = desk.text(&format!("explain 3x4 {option}"));
        assert!(text.matches(" -> ").count() == moves && text.contains("The proof stops after"), "{text}");
    }
    let nodes = desk.json("explain 3x4 --depth 1");
    assert_eq!((nodes.len(), &nodes[1]["moves"]), (2, &Value::Null));
}

#[test]
fn dot_has_the_positions_and_moves_of_json() {
    let desk = Desk::new();
    let (nodes, dot) = (desk.json("explain 4x5"), desk.text("explain 4x5 --format dot"));
    assert!(dot.starts_with("digraph proof {\n") && dot.ends_with("}\n"));
    let mut lines = 2;
    for node in &nodes {
        assert!(dot.contains(&format!("  n{} [label=\"{}\\n", node["id"], position(node))));
        for edge in node["moves"].as_array().unwrap() {
            let (row, col) = (&edge["move"][0], &edge["move"][1]);
            assert!(dot.contains(&format!("  n{} -> n{} [label=\"({row},{col})\"", node["id"], edge["to"])));
            lines += 1;
        }
    }
    assert_eq!(dot.lines().count(), lines + nodes.len());
}

#[test]
fn known_strategies_are_named_at_any_size() {
    let desk = Desk::new();
    let square = desk.text("explain 1000000x1000000");
    assert!(square.contains("play (2,2) -> 1000000,1^999999") && square.contains("square (bite (2,2), then mirror"));
    assert!(desk.text("explain 2x1000000000000 --depth 1").contains("keep the second row one shorter"));

    let cut = desk.run("explain 2xinf --json");
    assert!(cut.stdout.contains(r#""outcome":"P","strategy":"two rows","moves":null"#), "{cut:?}");
    assert!(cut.stderr.contains("follows the known strategy"), "{cut:?}");
}

#[test]
fn the_infinite_square_has_three_winning_moves() {
    let desk = Desk::new();
    for name in ["infxinf", "∞×∞", "omegaXomega"] {
        let nodes = desk.json(&format!("explain {name}"));
        let moves = json!([{"move": [2, 2], "to": 1}, {"move": [3, 1], "to": 2}, {"move": [1, 3], "to": 3}]);
        assert_eq!(nodes[0]["moves"], moves);
        let strategies: Vec<_> = nodes[1..].iter().map(|node| &node["strategy"]).collect();
        assert_eq!(strategies, ["mirror", "two rows", "two columns"]);
    }
    assert!(desk.text("explain infxinf").contains("by any of 3 moves:\n  play (2,2)"));
    desk.fails("explain infxinf -t 4x7.chomp", 3, "no table covers");
}

#[test]
fn limits_and_bad_input_are_named() {
    let desk = Desk::new();
    desk.text("generate 4x5");
    desk.fails("explain 6x7 -t 4x5.chomp", 3, "outside the 4x5 table");
    desk.fails("explain 40x41", 3, "cannot be ranked");
    desk.fails("explain 3,4", 2, "grow");
    desk.fails("explain 3x4 --depth deep", 2, "number of plies");
    desk.fails("explain 3x4 --json --dot", 2, "cannot be used with");
}

#[test]
fn dot_cuts_a_label_that_graphviz_would_refuse() {
    let graph = Desk::new().text("explain 2x300x1 --dot --depth 1");
    assert!(graph.contains('…') && graph.lines().all(|line| line.len() < 300), "{graph}");
}
