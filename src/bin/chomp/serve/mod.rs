//! The explorer's server, as docs/serve.md describes it.
//!
//! ```text
//! connection ──▶ routes ──▶ page                    the files of web/page, built in
//!                  └─▶ Explorer ──▶ Shelf           look-ups in tables, several at once
//!                          └──────▶ Workshop        work on the spot, within limits
//! ```
//!
//! One thread moves the bytes of every connection, and all computing is on others. When a client leaves,
//! the future of its request is dropped, and that stops its work.

mod connection;
mod explorer;
mod hosts;
mod lists;
mod moves;
mod page;
mod probe;
mod reply;
mod routes;
mod shelf;
mod watch;
mod workshop;

use std::{net::TcpListener, time::Duration};

pub use explorer::Explorer;
pub use hosts::{Hosts, url};
use tokio::{runtime, time::sleep};

use self::connection::Listener;
use crate::progress::Progress;

const TICK: Duration = Duration::from_millis(100);
/// What a request may take beyond the time for work on the spot, as when it waits for slow look-ups.
const GRACE: Duration = Duration::from_secs(20);

/// Answers requests until a signal comes.
pub fn listen(listener: TcpListener, hosts: Hosts, explorer: Explorer, progress: &Progress) -> anyhow::Result<()> {
    let answer_time = explorer.workshop.time + GRACE;
    let router = routes::router(hosts, explorer, answer_time);
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let ended = runtime.block_on(async {
        tokio::spawn(axum::serve(Listener::new(listener, answer_time)?, router).into_future());
        loop {
            progress.check_cancelled()?;
            sleep(TICK).await;
        }
    });
    runtime.shutdown_background();
    ended
}
