//! Long work tells its observer how far it is.

use std::sync::{Arc, Mutex};

use chomp_tablebase::{Filter, Generator, Observer, Prober, Settings};

/// The name, the total and the units done of each stage.
#[derive(Default)]
struct Stages(Mutex<Vec<(String, u64, u64)>>);

impl Observer for Stages {
    fn begin(&self, stage: &str, total: u64) {
        self.0.lock().unwrap().push((stage.to_owned(), total, 0));
    }

    fn advance(&self, units: u64) {
        self.0.lock().unwrap().last_mut().unwrap().2 += units;
    }
}

#[test]
fn proofs_listings_and_openings_count_their_work_to_its_end() {
    for board in ["7x8", "3x300"] {
        let stages = Arc::new(Stages::default());
        let settings = Settings::new().observer(stages.clone());
        let table = Generator::new(board.parse().unwrap()).settings(settings).solve().unwrap();
        stages.0.lock().unwrap().clear();
        Prober::with_table(table.clone()).proof(&board.parse().unwrap(), 3).unwrap();
        assert!(table.positions(table.shape(), Filter::P).unwrap().all(|batch| batch.is_ok()));
        assert!(table.openings().unwrap().all(|found| found.is_ok()));
        let stages = stages.0.lock().unwrap();
        assert!(stages.iter().all(|(_, total, done)| total == done), "{stages:?}");
        for name in ["finding the moves of ply 3", "evaluating ply 2", "listing positions"] {
            assert!(stages.iter().any(|stage| stage.0 == name && stage.1 > 1), "{name}: {stages:?}");
        }
    }
}
