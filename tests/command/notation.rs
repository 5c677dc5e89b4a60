//! The ways people write positions, on the command line and in files.

use crate::common::Desk;
use serde_json::Value;

/// Each form, and the rows that it means.
const FORMS: [(&str, &str); 25] = [
    ("5,5,3", "[5,5,3]"),
    ("5 5 3", "[5,5,3]"),
    ("(5, 5, 3)", "[5,5,3]"),
    ("[5,5,3]", "[5,5,3]"),
    ("{5, 5, 3}", "[5,5,3]"),
    ("5;5;3", "[5,5,3]"),
    ("5+5+3", "[5,5,3]"),
    ("(5,5,3,0,0)", "[5,5,3]"),
    ("(5,)", "[5]"),
    ("5.0,5.0,3.0", "[5,5,3]"),
    ("5^2,3", "[5,5,3]"),
    ("3, 5^2", "[5,5,3]"),
    ("[5$2,3]", "[5,5,3]"),
    ("{5: 2, 3: 1}", "[5,5,3]"),
    ("3x5", "[5,5,5]"),
    ("3 × 5", "[5,5,5]"),
    ("5X3", "[3,3,3,3,3]"),
    ("cols:3,3,3,2,2", "[5,5,3]"),
    ("counts:2,2,1", "[5,4,2]"),
    ("553", "[553]"),
    ("inf,inf,3", r#"["inf","inf",3]"#),
    ("(ω, ∞, 3)", r#"["inf","inf",3]"#),
    ("(5^{2},3)", "[5,5,3]"),
    ("inf^2", r#"["inf","inf"]"#),
    ("infx3", r#""cols:inf,inf,inf""#),
];

/// Each form that is refused, with its exit code and cause.
const REFUSALS: [(&str, i32, &str); 12] = [
    ("3,5,5", 2, "did you mean 5,5,3, or Zeilberger's form, counts:3,5,5"),
    ("ω^2", 2, "one ordinal"),
    ("ω+1", 2, "one ordinal"),
    ("5,0,3", 2, "rows grow"),
    ("1,000", 2, "thousands separator"),
    ("5,,3", 2, "row 2 is missing"),
    ("5,-1", 2, "negative"),
    ("5.5,3", 2, "not a whole number"),
    ("0", 2, "the poison is eaten"),
    ("(5,5,3", 2, "unclosed"),
    ("5^1000000000", 3, "limit of rows"),
    ("99999999999999999999999,1", 3, "limit of length"),
];

fn rows(answers: &str) -> Vec<String> {
    answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["position"].to_string()).collect()
}

#[test]
fn every_form_means_the_same_as_an_argument_and_in_a_file() {
    let desk = Desk::new();
    let output = desk.command("probe --json").args(FORMS.map(|form| form.0)).output().unwrap();
    let answers = String::from_utf8(output.stdout).unwrap();
    assert_eq!(rows(&answers), FORMS.map(|form| form.1));
    let lines = FORMS.map(|form| form.0).join("\n");
    let cells = FORMS.map(|form| format!("known,\"{}\"", form.0)).join("\n");
    for file in [format!("position\n{lines}"), format!("name,position\n{cells}"), lines] {
        assert_eq!(desk.run_with_input("probe --json --file -", file.as_str()).stdout, answers, "{file}");
    }
    // A first line is also judged as a title and as a header.
    for (form, meaning) in FORMS {
        assert_eq!(rows(&desk.run_with_input("probe --json --file -", form).stdout), [meaning], "{form}");
    }
}

#[test]
fn every_refusal_names_its_cause_as_an_argument_and_in_a_file() {
    let desk = Desk::new();
    for (form, code, cause) in REFUSALS {
        desk.fails(&format!("probe {form}"), code, cause);
        for file in [format!("{form}\n4,2\n"), format!("4,2\n{form}\n")] {
            desk.write("positions.txt", file);
            desk.fails("probe --file positions.txt", code, cause);
        }
    }
}

#[test]
fn a_position_that_the_shell_split_is_refused_with_a_hint() {
    for words in ["5 5 3", "5, 5, 3", "5 + 5 + 3"] {
        Desk::new().fails(&format!("probe {words}"), 2, "like 5,5,3");
    }
}

#[test]
fn infinite_positions_are_answered_as_they_were_written() {
    let desk = Desk::new();
    let answers = desk.run_with_input("probe --file -", "infx3\n2^inf\ninf,inf\n").stdout;
    assert_eq!(answers, "cols:inf,inf,inf\tN\t(1,3) -> cols:inf,inf\ncols:inf,inf\tP\ninf,inf\tP\n");
    assert_eq!(desk.run_with_input("probe --file -", answers.as_str()).stdout, answers);
}
