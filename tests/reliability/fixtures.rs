//! Tables of each format version, as scripts/make-fixtures wrote them. Every release must read them.

use chomp_tablebase::{Check, Engine, Layout, Outcome, Table, Values, verify};

use crate::common::fixture;
use crate::common::oracle;

#[test]
fn version_1_tables_open_answer_and_verify() {
    // The digests of the boards were computed by an independent solver.
    let (of_4x7, of_8x10) = (Some(0x7aed_5abf_6546_8368), Some(0xf231_6340_45a4_6835));
    let fixtures = [
        ("compressed", "8x10", Engine::Sieve, Values::Outcome, Layout::Compressed, of_8x10),
        ("dense", "7x4", Engine::Sieve, Values::Outcome, Layout::Dense, of_4x7),
        ("depth", "4x7", Engine::Sieve, Values::Depth, Layout::Compressed, of_4x7),
        ("grundy", "4x7", Engine::Sieve, Values::Grundy, Layout::Compressed, of_4x7),
        ("three-rows", "3x400", Engine::ThreeRows, Values::Outcome, Layout::Compressed, None),
    ];
    let solved = oracle("3x7".parse().unwrap()).unwrap();
    for (name, board, engine, values, layout, digest) in fixtures {
        let table = Table::open(fixture(&format!("v1-{name}.chomp"))).unwrap();
        let info = table.info().unwrap();
        assert_eq!((info.format_version, info.shape.to_string()), (1, board.to_owned()), "{name}");
        assert_eq!((info.engine, info.values, info.layout, info.digest), (engine, values, layout, digest), "{name}");
        for (position, solution) in &solved {
            let found = table.evaluate(position).unwrap();
            assert_eq!(found.outcome == Outcome::P, solution.is_p(), "{name}: {position}");
            assert_eq!(found.plies.map(u64::from), (values == Values::Depth).then_some(solution.plies));
            assert_eq!(found.grundy.map(u64::from), (values == Values::Grundy).then_some(solution.grundy));
        }
        assert!(verify(&table, Check::Full).unwrap().positions > 0, "{name}");
    }
}

#[test]
fn a_version_2_table_of_tails_opens_answers_and_verifies() {
    let table = Table::open(fixture("v2-tails.chomp")).unwrap();
    let info = table.info().unwrap();
    assert_eq!((info.format_version, info.engine, info.shape.to_string()), (2, Engine::Tails, "4x9".to_owned()));
    for (position, solution) in oracle(info.shape).unwrap() {
        assert_eq!(table.outcome(&position).unwrap() == Outcome::P, solution.is_p(), "{position}");
    }
    assert!(verify(&table, Check::Full).unwrap().positions > 0);
}

#[test]
fn a_version_4_table_of_values_over_tails_opens_answers_and_verifies() {
    let table = Table::open(fixture("v4-tails-grundy.chomp")).unwrap();
    let info = table.info().unwrap();
    assert_eq!((info.format_version, info.max_value, info.shape.to_string()), (4, Some(15), "4x4".to_owned()));
    for (position, solution) in oracle(info.shape).unwrap() {
        assert_eq!(table.evaluate(&position).unwrap().grundy.map(u64::from), Some(solution.grundy), "{position}");
    }
    assert!(verify(&table, Check::Full).unwrap().positions > 0);
}

#[test]
fn tables_of_boxes_open_answer_and_verify() {
    for (name, version) in [("v2-box", 2), ("v2-box-dense", 2), ("v3-box", 3)] {
        let table = Table::open(fixture(&format!("{name}.chomp"))).unwrap();
        let info = table.info().unwrap();
        assert_eq!((info.format_version, info.engine, info.shape), (version, Engine::Box, "3x4x2x2".parse().unwrap()));
        // By an independent solver.
        assert_eq!(
            (info.positions, info.p_positions, info.digest),
            (Some(59_542), Some(5627), Some(0x765a_51cc_01ad_3f5f))
        );
        assert_eq!(table.outcome(&"[[3,3],[3,2]]".parse().unwrap()).unwrap(), Outcome::P);
        assert_eq!(Some(verify(&table, Check::Full).unwrap().positions + 1), info.positions);
    }
}

#[test]
fn a_version_3_table_opens_answers_and_verifies() {
    let table = Table::open(fixture("v3-compressed.chomp")).unwrap();
    let info = table.info().unwrap();
    // The digest is that of version 1's table of the same board.
    assert_eq!((info.format_version, info.digest), (3, Some(0x59d7_fcef_c02e_54b8)));
    for (position, solution) in oracle("6x7".parse().unwrap()).unwrap() {
        assert_eq!(table.outcome(&position).unwrap() == Outcome::P, solution.is_p(), "{position}");
    }
    assert_eq!(Some(verify(&table, Check::Full).unwrap().positions + 1), info.positions);
}

#[test]
fn version_4_tables_by_cells_open_answer_and_verify() {
    // The digests are by an independent solver.
    for (name, most, digest) in
        [("v4-cells", 30, 0x6b53_f6bb_caa9_79fc), ("v4-cells-grundy", 28, 0x6791_b929_bbca_a2ff)]
    {
        let table = Table::open(fixture(&format!("{name}.chomp"))).unwrap();
        let info = table.info().unwrap();
        assert_eq!((info.format_version, info.shape.most_cells(), info.digest), (4, Some(most), Some(digest)));
        for (position, solution) in oracle("4x7".parse().unwrap()).unwrap() {
            let found = table.evaluate(&position).unwrap();
            assert_eq!(found.outcome == Outcome::P, solution.is_p(), "{name}: {position}");
            assert_eq!(found.grundy.map(u64::from), (info.values == Values::Grundy).then_some(solution.grundy));
        }
        assert_eq!(Some(verify(&table, Check::Full).unwrap().positions + 1), info.positions);
    }
}
