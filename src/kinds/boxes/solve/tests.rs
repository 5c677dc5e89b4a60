use fastrand::Rng;

use super::{plan::Parts, *};
use crate::{
    file::{StoredRanks, testing::scattered_blocks},
    games::oracle,
    kinds::{
        board::BoardPlan,
        boxes::{BoxOutline, BoxValues},
    },
    run::{Run, Settings},
    shape::{Outcome, Shape, boxes::BoxRanker},
    sweep::outcomes::testing::{p_ranks, p_ranks_together, runs},
};

fn usual_p_ranks(shape: Shape, run: &Run) -> Vec<u64> {
    p_ranks(&BoxSolver::new(&BoxPlan::new(shape, u64::MAX).unwrap(), run.cpu()).unwrap(), &[], 0, run)
}

/// Sweeps with each split whose tables are small, on every CPU path. Tiles, threads and what is stored are drawn at random.
fn check_every_split(shape: Shape, expected: &[u64], random: &mut Rng) {
    let ranker = BoxRanker::new(shape).unwrap();
    let blocks = scattered_blocks(expected, ranker.positions(), random);
    let stored = StoredRanks::new(&blocks, ranker.positions()).unwrap();
    let runs = runs();
    for middle in ranker.columns().flat_map(|end| (0..=end).map(move |start| start..end)) {
        for on_one_path in runs.chunks(2) {
            let parts = Parts::at(ranker.base(), middle.clone()).unwrap();
            if parts.leaf.positions() > 2000 || parts.middle.positions() > 5000 || parts.top.positions() > 5000 {
                continue;
            }
            let run = random.choice(on_one_path).unwrap();
            let plan =
                BoxPlan { ranker: ranker.clone(), parts, tile_size: 1 + (ranker.positions() >> random.u32(..9)) };
            let stored = &[&stored][..random.usize(..2)];
            let found = p_ranks(&BoxSolver::new(&plan, run.cpu()).unwrap(), stored, random.u64(..), run);
            assert!(found == expected, "{shape}, with the middle {middle:?}");
        }
    }
}

#[test]
fn every_position_of_small_boxes_is_as_the_naive_solver_has_it() {
    let mut random = Rng::with_seed(15);
    for text in ["1x1x1", "2x2x2", "2x2x14", "2x3x5", "3x3x4", "2x2x2x4", "2x2x3x3", "1x2x2x2x3", "2x2x2x2x2"] {
        let shape = text.parse().unwrap();
        let solutions = Vec::from_iter((1..).zip(oracle(shape).unwrap()).map(|(rank, (_, solution))| (rank, solution)));
        let p_ranks = Vec::from_iter(solutions.iter().filter(|(_, solution)| solution.is_p()).map(|&(rank, _)| rank));
        check_every_split(shape, &p_ranks, &mut random);
        let run = &Run::new(&Settings::new().threads(3)).unwrap();
        let values = BoxValues::new(BoxOutline::whole(shape, run).unwrap(), run).unwrap();
        for (rank, solution) in solutions {
            assert_eq!(values.at(rank).plies, Some(solution.plies as u32), "{shape}");
            assert_eq!(values.at(rank).grundy, Some(solution.grundy as u32), "{shape}");
        }
    }
}

#[test]
fn a_box_one_cell_thick_has_the_p_ranks_of_its_board() {
    let mut random = Rng::with_seed(16);
    let run = Run::new(&Settings::new()).unwrap();
    check_every_split("1x1x600".parse().unwrap(), &[1], &mut random);
    for text in ["1x2x1100", "1x3x60", "1x5x20", "1x9x9"] {
        let shape: Shape = text.parse().unwrap();
        let plan = BoardPlan::new(shape.face(), &run.members()).unwrap();
        check_every_split(shape, &p_ranks(&plan.solver(run.cpu()), &[], 0, &run), &mut random);
    }
}

#[test]
fn wide_leaves_agree_with_looking_up_every_move() {
    let mut random = Rng::with_seed(17);
    let run = Run::new(&Settings::new()).unwrap();
    for text in ["2x2x45", "2x3x16"] {
        let shape = text.parse().unwrap();
        let values = BoxValues::new(BoxOutline::whole(shape, &run).unwrap(), &run).unwrap();
        let p_ranks =
            Vec::from_iter((1..values.outline.positions()).filter(|&rank| values.at(rank).outcome == Outcome::P));
        check_every_split(shape, &p_ranks, &mut random);
        assert!(usual_p_ranks(shape, &run) == p_ranks, "{shape}");
    }
}

#[test]
fn several_processes_find_what_one_does_whatever_is_stored() {
    let mut random = Rng::with_seed(18);
    let run = Run::new(&Settings::new().threads(2)).unwrap();
    for text in ["2x3x9", "3x3x6", "3x4x4", "2x2x3x3", "2x2x2x2x2"] {
        let shape = text.parse().unwrap();
        let expected = usual_p_ranks(shape, &run);
        let ranker = BoxRanker::new(shape).unwrap();
        let columns = ranker.columns().end;
        for processes in [2, 3, 8] {
            let top = random.usize(columns / 2..columns - 1);
            let parts = Parts::at(ranker.base(), top..top.midpoint(columns)).unwrap();
            let plan =
                BoxPlan { ranker: ranker.clone(), parts, tile_size: 1 + (ranker.positions() >> random.u32(..9)) };
            let blocks = scattered_blocks(&expected, ranker.positions(), &mut random);
            let stored = StoredRanks::new(&blocks, ranker.positions()).unwrap();
            let stored = &[&stored][..random.usize(..2)];
            let found =
                p_ranks_together(processes, |cpu| BoxSolver::new(&plan, cpu).unwrap(), stored, random.u64(..99));
            assert!(found == expected, "{shape} by {processes}, with a top of {top}");
        }
    }
}
