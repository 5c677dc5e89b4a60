//! Depth and Grundy values, against a plain array solver.
//!
//! ```text
//! cargo bench --bench values                      criterion, on 11x11
//! cargo bench --bench values -- ratios [BOARD]    the speed-ups on one thread, on 14x14
//! cargo bench --bench values -- memory [BOARD]    the peak memory of a table, of 16x16 (Linux)
//! ```

mod plain;

use std::{env, fs, process::Command, time::Instant};

use chomp_tablebase::{
    Board, Check, Generator, Settings, Table, Values,
    internal::{
        run::{CpuPath, Run, format_bytes},
        solve::values::{Plan, ValueKind},
        table::values::{BLOCK_RANKS, digest},
    },
    verify,
};
use criterion::{Criterion, Throughput};

const KINDS: [Values; 2] = [Values::Depth, Values::Grundy];
const MEMORY_BUDGET: u64 = 2 << 30;
/// Each time of `ratios` is the least of this many runs.
const RUNS: usize = 2;

/// An array that the sweep has filled: the same work as the plain solver's.
struct Swept {
    plan: Plan,
    codes: Vec<u8>,
}

impl Swept {
    fn new(board: Board, values: Values, settings: &Settings) -> Self {
        let kind = if values == Values::Depth { ValueKind::Depth } else { ValueKind::Grundy };
        let run = Run::new(settings).unwrap();
        let plan = Plan::new(board, kind, &run, u64::MAX).unwrap();
        let mut codes = vec![0; plan.array_bytes()];
        plan.solve(&mut codes, 0, &run, |_| Ok(())).unwrap();
        Self { plan, codes }
    }

    fn check(&self, expected: &[u8]) {
        let found = self.plan.values(&self.codes, 0..self.plan.positions());
        assert!(found.into_iter().eq(expected.iter().map(|&value| u16::from(value))));
    }
}

/// The sweep, and then compressing and digesting its values.
fn table(board: Board, values: Values, settings: &Settings) -> Table {
    Generator::new(board).values(values).settings(settings.clone()).solve().unwrap()
}

fn check_table(table: &Table, expected: &[u8]) {
    let term = |(block, first): (&[u8], u64)| digest(first, &Vec::from_iter(block.iter().map(|&value| value.into())));
    let sum = expected.chunks(BLOCK_RANKS).zip((0..).step_by(BLOCK_RANKS)).map(term).fold(0, u64::wrapping_add);
    assert_eq!(table.info().unwrap().values_digest, Some(sum));
}

fn compare(criterion: &mut Criterion) {
    let (board, one_thread) = (Board::new(11, 11).unwrap(), Settings::new().threads(1));
    for values in KINDS {
        let expected = plain::solve(board, values);
        let mut group = criterion.benchmark_group(format!("{values}/{board}"));
        group.sample_size(10).throughput(Throughput::Elements(expected.len() as u64));
        group.bench_function("plain", |bencher| bencher.iter(|| plain::solve(board, values)));
        for path in CpuPath::available() {
            let settings = one_thread.clone().cpu(path.cpu());
            Swept::new(board, values, &settings).check(&expected);
            let name = format!("sweep/{:?}", path.cpu()).to_lowercase();
            group.bench_function(name, |bencher| bencher.iter(|| Swept::new(board, values, &settings)));
        }
        check_table(&table(board, values, &one_thread), &expected);
        group.bench_function("table", |bencher| bencher.iter(|| table(board, values, &one_thread)));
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

fn print_ratios(board: Board) {
    let one_thread = Settings::new().threads(1);
    for values in KINDS {
        let (expected, plain) = timed(|| plain::solve(board, values));
        let report = |name: &str, seconds: f64| {
            println!("{board} {values:<6} {name:<16} {seconds:>8.3} s {:>6.1}x", plain / seconds);
        };
        report("plain array", plain);
        for path in CpuPath::available() {
            let (swept, seconds) = timed(|| Swept::new(board, values, &one_thread.clone().cpu(path.cpu())));
            swept.check(&expected);
            report(&format!("sweep, {:?}", path.cpu()).to_lowercase(), seconds);
        }
        let (table, seconds) = timed(|| table(board, values, &one_thread));
        check_table(&table, &expected);
        report("whole table", seconds);
    }
}

/// The peak counts mapped file pages too, so it is never less than what was allocated.
fn print_memory(board: Board, values: Values) {
    let started = Instant::now();
    let table = table(board, values, &Settings::new().memory(MEMORY_BUDGET));
    let (seconds, status) = (started.elapsed().as_secs_f64(), fs::read_to_string("/proc/self/status").unwrap());
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    let (peak, info) = (1024 * kibibytes.trim().parse::<u64>().unwrap(), table.info().unwrap());
    verify(&table, Check::Sample).unwrap();
    println!(
        "{board} {values:<6} peak {}, {seconds:.1} s, table {}, digest {:016x}, values digest {:016x}",
        format_bytes(peak),
        format_bytes(info.bytes),
        info.digest.unwrap(),
        info.values_digest.unwrap()
    );
    assert!(peak <= MEMORY_BUDGET);
}

fn main() {
    let args: Vec<String> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let board = |default: &str| args.get(1).map_or(default, String::as_str).parse::<Board>().unwrap();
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
