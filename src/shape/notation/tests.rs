use proptest::prelude::*;

use super::*;
use crate::run::ErrorKind::{Input, Limit};

#[test]
fn every_notation_gives_its_rows() {
    let forms = "5,5,3 | 5 5 3 | (5, 5, 3) | [5,5,3] | {5, 5, 3} | 5;5;3 | 5+5+3 | (5,5,3,0,0) | 5.0,5.0,3.0 | 5^2,3 \
        | 3, 5^2 | [5$2,3] | {5: 2, 3: 1} | {3: 1, 5: 2} | cols:3,3,3,2,2 | Cols: (3^3, 2^2, 0) | counts:3,2,0 \
        | (5^{2},3) | $\\left(5^{2}3^{1}\\right)$ | 5²3 | 1^0 3^1 5^2 | Partition([5, 5, 3]) | [5. 5. 3.] \
        | 5\u{a0}5\t3 | ５，５，３ | \"5,5,3\" | 5.00e+00 5.00e+00 3.00e+00 | 5 ^ 2 3 | counts:0,3,2,0 \
        | (np.int64(5), np.int64(5), np.int64(3)) | [np.float64(5.0), np.uint8(5), 3] | array([5, 5, 3], dtype=int32)";
    let others = [
        ("(5,)", "5"),
        ("3x5", "5,5,5"),
        ("3 × 5", "5,5,5"),
        ("5X3", "3,3,3,3,3"),
        ("counts:2,2,1", "5,4,2"),
        ("553", "553"),
        ("inf,inf,3", "inf,inf,3"),
        ("(ω, ∞, 3)", "inf,inf,3"),
        ("inf^2", "inf,inf"),
        ("2×ω", "inf,inf"),
        ("cols:2^inf,0", "inf,inf"),
        ("2xinf", "inf,inf"),
        ("counts:3,inf,0", "inf,inf,3"),
        ("cols:2^1000000000000", "1000000000000,1000000000000"),
        ("1e18,1_000", "1000000000000000000,1000"),
        ("500,100", "500,100"),
        ("1.2e+07,1e+05,99998", "12000000,100000,99998"),
    ];
    for (text, rows) in forms.split('|').map(|form| (form, "5,5,3")).chain(others) {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), rows, "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let refusals = [
        ("3,5,5", Input, "did you mean 5,5,3, or Zeilberger's form, counts:3,5,5"),
        ("5,0,3", Input, "rows grow"),
        ("5^2,1,3", Input, "row 3 has 1 cells, and row 4 has 3"),
        ("cols:2,3", Input, "columns grow"),
        ("1,000", Input, "thousands separator"),
        ("12 050", Input, "thousands separator"),
        ("2.000", Input, "thousands separator"),
        ("5,,3", Input, "row 2 is missing"),
        ("5,-1", Input, "negative"),
        ("5.5,3", Input, "not a whole number"),
        ("5e-1", Input, "not a whole number"),
        ("1.23457E+17", Input, "rounded"),
        ("1.23E+11", Input, "rounded"),
        ("1.23457e+13", Input, "rounded"),
        ("1.2345e+07", Input, "rounded"),
        ("1e+15", Input, "rounded"),
        ("9007199254740994.0", Input, "rounded"),
        ("0", Input, "the poison is eaten"),
        ("0x5", Input, "the poison is eaten"),
        ("(5,5,3", Input, "unclosed"),
        ("5,5,3)", Input, "bracket"),
        ("(5,5)(3)", Input, "bracket"),
        ("5, 5 3", Input, "mixes separators"),
        ("5:2", Input, "dictionary"),
        ("{5: 2, 5: 1}", Input, "twice"),
        ("nan", Input, "not a number"),
        ("", Input, "empty"),
        ("ω^2", Input, "one ordinal"),
        ("ω²", Input, "one ordinal"),
        ("ω + ω", Input, "one ordinal"),
        ("1+ω", Input, "one ordinal"),
        ("(\\omega^{2}, 3)", Input, "one ordinal"),
        ("cols:2^omega", Input, "several columns"),
        ("cols:3^inf,2", Input, "past ω"),
        ("counts:inf,1", Input, "past ω"),
        ("3^inf,2", Input, "past ω"),
        ("infxinf", Limit, "infinite both down and across"),
        ("inf,1^inf", Limit, "infinite both down and across"),
        ("5^1000000000", Limit, "limit of rows"),
        ("infx3", Limit, "its transpose, inf,inf,inf,"),
        ("cols:inf,2", Limit, "limit of rows"),
        ("99999999999999999999999,1", Limit, "limit of length"),
        ("18446744073709551615", Limit, "limit of length"),
        ("counts:1e18,1", Limit, "limit of length"),
    ];
    for (text, kind, cause) in refusals {
        let error = text.parse::<Position>().unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn endless_columns_are_held_as_rows() {
    let forms = [
        ("infx3", "inf,inf,inf"),
        ("ω×2", "inf,inf"),
        ("3^4,2^inf", "inf,inf,4"),
        ("cols:inf,1e12", "inf,1000000000000"),
    ];
    for (text, columns) in forms {
        let oriented: Oriented = text.parse().unwrap();
        assert_eq!((oriented.position.to_string(), oriented.transposed), (columns.to_owned(), true));
        assert_eq!(oriented.to_string().parse::<Oriented>().unwrap(), oriented);
    }
}

#[test]
fn a_list_of_tuples_is_refused_with_both_its_meanings() {
    for text in ["[(5, 3, 2), (4, 2, 2)]", "{(5, 3, 2), (4, 2)}", "[ (np.int64(2), np.int64(1)), (1, 0) ]"] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains("several positions") && error.contains("one box"), "{text}: {error}");
    }
    for text in ["[[3,3],[3,2]]", "((3, 3), (3, 2))", "array([[3, 3], [3, 2]], dtype=uint8)"] {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), "[[3,3],[3,2]]");
    }
}

#[test]
fn too_many_numbers_are_over_a_limit() {
    let error = "1,".repeat(1_100_000).parse::<Position>().unwrap_err();
    assert!(error.kind() == Limit && error.to_string().contains("1048576 numbers"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn rows_columns_and_exponents_read_back(mut rows in prop::collection::vec(1..12u64, 1..40)) {
        rows.sort_unstable_by(|a, b| b.cmp(a));
        let position = Position::new(rows).unwrap();
        let columns = format!("cols:{}", position.transposed().unwrap());
        for text in [position.to_string(), position.compact(), columns] {
            prop_assert_eq!(&text.parse::<Position>().unwrap(), &position);
        }
    }

    #[test]
    fn whatever_is_read_reads_back(text in "(cols:|counts:)?([0-9]{1,2}|inf|[-+,;:^$ .ex(){}²×\\\\]){0,8}") {
        if let Ok(position) = text.parse::<Position>() {
            prop_assert_eq!(position.compact().parse::<Position>().unwrap(), position);
        }
    }
}
