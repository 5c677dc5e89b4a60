//! The iterators, against the naive solver.

use chomp_tablebase::{
    Engine, ErrorKind, Filter, Generator, Layout, Move, Position, Ranks, Result, Settings, Shape, Table, Values,
};

use crate::oracle::oracle;

fn board(text: &str) -> Shape {
    text.parse().unwrap()
}

#[test]
fn every_kind_of_table_lists_what_the_naive_solver_finds_in_rank_order() {
    let sieve = |text| Generator::new(board(text)).engine(Engine::Sieve);
    let tables = [
        sieve("5x12"),
        sieve("12x5").layout(Layout::Dense),
        sieve("5x12").values(Values::Depth),
        sieve("5x12").values(Values::Grundy),
        Generator::new(board("3x12")),
    ];
    let tables = tables.map(|generator| generator.solve().unwrap());
    for within in ["1x1", "1x9", "9x2", "2x12", "3x12", "11x3", "5x12"].map(board) {
        let (mut solved, ranks) = (oracle(within).unwrap(), Ranks::new(within).unwrap());
        solved.sort_by_key(|(position, _)| ranks.rank(position).unwrap());
        assert!(solved.iter().zip(1..).all(|((position, _), rank)| ranks.position(rank).unwrap() == *position));
        for (table, filter) in
            tables.iter().flat_map(|it| [Filter::P, Filter::N, Filter::All].map(|filter| (it, filter)))
        {
            if within.rows() == 5 && table.three_rows().is_ok() {
                assert_eq!(table.positions(within, filter).err().unwrap().kind(), ErrorKind::NotCovered);
                continue;
            }
            let kept = solved.iter().filter(|(_, it)| filter == Filter::All || it.is_p() == (filter == Filter::P));
            let expected = kept.map(|(position, it)| {
                let value = [(Values::Depth, it.plies), (Values::Grundy, it.grundy)]
                    .into_iter()
                    .find(|it| it.0 == table.values());
                (position.clone(), it.is_p(), value.map_or(0, |it| it.1 as u32))
            });
            let found = table.positions(within, filter).unwrap().map(Result::unwrap).flat_map(|batch| {
                let positions = batch.lengths().chunks(batch.height()).map(|rows| Position::new(rows).unwrap());
                Vec::from_iter(positions.zip(0..).map(|(it, at)| (it, batch.is_p()[at], batch.values()[at])))
            });
            assert!(found.eq(expected), "{within} {filter:?} of {table:?}");
        }
    }
}

#[test]
fn a_listing_crosses_blocks_and_outlives_its_table() {
    for layout in [Layout::Compressed, Layout::Dense] {
        let table = Generator::new(board("11x12")).layout(layout).solve().unwrap();
        let (info, all) = (table.info().unwrap(), table.positions(table.shape(), Filter::All).unwrap());
        let p_positions = table.p_positions().unwrap();
        drop(table);
        let marked = all.map(Result::unwrap).flat_map(|batch| {
            let rows = batch.lengths().chunks(11).zip(batch.is_p()).filter(|(_, is_p)| **is_p);
            Vec::from_iter(rows.map(|(rows, _)| Position::new(rows).unwrap()))
        });
        let listed = p_positions.collect::<Result<Vec<_>>>().unwrap();
        assert_eq!(Some(listed.len() as u64), info.p_positions);
        assert!(marked.eq(listed));
    }
}

#[test]
fn any_three_row_table_lists_two_rows_of_any_length() {
    let table = Generator::new(board("3x3")).solve().unwrap();
    let first = |within| table.positions(board(within), Filter::P).unwrap().next().unwrap().unwrap();
    assert_eq!(first("2x1000000000000000000").lengths()[..6], [1, 0, 2, 1, 3, 2]);
    assert_eq!(first("1x1000000000000000000").lengths(), [1]);
}

#[test]
fn openings_are_the_winning_moves_of_each_board() {
    for whole in ["9x11", "11x9", "2x9000", "300x2", "1x5", "3x40", "40x3"].map(board) {
        let table = Generator::new(whole).engine(Engine::Sieve).solve().unwrap();
        let openings: Vec<(Shape, Vec<Move>)> = table.openings().unwrap().collect::<Result<_>>().unwrap();
        assert!(openings.len() as u64 == whole.rows() * whole.cols() && openings.is_sorted_by_key(|found| found.0));
        for (board, moves) in openings.into_iter().filter(|(board, _)| board.cols() < 50 || board.cols() % 97 == 0) {
            assert_eq!(moves, table.winning_moves(&Position::full(board).unwrap()).unwrap(), "{board} in {whole}");
        }
    }
}

#[test]
fn a_board_that_is_scattered_over_many_blocks_is_listed_on_any_threads() {
    let solve = |text, threads| Generator::new(board(text)).settings(Settings::new().threads(threads)).solve().unwrap();
    for table in [solve("9x25", 1), solve("9x25", 3)] {
        for within in ["2x25", "4x25", "22x5", "7x15"] {
            let lengths = |table: &Table| {
                let batches = table.positions(board(within), Filter::P).unwrap();
                Vec::from_iter(batches.flat_map(|batch| batch.unwrap().lengths().to_vec()))
            };
            assert_eq!(lengths(&table), lengths(&solve(within, 1)), "{within}");
            assert!(table.estimate_gathering(board(within), Filter::P).unwrap().seconds > 0.0);
        }
    }
}
