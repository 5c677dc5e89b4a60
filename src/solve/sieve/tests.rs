use std::{env, ops::Range};

use fastrand::Rng;

use super::*;
use crate::{
    games::oracle,
    position::Board,
    run::{CpuPath, Result, Run, Settings, cluster::Member},
    solve::{
        ranked::{
            SolvedPrefix,
            shared::{Role, testing::swept_by},
        },
        sink::Collected,
        tiling::Tiling,
    },
};

const AMPLE: u64 = 1 << 30;

struct Prefix<'a>(&'a [u64], u64);

impl SolvedPrefix for Prefix<'_> {
    fn end(&self) -> u64 {
        self.1
    }

    fn p_ranks(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()> {
        assert!(span.end <= self.1);
        let [first, end] = [span.start, span.end].map(|bound| self.0.partition_point(|&rank| rank < bound));
        ranks.extend(&self.0[first..end]);
        Ok(())
    }
}

fn alone(board: Board, threads: usize, memory: u64) -> SievePlan {
    SievePlan::new(board, &[Member { threads, memory }], 0).unwrap()
}

fn swept(plan: &SievePlan, solved: Option<&dyn SolvedPrefix>, run: &Run) -> Vec<u64> {
    let sink = Collected::default();
    sweep(plan, Role::Alone(solved), &sink, &env::temp_dir(), run).unwrap();
    sink.0.into_inner().unwrap()
}

fn naive(board: Board) -> Vec<u64> {
    (1..)
        .zip(oracle(board.wide()).unwrap())
        .filter(|(_, (_, solution))| solution.is_p())
        .map(|(rank, _)| rank)
        .collect()
}

/// Every CPU path, each on one thread and on several.
fn runs() -> Vec<Run> {
    let on = |path: CpuPath| [1, 3].map(|threads| Run::new(&Settings::new().cpu(path.cpu()).threads(threads)).unwrap());
    CpuPath::available().into_iter().flat_map(on).collect()
}

/// A plan for each number of rebuilt rows, with tiles and a window of random sizes.
fn plans(board: Board, run: &Run, tile_bits: Range<u32>, random: &mut Rng) -> Vec<SievePlan> {
    let plan = |rebuilt_rows| {
        let mut plan = alone(board, 1, AMPLE);
        plan.tile_work = 1 << random.u32(tile_bits.clone());
        plan.shares = plan.share(rebuilt_rows, run.threads(), AMPLE);
        let Shares { window, group_tiles, carry_bytes, .. } = &mut plan.shares;
        (*window, *group_tiles, *carry_bytes) = (1 << random.u32(..9), random.usize(1..20), u64::MAX);
        plan
    };
    (0..(board.wide().rows() as usize).max(2) - 1).map(plan).collect()
}

fn check_every_way(board: Board, runs: &[Run]) {
    let (expected, mut random) = (naive(board), Rng::with_seed(board.rows() << 32 | board.cols()));
    for run in runs {
        assert_eq!(swept(&alone(board, run.threads(), AMPLE), None, run), expected, "{board}");
        for plan in [0..8, 8..22].into_iter().flat_map(|tile_bits| plans(board, run, tile_bits, &mut random)) {
            let way = (plan.shares.rebuilt_rows, plan.tile_work, run.cpu());
            assert!(swept(&plan, None, run) == expected, "{board} {way:?}");
        }
    }
}

#[test]
fn every_board_up_to_8x8_agrees_with_the_naive_solver_in_every_way() {
    let runs = runs();
    for (rows, cols) in (1..=8).flat_map(|rows| (rows..=8).map(move |cols| (rows, cols))) {
        check_every_way(Board::new(rows, cols).unwrap(), &runs);
    }
}

/// These are too wide for one leaf at each number of rows.
#[test]
fn thin_boards_agree_with_the_naive_solver_in_every_way() {
    let runs = runs();
    for board in ["2x150", "3x45", "4x22", "13x5"] {
        check_every_way(board.parse().unwrap(), &runs);
    }
}

#[test]
fn larger_boards_do_not_depend_on_the_way_or_on_where_a_sweep_starts() {
    let (runs, mut random) = (runs(), Rng::with_seed(7));
    for board in ["2x9000", "3x1100", "4x130", "5x70", "7x25", "12x13"].map(|board| board.parse::<Board>().unwrap()) {
        let expected = swept(&alone(board, 1, AMPLE), None, &runs[0]);
        let several = &runs[1];
        for plan in
            [9..14, 14..22].into_iter().flat_map(|bits| plans(board, several, bits, &mut random)).collect::<Vec<_>>()
        {
            if 2 * plan.shares.rebuilt_rows < board.rows() as usize - 1 {
                let (run, end) = (random.choice(&runs).unwrap(), random.u64(..plan.ranker.positions()));
                let way = (plan.shares.rebuilt_rows, plan.tile_work, run.cpu());
                assert!(swept(&plan, None, run) == expected, "{board} {way:?}");
                assert!(swept(&plan, Some(&Prefix(&expected, end)), run) == expected, "{board} from {end} {way:?}");
            }
        }
    }
}

/// A mask has a bit for each of a row's first 63 words, and longer rows are searched word by word.
#[test]
fn blocks_of_two_rows_past_64_words_agree_with_single_rows() {
    let (run, board) = (&runs()[0], Board::new(3, 4200).unwrap());
    let tiled = |bits: u32| swept(&plans(board, run, bits..bits + 1, &mut Rng::with_seed(1))[0], None, run);
    assert!(tiled(22) == tiled(14));
}

/// In large tiles, the pieces of 3×n are blocks of two rows, which have a loop for each range of
/// widths. The naive solver reaches the start of the last range. Pieces of one row use none of those loops.
#[test]
fn wide_blocks_of_two_rows_agree_with_the_naive_solver_and_with_single_rows() {
    let (runs, narrow, wide) = (runs(), Board::new(3, 134).unwrap(), Board::new(3, 1100).unwrap());
    let tiled = |board, tile_bits: u32, run: &Run| {
        swept(&plans(board, run, tile_bits..tile_bits + 1, &mut Rng::with_seed(1))[0], None, run)
    };
    for (board, expected) in [(narrow, naive(narrow)), (wide, tiled(wide, 5, &runs[0]))] {
        for run in &runs {
            assert!(tiled(board, 22, run) == expected, "{board} {:?}", run.cpu());
        }
    }
}

#[test]
fn one_tiling_serves_any_number_of_threads_and_a_small_board_gets_few() {
    for board in ["4x1000", "10x42", "20x20"].map(|board| board.parse().unwrap()) {
        let [one, many] = [1, 128].map(|threads| alone(board, threads, 64 * AMPLE));
        assert_eq!(
            (one.shares.rebuilt_rows, one.tile_work, many.shares.workers),
            (many.shares.rebuilt_rows, many.tile_work, 128)
        );
    }
    assert!(alone("9x14".parse().unwrap(), 256, AMPLE).shares.workers < 10);
}

#[test]
fn more_processes_fit_what_few_do_and_the_largest_boards_need_many() {
    let plan = |board: &str, processes, memory| {
        SievePlan::new(board.parse().unwrap(), &vec![Member { threads: 64, memory }; processes], 0).unwrap()
    };
    for plan in [4, 16, 64].map(|processes| plan("26x26", processes, 100 * AMPLE)) {
        assert!(plan.shares.memory_bytes <= 100 * AMPLE && plan.check_limits().is_ok(), "{}", plan.processes);
    }
    assert_eq!([8, 16].map(|processes| plan("28x28", processes, 900 * AMPLE).check_limits().is_ok()), [false, true]);
}

/// A window that shrank to nothing would leave one worker, and change no result.
#[test]
fn the_rings_keep_to_the_plan_and_still_leave_every_worker_some_tiles() {
    for board in ["4x1000", "6x100", "10x42", "18x18"].map(|board| board.parse().unwrap()) {
        for threads in [2, 16, 128] {
            let plan = alone(board, threads, 64 * AMPLE);
            let rings = ring::Rings::within(&plan, &Tiling::new(&plan.ranker, &plan.cuts()), Some);
            assert!(rings.window >= 4 * threads, "{board} on {threads}: {}", rings.window);
        }
    }
}

/// Random tiles, keys and skew, which all the processes have alike; and for each its own CPU path, threads and window.
fn swept_together(board: Board, processes: usize, solved: Option<&dyn SolvedPrefix>, seed: u64) -> Vec<u64> {
    let runs = runs();
    let process = |me: usize, role: Role<'_>, sink: &Collected<u64>| {
        let (mut alike, mut own) = (Rng::with_seed(seed), Rng::with_seed(seed + 1 + me as u64));
        let (run, members) = (own.choice(&runs).unwrap(), vec![Member { threads: 1, memory: AMPLE }; processes]);
        let mut plan = SievePlan { processes, ..SievePlan::new(board, &members, me)? };
        let (rebuilt_rows, positions) = (alike.usize(1..(plan.ranker.rows() - 1).min(5)), plan.ranker.positions());
        plan.tile_work = (positions >> alike.u32(2..12)).max(1);
        plan.shares = plan.share(rebuilt_rows, run.threads(), AMPLE);
        let Shares { window, carry_bytes, keys, .. } = &mut plan.shares;
        (*window, *carry_bytes, keys.rows) = (1 << own.u32(..9), u64::MAX, alike.usize(1..=rebuilt_rows));
        keys.terms.skew = alike.choice([0, positions / 50, positions / 10, positions]).unwrap();
        // This sets the length of a leg.
        keys.terms.sparseness = positions as f64 / 10f64.powi(alike.i32(5..9));
        keys.terms.borrowed_bytes = own.choice([0, 20_000, u64::MAX]).unwrap();
        sweep(&plan, role, sink, &env::temp_dir(), run)
    };
    swept_by(processes, solved, process)
}

#[test]
fn several_processes_find_what_one_does_wherever_they_start() {
    let (run, mut random) = (&runs()[0], Rng::with_seed(11));
    for board in ["3x3", "3x45", "4x22", "13x5", "7x8", "5x40", "10x11"].map(|board| board.parse::<Board>().unwrap()) {
        let plan = alone(board, 1, AMPLE);
        let expected = if plan.ranker.positions() < 50_000 { naive(board) } else { swept(&plan, None, run) };
        for processes in [2, 3, 7] {
            let (seed, end) = (random.u64(..1 << 32), random.u64(..=plan.ranker.positions()));
            assert!(swept_together(board, processes, None, seed) == expected, "{board} {processes} {seed}");
            let resumed = swept_together(board, processes, Some(&Prefix(&expected, end)), seed + 99);
            assert!(resumed == expected, "{board} {processes} {seed} from {end}");
        }
    }
}
