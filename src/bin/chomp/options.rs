//! Options that several commands share.

use std::sync::Arc;

use bytesize::ByteSize;
use chomp_tablebase::{Cpu, Oriented, Position, Result, Settings, Table, Values};
use clap::{Args, ValueEnum};

use crate::{input::Parse, progress::Progress};

/// How a command that solves may use the machine.
#[derive(Args)]
pub struct Machine {
    /// Worker threads [default: every core]
    #[arg(long, value_name = "N", help_heading = "Machine")]
    threads: Option<usize>,
    /// The most memory to allocate, like 512M or 8GiB [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Machine")]
    memory: Option<u64>,
    /// The vector instructions to use
    #[arg(long, value_enum, default_value = "auto", help_heading = "Machine")]
    cpu: CpuChoice,
}

/// A bare `K`, `M`, `G` or `T` is binary, as in `ulimit` and Docker.
fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let unit_ending = if text.to_lowercase().ends_with(['k', 'm', 'g', 't']) { "iB" } else { "" };
    match format!("{text}{unit_ending}").parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
        _ => Err(format!("`{text}` is not a size of memory; write it like 512M or 8GiB")),
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum CpuChoice {
    Auto,
    Portable,
    Avx2,
    Avx512,
    Neon,
}

impl Machine {
    /// The settings, checked against this machine.
    pub fn settings(&self, progress: &Arc<Progress>) -> Result<Settings> {
        let settings = self.unchecked_settings(progress);
        settings.check().map(|()| settings)
    }

    pub fn unchecked_settings(&self, progress: &Arc<Progress>) -> Settings {
        let mut settings = Settings::new().observer(progress.clone()).cpu(match self.cpu {
            CpuChoice::Auto => Cpu::Auto,
            CpuChoice::Portable => Cpu::Portable,
            CpuChoice::Avx2 => Cpu::Avx2,
            CpuChoice::Avx512 => Cpu::Avx512,
            CpuChoice::Neon => Cpu::Neon,
        });
        if let Some(threads) = self.threads {
            settings = settings.threads(threads);
        }
        if let Some(bytes) = self.memory {
            settings = settings.memory(bytes);
        }
        settings
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ValuesChoice {
    /// Who wins
    Outcome,
    /// How many plies the game lasts
    Depth,
    /// The Grundy value
    Grundy,
}

impl From<ValuesChoice> for Values {
    fn from(choice: ValuesChoice) -> Self {
        match choice {
            ValuesChoice::Outcome => Self::Outcome,
            ValuesChoice::Depth => Self::Depth,
            ValuesChoice::Grundy => Self::Grundy,
        }
    }
}

/// How to read the positions that are asked of `table`. With that of a box, `[[5,5,3]]` is a box's.
pub fn parser_for(table: Option<&Table>) -> Parse {
    if table.is_some_and(|table| table.shape().is_box()) { Oriented::for_box } else { str::parse }
}

/// As [`parser_for`], for a command that cannot work with the transpose of a position of too many rows.
pub fn listed_position(text: &str, table: Option<&Table>) -> Result<Position> {
    let asked = parser_for(table)(text)?;
    if asked.transposed { text.parse() } else { Ok(asked.position) }
}

/// How a command prints a list of records.
#[derive(Args)]
#[group(multiple = false)]
pub struct TableFormat {
    /// How to print
    #[arg(long, value_enum)]
    format: Option<Style>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print CSV, with a header
    #[arg(long)]
    csv: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Style {
    Text,
    Csv,
    #[value(name = "jsonl", alias = "json")]
    Json,
}

impl TableFormat {
    pub fn style(&self) -> Style {
        match *self {
            Self { json: true, .. } => Style::Json,
            Self { csv: true, .. } => Style::Csv,
            Self { format, .. } => format.unwrap_or(Style::Text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_prefix_of_a_size_is_binary() {
        let sizes = ["512M", "8GiB", " 1.5g", "2 GB", "4096"].map(|text| parse_size(text).unwrap());
        assert_eq!(sizes, [512 << 20, 8 << 30, 3 << 29, 2_000_000_000, 4096]);
        assert!(["", "0", "lots", "-1G", "G"].iter().all(|text| parse_size(text).is_err()));
    }
}
