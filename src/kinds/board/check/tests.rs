use fastrand::Rng;

use super::*;
use crate::{
    file::{Engine, Layout, Spec, TableWriter, Totals, Values, compressed},
    games::oracle,
    kinds::{
        board::BoardKind,
        common::{Job, Kind},
    },
    run::{CpuPath, Settings},
    shape::Shape,
};

fn board(rows: u64, cols: u64) -> Shape {
    Shape::board(rows, cols).unwrap()
}

fn spec(shape: Shape) -> Spec {
    Spec { shape, engine: Engine::Sieve, values: Values::Outcome, layout: Layout::Compressed, max_value: None }
}

/// A table of these P ranks, with checksums, count and digest to match.
fn table_of(board: Shape, p_ranks: &[u64]) -> RankedTable {
    let mut writer = TableWriter::temporary(spec(board)).unwrap();
    let mut blocks = Vec::new();
    compressed::pack(0..u64::MAX, p_ranks, &mut blocks).unwrap();
    writer.append_all(blocks.iter().map(|block| (block.key, &block.payload))).unwrap();
    let Tally { count, digest } = Tally::of(p_ranks);
    let positions = Ranker::new(board).unwrap().positions();
    RankedTable::new(writer.finish(Totals { positions, p_positions: count, digest, extra_digest: 0 }).unwrap()).unwrap()
}

fn sieved(board: Shape) -> Vec<u64> {
    let run = Run::new(&Settings::new()).unwrap();
    let finished = BoardKind::generate(&Job::temporary(spec(board), &run)).unwrap();
    let table = BoardKind::open(finished.container, &run).unwrap();
    let mut ranks = Vec::new();
    let of_block = |block| table.p_ranks(block, &mut ranks).map(|()| ranks.clone()).unwrap();
    (0..table.container().blocks()).flat_map(of_block).collect()
}

fn flipped(p_ranks: &[u64], rank: u64) -> Vec<u64> {
    let mut ranks = p_ranks.to_vec();
    match ranks.binary_search(&rank) {
        Ok(index) => drop(ranks.remove(index)),
        Err(index) => ranks.insert(index, rank),
    }
    ranks
}

/// Checks with pieces, sections, memory, threads and a CPU path that are drawn at random.
fn first_wrong(table: &RankedTable, random: &mut Rng) -> Option<u64> {
    let ranker = table.ranker();
    let workers = random.usize(1..5);
    let cpu = random.choice(CpuPath::available()).unwrap().cpu();
    let run = Run::new(&Settings::new().threads(workers).cpu(cpu)).unwrap();
    let check = loop {
        let piece_ranks = 1 << random.u32(6..20);
        let section_ranks = ranker.positions() >> random.u32(..7);
        let limits = Limits {
            piece_ranks,
            section_ranks,
            section_bytes: 1 << random.u32(16..26),
            sections: 200,
            keeps_blocks: random.u8(..4) > 0,
        };
        if let Some(sections) = if ranker.rows() > 2 { limits.cut(ranker) } else { Some(Vec::new()) } {
            break FullCheck { limits, sections, workers };
        }
    };
    check.first_wrong(table, &run).unwrap()
}

#[test]
fn the_naive_solver_passes_and_every_single_change_to_it_is_found() {
    let mut random = Rng::with_seed(11);
    for board in [board(1, 9), board(2, 12), board(3, 13), board(5, 6)] {
        let solved = oracle(board).unwrap();
        let p_ranks: Vec<u64> = (1..).zip(&solved).filter(|(_, found)| found.1.grundy == 0).map(|p| p.0).collect();
        assert_eq!(first_wrong(&table_of(board, &p_ranks), &mut random), None, "{board}");
        // A compressed table without rank 1 does not even open.
        for rank in 2..=solved.len() as u64 {
            assert_eq!(first_wrong(&table_of(board, &flipped(&p_ranks, rank)), &mut random), Some(rank), "{board}");
        }
    }
}

#[test]
fn one_wrong_position_is_found_in_any_shape_however_it_is_cut() {
    let mut random = Rng::with_seed(12);
    let shapes = [(2, 9000), (3, 70), (3, 560), (4, 90), (5, 45), (6, 30), (7, 20), (8, 15), (10, 12), (12, 12)];
    for board in shapes.map(|(rows, cols)| board(rows, cols)) {
        let p_ranks = sieved(board);
        let positions = Ranker::new(board).unwrap().positions();
        let sound = table_of(board, &p_ranks);
        for _ in 0..6 {
            assert_eq!(first_wrong(&sound, &mut random), None, "{board}");
            let p = p_ranks[random.usize(1..p_ranks.len())];
            let near = (p + random.u64(..8)).saturating_sub(4).clamp(2, positions - 1);
            for rank in [p, near, random.u64(2..positions), positions - random.u64(1..4)] {
                let table = table_of(board, &flipped(&p_ranks, rank));
                assert_eq!(first_wrong(&table, &mut random), Some(rank), "{board}");
            }
        }
    }
}

#[test]
fn a_byte_for_every_thousand_positions_is_enough() {
    for board in [board(3, 2000), board(4, 400), board(4, 1000), board(6, 100), board(16, 16), board(18, 18)] {
        let ranker = Ranker::new(board).unwrap();
        assert!(FullCheck::within(&ranker, 2, LEAST_BUDGET.max(ranker.positions() / 1024)).is_some(), "{board}");
    }
}

#[test]
fn sections_cover_the_ranks_and_keep_to_the_budget() {
    for board in [board(22, 22), board(10, 64), board(6, 280), board(4, 4000), board(3, 3)] {
        let ranker = Ranker::new(board).unwrap();
        for (threads, budget) in [(1, 1 << 40), (2, 8 << 30), (128, 64 << 30), (7, 300 << 20)] {
            let check = FullCheck::within(&ranker, threads, budget).unwrap();
            let end = check.sections.iter().fold(0, |next, section| {
                assert_eq!(ranker.rank(&section.top) + section.places(&ranker).start, next, "{board}");
                next + section.places(&ranker).end - section.places(&ranker).start
            });
            assert_eq!(end, ranker.positions());
            assert!(check.workers <= threads && check.bytes(&ranker) <= budget, "{board}");
        }
    }
}
