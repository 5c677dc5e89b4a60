//! The three-row engine: its sweep on each CPU path and on two threads, and its probes.

use chomp_tablebase::{Cpu, Generator, Position, Settings, Shape, Source, three_rows::Row};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const LAST_ROW: u64 = 50_000;

fn board() -> Shape {
    Shape::board(3, LAST_ROW).unwrap()
}

/// The count of rows that end is from dannguyen111/chomp.
fn sweep(settings: &Settings) {
    let mut ended = 0;
    let mut count = |row: &Row| {
        ended += u64::from(row.ending.offsets().is_empty());
        Ok(())
    };
    Source::from_shape(board(), settings).unwrap().for_each_row(&mut count).unwrap();
    assert_eq!(ended, 29_289);
}

fn sweeping(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group(board().to_string());
    // Row r has about (√2 − 1)·r values before its ending.
    let values = (std::f64::consts::SQRT_2 - 1.0) / 2.0 * (LAST_ROW * LAST_ROW) as f64;
    group.sample_size(10).throughput(Throughput::Elements(values as u64));
    let paths = [Cpu::Portable, Cpu::Avx2, Cpu::Avx512, Cpu::Neon];
    for cpu in paths.into_iter().filter(|&cpu| Settings::new().cpu(cpu).check().is_ok()) {
        for threads in [1, 2] {
            let settings = Settings::new().cpu(cpu).threads(threads);
            let name = format!("sweep/{cpu:?}/{threads}").to_lowercase();
            group.bench_function(name, |bencher| bencher.iter(|| sweep(&settings)));
        }
    }
    let generator = Generator::new(board()).settings(Settings::new().threads(1));
    group.bench_function("table/1", |bencher| bencher.iter(|| generator.solve().unwrap()));
}

fn probing(criterion: &mut Criterion) {
    let table = Generator::new(board()).solve().unwrap();
    for (name, rows) in [("ending", [10u64.pow(18), 10u64.pow(17), 49_000]), ("replay", [91_000, 60_000, 49_000])] {
        let position = Position::new(rows).unwrap();
        let moves = table.winning_moves(&position).unwrap();
        assert!(!moves.is_empty() && table.winning_moves(&position.after(moves[0]).unwrap()).unwrap().is_empty());
        criterion.bench_function(&format!("probe/{name}"), |bencher| bencher.iter(|| table.winning_moves(&position)));
    }
}

criterion_group!(benches, sweeping, probing);
criterion_main!(benches);
