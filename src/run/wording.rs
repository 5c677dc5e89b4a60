//! Sizes and times, for people to read.

use std::time::Duration;

use bytesize::ByteSize;

/// A size such as `1.5 GiB`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

/// An estimate of time for people to read, such as `40 minutes`.
pub fn format_duration(time: Duration) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    let unit = units.into_iter().find(|&(seconds, _)| time.as_secs_f64() >= 1.5 * seconds);
    unit.map_or("a second".to_owned(), |(seconds, name)| format!("{:.0} {name}", time.as_secs_f64() / seconds))
}
