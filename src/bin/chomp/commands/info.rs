use std::{path::PathBuf, sync::Arc};

use bytesize::ByteSize;
use chomp_tablebase::{Engine, Layout, Result, Table, TableInfo, Values};
use indicatif::HumanCount;
use serde::Serialize;

use crate::{
    json::{self, Displayed, MoveJson, ShapeJson},
    output,
    progress::Progress,
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Show a table's board, counts, digest, format version and size, and this program's version
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chomp info 10x42.chomp")]
pub struct Args {
    /// The table file
    table: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _progress: &Arc<Progress>) -> anyhow::Result<()> {
    let info = Table::open(args.table)?.info()?;
    Ok(if args.json { output::json(&InfoJson::new(&info)) } else { print_text(&info) }?)
}

fn hex(digest: Option<u64>) -> Option<String> {
    digest.map(|digest| format!("{digest:016x}"))
}

#[derive(Serialize)]
pub struct InfoJson {
    #[serde(flatten)]
    shape: ShapeJson,
    engine: Displayed<Engine>,
    values: Displayed<Values>,
    layout: Displayed<Layout>,
    format_version: u32,
    positions: Option<u64>,
    p_positions: Option<u64>,
    digest: Option<String>,
    openings: Vec<MoveJson>,
    bytes: u64,
    program_version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    values_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    horizon: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_value: Option<u32>,
}

impl InfoJson {
    pub fn new(info: &TableInfo) -> Self {
        Self {
            shape: info.shape.into(),
            engine: Displayed(info.engine),
            values: Displayed(info.values),
            layout: Displayed(info.layout),
            format_version: info.format_version,
            positions: info.positions,
            p_positions: info.p_positions,
            digest: hex(info.digest),
            openings: json::moves(&info.openings),
            bytes: info.bytes,
            program_version: VERSION,
            values_digest: hex(info.values_digest),
            rows_digest: hex(info.rows_digest),
            horizon: info.horizon,
            max_value: info.max_value,
        }
    }
}

pub fn print_text(info: &TableInfo) -> Result<()> {
    let count = |count: Option<u64>| count.map(|count| HumanCount(count).to_string());
    let cells = info.shape.most_cells();
    let fields = [
        (if info.shape.is_box() { "Box" } else { "Board" }, cells.is_none().then(|| info.shape.to_string())),
        ("Cells", cells.map(|most| format!("at most {most}"))),
        ("Table", Some(format!("{} values, {}, by the {} engine", info.values, info.layout, info.engine))),
        ("Positions", count(info.positions)),
        ("P-positions", count(info.p_positions)),
        ("Horizon", info.horizon.map(|horizon| format!("{horizon}: it has every P-position with a shorter first row"))),
        ("Values", info.max_value.map(|greatest| format!("0 to {greatest}"))),
        ("Openings", cells.is_none().then(|| output::moves_text(&info.openings))),
        ("Digest", hex(info.digest)),
        ("Values digest", hex(info.values_digest)),
        ("Rows digest", hex(info.rows_digest)),
        ("Size", Some(format!("{}, format version {}", ByteSize(info.bytes), info.format_version))),
        ("Read by", Some(format!("chomp {VERSION}"))),
    ];
    let known = fields.into_iter().filter_map(|(name, value)| Some(format!("{name:<14} {}", value?)));
    output::line(known.collect::<Vec<_>>().join("\n"))
}
