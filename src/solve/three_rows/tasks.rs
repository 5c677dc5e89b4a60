//! What each task of the [`Grid`] does.
//!
//! The grid's order gives a task sole use of all that it changes. The locks here only show that to
//! the compiler: each guards one part, and no thread ever waits at one.

use std::{
    mem::take,
    sync::{Mutex, PoisonError, RwLock, RwLockWriteGuard},
};

use super::{
    band::{Band, Context, Findings, Scratch, Tip},
    columns::Columns,
    edge::Edge,
    grid::{Grid, Strip, Task},
    layout::BAND,
    reports::{Draft, Encoder, Report},
};
use crate::{
    position::three_rows::RowStates,
    run::{Result, Tasks, vector::Lanes},
    solve::sink::lock,
};

pub(super) type Receive<'a> = &'a mut (dyn FnMut(Report) -> Result<()> + Send);

/// The memory of a strip that is under way.
#[derive(Default)]
pub(super) struct OpenStrip {
    bands: Vec<Columns>,
    pub findings: Findings,
}

pub(super) struct GridTasks<'a, L> {
    pub lanes: L,
    pub context: Context<'a>,
    pub grid: &'a Grid,
    pub edge: Mutex<&'a mut Edge>,
    pub tip: Mutex<&'a mut Tip>,
    /// The rows past the edge, for every segment from row 0 on.
    pub segments: &'a [Mutex<RowStates>],
    pub open_strips: &'a [Mutex<OpenStrip>],
    /// One for each stop.
    pub drafts: Vec<RwLock<Draft>>,
    pub encoder: Option<Encoder<'a>>,
    pub receive: Mutex<Receive<'a>>,
}

impl<L: Lanes> Tasks for GridTasks<'_, L> {
    type Worker = Scratch;

    fn count(&self) -> usize {
        self.grid.count()
    }

    fn window(&self) -> usize {
        self.grid.window()
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        self.grid.waits_on(task, earlier);
    }

    fn worker(&self) -> Result<Scratch> {
        Ok(Scratch::default())
    }

    fn perform(&self, task: usize, scratch: &mut Scratch) -> Result<()> {
        let (index, task) = self.grid.locate(task);
        let draft = self.grid.strips[index].stop.map(|stop| &self.drafts[stop as usize]);
        match (task, draft, self.encoder) {
            (Task::Solve { segment }, ..) => self.sweep(index, segment, draft, scratch),
            (Task::Encode { encoder: share }, Some(draft), Some(encoder)) => {
                let draft = draft.read().unwrap_or_else(PoisonError::into_inner);
                draft.encode(share as usize, encoder, self.context.tuning, self.context.diagonal)
            }
            (Task::Report, Some(draft), _) => lock(&self.receive)(take(&mut *edit(draft)).into_report()),
            _ => unreachable!("the grid has these tasks only at stops"),
        }
    }
}

fn edit(draft: &RwLock<Draft>) -> RwLockWriteGuard<'_, Draft> {
    draft.write().unwrap_or_else(PoisonError::into_inner)
}

impl<L: Lanes> GridTasks<'_, L> {
    /// Takes strip `index` through `segment`.
    fn sweep(&self, index: usize, segment: u32, draft: Option<&RwLock<Draft>>, scratch: &mut Scratch) -> Result<()> {
        let (strip, Self { lanes, context, .. }) = (&self.grid.strips[index], self);
        let mut edge = (segment == strip.segments.start).then(|| lock(&self.edge));
        let mut tip = (segment + 1 == strip.segments.end).then(|| lock(&self.tip));
        let rows = &mut *lock(&self.segments[segment as usize]);
        if edge.is_some() {
            let left_behind = index.checked_sub(1).map_or(0, |before| self.grid.strips[before].segments.start)..segment;
            let below = left_behind.rev().map(|below| take(&mut *lock(&self.segments[below as usize])));
            for below in below.filter(|below| !below.words.is_empty()) {
                let above = std::mem::replace(rows, below);
                rows.extend(&above);
            }
        }

        let OpenStrip { bands, findings } = &mut *lock(&self.open_strips[index % self.open_strips.len()]);
        bands.resize_with((self.grid.shape.strip_columns / BAND) as usize, Columns::default);
        for (start, columns) in strip.columns.clone().step_by(BAND as usize).zip(bands) {
            let mut band = Band { lanes: *lanes, context: *context, columns, scratch, findings };
            edge.iter_mut().for_each(|edge| band.begin(start, edge, rows));
            band.advance(rows);
            tip.iter_mut().for_each(|tip| band.finish(rows, tip, edge.as_mut().map(|edge| &mut ***edge)));
            edge.iter_mut().try_for_each(|edge| edge.retire(start + BAND))?;
        }

        if let Some(draft) = draft {
            let draft = &mut *edit(draft);
            edge.iter_mut().for_each(|edge| self.begin_draft(draft, strip, edge));
            self.encoder.inspect(|_| draft.states.extend(rows));
            tip.iter_mut().for_each(|tip| self.end_draft(draft, strip, tip));
        }
        Ok(())
    }

    fn begin_draft(&self, draft: &mut Draft, strip: &Strip, edge: &mut Edge) {
        draft.report.proved = take(&mut edge.proved);
        if self.encoder.is_some() {
            let end_row = strip.columns.end.min(self.context.last_row + 1);
            draft.states.words.reserve_exact((end_row - edge.first_row) as usize);
            edge.rows.iter().for_each(|edge_row| draft.states.push_listed(edge_row.row.clone()));
        }
    }

    fn end_draft(&self, draft: &mut Draft, strip: &Strip, tip: &mut Tip) {
        let (report, firsts) = (&mut draft.report, &tip.frontier.firsts);
        report.proved.iter_mut().for_each(|row| row.first = firsts[row.r as usize].into());
        report.firsts = firsts[std::mem::replace(&mut tip.firsts_reported, firsts.len())..].to_vec();
        (report.column, report.horizon) = (strip.columns.end, tip.horizon);
        (draft.gap_count, draft.has_stray) = (self.context.diagonal.gaps().len(), tip.frontier.has_stray());
        draft.shares.resize_with(strip.encoders as usize, Default::default);
    }
}
