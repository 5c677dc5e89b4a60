use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Check, Table, verify};
use indicatif::HumanCount;
use serde::Serialize;

use super::info::{self, InfoJson};
use crate::{
    dry_run::{self, DryRun},
    options::Machine,
    output,
    progress::Progress,
};

/// Check a table's checksums and digest, and its answers by the rules of the game
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp verify 10x42.chomp\n  chomp verify 14x14.chomp --full")]
pub struct Args {
    /// The table file
    table: PathBuf,
    /// Check every position by the rules, and not only a random sample
    #[arg(long)]
    full: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct VerifiedJson {
    #[serde(flatten)]
    info: InfoJson,
    ok: bool,
    check: &'static str,
    checked_blocks: u64,
    checked_positions: u64,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let table = Table::open_with(&args.table, &args.machine.settings(progress)?)?;
    let check = if args.full { Check::Full } else { Check::Sample };
    if args.dry_run.is_set {
        return Ok(dry_run::print(&check.estimate(&table)?, args.json)?);
    }
    let verified = verify(&table, check)?;
    let info = table.info()?;
    progress.clear();
    if args.json {
        return Ok(output::json(&VerifiedJson {
            info: InfoJson::new(&info),
            ok: true,
            check: if args.full { "full" } else { "sample" },
            checked_blocks: verified.blocks,
            checked_positions: verified.positions,
        })?);
    }
    let name = output::plain(args.table.display());
    let positions = HumanCount(verified.positions);
    output::line(format_args!("{name} is OK: its structure, checksums and digest hold"))?;
    output::line(match args.full {
        true => format!("Every position follows the rules ({positions} checked)"),
        false => format!("A random sample follows the rules ({positions} checked); --full checks every position"),
    })?;
    Ok(info::print_text(&info)?)
}
