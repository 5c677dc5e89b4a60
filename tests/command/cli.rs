//! The contract of `generate`, `probe`, `openings` and `info`.
//!
//! The counts, digests and openings of the boards here were computed by an independent solver.
//! The two openings of 6x13 and of 8x10 are in Ekhad and Zeilberger (2018).

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::common::Desk;
use serde_json::{Value, json};

/// The compressed and the dense table of 4x7.
const TABLES: [&str; 2] = ["4x7.chomp", "dense.chomp"];

fn desk_with_tables() -> Desk {
    let desk = Desk::new();
    desk.text("generate 4x7");
    desk.text("generate 4x7 --layout dense -o dense.chomp");
    desk
}

fn openings_of(desk: &Desk, args: &str) -> Vec<(String, Value)> {
    let entry = |line: Value| (format!("{}x{}", line["rows"], line["cols"]), line["openings"].clone());
    desk.json(&format!("openings {args}")).into_iter().map(entry).collect()
}

#[test]
fn generate_and_info_print_the_same_fixed_fields() {
    for layout in ["compressed", "dense"] {
        let desk = Desk::new();
        let generated = desk.json(&format!("generate 4x7 --layout {layout}"));
        let expected = json!({
            "rows": 4, "cols": 7, "engine": "sieve", "values": "outcome", "layout": layout, "format_version": if layout == "dense" { 1 } else { 3 },
            "positions": 330, "p_positions": 30, "digest": "7aed5abf65468368", "openings": [[3, 4]],
            "bytes": desk.read("4x7.chomp").len(), "program_version": env!("CARGO_PKG_VERSION"),
        });
        assert_eq!(generated, [expected]);
        assert_eq!(desk.json("info 4x7.chomp"), generated);
        assert_eq!(desk.names(), ["4x7.chomp"]);
        let (text, facts) = (desk.text("info 4x7.chomp"), ["4x7", layout, "330", "7aed5abf65468368", "(3,4)"]);
        assert!(facts.iter().all(|fact| text.contains(fact)), "{text}");
    }
}

#[test]
fn every_shape_of_board_works_in_both_layouts() {
    let boards = [
        ("1x1", 2, 1, json!([])),
        ("1x1000", 1001, 1, json!([[1, 2]])),
        ("1000x1", 1001, 1, json!([[2, 1]])),
        ("2x2", 6, 2, json!([[2, 2]])),
        ("900x2", 406_351, 900, json!([[900, 2]])),
        ("3x400", 10_827_401, 27_908, json!([[2, 235]])),
        ("6x13", 27_132, 895, json!([[4, 12], [5, 9]])),
        ("10x8", 43_758, 1000, json!([[6, 5], [9, 4]])),
    ];
    for (board, positions, p_positions, openings) in boards {
        let desk = Desk::new();
        let [compressed, dense] = ["compressed", "dense"].map(|layout| {
            let made = desk.json(&format!("generate {board} --engine sieve --layout {layout} -o {layout}")).remove(0);
            assert_eq!(format!("{}x{}", made["rows"], made["cols"]), board);
            let found = json!([made["positions"], made["p_positions"], made["openings"]]);
            assert_eq!(found, json!([positions, p_positions, openings]), "{board}, {layout}");
            made["digest"].clone()
        });
        assert_eq!(compressed, dense, "{board}");
    }
}

#[test]
fn very_long_boards_have_exact_counts() {
    let desk = Desk::new();
    let made = &desk.json("generate 2x100000")[0];
    let found = json!([made["positions"], made["p_positions"], made["openings"]]);
    assert_eq!(found, json!([5_000_150_001u64, 100_000, [[2, 100_000]]]));
    assert_eq!(desk.json("probe 100000,99999 -t 2x100000.chomp")[0]["outcome"], "P");
    assert_eq!(desk.json("generate 1x1000000000000000000")[0]["positions"], 1_000_000_000_000_000_001u64);
}

#[test]
fn threads_and_cpu_path_change_no_byte() {
    let desk = Desk::new();
    desk.text("generate 12x13 -o first --threads 1 --cpu portable");
    desk.text("generate 12x13 -o second --threads 5");
    assert!(desk.read("first") == desk.read("second"));
}

#[test]
fn a_file_is_replaced_only_by_force() {
    let desk = Desk::new();
    desk.write("4x7.chomp", "notes");
    desk.fails("generate 4x7", 1, "4x7.chomp already exists; pass --force");
    assert!(desk.read("4x7.chomp") == b"notes" && desk.names() == ["4x7.chomp"]);
    desk.fails("generate 40x40 -o 4x7.chomp --force", 3, "cannot be ranked");
    assert_eq!(desk.read("4x7.chomp"), b"notes");
    assert!(desk.text("generate 4x7 --force").contains("Wrote 4x7.chomp"));
    assert_eq!(desk.json("info 4x7.chomp")[0]["p_positions"], 30);
    desk.fails("generate 4x7 -o . --force", 1, "not a regular file");
    desk.fails("generate 4x7 -o absent/4x7.chomp", 1, "cannot write absent/4x7.chomp");
}

#[test]
fn boards_that_cannot_fit_are_refused_with_their_needs() {
    let desk = Desk::new();
    for command in ["generate", "generate --layout dense", "openings"] {
        desk.fails(&format!("{command} 30x30 --memory 8G"), 3, "of memory, and the budget is 8.0 GiB");
        desk.fails(&format!("{command} 40x40"), 3, "40x40 cannot be ranked: it has about 1.1e23 positions");
        desk.fails(&format!("{command} 99999999999999999999x2"), 3, "over the limit");
    }
    assert!(desk.names().is_empty());
}

#[test]
fn a_probe_gives_each_winning_move_in_the_orientation_that_was_asked() {
    let desk = desk_with_tables();
    let expected = [
        json!({"position": [5, 4, 2], "outcome": "N", "winning_moves": [
            {"move": [2, 4], "result": [5, 3, 2]}, {"move": [3, 1], "result": [5, 4]}]}),
        json!({"position": [3, 3, 2, 2, 1], "outcome": "N", "winning_moves": [
            {"move": [1, 3], "result": [2, 2, 2, 2, 1]}, {"move": [4, 2], "result": [3, 3, 2, 1, 1]}]}),
        json!({"position": [5, 5, 3], "outcome": "P", "winning_moves": []}),
        json!({"position": [1], "outcome": "P", "winning_moves": []}),
    ];
    for source in ["-t 4x7.chomp", "-t dense.chomp", ""] {
        assert_eq!(desk.json(&format!("probe 5,4,2 3,3,2,2,1 5,5,3 1 {source}")), expected, "{source}");
    }
    assert_eq!(desk.json("probe 5,4,2 --no-moves -t 4x7.chomp"), [json!({"position": [5, 4, 2], "outcome": "N"})]);
    let text = desk.text("probe (5,4,2,0) -t 4x7.chomp");
    assert!(["5,4,2 is N", "(2,4) -> 5,3,2", "(3,1) -> 5,4"].iter().all(|fact| text.contains(fact)), "{text}");
}

#[test]
fn openings_are_the_same_from_a_board_and_from_its_tables() {
    let desk = desk_with_tables();
    let solved = openings_of(&desk, "4x7");
    assert_eq!(
        (solved.len(), &solved[0], &solved[27]),
        (28, &("1x1".into(), json!([])), &("4x7".into(), json!([[3, 4]])))
    );
    TABLES.iter().for_each(|table| assert_eq!(openings_of(&desk, table), solved));
    let expected = [("6x13".into(), json!([[4, 12], [5, 9]])), ("8x10".into(), json!([[4, 9], [5, 6]]))];
    assert_eq!(openings_of(&desk, "8x13 --min-count 2"), expected);
    assert_eq!(openings_of(&desk, "10x8 --min-count 2"), [("10x8".into(), json!([[6, 5], [9, 4]]))]);
}

#[test]
fn bad_input_names_its_cause_and_prints_no_result() {
    let desk = desk_with_tables();
    desk.write("notes.txt", "4x7 has one winning opening");
    desk.write("empty", "");
    for (args, code, cause) in [
        ("generate", 2, "BOARD"),
        ("generate 4by7", 2, "ROWSxCOLS"),
        ("generate 4x7x", 2, "not a box"),
        ("generate 0x7", 2, "at least 1"),
        ("generate 4x5 --threads 0", 2, "threads must be from 1"),
        ("generate 4x5 --memory lots", 2, "512M"),
        ("generate 4x5 --cpu abacus", 2, "portable"),
        ("generate 4x5 --layout dense --values depth", 2, "outcomes only"),
        ("generate 4x5 --engine three-rows", 2, "a side of 3"),
        ("generate 3x5 --engine three-rows --layout dense", 2, "compressed outcome tables only"),
        ("openings 4x", 2, "ROWSxCOLS"),
        ("probe 5 5 3", 2, "like 5,5,3"),
        ("probe 3,5,5 -t 4x7.chomp", 2, "rows grow"),
        ("probe 5,x -t 4x7.chomp", 2, "5,x"),
        ("probe 0", 2, "empty board"),
        ("probe 8,1 -t 4x7.chomp", 3, "outside the 4x7 table"),
        ("probe 5x5 -t dense.chomp", 3, "5x5 or larger"),
        ("probe 5,4,2 -t 4x7.chomp --values depth", 3, "holds no depth values"),
        ("probe 5,4,2 -t absent.chomp", 1, "cannot read absent.chomp"),
        ("openings absent.chomp", 1, "cannot read absent.chomp"),
        ("info notes.txt", 1, "notes.txt is not a Chomp table"),
        ("info empty", 1, "it is empty"),
        ("verify .", 1, "not a regular file"),
    ] {
        let ran = desk.run(args);
        assert!(ran.code == Some(code) && ran.stderr.contains(cause) && ran.stdout.is_empty(), "{args}: {ran:?}");
    }
    assert_eq!(desk.names(), ["4x7.chomp", "dense.chomp", "empty", "notes.txt"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let desk = Desk::new();
    let mut child = desk.command("openings 1x100000000").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(first.starts_with("1x1") && ended.status.success() && ended.stderr.is_empty(), "{first}: {ended:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn results_that_cannot_be_written_are_an_error() {
    let ran = crate::common::Ran::of(Desk::new().command_in_shell("exec", "openings 4x7 >/dev/full"), "");
    assert!(ran.code == Some(1) && ran.stderr.contains("cannot write to standard output"), "{ran:?}");
}

#[test]
fn the_estimate_of_a_long_job_goes_to_standard_error_unless_quiet() {
    let desk = Desk::new();
    for (option, is_announced) in [("", true), ("--quiet", false)] {
        // The limit on file size ends the job at its first blocks, long after it is announced.
        let args = format!("generate 3x3000000 --threads 1 --force {option}");
        let ran = crate::common::Ran::of(desk.command_in_shell("ulimit -f 2 && exec", &args), "");
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(3), ""), "{ran:?}");
        assert_eq!(ran.stderr.contains("solving 3x3000000, which will take about"), is_announced, "{ran:?}");
    }
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_how_to_get_it() {
    let desk = Desk::new();
    desk.fails("generate 4x7 --mpi", 2, "--features mpi");
    desk.fails("openings 4x7 --mpi --dry-run", 2, "--features mpi");
    assert!(desk.names().is_empty());
}
