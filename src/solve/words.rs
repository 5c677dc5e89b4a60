//! Bits that lie across two words.

/// The 64 bits from bit `shift` < 64 of `low` on, of which the last come from `high`.
#[inline(always)]
pub(super) fn funnel(low: u64, high: u64, shift: usize) -> u64 {
    (low >> shift) | (high << 1) << (63 - shift)
}
