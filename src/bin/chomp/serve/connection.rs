//! The limits of a connection. A router's limits end when its reply is made, and axum sets none on a socket.

use std::{
    io::{self, IoSlice},
    net::{self, SocketAddr},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, Sleep, sleep},
};

/// Further clients wait to be accepted. It leaves room under the usual limit of 1024 open files.
const MOST_CONNECTIONS: usize = 512;
const MOST_REQUEST_BYTES: usize = 64 << 10;
const TOO_LONG: &[u8] =
    b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";
/// How long a client may send no request, or take nothing of its reply.
const MOST_IDLE: Duration = if cfg!(test) { Duration::from_millis(50) } else { Duration::from_secs(30) };
/// How every reply starts.
const GREETING: &[u8] = b"HTTP/1.";
/// Between the first two bytes of an early greeting. Each pause is twice the last.
const FIRST_PAUSE: Duration = Duration::from_millis(20);

pub struct Listener {
    socket: TcpListener,
    places: Arc<Semaphore>,
    answer_time: Duration,
}

pub struct Connection {
    socket: TcpStream,
    _place: OwnedSemaphorePermit,
    answer_time: Duration,
    phase: Phase,
    /// When the connection is given up.
    deadline: Pin<Box<Sleep>>,
    /// How many bytes of the greeting were sent ahead of the reply, and when the next is due.
    greeted: usize,
    pause: Pin<Box<Sleep>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    /// With the bytes of the request so far.
    Asked(usize),
    Replying,
}

impl Listener {
    /// The router answers each request within `answer_time`.
    pub fn new(socket: net::TcpListener, answer_time: Duration) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        Ok(Self { socket: TcpListener::from_std(socket)?, places, answer_time })
    }
}

impl axum::serve::Listener for Listener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let place = self.places.clone().acquire_owned().await.expect("the semaphore is never closed");
        let (socket, address) = axum::serve::Listener::accept(&mut self.socket).await;
        // It fails only if the client has left.
        let _ = socket.set_nodelay(true);
        let connection = Connection {
            socket,
            _place: place,
            answer_time: self.answer_time,
            phase: Phase::Idle,
            deadline: Box::pin(sleep(MOST_IDLE)),
            greeted: 0,
            pause: Box::pin(sleep(Duration::ZERO)),
        };
        (connection, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl Connection {
    fn enter(&mut self, phase: Phase, time: Duration) {
        self.phase = phase;
        self.deadline.as_mut().reset(Instant::now() + time);
    }

    /// Waits for the client, up to the deadline.
    fn wait<T>(&mut self, context: &mut Context<'_>) -> Poll<io::Result<T>> {
        self.deadline.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    /// A client that has closed its end may have left, or may still wait for its reply, as `nc -N` does. Only a
    /// write tells which: it fails soon after the client has left. So the greeting goes early, a byte at a time.
    fn greet(&mut self, context: &mut Context<'_>) -> io::Result<()> {
        while self.greeted < GREETING.len() && self.pause.as_mut().poll(context).is_ready() {
            let next = &GREETING[self.greeted..=self.greeted];
            let Poll::Ready(count) = Pin::new(&mut self.socket).poll_write(context, next)? else { break };
            self.pause.as_mut().reset(Instant::now() + FIRST_PAUSE * (1 << self.greeted));
            self.greeted += count;
        }
        Ok(())
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        if Pin::new(&mut self.socket).poll_read(context, buffer)?.is_pending() {
            return self.wait(context);
        }
        let count = buffer.filled().len() - before;
        match (self.phase, count) {
            (Phase::Idle, 0) => {}
            // The end of the stream would make axum drop the request, so it is told of that after the reply.
            (Phase::Asked(_), 0) => {
                self.greet(context)?;
                return self.wait(context);
            }
            (Phase::Replying, 0) => return self.wait(context),
            (Phase::Idle | Phase::Replying, _) => {
                let time = MOST_IDLE + self.answer_time;
                self.enter(Phase::Asked(count), time);
            }
            (Phase::Asked(bytes), _) if bytes + count > MOST_REQUEST_BYTES => {
                self.socket.try_write(TOO_LONG)?;
                return Poll::Ready(Err(io::ErrorKind::InvalidData.into()));
            }
            (Phase::Asked(bytes), _) => self.phase = Phase::Asked(bytes + count),
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = match std::mem::take(&mut self.greeted) {
            0 => Pin::new(&mut self.socket).poll_write_vectored(context, parts),
            sent_early => Poll::Ready(Ok(sent_early)),
        };
        if written.is_pending() {
            return self.wait(context);
        }
        self.enter(Phase::Replying, MOST_IDLE);
        written
    }

    /// Or else each reply would be copied to a buffer outside the budget.
    fn is_write_vectored(&self) -> bool {
        true
    }

    /// It is called once all of a reply is written.
    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        if self.phase == Phase::Replying {
            self.enter(Phase::Idle, MOST_IDLE);
            // A read may have kept back the end of the stream.
            context.waker().wake_by_ref();
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use super::*;

    #[test]
    fn a_client_that_sends_nothing_or_reads_nothing_is_given_up() {
        let socket = net::TcpListener::bind("127.0.0.1:0").unwrap();
        let _client = net::TcpStream::connect(socket.local_addr().unwrap()).unwrap();
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let mut listener = Listener::new(socket, Duration::ZERO).unwrap();
            let mut connection = Box::pin(axum::serve::Listener::accept(&mut listener).await.0);
            let read = poll_fn(|context| connection.as_mut().poll_read(context, &mut ReadBuf::new(&mut [0]))).await;
            assert_eq!(read.unwrap_err().kind(), io::ErrorKind::TimedOut);
            let stalled = loop {
                if let Err(error) = poll_fn(|context| connection.as_mut().poll_write(context, &[0; 1 << 16])).await {
                    break error;
                }
            };
            assert_eq!(stalled.kind(), io::ErrorKind::TimedOut);
        });
    }
}
