use super::{
    plan::TileChoice::{self, Blocks, Strips},
    *,
};
use crate::{
    file::Values,
    games::{Chomp, Retrograde, Solution, oracle},
    kinds::values::Outline,
    run::{CpuPath, ErrorKind, Run, Settings, mapping::map_memory},
    shape::{Position, Ranker, Shape},
};

const MEASURES: [Measure; 2] = [Measure::Depth, Measure::Grundy];

fn value(measure: Measure, solution: Solution) -> u64 {
    if measure == Measure::Depth { solution.plies } else { solution.grundy }
}

fn values(measure: Measure) -> Values {
    if measure == Measure::Depth { Values::Depth } else { Values::Grundy }
}

/// Every rank's value, of which the first are `known`.
fn sweep(plan: &ValuePlan, run: &Run, known: &[u16]) -> Vec<u16> {
    let mut codes = map_memory(plan.array_bytes()).unwrap();
    plan.restore(&mut codes, 0, known);
    let mut values = known.to_vec();
    let append = |(first_rank, batch): (usize, Vec<u16>)| {
        assert_eq!(first_rank, values.len());
        values.extend(batch);
        Ok(())
    };
    plan.solve(&mut codes, known.len(), |first_rank, batch| Ok((first_rank, batch.to_vec())), append, run).unwrap();
    values
}

/// Checks every CPU path and each of `tilings`, from the start and from a random rank.
fn check_plans(board: Shape, measure: Measure, expected: &[u16], tilings: &[TileChoice]) {
    let mut random = fastrand::Rng::with_seed(board.rows() << 32 | board.cols());
    for path in CpuPath::available() {
        let run = Run::new(&Settings::new().cpu(path.cpu()).threads(random.usize(1..=3))).unwrap();
        let mut plan = ValuePlan::new(board, measure, &run, u64::MAX).unwrap();
        for &tiling in tilings {
            plan.tiling = tiling;
            plan.workers = run.threads();
            assert!(sweep(&plan, &run, &[]) == expected, "{board} {measure:?} {path:?} {tiling:?}");
            let known = &expected[..random.usize(..=expected.len())];
            assert!(
                sweep(&plan, &run, known) == expected,
                "{board} {measure:?} {path:?} {tiling:?} from {}",
                known.len()
            );
        }
    }
}

#[test]
fn every_move_out_of_a_tile_leads_to_an_earlier_stage_or_a_lower_layer() {
    let run = Run::new(&Settings::new()).unwrap();
    for board in ["1x9", "2x12", "3x30", "4x7", "6x6", "6x7", "8x9"].map(|board| board.parse().unwrap()) {
        let ranker = Ranker::new(board).unwrap();
        let mut diagram = vec![0; ranker.rows()];
        let mut plan = ValuePlan::new(board, Measure::Depth, &run, u64::MAX).unwrap();
        plan.workers = 2;
        for tiling in [Blocks(1), Blocks(5), Blocks(60), Strips(1), Strips(7), Strips(60)] {
            plan.tiling = tiling;
            let mut place_of_rank = vec![None];
            for tile in plan.tiles(0) {
                let place = Some((tile.stage, tile.layer));
                assert_eq!(tile.ranks.start, place_of_rank.len());
                for rank in tile.ranks.clone() {
                    ranker.unrank(rank as u64, &mut diagram);
                    ranker.for_each_child(&diagram, rank as u64, |_, child| {
                        let is_before = place_of_rank.get(child as usize).is_none_or(|&other| other < place);
                        assert!(is_before, "{board} {tiling:?} {diagram:?}");
                    });
                }
                place_of_rank.resize(tile.ranks.end, place);
            }
            assert_eq!(place_of_rank.len(), plan.positions());
        }
    }
}

#[test]
fn every_board_to_8x8_agrees_with_the_oracle() {
    for (rows, cols) in (1..=8).flat_map(|cols| (1..=cols).map(move |rows| (rows, cols))) {
        let board = Shape::board(rows, cols).unwrap();
        let solved = oracle(board).unwrap();
        for measure in MEASURES {
            let expected: Vec<u16> =
                [0].into_iter().chain(solved.iter().map(|entry| value(measure, entry.1) as u16)).collect();
            check_plans(
                board,
                measure,
                &expected,
                &[Strips(1), Strips(300), Blocks(1), Blocks(40), Blocks(500), Blocks(1 << 16)],
            );
        }
    }
}

/// The oracle is too slow here, and the solver of diagrams beneath is itself checked against it.
#[test]
fn boards_at_each_width_of_code_agree_with_plain_look_ups() {
    let run = Run::new(&Settings::new()).unwrap();
    for board in ["1x255", "1x256", "1x511", "1x512", "1x1500", "2x127", "2x128", "2x300", "3x86", "4x30", "10x11"] {
        let board: Shape = board.parse().unwrap();
        for measure in MEASURES {
            let beneath = Outline::new(&Position::full(board).unwrap()).unwrap().solve(values(measure), &run).unwrap();
            let expected: Vec<u16> = beneath.by_rank.iter().map(|&value| value as u16).collect();
            check_plans(board, measure, &expected, &[Strips(9000), Blocks(1500)]);
        }
    }
}

#[test]
fn the_diagrams_beneath_a_position_agree_with_the_oracle() {
    let run = Run::new(&Settings::new()).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..20 {
        let mut rows: Vec<u64> = (0..random.usize(1..9)).map(|row| random.u64(1..=14 / (row as u64 + 1))).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        let position = Position::new(rows).unwrap();
        let mut naive = Retrograde::new(Chomp, &Settings::new()).unwrap();
        naive.solve(&position).unwrap();
        for measure in MEASURES {
            let beneath = Outline::new(&position).unwrap().solve(values(measure), &run).unwrap();
            assert_eq!(beneath.by_rank.len(), naive.solved().count() + 1);
            for (diagram, solution) in naive.solved() {
                assert_eq!(beneath.value(diagram), Some(value(measure, solution) as u32), "{diagram}");
            }
            assert_eq!(beneath.value(&Position::new([position.width() + 1]).unwrap()), None);
        }
    }
}

/// These have enough diagrams for many tiles.
#[test]
fn a_position_and_its_transpose_have_the_same_values_beneath() {
    let run = Run::new(&Settings::new().threads(3)).unwrap();
    let mut random = fastrand::Rng::with_seed(6);
    for text in ["200,2,1^150", "150,150,3", "30,20,9,9,4,1^12"] {
        let position: Position = text.parse().unwrap();
        for measure in MEASURES {
            let solve = |position: &Position| Outline::new(position).unwrap().solve(values(measure), &run).unwrap();
            let wide = solve(&position);
            let tall = solve(&position.transposed().unwrap());
            for _ in 0..300 {
                let bite = position.moves().nth(random.usize(..position.moves().count())).unwrap();
                let child = position.after(bite).unwrap();
                assert_eq!(wide.value(&child).unwrap(), tall.value(&child.transposed().unwrap()).unwrap(), "{child}");
            }
        }
    }
}

#[test]
fn a_small_budget_gets_a_smaller_plan() {
    let run = Run::new(&Settings::new().threads(2)).unwrap();
    for (board, measure) in [("16x16", Measure::Depth), ("16x16", Measure::Grundy), ("4x400", Measure::Grundy)] {
        let plan = |budget| ValuePlan::new(board.parse().unwrap(), measure, &run, budget).unwrap().working_memory();
        let less = plan(u64::MAX) * 3 / 4;
        assert!(plan(less) <= less, "{board} {measure:?}");
    }
    let refused = ValuePlan::new("2x40000".parse().unwrap(), Measure::Depth, &run, u64::MAX);
    assert!(refused.is_err_and(|error| error.kind() == ErrorKind::Limit));
}
