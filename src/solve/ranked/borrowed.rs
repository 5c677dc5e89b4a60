//! Copies of lists that lie on the shelves of other processes.

use std::{ops::Range, sync::Arc};

use crate::run::{Result, cluster::wire::Reader};

/// The lists of one tile. Most tiles are tiny, so they are one allocation:
///
/// ```text
/// | where each list starts, and where the last one ends, in two items each | the lists |
/// ```
#[derive(Clone)]
pub(super) struct Loan {
    first_list: usize,
    items: Arc<[u16]>,
}

impl Loan {
    /// Reads the `lists` of these numbers. `items` is scratch space.
    pub fn read(lists: Range<usize>, message: &mut Reader<'_>, items: &mut Vec<u16>) -> Result<Self> {
        items.clear();
        items.resize(2 * (lists.len() + 1), 0);
        for index in 0..=lists.len() {
            let start = items.len() as u32;
            (items[2 * index], items[2 * index + 1]) = (start as u16, (start >> 16) as u16);
            if index < lists.len() {
                items.extend(message.items()?);
            }
        }
        Ok(Self { first_list: lists.start, items: items[..].into() })
    }

    /// With what holding it takes.
    pub fn bytes(&self) -> u64 {
        (3 * size_of::<Self>() + size_of_val(&self.items[..])) as u64
    }
}

/// All that some tiles read from other processes, in order. A process that works alone has none.
#[derive(Default)]
pub(crate) struct Borrowed(pub(super) Vec<Loan>);

impl Borrowed {
    /// # Panics
    /// If the list is not here, since a tile is solved only once all that it reads is at hand.
    pub(super) fn get(&self, number: usize) -> &[u16] {
        let Loan { first_list, items } = &self.0[self.0.partition_point(|loan| loan.first_list <= number) - 1];
        let start = |index: usize| usize::from(items[2 * index]) | usize::from(items[2 * index + 1]) << 16;
        let index = number - first_list;
        assert!(2 * (index + 1) < start(0), "a tile reads only the lists that its route has borrowed");
        &items[start(index)..start(index + 1)]
    }
}
