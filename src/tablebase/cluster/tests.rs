use std::{
    fs,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::*;
use crate::{ErrorKind, Generator, Layout, Source, Values, run::cluster::channels::on_threads};

/// What the first of so many `processes` makes of the cluster. Each has its own `settings`.
fn led<T: Send>(
    processes: usize,
    settings: impl Fn(usize) -> Settings + Sync,
    job: impl Fn(&Cluster) -> T + Sync,
) -> T {
    let process = |transport: Box<dyn Transport>| {
        let settings = settings(transport.me());
        Cluster::join_over(transport, "a test", &settings).unwrap().map(|cluster| job(&cluster))
    };
    let mut results = on_threads(processes, process);
    assert!(results[1..].iter().all(Option::is_none));
    results.swap_remove(0).unwrap()
}

fn uneven(process: usize) -> Settings {
    Settings::new().threads(1 + process % 2).memory(1 << 30)
}

fn generator(shape: &str) -> Generator {
    Generator::new(shape.parse().unwrap())
}

fn written(generator: &Generator, settings: Settings, path: &Path) -> Vec<u8> {
    generator.clone().settings(settings).force(true).write(path).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn a_cluster_writes_the_bytes_of_one_process() {
    let folder = tempfile::tempdir().unwrap();
    let [narrow, path] = ["narrow", "table"].map(|name| folder.path().join(name));
    generator("9x11").write(&narrow).unwrap();
    let shared = ["12x12", "20x6", "3x3x8", "2x2x3x3", "1x7x9"].map(generator).into_iter();
    let shared =
        Vec::from_iter(shared.chain([generator("9x10").layout(Layout::Dense), generator("9x14").extend_from(&narrow)]));
    let alone = ["1x1", "2x50", "3x40", "4x200", "1x1x1"].map(generator);
    let expected = Vec::from_iter(shared.iter().chain(&alone).map(|table| written(table, Settings::new(), &path)));
    for processes in 1..=3 {
        led(processes, uneven, |cluster| {
            for (index, (table, expected)) in shared.iter().chain(&alone).zip(&expected).enumerate() {
                let before = cluster.traffic();
                assert!(written(table, cluster.settings(), &path) == *expected, "{table:?} by {processes}");
                assert_eq!(cluster.traffic() > before, processes > 1 && index < shared.len(), "{table:?}");
            }
        });
    }
}

#[test]
fn openings_are_the_same_and_send_less_than_a_table() {
    let openings = |shape: &str, settings: &Settings| {
        let source = Source::open(shape, settings).unwrap();
        let mut lines = Vec::new();
        let mut add = |line: String| {
            lines.push(line);
            Ok(())
        };
        source.for_each_opening(|shape, moves| add(format!("{shape} {moves:?}"))).unwrap();
        lines
    };
    for shape in ["14x11", "3x9x3", "8x1x10"] {
        let (lines, for_openings, in_all) = led(3, uneven, |cluster| {
            let lines = openings(shape, &cluster.settings());
            let for_openings = cluster.traffic();
            generator(shape).settings(cluster.settings()).solve().unwrap();
            (lines, for_openings, cluster.traffic())
        });
        assert_eq!(lines, openings(shape, &Settings::new()), "{shape}");
        assert!(0 < for_openings && for_openings < in_all - for_openings, "{shape}");
    }
}

/// Counts the ranks that the first process has written.
#[derive(Default)]
struct Written(AtomicU64, Mutex<Vec<String>>);

impl Observer for Written {
    fn advance(&self, ranks: u64) {
        self.0.fetch_add(ranks, Relaxed);
    }

    fn notice(&self, message: &str) {
        self.1.lock().unwrap().push(message.to_owned());
    }
}

struct CancelsAfter(Arc<Written>, u64);

impl Observer for CancelsAfter {
    fn cancelled(&self) -> bool {
        self.0.0.load(Relaxed) > self.1
    }
}

#[test]
fn a_job_that_any_process_stops_goes_on_with_any_number() {
    let folder = tempfile::tempdir().unwrap();
    for (shape, ranks) in [("14x14", 20_000_000), ("3x3x16", 10_000_000)] {
        let table = generator(shape);
        let path = folder.path().join(shape);
        let expected = written(&table, Settings::new(), &folder.path().join("alone"));
        for then in [1, 2] {
            let progress = Arc::new(Written::default());
            let settings = |process: usize| match process {
                0 => uneven(0).observer(progress.clone()),
                _ => uneven(0)
                    .observer(Arc::new(CancelsAfter(progress.clone(), if process == 2 { ranks / 10 } else { !0 }))),
            };
            let error =
                led(3, settings, |cluster| table.clone().settings(cluster.settings()).write(&path).unwrap_err());
            assert!(error.kind() == ErrorKind::Interrupted && error.to_string().starts_with("process 2"), "{error}");
            assert!(progress.1.lock().unwrap().iter().any(|notice| notice.contains("among 3 processes")));
            let resumed =
                led(then, uneven, |cluster| table.clone().settings(cluster.settings()).write(&path).unwrap().resumed);
            assert!(resumed && fs::read(&path).unwrap() == expected, "{shape} by {then}");
            fs::remove_file(&path).unwrap();
        }
    }
}

#[test]
fn an_estimate_has_the_memory_of_each_process_and_the_least_budget_decides() {
    let alone = generator("20x20").settings(Settings::new().threads(1).memory(1 << 34)).estimate(None).unwrap();
    let estimate = |shape: &str, least: u64| {
        let settings = |process: usize| Settings::new().threads(1).memory(if process == 3 { least } else { 1 << 34 });
        led(4, settings, |cluster| generator(shape).settings(cluster.settings()).estimate(None).unwrap())
    };
    let shared = estimate("20x20", 1 << 34);
    assert!(alone.process_memory_bytes.is_empty());
    assert_eq!(shared.process_memory_bytes, [shared.memory_bytes; 4]);
    assert!(shared.memory_bytes < alone.memory_bytes / 2, "{shared}");
    for shape in ["20x20", "4x4x5"] {
        assert!(
            estimate(shape, 1 << 20).refusal.is_some_and(|error| error.to_string().contains("each of 4 processes"))
        );
    }
}

#[test]
fn values_are_refused_and_the_settings_outlive_the_cluster() {
    let settings = led(2, uneven, |cluster| {
        let refused = generator("5x5").values(Values::Depth).settings(cluster.settings()).solve();
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Input);
        cluster.settings()
    });
    assert!(generator("5x5").settings(settings).solve().is_ok());
}
