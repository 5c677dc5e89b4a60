//! Work on the spot, within limits of time and memory.
//!
//! Two lanes each run one job at a time. The *main* lane has the threads and most of the memory. While it is
//! taken, a job first gets a moment in the *side* lane, so that small jobs do not wait for large ones.

use std::{
    path::PathBuf,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use chomp_tablebase::{Cause, Error, ErrorKind, Observer, Result, Settings, Values};
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    task,
    time::{timeout, timeout_at},
};

use super::{
    probe::{Answerer, Question},
    reply::Reply,
    shelf::Shelf,
    watch::Watch,
};
use crate::refusal;

const SIDE_TIME: Duration = Duration::from_millis(250);
/// A job is given up once a stage has run for a tenth of the limit, and needs this many times what is left.
const HOPELESS: f64 = 2.0;
const TICK: Duration = Duration::from_millis(25);

/// One type for all, so that the code which runs a job is compiled once.
type Job = Arc<dyn Fn(&mut Bench) -> Result<Reply> + Send + Sync>;

pub struct Workshop {
    main: Lane,
    side: Lane,
    pub time: Duration,
    /// Of the main lane.
    memory: u64,
}

struct Lane {
    bench: Arc<Mutex<Bench>>,
    watch: Arc<Watch>,
}

/// What a job works with. All of it stops when the job is stopped, which is why it has a shelf of its own.
pub struct Bench {
    pub settings: Settings,
    pub shelf: Shelf,
    watch: Arc<Watch>,
    /// The next position is most often one move on from the last, and solved with it.
    kept: Option<Kept>,
    /// A prober that has worked for longer is dropped, which bounds its temporary tables.
    keep_for: Duration,
}

struct Kept {
    answerer: Answerer,
    worked: Duration,
}

impl Workshop {
    /// Each lane works with its own settings, and a request has `time` in all.
    pub fn new(tables: &[PathBuf], main: Settings, side: Settings, time: Duration) -> Result<Self> {
        Ok(Self {
            memory: main.memory_budget()?,
            main: Lane::new(tables, main, time)?,
            side: Lane::new(tables, side.threads(1), SIDE_TIME)?,
            time,
        })
    }

    /// Runs `job`, perhaps twice. A refusal calls it `name`, as in "solving this position", and advises a table
    /// if one `may_be_stored`.
    pub async fn run(&self, name: String, may_be_stored: bool, job: Job) -> Result<Reply> {
        let deadline = Instant::now() + self.time;
        let mut was_kept_waiting = false;
        let attempts = async {
            let bench = match self.main.bench.clone().try_lock_owned() {
                Ok(bench) => bench,
                Err(_) => {
                    was_kept_waiting = true;
                    let side = self.side.bench.clone().lock_owned().await;
                    match timeout(SIDE_TIME, self.side.work(side, job.clone(), |_| false)).await {
                        Ok(Some(Err(error))) if self.has_room_for(&error) => {}
                        Ok(answer) => return answer,
                        Err(_) => {}
                    }
                    self.main.bench.clone().lock_owned().await
                }
            };
            let is_hopeless = |watch: &Watch| {
                let left = deadline.saturating_duration_since(Instant::now()).as_secs_f64();
                watch.seconds_left(self.time / 10).is_some_and(|needed| needed > HOPELESS * left)
            };
            self.main.work(bench, job, is_hopeless).await
        };
        let answer = timeout_at(deadline.into(), attempts).await.ok().flatten();
        let (excess, remedy) = match answer.as_ref().and_then(|it| it.as_ref().err()?.known_cause()) {
            Some(&Cause::Memory { needed, budget, .. }) => {
                let needed =
                    if needed > budget { ByteSize(needed).to_string() } else { format!("over {}", ByteSize(needed)) };
                let limit = ByteSize(self.memory);
                (format!("needs {needed} of memory, and a job on the spot may have {limit}"), Some("more --memory"))
            }
            Some(&Cause::Disk { needed, .. }) => {
                (format!("needs about {} of disk, which is more than is free", ByteSize(needed)), None)
            }
            _ => match answer {
                Some(answer) => return answer,
                None => {
                    let waiting = if was_kept_waiting { ", with its wait for other work" } else { "" };
                    let limit = format!("is over the limit of {} s for work on the spot", self.time.as_secs_f64());
                    (limit + waiting, Some("a longer --time"))
                }
            },
        };
        let remedies = Vec::from_iter(may_be_stored.then_some("a table that covers it").into_iter().chain(remedy));
        let advice = if remedies.is_empty() { "" } else { "; start the server with " };
        Err(refusal::limit(format!("{name} {excess}{advice}{}", remedies.join(", or with "))))
    }

    /// Whether a job that the side lane refused may fit in the main lane.
    fn has_room_for(&self, refusal: &Error) -> bool {
        matches!(refusal.known_cause(), Some(&Cause::Memory { needed, .. }) if needed <= self.memory)
    }
}

impl Lane {
    fn new(tables: &[PathBuf], settings: Settings, keep_for: Duration) -> Result<Self> {
        let watch = Arc::new(Watch::default());
        let settings = settings.observer(watch.clone());
        let bench =
            Bench { shelf: Shelf::open(tables, &settings)?, settings, watch: watch.clone(), kept: None, keep_for };
        Ok(Self { bench: Arc::new(Mutex::new(bench)), watch })
    }

    /// `None` if it was given up. However this future ends, the job stops, and holds the bench until it has.
    async fn work(
        &self,
        mut bench: OwnedMutexGuard<Bench>,
        job: Job,
        is_hopeless: impl Fn(&Watch) -> bool,
    ) -> Option<Result<Reply>> {
        let _ticket = self.watch.start_job();
        let mut running = pin!(on_thread(move || job(&mut bench)));
        while !is_hopeless(&self.watch) {
            if let Ok(answer) = timeout(TICK, &mut running).await {
                return Some(answer);
            }
        }
        None
    }
}

impl Bench {
    /// Answers with no table.
    pub fn answer(&mut self, question: &Question, values: Values) -> Result<Reply> {
        self.kept.take_if(|kept| kept.worked > self.keep_for);
        let mut used = match self.kept.take_if(|kept| kept.answerer.values == values) {
            Some(kept) => kept,
            None => Kept { answerer: Answerer::new(values, &self.settings)?, worked: Duration::ZERO },
        };
        let began = Instant::now();
        let answer = question.answer(&mut used.answerer).inspect(|_| used.worked += began.elapsed());
        // The one that would take longer to make again stays.
        self.kept = self.kept.take().filter(|other| other.worked > used.worked).or(Some(used));
        answer
    }

    /// For loops that the library does not watch.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.watch.cancelled() { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
    }
}

/// Runs `job` off the thread of the connections. If it panics, only its request fails.
pub async fn on_thread<T: Send + 'static>(job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    // Boxed, since tokio compiles a whole task for each type of job.
    let job: Box<dyn FnOnce() -> Result<T> + Send> = Box::new(job);
    let ended = task::spawn_blocking(job).await;
    ended.unwrap_or_else(|error| Err(Error::new(ErrorKind::File, format!("the server failed: {error}"))))
}
