use std::{io, net::TcpListener, path::PathBuf, sync::Arc, time::Duration};

use anyhow::anyhow;
use bytesize::ByteSize;

use crate::{
    options::Machine,
    output,
    progress::Progress,
    serve::{self, Explorer, Hosts},
};

/// Explore positions, openings and periods in a browser
///
/// The first line printed is the address of the page. A position that no table covers is solved on
/// the spot, within --time and --memory. Ctrl-C stops the server.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp serve\n  chomp serve 10x42.chomp 3x100000.chomp --port 9000",
    mut_arg("memory", |memory| memory.default_value("1GiB").help("The most memory for work on the spot and for replies, like 512M"))
)]
pub struct Args {
    /// The tables to answer from
    #[arg(value_name = "TABLE")]
    tables: Vec<PathBuf>,
    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 8420)]
    port: u16,
    /// The address to listen on; anybody who can reach it can use the server
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// Another name that the server answers to, such as that of a proxy in front of it; may be repeated
    #[arg(long, value_name = "NAME", value_parser = Hosts::parse_name)]
    allow_host: Vec<String>,
    /// The most time for the work on the spot of one request
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds, help_heading = "Machine")]
    time: Duration,
    #[command(flatten)]
    machine: Machine,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds from 0.001 to 86400")
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    let host = args.host.trim_matches(['[', ']']);
    let port = args.port;
    let explorer = Explorer::new(&args.tables, &settings, args.time)?;
    let listener = TcpListener::bind((host, port)).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            anyhow!("port {port} of {host} is in use; pass another --port, or 0 for a free one")
        }
        _ => anyhow!("cannot listen on port {port} of {host}: {error}"),
    })?;
    output::line(serve::url(listener.local_addr()?))?;
    output::flush()?;
    let seconds = args.time.as_secs_f64();
    let memory = ByteSize(settings.memory_budget()?);
    let notice = format!("Work on the spot may take {seconds} s and {memory}. Ctrl-C stops the server.");
    chomp_tablebase::Observer::notice(&**progress, &notice);
    let hosts = Hosts::new(host, listener.local_addr()?.ip(), args.allow_host);
    serve::listen(listener, hosts, explorer, progress)
}
