use std::ops::Range;

use fastrand::Rng;

use super::{
    cuts::{Cuts, Grain},
    *,
};
use crate::{
    file::{StoredRanks, testing::scattered_blocks},
    games::oracle,
    run::{Run, cluster::Member},
    shape::{Position, Ranker, Shape},
    sweep::outcomes::testing::{p_ranks, p_ranks_together, runs},
};

fn naive(board: Shape) -> Vec<u64> {
    let solutions = (1..).zip(oracle(board.rising()).unwrap());
    solutions.filter(|(_, (_, solution))| solution.is_p()).map(|(rank, _)| rank).collect()
}

fn usual(board: Shape, threads: usize) -> BoardPlan {
    BoardPlan::new(board, &[Member { threads, memory: 1 << 40 }]).unwrap()
}

/// With pieces and tiles whose sizes are drawn at random.
fn drawn(board: Shape, keeps_carries: bool, bits: Range<u32>, random: &mut Rng) -> BoardPlan {
    let [piece, two_row_piece, tile] = [(); 3].map(|()| 1 << random.u32(bits.clone()));
    let grain = Grain { piece, two_row_piece, tile };
    BoardPlan { cuts: Cuts::new(Ranker::new(board).unwrap(), grain), keeps_carries }
}

fn swept(plan: &BoardPlan, seed: u64, run: &Run) -> Vec<u64> {
    p_ranks(&plan.solver(run.cpu()), &[], seed, run)
}

fn check_every_way(board: Shape, expected: &[u64], sizes: &[Range<u32>], runs: &[Run]) {
    let mut random = Rng::with_seed(board.rows() << 32 | board.cols());
    for run in runs {
        assert!(swept(&usual(board, 1), 0, run) == expected, "{board}");
        for (keeps_carries, bits) in
            [false, true].into_iter().flat_map(|keeps| sizes.iter().map(move |bits| (keeps, bits)))
        {
            let plan = drawn(board, keeps_carries, bits.clone(), &mut random);
            assert!(swept(&plan, random.u64(..), run) == expected, "{board} {keeps_carries} {bits:?} {:?}", run.cpu());
        }
    }
}

#[test]
fn every_board_up_to_8x8_agrees_with_the_naive_solver_in_every_way() {
    let runs = runs();
    for (rows, cols) in (2..=8).flat_map(|rows| (rows..=8).map(move |cols| (rows, cols))) {
        let board = Shape::board(rows, cols).unwrap();
        check_every_way(board, &naive(board), &[0..9, 9..14], &runs);
    }
}

/// These are too wide for one leaf at each number of rows.
#[test]
fn thin_boards_agree_with_the_naive_solver_in_every_way() {
    let runs = runs();
    for board in ["2x150", "3x45", "4x22", "13x5"].map(|board| board.parse().unwrap()) {
        check_every_way(board, &naive(board), &[0..11, 11..16], &runs);
    }
}

#[test]
fn larger_boards_do_not_depend_on_the_way_or_on_what_is_stored() {
    let runs = runs();
    let mut random = Rng::with_seed(7);
    for board in ["2x9000", "3x300", "4x130", "5x70", "7x25", "12x13"].map(|board| board.parse::<Shape>().unwrap()) {
        let expected = swept(&usual(board, 1), 0, &runs[0]);
        for keeps_carries in [false, true].into_iter().filter(|&keeps| keeps || board.rows() > 2) {
            for bits in [13..17, 17..22] {
                let plan = drawn(board, keeps_carries, bits, &mut random);
                let run = random.choice(&runs).unwrap();
                let blocks = scattered_blocks(&expected, plan.positions(), &mut random);
                let stored = StoredRanks::new(&blocks, plan.positions()).unwrap();
                assert!(swept(&plan, random.u64(..), run) == expected, "{board} {keeps_carries}");
                assert!(p_ranks(&plan.solver(run.cpu()), &[&stored], 1, run) == expected, "{board} {keeps_carries}");
            }
        }
    }
}

/// Blocks of two rows have a loop for each range of widths, and this board reaches the start of the last.
#[test]
fn wide_blocks_of_two_rows_agree_with_the_naive_solver() {
    let board = Shape::board(3, 134).unwrap();
    check_every_way(board, &naive(board), &[], &runs());
}

/// A mask has a bit for each of a row's first 63 words, and longer rows are searched word by word. Pieces of one row
/// use none of those loops.
#[test]
fn wide_blocks_of_two_rows_agree_with_single_rows() {
    let runs = runs();
    for (cols, runs) in [(1100, &runs[..]), (4200, &runs[..1])] {
        let board = Shape::board(3, cols).unwrap();
        let single_rows = Grain { piece: 0, two_row_piece: 0, tile: 1 << 22 };
        let plan = BoardPlan { cuts: Cuts::new(Ranker::new(board).unwrap(), single_rows), keeps_carries: true };
        let expected = swept(&plan, 0, &runs[0]);
        for run in runs {
            assert!(swept(&usual(board, 1), 0, run) == expected, "{board} {:?}", run.cpu());
        }
    }
}

#[test]
fn every_move_out_of_a_tile_leads_to_a_lower_layer() {
    let mut random = Rng::with_seed(5);
    for board in ["2x90", "3x40", "4x17", "7x8"].map(|board| board.parse().unwrap()) {
        let BoardPlan { cuts, .. } = drawn(board, false, 8..12, &mut random);
        let tiling = cuts.tiling();
        assert_eq!((tiling.len(), tiling.piece_count()), (cuts.count().tile, cuts.count().piece));
        let tiles = Vec::from_iter((0..tiling.len()).flat_map(|tile| tiling.ranks(tile).map(move |_| tile)));
        let mut diagram = vec![0; cuts.ranker.rows()];
        for (rank, &tile) in tiles.iter().enumerate().skip(1) {
            cuts.ranker.unrank(rank as u64, &mut diagram);
            let position = Position::new(diagram.clone()).unwrap();
            for child in position.moves().map(|bite| position.after(bite).unwrap()) {
                let reached = tiles[cuts.ranker.rank(child.rows()) as usize];
                assert!(reached == tile || tiling.layer(reached) < tiling.layer(tile), "{position} {child}");
            }
        }
    }
}

#[test]
fn a_large_board_gets_many_workers_and_a_small_one_few() {
    let workers = |board: &str| {
        let members = [Member { threads: 128, memory: 1 << 40 }];
        BoardPlan::new(board.parse().unwrap(), &members).unwrap().footprint().shares(&members, 0).workers
    };
    assert_eq!(["4x3000", "12x44", "20x20"].map(workers), [128; 3]);
    assert!(workers("9x14") < 3 && workers("3x5000") == 1);
}

#[test]
fn several_processes_find_what_one_does_whatever_is_stored() {
    let run = &runs()[0];
    let mut random = Rng::with_seed(11);
    for board in ["3x3", "3x45", "4x22", "13x5", "7x8", "5x40", "10x11"].map(|board| board.parse::<Shape>().unwrap()) {
        let expected = swept(&usual(board, 1), 0, run);
        for processes in [2, 3, 7] {
            let plan = drawn(board, false, 13..16, &mut random);
            let blocks = scattered_blocks(&expected, plan.positions(), &mut random);
            let stored = StoredRanks::new(&blocks, plan.positions()).unwrap();
            for stored in [&[][..], &[&stored]] {
                let found = p_ranks_together(processes, |cpu| plan.solver(cpu), stored, random.u64(..1 << 32));
                assert!(found == expected, "{board} by {processes}");
            }
        }
    }
}
