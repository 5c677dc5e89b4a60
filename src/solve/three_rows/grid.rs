//! Cuts a sweep into numbered tasks, and says which wait on which.
//!
//! A *strip* is a few bands of columns, and a *segment* some thousands of rows. A task takes one strip
//! through one segment. It waits for the same strip in the segment below, and for the strip before in
//! the same segment, so the tasks along an antidiagonal run at once.
//!
//! A strip's first task also does the edge, and its last the tip. A strip that ends at a *stop* has
//! further tasks, which encode the rows' states and then report. No later strip waits on those.

use std::ops::Range;

use super::{edge::Edge, layout::BAND};

/// The rows whose states one task encodes.
const ROWS_PER_ENCODER: u32 = 8192;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// A multiple of [`BAND`].
    pub strip_columns: u32,
    /// A multiple of `strip_columns`, so that the rows which a strip starts are in one segment.
    pub segment_rows: u32,
    /// How many strips may be under way. Each has memory for its columns.
    pub open_strips: usize,
}

pub(super) struct Strip {
    pub columns: Range<u32>,
    /// The first also stands for any below it, and the last is at the tip.
    pub segments: Range<u32>,
    /// Which stop it ends at, if any.
    pub stop: Option<u32>,
    pub encoders: u32,
    first_task: usize,
}

impl Strip {
    fn task(&self, segment: u32) -> usize {
        self.first_task + (segment.clamp(self.segments.start, self.segments.end - 1) - self.segments.start) as usize
    }

    fn tip_task(&self) -> usize {
        self.task(u32::MAX)
    }

    fn end_task(&self) -> usize {
        self.tip_task() + 1 + self.encoders as usize + usize::from(self.stop.is_some())
    }
}

pub(super) enum Task {
    Solve { segment: u32 },
    Encode { encoder: u32 },
    Report,
}

pub(super) struct Grid {
    pub shape: Shape,
    pub strips: Vec<Strip>,
    /// The task that reports each stop.
    reports: Vec<usize>,
}

impl Grid {
    /// The ends of `columns`, and the rising `stops` in them, are multiples of [`BAND`].
    pub fn new(columns: Range<u32>, last_row: u32, shape: Shape, stops: &[u32], encodes: bool) -> Self {
        let (mut strips, mut reports, mut start) = (Vec::<Strip>::new(), Vec::new(), columns.start);
        while start < columns.end {
            let next_stop = stops.get(reports.len()).copied();
            let end = (start + 1).next_multiple_of(shape.strip_columns).min(next_stop.unwrap_or(columns.end));
            let newest = start.min(last_row);
            let oldest = (Edge::end(end - BAND) - 1).min(newest);
            let stop = (next_stop == Some(end)).then_some(reports.len() as u32);
            let strip = Strip {
                columns: start..end,
                segments: oldest / shape.segment_rows..newest / shape.segment_rows + 1,
                stop,
                encoders: if encodes && stop.is_some() { (newest - oldest) / ROWS_PER_ENCODER + 1 } else { 0 },
                first_task: strips.last().map_or(0, Strip::end_task),
            };
            reports.extend(stop.map(|_| strip.end_task() - 1));
            strips.push(strip);
            start = end;
        }
        Self { shape, strips, reports }
    }

    pub fn count(&self) -> usize {
        self.strips.last().map_or(0, Strip::end_task)
    }

    /// Room for the tasks of the open strips, and for as many again while a report is being written.
    pub fn window(&self) -> usize {
        let most = |tasks: fn(&Strip) -> usize| self.strips.iter().map(tasks).max().unwrap_or(0);
        2 * self.shape.open_strips * (most(|strip| strip.segments.len()) + 1) + most(|strip| strip.encoders as usize)
    }

    /// The index of the strip that `task` belongs to, and what it does.
    pub fn locate(&self, task: usize) -> (usize, Task) {
        let index = self.strips.partition_point(|strip| strip.first_task <= task) - 1;
        let strip = &self.strips[index];
        let kind = match task.checked_sub(strip.tip_task() + 1) {
            None => Task::Solve { segment: strip.segments.start + (task - strip.first_task) as u32 },
            Some(encoder) if encoder < strip.encoders as usize => Task::Encode { encoder: encoder as u32 },
            Some(_) => Task::Report,
        };
        (index, kind)
    }

    pub fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        let (index, kind) = self.locate(task);
        let (strip, before) = (&self.strips[index], |count: usize| Some(&self.strips[index.checked_sub(count)?]));
        match kind {
            Task::Solve { segment } => {
                earlier.extend(before(1).map(|previous| previous.task(segment)));
                // A strip takes over the memory of an earlier one.
                let is_first = segment == strip.segments.start;
                earlier.extend(if is_first {
                    before(self.shape.open_strips).map(Strip::tip_task)
                } else {
                    Some(task - 1)
                });
            }
            Task::Encode { .. } => earlier.push(strip.tip_task()),
            Task::Report => {
                earlier.extend(strip.tip_task()..task);
                earlier.extend(strip.stop.and_then(|stop| Some(self.reports[stop.checked_sub(1)? as usize])));
            }
        }
    }
}
