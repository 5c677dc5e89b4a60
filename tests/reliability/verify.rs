//! `verify` passes what is right, and catches forgeries whose checksums and digests all match.

use std::collections::BTreeSet;

use chomp_tablebase::{Check, Position, Settings, Table, verify};
use fastrand::Rng;

use crate::{
    common::Desk,
    forgery::{ranks_of, with_outcome_flipped, with_p_ranks, with_values},
    format::Reader,
    image::{Image, set_word, word},
    jobs::{CELLS, CELLS_GRUNDY, COMPRESSED, DENSE, DEPTH, GRUNDY, Job, LONG, TABLE, THREE_ROWS, TINY, open},
};

fn position_at(job: Job, rank: u64) -> Position {
    ranks_of(job).position(rank).unwrap()
}

#[track_caller]
fn assert_caught(table: &Table, check: Check, cause: &str) {
    let message = verify(table, check).expect_err(cause).to_string();
    assert!(message.contains(cause), "expected `{cause}`: {message}");
}

#[test]
fn sound_tables_pass() {
    let odd =
        ["1x1", "1x9", "9x1", "2x300", "7x4"].into_iter().flat_map(|board| [COMPRESSED.on(board), DENSE.on(board)]);
    for job in TINY.iter().copied().chain(odd).chain([COMPRESSED.on("10x12"), DENSE.on("10x12"), DEPTH.on("9x10")]) {
        let table = open(job.bytes()).unwrap();
        assert!(verify(&table, Check::Sample).unwrap().positions > 0, "{job:?}");
        let checked = verify(&table, Check::Full).unwrap().positions;
        assert!(table.info().unwrap().positions.is_none_or(|positions| checked == positions - 1), "{job:?}");
    }
}

#[test]
fn the_command_reports_what_it_checked() {
    let desk = Desk::new();
    desk.write(TABLE, COMPRESSED.bytes());
    assert!(desk.text(&format!("verify {TABLE}")).contains("is OK"));
    let report = &desk.json(&format!("verify {TABLE} --full"))[0];
    assert!(report["ok"] == true && report["check"] == "full" && report["checked_positions"] == 329, "{report}");
    desk.write(TABLE, with_outcome_flipped(COMPRESSED, &"5,5,3".parse().unwrap()));
    desk.fails(&format!("verify {TABLE} --full --json"), 1, "it holds 5,5,3 as N, but none of its moves");
}

#[test]
fn the_full_check_of_three_rows_says_how_long_it_will_take() {
    let desk = Desk::new();
    desk.write(TABLE, THREE_ROWS.on("3x1500").bytes());
    let ran = desk.run(&format!("verify {TABLE} --full"));
    assert!(ran.code == Some(0) && ran.stderr.contains("which will take about"), "{ran:?}");
}

#[test]
fn any_one_wrong_outcome_is_caught_and_named() {
    for job in [COMPRESSED, DENSE] {
        verify(&open(with_p_ranks(job, |_| {})).unwrap(), Check::Full)
            .expect("a forgery must differ by its edit alone");
        // A compressed table without rank 1 does not even open.
        for rank in if job == DENSE { 1 } else { 2 }..ranks_of(job).count() {
            let position = position_at(job, rank);
            let table = open(with_outcome_flipped(job, &position)).unwrap();
            assert_caught(&table, Check::Full, &format!("it holds {position} as"));
        }
    }
}

#[test]
fn one_wrong_outcome_among_many_blocks_is_caught_within_any_budget() {
    let (mut random, desk) = (Rng::with_seed(8), Desk::new());
    for job in [COMPRESSED.on("10x12"), DENSE.on("10x12")] {
        let (p_ranks, last) = (Reader::new(&job.bytes()).p_ranks(), ranks_of(job).count() - 1);
        for rank in [last, p_ranks[p_ranks.len() - 1], random.u64(2..last), random.choice(p_ranks).unwrap()] {
            let position = position_at(job, rank);
            desk.write(TABLE, with_outcome_flipped(job, &position));
            // The smaller budget takes smaller pieces.
            for memory in [20_001, 1 << 30] {
                let table = Table::open_with(desk.path(TABLE), &Settings::new().memory(memory)).unwrap();
                assert_caught(&table, Check::Full, &format!("it holds {position} as"));
            }
        }
    }
}

#[test]
fn a_sample_catches_a_table_that_is_widely_wrong() {
    for job in [COMPRESSED.on("10x12"), DENSE.on("10x12")] {
        let forged = with_p_ranks(job, |ranks| ranks.retain(|rank| rank % 2 == 1));
        assert_caught(&open(forged).unwrap(), Check::Sample, "leads to a P-position");
    }
}

#[test]
fn one_wrong_depth_or_grundy_value_is_caught_and_named() {
    let mut random = Rng::with_seed(9);
    for job in [DEPTH, GRUNDY] {
        for rank in 1..ranks_of(job).count() {
            let forged = with_values(job, |values| values[rank as usize] ^= random.u16(1..8));
            assert_caught(&open(forged).unwrap(), Check::Full, &format!("gives {} the", position_at(job, rank)));
        }
    }
}

/// With its transpose wrong too, only the moves of a position can give it away.
#[test]
fn a_wrong_position_by_cells_is_caught_alone_or_with_its_transpose() {
    let mut random = Rng::with_seed(10);
    let large = CELLS.on("44cells");
    let last_layer = ranks_of(CELLS.on("43cells")).count()..ranks_of(large).count();
    let p_ranks = Reader::new(&large.bytes()).p_ranks();
    let mut cases = Vec::from_iter((2..ranks_of(CELLS).count()).flat_map(|rank| [(CELLS, rank), (CELLS_GRUNDY, rank)]));
    for _ in 0..8 {
        cases.push((large, random.u64(last_layer.clone())));
        cases.push((large, p_ranks[p_ranks.len() - random.usize(1..1000)]));
    }
    for (job, rank) in cases {
        let transpose = ranks_of(job).rank(&position_at(job, rank).transposed().unwrap()).unwrap();
        let change = random.u16(1..8);
        for wrong in [BTreeSet::from([rank]), BTreeSet::from([rank, transpose])] {
            let forged = match job == CELLS_GRUNDY {
                true => with_values(job, |values| wrong.iter().for_each(|&rank| values[rank as usize] ^= change)),
                false => {
                    with_p_ranks(job, |ranks| *ranks = Vec::from_iter(&BTreeSet::from_iter(ranks.clone()) ^ &wrong))
                }
            };
            let message = verify(&open(forged).unwrap(), Check::Full).unwrap_err().to_string();
            let is_lopsided = !wrong.contains(&transpose) && message.contains("its transpose");
            assert!(is_lopsided || message.contains("its moves"), "{job:?}, rank {rank}: {message}");
        }
    }
    let halved = with_p_ranks(large, |ranks| ranks.retain(|rank| rank % 2 == 1));
    assert_caught(&open(halved).unwrap(), Check::Sample, "leads to a P-position");
}

#[test]
fn a_false_count_or_digest_is_caught() {
    for &job in TINY.iter().chain(&LONG[..1]) {
        for place in [word::POSITIONS, word::P_POSITIONS, word::DIGEST, word::EXTRA_DIGEST] {
            let mut bytes = job.bytes();
            set_word(&mut bytes, place, Image::parse(&job.bytes()).header[place] ^ 1);
            assert!(open(bytes).and_then(|table| verify(&table, Check::Sample)).is_err(), "{job:?}, word {place}");
        }
    }
}

#[test]
fn the_unused_bits_of_a_dense_table_must_be_clear() {
    for bit in [0, ranks_of(DENSE).count() as usize] {
        let mut image = Image::parse(&DENSE.bytes());
        image.blocks[0].payload[bit / 8] |= 1 << (bit % 8);
        assert_caught(&open(image.to_bytes()).unwrap(), Check::Sample, "marks a rank that is no position");
    }
}
