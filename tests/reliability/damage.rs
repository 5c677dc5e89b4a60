//! A damaged table gives an error that names the file and the remedy, or else the right answer.

use chomp_tablebase::{Check, Engine, Error, ErrorKind, Position, Result, Table, verify};
use fastrand::Rng;

use crate::{
    common::Desk,
    forgery::ranks_of,
    image::{FRAME_BYTES, Image, set_word, word, word_at},
    jobs::{DENSE, Job, LONG, TABLE, TINY, open},
};

const ABSURD: [u64; 5] = [1 << 31, 1 << 32, 1_000_000_000_000_000_000, 1 << 63, u64::MAX];

/// A sound table, with its answers to some questions.
struct Original {
    job: Job,
    positions: Vec<Position>,
    answers: Vec<String>,
}

impl Original {
    fn new(job: Job) -> Self {
        let (table, mut random) = (open(job.bytes()).unwrap(), Rng::with_seed(6));
        let position = |_| {
            if job.engine == Engine::Cells {
                let ranks = ranks_of(job);
                return ranks.position(random.u64(1..ranks.count())).unwrap();
            }
            let mut rows: Vec<u64> = (0..table.shape().rows()).map(|_| random.u64(1..=table.shape().cols())).collect();
            rows.sort_unstable_by(|a, b| b.cmp(a));
            Position::new(rows).unwrap()
        };
        let positions: Vec<_> = (0..8).map(position).collect();
        let answers = ask(&table, &positions).into_iter().map(Result::unwrap).collect();
        Self { job, positions, answers }
    }

    /// `bytes` must fail `verify`, and give no wrong answer before that.
    #[track_caller]
    fn judge(&self, bytes: Vec<u8>, how: &str) {
        let context = format!("{:?}, {how}", self.job);
        let table = match open(bytes) {
            Ok(table) => table,
            Err(error) => return assert_helpful(&error, &context),
        };
        for (found, right) in ask(&table, &self.positions).iter().zip(&self.answers) {
            match found {
                Ok(answer) => assert_eq!(answer, right, "{context}"),
                Err(error) => assert_helpful(error, &context),
            }
        }
        assert_helpful(&verify(&table, Check::Sample).expect_err(&context), &context);
    }
}

fn ask(table: &Table, positions: &[Position]) -> Vec<Result<String>> {
    fn text(answer: Result<impl std::fmt::Debug>) -> Result<String> {
        answer.map(|answer| format!("{answer:?}"))
    }
    let openings = text(table.openings().and_then(Iterator::collect::<Result<Vec<_>>>));
    let mut answers = vec![text(table.info().map(|info| info.openings)), openings];
    answers.extend(positions.iter().flat_map(|it| [text(table.evaluate(it)), text(table.winning_moves(it))]));
    answers.extend(table.evaluate_all(positions).into_iter().map(text));
    answers
}

#[track_caller]
fn assert_helpful(error: &Error, context: &str) {
    let message = error.to_string();
    // The binary words a remedy for each cause.
    let has_remedy = error.known_cause().is_some() || message.contains("generate");
    let is_helpful = error.kind() == ErrorKind::Damaged && message.contains(TABLE) && has_remedy;
    assert!(is_helpful, "{context}: {error:?}");
}

fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

#[test]
fn every_flipped_bit_and_every_wrong_length_is_noticed() {
    for &job in TINY {
        let (original, bytes) = (Original::new(job), job.bytes());
        (0..8 * bytes.len()).for_each(|bit| original.judge(flipped(&bytes, bit), &format!("bit {bit}")));
        (0..bytes.len()).for_each(|length| original.judge(bytes[..length].to_vec(), &format!("cut to {length}")));
        [1, 16].into_iter().for_each(|more| original.judge([&bytes[..], &vec![0; more]].concat(), "padded"));
    }
}

#[test]
fn damage_to_one_of_many_blocks_is_noticed() {
    let mut random = Rng::with_seed(7);
    for &job in LONG {
        let (original, bytes) = (Original::new(job), job.bytes());
        let starts = Image::parse(&bytes).offsets();
        // The last byte of a block, where a dense one has its padding, and then anywhere.
        let last_bit = 8 * starts[starts.len() - 1] - 1;
        for bit in [last_bit, random.usize(..last_bit), random.usize(..last_bit)] {
            original.judge(flipped(&bytes, bit), &format!("bit {bit}"));
        }
    }
}

#[test]
fn a_sound_block_in_the_wrong_place_is_noticed() {
    let job = DENSE.on("8x18");
    let (mut bytes, starts) = (job.bytes(), Image::parse(&job.bytes()).offsets());
    // The payload moves with its length and its checksum, and the key stays.
    bytes.copy_within(starts[0] + 8..starts[1], starts[1] + 8);
    Original::new(job).judge(bytes, "block 0 over block 1");
}

#[test]
fn absurd_sizes_under_a_matching_checksum_are_refused() {
    for &job in TINY {
        let original = Original::new(job);
        for place in [word::ROWS, word::COLS, word::POSITIONS, word::P_POSITIONS, word::BLOCKS, word::INDEX_OFFSET] {
            for value in ABSURD.into_iter().chain([0]) {
                let mut bytes = job.bytes();
                if word_at(&bytes, 8 * place) != value {
                    set_word(&mut bytes, place, value);
                    original.judge(bytes, &format!("word {place} set to {value}"));
                }
            }
        }
    }
}

#[test]
fn absurd_blocks_under_matching_checksums_are_refused() {
    let bomb = zstd::bulk::compress(&vec![1; 1 << 26], 1).unwrap();
    let prefixed_bomb = [&(bomb.len() as u16).to_le_bytes(), &bomb[..]].concat();
    for &job in TINY {
        let (original, sound) = (Original::new(job), Image::parse(&job.bytes()));
        let judge = |how: &str, edit: &dyn Fn(&mut Image)| {
            let mut image = sound.clone();
            edit(&mut image);
            original.judge(image.to_bytes(), how);
        };
        judge("no blocks", &|image| image.blocks.clear());
        judge("a block twice", &|image| image.blocks.push(image.blocks[0].clone()));
        for payload in [&[][..], &[0xff; FRAME_BYTES], &bomb, &prefixed_bomb] {
            judge("a false payload", &|image| image.blocks[0].payload = payload.to_vec());
        }
        ABSURD.into_iter().for_each(|key| judge("an absurd key", &|image| image.blocks[0].key = key));
    }
}

#[test]
fn every_command_refuses_a_damaged_or_newer_table() {
    let desk = Desk::new();
    for &job in TINY {
        let (bytes, mut newer) = (job.bytes(), job.bytes());
        set_word(&mut newer, word::KIND, word_at(&bytes, 8 * word::KIND) & !0xff | 5);
        let cases = [
            (newer, "has format version 5, newer than the 4 that this release reads; upgrade"),
            (bytes[..bytes.len() - 1].to_vec(), "is damaged: it is truncated"),
            (flipped(&bytes, 8 * (Image::parse(&bytes).offsets()[0] + FRAME_BYTES)), "is damaged: block 0"),
        ];
        for (damaged, cause) in cases {
            desk.write(TABLE, damaged);
            // Outcomes by cells have a block for each layer, and their `info` reads none.
            let in_a_layer = job.engine == Engine::Cells && cause.contains("block");
            let readers = if in_a_layer { &["probe 1 -t"][..] } else { &["probe 5,5,3 -t", "info"] };
            for command in readers.iter().chain(&["openings", "verify"]) {
                desk.fails(&format!("{command} {TABLE}"), 1, &format!("{TABLE} {cause}"));
            }
        }
    }
}
