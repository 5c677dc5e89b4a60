use std::ops::Range;

use crate::{
    run::Result,
    solve::ranked::SolvedPrefix,
    table::{Container, Layout, compressed, dense},
};

/// The blocks of an outcome table, or of the work file of one, as a start for the sieve.
pub(super) struct StoredPrefix<'a> {
    container: &'a Container,
    end: u64,
}

impl<'a> StoredPrefix<'a> {
    /// The last block of `container` stops before the rank `end`.
    pub fn new(container: &'a Container, end: u64) -> Self {
        Self { container, end }
    }
}

impl SolvedPrefix for StoredPrefix<'_> {
    fn end(&self) -> u64 {
        self.end
    }

    fn p_ranks(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()> {
        let (container, mut in_block) = (self.container, Vec::new());
        let decode = if container.spec().layout == Layout::Dense { dense::decode } else { compressed::decode };
        for block in container.blocks_through(span.start).saturating_sub(1)..container.blocks_through(span.end - 1) {
            let end = if block + 1 == container.blocks() { self.end } else { container.key(block + 1) };
            in_block.clear();
            decode(&container.payload(block)?, container.key(block)..end, &mut in_block)
                .map_err(|fault| container.damaged_block(block, fault))?;
            let [first, last] = [span.start, span.end].map(|bound| in_block.partition_point(|&rank| rank < bound));
            ranks.extend_from_slice(&in_block[first..last]);
        }
        Ok(())
    }
}
