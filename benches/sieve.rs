//! Ranking, generating and probing. Each benchmark first checks its answers.

mod common;

use std::hint::black_box;

use chomp_tablebase::{Generator, Layout, Move, Outcome, Position, Ranks, Settings, Shape, Table};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

/// Far more than any cache holds of a table.
const SAMPLES: usize = 1 << 20;

fn random_positions(board: Shape) -> Vec<Position> {
    let ranks = Ranks::new(board).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    (0..SAMPLES).map(|_| ranks.position(random.u64(1..ranks.count())).unwrap()).collect()
}

fn ranking(criterion: &mut Criterion) {
    let ranks = Ranks::new(Shape::board(10, 42).unwrap()).unwrap();
    let position = Position::new([42, 40, 33, 30, 21, 21, 9, 4, 2, 1]).unwrap();
    let rank = ranks.rank(&position).unwrap();
    assert_eq!(ranks.position(rank).unwrap(), position);
    criterion.bench_function("rank/10x42", |bencher| bencher.iter(|| ranks.rank(black_box(&position))));
    criterion.bench_function("unrank/10x42", |bencher| bencher.iter(|| ranks.position(black_box(rank))));
}

fn generating(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("generate");
    for (board, p_positions) in [("16x16", 3_317_972), ("10x30", 8_085_081), ("6x100", 9_145_739), ("4x500", 4_316_097)]
    {
        for cpu in common::cpus() {
            let settings = Settings::new().threads(1).cpu(cpu);
            let generator = Generator::new(board.parse().unwrap()).settings(settings);
            let solve = || assert_eq!(generator.solve().unwrap().info().unwrap().p_positions, Some(p_positions));
            group.sample_size(10).throughput(Throughput::Elements(p_positions));
            group.bench_function(format!("{board}/{cpu:?}").to_lowercase(), |bencher| bencher.iter(solve));
        }
    }
}

fn probing(criterion: &mut Criterion) {
    let board = Shape::board(10, 42).unwrap();
    let positions = random_positions(board);
    let full = Position::full(board).unwrap();
    let outcomes = |table: &Table| -> Vec<Outcome> {
        table.evaluate_all(&positions).into_iter().map(|answer| answer.unwrap().outcome).collect()
    };
    let mut expected = None;
    for layout in [Layout::Compressed, Layout::Dense] {
        let table = Generator::new(board).layout(layout).solve().unwrap();
        assert_eq!(table.winning_moves(&full).unwrap(), [Move::new(5, 36), Move::new(7, 30), Move::new(8, 26)]);
        assert!(*expected.get_or_insert_with(|| outcomes(&table)) == outcomes(&table));

        let mut group = criterion.benchmark_group(format!("probe/{layout}"));
        let mut next = positions.iter().cycle();
        group.bench_function("outcome", |bencher| bencher.iter(|| table.outcome(next.next().unwrap()).unwrap()));
        group.bench_function("moves", |bencher| bencher.iter(|| table.winning_moves(next.next().unwrap()).unwrap()));
        group.sample_size(10).throughput(Throughput::Elements(SAMPLES as u64));
        group.bench_function("batch", |bencher| bencher.iter(|| outcomes(&table)));
    }
}

criterion_group!(benches, ranking, generating, probing);
criterion_main!(benches);
