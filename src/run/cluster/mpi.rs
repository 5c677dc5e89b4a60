//! The transport over MPI. No call here blocks inside MPI, which would spin on a core that a worker needs.

use std::thread;

use mpi::{
    Threading,
    datatype::Equivalence,
    environment::Universe,
    request::{self, LocalScope, Request},
    traits::{Communicator, Destination, Source},
};

use super::link::{Naps, Packet, ROUND_PACKETS, Transport};
use crate::run::{Error, Result};

/// Dropping it ends MPI, once the others have come as far.
pub(super) struct Mpi(Universe);

impl Mpi {
    pub fn start() -> Result<Self> {
        let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
            .ok_or_else(|| Error::input("MPI can be started only once in a process"))?;
        if threading < Threading::Serialized {
            return Err(Error::input("this MPI library does not allow threads: it lacks MPI_THREAD_SERIALIZED"));
        }
        Ok(Self(universe))
    }

    /// Takes some of the packets that others have begun to send. That needs only that they go on calling MPI.
    fn receive(&self, arrived: &mut Vec<Packet>) -> bool {
        let world = self.0.world();
        let before = arrived.len();
        let mut messages = Vec::new();
        while messages.len() < ROUND_PACKETS
            && let Some((message, status)) = world.any_process().immediate_matched_probe()
        {
            messages.push(message);
            arrived.push((status.source_rank() as usize, vec![0; status.count(u8::equivalent_datatype()) as usize]));
        }
        request::scope(|scope| {
            let buffers = messages.into_iter().zip(&mut arrived[before..]);
            let requests =
                buffers.map(|(message, (_, bytes))| message.immediate_matched_receive_into(scope, &mut bytes[..]));
            complete(requests.collect(), || false);
        });
        arrived.len() > before
    }
}

/// `meanwhile` says whether it found something to do.
fn complete<'a>(mut requests: Vec<Request<'a, [u8], &LocalScope<'a>>>, mut meanwhile: impl FnMut() -> bool) {
    let mut naps = Naps::default();
    loop {
        let before = requests.len();
        requests = requests.into_iter().filter_map(|request| request.test().err()).collect();
        if requests.is_empty() {
            return;
        }
        naps.unless(meanwhile() || requests.len() < before);
    }
}

impl Transport for Mpi {
    fn me(&self) -> usize {
        self.0.world().rank() as usize
    }

    fn processes(&self) -> usize {
        self.0.world().size() as usize
    }

    fn exchange(&mut self, outgoing: Vec<Packet>) -> Vec<Packet> {
        let world = self.0.world();
        let mut arrived = Vec::new();
        request::scope(|scope| {
            // A synchronous send ends only when it is received, so nothing piles up inside MPI.
            let requests = outgoing
                .iter()
                .map(|(to, bytes)| world.process_at_rank(*to as i32).immediate_synchronous_send(scope, &bytes[..]));
            complete(requests.collect(), || self.receive(&mut arrived));
        });
        // A probe that finds nothing is what makes MPI read its network, so only a second one sees what came.
        let _ = self.receive(&mut arrived) || self.receive(&mut arrived);
        arrived
    }
}

impl Drop for Mpi {
    fn drop(&mut self) {
        // The others would wait for this process for ever.
        if thread::panicking() {
            self.0.world().abort(101);
        }
    }
}
