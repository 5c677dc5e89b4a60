//! Which tasks are done, ready or waiting, in atomic words alone.
//!
//! Tasks are *admitted* in order, each to the slot of the task one window before it, once that is
//! done. An admitted task is then either ready, or in the list of one unfinished task that it waits
//! on. Whoever finishes that one looks at the tasks in its list again.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};

use super::Tasks;

/// A slot's state is how many of its tasks are done, above the head of the current one's list.
const LINK_BITS: u32 = 24;
/// The end of a list. Any other link is a slot's index plus one.
const END: u64 = 0;

#[derive(Default)]
struct Slot {
    state: AtomicU64,
    /// The next in the list that this slot's task is in.
    next: AtomicU64,
}

pub(super) struct Queue<'a, T> {
    tasks: &'a T,
    count: usize,
    slots: Vec<Slot>,
    /// A bit for each slot.
    ready: Vec<AtomicU64>,
    /// At least the number of those bits that are set.
    ready_count: AtomicUsize,
    admitted: AtomicUsize,
    finished: AtomicUsize,
}

impl<'a, T: Tasks> Queue<'a, T> {
    pub fn new(tasks: &'a T) -> Self {
        let window = tasks.window().min(tasks.count()).clamp(1, (1 << LINK_BITS) - 1);
        let slots = (0..window).map(|_| Slot::default()).collect();
        let ready = (0..window.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        let (ready_count, admitted, finished) = Default::default();
        Self { tasks, count: tasks.count(), slots, ready, ready_count, admitted, finished }
    }

    pub fn is_finished(&self) -> bool {
        self.finished.load(SeqCst) == self.count
    }

    /// Whether [`Self::take`] may find a task. It admits a few first, to be surer.
    pub fn has_work(&self, earlier: &mut Vec<usize>) -> bool {
        const LOOK_AHEAD: usize = 8;
        for _ in 0..LOOK_AHEAD {
            if self.ready_count.load(SeqCst) > 0 {
                return true;
            }
            if !self.admit(earlier) {
                return false;
            }
        }
        true
    }

    /// The lowest ready task. `earlier` is scratch space.
    pub fn take(&self, earlier: &mut Vec<usize>) -> Option<usize> {
        loop {
            if let Some(task) = self.take_admitted() {
                return Some(task);
            }
            if !self.admit(earlier) {
                return None;
            }
        }
    }

    pub fn finish(&self, task: usize, earlier: &mut Vec<usize>) {
        // Counted first, so that the worker who ends the last task sees that all are done.
        self.finished.fetch_add(1, SeqCst);
        let done = (task / self.slots.len() + 1) as u64;
        let mut link = self.slot(task).state.swap(done << LINK_BITS | END, SeqCst) % (1 << LINK_BITS);
        while link != END {
            let index = link as usize - 1;
            link = self.slots[index].next.load(SeqCst);
            self.file(self.task_in(index), earlier);
        }
    }

    fn slot(&self, task: usize) -> &Slot {
        &self.slots[task % self.slots.len()]
    }

    /// The first unfinished task of a slot.
    fn task_in(&self, index: usize) -> usize {
        (self.slots[index].state.load(SeqCst) >> LINK_BITS) as usize * self.slots.len() + index
    }

    fn admit(&self, earlier: &mut Vec<usize>) -> bool {
        let fits = |task: usize| task < self.count && self.task_in(task % self.slots.len()) >= task;
        let admitted = self.admitted.fetch_update(SeqCst, SeqCst, |task| fits(task).then_some(task + 1));
        admitted.map(|task| self.file(task, earlier)).is_ok()
    }

    /// Puts `task` in the list of the latest unfinished task that it waits on, or makes it ready.
    fn file(&self, task: usize, earlier: &mut Vec<usize>) {
        let (index, window) = (task % self.slots.len(), self.slots.len());
        earlier.clear();
        // With a window of one, all the earlier tasks are done.
        if window > 1 {
            self.tasks.waits_on(task, earlier);
        }
        earlier.sort_unstable();
        for &other in earlier.iter().rev() {
            assert!(other < task, "a task waits only on earlier ones");
            let join = |state: u64| {
                self.slots[index].next.store(state % (1 << LINK_BITS), SeqCst);
                let round = state >> LINK_BITS;
                (round == (other / window) as u64).then_some(round << LINK_BITS | (index as u64 + 1))
            };
            if self.slot(other).state.fetch_update(SeqCst, SeqCst, join).is_ok() {
                return;
            }
        }
        self.ready_count.fetch_add(1, SeqCst);
        self.ready[index / 64].fetch_or(1 << (index % 64), SeqCst);
    }

    fn take_admitted(&self) -> Option<usize> {
        if self.ready_count.load(SeqCst) == 0 {
            return None;
        }
        // The oldest task is in the slot of the next to come, so that word is seen first and last.
        let oldest = self.admitted.load(SeqCst).saturating_sub(self.slots.len()) % self.slots.len();
        let others = (oldest / 64 + 1..self.ready.len()).chain(0..=oldest / 64).map(|word| (word, !0));
        [(oldest / 64, !0u64 << (oldest % 64))].into_iter().chain(others).find_map(|(word, mask)| {
            let lowest = |bits: u64| (bits & mask).trailing_zeros();
            let clear = |bits: u64| (bits & mask != 0).then(|| bits ^ 1 << lowest(bits));
            let bits = self.ready[word].fetch_update(SeqCst, SeqCst, clear).ok()?;
            self.ready_count.fetch_sub(1, SeqCst);
            Some(self.task_in(64 * word + lowest(bits) as usize))
        })
    }
}
