use std::{fmt, ops::RangeInclusive};

use crate::{
    run::{Cause, Error, Result},
    shape::Shape,
};

/// The method that makes a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Every position within a board of any shape.
    Sieve,
    /// Every position of three rows whose third row is within the board, however long the others.
    ThreeRows,
    /// The same for a board of 3 to 16 rows, which is not turned.
    Tails,
    /// Every position within a box of three or more sides.
    Box,
    /// Every position of at most so many cells.
    Cells,
}

/// What a table stores for each position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Values {
    /// Who wins.
    #[default]
    Outcome,
    /// How many plies the game lasts, when the winner hurries and the loser delays.
    Depth,
    /// The Grundy value, or nim-value.
    Grundy,
}

/// How a table is laid out in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Blocks under zstd.
    #[default]
    Compressed,
    /// One bit a position, for the fastest probes. Outcomes only.
    Dense,
}

/// The rows that a board of the tails engine may have.
pub const TAIL_ROWS: RangeInclusive<u64> = 3..=16;
/// The newest version of the format that this release reads.
pub(super) const FORMAT_VERSION: u32 = 4;
/// The version from which compressed outcomes are in the order of their layers, and not of their keys.
const LAYERED_VERSION: u32 = 3;
/// The version that brought Grundy values over tails.
const TAIL_VALUES_VERSION: u32 = 4;
/// Each engine with the version that brought it. A code in a header is an index into one of these lists.
const ENGINES: [(Engine, u32); 5] =
    [(Engine::Sieve, 1), (Engine::ThreeRows, 1), (Engine::Tails, 2), (Engine::Box, 2), (Engine::Cells, 4)];
const VALUES: [Values; 3] = [Values::Outcome, Values::Depth, Values::Grundy];
const LAYOUTS: [Layout; 2] = [Layout::Compressed, Layout::Dense];

/// What a table is of. With the versions of the format and of zstd, this decides every byte of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// With its sides in the order that was asked for.
    pub shape: Shape,
    /// The method.
    pub engine: Engine,
    /// What is stored.
    pub values: Values,
    /// How it is stored.
    pub layout: Layout,
    /// For Grundy values over tails, the greatest. With none, they go as far as two infinite rows over every tail need.
    pub max_value: Option<u32>,
}

impl Engine {
    /// The usual name of its table of `shape`.
    pub(crate) fn file_name(self, shape: Shape, values: Values) -> String {
        let engine = if self == Self::Tails { ".tails" } else { "" };
        match values {
            Values::Outcome => format!("{shape}{engine}.chomp"),
            values => format!("{shape}{engine}.{values}.chomp"),
        }
    }
}

impl Spec {
    /// The table of `shape` with these choices. With no `engine`, it takes the one that suits them.
    pub fn new(shape: Shape, engine: Option<Engine>, values: Values, layout: Layout) -> Result<Self> {
        let is_plain = values == Values::Outcome && layout == Layout::Compressed;
        let suited = match shape.is_box() {
            true => Engine::Box,
            false if shape.most_cells().is_some() => Engine::Cells,
            false if is_plain && (shape.rows() == 3 || shape.rising().rows() == 3) => Engine::ThreeRows,
            false => Engine::Sieve,
        };
        let spec = Self { shape, engine: engine.unwrap_or(suited), values, layout, max_value: None };
        spec.conflict().map_or(Ok(spec), |conflict| Err(Error::input(conflict)))
    }

    /// The compressed outcomes of `shape`.
    pub fn of_outcomes(shape: Shape, engine: Option<Engine>) -> Result<Self> {
        Self::new(shape, engine, Values::Outcome, Layout::Compressed)
    }

    /// The same, with the Grundy values over its tails up to `max_value`, if that is given.
    pub fn up_to(self, max_value: Option<u32>) -> Result<Self> {
        if max_value.is_some() && !self.has_tail_values() {
            return Err(Error::input("a greatest value goes only with Grundy values and the tails engine"));
        }
        Ok(Self { max_value, ..self })
    }

    fn has_tail_values(&self) -> bool {
        self.engine == Engine::Tails && self.values == Values::Grundy
    }

    /// The board as it was asked for, or the face of the box.
    #[inline]
    pub fn board(&self) -> Shape {
        if self.shape.is_box() { self.shape.face() } else { self.shape }
    }

    /// Whether it holds finitely many positions, by rank.
    pub fn is_ranked(&self) -> bool {
        matches!(self.engine, Engine::Sieve | Engine::Box | Engine::Cells)
    }

    /// Checks that `part` fits its shape when turned to suit.
    pub fn require_holds(&self, part: Shape) -> Result<()> {
        let outside = || Error::not_covered(format!("{part} is outside {}", self.shape.with_noun()));
        self.shape.holds(part).then_some(()).ok_or_else(outside)
    }

    /// Checks that a run of this table can go on from the table `start`.
    pub fn require_start(&self, start: Self) -> Result<()> {
        let has = start.board().rising().rows();
        let needs = self.board().rising().rows();
        let why = if self.engine == Engine::Cells || start.engine == Engine::Cells {
            if start.engine == self.engine && start.values == self.values {
                return Ok(());
            }
            format!("it is of {start}, which cannot grow into {self}")
        } else if self.engine == Engine::Tails && start.engine == Engine::Tails {
            return Ok(());
        } else if self.values != Values::Outcome || start.values != Values::Outcome {
            "only outcome tables, and tables of tails or by cells, can be extended".to_owned()
        } else if start.shape.is_box() || self.shape.is_box() {
            if start.engine == self.engine && start.shape.has_ranks_of(self.shape) {
                return Ok(());
            }
            let rule = "all sides but the longest of each must match";
            format!("it is of {}, which cannot grow into {}: {rule}", start.shape, self.shape)
        } else if has != needs && (start.engine != self.engine || self.is_ranked()) {
            format!("its short side is {has}, and that of {} is {needs}", self.shape)
        } else if start.engine != self.engine {
            let refusal = Error::input(format!("it is from the {} engine", start.engine));
            return Err(refusal.because(Cause::OtherEngine { engine: start.engine.to_string() }));
        } else {
            return Ok(());
        };
        Err(Error::input(why))
    }

    /// Why no table can be of this kind, if none can.
    fn conflict(&self) -> Option<String> {
        let Self { shape, engine, values, layout, .. } = *self;
        if shape.most_cells().is_some() != (engine == Engine::Cells) {
            Some(match engine {
                Engine::Cells => format!("the cells engine needs a number of cells, like 60cells, not {shape}"),
                _ => format!("{shape} needs the cells engine, not the {engine} engine"),
            })
        } else if engine == Engine::Cells {
            let is_known = layout == Layout::Compressed && values != Values::Depth;
            (!is_known).then(|| format!("the table of {shape} holds compressed outcomes or Grundy values only"))
        } else if shape.is_box() != (engine == Engine::Box) {
            let needed = if shape.is_box() { "a board" } else { "a box of three or more sides" };
            Some(format!("the {engine} engine needs {needed}, not {shape}"))
        } else if engine == Engine::Box {
            (values != Values::Outcome).then(|| format!("the table of a box holds outcomes only, not {values} values"))
        } else if layout == Layout::Dense && values != Values::Outcome {
            Some(format!("the dense layout holds outcomes only, not {values} values"))
        } else if engine == Engine::Sieve {
            None
        } else if engine == Engine::Tails && !TAIL_ROWS.contains(&shape.rows()) {
            let (fewest, most) = TAIL_ROWS.into_inner();
            let turned =
                TAIL_ROWS.contains(&shape.cols()).then(|| format!("; its transpose is {}", shape.transposed()));
            let rows = shape.rows();
            Some(
                format!("the tails engine takes {fewest} to {most} rows, and {shape} has {rows}")
                    + &turned.unwrap_or_default(),
            )
        } else if engine == Engine::ThreeRows && shape.rows() != 3 && shape.cols() != 3 {
            Some(format!("the three-rows engine needs a board with a side of 3, not {shape}"))
        } else {
            let is_plain = layout == Layout::Compressed && (values == Values::Outcome || self.has_tail_values());
            let kinds = if engine == Engine::Tails { "outcome and Grundy" } else { "outcome" };
            (!is_plain).then(|| format!("the {engine} engine makes compressed {kinds} tables only"))
        }
    }

    /// The version that it is written in: the oldest that has its form, so that older releases read all that they can.
    pub(super) fn version(&self) -> u32 {
        let of_engine = ENGINES[self.codes()[0] as usize].1;
        if self.has_tail_values() {
            TAIL_VALUES_VERSION
        } else if self.is_layered_in(LAYERED_VERSION) {
            of_engine.max(LAYERED_VERSION)
        } else {
            of_engine
        }
    }

    /// Whether in this `version` its blocks are in no order in the file, and each says which ranks it covers.
    pub(super) fn is_layered_in(&self, version: u32) -> bool {
        version >= LAYERED_VERSION
            && self.is_ranked()
            && self.values == Values::Outcome
            && self.layout == Layout::Compressed
    }

    /// Those of its engine, values and layout, as a header has them.
    pub(super) fn codes(&self) -> [u8; 3] {
        fn code<T: PartialEq>(list: &[T], item: T) -> u8 {
            list.iter().take_while(|&other| *other != item).count() as u8
        }
        [code(&ENGINES.map(|(engine, _)| engine), self.engine), code(&VALUES, self.values), code(&LAYOUTS, self.layout)]
    }

    /// Its sides, as a header has them: two words for a board, and for a box eight numbers of 16 bits, padded with zeros.
    /// The rows of tails leave room in their word for the greatest value plus one.
    /// A shape by cells has their number twice.
    pub(super) fn shape_bytes(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        let width = if self.shape.is_box() { 2 } else { 8 };
        for (part, side) in bytes.chunks_mut(width).zip(self.shape.sides()) {
            part.copy_from_slice(&side.to_le_bytes()[..width]);
        }
        if let Some(max_value) = self.max_value {
            bytes[4..8].copy_from_slice(&max_value.saturating_add(1).to_le_bytes());
        }
        bytes
    }

    /// Undoes [`Self::codes`] and [`Self::shape_bytes`], if such a table can exist in this `version`.
    pub(super) fn decode(version: u32, [engine, values, layout]: [u8; 3], shape: &[u8]) -> Option<Self> {
        let (engine, _) = ENGINES.get(usize::from(engine)).filter(|(_, since)| *since <= version)?;
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let sides = shape.chunks(if *engine == Engine::Box { 2 } else { 8 }).map(number).take_while(|&side| side > 0);
        let mut sides = Vec::from_iter(sides);
        let mut max_value = None;
        if let (Engine::Tails, Some(rows)) = (engine, sides.first_mut()) {
            max_value = ((*rows >> 32) as u32).checked_sub(1);
            *rows &= u64::from(u32::MAX);
        }
        let shape = Shape::new(&sides).ok()?;
        let shape = if *engine == Engine::Cells { Shape::by_cells(shape.rows()).ok()? } else { shape };
        let spec =
            Self::new(shape, Some(*engine), *VALUES.get(usize::from(values))?, *LAYOUTS.get(usize::from(layout))?);
        spec.and_then(|spec| spec.up_to(max_value))
            .ok()
            .filter(|spec| !spec.has_tail_values() || version >= TAIL_VALUES_VERSION)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let greatest = self.max_value.map(|value| format!(" to {value}")).unwrap_or_default();
        write!(f, "{} ({}, {}{greatest}, {})", self.shape, self.engine, self.values, self.layout)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sieve => "sieve",
            Self::ThreeRows => "three-rows",
            Self::Tails => "tails",
            Self::Box => "box",
            Self::Cells => "cells",
        })
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Outcome => "outcome",
            Self::Depth => "depth",
            Self::Grundy => "grundy",
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compressed => "compressed",
            Self::Dense => "dense",
        })
    }
}
