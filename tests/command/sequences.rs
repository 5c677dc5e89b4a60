//! `chomp sequence`, for four and five rows.

use crate::common::Desk;

/// The first terms are those in the OEIS.
#[test]
fn four_and_five_rows_have_their_published_terms_from_any_source() {
    let desk = Desk::new();
    for job in ["6x27", "27x5", "5x27 --engine tails -o tails"] {
        desk.text(&format!("generate {job}"));
    }
    let known: [(&str, &[u64]); 4] = [
        ("A152001", &[1, 5, 7, 10, 14, 15, 18, 22, 25, 27]),
        ("A152004", &[3, 5, 7, 10, 13, 14, 24, 27]),
        ("A389258", &[1, 2, 3, 5, 6, 7, 13, 16]),
        ("A395126", &[0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 2, 0, 2, 0, 0, 0, 2, 0, 2, 0, 2, 3, 4]),
    ];
    for (name, terms) in known {
        let start: String = (1..).zip(terms).map(|(index, term)| format!("{index} {term}\n")).collect();
        let listed = desk.text(&format!("sequence {name} 5x27"));
        assert!(listed == start || name == "A395126" && listed.starts_with(&start), "{name}: {listed}");
        for source in ["27x9", "6x27.chomp", "27x5.chomp", "tails"] {
            assert_eq!(desk.text(&format!("sequence {name} {source}")), listed, "{name} of {source}");
        }
    }
    desk.fails("sequence A152001 4x27", 2, "five rows");
    desk.fails("sequence A395126 3x27", 2, "four rows");
}
