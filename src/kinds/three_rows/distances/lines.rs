//! The two lines, and exact distances from them.

use std::fmt;

use crate::kinds::three_rows::terms::over_root_two;

/// ⌊2^64/√2⌋.
const ROOT_HALF: i128 = (1u128 << 127).isqrt() as i128;

/// One of the two lines that the P-positions (p, q, r) of each r lie near. Friedman and Landsberg found them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LoserLine {
    /// p = r + q/√2.
    Rising,
    /// p = (1 + √2)·r − q/√2.
    Falling,
}

impl LoserLine {
    /// Both, in order.
    pub const ALL: [Self; 2] = [Self::Rising, Self::Falling];

    /// The line that (p, q, r) is nearer to. In every column, (1 + 1/√2)·r is midway between them, and no p is that.
    /// So the only ties are at q = r, where the lines meet. Those go to the rising one.
    #[inline]
    pub(crate) fn nearer([p, q, r]: [u32; 3]) -> Self {
        if q == r || p > r + over_root_two(r) { Self::Rising } else { Self::Falling }
    }

    /// How far (p, q, r) lies above the line.
    #[inline]
    pub(crate) fn distance(self, [p, q, r]: [u32; 3]) -> Distance {
        let whole = i64::from(p) - i64::from(r);
        let root_halves = match self {
            Self::Rising => i64::from(q),
            Self::Falling => 2 * i64::from(r) - i64::from(q),
        };
        Distance((i128::from(whole) << 64) - i128::from(root_halves) * ROOT_HALF)
    }
}

/// `rising` or `falling`.
impl fmt::Display for LoserLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rising => "rising",
            Self::Falling => "falling",
        })
    }
}

/// A number a − b/√2, for whole a and b, in units of 2^−64.
///
/// It is off by under |b|·2^−65, while b/√2 is over 1/(3·|b|) from every whole number unless b is 0. So with b below
/// 2^30 its floor is that of the true number, and two of them compare as the true numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Distance(pub i128);

impl Distance {
    #[inline]
    pub fn floor(self) -> i64 {
        (self.0 >> 64) as i64
    }

    /// What it has above its floor, in units of 2^−64.
    pub fn fraction(self) -> u64 {
        self.0 as u64
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / (1u128 << 64) as f64
    }
}

/// ⌊√2·r⌋. Past this column row `r` has ended or is about to be periodic, and follows neither line.
#[inline]
pub(crate) fn last_measured_column(r: u32) -> u32 {
    over_root_two(2 * r)
}
