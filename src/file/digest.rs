/// The SplitMix64 finaliser.
#[inline]
pub fn mix(x: u64) -> u64 {
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// The count and digest of a set of P-positions. Parts add up in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many there are.
    pub count: u64,
    /// The sum of [`mix`] over their ranks, modulo 2^64.
    pub digest: u64,
}

impl Tally {
    /// The tally of these ranks.
    pub fn of(ranks: &[u64]) -> Self {
        Self { count: ranks.len() as u64, digest: ranks.iter().fold(0, |sum, &rank| sum.wrapping_add(mix(rank))) }
    }

    /// The tally of two disjoint sets.
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        Self { count: self.count + other.count, digest: self.digest.wrapping_add(other.digest) }
    }
}
