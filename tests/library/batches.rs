//! Many positions at once, against the naive solver and against one move at a time.

use chomp_tablebase::{
    ErrorKind, Generator, Layout, Move, Outcome, Position, Prober, Ranks, Settings, Shape, Table, Values,
};

use crate::oracle::oracle;

/// A table of each kind that is read by rank.
fn tables(board: Shape, settings: &Settings) -> [Table; 4] {
    let generator = || Generator::new(board).settings(settings.clone());
    let generators = [
        generator(),
        generator().layout(Layout::Dense),
        generator().values(Values::Depth),
        generator().values(Values::Grundy),
    ];
    generators.map(|generator| generator.solve().unwrap())
}

fn moves_where(position: &Position, passes: impl Fn(&Position) -> bool) -> Vec<Move> {
    position.moves().filter(|&bite| passes(&position.after(bite).unwrap())).collect()
}

#[test]
fn answers_in_bulk_are_those_of_the_naive_solver() {
    let board = "5x8".parse().unwrap();
    let solved = oracle(board).unwrap();
    let positions = Vec::from_iter(solved.iter().map(|(position, _)| position.clone()));
    let solution = |position: &Position| solved.iter().find(|(other, _)| other == position).unwrap().1;
    let winning =
        Vec::from_iter(positions.iter().map(|position| moves_where(position, |child| solution(child).is_p())));
    let mut probers = Vec::from(tables(board, &Settings::new()).map(Prober::with_table));
    probers.push(Prober::new(Values::Depth, &Settings::new()).unwrap());
    for mut prober in probers {
        for (index, answer) in prober.answer_all(&positions).into_iter().enumerate() {
            let answer = answer.unwrap();
            let (position, expected) = &solved[index];
            assert_eq!(answer.evaluation.outcome == Outcome::P, expected.is_p(), "{position}");
            assert_eq!(answer.winning_moves, winning[index], "{position}");
            let after_best = answer.best_move.map(|bite| solution(&position.after(bite).unwrap()).plies);
            assert_eq!(after_best, answer.evaluation.plies.and(expected.plies.checked_sub(1)), "{position}");
        }
    }
}

#[test]
fn answers_in_bulk_cross_blocks_and_threads_either_way_round() {
    let mut random = fastrand::Rng::with_seed(23);
    for (board, threads) in [("11x12", 3), ("4x90", 1), ("2x1500", 2)] {
        let board: Shape = board.parse().unwrap();
        let ranks = Ranks::new(board).unwrap();
        let mut positions = vec![Position::full(board).unwrap(), "1".parse().unwrap()];
        for _ in 0..800 {
            let position = ranks.position(random.u64(1..ranks.count())).unwrap();
            positions.push(if random.u8(..8) == 0 { position.transposed().unwrap() } else { position });
        }
        let tables = tables(board, &Settings::new().threads(threads));
        let is_p = |position: &Position| tables[1].outcome(position).unwrap() == Outcome::P;
        let winning = Vec::from_iter(positions.iter().map(|position| moves_where(position, is_p)));
        positions.push("2000,2000,2000".parse().unwrap());
        for table in &tables {
            let mut answers = Prober::with_table(table.clone()).answer_all(&positions);
            assert_eq!(answers.pop().unwrap().unwrap_err().kind(), ErrorKind::NotCovered);
            for (index, answer) in answers.into_iter().enumerate() {
                let answer = answer.unwrap();
                assert_eq!(answer.evaluation, table.evaluate(&positions[index]).unwrap());
                assert_eq!(answer.winning_moves, winning[index], "{} in {table:?}", positions[index]);
            }
        }
    }
}

#[test]
fn answers_in_bulk_of_a_box_cross_blocks_and_threads_however_it_is_turned() {
    let mut random = fastrand::Rng::with_seed(23);
    for (stored, turned, threads) in [("3x9x3", "9x3x3", 3), ("2x2x3x4", "4x2x3x2", 1), ("4x4x4", "1x4x3", 2)] {
        let mut positions = Vec::new();
        for shape in [stored, turned] {
            let ranks = Ranks::new(shape.parse().unwrap()).unwrap();
            positions.extend((0..500).map(|_| ranks.position(random.u64(1..ranks.count())).unwrap()));
        }
        // Grundy values come from looking up every move, with no table.
        let mut plain = Prober::new(Values::Grundy, &Settings::new()).unwrap();
        plain.evaluate(&stored.parse().unwrap()).unwrap();
        let expected = Vec::from_iter(plain.answer_all(&positions).into_iter().map(Result::unwrap));
        positions.push("10x10x10".parse().unwrap());
        for layout in [Layout::Compressed, Layout::Dense] {
            let generator = Generator::new(stored.parse().unwrap()).layout(layout);
            let table = generator.settings(Settings::new().threads(threads)).solve().unwrap();
            let mut answers = Prober::with_table(table.clone()).answer_all(&positions);
            assert_eq!(answers.pop().unwrap().unwrap_err().kind(), ErrorKind::NotCovered);
            for ((position, answer), expected) in positions.iter().zip(answers).zip(&expected) {
                let answer = answer.unwrap();
                assert_eq!(answer.evaluation.outcome, expected.evaluation.outcome, "{position}");
                assert_eq!(answer.winning_moves, expected.winning_moves, "{position}");
                assert_eq!(table.winning_moves(position).unwrap(), expected.winning_moves, "{position}");
            }
        }
    }
}
