//! What the sweep needs to know about a kind of value.

/// An unsigned integer that holds one position's value while a board is solved.
pub(super) trait Code: bytemuck::Pod + Default + Ord + Send + Sync + Into<usize> {
    /// The low bits of `number`.
    fn truncate(number: usize) -> Self;
}

impl Code for u8 {
    #[inline(always)]
    fn truncate(number: usize) -> Self {
        number as Self
    }
}

impl Code for u16 {
    #[inline(always)]
    fn truncate(number: usize) -> Self {
        number as Self
    }
}

/// A *summary* stands for the values of some of a position's children, and is enough to decide
/// the position once it covers them all. It is [`Algebra::words`] words long. All zeros is the
/// summary of no children, and joining is idempotent, so a child may be counted twice.
///
/// Every method is inlined, so that it is compiled anew for each CPU path.
pub(super) trait Algebra: Copy + Send + Sync + 'static {
    type Word: Copy + Default + Send + Sync;
    type Value: Copy + Default + Send + Sync;

    #[inline(always)]
    fn words(self) -> usize {
        1
    }

    fn join_words(left: Self::Word, right: Self::Word) -> Self::Word;

    /// Adds children to one summary.
    fn absorb(self, summary: &mut [Self::Word], children: impl Iterator<Item = Self::Value>);

    /// The value of a position, from the summary of all its children.
    fn decide(self, summary: &[Self::Word]) -> Self::Value;

    /// Joins two runs of summaries, as far as the shorter goes.
    #[inline(always)]
    fn join(self, summaries: &mut [Self::Word], others: &[Self::Word]) {
        for (word, &other) in summaries.iter_mut().zip(others) {
            *word = Self::join_words(*word, other);
        }
    }

    /// Adds to each summary the child at the same index of each of the equally long `runs`.
    #[inline(always)]
    fn absorb_runs<const N: usize>(self, summaries: &mut [Self::Word], mut runs: [&[Self::Value]; N]) {
        let len = runs[0].len();
        let words = self.words();
        let summaries = &mut summaries[..len * words];
        for run in &mut runs {
            *run = &run[..len];
        }
        for index in 0..len {
            let summary = &mut summaries[index * words..][..words];
            self.absorb(summary, runs.iter().map(|run| run[index]));
        }
    }
}
