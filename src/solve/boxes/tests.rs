use std::{env, ops::Range};

use fastrand::Rng;

use super::{keys::Keys, plan::Split, *};
use crate::{
    games::box_oracle,
    position::boxes::{BoxRanker, Sides},
    run::{CpuPath, Result, Run, Settings, cluster::Member},
    solve::{
        ranked::{
            SolvedPrefix,
            shared::{Role, testing::swept_by},
        },
        sieve::{self, SievePlan},
        sink::Collected,
    },
};

fn ample(threads: usize) -> Member {
    Member { threads, memory: 1 << 30 }
}

struct Prefix<'a>(&'a [u64], u64);

impl SolvedPrefix for Prefix<'_> {
    fn end(&self) -> u64 {
        self.1
    }

    fn p_ranks(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()> {
        ranks.extend(self.0.iter().filter(|rank| span.contains(rank)));
        Ok(())
    }
}

fn swept(plan: &BoxPlan, solved: Option<&dyn SolvedPrefix>, run: &Run) -> Vec<u64> {
    let sink = Collected::default();
    sweep(plan, Role::Alone(solved), &sink, &env::temp_dir(), run).unwrap();
    sink.0.into_inner().unwrap()
}

/// Sweeps with each split whose tables are small, on every CPU path. Tiles, threads and a solved start are drawn at random.
fn check_every_split(sides: Sides, p_ranks: &[u64], random: &mut Rng) {
    let ranker = BoxRanker::new(sides).unwrap();
    let middles = ranker.columns().flat_map(|end| (0..=end).map(move |start| start..end));
    for (middle, cpu) in
        middles.flat_map(|middle| CpuPath::available().into_iter().map(move |cpu| (middle.clone(), cpu)))
    {
        let split = Split::at(ranker.base(), middle.clone()).unwrap();
        if split.leaf.positions() > 2000 || split.middle.positions() > 5000 || split.top.positions() > 5000 {
            continue;
        }
        let run = Run::new(&Settings::new().threads(random.usize(1..5)).cpu(cpu.cpu())).unwrap();
        let plan = BoxPlan::with(
            ranker.clone(),
            split,
            1 + (ranker.positions() >> random.u32(..9)),
            None,
            ample(run.threads()),
        );
        let prefix = Prefix(p_ranks, if random.bool() { random.u64(..=ranker.positions()) } else { 0 });
        assert!(
            swept(&plan, Some(&prefix), &run) == p_ranks,
            "{sides}, with the middle {middle:?}, from rank {}",
            prefix.1
        );
    }
}

#[test]
fn every_position_of_small_boxes_is_as_the_naive_solver_has_it() {
    let mut random = Rng::with_seed(15);
    for text in ["1x1x1", "2x2x2", "2x2x14", "2x3x5", "3x3x4", "2x2x2x4", "2x2x3x3", "1x2x2x2x3", "2x2x2x2x2"] {
        let sides = text.parse().unwrap();
        let solutions =
            Vec::from_iter((1..).zip(box_oracle(sides).unwrap()).map(|(rank, (_, solution))| (rank, solution)));
        let p_ranks = Vec::from_iter(solutions.iter().filter(|(_, solution)| solution.is_p()).map(|&(rank, _)| rank));
        check_every_split(sides, &p_ranks, &mut random);
        let values = BoxValues::new(sides, &Run::new(&Settings::new().threads(3)).unwrap()).unwrap();
        assert!(solutions.iter().all(|&(rank, solution)| values.solution(rank) == solution), "{sides}");
    }
}

#[test]
fn a_box_one_cell_thick_has_the_p_ranks_of_its_board() {
    let (mut random, run) = (Rng::with_seed(16), Run::new(&Settings::new()).unwrap());
    for text in ["1x1x600", "1x2x1100", "1x3x60", "1x5x20", "1x9x9"] {
        let (sides, sink): (Sides, _) = (text.parse().unwrap(), Collected::default());
        sieve::sweep(
            &SievePlan::new(sides.face(), &[ample(1)], 0).unwrap(),
            Role::Alone(None),
            &sink,
            &env::temp_dir(),
            &run,
        )
        .unwrap();
        check_every_split(sides, &sink.0.into_inner().unwrap(), &mut random);
    }
}

#[test]
fn wide_leaves_and_lists_on_disk_agree_with_looking_up_every_move() {
    let (mut random, run) = (Rng::with_seed(17), Run::new(&Settings::new()).unwrap());
    for text in ["2x2x45", "2x3x16"] {
        let sides = text.parse().unwrap();
        let values = BoxValues::new(sides, &run).unwrap();
        let p_ranks = Vec::from_iter((1..values.ranker.positions()).filter(|&rank| values.solution(rank).is_p()));
        check_every_split(sides, &p_ranks, &mut random);
        let mut plan = BoxPlan::new(sides, &[ample(2)], 0).unwrap();
        plan.list_memory = 1000;
        assert!(swept(&plan, None, &run) == p_ranks, "{sides}");
    }
}

#[test]
fn several_processes_find_what_one_does_wherever_they_start() {
    let (mut random, run) = (Rng::with_seed(18), Run::new(&Settings::new().threads(2)).unwrap());
    for text in ["2x3x9", "3x3x6", "3x4x4", "2x2x3x3", "2x2x2x2x2"] {
        let sides = text.parse().unwrap();
        let expected = swept(&BoxPlan::new(sides, &[ample(1)], 0).unwrap(), None, &run);
        let (ranker, columns) = BoxRanker::new(sides).map(|ranker| (ranker.clone(), ranker.columns().end)).unwrap();
        for processes in [2, 3, 5, 8] {
            let (top, positions) = (random.usize(columns / 2..columns - 1), ranker.positions());
            let (most_prefixes, tile_size) = (1 << random.u32(..10), 1 + (positions >> random.u32(..9)));
            let (list_bytes, end) =
                (if random.bool() { 0.0 } else { 1e9 }, random.u64(..2 * positions) / 2 * random.u64(..2));
            let process = |me: usize, role: Role<'_>, sink: &Collected<u64>| {
                let split = Split::at(ranker.base(), top..top.midpoint(columns))?;
                let keys = Keys::new(&ranker, &split.top, most_prefixes, processes, list_bytes)?;
                sweep(
                    &BoxPlan::with(ranker.clone(), split, tile_size, keys, ample(1 + me % 2)),
                    role,
                    sink,
                    &env::temp_dir(),
                    &run,
                )
            };
            let found = swept_by(processes, Some(&Prefix(&expected, end)), process);
            assert!(found == expected, "{sides} by {processes}, with a top of {top}, from rank {end}");
        }
    }
}
