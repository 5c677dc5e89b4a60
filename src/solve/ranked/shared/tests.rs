use std::{
    env,
    sync::atomic::{AtomicU64, Ordering::SeqCst},
    thread,
    time::Duration,
};

use super::{testing::swept_by, *};
use crate::{
    run::Settings,
    solve::{
        ranked::{BATCH_RANKS, Borrowed, TileRanks},
        sink::Collected,
    },
};

const TILES: usize = 300;
const TILE_RANKS: u64 = BATCH_RANKS as u64;

/// Tiles of one key that read nothing, and are all P. So one process has them all, and needs no other.
#[derive(Default)]
struct Plain {
    solved: AtomicU64,
    /// The most tiles that have been solved and not yet taken by the sink.
    most_waiting: AtomicU64,
}

impl Geometry for Plain {
    fn len(&self) -> usize {
        TILES
    }

    fn ranks(&self, tile: usize) -> Range<u64> {
        tile as u64 * TILE_RANKS..(tile as u64 + 1) * TILE_RANKS
    }

    fn standing(&self, tile: usize) -> Standing {
        Standing { key: 0, level: 0, anchor: tile as u64 * TILE_RANKS, work: TILE_RANKS }
    }

    fn reads(&self, _tile: usize, _visit: impl FnMut(usize)) {}

    fn lists(&self, _tile: usize) -> Range<usize> {
        0..0
    }
}

impl Tiles for Plain {
    type Workspace = ();

    fn len(&self) -> usize {
        TILES
    }

    fn ranks(&self, tile: usize) -> Range<u64> {
        Geometry::ranks(self, tile)
    }

    fn waits_on(&self, _tile: usize, _visit: impl FnMut(usize)) {}

    fn workspace(&self) -> Result<()> {
        Ok(())
    }

    fn solve(&self, tile: usize, _borrowed: &Borrowed, (): &mut ()) -> Result<TileRanks> {
        self.solved.fetch_add(1, SeqCst);
        Ok(TileRanks {
            in_pieces: (0..TILE_RANKS as u32).collect(),
            pieces: vec![(tile as u64 * TILE_RANKS, BATCH_RANKS)],
        })
    }
}

struct SlowSink<'a>(&'a Plain, &'a Collected<u64>);

impl Sink<u64> for SlowSink<'_> {
    type Part = Vec<u64>;

    fn prepare(&self, number: usize, batch: &[u64]) -> Result<Vec<u64>> {
        thread::sleep(Duration::from_millis(if number == 0 { 100 } else { 0 }));
        self.0.most_waiting.fetch_max(self.0.solved.load(SeqCst) - number as u64, SeqCst);
        self.1.prepare(number, batch)
    }

    fn commit(&self, parts: Vec<Vec<u64>>) -> Result<()> {
        self.1.commit(parts)
    }
}

#[test]
fn a_slow_sink_holds_back_a_process_that_needs_nothing_from_it() {
    let (plain, run, folder) = (Plain::default(), Run::new(&Settings::new()).unwrap(), env::temp_dir());
    let sparseness = TILE_RANKS as f64 / route::LEG_P_POSITIONS;
    let terms = Terms { processes: 2, skew: TILE_RANKS, sparseness, ..Terms::default() };
    let process = |me: usize, role: Role<'_>, sink: &Collected<u64>| {
        let (part, flow) = (role.into_part().unwrap(), Flow { workers: 1, window: 1, group_tiles: 1 });
        let route = Route::new(&plain, terms, &part, &run)?;
        assert_eq!(route.task_of(0).is_some(), me == 1);
        route.perform(&plain, &Shelf::new(0, 0, 0, &folder), part, &SlowSink(&plain, sink), flow, &run)
    };
    assert!(swept_by(2, None, process).into_iter().eq(0..TILES as u64 * TILE_RANKS));
    assert!(plain.most_waiting.into_inner() < 60);
}
