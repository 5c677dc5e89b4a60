//! Several processes that do one job: who they are, and how they agree on its start and its end.
//!
//! The first process leads. It gives an *order*, every process does its part, and all then learn
//! whether any failed. The others have no part in anything else that the first does.

#[cfg(test)]
pub(crate) mod channels;
mod link;
#[cfg(feature = "mpi")]
mod mpi;
#[cfg(test)]
mod tests;
pub(crate) mod wire;

use std::{
    fs,
    num::NonZero,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

pub(crate) use self::link::{Link, Transport};
use self::wire::{Message, Reader, garbled};
use super::{Error, ErrorKind, Result};

/// The number in brackets rises with any change to the messages, or to the lists that they carry.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (2)");

/// How a process ended a phase: well, or with an error of one of [`KINDS`].
const WELL: u64 = 0;
const FAILED: u64 = 1;
/// Its error came after another's, and most likely of it.
const FOLLOWED: u64 = 2;
const KINDS: [ErrorKind; 6] = {
    use ErrorKind::*;
    [File, Damaged, Input, NotCovered, Limit, Interrupted]
};

/// What one process may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub threads: usize,
    pub memory: u64,
}

type Share<'a> = &'a dyn Fn(usize, usize) -> Result<Member>;

/// What the first process has the others sweep with it.
pub(crate) struct Order {
    /// As it is written.
    pub shape: String,
    pub is_for_openings: bool,
}

/// The processes, as one of them sees them.
pub(crate) struct Team {
    pub me: usize,
    pub members: Vec<Member>,
    /// For each: its part of the cores that it runs on.
    pub cores: Vec<f64>,
    hosts: Vec<String>,
    /// `None` once the team has parted.
    link: Mutex<Option<Link>>,
    traffic: AtomicU64,
}

/// The transport to the processes that were launched with this one.
pub(crate) fn launched() -> Result<Box<dyn Transport>> {
    #[cfg(feature = "mpi")]
    return Ok(Box::new(mpi::Mpi::start()?));
    #[cfg(not(feature = "mpi"))]
    Err(Error::input("this build has no MPI").because(super::Cause::NoMpi))
}

fn dismissed() -> Error {
    Error::input("the other processes have been dismissed")
}

impl Team {
    /// Meets the others, who must have the same version and `purpose`. Every process fails if one does.
    ///
    /// `share` says what this process may use, if so many run on its cores, and so many on its machine.
    pub fn join(transport: Box<dyn Transport>, purpose: &str, share: Share<'_>) -> Result<Self> {
        Self::join_as(transport, [VERSION, purpose], share)
    }

    fn join_as(transport: Box<dyn Transport>, identity: [&str; 2], share: Share<'_>) -> Result<Self> {
        let mut link = Link::new(transport);
        let host = host_name();
        let cores = allowed_cores();
        // Every version must begin like this.
        let greetings =
            link.gather(Message::default().text(identity[0]).text(identity[1]).text(&host).text(&cores).take());
        let mut greetings: Vec<_> = greetings.iter().map(|greeting| Reader(greeting)).collect();
        let mut next_texts = || greetings.iter_mut().map(Reader::text).collect::<Result<Vec<_>>>();
        for what in ["versions", "arguments"] {
            let texts = next_texts()?;
            if let Some(other) = texts.iter().position(|text| *text != texts[0]) {
                let first = texts[0];
                let odd = texts[other];
                let difference = format!("process 0 has `{first}`, and process {other} has `{odd}`");
                return Err(Error::input(format!("the processes have different {what}: {difference}")));
            }
        }
        let hosts = next_texts()?;
        let all_cores = next_texts()?;
        let neighbours = || hosts.iter().zip(&all_cores).filter(|(other, _)| **other == host);
        let on_my_cores = neighbours().filter(|(_, other)| **other == cores).count();
        let offer = share(on_my_cores, neighbours().count());
        let my_cores = thread::available_parallelism().map_or(1, NonZero::get) as f64 / on_my_cores as f64;
        let offer = offer.map(|Member { threads, memory }| {
            Message::default().number(threads as u64).number(memory).number(my_cores.to_bits()).take()
        });

        let hosts: Vec<_> = hosts.iter().map(|&host| host.to_owned()).collect();
        let member = |offer: Vec<u8>| {
            let mut offer = Reader(&offer);
            Ok((Member { threads: offer.number()? as usize, memory: offer.number()? }, f64::from_bits(offer.number()?)))
        };
        let (members, cores) = agree(&mut link, &hosts, offer)?.into_iter().map(member).collect::<Result<_>>()?;
        Ok(Self { me: link.me(), members, cores, hosts, link: Mutex::new(Some(link)), traffic: AtomicU64::new(0) })
    }

    /// Whether there are others to share a job with.
    pub fn has_others(&self) -> bool {
        self.members.len() > 1 && !self.link.try_lock().is_ok_and(|link| link.is_none())
    }

    /// The bytes that all the processes had sent by the end of the latest job.
    pub fn traffic(&self) -> u64 {
        self.traffic.load(Relaxed)
    }

    /// In the first process: gives the others an `order`, and does its own `part`.
    pub fn lead<T>(&self, order: &Order, part: impl FnOnce(&mut Link) -> Result<T>) -> Result<T> {
        let mut link = self.link();
        let link = link.as_mut().ok_or_else(dismissed)?;
        link.gather(Message::default().text(&order.shape).number(order.is_for_openings.into()).take());
        let result = part(link);
        self.conclude(link, result)
    }

    /// In the other processes: does a `part` of each order, until dismissed. The first reports any failure.
    pub fn follow(&self, mut part: impl FnMut(&Order, &mut Link) -> Result<()>) {
        let mut own_link = self.link();
        while let Some(link) = own_link.as_mut()
            && let order @ [_, ..] = &link.gather(Vec::new())[0][..]
        {
            let mut order = Reader(order);
            let mut read = || Ok(Order { shape: order.text()?.to_owned(), is_for_openings: order.number()? != 0 });
            let result = read().and_then(|order| part(&order, link));
            let _ = self.conclude(link, result);
        }
        *own_link = None;
    }

    /// In the first process: lets the others go.
    pub fn dismiss(&self) {
        // After a panic they may be amid a job, and the transport ends them when it is dropped.
        if let Some(mut link) = self.link().take().filter(|_| !thread::panicking() && !self.link.is_poisoned()) {
            link.gather(Vec::new());
        }
    }

    fn conclude<T>(&self, link: &mut Link, result: Result<T>) -> Result<T> {
        let sent = result.as_ref().map_err(Error::clone).map(|_| Message::default().number(link.sent_bytes()).take());
        let traffic = agree(link, &self.hosts, sent)?.iter().map(|sent| Reader(sent).number()).sum::<Result<_>>()?;
        self.traffic.store(traffic, Relaxed);
        result
    }

    fn link(&self) -> MutexGuard<'_, Option<Link>> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends a phase with what every process gives, or else with the error that came first.
fn agree(link: &mut Link, hosts: &[String], mine: Result<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
    let mut message = Message::default();
    match &mine {
        Ok(given) => message.number(WELL).0.extend(given),
        Err(error) => {
            let kind = KINDS.iter().position(|&kind| kind == error.kind()).unwrap_or(0) as u64;
            message.number(if link.is_deserted() { FOLLOWED } else { FAILED }).number(kind).text(&error.to_string());
        }
    }
    let all = link.gather(message.0);
    let mut all: Vec<_> = all.iter().map(|message| Reader(message)).collect();
    let endings = all.iter_mut().map(Reader::number).collect::<Result<Vec<_>>>()?;
    let Some(culprit) = (0..all.len()).filter(|&it| endings[it] != WELL).min_by_key(|&it| endings[it]) else {
        return Ok(all.into_iter().map(|given| given.0.to_vec()).collect());
    };
    match mine {
        Err(error) if culprit == link.me() => Err(error),
        _ => {
            let kind = *KINDS.get(all[culprit].number()? as usize).ok_or_else(garbled)?;
            Err(Error::new(kind, all[culprit].text()?)
                .context(format_args!("process {culprit}, on {}", hosts[culprit])))
        }
    }
}

fn host_name() -> String {
    sysinfo::System::host_name().unwrap_or_default()
}

/// The cores that the launcher has bound this process to, where the system says.
fn allowed_cores() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default().to_owned()
}
