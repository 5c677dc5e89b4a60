//! The three-row engine against the sieve, and against published values.

use chomp_tablebase::{
    Batch, Engine, Filter, Generator, Outcome, Position, Prober, Result, Settings, Shape, Source, Table,
};

use crate::common::Desk;
use serde_json::json;

fn solve(board: &str, engine: Engine) -> Table {
    // So little memory makes the batches of a listing small, and many.
    let memory = if engine == Engine::ThreeRows { 4 << 20 } else { 1 << 30 };
    Generator::new(board.parse().unwrap()).engine(engine).settings(Settings::new().memory(memory)).solve().unwrap()
}

fn cells(batches: Result<impl Iterator<Item = Result<Batch>>>) -> Vec<[u64; 3]> {
    batches.unwrap().flat_map(|batch| batch.unwrap().lengths().as_chunks().0.to_vec()).collect()
}

#[test]
fn every_position_of_3x1000_has_the_outcome_that_the_sieve_finds() {
    let (table, sieve) = (solve("3x1000", Engine::ThreeRows), solve("3x1000", Engine::Sieve));
    let [listed, sieved] = [&table, &sieve].map(|table| cells(table.positions(table.shape(), Filter::P)));
    let info = sieve.info().unwrap();
    assert!(listed.is_sorted_by(|a, b| a < b) && listed == sieved);
    assert_eq!((Some(listed.len() as u64), table.info().unwrap().openings), (info.p_positions, info.openings));

    let neighbours = listed.iter().flat_map(|&[p, q, r]| [[p, q, r], [(p + 1).min(1000), q, r]]);
    let positions: Vec<Position> = neighbours.map(|rows| Position::new(rows).unwrap()).collect();
    let outcomes =
        |table: &Table| -> Vec<_> { table.evaluate_all(&positions).into_iter().map(Result::unwrap).collect() };
    assert!(outcomes(&table) == outcomes(&sieve));

    let rows = table.three_rows().unwrap();
    let mut by_row = cells(rows.p_positions(0..=1000, 0..=1000));
    // Pointwise values agree with the listing, also where there is none.
    let points: Vec<_> = (0..=1000).flat_map(|r| (0..=1000).map(move |q| (q, r))).collect();
    let found = points.iter().zip(rows.f_all(&points).unwrap()).filter_map(|(&(q, r), p)| Some([p?, q, r]));
    assert!(found.eq(by_row.iter().copied()));
    by_row.retain(|cell| cell[0] <= 1000);
    assert!(by_row.is_sorted_by_key(|&[_, q, r]| (r, q)));
    by_row.sort_unstable();
    assert!(by_row == listed);
}

#[test]
fn winning_moves_are_those_that_the_sieve_finds_in_either_orientation() {
    let (table, sieve) = (solve("3x900", Engine::ThreeRows), solve("3x1900", Engine::Sieve));
    let small = (1..=14).flat_map(|p| (0..=p).flat_map(move |q| (0..=q).map(move |r| [p, q, r])));
    let mut random = fastrand::Rng::with_seed(6);
    let large = (0..600).map(|_| {
        let r = random.u64(..=900);
        let q = random.u64(r..=r * 8 / 5);
        [random.u64(q.max(1)..=r * 21 / 10 + 1), q, r]
    });
    for (index, rows) in small.chain(large).enumerate() {
        let position = Position::new(rows).unwrap();
        let position = if index % 3 == 0 { position.transposed().unwrap() } else { position };
        assert_eq!(table.winning_moves(&position).unwrap(), sieve.winning_moves(&position).unwrap(), "{rows:?}");
        assert_eq!(table.outcome(&position).unwrap(), sieve.outcome(&position).unwrap(), "{rows:?}");
    }
}

#[test]
fn answers_in_bulk_are_those_of_the_tails_engine() {
    // More rows than one block holds, and many checkpoints.
    const LAST_ROW: u64 = 4200;
    let settings = Settings::new().threads(3);
    let table = Generator::new(Shape::board(3, LAST_ROW).unwrap()).settings(settings).solve().unwrap();
    let rows = table.three_rows().unwrap();
    let tails = solve("3x700", Engine::Tails);
    let mut random = fastrand::Rng::with_seed(8);
    let mut draw = |last_row: u64| {
        let r = random.u64(..=last_row);
        let q = r + random.u64(..=r * 3 / 5) + if random.u8(..8) == 0 { 1 << 40 } else { 0 };
        let p = if random.u8(..8) == 0 { q } else { q + random.u64(..=r + 2) };
        Position::new([p.max(1), q, r]).unwrap()
    };
    let mut positions = Vec::from_iter((0..1000).map(|_| draw(700)));
    positions.extend((0..3000).map(|_| draw(LAST_ROW)));
    let answers = Prober::with_table(table.clone()).answer_all(&positions);
    let answers = Vec::from_iter(answers.into_iter().map(Result::unwrap));
    for (position, answer) in positions.iter().zip(&answers).take(1000) {
        assert_eq!(answer.winning_moves, tails.winning_moves(position).unwrap(), "{position}");
    }

    // For the longer rows, a listing gives every P-position that a move may reach.
    let listed = cells(rows.p_positions(0..=2 * LAST_ROW, 0..=LAST_ROW));
    let is_p = |position: &Position| {
        let [p, q, r] = [0, 1, 2].map(|row| position.rows().get(row).copied().unwrap_or(0));
        listed.binary_search_by_key(&[r, q, p], |&[p, q, r]| [r, q, p]).is_ok()
    };
    let longer = positions.iter().zip(&answers).skip(1000).filter(|(position, _)| position.width() < 1 << 40);
    for (position, answer) in longer.take(150) {
        let expected = Vec::from_iter(position.moves().filter(|&bite| is_p(&position.after(bite).unwrap())));
        assert_eq!(answer.winning_moves, expected, "{position}");
        assert_eq!(answer.evaluation.outcome == Outcome::P, expected.is_empty(), "{position}");
    }
}

#[test]
fn a_table_answers_every_position_below_its_horizon() {
    let sieve = solve("3x450", Engine::Sieve);
    let mut random = fastrand::Rng::with_seed(9);
    for last_row in [1, 2, 5, 12, 31, 100, 300] {
        let table = solve(&format!("3x{last_row}"), Engine::ThreeRows);
        let horizon = table.info().unwrap().horizon.unwrap();
        let widest = Shape::board(3, horizon - 1).unwrap();
        let mut positions = vec![Position::full(widest).unwrap(), Position::full(widest.transposed()).unwrap()];
        for _ in 0..300 {
            let mut rows = [(); 3].map(|()| random.u64(last_row..horizon));
            rows.sort_unstable_by(|a, b| b.cmp(a));
            positions.push(Position::new(rows).unwrap());
        }
        for (position, answer) in positions.iter().zip(Prober::with_table(table.clone()).answer_all(&positions)) {
            assert_eq!(answer.unwrap().winning_moves, sieve.winning_moves(position).unwrap(), "{position}");
            assert_eq!(table.outcome(position).unwrap(), sieve.outcome(position).unwrap(), "{position}");
        }
        if horizon > 3 {
            assert!(cells(table.positions(widest, Filter::P)) == cells(sieve.positions(widest, Filter::P)));
        }
        assert!(!table.covers(&Position::full(Shape::board(3, horizon).unwrap()).unwrap()));
    }
}

#[test]
fn commands_take_all_that_a_table_settles() {
    let desk = Desk::new();
    let horizon = desk.json("generate 3x200")[0]["horizon"].clone();
    assert_eq!(horizon, desk.json("openings 3x200.chomp").len() + 1);
    assert!(desk.text("info 3x200.chomp").contains(&format!("Horizon        {horizon}")));
    assert_eq!(desk.text("probe 3x280 -t 3x200.chomp"), desk.text("probe 3x280"));
    assert_eq!(desk.text("export 3x200.chomp --within 280x3"), desk.text("export 280x3"));
    desk.fails("export 3x200.chomp --within 3x290", 3, "3x290");
    desk.text("generate 4x5 --engine tails");
    for table in ["3x200.chomp", "4x5.tails.chomp"] {
        assert_eq!(desk.text(&format!("export {table} --within 2x500")), desk.text("export 2x500"));
    }
}

#[test]
fn counts_in_bins_are_those_of_a_listing() {
    let table = solve("3x1500", Engine::ThreeRows);
    let rows = table.three_rows().unwrap();
    let mut random = fastrand::Rng::with_seed(10);
    for round in 0..40 {
        let max_r = random.u64(..=if round % 2 == 0 { 1500 } else { 100 });
        let first = random.u64(..=max_r * 3 / 2) + if round % 7 == 0 { 1 << 40 } else { 0 };
        let q = first..=first + random.u64(..=max_r);
        let width = random.u64(1..50);
        let height = random.u64(1..150);
        let mut counts = rows.count_in_bins(q.clone(), max_r, width, height).unwrap();
        for [p, q, _] in cells(rows.p_positions(q, 0..=max_r)) {
            let count = &mut counts[((p - q) / height) as usize][((q - first) / width) as usize];
            *count = count.wrapping_sub(1);
        }
        assert!(counts.iter().flatten().all(|&count| count == 0), "rows to {max_r}, columns from {first}");
    }
}

#[test]
fn estimates_of_exports_know_which_rows_end_and_which_are_replayed() {
    let desk = Desk::new();
    let export = "export 4x10 --r 1 --q 0..1000000000000";
    let disk = |output: &str| desk.json(&format!("{export} {output} --dry-run"))[0]["disk_bytes"].as_u64().unwrap();
    assert_eq!(disk("-o few.csv") - disk(""), desk.text(export).len() as u64);
    let long_row = Source::open("3x1000000", &Settings::new()).unwrap();
    let replays = |q| long_row.estimate_replays(q, 900_000..=900_000).unwrap().memory_bytes;
    assert!(replays(900_000..=1_200_000) > 0 && replays(1_300_000..=1_600_000) == 0);
    desk.fails("generate 4x30000 --engine tails", 3, "limit of 67108864 columns");
}

#[test]
fn openings_reach_past_the_last_row_and_are_those_that_the_sieve_finds() {
    let openings = |table: &Table| {
        let mut found = Vec::new();
        let mut keep = |board: Shape, moves: &[_]| {
            found.extend((board.rows() == 3).then(|| (board, moves.to_vec())));
            Ok(())
        };
        Source::from(table.clone()).for_each_opening(&mut keep).unwrap();
        found
    };
    let expected = openings(&solve("3x500", Engine::Sieve));
    for last_row in (1..40).chain([255, 256, 257, 340]) {
        let table = solve(&format!("3x{last_row}"), Engine::ThreeRows);
        let found = openings(&table);
        assert!(found.len() + 3 >= last_row * 141 / 100 && found.len() >= last_row, "{last_row}: {}", found.len());
        assert_eq!(found, expected[..found.len()]);
        for (board, moves) in found.into_iter().take(last_row) {
            let full = Position::full(board).unwrap();
            assert_eq!((table.outcome(&full).unwrap(), table.winning_moves(&full).unwrap()), (Outcome::N, moves));
        }
    }
}

#[test]
fn rows_may_be_huge_or_infinite() {
    let desk = Desk::new();
    desk.text("generate 3x200");
    for table in ["", "-t 3x200.chomp"] {
        let probe = |position: &str| {
            let answer = desk.json(&format!("probe {position} {table}")).remove(0);
            let moves = answer["winning_moves"].as_array().unwrap().iter().map(|bite| bite["result"].clone());
            (answer["outcome"].as_str().unwrap().to_owned(), moves.collect::<Vec<_>>())
        };
        assert_eq!(probe("inf,inf"), ("P".into(), vec![]));
        assert_eq!(probe("inf,inf,inf"), ("N".into(), vec![json!(["inf", "inf"])]));
        assert_eq!(probe("inf,5,3"), ("N".into(), vec![json!([5, 5, 3])]));
        assert_eq!(probe("inf,inf,3"), ("N".into(), vec![json!([5, 5, 3]), json!(["inf", "inf"])]));
        // The P-positions with r = 2 are (q + 2, q, 2).
        let q = 10u64.pow(18) - 2;
        assert_eq!(probe(&format!("{},{q},2", q + 2)), ("P".into(), vec![]));
        assert_eq!(probe(&format!("{},{q},100", q + 2)).1.last(), Some(&json!([q + 2, q, 2])));
    }
    desk.fails("probe 300,300,201 -t 3x200.chomp", 3, "3x201");
    desk.fails("probe 4,4,4,4 -t 3x200.chomp", 3, "more than three rows");
}

#[test]
fn periods_are_the_same_from_a_table_and_from_a_board() {
    let desk = Desk::new();
    let info = desk.json("generate 3x2100").remove(0);
    assert_eq!(
        (&info["engine"], &info["positions"], &info["digest"]),
        (&json!("three-rows"), &json!(null), &json!(null))
    );
    let periods = desk.text("periods 3x2100.chomp");
    assert!(periods.starts_with("r,first_p,period,q,offsets\n0,1,1,0,1\n1,3,0,2,\n2,4,1,2,2\n"));
    assert_eq!((periods.lines().count(), &periods), (2102, &desk.text("periods 2100x3")));
    assert_eq!(desk.text("openings 3x2100.chomp --csv"), desk.text("openings 3x2100 --csv"));
    assert_eq!(
        desk.json("periods 3x2100.chomp --min-period 3").len(),
        desk.text("periods 3x2100 --min-period 3").lines().count() - 1
    );

    // G. Nivasch's list, on A. E. Brouwer's Chomp page.
    let summary = desk.json("periods 3x2100.chomp --summary").remove(0);
    let first_rows: Vec<_> = summary["periods"].as_array().unwrap().iter().map(|count| &count["first_r"]).collect();
    assert_eq!(first_rows, [1, 2, 120, 2027, 402]);
    assert!(desk.text("periods 3x2100.chomp --summary").contains("conjecture"));
}

#[test]
fn every_position_is_measured_as_a_plain_pass_over_a_listing_does() {
    // Floats are exact enough here, and these give equal distances the same bits.
    let mut lines = [("rising", Vec::new()), ("falling", Vec::new())];
    let table = solve("3x3000", Engine::ThreeRows);
    for [p, q, r] in cells(table.three_rows().unwrap().p_positions(0..=4243, 1..=3000)) {
        let rising = (p - r) as f64 - q as f64 / 2f64.sqrt();
        let falling = (p - r) as f64 - (2.0 * r as f64 - q as f64) / 2f64.sqrt();
        let is_falling = falling.abs() < rising.abs();
        if q * q <= 2 * r * r {
            lines[usize::from(is_falling)].1.push((if is_falling { falling } else { rising }, [p, q, r]));
        }
    }
    let desk = Desk::new();
    let command = "periods 3x3000 --summary --every-position";
    let summary = desk.json(command).remove(0);
    for (found, (name, measured)) in summary["distances"].as_array().unwrap()[4..].iter().zip(&lines) {
        let least = measured.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let greatest = measured.iter().min_by(|a, b| b.0.total_cmp(&a.0)).unwrap();
        let mut histogram = vec![0; (greatest.0.floor() - least.0.floor()) as usize + 1];
        for (distance, _) in measured {
            histogram[(distance.floor() - least.0.floor()) as usize] += 1;
        }
        assert_eq!(found["line"], *name);
        assert_eq!(found["least_position"], json!(least.1));
        assert_eq!(found["greatest_position"], json!(greatest.1));
        assert_eq!(found["histogram"], json!(histogram));
        assert_eq!(found["positions"], measured.len());
    }
    assert_eq!(summary["distances"].as_array().unwrap().len(), 6);
    desk.text("generate 3x3000");
    assert_eq!(desk.json("periods 3x3000.chomp --summary --every-position --cpu portable"), [summary]);
    assert!(desk.text(command).contains("falling"));
    assert_eq!(desk.json(&format!("{command} --dry-run"))[0]["fits"], true);
    assert_eq!(desk.json(&format!("{command} --dry-run --memory 1K"))[0]["fits"], false);
    desk.fails("periods 3x3000 --every-position", 2, "--summary");
    desk.fails("periods 4x30 --summary --every-position", 2, "three rows");
}

/// The first terms are those in the OEIS.
#[test]
fn sequences_are_b_files() {
    let desk = Desk::new();
    let known: [(&str, usize, &[u64]); 8] = [
        ("A029899", 0, &[0, 1, 3, 5, 7, 10, 13, 17, 20]),
        ("A029900", 0, &[1, 3, 4, 6, 8, 10, 11, 13, 15, 16]),
        ("A029901", 0, &[2, 5, 7, 9, 12, 14, 17, 19, 22, 23]),
        ("a029902", 0, &[1, 3, 4, 6, 8, 10, 12, 13, 15, 16]),
        ("A029903", 0, &[1, 2, 4, 5, 6, 7, 9, 11, 12]),
        ("A029904", 0, &[0, 2, 7, 10, 12, 19, 20, 24, 27]),
        ("A029905", 0, &[0, 2, 5, 7, 9, 11, 14, 17, 19]),
        ("A069001", 1, &[2, 4, 5, 9, 11, 12, 13, 16, 19, 21]),
    ];
    for (name, first_index, terms) in known {
        let start: String = (first_index..).zip(terms).map(|(index, term)| format!("{index} {term}\n")).collect();
        let (short, long) = (desk.text(&format!("sequence {name} 3x20")), desk.text(&format!("sequence {name} 3x60")));
        assert!(short.starts_with(&start) && long.starts_with(&short), "{name}: {short}");
    }
    desk.text("generate 3x400");
    assert!(desk.text("sequence A029899 3x400.chomp").contains("\n400 27908\n"));
    assert!(desk.text("sequence A029899 3x3000").contains("\n3000 1548030\n"));
    assert!(desk.text("sequence A069001 3x100").ends_with("\n100 217\n"));
    assert_eq!(desk.text("sequence A147983 3x422"), "1 120\n2 400\n3 402\n4 422\n");
    let squares: Vec<_> = desk.json("sequence A225366 10x12").iter().map(|term| term["value"].clone()).collect();
    assert_eq!(squares, [0, 2, 5, 6, 6, 13, 20, 13, 20, 19]);
    desk.fails("sequence A069001 3x400.chomp", 3, "--values grundy");
    desk.fails("sequence A000045 3x10", 2, "A029899");
}

#[test]
fn what_is_not_three_rows_or_is_too_long_is_refused() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    desk.fails("sequence A029900 4x7", 2, "not a three-row board");
    desk.fails("periods 4x7.chomp", 3, "three-rows engine");
    desk.fails("generate 3x100000001", 3, "limit");
    desk.fails("generate 3x1000000 --memory 8M", 3, "--memory");
}

#[test]
fn tables_pass_the_full_check_and_have_the_same_bytes_however_they_are_made() {
    let desk = Desk::new();
    for last_row in [1, 2, 3, 31, 32, 180, 181, 182, 255, 256, 511, 5000] {
        desk.text(&format!("generate 3x{last_row}"));
        desk.text(&format!("verify 3x{last_row}.chomp --full"));
    }
    for options in ["--threads 1 --cpu portable", "--threads 3", "--from 3x511.chomp", "--from 3x5000.chomp"] {
        desk.text(&format!("generate 3x5000 -o other.chomp --force {options}"));
        assert!(desk.read("other.chomp") == desk.read("3x5000.chomp"), "{options}");
    }
    desk.text("generate 3x511 -o shorter.chomp --from 3x5000.chomp");
    assert!(desk.read("shorter.chomp") == desk.read("3x511.chomp"));
}

#[test]
fn a_value_past_the_longest_row_is_an_error() {
    let table = solve("3x9", Engine::ThreeRows);
    let table = table.three_rows().unwrap();
    assert_eq!(table.f(Position::MAX_LENGTH, 2).unwrap(), Some(Position::MAX_LENGTH + 2));
    for q in [Position::MAX_LENGTH + 1, Position::INFINITE] {
        assert_eq!(table.f_all(&[(4, 3), (q, 2)]).unwrap_err().kind(), chomp_tablebase::ErrorKind::Limit);
    }
}
