//! What a heap game would take. The same game is solved with ever more of its stones, and its growth is carried on.

use std::time::{Duration, Instant};

use chomp_tablebase::{ErrorKind, Estimate, Result, Settings, games::Retrograde};

use super::{rules::HeapGame, starts::Starts};

/// The samples end with the first that takes so long.
const SAMPLE_TIME: Duration = Duration::from_millis(100);
/// They are not held to a smaller budget than this, so that a game which does not fit has figures too.
const LEAST_SAMPLE_BYTES: u64 = 256 << 20;
/// A position takes about so many times longer in a table that is far larger than the CPU's caches.
const PAST_THE_CACHES: f64 = 1.5;

pub fn estimate(game: &HeapGame, starts: &Starts, settings: &Settings) -> Result<Estimate> {
    let [last, first] = starts.ends();
    let mut estimate = Estimate::new(f64::INFINITY, u64::MAX, u64::MAX);
    let is_valid = game.check_start(&last).and(game.check_start(&first)).is_ok();
    let budget = settings.memory_budget()?;
    if is_valid {
        let (positions, seconds) = by_samples(game, starts, &settings.clone().memory(budget.max(LEAST_SAMPLE_BYTES)))?;
        let bytes = Retrograde::new(game.clone(), settings)?.bytes_for(&last, positions);
        estimate = Estimate::new(seconds, bytes, 0).within_memory("the game", budget);
    }
    match starts.solver(game.clone(), settings) {
        Err(refusal) if refusal.kind() == ErrorKind::Limit => estimate.refusal = estimate.refusal.or(Some(refusal)),
        other => drop(other?),
    }
    Ok(estimate)
}

/// The positions of the whole game, and its seconds.
fn by_samples(game: &HeapGame, starts: &Starts, settings: &Settings) -> Result<(f64, f64)> {
    let [last, first] = starts.ends();
    let heaps = last.len() as f64;
    let longest_way = starts.count().max(game.distance(&first).max(game.distance(&last)) as f64);
    // Each step lengthens the way so much that the positions about double, at most.
    let mut steps_left = (heaps * longest_way.log2()) as u32;
    let mut counts = Vec::new();
    loop {
        let times = (f64::from(steps_left) / heaps).exp2();
        let started = Instant::now();
        let mut solver = Retrograde::new(game.shrunk(times), settings)?;
        for start in starts.shrunk(times).iter() {
            solver.solve(&start)?;
            solver.winning_moves(&start)?;
        }
        let time = started.elapsed();
        let positions = solver.solved().count() as f64;
        if steps_left == 0 {
            return Ok((positions, time.as_secs_f64()));
        }
        // Rounding makes single steps uneven, so growth is taken over the last doubling of the way.
        if let Some(before) = counts.iter().nth_back(last.len() - 1).filter(|_| time >= SAMPLE_TIME) {
            let more = times.powf(f64::log2(positions / before).clamp(0.0, heaps));
            return Ok((more * positions, more * PAST_THE_CACHES.min(more) * time.as_secs_f64()));
        }
        counts.push(positions);
        steps_left -= 1;
    }
}
