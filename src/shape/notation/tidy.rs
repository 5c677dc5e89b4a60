//! Takes off what typesetting and programs put around a position.

use crate::run::{Error, Result};

/// In order: a longer command stands before any that starts it.
const LATEX: [(&str, &str); 14] = [
    ("\\infty", "inf"),
    ("\\omega", "omega"),
    ("\\times", "x"),
    ("\\left", ""),
    ("\\right", ""),
    ("\\langle", "("),
    ("\\rangle", ")"),
    ("\\(", ""),
    ("\\)", ""),
    ("\\{", "{"),
    ("\\}", "}"),
    ("\\,", " "),
    ("\\;", " "),
    ("\\ ", " "),
];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// What Sage, SymPy, NumPy and R put before the brackets.
const CONSTRUCTORS: [&str; 6] = ["partition", "integerpartition", "array", "np.array", "c", ""];

/// `text` in lower case, but for the `E+` of a spreadsheet's float, and with ASCII for its symbols.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut in_exponent = false;
    for (index, character) in text.char_indices() {
        let raised = SUPERSCRIPTS.iter().position(|&digit| digit == character);
        match (in_exponent, raised.is_some()) {
            (false, true) => plain.push('^'),
            (true, false) => plain.push(' '),
            _ => {}
        }
        in_exponent = raised.is_some();
        match character {
            '∞' => plain.push_str("inf"),
            'ω' => plain.push_str("omega"),
            '×' => plain.push('x'),
            'E' if text[index + 1..].starts_with('+') => plain.push('E'),
            '−' | '–' => plain.push('-'),
            '⟨' => plain.push('('),
            '⟩' => plain.push(')'),
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => {}
            // The full-width forms that East Asian keyboards type.
            '！'..='～' => plain.push(char::from((u32::from(character) - 0xfee0) as u8).to_ascii_lowercase()),
            _ if character.is_whitespace() => plain.push(' '),
            _ => plain.push(raised.map_or(character.to_ascii_lowercase(), |digit| char::from(b'0' + digit as u8))),
        }
    }
    if plain.contains('\\') {
        plain = LATEX.iter().fold(plain, |text, (command, meaning)| text.replace(command, meaning));
    }
    let mut inner = plain.trim();
    while let Some(within) = ['$', '"', '\''].iter().find_map(|&mark| inner.strip_prefix(mark)?.strip_suffix(mark)) {
        inner = within.trim();
    }
    without_numpy_types(&without_exponent_braces(inner))
}

/// `np.int64(5)` becomes `5`, and `array([5], dtype=uint8)` becomes `array([5])`.
fn without_numpy_types(text: &str) -> String {
    let mut pieces = text.split("np.");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_scalar = ["int", "uint", "float"].iter().any(|kind| piece.starts_with(kind));
        match piece.split_once('(').and_then(|(_, rest)| rest.split_once(')')) {
            Some((number, rest)) if is_scalar => plain.extend([number, rest]),
            _ => plain.extend(["np.", piece]),
        }
    }
    match plain.split_once(", dtype=") {
        Some((array, kind)) if kind.find(')') == Some(kind.len().saturating_sub(1)) => format!("{array})"),
        _ => plain,
    }
}

/// `5^{2}3` becomes `5^2 3`.
fn without_exponent_braces(text: &str) -> String {
    let mut pieces = text.split("^{");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((exponent, rest)) => plain.extend(["^", exponent, " ", rest]),
            None => plain.extend(["^{", piece]),
        }
    }
    plain
}

/// What is inside the brackets around `text`, and whether the innermost of them are braces.
pub(super) fn unwrap(text: &str) -> Result<(&str, bool)> {
    let mut text = text.trim();
    let mut braces = false;
    while let Some(start) = text.find(['(', '[', '{']).filter(|&start| CONSTRUCTORS.contains(&text[..start].trim())) {
        let opening = char::from(text.as_bytes()[start]);
        let closing = if opening == '(' { ')' } else { char::from(opening as u8 + 2) };
        match text[start + 1..].strip_suffix(closing) {
            Some(inner) => {
                text = inner.trim();
                braces = opening == '{';
            }
            None if text.contains(closing) => break,
            None => return Err(Error::input(format!("the bracket `{opening}` is unclosed"))),
        }
    }
    if text.contains(['(', '[', '{', ')', ']', '}']) {
        return Err(Error::input("a bracket is out of place; one pair may stand around all the rows"));
    }
    Ok((text, braces))
}

/// The user's text for a message: short, and with no control characters.
pub(super) fn quoted(text: &str) -> String {
    const MOST_QUOTED: usize = 60;
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(MOST_QUOTED).collect();
    format!("`{start}{}`", if characters.next().is_some() { "…" } else { "" })
}
