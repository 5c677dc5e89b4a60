use super::arms::Arms;

/// The positions that have a largest square of this `side`, so many cells right of it, and so many under it.
///
/// It has a row for each [arm](crate::shape::Head), and a column for each leg. A leg has the index of its transpose among
/// the arms, so the transposes of a grid's positions form the transposed grid.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub side: usize,
    pub arm: usize,
    pub leg: usize,
}

impl Grid {
    /// Those of the positions of so many `cells`.
    pub fn of_layer(cells: usize) -> impl Iterator<Item = Self> {
        (1..=cells.isqrt()).flat_map(move |side| {
            let outside = cells - side * side;
            (0..=outside).map(move |arm| Self { side, arm, leg: outside - arm })
        })
    }

    /// A number of its own among those of its layer, below [`Self::slots`].
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.side * self.cells() + self.arm
    }

    pub fn slots(cells: usize) -> usize {
        (cells.isqrt() + 1) * cells
    }

    #[inline(always)]
    pub fn cells(self) -> usize {
        self.side * self.side + self.arm + self.leg
    }

    pub fn transposed(self) -> Self {
        Self { side: self.side, arm: self.leg, leg: self.arm }
    }

    #[inline(always)]
    pub fn height(self, arms: &Arms) -> usize {
        arms.count(self.side, self.arm)
    }

    #[inline(always)]
    pub fn width(self, arms: &Arms) -> usize {
        arms.count(self.side, self.leg)
    }

    pub fn positions(self, arms: &Arms) -> usize {
        self.height(arms) * self.width(arms)
    }
}
