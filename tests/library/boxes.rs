//! Boxes through the public API, against the naive solver with rules of its own.

use std::collections::BTreeSet;

use chomp_tablebase::{
    Check, Engine, ErrorKind, Filter, Generator, Layout, Move, Outcome, Position, Prober, Ranks, Settings, Shape,
    Source, Values,
    games::{Chomp, Game, Retrograde},
    verify,
};

use crate::oracle::{cpus, oracle};

/// A position is the set of its cells.
struct Cells;

impl Game for Cells {
    type Position = Vec<Vec<u64>>;
    type Move = Vec<u64>;

    fn moves(&self, cells: &Self::Position) -> Vec<(Self::Move, Self::Position)> {
        let left = |bite: &[u64]| {
            cells.iter().filter(|cell| cell.iter().zip(bite).any(|(at, bitten)| at < bitten)).cloned().collect()
        };
        cells[1..].iter().map(|bite| (bite.clone(), left(bite))).collect()
    }
}

fn sides(text: &str) -> Shape {
    text.parse().unwrap()
}

fn lists(cells: impl IntoIterator<Item = Move>) -> Vec<Vec<u64>> {
    cells.into_iter().map(|cell| cell.coordinates()).collect()
}

fn cells(position: &Position) -> Vec<Vec<u64>> {
    [vec![vec![1; position.base().len() + 1]], lists(position.moves())].concat()
}

fn positions(sides: Shape) -> Vec<Position> {
    let ranks = Ranks::new(sides).unwrap();
    (1..ranks.count()).map(|rank| ranks.position(rank).unwrap()).collect()
}

fn naive_moves(naive: &mut Retrograde<Cells>, position: &Position) -> Vec<Vec<u64>> {
    naive.winning_moves(&cells(position)).unwrap().into_iter().map(|(bite, _)| bite).collect()
}

#[test]
fn every_answer_comes_in_the_order_of_sides_that_was_asked() {
    let cases = [
        ("2x3x4", "4x2x3"),
        ("3x3x3", "3x1x2x3"),
        ("3x2x2x2", "2x2x3x2"),
        ("2x2x1x2x2", "2x2x2x2x1"),
        ("6x1x4", "1x4x6"),
    ];
    for ((stored, asked), layout) in cases.into_iter().zip([Layout::Compressed, Layout::Dense].into_iter().cycle()) {
        let table = Generator::new(sides(stored)).layout(layout).solve().unwrap();
        let all = positions(sides(asked));
        assert_eq!(Some(verify(&table, Check::Full).unwrap().positions + 1), table.info().unwrap().positions);
        let mut naive = Retrograde::new(Cells, &Settings::new()).unwrap();
        let mut outcomes = Prober::new(Values::Outcome, &Settings::new()).unwrap();
        let mut depths = Prober::new(Values::Depth, &Settings::new()).unwrap();
        let batches = [table.evaluate_all(&all), outcomes.evaluate_all(&all), depths.evaluate_all(&all)];
        let mut p_positions = Vec::new();
        for (index, position) in all.iter().enumerate() {
            let solution = naive.solve(&cells(position)).unwrap();
            let moves = naive_moves(&mut naive, position);
            let found = batches.each_ref().map(|batch| *batch[index].as_ref().unwrap());
            assert!(found.iter().all(|found| (found.outcome == Outcome::P) == solution.is_p()), "{position}");
            assert_eq!(found[2].plies, Some(solution.plies as u32));
            let is_flat = position.bounds().unwrap().sides().iter().filter(|&&side| side > 1).count() <= 2;
            assert!(found[2].grundy.map_or(is_flat, |grundy| grundy == solution.grundy as u32), "{position}");
            assert_eq!(lists(table.winning_moves(position).unwrap()), moves, "{position}");
            assert_eq!(lists(depths.winning_moves(position).unwrap()), moves, "{position}");
            let best = depths.best_move(position).unwrap().map(|bite| position.after(bite).unwrap());
            assert_eq!(best.map(|best| naive.solve(&cells(&best)).unwrap().plies), solution.plies.checked_sub(1));
            p_positions.extend(solution.is_p().then(|| position.rows().to_vec()));
        }
        let listed = |filter| {
            let batches = table.positions(sides(asked), filter).unwrap().map(Result::unwrap);
            Vec::from_iter(
                batches.flat_map(|batch| Vec::from_iter(batch.lengths().chunks(batch.height()).map(<[u64]>::to_vec))),
            )
        };
        assert_eq!(BTreeSet::from_iter(listed(Filter::P)), BTreeSet::from_iter(p_positions.clone()), "{asked}");
        assert_eq!([listed(Filter::All).len(), listed(Filter::N).len()], [all.len(), all.len() - p_positions.len()]);
    }
}

#[test]
fn the_openings_of_every_box_within_come_from_one_sweep() {
    for whole in ["3x4x2", "3x3x3", "2x3x2x2", "5x1x4", "1x1x1"].map(sides) {
        let mut swept = Vec::new();
        let mut naive = Retrograde::new(Cells, &Settings::new()).unwrap();
        let keep = |sides, moves: &[Move]| {
            swept.push((sides, moves.to_vec()));
            Ok(())
        };
        Source::from_shape(whole, &Settings::new()).unwrap().for_each_opening(keep).unwrap();
        assert!(Generator::new(whole).solve().unwrap().openings().unwrap().map(Result::unwrap).eq(swept.clone()));
        assert_eq!(swept.len(), whole.sides().iter().product::<u64>() as usize);
        for (sides, moves) in swept {
            assert_eq!(lists(moves), naive_moves(&mut naive, &Position::full(sides).unwrap()), "{sides}");
        }
    }
}

#[test]
fn known_boxes_have_their_counts_and_digests() {
    // By an independent solver, which marks the parents of each P-position one by one.
    let known = [
        ("3x3x3", 980, 150, 0xe699_c481_63dc_c4b8),
        ("5x4x4", 1_646_568, 92_976, 0xc90b_38f7_3084_75eb),
        ("3x12x1x3", 4_331_600, 131_973, 0x9d92_7602_f19e_69bb),
        ("2x2x2x2x2x2", 7_828_354, 636_013, 0xd482_75a9_bbac_ef49),
        ("7x1x4", 330, 30, 0x7aed_5abf_6546_8368),
    ];
    for (text, positions, p_positions, digest) in known {
        let info = Generator::new(sides(text)).solve().unwrap().info().unwrap();
        assert_eq!((info.positions, info.p_positions, info.digest), (Some(positions), Some(p_positions), Some(digest)));
        assert_eq!((info.engine, info.format_version, info.shape), (Engine::Box, 3, sides(text)));
        assert!(info.openings.first().is_some_and(|bite| bite.coordinates().len() == info.shape.sides().len()));
    }
}

#[test]
fn the_table_of_a_box_answers_for_its_widest_board_and_refuses_the_rest() {
    let table = Generator::new(sides("5x2x3")).solve().unwrap();
    let board = Generator::new(sides("3x5")).engine(Engine::Sieve).solve().unwrap();
    for (position, solution) in oracle("5x3".parse().unwrap()).unwrap() {
        assert_eq!(table.outcome(&position).unwrap() == Outcome::P, solution.is_p());
        assert_eq!(table.winning_moves(&position).unwrap(), board.winning_moves(&position).unwrap());
    }
    let refusals = [
        table.outcome(&"inf,2".parse().unwrap()).err(),
        table.layers().err(),
        table.outcome(&"3x3x3".parse().unwrap()).err(),
        table.positions(sides("2x2x2x2"), Filter::P).err(),
        board.outcome(&"2x2x2".parse().unwrap()).err(),
    ];
    assert!(refusals.iter().all(|error| error.as_ref().is_some_and(|error| error.kind() == ErrorKind::NotCovered)));
}

#[test]
fn the_naive_rules_of_chomp_serve_a_box() {
    let mut naive = Retrograde::new(Cells, &Settings::new()).unwrap();
    let solved = oracle(sides("3x2x3")).unwrap();
    assert_eq!(solved.len(), 174);
    for (position, solution) in solved {
        assert_eq!(solution, naive.solve(&cells(&position)).unwrap(), "{position}");
    }
}

#[test]
fn the_table_of_a_board_answers_a_flat_box_in_its_own_coordinates() {
    for values in [Values::Outcome, Values::Depth, Values::Grundy] {
        let table = Generator::new(sides("3x5")).values(values).solve().unwrap();
        let mut naive = Retrograde::new(Cells, &Settings::new()).unwrap();
        for (position, solution) in ["3x1x5", "5x3x1", "1x5x1x3"].iter().flat_map(|it| oracle(sides(it)).unwrap()) {
            let found = table.evaluate(&position).unwrap();
            assert_eq!(found.outcome == Outcome::P, solution.is_p(), "{position}");
            assert_eq!(found.plies, (values == Values::Depth).then_some(solution.plies as u32));
            assert_eq!(found.grundy, (values == Values::Grundy).then_some(solution.grundy as u32));
            assert_eq!(lists(table.winning_moves(&position).unwrap()), naive_moves(&mut naive, &position));
        }
    }
}

/// A position with two long arms or so in a box far too large to solve, turned at random.
fn thin_position(random: &mut fastrand::Rng) -> Position {
    let mut lengths = [vec![12, 9, 7], vec![14, 3, 3], vec![6, 5, 5, 4]][random.usize(..3)].clone();
    random.shuffle(&mut lengths);
    let mut position = Position::full(Shape::new(&lengths).unwrap()).unwrap();
    let thickness = |bite: &Move| bite.coordinates().iter().map(|&at| at.min(3) - 1).sum::<u64>();
    while position.moves().count() > 22 {
        let mut moves = Vec::from_iter(position.moves());
        random.shuffle(&mut moves);
        position = position.after(moves.into_iter().take(6).max_by_key(thickness).unwrap()).unwrap();
    }
    position
}

#[test]
fn a_thin_position_is_solved_from_what_lies_beneath_it() {
    let mut random = fastrand::Rng::with_seed(23);
    let mut checked = 0;
    for cpu in cpus().into_iter().cycle().take(6) {
        let start = thin_position(&mut random);
        let settings = Settings::new().cpu(cpu);
        let mut naive = Retrograde::new(Chomp, &settings).unwrap();
        naive.solve(&start).unwrap();
        let mut beneath = Vec::from_iter(naive.solved().map(|(position, _)| position.clone()));
        beneath.sort_unstable();
        random.shuffle(&mut beneath);
        let mut outcomes = Prober::new(Values::Outcome, &settings).unwrap();
        let mut depths = Prober::new(Values::Depth, &settings).unwrap();
        for position in [start].iter().chain(beneath.iter().take(100)) {
            let solution = naive.solve(position).unwrap();
            let moves = Vec::from_iter(naive.winning_moves(position).unwrap().into_iter().map(|(bite, _)| bite));
            assert_eq!(outcomes.evaluate(position).unwrap().outcome == Outcome::P, solution.is_p(), "{position}");
            assert_eq!(outcomes.winning_moves(position).unwrap(), moves, "{position}");
            assert_eq!(depths.evaluate(position).unwrap().plies, Some(solution.plies as u32), "{position}");
            assert_eq!(depths.winning_moves(position).unwrap(), moves, "{position}");
            checked += 1;
        }
    }
    assert!(checked > 300);

    // Too many for the naive solver: the sieve is held against looking up every move.
    let mut probers = [Values::Outcome, Values::Depth].map(|values| Prober::new(values, &Settings::new()).unwrap());
    let start: Position = "[[14,14,2],[13,13,1],[3,1,0]]".parse().unwrap();
    let mut position = start.clone();
    for _ in 0..200 {
        let [sieved, looked_up] = probers.each_mut().map(|prober| prober.winning_moves(&position).unwrap());
        assert_eq!(sieved, looked_up, "{position}");
        let bite = random.choice(Vec::from_iter(position.moves()));
        position = bite.map_or(start.clone(), |bite| position.after(bite).unwrap());
    }
}
