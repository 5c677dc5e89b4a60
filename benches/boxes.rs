//! Generating, checking and probing boxes. Each benchmark checks its answers.

mod common;

use chomp_tablebase::{Check, Generator, Ranks, Settings, verify};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn generating(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("boxes/generate");
    for (sides, p_positions) in [("3x3x24", 11_408_365), ("5x5x5", 10_946_601), ("3x3x3x3", 842_306)] {
        for cpu in common::cpus() {
            let generator = Generator::new(sides.parse().unwrap()).settings(Settings::new().threads(1).cpu(cpu));
            let solve = || assert_eq!(generator.solve().unwrap().info().unwrap().p_positions, Some(p_positions));
            group.sample_size(10).throughput(Throughput::Elements(p_positions));
            group.bench_function(format!("{sides}/{cpu:?}").to_lowercase(), |bencher| bencher.iter(solve));
        }
    }
}

fn reading(criterion: &mut Criterion) {
    let sides = "3x3x3x3".parse().unwrap();
    let table = Generator::new(sides).solve().unwrap();
    let ranks = Ranks::new(sides).unwrap();
    let mut group = criterion.benchmark_group("boxes/read");
    let mut random = fastrand::Rng::with_seed(1);
    let mut position = || ranks.position(random.u64(1..ranks.count())).unwrap();
    group.bench_function("moves", |bencher| bencher.iter(|| table.winning_moves(&position()).unwrap()));
    let check = || assert_eq!(verify(&table, Check::Full).unwrap().positions + 1, ranks.count());
    group.sample_size(10).bench_function("verify", |bencher| bencher.iter(check));
}

criterion_group!(benches, generating, reading);
criterion_main!(benches);
