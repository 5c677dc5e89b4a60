//! What a run can go on from.

use std::ops::Range;

use crate::{
    file::{Container, StoredRanks, Values},
    kinds::common::ranked::codec::{self, BLOCK_RANKS},
    run::Result,
    shape::CellRanker,
};

/// What a table or a work file holds of the job.
pub(super) enum Earlier<'a> {
    Outcomes(StoredRanks<'a>),
    /// The blocks of values, which are in order, and the end of their ranks.
    Values(&'a Container, u64),
}

impl<'a> Earlier<'a> {
    pub fn new(container: &'a Container) -> Result<Self> {
        let positions = CellRanker::new(container.spec().shape)?.positions();
        if container.spec().values == Values::Outcome {
            return StoredRanks::new(container, positions).map(Self::Outcomes);
        }
        let starts = (0..positions).step_by(BLOCK_RANKS).take(container.blocks());
        if !starts.eq((0..container.blocks()).map(|block| container.key(block))) {
            return Err(container.damaged("its blocks do not cover its positions"));
        }
        Ok(Self::Values(container, positions.min((container.blocks() * BLOCK_RANKS) as u64)))
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Outcomes(stored) => stored.count(),
            Self::Values(_, end) => *end,
        }
    }

    pub fn covers(&self, span: &Range<u64>) -> bool {
        match self {
            Self::Outcomes(stored) => stored.covers(span),
            Self::Values(_, end) => span.end <= *end,
        }
    }

    /// Visits the rank and the value of each P-position within `span`, or with values of each position.
    pub fn for_each(&self, span: Range<u64>, mut visit: impl FnMut(u64, u8)) -> Result<()> {
        match *self {
            Self::Outcomes(ref stored) => {
                let mut ranks = Vec::new();
                stored.read(span, &mut ranks)?;
                ranks.into_iter().for_each(|rank| visit(rank, 0));
            }
            Self::Values(container, end) => {
                for block in span.start as usize / BLOCK_RANKS..(span.end as usize).div_ceil(BLOCK_RANKS) {
                    let ranks = container.key(block)..end.min(container.key(block) + BLOCK_RANKS as u64);
                    let mut values = Vec::new();
                    codec::decode(&container.payload(block)?, ranks.clone(), &mut values)
                        .map_err(|fault| container.damaged_block(block, fault))?;
                    for (rank, value) in ranks.zip(values).filter(|(rank, _)| span.contains(rank)) {
                        visit(rank, value as u8);
                    }
                }
            }
        }
        Ok(())
    }
}
