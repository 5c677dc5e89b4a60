//! The two loops that take the time. Both work on a *stretch* of columns, and on a *window* of offsets.

/// The columns in a stretch.
pub(super) const STRETCH: usize = 128;
/// The columns whose unions stay in vector registers while the children go by.
const IN_REGISTERS: usize = 32;

pub(super) type OffsetStretch = [u16; STRETCH];
/// For each column, a bit for each of 64 offsets.
pub(super) type Plane = [u64; STRETCH];

/// Marks the offsets from `base` on that any of the `children` has.
#[inline(always)]
pub(super) fn unite(children: &[&OffsetStretch], base: usize, plane: &mut Plane) {
    for (part, united) in plane.as_chunks_mut::<IN_REGISTERS>().0.iter_mut().enumerate() {
        let mut bits = [0u64; IN_REGISTERS];
        for child in children {
            let offsets = &child.as_chunks::<IN_REGISTERS>().0[part];
            for column in 0..IN_REGISTERS {
                let place = u64::from(offsets[column].wrapping_sub(base as u16));
                bits[column] |= if place < 64 { 1 << place } else { 0 };
            }
        }
        *united = bits;
    }
}

/// Gives each column the least offset of the window that is neither `used` nor in the `planes`, or else the first
/// past the window, and moves `used` on. Returns the bits that its first word had in every column, after the choice.
#[inline(always)]
pub(super) fn choose(used: &mut [u64], planes: &[Plane], base: usize, offsets: &mut OffsetStretch) -> u64 {
    #[inline(always)]
    fn in_registers<const WORDS: usize>(
        used: &mut [u64],
        planes: &[Plane],
        base: usize,
        offsets: &mut OffsetStretch,
    ) -> u64 {
        let mut words: [u64; WORDS] = std::array::from_fn(|word| used[word]);
        let always = choose_in(&mut words, &planes[..WORDS], base, offsets);
        used.copy_from_slice(&words);
        always
    }
    match used.len() {
        1 => in_registers::<1>(used, planes, base, offsets),
        2 => in_registers::<2>(used, planes, base, offsets),
        3 => in_registers::<3>(used, planes, base, offsets),
        4 => in_registers::<4>(used, planes, base, offsets),
        _ => choose_in(used, planes, base, offsets),
    }
}

#[inline(always)]
fn choose_in(used: &mut [u64], planes: &[Plane], base: usize, offsets: &mut OffsetStretch) -> u64 {
    let mut always = !0;
    for (column, chosen) in offsets.iter_mut().enumerate() {
        // Adding one finds the lowest zero, with no branch for the CPU to guess.
        let mut carry = 1;
        let mut offset = base as u32;
        for (word, plane) in used.iter_mut().zip(planes) {
            let won = *word | plane[column];
            let (sum, overflows) = won.overflowing_add(carry);
            *word |= sum & !won;
            offset += (sum ^ won).count_ones() - u32::from(sum & !won != 0);
            carry = overflows.into();
        }
        *chosen = offset as u16;
        always &= used[0];
        for word in 0..used.len() {
            used[word] = used[word] >> 1 | used.get(word + 1).map_or(0, |next| next << 63);
        }
    }
    always
}
