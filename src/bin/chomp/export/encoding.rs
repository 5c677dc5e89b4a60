//! How an export becomes bytes: its format, and the compression that its name asks for.

use std::{io::Write, path::Path};

use chomp_tablebase::{Batch, Error, Result};
use clap::ValueEnum;
use flate2::write::GzEncoder;

use super::{format::Format, selection::Selection};
use crate::refusal;

/// Endings that tell a reader to unpack the file, in a way that is not written here.
const OTHER_ARCHIVES: [&str; 16] =
    ["7z", "br", "bz", "bz2", "gzip", "lz", "lz4", "lzma", "rar", "snappy", "tar", "tgz", "xz", "z", "zip", "zstd"];

#[derive(Clone, Copy)]
pub struct Encoding {
    pub format: Format,
    compression: Option<Compression>,
}

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Zstd,
}

impl Encoding {
    /// The `chosen` format, or that which `path` ends in. With neither, it is CSV.
    pub fn new(chosen: Option<Format>, path: Option<&Path>) -> Result<Self> {
        let name = path.and_then(Path::file_name).unwrap_or_default().to_string_lossy().to_lowercase();
        let mut endings = Vec::from_iter(name.split('.').skip(1));
        let compression = match endings.last() {
            Some(&"gz") => Some(Compression::Gzip),
            Some(&"zst") => Some(Compression::Zstd),
            _ => None,
        };
        if compression.is_some() {
            endings.pop();
        }
        let ending = endings.pop().unwrap_or_default();
        if OTHER_ARCHIVES.contains(&ending) {
            return Err(refusal::input(format!("cannot write .{ending}; to compress, end the name in .gz or .zst")));
        }
        let named = if path.is_some() { Format::from_str(ending, true).ok() } else { Some(Format::Csv) };
        match chosen.or(named) {
            None => Err(refusal::input(
                "the output's name does not end in .csv, .jsonl or .parquet; say which with --format",
            )),
            Some(Format::Parquet) if compression.is_some() => {
                Err(refusal::input("Parquet is compressed already; end the name in .parquet"))
            }
            Some(format) => Ok(Self { format, compression }),
        }
    }

    pub fn is_compressed(self) -> bool {
        self.compression.is_some() || self.format == Format::Parquet
    }

    /// As [`Format::write`].
    pub fn write(
        self,
        selection: &Selection,
        out: &mut (dyn Write + Send),
        name: &Path,
        watch: impl FnMut(&Batch),
    ) -> Result<()> {
        let failure = |error| Error::file("write", name, error);
        match self.compression {
            None => self.format.write(selection, out, name, watch),
            Some(Compression::Gzip) => {
                let mut packer = GzEncoder::new(out, flate2::Compression::default());
                self.format.write(selection, &mut packer, name, watch)?;
                packer.try_finish().map_err(failure)
            }
            Some(Compression::Zstd) => {
                let mut packer = zstd::Encoder::new(out, zstd::DEFAULT_COMPRESSION_LEVEL).map_err(failure)?;
                packer.include_checksum(true).map_err(failure)?;
                self.format.write(selection, &mut packer, name, watch)?;
                packer.do_finish().map_err(failure)
            }
        }
    }
}
