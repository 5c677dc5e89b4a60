//! How numbers and text lie in a message. All are little-endian.

use crate::run::{Error, ErrorKind, Result};

/// The error for a message that no process of this version would send.
pub(crate) fn garbled() -> Error {
    Error::new(ErrorKind::Damaged, "a message from another process makes no sense; are they all the same build?")
}

#[derive(Default)]
pub(crate) struct Message(pub Vec<u8>);

impl Message {
    pub fn number(&mut self, number: u64) -> &mut Self {
        self.0.extend(number.to_le_bytes());
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.number(text.len() as u64).0.extend(text.as_bytes());
        self
    }

    pub fn items(&mut self, items: &[u16]) -> &mut Self {
        self.0.extend((items.len() as u32).to_le_bytes());
        self.0.extend(items.iter().flat_map(|item| item.to_le_bytes()));
        self
    }

    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0)
    }
}

/// What is left of a [`Message`].
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn number(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        let length = self.number()? as usize;
        str::from_utf8(self.bytes(length)?).map_err(|_| garbled())
    }

    pub fn items(&mut self) -> Result<impl ExactSizeIterator<Item = u16> + use<'a>> {
        let count = u32::from_le_bytes(self.array()?) as usize;
        Ok(self.bytes(count.saturating_mul(2))?.as_chunks().0.iter().map(|&item| u16::from_le_bytes(item)))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N)?.try_into().map_err(|_| garbled())
    }

    fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(garbled)
    }
}
