//! `probe --file`. The reader's own tests hold more of the ways that files are saved.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::common::Desk;
use serde_json::{Value, json};

const ANSWERS: &str = "5,5,3\tP\n4,2\tN\n";

#[test]
fn a_spreadsheet_in_utf16_is_read_and_its_title_is_noted() {
    let text = "\u{feff}Survey of losses;;;\r\n\r\n;p;q;r\r\n0;5.0;\"5\";3\r\n# checked\r\n1;4;2;\r\n";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ran = Desk::new().run_with_input("probe --file - --no-moves", bytes);
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(0), ANSWERS));
    assert!(ran.stderr.contains("line 1 is skipped"), "{ran:?}");
}

#[test]
fn doubtful_columns_are_named_and_can_be_chosen() {
    let desk = Desk::new();
    desk.write("sizes.csv", "size,long,mid,short\n13,5,5,3\n6,4,2,0\n");
    desk.fails("probe --file sizes.csv", 2, "--columns");
    assert_eq!(desk.text("probe --file sizes.csv --no-moves --columns long,mid,short"), ANSWERS);
    desk.fails("probe 5,5,3 --columns 1,2", 2, "--columns");
    let ran = desk.run_with_input("probe --file -", "p,q,lowest\n5,5,3\n");
    assert!(ran.stderr.contains("`p,q` and not `lowest`"), "{ran:?}");
}

#[test]
fn bad_lines_are_named_and_the_rest_are_answered() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    let ran = desk.run_with_input("probe --file - -t 4x7.chomp --json --no-moves", "5,5,3\n\n9,9\n3,5\n4,2\n");
    let lines: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((ran.code, lines.len()), (Some(2), 4));
    assert_eq!(lines[0], json!({"position": [5, 5, 3], "outcome": "P"}));
    assert_eq!((&lines[1]["line"], &lines[2]["line"], &lines[3]["outcome"]), (&json!(3), &json!(4), &json!("N")));
    assert!(ran.stderr.contains("line 3: 9,9 is outside") && ran.stderr.contains("line 4: cannot read"), "{ran:?}");
    assert_eq!(desk.run_with_input("probe --file - -t 4x7.chomp", "9,9\n1\n").code, Some(3));
}

#[test]
fn a_file_that_holds_no_positions_is_refused() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    desk.fails("probe --file missing.csv", 1, "missing.csv");
    desk.fails("probe --file 4x7.chomp", 2, "not text");
}

#[test]
fn order_is_kept_across_batches() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(6));
    desk.text("generate 2x300");
    let (mut asked, mut expected) = (String::new(), String::new());
    for _ in 0..20_000 {
        let top = random.u64(2..=300);
        let bottom = random.u64(top.max(5) - 4..=top);
        asked += &format!("{top} {bottom}\n");
        // Two rows lose exactly when the top one is longer by one.
        expected += &format!("{top},{bottom}\t{}\n", if top == bottom + 1 { 'P' } else { 'N' });
    }
    assert!(desk.run_with_input("probe --file - -t 2x300.chomp --no-moves", asked).stdout == expected);
}

#[test]
fn each_line_of_a_pipe_is_answered_before_the_next_is_sent() {
    let desk = Desk::new();
    let mut command = desk.command("probe --file - --no-moves");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut questions, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap() + "\n")));
    let mut answered = String::new();
    for position in ["5,5,3\n", "4,2\n"] {
        questions.write_all(position.as_bytes()).unwrap();
        // The limit only turns a hang into a failure.
        answered += &answers.recv_timeout(Duration::from_secs(60)).unwrap();
    }
    drop(questions);
    assert_eq!((child.wait().unwrap().code(), answered.as_str()), (Some(0), ANSWERS));
}

#[test]
fn joined_exports_are_each_read_under_their_own_header() {
    let desk = Desk::new();
    let exports = ["export 3x2", "export 2x2 --where N --values grundy", "export 2x2x2", "export 1x3 --where all"];
    let answer = |text: String| desk.run_with_input("probe --file - --no-moves", text);
    let joined = answer(exports.map(|args| desk.text(args)).concat());
    let apart = exports.map(|args| answer(desk.text(args)).stdout).concat();
    assert_eq!((joined.code, joined.stdout), (Some(0), apart));
}
