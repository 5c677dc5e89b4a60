#[cfg(test)]
mod tests;

use std::{fmt, marker::PhantomData, sync::Arc};

use crate::{
    file::{Engine, Spec},
    kinds::{common::Kind, with_kind},
    run::{
        Observer, Result, Run, Settings,
        cluster::{Team, Transport, launched},
        launcher::require_one_world,
    },
    shape::Shape,
};

/// The processes that an MPI launcher, such as `mpirun`, has started. It needs the crate's `mpi` feature.
///
/// With its [settings](Self::settings), a [`Generator`](crate::Generator) of outcomes and the openings of a
/// [`Source`](crate::Source) are solved by all of them, each holding only its share. The results are the same as one
/// process's. Dropping it lets the others go, and ends MPI.
///
/// ```no_run
/// use chomp_tablebase::{Cluster, Generator, Settings};
///
/// let Some(cluster) = Cluster::join("24x24", &Settings::new())? else { return Ok(()) };
/// Generator::new("24x24".parse()?).settings(cluster.settings()).write("24x24.chomp")?;
/// println!("{} processes sent {} bytes", cluster.processes(), cluster.traffic());
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
pub struct Cluster {
    team: Arc<Team>,
    settings: Settings,
    /// MPI must end on the thread that started it.
    _not_send: PhantomData<*const ()>,
}

impl Cluster {
    /// Starts MPI. Every process calls this, once, with the same `purpose`, such as its arguments.
    ///
    /// The first process gets the cluster. Each other one works for it until that is dropped, and then gets `None`:
    /// it has nothing left to do or to report.
    ///
    /// `settings` are this process's own. The processes of one machine divide the threads and memory that are not set.
    /// The observers of the others are only asked whether to cancel.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if MPI cannot start, or is [not built in](crate::Cause::NoMpi). In the first
    /// process, also if another has a different version or purpose, or if any has settings that fail their
    /// [check](Settings::check), or if the launcher has started another number of processes than MPI has joined.
    pub fn join(purpose: &str, settings: &Settings) -> Result<Option<Self>> {
        let Some(cluster) = Self::join_over(launched()?, purpose, settings)? else { return Ok(None) };
        require_one_world(cluster.processes(), |name| std::env::var(name).ok()).map(|()| Some(cluster))
    }

    pub(super) fn join_over(transport: Box<dyn Transport>, purpose: &str, settings: &Settings) -> Result<Option<Self>> {
        let is_first = transport.me() == 0;
        let team = match Team::join(transport, purpose, &|on_cores, on_machine| settings.divided(on_cores, on_machine))
        {
            Ok(team) => Arc::new(team),
            Err(error) => return if is_first { Err(error) } else { Ok(None) },
        };
        let settings = settings.clone().within(team.clone());
        if is_first {
            return Ok(Some(Self { team, settings, _not_send: PhantomData }));
        }
        let settings = settings.clone().observer(Arc::new(OnlyCancels(settings.observed_by())));
        team.follow(|order, link| {
            let shape: Shape = order.shape.parse()?;
            let spec = Spec::of_outcomes(shape, (!shape.is_box()).then_some(Engine::Sieve))?;
            with_kind!(spec, K => K::follow(spec, order.is_for_openings, link, &Run::new(&settings)?))
        });
        Ok(None)
    }

    /// Those that were given to [`Self::join`], for jobs that all the processes share. Each keeps to the memory that
    /// it joined with. Once the cluster is dropped, they are for this process alone.
    pub fn settings(&self) -> Settings {
        self.settings.clone()
    }

    /// How many there are, with this one.
    pub fn processes(&self) -> usize {
        self.team.members.len()
    }

    /// The bytes that they have sent one another in all, up to the end of the latest job that they shared.
    pub fn traffic(&self) -> u64 {
        self.team.traffic()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.team.dismiss();
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster").field("processes", &self.team.members).finish_non_exhaustive()
    }
}

struct OnlyCancels(Arc<dyn Observer>);

impl Observer for OnlyCancels {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
