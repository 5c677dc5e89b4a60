//! Lists of numbers, with their separators and exponents.

use super::{
    number,
    tidy::{self, quoted},
};
use crate::run::{Error, Result};

/// A number, and how often it stands in a row.
#[derive(Clone, Copy)]
pub(super) struct Repeated {
    pub value: u64,
    pub times: u64,
}

/// What stands between a number and how often it repeats: papers and Sage, Maple, SymPy.
const EXPONENT_MARKS: [char; 3] = ['^', '$', ':'];
/// A longer list is not repeated in a hint.
const MOST_SUGGESTED: usize = 12;
/// Room for the most rows that a position may have, and for some zeros after them.
const MOST_NUMBERS: usize = 1 << 20;

pub(super) fn check_count(numbers: usize) -> Result<()> {
    if numbers > MOST_NUMBERS {
        return Err(Error::limit(format!("it is over the limit of {MOST_NUMBERS} numbers")));
    }
    Ok(())
}

/// The numbers of plain `text` in the order written. `noun` names one of them in messages.
pub(super) fn parse(text: &str, noun: &str) -> Result<Vec<Repeated>> {
    let (text, braces) = tidy::unwrap(text)?;
    if text.is_empty() {
        return Err(Error::input("it is empty; write the row lengths from the top, like 5,5,3"));
    }
    let text = close_up_exponents(text);
    if ["omega^", "^omega", "omega+", "+omega"]
        .iter()
        .any(|sign| text.contains("omega") && text.replace(' ', "").contains(sign))
    {
        return Err(Error::input(format!(
            "a sum or power of ω may be one ordinal, which is not supported, or several {noun}s; \
             write those with commas, like ω,ω or ω,1"
        )));
    }
    let items = Vec::from_iter(split(&text).take(MOST_NUMBERS + 1));
    check_count(items.len())?;
    let pairs = items.iter().filter(|item| item.contains(':')).count();
    if pairs > 0 && !(braces && pairs == items.len()) {
        return Err(Error::input("a colon belongs in a dictionary of lengths and their counts, like {5: 2, 3: 1}"));
    }
    let read = |(index, item): (usize, &&str)| match item.split_once(EXPONENT_MARKS) {
        _ if item.is_empty() => Err(Error::input(format!("{noun} {} is missing", index + 1))),
        _ if item.contains([' ', ';']) && number::is_number(item.split([' ', ';', '^']).next().unwrap_or(item)) => {
            Err(Error::input(format!("{} mixes separators; put a comma between each two {noun}s", quoted(item))))
        }
        _ if index > 0 && number::is_thousands_group(item) => Err(Error::input(format!(
            "is that a thousands separator, or two {noun}s? Write {0}{item} or {0},{1}",
            items[index - 1],
            number::parse(item)?
        ))),
        Some((value, times)) => Ok(Repeated { value: number::parse(value)?, times: number::parse(times)? }),
        None => Ok(Repeated { value: number::parse(item)?, times: 1 }),
    };
    items.iter().enumerate().map(read).collect()
}

/// As `parse`, longest first. Only exponents may rise, and only a dictionary may have any order.
pub(super) fn parse_partition(text: &str, noun: &str) -> Result<Vec<Repeated>> {
    let mut runs = parse(text, noun)?;
    if text.contains(':') {
        runs.sort_by_key(|run| std::cmp::Reverse(run.value));
        if let Some(twice) = runs.windows(2).find(|pair| pair[0].value == pair[1].value) {
            return Err(Error::input(format!("the dictionary names {} twice", number::write(twice[0].value))));
        }
    } else if text.contains(EXPONENT_MARKS) && runs.is_sorted_by(|a, b| a.value < b.value) {
        runs.reverse();
    }
    runs.retain(|run| run.times > 0);
    match runs.windows(2).position(|pair| pair[0].value < pair[1].value) {
        Some(above) => Err(growth(&runs, above, noun)),
        None => Ok(runs),
    }
}

/// The list with commas and exponents.
pub(super) fn write(runs: impl Iterator<Item = Repeated>) -> String {
    let item = |Repeated { value, times }| match times {
        1 => number::write(value),
        _ => format!("{}^{}", number::write(value), number::write(times)),
    };
    runs.map(item).collect::<Vec<_>>().join(",")
}

fn growth(runs: &[Repeated], above: usize, noun: &str) -> Error {
    let place = runs[..=above].iter().fold(0u128, |place, run| place + u128::from(run.times));
    let first = number::write(runs[above].value);
    let second = number::write(runs[above + 1].value);
    let mut message = format!("{noun}s grow: {noun} {place} has {first} cells, and {noun} {} has {second}", place + 1);
    if noun == "row" && runs.len() <= MOST_SUGGESTED {
        let mut sorted: Vec<Repeated> = runs.iter().copied().filter(|run| run.value > 0).collect();
        sorted.sort_by_key(|run| std::cmp::Reverse(run.value));
        let sorted = write(sorted.into_iter());
        let written = write(runs.iter().copied());
        message += &format!("; did you mean {sorted}, or Zeilberger's form, counts:{written}?");
    }
    Error::input(message)
}

/// `5 ^ 2` becomes `5^2`, so that spaces can separate.
fn close_up_exponents(text: &str) -> String {
    let mut closed = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !closed.is_empty() && !closed.ends_with(EXPONENT_MARKS) && !word.starts_with(EXPONENT_MARKS) {
            closed.push(' ');
        }
        closed.push_str(word);
    }
    closed
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_sum = text.contains('+') && !text.contains("e+") && !text.contains("E+") && !text.starts_with('+');
    let separator = [',', ';'].into_iter().find(|&separator| text.contains(separator));
    // Python ends a tuple of one with a comma.
    let text = separator.and_then(|separator| text.strip_suffix(separator)).unwrap_or(text);
    text.split(separator.unwrap_or(if is_sum { '+' } else { ' ' })).map(str::trim)
}
