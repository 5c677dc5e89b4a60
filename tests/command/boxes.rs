//! Boxes, in every command that takes one.

use serde_json::{Value, json};

use crate::common::Desk;

#[test]
fn a_table_is_written_shown_probed_and_verified() {
    let desk = Desk::new();
    let made = &desk.json("generate 3x12x3")[0];
    assert_eq!((&made["sides"], &made["engine"], &made["rows"]), (&json!([3, 12, 3]), &json!("box"), &Value::Null));
    assert_eq!(
        (&made["digest"], &made["openings"]),
        (&json!("9d927602f19e69bb"), &json!([[2, 12, 3], [3, 7, 3], [3, 12, 2]]))
    );
    assert_eq!(&desk.json("info 3x12x3.chomp")[0], made);
    assert_eq!(desk.json("verify 3x12x3.chomp --full")[0]["checked_positions"], 4_331_599);
    let answer =
        r#"{"position":[[3,3],[3,3]],"outcome":"N","winning_moves":[{"move":[2,2,3],"result":[[3,3],[3,2]]}]}"#;
    for args in ["[[3,3],[3,3]] -t 3x12x3.chomp", "2x2x3"] {
        assert_eq!(desk.text(&format!("probe {args} --json")).trim_end(), answer);
    }
    let flat = desk.json("probe [[2,2]] 2,2 -t 3x12x3.chomp");
    assert_eq!([0, 1].map(|at| &flat[at]["winning_moves"][0]["move"]), [&json!([1, 2, 2]), &json!([2, 2])]);
    let openings = desk.json("openings 3x12x3");
    assert!(openings.len() == 108 && openings == desk.json("openings 3x12x3.chomp"));
    assert_eq!(openings[107], json!({"sides": [3, 12, 3], "openings": made["openings"]}));
    assert!(desk.text("openings 3x3x3 --csv").starts_with("box,openings\n1x1x1,\n1x1x2,1:1:2\n"));
}

#[test]
fn a_longer_box_goes_on_from_a_shorter_one() {
    let desk = Desk::new();
    desk.text("generate 3x9x3 -o short");
    desk.text("generate 3x3x12 -o fresh");
    desk.text("generate 3x3x12 -o extended --from short");
    assert!(desk.read("fresh") == desk.read("extended"));
    desk.fails("generate 3x4x12 --from short", 2, "all sides but the longest of each must match");
    desk.fails("generate 3x12 --engine sieve --from short", 2, "it is of 3x9x3");
}

#[test]
fn what_is_exported_reads_back() {
    let desk = Desk::new();
    desk.text("generate 2x3x2x2 -o t");
    assert!(desk.text("export 2x2x2").starts_with("h1_1,h1_2,h2_1,h2_2\n1,0,0,0\n"));
    for within in ["2x3x2x2", "1x3x2", "3x1x2"] {
        let export = |format: &str| desk.text(&format!("export t --within {within} --where all --format {format}"));
        let listed = Vec::from_iter(export("jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
        for format in ["csv", "jsonl"] {
            desk.write("positions", export(format));
            assert_eq!(desk.json("probe --file positions --no-moves"), listed, "{within} {format}");
        }
        desk.write("lines", desk.text("probe --file positions -t t"));
        assert_eq!(desk.json("probe --file lines -t t --no-moves"), listed, "{within}");
    }
    desk.write("named", "H1 1,H1 2,H2 1,H2 2\n2,1,1,0\n");
    for columns in ["", "--columns 1-4"] {
        assert_eq!(desk.json(&format!("probe --file named {columns}"))[0]["position"], json!([[2, 1], [1, 0]]));
    }
    desk.write("survey", "Boxes to ask\nname,position\nsmall,\"[[3, 3], [3, 2]]\"\ncube,3x3x3\nboard,\"2,1\"\n");
    let outcomes = Vec::from_iter(desk.json("probe --file survey").into_iter().map(|it| it["outcome"].clone()));
    assert_eq!(outcomes, ["P", "N", "P"]);
    desk.text("export t -o p.parquet");
    assert!(desk.read("p.parquet").starts_with(b"PAR1"));
    assert_eq!(desk.json("export 4x4x5 --dry-run")[0]["fits"], true);
}

#[test]
fn proofs_and_pictures_show_the_winning_move() {
    let desk = Desk::new();
    assert_eq!(desk.json("explain 2x2x3 --depth all"), desk.json("game box 2x2x3 --explain --depth all"));
    desk.text("generate 3x3x3");
    assert!(desk.text("explain 3x3x3 -t 3x3x3.chomp --depth 1").contains("(2,2,2)"));
    desk.text("plot position 3x3x3.chomp -o cube.svg");
    let picture = String::from_utf8(desk.read("cube.svg")).unwrap();
    assert!(["3×3×3 is N", "winning move (2,2,2)", "(3, y, x)"].iter().all(|text| picture.contains(text)));
    let values = &desk.json("probe 3x3x3 --values grundy")[0];
    assert!(values["grundy"] == desk.json("game box 3x3x3")[0]["grundy"] && values["plies"].is_null());
}

#[test]
fn each_refusal_names_its_cause() {
    let desk = Desk::new();
    desk.text("generate 2x2x3");
    desk.text("generate 4x7");
    let refusals = [
        ("probe [[2,3],[1,1]]", 2, "heights rise along axis 2"),
        ("probe [[3,3],[3]]", 2, "ragged"),
        ("probe 3x3x3 -t 2x2x3.chomp", 3, "`chomp generate 3x3x3`"),
        ("probe 2x2x2 -t 4x7.chomp", 3, "`chomp generate 2x2x2`"),
        ("probe 2x2x2 -t 2x2x3.chomp --values depth", 3, "no depth values"),
        ("probe 2x2x2 -t 4x7.chomp --values depth", 3, "leave out --table"),
        ("probe [[inf,1],[inf,0]]", 3, "infinite boxes are not covered"),
        ("probe infx2x2", 3, "infinite boxes are not covered"),
        ("probe [(5,3,2),(4,2,2)]", 2, "several positions"),
        ("probe 9x9x9", 3, "cannot be ranked"),
        ("generate 3x0x3", 2, "empty"),
        ("generate 1x1x1x1x1x1x1x1x1", 3, "limit of sides"),
        ("generate 2x2x2x2x2x2x2x2", 3, "cannot be ranked"),
        ("generate 7x7x7", 3, "3.9e16 positions"),
        ("generate 3x3x3 --values depth", 2, "outcomes only"),
        ("generate 3x3x3 --engine sieve", 2, "needs a board"),
        ("generate 3x3 --engine box", 2, "needs a box"),
        ("export 2x2x3.chomp --within 3x3x3", 3, "outside the box"),
        ("export 3x3x3 --r 1..2", 3, "is a box"),
        ("periods 3x3x3", 3, "is a box"),
        ("sequence A029900 2x2x3.chomp", 3, "is a box"),
        ("plot openings 3x3x3 -o map.svg", 3, "is a box"),
    ];
    refusals.into_iter().for_each(|(args, code, cause)| desk.fails(args, code, cause));
    assert_eq!(desk.names(), ["2x2x3.chomp", "4x7.chomp"]);
}

#[test]
fn a_flat_box_is_answered_from_the_table_of_its_board() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    let answer = &desk.json("probe 4x1x7 -t 4x7.chomp")[0];
    assert_eq!(answer["winning_moves"], json!([{"move": [3, 1, 4], "result": [[7], [7], [3], [3]]}]));
    assert_eq!(desk.json("probe 1x7x4 -t 4x7.chomp")[0]["winning_moves"][0]["move"], json!([1, 4, 3]));
}

#[test]
fn the_layers_of_a_box_hold_all_its_positions() {
    let desk = Desk::new();
    let counts = Vec::from_iter(desk.json("layers 3x3x3").iter().map(|layer| layer["positions"].as_u64().unwrap()));
    assert_eq!([counts.iter().sum::<u64>(), counts.iter().step_by(2).sum()], [979, 150]);
    assert_eq!(desk.json("layers 4x1x7"), desk.json("layers 4x7"));
}

#[test]
fn a_box_is_played_to_its_end() {
    let desk = Desk::new();
    desk.text("generate 2x2x3");
    for table in ["", "-t 2x2x3.chomp"] {
        let game = desk.run_with_input(&format!("play 2x2x3 {table}"), "2 2\n3 1 1\nhint\n2,1,1\n");
        let expected = [
            "type 3 coordinates",
            "Illegal move",
            "Winning moves: (2,2,3)",
            "Position: [[3,3],[0,0]]",
            "plays (1,2,3)",
        ];
        assert!(expected.iter().all(|text| game.stdout.contains(text)), "{game:?}");
    }
    let won = desk.run_with_input("play 2x1x1", "(2, 1, 1)\n");
    assert!(won.code == Some(0) && won.stdout.ends_with("You win!\n"), "{won:?}");
}
