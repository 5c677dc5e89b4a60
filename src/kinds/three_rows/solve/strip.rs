//! A *strip*: a few neighbouring bands of columns, which pass through the rows together, a segment in each layer.

use std::{mem::take, ops::Range};

use super::{
    band::{Band, Context, Findings, Scratch, Tip},
    columns::Columns,
    edge::Edge,
    layout::BAND,
    reports::Draft,
    segment::Segment,
};
use crate::run::{Result, vector::Lanes};

pub(super) struct Strip {
    pub columns: Range<u32>,
    /// The first row that the strip has not passed.
    pub next_row: u32,
    /// Among how many tiles the rest of its rows are to be shared.
    pub tiles_left: u32,
    pub bands: Vec<Columns>,
    pub findings: Findings,
    /// The report that is due where the strip ends, if one is.
    pub draft: Option<Draft>,
}

/// One strip's passage through one segment.
pub(super) struct Passage<'a, 'rows> {
    pub strip: &'a mut Strip,
    pub segment: &'a mut Segment<'rows>,
    /// Only in the strip's first passage.
    pub edge: Option<&'a mut Edge>,
    /// Only in its last.
    pub tip: Option<&'a mut Tip>,
}

impl Passage<'_, '_> {
    pub fn sweep(mut self, lanes: impl Lanes, context: Context<'_>, scratch: &mut Scratch) -> Result<()> {
        let Strip { columns, bands, findings, .. } = &mut *self.strip;
        for (start, columns) in columns.clone().step_by(BAND as usize).zip(bands) {
            let mut band = Band { lanes, context, columns, scratch, findings };
            if let Some(edge) = &mut self.edge {
                band.begin(start, edge, self.segment);
            }
            band.advance(self.segment);
            if let Some(tip) = &mut self.tip {
                band.finish(self.segment, tip, self.edge.as_deref_mut());
            }
            if let Some(edge) = &mut self.edge {
                edge.retire(start + BAND)?;
            }
        }
        self.strip.next_row = self.segment.rows.end;
        self.add_to_draft(context);
        Ok(())
    }

    /// Copies what the report needs, before the next strip changes it.
    fn add_to_draft(self, context: Context<'_>) {
        let Some(draft) = &mut self.strip.draft else { return };
        if let Some(edge) = self.edge {
            draft.report.proved = take(&mut edge.proved);
            if let Some(states) = &mut draft.states {
                let end_row = self.strip.columns.end.min(context.last_row + 1);
                states.first_row = edge.first_row;
                states.words.reserve_exact((end_row - edge.first_row) as usize);
                for edge_row in &edge.rows {
                    states.push_listed(edge_row.row.clone());
                }
            }
        }
        if let Some(states) = &mut draft.states {
            self.segment.copy_to(states);
        }
        if let Some(tip) = self.tip {
            let firsts = &tip.frontier.firsts;
            for row in &mut draft.report.proved {
                row.first = firsts[row.r as usize].into();
            }
            draft.report.firsts = firsts[tip.firsts_reported..].to_vec();
            tip.firsts_reported = firsts.len();
            draft.report.horizon = tip.horizon;
            draft.gap_count = context.diagonal.gaps().len();
            draft.has_stray = tip.frontier.has_stray();
        }
    }
}
