//! Sends each question to where it is answered: a look-up, or work on the spot.

use std::{num::NonZero, path::PathBuf, sync::Arc, thread, time::Duration};

use chomp_tablebase::{Result, Settings, Values};
use tokio::sync::Semaphore;

use super::{
    probe::{Answerer, Question},
    reply::{Replies, Reply},
    shelf::Shelf,
    watch::Watch,
    workshop::{Bench, Workshop, on_thread},
};

/// So that a few slow look-ups, such as replays of three rows, leave room for others.
const LOOK_UPS_A_CORE: usize = 2;
/// Room for the longest lists that the page asks for by itself.
const ENOUGH_FOR_REPLIES: u64 = 16 << 20;

pub struct Explorer {
    shelf: Arc<Shelf>,
    look_ups: Arc<Semaphore>,
    replies: Replies,
    pub workshop: Workshop,
}

impl Explorer {
    /// It has the memory of `settings` in all, and `time` for the work on the spot of each request.
    pub fn new(tables: &[PathBuf], settings: &Settings, time: Duration) -> Result<Self> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let sixteenth = (settings.memory_budget()? / 16).max(1);
        let for_replies = ENOUGH_FOR_REPLIES.clamp(2 * sixteenth, 4 * sixteenth);
        // One sixteenth is left, for what probers keep.
        let main = settings.clone().memory(14 * sixteenth - for_replies);
        let side = settings.clone().memory(sixteenth);
        // A look-up shows no progress, and is never stopped.
        let unwatched = settings.clone().threads(1).observer(Arc::new(Watch::default()));
        Ok(Self {
            shelf: Arc::new(Shelf::open(tables, &unwatched)?),
            look_ups: Arc::new(Semaphore::new(LOOK_UPS_A_CORE * cores)),
            replies: Replies::new(for_replies),
            workshop: Workshop::new(tables, main, side, time)?,
        })
    }

    /// From a table if one covers the position, or else on the spot.
    pub async fn probe(&self, position: String, values: Option<Values>, skip: usize) -> Result<Reply> {
        let looked_up = self.look_up(move |shelf, replies| {
            let question = Question::new(&position, skip, replies)?;
            let Some(table) = question.table(shelf, values)? else { return Ok(Err(question)) };
            question.answer(&mut Answerer::with_table(table, values)).map(Ok)
        });
        let question = match looked_up.await? {
            Ok(reply) => return Ok(reply),
            Err(uncovered) => uncovered,
        };
        let values = values.unwrap_or(question.cheap_values());
        let may_be_stored = question.may_be_stored(values);
        self.workshop
            .run(
                "solving this position".to_owned(),
                may_be_stored,
                Arc::new(move |bench| bench.answer(&question, values)),
            )
            .await
    }

    /// Runs `job` as work on the spot. A refusal calls it `name`.
    pub async fn work(
        &self,
        name: String,
        job: impl Fn(&Bench, &Replies) -> Result<Reply> + Send + Sync + 'static,
    ) -> Result<Reply> {
        let replies = self.replies.clone();
        self.workshop.run(name, true, Arc::new(move |bench| job(bench, &replies))).await
    }

    /// Runs a short `job`, which never waits for work on the spot.
    pub async fn look_up<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Shelf, Replies) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.look_ups.clone().acquire_owned().await;
        let shelf = self.shelf.clone();
        let replies = self.replies.clone();
        on_thread(move || {
            let _turn = turn;
            job(&shelf, replies)
        })
        .await
    }
}
