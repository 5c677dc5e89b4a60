//! Parquet, a row group at a time. Numbers are signed 64-bit, so that their differences are right.

use std::{
    io::{self, Write},
    sync::Arc,
};

use parquet::{
    basic::{Compression, ZstdLevel},
    data_type::{ByteArray, ByteArrayType, Int64Type},
    errors::ParquetError,
    file::{
        properties::{EnabledStatistics, WriterProperties},
        writer::SerializedFileWriter,
    },
    schema::parser::parse_message_type,
};

use super::{Columns, Export, Failure};
use chomp_tablebase::{Result, internal::report::export::Batch};

/// The numbers of one row group. Readers like large groups, and each adds an entry to the footer.
const GROUP_BYTES: u64 = 64 << 20;
/// Outcomes become strings this many at a time.
const OUTCOME_CHUNK: usize = 4096;

type Writer<'a> = SerializedFileWriter<&'a mut (dyn Write + Send)>;

pub(super) fn write(
    export: &Export<'_>,
    columns: &Columns,
    out: &mut (dyn Write + Send),
    failure: Failure<'_>,
) -> Result<u64> {
    let failed = |error: ParquetError| match error {
        ParquetError::External(cause) => failure(&cause.downcast().map_or_else(io::Error::other, |error| *error)),
        other => failure(&io::Error::other(other)),
    };
    // A growing vector may hold twice what it needs, and the encoder needs room too.
    let room = GROUP_BYTES.min(export.memory / 4);
    let most = room as usize / (size_of::<i64>() * (export.listing.height() + 1));
    let (mut writer, mut group, mut positions) = (start(columns, out).map_err(failed)?, Group::new(columns), 0);
    export.listing.for_each_batch(&mut |batch| {
        group.add(batch);
        positions += batch.is_p().len() as u64;
        if group.is_p.len() >= most { group.write(columns, &mut writer).map_err(failed) } else { Ok(()) }
    })?;
    if !group.is_p.is_empty() {
        group.write(columns, &mut writer).map_err(failed)?;
    }
    writer.close().map(|_| positions).map_err(failed)
}

fn start<'a>(columns: &Columns, out: &'a mut (dyn Write + Send)) -> Result<Writer<'a>, ParquetError> {
    let number = |name: &str| format!("required int64 {name};");
    let outcome = columns.outcome.map(|name| format!("required binary {name} (STRING);"));
    let rows = columns.rows.iter().map(|name| number(name));
    let fields: String = rows.chain(outcome).chain(columns.value.map(number)).collect();
    // Indexes of pages would stay in memory until the end.
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true);
    let schema = parse_message_type(&format!("message positions {{ {fields} }}"))?;
    SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))
}

/// Positions by column.
struct Group {
    rows: Vec<Vec<i64>>,
    is_p: Vec<bool>,
    values: Vec<i64>,
}

impl Group {
    fn new(columns: &Columns) -> Self {
        Self { rows: vec![Vec::new(); columns.rows.len()], is_p: Vec::new(), values: Vec::new() }
    }

    fn add(&mut self, batch: &Batch) {
        let height = self.rows.len();
        for (row, column) in self.rows.iter_mut().enumerate() {
            column.extend(batch.lengths()[row..].iter().step_by(height).map(|&length| length as i64));
        }
        self.is_p.extend(batch.is_p());
        self.values.extend(batch.values().iter().map(|&value| i64::from(value)));
    }

    /// Leaves the group empty.
    fn write(&mut self, columns: &Columns, writer: &mut Writer<'_>) -> Result<(), ParquetError> {
        let (mut group, letters) = (writer.next_row_group()?, ["N", "P"].map(ByteArray::from));
        let mut rows = self.rows.iter();
        let mut outcomes = columns.outcome.map(|_| &self.is_p);
        while let Some(mut column) = group.next_column()? {
            if let Some(lengths) = rows.next() {
                column.typed::<Int64Type>().write_batch(lengths, None, None)?;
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
        self.rows.iter_mut().for_each(Vec::clear);
        self.is_p.clear();
        self.values.clear();
        group.close().map(drop)
    }
}
