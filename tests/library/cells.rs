//! Positions by cells, and the counts of any source, against the naive solver.

use std::collections::BTreeMap;

use chomp_tablebase::{
    Check, Count, Engine, ErrorKind, Filter, Generator, Outcome, Position, Prober, Ranks, Sequence, Settings, Shape,
    Source, Table, Values,
    games::{Chomp, Retrograde, Solution},
    verify,
};

use crate::oracle::{cpus, oracle};

/// Enough for squares of five, for grids of several blocks, and for two blocks of values.
const MOST: u64 = 30;

fn cells(most: u64) -> Shape {
    Shape::by_cells(most).unwrap()
}

fn cells_of(position: &Position) -> u64 {
    position.rows().iter().sum()
}

/// Every position of at `most` so many cells, by cells and then in lexicographic order. No rank has a part in it.
fn naive(most: u64) -> Vec<(Position, Solution)> {
    fn extend(rows: &mut Vec<u64>, spare: u64, found: &mut Vec<Position>) {
        for length in 1..=spare.min(rows.last().copied().unwrap_or(spare)) {
            rows.push(length);
            found.push(Position::new(rows.clone()).unwrap());
            extend(rows, spare - length, found);
            rows.pop();
        }
    }
    let mut positions = Vec::new();
    extend(&mut Vec::new(), most, &mut positions);
    positions.sort_by_key(cells_of);
    let mut solver = Retrograde::new(Chomp, &Settings::new()).unwrap();
    positions.into_iter().map(|position| (position.clone(), solver.solve(&position).unwrap())).collect()
}

fn listed(table: &Table, within: Shape, filter: Filter) -> Vec<(Vec<u64>, bool, u32)> {
    let mut found = Vec::new();
    for batch in table.positions(within, filter).unwrap().map(Result::unwrap) {
        let lengths = batch.lengths().chunks(batch.height());
        found.extend(lengths.enumerate().map(|(at, rows)| (rows.to_vec(), batch.is_p()[at], batch.values()[at])));
    }
    found
}

fn terms(name: &str, source: &Source) -> Vec<(u64, u64)> {
    let mut terms = Vec::new();
    let keep = |index, term| {
        terms.push((index, term));
        Ok(())
    };
    name.parse::<Sequence>().unwrap().for_each_term(source, keep).unwrap();
    terms
}

/// Checks the counts of `source`, whose positions are those that are `solved`.
#[track_caller]
fn assert_counts(source: &Source, values: Values, solved: &[(Position, Solution)]) {
    let mut expected: BTreeMap<u64, (u64, u64, Vec<u64>)> = BTreeMap::new();
    for (position, solution) in solved {
        let (positions, p_positions, grundy) = expected.entry(cells_of(position)).or_default();
        *positions += 1;
        *p_positions += u64::from(solution.is_p());
        if values == Values::Grundy {
            grundy.resize(grundy.len().max(solution.grundy as usize + 1), 0);
            grundy[solution.grundy as usize] += 1;
        }
    }
    let mut found = Vec::new();
    let keep = |count: &Count| {
        found.push((count.cells, (count.positions, count.p_positions, count.grundy.clone())));
        Ok(())
    };
    source.for_each_count(values, keep).unwrap();
    assert_eq!(found, Vec::from_iter(expected), "{source:?}");
    assert!(source.estimate_counts(values).unwrap().fits());
}

#[test]
fn every_position_and_count_agrees_with_the_naive_solver() {
    let solved = naive(MOST);
    let positions = Vec::from_iter(solved.iter().map(|(position, _)| position.clone()));
    let is_p = BTreeMap::from_iter(solved.iter().map(|(position, solution)| (position, solution.is_p())));
    let winning =
        |position: &Position| Vec::from_iter(position.moves().filter(|&bite| is_p[&position.after(bite).unwrap()]));
    let winning = Vec::from_iter(positions.iter().map(winning));
    let ranks = Ranks::new(cells(MOST)).unwrap();
    assert!(positions.iter().map(|position| ranks.rank(position).unwrap()).eq(1..ranks.count()));

    for values in [Values::Outcome, Values::Grundy] {
        let generator = Generator::new(cells(MOST)).values(values);
        let table = generator.solve().unwrap();
        for (index, answer) in Prober::with_table(table.clone()).answer_all(&positions).into_iter().enumerate() {
            let (position, solution) = &solved[index];
            let answer = answer.unwrap();
            assert_eq!(answer.evaluation.outcome == Outcome::P, solution.is_p(), "{position}");
            assert_eq!(answer.evaluation.grundy.map(u64::from), (values == Values::Grundy).then_some(solution.grundy));
            assert_eq!(answer.winning_moves, winning[index], "{position}");
            if index % 97 == 0 {
                assert_eq!(table.winning_moves(position).unwrap(), winning[index], "{position}");
                assert_eq!(table.evaluate(position).unwrap(), answer.evaluation, "{position}");
            }
        }
        for (cpu, threads) in cpus().into_iter().zip([1, 3, 2]) {
            let other = generator.clone().settings(Settings::new().cpu(cpu).threads(threads)).solve().unwrap();
            assert_eq!(other.info().unwrap(), table.info().unwrap());
        }
        assert_eq!(verify(&table, Check::Full).unwrap().positions, positions.len() as u64);
        assert_counts(&Source::open("30cells", &Settings::new()).unwrap(), values, &solved);
        assert_counts(&table.clone().into(), Values::Outcome, &solved);
        assert_counts(&table.into(), values, &solved);
    }

    let source = Source::open("30cells", &Settings::new()).unwrap();
    for (name, moves) in [("A112472", 1..=1), ("A112473", 2..=usize::MAX)] {
        let mut expected = Vec::from_iter((1..=MOST).map(|cells| (cells, 0)));
        for (position, winning) in positions.iter().zip(&winning) {
            expected[cells_of(position) as usize - 1].1 += u64::from(moves.contains(&winning.len()));
        }
        assert_eq!(terms(name, &source), expected);
    }
}

#[test]
fn every_small_table_passes_the_full_check() {
    for most in 1..=26 {
        for values in [Values::Outcome, Values::Grundy] {
            let table = Generator::new(cells(most)).values(values).solve().unwrap();
            assert_eq!(Some(verify(&table, Check::Full).unwrap().positions + 1), table.info().unwrap().positions);
        }
    }
}

#[test]
fn a_table_lists_what_is_within_fewer_cells_or_a_board() {
    let solved = naive(14);
    for values in [Values::Outcome, Values::Grundy] {
        let table = Generator::new(cells(20)).values(values).solve().unwrap();
        let line = |(position, solution): &(Position, Solution)| {
            let mut rows = position.rows().to_vec();
            rows.resize(14, 0);
            (rows, solution.is_p(), if values == Values::Grundy { solution.grundy as u32 } else { 0 })
        };
        let all = Vec::from_iter(solved.iter().map(line));
        assert_eq!(listed(&table, cells(14), Filter::All), all);
        assert_eq!(listed(&table, cells(14), Filter::P), Vec::from_iter(all.into_iter().filter(|line| line.1)));
        for within in ["4x5", "6x3", "1x20", "2x1x9"].map(|shape| shape.parse::<Shape>().unwrap()) {
            let board = Generator::new("6x20".parse().unwrap()).values(values).solve().unwrap();
            for filter in [Filter::All, Filter::P] {
                assert_eq!(listed(&table, within, filter), listed(&board, within, filter), "{within}");
            }
            assert_eq!(board.positions(cells(3), Filter::P).err().unwrap().kind(), ErrorKind::NotCovered);
        }
        for outside in ["21cells", "3x7", "2x2x2"] {
            let refusal = table.positions(outside.parse().unwrap(), Filter::P).err().unwrap();
            assert_eq!(refusal.kind(), ErrorKind::NotCovered, "{outside}");
        }
    }
}

#[test]
fn the_counts_of_boards_and_boxes_agree_with_the_naive_solver() {
    for shape in ["1x1", "1x9", "2x11", "3x9", "9x3", "7x4", "5x1x4", "3x2x4", "3x3x3", "2x2x3x2", "2x1x2x2"] {
        let source = Source::open(shape, &Settings::new()).unwrap();
        let solved = oracle(source.shape()).unwrap();
        assert_counts(&source, Values::Outcome, &solved);
        assert_counts(&source, Values::Grundy, &solved);
        assert_counts(&source.generator().solve().unwrap().into(), Values::Outcome, &solved);
    }
    let board = "5x4".parse().unwrap();
    for generator in [Generator::new(board).values(Values::Depth), Generator::new(board).engine(Engine::Tails)] {
        assert_counts(&generator.solve().unwrap().into(), Values::Outcome, &oracle(board).unwrap());
    }
}

/// The terms are from the OEIS: by H. Bottomley and T. Herchen, T. J. Wolf, and A. Howroyd.
#[test]
fn the_sequences_have_their_published_offsets_and_terms() {
    let solving = Source::open("56cells", &Settings::new()).unwrap();
    let table = Source::from(solving.table(Values::Grundy).unwrap());
    let known: [(&str, u64, &[u64], _); 15] = [
        ("A112470", 0, &[0, 1, 0, 1, 0, 3, 0, 3, 2, 5], (56, 11530)),
        ("A112471", 0, &[1, 0, 2, 2, 5, 4, 11, 12], (40, 36316)),
        ("A112472", 1, &[0, 2, 2, 5, 4, 10], (40, 18172)),
        ("A112473", 1, &[0, 0, 0, 0, 0, 1, 2], (40, 18144)),
        ("A401278", 1, &[1, 0, 2, 1, 0, 2, 0, 0, 1, 4], (36, 10)),
        ("A284687", 1, &[0, 2], (55, 13168)),
        ("A284688", 1, &[0, 0, 2], (55, 14925)),
        ("A284689", 1, &[0, 0, 0, 4], (56, 14154)),
        ("A284690", 1, &[0], (55, 15274)),
        ("A284692", 1, &[0], (55, 14938)),
        ("A284693", 1, &[0], (55, 11945)),
        ("A284780", 1, &[0], (55, 12144)),
        ("A284781", 1, &[0], (55, 11962)),
        ("A284782", 1, &[0], (55, 12787)),
        ("A284784", 1, &[0], (55, 11382)),
    ];
    for (name, offset, start, late) in known {
        let found = terms(name, &table);
        assert!(found.starts_with(&Vec::from_iter((offset..).zip(start.iter().copied()))), "{name}");
        assert!(found.contains(&late), "{name}");
        assert_eq!(found.last().unwrap().0, if name == "A401278" { 56 * 57 / 2 } else { 56 });
    }
    assert_eq!(terms("A401278", &solving), terms("A401278", &table));
}

#[test]
fn layers_that_pass_the_budget_go_to_disk() {
    for (most, values, memory) in [(76, Values::Outcome, 14 << 20), (62, Values::Grundy, 13 << 20)] {
        let generator = Generator::new(cells(most)).values(values);
        let tight = generator.clone().settings(Settings::new().memory(memory));
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let path = folder.path().join("table");
        let estimate = tight.estimate(Some(&path)).unwrap();
        assert!(estimate.memory_bytes <= memory);
        assert!(estimate.disk_bytes > generator.estimate(Some(&path)).unwrap().disk_bytes);
        let table = tight.write(&path).unwrap().table;
        assert_eq!(table.info().unwrap(), generator.solve().unwrap().info().unwrap());
        assert!(verify(&table, Check::Full).is_ok());
    }
}
