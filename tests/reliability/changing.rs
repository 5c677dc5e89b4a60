//! A table that is rewritten or cut while it is open gives the right answer, or an error that says so.

use std::fs::File;

use chomp_tablebase::{Check, Outcome, Position, Ranks, Result, Settings, Table, verify};

use crate::{
    common::{Desk, oracle},
    image::{Image, word},
    jobs::{DENSE, TABLE, TINY, open},
};

fn opened(desk: &Desk, bytes: &[u8]) -> Table {
    desk.write(TABLE, bytes);
    Table::open(desk.path(TABLE)).unwrap()
}

#[track_caller]
fn assert_changed<T: std::fmt::Debug>(answer: Result<T>) {
    let message = answer.unwrap_err().to_string();
    assert!(message.contains(&format!("{TABLE} has changed since it was opened")), "{message}");
}

#[test]
fn a_block_that_was_checked_keeps_its_answers() {
    let desk = Desk::new();
    let table = opened(&desk, &DENSE.on("8x10").bytes());
    table.outcome(&"1".parse().unwrap()).unwrap();
    desk.write(TABLE, DENSE.on("9x10").bytes());
    for position in ["10,10,10,8,8,8,8,8", "5,5,3"] {
        assert_eq!(table.outcome(&position.parse().unwrap()).unwrap(), Outcome::P);
    }
    assert_changed(verify(&table, Check::Sample));
}

#[test]
fn every_kind_of_table_notices_another_in_its_place_and_a_cut() {
    let solved = oracle("3x5".parse().unwrap()).unwrap();
    for &job in TINY {
        let bytes = job.bytes();
        let others = TINY.iter().filter(|&&other| other != job).map(|other| other.bytes());
        for replacement in others.chain([Vec::new(), bytes[..100].to_vec()]) {
            let desk = Desk::new();
            let table = opened(&desk, &bytes);
            desk.write(TABLE, replacement);
            for (position, solution) in solved.iter() {
                match table.outcome(position) {
                    Ok(outcome) => assert_eq!(outcome == Outcome::P, solution.is_p(), "{job:?}: {position}"),
                    failed => assert_changed(failed),
                }
            }
            assert_changed(verify(&table, Check::Sample));
        }
    }
}

#[test]
fn another_table_of_the_same_board_is_noticed_and_a_true_copy_is_not() {
    let desk = Desk::new();
    let poison: Position = "1".parse().unwrap();
    let table = opened(&desk, &DENSE.bytes());
    let mut other = Image::parse(&DENSE.bytes());
    other.blocks[0].payload[0] ^= 2;
    other.header[word::P_POSITIONS] -= 1;
    assert_eq!(open(other.to_bytes()).unwrap().outcome(&poison).unwrap(), Outcome::N);
    desk.write(TABLE, other.to_bytes());
    assert_changed(table.outcome(&poison));
    desk.write(TABLE, DENSE.bytes());
    assert_eq!(table.outcome(&poison).unwrap(), Outcome::P);
}

#[test]
fn look_ups_keep_no_more_blocks_than_the_budget_allows() {
    let desk = Desk::new();
    desk.write(TABLE, DENSE.on("6x48").bytes());
    let squares = (1..=48).map(|length| Position::new(vec![length; 6]).unwrap());
    let kept = |budget| {
        desk.write("copy", desk.read(TABLE));
        let table = Table::open_with(desk.path("copy"), &Settings::new().memory(budget)).unwrap();
        squares.clone().for_each(|position| assert_eq!(table.outcome(&position).unwrap(), Outcome::N));
        File::create(desk.path("copy")).unwrap();
        squares.clone().filter(|position| table.outcome(position).is_ok()).count()
    };
    assert_eq!(kept(1 << 30), 48);
    assert!(kept(1 << 20) < 48);
}

#[test]
fn a_dense_table_past_the_budget_is_read_in_pieces_that_are_checked() {
    let desk = Desk::new();
    let mut bytes = DENSE.on("6x48").bytes();
    let whole = open(bytes.clone()).unwrap();
    let ranks = Ranks::new(whole.shape()).unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    let positions = Vec::from_iter((0..2000).map(|_| ranks.position(random.u64(1..ranks.count())).unwrap()));
    let expected = Vec::from_iter(positions.iter().map(|position| whole.winning_moves(position).unwrap()));
    // What one table keeps counts against all.
    drop(whole);
    desk.write(TABLE, &bytes);
    let table = Table::open_with(desk.path(TABLE), &Settings::new().memory(4 << 20)).unwrap();
    for (position, moves) in positions.iter().zip(&expected) {
        assert_eq!(&table.winning_moves(position).unwrap(), moves, "{position}");
    }

    // The header stays, so only a checksum can tell.
    for byte in &mut bytes[96..] {
        *byte = !*byte;
    }
    desk.write(TABLE, bytes);
    let mut refused = 0;
    for (position, moves) in positions.iter().zip(&expected) {
        match table.outcome(position) {
            Ok(outcome) => assert_eq!(outcome == Outcome::P, moves.is_empty(), "{position}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
