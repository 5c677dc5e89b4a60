use std::{
    sync::{
        Barrier,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use super::{replay::simulate, *};
use crate::run::{Error, Settings};

struct Graph {
    earlier: Vec<Vec<usize>>,
    window: usize,
    done: Vec<AtomicBool>,
    workers: AtomicUsize,
}

impl Graph {
    fn new(earlier: Vec<Vec<usize>>, window: usize) -> Self {
        let done = earlier.iter().map(|_| AtomicBool::new(false)).collect();
        Self { earlier, window, done, workers: AtomicUsize::new(0) }
    }

    fn chain(count: usize, window: usize) -> Self {
        Self::new((0..count).map(|task| task.checked_sub(1).into_iter().collect()).collect(), window)
    }
}

impl Tasks for Graph {
    type Worker = ();

    fn count(&self) -> usize {
        self.earlier.len()
    }

    fn window(&self) -> usize {
        self.window
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        earlier.extend(&self.earlier[task]);
    }

    fn worker(&self) -> Result<()> {
        self.workers.fetch_add(1, SeqCst);
        Ok(())
    }

    fn perform(&self, task: usize, (): &mut ()) -> Result<()> {
        let mut awaited = self.earlier[task].iter().copied().chain(0..(task + 1).saturating_sub(self.window));
        assert!(awaited.all(|other| self.done[other].load(SeqCst)));
        if task.is_multiple_of(7) {
            std::thread::yield_now();
        }
        assert!(!self.done[task].swap(true, SeqCst));
        Ok(())
    }
}

fn run(threads: usize) -> Run {
    Run::new(&Settings::new().threads(threads)).unwrap()
}

#[test]
fn every_task_runs_once_and_after_those_it_waits_on() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (count, reach, window) = (random.usize(..400), random.usize(1..100), 1 << random.u32(..9));
        let mut earlier = |task: usize| -> Vec<usize> {
            (0..random.usize(..4)).filter_map(|_| task.checked_sub(random.usize(1..=reach))).collect()
        };
        let graph = Graph::new((0..count).map(&mut earlier).collect(), window + random.usize(..3));
        run(random.usize(1..80)).perform(&graph, usize::MAX).unwrap();
        assert!(graph.done.iter().all(|done| done.load(SeqCst)));
    }
}

#[test]
fn threads_past_the_cores_are_honoured_and_only_when_fed() {
    let all_at_once = Barrier::new(70);
    run(70)
        .for_each(
            70,
            usize::MAX,
            || Ok(()),
            |(), _| {
                all_at_once.wait();
                Ok(())
            },
        )
        .unwrap();
    let chain = Graph::chain(500, 4);
    run(70).perform(&chain, usize::MAX).unwrap();
    assert_eq!(chain.workers.into_inner(), 1);
}

#[test]
fn an_error_or_a_panic_ends_the_job() {
    let fail = |(): &mut (), piece| if piece == 90 { Err(Error::limit("piece 90")) } else { Ok(()) };
    assert_eq!(run(8).for_each(usize::MAX, 8, || Ok(()), fail).unwrap_err().to_string(), "piece 90");
    let panics =
        || run(8).for_each(usize::MAX, 8, || Ok(()), |(), piece| if piece == 90 { panic!("piece 90") } else { Ok(()) });
    assert!(std::panic::catch_unwind(panics).is_err());
}

#[test]
fn a_replay_keeps_to_the_workers_the_window_and_the_chains() {
    let seconds = |graph: &Graph, workers| simulate(graph, &[Duration::from_secs(1); 64], workers).as_secs();
    assert_eq!(seconds(&Graph::new(vec![Vec::new(); 64], 64), 16), 4);
    assert_eq!(seconds(&Graph::new(vec![Vec::new(); 64], 8), 16), 8);
    assert_eq!(seconds(&Graph::chain(64, 64), 16), 64);
}
