//! Simulates how much faster `generate` would be on many cores, from task times measured on one.
//!
//!     cargo run --release --example replay -- 10x42 64 [depth|grundy]

use std::{env, error::Error, sync::Arc, time::Instant};

use chomp_tablebase::{Generator, Replay, Settings, Values};

fn main() -> Result<(), Box<dyn Error>> {
    let board = env::args().nth(1).ok_or("give a board, and a number of workers")?.parse()?;
    let workers = env::args().nth(2).map_or(Ok(64), |workers| workers.parse())?;
    let values = match env::args().nth(3).as_deref() {
        Some("depth") => Values::Depth,
        Some("grundy") => Values::Grundy,
        _ => Values::Outcome,
    };
    let (folder, started, replay) = (tempfile::tempdir()?, Instant::now(), Arc::new(Replay::start()));
    let settings = Settings::new().threads(workers).replay(replay.clone());
    let _generated = Generator::new(board).values(values).settings(settings).write(folder.path().join("table"))?;
    let (speed_up, seconds) = (replay.speed_up(), started.elapsed().as_secs_f64());
    println!("{board}: {seconds:.2} s on one thread; a simulated speed-up of {speed_up:.1} on {workers} workers");
    Ok(())
}
