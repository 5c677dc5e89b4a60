//! Lists of small numbers: LEB128 under zstd, after a few plain words.

use crate::{
    file::{
        Fault,
        packing::{self, DOES_NOT_UNPACK, Repeats},
    },
    run::{Error, Result},
};

/// The most that a block unpacks to. Real ones stay under a hundredth of this.
const MOST_BYTES: usize = 64 << 20;
const MALFORMED: Fault = "holds a malformed number";

#[derive(Default)]
pub(super) struct NumberWriter(pub Vec<u8>);

impl NumberWriter {
    pub fn unsigned(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// `number`, as its distance from `near`.
    pub fn near(&mut self, near: u64, number: u64) {
        self.unsigned(if number >= near { 2 * (number - near) } else { 2 * (near - number) - 1 });
    }

    pub fn finish(self, head: &[u32]) -> Result<Vec<u8>> {
        if self.0.len() > MOST_BYTES {
            return Err(Error::limit("the state of some rows is too large for a checkpoint; please report this board"));
        }
        let frame = packing::pack(&self.0, Repeats::Often)?;
        Ok(head.iter().flat_map(|word| word.to_le_bytes()).chain(frame).collect())
    }
}

/// The plain words that a payload starts with.
pub(super) fn head<const N: usize>(payload: &[u8]) -> Result<[u32; N], Fault> {
    let words = payload.as_chunks().0.first_chunk::<N>().ok_or("is too short")?;
    Ok(words.map(u32::from_le_bytes))
}

pub(super) struct NumberReader {
    bytes: Vec<u8>,
    at: usize,
}

impl NumberReader {
    /// Unpacks what follows so many plain words.
    pub fn new(payload: &[u8], head_words: usize) -> Result<Self, Fault> {
        let frame = payload.get(4 * head_words..).ok_or("is too short")?;
        let size = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten();
        let size = size.filter(|&size| size <= MOST_BYTES as u64).ok_or(DOES_NOT_UNPACK)?;
        let mut bytes = Vec::with_capacity(size as usize);
        packing::unpack(frame, &mut bytes)?;
        Ok(Self { bytes, at: 0 })
    }

    pub fn bytes(&mut self, count: usize) -> Result<&[u8], Fault> {
        self.at += count;
        self.bytes.get(self.at - count..self.at).ok_or("is too short")
    }

    /// A number of at most `most`, which is below 2^32.
    #[inline]
    pub fn unsigned(&mut self, most: u64) -> Result<u64, Fault> {
        let mut number = 0;
        for shift in (0..35).step_by(7) {
            let byte = self.bytes(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return if number <= most { Ok(number) } else { Err(MALFORMED) };
            }
        }
        Err(MALFORMED)
    }

    /// The inverse of [`NumberWriter::near`], for a number within `range`.
    #[inline]
    pub fn near(&mut self, near: u64, range: std::ops::RangeInclusive<u64>) -> Result<u64, Fault> {
        let code = self.unsigned(u32::MAX.into())?;
        let number = if code % 2 == 0 { Some(near + code / 2) } else { near.checked_sub(code.div_ceil(2)) };
        number.filter(|number| range.contains(number)).ok_or("holds a value that its row cannot have")
    }

    pub fn finish(self) -> Result<(), Fault> {
        if self.at == self.bytes.len() { Ok(()) } else { Err("is too long") }
    }
}
