use super::*;
use crate::{
    games::oracle,
    run::ErrorKind,
    shape::{Move, Oriented, Outcome, Position, Ranks, Shape},
};

fn shape(text: &str) -> Shape {
    text.parse().unwrap()
}

fn heights(position: &Position) -> Vec<u16> {
    position.rows().iter().map(|&height| height as u16).collect()
}

#[test]
fn ranks_number_the_positions_in_lexicographic_order() {
    for text in ["1x1x1", "1x1x7", "1x3x4", "2x3x4", "3x3x3", "2x2x2x3", "1x2x2x3", "2x2x2x2x2"] {
        let ranker = BoxRanker::new(shape(text)).unwrap();
        let solved = oracle(shape(text)).unwrap();
        assert_eq!(ranker.positions(), solved.len() as u64 + 1, "{text}");
        let mut stepped = vec![0; ranker.columns().len()];
        let mut unranked = stepped.clone();
        let mut unranker = ranker.unranker();
        for (rank, (position, _)) in (1..).zip(&solved) {
            ranker.unrank(rank, &mut unranked);
            assert!(ranker.advance(&mut stepped));
            assert_eq!(ranker.rank(&heights(position)), rank);
            assert_eq!([&stepped[..], &unranked, unranker.seek(&ranker, rank).0], [&heights(position)[..]; 3]);
            let mut moves = Vec::new();
            ranker.for_each_move(&stepped, |column, left, child| moves.push((ranker.base().cell(column, left), child)));
            assert!(
                moves
                    .into_iter()
                    .eq(position.moves().map(|bite| (bite, ranker.rank(&heights(&position.after(bite).unwrap())))))
            );
        }
        assert!(!ranker.advance(&mut stepped));
    }
}

#[test]
fn counts_are_macmahons_and_dedekinds() {
    for (text, count) in [("5x5x5", 267_227_532), ("7x7x7", 39_405_996_318_420_160), ("2x2x2x2x2x2", 7_828_354)] {
        assert_eq!(Ranks::new(shape(text)).unwrap().count(), count, "{text}");
    }
    assert_eq!(Ranks::new(shape("33x1x34")).unwrap().count(), Ranks::new("33x34".parse().unwrap()).unwrap().count());
    for text in ["8x8x8", "2x2x2x2x2x2x2x2", "1x34x34", "65535x65535x65535", "3x3x3x3x3x3"] {
        let error = Ranks::new(shape(text)).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("cannot be ranked"), "{error}");
    }
}

#[test]
fn a_position_keeps_its_outcome_when_it_is_turned() {
    let stored = oracle(shape("2x2x3x1").rising()).unwrap();
    for text in ["3x2x2", "2x3x2", "2x1x3x2", "3x2x2x1", "1x2x1x3x1x2"] {
        let ranker = BoxRanker::new(shape("1x2x2x3")).unwrap();
        let ranks = Ranks::new(shape(text)).unwrap();
        for (position, solution) in oracle(shape(text)).unwrap() {
            let outcome_at = |rank: u64| Outcome::from_is_p(stored[rank as usize - 1].1.is_p());
            assert_eq!(
                stored[ranker.rank(&ranker.turned(&position, position.bounds().unwrap())) as usize - 1].1,
                solution,
                "{position}"
            );
            assert_eq!(ranks.position(ranks.rank(&position).unwrap()).unwrap(), position);
            let wins = |bite: &Move| outcome_at(ranks.rank(&position.after(*bite).unwrap()).unwrap()) == Outcome::P;
            let moves = ranker
                .moves_to(&position, position.bounds().unwrap(), |rank| Ok(outcome_at(rank) == Outcome::P))
                .unwrap();
            assert_eq!(moves, Vec::from_iter(position.moves().filter(wins)), "{position}");
        }
    }
}

#[test]
fn nested_lists_read_as_people_write_them() {
    let forms = [
        "[[3,3],[3,2]]",
        " [ [3, 3], [3, 2], ] ",
        "((3,3),(3,2))",
        "{{3,3},{3,2}}",
        "[[3 3]\n [3 2]]",
        r#"[["3","3"],["3","2"]]"#,
        "array([[3, 3], [3, 2]])",
    ];
    for text in forms {
        assert!(matches!(text.parse(), Ok::<Position, _>(it) if it.to_string() == forms[0]), "{text}");
    }
    assert_eq!("2×1X3".parse::<Oriented>().unwrap().to_string(), "[[3],[3]]");
}

#[test]
fn each_fault_of_a_position_is_named() {
    let faults = [
        ("[[2,3],[1,1]]", "rise along axis 2: column (1,1) has 2 cells, and column (1,2) has 3"),
        ("[[2,1],[3,1]]", "rise along axis 1"),
        ("[[3,3],[3]]", "ragged"),
        ("[[3,3],3]", "ragged"),
        ("[[3,3],[[3],[2]]]", "ragged"),
        ("[[3,3],[3,2]", "unclosed"),
        ("[[3,3],[3,2]]]", "follows the last bracket"),
        ("[[3,,3],[3,2]]", "missing"),
        ("[[0,0],[0,0]]", "empty box"),
        ("[[],[]]", "empty"),
        ("[[3,x],[3,2]]", "not a height"),
        ("[[70000,1],[1,1]]", "over the limit"),
        ("[[[[[[[[1],[1]]]]]]]]", "limit of sides"),
        ("3x0x3", "empty"),
        ("3x3x", "not a box"),
        ("9999x9999x2", "limit of columns"),
    ];
    for (text, cause) in faults {
        let message = text.parse::<Oriented>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
