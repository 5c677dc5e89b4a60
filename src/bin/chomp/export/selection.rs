//! Which positions to export, and the least that must be solved for them.

use std::ops::RangeInclusive;

use chomp_tablebase::{
    Batch, Board, Engine, Filter, Generator, Position, Result, Settings, Source, Values, boxes::Sides, tails,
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
    /// Only the positions that fit this board or box [default: the source's own]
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
    /// Within a board, in its orientation.
    Within(Board),
    /// Within a box, in its order of sides.
    Box(Sides),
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
            source.require_board()?;
            sheets(request, &source)
        } else if let Some(sides) = source.sides() {
            within_box(request, sides)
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
                let board = self.source.board();
                let longest = *r.end();
                if longest > board.cols() {
                    let need = format!("it needs {rows}x{longest}");
                    return Err(refusal::not_covered(format!("r = {longest} is outside the board {board}; {need}")));
                }
                let least = Source::from_board(Board::new(rows, longest.min(*q.end()).max(1))?, &self.settings)?;
                if self.source.stored().is_some() { self.source } else { least }
            }
            Region::Sheets { ref r, ref q, .. } => {
                rows_up_to(&self.source, *r.end(), &self.settings)?;
                rows_up_to(&self.source, *r.end().min(q.end()), &self.settings)?
            }
            Region::Within(_) | Region::Box(_) if self.source.stored().is_some() => self.source,
            Region::Box(sides) => Source::from_sides(sides, &self.settings)?,
            // The first row of the smallest three-row table holds two rows of any length.
            Region::Within(board)
                if board.rows() < 3 && board.cols() > QUICK_COLS && self.needed() == Values::Outcome =>
            {
                Source::from_board(Board::new(3, 3)?, &self.settings)?
            }
            Region::Within(board) => Source::from_board(board, &self.settings)?,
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
            Region::Within(board) if board.rows() == 1 && self.filter == Filter::P => {
                Box::new(table.positions(Board::new(1, 1)?, self.filter)?)
            }
            Region::Within(board) => Box::new(table.positions(board, self.filter)?),
            Region::Box(sides) => Box::new(table.boxes()?.positions(sides, self.filter)?),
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
    let whole = source.board();
    let sides = |board: Board| [board.rows().min(board.cols()), board.rows().max(board.cols())];
    let part = request.within.as_deref().map_or(Ok(whole), str::parse)?;
    if sides(part).into_iter().zip(sides(whole)).any(|(part, whole)| part > whole) {
        return Err(refusal::not_covered(format!("{part} is outside the board {whole}; use a larger source")));
    }
    if part.rows() > MOST_ROWS {
        let remedy = format!("turn it with --within {}", part.transposed());
        return Err(refusal::limit(format!("{part} is over the limit of {MOST_ROWS} rows in an export; {remedy}")));
    }
    Ok(Region::Within(part))
}

fn within_box(request: &Request, whole: Sides) -> Result<Region> {
    let part = request.within.as_deref().map_or(Ok(whole), str::parse)?;
    if !whole.holds(part) {
        return Err(refusal::not_covered(format!("{part} is outside the box {whole}; use a larger source")));
    }
    if heights(part) > MOST_ROWS {
        let remedy = format!("turn it with --within {}", part.rising());
        return Err(refusal::limit(format!("{part} is over the limit of {MOST_ROWS} heights in an export; {remedy}")));
    }
    Ok(Region::Box(part))
}

/// All the sides of a box but the last.
pub fn base(sides: &Sides) -> &[u16] {
    &sides.lengths()[..sides.lengths().len() - 1]
}

/// How many heights a position within a box has.
pub fn heights(sides: Sides) -> u64 {
    base(&sides).iter().fold(1, |product, &side| product.saturating_mul(side.into()))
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
    let board = source.board();
    let (rows, length) = if source.has_tails() && tails::ROWS.contains(&board.rows()) {
        (board.rows(), board.cols())
    } else {
        (3, source.max_r()?)
    };
    let [r, q] = [&request.r, &request.q].map(|span| span.clone().map_or(0..=length, |span| span.0));
    Ok(Region::Sheets { rows, r, q })
}
