//! The explorer's server, as docs/serve.md describes it.
//!
//! ```text
//! connection ──▶ routes ──▶ page                    the files of web/page, built in
//!                  └─▶ Explorer ──▶ Shelf           look-ups in tables, several at once
//!                          └──────▶ Workshop        work on the spot, within limits
//! ```
//!
//! One thread moves the bytes of every connection, and all computing is on others. When a client leaves,
//! hyper drops the future of its request, and that stops its work.

mod explorer;
mod hosts;
mod lists;
mod moves;
mod object;
mod page;
mod probe;
mod routes;
mod shape;
mod shelf;
mod watch;
mod workshop;

use std::{convert::Infallible, net, sync::Arc, time::Duration};

pub use explorer::Explorer;
pub use hosts::url;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{net::TcpListener, runtime, sync::Semaphore, time::sleep};

use self::{hosts::Hosts, routes::Routes};
use crate::progress::Progress;

/// Further clients wait to be accepted. It leaves room under the usual limit of 1024 open files.
const MOST_CONNECTIONS: usize = 512;
/// Of a request's address and headers.
const MOST_REQUEST_BYTES: usize = 64 << 10;
const MOST_IDLE: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(100);

/// Answers requests for `host` until a signal comes.
pub fn listen(listener: net::TcpListener, host: &str, explorer: Explorer, progress: &Progress) -> anyhow::Result<()> {
    let routes = Arc::new(Routes { hosts: Hosts::new(host, listener.local_addr()?.ip()), explorer });
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let ended = runtime.block_on(async {
        tokio::spawn(accept(TcpListener::from_std(listener)?, routes));
        loop {
            progress.check_cancelled()?;
            sleep(TICK).await;
        }
    });
    runtime.shutdown_background();
    ended
}

async fn accept(listener: TcpListener, routes: Arc<Routes>) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The client has left already, or the process is out of files until another does.
            sleep(TICK).await;
            continue;
        };
        let routes = routes.clone();
        tokio::spawn(async move {
            let service = service_fn(|request| async { Ok::<_, Infallible>(routes.respond(request).await) });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(MOST_IDLE).max_buf_size(MOST_REQUEST_BYTES);
            // What fails here concerns one client, and hyper has told it if it could.
            let _ = stream.set_nodelay(true);
            let _ = http.serve_connection(TokioIo::new(stream), service).await;
            drop(place);
        });
    }
}
