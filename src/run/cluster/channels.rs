//! A transport between threads, which stand for processes in tests.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, Sender, channel},
    },
    thread,
    time::Duration,
};

use super::link::{PACKET_BYTES, Packet, ROUND_PACKETS, Transport};

struct Channels {
    me: usize,
    senders: Vec<Sender<Packet>>,
    receiver: Receiver<Packet>,
    has_panicked: Arc<AtomicBool>,
    random: fastrand::Rng,
}

/// Runs `process` on `count` threads, each with its own transport, and returns what they do.
pub(crate) fn on_threads<T: Send>(count: usize, process: impl Fn(Box<dyn Transport>) -> T + Sync) -> Vec<T> {
    let (senders, receivers): (Vec<_>, Vec<_>) = (0..count).map(|_| channel()).unzip();
    let process = &process;
    let has_panicked = Arc::new(AtomicBool::new(false));
    thread::scope(|scope| {
        let start = |(me, receiver)| {
            let senders = senders.clone();
            let has_panicked = has_panicked.clone();
            let random = fastrand::Rng::with_seed(me as u64);
            scope.spawn(move || process(Box::new(Channels { me, senders, receiver, has_panicked, random })))
        };
        let threads: Vec<_> = receivers.into_iter().enumerate().map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

impl Transport for Channels {
    fn me(&self) -> usize {
        self.me
    }

    fn processes(&self) -> usize {
        self.senders.len()
    }

    fn exchange(&mut self, outgoing: Vec<Packet>) -> Vec<Packet> {
        assert!(!self.has_panicked.load(Relaxed), "another process panicked");
        assert!(outgoing.len() <= ROUND_PACKETS && outgoing.iter().all(|(_, bytes)| bytes.len() <= PACKET_BYTES + 1));
        for (to, bytes) in outgoing {
            self.senders[to].send((self.me, bytes)).expect("a process stays until it has taken every packet");
        }
        // Now and then a process is slow, and a packet late.
        if self.random.u8(..32) == 0 {
            thread::sleep(Duration::from_micros(300));
        }
        self.receiver.try_iter().take(self.random.usize(..40)).collect()
    }
}

impl Drop for Channels {
    fn drop(&mut self) {
        self.has_panicked.fetch_or(thread::panicking(), Relaxed);
    }
}
