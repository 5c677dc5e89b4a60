use std::path::PathBuf;

use crate::{
    dry_run::DryRun,
    options::{Machine, ValuesChoice},
};

/// List where each third row, or each tail of lower rows, ends, or its proved period
///
/// For three rows the columns are r, first_p = f(r,r), period (0 if the row ends), q (where it ends, or where its
/// period starts) and offsets (one period of p - q, from there on). For 4 to 16 rows, tail (the rows from the third
/// down) stands in the place of r and first_p, and q is empty if the tail has no P-position. With Grundy values, each
/// tail has a line for each value, which is about the positions that have it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp periods 3x10000 --min-period 3\n  chomp periods 3x10000 --summary\n  \
                        chomp periods 3x9999 --summary --every-position\n  \
                        chomp periods 4x100 --summary\n  chomp periods 3x40 --values grundy --infinite")]
pub struct Args {
    /// A table of three rows or of tails, or a board to solve on the spot
    pub source: PathBuf,
    /// Outcomes, or Grundy values [default: what the table holds, or outcome]
    #[arg(long, value_enum)]
    pub values: Option<ValuesChoice>,
    /// The greatest Grundy value [default: the table's, or as far as two infinite rows over every tail need]
    #[arg(long, value_name = "G")]
    pub max_value: Option<u32>,
    /// With Grundy values: list only that of two infinite rows over each tail, which is empty if it is above the greatest
    #[arg(long, conflicts_with_all = ["summary", "min_period"])]
    pub infinite: bool,
    /// Count those of each period; for three rows, give the extreme distances from the conjectured lines too
    #[arg(long)]
    pub summary: bool,
    /// With --summary, for three rows: sweep, and measure the distance of every P-position from the nearer line
    #[arg(long, requires = "summary")]
    pub every_position: bool,
    /// Only those whose period is at least this
    #[arg(long, value_name = "K", default_value_t = 0, conflicts_with = "summary")]
    pub min_period: usize,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub dry_run: DryRun,
    #[command(flatten)]
    pub machine: Machine,
}
