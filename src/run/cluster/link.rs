//! Messages of any length between processes, carried in packets of bounded size and number.
//!
//! The processes go through the same *phases*, and each ends with a [`Link::gather`]. A message that
//! is not read within its phase is dropped, so a process that fails can go straight to the gather.

use std::{collections::VecDeque, thread, time::Duration};

use super::wire::Message;
use crate::run::{Error, ErrorKind, Result};

/// The most bytes of a message in one packet. A byte of flags follows them.
pub(super) const PACKET_BYTES: usize = 256 << 10;
/// The most packets that one process has on their way.
pub(super) const ROUND_PACKETS: usize = 16;
/// The flags of a message's last packet.
const ENDS_MESSAGE: u8 = 1;
const ENDS_PHASE: u8 = 2;

/// Some bytes, after the process that they go to or come from.
pub(crate) type Packet = (usize, Vec<u8>);

/// What carries packets. Those from one process to another keep their order.
pub(crate) trait Transport: Send {
    /// This process's number, from 0.
    fn me(&self) -> usize;

    fn processes(&self) -> usize;

    /// Sends `outgoing`, and returns once the others have taken it all, with all that has come meanwhile.
    fn exchange(&mut self, outgoing: Vec<Packet>) -> Vec<Packet>;
}

/// Waits between looks at a transport, which cannot wake a thread. Spinning would take a core from the workers.
#[derive(Default)]
pub(super) struct Naps(u32);

impl Naps {
    const SHORTEST: Duration = Duration::from_micros(80);
    const DOUBLINGS: u32 = 4;

    /// Sleeps unless something `has_happened`, and longer each time.
    pub fn unless(&mut self, has_happened: bool) {
        if !has_happened {
            thread::sleep(Self::SHORTEST * (1 << self.0));
        }
        self.0 = if has_happened { 0 } else { Self::DOUBLINGS.min(self.0 + 1) };
    }
}

#[derive(Default)]
struct Inbox {
    /// Each after whether it ends a phase.
    messages: VecDeque<(bool, Vec<u8>)>,
    unfinished: Vec<u8>,
}

impl Inbox {
    fn has_ended_phase(&self) -> bool {
        self.messages.front().is_some_and(|&(ends_phase, _)| ends_phase)
    }
}

pub(crate) struct Link {
    transport: Box<dyn Transport>,
    outbox: VecDeque<Packet>,
    inboxes: Vec<Inbox>,
    sent_bytes: u64,
}

impl Link {
    pub fn new(transport: Box<dyn Transport>) -> Self {
        let inboxes = (0..transport.processes()).map(|_| Inbox::default()).collect();
        Self { transport, outbox: VecDeque::new(), inboxes, sent_bytes: 0 }
    }

    pub fn me(&self) -> usize {
        self.transport.me()
    }

    pub fn processes(&self) -> usize {
        self.inboxes.len()
    }

    fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let me = self.me();
        (0..self.processes()).filter(move |&other| other != me)
    }

    pub(super) fn sent_bytes(&self) -> u64 {
        self.sent_bytes
    }

    /// An empty message for each process.
    pub fn blank_messages(&self) -> Vec<Message> {
        (0..self.processes()).map(|_| Message::default()).collect()
    }

    /// Gives each process its own of the `messages`, and returns what each has given this one. All must call it, and
    /// it fails if one has left the phase instead.
    pub fn swap(&mut self, messages: Vec<Message>) -> Result<Vec<Vec<u8>>> {
        let mut given = vec![None; self.processes()];
        for (to, Message(message)) in messages.into_iter().enumerate() {
            match to == self.me() {
                true => given[to] = Some(message),
                false => self.queue(to, &message, ENDS_MESSAGE),
            }
        }
        let mut naps = Naps::default();
        loop {
            let has_moved = self.pump() > 0;
            for (given, inbox) in given.iter_mut().zip(&mut self.inboxes).filter(|(given, _)| given.is_none()) {
                if inbox.has_ended_phase() {
                    return Err(Error::new(ErrorKind::Interrupted, "another process has stopped"));
                }
                *given = inbox.messages.pop_front().map(|(_, message)| message);
            }
            if given.iter().all(Option::is_some) {
                return Ok(given.into_iter().flatten().collect());
            }
            naps.unless(has_moved);
        }
    }

    /// Sends all that is queued, and takes what has come. Returns the bytes of both.
    fn pump(&mut self) -> usize {
        let mut moved_bytes = self.outbox.iter().map(|(_, packet)| packet.len()).sum();
        loop {
            let round = self.outbox.drain(..self.outbox.len().min(ROUND_PACKETS)).collect();
            for (from, mut packet) in self.transport.exchange(round) {
                moved_bytes += packet.len();
                let inbox = &mut self.inboxes[from];
                let flags = packet.pop().unwrap_or(0);
                if inbox.unfinished.is_empty() {
                    inbox.unfinished = packet;
                } else {
                    inbox.unfinished.extend(packet);
                }
                if flags != 0 {
                    inbox.messages.push_back((flags == ENDS_PHASE, std::mem::take(&mut inbox.unfinished)));
                }
            }
            if self.outbox.is_empty() {
                return moved_bytes;
            }
        }
    }

    /// Whether another process has come to the gather, and all its messages before that have been read.
    pub(super) fn is_deserted(&self) -> bool {
        self.inboxes.iter().any(Inbox::has_ended_phase)
    }

    /// Ends the phase. Waits for every process, and returns what each has given.
    pub(super) fn gather(&mut self, mine: Vec<u8>) -> Vec<Vec<u8>> {
        self.others().for_each(|other| self.queue(other, &mine, ENDS_PHASE));
        let mut all = vec![None; self.processes()];
        let mut naps = Naps::default();
        all[self.me()] = Some(mine);
        loop {
            let has_moved = self.pump() > 0;
            for (given, inbox) in all.iter_mut().zip(&mut self.inboxes).filter(|(given, _)| given.is_none()) {
                let mut messages = std::iter::from_fn(|| inbox.messages.pop_front());
                *given = messages.find_map(|(ends_phase, message)| ends_phase.then_some(message));
            }
            if all.iter().all(Option::is_some) {
                return all.into_iter().flatten().collect();
            }
            naps.unless(has_moved);
        }
    }

    fn queue(&mut self, to: usize, mut message: &[u8], last_flags: u8) {
        loop {
            let (part, rest) = message.split_at(message.len().min(PACKET_BYTES));
            self.outbox.push_back((to, [part, &[if rest.is_empty() { last_flags } else { 0 }]].concat()));
            self.sent_bytes += part.len() as u64 + 1;
            if rest.is_empty() {
                return;
            }
            message = rest;
        }
    }
}
