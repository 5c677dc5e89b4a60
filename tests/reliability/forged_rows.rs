//! `verify --full` catches three-row tables with one wrong fact, whose checksums and digest match.

use std::path::Path;

use chomp_tablebase::{
    Check,
    internal::{
        position::three_rows::{Ending, Row, RowStates},
        table::{
            Container,
            three_rows::{Index, digest, rows, states},
        },
    },
    verify,
};
use fastrand::Rng;

use crate::{
    common::Desk,
    image::{Image, word},
    jobs::{Job, TABLE, THREE_ROWS, open},
};

/// A sound table, taken apart.
struct Parts {
    image: Image,
    index: Index,
    rows: Vec<Row>,
}

impl Parts {
    fn new(job: Job) -> Self {
        let (image, container) = (Image::parse(&job.bytes()), Container::from_bytes(job.bytes(), Path::new(TABLE)));
        let index = Index::read(&container.unwrap(), image.header[word::COLS] as u32).unwrap();
        let payload = |block: usize| &image.blocks[block].payload;
        let firsts =
            index.firsts.iter().flat_map(|it| rows::decode_firsts(payload(it.block), it.rows.clone()).unwrap());
        let endings =
            index.endings.iter().flat_map(|it| rows::decode_endings(payload(it.block), it.rows.clone()).unwrap());
        let row = |(r, (first, (ending, reach))): (u64, (u32, _))| Row { r, first: first.into(), ending, reach };
        let rows = (0..).zip(firsts.zip(endings)).map(row).collect();
        Self { image, index, rows }
    }

    /// The file with one row changed, and all else made to match.
    fn with_row(&self, r: usize, edit: impl FnOnce(&mut Row)) -> Vec<u8> {
        let (mut image, mut all) = (self.image.clone(), self.rows.clone());
        edit(&mut all[r]);
        let among = |rows: &std::ops::Range<u32>| &all[rows.start as usize..rows.end as usize];
        for piece in &self.index.firsts {
            let firsts: Vec<u32> = among(&piece.rows).iter().map(|row| row.first as u32).collect();
            image.blocks[piece.block].payload = rows::encode_firsts(&firsts).unwrap();
        }
        for piece in &self.index.endings {
            image.blocks[piece.block].payload = rows::encode_endings(among(&piece.rows)).unwrap();
        }
        image.header[word::EXTRA_DIGEST] = all.iter().map(digest).fold(0, u64::wrapping_add);
        image.to_bytes()
    }
}

#[track_caller]
fn assert_caught(forged: Vec<u8>, how: &str) {
    let message = open(forged).and_then(|table| verify(&table, Check::Full)).expect_err(how).to_string();
    let by_the_rules = message.contains("is damaged") && !message.contains("checksum") && !message.contains("digest");
    assert!(by_the_rules, "{how}: {message}");
}

/// Other endings that a row might have had.
fn wrong_endings(ending: &Ending) -> Vec<Ending> {
    match ending.clone() {
        Ending::Ends { q } => vec![Ending::Ends { q: q + 1 }, Ending::Periodic { start: q, offsets: vec![1] }],
        Ending::Periodic { start, offsets } => {
            let (last, mut raised) = (offsets[offsets.len() - 1], offsets.clone());
            raised[0] += 1;
            vec![
                Ending::Ends { q: start },
                Ending::Periodic { start, offsets: raised },
                // Right for some periods, and wrong only long after the last column that was solved.
                Ending::Periodic { start, offsets: [offsets.repeat(200), vec![last + 1]].concat() },
                Ending::Periodic {
                    start: start.max(1) - 1,
                    offsets: [&[last], &offsets[..offsets.len() - 1]].concat(),
                },
            ]
        }
    }
}

#[test]
fn any_one_wrong_first_value_or_ending_is_caught() {
    // Row 120 has the period 2.
    let job = THREE_ROWS.on("3x125");
    let parts = Parts::new(job);
    assert!(parts.with_row(0, |_| {}) == job.bytes(), "a forgery must differ by its edit alone");
    for Row { r, ending, .. } in &parts.rows {
        assert_caught(parts.with_row(*r as usize, |row| row.first += 1), &format!("the first value of row {r}"));
        for wrong in wrong_endings(ending).into_iter().filter(|wrong| wrong != ending) {
            let how = format!("row {r} with {wrong:?} for {ending:?}");
            assert_caught(parts.with_row(*r as usize, |row| row.ending = wrong), &how);
        }
    }
}

#[test]
fn a_wrong_row_or_checkpoint_among_many_blocks_is_caught() {
    let (parts, mut random) = (Parts::new(THREE_ROWS.on("3x1500")), Rng::with_seed(10));
    for r in [random.usize(..1500), 1500] {
        assert_caught(parts.with_row(r, |row| row.first -= 1), &format!("the first value of row {r}"));
        assert_caught(parts.with_row(r, |row| row.ending = wrong_endings(&row.ending).remove(0)), &format!("row {r}"));
    }
    assert!(!parts.index.checkpoints.is_empty());
    for checkpoint in &parts.index.checkpoints {
        let (piece, mut image) = (random.choice(&checkpoint.pieces).unwrap(), parts.image.clone());
        let payload = &mut image.blocks[piece.block].payload;
        let mut stored = states::decode(payload, piece.rows.clone(), checkpoint.column).unwrap();
        let packed: Vec<_> = stored.words.iter_mut().filter(|word| **word != RowStates::LISTED).collect();
        *random.choice(packed).unwrap() ^= 1 << random.u32(..64);
        *payload = states::encode(&stored, states::horizon(payload).unwrap()).unwrap();
        assert_caught(image.to_bytes(), &format!("the checkpoint at column {}", checkpoint.column));
    }
}

#[test]
fn a_wrong_horizon_is_caught() {
    let mut image = Image::parse(&THREE_ROWS.bytes());
    image.blocks.last_mut().unwrap().payload[0] += 1;
    assert_caught(image.to_bytes(), "the horizon");
}

#[test]
fn the_full_check_says_how_long_it_will_take() {
    let desk = Desk::new();
    desk.write(TABLE, THREE_ROWS.on("3x1500").bytes());
    let ran = desk.run(&format!("verify {TABLE} --full"));
    assert!(ran.code == Some(0) && ran.stderr.contains("which will take about"), "{ran:?}");
}
