//! Grundy values over tails and of infinite positions, against the naive solver, the sweep of boards and published values.

use chomp_tablebase::{
    Check, Engine, ErrorKind, Filter, Generator, GrundyValue, Move, Outcome, Position, Prober, Sequence, Settings,
    Source, Table, Values, verify,
};

use crate::oracle::oracle;

const INF: u64 = Position::INFINITE;

fn generator(board: &str) -> Generator {
    Generator::new(board.parse().unwrap()).engine(Engine::Tails).values(Values::Grundy)
}

fn prober() -> Prober {
    Prober::new(Values::Grundy, &Settings::new()).unwrap()
}

fn value(prober: &mut Prober, rows: &[u64]) -> Option<GrundyValue> {
    prober.evaluate(&Position::new(rows).unwrap()).unwrap().grundy_value()
}

#[test]
fn a_table_has_each_value_up_to_its_greatest_and_no_other() {
    let table = generator("5x5").max_value(13).solve().unwrap();
    assert_eq!(table.info().unwrap().max_value, Some(13));
    verify(&table, Check::Full).unwrap();
    for (position, solution) in oracle("5x5".parse().unwrap()).unwrap() {
        let expected = u32::try_from(solution.grundy).ok().filter(|&value| value <= 13);
        assert_eq!(table.evaluate(&position).unwrap().grundy, expected, "{position}");
        let probed = Prober::with_table(table.clone()).evaluate(&position).map(|found| found.grundy.unwrap());
        assert_eq!(probed.map_err(|error| error.kind()), expected.ok_or(ErrorKind::NotCovered), "{position}");
    }
    let refused = table.positions("3x3".parse().unwrap(), Filter::All).map(drop).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::NotCovered);
}

#[test]
fn two_infinite_rows_have_their_published_values() {
    // From calr3/transfinite-chomp-wxwxw, 2026, less the one that it adds for the poison.
    let over_one_row = [0, 1, 3, 6, 7, 12, 8, 16, 10, 14, 15, 17, 20, 18, 22, 23, 25, 29, 27, 30, 33];
    let over_two_rows = [0, 5, 4, 2, 11, 16, 14, 8, 7, 17, 21, 1, 29];
    let listed = Source::open("3x20", &Settings::new()).unwrap().infinite_rows(None).unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(|rows| rows.grundy.unwrap())), over_one_row);
    for mut prober in [prober(), Prober::with_table(generator("4x12").solve().unwrap())] {
        for (length, expected) in (0..).zip(over_two_rows) {
            assert_eq!(value(&mut prober, &[INF, INF, length, length]), Some(GrundyValue::Finite(expected)));
            assert_eq!(
                value(&mut prober, &[INF, INF, length]),
                Some(GrundyValue::Finite(over_one_row[length as usize]))
            );
        }
    }
}

#[test]
fn late_endings_have_their_published_values() {
    // From the same.
    for (rows, expected) in [(&[30, 30, 7][..], 3), (&[723, 723, 22, 4], 13), (&[1447, 1447, 20, 11], 15)] {
        assert_eq!(value(&mut prober(), rows), Some(GrundyValue::Finite(expected)));
    }
}

#[test]
fn one_infinite_row_has_omega_and_one_more_than_the_rest() {
    for mut prober in [prober(), Prober::with_table(generator("5x4").max_value(30).solve().unwrap())] {
        assert_eq!(value(&mut prober, &[INF]), Some(GrundyValue::PastOmega(0)));
        let solved = Vec::from_iter(oracle("4x4".parse().unwrap()).unwrap());
        let over = |rest: &Position| Position::new([&[INF], rest.rows()].concat()).unwrap();
        let answers = prober.answer_all(&Vec::from_iter(solved.iter().map(|(rest, _)| over(rest))));
        for ((rest, solution), answer) in solved.iter().zip(answers) {
            let found = answer.unwrap().evaluation;
            assert_eq!((found.grundy, found.past_omega), (None, Some(solution.grundy as u32 + 1)), "{rest}");
        }
    }
}

#[test]
fn long_rows_have_the_values_and_the_moves_of_their_board() {
    let mut random = fastrand::Rng::with_seed(7);
    for (board, longest_tail) in [("3x260", 260), ("4x70", 9), ("6x22", 3)] {
        let table: Table = Generator::new(board.parse().unwrap()).values(Values::Grundy).solve().unwrap();
        let mut draw = || {
            let bound = |row| if row < 2 { table.shape().cols() } else { longest_tail };
            let mut rows = Vec::from_iter((0..table.shape().rows()).map(|row| random.u64(1..=bound(row))));
            rows.sort_unstable_by(|a, b| b.cmp(a));
            let position = Position::new(rows).unwrap();
            if random.bool() { position } else { position.transposed().unwrap() }
        };
        let positions = Vec::from_iter((0..200).map(|_| draw()));
        let expected = Prober::with_table(table.clone()).answer_all(&positions);
        for ((position, found), expected) in positions.iter().zip(prober().answer_all(&positions)).zip(expected) {
            assert_eq!(found.unwrap(), expected.unwrap(), "{position}");
        }
    }
}

#[test]
fn the_boards_of_three_rows_stream_in_little_memory() {
    let terms = |source: Source| {
        let mut terms = Vec::new();
        let keep = |_, value| {
            terms.push(value);
            Ok(())
        };
        Sequence::A069001.for_each_term(&source, keep).map(|()| terms)
    };
    let streamed = terms(Source::open("3x300", &Settings::new().threads(3).memory(12 << 20)).unwrap()).unwrap();
    // OEIS A069001.
    assert_eq!((streamed.len(), streamed[99], streamed[299]), (300, 217, 647));
    let board = Generator::new("3x120".parse().unwrap()).values(Values::Grundy);
    assert_eq!(terms(board.solve().unwrap().into()).unwrap(), streamed[..120]);
    assert_eq!(terms(generator("3x20").max_value(20).solve().unwrap().into()).unwrap(), streamed[..9]);
    let refused = terms(Source::open("3x30000", &Settings::new().memory(1 << 30)).unwrap()).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::Limit);
}

#[test]
fn far_along_two_rows_a_small_value_is_found_and_a_large_one_refused() {
    let table = generator("3x5").max_value(60).solve().unwrap();
    let far = 10u64.pow(17);
    let mut found = [0; 2];
    for offset in 0..12 {
        let position = Position::new([far + offset, far, 5]).unwrap();
        let expected = table.evaluate(&position).unwrap().grundy;
        assert_eq!(prober().evaluate(&position).ok().map(|it| it.grundy.unwrap()), expected, "{position}");
        assert_eq!(prober().estimate(&[position]).unwrap().fits(), expected.is_some());
        found[usize::from(expected.is_some())] += 1;
    }
    assert!(!found.contains(&0), "{found:?}");
}

#[test]
fn three_infinite_rows_have_the_moves_that_are_known() {
    let mut prober = Prober::new(Values::Outcome, &Settings::new()).unwrap();
    let two_rows = Move::new(3, 1);
    for (rows, moves, may_have_more) in [
        (&[INF; 4][..], &[two_rows][..], false),
        (&[INF, INF, INF, 1], &[Move::new(1, 3), two_rows], false),
        (&[INF, INF, INF, 2], &[two_rows], true),
        (&[INF, INF, INF, 1 << 40], &[two_rows], true),
    ] {
        let position = Position::new(rows).unwrap();
        let answer = prober.answer_all(std::slice::from_ref(&position)).remove(0).unwrap();
        assert_eq!((answer.evaluation.outcome, &answer.winning_moves[..]), (Outcome::N, moves));
        assert_eq!(
            (answer.may_have_more_moves, prober.winning_moves(&position).is_err()),
            (may_have_more, may_have_more)
        );
        assert_eq!(prober.choose_move(&position).unwrap(), Some(two_rows));
        assert!(self::prober().evaluate(&position).unwrap_err().to_string().contains("open problem"));
    }
}

#[test]
fn a_table_grows_in_its_tails_and_its_values() {
    let folder = tempfile::tempdir().unwrap();
    let start = folder.path().join("start.chomp");
    let outcomes = Generator::new("4x9".parse().unwrap()).engine(Engine::Tails);
    let fresh = generator("4x8").solve().unwrap().info().unwrap();
    for earlier in [generator("4x5").max_value(70), generator("3x12").max_value(4), outcomes.clone()] {
        earlier.force(true).write(&start).unwrap();
        assert_eq!(generator("4x8").extend_from(&start).solve().unwrap().info().unwrap(), fresh);
        let digest = |generator: Generator| generator.solve().unwrap().info().unwrap().rows_digest;
        assert_eq!(digest(outcomes.clone().extend_from(&start)), digest(generator("4x9").max_value(0)));
    }
}
