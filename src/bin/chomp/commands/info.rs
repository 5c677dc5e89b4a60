use std::{path::PathBuf, sync::Arc};

use bytesize::ByteSize;
use chomp_tablebase::{Engine, Layout, Result, Table, TableInfo, Values};
use indicatif::HumanCount;
use serde::Serialize;

use crate::{
    json::{Displayed, ShapeJson},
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
    openings: Vec<Vec<u64>>,
    bytes: u64,
    program_version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    values_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows_digest: Option<String>,
}

impl InfoJson {
    pub fn new(info: &TableInfo) -> Self {
        let wide = |numbers: &[u16]| numbers.iter().copied().map(u64::from).collect();
        Self {
            shape: match info.sides {
                Some(sides) => ShapeJson::Box { sides: wide(sides.lengths()) },
                None => ShapeJson::Board { rows: info.board.rows(), cols: info.board.cols() },
            },
            engine: Displayed(info.engine),
            values: Displayed(info.values),
            layout: Displayed(info.layout),
            format_version: info.format_version,
            positions: info.positions,
            p_positions: info.p_positions,
            digest: hex(info.digest),
            openings: match &info.box_openings {
                Some(cells) => cells.iter().map(|cell| wide(cell.coordinates())).collect(),
                None => info.openings.iter().map(|bite| vec![bite.row, bite.col]).collect(),
            },
            bytes: info.bytes,
            program_version: VERSION,
            values_digest: hex(info.values_digest),
            rows_digest: hex(info.rows_digest),
        }
    }
}

pub fn print_text(info: &TableInfo) -> Result<()> {
    let count = |count: Option<u64>| count.map(|count| HumanCount(count).to_string());
    let fields = [
        info.sides.map_or(("Board", Some(info.board.to_string())), |sides| ("Box", Some(sides.to_string()))),
        ("Table", Some(format!("{} values, {}, by the {} engine", info.values, info.layout, info.engine))),
        ("Positions", count(info.positions)),
        ("P-positions", count(info.p_positions)),
        ("Openings", Some(info.box_openings.as_deref().map_or(output::moves_text(&info.openings), output::moves_text))),
        ("Digest", hex(info.digest)),
        ("Values digest", hex(info.values_digest)),
        ("Rows digest", hex(info.rows_digest)),
        ("Size", Some(format!("{}, format version {}", ByteSize(info.bytes), info.format_version))),
        ("Read by", Some(format!("chomp {VERSION}"))),
    ];
    let known = fields.into_iter().filter_map(|(name, value)| Some(format!("{name:<14} {}", value?)));
    output::line(known.collect::<Vec<_>>().join("\n"))
}
