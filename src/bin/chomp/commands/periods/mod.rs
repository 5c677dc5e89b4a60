mod args;
mod row_summary;
pub mod rows;
mod tail_summary;
pub mod tails;

use std::sync::Arc;

use chomp_tablebase::{Source, Table, Values};

pub use self::args::Args;
use crate::{progress::Progress, refusal};

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    let source = Source::open(&args.source, &settings)?;
    let stored = source.stored().filter(|table| table.tails().is_ok()).map(Table::values);
    let values = args.values.map(Values::from).or(stored).unwrap_or_default();
    let shape = source.shape();
    shape.require_board()?;
    let refusal = match values {
        Values::Depth => "depths have no periods; --values takes outcome or grundy here".to_owned(),
        Values::Outcome if args.max_value.is_some() || args.infinite => {
            "--max-value and --infinite go only with --values grundy".to_owned()
        }
        Values::Outcome if !source.has_tails() => return Ok(rows::run(&args, &source, progress)?),
        _ if args.every_position => {
            format!("--every-position is for the outcomes of three rows, like 3x1000, and not for {shape}")
        }
        _ => return Ok(tails::run(&args, &tails::upright(source, &settings)?, values, progress)?),
    };
    Err(refusal::input(refusal).into())
}
