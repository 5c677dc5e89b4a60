//! Depth and Grundy values, against a plain array solver.
//!
//! ```text
//! cargo bench --bench values                      criterion, on 11x11
//! cargo bench --bench values -- ratios [BOARD]    the speed-ups on one thread, on 14x14
//! cargo bench --bench values -- memory [BOARD]    the peak memory of a table, of 16x16 (Linux)
//! ```

#[path = "../common/mod.rs"]
mod common;
mod plain;

use std::{env, fs, process::Command, time::Instant};

use bytesize::ByteSize;
use chomp_tablebase::{Check, Generator, Ranks, Settings, Shape, Table, Values, verify};
use criterion::{Criterion, Throughput};

const KINDS: [Values; 2] = [Values::Depth, Values::Grundy];
const MEMORY_BUDGET: u64 = 2 << 30;
/// Each time of `ratios` is the least of this many runs.
const RUNS: usize = 2;

/// The sweep, and then compressing and digesting its values.
fn table(board: Shape, values: Values, settings: &Settings) -> Table {
    Generator::new(board).values(values).settings(settings.clone()).solve().unwrap()
}

/// Compares about a thousand values, spread evenly over the ranks.
fn check_table(table: &Table, expected: &[u8]) {
    let ranks = Ranks::new(table.shape()).unwrap();
    for (rank, &value) in (0..).zip(expected).skip(1).step_by(expected.len() / 1000 + 1) {
        let found = table.evaluate(&ranks.position(rank).unwrap()).unwrap();
        assert_eq!(found.plies.or(found.grundy), Some(value.into()));
    }
}

fn compare(criterion: &mut Criterion) {
    let board = Shape::board(11, 11).unwrap();
    let one_thread = Settings::new().threads(1);
    for values in KINDS {
        let expected = plain::solve(board, values);
        let mut group = criterion.benchmark_group(format!("{values}/{board}"));
        group.sample_size(10).throughput(Throughput::Elements(expected.len() as u64));
        group.bench_function("plain", |bencher| bencher.iter(|| plain::solve(board, values)));
        for cpu in common::cpus() {
            let settings = one_thread.clone().cpu(cpu);
            check_table(&table(board, values, &settings), &expected);
            group.bench_function(format!("{cpu:?}").to_lowercase(), |bencher| {
                bencher.iter(|| table(board, values, &settings))
            });
        }
    }
}

/// The result of `job`, and the seconds of its quickest run.
fn timed<T>(job: impl Fn() -> T) -> (T, f64) {
    let run = |_| {
        let started = Instant::now();
        (job(), started.elapsed().as_secs_f64())
    };
    (0..RUNS).map(run).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn print_ratios(board: Shape) {
    let one_thread = Settings::new().threads(1);
    for values in KINDS {
        let (expected, plain) = timed(|| plain::solve(board, values));
        let report = |name: &str, seconds: f64| {
            println!("{board} {values:<6} {name:<16} {seconds:>8.3} s {:>6.1}x", plain / seconds);
        };
        report("plain array", plain);
        for cpu in common::cpus() {
            let (table, seconds) = timed(|| table(board, values, &one_thread.clone().cpu(cpu)));
            check_table(&table, &expected);
            report(&format!("{cpu:?}").to_lowercase(), seconds);
        }
    }
}

/// The peak counts mapped file pages too, so it is never less than what was allocated.
fn print_memory(board: Shape, values: Values) {
    let started = Instant::now();
    let table = table(board, values, &Settings::new().memory(MEMORY_BUDGET));
    let seconds = started.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    let peak = 1024 * kibibytes.trim().parse::<u64>().unwrap();
    let info = table.info().unwrap();
    verify(&table, Check::Sample).unwrap();
    println!(
        "{board} {values:<6} peak {}, {seconds:.1} s, table {}, digest {:016x}, values digest {:016x}",
        ByteSize(peak),
        ByteSize(info.bytes),
        info.digest.unwrap(),
        info.values_digest.unwrap()
    );
    assert!(peak <= MEMORY_BUDGET);
}

fn main() {
    let args: Vec<String> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let board = |default: &str| args.get(1).map_or(default, String::as_str).parse::<Shape>().unwrap();
    match (args.first().map(String::as_str), KINDS.iter().find(|values| args.get(2) == Some(&values.to_string()))) {
        (Some("ratios"), _) => print_ratios(board("14x14")),
        (Some("memory"), Some(&values)) => print_memory(board("16x16"), values),
        // A peak is that of a whole process, so each kind gets its own.
        (Some("memory"), None) => KINDS.iter().for_each(|values| {
            let args = ["memory".to_owned(), board("16x16").to_string(), values.to_string()];
            assert!(Command::new(env::current_exe().unwrap()).args(args).status().unwrap().success());
        }),
        _ => {
            let mut criterion = Criterion::default().configure_from_args();
            compare(&mut criterion);
            criterion.final_summary();
        }
    }
}
