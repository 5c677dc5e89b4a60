//! Sizes and times, for people to read.

use std::time::Duration;

use bytesize::ByteSize;

/// A size such as `1.5 GiB`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

/// The same for what a job needs. It is rounded up, so a budget of that figure is enough.
pub(super) fn format_need(bytes: u64) -> String {
    format_bytes(rounded_up(bytes))
}

/// The same for what a job has. It is rounded down, so that it never reads as much as a greater need.
pub(super) fn format_room(bytes: u64) -> String {
    let unit = unit_of(bytes);
    // A size such as 8.8 MiB is no whole number of bytes, and lost a part of one when it was read.
    let tenths = (10 * u128::from(bytes) + 9) / unit;
    format_bytes((tenths * unit / 10).try_into().unwrap_or(u64::MAX))
}

/// The least size from `bytes` up that has one decimal in its unit.
pub(crate) fn rounded_up(bytes: u64) -> u64 {
    let unit = unit_of(bytes);
    let tenths = (10 * u128::from(bytes)).div_ceil(unit);
    (tenths * unit / 10).try_into().unwrap_or(u64::MAX)
}

/// The power of 1024 in which a size is written.
fn unit_of(bytes: u64) -> u128 {
    1 << (bytes.max(1).ilog2() / 10 * 10)
}

/// An estimate of time for people to read, such as `40 minutes`.
pub fn format_duration(time: Duration) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    let unit = units.into_iter().find(|&(seconds, _)| time.as_secs_f64() >= 1.5 * seconds);
    unit.map_or("a second".to_owned(), |(seconds, name)| format!("{:.0} {name}", time.as_secs_f64() / seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_need_reads_back_as_enough_and_as_more_than_any_smaller_room() {
        let mut random = fastrand::Rng::with_seed(23);
        let read = |text: String| text.parse::<ByteSize>().unwrap().0;
        for _ in 0..10_000 {
            let need = 2 + (random.u64(..) >> random.u32(16..64));
            let enough = read(format_need(need));
            assert!((need..=need + need / 10).contains(&enough), "{need}");
            assert!(read(format_room(need - 2)) < enough, "{need}");
        }
    }
}
