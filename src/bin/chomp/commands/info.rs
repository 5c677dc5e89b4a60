use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Result, Table, TableInfo, format_bytes};
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::{output, progress::Progress};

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
    Ok(if args.json { output::json(json(&info)) } else { print_text(&info) }?)
}

fn hex(digest: Option<u64>) -> Option<String> {
    digest.map(|digest| format!("{digest:016x}"))
}

pub fn json(info: &TableInfo) -> Value {
    let mut object = json!({
        "rows": info.board.rows(),
        "cols": info.board.cols(),
        "engine": info.engine.to_string(),
        "values": info.values.to_string(),
        "layout": info.layout.to_string(),
        "format_version": info.format_version,
        "positions": info.positions,
        "p_positions": info.p_positions,
        "digest": hex(info.digest),
        "openings": info.openings.iter().copied().map(output::move_json).collect::<Value>(),
        "bytes": info.bytes,
        "program_version": VERSION,
    });
    if let (Some(sides), Some(openings), Value::Object(fields)) = (info.sides, &info.box_openings, &mut object) {
        fields.retain(|name, _| name != "rows" && name != "cols");
        fields.shift_insert(0, "sides".to_owned(), sides.lengths().into());
        fields["openings"] = output::cells_json(openings);
    }
    for (name, digest) in [("values_digest", info.values_digest), ("rows_digest", info.rows_digest)] {
        if let Some(digest) = hex(digest) {
            object[name] = digest.into();
        }
    }
    object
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
        ("Size", Some(format!("{}, format version {}", format_bytes(info.bytes), info.format_version))),
        ("Read by", Some(format!("chomp {VERSION}"))),
    ];
    let known = fields.into_iter().filter_map(|(name, value)| Some(format!("{name:<14} {}", value?)));
    output::line(known.collect::<Vec<_>>().join("\n"))
}
