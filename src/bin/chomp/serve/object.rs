//! The server's answers are the commands' JSON objects, with fields of its own.

use std::fmt::Display;

/// `object` with a last field. It has others already, and `value` is JSON.
pub fn with(mut object: String, name: &str, value: impl Display) -> String {
    object.pop();
    object + &format!(r#","{name}":{value}}}"#)
}
