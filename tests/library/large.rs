//! Boards that are too slow for every run of the tests. `scripts/test-large` runs them.

use chomp_tablebase::{Check, Generator, Move, verify};

/// The count and the openings are J. S. Padhi's (2026), who counts the empty board too. The digest
/// is from a separate solver.
#[test]
#[ignore = "takes half a minute in a release build"]
fn ten_by_forty_two_has_its_published_count_and_three_openings() {
    let table = Generator::new("10x42".parse().unwrap()).solve().unwrap();
    let info = table.info().unwrap();
    assert_eq!((info.p_positions, info.digest), (Some(107_342_199), Some(0xe63b_b41f_a979_a94a)));
    assert_eq!(info.openings, [Move::new(5, 36), Move::new(7, 30), Move::new(8, 26)]);
    assert_eq!(verify(&table, Check::Full).unwrap().positions, 15_820_024_219);
}
