//! Lists a table of the three-row engine, which gives only its P-positions, in chunks.

use crate::{
    kinds::common::{Fill, Filter, fallible::flatten},
    run::Result,
    shape::{Shape, advance_diagram},
};

/// The first `height` rows of each P-position.
pub(crate) fn as_given<T: Into<u64> + Send + 'static>(
    mut chunks: impl Iterator<Item = Result<Vec<[T; 3]>>> + Send + 'static,
    height: usize,
) -> Fill {
    let mut chunk = Vec::new().into_iter();
    Box::new(move |batch| {
        while batch.has_room() {
            match chunk.next() {
                Some(position) => batch.push(&<[T; 3]>::map(position, T::into)[..height], true, 0),
                None => match chunks.next() {
                    Some(next) => chunk = next?.into_iter(),
                    None => break,
                },
            }
        }
        Ok(())
    })
}

/// The positions within `board`, which has rows ≤ columns, from its P-positions in rank order.
pub(crate) fn within<T: Into<u64> + Send + 'static>(
    chunks: impl Iterator<Item = Result<Vec<[T; 3]>>> + Send + 'static,
    board: Shape,
    filter: Filter,
) -> Fill {
    let height = board.rows() as usize;
    if filter == Filter::P {
        return as_given(chunks, height);
    }
    let mut p_positions = flatten(chunks).map(|position| Ok(position?.map(T::into))).peekable();
    let mut rows = vec![0; height];
    Box::new(move |batch| {
        while batch.has_room() {
            advance_diagram(&mut rows);
            if rows[0] > board.cols() {
                break;
            }
            let is_p = match p_positions.peek() {
                Some(Ok(next)) if next[..height] != rows => false,
                _ => Option::<Result<[u64; 3]>>::transpose(p_positions.next())?.is_some(),
            };
            if filter.keeps(is_p, 0) {
                batch.push(&rows, is_p, 0);
            }
        }
        Ok(())
    })
}
