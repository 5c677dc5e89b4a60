//! Parquet, a row group at a time. Numbers are signed 64-bit, so that their differences are right.

use std::{
    borrow::Cow,
    io::{self, Write},
    sync::Arc,
};

use chomp_tablebase::{Batch, Estimate, Result, TableInfo};
use parquet::{
    basic::{Compression, ZstdLevel},
    data_type::{ByteArray, ByteArrayType, Int64Type},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        writer::SerializedFileWriter,
    },
    schema::parser::parse_message_type,
};

use super::{
    columns::ColumnNames,
    selection::{Region, Selection, length_count},
};

/// The numbers of one row group. Readers like large groups.
const GROUP_BYTES: u64 = 64 << 20;
/// What the writer keeps for the footer, for each column of each group, and once more for the schema.
const FOOTER_BYTES: u64 = 1200;
/// Outcomes become strings this many at a time.
const OUTCOME_CHUNK: usize = 4096;

type Writer<'a> = SerializedFileWriter<&'a mut (dyn Write + Send)>;

/// How positions are gathered, so that a group and the footer fit the budget.
pub struct Groups {
    height: usize,
    /// The numbers kept for a position: its rows, or its column heights if those are far fewer.
    /// Otherwise the groups of a tall board would be so many that its footer filled the memory.
    kept: usize,
    positions: usize,
    budget: u64,
}

impl Groups {
    pub fn of(selection: &Selection) -> Result<Self> {
        let height = match selection.region {
            Region::Within(shape) => length_count(shape),
            Region::Sheets { rows, .. } => rows,
        };
        let kept = match selection.region {
            Region::Within(board) if !board.is_box() && board.rows() / 8 > board.cols() => board.cols(),
            _ => height,
        };
        // A growing vector may hold twice what it needs, and the encoder needs room too.
        let budget = selection.settings.memory_budget()?;
        let positions = (GROUP_BYTES.min(budget / 4) / (8 * (kept + 2))).max(1) as usize;
        Ok(Self { height: height as usize, kept: kept as usize, positions, budget })
    }

    /// The memory that a file of this many positions takes to write.
    pub fn memory(&self, positions: u64) -> Estimate {
        let footer =
            (positions.div_ceil(self.positions as u64) + 1).saturating_mul((self.height as u64 + 2) * FOOTER_BYTES);
        let group = positions.min(self.positions as u64) * 12 * (self.kept as u64 + 2);
        Estimate::new(0.0, footer.saturating_add(group), 0).within_memory("this Parquet file", self.budget)
    }
}

pub fn write(
    batches: &mut dyn Iterator<Item = io::Result<Batch>>,
    columns: &ColumnNames,
    groups: Groups,
    source: &TableInfo,
    out: &mut (dyn Write + Send),
) -> io::Result<()> {
    let failed = |error: ParquetError| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    };
    let check_memory = |positions| groups.memory(positions).refusal.map_or(Ok(()), |it| Err(io::Error::other(it)));
    check_memory(1)?;
    let mut group = Group { lengths: vec![Vec::new(); groups.kept], is_p: Vec::new(), values: Vec::new() };
    let mut writer = start(columns, source, out).map_err(failed)?;
    let mut positions = 0;
    for batch in batches {
        let batch = batch?;
        positions += batch.len() as u64;
        check_memory(positions)?;
        group.add(&batch);
        if group.is_p.len() >= groups.positions {
            group.write(columns, &mut writer).map_err(failed)?;
        }
    }
    if !group.is_p.is_empty() {
        group.write(columns, &mut writer).map_err(failed)?;
    }
    writer.close().map(drop).map_err(failed)
}

/// What a paper must cite: the version of chomp, and the table that the positions come from, with the digests of `info`.
fn citation(source: &TableInfo) -> Vec<KeyValue> {
    let entry = |name: &str, value: String| KeyValue::new(format!("chomp.{name}"), value);
    let mut entries = vec![
        entry("version", env!("CARGO_PKG_VERSION").to_owned()),
        entry("source", source.shape.to_string()),
        entry("engine", source.engine.to_string()),
        entry("values", source.values.to_string()),
    ];
    let digests =
        [("digest", source.digest), ("values_digest", source.values_digest), ("rows_digest", source.rows_digest)];
    for (name, digest) in digests {
        entries.extend(digest.map(|digest| entry(name, format!("{digest:016x}"))));
    }
    entries
}

fn start<'a>(
    columns: &ColumnNames,
    source: &TableInfo,
    out: &'a mut (dyn Write + Send),
) -> Result<Writer<'a>, ParquetError> {
    let number = |name: &str| format!("required int64 {name};");
    let outcome = columns.outcome.map(|name| format!("required binary {name} (STRING);"));
    let rows = columns.rows.iter().map(|name| number(name));
    let fields: String = rows.chain(outcome).chain(columns.value.map(number)).collect();
    // Indexes of pages would stay in memory until the end.
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(Some(citation(source)))
        .set_offset_index_disabled(true);
    let schema = parse_message_type(&format!("message positions {{ {fields} }}"))?;
    SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))
}

/// Positions by column.
struct Group {
    /// One list for each of [`Groups::kept`].
    lengths: Vec<Vec<i64>>,
    is_p: Vec<bool>,
    values: Vec<i64>,
}

impl Group {
    fn add(&mut self, batch: &Batch) {
        let positions = batch.lengths().chunks_exact(batch.height());
        let keeps_rows = self.lengths.len() == batch.height();
        for (index, list) in self.lengths.iter_mut().enumerate() {
            if keeps_rows {
                list.extend(positions.clone().map(|rows| rows[index] as i64));
            } else {
                list.extend(positions.clone().map(|rows| rows.partition_point(|&length| length > index as u64) as i64));
            }
        }
        self.is_p.extend(batch.is_p());
        self.values.extend(batch.values().iter().map(|&value| i64::from(value)));
    }

    /// The length of this row, from 0, in each position of this `height`.
    fn row(&self, row: usize, height: usize) -> Cow<'_, [i64]> {
        let length =
            |position: usize| self.lengths.iter().filter(|heights| heights[position] > row as i64).count() as i64;
        if self.lengths.len() == height {
            Cow::from(&self.lengths[row])
        } else {
            (0..self.is_p.len()).map(length).collect()
        }
    }

    /// Leaves the group empty.
    fn write(&mut self, columns: &ColumnNames, writer: &mut Writer<'_>) -> Result<(), ParquetError> {
        let mut group = writer.next_row_group()?;
        let letters = ["N", "P"].map(ByteArray::from);
        let mut rows = 0..columns.rows.len();
        let mut outcomes = columns.outcome.map(|_| &self.is_p);
        while let Some(mut column) = group.next_column()? {
            if let Some(row) = rows.next() {
                column.typed::<Int64Type>().write_batch(&self.row(row, rows.end), None, None)?;
            } else if let Some(outcomes) = outcomes.take() {
                for chunk in outcomes.chunks(OUTCOME_CHUNK) {
                    let chunk: Vec<ByteArray> = chunk.iter().map(|&is_p| letters[usize::from(is_p)].clone()).collect();
                    column.typed::<ByteArrayType>().write_batch(&chunk, None, None)?;
                }
            } else {
                column.typed::<Int64Type>().write_batch(&self.values, None, None)?;
            }
            column.close()?;
        }
        for list in &mut self.lengths {
            list.clear();
        }
        self.is_p.clear();
        self.values.clear();
        group.close().map(drop)
    }
}
