//! A route, as tasks for the scheduler.

use super::{
    Sift,
    depot::Depot,
    reports,
    route::{Delivery, Step, Steps},
};
use crate::{
    run::{Result, Run, Tasks, vector::dispatch},
    solve::{
        ranked::{TileRanks, Tiles, stream::Stream},
        sink::Sink,
    },
};

pub(super) struct LegTasks<'a, T, K: Sink<u64>> {
    solver: &'a T,
    steps: &'a Steps,
    depot: &'a Depot,
    sift: Option<Sift<'a>>,
    /// Each delivery is one of its tiles, and one of its groups.
    stream: Stream<'a, K>,
    window: usize,
    run: &'a Run,
}

impl<'a, T: Tiles, K: Sink<u64>> LegTasks<'a, T, K> {
    pub fn new(
        solver: &'a T,
        steps: &'a Steps,
        depot: &'a Depot,
        sift: Option<Sift<'a>>,
        sink: &'a K,
        window: usize,
        run: &'a Run,
    ) -> Self {
        let deliveries = window.min(steps.legs.len()) + 1;
        Self { solver, steps, depot, sift, stream: Stream::new(sink, deliveries, deliveries), window, run }
    }

    fn solve(&self, tile: usize, leg: usize, (workspace, ranks): &mut (T::Workspace, Vec<u64>)) -> Result<()> {
        let found = self.solver.solve(tile, &self.depot.borrowed(leg), workspace)?;
        ranks.clear();
        found.append_to(ranks, 0..found.in_pieces.len());
        self.sift.inspect(|sift| sift(ranks));
        self.depot.add(tile, reports::pack(ranks));
        Ok(())
    }

    fn deliver(&self, step: Step, &Delivery { number, ref tiles, .. }: &Delivery, batch: &mut Vec<u64>) -> Result<()> {
        let (solver, stream) = (self.solver, &self.stream);
        match step {
            Step::Unpack => {
                let mut ranks = TileRanks::default();
                tiles.clone().try_for_each(|tile| reports::unpack(&self.depot.take_report(tile), &mut ranks))?;
                stream.add(number, ranks);
            }
            Step::Order => {
                self.run.observer().advance(solver.ranks(tiles.end - 1).end - solver.ranks(tiles.start).start);
                stream.order(number, number..number + 1, tiles.end == solver.len());
            }
            Step::Prepare => dispatch(
                self.run.cpu(),
                #[inline(always)]
                || stream.prepare(number, batch),
            )?,
            _ => stream.commit(number)?,
        }
        Ok(())
    }
}

impl<T: Tiles, K: Sink<u64>> Tasks for LegTasks<'_, T, K> {
    /// With room for ranks.
    type Worker = (T::Workspace, Vec<u64>);

    fn count(&self) -> usize {
        self.steps.tasks.len()
    }

    fn window(&self) -> usize {
        self.window
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        let (steps, (index, step)) = (self.steps, self.steps.tasks[task]);
        let leg = &steps.legs[index as usize];
        match step {
            Step::Gate => {
                earlier.extend(index.checked_sub(1).map(|before| steps.legs[before as usize].gate));
                let near = |other: &usize| other + self.window > task;
                earlier.extend(leg.awaits.iter().map(|&tile| steps.task_of(tile as usize)).filter(near));
            }
            Step::Solve(tile) => {
                earlier.push(leg.gate);
                // The moves between two tiles of one key pass through no other key, so these reach all of its own.
                let has_its_key = |other: usize| steps.deal.have_one_key(tile as usize, other);
                self.solver
                    .waits_on(tile as usize, |other| earlier.extend(has_its_key(other).then(|| steps.task_of(other))));
            }
            Step::Return => earlier.extend(leg.gate..task),
            Step::Unpack | Step::Prepare => earlier.push(task - 1),
            Step::Order | Step::Commit => {
                let follows = leg.delivery.as_ref().and_then(|delivery| delivery.follows);
                earlier.extend(follows.map(|gate| gate + (task - leg.gate)).into_iter().chain([task - 1]));
            }
        }
    }

    fn is_left_outside(&self, task: usize) -> bool {
        matches!(self.steps.tasks[task], (leg, Step::Gate) if !self.depot.reach(leg as usize))
    }

    fn worker(&self) -> Result<Self::Worker> {
        self.solver.workspace().map(|workspace| (workspace, Vec::new()))
    }

    fn perform(&self, task: usize, worker: &mut Self::Worker) -> Result<()> {
        let (leg, step) = self.steps.tasks[task];
        match (step, &self.steps.legs[leg as usize].delivery) {
            (Step::Gate, _) => {}
            (Step::Solve(tile), _) => self.solve(tile as usize, leg as usize, worker)?,
            (_, None) => self.depot.give_back(leg as usize),
            (_, Some(delivery)) => self.deliver(step, delivery, &mut worker.1)?,
        }
        Ok(())
    }
}
