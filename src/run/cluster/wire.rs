//! How numbers and text lie in a message. Numbers are little-endian.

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

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u64).0.extend(bytes);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// As they lie in memory, since a solver may have packed shorter numbers into them.
    pub fn words(&mut self, words: &[u32]) -> &mut Self {
        self.bytes(bytemuck::cast_slice(words))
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
        let (number, rest) = self.0.split_first_chunk().ok_or_else(garbled)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*number))
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length).ok_or_else(garbled)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| garbled())
    }

    pub fn words(&mut self) -> Result<Box<[u32]>> {
        Ok(self.bytes()?.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect())
    }
}
