//! Sweeps a board with no table, by a chosen plan, and prints one JSON object: its count, digest,
//! openings, and the times of its tasks. `make-data` and `measure` run it.
//!
//!     cargo run --release --example survey -- 10x42 --plan-threads 128

use std::time::Instant;

use chomp_tablebase::{
    Board, Cpu, Settings,
    internal::{
        generate::outcomes::survey,
        run::{Run, parse_bytes},
        solve::sieve::{Carries, Plan},
    },
};
use clap::Parser;
use serde_json::json;

#[derive(Parser)]
struct Args {
    board: Board,
    #[arg(long)]
    threads: Option<usize>,
    #[arg(long, value_parser = parse_bytes)]
    memory: Option<u64>,
    /// Use no vector instructions
    #[arg(long)]
    portable: bool,
    /// Plan for this many threads, whatever number runs
    #[arg(long)]
    plan_threads: Option<usize>,
    /// Fix this many rows in a tile
    #[arg(long, conflicts_with = "retile")]
    top_rows: Option<usize>,
    /// With --top-rows: rebuild the carries, and do not keep them
    #[arg(long, requires = "top_rows")]
    rebuild: bool,
    /// Take the best plan that cuts the board otherwise than the very best does
    #[arg(long)]
    retile: bool,
    /// List the openings of every board within
    #[arg(long)]
    openings: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut settings = Settings::new().cpu(if args.portable { Cpu::Portable } else { Cpu::Auto });
    settings = args.threads.into_iter().fold(settings, Settings::threads);
    settings = args.memory.into_iter().fold(settings, Settings::memory);
    let (board, run) = (args.board, Run::new(&settings)?);
    let threads = args.plan_threads.unwrap_or(run.threads());
    let carries = if args.rebuild { Carries::Rebuild } else { Carries::Keep };
    let plan = match args.top_rows {
        Some(top_rows) => Plan::with_tiling(board, top_rows, carries, threads, run.memory())?,
        None if args.retile => Plan::second(board, threads, run.memory())?,
        None => Plan::new(board, threads, run.memory())?,
    };

    let started = Instant::now();
    let found = survey(board, &plan, &run)?;
    let (seconds, mut openings) = (started.elapsed().as_secs_f64(), Vec::new());
    if args.openings {
        found.openings.for_each(&mut |board, moves| {
            let moves: Vec<String> = moves.iter().map(|bite| format!("{}:{}", bite.row, bite.col)).collect();
            openings.push(json!([board.rows(), board.cols(), moves.join(" ")]));
            Ok(())
        })?;
    }
    let object = json!({
        "positions": plan.ranker().positions(),
        "p_positions": found.tally.count,
        "digest": format!("{:016x}", found.tally.digest),
        "cpu": format!("{:?}", run.cpu().cpu()).to_lowercase(),
        "top_rows": plan.top_rows,
        "carries": format!("{:?}", plan.carries).to_lowercase(),
        "workers": plan.workers,
        "planned_bytes": plan.memory_bytes,
        "scratch_bytes": plan.scratch_bytes,
        "seconds": seconds,
        "work_seconds": found.profile.work.as_secs_f64(),
        "chain_seconds": found.profile.longest_chain.as_secs_f64(),
        "openings": openings,
    });
    println!("{object}");
    Ok(())
}
