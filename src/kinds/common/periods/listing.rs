//! Lists the positions of a table of periods, which gives only its P-positions.

use crate::{
    kinds::common::{batch::Fill, filter::Filter},
    run::Result,
    shape::{Shape, advance_diagram},
};

/// P-positions that come in chunks. A chunk has the rows of each of its positions in turn.
pub(crate) struct Chunked<Chunks, Length> {
    chunks: Chunks,
    /// The rows that each position has in a chunk.
    stride: usize,
    chunk: Vec<Length>,
    /// Where the next position starts in `chunk`.
    next: usize,
}

impl<Chunks, Length> Chunked<Chunks, Length>
where
    Chunks: Iterator<Item = Result<Vec<Length>>> + Send + 'static,
    Length: Copy + Into<u64> + Send + 'static,
{
    pub fn new(chunks: Chunks, stride: usize) -> Self {
        Self { chunks, stride, chunk: Vec::new(), next: 0 }
    }

    /// Lists them as they come, with the first `height` rows of each.
    pub fn in_order(mut self, height: usize) -> Fill {
        let mut rows = vec![0; height];
        Box::new(move |batch| {
            while batch.has_room() && self.read(&mut rows)? {
                batch.push(&rows, true, 0);
            }
            Ok(())
        })
    }

    /// Lists the positions within `board` that pass `filter`. The board has rows ≤ columns, and the chunks have its
    /// P-positions in rank order.
    pub fn within(mut self, board: Shape, filter: Filter) -> Fill {
        let height = board.rows() as usize;
        if filter == Filter::P {
            return self.in_order(height);
        }
        let mut rows = vec![0; height];
        let mut p_position = rows.clone();
        Box::new(move |batch| {
            while batch.has_room() {
                // After the last P-position this stays behind, and is never met again.
                if p_position == rows {
                    self.read(&mut p_position)?;
                }
                advance_diagram(&mut rows);
                if rows[0] > board.cols() {
                    break;
                }
                let is_p = p_position == rows;
                if filter.keeps(is_p, 0) {
                    batch.push(&rows, is_p, 0);
                }
            }
            Ok(())
        })
    }

    /// Writes the next position to `rows`, and says whether there was one.
    #[inline]
    fn read(&mut self, rows: &mut [u64]) -> Result<bool> {
        while self.next == self.chunk.len() {
            // A chunk may be large, so it is freed before the next is made.
            self.chunk = Vec::new();
            self.next = 0;
            let Some(chunk) = self.chunks.next() else { return Ok(false) };
            self.chunk = chunk?;
        }
        for (row, &length) in rows.iter_mut().zip(&self.chunk[self.next..]) {
            *row = length.into();
        }
        self.next += self.stride;
        Ok(true)
    }
}
