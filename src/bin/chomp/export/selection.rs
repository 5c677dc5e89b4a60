//! Which positions to export, and the least that must be solved for them.

use std::ops::RangeInclusive;

use chomp_tablebase::{
    Batch, Engine, Filter, Generator, Position, Ranks, Result, Settings, Shape, Source, Values, tails,
};

use crate::{
    options::ValuesChoice,
    refusal,
    span::{Span, rows_up_to},
};

/// Each row of a position is a column of the file, and spreadsheets stop at 16,384 of those.
const MOST_ROWS: u64 = 16_000;
/// Up to this many columns, two rows are sieved in a moment, and in less memory than three rows take.
const QUICK_COLS: u64 = 1000;

#[derive(clap::Args)]
pub struct Request {
    /// Which positions: P, N, all or grundy=K
    #[arg(long = "where", value_name = "WHICH", default_value = "P")]
    filter: Filter,
    /// Only the positions that fit this board, box or number of cells [default: the source's own]
    #[arg(long, value_name = "BOARD")]
    within: Option<String>,
    /// The P-positions (p,q,r,…) with r from A to B, by r, the lower rows, and then q [default: 0..COLS]
    #[arg(long, value_name = "A..B")]
    r: Option<Span>,
    /// Those with q from A to B, however long p is [default: 0..COLS]
    #[arg(long, value_name = "A..B")]
    q: Option<Span>,
    /// What to write for each position [default: what the table holds, or outcome]
    #[arg(long, value_enum)]
    values: Option<ValuesChoice>,
}

/// Where the selected positions lie.
#[derive(Clone, PartialEq)]
pub enum Region {
    /// Within a board or a box, in its order of sides.
    Within(Shape),
    /// The P-positions (p, q, r, …) of so many `rows`, whatever p and the rows below r are.
    Sheets { rows: u64, r: RangeInclusive<u64>, q: RangeInclusive<u64> },
}

/// A request that its source can answer.
#[derive(Clone)]
pub struct Selection {
    pub region: Region,
    pub filter: Filter,
    /// What is written beside each position.
    pub values: Values,
    /// A table, or no more of a board than the region needs.
    pub source: Source,
    pub settings: Settings,
}

impl Selection {
    pub fn new(request: &Request, source: Source, settings: Settings) -> Result<Self> {
        let filter = request.filter;
        let asked = request.values.map(Values::from);
        let held = match filter {
            Filter::Grundy(_) if asked == Some(Values::Depth) => {
                return Err(refusal::input("--where grundy=K needs a Grundy table, which holds no depth values"));
            }
            Filter::Grundy(_) => Values::Grundy,
            _ => source.stored().map_or(Values::Outcome, |table| table.values()),
        };
        let region = if request.r.is_some() || request.q.is_some() {
            source.shape().require_board()?;
            sheets(request, &source)
        } else {
            within(request, &source)
        }?;
        Self { region: region.clone(), filter, values: asked.unwrap_or(held), source, settings }.narrowed(region)
    }

    /// The same for a `region` that its source holds.
    pub fn narrowed(self, region: Region) -> Result<Self> {
        let source = match region {
            // No row is longer than the one above it.
            Region::Sheets { rows, ref r, ref q } if self.source.has_tails() => {
                let board = self.source.shape();
                let longest = *r.end();
                if longest > board.cols() {
                    let need = format!("it needs {rows}x{longest}");
                    return Err(refusal::not_covered(format!("r = {longest} is outside the board {board}; {need}")));
                }
                let least = Source::from_shape(Shape::board(rows, longest.min(*q.end()).max(1))?, &self.settings)?;
                if self.source.stored().is_some() { self.source } else { least }
            }
            Region::Sheets { ref r, ref q, .. } => {
                rows_up_to(&self.source, *r.end(), &self.settings)?;
                rows_up_to(&self.source, *r.end().min(q.end()), &self.settings)?
            }
            Region::Within(_) if self.source.stored().is_some() => self.source,
            // The first row of the smallest three-row table holds two rows of any length.
            Region::Within(board)
                if board.require_board().is_ok()
                    && board.rows() < 3
                    && board.cols() > QUICK_COLS
                    && self.needed() == Values::Outcome =>
            {
                Source::from_shape(Shape::board(3, 3)?, &self.settings)?
            }
            Region::Within(board) => Source::from_shape(board, &self.settings)?,
        };
        Ok(Self { region, source, ..self })
    }

    /// The values that the table must hold.
    pub fn needed(&self) -> Values {
        if matches!(self.filter, Filter::Grundy(_)) { Values::Grundy } else { self.values }
    }

    /// What makes its table, if its source is no table.
    pub fn generator(&self) -> Generator {
        let generator = self.source.generator().values(self.needed()).settings(self.settings.clone());
        let needs_tails = matches!(self.region, Region::Sheets { .. }) && self.source.has_tails();
        if needs_tails { generator.engine(Engine::Tails) } else { generator }
    }

    /// The same, with a table for its source.
    pub fn solved(self) -> Result<Self> {
        let table =
            if self.source.stored().is_some() { self.source.table(self.needed()) } else { self.generator().solve() };
        Ok(Self { source: table?.into(), ..self })
    }

    pub fn batches(&self) -> Result<Box<dyn Iterator<Item = Result<Batch>>>> {
        let table = self.source.table(self.needed())?;
        Ok(match self.region.clone() {
            // In one row, the poison alone is P.
            Region::Within(board) if board.require_board().is_ok() && board.rows() == 1 && self.filter == Filter::P => {
                Box::new(table.positions(Shape::board(1, 1)?, self.filter)?)
            }
            Region::Within(board) => Box::new(table.positions(board, self.filter)?),
            Region::Sheets { rows, r, q } => {
                let r = *r.start()..=*r.end().min(q.end());
                // No p is more than one past q and the cells below it.
                let is_safe = q.end() + (rows - 2) * r.end() < Position::MAX_LENGTH;
                let batches: Box<dyn Iterator<Item = _>> = match table.tails() {
                    Ok(tails) => Box::new(tails.p_positions(q, r)?),
                    Err(_) => Box::new(table.three_rows()?.p_positions(q, r)?),
                };
                if is_safe { batches } else { Box::new(batches.map(|batch| refuse_long_rows(batch?))) }
            }
        })
    }
}

/// What is written must read back.
fn refuse_long_rows(batch: Batch) -> Result<Batch> {
    match batch.lengths().chunks(batch.height()).find(|rows| rows[0] > Position::MAX_LENGTH) {
        Some([p, lower @ ..]) => {
            let lower = Vec::from_iter(lower.iter().map(u64::to_string)).join(", ");
            Err(refusal::limit(format!("f({lower}) = {p} is over the limit of length, 10^18; end --q sooner")))
        }
        _ => Ok(batch),
    }
}

fn within(request: &Request, source: &Source) -> Result<Region> {
    let whole = source.shape();
    let part = request.within.as_deref().map_or(Ok(whole), str::parse)?;
    if !whole.holds(part) && !source.stored().is_some_and(|table| table.settles(part)) {
        return Err(refusal::not_covered(format!("{part} is outside {}; use a larger source", whole.with_noun())));
    }
    if part.most_cells().is_some() {
        Ranks::new(part)?;
    }
    if length_count(part) > MOST_ROWS {
        let limit = format!("{MOST_ROWS} {}", if part.is_box() { "heights" } else { "rows" });
        let remedy = format!("turn it with --within {}", part.rising());
        return Err(refusal::limit(format!("{part} is over the limit of {limit} in an export; {remedy}")));
    }
    Ok(Region::Within(part))
}

/// All the sides but the last.
pub fn base(shape: Shape) -> Vec<u64> {
    let mut sides = shape.sides();
    sides.pop();
    sides
}

/// How many numbers name a position: the rows of a board, or the heights of a box.
pub fn length_count(shape: Shape) -> u64 {
    base(shape).into_iter().fold(1, u64::saturating_mul)
}

fn sheets(request: &Request, source: &Source) -> Result<Region> {
    if request.filter != Filter::P
        || request.within.is_some()
        || request.values.is_some_and(|it| it != ValuesChoice::Outcome)
    {
        return Err(refusal::input(
            "--r and --q list P-positions alone, and go with no --within, other --where or other --values",
        ));
    }
    let board = source.shape();
    let has_tails = source.has_tails() && tails::ROWS.contains(&board.rows());
    let rows = if has_tails { board.rows() } else { 3 };
    let length = if has_tails { board.cols() } else { source.max_r()? };
    let or_whole = |span: &Option<Span>| span.clone().map_or(0..=length, |span| span.0);
    Ok(Region::Sheets { rows, r: or_whole(&request.r), q: or_whole(&request.q) })
}
