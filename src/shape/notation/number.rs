//! One length, as typed or as a program prints it.

use super::tidy::quoted;
use crate::{
    run::{Error, ErrorKind, Result},
    shape::Position,
};

const INFINITIES: [&str; 6] = ["inf", "infinity", "+inf", "+infinity", "oo", "omega"];
/// Past this, a whole number that has been a 64-bit float may have changed.
const LAST_EXACT_FLOAT: u64 = 1 << 53;
/// R prints 15 digits, so it rounds no whole number below this.
const FIRST_ROUNDED_BY_R: u64 = 10u64.pow(15);
/// C's `%g` rounds to this many digits.
const DIGITS_OF_C: usize = 6;

/// Whether plain `text` is meant as one length, even if not a valid one.
pub(super) fn is_number(text: &str) -> bool {
    let text = text.trim();
    let is_numeral = text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
    INFINITIES.contains(&text) || is_numeral && text.replace('_', "").parse::<f64>().is_ok()
}

/// Whether `text` is like the `050` of `1,050`, which nobody writes for a length of its own.
pub(super) fn is_thousands_group(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9'])
}

/// The length that plain `text` gives: `5`, `5.0`, `5.0e+00`, `1_000`, `1e18` or `inf`.
pub(super) fn parse(text: &str) -> Result<u64> {
    let text = text.trim();
    if let Ok(length @ ..=Position::MAX_LENGTH) = text.parse() {
        return Ok(length);
    }
    let refuse = |kind, why| Err(Error::new(kind, format!("{} {why}", quoted(text))));
    if INFINITIES.contains(&text) {
        return Ok(Position::INFINITE);
    }
    if !is_number(text) {
        return refuse(ErrorKind::Input, "is not a number; write the row lengths from the top, like 5,5,3");
    }
    if text.starts_with('-') {
        return refuse(ErrorKind::Input, "is a negative length");
    }
    let numeral = text.trim_start_matches('+').replace('_', "");
    let (mantissa, exponent) = numeral.split_once(['e', 'E']).unwrap_or((&numeral, ""));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if exponent.is_empty() && fraction == "000" && whole.len() <= 3 && whole != "0" {
        return refuse(ErrorKind::Input, "may have a thousands separator or a decimal point; write it with neither");
    }
    let power = if exponent.is_empty() { Ok(0) } else { exponent.parse::<i32>() };
    let Ok(padding) = power.map(|power| i64::from(power) - fraction.len() as i64) else {
        return refuse(ErrorKind::Input, "is not a whole number");
    };
    let digits = [whole, fraction].concat();
    let (kept, dropped) = digits.split_at(digits.len().saturating_sub((-padding).max(0) as usize));
    if dropped.bytes().any(|digit| digit != b'0') {
        return refuse(ErrorKind::Input, "is not a whole number");
    }
    let value = if kept.is_empty() { Some(0) } else { kept.parse::<u64>().ok() };
    let scaled = value.and_then(|value| value.checked_mul(10u64.checked_pow(padding.max(0) as u32)?));
    let Some(length) = scaled.filter(|&length| length <= Position::MAX_LENGTH) else {
        return refuse(ErrorKind::Limit, "is over the limit of length, 10^18");
    };
    // People type `1e18`. Programs print `1.23457E+17`, and drop the other digits.
    let printed_float = exponent.starts_with('+') || exponent.is_empty();
    let cut_short = padding > 0;
    // R writes a round number as `1e+05` where that is shorter. A spreadsheet, which does round, writes a capital E.
    let is_short = text.len() < length.to_string().len() && digits.len() < DIGITS_OF_C && !fraction.ends_with('0');
    let is_round = is_short && length < FIRST_ROUNDED_BY_R && text.contains('e');
    if printed_float && !is_round && (cut_short || mantissa.contains('.') && length > LAST_EXACT_FLOAT) {
        return refuse(ErrorKind::Input, "is a float that may have been rounded; write all its digits, with no point");
    }
    Ok(length)
}

/// A length as `parse` reads it.
pub(super) fn write(length: u64) -> String {
    if length == Position::INFINITE { "inf".to_owned() } else { length.to_string() }
}
