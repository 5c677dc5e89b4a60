//! Arguments that name one of a few choices.

use std::fmt::Display;

use chomp_tablebase::{Error, ErrorKind, Result, Values};

pub fn choose_values(name: &str) -> Result<Values> {
    choose("values", name, &[Values::Outcome, Values::Depth, Values::Grundy])
}

pub fn choose<T: Copy + Display>(argument: &str, name: &str, choices: &[T]) -> Result<T> {
    choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(T::to_string).collect();
        Error::new(ErrorKind::Input, format!("{argument} is `{name}`; choose among {}", names.join(", ")))
    })
}
