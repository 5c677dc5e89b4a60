//! `export`.

use std::{fs::File, io::Read, process::Stdio};

use chomp_tablebase::{Outcome, Position, Table};

use crate::common::Desk;
use parquet::file::reader::{FileReader, SerializedFileReader};

/// Every position within a board, padded with zeros, in lexicographic order.
fn positions(rows: usize, cols: u64) -> Vec<Vec<u64>> {
    let longer = |top: Vec<u64>| (0..=top.last().copied().unwrap_or(cols)).map(move |it| [&top[..], &[it]].concat());
    (0..rows).fold(vec![Vec::new()], |tops, _| tops.into_iter().flat_map(longer).collect()).split_off(1)
}

fn join(rows: &[u64]) -> String {
    rows.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
}

#[test]
fn every_kind_of_table_exports_what_its_probes_say() {
    let desk = Desk::new();
    for (kind, boards) in [
        ("9x11", &[(9, 11), (9, 9), (2, 11), (1, 1)][..]),
        ("5x6 --layout dense", &[(5, 6), (3, 4)]),
        ("6x13 --values depth", &[(6, 13), (4, 12)]),
        ("5x6 --values grundy", &[(5, 6), (3, 4)]),
        ("3x30", &[(3, 30), (3, 11), (2, 30), (1, 4)]),
    ] {
        desk.text(&format!("generate {kind} -o table.chomp --force"));
        let table = Table::open(desk.path("table.chomp")).unwrap();
        for &(rows, cols) in boards {
            let all = positions(rows, cols);
            let answers = table.evaluate_all(&all.iter().map(|it| Position::new(&it[..]).unwrap()).collect::<Vec<_>>());
            for (filter, unwanted) in [("P", Some(Outcome::N)), ("N", Some(Outcome::P)), ("all", None)] {
                let expected = all.iter().zip(answers.iter().flatten()).filter(|it| Some(it.1.outcome) != unwanted);
                let expected = expected.map(|(rows, answer)| {
                    let outcome = unwanted.map_or(format!(",{}", answer.outcome), |_| String::new());
                    let value = answer.plies.or(answer.grundy).map_or(String::new(), |value| format!(",{value}"));
                    join(rows) + &outcome + &value
                });
                let csv = desk.text(&format!("export table.chomp --within {rows}x{cols} --where {filter}"));
                assert!(csv.lines().skip(1).eq(expected), "{kind} within {rows}x{cols} where {filter}");
            }
        }
    }
}

#[test]
fn small_exports_are_as_known() {
    let desk = Desk::new();
    assert_eq!(desk.text("export 2x3 --format csv"), "row1,row2\n1,0\n2,1\n3,2\n");
    assert_eq!(desk.text("export 4x7 --within 3x2"), "row1,row2,row3\n1,0,0\n2,1,0\n2,2,1\n");
    assert_eq!(desk.text("export 2x2 --where grundy=1"), "row1,row2,grundy\n1,1,1\n2,0,1\n");
    assert_eq!(desk.text("export 2x2 --where grundy=9"), "row1,row2,grundy\n");
    assert_eq!(desk.text("export 2x5000").lines().last(), Some("5000,4999"));
    assert_eq!(
        desk.text("export 1x2 --where all --values depth --format jsonl"),
        "{\"position\":[1],\"outcome\":\"P\",\"plies\":0}\n{\"position\":[2],\"outcome\":\"N\",\"plies\":1}\n"
    );
}

#[test]
fn ranges_give_the_p_positions_of_the_sieve_by_r_and_then_q() {
    let desk = Desk::new();
    desk.text("generate 3x90 --engine sieve");
    let csv = desk.text("export 3x90.chomp");
    let mut sieved: Vec<Vec<u64>> =
        csv.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    sieved.sort_by_key(|rows| (rows[2], rows[1]));
    for (options, r, q) in
        [("--r 5..20 --q 10..50", 5..=20, 10..=50), ("--r 7", 7..=7, 0..=30), ("--q 9", 0..=30, 9..=9)]
    {
        let lines =
            sieved.iter().filter(|rows| r.contains(&rows[2]) && q.contains(&rows[1])).map(|rows| join(rows) + "\n");
        assert_eq!(desk.text(&format!("export 3x30 {options}")), format!("p,q,r\n{}", lines.collect::<String>()));
    }
}

#[test]
fn csv_and_json_lines_read_back() {
    let desk = Desk::new();
    for options in ["4x5", "5x2 --where all", "1x4 --where N", "1x3 --where all --values grundy", "3x9 --r 2..4"] {
        let values = options.find("--values").map_or("", |start| &options[start..]);
        desk.text(&format!("export {options} -o out.csv --force"));
        desk.text(&format!("export {options} -o out.jsonl --force"));
        for name in ["out.csv", "out.jsonl"] {
            let ran = desk.run(&format!("probe --file {name} {values} --json --no-moves"));
            assert_eq!((ran.stdout.as_bytes(), ran.stderr.as_str()), (&desk.read("out.jsonl")[..], ""), "{options}");
        }
    }
}

#[test]
fn parquet_holds_the_columns_of_the_csv_in_groups_that_fit_the_budget() {
    let desk = Desk::new();
    desk.text("generate 6x12 --values depth -o table.chomp");
    desk.text("export table.chomp --where all --memory 1M -o out.parquet");
    let (groups, lines) = parquet_lines(&desk);
    assert!(groups > 1 && lines == desk.text("export table.chomp --where all"));
}

#[test]
fn parquet_names_the_version_the_source_and_its_digest() {
    let desk = Desk::new();
    desk.text("generate 4x7 -o table.chomp");
    for source in ["table.chomp --within 2x3", "4x7"] {
        desk.text(&format!("export {source} -o out.parquet --force"));
        let reader = SerializedFileReader::new(File::open(desk.path("out.parquet")).unwrap()).unwrap();
        let entries = reader.metadata().file_metadata().key_value_metadata().unwrap();
        let value = |key: &str| entries.iter().find(|entry| entry.key == key).and_then(|entry| entry.value.as_deref());
        assert_eq!(value("chomp.version"), Some(env!("CARGO_PKG_VERSION")));
        assert_eq!(value("chomp.source"), Some("4x7"));
        assert_eq!(value("chomp.digest"), Some("7aed5abf65468368"));
    }
}

/// The row groups of `out.parquet`, and its content as CSV.
fn parquet_lines(desk: &Desk) -> (usize, String) {
    let reader = SerializedFileReader::new(File::open(desk.path("out.parquet")).unwrap()).unwrap();
    let (groups, columns) = (reader.num_row_groups(), reader.metadata().file_metadata().schema_descr().columns());
    let mut lines = columns.iter().map(|column| column.name()).collect::<Vec<_>>().join(",") + "\n";
    for row in reader {
        let cells: Vec<String> = row.unwrap().get_column_iter().map(|cell| cell.1.to_string()).collect();
        lines += &(cells.join(",").replace('"', "") + "\n");
    }
    (groups, lines)
}

#[test]
fn a_file_appears_only_when_whole_and_replaces_none_unasked() {
    let desk = Desk::new();
    desk.write("out.csv", "mine");
    desk.fails("export 2x3 -o out.csv", 1, "--force");
    desk.text("generate 10x12 -o table.chomp");
    desk.fails("export table.chomp --format csv -o table.chomp --force", 1, "being read");
    let mut bytes = desk.read("table.chomp");
    let late = bytes.len() * 9 / 10;
    bytes[late] ^= 1;
    desk.write("table.chomp", bytes);
    desk.fails("export table.chomp -o out.csv --force", 1, "damaged");
    assert_eq!((desk.read("out.csv"), desk.names().len()), (b"mine".to_vec(), 2));
    desk.text("export 2x3 -o out.csv --force");
    assert!(desk.read("out.csv").starts_with(b"row1,row2\n"));
}

#[test]
fn what_cannot_be_exported_is_refused_before_any_output() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    desk.text("generate 3x9 --engine sieve");
    for (options, code, cause) in [
        ("4x7.chomp --within 5x5", 3, "outside"),
        ("4x7.chomp --where grundy=2", 3, "no grundy values"),
        ("4x7 --where grundy=2 --values depth", 2, "no depth"),
        ("4x7 --where Q", 2, "grundy=K"),
        ("30x30 --r 1..2", 2, "three-row board"),
        ("3x9.chomp --r 1..2", 3, "three-row"),
        ("3x9 --r 1..10", 3, "3x10"),
        ("3x9 --r 5..1", 2, "1..5"),
        ("3x9 --q 1..2 --where N", 2, "P-positions alone"),
        ("100000x3", 3, "--within 3x100000"),
        ("4x7 -o out.xlsx", 2, "--format"),
        ("4x7 -o nowhere/out.csv", 1, "nowhere"),
        ("4x7 --force", 2, "--output"),
    ] {
        let ran = desk.run(&format!("export {options}"));
        assert!(ran.code == Some(code) && ran.stderr.contains(cause) && ran.stdout.is_empty(), "{options}: {ran:?}");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_export_quietly() {
    let desk = Desk::new();
    let mut command = desk.command("export 3x9 --q 0..1000000000000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn only_what_is_selected_is_solved() {
    let desk = Desk::new();
    assert_eq!(desk.text("export 3x100000000 --r 2 --q 3..5"), "p,q,r\n5,3,2\n6,4,2\n7,5,2\n");
    assert_eq!(desk.text("export 3x100000000 --q 4"), desk.text("export 3x9 --q 4"));
    assert_eq!(desk.text("export 1000x1000 --within 4x5"), desk.text("export 4x5"));
    assert_eq!(desk.text("export 1x1000000000000000000"), "row1\n1\n");
    assert_eq!(desk.text("export 9x1000000 --within 2x1000000").lines().last(), Some("1000000,999999"));
}

#[test]
fn the_longest_rows_read_back_with_a_warning_for_json() {
    let (desk, q) = (Desk::new(), 10u64.pow(18) - 2);
    let ran = desk.run(&format!("export 3x10 --r 2 --q {q} --format jsonl"));
    assert_eq!(ran.stdout, format!("{{\"position\":[{},{q},2],\"outcome\":\"P\"}}\n", q + 2));
    assert!(ran.stderr.contains("2^53"), "{ran:?}");
    let past = desk.run(&format!("export 3x10 --r 2 --q {}", q + 2));
    assert!(past.code == Some(3) && past.stdout.is_empty() && past.stderr.contains("10^18"), "{past:?}");
    let back = desk.run_with_input("probe --file - --json --no-moves", ran.stdout.as_str());
    assert!(back.stdout == ran.stdout && back.stderr.contains("2^53"), "{back:?}");
}

#[test]
fn parquet_of_a_tall_board_takes_few_groups_or_is_refused() {
    let desk = Desk::new();
    desk.text("generate 40x2");
    desk.text("export 40x2.chomp --where all --memory 256K -o out.parquet");
    assert_eq!(parquet_lines(&desk), (1, desk.text("export 40x2 --where all")));
    desk.fails("export 16000x1 --where all --memory 8M -o tall.parquet", 3, "--memory");
}

#[test]
fn a_dry_run_foretells_the_size_and_a_file_too_large_is_refused() {
    let desk = Desk::new();
    for options in ["8x13 --where all -o a.csv", "5x70 -o b.jsonl", "3x900 --q 0..2000 -o c.csv", "300x2 -o d.parquet"]
    {
        let [estimate] = &desk.json(&format!("export {options} --dry-run"))[..] else { panic!("{options}") };
        let name = options.rsplit(' ').next().unwrap();
        assert!(estimate["fits"] == true && !desk.path(name).exists());
        desk.text(&format!("export {options}"));
        let ratio = estimate["disk_bytes"].as_f64().unwrap() / desk.read(name).len() as f64;
        assert!((0.75..1.33).contains(&ratio), "{options}: {ratio}");
    }
    for options in ["24x24 --where all", "3x9 --r 2 --q 0..100000000000000000"] {
        desk.fails(&format!("export {options} -o huge.csv"), 3, "of disk");
        assert_eq!(desk.json(&format!("export {options} -o huge.csv --dry-run"))[0]["fits"], false);
    }
    // Row 3 ends, so its range costs nothing.
    desk.text("export 3x9 --r 3 --q 0..100000000000000000 -o short.csv");
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_part_of_a_file() {
    use std::{os::unix::process::ExitStatusExt, process::Command};
    let desk = Desk::new();
    let mut child =
        desk.command("export 3x9 --r 2 --q 0..50000000 -o out.parquet").stderr(Stdio::null()).spawn().unwrap();
    let has_bytes = |name: &String| desk.path(name).metadata().is_ok_and(|file| file.len() > 0);
    while !desk.names().iter().any(has_bytes) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!((child.wait().unwrap().signal(), desk.names()), (Some(15), Vec::new()));
}

#[test]
fn a_name_asks_for_compression() {
    let desk = Desk::new();
    desk.text("export 3x4 -o b.csv.gz");
    let mut text = String::new();
    flate2::read::GzDecoder::new(&desk.read("b.csv.gz")[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, desk.text("export 3x4"));
    desk.text("export 3x4 -o b.JSONL.zst");
    assert_eq!(
        zstd::decode_all(&desk.read("b.JSONL.zst")[..]).unwrap(),
        desk.text("export 3x4 --format jsonl").as_bytes()
    );
    for name in ["b.csv.bz2", "b.csv.xz", "b.zip", "b.tar.gz"] {
        desk.fails(&format!("export 3x4 --format csv -o {name}"), 2, ".gz or .zst");
    }
    desk.fails("export 3x4 -o b.parquet.gz", 2, "compressed already");
}
