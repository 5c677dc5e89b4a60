//! The files of depth and Grundy tables: their format, resuming them, and verifying them.

use std::{fs, path::PathBuf, sync::Arc};

use chomp_tablebase::{ErrorKind, Generator, Observer, Settings, Values, games::Solution};

use crate::common::{Desk, cpus, oracle};
use crate::image::{Image, word};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const KINDS: [Values; 2] = [Values::Depth, Values::Grundy];
const HEADER_BYTES: u64 = 96;

/// Every rank's value and the `values_digest`, read as docs/format-values.md says.
fn read_by_the_page(file: &[u8]) -> (Vec<u16>, u64) {
    let word = |at: usize| u64::from_le_bytes(file[at..at + 8].try_into().unwrap()) as usize;
    let (positions, blocks, index) = (word(32), word(64), word(72));
    let (mut all, mut digest) = (Vec::new(), 0u64);
    for block in 0..blocks {
        let (key, offset) = (word(index + 16 * block), word(index + 16 * block + 8));
        assert_eq!(key, block * 16_384);
        let planes = zstd::decode_all(&file[offset + 24..][..word(offset + 8)]).unwrap();
        let (low, high) = planes.split_at((positions - key).min(16_384));
        let pairs: Vec<[u8; 2]> = (0..low.len()).map(|i| [low[i], high.get(i).copied().unwrap_or(0)]).collect();
        digest = digest.wrapping_add(xxh3_64_with_seed(pairs.as_flattened(), key as u64));
        all.extend(pairs.into_iter().map(u16::from_le_bytes));
    }
    assert_eq!(word(56) as u64, digest);
    (all, digest)
}

fn generate(desk: &Desk, board: &str, kind: Values, options: &str) -> Vec<u8> {
    desk.text(&format!("generate {board} --values {kind} -o made.chomp --force {options}"));
    desk.read("made.chomp")
}

#[test]
fn a_reader_written_from_the_format_page_finds_the_values() {
    let (desk, solved) = (Desk::new(), oracle("3x5".parse().unwrap()).unwrap());
    let published = [(Values::Depth, 399, 0xd255_2e10_9d0a_7435), (Values::Grundy, 299, 0xa0d3_196b_9860_a7a0)];
    for (kind, last_of_2x200, published_digest) in published {
        let value = |&(_, solution): &(_, Solution)| {
            (if kind == Values::Depth { solution.plies } else { solution.grundy }) as u16
        };
        let expected: Vec<u16> = [0].into_iter().chain(solved.iter().map(value)).collect();
        assert_eq!(read_by_the_page(&generate(&desk, "5x3", kind, "")).0, expected);

        let (all, digest) = read_by_the_page(&generate(&desk, "2x200", kind, ""));
        assert_eq!((all.len(), all[all.len() - 1], digest), (20_301, last_of_2x200, published_digest));
        assert_eq!(desk.json("info made.chomp")[0]["values_digest"], format!("{digest:016x}"));
    }
}

#[test]
fn no_setting_changes_a_byte_and_the_table_is_compressed() {
    let desk = Desk::new();
    for kind in KINDS {
        let plain = generate(&desk, "11x12", kind, "--threads 1");
        assert!(plain.len() < 1_352_078, "{} bytes", plain.len());
        for cpu in cpus() {
            let options = format!("--threads 3 --cpu {cpu:?}").to_lowercase();
            assert!(generate(&desk, "11x12", kind, &options) == plain, "{kind} {options}");
        }
        let tight =
            desk.run(&format!("generate 11x12 --values {kind} -o tight.chomp --force --threads 1 --memory 2560KiB"));
        assert!(tight.stderr.contains("scratch file") && desk.read("tight.chomp") == plain, "{kind}: {tight:?}");
    }
}

/// Cancels a run once its work file holds a block.
struct StopAtCheckpoint(PathBuf);

impl Observer for StopAtCheckpoint {
    fn cancelled(&self) -> bool {
        fs::metadata(&self.0).is_ok_and(|file| file.len() > HEADER_BYTES)
    }
}

/// The boards cover tiles and strips, with codes of one byte and of two.
#[test]
fn an_interrupted_run_resumes_to_the_same_bytes() {
    let desk = Desk::new();
    let (output, work) = (desk.path("resumed.chomp"), desk.path("resumed.chomp.work"));
    for (board, kind) in ["11x11", "3x130"].into_iter().flat_map(|board| KINDS.map(|kind| (board, kind))) {
        let settings = Settings::new().threads(1).observer(Arc::new(StopAtCheckpoint(work.clone())));
        let stopped = Generator::new(board.parse().unwrap()).values(kind).settings(settings).write(&output);
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
        assert!(!output.exists());

        let (fresh, checkpoint) = (generate(&desk, board, kind, ""), fs::read(&work).unwrap());
        // A crash may also leave half a block.
        for kept in [checkpoint.len(), checkpoint.len() / 2] {
            fs::write(&work, &checkpoint[..kept]).unwrap();
            let info = &desk.json(&format!("generate {board} --values {kind} -o resumed.chomp --threads 2"))[0];
            assert_eq!(info["resumed"], true);
            assert!(desk.read("resumed.chomp") == fresh && !work.exists(), "{board} {kind} from {kept} bytes");
            fs::remove_file(&output).unwrap();
        }
    }
}

#[test]
fn sound_tables_verify_and_a_flipped_bit_does_not() {
    let desk = Desk::new();
    for kind in KINDS {
        for (board, positions) in [("2x200", 20_300), ("9x10", 92_377)] {
            generate(&desk, board, kind, "");
            assert_eq!(desk.json("verify made.chomp --full")[0]["checked_positions"], positions);
        }
        assert_eq!(desk.json("verify made.chomp")[0]["ok"], true);
        let mut bytes = desk.read("made.chomp");
        bytes[HEADER_BYTES as usize + 100] ^= 1;
        desk.write("made.chomp", bytes);
        desk.fails("verify made.chomp", 1, "checksum");
        desk.fails("probe 3,2 -t made.chomp", 1, "checksum");
    }
}

/// Writes `all` in place of the values of `made.chomp`, with checksums and counts that hold.
fn forge(desk: &Desk, kind: Values, all: &[u16], values_digest: u64) {
    let mix = |rank: u64| {
        let x = (rank ^ (rank >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    };
    let is_p = |value: u16| if kind == Values::Depth { value.is_multiple_of(2) } else { value == 0 };
    let p_ranks = (1..all.len() as u64).filter(|&rank| is_p(all[rank as usize]));
    let mut image = Image::parse(&desk.read("made.chomp"));
    let totals = [p_ranks.clone().count() as u64, p_ranks.map(mix).fold(0, u64::wrapping_add), values_digest];
    image.header[word::P_POSITIONS..].copy_from_slice(&totals);
    image.blocks[0].payload = zstd::bulk::compress(&Vec::from_iter(all.iter().map(|&value| value as u8)), 1).unwrap();
    desk.write("forged.chomp", image.to_bytes());
}

#[test]
fn a_wrong_value_under_good_checksums_is_found_by_the_rules() {
    const RANK_OF_5_5_3: usize = 53;
    let desk = Desk::new();
    for (kind, right, wrong) in [(Values::Depth, 10, 8), (Values::Depth, 10, 9), (Values::Grundy, 0, 1)] {
        let (mut all, digest) = read_by_the_page(&generate(&desk, "3x5", kind, ""));
        all[RANK_OF_5_5_3] = wrong;
        forge(&desk, kind, &all, digest);
        desk.fails("verify forged.chomp", 1, "values digest");
        forge(
            &desk,
            kind,
            &all,
            xxh3_64_with_seed(&Vec::from_iter(all.iter().flat_map(|value| value.to_le_bytes())), 0),
        );
        let fault = format!("gives 5,5,3 the {kind} value {wrong}, and its moves give {right}");
        desk.fails("verify forged.chomp --full", 1, &fault);
    }
    desk.fails("explain 5,5,3 -t forged.chomp", 1, "contradicts the rules");
}
