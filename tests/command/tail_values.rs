//! Grundy values over tails, and of infinite positions.

use serde_json::json;

use crate::common::Desk;

#[test]
fn periods_has_a_line_for_each_tail_and_value() {
    let desk = Desk::new();
    let lines = desk.text("periods 3x7 --values grundy --max-value 3");
    assert!(
        lines.starts_with("tail,grundy,period,q,offsets\n0,0,1,0,1\n0,1,0,") && lines.ends_with("\n7,3,0,30,\n"),
        "{lines}"
    );
    assert_eq!(lines.lines().count(), 1 + 8 * 4);
    let first = &desk.json("periods 3x7 --values grundy")[0];
    assert_eq!(*first, json!({"tail": [0], "grundy": 0, "period": 1, "q": 0, "offsets": [1]}));
    assert_eq!(
        desk.text("periods 3x4 --values grundy --max-value 6 --infinite"),
        "tail,grundy\n0,0\n1,1\n2,3\n3,6\n4,\n"
    );
    assert_eq!(desk.text("periods 17x3 --values grundy"), desk.text("periods 3x17 --values grundy"));
    let summary = &desk.json("periods 3x7 --values grundy --summary")[0];
    assert_eq!((&summary["max_value"], &summary["tails"]), (&json!(16), &json!(8 * 17)));

    desk.fails("periods 3x7 --max-value 3", 2, "only with --values grundy");
    desk.fails("periods 3x7 --values depth", 2, "depths have no periods");
    desk.fails("periods 3x7 --values grundy --max-value 4000000000", 3, "over the limit of 60000");
    desk.fails("periods 3x3000 --values grundy", 3, "unlikely to end or repeat");
    desk.fails("generate 3x7 --values grundy --max-value 3", 2, "the tails engine");
}

#[test]
fn every_command_reads_a_table_of_their_values() {
    let desk = Desk::new();
    let info = &desk.json("generate 4x9 --engine tails --values grundy --max-value 12")[0];
    assert!(info["values"] == "grundy" && info["max_value"] == 12 && info["format_version"] == 4, "{info}");
    assert_eq!(desk.names(), ["4x9.tails.grundy.chomp"]);
    let table = "4x9.tails.grundy.chomp";
    assert!(desk.text(&format!("verify {table} --full")).contains("Every position follows the rules"));
    for (command, on_the_spot) in [
        ("periods", "--values grundy --max-value 12"),
        ("periods --infinite --max-value 5", "--values grundy"),
        ("periods --values outcome", ""),
        ("openings", ""),
    ] {
        assert_eq!(
            desk.text(&format!("{command} {table}")),
            desk.text(&format!("{command} 4x9 {on_the_spot}")),
            "{command}"
        );
    }
    desk.fails(&format!("periods {table} --max-value 13"), 3, "13 is above 12");
    desk.fails(&format!("export {table} --where grundy=1"), 3, "lists only its P-positions");

    assert_eq!(desk.json(&format!("probe inf,inf,3 -t {table}"))[0]["grundy"], 6);
    for position in ["inf,inf,7", "9,9,9,9", "inf,9,9,9"] {
        desk.fails(&format!("probe {position} -t {table}"), 3, "above 12, the greatest in the table");
        assert_eq!(desk.json(&format!("probe {position} -t {table} --values outcome"))[0]["outcome"], "N");
        assert!(desk.text(&format!("explain {position} -t {table} --depth 1")).contains("is N"));
    }
}

#[test]
fn infinite_positions_have_their_values_or_say_that_they_are_open() {
    let desk = Desk::new();
    let answers = desk.json("probe inf,inf,3 3^3,2^inf inf,3,3 inf 1^inf --values grundy");
    let values = Vec::from_iter(answers.iter().map(|answer| answer["grundy"].clone()));
    assert_eq!(json!(values), json!([6, 6, "omega+5", "omega", "omega"]));
    let rest = desk.json("probe 3^20 --values grundy")[0]["grundy"].as_u64().unwrap();
    assert_eq!(desk.json("probe inf,3^20 --values grundy --no-moves")[0]["grundy"], format!("omega+{}", rest + 1));
    desk.fails("probe 3xinf --values grundy", 3, "open problem");
    desk.fails("probe 1000000000000,1000000000000,5 --values grundy", 3, "is above 26");

    let answers = desk.json("probe inf,inf,inf,2 infx4");
    assert_eq!(answers[0]["winning_moves"], json!([{"move": [3, 1], "result": ["inf", "inf"]}]));
    assert_eq!(answers[1]["winning_moves"], json!([{"move": [1, 3], "result": "cols:inf,inf"}]));
    assert!(answers[0]["may_have_more_moves"] == true && answers[1].get("may_have_more_moves").is_none());
    assert!(desk.text("probe inf,inf,inf,2").contains("There may be one more"));
    desk.fails("probe inf,3,1^inf", 3, "infinite both down and across");
}

#[test]
fn the_picture_names_the_least_value_that_none_has_taken() {
    let desk = Desk::new();
    desk.text("plot grundy 3x7 -o values.svg");
    // (inf, inf, x) has 0, 1, 3, 6, 7, 12, 8 and 16, and the boards have 2, 4, 5, 9, 11, 12, 13 and 16.
    assert!(String::from_utf8(desk.read("values.svg")).unwrap().contains("has at least 10"));
}
