use super::*;
use crate::{
    games::{Chomp, oracle},
    position::{Board, Position},
    run::{CpuPath, ErrorKind, Run, Settings, mapping::map_memory},
    solve::naive::{Retrograde, Solution},
    solve::sink::Collected,
};

const KINDS: [ValueKind; 2] = [ValueKind::Depth, ValueKind::Grundy];

fn value(kind: ValueKind, solution: Solution) -> u64 {
    if kind == ValueKind::Depth { solution.plies } else { solution.grundy }
}

/// Every rank's value, of which the first are `known`.
fn sweep(plan: &ValuePlan, run: &Run, known: &[u16]) -> Vec<u16> {
    let (mut codes, sink) = (map_memory(plan.array_bytes()).unwrap(), Collected(known.to_vec().into()));
    plan.restore(&mut codes, 0, known);
    plan.solve(&mut codes, known.len(), &sink, run).unwrap();
    sink.0.into_inner().unwrap()
}

/// Checks every CPU path and each of `cuts`, from the start and from a random rank. A cut is whether
/// the board has strips, and the size of a tile.
fn check_plans(board: Board, kind: ValueKind, expected: &[u16], cuts: &[(bool, usize)]) {
    let mut random = fastrand::Rng::with_seed(board.rows() << 32 | board.cols());
    for path in CpuPath::available() {
        let run = Run::new(&Settings::new().cpu(path.cpu()).threads(random.usize(1..=3))).unwrap();
        let mut plan = ValuePlan::new(board, kind, &run, u64::MAX).unwrap();
        for &cut in cuts {
            ((plan.has_strips, plan.tile_size), plan.workers) = (cut, run.threads());
            assert!(sweep(&plan, &run, &[]) == expected, "{board} {kind:?} {path:?} {cut:?}");
            let known = &expected[..random.usize(..=expected.len())];
            assert!(sweep(&plan, &run, known) == expected, "{board} {kind:?} {path:?} {cut:?} from {}", known.len());
        }
    }
}

#[test]
fn every_board_to_8x8_agrees_with_the_oracle() {
    for (rows, cols) in (1..=8).flat_map(|cols| (1..=cols).map(move |rows| (rows, cols))) {
        let board = Board::new(rows, cols).unwrap();
        let solved = oracle(board).unwrap();
        for kind in KINDS {
            let expected: Vec<u16> =
                [0].into_iter().chain(solved.iter().map(|entry| value(kind, entry.1) as u16)).collect();
            check_plans(
                board,
                kind,
                &expected,
                &[(true, 1), (true, 300), (false, 1), (false, 40), (false, 500), (false, 1 << 16)],
            );
        }
    }
}

/// The oracle is too slow here, and the solver of diagrams beneath is itself checked against it.
#[test]
fn boards_at_each_width_of_code_agree_with_plain_look_ups() {
    let run = Run::new(&Settings::new()).unwrap();
    for board in ["1x255", "1x256", "1x511", "1x512", "1x1500", "2x127", "2x128", "2x300", "3x86", "4x30", "10x11"] {
        let board: Board = board.parse().unwrap();
        for kind in KINDS {
            let beneath = Outline::new(&Position::full(board).unwrap()).unwrap().solve(kind, &run).unwrap();
            let expected: Vec<u16> = beneath.values.iter().map(|&value| value as u16).collect();
            check_plans(board, kind, &expected, &[(true, 9000), (false, 1500)]);
        }
    }
}

#[test]
fn the_diagrams_beneath_a_position_agree_with_the_oracle() {
    let (run, mut random) = (Run::new(&Settings::new()).unwrap(), fastrand::Rng::with_seed(5));
    for _ in 0..20 {
        let mut rows: Vec<u64> = (0..random.usize(1..9)).map(|row| random.u64(1..=14 / (row as u64 + 1))).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        let position = Position::new(rows).unwrap();
        let mut naive = Retrograde::new(Chomp, &Settings::new()).unwrap();
        naive.solve(&position).unwrap();
        for kind in KINDS {
            let beneath = Outline::new(&position).unwrap().solve(kind, &run).unwrap();
            assert_eq!(beneath.values.len(), naive.solved().count() + 1);
            for (diagram, solution) in naive.solved() {
                assert_eq!(beneath.value(diagram), Some(value(kind, solution) as u32), "{diagram}");
            }
            assert_eq!(beneath.value(&Position::new([position.width() + 1]).unwrap()), None);
        }
    }
}

#[test]
fn a_small_budget_gets_a_smaller_plan() {
    let run = Run::new(&Settings::new().threads(2)).unwrap();
    for (board, kind) in [("16x16", ValueKind::Depth), ("16x16", ValueKind::Grundy), ("4x400", ValueKind::Grundy)] {
        let plan = |budget| ValuePlan::new(board.parse().unwrap(), kind, &run, budget).unwrap().working_memory();
        let less = plan(u64::MAX) * 3 / 4;
        assert!(plan(less) <= less, "{board} {kind:?}");
    }
    let refused = ValuePlan::new("2x40000".parse().unwrap(), ValueKind::Depth, &run, u64::MAX);
    assert!(refused.is_err_and(|error| error.kind() == ErrorKind::Limit));
}
