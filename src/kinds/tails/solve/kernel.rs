//! The two loops that take the time. Both work on a *stretch* of columns, and on a *window* of offsets.

use crate::run::vector::Lanes;

/// The columns in a stretch.
pub(super) const STRETCH: usize = 128;

pub(super) type OffsetStretch = [u16; STRETCH];
pub(super) type ByteStretch = [u8; STRETCH];
/// For each column, a bit for each of 64 offsets.
pub(super) type Plane = [u64; STRETCH];

/// Where a plane has this `column`. A vector of offsets gives the first byte of each lane, then the second, and so on.
#[inline(always)]
fn slot<L: Lanes>(column: usize) -> usize {
    let within = column % (8 * L::COUNT);
    column - within + within % 8 * L::COUNT + within / 8
}

/// Marks the 64 offsets from `base` on that any of the children has. Those that are `narrow` have only low bytes, and
/// there are none unless all 64 fit a byte.
#[inline(always)]
pub(super) fn unite<L: Lanes>(
    lanes: L,
    narrow: &[&ByteStretch],
    wide: &[[&ByteStretch; 2]],
    base: usize,
    plane: &mut Plane,
) {
    let columns = 8 * L::COUNT;
    for first in (0..STRETCH).step_by(columns) {
        let mut bits = [lanes.splat(0); 8];
        let mut places = [0; 64];
        for low in narrow {
            for column in 0..columns {
                places[column] = low[first + column].wrapping_sub(base as u8);
            }
            mark(lanes, &places, &mut bits);
        }
        for [low, high] in wide {
            for column in 0..columns {
                let offset = u16::from_le_bytes([low[first + column], high[first + column]]);
                places[column] = offset.wrapping_sub(base as u16).min(64) as u8;
            }
            mark(lanes, &places, &mut bits);
        }
        for (byte, bits) in bits.into_iter().enumerate() {
            lanes.store(bits, &mut plane[first + byte * L::COUNT..]);
        }
    }
}

/// Sets the bit of each of a vector's worth of `places` that is below 64.
#[inline(always)]
fn mark<L: Lanes>(lanes: L, places: &[u8; 64], bits: &mut [L::Vector; 8]) {
    let places = lanes.load(&bytemuck::cast::<_, [u64; 8]>(*places).map(u64::from_le));
    for (byte, bits) in (0..).zip(bits) {
        let place = lanes.and(lanes.shift_down(places, lanes.splat(8 * byte)), lanes.splat(0xff));
        *bits = lanes.or(*bits, lanes.single_bit(place));
    }
}

/// Gives each column the least offset of the window that is neither `used` nor in the `planes`, or else the first
/// past the window, and moves `used` on. Returns the bits that its first word had in every column, after the choice.
#[inline(always)]
pub(super) fn choose<L: Lanes>(used: &mut [u64], planes: &[Plane], base: usize, offsets: &mut OffsetStretch) -> u64 {
    #[inline(always)]
    fn in_registers<L: Lanes, const WORDS: usize>(
        used: &mut [u64],
        planes: &[Plane],
        base: usize,
        offsets: &mut OffsetStretch,
    ) -> u64 {
        let mut words: [u64; WORDS] = std::array::from_fn(|word| used[word]);
        let always = choose_in::<L>(&mut words, &planes[..WORDS], base, offsets);
        used.copy_from_slice(&words);
        always
    }
    match used.len() {
        1 => in_registers::<L, 1>(used, planes, base, offsets),
        2 => in_registers::<L, 2>(used, planes, base, offsets),
        3 => in_registers::<L, 3>(used, planes, base, offsets),
        4 => in_registers::<L, 4>(used, planes, base, offsets),
        _ => choose_in::<L>(used, planes, base, offsets),
    }
}

#[inline(always)]
fn choose_in<L: Lanes>(used: &mut [u64], planes: &[Plane], base: usize, offsets: &mut OffsetStretch) -> u64 {
    let mut always = !0;
    for (column, chosen) in offsets.iter_mut().enumerate() {
        // Adding one finds the lowest zero, with no branch for the CPU to guess.
        let mut carry = 1;
        let mut offset = base as u32;
        for (word, plane) in used.iter_mut().zip(planes) {
            let won = *word | plane[slot::<L>(column)];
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
