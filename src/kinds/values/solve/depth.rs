//! Depth as a maximum.
//!
//! A player prefers a lost child, the sooner lost the better, and failing that the slowest win
//! for the opponent. Codes are in that order, so the summary of any children is their largest:
//!
//! ```text
//! code    0      1   2   …  127  │  128  …  253  254  255       (in a byte)
//! layer   none   W1  W2  …  W127 │  L127 …  L2   L1   L0
//! ```

use std::marker::PhantomData;

use super::algebra::{Algebra, Code};

/// A code, or one code for each of several positions.
pub(super) trait Preference: Copy + Default + Send + Sync + 'static {
    fn best(self, other: Self) -> Self;

    /// The code of a position whose best child this is: W_k gives L_k, and L_k gives W_{k+1}.
    fn parent(self) -> Self;
}

macro_rules! preference {
    ($($code:ty),*) => {$(
        impl Preference for $code {
            #[inline(always)]
            fn best(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline(always)]
            fn parent(self) -> Self {
                (!self).wrapping_add(self >> (Self::BITS - 1))
            }
        }
    )*};
}
preference!(u8, u16);

#[derive(Clone, Copy, Default)]
pub(super) struct Depth<P>(PhantomData<P>);

impl<P: Preference> Algebra for Depth<P> {
    type Word = P;
    type Value = P;

    #[inline(always)]
    fn join_words(left: P, right: P) -> P {
        left.best(right)
    }

    #[inline(always)]
    fn absorb(self, summary: &mut [P], children: impl Iterator<Item = P>) {
        let mut best = summary[0];
        for child in children {
            best = best.best(child);
        }
        summary[0] = best;
    }

    #[inline(always)]
    fn decide(self, summary: &[P]) -> P {
        summary[0].parent()
    }
}

/// The code for a number of plies.
pub(super) fn code<C: Code>(plies: usize) -> C {
    C::truncate(if plies.is_multiple_of(2) { !(plies / 2) } else { plies.div_ceil(2) })
}

/// The plies that `code` stands for.
#[inline(always)]
pub(super) fn plies<C: Code>(code: C) -> u16 {
    let code = code.into() as u16;
    let top = C::truncate(usize::MAX).into() as u16;
    if code > top / 2 { 2 * (top - code) } else { (2 * code).saturating_sub(1) }
}
