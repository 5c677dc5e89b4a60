//! The zstd frames within blocks.

use std::cell::RefCell;

use zstd::{
    bulk::{Compressor, Decompressor},
    zstd_safe::{CParameter, ParamSwitch, WriteBuf},
};

use super::Fault;
use crate::run::{Error, Result};

pub const DOES_NOT_UNPACK: Fault = "does not unpack";

thread_local! {
    // Making a context costs as much as a block does.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// Whether some bytes repeat in runs.
#[derive(Clone, Copy)]
pub enum Repeats {
    /// They are hardly looked for, and all is left to Huffman coding.
    Seldom,
    Often,
}

pub fn pack(bytes: &[u8], repeats: Repeats) -> Result<Vec<u8>> {
    let is_seldom = matches!(repeats, Repeats::Seldom);
    let level = if is_seldom { -1000 } else { 1 };
    let huffman = if is_seldom { ParamSwitch::Enable } else { ParamSwitch::Auto };
    let frame = COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_parameter(CParameter::CompressionLevel(level))?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(huffman))?;
        compressor.compress(bytes)
    });
    frame.map_err(|error| Error::limit(format!("cannot compress a block: {error}")))
}

/// Unpacks `frame` into `room`, which does not grow, and returns its length.
pub fn unpack<W: WriteBuf + ?Sized>(frame: &[u8], room: &mut W) -> Result<usize, Fault> {
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(frame, room)).or(Err(DOES_NOT_UNPACK))
}
