//! Each kind of table: its sweep on every CPU path, its probes with moves, and its full check.
//!
//! `cargo bench -- depth/probe` runs those whose names match.

use std::{cell::LazyCell, time::Duration};

use chomp_tablebase::{
    Check, Cpu, Engine, Generator, Layout, Outcome, Position, Prober, Ranks, Settings, Shape, Table, Values, verify,
};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

const PROBES: usize = 10_000;

fn kinds() -> [(&'static str, Generator); 12] {
    let of = |shape: &str| Generator::new(shape.parse().unwrap());
    [
        ("square", of("16x16")),
        ("wide", of("10x30")),
        ("thin", of("4x500")),
        ("dense", of("10x24").layout(Layout::Dense)),
        ("box", of("3x3x3x3")),
        ("depth", of("13x13").values(Values::Depth)),
        ("grundy", of("12x12").values(Values::Grundy)),
        ("cells", of("80cells")),
        ("cells-grundy", of("64cells").values(Values::Grundy)),
        ("three-rows", of("3x10000")),
        ("tails", of("4x60").engine(Engine::Tails)),
        ("tail-values", of("3x30").engine(Engine::Tails).values(Values::Grundy).max_value(70)),
    ]
}

fn one_thread() -> Settings {
    Settings::new().threads(1)
}

fn random_positions(shape: Shape) -> Vec<Position> {
    let ranks = Ranks::new(shape).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    (0..PROBES).map(|_| ranks.position(random.u64(1..ranks.count())).unwrap()).collect()
}

fn checked_table(generator: &Generator) -> Table {
    let table = generator.clone().settings(one_thread()).solve().unwrap();
    verify(&table, Check::Full).unwrap();
    table
}

fn assert_moves_win(table: &Table, positions: &[Position]) {
    let answers = Prober::with_table(table.clone()).answer_all(positions);
    for (position, answer) in positions.iter().zip(answers) {
        let answer = answer.unwrap();
        assert_eq!(answer.winning_moves.is_empty(), answer.evaluation.outcome == Outcome::P);
        for bite in answer.winning_moves {
            assert_eq!(table.outcome(&position.after(bite).unwrap()).unwrap(), Outcome::P);
        }
    }
}

fn every_kind(criterion: &mut Criterion) {
    for (name, generator) in kinds() {
        // A kind that is filtered out costs nothing.
        let table = LazyCell::new(|| checked_table(&generator));
        let positions = LazyCell::new(|| {
            let positions = random_positions(table.shape());
            assert_moves_win(&table, &positions);
            positions
        });
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);

        for cpu in [Cpu::Portable, Cpu::Avx2, Cpu::Avx512, Cpu::Neon] {
            let settings = one_thread().cpu(cpu);
            if settings.check().is_err() {
                continue;
            }
            let generator = generator.clone().settings(settings);
            group.bench_function(format!("sweep/{cpu:?}").to_lowercase(), |bencher| {
                assert_eq!(generator.solve().unwrap().info().unwrap(), table.info().unwrap());
                bencher.iter(|| generator.solve().unwrap());
            });
        }
        group.bench_function("check", |bencher| {
            let table = &*table;
            bencher.iter(|| verify(table, Check::Full).unwrap());
        });
        group.bench_function("probe/one", |bencher| {
            let mut positions = positions.iter().cycle();
            bencher.iter(|| table.winning_moves(positions.next().unwrap()).unwrap());
        });
        group.throughput(Throughput::Elements(PROBES as u64));
        group.bench_function("probe/many", |bencher| {
            let positions = &*positions;
            let mut prober = Prober::with_table(table.clone());
            bencher.iter(|| prober.answer_all(positions));
        });
    }
}

fn briefly() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
}

criterion_group! { name = benches; config = briefly(); targets = every_kind }
criterion_main!(benches);
