use std::{env, ops::Range, sync::Mutex};

use super::*;
use crate::{
    games::oracle,
    position::Board,
    run::{CpuPath, Result, Run, Settings},
};

const AMPLE: u64 = 1 << 30;

#[derive(Default)]
struct Collected(Mutex<Vec<u64>>);

impl Sink for Collected {
    type Part = Vec<u64>;

    fn prepare(&self, _number: usize, ranks: &[u64]) -> Result<Vec<u64>> {
        Ok(ranks.to_vec())
    }

    fn commit(&self, ranks: Vec<u64>) -> Result<()> {
        self.0.lock().unwrap().extend(ranks);
        Ok(())
    }
}

struct Prefix<'a>(&'a [u64], u64);

impl Known for Prefix<'_> {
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

fn swept(plan: &Plan, known: Option<&dyn Known>, run: &Run) -> Vec<u64> {
    let sink = Collected::default();
    sweep(plan, known, &sink, &env::temp_dir(), run).unwrap();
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

fn tilings(board: Board, threads: usize) -> impl Iterator<Item = Plan> {
    let both = |top_rows| [Carries::Keep, Carries::Rebuild].map(|carries| (top_rows, carries));
    let ways = (1..board.wide().rows() as usize).flat_map(both);
    ways.filter_map(move |(top_rows, carries)| Plan::with_tiling(board, top_rows, carries, threads, AMPLE).ok())
}

fn check_every_way(board: Board, runs: &[Run]) {
    let expected = naive(board);
    for run in runs {
        assert_eq!(swept(&Plan::new(board, run.threads(), AMPLE).unwrap(), None, run), expected, "{board}");
        for mut plan in tilings(board, run.threads()) {
            plan.task_positions = if run.threads() == 1 { plan.task_positions } else { 20 };
            assert!(swept(&plan, None, run) == expected, "{board} {plan:?} {:?}", run.cpu());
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
    let (runs, mut random) = (runs(), fastrand::Rng::with_seed(7));
    for board in ["3x1100", "4x130", "5x70", "7x25", "12x13"].map(|board| board.parse::<Board>().unwrap()) {
        let expected = swept(&Plan::new(board, 1, AMPLE).unwrap(), None, &runs[0]);
        for mut plan in tilings(board, 3).take(8).filter(|plan| plan.top_rows <= board.rows() as usize / 2) {
            let (run, end) = (random.choice(&runs).unwrap(), random.u64(..plan.ranker().positions()));
            plan.task_positions = 1 << random.u32(12..20);
            assert!(swept(&plan, None, run) == expected, "{board} {plan:?}");
            assert!(swept(&plan, Some(&Prefix(&expected, end)), run) == expected, "{board} from {end} {plan:?}");
        }
    }
}

/// Under one top row the tiles of 3×n are blocks of two rows, which have a loop for each range of widths.
/// The naive solver reaches the start of the third range. Tiles of one row use none of those loops.
#[test]
fn wide_blocks_of_two_rows_agree_with_the_naive_solver_and_with_single_rows() {
    let (runs, narrow, wide) = (runs(), Board::new(3, 126).unwrap(), Board::new(3, 1100).unwrap());
    let tiled = |board, top_rows, run: &Run| {
        swept(&Plan::with_tiling(board, top_rows, Carries::Keep, run.threads(), AMPLE).unwrap(), None, run)
    };
    for (board, expected) in [(narrow, naive(narrow)), (wide, tiled(wide, 2, &runs[0]))] {
        for run in &runs {
            assert!(tiled(board, 1, run) == expected, "{board} {:?}", run.cpu());
        }
    }
}

/// One top row takes up to 1.7 times as long on these.
#[test]
fn thin_boards_keep_the_carries_of_two_rows_even_on_one_thread() {
    for board in ["4x1000", "5x200", "6x100"] {
        let plan = Plan::new(board.parse().unwrap(), 1, AMPLE).unwrap();
        assert_eq!((plan.top_rows, plan.carries), (2, Carries::Keep), "{board}");
    }
}
