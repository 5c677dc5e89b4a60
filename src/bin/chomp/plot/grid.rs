//! Numbers gathered in bins, for maps and densities.

use std::collections::BTreeMap;

use super::canvas::Point;

/// A number for each bin of a plane that has a known width and any height.
pub struct Grid {
    /// The corner of bin (0, 0).
    origin: Point,
    bin: Point,
    across: usize,
    lines: BTreeMap<i64, Vec<u64>>,
}

impl Grid {
    pub fn new(origin: Point, bin: Point, across: u64) -> Self {
        Self { origin, bin, across: across as usize, lines: BTreeMap::new() }
    }

    /// The number of the bin that holds `point`.
    pub fn at(&mut self, point: Point) -> &mut u64 {
        let [x, y] = [0, 1].map(|axis| ((point[axis] - self.origin[axis]) / self.bin[axis]).floor());
        &mut self.lines.entry(y as i64).or_insert_with(|| vec![0; self.across])[(x as usize).min(self.across - 1)]
    }

    pub fn most(&self) -> u64 {
        self.lines.values().flatten().copied().max().unwrap_or(0)
    }

    /// The lower and upper edge of each line of bins that is in use.
    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.lines.keys().flat_map(|&line| [line, line + 1].map(|edge| self.corner(0, edge)[1]))
    }

    /// Rectangles that cover the bins whose number is in `class`.
    pub fn boxes(&self, class: std::ops::RangeInclusive<u64>) -> Vec<[Point; 2]> {
        let mut boxes = Vec::new();
        for (&line, numbers) in &self.lines {
            let mut start = 0;
            for run in numbers.chunk_by(|a, b| class.contains(a) == class.contains(b)) {
                let end = start + run.len();
                if class.contains(&run[0]) {
                    boxes.push([self.corner(start, line), self.corner(end, line + 1)]);
                }
                start = end;
            }
        }
        boxes
    }

    fn corner(&self, column: usize, line: i64) -> Point {
        [self.origin[0] + column as f64 * self.bin[0], self.origin[1] + line as f64 * self.bin[1]]
    }
}
