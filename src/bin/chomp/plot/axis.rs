//! An axis: its range, its label and its ticks.

/// Room between the data and the frame, as a share of the range.
const MARGIN: f64 = 0.04;
/// Numbers from here on are written with a power of ten.
const LONG_NUMBER: f64 = 1e7;

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    /// Ticks fall on whole numbers.
    Whole,
    /// As `Whole`, for numbered rows and columns, where a grid would cross the cells.
    Cells,
    /// Values are logarithms to base 10.
    Powers,
}

pub(super) struct Axis {
    pub label: String,
    /// The values at the left and the right, or at the bottom and the top.
    pub ends: [f64; 2],
    scale: Scale,
}

impl Axis {
    /// An axis that holds all `values`, with a margin.
    pub fn around(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = values.into_iter();
        let mut low = values.next().unwrap_or_default();
        let mut high = low;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        let margin = if high - low < 2.0 { 1.0 } else { (high - low) * MARGIN };
        Self { label: label.into(), ends: [low - margin, high + margin], scale: Scale::Whole }
    }

    /// An axis between these `ends`, with no grid to cross what fills it.
    pub fn spanning(label: impl Into<String>, ends: [f64; 2]) -> Self {
        Self { label: label.into(), ends, scale: Scale::Cells }
    }

    /// Cells numbered from 1 to `count`.
    pub fn cells(label: impl Into<String>, count: u64) -> Self {
        Self::spanning(label, [0.5, count as f64 + 0.5])
    }

    /// Logarithms of counts from 1 to `most`.
    pub fn powers(label: impl Into<String>, most: u64) -> Self {
        Self { label: label.into(), ends: [-0.3, (most as f64).log10().max(0.8) + 0.3], scale: Scale::Powers }
    }

    /// The axis running the other way.
    pub fn reversed(mut self) -> Self {
        self.ends.reverse();
        self
    }

    pub fn has_grid(&self) -> bool {
        self.scale != Scale::Cells
    }

    pub fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).abs()
    }

    /// How far along `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.ends[0]) / (self.ends[1] - self.ends[0])
    }

    /// About `most` round values at most, with their labels.
    pub fn ticks(&self, most: f64) -> Vec<(f64, String)> {
        let steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let step = steps.into_iter().find(|step| self.length() / step <= most.max(2.5)).unwrap_or(1.0);
        let low = self.ends[0].min(self.ends[1]);
        let high = self.ends[0].max(self.ends[1]);
        let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
        multiples.map(|multiple| multiple as f64 * step).map(|value| (value, self.name(value, step))).collect()
    }

    fn name(&self, value: f64, step: f64) -> String {
        let digits = if self.scale == Scale::Powers {
            power_of_ten(value)
        } else if value.abs() >= LONG_NUMBER && step >= value.abs() / 1000.0 {
            let scientific = format!("{value:.3e}");
            let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
            let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
            format!("{mantissa}·{}", power_of_ten(power))
        } else {
            value.to_string()
        };
        digits.replace('-', "−")
    }
}

fn power_of_ten(power: impl ToString) -> String {
    let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    "10".chars().chain(power.to_string().chars().filter_map(raise)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks(5.0).into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_whole() {
        assert_eq!(labels(&Axis::around("", [-3.2, 5.7])), "−2 0 2 4 6");
        assert_eq!(labels(&Axis::around("", [7.0])), "6 7 8");
        assert_eq!(labels(&Axis::cells("", 3).reversed()), "1 2 3");
        assert_eq!(labels(&Axis::cells("", 2_000_000_000_000)), "5·10¹¹ 1·10¹² 1.5·10¹² 2·10¹²");
        assert_eq!(labels(&Axis::powers("", 1500)), "10⁰ 10¹ 10² 10³");
    }
}
