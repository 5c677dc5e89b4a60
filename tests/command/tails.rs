//! Four and more rows, with the first two of any length.

use serde_json::{Value, json};

use crate::common::Desk;

#[test]
fn every_command_reads_a_table_of_tails() {
    let desk = Desk::new();
    let info = &desk.json("generate 4x9 --engine tails")[0];
    assert!(info["engine"] == "tails" && info["positions"].is_null() && info["rows_digest"].is_string(), "{info}");
    assert_eq!(desk.names(), ["4x9.tails.chomp"]);
    assert_eq!(desk.json("probe 1000003,1000000,3,2 -t 4x9.tails.chomp")[0]["outcome"], "P");
    assert!(desk.text("explain 30,27,3,2 -t 4x9.tails.chomp --depth 2").contains("30,27,3,2"));
    assert!(desk.text("verify 4x9.tails.chomp --full").contains("Every position follows the rules"));
    for command in [
        "periods",
        "periods --summary",
        "openings",
        "export",
        "export --where all --within 5x3",
        "export --r 5..7 --q 8..40",
    ] {
        assert_eq!(desk.text(&format!("{command} 4x9.tails.chomp")), desk.text(&format!("{command} 4x9")), "{command}");
    }
    desk.fails("probe 20,20,10,1 -t 4x9.tails.chomp", 3, "of which the third is at most 9");
    desk.fails("probe inf,inf,inf -t 4x9.tails.chomp", 3, "outside");
}

#[test]
fn periods_lists_each_tail() {
    let desk = Desk::new();
    assert!(desk.text("periods 4x4").starts_with("tail,period,q,offsets\n0 0,1,0,1\n1 0,0,2,\n"));
    let tails = desk.json("periods 4x4");
    assert_eq!(tails[7], json!({"tail": [3, 1], "period": 0, "q": null, "offsets": []}));
    assert_eq!(tails[8], json!({"tail": [3, 2], "period": 1, "q": 7, "offsets": [3]}));
    assert_eq!(desk.text("periods 4x5 --min-period 4"), "tail,period,q,offsets\n5 3,4,9,3 5 6 6\n");
    let summary = &desk.json("periods 4x5 --summary")[0];
    assert_eq!((&summary["tails"], &summary["without_p_position"]), (&json!(21), &json!(3)));
    assert_eq!(summary["periods"][3], json!({"period": 4, "tails": 1, "first_tail": [5, 3]}));
}

#[test]
fn a_first_number_of_4_to_16_is_the_rows() {
    let desk = Desk::new();
    for board in ["4x2", "4x3", "4x4"] {
        assert_eq!(desk.text(&format!("export {board} --r 2 --q 2")), desk.text("export 4x9 --r 2 --q 2"));
    }
    assert_eq!(desk.text("export 4x3 --r 2 --q 2"), "row1,row2,row3,row4\n4,2,2,0\n2,2,2,1\n6,2,2,2\n");
    assert_eq!(desk.text("export 4x3 --r 0 --q 2"), "row1,row2,row3,row4\n3,2,0,0\n");
    assert!(desk.text("periods 5x4").starts_with(&desk.text("periods 5x3")));
    assert_eq!(desk.text("periods 17x3"), desk.text("periods 3x17"));
    desk.fails("plot periods 500x3 -o map.svg", 2, "needs four rows");
}

#[test]
fn periods_are_those_of_suns_table() {
    // X. Sun, PhD thesis, Temple University, 2004, table 2.1, as A. Garg quotes it: third row, fourth row, period.
    let known = [
        (1, 1, 0),
        (2, 2, 0),
        (3, 2, 1),
        (4, 2, 2),
        (7, 2, 0),
        (8, 2, 1),
        (4, 3, 2),
        (5, 3, 4),
        (6, 3, 8),
        (8, 3, 16),
        (9, 3, 0),
        (6, 5, 8),
    ];
    let tails = Desk::new().json("periods 4x9");
    for (r, s, period) in known {
        assert_eq!(tails[r * (r + 1) / 2 + s]["period"], period, "{r},{s}");
    }
}

#[test]
fn long_rows_over_a_small_tail_need_no_table() {
    let desk = Desk::new();
    let moves = |position: &str| {
        let answer = &desk.json(&format!("probe {position}"))[0];
        Value::from_iter(answer["winning_moves"].as_array().unwrap().iter().map(|found| found["move"].clone()))
    };
    assert_eq!(moves("1000000019,1000000000,27,6"), json!([[1, 1_000_000_018]]));
    assert_eq!(moves("100001,100000,3,2"), json!([[2, 99_999], [3, 1]]));
    assert_eq!(moves("cols:100001,100000,3,2"), json!([[1, 3], [99_999, 2]]));
    assert_eq!(moves("inf,inf,3,2"), json!([[3, 1]]));
    assert_eq!(moves("cols:inf,inf,3,2"), json!([[1, 3]]));
    let far = "export 4x9 --r 3 --q 1000000000000";
    assert_eq!(desk.text(far), "row1,row2,row3,row4\n1000000000003,1000000000000,3,2\n");
    assert_eq!(desk.json(&format!("{far} --dry-run"))[0]["fits"], true);
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let desk = Desk::new();
    desk.fails("generate 17x4 --engine tails", 2, "its transpose is 4x17");
    desk.fails("generate 4x9 --engine tails --values depth", 2, "outcome and Grundy tables only");
    desk.fails("generate 4x30001 --engine tails", 3, "60000 cells");
    desk.fails("generate 16x40 --engine tails", 3, "2^32");
    desk.fails("generate 4x3000 --engine tails", 3, "--memory");
    desk.fails("probe inf,inf,3000,3000", 3, "--memory");
    desk.fails("probe inf,inf,2^15", 3, "cannot be solved");
    desk.fails("export 4x9 --r 10", 3, "it needs 4x10");
    desk.fails("plot periods 3x9 -o map.svg", 2, "four rows");
    assert!(desk.names().is_empty());
}

#[test]
fn the_map_of_periods_names_the_periods_that_occur() {
    let desk = Desk::new();
    desk.text("generate 5x8 --engine tails");
    desk.text("plot periods 5x8.tails.chomp -o stored.svg");
    desk.text("plot periods 4x8 -o solved.svg");
    let map = String::from_utf8(desk.read("solved.svg")).unwrap();
    let stored = String::from_utf8(desk.read("stored.svg")).unwrap();
    // Each cites its own source.
    assert_eq!(stored.split_once("</metadata>").unwrap().1, map.split_once("</metadata>").unwrap().1);
    assert!(map.contains(">period 1<") && map.contains(">2–16<"));
}
